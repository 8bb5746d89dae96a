//! From allocated instructions to machine code: the passes that need physical registers and final order.

mod assemble;
mod assembly_text;
mod branches;
mod clauses;
mod delays;
mod dual_issue;
mod edits;
mod flow;
mod hazards;
mod registers;
mod shorten;
mod waits;
mod wide_shifts;

pub use assemble::{Assembled, Fixup, assemble};
pub use assembly_text::write_assembly;
pub use branches::AddressHalf;

use crate::isa::Op;
use crate::listing::Listing;
use crate::target::{Features, Hazards, Target};

/// Makes `listing` safe to run and, with `optimise`, fast. No `wait_for` is left in it.
///
/// Run [`isa::check`](crate::isa::check) on the result: the passes and the encoder trust their input.
pub fn finish(listing: &mut Listing, target: &Target, optimise: bool) {
    shorten::run(listing, target);
    if optimise && target.has_dual_issue() {
        dual_issue::pair(listing, target);
    }
    if target.hazards().contains(Hazards::SHIFT_BY_LAST_REGISTER) {
        wide_shifts::move_amounts(listing);
    }
    waits::insert(listing, target, optimise);
    hazards::pad(listing, target);
    if optimise && Op::s_clause.exists_on(target.chip) {
        clauses::insert(listing);
    }
    if optimise && target.has(Features::DELAY_HINTS) {
        delays::insert(listing, target);
    }
}
