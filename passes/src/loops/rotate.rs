//! Turns a loop that tests at the top into a guard and a loop that tests at the bottom.
//!
//! The header is copied into the preheader, and the original becomes the end of the latch. An iteration then
//! takes one branch, and the body's invariants have a place to go that runs only if the body does.

use comber_core::{Block, CostKind, Function, LoopHint, Opcode, Type};

use super::nest::{set_hint, terminator};
use super::{Nest, Shape};
use crate::Context;
use crate::surgery::{Copier, fold_trivial_phis};

const PASS: &str = "loop-rotate";
/// Phis are free: their moves belong to the predecessors.
const MAX_HEADER_SIZE: u32 = 24;

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    let Some(nest) = Nest::normalise(function, context.arena, &mut changed) else { return changed };
    let chosen: Vec<(Shape<'_>, Block)> =
        nest.shapes().filter_map(|shape| Some((shape, new_header(function, &nest, &shape, context)?))).collect();
    if chosen.is_empty() {
        return changed;
    }
    for &(shape, body) in chosen.iter().filter(|&&(_, body)| nest.cfg.predecessors(body).len() > 1) {
        function.split_predecessors(body, &[shape.header]);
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

/// The loop is gone already if its guard folded to false.
fn append_to_latch(function: &mut Function, shape: &Shape<'_>) {
    if let Some(jump) = function.terminator(shape.latch).filter(|&jump| function.opcode(jump) == Opcode::Br) {
        fold_trivial_phis(function, shape.header);
        function.remove(jump);
        function.merge_blocks(shape.latch, shape.header);
    }
}
