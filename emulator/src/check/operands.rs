//! Rules that an instruction breaks by its operands alone, checked once when it is decoded.
//!
//! The decoder has already refused what no kernel may contain, such as a misaligned tuple, too many values on the
//! constant bus, or a dual-issue pair whose halves share a register bank.

use comber_target_amdgpu::isa::{Format, MachineInst, Op, OpFlags, Operand};
use comber_target_amdgpu::target::WaveSize;

use super::Hazards;
use crate::program::{Footprint, scalar_set};
use crate::registers::{Allocation, FIRST_ACCUMULATOR, vgpr_name};
use crate::{Fault, FaultKind};

/// GCN's special registers, each with how many of a wave's last scalar registers it and those after it take.
const SPECIAL_SCALARS: [(Operand, u32); 3] = [(Operand::FLAT_SCRATCH, 6), (Operand::XNACK_MASK, 4), (Operand::VCC, 2)];

pub(crate) struct OperandChecker {
    pub allocation: Allocation,
    hazards: Hazards,
    /// Those that any instruction so far has named.
    scalars: u128,
}

impl OperandChecker {
    pub fn new(allocation: Allocation, hazards: Hazards) -> Self {
        Self { allocation, hazards, scalars: 0 }
    }

    pub fn check(&mut self, inst: &MachineInst, footprint: &Footprint, wave: WaveSize) -> Result<(), Fault> {
        for register in footprint.vector_reads.iter().chain(&footprint.vector_writes) {
            let (first, count, kind) = match register.index() {
                ..FIRST_ACCUMULATOR => (0, self.allocation.vectors, "vector"),
                _ => (FIRST_ACCUMULATOR, self.allocation.accumulators, "accumulation"),
            };
            if register.index() >= first + count as usize {
                return Err(beyond(&vgpr_name(register.index()), count, kind));
            }
        }
        self.scalars |= footprint.scalar_reads | footprint.scalar_writes;
        self.check_scalar_count()?;
        self.check_shift(inst)?;
        check_faulty_encodings(inst, wave, self.hazards)
    }

    pub fn index_out_of_range(&self, index: u32) -> Fault {
        beyond(&format!("index {index}"), self.allocation.vectors, "vector")
    }

    fn check_scalar_count(&self) -> Result<(), Fault> {
        let Some(allocated) = self.allocation.scalars else { return Ok(()) };
        let special = SPECIAL_SCALARS.iter().find(|&&(first, _)| self.scalars & scalar_set(first, 2) != 0);
        let count = allocated - special.map_or(0, |&(_, taken)| taken);
        match (self.scalars & ((1 << Operand::FLAT_SCRATCH.0) - 1)).checked_ilog2() {
            Some(highest) if highest >= count => Err(beyond(&format!("s{highest}"), count, "general scalar")),
            _ => Ok(()),
        }
    }

    /// Such a shift reads its amount as a pair, and a pair that runs out of the wave's registers reads as `v0`.
    fn check_shift(&self, inst: &MachineInst) -> Result<(), Fault> {
        let Allocation { vectors, accumulators, .. } = self.allocation;
        if self.hazards.contains(Hazards::SHIFT_BY_LAST_REGISTER)
            && matches!(inst.op, Op::v_lshlrev_b64 | Op::v_lshrrev_b64 | Op::v_ashrrev_i64)
            && (inst.src[0], accumulators) == (Operand::vgpr(vectors as u16 - 1), 0)
        {
            return Err(Fault::new(FaultKind::Hazard, "this chip cannot shift 64 bits by the wave's last register"));
        }
        Ok(())
    }
}

fn beyond(what: &str, count: u32, kind: &str) -> Fault {
    let message = format!("{what} is beyond the {count} {kind} registers that the descriptor allocates");
    Fault::new(FaultKind::RegisterOutOfRange, message)
}

fn check_faulty_encodings(inst: &MachineInst, wave: WaveSize, hazards: Hazards) -> Result<(), Fault> {
    let info = inst.op.info();
    let is_branch = info.format == Format::Sopp && info.flags.contains(OpFlags::BRANCH);
    if hazards.contains(Hazards::BRANCH_OFFSET_3F) && is_branch && inst.imm == 0x3f {
        return Err(Fault::new(FaultKind::Hazard, "this chip cannot branch by an offset of 0x3f"));
    }
    let overlaps_result = |index: usize| {
        let (source, result) = (u32::from(inst.src[index].0), u32::from(inst.dst[0].0));
        source < result + inst.dst_dwords(0, wave) && result < source + inst.src_dwords(index, wave)
    };
    if hazards.contains(Hazards::WIDE_MULTIPLY_OVERLAP)
        && matches!(inst.op, Op::v_mad_u64_u32 | Op::v_mad_i64_i32)
        && (0..2).any(overlaps_result)
    {
        return Err(Fault::new(FaultKind::Hazard, "on this chip the result must not overlap a factor"));
    }
    Ok(())
}
