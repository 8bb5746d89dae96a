//! Pairs nearby independent vector instructions, so that RDNA 3 and 4 issue them as one.
//!
//! One walk records where each register was last read and written. That tells at once whether an instruction
//! can rise to an earlier candidate, or the candidate sink to it.
//!
//! Needs shortened instructions, and must run before waits and hazards. Within a pair, X never writes what Y
//! reads, so later passes may treat the halves as two instructions in order.

use super::edits::{self, Edit};
use super::registers::{SLOTS, for_each_slot_read, for_each_slot_written, slot, writes_exec};
use crate::isa::{self, Encoding, Format, MachineInst, OpFlags};
use crate::listing::Listing;
use crate::target::{Target, WaveSize};

/// How far an instruction may move.
const WINDOW: usize = 16;
/// How many unpaired instructions are tried as partners.
const CANDIDATES: usize = 4;
const TAKEN: usize = usize::MAX;
const WAVE: WaveSize = WaveSize::Wave32;

pub(super) fn pair(listing: &mut Listing, target: &Target) {
    let mut pairing = Pairing {
        target: *target,
        last_read: [0; SLOTS],
        last_written: [0; SLOTS],
        last_load: 0,
        candidates: [[TAKEN; CANDIDATES]; 2],
        floor: 0,
        horizon: 0,
        edits: edits::reserved_for(listing),
    };
    for block in 0..listing.block_starts.len() {
        pairing.floor = listing.block_range(block).start;
        listing.block_range(block).for_each(|index| pairing.visit(&mut listing.insts, index));
    }
    pairing.edits.sort_unstable_by_key(|edit| edit.at);
    edits::apply(listing, &pairing.edits);
}

/// A time is an instruction's index plus one, so that zero means never.
struct Pairing {
    target: Target,
    last_read: [u32; SLOTS],
    last_written: [u32; SLOTS],
    last_load: u32,
    /// The latest unpaired instructions, oldest first, by the parity of their result: a pair needs one of each.
    candidates: [[usize; CANDIDATES]; 2],
    /// No candidate before this index counts, and none reaches beyond the horizon.
    floor: usize,
    horizon: usize,
    edits: Vec<Edit>,
}

const fn time(index: usize) -> u32 {
    index as u32 + 1
}

impl Pairing {
    fn visit(&mut self, insts: &mut [MachineInst], index: usize) {
        let inst = &insts[index];
        if inst.encoding == Encoding::Native && inst.op.dual_opcode().is_some() {
            let parity = usize::from(inst.dst[0].0 & 1);
            // Beyond the horizon there is no candidate.
            if index <= self.horizon && self.pair_with_candidate(insts, index) {
                return;
            }
            let candidates = &mut self.candidates[parity];
            candidates.copy_within(1.., 0);
            candidates[CANDIDATES - 1] = index;
            self.horizon = index + WINDOW;
        } else if is_fence(inst) {
            (self.floor, self.horizon) = (index, 0);
        } else if inst.op.info().flags.contains(OpFlags::LOAD) {
            self.last_load = time(index);
        }
        // Only what comes after a candidate can stand in its way.
        if index < self.horizon {
            self.record(&insts[index], index);
        }
    }

    fn record(&mut self, inst: &MachineInst, index: usize) {
        for_each_slot_read(inst, WAVE, |slot| self.last_read[slot] = self.last_read[slot].max(time(index)));
        for_each_slot_written(inst, WAVE, |slot| self.last_written[slot] = self.last_written[slot].max(time(index)));
    }

    fn pair_with_candidate(&mut self, insts: &mut [MachineInst], later: usize) -> bool {
        let second = insts[later];
        let reachable = self.floor.max(later.saturating_sub(WINDOW))..later;
        // Rising above a load might put a wait before that load.
        let ceiling = self.last_conflict(&second).max(self.last_load);
        let parity = usize::from(second.dst[0].0 & 1);
        for (position, earlier) in self.candidates[1 - parity].into_iter().enumerate() {
            if !reachable.contains(&earlier) {
                continue;
            }
            let first = insts[earlier];
            let (stays, moves) = if second.src.contains(&first.dst[0]) {
                continue;
            } else if ceiling <= time(earlier) {
                (earlier, later)
            } else if self.last_conflict(&first) <= time(earlier) {
                (later, earlier)
            } else {
                continue;
            };
            let Some((x, y)) = halves(first, second, &self.target) else { continue };
            self.record(&x, stays);
            self.record(&y, stays);
            insts[stays] = y;
            self.edits.extend([Edit { at: stays as u32, inserted: Some(x) }, Edit::remove(moves)]);
            self.candidates[1 - parity][position] = TAKEN;
            return true;
        }
        false
    }

    /// When an operand of a candidate was last written, or its result's register read.
    fn last_conflict(&self, candidate: &MachineInst) -> u32 {
        let [result, first, second, third] =
            [candidate.dst[0], candidate.src[0], candidate.src[1], candidate.src[2]].map(slot);
        let written = &self.last_written;
        self.last_read[result].max(written[result]).max(written[first]).max(written[second]).max(written[third])
    }
}

/// No vector instruction may cross one that changes EXEC or the float mode, waits, or leaves.
fn is_fence(inst: &MachineInst) -> bool {
    let format = inst.op.info().format;
    (!inst.op.is_arithmetic() & (format.is_scalar_alu() | (format == Format::Pseudo))) | writes_exec(inst)
}

/// The X and Y of a legal pair, exchanging sources where that avoids a shared register bank.
fn halves(first: MachineInst, second: MachineInst, target: &Target) -> Option<(MachineInst, MachineInst)> {
    let (mut x, mut y) = if first.op.can_be_dual_x() {
        (first, second)
    } else if second.op.can_be_dual_x() && !first.src.contains(&second.dst[0]) {
        (second, first)
    } else {
        return None;
    };
    (x.encoding, y.encoding) = (Encoding::DualX, Encoding::DualY);
    let fitting = |x: MachineInst, y: MachineInst| isa::operands_fit_one_pair(&x, &y, target).then_some((x, y));
    fitting(x, y).or_else(|| fitting(x, commuted(y)?)).or_else(|| fitting(commuted(x)?, y))
}

fn commuted(mut half: MachineInst) -> Option<MachineInst> {
    (half.src[0].is_vgpr() && half.swap_sources()).then_some(half)
}
