//! Gives the control-flow graph the shape that masking needs: one exit, no irreducible cycle, and for each loop a
//! preheader and one latch of its own.
//!
//! Leaves the function compacted.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, Loops};
use comber_core::{Block, Function, Opcode, Place, Value};
use smallvec::SmallVec;

use super::irreducible;

pub fn shape(function: &mut Function, arena: &Bump) {
    if function.block_count() > 1 {
        fold_branches(function);
        let mut cfg = Cfg::new(function, arena);
        if unify_exits(function, &cfg) {
            cfg = Cfg::new(function, arena);
        }
        if cfg.order().iter().any(|&block| cfg.is_jumped_back_to(block)) {
            shape_cycles(function, cfg, arena);
        } else {
            fold_lone_phis(function, &cfg);
        }
    }
    function.compact(arena);
}

fn shape_cycles<'a>(function: &mut Function, mut cfg: Cfg<'a>, arena: &'a Bump) {
    let mut loops = find_loops(&cfg, arena);
    if !loops.is_reducible() {
        irreducible::add_dispatch_headers(function, &cfg, arena);
        cfg = Cfg::new(function, arena);
        loops = find_loops(&cfg, arena);
    }
    fold_lone_phis(function, &cfg);
    if has_endless_loop(function, &loops) {
        isolate_exit(function, &cfg);
    }
    simplify_loops(function, &cfg, &loops);
}

fn find_loops<'a>(cfg: &Cfg<'a>, arena: &'a Bump) -> Loops<'a> {
    Loops::new(cfg, &Dominators::new(cfg, arena), arena)
}

/// Makes a branch unconditional when only one of its ways can be taken.
fn fold_branches(function: &mut Function) {
    for block in function.blocks() {
        let &[if_true, if_false] = function.successors(block) else { continue };
        let is_dead_end = |to| function.first_in_body(to).is_some_and(|it| function.opcode(it) == Opcode::Unreachable);
        let condition = function.terminator(block).and_then(|branch| function.constant(function.operand(branch, 0)));
        let (kept, dropped) = match condition {
            Some(0) => (if_false, if_true),
            Some(_) => (if_true, if_false),
            None if if_true == if_false || is_dead_end(if_false) => (if_true, if_false),
            None if is_dead_end(if_true) => (if_false, if_true),
            None => continue,
        };
        if kept != dropped {
            function.remove_incoming_block(dropped, block);
        }
        function.at(Place::End(block)).br(kept);
    }
}

/// Sends every `ret` and `unreachable` to one block, since lanes that finish early must wait for the others.
/// Says whether there were several.
fn unify_exits(function: &mut Function, cfg: &Cfg<'_>) -> bool {
    let exits: Vec<Block> = cfg.order().iter().copied().filter(|&it| function.successors(it).is_empty()).collect();
    if exits.len() < 2 {
        return false;
    }
    let terminators: Vec<Value> = exits.iter().filter_map(|&exit| function.terminator(exit)).collect();
    let model = terminators.iter().copied().max_by_key(|&it| function.operand_count(it)).expect("there are exits");
    let unified = function.add_block();
    let mut results = Vec::new();
    for index in 0..function.operand_count(model) {
        let ty = function.ty(function.operand(model, index));
        let poison = function.make_poison(ty);
        let values: Vec<Value> =
            terminators.iter().map(|&it| function.operands(it).nth(index).unwrap_or(poison)).collect();
        results.push(function.at(Place::End(unified)).phi(ty, &values, &exits));
    }
    let scalar_results = function.imm(model);
    function.at(Place::End(unified)).emit(Opcode::Ret, comber_core::Type::VOID, &results, scalar_results);
    for exit in exits {
        function.at(Place::End(exit)).br(unified);
    }
    true
}

fn has_endless_loop(function: &Function, loops: &Loops<'_>) -> bool {
    loops.ids().filter(|&id| loops[id].parent.is_none()).any(|id| {
        loops.blocks(id).iter().flat_map(|&block| function.successors(block)).all(|&target| loops.contains(id, target))
    })
}

/// The exit comes after any endless loop, so the work of the block that returns moves ahead of it. That block may be
/// skipped, so its results are copied to vector registers.
fn isolate_exit(function: &mut Function, cfg: &Cfg<'_>) {
    let exit = cfg.order().iter().find(|&&block| function.successors(block).is_empty());
    if let Some((&block, terminator)) = exit.and_then(|block| Some((block, function.terminator(*block)?))) {
        let isolated = function.split_block_at(terminator);
        for index in 0..function.operand_count(terminator) {
            let result = function.operand(terminator, index);
            let copy = function.at(Place::End(block)).unary(Opcode::Freeze, result);
            function.set_operand(terminator, index, copy);
        }
        function.at(Place::End(block)).br(isolated);
    }
}

/// Replaces the phis of blocks that have one predecessor.
fn fold_lone_phis(function: &mut Function, cfg: &Cfg<'_>) {
    for &block in cfg.order() {
        if let &[predecessor] = cfg.predecessors(block) {
            function.edit_phis(block, |function, phi| {
                function.replace(phi, function.incoming(phi, predecessor).expect("a phi covers each predecessor"));
            });
        }
    }
}

fn simplify_loops(function: &mut Function, cfg: &Cfg<'_>, loops: &Loops<'_>) {
    for id in loops.ids() {
        let header = loops[id].header;
        let (latches, entries): (SmallVec<[Block; 4]>, SmallVec<[Block; 4]>) =
            cfg.predecessors(header).iter().copied().partition(|&from| loops.contains(id, from));
        if !matches!(*entries, [only] if function.successors(only).len() == 1) {
            function.split_predecessors(header, &entries);
        }
        if !matches!(*latches, [only] if loops.innermost(only) == Some(id)) {
            function.split_predecessors(header, &latches);
        }
    }
}
