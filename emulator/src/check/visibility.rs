//! Catches a wave that reads another's store, when that store was still in flight at the barrier or release that
//! was meant to publish it.
//!
//! Each wave keeps a log of the stores it has not waited for, and at a barrier those become off limits to the
//! others. A release has no instruction of its own, so it is told by its effect: a wave writes a flag, and another
//! reads that flag coherently and then invalidates its cache. What was in flight when the flag was written is then
//! off limits to the reader. A race with no such attempt to synchronise is the program's own, and is let through.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Counter, Waits};
use crate::memory::LDS_APERTURE;
use crate::{Fault, FaultKind};

/// An access no larger than this, over all its lanes, may be to a flag.
const FLAG_BYTES: u64 = 8;
// Bounds on what is remembered about flags. Forgetting can only miss a fault.
const STORES_PER_SIGNAL: usize = 4;
const STORES_PER_FLAG: usize = 64;
const MAX_FLAGS: usize = 1 << 14;

/// The bytes that one instruction touched, with neighbouring lanes merged.
#[derive(Debug, Default)]
pub(crate) struct ByteRanges(SmallVec<[Range<u64>; 2]>);

impl ByteRanges {
    #[inline]
    pub fn add(&mut self, start: u64, length: u64) {
        match self.0.last_mut() {
            Some(last) if last.start <= start && start <= last.end => last.end = last.end.max(start + length),
            _ => self.0.push(start..start + length),
        }
    }

    pub fn start(&self) -> Option<u64> {
        self.0.first().map(|range| range.start)
    }

    /// The address, if this is all one small variable.
    pub fn flag(&self) -> Option<u64> {
        match self.0.as_slice() {
            [only] if only.end - only.start <= FLAG_BYTES => Some(only.start),
            _ => None,
        }
    }

    fn hull(&self) -> Range<u64> {
        self.0.iter().cloned().reduce(|all, next| all.start.min(next.start)..all.end.max(next.end)).unwrap_or_default()
    }
}

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

#[derive(Debug)]
pub(crate) struct Store {
    /// The serial number of the wave that made it.
    wave: u64,
    /// The instruction's place in the image.
    offset: u64,
    bytes: ByteRanges,
    hull: Range<u64>,
    waited_for: Cell<bool>,
}

impl Store {
    pub fn new(wave: u64, offset: u64, bytes: ByteRanges) -> Self {
        Self { wave, offset, hull: bytes.hull(), bytes, waited_for: Cell::new(false) }
    }
}

/// Faults if `reader` read bytes of another wave's store among `stores`, which were in flight at `event`.
pub(crate) fn refuse_reading<'a>(
    stores: impl IntoIterator<Item = &'a Rc<Store>>,
    reader: u64,
    read: &ByteRanges,
    event: &str,
) -> Result<(), Fault> {
    let hull = read.hull();
    let is_read = |store: &Store| store.bytes.0.iter().any(|stored| read.0.iter().any(|range| overlap(stored, range)));
    match stores.into_iter().find(|store| store.wave != reader && overlap(&store.hull, &hull) && is_read(store)) {
        None => Ok(()),
        Some(store) => Err(Fault::new(
            FaultKind::UnpublishedStore,
            format!("it reads what another wave stored at {:#x} and did not wait for before {event}", store.offset),
        )),
    }
}

/// One wave's stores in flight, and other waves' stores that it must not read.
#[derive(Default)]
pub(crate) struct StoreLog {
    global: VecDeque<(u64, Rc<Store>)>,
    lds: VecDeque<(u64, Rc<Store>)>,
    /// In flight when the flag that this wave last read was written.
    observed: Vec<Rc<Store>>,
    /// Those of `observed` that this wave has since tried to acquire.
    acquired: Vec<Rc<Store>>,
}

impl StoreLog {
    pub fn record(&mut self, counter: Counter, ticket: u64, store: Store) {
        let log = if counter == Counter::Lds { &mut self.lds } else { &mut self.global };
        log.push_back((ticket, Rc::new(store)));
    }

    /// Drops the stores that are now known to be finished.
    pub fn settle(&mut self, waits: &Waits) {
        for (log, counter) in [(&mut self.global, Counter::Stores), (&mut self.lds, Counter::Lds)] {
            let finished = log.partition_point(|(ticket, _)| *ticket <= waits.settled(counter));
            log.drain(..finished).for_each(|(_, store)| store.waited_for.set(true));
        }
    }

    /// What a barrier fails to publish. Waves on one compute unit see its global stores in order.
    pub fn in_flight(&self, cu_mode: bool) -> impl Iterator<Item = Rc<Store>> {
        self.lds.iter().chain(self.global.iter().filter(move |_| !cu_mode)).map(|(_, store)| store.clone())
    }

    pub fn acquire(&mut self) {
        self.acquired.clone_from(&self.observed);
    }

    pub fn check_acquired(&self, reader: u64, read: &ByteRanges) -> Result<(), Fault> {
        if self.acquired.is_empty() {
            return Ok(());
        }
        refuse_reading(self.acquired.iter().filter(|store| !store.waited_for.get()), reader, read, "its release")
    }
}

/// For each flag, the global stores that were in flight when it was written.
#[derive(Default)]
pub(crate) struct Signals(HashMap<(u64, u64), Vec<Rc<Store>>>);

impl Signals {
    pub fn raise(&mut self, flag: u64, group: u64, writer: &StoreLog) {
        if writer.global.is_empty() {
            return;
        }
        if self.0.len() >= MAX_FLAGS {
            self.0.clear();
        }
        let stores = self.0.entry(key(flag, group)).or_default();
        stores.extend(writer.global.iter().rev().take(STORES_PER_SIGNAL).map(|(_, store)| store.clone()));
        stores.drain(..stores.len().saturating_sub(STORES_PER_FLAG));
    }

    pub fn observe(&self, flag: u64, group: u64, reader: &mut StoreLog) {
        if let Some(stores) = self.0.get(&key(flag, group)) {
            reader.observed.clone_from(stores);
        }
    }
}

/// Every work-group has an LDS of its own at the same addresses.
fn key(flag: u64, group: u64) -> (u64, u64) {
    (flag, if flag >= LDS_APERTURE { group } else { 0 })
}
