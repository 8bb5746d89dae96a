//! Hazards in which a scalar register is read back with the value that it had before its last write.
//!
//! A wait goes before the read and not after the write, so one serves several writes.

use super::{Hazard, is_vector_alu, leaves_function};
use crate::finish::registers::{Scalars, Span, VCC, scalars_read, scalars_written};
use crate::isa::{DependencyCounters, Format, MachineInst, Op, OpFlags, Operand, OperandType};
use crate::target::WaveSize;

/// The writes that may not have landed, by the unit that made them.
#[derive(Clone, Copy, Default, PartialEq)]
struct Unsettled {
    by_scalar: Scalars,
    by_vector: Scalars,
}

impl Unsettled {
    const NONE: Self = Self { by_scalar: 0, by_vector: 0 };

    fn all(self) -> Scalars {
        self.by_scalar | self.by_vector
    }

    fn among(self, registers: Scalars) -> Self {
        Self { by_scalar: self.by_scalar & registers, by_vector: self.by_vector & registers }
    }

    fn wait(self) -> Option<MachineInst> {
        let mut counters = DependencyCounters::empty();
        counters.set(DependencyCounters::SCALAR_RESULTS, self.by_scalar != 0);
        counters.set(DependencyCounters::VECTOR_VCC_RESULTS, self.by_vector & VCC != 0);
        counters.set(DependencyCounters::VECTOR_SCALAR_RESULTS, self.by_vector & !VCC != 0);
        (!counters.is_empty()).then(|| counters.wait())
    }

    fn after(self, wait: &MachineInst) -> Self {
        let left = |counters: DependencyCounters, written| if counters.are_drained_by(wait) { 0 } else { written };
        Self {
            by_scalar: left(DependencyCounters::SCALAR_RESULTS, self.by_scalar),
            by_vector: left(DependencyCounters::VECTOR_VCC_RESULTS, self.by_vector & VCC)
                | left(DependencyCounters::VECTOR_SCALAR_RESULTS, self.by_vector & !VCC),
        }
    }

    fn either(self, other: Self) -> Self {
        Self { by_scalar: self.by_scalar | other.by_scalar, by_vector: self.by_vector | other.by_vector }
    }
}

/// In RDNA 3's wave64, after a read as a lane mask.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct MaskReadThenWrite {
    read_as_mask: Scalars,
    written: Unsettled,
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
    const AFTER_OTHER_FUNCTION: Option<Self> = Some(Self { read_as_mask: Self::WATCHED, written: Unsettled::NONE });

    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        let written = self.written.all();
        let is_hit = written != 0 && (leaves_function(inst.op) || scalars_read(inst, wave) & written != 0);
        if is_hit { self.written.wait() } else { None }
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        if inst.op == Op::s_waitcnt_depctr {
            self.written = self.written.after(inst);
            return;
        }
        let written = scalars_written(inst, wave) & self.read_as_mask;
        if is_vector_alu(inst) {
            self.written.by_vector |= written;
            self.read_as_mask |= Self::mask_read(inst, wave);
        } else if inst.op.info().format != Format::Smem {
            self.written.by_scalar |= written;
            // A write relative to M0 reaches only one of the registers that it might.
            if !inst.op.info().flags.contains(OpFlags::READS_M0) {
                self.read_as_mask &= !written;
            }
        }
    }

    fn either(self, other: Self) -> Self {
        Self { read_as_mask: self.read_as_mask | other.read_as_mask, written: self.written.either(other.written) }
    }
}

/// On RDNA 4, after any read by a vector instruction of either register of an aligned pair, however long ago.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct VectorReadThenWrite {
    read_by_vector: Scalars,
    written: Unsettled,
}

impl VectorReadThenWrite {
    const WATCHED: Scalars = (1 << Operand::M0.0) - 1;
    const EVEN: Scalars = Scalars::MAX / 3;

    fn whole_pairs(registers: Scalars) -> Scalars {
        let even = (registers | registers >> 1) & Self::EVEN;
        even | even << 1
    }
}

impl Hazard for VectorReadThenWrite {
    const AFTER_OTHER_FUNCTION: Option<Self> = Some(Self { read_by_vector: Self::WATCHED, written: Unsettled::NONE });

    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        match inst.op.info().format {
            _ if self.written.all() == 0 => None,
            _ if leaves_function(inst.op) => self.written.wait(),
            format if format.is_vector_alu() => self.written.among(scalars_read(inst, wave)).wait(),
            // The scalar unit waits for vector results by itself.
            format if format.is_scalar_alu() => {
                Unsettled { by_vector: 0, ..self.written }.among(scalars_read(inst, wave)).wait()
            }
            _ => None,
        }
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        match inst.op.info().format {
            format if format.is_vector_alu() => {
                self.read_by_vector |= Self::whole_pairs(scalars_read(inst, wave) & Self::WATCHED);
                self.written.by_vector |= scalars_written(inst, wave) & self.read_by_vector;
            }
            Format::Smem | Format::Mubuf | Format::Mimg => self.written = Unsettled::NONE,
            _ if inst.op == Op::s_waitcnt_depctr => self.written = self.written.after(inst),
            format if format.is_scalar_alu() || format == Format::Pseudo => {
                if self.written.by_vector != 0 {
                    self.written.by_vector &= !scalars_read(inst, wave);
                }
                self.written.by_scalar |= scalars_written(inst, wave) & self.read_by_vector;
            }
            _ => {}
        }
    }

    fn either(self, other: Self) -> Self {
        Self { read_by_vector: self.read_by_vector | other.read_by_vector, written: self.written.either(other.written) }
    }
}

/// On GCN, only a write to the whole of VCC updates the flag that says it is zero.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct StaleVccz {
    is_stale: bool,
}

impl Hazard for StaleVccz {
    const AFTER_OTHER_FUNCTION: Option<Self> = Some(Self { is_stale: true });

    fn involves(op: Op) -> bool {
        matches!(op, Op::s_cbranch_vccz | Op::s_cbranch_vccnz)
    }

    fn padding(&self, inst: &MachineInst, _: WaveSize) -> Option<MachineInst> {
        let is_hit = self.is_stale && Self::involves(inst.op);
        is_hit.then(|| MachineInst::new(Op::s_mov_b64, &[Operand::VCC], &[Operand::VCC]))
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        match scalars_written(inst, wave) & VCC {
            0 => {}
            written => self.is_stale = written != VCC || inst.op == Op::load_address,
        }
    }

    fn either(self, other: Self) -> Self {
        Self { is_stale: self.is_stale || other.is_stale }
    }
}
