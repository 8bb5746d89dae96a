//! Rules for `and`, `or`, `xor` and the operations that count or reorder bits.

use comber_core::Opcode::*;
use comber_core::{Flags, Value};

use super::arithmetic::boolean_under;
use super::{Combiner, Node};

/// An operand that can change no bit of the other goes: `x & x`, `x | 0`, a mask over known zeros.
#[inline]
pub fn redundant_operand(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.left == node.right {
        return Some(if node.opcode == Xor { combiner.int(node.ty, 0) } else { node.left });
    }
    let (kept, _) = node.either_order().into_iter().find(|&(kept, other)| {
        let (kept, other) = (combiner.bits(kept), combiner.bits(other));
        match node.opcode {
            And => kept.max() & !other.ones == 0,
            Or => other.max() & !kept.ones == 0,
            _ => other.max() == 0,
        }
    })?;
    Some(kept)
}

/// An operand that repeats inside the other: `x & (x | y)`, `x | (x | y)`, `x ^ (x ^ y)`, `x & ~x`.
pub fn absorb(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    node.either_order().into_iter().find_map(|(compound, operand)| {
        let inner = combiner.opcode(compound);
        let [first, second] = matches!(inner, And | Or | Xor).then(|| combiner.args(compound))?;
        let other = if first == operand { second } else { (second == operand).then_some(first)? };
        match (node.opcode, inner) {
            (Xor, Xor) => Some(other),
            (And, And) | (Or, Or) => Some(compound),
            (And, Or) | (Or, And) => Some(operand),
            (Or, Xor) => Some(combiner.binary(Or, operand, other)),
            (And, Xor) if combiner.constant(other) == Some(node.all_ones()) => Some(combiner.int(node.ty, 0)),
            _ => None,
        }
    })
}

/// `!(a < b)` → `a >= b`; `~(x + C)` → `~C - x`; `~a & ~b` → `~(a | b)`.
pub fn complement(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.opcode != Xor {
        let once = |value| combiner.complemented(value).filter(|_| combiner.has_one_use(value));
        let (left, right) = (once(node.left)?, once(node.right)?);
        let dual = combiner.binary(if node.opcode == And { Or } else { And }, left, right);
        return Some(combiner.not(dual));
    }
    let operand = combiner.complemented(node.inst).filter(|&operand| combiner.has_one_use(operand))?;
    let inner = Node::new(combiner, operand);
    let inverse = match inner.opcode {
        ICmp => combiner.int_predicate(operand).inverse().to_imm(),
        FCmp => combiner.float_predicate(operand).inverse().to_imm(),
        Add => {
            let minuend = combiner.int(node.ty, !inner.constant?);
            return Some(combiner.binary(Sub, minuend, inner.left));
        }
        _ => return None,
    };
    Some(combiner.emit(inner.opcode, node.ty, &[inner.left, inner.right], inverse, inner.flags))
}

/// `x & sext b` → `b ? x : 0`; `zext b ^ 1` → `zext !b`; `~sext b` → `sext !b`.
pub fn mask_by_boolean(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    if node.opcode == Xor {
        let extension = if node.constant? == 1 { ZExt } else { combiner.complemented(node.inst).map(|_| SExt)? };
        let condition = boolean_under(combiner, node.left, extension).filter(|_| combiner.has_one_use(node.left))?;
        let inverse = combiner.not(condition);
        return Some(combiner.cast(extension, inverse, node.ty));
    }
    node.either_order().into_iter().find_map(|(mask, other)| {
        let condition = boolean_under(combiner, mask, SExt).filter(|_| node.opcode == And)?;
        boolean_under(combiner, other, SExt).is_none().then(|| {
            let zero = combiner.int(node.ty, 0);
            combiner.select(condition, other, zero)
        })
    })
}

/// `(c ? a ^ b : 0) ^ b` → `c ? a : b`, which is how device libraries write a select of vectors.
pub fn masked_merge(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    node.either_order().into_iter().filter(|_| node.opcode == Xor).find_map(|(masked, otherwise)| {
        let [condition, difference, zero] = combiner.matches(masked, Select)?;
        let [first, second] = combiner.matches(difference, Xor).filter(|_| combiner.constant(zero) == Some(0))?;
        let chosen = if first == otherwise { second } else { (second == otherwise).then_some(first)? };
        Some(combiner.select(condition, chosen, otherwise))
    })
}

/// `f(a) op f(b)` → `f(a op b)`, where `f` is an extension, a shift, or a mask that distributes over `op`.
pub fn factor(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let inner = combiner.opcode(node.left);
    if inner != combiner.opcode(node.right) || !combiner.has_one_use(node.left) || !combiner.has_one_use(node.right) {
        return None;
    }
    let (left, right) = (Node::new(combiner, node.left), Node::new(combiner, node.right));
    let (first, second, shared) = match (inner, node.opcode) {
        (ZExt | SExt, _) if combiner.ty(left.left) == combiner.ty(right.left) => {
            let narrow = combiner.binary(node.opcode, left.left, right.left);
            return Some(combiner.cast(inner, narrow, node.ty));
        }
        (Shl | LShr | AShr, _) if left.right == right.right => (left.left, right.left, left.right),
        (And, Or | Xor) | (Or, And) => left.either_order().into_iter().find_map(|(first, shared)| {
            right.either_order().into_iter().find(|&(_, it)| it == shared).map(|(second, _)| (first, second, shared))
        })?,
        (Select, Or) => return complementary_selects(combiner, &left, &right),
        _ => return None,
    };
    let merged = combiner.binary(node.opcode, first, second);
    Some(combiner.binary(inner, merged, shared))
}

/// `(c ? a : 0) | (c ? 0 : b)` → `c ? a : b`
fn complementary_selects(combiner: &mut Combiner<'_>, left: &Node, right: &Node) -> Option<Value> {
    [(left, right), (right, left)].into_iter().find_map(|(first, second)| {
        let ([condition, if_true, zero], [other, also_zero, if_false]) =
            (combiner.args(first.inst), combiner.args(second.inst));
        (condition == other && zero == also_zero && combiner.constant(zero) == Some(0))
            .then(|| combiner.select(condition, if_true, if_false))
    })
}

/// Records that an `or` is also an addition.
pub fn infer_disjoint(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_disjoint = || combiner.bits(node.left).max() & combiner.bits(node.right).max() == 0;
    (node.opcode == Or && !node.flags.contains(Flags::DISJOINT) && is_disjoint()).then(|| {
        combiner.function.set_flags(node.inst, Flags::DISJOINT);
        node.inst
    })
}

/// Counting the zeros of what has a set bit needs no case for zero.
pub fn count_in_nonzero(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    (combiner.bits(node.left).ones != 0 && !node.flags.contains(Flags::EDGE_IS_POISON)).then(|| {
        combiner.function.set_flags(node.inst, Flags::EDGE_IS_POISON);
        node.inst
    })
}

/// `bswap (bswap x)` → `x`
pub fn involution(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    combiner.matches(node.left, node.opcode).map(|[operand]| operand)
}
