//! Constants, arithmetic, comparisons and conversions. Each works on vectors lane by lane.

use comber_core::{self as ir, FloatPredicate, IntPredicate, Intrinsic, Opcode};

use super::{KernelBuilder, Made, Type, Value, expect};
use crate::Constant;

/// Integers wrap. Dividing an integer by zero, or shifting it by its width or more, has no defined result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    /// Of a NaN and a number, the number; and so for `Max`.
    Min,
    Max,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unary {
    Neg,
    Abs,
    Not,
    CountOnes,
    LeadingZeros,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    Exp2,
    Log2,
}

/// With a NaN, only `NotEqual` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Binary {
    fn opcode(self, ty: Type) -> Option<Opcode> {
        use Opcode::*;
        let integers_only = |signed, unsigned| (!ty.ir.is_float()).then_some([signed, unsigned, unsigned]);
        let choices = match self {
            Self::Add => [Add, Add, FAdd],
            Self::Sub => [Sub, Sub, FSub],
            Self::Mul => [Mul, Mul, FMul],
            Self::Div => [SDiv, UDiv, FDiv],
            Self::Rem => [SRem, URem, FRem],
            Self::Min => [SMin, UMin, MinNum],
            Self::Max => [SMax, UMax, MaxNum],
            Self::And => integers_only(And, And)?,
            Self::Or => integers_only(Or, Or)?,
            Self::Xor => integers_only(Xor, Xor)?,
            Self::Shl => integers_only(Shl, Shl)?,
            Self::Shr => integers_only(AShr, LShr)?,
        };
        ty.is_number().then(|| ty.choose(choices))
    }
}

impl Compare {
    fn emit(self, at: &mut ir::Builder<'_>, ty: Type, left: ir::Value, right: ir::Value) -> ir::Value {
        let (integer, float) = match self {
            Self::Equal => (IntPredicate::EQ, FloatPredicate::OEQ),
            Self::NotEqual => (IntPredicate::NE, FloatPredicate::UNE),
            Self::Less => (IntPredicate::ULT, FloatPredicate::OLT),
            Self::LessOrEqual => (IntPredicate::ULE, FloatPredicate::OLE),
            Self::Greater => (IntPredicate::UGT, FloatPredicate::OGT),
            Self::GreaterOrEqual => (IntPredicate::UGE, FloatPredicate::OGE),
        };
        if ty.ir.is_float() {
            at.fcmp(float, left, right)
        } else {
            at.icmp(integer.with_sign(ty.is_signed), left, right)
        }
    }
}

impl KernelBuilder {
    /// A number; in a vector type, that number in every lane.
    #[track_caller]
    pub fn constant(&mut self, ty: Type, value: impl Into<Constant>) -> Value {
        let value = value.into();
        self.emit(ty, &[], |at| {
            let bits = value.bits(ty.ir).ok_or_else(|| format!("{ty} cannot be {}", value.describe()))?;
            Ok(at.function.make_constant(ty.ir, bits))
        })
    }

    /// Both operands must have one type.
    #[track_caller]
    pub fn binary(&mut self, operation: Binary, left: Value, right: Value) -> Value {
        let flags = self.flags_for(left.ty);
        self.emit(left.ty, &[left, right], |at| {
            expect(left.ty, right)?;
            let opcode = operation.opcode(left.ty).ok_or_else(|| format!("{} has no {operation:?}", left.ty))?;
            Ok(at.arithmetic(opcode, &[left.row, right.row], flags))
        })
    }

