//! Folds a select, cast, comparison or binary operation into the edges of a phi that has constant inputs.
//!
//! Each edge gets its own result at the end of its incoming block, and a new phi joins them. An edge with a
//! constant input needs nothing, or a shuffle for a vector mask; one edge may be unknown and gets the operation
//! itself. The edges are planned first, and nothing is emitted unless the cost model accepts the plan.
//!
//! An unknown never goes onto a back edge, so no operation circles a loop; and as phis with constant inputs are
//! never made by merging like operations, the two rules do not undo one another.

use comber_core::Opcode::{self, *};
use comber_core::{Block, CostKind, Type, Value};
use smallvec::SmallVec;

use super::arithmetic::{absorbing_element, neutral_element};
use super::rules::Operands;
use super::{Combiner, NAME, Node, phi, select, vector};

const KIND: CostKind = CostKind::SizeAndLatency;
/// What work costs more when it moves into a loop.
const LOOP_WEIGHT: u32 = 8;
/// How far into its block an operation that can trap may stand and still be known to run.
const MAX_TRAP_DISTANCE: usize = 16;

/// What one edge needs.
enum Step {
    Ready(Value),
    Blend([Value; 2], vector::Mask),
    /// The operation on these operands, after the comparison on those, if it reads the phi through one.
    Repeat(Operands, Option<Operands>),
}

struct Fold<'n> {
    node: &'n Node,
    phi: Value,
    /// The comparison through which a select reads the phi.
    compare: Option<Node>,
}

/// A select whose condition is a phi, or a comparison of one.
pub fn select(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    match combiner.opcode(node.left) {
        Phi => Fold { node, phi: node.left, compare: None }.apply(combiner),
        ICmp | FCmp => {
            let compare = Node::new(combiner, node.left);
            let phi = phi_with_constant_input(combiner, &compare)?;
            Fold { node, phi, compare: Some(compare) }.apply(combiner)
        }
        _ => None,
    }
}

/// Any other lane-wise operation, on a phi that it alone uses.
pub fn operation(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let phi = phi_with_constant_input(combiner, node).filter(|&phi| combiner.has_one_use(phi))?;
    Fold { node, phi, compare: None }.apply(combiner)
}

#[inline]
fn phi_with_constant_input(combiner: &Combiner<'_>, node: &Node) -> Option<Value> {
    [node.left, node.right].into_iter().find(|&operand| {
        combiner.opcode(operand) == Phi && combiner.operands(operand).any(|input| combiner.opcode(input).is_constant())
    })
}

