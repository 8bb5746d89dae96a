//! The instructions that are functions of their operands alone.

mod bits;
mod composites;
mod conversions;
mod dot_products;
mod elementary;
mod geometry;
mod glsl;
mod matrices;
mod packing;

use comber_core::{FloatPredicate, IntPredicate, Opcode, Result, Type, Value};
use spirv::Op;

use super::Reader;
use super::emit::Emitter;
use super::values::{Class, Scalars};

/// The instructions that are one of the IR's on two operands.
fn binary_opcode(op: Op) -> Option<Opcode> {
    Some(match op {
        Op::IAdd => Opcode::Add,
        Op::ISub => Opcode::Sub,
        Op::IMul => Opcode::Mul,
        Op::UDiv => Opcode::UDiv,
        Op::SDiv => Opcode::SDiv,
        Op::UMod => Opcode::URem,
        Op::SRem => Opcode::SRem,
        Op::BitwiseAnd | Op::LogicalAnd => Opcode::And,
        Op::BitwiseOr | Op::LogicalOr => Opcode::Or,
        Op::BitwiseXor | Op::LogicalNotEqual => Opcode::Xor,
        Op::FAdd => Opcode::FAdd,
        Op::FSub => Opcode::FSub,
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => Opcode::FMul,
        Op::FDiv => Opcode::FDiv,
        _ => return None,
    })
}

fn integer_predicate(op: Op) -> Option<IntPredicate> {
    Some(match op {
        Op::IEqual | Op::LogicalEqual => IntPredicate::EQ,
        Op::INotEqual => IntPredicate::NE,
        Op::UGreaterThan => IntPredicate::UGT,
        Op::SGreaterThan => IntPredicate::SGT,
        Op::UGreaterThanEqual => IntPredicate::UGE,
        Op::SGreaterThanEqual => IntPredicate::SGE,
        Op::ULessThan => IntPredicate::ULT,
        Op::SLessThan => IntPredicate::SLT,
        Op::ULessThanEqual => IntPredicate::ULE,
        Op::SLessThanEqual => IntPredicate::SLE,
        _ => return None,
    })
}

fn float_predicate(op: Op) -> Option<FloatPredicate> {
    Some(match op {
        Op::FOrdEqual => FloatPredicate::OEQ,
        Op::FUnordEqual => FloatPredicate::UEQ,
        Op::FOrdNotEqual => FloatPredicate::ONE,
        Op::FUnordNotEqual => FloatPredicate::UNE,
        Op::FOrdLessThan => FloatPredicate::OLT,
        Op::FUnordLessThan => FloatPredicate::ULT,
        Op::FOrdGreaterThan => FloatPredicate::OGT,
        Op::FUnordGreaterThan => FloatPredicate::UGT,
        Op::FOrdLessThanEqual => FloatPredicate::OLE,
        Op::FUnordLessThanEqual => FloatPredicate::ULE,
        Op::FOrdGreaterThanEqual => FloatPredicate::OGE,
        Op::FUnordGreaterThanEqual => FloatPredicate::UGE,
        _ => return None,
    })
}

fn class_of(opcode: Opcode) -> Class {
    if opcode.is_float_arithmetic() { Class::Float } else { Class::Integer }
}

impl Emitter {
    /// The remainder with the sign of the divisor.
    fn modulo(&mut self, dividend: Value, divisor: Value) -> Value {
        let remainder = self.binary(Opcode::SRem, dividend, divisor);
        let signs = self.xor(remainder, divisor);
        let (signs_differ, is_inexact) =
            (self.icmp(IntPredicate::SLT, signs, 0), self.icmp(IntPredicate::NE, remainder, 0));
        let (is_off, corrected) = (self.and(signs_differ, is_inexact), self.add(remainder, divisor));
        self.select(is_off, corrected, remainder)
    }

    /// `rounding` makes the quotient whole.
    fn float_remainder(&mut self, rounding: Opcode, dividend: Value, divisor: Value) -> Value {
        // With an approximate quotient, a multiple of the divisor could leave the whole divisor.
        let flags = std::mem::take(&mut self.float_flags);
        let quotient = self.fdiv(dividend, divisor);
        self.float_flags = flags;
        let whole = self.unary(rounding, quotient);
        let multiple = self.fmul(whole, divisor);
        self.fsub(dividend, multiple)
    }

