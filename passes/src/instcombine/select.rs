//! Rules for `select`. It hides poison in the arm that it does not take, and no rule may let that out.

use comber_core::Opcode::*;
use comber_core::{Flags, Function, IntPredicate, Type, Value, low_bits};

use super::rules::Operands;
use super::{Combiner, Node, conditions, phi, vector};

/// For each lane of a constant vector condition, the lane of the joined arms that it takes.
pub fn shuffle_mask_of(function: &Function, condition: Value) -> Option<vector::Mask> {
    let lanes = function.ty(condition).lanes();
    let taken = |(bit, lane): (Value, u32)| match function.opcode(bit) {
        Poison => Function::POISON_LANE,
        _ if function.constant(bit) == Some(0) => lane + lanes,
        _ => lane,
    };
    (function.opcode(condition) == ConstList).then(|| function.operands(condition).zip(0..).map(taken).collect())
}

/// A constant condition, equal arms, or an arm that may as well be the other.
pub fn decided(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let [condition, if_true, if_false] = combiner.args(node.inst);
    let may_become = |arm: Value, other: Value| match combiner.opcode(arm) {
        Undef => combiner.known.is_well_defined(other),
        opcode => opcode == Poison || arm == other,
    };
    if combiner.constant(condition) == Some(0) || may_become(if_true, if_false) {
        return Some(if_false);
    }
    if combiner.constant(condition).is_some() || combiner.is_undefined(condition) || may_become(if_false, if_true) {
        return Some(if_true);
    }
    shuffle_mask_of(combiner, condition).map(|mask| vector::emit_shuffle(combiner, if_true, if_false, &mask))
}

/// `!c ? a : b` → `c ? b : a`
pub fn inverted_condition(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let condition = combiner.complemented(node.left)?;
    combiner.swap_operands(node.inst, 1);
    Some(combiner.set_operand(node.inst, 0, condition))
}

/// `a ? b : false` → `a & b` and `a ? true : b` → `a | b`, unless `b` may be poison.
pub fn of_booleans(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let [condition, if_true, if_false] = combiner.args(node.inst);
    if node.ty != combiner.ty(condition) {
        return None;
    }
    let bit =
        |arm: Value, as_condition: u64| if arm == condition { Some(as_condition) } else { combiner.constant(arm) };
    let (join, other, is_inverted) = match (bit(if_true, 1), bit(if_false, 0)) {
        (_, Some(0)) => (And, if_true, false),
        (Some(1), _) => (Or, if_false, false),
        (Some(0), _) => (And, if_false, true),
        (_, Some(1)) => (Or, if_true, true),
        _ => return None,
    };
    if other == condition || combiner.known.is_well_defined(other) {
        let condition = if is_inverted { combiner.not(condition) } else { condition };
        return Some(combiner.binary(join, condition, other));
    }
    if is_inverted { None } else { conditions::on_same_values(combiner, join, condition, other) }
}

/// `c ? 1 : 0` → `zext c`; `c ? -1 : 0` → `sext c`.
pub fn as_extension(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let set = node.constant.filter(|_| node.ty.is_int() && node.width() <= 64)?;
    let extension = if set == 1 { ZExt } else { (set == low_bits(node.width())).then_some(SExt)? };
    (combiner.constant(combiner.operand(node.inst, 2)) == Some(0)
        && node.ty.with_element(Type::I1) == combiner.ty(node.left))
    .then(|| combiner.cast(extension, node.left, node.ty))
}

/// `c ? (c ? a : b) : d` → `c ? a : d`
pub fn repeated_condition(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (1..=2).find_map(|arm| {
        let inner = combiner.matches::<3>(combiner.operand(node.inst, arm), Select).filter(|it| it[0] == node.left)?;
        Some(combiner.set_operand(node.inst, arm, inner[arm]))
    })
}

/// `a == b ? a : b` → `b`, for integers.
pub fn of_equal_values(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let ([left, right], [_, if_true, if_false]) = (combiner.matches(node.left, ICmp)?, combiner.args(node.inst));
    let is_same_pair =
        node.ty.is_int() && ([left, right] == [if_true, if_false] || [right, left] == [if_true, if_false]);
    match combiner.int_predicate(node.left) {
        IntPredicate::EQ if is_same_pair => Some(if_false),
        IntPredicate::NE if is_same_pair => Some(if_true),
        _ => None,
    }
}

