//! Rules for structs and arrays in registers.

use comber_core::Opcode::*;
use comber_core::Value;

use super::{Combiner, Node};

/// How far back a chain of insertions is searched.
const MAX_CHAIN: usize = 256;

/// `extractvalue (insertvalue a, x, i), i` → `x`; insertions of other members are skipped.
pub fn extract_inserted(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let mut source = node.left;
    for _ in 0..MAX_CHAIN {
        let Some([rest, member]) = combiner.matches(source, InsertValue) else { break };
        if combiner.imm(source) == combiner.imm(node.inst) {
            return Some(member);
        }
        source = rest;
    }
    (source != node.left).then(|| combiner.set_operand(node.inst, 0, source))
}

/// `insertvalue a, (extractvalue a, i), i` → `a`; an insertion that is overwritten at once goes.
pub fn insert_same_member(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let is_same_member = |other: Value| combiner.imm(other) == combiner.imm(node.inst);
    if combiner.matches(node.right, ExtractValue) == Some([node.left]) && is_same_member(node.right) {
        return Some(node.left);
    }
    let [rest] = combiner.matches(node.left, InsertValue).filter(|_| is_same_member(node.left))?;
    Some(combiner.set_operand(node.inst, 0, rest))
}
