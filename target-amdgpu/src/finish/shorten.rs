//! Gives each instruction its shortest encoding.
//!
//! Also drops the hints that inline assembly brought: they count the instructions after them, which the later
//! passes change.

use super::edits::{self, Edit};
use crate::isa::{self, Op};
use crate::listing::Listing;
use crate::target::Target;

pub(super) fn run(listing: &mut Listing, target: &Target) {
    let mut edits = Vec::new();
    for (index, inst) in listing.insts.iter_mut().enumerate() {
        match inst.op {
            Op::s_clause | Op::s_delay_alu => edits.push(Edit::remove(index)),
            _ => isa::shorten(inst, target),
        }
    }
    edits::apply(listing, &edits);
}
