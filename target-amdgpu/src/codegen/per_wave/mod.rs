//! Operations that a wave does as a whole, and whose best form depends on which of their operands are uniform.
//!
//! - A descriptor that differs between lanes gets a loop with one trip for each distinct value.
//! - A wave reduction becomes arithmetic on the number of lanes, or a loop over them.
//! - Lanes that update one address do so with one atomic.
//!
//! These add control flow, so a function that has any is shaped and analysed again.

mod atomic;
mod quads;
mod reduction;

use bumpalo::Bump;
use comber_core::analysis::use_counts;
use comber_core::{Builder, Function, Intrinsic, Opcode, Place, Value, scan};
use smallvec::SmallVec;

use super::layout::Layout;
use super::scalar_operands::serialise;
use super::select::scalar_operands_of;
use super::uniformity::{Class, Uniformity};
use crate::abi::FunctionContext;
use reduction::Reduction;

enum Rewrite {
    Serialise(SmallVec<[usize; 2]>),
    Reduce(Reduction),
    CombineAtomics(Reduction),
}

/// Says whether it changed the function, which makes the layout and the uniformity stale.
pub fn rewrite(
    function: &mut Function,
    layout: &Layout<'_>,
    uniformity: &Uniformity<'_>,
    context: &FunctionContext<'_>,
    has_helpers: bool,
    arena: &Bump,
) -> bool {
    // A helper lane would be counted among those that update memory.
    let candidates = match has_helpers {
        true => scan::find(function, &[Opcode::Intrinsic], arena),
        false => scan::find(function, &[Opcode::Intrinsic, Opcode::AtomicRmw], arena),
    };
    let plan = |inst| Some((inst, plan(function, inst, layout, uniformity, context)?));
    let rewrites: Vec<(Value, Rewrite)> = candidates.values().filter_map(plan).collect();
    if rewrites.is_empty() {
        return false;
    }
    let uses = use_counts(function, arena);
    // The next analysis makes its own copies of the values that leave loops.
    for copy in scan::find(function, &[Opcode::Freeze], arena).values() {
        function.replace(copy, function.operand(copy, 0));
    }
    // Last first, so that splitting a block moves each of its instructions only once.
    for (inst, rewrite) in rewrites.into_iter().rev() {
        match rewrite {
            Rewrite::Serialise(positions) if function.intrinsic(inst).is_some_and(Intrinsic::takes_derivatives) => {
                substitute(function, inst, |builder| quads::serialise(builder, inst, &positions, context.target.wave));
            }
            Rewrite::Serialise(positions) => serialise(function, inst, &positions),
            Rewrite::Reduce(reduction) => substitute(function, inst, |builder| {
                let operand = builder.function.operand(inst, 0);
                reduction.total(builder, operand)
            }),
            Rewrite::CombineAtomics(reduction) => {
                substitute(function, inst, |builder| {
                    atomic::once_per_wave(builder, inst, reduction, uses[inst.index()] > 0)
                });
            }
        }
    }
    true
}

fn plan(
    function: &Function,
    inst: Value,
    layout: &Layout<'_>,
    uniformity: &Uniformity<'_>,
    context: &FunctionContext<'_>,
) -> Option<Rewrite> {
    let differs = |position: usize| uniformity.class(function.operand(inst, position)) == Class::Divergent;
    let reduction = |op, position| Reduction { op, wave: context.target.wave, is_uniform: !differs(position) };
    let Some(intrinsic) = function.intrinsic(inst) else {
        let reduction = reduction(function.access(inst).op, 1);
        let pays = context.optimise && !differs(0) && atomic::is_worth_combining(function, inst, reduction, layout);
        return pays.then_some(Rewrite::CombineAtomics(reduction));
    };
    if let Some(op) = intrinsic.wave_reduction() {
        return Some(Rewrite::Reduce(reduction(op, 0)));
    }
    let positions: SmallVec<_> = scalar_operands_of(function, inst, intrinsic).filter(|&it| differs(it)).collect();
    (!positions.is_empty()).then_some(Rewrite::Serialise(positions))
}

/// Replaces an instruction by code that may end in a later block than it starts in.
fn substitute(function: &mut Function, inst: Value, build: impl FnOnce(&mut Builder<'_>) -> Value) {
    let before = function.block_of(inst);
    let after = function.split_block_at(inst);
    let mut builder = Builder { place: Place::End(before), position: function.position(inst), function };
    let result = build(&mut builder);
    builder.br(after);
    function.replace(inst, result);
}
