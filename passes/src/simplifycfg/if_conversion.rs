//! Runs cheap code unconditionally to be rid of the branch around it.
//!
//! The budget is what the branch costs. The extra instructions and the selects for the join's phis must fit it.

use comber_core::{Block, CostKind, Function, Opcode, Place, Type, Value};

use super::{Graph, PASS};
use crate::surgery::{can_speculate, fold_trivial_phis};

const KIND: CostKind = CostKind::SizeAndLatency;
/// Bounds the walk over a block whose instructions are free.
const MAX_SPECULATED_ROWS: usize = 64;

/// Turns an `if` or an `if`-`else` whose sides only compute into selects.
pub fn convert_to_selects(graph: &mut Graph<'_>, block: Block) -> bool {
    let targets = [0, 1].map(|index| graph.function.successors(block)[index]);
    let leads_to = |side: Block| graph.jump_target(side).filter(|_| graph.predecessors(side).len() == 1);
    let (join, sources) = match targets.map(leads_to) {
        [Some(first), Some(second)] if first == second => (first, targets),
        [Some(join), _] if join == targets[1] => (join, [targets[0], block]),
        [_, Some(join)] if join == targets[0] => (join, [block, targets[1]]),
        _ => return false,
    };
    let sides = sources.into_iter().filter(|&source| source != block);
    let budget = sides.clone().count() as u32 * branch_cost(graph);
    let Some(work) = sides.clone().map(|side| speculation_cost(graph, side)).sum::<Option<u32>>() else { return false };
    if !is_affordable(graph, block, work, join, sources, budget) {
        return false;
    }
    let hint = sides.clone().map(|side| graph.function.imm(graph.terminator(side))).max().unwrap_or(0);
    sides.for_each(|side| hoist_body(graph.function, side, block));
    select_inputs(graph.function, block, join, sources);
    graph.jump(block, join, hint);
    true
}

/// Merges two branches in a row that share a target into one, on `a && b` or `a || b`.
pub fn merge_conditions(graph: &mut Graph<'_>, block: Block) -> bool {
    [0, 1].into_iter().any(|index| merge_with_successor(graph, block, index))
}

fn merge_with_successor(graph: &mut Graph<'_>, block: Block, index: usize) -> bool {
    let function = &*graph.function;
    let (next, shared) = (function.successors(block)[index], function.successors(block)[1 - index]);
    if graph.predecessors(next).len() != 1 || function.opcode(graph.terminator(next)) != Opcode::CondBr {
        return false;
    }
    let (branch, next_branch) = (graph.terminator(block), graph.terminator(next));
    let next_targets = function.successors(next);
    let Some(onward) = [0, 1].into_iter().find(|&at| next_targets[1 - at] == shared && next_targets[at] != shared)
    else {
        return false;
    };
    let (beyond, hint) = (next_targets[onward], function.imm(branch).max(function.imm(next_branch)));
    let sources = if index == 0 { [next, block] } else { [block, next] };
    let logic = graph.context.costs.operation_cost(Opcode::And, Type::I1, KIND);
    let Some(work) = speculation_cost(graph, next) else { return false };
    if !is_affordable(graph, block, work + logic, shared, sources, branch_cost(graph)) {
        return false;
    }
    graph.rewire(block, |function| {
        hoist_body(function, next, block);
        select_inputs(function, block, shared, sources);
        let (first, mut second) = (function.operand(branch, 0), function.operand(next_branch, 0));
        let short_circuit = function.make_constant(Type::I1, index as u64);
        let mut builder = function.at(Place::End(block));
        if onward != index {
            second = builder.not(second);
        }
        // A select, unlike `and`, keeps poison in the second condition from the paths that never tested it.
        let arms = if index == 0 { [second, short_circuit] } else { [short_circuit, second] };
        let both = builder.select(first, arms[0], arms[1]);
        function.set_operand(branch, 0, both);
        function.set_imm(branch, hint);
        function.retarget(block, next, beyond);
        function.rename_incoming_block(beyond, next, block);
    });
    true
}

fn branch_cost(graph: &Graph<'_>) -> u32 {
    [Opcode::CondBr, Opcode::Br]
        .iter()
        .map(|&opcode| graph.context.costs.operation_cost(opcode, Type::VOID, KIND))
        .sum()
}

/// What running a block's body on every path costs, if that is allowed.
fn speculation_cost(graph: &Graph<'_>, block: Block) -> Option<u32> {
    let (function, context) = (&*graph.function, graph.context);
    let body = function.body(block).filter(|&inst| !function.opcode(inst).is_terminator());
    let is_allowed = |(count, inst)| count < MAX_SPECULATED_ROWS && can_speculate(function, context.globals, inst);
    body.clone()
        .enumerate()
        .all(is_allowed)
        .then(|| body.map(|inst| context.costs.cost(function, inst, &[], KIND)).sum())
}

fn is_affordable(graph: &Graph<'_>, block: Block, work: u32, join: Block, sources: [Block; 2], budget: u32) -> bool {
    let function = &*graph.function;
    let mut cost = work;
    for phi in function.phis(join) {
        let [first, second] = inputs(function, phi, sources);
        if first != second && function.ty(phi).is_aggregate() {
            return false;
        }
        if first != second && !function.is_undefined(first) && !function.is_undefined(second) {
            cost += graph.context.costs.operation_cost(Opcode::Select, function.ty(phi), KIND);
        }
    }
    if cost <= budget {
        let position = function.position(graph.terminator(block));
        graph.context.remark(PASS, position, || format!("branch removed: cost {cost} within {budget}"));
    }
    cost <= budget
}

fn inputs(function: &Function, phi: Value, sources: [Block; 2]) -> [Value; 2] {
    sources.map(|source| function.incoming(phi, source).expect("a phi names every predecessor"))
}

/// Moves all but the terminator of a block to the end of its only predecessor.
fn hoist_body(function: &mut Function, from: Block, to: Block) {
    fold_trivial_phis(function, from);
    while let Some(inst) = function.first_in_body(from).filter(|&inst| !function.opcode(inst).is_terminator()) {
        function.move_to(inst, Place::End(to));
    }
}

/// Gives each phi of `join` an entry for `block` that selects between those of the two `sources`.
fn select_inputs(function: &mut Function, block: Block, join: Block, sources: [Block; 2]) {
    let Some([condition]) = function.terminator(block).map(|branch| function.args(branch)) else { return };
    function.edit_phis(join, |function, phi| {
        let [mut merged, other] = inputs(function, phi, sources);
        if merged != other {
            merged = function.at(Place::End(block)).select(condition, merged, other);
            function.set_flags(merged, function.flags(phi));
        }
        function.retain_pairs(phi, |from| from != block);
        function.add_pair(phi, merged, block);
    });
}
