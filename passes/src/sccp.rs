//! Propagates constants through instructions, branches and loads of constant globals, in one forward walk.
//!
//! It is the cheap first step that tells which parts of a device library are dead. A value that goes round a
//! loop is taken as unknown.

use bumpalo::Bump;
use comber_core::analysis::Cfg;
use comber_core::fold::{self, Denormals};
use comber_core::{Block, Function, Opcode};

use crate::Context;
use crate::instcombine::constant_load;
use crate::surgery::{fold_trivial_phis, keep_only_successor, remove_unreachable_blocks, successor_for};

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let denormals = Denormals::of(&context.globals.declaration_of(function).attributes);
    let mut fold_body = |function: &mut Function, block: Block| {
        let (mut cursor, mut changed) = (function.first_in_body(block), false);
        while let Some(inst) = cursor {
            cursor = function.next(inst);
            let folded = match function.opcode(inst) {
                Opcode::Load => constant_load(function, context.globals, inst),
                Opcode::Select => {
                    function.constant(function.operand(inst, 0)).map(|bit| function.operand(inst, 2 - bit as usize))
                }
                opcode if opcode.is_pure() && function.opcode(function.operand(inst, 0)).is_constant() => {
                    fold::instruction(function, inst, denormals)
                }
                _ => None,
            };
            if let Some(value) = folded {
                function.replace(inst, value);
                changed = true;
            }
        }
        changed
    };
    fold_branches(function, context.arena, &mut fold_body).1
}

/// Folds trivial phis and constant branches, calling `fold_body` between the two, and removes what that leaves
/// unreachable. Gives the graph as it is afterwards, and whether anything changed.
pub fn fold_branches<'a>(
    function: &mut Function,
    arena: &'a Bump,
    fold_body: &mut dyn FnMut(&mut Function, Block) -> bool,
) -> (Cfg<'a>, bool) {
    let mut cfg = Cfg::new(function, arena);
    let mut changed = remove_unreachable_blocks(function, &cfg);
    let [is_entered, is_dead] = [0; 2].map(|_| arena.alloc_slice_fill_copy(function.block_count(), false));
    is_entered[Block::ENTRY.index()] = true;
    let mut lost_edges = false;
    for &block in cfg.order() {
        if !is_entered[block.index()] && !cfg.is_jumped_back_to(block) {
            is_dead[block.index()] = true;
            continue;
        }
        if lost_edges {
            function.edit_phis(block, |function, phi| function.retain_pairs(phi, |from| !is_dead[from.index()]));
        }
        changed |= fold_trivial_phis(function, block);
        changed |= fold_body(function, block);
        if let Some(target) = decided_successor(function, block) {
            keep_only_successor(function, block, target);
            lost_edges = true;
        }
        function.successors(block).iter().for_each(|successor| is_entered[successor.index()] = true);
    }
    if lost_edges {
        cfg = Cfg::new(function, arena);
        remove_unreachable_blocks(function, &cfg);
    }
    (cfg, changed || lost_edges)
}

/// Where a branch on a constant goes. A branch on `undef` or `poison` may go anywhere.
pub fn decided_successor(function: &Function, block: Block) -> Option<Block> {
    let branch =
        function.terminator(block).filter(|&it| matches!(function.opcode(it), Opcode::CondBr | Opcode::Switch))?;
    let key = function.operand(branch, 0);
    if function.is_undefined(key) {
        function.successors(block).last().copied()
    } else {
        successor_for(function, branch, key)
    }
}
