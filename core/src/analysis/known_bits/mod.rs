//! The bits of each value that are the same whenever it is not poison, found in one forward walk.
//!
//! A row is computed from its operands' rows and nothing else, so a builder can keep the table current as it
//! emits. A value not yet visited is unknown, which settles back edges; only counters get more than that. The
//! table also tells which values are never undef or poison, as nothing else is known through a `Freeze`.

mod bits;
mod transfer;

pub use bits::Bits;
use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::reverse_post_order;
use crate::scan::{self, OpcodeSet};
use crate::{Function, Opcode, Range, Type, Value};

pub struct KnownBits<'a> {
    rows: BumpVec<'a, Bits>,
}

impl<'a> KnownBits<'a> {
    pub fn new(function: &Function, arena: &'a Bump) -> Self {
        let mut known = Self::of_leaves(function, arena);
        for &block in reverse_post_order(function, arena) {
            function.instructions(block).for_each(|inst| known.update(function, inst));
        }
        known
    }

    /// Knows constants and parameters alone, for a walk that calls [`Self::update`] itself.
    pub fn of_leaves(function: &Function, arena: &'a Bump) -> Self {
        let mut known = Self { rows: BumpVec::with_capacity_in(function.value_count() * 5 / 4, arena) };
        function.types().iter().for_each(|&ty| known.rows.push(Bits::unknown(ty)));
        for leaf in scan::find(function, OpcodeSet::LEAVES, arena).values() {
            known.rows[leaf.index()] = known.leaf(function, leaf);
        }
        known
    }

    /// Takes in the constants made since the last update. Other new rows start as unknown.
    #[inline]
    pub fn add_new_rows(&mut self, function: &Function) {
        for value in (self.rows.len()..function.value_count()).map(Value::new) {
            if function.opcode(value).is_instruction() {
                self.rows.push(Bits::unknown(function.ty(value)));
            } else {
                self.add_leaf(function, value);
            }
        }
    }

    #[inline(never)]
    fn add_leaf(&mut self, function: &Function, value: Value) {
        self.rows.push(self.leaf(function, value));
    }

    /// Computes the row of a new or changed value from those of its operands.
    pub fn update(&mut self, function: &Function, value: Value) {
        self.add_new_rows(function);
        let opcode = function.opcode(value);
        if opcode.is_pure() && opcode != Opcode::BuildVector {
            self.rows[value.index()] = self.operation(function, value);
        } else if opcode.is_instruction() && function.ty(value) != Type::VOID {
            self.rows[value.index()] = self.other_instruction(function, value);
        }
    }

    /// Records a bound that the caller knows for a value which the table has seen.
    pub fn assume_range(&mut self, value: Value, range: Range) {
        self.rows[value.index()] = self.get(value).within(range);
    }

    /// Records that a pointer which the table has seen is a multiple of a power of two.
    pub fn assume_alignment(&mut self, value: Value, align: u32) {
        let row = self.get(value);
        self.rows[value.index()] = row.refined(row.with(u64::from(align.max(1)) - 1, 0));
    }

    /// Records that a value which the table has seen is never undef or poison.
    pub fn assume_well_defined(&mut self, value: Value) {
        self.rows[value.index()].is_well_defined = true;
    }

    /// Nothing is known of a value that is newer than the last update.
    #[inline]
    pub fn get(&self, value: Value) -> Bits {
        self.rows.get(value.index()).copied().unwrap_or(Bits::UNTRACKED)
    }

    #[inline]
    pub fn zeros(&self, value: Value) -> u64 {
        self.get(value).zeros
    }

    #[inline]
    pub fn ones(&self, value: Value) -> u64 {
        self.get(value).ones
    }

    /// Counted from the top of the value's own width.
    #[inline]
    pub fn leading_zeros(&self, value: Value) -> u32 {
        self.get(value).leading_zeros()
    }

    #[inline]
    pub fn trailing_zeros(&self, value: Value) -> u32 {
        self.get(value).trailing_zeros()
    }

    /// How many top bits are copies of the sign, itself included.
    #[inline]
    pub fn sign_bits(&self, value: Value) -> u32 {
        self.get(value).sign_bits()
    }

    #[inline]
    pub fn is_non_negative(&self, value: Value) -> bool {
        self.get(value).is_non_negative()
    }

    /// Never undef or poison.
    #[inline]
    pub fn is_well_defined(&self, value: Value) -> bool {
        self.get(value).is_well_defined
    }

    /// Whether an instruction can be undef or poison with no flags and with operands that are not.
    pub fn creates_poison(&self, function: &Function, inst: Value) -> bool {
        transfer::creates_poison(self, function, inst)
    }
}

#[cfg(test)]
mod tests;
