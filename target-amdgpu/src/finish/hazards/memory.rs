//! Hazards between memory instructions.

use super::{Hazard, is_lane_memory, is_vector_alu, leaves_function};
use crate::finish::registers::{RegisterSet, Scalars, for_each_read, for_each_write, scalars_read, scalars_written};
use crate::isa::{Format, MachineInst, Op, OpFlags, OpTraits, Operand};
use crate::target::WaveSize;

/// An LDS access and a vector memory access, in either order, may swap if only a branch separates them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct LdsBranchVmem {
    /// The kinds that the last access may have been, and those that a branch has followed since.
    last: u8,
    branched: u8,
}

impl LdsBranchVmem {
    const LDS: u8 = 1;
    const VMEM: u8 = 2;

    fn kind(inst: &MachineInst) -> u8 {
        if inst.op.info().format == Format::Ds { Self::LDS } else { Self::VMEM }
    }
}

impl Hazard for LdsBranchVmem {
    fn involves(op: Op) -> bool {
        op.info().format == Format::Ds || leaves_function(op)
    }

    fn padding(&self, inst: &MachineInst, _: WaveSize) -> Option<MachineInst> {
        let is_hit = is_lane_memory(inst) && self.branched & !Self::kind(inst) != 0
            || leaves_function(inst.op) && self.last != 0;
        is_hit.then(|| MachineInst::new(Op::s_waitcnt_vscnt, &[], &[Operand::NULL]))
    }

    fn step(&mut self, inst: &MachineInst, _: WaveSize) {
        if inst.op.info().format == Format::Flat {
            // It may go to LDS, and so does not stand between an LDS access and a later branch.
            self.last |= Self::VMEM;
        } else if is_lane_memory(inst) {
            *self = Self { last: Self::kind(inst), branched: 0 };
        } else if inst.op.is_relative_branch() {
            self.branched = self.last;
        } else if inst.waits_for_all_stores() {
            *self = Self::default();
        }
    }

    fn either(self, other: Self) -> Self {
        Self { last: self.last | other.last, branched: self.branched | other.branched }
    }
}

/// After a page fault a run of scalar loads starts again, so none may overwrite another's address.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SmemReplay {
    read: Scalars,
    written: Scalars,
}

impl Hazard for SmemReplay {
    fn opened_by(&self) -> Option<OpTraits> {
        (self.read | self.written == 0).then_some(OpTraits::SCALAR_MEMORY)
    }

    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        if self.written == 0 {
            return None;
        }
        let mut run = *self;
        run.step(inst, wave);
        (run.read & run.written != 0).then(|| MachineInst::new(Op::s_nop, &[], &[]))
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        *self = match inst.op.info().format {
            Format::Smem => self.either(Self { read: scalars_read(inst, wave), written: scalars_written(inst, wave) }),
            _ => Self::default(),
        };
    }

    fn either(self, other: Self) -> Self {
        Self { read: self.read | other.read, written: self.written | other.written }
    }
}

/// The same holds for a run of vector memory accesses on GCN, in which no store may follow a load either.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct VmemReplay {
    is_in_run: bool,
    has_result: bool,
    read: RegisterSet,
    written: RegisterSet,
}

impl Hazard for VmemReplay {
    fn opened_by(&self) -> Option<OpTraits> {
        (!self.is_in_run).then_some(OpTraits::VECTOR_MEMORY)
    }

    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        let info = inst.op.info();
        if !self.has_result || !info.format.is_vector_memory() {
            return None;
        }
        let mut run = *self;
        run.step(inst, wave);
        let is_hit = info.flags.intersects(OpFlags::STORE | OpFlags::ATOMIC) || run.read.intersects(&run.written);
        is_hit.then(|| MachineInst::new(Op::s_nop, &[], &[]))
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        if inst.op.info().format.is_vector_memory() {
            (self.is_in_run, self.has_result) = (true, self.has_result || inst.returns_data());
            for_each_read(inst, wave, |span| span.numbers().for_each(|slot| self.read.insert(slot)));
            for_each_write(inst, wave, |span| span.numbers().for_each(|slot| self.written.insert(slot)));
        } else if self.is_in_run {
            *self = Self::default();
        }
    }

    fn either(self, other: Self) -> Self {
        if !other.is_in_run {
            return self;
        }
        Self {
            is_in_run: true,
            has_result: self.has_result || other.has_result,
            read: self.read.union(other.read),
            written: self.written.union(other.written),
        }
    }
}

/// A float atomic reads the denormal mode late, so the mode must not change just after it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct FloatAtomicThenDenormMode {
    slots_left: i32,
}

impl FloatAtomicThenDenormMode {
    const SLOTS: i32 = 3;
}

impl Hazard for FloatAtomicThenDenormMode {
    fn involves(op: Op) -> bool {
        op.info().flags.contains(OpFlags::FLOAT_ATOMIC)
    }

    // A callee starts with a wait, which ends the hazard; a caller does not.
    fn padding(&self, inst: &MachineInst, _: WaveSize) -> Option<MachineInst> {
        let is_hit = self.slots_left > 0 && matches!(inst.op, Op::s_denorm_mode | Op::s_setpc_b64);
        is_hit.then(|| MachineInst::new(Op::s_nop, &[], &[]).with_imm(self.slots_left - 1))
    }

    fn step(&mut self, inst: &MachineInst, _: WaveSize) {
        self.slots_left = match inst.op {
            op if Self::involves(op) => Self::SLOTS,
            Op::s_waitcnt | Op::s_waitcnt_vscnt => 0,
            Op::s_nop => self.slots_left - 1 - (inst.imm & 15),
            _ if is_vector_alu(inst) => 0,
            _ => self.slots_left - 1,
        }
        .max(0);
    }

    fn either(self, other: Self) -> Self {
        Self { slots_left: self.slots_left.max(other.slots_left) }
    }
}
