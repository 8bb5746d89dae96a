//! Answers to the questions that are asked of every instruction, worked out from the table at compile time.
//!
//! One look-up and one test then settle any union of them.

use super::{Format, Op, OpFlags, OperandType};

bitflags::bitflags! {
    /// What follows from an instruction's row.
    #[derive(Clone, Copy)]
    pub(crate) struct OpTraits: u8 {
        /// Does something other than compute in registers.
        const NOT_ARITHMETIC = 1 << 0;
        const RELATIVE_BRANCH = 1 << 1;
        const CALL_OR_RETURN = 1 << 2;
        const SCALAR_MEMORY = 1 << 3;
        const VECTOR_MEMORY = 1 << 4;
        const TRANSCENDENTAL = 1 << 5;
        /// Has a lane mask where the 32-bit encodings imply one.
        const LANE_MASKS = 1 << 6;
        /// The result or one of the first three sources is half a register.
        const HALVES = 1 << 7;
    }
}

impl OpTraits {
    const fn of(op: Op) -> Self {
        use OperandType::LaneMask;
        let info = op.info();
        let ([result, carry], [first, second, third, _]) = (info.dst, info.src);
        Self::empty()
            .with(Self::NOT_ARITHMETIC, !info.format.is_vector_alu() && !op.is_scalar_arithmetic())
            .with(Self::RELATIVE_BRANCH, info.flags.contains(OpFlags::BRANCH) && matches!(info.format, Format::Sopp))
            .with(Self::CALL_OR_RETURN, matches!(op, Op::s_swappc_b64 | Op::s_setpc_b64))
            .with(Self::SCALAR_MEMORY, matches!(info.format, Format::Smem))
            .with(Self::VECTOR_MEMORY, info.format.is_vector_memory())
            .with(Self::TRANSCENDENTAL, info.flags.contains(OpFlags::TRANSCENDENTAL))
            .with(
                Self::LANE_MASKS,
                matches!((result, carry, third), (LaneMask, ..) | (_, LaneMask, _) | (.., LaneMask)),
            )
            .with(Self::HALVES, result.is_16_bit() || first.is_16_bit() || second.is_16_bit() || third.is_16_bit())
    }

    const fn with(self, other: Self, holds: bool) -> Self {
        if holds { self.union(other) } else { self }
    }
}

static TRAITS: [OpTraits; Op::COUNT] = {
    let mut table = [OpTraits::empty(); Op::COUNT];
    let mut row = 0;
    while row < Op::COUNT {
        table[row] = OpTraits::of(Op::ALL[row]);
        row += 1;
    }
    table
};

impl Op {
    #[inline]
    pub(crate) const fn has_any(self, traits: OpTraits) -> bool {
        TRAITS[self as usize].intersects(traits)
    }

    /// A branch whose target is in `imm`.
    #[inline]
    pub const fn is_relative_branch(self) -> bool {
        self.has_any(OpTraits::RELATIVE_BRANCH)
    }

    /// Computes in registers, on either unit.
    #[inline]
    pub(crate) const fn is_arithmetic(self) -> bool {
        !self.has_any(OpTraits::NOT_ARITHMETIC)
    }
}
