//! Float division and square roots, as cheap as the allowed error permits.
//!
//! The hardware's `float` reciprocal and roots are good to one ulp but flush denormals, so where those are kept the
//! operand is scaled into the normal range and the result scaled back.

use comber_core::{Flags, FloatPredicate, Intrinsic, Opcode, Type, Value, fold};

use super::{Emitter, Op};

/// The errors, in ulps, of the three approximate forms.
const HARDWARE_ULPS: f32 = 1.0;
const MANTISSA_QUOTIENT_ULPS: f32 = 2.0;
const SCALED_QUOTIENT_ULPS: f32 = 2.5;
const ZEROS_AND_INFINITY: u32 = 0x260;
const SIGN_AND_EXPONENT: u32 = 0xff80_0000;

fn allows(op: Op, ulps: f32) -> bool {
    f32::from_bits(op.imm) >= ulps
}

fn power_of_two(exponent: i32) -> f64 {
    2f64.powi(exponent)
}

impl Emitter<'_> {
    pub(super) fn float_divide(&mut self, op: Op, dividend: Value, divisor: Value) -> Value {
        if let Some(reciprocal) = self.constant_reciprocal(op, divisor) {
            return self.flagged(Opcode::FMul, dividend, reciprocal, op.flags);
        }
        let is_approximate = op.flags.contains(Flags::APPROXIMATE);
        if op.ty != Type::F16 && self.constant(dividend).is_some() && self.constant(divisor).is_some() {
            return self.emit(op.with_imm(0), &[dividend, divisor]);
        }
        let unit = self.function.float_constant(dividend).filter(|number| number.abs() == 1.0);
        let by_reciprocal = is_approximate || unit.is_some() || op.flags.contains(Flags::RECIPROCAL);
        let divisor_for_unit = if unit == Some(-1.0) { self.unary(Opcode::FNeg, divisor) } else { divisor };
        let reciprocal = match op.ty {
            Type::F64 if is_approximate => return self.approximate_double_quotient(dividend, divisor),
            Type::F16 if !by_reciprocal => return self.half_quotient(dividend, divisor),
            Type::F16 => self.hardware(Intrinsic::Rcp, divisor_for_unit),
            Type::F32 if is_approximate => self.hardware(Intrinsic::Rcp, divisor_for_unit),
            Type::F32 if by_reciprocal && allows(op, HARDWARE_ULPS) => self.float_reciprocal(divisor_for_unit),
            Type::F32 if self.flushes_f32 && allows(op, SCALED_QUOTIENT_ULPS) => {
                return self.scaled_quotient(dividend, divisor);
            }
            Type::F32 if allows(op, MANTISSA_QUOTIENT_ULPS) => return self.mantissa_quotient(dividend, divisor),
            _ => return self.emit(op.with_imm(0), &[dividend, divisor]),
        };
        if unit.is_some() { reciprocal } else { self.flagged(Opcode::FMul, dividend, reciprocal, op.flags) }
    }

    /// The reciprocal of a constant, if it is a normal number and exact or allowed to be rounded.
    fn constant_reciprocal(&mut self, op: Op, divisor: Value) -> Option<Value> {
        let number = self.function.float_constant(divisor)?;
        let least_normal = power_of_two(match op.ty {
            Type::F16 => -14,
            Type::F32 => f32::MIN_EXP - 1,
            _ => f64::MIN_EXP - 1,
        });
        let bits = fold::float_to_bits(op.ty, number.recip());
        let is_exact = fold::float_from_bits(op.ty, bits).mul_add(number, -1.0) == 0.0;
        let is_allowed = is_exact || op.flags.intersects(Flags::RECIPROCAL | Flags::APPROXIMATE);
        (is_allowed && (least_normal..=least_normal.recip()).contains(&number.abs())).then(|| self.bits(op.ty, bits))
    }

    fn float_reciprocal(&mut self, divisor: Value) -> Value {
        if self.flushes_f32 {
            return self.hardware(Intrinsic::Rcp, divisor);
        }
        let (mantissa, exponent) = self.frexp(divisor);
        let (reciprocal, opposite) = (self.hardware(Intrinsic::Rcp, mantissa), self.negate(exponent));
        self.ldexp(reciprocal, opposite)
    }

    fn mantissa_quotient(&mut self, dividend: Value, divisor: Value) -> Value {
        let ((top, top_exponent), (bottom, bottom_exponent)) = (self.frexp(dividend), self.frexp(divisor));
        let reciprocal = self.hardware(Intrinsic::Rcp, bottom);
        let (quotient, exponent) = (self.fmul(top, reciprocal), self.sub(top_exponent, bottom_exponent));
        self.ldexp(quotient, exponent)
    }

    /// Scales a huge divisor down, since its reciprocal would be flushed.
    pub fn scaled_quotient(&mut self, dividend: Value, divisor: Value) -> Value {
        let size = self.unary(Opcode::FAbs, divisor);
        let is_huge = self.fcmp(FloatPredicate::OGT, size, power_of_two(96));
        let scale = self.choose(is_huge, Type::F32, power_of_two(-32), 1.0);
        let scaled = self.fmul(divisor, scale);
        let reciprocal = self.hardware(Intrinsic::Rcp, scaled);
        let quotient = self.fmul(dividend, reciprocal);
        self.fmul(scale, quotient)
    }

    /// Refines the quotient as a `float`. The power of two in the last correction breaks ties the right way.
    fn half_quotient(&mut self, dividend: Value, divisor: Value) -> Value {
        let [top, bottom] = [dividend, divisor].map(|half| self.cast(Opcode::FpExt, half, Type::F32));
        let reciprocal = self.hardware(Intrinsic::Rcp, bottom);
        let estimate = self.fmul(top, reciprocal);
        let error = self.residual(top, bottom, estimate);
        let refined = self.fma(error, reciprocal, estimate);
        let error = self.residual(top, bottom, refined);
        let correction = self.fmul(error, reciprocal);
        let bits = self.bitcast(correction, Type::I32);
        let power = self.and(bits, SIGN_AND_EXPONENT);
        let power = self.bitcast(power, Type::F32);
        let quotient = self.fadd(power, refined);
        let quotient = self.cast(Opcode::FpTrunc, quotient, Type::F16);
        self.intrinsic(Intrinsic::DivFixup, Type::F16, &[quotient, divisor, dividend])
    }

    fn approximate_double_quotient(&mut self, dividend: Value, divisor: Value) -> Value {
        let mut reciprocal = self.hardware(Intrinsic::Rcp, divisor);
        for _ in 0..2 {
            let error = self.residual(1.0, divisor, reciprocal);
            reciprocal = self.fma(error, reciprocal, reciprocal);
        }
        let estimate = self.fmul(dividend, reciprocal);
        let error = self.residual(dividend, divisor, estimate);
        self.fma(error, reciprocal, estimate)
    }

    /// Whether a `float` is below the normal range; false where it cannot be a denormal that matters.
    pub(super) fn needs_scaling(&mut self, number: Value) -> Value {
        use Opcode::{FpExt, SiToFp, UiToFp};
        let is_normal = matches!(self.function.opcode(number), FpExt | UiToFp | SiToFp)
            || matches!(self.function.intrinsic(number), Some(Intrinsic::FrexpMant | Intrinsic::HardwareSqrt));
        if self.flushes_f32 || is_normal {
            return self.bits(Type::I1, 0);
        }
        self.fcmp(FloatPredicate::OLT, number, f64::from(f32::MIN_POSITIVE))
    }

    /// Multiplies by `2^exponent` where the condition holds.
    pub(super) fn scale_if(&mut self, condition: Value, number: Value, exponent: i32) -> Value {
        let exponent = self.choose(condition, Type::I32, exponent, 0);
        self.ldexp(number, exponent)
    }

    /// Whether `1 / sqrt(x)` with these two operations may be the hardware's reciprocal root.
    pub fn may_fuse_root(divide: Op, root: Op) -> bool {
        let is_loose =
            |op: Op| op.ty.element() == Type::F16 || op.flags.contains(Flags::APPROXIMATE) || allows(op, HARDWARE_ULPS);
        matches!(divide.ty.element(), Type::F16 | Type::F32)
            && (divide.flags & root.flags).contains(Flags::CONTRACT)
            && is_loose(divide)
            && is_loose(root)
    }

    /// Whether `x / sqrt(y)` may be `x` times the reciprocal root. An approximate division would multiply by the
    /// hardware's reciprocal of the root, which is no closer.
    pub fn may_multiply_by_root(divide: Op) -> bool {
        divide.ty.element() == Type::F32 && divide.flags.contains(Flags::APPROXIMATE)
    }

    pub fn reciprocal_root(&mut self, number: Value, flags: Flags) -> Value {
        if self.ty(number) == Type::F16 || flags.contains(Flags::APPROXIMATE) {
            return self.hardware(Intrinsic::Rsq, number);
        }
        let is_tiny = self.needs_scaling(number);
        let scaled = self.scale_if(is_tiny, number, 24);
        let root = self.hardware(Intrinsic::Rsq, scaled);
        self.scale_if(is_tiny, root, 12)
    }

    pub(super) fn square_root(&mut self, op: Op, number: Value) -> Value {
        if let Some(constant) = self.function.float_constant(number).filter(|&it| it >= f32::MIN_POSITIVE.into()) {
            return self.float(op.ty, constant.sqrt());
        }
        if op.ty == Type::F16 || op.ty == Type::F32 && op.flags.contains(Flags::APPROXIMATE) {
            return self.hardware(Intrinsic::HardwareSqrt, number);
        }
        if op.ty == Type::F32 && allows(op, HARDWARE_ULPS) {
            let is_tiny = self.needs_scaling(number);
            let scaled = self.scale_if(is_tiny, number, 32);
            let root = self.hardware(Intrinsic::HardwareSqrt, scaled);
            return self.scale_if(is_tiny, root, -16);
        }
        // Below the threshold, the residuals would lose bits to underflow.
        let (threshold, scale) = if op.ty == Type::F32 { (-96, 32) } else { (-767, 256) };
        let is_tiny = self.fcmp(FloatPredicate::OLT, number, power_of_two(threshold));
        let scaled = self.scale_if(is_tiny, number, scale);
        let by_neighbours = op.ty == Type::F32 && !self.flushes_f32;
        let root = if by_neighbours { self.nearest_root(scaled) } else { self.iterated_root(scaled) };
        let root = self.scale_if(is_tiny, root, -scale / 2);
        let is_own_root = self.emit(Op::new(Opcode::IsFpClass, Type::I1).with_imm(ZEROS_AND_INFINITY), &[scaled]);
        self.select(is_own_root, scaled, root)
    }

    /// The hardware's root or one of its two neighbours, told apart by the signs of their residuals.
    fn nearest_root(&mut self, number: Value) -> Value {
        let estimate = self.hardware(Intrinsic::HardwareSqrt, number);
        let bits = self.bitcast(estimate, Type::I32);
        [(-1, FloatPredicate::OLE), (1, FloatPredicate::OGT)].into_iter().fold(estimate, |root, (step, is_nearer)| {
            let neighbour = self.add(bits, step);
            let neighbour = self.bitcast(neighbour, Type::F32);
            let residual = self.residual(number, neighbour, estimate);
            let is_nearer = self.fcmp(is_nearer, residual, 0.0);
            self.select(is_nearer, neighbour, root)
        })
    }

    /// Goldschmidt's iteration on the root and half its reciprocal, then Newton's on the root.
    fn iterated_root(&mut self, number: Value) -> Value {
        let estimate = self.hardware(Intrinsic::Rsq, number);
        let (root, half_inverse) = (self.fmul(number, estimate), self.fmul(estimate, 0.5));
        let error = self.residual(0.5, half_inverse, root);
        let (mut root, half_inverse) = (self.fma(root, error, root), self.fma(half_inverse, error, half_inverse));
        for _ in 0..self.ty(number).dwords() {
            let residual = self.residual(number, root, root);
            root = self.fma(residual, half_inverse, root);
        }
        root
    }
}
