//! Rules that an instruction breaks by its operands alone, checked once when it is decoded.
//!
//! The decoder has already refused what no kernel may contain, such as a misaligned tuple, too many values on the
//! constant bus, or a dual-issue pair whose halves share a register bank.

use comber_target_amdgpu::isa::{Format, MachineInst, Op, OpFlags};
use comber_target_amdgpu::target::{Target, WaveSize};

use super::Hazards;
use crate::program::Footprint;
use crate::rules::Rules;
use crate::{Fault, FaultKind};

pub(crate) fn check(inst: &MachineInst, footprint: &Footprint, target: &Target, vgpr_count: u32) -> Result<(), Fault> {
    let registers = footprint.vector_reads.iter().chain(&footprint.vector_writes);
    if let Some(beyond) = registers.map(|register| register.index()).find(|&index| index >= vgpr_count as usize) {
        let message = format!("v{beyond} is beyond the {vgpr_count} vector registers that the descriptor allocates");
        return Err(Fault::new(FaultKind::RegisterOutOfRange, message));
    }
    check_faulty_encodings(inst, target.wave, Rules::of(target).hazards)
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