    fn is_infinite(&mut self, number: Value) -> Value {
        let size = self.unary(Opcode::FAbs, number);
        self.fcmp(FloatPredicate::OEQ, size, f64::INFINITY)
    }
}

impl Reader<'_> {
    /// The result's type and id have been taken.
    pub fn pure_instruction(&mut self) -> Result<()> {
        use Class::{Float, Integer};
        use Op::*;
        self.apply_float_controls();
        if let Some(opcode) = binary_opcode(self.op) {
            return self.each_lane::<2>(opcode);
        } else if let Some(predicate) = integer_predicate(self.op) {
            return self.lanewise(Integer, &|emit, [left, right]| emit.icmp(predicate, left, right));
        } else if let Some(predicate) = float_predicate(self.op) {
            return self.lanewise(Float, &|emit, [left, right]| emit.fcmp(predicate, left, right));
        }
        match self.op {
            SNegate => self.lanewise(Integer, &|emit, [number]| emit.reversed(Opcode::Sub, 0, number)),
            FNegate => self.each_lane::<1>(Opcode::FNeg),
            FmaKHR => self.each_lane::<3>(Opcode::Fma),
            Not | LogicalNot => self.lanewise(Integer, &|emit, [bits]| emit.xor(bits, -1)),
            SMod => self.lanewise(Integer, &|emit, [left, right]| emit.modulo(left, right)),
            FMod => self.lanewise(Float, &|emit, [left, right]| emit.float_remainder(Opcode::Floor, left, right)),
            FRem => self.lanewise(Float, &|emit, [left, right]| emit.float_remainder(Opcode::FTrunc, left, right)),
            IsNan => self.lanewise(Float, &|emit, [number]| emit.fcmp(FloatPredicate::UNO, number, number)),
            IsInf => self.lanewise(Float, &|emit, [number]| emit.is_infinite(number)),
            Any | All => self.any_or_all(),
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.extended_arithmetic(),
            Select | CopyLogical | CompositeConstructReplicateEXT => self.composite_instruction(),
            op if (VectorExtractDynamic..=CompositeInsert).contains(&op) => self.composite_instruction(),
            op if op == Transpose || (VectorTimesMatrix..=Dot).contains(&op) => self.matrix_instruction(),
            op if (ConvertFToU..=Bitcast).contains(&op) => self.conversion(),
            op if (ShiftRightLogical..=BitCount).contains(&op) => self.bit_instruction(),
            op if (SDot..=SUDotAccSat).contains(&op) => self.integer_dot_product(),
            _ => Err(self.unsupported_instruction()),
        }
    }

    /// Applies one of the IR's operations.
    fn each_lane<const N: usize>(&mut self, opcode: Opcode) -> Result<()> {
        self.lanewise::<N>(class_of(opcode), &|emit, operands| emit.apply(opcode, &operands))
    }

    fn any_or_all(&mut self) -> Result<()> {
        let (opcode, conditions) =
            (if self.op == Op::Any { Opcode::Or } else { Opcode::And }, self.numbers(Class::Integer)?);
        let result = conditions[1..].iter().fold(conditions[0], |so_far, &next| self.emit.binary(opcode, so_far, next));
        self.define(&[result])
    }

    /// The low parts of all lanes, then their high parts.
    fn extended_arithmetic(&mut self) -> Result<()> {
        let lefts = self.numbers(Class::Integer)?;
        let (rights, ty) = (self.exactly(lefts.len(), Class::Integer)?, self.emit.ty(lefts[0]));
        if ty == Type::I1 {
            return Err(self.invalid("needs integers"));
        }
        let emit = &mut self.emit;
        let parts = lefts.into_iter().zip(rights).map(|(left, right)| {
            let (low, high) = match self.op {
                Op::IAddCarry => {
                    let sum = emit.add(left, right);
                    (sum, emit.icmp(IntPredicate::ULT, sum, left))
                }
                Op::ISubBorrow => (emit.sub(left, right), emit.icmp(IntPredicate::ULT, left, right)),
                Op::UMulExtended => (emit.mul(left, right), emit.binary(Opcode::UMulHigh, left, right)),
                _ => (emit.mul(left, right), emit.binary(Opcode::SMulHigh, left, right)),
            };
            (low, emit.resize(high, ty, false))
        });
        let (lows, highs): (Scalars, Scalars) = parts.unzip();
        self.define(&[lows, highs].concat())
    }
}
