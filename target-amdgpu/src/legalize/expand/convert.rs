//! Conversions between float formats, and between floats and integers of any width.
//!
//! Where a conversion takes two roundings, the first rounds to odd, so that the second still sees that it was inexact.

use comber_core::{Flags, FloatPredicate, IntPredicate, Intrinsic, Opcode, Type, Value};

use super::{Emitter, Op, Scalar, is_wide};
use crate::isa;

const FLOAT_QUIET_BIT: u32 = 1 << 22;

impl<'a> Emitter<'a> {
    pub(super) fn resize_float(&mut self, float: Scalar<'a>, ty: Type, flags: Flags) -> Value {
        let mut value = float.value();
        if float.ty == ty {
            return value;
        }
        let step = |opcode, ty| Op::new(opcode, ty).with_flags(flags);
        value = match float.ty {
            Type::BF16 => {
                let raised = self.shl(value, 16);
                self.bitcast(raised, Type::F32)
            }
            Type::F16 => self.emit(step(Opcode::FpExt, Type::F32), &[value]),
            Type::F64 if ty == Type::F32 || flags.contains(Flags::APPROXIMATE) => {
                self.emit(step(Opcode::FpTrunc, Type::F32), &[value])
            }
            Type::F64 => self.round_to_odd_float(value),
            _ => value,
        };
        match ty {
            Type::BF16 => self.round_to_bfloat(value, flags),
            Type::F16 => self.emit(step(Opcode::FpTrunc, ty), &[value]),
            Type::F64 => self.emit(step(Opcode::FpExt, ty), &[value]),
            _ => value,
        }
    }

    /// A `half` or `bfloat` as a `float`; any other float as it is.
    pub(super) fn at_least_float(&mut self, float: Scalar<'a>) -> Value {
        if float.bits() == 16 { self.resize_float(float, Type::F32, Flags::empty()) } else { float.value() }
    }

    /// Rounds a legal float to a source type that is no wider.
    pub(super) fn rounded_to(&mut self, value: Value, ty: Type) -> Value {
        self.resize_float(self.scalar(self.ty(value), value), ty, Flags::empty())
    }

    fn round_to_odd_float(&mut self, double: Value) -> Value {
        let nearest = self.cast(Opcode::FpTrunc, double, Type::F32);
        let back = self.cast(Opcode::FpExt, nearest, Type::F64);
        let [rounded_size, size] = [back, double].map(|value| self.unary(Opcode::FAbs, value));
        let grew = self.fcmp(FloatPredicate::OGT, rounded_size, size);
        let is_inexact = self.fcmp(FloatPredicate::ONE, back, double);
        self.make_odd(nearest, grew, is_inexact)
    }

    /// Turns the nearest `float` to a fused sum of `bfloat`s, whose product is exact, into the odd one.
    pub(super) fn round_fused_to_odd(&mut self, nearest: Value, operands: &[Value]) -> Value {
        let product = self.fmul(operands[0], operands[1]);
        let from_addend = self.fsub(nearest, product);
        let from_product = self.fsub(nearest, from_addend);
        let (product_error, addend_error) = (self.fsub(product, from_product), self.fsub(operands[2], from_addend));
        let error = self.fadd(product_error, addend_error);
        let is_inexact = self.fcmp(FloatPredicate::ONE, error, 0.0);
        let [is_too_high, is_negative] = [error, nearest].map(|value| self.fcmp(FloatPredicate::OLT, value, 0.0));
        let is_further_out = self.xor(is_too_high, is_negative);
        let grew = self.and(is_inexact, is_further_out);
        self.make_odd(nearest, grew, is_inexact)
    }

    /// `grew` says that rounding to `nearest` went away from zero.
    fn make_odd(&mut self, nearest: Value, grew: Value, is_inexact: Value) -> Value {
        let [excess, sticky] = [grew, is_inexact].map(|bit| self.extend(bit, Type::I32, false));
        let bits = self.bitcast(nearest, Type::I32);
        let truncated = self.sub(bits, excess);
        let odd = self.or(truncated, sticky);
        self.bitcast(odd, Type::F32)
    }

