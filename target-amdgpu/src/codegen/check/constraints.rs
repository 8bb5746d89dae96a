//! What the registers of one instruction must satisfy, whatever they hold.

use super::Bank;
use super::pairing::{Dword, Operands};
use super::proof::Place;
use crate::codegen::mir::{Constraints, FIRST_SOURCE, Inst, Kind};
use crate::isa::MachineInst;
use crate::target::WaveSize;

/// The registers that the hardware takes a slot to cover.
pub fn width(inst: &MachineInst, slot: usize, wave: WaveSize) -> u32 {
    if slot < FIRST_SOURCE { inst.dst_dwords(slot, wave) } else { inst.src_dwords(slot - FIRST_SOURCE, wave) }
}

pub fn check(
    original: &Inst,
    allocated: &Inst,
    operands: &Operands,
    bank: Bank,
    wave: WaveSize,
) -> Result<(), &'static str> {
    let is_virtual = |dword: &Dword| matches!(dword.before, Place::Virtual(_));
    for dwords in operands.iter().filter(|dwords| dwords.iter().any(is_virtual)) {
        let is_fixed = matches!(original.kind, Kind::Entry | Kind::Call | Kind::Return) && dwords[0].register.is_vgpr();
        if !is_fixed && !dwords.iter().all(|dword| bank.permits(dword.register)) {
            return Err("has a register that is not the allocator's to give");
        }
        let alignment = dwords.len().next_power_of_two().min(4) as u16;
        if !dwords[0].register.is_per_lane() && !dwords[0].register.0.is_multiple_of(alignment) {
            return Err("has a misaligned run of scalar registers");
        }
    }
    // The width of a vector address depends on the scalar one, so it is known only once both banks are allocated.
    let is_too_wide = |slot| (1..width(&allocated.machine, slot, wave) as usize).contains(&original.slot(slot).len());
    if matches!(bank, Bank::Scalar(_)) && original.kind == Kind::Machine && (0..operands.len()).any(is_too_wide) {
        return Err("has an operand that is wider than its virtual registers");
    }
    let overlap = |first: usize, second: usize| {
        operands[first].iter().any(|dword| operands[second].iter().any(|other| dword.register == other.register))
    };
    let (tied, start) = (original.tied_slot(), |slot: usize| operands[slot].first().map(|dword| dword.register));
    let overwrites_source = |source: usize| Some(source) != tied && (overlap(0, source) || overlap(1, source));
    if overlap(0, 1) {
        Err("has two results in one register")
    } else if tied.is_some_and(|tied| start(0).is_some() && start(tied) != start(0)) {
        Err("has its result apart from the source that it is tied to")
    } else if original.constraints.contains(Constraints::EARLY_CLOBBER)
        && (FIRST_SOURCE..operands.len()).any(overwrites_source)
    {
        Err("has a result that overwrites a source too early")
    } else {
        Ok(())
    }
}
