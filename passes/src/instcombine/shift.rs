//! Rules for shifts, and for the pairs of them that make a rotation.

use comber_core::Opcode::*;
use comber_core::{Flags, Type, Value};

use super::{Combiner, Node};

/// A shift by the width or more is poison.
#[inline]
pub fn oversized(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (combiner.bits(node.right).ones >= node.width().into()).then(|| combiner.poison(node.ty))
}

/// The operand and amount of a shift by a constant that is in range.
fn shifted(combiner: &Combiner<'_>, value: Value, opcode: comber_core::Opcode) -> Option<(Value, u64)> {
    combiner.with_constant(value, opcode).filter(|&(_, by)| by < combiner.ty(value).element_bits().into())
}

/// `(x << C1) << C2` → `x << (C1 + C2)`; `(x * C1) << C2` → `x * C3`.
pub fn same_direction(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (second, last) = (node.constant?, u64::from(node.width()) - 1);
    let flags = node.flags & combiner.flags(node.left);
    if let Some((operand, factor)) = combiner.with_constant(node.left, Mul).filter(|_| node.opcode == Shl) {
        let is_small = u128::from(factor) << second <= u128::from(node.all_ones() >> 1);
        let flags = if is_small { flags } else { Flags::empty() };
        return combiner.has_one_use(node.left).then(|| combiner.binary_with(Mul, operand, factor << second, flags));
    }
    let (operand, first) = shifted(combiner, node.left, node.opcode)?;
    Some(match first + second {
        total if total <= last => combiner.binary_with(node.opcode, operand, total, flags),
        _ if node.opcode == AShr => combiner.binary_with(AShr, operand, last, Flags::empty()),
        _ => combiner.int(node.ty, 0),
    })
}

/// Shifts in opposite directions are one shift, and a mask unless the first lost nothing.
pub fn there_and_back(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (second, inner) = (node.constant?, combiner.opcode(node.left));
    let lossless = match (inner, node.opcode) {
        (Shl, LShr) => Flags::NUW,
        (Shl, AShr) => Flags::NSW,
        (LShr | AShr, Shl) => Flags::EXACT,
        _ => return None,
    };
    let (operand, first) = shifted(combiner, node.left, inner)?;
    let remaining = if first > second { inner } else { node.opcode };
    if combiner.flags(node.left).contains(lossless) {
        return Some(combiner.binary_with(remaining, operand, first.abs_diff(second), Flags::empty()));
    }
    if node.opcode == AShr {
        // The sign extension of a register's worth, which the machine has no shift for.
        return (node.width() == 64 && first == 32 && second == 32).then(|| {
            let low = combiner.cast(Trunc, operand, node.ty.with_element(Type::I32));
            combiner.cast(SExt, low, node.ty)
        });
    }
    (first == second || combiner.has_one_use(node.left) && node.opcode == LShr).then(|| {
        let moved = combiner.binary_with(remaining, operand, first.abs_diff(second), Flags::empty());
        let mask = if node.opcode == Shl { node.all_ones() << second } else { node.all_ones() >> second };
        combiner.binary_with(And, moved, mask, Flags::empty())
    })
}

/// `ashr` of what is not negative is `lshr`, and of what is all sign it is nothing.
pub fn of_known_sign(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let operand = combiner.bits(node.left);
    match node.opcode {
        AShr if operand.is_non_negative() => Some(combiner.arithmetic(LShr, &[node.left, node.right], node.flags)),
        AShr if operand.sign_bits() == node.width() => Some(node.left),
        LShr if node.constant == Some(u64::from(node.width()) - 1) => {
            let condition = super::arithmetic::boolean_under(combiner, node.left, SExt)?;
            Some(combiner.cast(ZExt, condition, node.ty))
        }
        _ => None,
    }
}

/// `(x << n) | (y >> (width - n))` → `fshl x, y, n`
pub fn funnel(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.opcode == And || !matches!(node.width(), 32 | 64) {
        return None;
    }
    node.either_order().into_iter().find_map(|(up, down)| {
        let ([high, by_left], [low, by_right]) = (combiner.matches(up, Shl)?, combiner.matches(down, LShr)?);
        let may_overlap = node.opcode == Or && high == low;
        let (opcode, amount) = [(FunnelShl, by_left, by_right), (FunnelShr, by_right, by_left)]
            .into_iter()
            .find_map(|(opcode, by, rest)| Some((opcode, amount_of_pair(combiner, by, rest, may_overlap)?)))?;
        Some(combiner.arithmetic(opcode, &[high, low, amount], Flags::empty()))
    })
}

/// The amount of a funnel shift whose halves move by `by` and `rest`. Both may be zero only if `may_overlap`.
fn amount_of_pair(combiner: &Combiner<'_>, by: Value, rest: Value, may_overlap: bool) -> Option<Value> {
    let width = u64::from(combiner.ty(by).element_bits());
    if let Some((by_bits, rest_bits)) = combiner.constant(by).zip(combiner.constant(rest)) {
        return (by_bits.wrapping_add(rest_bits) == width).then_some(by);
    }
    let unmasked =
        |amount| combiner.with_constant(amount, And).filter(|&(_, mask)| mask == width - 1).map(|(it, _)| it);
    let [total, part] = combiner.matches(unmasked(rest).unwrap_or(rest), Sub)?;
    let total = combiner.constant(total)?;
    match unmasked(rest) {
        None => (total == width && part == by).then_some(by),
        Some(_) => (may_overlap && total % width == 0 && (part == by || Some(part) == unmasked(by))).then_some(part),
    }
}

/// A funnel shift by nothing is an operand, and with a zero half it is a plain shift.
pub fn funnel_by_constant(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (width, amount) = (u64::from(node.width()), combiner.constant(combiner.operand(node.inst, 2))?);
    if amount % width == 0 {
        return Some(if node.opcode == FunnelShl { node.left } else { node.right });
    }
    let to_the_left = if node.opcode == FunnelShl { amount % width } else { width - amount % width };
    match (combiner.constant(node.left), node.constant) {
        (_, Some(0)) => Some(combiner.binary_with(Shl, node.left, to_the_left, Flags::empty())),
        (Some(0), _) => Some(combiner.binary_with(LShr, node.right, width - to_the_left, Flags::empty())),
        _ => None,
    }
}
