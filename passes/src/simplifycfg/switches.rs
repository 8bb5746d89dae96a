//! Shrinks switches, and turns those that only choose values into selects.

use comber_core::{Block, CostKind, Function, IntPredicate, Opcode, Place, Type, Value};

use super::Graph;

/// A wave whose key is uniform tests few of a large switch's cases, but would run all of its selects.
const MAX_SELECTED_CASES: usize = 16;
const MAX_COMPARED_CASES: usize = 4;

/// Drops the cases that the default covers or that cannot happen, and makes a two-way switch a branch.
pub fn drop_needless_cases(graph: &mut Graph<'_>, block: Block) -> bool {
    let (function, switch) = (&*graph.function, graph.terminator(block));
    let (key, hint) = (function.operand(switch, 0), function.imm(switch));
    let targets = function.block_operands(switch);
    let default = std::iter::once(&targets[0]).chain(targets.iter().rev()).find(|&&target| !graph.is_dead_end(target));
    let default = *default.unwrap_or(&targets[0]);
    let is_needed = |&(_, target): &(Value, Block)| target != default && !graph.is_dead_end(target);
    let (keys, blocks): (Vec<Value>, Vec<Block>) =
        std::iter::once((key, default)).chain(function.pairs(switch).skip(1).filter(is_needed)).unzip();
    let is_two_way = blocks.len() <= 1 + MAX_COMPARED_CASES && blocks.iter().skip(1).all(|&target| target == blocks[1]);
    if !is_two_way && blocks == targets {
        return false;
    }
    graph.rewire(block, |function| {
        let mut builder = function.at(Place::End(block));
        let terminator = if !is_two_way {
            builder.switch(&keys, &blocks)
        } else {
            let tests: Vec<Value> = keys[1..].iter().map(|&case| builder.icmp(IntPredicate::EQ, key, case)).collect();
            match tests.into_iter().reduce(|any, test| builder.binary(Opcode::Or, any, test)) {
                Some(is_case) => builder.cond_br(is_case, blocks[1], default),
                None => builder.br(default),
            }
        };
        function.set_imm(terminator, hint);
    });
    true
}

/// Replaces a switch whose every edge reaches one join with nothing done on the way.
pub fn convert_to_selects(graph: &mut Graph<'_>, block: Block) -> bool {
    let (function, switch) = (&*graph.function, graph.terminator(block));
    let targets = function.block_operands(switch);
    // For an edge, the join that it reaches and the block that the join's phis name.
    let route = |target: Block| match graph.jump_target(target) {
        Some(next)
            if graph.is_empty(target)
                && function.first_phi(target).is_none()
                && graph.predecessors(target).len() == 1 =>
        {
            (next, target)
        }
        _ => (target, block),
    };
    let join = route(targets[0]).0;
    if targets.len() > 1 + MAX_SELECTED_CASES || targets.iter().any(|&target| route(target).0 != join) {
        return false;
    }
    let cost_of = |opcode: Opcode, ty: Type| graph.context.costs.operation_cost(opcode, ty, CostKind::SizeAndLatency);
    let selects: u32 = function.phis(join).map(|phi| cost_of(Opcode::Select, function.ty(phi))).sum();
    if selects > cost_of(Opcode::CondBr, Type::VOID) || function.phis(join).any(|phi| function.ty(phi).is_aggregate()) {
        return false;
    }
    let sources: Vec<Block> = targets.iter().map(|&target| route(target).1).collect();
    select_inputs(graph.function, switch, join, &sources);
    graph.jump(block, join, 0);
    true
}

fn select_inputs(function: &mut Function, switch: Value, join: Block, sources: &[Block]) {
    let (block, keys): (_, Vec<Value>) = (function.block_of(switch), function.operands(switch).collect());
    let tests: Vec<Value> =
        keys[1..].iter().map(|&case| function.before(switch).icmp(IntPredicate::EQ, keys[0], case)).collect();
    function.edit_phis(join, |function, phi| {
        let inputs: Vec<Value> = sources.iter().filter_map(|&source| function.incoming(phi, source)).collect();
        let cases = tests.iter().zip(&inputs[1..]).filter(|&(_, &input)| input != inputs[0]);
        let merged = cases.fold(inputs[0], |other, (&test, &input)| function.before(switch).select(test, input, other));
        function.retain_pairs(phi, |from| from != block);
        function.add_pair(phi, merged, block);
    });
}