    fn round_to_bfloat(&mut self, float: Value, flags: Flags) -> Value {
        if isa::Op::v_cvt_pk_bf16_f32.exists_on(self.chip) {
            let unused = self.float(Type::F32, 0.0);
            return self.intrinsic(Intrinsic::BfloatPair, Type::I32, &[float, unused]);
        }
        let bits = self.bitcast(float, Type::I32);
        let kept = self.lshr(bits, 16);
        let is_odd = self.and(kept, 1);
        let nudged = self.add(bits, is_odd);
        let mut rounded = self.add(nudged, 0x7fff);
        if !flags.contains(Flags::NO_NANS) {
            let (is_nan, quiet) = (self.fcmp(FloatPredicate::UNO, float, float), self.or(bits, FLOAT_QUIET_BIT));
            rounded = self.select(is_nan, quiet, rounded);
        }
        self.lshr(rounded, 16)
    }

    pub(super) fn float_to_integer(&mut self, float: Scalar<'a>, ty: Type, signed: bool) -> Scalar<'a> {
        let value = self.at_least_float(float);
        if ty.bits() <= 32 || float.ty == Type::F16 {
            let word = self.cast(if signed { Opcode::FpToSi } else { Opcode::FpToUi }, value, Type::I32);
            return self.resize(self.scalar(Type::I32, word), ty, signed);
        }
        let whole = self.unary(Opcode::FTrunc, value);
        if !is_wide(ty) && (!signed || float.ty == Type::F64) {
            let integer = self.split_float(whole, signed);
            return self.scalar(ty, integer);
        }
        let size = self.unary(Opcode::FAbs, whole);
        let parts = if is_wide(ty) {
            self.float_to_words(size, ty.dwords() as usize)
        } else {
            let integer = self.split_float(size, false);
            self.one(integer)
        };
        if !signed {
            return Scalar { ty, parts };
        }
        let bits = self
            .apply(Op::new(Opcode::Bitcast, Type::int(self.ty(whole).bits())), &[self.scalar(self.ty(whole), whole)]);
        let sign = self.sign_mask(bits);
        let sign = self.resize(sign, ty, true);
        self.with_sign(Scalar { ty, parts }, sign)
    }

    /// Takes a whole, positive float apart from the top. Every step is exact.
    fn float_to_words(&mut self, mut rest: Value, count: usize) -> &'a [Value] {
        let reach = if self.ty(rest) == Type::F32 { f32::MAX_EXP } else { f64::MAX_EXP } as usize / 32;
        let words = self.arena.alloc_slice_fill_copy(count, self.word(0));
        for (index, word) in words.iter_mut().enumerate().take(reach).rev() {
            let scaled = self.ldexp(rest, -32 * index as i32);
            let digit = self.unary(Opcode::Floor, scaled);
            let taken = self.ldexp(digit, 32 * index as i32);
            rest = self.fsub(rest, taken);
            *word = self.cast(Opcode::FpToUi, digit, Type::I32);
        }
        words
    }

