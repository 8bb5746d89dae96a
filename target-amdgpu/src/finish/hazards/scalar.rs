//! Hazards in which a scalar register is overwritten while another unit still reads it.

use super::{Hazard, drains, is_lane_memory, is_vector_alu, leaves_function};
use crate::finish::registers::{EXEC, Scalars, Span, VCC, scalars_read, scalars_written, writes_exec};
use crate::isa::{DependencyCounters, Format, MachineInst, Op, OpFlags, Operand, OperandType, WaitCounts};
use crate::target::{Generation, WaveSize};

/// A memory instruction reads its scalar operands and EXEC late.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct VmemReadThenScalarWrite {
    read: Scalars,
}

impl Hazard for VmemReadThenScalarWrite {
    // A callee starts with a full wait, which ends the hazard; a caller does not.
    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        let may_write = self.read != 0 && !is_vector_alu(inst);
        let is_hit = may_write && (inst.op == Op::s_setpc_b64 || scalars_written(inst, wave) & self.read != 0);
        is_hit.then(|| DependencyCounters::MEMORY_SOURCES.wait())
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        let is_full_wait = inst.op == Op::s_waitcnt && inst.imm == 0;
        if is_vector_alu(inst) || is_full_wait || drains(inst, DependencyCounters::MEMORY_SOURCES) {
            self.read = 0;
        } else if is_lane_memory(inst) {
            self.read |= scalars_read(inst, wave) | EXEC;
        }
    }

    fn either(self, other: Self) -> Self {
        Self { read: self.read | other.read }
    }
}

/// A scalar load reads its address late, until some scalar arithmetic has followed. A call or return is such.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct SmemReadThenVectorWrite {
    read: Scalars,
}

impl Hazard for SmemReadThenVectorWrite {
    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        let is_hit = self.read != 0 && is_vector_alu(inst) && scalars_written(inst, wave) & self.read != 0;
        is_hit.then(|| MachineInst::new(Op::s_mov_b32, &[Operand::NULL], &[Operand::ZERO]))
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        match inst.op.info().format {
            Format::Smem => self.read |= scalars_read(inst, wave),
            Format::Sop1 | Format::Sop2 | Format::Sopc | Format::Pseudo => self.read = 0,
            Format::Sopk if inst.op.is_scalar_arithmetic() => self.read = 0,
            _ if inst.op == Op::s_waitcnt && WaitCounts::from_imm(inst.imm, Generation::Gfx10).lgkm == 0 => {
                self.read = 0
            }
            _ => {}
        }
    }

    fn either(self, other: Self) -> Self {
        Self { read: self.read | other.read }
    }
}

/// A vector instruction's write to EXEC can overtake an earlier read by any other unit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ExecReadThenVectorWrite {
    is_being_read: bool,
}

impl Hazard for ExecReadThenVectorWrite {
    fn padding(&self, inst: &MachineInst, _: WaveSize) -> Option<MachineInst> {
        let is_hit = self.is_being_read && (is_vector_alu(inst) && writes_exec(inst) || leaves_function(inst.op));
        is_hit.then(|| DependencyCounters::SCALAR_RESULTS.wait())
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        self.is_being_read = match is_vector_alu(inst) {
            true => self.is_being_read && !inst.op.info().dst.contains(&OperandType::LaneMask),
            false if drains(inst, DependencyCounters::SCALAR_RESULTS) => false,
            false => self.is_being_read || is_lane_memory(inst) || scalars_read(inst, wave) & EXEC != 0,
        };
    }

    fn either(self, other: Self) -> Self {
        Self { is_being_read: self.is_being_read || other.is_being_read }
    }
}

/// In wave64, a register that was read as a lane mask and then written can be read back with its old value.
///
/// The wait goes before the read and not after the write, so one serves several writes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct MaskReadThenWrite {
    read_as_mask: Scalars,
    written_by_scalar: Scalars,
    written_by_vector: Scalars,
}

impl MaskReadThenWrite {
    const WATCHED: Scalars = ((1 << Operand::SGPR_COUNT) - 1) | VCC;

    fn mask_read(inst: &MachineInst, wave: WaveSize) -> Scalars {
        let info = inst.op.info();
        match info.src[2] {
            OperandType::LaneMask => Span::of_source(inst, 2, wave).scalars() & Self::WATCHED,
            _ if info.flags.contains(OpFlags::READS_VCC) => VCC,
            _ => 0,
        }
    }
}

impl Hazard for MaskReadThenWrite {
    // No wait ends a mask read, so other functions may have left any register in that state.
    const AFTER_OTHER_FUNCTION: Option<Self> =
        Some(Self { read_as_mask: Self::WATCHED, written_by_scalar: 0, written_by_vector: 0 });

    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        if self.written_by_scalar | self.written_by_vector == 0 {
            return None;
        }
        let read = if leaves_function(inst.op) { Self::WATCHED } else { scalars_read(inst, wave) };
        if read & (self.written_by_scalar | self.written_by_vector) == 0 {
            return None;
        }
        let mut counters = DependencyCounters::empty();
        counters.set(DependencyCounters::SCALAR_RESULTS, self.written_by_scalar != 0);
        counters.set(DependencyCounters::VECTOR_VCC_RESULTS, self.written_by_vector & VCC != 0);
        counters.set(DependencyCounters::VECTOR_SCALAR_RESULTS, self.written_by_vector & !VCC != 0);
        Some(counters.wait())
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        if inst.op == Op::s_waitcnt_depctr {
            let unless_drained = |counters, registers: Scalars| if drains(inst, counters) { 0 } else { registers };
            self.written_by_scalar = unless_drained(DependencyCounters::SCALAR_RESULTS, self.written_by_scalar);
            self.written_by_vector =
                unless_drained(DependencyCounters::VECTOR_VCC_RESULTS, self.written_by_vector & VCC)
                    | unless_drained(DependencyCounters::VECTOR_SCALAR_RESULTS, self.written_by_vector & !VCC);
            return;
        }
        let written = scalars_written(inst, wave) & self.read_as_mask;
        if is_vector_alu(inst) {
            self.written_by_vector |= written;
            self.read_as_mask |= Self::mask_read(inst, wave);
        } else if inst.op.info().format != Format::Smem {
            self.written_by_scalar |= written;
            // A write relative to M0 reaches only one of the registers that it might.
            if !inst.op.info().flags.contains(OpFlags::READS_M0) {
                self.read_as_mask &= !written;
            }
        }
    }

    fn either(self, other: Self) -> Self {
        Self {
            read_as_mask: self.read_as_mask | other.read_as_mask,
            written_by_scalar: self.written_by_scalar | other.written_by_scalar,
            written_by_vector: self.written_by_vector | other.written_by_vector,
        }
    }
}
