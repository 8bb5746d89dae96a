//! Operations on one scalar of any source type, expanded into legal ones.
//!
//! | source type | its parts |
//! |---|---|
//! | `i1`, `half`, `float`, `double`, 32- and 64-bit pointers | itself |
//! | `i2` to `i32`, `bfloat` | an `i32` |
//! | `i33` to `i64` | an `i64` |
//! | wider integers, buffer resources | dwords, lowest first |
//!
//! The bits above a value's own width are unspecified, so only an operation that reads them pays to extend.

mod address;
mod convert;
mod divide;
mod elementary;
mod float;
mod float_divide;
mod integer;
mod overflow;
mod portable;
mod reciprocal;
mod wide;

use comber_core::{Flags, IntPredicate, Opcode, Type, TypeKind, Value};

use super::emit::{Emitter, Op};

#[derive(Clone, Copy, Debug)]
pub struct Scalar<'a> {
    pub ty: Type,
    pub parts: &'a [Value],
}

impl Scalar<'_> {
    /// The only part of a scalar that is not wide.
    #[inline]
    pub fn value(self) -> Value {
        self.parts[0]
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.ty.bits()
    }
}

#[inline]
pub fn is_wide(ty: Type) -> bool {
    ty.element_bits() > 64
}

/// The type of each part of a scalar, or of a vector's element.
#[inline]
pub fn part_type(ty: Type) -> Type {
    match (ty.kind(), ty.element_bits()) {
        (_, 65..) | (TypeKind::BFloat, _) | (TypeKind::Int, 2..=32) => Type::I32,
        (TypeKind::Int, 33..) => Type::I64,
        _ => ty.element(),
    }
}

/// How many parts a scalar has, or a vector's element.
#[inline]
pub fn part_count(ty: Type) -> usize {
    if is_wide(ty) { ty.element().dwords() as usize } else { 1 }
}

impl<'a> Emitter<'a> {
    /// Any pure operation on scalars but an address-space cast and an intrinsic.
    pub fn apply(&mut self, op: Op, args: &[Scalar<'a>]) -> Scalar<'a> {
        use Opcode::*;
        let first = args[0];
        let value = match op.opcode {
            opcode if opcode.is_integer_arithmetic() => return self.integer_operation(op, args),
            opcode if opcode.is_float_arithmetic() => self.float_operation(op, args),
            Select if is_wide(op.ty) => return self.pick(first.value(), args[1], args[2]),
            Select => self.emit(op.with_type(part_type(op.ty)), &[first.value(), args[1].value(), args[2].value()]),
            ZExt if (first.ty, op.ty) == (Type::I32, Type::I64) => self.emit(op, first.parts),
            Trunc | ZExt | SExt => return self.resize(first, op.ty, op.opcode == SExt),
            FpTrunc | FpExt => self.resize_float(first, op.ty, op.flags),
            FpToUi | FpToSi => return self.float_to_integer(first, op.ty, op.opcode == FpToSi),
            UiToFp | SiToFp => self.integer_to_float(first, op.ty, op.opcode == SiToFp),
            PtrToInt => {
                let address = self.pointer_to_integer(first);
                return self.resize(address, op.ty, false);
            }
            IntToPtr => return self.integer_to_pointer(first, op.ty),
            ICmp => self.compare(IntPredicate::from_imm(op.imm), first, args[1]),
            FCmp | IsFpClass => self.float_test(op, args),
            Gep => self.address(first.value(), args[1].value(), op.imm, op.flags),
            _ => {
                let words = self.words_of(first);
                return self.scalar_from_words(op.ty, words);
            }
        };
        self.scalar(op.ty, value)
    }

    #[inline]
    pub fn scalar(&self, ty: Type, value: Value) -> Scalar<'a> {
        Scalar { ty, parts: self.one(value) }
    }

    /// A binary operation whose result has the type of its operands.
    pub fn combine(&mut self, opcode: Opcode, left: Scalar<'a>, right: Scalar<'a>) -> Scalar<'a> {
        self.apply(Op::new(opcode, left.ty), &[left, right])
    }

    pub fn combine_with(&mut self, opcode: Opcode, left: Scalar<'a>, right: i64) -> Scalar<'a> {
        let right = self.number(left.ty, right);
        self.combine(opcode, left, right)
    }

    /// An integer constant, sign-extended to its type.
    pub fn number(&mut self, ty: Type, number: i64) -> Scalar<'a> {
        let bits = ty.bits();
        let parts = self.list(part_count(ty), |b, index| {
            b.bits(part_type(ty), (number >> (32 * index).min(63)) as u64 & comber_core::low_bits(bits))
        });
        Scalar { ty, parts }
    }

