//! Deletes loops that are sure to end, have no effect, and compute nothing that is used after them.

use comber_core::{Block, Flags, Function, FunctionFlags, IntPredicate, Value};

use super::trip_count::{counted_test, tests, trip_count};
use super::{Nest, Shape};
use crate::Context;
use crate::surgery::remove_unreachable_blocks;

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    let Some(nest) = Nest::normalise(function, context.arena, &mut changed) else { return changed };
    let promises = context.globals.declaration_of(function).attributes.flags;
    let must_end = promises.intersects(FunctionFlags::MUST_PROGRESS | FunctionFlags::WILL_RETURN);
    let mut is_idle = vec![true; nest.loops.ids().len()];
    for shape in nest.shapes() {
        let has_effect = |inst: Value| function.has_side_effects(inst) && !function.opcode(inst).is_terminator();
        is_idle[shape.id.index()] = is_idle[shape.id.index()]
            && !shape.blocks.iter().flat_map(|&block| function.body(block)).any(has_effect)
            && (must_end || is_finite(function, &nest, &shape));
        if let Some(parent) = nest.loops[shape.id].parent {
            is_idle[parent.index()] &= is_idle[shape.id.index()];
        }
    }
    if !is_idle.contains(&true) {
        return changed;
    }
    let depths = nest.enclosing_depths(function, context.arena);
    let is_unused = |shape: &Shape<'_>| {
        let mut values = shape.blocks.iter().flat_map(|&block| function.instructions(block));
        is_idle[shape.id.index()] && values.all(|value| depths[value.index()] >= nest.loops[shape.id].depth)
    };
    let dead: Vec<_> = nest
        .shapes()
        .filter(is_unused)
        .filter_map(|shape| Some((shape, sole_exit(function, &nest, &shape)?)))
        .collect();
    for &(shape, (exiting, exit)) in &dead {
        context.remark("loop-deletion", shape.position(function), || "deleted: it has no effect".into());
        function.retarget(shape.preheader, shape.header, exit);
        function.edit_phis(exit, |function, phi| {
            if let Some(input) = function.incoming(phi, exiting) {
                function.add_pair(phi, input, shape.preheader);
            }
        });
    }
    if !dead.is_empty() {
        remove_unreachable_blocks(function, &comber_core::analysis::Cfg::new(function, context.arena));
    }
    changed || !dead.is_empty()
}

/// Whether some counter must reach its bound: it visits every number on the way, or may not wrap.
fn is_finite(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>) -> bool {
    let mut counted = tests(function, nest, shape).into_iter().filter_map(|test| counted_test(function, shape, test));
    let must_arrive = counted.any(|(counter, predicate, bound)| {
        let cannot_skip = counter.step.abs() == 1 && !predicate.holds_if_equal();
        let cannot_wrap = counter.first.flags.intersects(Flags::NSW | Flags::NUW) && predicate != IntPredicate::EQ;
        nest.is_invariant(function, shape, bound) && (cannot_skip || cannot_wrap)
    });
    must_arrive || trip_count(function, nest, shape).is_some()
}

/// An exit edge, if all lead to one block and give its phis the same invariant values.
fn sole_exit(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>) -> Option<(Block, Block)> {
    let exits = nest.exits(function, shape);
    let &(exiting, exit) = exits.first()?;
    let is_settled = |phi: Value| {
        let input = function.incoming(phi, exiting).filter(|&input| nest.is_invariant(function, shape, input));
        exits.iter().all(|&(from, _)| function.incoming(phi, from) == input)
    };
    (exits.iter().all(|&(_, to)| to == exit) && function.phis(exit).all(is_settled)).then_some((exiting, exit))
}
