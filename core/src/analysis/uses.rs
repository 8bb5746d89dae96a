//! Who uses each value.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::Groups;
use crate::scan::{self, OpcodeSet};
use crate::{Function, Opcode, Value};

/// How many operands name each value. Dead instructions count until they are removed.
pub fn use_counts<'a>(function: &Function, arena: &'a Bump) -> &'a mut [u32] {
    let counts = arena.alloc_slice_fill_copy(function.value_count(), 0);
    for user in scan::find(function, OpcodeSet::USERS, arena).values() {
        function.for_each_stored_operand(user, |operand| counts[operand.index()] += 1);
    }
    // Handing on the counts of forwards is cheaper than testing each operand.
    for forward in scan::find(function, &[Opcode::Forward], arena).values() {
        let count = std::mem::take(&mut counts[forward.index()]);
        if count != 0 {
            counts[function.resolve(forward).index()] += count;
        }
    }
    counts
}

/// The users of each parameter and instruction, in table order, once for each operand that names it.
pub fn users<'a>(function: &Function, arena: &'a Bump) -> Groups<'a, Value> {
    let mut entries = BumpVec::with_capacity_in(2 * function.value_count(), arena);
    for user in scan::find(function, OpcodeSet::INSTRUCTIONS, arena).values() {
        for operand in function.operands(user).filter(|&operand| !function.opcode(operand).is_constant()) {
            entries.push((operand.0, user));
        }
    }
    Groups::new(function.value_count(), &entries, arena)
}
