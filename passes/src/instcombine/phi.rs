//! Rules for phis: drops those that choose nothing, and merges like operations that feed one into a single
//! operation after it. The merged form is canonical; `codegenprepare` undoes it where it hides an FMA.

use comber_core::Opcode::*;
use comber_core::{Block, CostKind, Flags, Type, Value};
use smallvec::SmallVec;

use super::cast::REGISTER_BITS;
use super::rules::{Operands, is_lane_wise};
use super::{Combiner, Node};

pub type Inputs = SmallVec<[Value; 4]>;

/// A phi whose inputs are one value, apart from itself and from those that may as well be that value.
pub fn trivial(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let (mut only, mut undefined) = (None, None);
    for input in combiner.operands(node.inst).filter(|&input| input != node.inst) {
        match combiner.opcode(input) {
            Undef => undefined = Some(input),
            Poison => undefined = undefined.or(Some(input)),
            _ if only.replace(input).is_some_and(|other| other != input) => return None,
            _ => {}
        }
    }
    let (Some(only), Some(undefined)) = (only, undefined) else { return only.or(undefined) };
    let is_refinement = combiner.opcode(undefined) == Poison || combiner.known.is_well_defined(only);
    (is_refinement && combiner.is_defined_above(only, combiner.block_of(node.inst))).then_some(only)
}

pub fn drop_trivial_phis(combiner: &mut Combiner<'_>, block: Block) {
    let mut cursor = combiner.first_phi(block);
    while let Some(phi) = cursor {
        cursor = combiner.next(phi);
        if let Some(only) = trivial(combiner, &Node::new(combiner, phi)) {
            combiner.replace(phi, only);
        }
    }
    combiner.remove_unused();
}

/// A new phi beside `model`, with the same predecessors in the same order.
pub fn emit_beside(combiner: &mut Combiner<'_>, model: Value, ty: Type, inputs: &[Value]) -> Value {
    let blocks: SmallVec<[Block; 4]> = combiner.block_operands(model).into();
    let phi = combiner.function.create_with_blocks(Phi, ty, inputs, &blocks);
    combiner.anchor = model;
    combiner.attach(phi)
}

/// One-use operations that differ in one operand at most, and never in a constant one.
pub struct LikeOperations {
    model: Node,
    /// The model's operands, of which the one at `position` is the one that differs.
    operands: Operands,
    position: usize,
    pub differing: Inputs,
}

impl LikeOperations {
    pub fn of(combiner: &Combiner<'_>, values: &[Value]) -> Option<Self> {
        let (first, opcode) = (values[0], combiner.opcode(values[0]));
        let is_alike = |&value: &Value| {
            combiner.opcode(value) == opcode
                && combiner.has_one_use(value)
                && combiner.imm(value) == combiner.imm(first)
                && !(combiner.flags(value) ^ combiner.flags(first)).contains(Flags::CONTRACT)
        };
        if matches!(opcode, Select | Freeze) || !values.iter().all(is_alike) || !is_lane_wise(combiner, first) {
            return None;
        }
        let mut model = Node::new(combiner, first);
        model.flags = values.iter().fold(model.flags, |flags, &value| flags & combiner.flags(value));
        let operands: Operands = combiner.operands(first).collect();
        let (position, differing) = (0..operands.len()).find_map(|position| {
            let differing = values.iter().map(|&value| differing_operand(combiner, value, &operands, position));
            Some((position, differing.collect::<Option<Inputs>>()?))
        })?;
        // What joins the differing operands must be no dearer than what joined the results.
        let (before, after) = (model.ty, combiner.ty(differing[0]));
        let edge_cost = |ty| combiner.context.costs.phi_edge_cost(ty, CostKind::SizeAndLatency);
        let is_cheap = edge_cost(after) <= edge_cost(before) && after.dwords() <= before.dwords();
        // An extension from less than a register is often free where it is, in a load.
        let is_cheap = is_cheap && !(matches!(opcode, ZExt | SExt) && after.element_bits() < REGISTER_BITS);
        is_cheap.then_some(Self { model, operands, position, differing })
    }

    /// The one operation, on the value that joins the differing operands.
    pub fn emit(mut self, combiner: &mut Combiner<'_>, joined: Value) -> Value {
        self.operands[self.position] = joined;
        combiner.repeat(&self.model, &self.operands)
    }
}

/// What `value` has in place of `model[position]`, if its other operands are the model's.
fn differing_operand(combiner: &Combiner<'_>, value: Value, model: &[Value], position: usize) -> Option<Value> {
    let mut operands: Operands = combiner.operands(value).collect();
    let is_match =
        |operands: &[Value]| (0..model.len()).all(|index| index == position || operands[index] == model[index]);
    if !is_match(&operands) && combiner.opcode(value).is_commutative() {
        operands.swap(0, 1);
    }
    let operand = operands[position];
    let is_joinable = !combiner.opcode(operand).is_constant()
        && combiner.ty(operand) == combiner.ty(model[position])
        // A choice between allocas would keep them out of registers.
        && combiner.opcode(operand) != Alloca;
    (is_match(&operands) && is_joinable).then_some(operand)
}

/// `phi (op a, x), (op b, x)` → `op (phi a, b), x`. Never in a loop header, where it could chase its own tail.
pub fn merge_like_operations(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let block = combiner.block_of(node.inst);
    if combiner.opcode(node.left) != combiner.opcode(node.right) || combiner.is_entered_from_below(block) {
        return None;
    }
    let like = LikeOperations::of(combiner, &combiner.operands(node.inst).collect::<Inputs>())?;
    let is_hoisted = |(input, from): (Value, Block)| {
        combiner.block_of(input) != from
            && combiner.loops().depth(combiner.block_of(input)) < combiner.loops().depth(block)
    };
    if combiner.pairs(node.inst).any(is_hoisted) {
        return None;
    }
    let joined = emit_beside(combiner, node.inst, combiner.ty(like.differing[0]), &like.differing);
    combiner.anchor = combiner.first_in_body(block)?;
    Some(like.emit(combiner, joined))
}
