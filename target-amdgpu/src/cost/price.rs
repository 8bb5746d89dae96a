//! What a sequence of machine instructions costs, summed from their rows in the ISA table.

use comber_core::CostKind;

use crate::isa::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Price {
    pub instructions: u32,
    /// The sum of the instructions' issue rates.
    pub cycles: u32,
}

impl Price {
    pub const FREE: Self = Self::full_rate(0);

    /// An expansion into this many full-rate instructions.
    pub const fn full_rate(instructions: u32) -> Self {
        Self { instructions, cycles: instructions }
    }

    pub const fn of(op: Op) -> Self {
        Self { instructions: 1, cycles: op.info().rate as u32 }
    }

    pub const fn and(self, other: Self) -> Self {
        Self {
            instructions: self.instructions.saturating_add(other.instructions),
            cycles: self.cycles.saturating_add(other.cycles),
        }
    }

    pub const fn times(self, count: u32) -> Self {
        Self { instructions: self.instructions.saturating_mul(count), cycles: self.cycles.saturating_mul(count) }
    }

    pub fn as_kind(self, kind: CostKind) -> u32 {
        if kind == CostKind::CodeSize { self.instructions } else { self.cycles }
    }
}

/// Sums ISA rows, each with an optional count, and after a semicolon a number of other full-rate instructions.
macro_rules! price {
    ($($op:ident $(* $count:literal)?),* $(; $others:expr)?) => {
        const { Price::FREE $(.and(Price::of(Op::$op) $(.times($count))?))* $(.and(Price::full_rate($others)))? }
    };
}
pub(super) use price;
