//! Insertions and removals, gathered while a pass reads a listing and applied in one copy.

use crate::isa::{Encoding, MachineInst};
use crate::listing::Listing;

/// A change at the instruction with index `at`, in that instruction's block.
#[derive(Clone, Copy)]
pub(super) struct Edit {
    pub at: u32,
    /// What goes before the instruction; `None` removes the instruction.
    pub inserted: Option<MachineInst>,
}

impl Edit {
    /// Nothing can go between the halves of a pair, so what the second needs goes before the first.
    pub fn before(insts: &[MachineInst], index: usize, inserted: MachineInst) -> Self {
        Self { at: index as u32 - u32::from(insts[index].encoding == Encoding::DualY), inserted: Some(inserted) }
    }

    pub fn remove(index: usize) -> Self {
        Self { at: index as u32, inserted: None }
    }
}

/// An empty list that seldom has to grow, for a pass that makes many edits.
pub(super) fn reserved_for(listing: &Listing) -> Vec<Edit> {
    Vec::with_capacity(listing.insts.len() / 3)
}

/// `edits` must be in order of position.
pub(super) fn apply(listing: &mut Listing, edits: &[Edit]) {
    if edits.is_empty() {
        return;
    }
    let mut insts = Vec::with_capacity(listing.insts.len() + edits.len());
    let mut copied = 0;
    for edit in edits {
        let at = copied.max(edit.at as usize);
        insts.extend_from_slice(&listing.insts[copied..at]);
        copied = at;
        match edit.inserted {
            Some(inst) => insts.push(inst),
            None => copied += 1,
        }
    }
    insts.extend_from_slice(&listing.insts[copied..]);
    listing.insts = insts;

    let (mut edits, mut growth) = (edits.iter().peekable(), 0);
    for start in &mut listing.block_starts {
        while let Some(edit) = edits.next_if(|edit| edit.at < *start) {
            growth += if edit.inserted.is_some() { 1 } else { -1 };
        }
        *start = start.wrapping_add_signed(growth);
    }
}
