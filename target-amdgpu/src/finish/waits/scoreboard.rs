//! Which accesses may be in flight, and which registers wait for them.
//!
//! Where accesses return in order, a register is ready once no more are left than were issued after its load.
//! Scalar loads return in any order, and a flat access may turn out to be LDS or memory, so with one of those
//! in flight only a count of zero tells anything.

use super::counters::NO_WAIT;
use super::in_flight::InFlight;
use crate::finish::registers::{RegisterSet, SLOTS};
use smallvec::SmallVec;
use std::array::from_fn;
use std::ops::Range;

/// What may be in flight on entry to a block.
#[derive(Clone, Default)]
pub(super) struct Outstanding<const N: usize> {
    pub kinds: InFlight,
    /// In order of register: the counts at which its loads are surely back.
    registers: SmallVec<[(u16, [u8; N]); 16]>,
}

pub(super) struct Scoreboard<const N: usize> {
    counted_by: [InFlight; N],
    pub kinds: InFlight,
    /// Accesses are numbered as they are issued, on each counter. The numbers never go back, even between
    /// blocks, so `loads` needs no clearing.
    pub issued: [u32; N],
    /// Accesses up to this number are complete.
    settled: [u32; N],
    /// The number of the last load into each register.
    loads: [[u32; N]; SLOTS],
    /// No entry of `loads` is greater.
    newest_load: [u32; N],
    /// Registers whose load may be in flight.
    loaded: RegisterSet,
}

impl<const N: usize> Scoreboard<N> {
    pub fn new(counted_by: [InFlight; N]) -> Self {
        Self {
            counted_by,
            kinds: InFlight::empty(),
            issued: [0; N],
            settled: [0; N],
            loads: [[0; N]; SLOTS],
            newest_load: [0; N],
            loaded: RegisterSet::default(),
        }
    }

    pub fn enter(&mut self, state: &Outstanding<N>) {
        (self.kinds, self.settled, self.loaded) = (state.kinds, self.issued, RegisterSet::default());
        for (issued, counted) in self.issued.iter_mut().zip(self.counted_by) {
            *issued += u32::from(NO_WAIT) * u32::from(state.kinds.intersects(counted));
        }
        for &(register, counts) in &state.registers {
            let number = |counter: usize| self.issued[counter].saturating_sub(counts[counter].into());
            self.loads[usize::from(register)] =
                from_fn(|counter| if counts[counter] == NO_WAIT { 0 } else { number(counter) });
            self.loaded.insert(register.into());
            self.newest_load = self.issued;
        }
    }

    /// Adds what is in flight now to `state`, and says whether that changed it.
    pub fn flow_into(&self, state: &mut Outstanding<N>) -> bool {
        let mut has_changed = !state.kinds.contains(self.kinds);
        state.kinds |= self.kinds;
        if !self.awaits_any_register() {
            return has_changed;
        }
        // Both lists are in order of register, so one walk merges them.
        let mut position = 0;
        for register in self.loaded.iter() {
            let counts = from_fn(|counter| self.issued_after(counter, self.loads[usize::from(register)][counter]));
            if counts == [NO_WAIT; N] {
                continue;
            }
            position += state.registers[position..].iter().take_while(|entry| entry.0 < register).count();
            match state.registers.get_mut(position) {
                Some((known_register, known)) if *known_register == register => {
                    let stricter = from_fn(|counter| known[counter].min(counts[counter]));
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

    #[inline]
    pub fn awaits_any_register(&self) -> bool {
        self.is_in_flight(self.newest_load)
    }

    /// Whether any of these accesses, one on each counter, may be incomplete.
    #[inline]
    pub fn is_in_flight(&self, numbers: [u32; N]) -> bool {
        (0..N).fold(false, |any, counter| any | (numbers[counter] > self.settled[counter]))
    }

    /// Raises `newest` to the last load into `slot`.
    #[inline]
    pub fn include(&self, newest: &mut [u32; N], slot: usize) {
        *newest = from_fn(|counter| newest[counter].max(self.loads[slot][counter]));
    }

    fn issued_after(&self, counter: usize, load: u32) -> u8 {
        if load <= self.settled[counter] {
            NO_WAIT
        } else {
            (self.issued[counter] - load).min(u32::from(NO_WAIT) - 1) as u8
        }
    }

    fn is_in_order(&self, counter: usize) -> bool {
        !self.kinds.intersects(self.counted_by[counter] & InFlight::OUT_OF_ORDER)
    }

    /// The counts, no weaker than `weakest`, at which these accesses are complete.
    pub fn counts_for(&self, numbers: [u32; N], weakest: [u8; N]) -> [u8; N] {
        from_fn(|counter| match self.issued_after(counter, numbers[counter]) {
            NO_WAIT => NO_WAIT,
            count if self.is_in_order(counter) => count.min(weakest[counter]),
            _ => 0,
        })
    }

    /// The counts at which nothing of these kinds is in flight.
    pub fn counts_to_drain(&self, kinds: InFlight) -> [u8; N] {
        self.counted_by.map(|counted| if (self.kinds & kinds).intersects(counted) { 0 } else { NO_WAIT })
    }

    pub fn issue(&mut self, started: InFlight, result: Range<usize>) {
        self.kinds |= started;
        for counter in (0..N).filter(|&counter| started.intersects(self.counted_by[counter])) {
            self.issued[counter] += 1;
            self.loads[result.clone()].iter_mut().for_each(|load| load[counter] = self.issued[counter]);
        }
        if !result.is_empty() {
            self.newest_load = self.issued;
        }
        result.for_each(|register| self.loaded.insert(register));
    }

    /// Records that the counters have come down to `counts`.
    pub fn settle(&mut self, counts: [u8; N]) {
        for (counter, count) in counts.into_iter().enumerate() {
            if count == 0 {
                self.settled[counter] = self.issued[counter];
                self.kinds -= self.counted_by[counter];
            } else if count != NO_WAIT && self.is_in_order(counter) {
                self.settled[counter] = self.settled[counter].max(self.issued[counter].saturating_sub(count.into()));
            }
        }
        if self.settled == self.issued {
            self.loaded = RegisterSet::default();
        }
    }
}
