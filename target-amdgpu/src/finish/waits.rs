//! Waits for each load before its registers are touched, and for what the memory model asks.
//!
//! The hardware counts accesses in flight. Where they return in order, a register is ready once no more are
//! left than were issued after its load. Scalar loads return in any order, and a flat access may turn out to be
//! LDS or memory, so with one of those in flight only a count of zero tells anything.
//!
//! Replaces `wait_for`. Run it after the last pass that reorders instructions.

use super::edits::Edit;
use super::flow::{self, ForwardPass};
use super::in_flight::InFlight;
use super::registers::{RegisterSet, SLOTS, Span, for_each_slot_read, for_each_slot_written};
use crate::isa::{MachineInst, Op, Operand, WaitCounts};
use crate::listing::{Listing, Pending};
use crate::target::Target;
use smallvec::SmallVec;

/// A wait this many instructions back is made stronger, in place of adding another.
const MERGE_DISTANCE: usize = 12;

/// `vmcnt` and `lgkmcnt`. Stores have a third counter, which no register depends on.
const VM: usize = 0;
const LGKM: usize = 1;
const COUNTERS: [usize; 2] = [VM, LGKM];

/// For each counter, how many accesses may stay in flight.
type Counts = [u8; 2];
const NO_WAIT: u8 = WaitCounts::NO_WAIT.vm;

pub(super) fn insert(listing: &mut Listing, target: &Target, optimise: bool) {
    let mut on_entry = Outstanding::default();
    if !listing.is_kernel {
        on_entry.kinds = InFlight::STORES;
    }
    let pass = Waits {
        target,
        is_kernel: listing.is_kernel,
        merge_distance: if optimise { MERGE_DISTANCE } else { 0 },
        kinds: InFlight::empty(),
        issued: [0; 2],
        settled: [0; 2],
        loads: [[0; 2]; SLOTS],
        newest_load: [0; 2],
        loaded: RegisterSet::default(),
        last_wait: None,
    };
    flow::run(listing, pass, on_entry);
}

/// What may be in flight on entry to a block.
#[derive(Clone, Default)]
struct Outstanding {
    kinds: InFlight,
    /// In order of register: the counts at which its loads are surely back.
    registers: SmallVec<[(u16, Counts); 16]>,
}

/// The last wait, while no load has been issued since.
#[derive(Clone, Copy)]
struct LastWait {
    edit: usize,
    /// The index of the first instruction after it.
    next: usize,
    issued: [u32; 2],
}

struct Waits<'a> {
    target: &'a Target,
    is_kernel: bool,
    merge_distance: usize,
    kinds: InFlight,
    /// Accesses are numbered as they are issued, on each counter. The numbers never go back, even between
    /// blocks, so `loads` needs no clearing.
    issued: [u32; 2],
    /// Accesses up to this number are complete.
    settled: [u32; 2],
    /// The number of the last load into each register.
    loads: [[u32; 2]; SLOTS],
    /// No entry of `loads` is greater.
    newest_load: [u32; 2],
    /// Registers whose load may be in flight.
    loaded: RegisterSet,
    last_wait: Option<LastWait>,
}

impl ForwardPass for Waits<'_> {
    type State = Outstanding;

    fn enter(&mut self, state: &Outstanding) {
        (self.kinds, self.settled, self.last_wait) = (state.kinds, self.issued, None);
        self.loaded = RegisterSet::default();
        for counter in COUNTERS {
            if state.kinds.intersects(InFlight::COUNTED_BY[counter]) {
                self.issued[counter] += u32::from(NO_WAIT);
            }
        }
        for &(register, counts) in &state.registers {
            let number = |counter: usize| self.issued[counter].saturating_sub(counts[counter].into());
            self.loads[usize::from(register)] =
                COUNTERS.map(|counter| if counts[counter] == NO_WAIT { 0 } else { number(counter) });
            self.loaded.insert(register.into());
            self.newest_load = self.issued;
        }
    }

    #[inline]
    fn step(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let inst = &insts[index];
        if index == 0 && !self.is_kernel {
            self.wait_for_caller(insts, edits);
        }
        let is_arithmetic = inst.op.is_arithmetic();
        let started = if is_arithmetic { InFlight::empty() } else { InFlight::started_by(inst) };
        if self.newest_load[VM] > self.settled[VM] || self.newest_load[LGKM] > self.settled[LGKM] {
            let newest = self.newest_loads_touched(inst, started);
            if newest[VM] > self.settled[VM] || newest[LGKM] > self.settled[LGKM] {
                self.wait(COUNTERS.map(|counter| self.count_for(counter, newest[counter])), insts, index, edits);
            }
        }
        if !started.is_empty() {
            self.issue(inst, started);
        } else if !is_arithmetic {
            self.control(insts, index, edits);
        }
    }

    fn flow_into(&mut self, state: &mut Outstanding) -> bool {
        let mut has_changed = !state.kinds.contains(self.kinds);
        state.kinds |= self.kinds;
        // Both lists are in order of register, so one walk merges them.
        let mut position = 0;
        for register in self.loaded.iter() {
            let counts = COUNTERS.map(|counter| self.issued_after(counter, self.loads[usize::from(register)][counter]));
            if counts == [NO_WAIT; 2] {
                continue;
            }
            position += state.registers[position..].iter().take_while(|entry| entry.0 < register).count();
            match state.registers.get_mut(position) {
                Some((known_register, known)) if *known_register == register => {
                    let stricter = COUNTERS.map(|counter| known[counter].min(counts[counter]));
                    has_changed |= std::mem::replace(known, stricter) != stricter;
                }
                _ => {
                    state.registers.insert(position, (register, counts));
                    has_changed = true;
                }
            }
            position += 1;
        }
        has_changed
    }
}