    /// Out-of-range floats give the nearest bound, and NaN gives zero.
    pub(super) fn float_to_integer_saturated(&mut self, float: Scalar<'a>, ty: Type, signed: bool) -> Scalar<'a> {
        let value = self.at_least_float(float);
        let limit = 2f64.powi((ty.bits() - u32::from(signed)) as i32);
        let converted = self.float_to_integer(float, ty, signed);
        let (greatest, zero) = (self.greatest(ty, signed), self.number(ty, 0));
        let too_great = self.fcmp(FloatPredicate::OGE, value, limit);
        let mut result = self.pick(too_great, greatest, converted);
        if signed {
            let (too_small, least) =
                (self.fcmp(FloatPredicate::OLE, value, -limit), self.combine_with(Opcode::Xor, greatest, -1));
            result = self.pick(too_small, least, result);
        }
        let gives_zero = self.fcmp(if signed { FloatPredicate::UNO } else { FloatPredicate::ULT }, value, 0.0);
        self.pick(gives_zero, zero, result)
    }

    /// Rounds an integer to odd at the precision of a `float`.
    fn round_integer_to_odd(&mut self, integer: Scalar<'a>, signed: bool) -> Scalar<'a> {
        let size = if signed { self.magnitude(integer).0 } else { integer };
        let nonzero = self.combine_with(Opcode::Or, size, 1);
        let (zeros, all) = (self.transform(Opcode::Ctlz, nonzero, Flags::empty()), self.number(integer.ty, -1));
        let significant = self.combine(Opcode::LShr, all, zeros);
        let beyond = self.combine_with(Opcode::LShr, significant, f32::MANTISSA_DIGITS.into());
        let lost = self.combine(Opcode::And, integer, beyond);
        let carried = self.combine(Opcode::Add, lost, beyond);
        let (odd, kept) = (self.combine(Opcode::Or, integer, carried), self.combine_with(Opcode::Xor, beyond, -1));
        self.combine(Opcode::And, odd, kept)
    }

    pub(super) fn integer_to_float(&mut self, mut integer: Scalar<'a>, ty: Type, signed: bool) -> Value {
        if ty == Type::BF16 && integer.bits() > f32::MANTISSA_DIGITS {
            integer = self.round_integer_to_odd(integer, signed);
        }
        let legal = if ty == Type::F64 { ty } else { Type::F32 };
        let float = if integer.ty == Type::I1 {
            self.choose(integer.value(), legal, if signed { -1.0 } else { 1.0 }, 0.0)
        } else if is_wide(integer.ty) {
            self.wide_to_float(integer, legal, signed)
        } else {
            let value = self.extended(integer, signed)[0];
            self.legal_integer_to_float(value, legal, signed)
        };
        self.rounded_to(float, ty)
    }

    fn legal_integer_to_float(&mut self, value: Value, ty: Type, signed: bool) -> Value {
        let conversion = if signed { Opcode::SiToFp } else { Opcode::UiToFp };
        let low = self.low(value);
        if low == value || signed && self.fits_signed(value) {
            return self.cast(conversion, low, ty);
        }
        if self.fits_unsigned(value) {
            return self.cast(Opcode::UiToFp, low, ty);
        }
        let high = self.high(value);
        if ty == Type::F64 {
            let (high, low) = (self.cast(conversion, high, ty), self.cast(Opcode::UiToFp, low, ty));
            let raised = self.ldexp(high, 32);
            return self.fadd(raised, low);
        }
        let shift = if signed { self.spare_sign_bits(low, high) } else { self.unary(Opcode::Ctlz, high) };
        let long_shift = self.extend(shift, Type::I64, false);
        let normal = self.shl(value, long_shift);
        let (top, rest) = (self.high(normal), self.low(normal));
        let sticky = self.binary(Opcode::UMin, rest, 1);
        let odd = self.or(top, sticky);
        let (float, width) = (self.cast(conversion, odd, ty), self.word(32));
        let exponent = self.sub(width, shift);
        self.ldexp(float, exponent)
    }

    /// How far `high:low` can move left and keep its sign, up to 32.
    fn spare_sign_bits(&mut self, low: Value, high: Value) -> Value {
        let signs = self.xor(low, high);
        let differ = self.ashr(signs, 31);
        let limit = self.add(differ, 32);
        let run = self.hardware(Intrinsic::Sffbh, high);
        let spare = self.add(run, -1);
        self.binary(Opcode::UMin, spare, limit)
    }

    fn wide_to_float(&mut self, integer: Scalar<'a>, ty: Type, signed: bool) -> Value {
        let size = if signed { self.magnitude(integer).0 } else { integer };
        let zeros = self.transform(Opcode::Ctlz, size, Flags::empty());
        let normal = self.combine(Opcode::Shl, size, zeros);
        let dropped_bits = integer.bits() - 64;
        let top = self.bit_range(normal.parts, dropped_bits, 64);
        let dropped = self.resize(normal, Type::int(dropped_bits), false);
        let is_inexact = self.compare_with(IntPredicate::NE, dropped, 0);
        let sticky = self.extend(is_inexact, Type::I32, false);
        let low = self.or(top[0], sticky);
        let odd = self.pair(low, top[1]);
        let (float, dropped_bits) = (self.legal_integer_to_float(odd, ty, false), self.word(dropped_bits));
        let exponent = self.sub(dropped_bits, zeros.parts[0]);
        let float = self.ldexp(float, exponent);
        if !signed {
            return float;
        }
        let (is_negative, negated) =
            (self.compare_with(IntPredicate::SLT, integer, 0), self.unary(Opcode::FNeg, float));
        self.select(is_negative, negated, float)
    }
}
