//! Exponentials, logarithms, powers, sines and cosines of `half` and `float`, from the hardware's base-2 forms.
//!
//! A change of base multiplies by a constant held in two floats, which keeps the result within an ulp or two. The
//! hardware flushes denormals, so tiny operands and results are scaled around it.

use std::f64::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2, TAU};

use comber_core::{Flags, FloatPredicate, Intrinsic, Opcode, Type, Value};

use super::Emitter;

/// Denormal operands of a logarithm are first multiplied by two to this power.
const LOG_SCALE: i32 = 32;
/// Results of an exponential that would be denormal are computed too great by two to this power.
const EXP_SCALE: i32 = 64;
const LEAST_NORMAL_EXPONENT: f64 = -126.0;

/// A number as the sum of a float with `bits` significant bits, rounded toward zero, and the rest.
fn split_constant(number: f64, bits: u32) -> (f64, f64) {
    let head = f64::from_bits(number.to_bits() & u64::MAX << (f64::MANTISSA_DIGITS - bits));
    (head, number - head)
}

/// What `exp` and `exp10` differ in.
struct Base {
    log2: f64,
    /// The bits of the operands beyond which the result is zero and infinite.
    underflow: u32,
    overflow: u32,
}

const BASE_E: Base = Base { log2: LOG2_E, underflow: 0xc2ce_8ed0, overflow: 0x42b1_7218 };
const BASE_10: Base = Base { log2: LOG2_10, underflow: 0xc233_69f4, overflow: 0x421a_209b };

