//! Narrows a store that writes a vector back with one lane changed, so that it waits for no load.
//!
//! This comes after `gvn`, which forwards a store only to a load that it covers.

use comber_core::{Flags, Function, Opcode, Value};

/// How far back a store looks for the load of the lanes that it leaves as they were.
const MAX_DISTANCE: usize = 16;

/// A quick first test for [`narrow`].
#[inline]
pub fn is_candidate(function: &Function, inst: Value) -> bool {
    function.opcode(inst) == Opcode::Store && function.opcode(function.operand(inst, 1)) == Opcode::InsertElement
}

/// `store p, (insertelement (load p), x, n)` → `store (gep p, n), x`
pub fn narrow(function: &mut Function, store: Value) -> bool {
    let Some((element, offset)) = changed_lane(function, store) else { return false };
    let (address, access) = (function.operand(store, 0), function.access(store));
    let mut builder = function.before(store);
    let address = builder.offset(address, offset as i64, Flags::IN_BOUNDS | Flags::NSW | Flags::NUW);
    builder.store(address, element, access.at_offset(offset));
    function.remove(store);
    true
}

/// The new element and its offset in bytes, if the memory holds all the others already.
fn changed_lane(function: &Function, store: Value) -> Option<(Value, u64)> {
    let [address, vector] = function.args(store);
    let [load, element, index] = function.matches(vector, Opcode::InsertElement)?;
    let ty = function.ty(vector);
    let lane = function.constant(index).filter(|&lane| lane < ty.lanes().into())?;
    let is_written_back = function.matches(load, Opcode::Load) == Some([address])
        && [load, store].iter().all(|&access| function.access(access).is_plain())
        && matches!(ty.element_bits(), 8 | 16 | 32 | 64);
    let earlier = std::iter::successors(function.previous(store), |&inst| function.previous(inst));
    let mut since_last_write = earlier.take(MAX_DISTANCE).take_while(|&inst| !function.writes_memory(inst));
    (is_written_back && since_last_write.any(|inst| inst == load))
        .then(|| (element, lane * u64::from(ty.element().bytes())))
}
