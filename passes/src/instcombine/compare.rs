//! Rules for integer comparisons. The canonical one is strict, with any constant on the right.

use comber_core::Opcode::*;
use comber_core::{Flags, IntPredicate, Type, Value, low_bits, sign_extend};

use super::cast::REGISTER_BITS;
use super::{Combiner, Node};

/// The width of the operands, if they are integers that the rules can compute with.
fn operand_width(combiner: &Combiner<'_>, node: &Node) -> Option<u32> {
    let ty = combiner.ty(node.left);
    (ty.is_int() && ty.element_bits() <= 64).then(|| ty.element_bits())
}

/// Serves float comparisons too, whose predicates swap in the same way.
#[inline]
pub fn constant_to_the_right(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (combiner.opcode(node.left).is_constant() && !combiner.opcode(node.right).is_constant()).then(|| {
        let swapped = match node.opcode {
            ICmp => combiner.int_predicate(node.inst).swapped().to_imm(),
            _ => combiner.float_predicate(node.inst).swapped().to_imm(),
        };
        combiner.function.set_imm(node.inst, swapped);
        combiner.swap_operands(node.inst, 0)
    })
}

/// Rules out outcomes by the operands' ranges. That may decide the comparison, or leave a test for equality.
pub fn decided(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let predicate = combiner.int_predicate(node.inst);
    if node.left == node.right {
        return Some(combiner.int(node.ty, predicate.holds_if_equal().into()));
    }
    operand_width(combiner, node)?;
    let (left, right) = (combiner.bits(node.left), combiner.bits(node.right));
    let [(left_min, left_max), (right_min, right_max)] = [left, right].map(|bits| match predicate.is_signed() {
        true => (i128::from(bits.signed_range().0), i128::from(bits.signed_range().1)),
        false => (bits.ones.into(), bits.max().into()),
    });
    let bits_agree = left.ones & right.zeros | left.zeros & right.ones == 0;
    let outcomes = [
        (left_min < right_max, predicate.holds_if_less()),
        (bits_agree && left_min <= right_max && right_min <= left_max, predicate.holds_if_equal()),
        (left_max > right_min, predicate.holds_if_greater()),
    ];
    let may_give = |answer: bool| outcomes.contains(&(true, answer));
    if may_give(true) != may_give(false) {
        return Some(combiner.int(node.ty, may_give(true).into()));
    }
    let is_at_edge = node.constant.is_some() && !predicate.is_equality() && (!outcomes[0].0 || !outcomes[2].0);
    let equality = if predicate.holds_if_equal() { IntPredicate::EQ } else { IntPredicate::NE };
    (is_at_edge && may_give(true)).then(|| combiner.icmp(equality, node.left, node.right))
}

/// `x <= C` → `x < C + 1`; `x <u 1` → `x == 0`. A bound at the end of the range was decided before.
pub fn make_strict(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (predicate, bound) = (combiner.int_predicate(node.inst), node.constant?);
    operand_width(combiner, node)?;
    let (strict, step) = match predicate {
        IntPredicate::ULT if bound == 1 => (IntPredicate::EQ, -1),
        IntPredicate::ULE => (IntPredicate::ULT, 1),
        IntPredicate::SLE => (IntPredicate::SLT, 1),
        IntPredicate::UGE => (IntPredicate::UGT, -1),
        IntPredicate::SGE => (IntPredicate::SGT, -1),
        _ => return None,
    };
    Some(combiner.icmp_with(strict, node.left, bound.wrapping_add_signed(step)))
}

/// Equality of `i1`s is an `xor`.
pub fn of_boolean(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let predicate = combiner.int_predicate(node.inst);
    (combiner.ty(node.left) == node.ty && predicate.is_equality()).then(|| {
        let differ = combiner.binary(Xor, node.left, node.right);
        if predicate == IntPredicate::EQ { combiner.not(differ) } else { differ }
    })
}

/// Compares what was extended, where that is a boolean or at least fills a register.
pub fn of_extensions(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (extension, predicate) = (combiner.opcode(node.left), combiner.int_predicate(node.inst));
    let source = matches!(extension, ZExt | SExt).then(|| combiner.operand(node.left, 0))?;
    let (narrow, width) = (combiner.ty(source), operand_width(combiner, node)?);
    if let Some(bound) = node.constant.filter(|_| narrow == node.ty) {
        let when_set = if extension == ZExt { 1 } else { low_bits(width) };
        let [if_true, if_false] =
            [when_set, 0].map(|it| combiner.int(node.ty, predicate.evaluate(it, bound, width).into()));
        return Some(combiner.select(source, if_true, if_false));
    }
    let [other] = combiner.matches(node.right, extension).filter(|&[other]| combiner.ty(other) == narrow)?;
    (narrow == node.ty && predicate.is_equality() || narrow.element_bits() >= REGISTER_BITS)
        .then(|| combiner.icmp(predicate.with_sign(predicate.is_signed() && extension == SExt), source, other))
}

