//! Short names for single operations, so that an expansion reads as its formula.

use comber_core::fold::float_to_bits;
use comber_core::{Flags, FloatPredicate, IntPredicate, Intrinsic, Opcode, Type, Value};

use super::{Emitter, Op};

/// A value, or a number that becomes a constant of whichever type is wanted. An integer gives the bits.
pub trait Operand: Copy {
    fn value(self, emitter: &mut Emitter<'_>, ty: Type) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Emitter<'_>, _: Type) -> Value {
        self
    }
}

impl Operand for f64 {
    fn value(self, emitter: &mut Emitter<'_>, ty: Type) -> Value {
        emitter.float(ty, self)
    }
}

macro_rules! integer_operands {
    ($($integer:ty)*) => {$(
        impl Operand for $integer {
            fn value(self, emitter: &mut Emitter<'_>, ty: Type) -> Value {
                emitter.bits(ty, i128::from(self) as u64)
            }
        }
    )*};
}

integer_operands!(i32 u32 i64 u64);

macro_rules! binary_operations {
    ($($name:ident $opcode:ident,)*) => {$(
        pub fn $name(&mut self, left: Value, right: impl Operand) -> Value {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

impl Emitter<'_> {
    binary_operations! {
        add Add, sub Sub, mul Mul, and And, or Or, xor Xor, shl Shl, lshr LShr, ashr AShr,
        fadd FAdd, fsub FSub, fmul FMul,
    }

    pub fn float(&mut self, ty: Type, number: f64) -> Value {
        self.bits(ty, float_to_bits(ty, number))
    }

    /// An operation whose result has the type of its first operand.
    #[inline]
    pub fn arithmetic(&mut self, opcode: Opcode, operands: &[Value], flags: Flags) -> Value {
        self.emit(Op::new(opcode, self.ty(operands[0])).with_flags(flags), operands)
    }

    pub fn unary(&mut self, opcode: Opcode, operand: Value) -> Value {
        self.arithmetic(opcode, &[operand], Flags::empty())
    }

    pub fn binary(&mut self, opcode: Opcode, left: Value, right: impl Operand) -> Value {
        self.flagged(opcode, left, right, Flags::empty())
    }

    pub fn flagged(&mut self, opcode: Opcode, left: Value, right: impl Operand, flags: Flags) -> Value {
        let right = right.value(self, self.ty(left));
        self.arithmetic(opcode, &[left, right], flags)
    }

    pub fn not(&mut self, operand: Value) -> Value {
        self.xor(operand, -1)
    }

    pub fn negate(&mut self, operand: Value) -> Value {
        let zero = self.bits(self.ty(operand), 0);
        self.sub(zero, operand)
    }

    /// The dword that starts `amount` bits into `high:low`.
    pub fn funnel(&mut self, high: Value, low: Value, amount: impl Operand) -> Value {
        let amount = amount.value(self, Type::I32);
        self.arithmetic(Opcode::FunnelShr, &[high, low, amount], Flags::empty())
    }

    pub fn fma(&mut self, left: Value, right: impl Operand, addend: impl Operand) -> Value {
        let ty = self.ty(left);
        let operands = [left, right.value(self, ty), addend.value(self, ty)];
        self.arithmetic(Opcode::Fma, &operands, Flags::empty())
    }

    /// `target - left * right`, rounded once.
    pub fn residual(&mut self, target: impl Operand, left: Value, right: Value) -> Value {
        let negated = self.unary(Opcode::FNeg, left);
        self.fma(negated, right, target)
    }

    pub fn ldexp(&mut self, number: Value, exponent: impl Operand) -> Value {
        let exponent = exponent.value(self, Type::I32);
        self.binary(Opcode::Ldexp, number, exponent)
    }

    pub fn cast(&mut self, opcode: Opcode, operand: Value, ty: Type) -> Value {
        if self.ty(operand) == ty { operand } else { self.emit(Op::new(opcode, ty), &[operand]) }
    }

    pub fn bitcast(&mut self, operand: Value, ty: Type) -> Value {
        self.cast(Opcode::Bitcast, operand, ty)
    }

    pub fn extend(&mut self, operand: Value, ty: Type, signed: bool) -> Value {
        self.cast(if signed { Opcode::SExt } else { Opcode::ZExt }, operand, ty)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: impl Operand) -> Value {
        let right = right.value(self, self.ty(left));
        self.emit(Op::new(Opcode::ICmp, Type::I1).with_imm(predicate.to_imm()), &[left, right])
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: impl Operand) -> Value {
        let right = right.value(self, self.ty(left));
        self.emit(Op::new(Opcode::FCmp, Type::I1).with_imm(predicate.to_imm()), &[left, right])
    }

    pub fn select(&mut self, condition: Value, if_true: impl Operand, if_false: Value) -> Value {
        self.choose(condition, self.ty(if_false), if_true, if_false)
    }

    /// A select of which both arms may be numbers.
    pub fn choose(&mut self, condition: Value, ty: Type, if_true: impl Operand, if_false: impl Operand) -> Value {
        let operands = [condition, if_true.value(self, ty), if_false.value(self, ty)];
        self.emit(Op::new(Opcode::Select, ty), &operands)
    }

    /// An intrinsic that is a function of its arguments alone.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, arguments: &[Value]) -> Value {
        self.shared(Op::new(Opcode::Intrinsic, ty).with_imm(intrinsic.to_imm(0)), arguments)
    }

    /// Such an intrinsic with one argument, whose type the result has.
    pub fn hardware(&mut self, intrinsic: Intrinsic, argument: Value) -> Value {
        self.intrinsic(intrinsic, self.ty(argument), &[argument])
    }
}
