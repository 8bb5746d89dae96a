//! Shifts and bit fields. Where SPIR-V leaves a result undefined the IR would make it poison, so counts are masked,
//! which the machine does for nothing.

use comber_core::{IntPredicate, Intrinsic, Opcode, Result, Type, Value};
use spirv::Op;

use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::values::Class::Integer;

impl Emitter {
    pub fn shift(&mut self, opcode: Opcode, bits: Value, count: Value) -> Value {
        let ty = self.ty(bits);
        let count = self.resize(count, ty, false);
        let count = self.and(count, ty.bits() - 1);
        self.binary(opcode, bits, count)
    }

    /// Minus one if no bit is set, here and in the next.
    pub fn lowest_bit(&mut self, bits: Value) -> Value {
        let (is_empty, position) = (self.icmp(IntPredicate::EQ, bits, 0), self.unary(Opcode::Cttz, bits));
        self.select(is_empty, -1, position)
    }

    pub fn highest_bit(&mut self, bits: Value) -> Value {
        let zeros = self.unary(Opcode::Ctlz, bits);
        self.reversed(Opcode::Sub, self.ty(bits).bits() - 1, zeros)
    }

    /// The highest bit that differs from the sign.
    pub fn highest_signed_bit(&mut self, number: Value) -> Value {
        let signs = self.binary(Opcode::AShr, number, self.ty(number).bits() - 1);
        let differing = self.xor(number, signs);
        self.highest_bit(differing)
    }

    fn extract_field(&mut self, is_signed: bool, [bits, offset, count]: [Value; 3]) -> Value {
        let ty = self.ty(bits);
        let [offset, count] = [offset, count].map(|number| self.resize(number, Type::I32, false));
        if ty == Type::I32 && [offset, count].iter().any(|&it| self.function.constant(it).is_none()) {
            let field =
                self.intrinsic(if is_signed { Intrinsic::Sbfe } else { Intrinsic::Ubfe }, ty, &[bits, offset, count]);
            let is_whole = self.icmp(IntPredicate::EQ, count, ty.bits());
            return self.select(is_whole, bits, field);
        }
        let unused = self.reversed(Opcode::Sub, ty.bits(), count);
        let above = self.sub(unused, offset);
        let raised = self.shift(Opcode::Shl, bits, above);
        let field = self.shift(if is_signed { Opcode::AShr } else { Opcode::LShr }, raised, unused);
        let is_empty = self.icmp(IntPredicate::EQ, count, 0);
        self.select(is_empty, 0, field)
    }

    fn insert_field(&mut self, [base, field, offset, count]: [Value; 4]) -> Value {
        let (one, count) = (self.like(base, 1), self.resize(count, Type::I32, false));
        let beyond = self.shift(Opcode::Shl, one, count);
        let (ones, is_whole) = (self.add(beyond, -1), self.icmp(IntPredicate::EQ, count, self.ty(base).bits()));
        let ones = self.select(is_whole, -1, ones);
        let [mask, field] = [ones, field].map(|bits| self.shift(Opcode::Shl, bits, offset));
        let others = self.xor(mask, -1);
        let (kept, inserted) = (self.and(base, others), self.and(field, mask));
        self.or(kept, inserted)
    }
}

impl Reader<'_> {
    pub(super) fn bit_instruction(&mut self) -> Result<()> {
        let (op, ty) = (self.op, self.result_scalar(Integer)?);
        let shift = match op {
            Op::ShiftLeftLogical => Opcode::Shl,
            Op::ShiftRightLogical => Opcode::LShr,
            Op::ShiftRightArithmetic => Opcode::AShr,
            Op::BitFieldInsert => return self.lanewise(Integer, &|emit, operands| emit.insert_field(operands)),
            Op::BitReverse => return self.each_lane::<1>(Opcode::BitReverse),
            Op::BitCount => {
                return self.lanewise(Integer, &|emit, [bits]| {
                    let count = emit.unary(Opcode::Ctpop, bits);
                    emit.resize(count, ty, false)
                });
            }
            _ => {
                return self
                    .lanewise(Integer, &|emit, operands| emit.extract_field(op == Op::BitFieldSExtract, operands));
            }
        };
        self.lanewise(Integer, &|emit, [bits, count]| emit.shift(shift, bits, count))
    }
}
