//! Booleans, which are all lane masks, and the selects that read them.
//!
//! Only the bits of active lanes mean anything. A uniform boolean that a scalar select or a branch needs is
//! brought into SCC just before it, by comparing again where that is possible.

use comber_core::{IntPredicate, Opcode, Type, Value};

use super::value::Val;
use super::{Selector, patterns};
use crate::codegen::mir::InstId;
use crate::codegen::uniformity::Class;
use crate::isa::Op;

impl Selector<'_, '_> {
    /// The mask of a compare, or of its inverse.
    pub(super) fn compare(&mut self, inst: Value, is_inverted: bool) -> Option<Val> {
        if let Some(test) = self.scalar_compare(inst) {
            self.push(test);
            let mut choices = [Val::ALL_LANES, Val::wide_constant(0)];
            choices.rotate_left(is_inverted.into());
            return Some(self.scalar(self.masks.select, &choices));
        }
        let function = self.function;
        let [left] = function.args(inst);
        Some(match function.opcode(inst) {
            Opcode::ICmp => {
                let predicate = function.int_predicate(inst);
                self.compare_integers(if is_inverted { predicate.inverse() } else { predicate }, function.args(inst))
            }
            Opcode::FCmp => {
                let predicate = function.float_predicate(inst);
                self.compare_floats(if is_inverted { predicate.inverse() } else { predicate }, function.args(inst))
            }
            _ => {
                const ALL_CLASSES: u32 = 0x3ff;
                let classes = function.imm(inst) ^ if is_inverted { ALL_CLASSES } else { 0 };
                self.vector(patterns::float(Opcode::IsFpClass, function.ty(left))?, &[self.float(left), classes.into()])
            }
        })
    }

    pub(super) fn compare_integers(&mut self, predicate: IntPredicate, operands: [Value; 2]) -> Val {
        let op = patterns::integer_compare(predicate)[self.function.ty(operands[0]).dwords() as usize];
        self.vector(op, &operands.map(|operand| self.val(operand)))
    }

    pub(super) fn compare_floats(&mut self, predicate: comber_core::FloatPredicate, operands: [Value; 2]) -> Val {
        match patterns::float_compare(predicate, self.function.ty(operands[0])) {
            Some(op) => self.vector(op, &operands.map(|operand| self.float(operand))),
            None => Val::wide_constant(if predicate.holds_if_equal() { u64::MAX } else { 0 }),
        }
    }

    /// The instruction, not yet placed, that does an integer compare on the scalar unit.
    fn scalar_compare(&mut self, compare: Value) -> Option<InstId> {
        let operands: [Value; 2] = self.function.matches(compare, Opcode::ICmp)?;
        let (sources, predicate) = (operands.map(|operand| self.val(operand)), self.function.int_predicate(compare));
        let op = match (self.function.ty(operands[0]).bits(), predicate) {
            _ if sources.iter().any(|source| source.is_vector()) => return None,
            (32, _) => patterns::integer_compare(predicate)[0],
            (_, IntPredicate::EQ) => Op::s_cmp_eq_u64,
            (_, IntPredicate::NE) => Op::s_cmp_lg_u64,
            _ => return None,
        };
        Some(self.scalar_unplaced(op, &sources, None).0)
    }

    /// A boolean without the negations around it, and whether they invert it.
    pub(super) fn strip_negations(&self, mut condition: Value) -> (Value, bool) {
        let mut is_inverted = false;
        while let Some(inner) = self.complement_of(condition) {
            (condition, is_inverted) = (inner, !is_inverted);
        }
        (condition, is_inverted)
    }

    /// The instruction, not yet placed, that sets SCC to a uniform boolean.
    pub(super) fn test(&mut self, condition: Value) -> InstId {
        let is_near = self.function.block_of(condition) == self.block;
        let compare =
            is_near.then(|| self.scalar_compare(condition).or_else(|| self.scalar_float_compare(condition))).flatten();
        compare.unwrap_or_else(|| self.scalar_unplaced(self.masks.and, &[self.val(condition), Val::EXEC], None).0)
    }

