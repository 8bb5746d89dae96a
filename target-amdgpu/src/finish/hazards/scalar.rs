//! Hazards in which a scalar register is overwritten while another unit still reads it.

use super::{Hazard, is_lane_memory, is_vector_alu, leaves_function};
use crate::finish::registers::{EXEC, Scalars, scalars_read, scalars_written, writes_exec};
use crate::isa::{DependencyCounters, Format, MachineInst, Op, Operand, OperandType, WaitCounts};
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
        if is_vector_alu(inst) || is_full_wait || DependencyCounters::MEMORY_SOURCES.are_drained_by(inst) {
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
            false if DependencyCounters::SCALAR_RESULTS.are_drained_by(inst) => false,
            false => self.is_being_read || is_lane_memory(inst) || scalars_read(inst, wave) & EXEC != 0,
        };
    }

    fn either(self, other: Self) -> Self {
        Self { is_being_read: self.is_being_read || other.is_being_read }
    }
}
