//! Float arithmetic and tests that are not one instruction. A `bfloat` is computed as a `float` and rounded back.

use comber_core::{Flags, FloatPredicate, IntPredicate, Intrinsic, Opcode, Type, Value, low_bits};

use super::{Emitter, Op, Scalar};
use crate::isa;

const BFLOAT_SIGN: u32 = 1 << 15;
const ALL_FLOAT_CLASSES: u32 = 0x3ff;

impl<'a> Emitter<'a> {
    pub(super) fn float_operation(&mut self, op: Op, args: &[Scalar<'a>]) -> Value {
        use Opcode::*;
        let first = args[0].value();
        match (op.opcode, op.ty) {
            (FNeg, Type::BF16) => return self.xor(first, BFLOAT_SIGN),
            (FAbs, Type::BF16) => return self.and(first, BFLOAT_SIGN - 1),
            (CopySign, Type::BF16) => {
                let (size, sign) = (self.and(first, BFLOAT_SIGN - 1), self.and(args[1].value(), BFLOAT_SIGN));
                return self.or(size, sign);
            }
            _ => {}
        }
        let is_promoted = op.ty == Type::BF16 || op.ty == Type::F16 && op.opcode == FRem;
        let operands = self.list(args.len(), |b, index| match args[index] {
            exponent if exponent.ty.is_int() => b.exponent_for(op.ty, exponent),
            float if is_promoted => b.at_least_float(float),
            float => float.value(),
        });
        let mut result = self.legal_float_operation(op.with_type(self.ty(operands[0])), operands);
        if op.ty == Type::BF16 && op.opcode == Fma && !op.flags.contains(Flags::APPROXIMATE) {
            result = self.round_fused_to_odd(result, operands);
        }
        if is_promoted { self.resize_float(self.scalar(Type::F32, result), op.ty, op.flags) } else { result }
    }

    /// The `half` instruction reads only 16 bits of its exponent.
    fn exponent_for(&mut self, ty: Type, exponent: Scalar<'a>) -> Value {
        let word = self.clamped_to_word(exponent);
        if ty != Type::F16 {
            return word;
        }
        let capped = self.binary(Opcode::SMin, word, low_bits(15));
        self.binary(Opcode::SMax, capped, !low_bits(15))
    }

    fn legal_float_operation(&mut self, op: Op, operands: &[Value]) -> Value {
        match op.opcode {
            Opcode::FDiv => self.float_divide(op, operands[0], operands[1]),
            Opcode::Sqrt => self.square_root(op, operands[0]),
            Opcode::FRem => self.float_remainder(op.flags, operands[0], operands[1]),
            Opcode::Round => self.round_half_away(operands[0]),
            Opcode::Minimum | Opcode::Maximum if !isa::Op::v_minimum_f32.exists_on(self.chip) => {
                let opcode = if op.opcode == Opcode::Minimum { Opcode::MinNum } else { Opcode::MaxNum };
                let extremum = self.arithmetic(opcode, operands, op.flags);
                if op.flags.contains(Flags::NO_NANS) {
                    return extremum;
                }
                let has_nan = self.fcmp(FloatPredicate::UNO, operands[0], operands[1]);
                self.select(has_nan, f64::NAN, extremum)
            }
            _ => self.emit(op, operands),
        }
    }

    pub(super) fn float_test(&mut self, op: Op, args: &[Scalar<'a>]) -> Value {
        let always = if op.opcode == Opcode::FCmp { FloatPredicate::TRUE.to_imm() } else { ALL_FLOAT_CLASSES };
        if op.imm == 0 || op.imm == always {
            return self.bits(Type::I1, (op.imm == always).into());
        }
        let operands = self.list(args.len(), |b, index| match args[index] {
            float if float.ty == Type::BF16 => b.at_least_float(float),
            float => float.value(),
        });
        self.emit(op, operands)
    }

    fn round_half_away(&mut self, number: Value) -> Value {
        let whole = self.unary(Opcode::FTrunc, number);
        let fraction = self.fsub(number, whole);
        let size = self.unary(Opcode::FAbs, fraction);
        let rounds_away = self.fcmp(FloatPredicate::OGE, size, 0.5);
        let step = self.choose(rounds_away, self.ty(number), 1.0, 0.0);
        let step = self.binary(Opcode::CopySign, step, number);
        self.fadd(whole, step)
    }

    /// The mantissa, between a half and one, and the exponent. Infinities and NaNs have exponent zero.
    pub(super) fn frexp(&mut self, number: Value) -> (Value, Value) {
        let wide = self.at_least_float(self.scalar(self.ty(number), number));
        (self.hardware(Intrinsic::FrexpMant, number), self.intrinsic(Intrinsic::FrexpExp, Type::I32, &[wide]))
    }

    /// Long division on the mantissas, half a significand at a time, so that every step is exact.
    fn float_remainder(&mut self, flags: Flags, dividend: Value, divisor: Value) -> Value {
        let ty = self.ty(dividend);
        let divide = Op::new(Opcode::FDiv, ty).with_flags(flags & Flags::APPROXIMATE);
        if flags.contains(Flags::APPROXIMATE) {
            let quotient = self.float_divide(divide, dividend, divisor);
            let whole = self.unary(Opcode::FTrunc, quotient);
            return self.residual(dividend, whole, divisor);
        }
        let step = if ty == Type::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS } as i32 / 2;
        let [size, divisor_size] = [dividend, divisor].map(|number| self.unary(Opcode::FAbs, number));
        let ((rest, exponent), (modulus, modulus_exponent)) = (self.frexp(size), self.frexp(divisor_size));
        let one = self.float(ty, 1.0);
        let inverse = self.float_divide(divide, one, modulus);
        let gap = self.sub(exponent, modulus_exponent);
        let rest = self.repeat(&[rest, gap], |b, state| {
            let shift = b.binary(Opcode::SMin, state[1], step);
            let raised = b.ldexp(state[0], shift);
            let next = [b.reduce_modulo(raised, modulus, inverse), b.sub(state[1], shift)];
            (b.arena.alloc(next), b.icmp(IntPredicate::SGT, next[1], 0))
        })[0];
        let rest = self.ldexp(rest, modulus_exponent);
        let is_reduced = self.fcmp(FloatPredicate::OLT, size, divisor_size);
        let rest = self.select(is_reduced, size, rest);
        self.binary(Opcode::CopySign, rest, dividend)
    }

    /// A zero modulus, or an infinite number, makes NaN here as the remainder requires.
    fn reduce_modulo(&mut self, number: Value, modulus: Value, inverse: Value) -> Value {
        let quotient = self.fmul(number, inverse);
        let nearest = self.unary(Opcode::RoundEven, quotient);
        let rest = self.residual(number, nearest, modulus);
        let (is_negative, restored) = (self.fcmp(FloatPredicate::OLT, rest, 0.0), self.fadd(rest, modulus));
        self.select(is_negative, restored, rest)
    }
}