impl Emitter<'_> {
    /// `number` is a `half` or a `float`.
    pub(super) fn elementary(&mut self, function: Intrinsic, number: Value, flags: Flags) -> Value {
        use Intrinsic::*;
        match function {
            Sin | Cos => {
                let turns = self.fmul(number, TAU.recip());
                self.hardware(if function == Sin { HardwareSin } else { HardwareCos }, turns)
            }
            Exp2 => self.exp2(number),
            Exp => self.exponential(number, &BASE_E, flags),
            Exp10 => self.exponential(number, &BASE_10, flags),
            Log2 => self.logarithm(number, 1.0, flags),
            Log => self.logarithm(number, LN_2, flags),
            _ => self.logarithm(number, LOG10_2, flags),
        }
    }

    pub(super) fn power(&mut self, base: Value, exponent: Value) -> Value {
        let logarithm = self.hardware(Intrinsic::HardwareLog2, base);
        let product = self.intrinsic(Intrinsic::FmulLegacy, Type::F32, &[exponent, logarithm]);
        self.hardware(Intrinsic::HardwareExp2, product)
    }

    fn exp2(&mut self, number: Value) -> Value {
        if self.ty(number) == Type::F16 || self.flushes_f32 {
            return self.hardware(Intrinsic::HardwareExp2, number);
        }
        let is_tiny = self.fcmp(FloatPredicate::OLT, number, LEAST_NORMAL_EXPONENT);
        let bias = self.choose(is_tiny, Type::F32, f64::from(EXP_SCALE), 0.0);
        let biased = self.fadd(number, bias);
        let power = self.hardware(Intrinsic::HardwareExp2, biased);
        self.scale_if(is_tiny, power, -EXP_SCALE)
    }

    fn exponential(&mut self, number: Value, base: &Base, flags: Flags) -> Value {
        if self.ty(number) == Type::F16 {
            let float = self.cast(Opcode::FpExt, number, Type::F32);
            let exponent = self.fmul(float, base.log2);
            let power = self.hardware(Intrinsic::HardwareExp2, exponent);
            return self.cast(Opcode::FpTrunc, power, Type::F16);
        }
        if flags.contains(Flags::APPROXIMATE) {
            return self.approximate_exponential(number, base);
        }
        let (product, error) = self.extended_product(number, base.log2);
        let whole = self.unary(Opcode::RoundEven, product);
        let fraction = self.fsub(product, whole);
        let fraction = self.fadd(fraction, error);
        let (power, exponent) =
            (self.hardware(Intrinsic::HardwareExp2, fraction), self.cast(Opcode::FpToSi, whole, Type::I32));
        let power = self.ldexp(power, exponent);
        let underflows = self.fcmp(FloatPredicate::OLT, number, base.underflow);
        let power = self.select(underflows, 0.0, power);
        if flags.contains(Flags::NO_INFS) {
            return power;
        }
        let overflows = self.fcmp(FloatPredicate::OGT, number, base.overflow);
        self.select(overflows, f64::INFINITY, power)
    }

    fn approximate_exponential(&mut self, number: Value, base: &Base) -> Value {
        if self.flushes_f32 {
            return self.unscaled_exponential(number, base);
        }
        let bias = if base.log2 == LOG2_E { EXP_SCALE } else { EXP_SCALE / 2 };
        let is_tiny = self.fcmp(FloatPredicate::OLT, number, LEAST_NORMAL_EXPONENT / base.log2);
        let biased = self.fadd(number, f64::from(bias));
        let number = self.select(is_tiny, biased, number);
        let power = self.unscaled_exponential(number, base);
        let unbiased = self.fmul(power, (f64::from(-bias) * base.log2).exp2());
        self.select(is_tiny, unbiased, power)
    }

    fn unscaled_exponential(&mut self, number: Value, base: &Base) -> Value {
        let power_of = |b: &mut Self, factor: f64| {
            let exponent = b.fmul(number, factor);
            b.hardware(Intrinsic::HardwareExp2, exponent)
        };
        if base.log2 == LOG2_E {
            return power_of(self, base.log2);
        }
        let (head, tail) = split_constant(base.log2, f32::MANTISSA_DIGITS / 2);
        let (head, tail) = (power_of(self, head), power_of(self, tail));
        self.fmul(head, tail)
    }

    /// `number * factor` as a rounded product and what it lacks.
    fn extended_product(&mut self, number: Value, factor: f64) -> (Value, Value) {
        let (head, tail) = split_constant(factor, f32::MANTISSA_DIGITS);
        let product = self.fmul(number, head);
        let negated = self.unary(Opcode::FNeg, product);
        let error = self.fma(number, head, negated);
        (product, self.fma(number, tail, error))
    }

    /// `log2(number) * factor`.
    fn logarithm(&mut self, number: Value, factor: f64, flags: Flags) -> Value {
        if self.ty(number) == Type::F16 {
            let log2 = self.hardware(Intrinsic::HardwareLog2, number);
            return self.fmul(log2, factor);
        }
        let is_tiny = self.needs_scaling(number);
        let scaled = self.scale_if(is_tiny, number, LOG_SCALE);
        let log2 = self.hardware(Intrinsic::HardwareLog2, scaled);
        let excess = f64::from(LOG_SCALE) * factor;
        if flags.contains(Flags::APPROXIMATE) && factor != 1.0 {
            if self.constant(is_tiny).is_some() {
                return self.flagged(Opcode::FMul, log2, factor, flags);
            }
            let correction = self.choose(is_tiny, Type::F32, -excess, 0.0);
            return self.fma(log2, factor, correction);
        }
        let logarithm = if factor == 1.0 { log2 } else { self.rebased(log2, factor, flags) };
        let excess = self.choose(is_tiny, Type::F32, excess, 0.0);
        self.fsub(logarithm, excess)
    }

    fn rebased(&mut self, log2: Value, factor: f64, flags: Flags) -> Value {
        let (product, error) = self.extended_product(log2, factor);
        let sum = self.fadd(product, error);
        if flags.contains(Flags::NO_NANS | Flags::NO_INFS) {
            return sum;
        }
        let size = self.unary(Opcode::FAbs, log2);
        let is_finite = self.fcmp(FloatPredicate::OLT, size, f64::INFINITY);
        self.select(is_finite, sum, log2)
    }
}
