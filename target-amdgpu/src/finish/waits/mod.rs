//! Waits for each load before its registers are touched, and for what the memory model asks.
//!
//! The hardware counts accesses in flight, and a wait names how many may be left. The scoreboard works out those
//! counts; this file decides which instructions need them, and merges waits that are close.
//!
//! Replaces `wait_for`. Run it after the last pass that reorders instructions.

mod counters;
mod in_flight;
mod scoreboard;

use super::edits::Edit;
use super::flow::{self, ForwardPass};
use super::registers::{LDS_SLOT, Span, for_each_slot_read, for_each_slot_written};
use crate::isa::{InstFlags, MachineInst, Op, OpFlags, OpTraits, Operand};
use crate::listing::{Listing, Pending};
use crate::target::{Features, Target};
use counters::{Combined, Counters, NO_WAIT, Split, Wait};
use in_flight::InFlight;
use scoreboard::{Outstanding, Scoreboard};
use std::ops::Range;

/// A wait this many instructions back is made stronger, in place of adding another.
const MERGE_DISTANCE: usize = 12;
/// The counter of vector memory loads.
const LOADS: usize = 0;

pub(super) fn insert(listing: &mut Listing, target: &Target, optimise: bool) {
    match target.has(Features::SPLIT_COUNTERS) {
        true => insert_for(Split, listing, target, optimise),
        false => insert_for(Combined::new(target), listing, target, optimise),
    }
}

fn insert_for<const N: usize>(counters: impl Counters<N>, listing: &mut Listing, target: &Target, optimise: bool) {
    let mut on_entry = Outstanding::default();
    on_entry.kinds.set(InFlight::STORES, !listing.is_entry);
    let pass = Waits {
        target,
        is_entry: listing.is_entry,
        merge_distance: if optimise { MERGE_DISTANCE } else { 0 },
        board: Scoreboard::new(counters.counted_by()),
        counters,
        last_wait: None,
    };
    flow::run(listing, pass, on_entry);
}

/// The last wait, while no load has been issued since.
struct LastWait<const N: usize> {
    wait: Wait<N>,
    edits: Range<usize>,
    /// The index of the first instruction after it.
    next: usize,
    issued: [u32; N],
}

struct Waits<'a, C, const N: usize> {
    target: &'a Target,
    is_entry: bool,
    merge_distance: usize,
    counters: C,
    board: Scoreboard<N>,
    last_wait: Option<LastWait<N>>,
}

/// The instruction that is being looked at, and where changes to it go.
struct Site<'a> {
    insts: &'a [MachineInst],
    index: usize,
    edits: &'a mut Vec<Edit>,
}

impl Site<'_> {
    fn before(&self, inserted: MachineInst) -> Edit {
        Edit::before(self.insts, self.index, inserted)
    }
}

impl<C: Counters<N>, const N: usize> ForwardPass for Waits<'_, C, N> {
    type State = Outstanding<N>;

    fn enter(&mut self, state: &Outstanding<N>) {
        self.board.enter(state);
        self.last_wait = None;
    }

    #[inline]
    fn step(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let (inst, site) = (&insts[index], &mut Site { insts, index, edits });
        if index == 0 && !self.is_entry {
            self.start_wait(Wait::FOR_EVERYTHING, site);
            self.board.settle([0; N]);
        }
        let is_arithmetic = inst.op.is_arithmetic();
        let started = if is_arithmetic { InFlight::empty() } else { InFlight::started_by(inst) };
        if self.board.awaits_any_register() {
            let newest = self.newest_loads_touched(inst, started);
            if self.board.is_in_flight(newest) {
                self.wait(self.board.counts_for(newest, self.counters.weakest()), site);
            }
        }
        if !started.is_empty() {
            self.issue(inst, started, site);
        } else if !is_arithmetic {
            self.control(inst, site);
        }
    }

    #[inline]
    fn idle_until(&self) -> Option<OpTraits> {
        (!self.board.awaits_any_register()).then_some(OpTraits::NOT_ARITHMETIC)
    }

    fn flow_into(&mut self, state: &mut Outstanding<N>) -> bool {
        self.board.flow_into(state)
    }
}

