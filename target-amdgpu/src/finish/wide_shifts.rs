//! Keeps the amount of a 64-bit shift out of a wave's last vector register, from which CDNA 2 reads it wrongly.
//!
//! The amount changes places with a low register for that one instruction. Must run before waits and hazards.

use super::edits::{self, Edit};
use super::registers::{Span, for_each_read, for_each_write};
use crate::isa::{MachineInst, Op, Operand};
use crate::listing::Listing;
use crate::target::WaveSize;

/// Vector registers are given out in blocks of this many.
const BLOCK: u16 = 8;
const WAVE: WaveSize = WaveSize::Wave64;

pub(super) fn move_amounts(listing: &mut Listing) {
    let ends_block = |inst: &MachineInst| {
        matches!(inst.op, Op::v_lshlrev_b64 | Op::v_lshrrev_b64 | Op::v_ashrrev_i64)
            && inst.src[0].is_vgpr()
            && inst.src[0].0 % BLOCK == BLOCK - 1
    };
    if !listing.insts.iter().any(ends_block) {
        return;
    }
    let last = last_vgpr(&listing.insts);
    let mut edits = Vec::new();
    for (index, shift) in listing.insts.iter().enumerate().filter(|(_, inst)| ends_block(inst) && inst.src[0] == last) {
        let (swaps, renamed) = with_low_amount(shift);
        let sequence = swaps.iter().chain([&renamed]).chain(&swaps);
        edits.extend(sequence.map(|&inst| Edit::before(&listing.insts, index, inst)));
        edits.push(Edit::remove(index));
    }
    edits::apply(listing, &edits);
}

fn last_vgpr(insts: &[MachineInst]) -> Operand {
    let mut last = 0;
    let mut include = |span: Span| {
        let end = span.numbers().last().map(|slot| Operand(slot as u16));
        last = last.max(end.filter(|register| register.is_vgpr()).map_or(0, |register| register.0));
    };
    for inst in insts {
        for_each_read(inst, WAVE, &mut include);
        for_each_write(inst, WAVE, &mut include);
    }
    Operand(last)
}

/// The exchanges that go before and after the shift, and the shift between them.
fn with_low_amount(shift: &MachineInst) -> (Vec<MachineInst>, MachineInst) {
    // Ranges start at even registers, so the amount is the second of a pair and two of these are taken at most.
    let (pair, others) = (Operand(shift.src[0].0 - 1), [shift.dst[0], shift.src[1]]);
    let low = [0, 2].map(Operand::vgpr).into_iter().find(|low| !others.contains(low)).unwrap_or(Operand::vgpr(4));
    let halves = u16::from(!others.contains(&pair))..2;
    let swaps = halves.map(|half| MachineInst::new(Op::v_swap_b32, &[low.offset(half)], &[pair.offset(half)]));
    let mut renamed = *shift;
    renamed.src[0] = low.offset(1);
    for operand in [&mut renamed.dst[0], &mut renamed.src[1]].into_iter().filter(|operand| **operand == pair) {
        *operand = low;
    }
    (swaps.collect(), renamed)
}
