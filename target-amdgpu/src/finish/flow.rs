//! Runs a pass forward over the blocks until what it knows at each block's entry stops growing.
//!
//! A visit proposes the block's edits afresh. Only the last visit's are applied, and those hold for every
//! path, because entry states are only ever added to.

use super::edits::{self, Edit};
use crate::isa::{MachineInst, Op, OpTraits};
use crate::listing::Listing;
use std::ops::Range;

pub(super) trait ForwardPass {
    /// What may be outstanding on entry to a block. The default is nothing.
    type State: Default + Clone;

    fn enter(&mut self, state: &Self::State);

    fn step(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>);

    /// If the pass is idle, the traits without which an instruction needs no step.
    #[inline]
    fn idle_until(&self) -> Option<OpTraits> {
        None
    }

    /// Adds what is outstanding now to `state`, and says whether that changed it.
    fn flow_into(&mut self, state: &mut Self::State) -> bool;
}

#[inline]
pub(super) fn run<P: ForwardPass>(listing: &mut Listing, mut pass: P, on_entry: P::State) {
    let blocks = listing.block_starts.len();
    let mut states = vec![P::State::default(); blocks + 1];
    states[0] = on_entry;
    let mut is_stale = vec![true; blocks + 1];
    let mut edits = Vec::new();
    let mut edits_by_block = vec![0..0; blocks];

    let mut first_stale = 0;
    while first_stale < blocks {
        for block in std::mem::replace(&mut first_stale, blocks)..blocks {
            if !std::mem::take(&mut is_stale[block]) {
                continue;
            }
            let first_edit = edits.len();
            pass.enter(&states[block]);
            let mut leave_for = |pass: &mut P, successor: usize| {
                if pass.flow_into(&mut states[successor]) {
                    is_stale[successor] = true;
                    first_stale = first_stale.min(if successor <= block { successor } else { blocks });
                }
            };
            let range = listing.block_range(block);
            let (insts, mut index) = (&listing.insts[..range.end], range.start);
            while let Some(inst) = insts.get(index) {
                pass.step(&listing.insts, index, &mut edits);
                if inst.op.is_relative_branch() {
                    leave_for(&mut pass, inst.imm as usize);
                }
                index += 1;
                if let Some(traits) = pass.idle_until() {
                    index = next_with(traits | OpTraits::RELATIVE_BRANCH, insts, index);
                }
            }
            if listing.insts[range].last().is_none_or(falls_through) {
                leave_for(&mut pass, block + 1);
            }
            edits_by_block[block] = first_edit..edits.len();
        }
    }
    apply_last_visits(listing, &edits, &edits_by_block);
}

/// The first index from `index` on whose instruction has one of the traits, or the length.
#[inline]
fn next_with(traits: OpTraits, insts: &[MachineInst], mut index: usize) -> usize {
    while insts.get(index).is_some_and(|inst| !inst.op.has_any(traits)) {
        index += 1;
    }
    index
}

fn apply_last_visits(listing: &mut Listing, edits: &[Edit], edits_by_block: &[Range<usize>]) {
    let mut last_edits = Vec::with_capacity(edits.len());
    for range in edits_by_block.iter().filter(|range| !range.is_empty()) {
        last_edits.extend_from_slice(&edits[range.clone()]);
    }
    edits::apply(listing, &last_edits);
}

fn falls_through(last: &MachineInst) -> bool {
    !matches!(last.op, Op::s_branch | Op::s_setpc_b64 | Op::s_endpgm)
}
