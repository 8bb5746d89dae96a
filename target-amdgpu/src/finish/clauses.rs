//! Marks each run of loads of one kind with `s_clause`, so that other waves do not come between them in the cache.
//!
//! Needs the waits in place: one separates any load from another that it depends on.

use super::edits::{self, Edit};
use crate::isa::{Encoding, Format, MachineInst, Op, OpFlags, OperandType};
use crate::listing::Listing;

/// The least of the chips' limits.
const LONGEST_CLAUSE: usize = 32;

pub(super) fn insert(listing: &mut Listing) {
    let mut edits = Vec::new();
    for block in 0..listing.block_starts.len() {
        let range = listing.block_range(block);
        let mut index = range.start;
        while index < range.end {
            let rest = listing.insts[index..range.end].iter().take(LONGEST_CLAUSE);
            let length = match kind(&listing.insts[index]) {
                None => 1,
                first => rest.take_while(|inst| kind(inst) == first).count(),
            };
            if length > 1 {
                let clause = MachineInst::new(Op::s_clause, &[], &[]).with_imm(length as i32 - 1);
                edits.push(Edit::before(&listing.insts, index, clause));
            }
            index += length;
        }
    }
    edits::apply(listing, &edits);
}

/// A load's format, and whether it samples. RDNA 1 cannot have scattered addresses in a clause.
#[inline]
fn kind(inst: &MachineInst) -> Option<(Format, bool)> {
    let info = inst.op.info();
    let can_join = info.flags & (OpFlags::LOAD | OpFlags::TO_LDS) == OpFlags::LOAD
        && info.format != Format::Ds
        && inst.encoding != Encoding::Nsa;
    can_join.then_some((info.format, info.src[3] == OperandType::B128))
}
