//! Makes the register file at the end of each block agree with that at the start of the next.

use super::{Allocator, Snapshot, index_of};
use crate::codegen::mir::{Condition, Exit, InstId, Reg};
use crate::codegen::register_set::RegisterSet;
use crate::isa::Op;

/// A value that must get to a register, from another one or from memory.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub to: usize,
    pub from: Option<usize>,
    pub value: Reg,
}

impl Allocator<'_, '_> {
    pub(super) fn resolve_edges(&mut self) {
        let mut transfers = Vec::new();
        // What each value is called before the edge at hand.
        let sources = self.mir.arena.alloc_slice_fill_with(self.mir.vector_count, Reg::vector);
        for block in 0..self.mir.blocks.len() {
            let Exit::Jump(target) = self.mir.blocks[block].exit else { continue };
            let (entry, phis) = (self.entries[target as usize], &self.mir.blocks[target as usize].phis);
            if phis.is_empty() && (std::ptr::eq(entry, self.exits[block]) || entry == self.exits[block]) {
                continue;
            }
            for (&phi, &source) in phis.iter().zip(&self.mir.blocks[block].phi_sources) {
                sources[phi.index()] = source;
            }
            self.file.restore(self.exits[block]);
            for &(entered, to) in entry {
                let value = std::mem::replace(&mut sources[entered.index()], entered);
                if value != Reg::UNDEFINED && self.file.location(value) != Some(to.into()) {
                    transfers.push(Transfer { to: to.into(), from: self.file.location(value), value });
                }
            }
            self.block = block;
            self.emit_transfers(&mut transfers);
        }
        (0..self.mir.blocks.len()).for_each(|block| self.hoist_edge_moves(block));
    }

    /// Emits transfers that must seem to happen at once, and leaves the list empty.
    pub(super) fn emit_transfers(&mut self, transfers: &mut Vec<Transfer>) {
        transfers.retain(|transfer| transfer.from != Some(transfer.to));
        while !transfers.is_empty() {
            let still_read: RegisterSet = transfers.iter().filter_map(|transfer| transfer.from).collect();
            let before = transfers.len();
            transfers.retain(|&Transfer { to, from, value }| {
                match from {
                    _ if still_read.contains(to) => return true,
                    Some(from) => self.emit_move(to, from),
                    None => self.emit_reload(to, value),
                }
                false
            });
            if transfers.len() == before {
                self.break_cycle(transfers);
            }
        }
    }

    /// Only cycles are left, so each source is read once, and a swap settles one transfer.
    fn break_cycle(&mut self, transfers: &mut Vec<Transfer>) {
        let Some(Transfer { to, from: Some(from), .. }) = transfers.pop() else {
            unreachable!("a reload is in no cycle")
        };
        self.note_write(to);
        self.note_write(from);
        self.emit(self.bank.swap([to, from]));
        transfers.iter_mut().filter(|other| other.from == Some(to)).for_each(|other| other.from = Some(from));
        transfers.retain(|transfer| transfer.from != Some(transfer.to));
    }

    /// Moves on one side of a divergent branch need a mask of their own. Where they overwrite nothing that the
    /// other side needs, they go before the branch instead.
    fn hoist_edge_moves(&mut self, block: usize) {
        let Exit::Branch(Condition::Lanes(_), targets) = self.mir.blocks[block].exit else { return };
        let mut needed = targets.map(|target| registers_of(self.entries[target as usize]));
        for (side, target) in targets.map(|target| target as usize).into_iter().enumerate() {
            let Exit::Jump(join) = self.mir.blocks[target].exit else { continue };
            let is_harmless = |&id: &InstId| {
                let inst = &self.mir[id].machine;
                inst.op == Op::v_mov_b32 && !needed[1 - side].contains(index_of(inst.dst[0]))
            };
            if self.spills.bodies[target].is_empty() && self.mir.blocks[target].insts.iter().all(is_harmless) {
                let moves = self.mir.take_insts(target);
                self.mir.blocks[block].insts.extend_from_slice(moves);
                needed[side] = registers_of(self.entries[join as usize]);
            }
        }
    }
}

fn registers_of(snapshot: Snapshot<'_>) -> RegisterSet {
    snapshot.iter().map(|&(_, register)| register.into()).collect()
}