    #[track_caller]
    pub fn add(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::Add, left, right)
    }

    #[track_caller]
    pub fn sub(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::Sub, left, right)
    }

    #[track_caller]
    pub fn mul(&mut self, left: Value, right: Value) -> Value {
        self.binary(Binary::Mul, left, right)
    }

    /// `left * right + addend` on floats, rounded once.
    #[track_caller]
    pub fn fma(&mut self, left: Value, right: Value, addend: Value) -> Value {
        let flags = self.flags_for(left.ty);
        self.emit(left.ty, &[left, right, addend], |at| {
            Ok(at.arithmetic(Opcode::Fma, &[left.row, right.row, addend.row], flags))
        })
    }

    #[track_caller]
    pub fn unary(&mut self, operation: Unary, operand: Value) -> Value {
        let (ty, row, flags) = (operand.ty, operand.row, self.flags_for(operand.ty));
        self.emit(ty, &[operand], |at| {
            let opcode = match (operation, ty.ir.is_int(), ty.ir.is_float()) {
                (Unary::Neg, true, _) => {
                    let zero = at.function.make_constant(ty.ir, 0);
                    return Ok(at.binary(Opcode::Sub, zero, row));
                }
                (Unary::Abs, true, _) if !ty.is_signed => return Ok(row),
                (Unary::Not, true, _) => return Ok(at.not(row)),
                (Unary::Exp2, _, true) => return Ok(at.intrinsic(Intrinsic::Exp2, ty.ir, &[row])),
                (Unary::Log2, _, true) => return Ok(at.intrinsic(Intrinsic::Log2, ty.ir, &[row])),
                (Unary::Abs, true, _) => Opcode::Abs,
                (Unary::CountOnes, true, _) => Opcode::Ctpop,
                (Unary::LeadingZeros, true, _) => Opcode::Ctlz,
                (Unary::Neg, _, true) => Opcode::FNeg,
                (Unary::Abs, _, true) => Opcode::FAbs,
                (Unary::Sqrt, _, true) => Opcode::Sqrt,
                (Unary::Floor, _, true) => Opcode::Floor,
                (Unary::Ceil, _, true) => Opcode::Ceil,
                (Unary::Trunc, _, true) => Opcode::FTrunc,
                (Unary::RoundEven, _, true) => Opcode::RoundEven,
                _ => return Err(format!("{ty} has no {operation:?}")),
            };
            Ok(at.arithmetic(opcode, &[row], flags))
        })
    }

    #[track_caller]
    pub fn compare(&mut self, relation: Compare, left: Value, right: Value) -> Value {
        self.emit(left.ty.truth(), &[left, right], |at| {
            expect(left.ty, right).map(|()| relation.emit(at, left.ty, left.row, right.row))
        })
    }

    #[track_caller]
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(if_true.ty, &[condition, if_true, if_false], |at| {
            expect(if_true.ty, if_false).map(|()| at.select(condition.row, if_true.row, if_false.row))
        })
    }

    /// Converts between number types as C does. A float that the integer cannot hold has no defined result.
    #[track_caller]
    pub fn convert(&mut self, value: Value, ty: Type) -> Value {
        self.emit(ty, &[value], |at| convert(at, value, ty))
    }

    /// The same bits as another type of the same size. A pointer is exchanged with an integer.
    #[track_caller]
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        self.emit(ty, &[value], |at| match (value.ty.ir, ty.ir) {
            (from, to) if from.bits() != to.bits() => Err(format!("{} and {ty} differ in size", value.ty)),
            (from, to) if from == to => Ok(value.row),
            (from, to) if from.is_pointer() => Ok(at.cast(Opcode::PtrToInt, value.row, to)),
            (_, to) if to.is_pointer() => Ok(at.cast(Opcode::IntToPtr, value.row, to)),
            (_, to) => Ok(at.cast(Opcode::Bitcast, value.row, to)),
        })
    }

    /// A vector of these numbers.
    #[track_caller]
    pub fn vector(&mut self, elements: &[Value]) -> Value {
        let lanes = elements.len().try_into().unwrap_or(0);
        let ty = elements.first().map_or(Type::VOID, |first| first.ty.vector(lanes));
        self.require(ty != Type::VOID, "a vector is made of 2 to 64 numbers");
        self.emit(ty, elements, |at| {
            elements.iter().try_for_each(|&element| expect(ty.element(), element))?;
            Ok(at.build_vector(&elements.iter().map(|element| element.row).collect::<Vec<_>>()))
        })
    }

    /// One lane of a vector.
    #[track_caller]
    pub fn element(&mut self, vector: Value, lane: u32) -> Value {
        self.require(vector.ty.ir.is_vector() && lane < vector.ty.ir.lanes(), "the value has no such lane");
        self.emit(vector.ty.element(), &[vector], |at| Ok(at.extract_element(vector.row, lane)))
    }

    fn flags_for(&self, ty: Type) -> ir::Flags {
        if ty.ir.is_float() { self.float_flags } else { ir::Flags::empty() }
    }
}

fn convert(at: &mut ir::Builder<'_>, Value { row, ty: from, .. }: Value, to: Type) -> Made {
    if !from.is_number() || !to.is_number() || from.ir.lanes() != to.ir.lanes() {
        return Err(format!("{from} cannot be converted to {to}"));
    }
    let signed_or = |ty: Type, signed, unsigned| if ty.is_signed { signed } else { unsigned };
    Ok(match (from.ir.is_float(), to.ir.is_float()) {
        _ if from.ir == to.ir => row,
        _ if to.element() == Type::BOOL => {
            let zero = at.function.make_constant(from.ir, 0);
            Compare::NotEqual.emit(at, from, row, zero)
        }
        (false, false) => at.resize(row, to.ir, from.is_signed),
        (false, true) => at.cast(signed_or(from, Opcode::SiToFp, Opcode::UiToFp), row, to.ir),
        (true, false) => at.cast(signed_or(to, Opcode::FpToSi, Opcode::FpToUi), row, to.ir),
        (true, true) => match from.ir.bits().cmp(&to.ir.bits()) {
            std::cmp::Ordering::Less => at.cast(Opcode::FpExt, row, to.ir),
            std::cmp::Ordering::Greater => at.cast(Opcode::FpTrunc, row, to.ir),
            // `f32` holds both 16-bit types exactly.
            std::cmp::Ordering::Equal => {
                let single = at.cast(Opcode::FpExt, row, to.ir.with_element(ir::Type::F32));
                at.cast(Opcode::FpTrunc, single, to.ir)
            }
        },
    })
}
