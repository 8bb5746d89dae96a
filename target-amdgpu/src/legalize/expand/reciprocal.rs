//! Division by a variable, from the hardware's reciprocal, which is good to one ulp.
//!
//! Short operands are divided as floats. Longer ones follow Rodeheffer's "Software Integer Division": an estimate of
//! `2^width / divisor` that is never too great, Newton steps in integers, and at most two corrections upward.

use comber_core::{FloatPredicate, IntPredicate, Intrinsic, Opcode, Range, Type, Value};

use super::Emitter;
use super::divide::Division;

/// Integers of this many bits are exact as floats.
const FLOAT_BITS: u32 = 24;
/// With a dividend of this many bits, the float quotient cannot round up to the next integer.
const NO_OVERSHOOT_BITS: u32 = 22;
/// Floats just below 2^32 and 2^64, by enough to absorb the errors of the conversion and the reciprocal.
const BELOW_2_POW_32: u32 = 0x4f7f_fffe;
const BELOW_2_POW_64: u32 = 0x5f7f_fffc;
const WORD_RANGE: f64 = (1u64 << 32) as f64;

impl Emitter<'_> {
    pub(super) fn divide_by_reciprocal(&mut self, dividend: Value, divisor: Value) -> Division {
        if (self.max(dividend) | self.max(divisor)) >> FLOAT_BITS == 0 {
            let quotient = self.short_unsigned_quotient(dividend, divisor);
            self.known.assume_range(quotient, Range { min: 0, max: self.max(dividend) });
            return self.with_remainder(quotient, dividend, divisor, false);
        }
        let inverse = self.scaled_inverse(divisor);
        let mut quotient = self.multiply_high(dividend, inverse, false);
        let multiple = self.mul(quotient, divisor);
        let mut remainder = self.sub(dividend, multiple);
        for _ in 0..2 {
            let is_short = self.icmp(IntPredicate::UGE, remainder, divisor);
            let (raised, reduced) = (self.add(quotient, 1), self.sub(remainder, divisor));
            (quotient, remainder) =
                (self.select(is_short, raised, quotient), self.select(is_short, reduced, remainder));
        }
        Division { quotient, remainder }
    }

    fn scaled_inverse(&mut self, divisor: Value) -> Value {
        let (mut inverse, steps) = if self.ty(divisor) == Type::I32 {
            let float = self.cast(Opcode::UiToFp, divisor, Type::F32);
            let reciprocal = self.hardware(Intrinsic::Rcp, float);
            let scaled = self.fmul(reciprocal, BELOW_2_POW_32);
            (self.cast(Opcode::FpToUi, scaled, Type::I32), 1)
        } else {
            let [low, high] =
                [self.low(divisor), self.high(divisor)].map(|it| self.cast(Opcode::UiToFp, it, Type::F32));
            let float = self.fma(high, WORD_RANGE, low);
            let reciprocal = self.hardware(Intrinsic::Rcp, float);
            let scaled = self.fmul(reciprocal, BELOW_2_POW_64);
            (self.split_float(scaled, false), 2)
        };
        let negated = self.negate(divisor);
        for _ in 0..steps {
            let error = self.mul(negated, inverse);
            let correction = self.multiply_high(inverse, error, false);
            inverse = self.add(inverse, correction);
        }
        inverse
    }

    /// The `i64` of a float's whole part. Only a `double` can be negative, as its low half is then still exact.
    pub(super) fn split_float(&mut self, float: Value, signed: bool) -> Value {
        let scaled = self.fmul(float, 1.0 / WORD_RANGE);
        let high = self.unary(Opcode::Floor, scaled);
        let low = self.fma(high, -WORD_RANGE, float);
        let low = self.cast(Opcode::FpToUi, low, Type::I32);
        let high = self.cast(if signed { Opcode::FpToSi } else { Opcode::FpToUi }, high, Type::I32);
        self.pair(low, high)
    }

    /// The truncated float quotient, its remainder, and whether that remainder is still as great as the divisor.
    fn float_quotient(&mut self, dividend: Value, divisor: Value, conversion: Opcode) -> (Value, Value, Value) {
        let [dividend, divisor] = [dividend, divisor].map(|integer| self.cast(conversion, integer, Type::F32));
        let reciprocal = self.hardware(Intrinsic::Rcp, divisor);
        let estimate = self.fmul(dividend, reciprocal);
        let quotient = self.unary(Opcode::FTrunc, estimate);
        let remainder = self.residual(dividend, quotient, divisor);
        let [left, whole] =
            [remainder, divisor].map(|it| if conversion == Opcode::SiToFp { self.unary(Opcode::FAbs, it) } else { it });
        (self.cast(Opcode::FpToSi, quotient, Type::I32), remainder, self.fcmp(FloatPredicate::OGE, left, whole))
    }

    fn short_unsigned_quotient(&mut self, dividend: Value, divisor: Value) -> Value {
        let (quotient, remainder, is_short) = self.float_quotient(dividend, divisor, Opcode::UiToFp);
        let mut correction = self.extend(is_short, Type::I32, false);
        if self.max(dividend) >> NO_OVERSHOOT_BITS != 0 {
            let overshot = self.fcmp(FloatPredicate::OLT, remainder, 0.0);
            correction = self.select(overshot, -1, correction);
        }
        self.add(quotient, correction)
    }

    pub(super) fn short_signed_quotient(&mut self, dividend: Value, divisor: Value) -> Option<Value> {
        let has_bits = |value, bits| self.ty(value) == Type::I32 && self.known.sign_bits(value) >= 32 - bits;
        if !has_bits(dividend, NO_OVERSHOOT_BITS) || !has_bits(divisor, FLOAT_BITS) {
            return None;
        }
        let (quotient, _, is_short) = self.float_quotient(dividend, divisor, Opcode::SiToFp);
        let signs = self.xor(dividend, divisor);
        let sign = self.ashr(signs, 31);
        let away_from_zero = self.or(sign, 1);
        let correction = self.choose(is_short, Type::I32, away_from_zero, 0);
        Some(self.add(quotient, correction))
    }
}
