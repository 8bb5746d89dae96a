//! Moves what both sides of a branch do out of them: shared beginnings up, and stores to one place down.

use comber_core::{Block, Builder, Function, Opcode, Place, Value};

use super::Graph;

/// How deep two addresses are compared.
const MAX_ADDRESS_DEPTH: u32 = 4;

/// Whether two instructions do the same to their operands.
fn are_alike(function: &Function, first: Value, second: Value) -> bool {
    let opcode = function.opcode(first);
    opcode == function.opcode(second)
        && function.ty(first) == function.ty(second)
        && function.imm(first) == function.imm(second)
        && function.operand_count(first) == function.operand_count(second)
        && (opcode != Opcode::Shuffle || function.shuffle_mask(first) == function.shuffle_mask(second))
}

pub fn hoist(graph: &mut Graph<'_>, block: Block) -> bool {
    let [left, right] = [0, 1].map(|index| graph.function.successors(block)[index]);
    if graph.predecessors(left).len() != 1 || graph.predecessors(right).len() != 1 {
        return false;
    }
    let (function, mut changed) = (&mut *graph.function, false);
    // Lanes that ran a convergent operation apart must not run it together.
    let is_movable = |function: &Function, inst: Value| {
        let opcode = function.opcode(inst);
        !opcode.is_terminator() && opcode != Opcode::Alloca && !function.is_convergent(inst)
    };
    while let Some((first, second)) = function.first_in_body(left).zip(function.first_in_body(right))
        && is_movable(function, first)
        && is_movable(function, second)
        && are_alike(function, first, second)
        && function.operands(first).eq(function.operands(second))
    {
        function.set_flags(first, function.flags(first) & function.flags(second));
        if function.ranges.get(&first) != function.ranges.get(&second) {
            function.ranges.remove(&first);
        }
        function.move_to(first, Place::End(block));
        function.replace(second, first);
        changed = true;
    }
    changed
}

/// When both ways into a join end by storing to one place, stores a phi there after the join.
pub fn sink_store(graph: &mut Graph<'_>, block: Block) -> bool {
    let join = graph.function.successors(block)[0];
    let sides @ [left, right] = match *graph.predecessors(join) {
        [left, right] if !graph.is_header(join) => [left, right],
        _ => return false,
    };
    let last_store = |side: Block| {
        let last = graph.jump_target(side).and(graph.function.previous(graph.terminator(side)))?;
        (graph.function.opcode(last) == Opcode::Store && graph.function.access(last).is_plain()).then_some(last)
    };
    let (Some(first), Some(second)) = (last_store(left), last_store(right)) else { return false };
    let function = &mut *graph.function;
    let ([address, value], [other_address, other_value]) = (function.args(first), function.args(second));
    if !are_alike(function, first, second)
        || function.ty(value) != function.ty(other_value)
        || !are_equal(function, address, other_address, MAX_ADDRESS_DEPTH)
    {
        return false;
    }
    let (ty, access, position) = (function.ty(value), function.access(first), function.position(first));
    let mut builder = Builder { function, place: Place::Start(join), position };
    let merged = builder.phi(ty, &[value, other_value], &sides);
    let address = recompute(&mut builder, address, other_address);
    builder.store(address, merged, access);
    for (store, side) in [(first, left), (second, right)] {
        graph.function.remove(store);
        graph.revisit_around(side);
    }
    true
}

fn are_equal(function: &Function, first: Value, second: Value, depth: u32) -> bool {
    first == second
        || depth > 0
            && function.opcode(first).is_pure()
            && function.opcode(first) != Opcode::Freeze
            && are_alike(function, first, second)
            && function
                .operands(first)
                .zip(function.operands(second))
                .all(|(a, b)| are_equal(function, a, b, depth - 1))
}

/// One expression for two that [`are_equal`].
fn recompute(builder: &mut Builder<'_>, first: Value, second: Value) -> Value {
    if first == second {
        return first;
    }
    let copy = builder.function.duplicate(first);
    builder.function.set_flags(copy, builder.function.flags(first) & builder.function.flags(second));
    for index in 0..builder.function.operand_count(first) {
        let operand =
            recompute(builder, builder.function.operand(first, index), builder.function.operand(second, index));
        builder.function.set_operand(copy, index, operand);
    }
    builder.attach(copy)
}
