//! Tells RDNA 3 and 4 which instructions need a result that is not ready, so that it runs another wave meanwhile.
//!
//! The hints affect speed only, so the pass follows layout order and keeps a rough clock.
//! It must run last, as a hint counts the instructions that follow it.

use super::edits::{self, Edit};
use super::registers::{SLOTS, for_each_slot_read, for_each_slot_written};
use crate::isa::{DependencyCounters, Encoding, Format, MachineInst, Op, OpFlags};
use crate::listing::Listing;
use crate::target::{Target, WaveSize};

/// The pipelines whose results a hint can name.
#[derive(Clone, Copy, Default, PartialEq)]
enum Unit {
    #[default]
    Vector,
    Transcendental,
    Scalar,
}

/// By unit: cycles until a full-rate result, the code for its latest result, and how far back codes reach.
const UNITS: [(u32, u32, u32); 3] = [(5, 1, 4), (7, 5, 3), (2, 9, 1)];

const SKIP_SHIFT: u32 = 4;
const SECOND_SHIFT: u32 = 7;
const LONGEST_SKIP: u32 = 5;

#[derive(Clone, Copy, Default)]
struct Producer {
    unit: Unit,
    /// Its place among the unit's instructions.
    number: u32,
    ready: u32,
}

struct Delays {
    wave: WaveSize,
    clock: u32,
    /// When every vector result so far is ready.
    all_ready: u32,
    issued: [u32; 3],
    producers: [Producer; SLOTS],
    /// Instructions since the last hint, while its second half is free.
    since_open_hint: Option<u32>,
    edits: Vec<Edit>,
}

pub(super) fn insert(listing: &mut Listing, target: &Target) {
    let mut delays = Delays {
        wave: target.wave,
        clock: 0,
        all_ready: 0,
        issued: [0; 3],
        producers: [Producer::default(); SLOTS],
        since_open_hint: None,
        edits: edits::reserved_for(listing),
    };
    for block in 0..listing.block_starts.len() {
        delays.since_open_hint = None;
        for index in listing.block_range(block).filter(|&index| listing.insts[index].encoding != Encoding::DualX) {
            let first = index - usize::from(listing.insts[index].encoding == Encoding::DualY);
            delays.visit(&listing.insts[first..=index], first);
        }
    }
    edits::apply(listing, &delays.edits);
}

impl Delays {
    /// `halves` is one instruction, or a dual-issue pair.
    fn visit(&mut self, halves: &[MachineInst], index: usize) {
        let info = halves[0].op.info();
        match info.format {
            format if format.is_vector_alu() => {
                self.hint_sources(halves, index);
                self.produce(
                    halves,
                    if info.flags.contains(OpFlags::TRANSCENDENTAL) { Unit::Transcendental } else { Unit::Vector },
                );
            }
            _ if halves[0].op.is_scalar_arithmetic() => self.produce(halves, Unit::Scalar),
            // These become several instructions, or leave.
            _ if info.format == Format::Pseudo || info.flags.contains(OpFlags::BRANCH) => self.since_open_hint = None,
            format
                if format.is_vector_memory()
                    || format == Format::Ds
                    || DependencyCounters::VECTOR_RESULTS.are_drained_by(&halves[0]) =>
            {
                self.clock = self.clock.max(self.all_ready);
            }
            _ => {}
        }
        self.clock += u32::from(info.rate);
        self.since_open_hint =
            self.since_open_hint.map(|skipped| skipped + 1).filter(|&skipped| skipped <= LONGEST_SKIP);
    }

    fn produce(&mut self, halves: &[MachineInst], unit: Unit) {
        self.issued[unit as usize] += 1;
        let ready = self.clock + UNITS[unit as usize].0 + u32::from(halves[0].op.info().rate) - 1;
        self.all_ready = self.all_ready.max(ready);
        let producer = Producer { unit, number: self.issued[unit as usize], ready };
        for half in halves {
            for_each_slot_written(half, self.wave, |slot| self.producers[slot] = producer);
        }
    }

    fn hint_sources(&mut self, halves: &[MachineInst], index: usize) {
        // Each unit finishes in order, so its latest result that is needed stands for the earlier ones.
        let (mut latest, mut ready) = ([0; 3], self.clock);
        for half in halves {
            for_each_slot_read(half, self.wave, |slot| {
                let producer = self.producers[slot];
                if producer.ready > self.clock {
                    latest[producer.unit as usize] = producer.number.max(latest[producer.unit as usize]);
                    ready = ready.max(producer.ready);
                }
            });
        }
        if ready == self.clock {
            return;
        }
        self.clock = ready;
        let mut codes = (0..UNITS.len()).filter_map(|unit| {
            let (age, (_, first_code, reach)) = (self.issued[unit] - latest[unit], UNITS[unit]);
            (latest[unit] != 0 && age < reach).then_some(first_code + age)
        });
        if let (Some(first), second) = (codes.next(), codes.next()) {
            self.hint(first, second, index);
        }
    }

    fn hint(&mut self, first: u32, second: Option<u32>, index: usize) {
        let open_hint = self.edits.last_mut().and_then(|edit| edit.inserted.as_mut()).zip(self.since_open_hint.take());
        if let (Some((hint, skipped)), None) = (open_hint, second) {
            hint.imm |= (skipped << SKIP_SHIFT | first << SECOND_SHIFT) as i32;
            return;
        }
        let imm = first | second.unwrap_or(0) << SECOND_SHIFT;
        self.edits.push(Edit {
            at: index as u32,
            inserted: Some(MachineInst::new(Op::s_delay_alu, &[], &[]).with_imm(imm as i32)),
        });
        self.since_open_hint = second.is_none().then_some(0);
    }
}
