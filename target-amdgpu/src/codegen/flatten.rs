//! Writes allocated machine IR out as a listing, without the moves and jumps that turned out to do nothing.

use comber_core::Result;

use super::mir::{Kind, Mir};
use super::prologue::Surroundings;
use crate::isa::{MachineInst, Op, Operand};
use crate::listing::Listing;
use crate::target::Target;

pub fn flatten(mir: &mut Mir<'_>, surroundings: &Surroundings, target: &Target, is_entry: bool) -> Result<Listing> {
    let destinations = destinations(mir);
    let is_reached = reached_blocks(mir, &destinations);
    let mut listing = Listing { references: std::mem::take(&mut mir.references), is_entry, ..Listing::default() };
    listing.insts.reserve(mir.insts.len() + mir.insts.len() / 4);
    let mut labels = vec![0; mir.blocks.len()];
    let mut branches = Vec::new();
    let mut kept = (0..mir.blocks.len()).filter(|&position| is_reached[position]).peekable();
    while let Some(position) = kept.next() {
        labels[position] = listing.block_starts.len() as i32;
        listing.block_starts.push(listing.insts.len() as u32);
        if position == 0 {
            listing.insts.extend_from_slice(&surroundings.prologue);
        }
        for inst in mir.blocks[position].insts.iter().map(|&id| &mir[id]) {
            if inst.machine.op.is_relative_branch() {
                branches.push(inst.machine.with_imm(destinations[inst.machine.imm as usize] as i32));
                continue;
            }
            if !branches.is_empty() {
                listing.insts.append(&mut branches);
                listing.block_starts.push(listing.insts.len() as u32);
            }
            match inst.kind {
                Kind::Undefined | Kind::Entry => {}
                Kind::Return => listing.insts.extend_from_slice(&surroundings.epilogue),
                Kind::Assembly => {
                    listing.insts.extend(mir.assembly[inst.machine.imm as usize].expand(&inst.machine, target)?)
                }
                Kind::Machine | Kind::Call => push(&mut listing, inst.machine, target),
            }
        }
        drop_fall_through(&mut branches, kept.peek().map(|&next| next as i32));
        listing.insts.append(&mut branches);
    }
    for jump in listing.insts.iter_mut().filter(|inst| inst.op.is_relative_branch()) {
        jump.imm = labels[jump.imm as usize];
    }
    Ok(listing)
}

fn is_idle_move(inst: &MachineInst) -> bool {
    matches!(inst.op, Op::s_mov_b32 | Op::s_mov_b64) && inst.dst[0] == inst.src[0]
}

/// Where a jump to each block really leads, past blocks that only jump on.
fn destinations(mir: &Mir<'_>) -> Vec<usize> {
    let mut destinations: Vec<usize> = (0..mir.blocks.len()).collect();
    for (position, block) in mir.blocks.iter().enumerate().skip(1).rev() {
        let mut insts = block.insts.iter().map(|&id| &mir[id]);
        let first = insts.find(|inst| inst.kind != Kind::Undefined && !is_idle_move(&inst.machine));
        if let Some(jump) = first.map(|inst| inst.machine).filter(|inst| inst.op == Op::s_branch) {
            destinations[position] = destinations[jump.imm as usize];
        }
    }
    destinations
}

fn reached_blocks(mir: &Mir<'_>, destinations: &[usize]) -> Vec<bool> {
    let mut is_reached = vec![false; mir.blocks.len()];
    let mut pending = vec![0];
    while let Some(position) = pending.pop() {
        if !std::mem::replace(&mut is_reached[position], true) && mir.blocks.len() > 1 {
            let insts = mir.blocks[position].insts.iter().map(|&id| &mir[id].machine);
            pending
                .extend(insts.filter(|inst| inst.op.is_relative_branch()).map(|jump| destinations[jump.imm as usize]));
        }
    }
    is_reached
}

fn drop_fall_through(branches: &mut Vec<MachineInst>, next: Option<i32>) {
    if let [.., conditional, jump] = branches.as_mut_slice()
        && Some(conditional.imm) == next
        && let Some(inverse) = inverse_branch(conditional.op)
    {
        conditional.op = inverse;
        std::mem::swap(&mut conditional.imm, &mut jump.imm);
    }
    while branches.last().is_some_and(|last| Some(last.imm) == next) {
        branches.pop();
    }
}

fn inverse_branch(op: Op) -> Option<Op> {
    match op {
        Op::s_cbranch_scc1 => Some(Op::s_cbranch_scc0),
        Op::s_cbranch_execz => Some(Op::s_cbranch_execnz),
        Op::s_cbranch_execnz => Some(Op::s_cbranch_execz),
        _ => None,
    }
}

#[inline]
fn push(listing: &mut Listing, inst: MachineInst, target: &Target) {
    let wide = match inst.op {
        _ if is_idle_move(&inst) => return,
        Op::s_mov_b32 => Some(Op::s_mov_b64),
        Op::v_mov_b32 => Some(Op::v_mov_b64).filter(|wide| wide.exists_on(target.chip)),
        _ => return listing.insts.push(inst),
    };
    let block_start = listing.block_starts[listing.block_starts.len() - 1] as usize;
    match (listing.insts[block_start..].last_mut(), wide) {
        (Some(low), Some(wide)) if is_wide_move(low, &inst) => low.op = wide,
        _ => listing.insts.push(inst),
    }
}

/// Whether two moves are the halves of a 64-bit one.
fn is_wide_move(low: &MachineInst, high: &MachineInst) -> bool {
    let is_pair = |low: Operand, high: Operand| {
        (low <= Operand::VCC || low.is_vgpr()) && low.0.is_multiple_of(2) && high == low.offset(1)
    };
    let extends = |low: i32| high.src[0].inline_integer() == Some(low >> 31);
    low.op == high.op
        && is_pair(low.dst[0], high.dst[0])
        && (is_pair(low.src[0], high.src[0]) || low.src[0].inline_integer().is_some_and(extends))
        && low.is_plain_move()
        && high.is_plain_move()
}
