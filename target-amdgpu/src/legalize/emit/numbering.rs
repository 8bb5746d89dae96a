//! Value numbering: an operation that a dominating instruction already computes is not emitted again.
//!
//! Blocks are filled in preorder of the dominator tree, so an entry that does not dominate the current block will
//! dominate no later one, and is simply overwritten.

use bumpalo::Bump;
use comber_core::{Flags, Value};

use super::{Emitter, Op};

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    value: Value,
}

const EMPTY: Slot = Slot { hash: 0, value: Value::NONE };

/// An open-addressed table that is at most half full.
pub struct Numbering<'a> {
    slots: &'a mut [Slot],
    used: usize,
}

impl<'a> Numbering<'a> {
    pub fn new(expected: usize, arena: &'a Bump) -> Self {
        Self { slots: arena.alloc_slice_fill_copy((2 * expected).max(64).next_power_of_two(), EMPTY), used: 0 }
    }

    /// The slot that holds a match, or else the free one where it would go.
    #[inline]
    fn find(&self, hash: u32, is_match: impl Fn(Value) -> bool) -> usize {
        let mask = self.slots.len() - 1;
        let mut index = hash as usize & mask;
        while let Some(value) = self.slots[index].value.get() {
            if self.slots[index].hash == hash && is_match(value) {
                break;
            }
            index = (index + 1) & mask;
        }
        index
    }

    #[inline]
    fn set(&mut self, index: usize, slot: Slot, arena: &'a Bump) {
        self.used += usize::from(self.slots[index].value == Value::NONE);
        self.slots[index] = slot;
        if 2 * self.used > self.slots.len() {
            self.grow(arena);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, arena: &'a Bump) {
        let larger = arena.alloc_slice_fill_copy(4 * self.slots.len(), EMPTY);
        for &slot in std::mem::replace(&mut self.slots, larger).iter().filter(|slot| slot.value != Value::NONE) {
            let index = self.find(slot.hash, |_| false);
            self.slots[index] = slot;
        }
    }
}

/// The order of the first two operands is ignored, which is cheaper than asking whether they commute.
#[inline(always)]
fn hash(op: Op, operands: &[Value]) -> u32 {
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| (hash.rotate_left(26) ^ word).wrapping_mul(MULTIPLIER);
    let seed = mix(0, u64::from(bytemuck::cast::<_, u32>(op.ty)) << 32 ^ u64::from(op.imm) << 8 ^ op.opcode as u64);
    let hash = match *operands {
        [] => seed,
        [only] => mix(seed, only.0.into()),
        [left, right, ref rest @ ..] => {
            let pair = u64::from(left.0.min(right.0)) << 32 | u64::from(left.0.max(right.0));
            rest.iter().fold(mix(seed, pair), |hash, operand| mix(hash, operand.0.into()))
        }
    };
    (hash >> 32) as u32
}

impl Emitter<'_> {
    /// A pure operation as it is, unless an earlier one gives the same value.
    #[inline(never)]
    pub fn shared(&mut self, op: Op, operands: &[Value]) -> Value {
        self.find_or_add_row(op, operands)
    }

    /// Nearly every operation is new, which the hashes alone show.
    #[inline(always)]
    pub(super) fn find_or_add_row(&mut self, op: Op, operands: &[Value]) -> Value {
        let hash = hash(op, operands);
        let mut index = self.numbering.find(hash, |_| true);
        if self.numbering.slots[index].value != Value::NONE {
            match self.reuse(op, operands, hash) {
                Ok(earlier) => return earlier,
                Err(vacancy) => index = vacancy,
            }
        }
        let value = self.add_row(op, operands);
        if self.nesting == 0 {
            self.numbering.set(index, Slot { hash, value }, self.arena);
        }
        value
    }

    /// An earlier instruction that can stand for this one, or else the slot that a new one takes.
    #[cold]
    #[inline(never)]
    fn reuse(&mut self, op: Op, operands: &[Value], hash: u32) -> Result<Value, usize> {
        let index = self.numbering.find(hash, |earlier| self.computes(earlier, op, operands));
        let earlier = self.numbering.slots[index].value.get();
        earlier.filter(|&earlier| self.is_available(earlier) && self.weaken_flags(earlier, op.flags)).ok_or(index)
    }

    fn computes(&self, earlier: Value, op: Op, operands: &[Value]) -> bool {
        let function = &self.function;
        if (function.opcode(earlier), function.ty(earlier), function.imm(earlier)) != (op.opcode, op.ty, op.imm) {
            return false;
        }
        function.operands(earlier).eq(operands.iter().copied())
            || op.opcode.is_commutative()
                && function.args(earlier) == [operands[1], operands[0]]
                && function.operands(earlier).skip(2).eq(operands[2..].iter().copied())
    }

    /// Whether an instruction outside any branch of an expansion dominates the code being emitted.
    pub fn is_available(&self, earlier: Value) -> bool {
        let block = self.function.block_of(earlier);
        block == self.block || self.dominators.dominates(self.origins[block.index()], self.origins[self.block.index()])
    }

    /// Leaves `earlier` with only the promises that `flags` makes too. Declines if known bits were drawn from the
    /// others, since those of its users would then be stale.
    fn weaken_flags(&mut self, earlier: Value, flags: Flags) -> bool {
        let promised = self.function.flags(earlier);
        if flags.contains(promised) {
            return true;
        }
        let before = self.known.get(earlier);
        self.set_promises(earlier, promised & flags);
        let after = self.known.get(earlier);
        let is_unchanged = before.zeros & !after.zeros | before.ones & !after.ones == 0;
        if !is_unchanged {
            self.set_promises(earlier, promised);
        }
        is_unchanged
    }

    fn set_promises(&mut self, inst: Value, flags: Flags) {
        self.function.set_flags(inst, flags);
        self.known.update(&self.function, inst);
    }
}
