//! What the export counter guards, and the priorities that RDNA 3.5 needs round exports.
//!
//! An export reads its registers and `exec` only when its turn on the bus comes, and a parameter load writes its
//! result late. They finish in no useful order, so every wait is for a count of zero.

use super::{is_lane_memory, leaves_function};
use crate::finish::edits::{self, Edit};
use crate::finish::flow::{self, ForwardPass};
use crate::finish::registers::{
    RegisterSet, for_each_read, for_each_slot_read, for_each_slot_written, for_each_write, writes_exec,
};
use crate::isa::{DependencyCounters, Format, MachineInst, Op, Operand, WaitCounts};
use crate::listing::Listing;
use crate::target::{Features, Generation, Target};

const USUAL_PRIORITY: i32 = 2;
const HIGHEST_PRIORITY: i32 = 3;

pub(super) fn pad(listing: &mut Listing, target: &Target) {
    let wait = match target.has(Features::SPLIT_COUNTERS) {
        true => MachineInst::new(Op::s_wait_expcnt, &[], &[]),
        false => MachineInst::new(Op::s_waitcnt, &[], &[])
            .with_imm(WaitCounts { exp: 0, ..WaitCounts::NO_WAIT }.to_imm(target.generation())),
    };
    // A shader that returns values runs on into code that knows nothing of its exports.
    if listing.runs_on {
        listing.insts.push(wait);
    }
    if target.has(Features::EXPORT_PRIORITY) {
        set_priorities(listing);
    }
    let on_entry = Open { has_unread_accesses: !listing.is_entry, ..Open::default() };
    flow::run(listing, Exports { open: on_entry, wait, target }, on_entry);
}

/// A shader raises its priority at its start, and gives way after each run of exports until they are done.
fn set_priorities(listing: &mut Listing) {
    let priority = |level: i32| MachineInst::new(Op::s_setprio, &[], &[]).with_imm(level);
    let (idle, wait) =
        (MachineInst::new(Op::s_nop, &[], &[]), MachineInst::new(Op::s_waitcnt_expcnt, &[], &[Operand::NULL]));
    for chosen in listing.insts.iter_mut().filter(|inst| inst.op == Op::s_setprio) {
        chosen.imm = (chosen.imm + USUAL_PRIORITY).min(HIGHEST_PRIORITY);
    }
    let (insts, mut edits) = (&listing.insts, Vec::new());
    edits.extend(listing.is_entry.then(|| Edit::before(insts, 0, priority(USUAL_PRIORITY))));
    for range in (0..listing.block_starts.len()).map(|block| listing.block_range(block)) {
        for index in range.clone().filter(|&index| insts[index].op == Op::exp) {
            let after: &[MachineInst] = match insts[index + 1..range.end].first().map(|next| next.op) {
                Some(Op::exp) => continue,
                Some(Op::s_endpgm) => &[priority(0), idle, idle],
                _ => &[priority(0), wait, idle, idle, priority(USUAL_PRIORITY)],
            };
            // What follows the export must stay in its block, so the export itself moves ahead of that.
            edits.extend([insts[index]].iter().chain(after).map(|&inst| Edit::before(insts, index, inst)));
            edits.push(Edit::remove(index));
        }
    }
    edits::apply(listing, &edits);
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Open {
    is_exporting: bool,
    is_loading: bool,
    /// The sources of those exports, and the results of those loads.
    unread: RegisterSet,
    unwritten: RegisterSet,
    /// A memory access may have yet to read a register that a parameter load is about to write.
    has_unread_accesses: bool,
}

struct Exports<'a> {
    open: Open,
    wait: MachineInst,
    target: &'a Target,
}

impl Exports<'_> {
    fn must_wait(&self, inst: &MachineInst) -> bool {
        let (open, mut read, mut written) = (&self.open, RegisterSet::default(), RegisterSet::default());
        for_each_read(inst, self.target.wave, |span| span.numbers().for_each(|slot| read.insert(slot)));
        for_each_write(inst, self.target.wave, |span| span.numbers().for_each(|slot| written.insert(slot)));
        written.intersects(&open.unread.union(open.unwritten))
            || read.intersects(&open.unwritten)
            || open.is_exporting && writes_exec(inst)
            || leaves_function(inst.op)
    }
}

impl ForwardPass for Exports<'_> {
    type State = Open;

    fn enter(&mut self, state: &Open) {
        self.open = *state;
    }

    fn step(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let inst = &insts[index];
        let waits_itself = inst.op.info().format == Format::QuadInterp && inst.literal == 0
            || inst.op == Op::s_waitcnt_expcnt && inst.imm == 0
            || *inst == self.wait;
        let needs_wait = !waits_itself && (self.open.is_exporting || self.open.is_loading) && self.must_wait(inst);
        edits.extend(needs_wait.then(|| Edit::before(insts, index, self.wait)));
        let open = &mut self.open;
        if needs_wait || waits_itself || inst.op == Op::s_endpgm {
            *open = Open { has_unread_accesses: open.has_unread_accesses, ..Open::default() };
        }
        match inst.op {
            Op::exp => {
                open.is_exporting = true;
                for_each_slot_read(inst, self.target.wave, |slot| open.unread.insert(slot));
            }
            Op::lds_param_load => {
                open.is_loading = true;
                for_each_slot_written(inst, self.target.wave, |slot| open.unwritten.insert(slot));
                // RDNA 4's load waits for that by itself.
                if std::mem::take(&mut open.has_unread_accesses) && self.target.generation() < Generation::Gfx12 {
                    edits.push(Edit::before(insts, index, DependencyCounters::MEMORY_SOURCES.wait()));
                }
            }
            op => open.has_unread_accesses |= is_lane_memory(inst) || leaves_function(op),
        }
    }

    fn flow_into(&mut self, state: &mut Open) -> bool {
        let open = self.open;
        let either = Open {
            is_exporting: state.is_exporting | open.is_exporting,
            is_loading: state.is_loading | open.is_loading,
            unread: state.unread.union(open.unread),
            unwritten: state.unwritten.union(open.unwritten),
            has_unread_accesses: state.has_unread_accesses | open.has_unread_accesses,
        };
        std::mem::replace(state, either) != either
    }
}
