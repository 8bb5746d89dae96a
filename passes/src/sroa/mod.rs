//! Scalar replacement: private objects that are only accessed at constant offsets become SSA values.
//!
//! Each object is cut into slots along the edges of its accesses, and each slot becomes a variable. An access
//! that spans slots, or covers part of one, works on lanes, which cost nothing in a register file. Copies and
//! fills are split along the same cuts. Keeps the control-flow graph.

mod choices;
mod indexed;
mod lanes;
mod objects;
mod rewrite;
mod slots;

pub use indexed::run as promote_indexed;

use comber_core::Function;
use comber_core::analysis::Cfg;

use crate::Context;
use crate::surgery::remove_unreachable_blocks;
use objects::PrivateMemory;

/// A round can free objects whose addresses were kept in those of the last.
const MAX_ROUNDS: usize = 4;

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    for _ in 0..MAX_ROUNDS {
        let cfg = Cfg::new(function, context.arena);
        changed |= remove_unreachable_blocks(function, &cfg);
        let memory = PrivateMemory::survey(function, &cfg, context);
        changed |= memory.fold_comparisons(function);
        let resolved_choices = choices::resolve(function, &memory, &cfg);
        let promoted = rewrite::promote(function, &memory, &cfg, context);
        changed |= resolved_choices || promoted;
        if resolved_choices {
            function.remove_dead_code(context.arena);
        } else if !(promoted && memory.has_stored_addresses) {
            break;
        }
    }
    changed
}
