//! The rules that remove blocks and branches which do nothing.

use comber_core::{Block, Function, LoopHint, Opcode, Value};

use super::Graph;
use crate::surgery::fold_trivial_phis;

/// Appends a block's successor to it, if nothing else leads there.
pub fn absorb_successor(graph: &mut Graph<'_>, block: Block) -> bool {
    let successor = graph.function.successors(block)[0];
    if successor == block || graph.predecessors(successor).len() != 1 {
        return false;
    }
    let jump = graph.terminator(block);
    graph.unlink(successor);
    graph.rewire(block, |function| {
        fold_trivial_phis(function, successor);
        function.remove(jump);
        function.merge_blocks(block, successor);
    });
    true
}

/// Sends the predecessors of a block that only jumps straight to its target.
///
/// A loop keeps one latch and one way in, so that lanes meet where they did. Any other target has predecessors
/// that the block does not dominate, so only the target's phis can use the block's own.
pub fn bypass_if_empty(graph: &mut Graph<'_>, block: Block) -> bool {
    let target = graph.function.successors(block)[0];
    let has_hint = LoopHint::from_imm(graph.function.imm(graph.terminator(block))) != LoopHint::None;
    let is_loop_edge = graph.is_header(target) && (graph.predecessors(block).len() != 1 || has_hint);
    if !graph.is_empty(block) || graph.is_header(block) || is_loop_edge || graph.is_crowded(target) {
        return false;
    }
    let mut changed = false;
    for from in graph.predecessors(block).to_vec() {
        if graph.is_crowded(from) {
            continue;
        }
        let is_known = graph.predecessors(target).contains(&from);
        let function = &*graph.function;
        let agrees = |phi: Value| function.incoming(phi, from) == input_through(function, phi, block, from);
        if is_known && !function.phis(target).all(agrees) {
            continue;
        }
        graph.rewire(from, |function| {
            function.retarget(from, block, target);
            function.edit_phis(target, |function, phi| {
                if let Some(input) = input_through(function, phi, block, from).filter(|_| !is_known) {
                    function.add_pair(phi, input, from);
                }
            });
        });
        graph.revisit_around(from);
        changed = true;
    }
    changed
}

/// What `phi` takes on the path from `from` through `middle`.
fn input_through(function: &Function, phi: Value, middle: Block, from: Block) -> Option<Value> {
    let input = function.incoming(phi, middle)?;
    if function.block_of(input) == middle { function.incoming(input, from) } else { Some(input) }
}

/// Simplifies a conditional branch with one real target, or whose only way in has settled its condition.
pub fn drop_needless_condition(graph: &mut Graph<'_>, block: Block) -> bool {
    let branch = graph.terminator(block);
    let [if_true, if_false] = [0, 1].map(|index| graph.function.successors(block)[index]);
    if if_true == if_false || graph.is_dead_end(if_false) {
        graph.jump(block, if_true, 0);
    } else if graph.is_dead_end(if_true) {
        graph.jump(block, if_false, 0);
    } else if let [from] = *graph.predecessors(block)
        && graph.function.matches(graph.terminator(from), Opcode::CondBr) == Some(graph.function.args::<1>(branch))
        && let [taken, other] = *graph.function.successors(from)
        && taken != other
    {
        let known = graph.function.make_constant(comber_core::Type::I1, (taken == block).into());
        graph.function.set_operand(branch, 0, known);
    } else {
        return false;
    }
    true
}
