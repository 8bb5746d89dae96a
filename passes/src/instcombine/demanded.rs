//! Simplifies an operand when its user reads only some of its bits.
//!
//! A value with other users is only ever bypassed. One that dies with its user is also rebuilt from simpler
//! operands, a few levels down.

use comber_core::Opcode::*;
use comber_core::{Flags, Value, low_bits};

use super::{Combiner, Node};

const MAX_DEPTH: u32 = 3;

/// `x & C` reads the bits of `C`; `x | C` reads the others.
#[inline]
pub fn masked_bits(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let demanded = match node.opcode {
        And => node.constant?,
        Or => !node.constant? & node.all_ones(),
        _ => return None,
    };
    restrict(combiner, node, demanded)
}

#[inline]
pub fn shifted_bits(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (all, by) = (node.all_ones(), node.constant?);
    // The flags speak of the bits that are shifted out, and are worth more than this rule.
    node.flags
        .is_empty()
        .then(|| restrict(combiner, node, if node.opcode == Shl { all >> by } else { all << by & all }))?
}

pub fn truncated_bits(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    restrict(combiner, node, node.all_ones())
}

fn restrict(combiner: &mut Combiner<'_>, node: &Node, demanded: u64) -> Option<Value> {
    if combiner.ty(node.left).element_bits() > 64 {
        return None;
    }
    let simpler = simplify(combiner, node.left, demanded, 0)?;
    combiner.drop_poison_flags(node.inst);
    Some(combiner.set_operand(node.inst, 0, simpler))
}

/// A simpler value that agrees with `value` on the demanded bits.
fn simplify(combiner: &mut Combiner<'_>, value: Value, demanded: u64, depth: u32) -> Option<Value> {
    if !matches!(combiner.opcode(value), Add | Sub | Mul | And | Or | Xor | Shl | LShr | AShr | SExt) {
        return None;
    }
    let node = Node::new(combiner, value);
    let with_carries = low_bits(64 - demanded.leading_zeros());
    if let Some(operand) = bypass(combiner, &node, demanded, with_carries) {
        return Some(operand);
    }
    if depth == MAX_DEPTH || !combiner.has_one_use(value) {
        return None;
    }
    let by = node.constant.filter(|&by| by < node.width().into());
    let inner = match node.opcode {
        SExt => {
            let is_within_source = demanded <= low_bits(combiner.ty(node.left).element_bits());
            return is_within_source.then(|| combiner.cast(ZExt, node.left, node.ty));
        }
        AShr if demanded <= node.all_ones() >> by? => return Some(combiner.binary(LShr, node.left, node.right)),
        AShr => return None,
        Shl => demanded >> by?,
        LShr => demanded << by? & node.all_ones(),
        Add | Sub | Mul => with_carries,
        And => demanded & node.constant.unwrap_or(u64::MAX),
        _ => demanded,
    };
    if let Some(left) = simplify(combiner, node.left, inner, depth + 1) {
        return Some(combiner.arithmetic(node.opcode, &[left, node.right], Flags::empty()));
    }
    let right = simplify(combiner, node.right, inner, depth + 1)?;
    Some(combiner.arithmetic(node.opcode, &[node.left, right], Flags::empty()))
}

/// The operand that the other one leaves as it is on the demanded bits.
fn bypass(combiner: &Combiner<'_>, node: &Node, demanded: u64, with_carries: u64) -> Option<Value> {
    if matches!(node.opcode, LShr | AShr) {
        let (operand, by) = combiner.with_constant(node.left, Shl).filter(|&(_, by)| Some(by) == node.constant)?;
        return (by < 64 && demanded <= node.all_ones() >> by).then_some(operand);
    }
    let (kept, _) = node.either_order().into_iter().find(|&(kept, other)| {
        let other = combiner.bits(other);
        match node.opcode {
            And => demanded & combiner.bits(kept).max() & !other.ones == 0,
            Or | Xor => demanded & other.max() == 0,
            Add => with_carries & other.max() == 0,
            _ => false,
        }
    })?;
    Some(kept)
}
