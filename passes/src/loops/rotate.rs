//! Turns a loop that tests at the top into a guard and a loop that tests at the bottom.
//!
//! The header is copied into the preheader, and the original becomes the end of the latch. An iteration then
//! takes one branch, and the body's invariants have a place to go that runs only if the body does.

use comber_core::{Block, CostKind, Function, LoopHint, Opcode, Place, Type, Value};

use super::nest::{set_hint, terminator};
use super::{Nest, Shape, no_wrap};
use crate::Context;
use crate::surgery::{Copier, fold_trivial_phis};

const PASS: &str = "loop-rotate";
/// Phis are free: their moves belong to the predecessors.
const MAX_HEADER_SIZE: u32 = 24;

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    let Some(nest) = Nest::normalise(function, context.arena, &mut changed) else { return changed };
    for shape in nest.shapes() {
        changed |= no_wrap::mark_increments(function, &nest, &shape);
    }
    let chosen: Vec<(Shape<'_>, Block)> =
        nest.shapes().filter_map(|shape| Some((shape, new_header(function, &nest, &shape, context)?))).collect();
    if chosen.is_empty() {
        return changed;
    }
    let mut depths = None;
    for &(shape, mut body) in &chosen {
        let deferrable = deferrable(function, &shape, |function, value| {
            let depths = depths.get_or_insert_with(|| nest.enclosing_depths(function, context.arena));
            depths[value.index()] >= nest.loops[shape.id].depth
        });
        if nest.cfg.predecessors(body).len() > 1 {
            body = function.split_predecessors(body, &[shape.header]);
        }
        deferrable.into_iter().for_each(|inst| function.move_to(inst, Place::Start(body)));
    }
    let mut copier = Copier::within(function, context.arena);
    for (shape, _) in &chosen {
        let Shape { preheader, header, latch, .. } = *shape;
        set_hint(function, header, shape.hint(function));
        set_hint(function, latch, LoopHint::None);
        function.remove(terminator(function, preheader));
        copier.enter(preheader, preheader, header);
        copier.open(function, header, false);
        copier.fill(function, header, preheader, None);
        copier.export(function, header, preheader, |value| function.ty(value) != Type::VOID);
        copier.exclude(function, &[header]);
        function.remove_incoming_block(header, preheader);
    }
    copier.finish(function, context.arena);
    for (shape, _) in &chosen {
        append_to_latch(function, shape);
    }
    true
}

/// The header's successor in the loop, if the loop is to be rotated.
fn new_header(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>, context: &Context<'_>) -> Option<Block> {
    let is_inside = |block: &Block| nest.loops.contains(shape.id, *block);
    let branch = terminator(function, shape.header);
    let targets = function.block_operands(branch);
    if function.opcode(branch) != Opcode::CondBr
        || targets.iter().all(is_inside)
        || !function.successors(shape.latch).iter().all(is_inside)
    {
        return None;
    }
    let remark = |message: &dyn Fn() -> String| context.remark(PASS, shape.position(function), message);
    if function.body(shape.header).any(|inst| function.is_convergent(inst) || function.opcode(inst) == Opcode::Alloca) {
        remark(&|| "not rotated: its header is convergent or allocates".into());
        return None;
    }
    let size: u32 = function
        .instructions(shape.header)
        .map(|inst| context.costs.cost(function, inst, &[], CostKind::CodeSize))
        .sum();
    if size > MAX_HEADER_SIZE {
        remark(&|| format!("not rotated: header size {size} over {MAX_HEADER_SIZE}"));
        return None;
    }
    remark(&|| format!("rotated: header size {size} within {MAX_HEADER_SIZE}"));
    targets.iter().copied().find(is_inside)
}

/// The header's computations that only the body needs, last first. Rotated, each would take a phi of its own.
fn deferrable(
    function: &Function,
    shape: &Shape<'_>,
    mut stays_inside: impl FnMut(&Function, Value) -> bool,
) -> Vec<Value> {
    let phis = function.successors(shape.header).iter().flat_map(|&successor| function.phis(successor));
    let mut needed: Vec<Value> = phis.filter_map(|phi| function.incoming(phi, shape.header)).collect();
    let mut deferred = Vec::new();
    for inst in std::iter::successors(function.terminator(shape.header), |&inst| function.previous(inst)) {
        if function.opcode(inst).is_pure() && !needed.contains(&inst) && stays_inside(function, inst) {
            deferred.push(inst);
        } else {
            needed.extend(function.operands(inst));
        }
    }
    deferred
}

/// The loop is gone already if its guard folded to false.
fn append_to_latch(function: &mut Function, shape: &Shape<'_>) {
    if let Some(jump) = function.terminator(shape.latch).filter(|&jump| function.opcode(jump) == Opcode::Br) {
        fold_trivial_phis(function, shape.header);
        function.remove(jump);
        function.merge_blocks(shape.latch, shape.header);
    }
}
