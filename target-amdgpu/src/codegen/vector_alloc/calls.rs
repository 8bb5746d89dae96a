//! Entries, calls and returns, whose registers the calling convention fixes.

use comber_core::Result;

use super::edges::Transfer;
use super::{Allocator, Bank, index_of};
use crate::codegen::mir::{FIRST_SOURCE, InstId, Kind, SLOTS};
use crate::codegen::register_set::RegisterSet;
use crate::isa::Operand;

impl Allocator<'_, '_> {
    /// Allocates an entry, a call or a return, and appends it to its block.
    #[inline(never)]
    pub(super) fn allocate_fixed(&mut self, id: InstId) -> Result<()> {
        let kind = self.mir[id].kind;
        if kind == Kind::Entry {
            self.define_fixed(id)
        } else {
            self.allocate_transfer(id)
        }
        self.mir.blocks[self.block].insts.push(id);
        if kind == Kind::Return {
            return Ok(());
        }
        self.leave_reserved_registers();
        self.align_received_tuples()
    }

    /// Defines the results that an instruction leaves in fixed registers.
    fn define_fixed(&mut self, id: InstId) {
        let (inst, written) = (self.mir[id], self.written);
        for slot in 0..FIRST_SOURCE {
            if self.mir.slot(id, slot).first().is_some_and(|first| first.is_vector()) {
                self.define_run(inst.slot(slot), index_of(inst.machine.dst[slot]));
            }
        }
        // What a callee returns in registers that it would otherwise keep is this function's to restore.
        self.written = if inst.kind == Kind::Call { written | self.written & self.preserved_by_calls } else { written };
    }

    /// An argument or a result may arrive in a register that inline assembly has claimed.
    fn leave_reserved_registers(&mut self) {
        for register in (self.file.occupied & !self.permitted).iter() {
            match (self.permitted & !self.file.occupied).first() {
                Some(_) => self.vacate(register),
                None => self.spill(self.file.holder(register).expect("the register is occupied")),
            }
        }
    }

    fn allocate_transfer(&mut self, id: InstId) {
        let inst = self.mir[id];
        let mut transfers = Vec::new();
        for slot in FIRST_SOURCE..SLOTS {
            for (place, &value) in self.mir.slot(id, slot).iter().enumerate().filter(|(_, value)| value.is_vector()) {
                let to = index_of(inst.machine.src[slot - FIRST_SOURCE]) + place;
                transfers.push(Transfer { to, from: self.file.location(value), value });
            }
        }
        self.retire_dead(inst.uses());
        if inst.kind == Kind::Call {
            self.protect_from_call(RegisterSet::below(inst.slot(1).len()), &mut transfers);
        }
        self.emit_transfers(&mut transfers);
        self.define_fixed(id);
        // The instruction itself names only its scalar operands.
        if let Bank::Vector { .. } = self.bank {
            let machine = &mut self.mir[id].machine;
            machine.src[1..].fill(Operand::NONE);
            machine.dst[1] = Operand::NONE;
        }
    }

    /// Moves what lives on into registers that the callee preserves, or else to memory.
    #[cold]
    fn protect_from_call(&mut self, results: RegisterSet, transfers: &mut Vec<Transfer>) {
        let safe = self.preserved_by_calls & !results;
        for from in (self.file.occupied & !safe).iter() {
            let value = self.file.holder(from).expect("the register is occupied");
            match (safe & self.permitted & !self.file.occupied).first() {
                Some(to) => {
                    self.file.release(value);
                    self.file.assign(value, to);
                    transfers.push(Transfer { to, from: Some(from), value });
                }
                None => self.spill(value),
            }
        }
    }
}