    pub(super) fn mask_logic(&mut self, inst: Value) -> Val {
        let [left, right] = self.function.args(inst);
        let opcode = self.function.opcode(inst);
        if let Some(inner) = self.complement_of(inst) {
            let is_compare = matches!(self.function.opcode(inner), Opcode::ICmp | Opcode::FCmp | Opcode::IsFpClass);
            let inverse = if is_compare && self.is_absorbable(inner) { self.compare(inner, true) } else { None };
            return inverse.unwrap_or_else(|| self.scalar(self.masks.not, &[self.val(inner)]));
        }
        let [plain, with_inverse] = match opcode {
            Opcode::And => [self.masks.and, self.masks.and_not],
            Opcode::Or => [self.masks.or, self.masks.or_not],
            _ => [self.masks.xor, self.masks.xnor],
        };
        let (op, operands) = match (self.complement_of(left), self.complement_of(right)) {
            (_, Some(inverse)) => (with_inverse, [left, inverse]),
            (Some(inverse), _) => (with_inverse, [right, inverse]),
            _ => (plain, [left, right]),
        };
        self.scalar(op, &operands.map(|operand| self.val(operand)))
    }

    pub(super) fn choose(&mut self, inst: Value) -> Val {
        let [condition, if_true, if_false] = self.function.args(inst);
        let (ty, choices) = (self.function.ty(inst), [if_true, if_false].map(|choice| self.val(choice)));
        if ty == Type::I1 {
            return self.choose_mask(self.val(condition), choices[0], choices[1]);
        }
        if self.uniformity.class(inst) == Class::Scalar && !choices.iter().any(|choice| choice.is_vector()) {
            return self.choose_by_scc(condition, choices, ty.dwords() == 2);
        }
        if ty == Type::F32 {
            return self.choose_by_lane(condition, self.float(if_true), self.float(if_false));
        }
        let low = self.choose_by_lane(condition, choices[0].low(), choices[1].low());
        if ty.dwords() == 1 {
            low
        } else {
            Val::pair(low, self.choose_by_lane(condition, choices[0].high(), choices[1].high()))
        }
    }

    /// Chooses between two constants, on the unit that made the condition.
    pub(super) fn choose_dword(&mut self, condition: Value, if_true: Val, if_false: Val) -> Val {
        match self.uniformity.class(condition) {
            Class::Scalar => self.choose_by_scc(condition, [if_true, if_false], false),
            _ => self.choose_by_lane(condition, if_true, if_false),
        }
    }

    fn choose_by_scc(&mut self, condition: Value, mut choices: [Val; 2], is_wide: bool) -> Val {
        let (condition, is_inverted) = self.strip_negations(condition);
        choices.rotate_left(is_inverted.into());
        let test = self.test(condition);
        self.push(test);
        let low = self.scalar(Op::s_cselect_b32, &choices.map(Val::low));
        match choices.map(Val::high) {
            [first, second] if !is_wide || first == second => Val::pair(low, first),
            highs => Val::pair(low, self.scalar(Op::s_cselect_b32, &highs)),
        }
    }

    fn choose_by_lane(&mut self, condition: Value, if_true: Val, if_false: Val) -> Val {
        if if_true == if_false && !if_true.neg && !if_true.abs {
            return if_true;
        }
        let (condition, is_inverted) = self.strip_negations(condition);
        let (if_true, if_false) = if is_inverted { (if_false, if_true) } else { (if_true, if_false) };
        self.vector(Op::v_cndmask_b32, &[if_false, if_true, self.val(condition)])
    }

    fn choose_mask(&mut self, condition: Val, if_true: Val, if_false: Val) -> Val {
        let masks = self.masks;
        match (if_true.constant(), if_false.constant()) {
            (_, Some(0)) => self.scalar(masks.and, &[condition, if_true]),
            (_, Some(_)) => self.scalar(masks.or_not, &[if_true, condition]),
            (Some(0), _) => self.scalar(masks.and_not, &[if_false, condition]),
            (Some(_), _) => self.scalar(masks.or, &[condition, if_false]),
            _ => {
                let taken = self.scalar(masks.and, &[condition, if_true]);
                let rest = self.scalar(masks.and_not, &[if_false, condition]);
                self.scalar(masks.or, &[taken, rest])
            }
        }
    }
}
