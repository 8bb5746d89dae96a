//! The values that a `Freeze` depends on.
//!
//! The machine has no poison: an instruction gives some value whatever its flags promised. So a freeze can be dropped
//! once nothing that feeds it makes a promise or is undefined, as then nothing later can draw two conclusions from it.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::{Function, Opcode, scan};

/// A flag for each value; empty if nothing is frozen.
pub fn frozen_values<'a>(function: &Function, arena: &'a Bump) -> &'a [bool] {
    if !scan::contains(function, &[Opcode::Freeze]) {
        return &[];
    }
    let is_frozen = arena.alloc_slice_fill_copy(function.value_count(), false);
    let mut pending =
        BumpVec::from_iter_in(function.values().filter(|&it| function.opcode(it) == Opcode::Freeze), arena);
    while let Some(value) = pending.pop() {
        let opcode = function.opcode(value);
        let passes_poison_on = opcode.is_pure() || matches!(opcode, Opcode::Phi | Opcode::Intrinsic);
        if !std::mem::replace(&mut is_frozen[value.index()], true) && passes_poison_on {
            pending.extend(function.operands(value).filter(|operand| !is_frozen[operand.index()]));
        }
    }
    is_frozen
}