/// `a < b ? a : b` → `min a, b`, also where a constant bound is off by one from its arm.
pub fn as_extreme(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let ([left, right], [_, if_true, if_false]) = (combiner.matches(node.left, ICmp)?, combiner.args(node.inst));
    let predicate = combiner.int_predicate(node.left);
    if !node.ty.is_int() || node.width() > 64 || predicate.is_equality() || combiner.ty(left) != node.ty {
        return None;
    }
    let (other, is_minimum) = match left {
        _ if left == if_true => (if_false, predicate.holds_if_less()),
        _ if left == if_false => (if_true, predicate.holds_if_greater()),
        _ => return None,
    };
    let number = |value| match predicate.is_signed() {
        true => combiner.signed_constant(value).map(i128::from),
        false => combiner.constant(value).map(i128::from),
    };
    let step = if predicate.holds_if_less() { -1 } else { 1 };
    let is_neighbour = !predicate.holds_if_equal() && number(right).is_some_and(|it| Some(it + step) == number(other));
    let opcode = [[UMax, UMin], [SMax, SMin]][usize::from(predicate.is_signed())][usize::from(is_minimum)];
    (other == right || is_neighbour).then(|| combiner.binary(opcode, left, other))
}

/// `x < 0 ? -x : x` → `abs x`
pub fn as_abs(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let ([operand, bound], [_, if_true, if_false]) = (combiner.matches(node.left, ICmp)?, combiner.args(node.inst));
    let (if_negative, if_positive) = match (combiner.int_predicate(node.left), combiner.signed_constant(bound)?) {
        (IntPredicate::SLT, 0 | 1) => (if_true, if_false),
        (IntPredicate::SGT, 0 | -1) => (if_false, if_true),
        _ => return None,
    };
    (if_positive == operand && combiner.negated(if_negative) == Some(operand))
        .then(|| combiner.arithmetic(Abs, &[operand], Flags::empty()))
}

/// `a < b ? a : b` → `minnum a, b`, where NaNs and the sign of zero do not matter.
pub fn as_float_extreme(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let ([left, right], [_, if_true, if_false]) = (combiner.matches(node.left, FCmp)?, combiner.args(node.inst));
    let predicate = combiner.float_predicate(node.left);
    let is_ordering = predicate.holds_if_less() != predicate.holds_if_greater();
    if !is_ordering
        || !combiner.flags(node.left).contains(Flags::NO_NANS)
        || !node.flags.contains(Flags::NO_SIGNED_ZEROS)
    {
        return None;
    }
    let is_minimum = match [if_true, if_false] {
        arms if arms == [left, right] => predicate.holds_if_less(),
        arms if arms == [right, left] => predicate.holds_if_greater(),
        _ => return None,
    };
    Some(combiner.arithmetic(if is_minimum { MinNum } else { MaxNum }, &[left, right], node.flags))
}

/// `c ? f(a) : f(b)` → `f(c ? a : b)`
pub fn of_like_operations(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let arms = [node.right, combiner.operand(node.inst, 2)];
    if arms.iter().any(|&arm| combiner.block_of(arm) != combiner.block_of(node.inst)) {
        return None;
    }
    let like = phi::LikeOperations::of(combiner, &arms)?;
    let [if_true, if_false] = like.differing[..] else { return None };
    // A select between a product and anything else would keep it from fusing, and a poison divisor traps.
    let is_product = |value: Value| combiner.opcode(value) == FMul;
    let is_same_shape = !combiner.ty(node.left).is_vector() || combiner.ty(if_true).lanes() == node.ty.lanes();
    if is_product(if_true) || is_product(if_false) || !is_same_shape || combiner.opcode(arms[0]).is_integer_division() {
        return None;
    }
    let chosen = combiner.select(node.left, if_true, if_false);
    Some(like.emit(combiner, chosen))
}

/// `(c ? C1 : C2) op C3` → `c ? C4 : C5`
pub fn operation_on_constant_arms(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let choice = [node.left, node.right].into_iter().find(|&operand| combiner.opcode(operand) == Select)?;
    let [condition, if_true, if_false] = combiner.args(choice);
    let is_worthwhile = node.ty.element() == Type::I1
        || combiner.has_one_use(choice) && node.ty.dwords() <= combiner.ty(choice).dwords();
    if !is_worthwhile || !combiner.opcode(if_true).is_constant() || !combiner.opcode(if_false).is_constant() {
        return None;
    }
    let [if_true, if_false] = [if_true, if_false].map(|arm| {
        let operands: Operands = combiner.operands(node.inst).map(|it| if it == choice { arm } else { it }).collect();
        combiner.fold(node.opcode, node.ty, &operands, combiner.imm(node.inst))
    });
    Some(combiner.select(condition, if_true?, if_false?))
}