/// Moves an invertible operation to the constant's side, or off both sides.
pub fn equality_of_operation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (predicate, opcode) = (combiner.int_predicate(node.inst), combiner.opcode(node.left));
    if !predicate.is_equality() || !matches!(opcode, Add | Sub | Xor | And | Shl | SRem) {
        return None;
    }
    let (inner, width) = (Node::new(combiner, node.left), operand_width(combiner, node)?);
    let Some(target) = node.constant else {
        let [left, right] = combiner.matches(node.right, opcode).filter(|_| matches!(opcode, Add | Sub | Xor))?;
        return (right == inner.right).then(|| combiner.icmp(predicate, inner.left, left));
    };
    if opcode == And && inner.constant == Some(target) && target.is_power_of_two() {
        return Some(combiner.icmp_with(predicate.inverse(), node.left, 0));
    }
    if !combiner.has_one_use(node.left) {
        return None;
    }
    let (operand, target) = match (opcode, inner.constant) {
        (Add, Some(addend)) => (inner.left, target.wrapping_sub(addend)),
        (Xor, Some(mask)) => (inner.left, target ^ mask),
        (Sub | Xor, None) if target == 0 => return Some(combiner.icmp(predicate, inner.left, inner.right)),
        (Sub, None) => (inner.right, combiner.constant(inner.left)?.wrapping_sub(target)),
        (Shl, _) if target == 0 && inner.flags.intersects(Flags::NUW | Flags::NSW) => (inner.left, 0),
        (And, Some(mask)) if target == 0 && mask == 1 << (width - 1) => {
            let test = if predicate == IntPredicate::EQ { IntPredicate::SGE } else { IntPredicate::SLT };
            return Some(combiner.icmp_with(test, inner.left, 0));
        }
        (SRem, Some(divisor)) if target == 0 && divisor.is_power_of_two() => {
            (combiner.binary_with(And, inner.left, divisor - 1, Flags::empty()), 0)
        }
        _ => return None,
    };
    Some(combiner.icmp_with(predicate, operand, target))
}

/// `x + C1 < C2` → `x < C2 - C1`, where the addition does not wrap.
pub fn of_offset(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (bound, (operand, addend)) = (node.constant?, combiner.with_constant(node.left, Add)?);
    let (predicate, width) = (combiner.int_predicate(node.inst), operand_width(combiner, node)?);
    let is_exact = match predicate.is_signed() {
        true => {
            let moved = sign_extend(bound, width).checked_sub(sign_extend(addend, width));
            combiner.flags(node.left).contains(Flags::NSW)
                && moved.is_some_and(|it| it == sign_extend(it as u64, width))
        }
        false => combiner.flags(node.left).contains(Flags::NUW) && bound >= addend,
    };
    (is_exact && combiner.has_one_use(node.left))
        .then(|| combiner.icmp_with(predicate, operand, bound.wrapping_sub(addend)))
}

/// `a - b < 0` → `a < b` without overflow; the sign of `x >> n` is that of `x`.
pub fn sign_test(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (predicate, bound) = (combiner.int_predicate(node.inst), combiner.signed_constant(node.right)?);
    let against_zero = match (predicate, bound) {
        (IntPredicate::SLT, 0) => predicate,
        (IntPredicate::SGT, -1) => IntPredicate::SGE,
        _ => return None,
    };
    if let Some([left, right]) = combiner.matches_once(node.left, Sub) {
        return combiner.flags(node.left).contains(Flags::NSW).then(|| combiner.icmp(against_zero, left, right));
    }
    combiner.matches::<2>(node.left, AShr).map(|[operand, _]| combiner.icmp(predicate, operand, node.right))
}

/// Compares in one register where both 64-bit operands fit it.
pub fn narrow(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    operand_width(combiner, node).filter(|&width| width == 64)?;
    let (predicate, operands) = (combiner.int_predicate(node.inst), [node.left, node.right]);
    let predicate = if operands.iter().all(|&it| combiner.known.sign_bits(it) > REGISTER_BITS) {
        predicate
    } else {
        operands
            .iter()
            .all(|&it| combiner.known.leading_zeros(it) >= REGISTER_BITS)
            .then(|| predicate.with_sign(false))?
    };
    let [left, right] = operands.map(|operand| combiner.cast(Trunc, operand, node.ty.with_element(Type::I32)));
    Some(combiner.icmp(predicate, left, right))
}
