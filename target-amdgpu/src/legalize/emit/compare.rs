//! The folding rules for compares and selects.

use comber_core::{IntPredicate, Opcode, Type, Value};

use super::{Emitter, Op};

impl Emitter<'_> {
    /// The least and the greatest value that the known bits allow.
    pub(super) fn bounds(&self, value: Value, signed: bool) -> (i128, i128) {
        let bits = self.known.get(value);
        if signed {
            let (least, greatest) = bits.signed_range();
            (least.into(), greatest.into())
        } else {
            (bits.ones.into(), bits.max().into())
        }
    }

    pub(super) fn simplify_icmp(&mut self, op: Op, left: Value, right: Value) -> Option<Value> {
        let predicate = IntPredicate::from_imm(op.imm);
        if let Some(answer) = self.decide(predicate, left, right) {
            return Some(self.bits(Type::I1, answer.into()));
        }
        if self.constant(left).is_some() {
            return Some(self.icmp(predicate.swapped(), right, left));
        }
        if let Some(constant) = self.constant(right)
            && let Some((condition, outcomes)) = self.two_valued(left)
        {
            let [if_true, if_false] = outcomes.map(|it| predicate.evaluate(it, constant, self.ty(left).bits()));
            return Some(self.choose(condition, Type::I1, u32::from(if_true), u32::from(if_false)));
        }
        if self.ty(left) == Type::I64 { self.narrow_icmp(predicate, left, right) } else { None }
    }

    fn decide(&self, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
        if left == right {
            return Some(predicate.holds_if_equal());
        }
        let signed = predicate.is_signed();
        let ((left_min, left_max), (right_min, right_max)) = (self.bounds(left, signed), self.bounds(right, signed));
        let outcomes = [
            (left_min < right_max, predicate.holds_if_less()),
            (left_max > right_min, predicate.holds_if_greater()),
            (left_min <= right_max && right_min <= left_max, predicate.holds_if_equal()),
        ];
        let may_give = |answer: bool| outcomes.contains(&(true, answer));
        (may_give(true) != may_give(false)).then(|| may_give(true))
    }

    /// The condition that picks a value from two constants, and those constants.
    fn two_valued(&self, value: Value) -> Option<(Value, [u64; 2])> {
        let outcomes = match self.function.opcode(value) {
            Opcode::ZExt => [1, 0],
            Opcode::SExt => [u32::MAX.into(), 0],
            Opcode::Select => {
                let [_, if_true, if_false] = self.function.args(value);
                [self.constant(if_true)?, self.constant(if_false)?]
            }
            _ => return None,
        };
        let condition = self.function.operand(value, 0);
        (self.ty(condition) == Type::I1).then_some((condition, outcomes))
    }

    /// The opposite of `value`, if that is a compare.
    pub(super) fn inverted_compare(&mut self, value: Value) -> Option<Value> {
        let imm = match self.function.opcode(value) {
            Opcode::ICmp => self.function.int_predicate(value).inverse().to_imm(),
            Opcode::FCmp => self.function.float_predicate(value).inverse().to_imm(),
            _ => return None,
        };
        let operands: [Value; 2] = self.function.args(value);
        Some(self.emit(Op::of(&self.function, value).with_imm(imm), &operands))
    }

    pub(super) fn simplify_select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        if if_true == if_false {
            return Some(if_true);
        }
        if let Some(taken) = self.constant(condition) {
            return Some(if taken != 0 { if_true } else { if_false });
        }
        if let Some((opposite, _)) = self.with_constant(condition, Opcode::Xor) {
            return Some(self.select(opposite, if_false, if_true));
        }
        match self.ty(if_true) {
            Type::I1 => self.select_as_logic(condition, if_true, if_false),
            Type::I64 => self.narrow_select(condition, if_true, if_false),
            _ => None,
        }
    }

    fn select_as_logic(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        let (fixed, other, fixed_when_true) = match self.constant(if_true) {
            Some(fixed) => (fixed != 0, if_false, true),
            None => (self.constant(if_false)? != 0, if_true, false),
        };
        let condition = if fixed == fixed_when_true { condition } else { self.not(condition) };
        Some(if fixed { self.or(condition, other) } else { self.and(condition, other) })
    }
}