impl Waits<'_> {
    /// For each counter, the last load into a register that `inst` must not touch too early.
    #[inline]
    fn newest_loads_touched(&self, inst: &MachineInst, started: InFlight) -> [u32; 2] {
        let include = |newest: &mut [u32; 2], slot: usize| {
            *newest = COUNTERS.map(|counter| newest[counter].max(self.loads[slot][counter]))
        };
        let (mut read, mut written) = ([0; 2], [0; 2]);
        for_each_slot_read(inst, self.target.wave, |slot| include(&mut read, slot));
        for_each_slot_written(inst, self.target.wave, |slot| include(&mut written, slot));
        if inst.op.is_relative_branch() {
            // Its long form overwrites VCC.
            Span::new(Operand::VCC, 2).numbers().for_each(|slot| include(&mut written, slot));
        }
        // Vector memory loads of one kind write their registers in order.
        if started == self.kinds & InFlight::COUNTED_BY[VM] && !started.is_empty() {
            written[VM] = 0;
        }
        COUNTERS.map(|counter| read[counter].max(written[counter]))
    }

    fn issued_after(&self, counter: usize, load: u32) -> u8 {
        if load <= self.settled[counter] {
            NO_WAIT
        } else {
            (self.issued[counter] - load).min(u32::from(NO_WAIT) - 1) as u8
        }
    }

    /// The count at which access number `load` is complete.
    fn count_for(&self, counter: usize, load: u32) -> u8 {
        match self.issued_after(counter, load) {
            NO_WAIT => NO_WAIT,
            _ if self.kinds.intersects(InFlight::OUT_OF_ORDER[counter]) => 0,
            count => count,
        }
    }

    /// The counts at which nothing of these kinds is in flight.
    fn counts_to_drain(&self, kinds: InFlight) -> Counts {
        InFlight::COUNTED_BY.map(|counted| if (self.kinds & kinds).intersects(counted) { 0 } else { NO_WAIT })
    }

    fn issue(&mut self, inst: &MachineInst, started: InFlight) {
        self.kinds |= started;
        let result = Span::of_result(inst, self.target.wave);
        for counter in COUNTERS.into_iter().filter(|&counter| started.intersects(InFlight::COUNTED_BY[counter])) {
            self.issued[counter] += 1;
            self.loads[result.numbers()].iter_mut().for_each(|load| load[counter] = self.issued[counter]);
        }
        result.numbers().for_each(|register| self.loaded.insert(register));
        // A stronger wait further up would hold a load back.
        if !result.is_empty() {
            (self.last_wait, self.newest_load) = (None, self.issued);
        }
    }

    /// Handles the scalar instructions that wait, or that must be waited for.
    fn control(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let inst = &insts[index];
        match inst.op {
            Op::wait_for => self.wait_for(Pending::from_bits_truncate(inst.imm as u8), insts, index, edits),
            Op::s_waitcnt => self.keep_explicit_wait(insts, index, edits),
            _ if inst.waits_for_all_stores() => self.kinds -= InFlight::STORES,
            // A load that came back after the invalidation would bring stale data into the cache.
            Op::buffer_gl0_inv | Op::buffer_gl1_inv => {
                self.wait(self.counts_to_drain(InFlight::COUNTED_BY[VM]), insts, index, edits);
            }
            // A function waits for its caller's loads on entry, and for its own before it returns.
            Op::s_setpc_b64 => self.wait(self.counts_to_drain(InFlight::all()), insts, index, edits),
            Op::s_swappc_b64 => {
                self.settle([0; 2]);
                (self.kinds, self.last_wait) = (InFlight::STORES, None);
            }
            op if op == Op::s_barrier || op.is_relative_branch() => self.last_wait = None,
            _ => {}
        }
    }

    fn wait_for_caller(&mut self, insts: &[MachineInst], edits: &mut Vec<Edit>) {
        self.start_wait(MachineInst::new(Op::s_waitcnt, &[], &[]), insts, 0, edits);
        self.settle([0; 2]);
    }

    fn wait_for(&mut self, pending: Pending, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let meanings = [
            (Pending::VECTOR_LOADS, InFlight::COUNTED_BY[VM]),
            (Pending::LDS, InFlight::LDS | InFlight::FLAT_LDS),
            (Pending::SCALAR_LOADS, InFlight::SCALAR),
        ];
        let kinds = meanings.into_iter().filter(|row| pending.contains(row.0)).map(|row| row.1).collect();
        self.wait(self.counts_to_drain(kinds), insts, index, edits);
        if pending.contains(Pending::VECTOR_STORES) && self.kinds.contains(InFlight::STORES) {
            edits.push(Edit::before(insts, index, MachineInst::new(Op::s_waitcnt_vscnt, &[], &[Operand::NULL])));
            self.kinds -= InFlight::STORES;
        }
        self.remove(index, edits);
    }

    fn keep_explicit_wait(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let counts = WaitCounts::from_imm(insts[index].imm, self.target.generation());
        match self.last_wait.filter(|last| last.next == index) {
            Some(last) => self.strengthen(&mut edits[last.edit], counts),
            None => self.start_wait(insts[index], insts, index, edits),
        }
        self.settle([counts.vm, counts.lgkm]);
        self.remove(index, edits);
    }

    fn remove(&mut self, index: usize, edits: &mut Vec<Edit>) {
        edits.push(Edit::remove(index));
        if let Some(last) = &mut self.last_wait {
            last.next += 1;
        }
    }

    fn wait(&mut self, counts: Counts, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        if counts == [NO_WAIT; 2] {
            return;
        }
        let wanted = WaitCounts { vm: counts[VM], lgkm: counts[LGKM], ..WaitCounts::NO_WAIT };
        let means_the_same = |last: &LastWait| {
            COUNTERS.iter().all(|&counter| counts[counter] == NO_WAIT || last.issued[counter] == self.issued[counter])
        };
        let is_near = |last: &LastWait| index <= last.next + self.merge_distance;
        match self.last_wait.filter(|last| is_near(last) && means_the_same(last)) {
            Some(last) => self.strengthen(&mut edits[last.edit], wanted),
            None => {
                let wait = MachineInst::new(Op::s_waitcnt, &[], &[]).with_imm(wanted.to_imm(self.target.generation()));
                self.start_wait(wait, insts, index, edits);
            }
        }
        self.settle(counts);
    }

    fn start_wait(&mut self, wait: MachineInst, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        self.last_wait = Some(LastWait { edit: edits.len(), next: index, issued: self.issued });
        edits.push(Edit::before(insts, index, wait));
    }

    fn strengthen(&self, edit: &mut Edit, wanted: WaitCounts) {
        let generation = self.target.generation();
        if let Some(wait) = &mut edit.inserted {
            let own = WaitCounts::from_imm(wait.imm, generation);
            let both =
                WaitCounts { vm: own.vm.min(wanted.vm), exp: own.exp.min(wanted.exp), lgkm: own.lgkm.min(wanted.lgkm) };
            wait.imm = both.to_imm(generation);
        }
    }

    /// Records that the counters have come down to `counts`.
    fn settle(&mut self, counts: Counts) {
        for counter in COUNTERS {
            if counts[counter] == 0 {
                self.settled[counter] = self.issued[counter];
                self.kinds -= InFlight::COUNTED_BY[counter];
            } else if counts[counter] != NO_WAIT && !self.kinds.intersects(InFlight::OUT_OF_ORDER[counter]) {
                self.settled[counter] =
                    self.settled[counter].max(self.issued[counter].saturating_sub(counts[counter].into()));
            }
        }
        if self.settled == self.issued {
            self.loaded = RegisterSet::default();
        }
    }
}
