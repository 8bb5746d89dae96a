//! Address arithmetic, and casts between address spaces.
//!
//! An address is kept as `(base + variable) + constant`, with constants pulled out of the index where that cannot
//! change its value. Neighbouring accesses then share one register and differ in their instructions' offsets.

use comber_core::{AddressSpace, Flags, IntPredicate, Intrinsic, Opcode, Type, Value, low_bits, sign_extend};

use super::{Emitter, Op, Scalar, is_wide};

/// How deep into an index its constant terms are looked for.
const PEEL_DEPTH: u32 = 5;
/// The null pointer of LDS and private memory, where zero is an ordinary address.
const SEGMENT_NULL: u32 = u32::MAX;
const NO_WRAP: Flags = Flags::NUW.union(Flags::NSW);

/// How a dword inside an index becomes the whole index, which decides the overflow that it may not have.
#[derive(Clone, Copy, PartialEq)]
enum Widening {
    None,
    Zero,
    Sign,
}

impl<'a> Emitter<'a> {
    /// `base + index * stride`, with the flags of a `Gep`.
    pub fn address(&mut self, base: Value, index: Value, stride: u32, mut flags: Flags) -> Value {
        if let Some(index) = self.function.signed_constant(index) {
            return self.offset(base, index.wrapping_mul(stride.into()), flags);
        }
        let (variable, peeled) = self.peel(index, Widening::None, PEEL_DEPTH).unwrap_or((index, 0));
        let mut constant = peeled.wrapping_mul(stride.into());
        let (mut base, ty) = (base, self.ty(base));
        if let Some((inner, earlier)) = self.split_offset(base) {
            flags &= self.function.flags(base);
            (base, constant) = (inner, constant.wrapping_add(earlier));
            if earlier < 0 || !self.rises(index, flags) {
                flags = Flags::empty();
            }
        }
        // The address on the way lies between the two ends only if no term is negative.
        if peeled != 0 && !(peeled > 0 && self.known.is_non_negative(variable) && self.rises(index, flags)) {
            flags = Flags::empty();
        }
        let offset = self.flagged(Opcode::Mul, variable, stride, flags & NO_WRAP);
        if let Some(start) = self.constant(base).filter(|_| ty.bits() == 32) {
            let pointer = self.cast(Opcode::IntToPtr, offset, ty);
            return self.offset(pointer, constant.wrapping_add(start as i64), flags & Flags::NUW);
        }
        let moved = match self.function.signed_constant(offset) {
            Some(bytes) => self.offset(base, bytes, flags),
            None => self.step(base, offset, flags),
        };
        self.offset(moved, constant, flags)
    }

    fn rises(&self, index: Value, flags: Flags) -> bool {
        flags.contains(NO_WRAP) || self.known.is_non_negative(index)
    }

    /// The address `bytes` after `base`.
    pub fn offset(&mut self, base: Value, bytes: i64, mut flags: Flags) -> Value {
        let ty = self.ty(base);
        if let Some(start) = self.constant(base) {
            return self.bits(ty, start.wrapping_add(bytes as u64));
        }
        let (base, bytes) = match self.split_offset(base) {
            Some((inner, earlier)) if bytes != 0 => {
                flags &= self.function.flags(base);
                if !flags.contains(Flags::IN_BOUNDS) {
                    flags -= Flags::NSW;
                }
                (inner, earlier.wrapping_add(bytes))
            }
            _ => (base, bytes),
        };
        if bytes as u64 & low_bits(ty.bits()) == 0 {
            return base;
        }
        let index = self.bits(ty.address_space().index_type(), bytes as u64);
        self.step(base, index, flags)
    }

    /// An address inside the object that is accessed at `base`.
    pub fn within(&mut self, base: Value, bytes: u64) -> Value {
        if bytes == 0 { base } else { self.offset(base, bytes as i64, NO_WRAP | Flags::IN_BOUNDS) }
    }

    fn step(&mut self, base: Value, offset: Value, flags: Flags) -> Value {
        self.shared(Op::new(Opcode::Gep, self.ty(base)).with_imm(1).with_flags(flags), &[base, offset])
    }

    fn split_offset(&self, address: Value) -> Option<(Value, i64)> {
        let (base, bytes) = self.with_constant(address, Opcode::Gep)?;
        Some((base, sign_extend(bytes, self.ty(address).bits())))
    }

