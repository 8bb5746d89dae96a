//! Jump threading: a predecessor that gives a branch's phi a constant goes straight to the outcome.
//!
//! It takes a copy of the branch's block with it, so only very small blocks qualify. Loop headers never do,
//! as a path that skipped one would enter its loop from the side. Nor do the exits of a loop in which lanes read one
//! another: the predecessor could drop out of the loop, and would then run once for the lanes of all its turns.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, Loops};
use comber_core::fold::{self, Denormals};
use comber_core::{Block, CostKind, Function, LoopHint, Opcode, Type, Value};

use super::MAX_MOVED_EDGES;
use crate::Context;
use crate::surgery::{Copier, successor_for};

const MAX_COPIED_ROWS: usize = 4;
const MAX_COPIED_COST: u32 = 2;

pub fn run(function: &mut Function, order: &[Block], is_header: Vec<bool>, context: &Context<'_>) -> bool {
    let (mut copier, mut kept_exits) = (None, None);
    for &block in order.iter().filter(|block| !is_header[block.index()]) {
        let Some((branch, phi)) = deciding_phi(function, block).filter(|_| is_cheap_to_copy(function, block, context))
        else {
            continue;
        };
        // The first candidate comes before any change to the graph.
        if kept_exits.get_or_insert_with(|| convergent_loop_exits(function, context.arena))[block.index()] {
            continue;
        }
        for (input, from) in function.pairs(phi).collect::<Vec<_>>() {
            let Some(target) = outcome(function, branch, phi, input) else { continue };
            let copier = copier.get_or_insert_with(|| Copier::within(function, context.arena));
            let shortcut = function.add_block();
            function.retarget(from, block, shortcut);
            copier.enter(from, shortcut, block);
            copier.open(function, block, false);
            copier.fill(function, block, shortcut, Some(target));
            copier.export(function, block, shortcut, |value| function.ty(value) != Type::VOID);
            copier.exclude(function, &[block]);
            function.remove_incoming_block(block, from);
        }
    }
    copier.map(|copier| copier.finish(function, context.arena)).is_some()
}

/// For each block, whether it may leave a loop in which some result depends on the lanes that run together.
fn convergent_loop_exits(function: &Function, arena: &Bump) -> Vec<bool> {
    let reads_other_lanes = |inst: Value| function.is_convergent(inst) && function.ty(inst) != Type::VOID;
    let mut is_exit = vec![false; function.block_count()];
    if !function.values().any(reads_other_lanes) {
        return is_exit;
    }
    let cfg = Cfg::new(function, arena);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg, arena), arena);
    for id in loops.ids() {
        if loops.blocks(id).iter().any(|&block| function.body(block).any(reads_other_lanes)) {
            for &block in loops.blocks(id) {
                is_exit[block.index()] |= function.successors(block).iter().any(|&next| !loops.contains(id, next));
            }
        }
    }
    is_exit
}

/// A block's branch, and the phi of that block which it tests, directly or against a constant.
fn deciding_phi(function: &Function, block: Block) -> Option<(Value, Value)> {
    let branch =
        function.terminator(block).filter(|&it| matches!(function.opcode(it), Opcode::CondBr | Opcode::Switch))?;
    let key = function.operand(branch, 0);
    let phi = function.matches(key, Opcode::ICmp).map_or(key, |[left, _]| left);
    let has_hint = LoopHint::from_imm(function.imm(branch)) != LoopHint::None;
    let is_own = function.opcode(phi) == Opcode::Phi && function.block_of(phi) == block;
    (is_own && !has_hint && function.operand_count(phi) <= MAX_MOVED_EDGES).then_some((branch, phi))
}

fn is_cheap_to_copy(function: &Function, block: Block, context: &Context<'_>) -> bool {
    let body = function.body(block).filter(|&inst| !function.opcode(inst).is_terminator());
    body.clone().enumerate().all(|(count, inst)| count < MAX_COPIED_ROWS && function.opcode(inst).is_pure())
        && body.map(|inst| context.costs.cost(function, inst, &[], CostKind::CodeSize)).sum::<u32>() <= MAX_COPIED_COST
}

/// Where the branch goes when the phi is `input`.
fn outcome(function: &mut Function, branch: Value, phi: Value, input: Value) -> Option<Block> {
    let mut key = function.operand(branch, 0);
    key = if key == phi {
        input
    } else {
        let operands = [input, function.operand(key, 1)];
        fold::operation(function, Opcode::ICmp, Type::I1, &operands, function.imm(key), Denormals::UNKNOWN)?
    };
    successor_for(function, branch, key)
}