    pub fn undefined_scalar(&mut self, ty: Type) -> Scalar<'a> {
        Scalar { ty, parts: self.list(part_count(ty), |b, _| b.undefined(part_type(ty))) }
    }

    pub fn pick(&mut self, condition: Value, if_true: Scalar<'a>, if_false: Scalar<'a>) -> Scalar<'a> {
        Scalar { ty: if_true.ty, parts: self.pick_parts(condition, if_true.parts, if_false.parts) }
    }

    pub fn pick_parts(&mut self, condition: Value, if_true: &[Value], if_false: &[Value]) -> &'a [Value] {
        self.list(if_true.len(), |b, index| b.select(condition, if_true[index], if_false[index]))
    }

    /// A scalar's bits as dwords.
    pub fn words_of(&mut self, scalar: Scalar<'a>) -> &'a [Value] {
        let (mut value, ty) = (scalar.value(), part_type(scalar.ty));
        if ty.is_pointer() {
            value = self.pointer_to_integer(scalar).value();
        }
        let word = match ty.bits() {
            _ if ty == Type::I32 => return scalar.parts,
            1 => self.cast(Opcode::ZExt, value, Type::I32),
            16 => self.word_from_half(value),
            32 => self.bitcast(value, Type::I32),
            _ => {
                let whole = self.bitcast(value, Type::I64);
                return self.arena.alloc([self.low(whole), self.high(whole)]);
            }
        };
        self.one(word)
    }

    /// The scalar in the low bits of `words`.
    pub fn scalar_from_words(&mut self, ty: Type, words: &'a [Value]) -> Scalar<'a> {
        let part = part_type(ty);
        let bits = match part.bits() {
            _ if part == Type::I32 => return Scalar { ty, parts: &words[..part_count(ty)] },
            1 => self.lowest_bit(words[0]),
            16 => self.half_from_word(words[0]),
            32 => words[0],
            _ => self.pair(words[0], words[1]),
        };
        let value = self.cast(if ty.is_pointer() { Opcode::IntToPtr } else { Opcode::Bitcast }, bits, part);
        self.scalar(ty, value)
    }

    fn lowest_bit(&mut self, word: Value) -> Value {
        let bit = match self.with_constant(word, Opcode::LShr) {
            Some((whole, shift)) => self.and(whole, 1u64 << shift),
            None => self.and(word, 1),
        };
        self.icmp(IntPredicate::NE, bit, 0)
    }

    /// The parts of an integer, with zeros or its sign above its own width. An `i1` becomes an `i32`.
    pub fn extended(&mut self, integer: Scalar<'a>, signed: bool) -> &'a [Value] {
        let last = integer.parts.len() - 1;
        let top = match integer.bits() - 32 * last as u32 {
            _ if integer.ty == Type::I1 => self.extend(integer.value(), Type::I32, signed),
            bits if bits == part_type(integer.ty).bits() => return integer.parts,
            bits => self.extend_in_place(integer.parts[last], bits, signed),
        };
        self.list(last + 1, |_, index| if index == last { top } else { integer.parts[index] })
    }

    /// The first `count` dwords of an integer that is extended without end.
    fn extended_words(&mut self, integer: Scalar<'a>, count: usize, signed: bool) -> &'a [Value] {
        let parts = self.extended(integer, signed);
        let words = if self.ty(parts[0]) == Type::I64 { self.words_of(Scalar { ty: Type::I64, parts }) } else { parts };
        if count <= words.len() {
            return &words[..count];
        }
        let fill = if signed { self.ashr(words[words.len() - 1], 31) } else { self.word(0) };
        self.list(count, |_, index| words.get(index).copied().unwrap_or(fill))
    }

    /// Truncates or extends an integer.
    pub fn resize(&mut self, integer: Scalar<'a>, ty: Type, signed: bool) -> Scalar<'a> {
        if integer.ty == ty {
            return integer;
        }
        let is_extension = ty.bits() > integer.bits();
        if is_wide(ty) || is_wide(integer.ty) {
            let words = if is_extension { self.extended_words(integer, part_count(ty), signed) } else { integer.parts };
            return self.scalar_from_words(ty, words);
        }
        let value = if is_extension { self.extended(integer, signed)[0] } else { integer.value() };
        let value = match part_type(ty) {
            Type::I64 => self.extend(value, Type::I64, signed),
            Type::I32 => self.low(value),
            _ => {
                let word = self.low(value);
                self.lowest_bit(word)
            }
        };
        self.scalar(ty, value)
    }

    /// An integer as an `i32`, clamped to its range.
    fn clamped_to_word(&mut self, integer: Scalar<'a>) -> Value {
        let mut clamped = integer;
        if integer.bits() > 32 {
            clamped = self.combine_with(Opcode::SMin, clamped, i32::MAX.into());
            clamped = self.combine_with(Opcode::SMax, clamped, i32::MIN.into());
        }
        self.resize(clamped, Type::I32, true).value()
    }

    fn transform(&mut self, opcode: Opcode, operand: Scalar<'a>, flags: Flags) -> Scalar<'a> {
        self.apply(Op::new(opcode, operand.ty).with_flags(flags), &[operand])
    }
}