    /// A variable and a constant whose sum, after widening, is `value`; `None` if it has no constant term.
    fn peel(&mut self, value: Value, widening: Widening, depth: u32) -> Option<(Value, i64)> {
        use Opcode::*;
        let (opcode, depth) = (self.function.opcode(value), depth.checked_sub(1)?);
        if matches!(opcode, ZExt | SExt) && self.ty(value) == Type::I64 {
            let word = self.function.operand(value, 0);
            let is_natural =
                self.known.is_non_negative(word) || self.function.flags(value).contains(Flags::NON_NEGATIVE);
            if opcode == ZExt
                && let Some((variable, constant)) = self.peel(word, Widening::Zero, depth)
            {
                return Some((self.extend(variable, Type::I64, false), constant));
            }
            let (variable, constant) =
                (opcode == SExt || is_natural).then(|| self.peel(word, Widening::Sign, depth))??;
            return Some((self.extend(variable, Type::I64, true), constant));
        }
        if !matches!(opcode, Add | Or | Shl | Mul) || !self.distributes(value, widening) {
            return None;
        }
        let [left, right] = self.function.args(value);
        let constant = match widening {
            Widening::Zero => self.constant(right).map(|bits| bits as i64),
            _ => self.function.signed_constant(right),
        };
        if matches!(opcode, Add | Or)
            && let Some(constant) = constant
        {
            let (variable, inner) = self.peel(left, widening, depth).unwrap_or((left, 0));
            return Some((variable, inner.wrapping_add(constant)));
        }
        // Without its constant, a signed term may overflow where the whole did not.
        let flags = match widening {
            Widening::None => Flags::empty(),
            Widening::Zero => Flags::NUW,
            Widening::Sign => return None,
        };
        if matches!(opcode, Shl | Mul) {
            let factor = if opcode == Shl { 1i64.wrapping_shl(constant? as u32) } else { constant? };
            let (variable, inner) = self.peel(left, widening, depth)?;
            return Some((self.flagged(opcode, variable, right, flags), inner.wrapping_mul(factor)));
        }
        let (peeled_left, peeled_right) = (self.peel(left, widening, depth), self.peel(right, widening, depth));
        peeled_left.or(peeled_right)?;
        let ((left, first), (right, second)) = (peeled_left.unwrap_or((left, 0)), peeled_right.unwrap_or((right, 0)));
        Some((self.flagged(Opcode::Add, left, right, flags), first.wrapping_add(second)))
    }

    /// Whether widening the result is the same as doing the sum or product on widened operands.
    fn distributes(&self, value: Value, widening: Widening) -> bool {
        let (opcode, flags) = (self.function.opcode(value), self.function.flags(value));
        let [left, right] = self.function.args(value).map(|operand| self.max(operand));
        match (opcode, widening) {
            (Opcode::Or, _) => flags.contains(Flags::DISJOINT) || left & right == 0,
            (_, Widening::None) => true,
            (Opcode::Add, Widening::Zero) => flags.contains(Flags::NUW) || (left + right) >> 32 == 0,
            (_, Widening::Zero) => flags.contains(Flags::NUW),
            (_, Widening::Sign) => flags.contains(Flags::NSW),
        }
    }

    pub fn pointer_to_integer(&mut self, pointer: Scalar<'a>) -> Scalar<'a> {
        let ty = Type::int(pointer.bits());
        if is_wide(ty) {
            return Scalar { ty, ..pointer };
        }
        let address = self.cast(Opcode::PtrToInt, pointer.value(), ty);
        self.scalar(ty, address)
    }

    pub(super) fn integer_to_pointer(&mut self, integer: Scalar<'a>, ty: Type) -> Scalar<'a> {
        let address = self.resize(integer, Type::int(ty.bits()), false);
        if is_wide(ty) {
            return Scalar { ty, ..address };
        }
        let pointer = self.cast(Opcode::IntToPtr, address.value(), ty);
        self.scalar(ty, pointer)
    }

    /// Bits above a short mask are kept.
    pub(super) fn masked_pointer(&mut self, pointer: Scalar<'a>, mask: Scalar<'a>) -> Scalar<'a> {
        let address = self.pointer_to_integer(pointer);
        let cleared = self.combine_with(Opcode::Xor, mask, -1);
        let cleared = self.resize(cleared, address.ty, false);
        let kept = self.combine_with(Opcode::Xor, cleared, -1);
        let masked = self.combine(Opcode::And, address, kept);
        self.integer_to_pointer(masked, pointer.ty)
    }

    /// The high half of the flat addresses of LDS or private memory.
    fn aperture(&mut self, space: AddressSpace) -> Value {
        let intrinsic =
            if space == AddressSpace::LOCAL { Intrinsic::SharedAperture } else { Intrinsic::PrivateAperture };
        self.intrinsic(intrinsic, Type::I32, &[])
    }

    /// Whether a flat pointer is into LDS or private memory.
    pub fn points_into(&mut self, pointer: Value, space: AddressSpace) -> Value {
        let address = self.cast(Opcode::PtrToInt, pointer, Type::I64);
        let (high, aperture) = (self.high(address), self.aperture(space));
        self.icmp(IntPredicate::EQ, high, aperture)
    }

    /// Casts a pointer that is 64 bits wide, or into LDS or private memory. A cast that names no memory is undefined.
    pub fn cast_address_space(&mut self, pointer: Value, to: AddressSpace, may_be_null: bool) -> Value {
        let (from, ty) = (self.ty(pointer).address_space(), Type::pointer(to));
        if from == to {
            return pointer;
        }
        let address = self.cast(Opcode::PtrToInt, pointer, from.index_type());
        let is_null = |b: &mut Self, null: u32| match may_be_null {
            true => b.icmp(IntPredicate::EQ, address, null),
            false => b.bits(Type::I1, 0),
        };
        let address = match (from, to) {
            (AddressSpace::LOCAL | AddressSpace::PRIVATE, AddressSpace::FLAT) => {
                let (is_null, aperture) = (is_null(self, SEGMENT_NULL), self.aperture(from));
                let (low, high) = (self.select(is_null, 0, address), self.select(is_null, 0, aperture));
                self.pair(low, high)
            }
            (AddressSpace::FLAT, AddressSpace::LOCAL | AddressSpace::PRIVATE) => {
                let (is_null, low) = (is_null(self, 0), self.low(address));
                self.select(is_null, SEGMENT_NULL, low)
            }
            _ if from.pointer_bits() != 64 => return self.undefined(ty),
            (_, AddressSpace::CONSTANT_32) => self.low(address),
            _ if to.pointer_bits() != 64 => return self.undefined(ty),
            _ => address,
        };
        self.cast(Opcode::IntToPtr, address, ty)
    }
}