impl<C: Counters<N>, const N: usize> Waits<'_, C, N> {
    /// For each counter, the last load into a register that `inst` must not touch too early.
    #[inline]
    fn newest_loads_touched(&self, inst: &MachineInst, started: InFlight) -> [u32; N] {
        let (board, mut read, mut written) = (&self.board, [0; N], [0; N]);
        for_each_slot_read(inst, self.target.wave, |slot| board.include(&mut read, slot));
        for_each_slot_written(inst, self.target.wave, |slot| board.include(&mut written, slot));
        if inst.op.is_relative_branch() {
            // Its long form overwrites VCC.
            Span::new(Operand::VCC, 2).numbers().for_each(|slot| board.include(&mut written, slot));
        }
        if started.intersects(InFlight::ANY_LDS) {
            board.include(&mut read, LDS_SLOT);
        } else if C::WRITES_IN_ORDER && self.keeps_order(started) {
            written[LOADS] = 0;
        }
        std::array::from_fn(|counter| read[counter].max(written[counter]))
    }

    /// Whether an access writes its registers after the vector memory loads that are in flight.
    #[inline]
    fn keeps_order(&self, started: InFlight) -> bool {
        let may_overtake = started == InFlight::SAMPLES && self.target.has(Features::FAST_POINT_SAMPLES);
        !started.is_empty() && started == self.board.kinds & InFlight::LOADS && !may_overtake
    }

    fn issue(&mut self, inst: &MachineInst, started: InFlight, site: &mut Site) {
        // RDNA 4 asks that a store which leaves the device follow all earlier accesses to memory.
        if inst.flags.contains(InstFlags::SCOPE_SYS) && inst.op.info().flags.contains(OpFlags::STORE) {
            self.drain(InFlight::all() - InFlight::LDS, site);
        }
        let result = match started {
            InFlight::LOADS_TO_LDS => LDS_SLOT..LDS_SLOT + 1,
            _ => Span::of_result(inst, self.target.wave).numbers(),
        };
        // A stronger wait further up would hold a load back.
        if !result.is_empty() {
            self.last_wait = None;
        }
        self.board.issue(started, result);
    }

    /// Handles the instructions that wait, that must be waited for, or that act on caches.
    fn control(&mut self, inst: &MachineInst, site: &mut Site) {
        match inst.op {
            Op::wait_for => {
                self.drain(InFlight::meant_by(Pending::from_bits_truncate(inst.imm as u8)), site);
                self.remove(site);
            }
            _ if inst.waits_for_all_stores() => self.board.kinds -= InFlight::STORES,
            // A function waits for its caller's loads on entry, and for its own before it returns.
            Op::s_setpc_b64 => self.wait(self.board.counts_to_drain(InFlight::all()), site),
            Op::s_swappc_b64 => {
                self.board.settle([0; N]);
                (self.board.kinds, self.last_wait) = (InFlight::PLAIN_STORES, None);
            }
            // Any register may be meant after this.
            Op::s_set_gpr_idx_on => self.drain(InFlight::LOADS | InFlight::ANY_LDS, site),
            op if op.info().flags.contains(OpFlags::BARRIER) => {
                if !self.target.has(Features::BACK_OFF_BARRIER) {
                    self.drain(InFlight::all(), site);
                }
                self.last_wait = None;
            }
            op if op.is_relative_branch() => self.last_wait = None,
            op if op.info().format.is_vector_memory() => self.cache_control(op, site),
            _ => {
                if let Some(wait) = self.counters.read(inst) {
                    self.keep_explicit_wait(wait, site);
                }
            }
        }
    }

    /// These get no number: a count that leaves an access out waits longer, never too little.
    fn cache_control(&mut self, op: Op, site: &mut Site) {
        if !matches!(op, Op::buffer_wbl2 | Op::global_wb) {
            // A load that came back after the invalidation would bring stale data into the cache.
            self.drain(InFlight::LOADS, site);
        }
        self.board.kinds |= match op {
            Op::buffer_wbl2 | Op::global_wb | Op::global_wbinv => InFlight::PLAIN_STORES,
            Op::global_inv => InFlight::PLAIN_LOADS,
            _ => return,
        };
        self.last_wait = None;
    }

    /// Waits until nothing of these kinds is in flight.
    fn drain(&mut self, kinds: InFlight, site: &mut Site) {
        self.wait(self.board.counts_to_drain(kinds), site);
        if (self.board.kinds & kinds).intersects(InFlight::STORES) {
            site.edits.extend(self.counters.wait_for_stores().map(|wait| site.before(wait)));
            self.board.kinds -= InFlight::STORES;
        }
    }

    fn keep_explicit_wait(&mut self, wait: Wait<N>, site: &mut Site) {
        match self.last_wait.as_ref().is_some_and(|last| last.next == site.index) {
            true => self.strengthen(wait, site),
            false => self.start_wait(wait, site),
        }
        self.board.settle(wait.counts);
        self.remove(site);
    }

    fn remove(&mut self, site: &mut Site) {
        site.edits.push(Edit::remove(site.index));
        if let Some(last) = &mut self.last_wait {
            last.next += 1;
        }
    }

    fn wait(&mut self, counts: [u8; N], site: &mut Site) {
        if counts == [NO_WAIT; N] {
            return;
        }
        let can_merge = |last: &LastWait<N>| {
            let means_the_same = |counter: usize| last.issued[counter] == self.board.issued[counter];
            site.index <= last.next + self.merge_distance
                && (0..N).all(|counter| counts[counter] == NO_WAIT || means_the_same(counter))
        };
        match self.last_wait.as_ref().is_some_and(can_merge) {
            true => self.strengthen(Wait::new(counts), site),
            false => self.start_wait(Wait::new(counts), site),
        }
        self.board.settle(counts);
    }

    fn start_wait(&mut self, wait: Wait<N>, site: &mut Site) {
        let first = site.edits.len();
        for inst in self.counters.spell(wait) {
            site.edits.push(site.before(inst));
        }
        let edits = first..site.edits.len();
        self.last_wait =
            (!edits.is_empty()).then_some(LastWait { wait, edits, next: site.index, issued: self.board.issued });
    }

    fn strengthen(&mut self, wait: Wait<N>, site: &mut Site) {
        let Some(last) = &mut self.last_wait else { return };
        last.wait = last.wait.and(wait);
        let (insts, at) = (self.counters.spell(last.wait), site.edits[last.edits.start].at);
        let edits = last.edits.start..last.edits.start + insts.len();
        let replaced = std::mem::replace(&mut last.edits, edits);
        site.edits.splice(replaced, insts.into_iter().map(|inst| Edit { at, inserted: Some(inst) }));
    }
}
