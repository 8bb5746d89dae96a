//! Pairs nearby independent vector instructions, so that RDNA 3 issues them as one.
//!
//! One walk records where each register was last read and written. That tells at once whether an instruction
//! can rise to an earlier candidate, or the candidate sink to it.
//!
//! Needs shortened instructions, and must run before waits and hazards. Within a pair, X never writes what Y
//! reads, so later passes may treat the halves as two instructions in order.

use super::edits::{self, Edit};
use super::registers::{REGISTER_NUMBERS, for_each_read, for_each_write, reads_any, writes_exec};
use crate::isa::{self, Encoding, Format, MachineInst, OpFlags};
use crate::listing::Listing;
use crate::target::{Target, WaveSize};
use smallvec::SmallVec;

/// How far an instruction may move.
const WINDOW: usize = 16;
/// How many unpaired instructions are tried as partners.
const CANDIDATES: usize = 6;
const WAVE: WaveSize = WaveSize::Wave32;

pub(super) fn pair(listing: &mut Listing, target: &Target) {
    debug_assert!(target.has_dual_issue());
    let mut pairing = Pairing {
        last_read: [0; REGISTER_NUMBERS],
        last_written: [0; REGISTER_NUMBERS],
        last_load: 0,
        candidates: SmallVec::new(),
        edits: Vec::new(),
    };
    for block in 0..listing.block_starts.len() {
        pairing.candidates.clear();
        listing.block_range(block).for_each(|index| pairing.visit(&mut listing.insts, index));
    }
    pairing.edits.sort_unstable_by_key(|edit| edit.at);
    edits::apply(listing, &pairing.edits);
}

/// A time is an instruction's index plus one, so that zero means never.
struct Pairing {
    last_read: [u32; REGISTER_NUMBERS],
    last_written: [u32; REGISTER_NUMBERS],
    last_load: u32,
    candidates: SmallVec<[usize; CANDIDATES]>,
    edits: Vec<Edit>,
}

const fn time(index: usize) -> u32 {
    index as u32 + 1
}

impl Pairing {
    fn visit(&mut self, insts: &mut [MachineInst], index: usize) {
        let inst = insts[index];
        if inst.encoding == Encoding::Native && inst.op.dual_opcode().is_some() {
            if self.pair_with_candidate(insts, index) {
                return;
            }
            if self.candidates.len() == CANDIDATES {
                self.candidates.remove(0);
            }
            self.candidates.push(index);
        } else if is_fence(&inst) {
            self.candidates.clear();
        } else if inst.op.info().flags.contains(OpFlags::LOAD) {
            self.last_load = time(index);
        }
        // Only what comes after a candidate can stand in its way.
        if !self.candidates.is_empty() {
            self.record(&inst, index);
        }
    }

    fn record(&mut self, inst: &MachineInst, index: usize) {
        let note = |times: &mut [u32]| times.iter_mut().for_each(|last| *last = time(index).max(*last));
        for_each_read(inst, WAVE, |span| note(&mut self.last_read[span.numbers()]));
        for_each_write(inst, WAVE, |span| note(&mut self.last_written[span.numbers()]));
    }

    fn pair_with_candidate(&mut self, insts: &mut [MachineInst], later: usize) -> bool {
        self.candidates.retain(|&mut earlier| later - earlier <= WINDOW);
        for slot in 0..self.candidates.len() {
            let earlier = self.candidates[slot];
            let (first, second) = (insts[earlier], insts[later]);
            if (first.dst[0].0 ^ second.dst[0].0) & 1 == 0 || second.src.contains(&first.dst[0]) {
                continue;
            }
            // Rising above a load might put a wait before that load.
            let (stays, moves) = if self.last_load < time(earlier) && self.is_undisturbed_since(&second, earlier) {
                (earlier, later)
            } else if self.is_undisturbed_since(&first, earlier) {
                (later, earlier)
            } else {
                continue;
            };
            let Some((x, y)) = halves(first, second) else { continue };
            self.record(&x, stays);
            self.record(&y, stays);
            insts[stays] = y;
            self.edits.extend([Edit { at: stays as u32, inserted: Some(x) }, Edit::remove(moves)]);
            self.candidates.remove(slot);
            return true;
        }
        false
    }

    /// Whether nothing after `index` has written an operand of `inst`, or read its result's register.
    fn is_undisturbed_since(&self, inst: &MachineInst, index: usize) -> bool {
        let result = usize::from(inst.dst[0].0);
        self.last_read[result].max(self.last_written[result]) <= time(index)
            && !reads_any(inst, WAVE, |span| self.last_written[span.numbers()].iter().any(|&last| last > time(index)))
    }
}

/// No vector instruction may cross one that changes EXEC or the float mode, waits, or leaves.
fn is_fence(inst: &MachineInst) -> bool {
    let format = inst.op.info().format;
    (format.is_scalar_alu() || format == Format::Pseudo) && !inst.op.is_scalar_arithmetic() || writes_exec(inst)
}

/// The X and Y of a legal pair, exchanging sources where that avoids a shared register bank.
fn halves(first: MachineInst, second: MachineInst) -> Option<(MachineInst, MachineInst)> {
    let (mut x, mut y) = if first.op.can_be_dual_x() {
        (first, second)
    } else if second.op.can_be_dual_x() && !first.src.contains(&second.dst[0]) {
        (second, first)
    } else {
        return None;
    };
    (x.encoding, y.encoding) = (Encoding::DualX, Encoding::DualY);
    let fitting = |x: MachineInst, y: MachineInst| isa::operands_fit_one_pair(&x, &y).then_some((x, y));
    fitting(x, y).or_else(|| fitting(x, commuted(y)?)).or_else(|| fitting(commuted(x)?, y))
}

fn commuted(mut half: MachineInst) -> Option<MachineInst> {
    (half.src[0].is_vgpr() && half.swap_sources()).then_some(half)
}