impl Fold<'_> {
    fn apply(&self, combiner: &mut Combiner<'_>) -> Option<Value> {
        let steps = self.plan(combiner)?;
        let (before, after) = (self.cost_before(combiner), self.cost_after(combiner, &steps));
        // The paths through constant edges no longer run the operation, which is worth one copy of it.
        let limit = before + self.operation_cost(combiner, self.node);
        combiner.context.remark(NAME, combiner.position(self.node.inst), || {
            let (verdict, relation) = if after <= limit { ("folded", "within") } else { ("not folded", "over") };
            format!("{} {verdict} into the edges of a phi: cost {after} {relation} {limit}", self.node.opcode.name())
        });
        if after > limit {
            return None;
        }
        let mut inputs = phi::Inputs::new();
        for (index, step) in steps.into_iter().enumerate() {
            combiner.anchor = combiner.terminator(combiner.block_operands(self.phi)[index])?;
            inputs.push(self.emit(combiner, step));
        }
        Some(phi::emit_beside(combiner, self.phi, self.node.ty, &inputs))
    }

    fn plan(&self, combiner: &mut Combiner<'_>) -> Option<SmallVec<[Step; 4]>> {
        let block = combiner.block_of(self.phi);
        // Once an entry of a cycle has been folded away, a phi may come after its users in the walk.
        if combiner.cfg.rank(block) > combiner.cfg.rank(combiner.block_of(self.node.inst)) {
            return None;
        }
        let mut unknown = combiner.pairs(self.phi).filter(|&(input, _)| !combiner.opcode(input).is_constant());
        if unknown.next().is_some_and(|(_, from)| combiner.is_back_edge(from, block)) || unknown.next().is_some() {
            return None;
        }
        drop(unknown);
        let mut steps = SmallVec::<[Step; 4]>::new();
        for index in 0..combiner.operand_count(self.phi) {
            let from = combiner.block_operands(self.phi)[index];
            let step = self.plan_edge(combiner, index)?;
            if matches!(step, Step::Repeat(..))
                && (combiner.opcode(combiner.operand(self.phi, index)).is_constant()
                    || !self.may_run_in(combiner, from))
            {
                return None;
            }
            steps.push(step);
        }
        steps.iter().any(|step| !matches!(step, Step::Repeat(..))).then_some(steps)
    }

    fn plan_edge(&self, combiner: &mut Combiner<'_>, edge: usize) -> Option<Step> {
        let node = self.node;
        let mut operands = self.translate(combiner, node.inst, edge)?;
        if let Some(compare) = &self.compare {
            let compared = self.translate(combiner, compare.inst, edge)?;
            match combiner.fold(compare.opcode, compare.ty, &compared, combiner.imm(compare.inst)) {
                Some(condition) => operands[0] = condition,
                None => return Some(Step::Repeat(operands, Some(compared))),
            }
        }
        if node.opcode == Select && combiner.opcode(operands[0]).is_constant() {
            return Some(match select::shuffle_mask_of(combiner, operands[0]) {
                Some(mask) => Step::Blend([operands[1], operands[2]], mask),
                None => Step::Ready(operands[if combiner.constant(operands[0]) == Some(0) { 2 } else { 1 }]),
            });
        }
        let ready = combiner.fold(node.opcode, node.ty, &operands, combiner.imm(node.inst));
        Some(
            ready
                .or_else(|| trivial_result(combiner, node.opcode, &operands))
                .map_or(Step::Repeat(operands, None), Step::Ready),
        )
    }

    /// An instruction's operands as they are at the end of an incoming block; `None` if one is not there yet.
    fn translate(&self, combiner: &Combiner<'_>, inst: Value, edge: usize) -> Option<Operands> {
        let (block, from) = (combiner.block_of(self.phi), combiner.block_operands(self.phi)[edge]);
        let on_edge = |(index, operand): (usize, Value)| match combiner.opcode(operand) {
            _ if index == 0 && inst == self.node.inst && self.compare.is_some() => Some(operand),
            // Sibling phis mostly list their edges in one order.
            Phi if combiner.block_of(operand) == block && combiner.block_operands(operand).get(edge) == Some(&from) => {
                Some(combiner.operand(operand, edge))
            }
            Phi if combiner.block_of(operand) == block => combiner.incoming(operand, from),
            _ => combiner.is_defined_above(operand, block).then_some(operand),
        };
        combiner.operands(inst).enumerate().map(on_edge).collect()
    }

    /// What can trap may only go where every path already ran it.
    fn may_run_in(&self, combiner: &Combiner<'_>, from: Block) -> bool {
        let block = combiner.block_of(self.phi);
        let is_reached_at_once = || {
            let mut harmless =
                combiner.body(block).take(MAX_TRAP_DISTANCE).take_while(|&it| !combiner.has_side_effects(it));
            harmless.any(|inst| inst == self.node.inst)
        };
        combiner.is_speculatable(self.node.inst)
            || combiner.successors(from).iter().all(|&to| to == block) && is_reached_at_once()
    }

    fn operation_cost(&self, combiner: &Combiner<'_>, node: &Node) -> u32 {
        combiner.context.costs.cost(combiner, node.inst, &[], KIND)
    }

    /// The operation, and the comparison and the phi if they go with it.
    fn cost_before(&self, combiner: &Combiner<'_>) -> u32 {
        let mut cost = self.operation_cost(combiner, self.node);
        if let Some(compare) = &self.compare {
            if !combiner.has_one_use(compare.inst) {
                return cost;
            }
            cost += self.operation_cost(combiner, compare);
        }
        if combiner.has_one_use(self.phi) {
            let ty = combiner.ty(self.phi);
            cost += combiner.operands(self.phi).map(|it| input_cost(combiner, combiner.opcode(it), ty)).sum::<u32>();
        }
        cost
    }

    fn cost_after(&self, combiner: &Combiner<'_>, steps: &[Step]) -> u32 {
        let (home, ty) = (combiner.block_of(self.node.inst), self.node.ty);
        let edge_cost = |(step, &from): (&Step, &Block)| {
            let (opcode, work) = match step {
                Step::Ready(value) => return input_cost(combiner, combiner.opcode(*value), ty),
                Step::Blend(..) => (Shuffle, combiner.context.costs.operation_cost(Shuffle, ty, KIND)),
                Step::Repeat(..) => {
                    let compare = self.compare.as_ref().map_or(0, |compare| self.operation_cost(combiner, compare));
                    (self.node.opcode, compare + self.operation_cost(combiner, self.node))
                }
            };
            let leaves_loop =
                combiner.successors(from) != [home] && combiner.loops().depth(from) > combiner.loops().depth(home);
            input_cost(combiner, opcode, ty) + work * if leaves_loop { LOOP_WEIGHT } else { 1 }
        };
        steps.iter().zip(combiner.block_operands(self.phi)).map(edge_cost).sum()
    }

    fn emit(&self, combiner: &mut Combiner<'_>, step: Step) -> Value {
        match step {
            Step::Ready(value) => value,
            Step::Blend([if_true, if_false], mask) => vector::emit_shuffle(combiner, if_true, if_false, &mask),
            Step::Repeat(mut operands, compared) => {
                if let Some((compare, compared)) = self.compare.as_ref().zip(compared) {
                    operands[0] = combiner.repeat(compare, &compared);
                }
                combiner.repeat(self.node, &operands)
            }
        }
    }
}

/// What one input adds to a phi of type `ty`. A constant or a fresh comparison is one instruction for each lane
/// mask, or one move; anything else is whatever the target pays on an edge.
fn input_cost(combiner: &Combiner<'_>, input: Opcode, ty: Type) -> u32 {
    let costs = combiner.context.costs;
    match input {
        Undef | Poison => 0,
        Const | ConstList | ICmp | FCmp if ty.element() == Type::I1 => costs.operation_cost(Or, ty, KIND),
        _ if input.is_constant() => 1,
        _ => costs.phi_edge_cost(ty, KIND),
    }
}

/// `x + 0` and `x * 0` need no instruction, though `x` is no constant.
fn trivial_result(combiner: &Combiner<'_>, opcode: Opcode, operands: &[Value]) -> Option<Value> {
    let &[left, right] = operands else { return None };
    let width = combiner.ty(left).element_bits();
    let orders = if opcode.is_commutative() { 2 } else { 1 };
    [(left, right), (right, left)].into_iter().take(orders).find_map(|(other, constant)| {
        let bits = Some(combiner.constant(constant)?);
        if bits == neutral_element(opcode, width) {
            Some(other)
        } else {
            (bits == absorbing_element(opcode, width)).then_some(constant)
        }
    })
}
