//! The flag column, and the hints that a loop's back edge carries.

use bytemuck::{Pod, Zeroable};

/// Promises about one instruction, with LLVM's meanings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Flags(u16);

bitflags::bitflags! {
    impl Flags: u16 {
        const NO_NANS = 1 << 0;
        const NO_INFS = 1 << 1;
        const NO_SIGNED_ZEROS = 1 << 2;
        const RECIPROCAL = 1 << 3;
        const CONTRACT = 1 << 4;
        const APPROXIMATE = 1 << 5;
        const REASSOCIATE = 1 << 6;
        const NUW = 1 << 7;
        /// On a `Gep`, `nusw`.
        const NSW = 1 << 8;
        /// The opcode's own promise; see the aliases below.
        const EXACT = 1 << 9;
        /// A call that reads no memory, or an intrinsic that reads only what nothing writes.
        const NO_READS = 1 << 10;
        /// A call that writes no memory and always returns.
        const NO_WRITES = 1 << 11;
        /// A call that talks to other lanes, so its control dependences must stay.
        const CONVERGENT = 1 << 12;
        const NO_INLINE = 1 << 13;
        const ALWAYS_INLINE = 1 << 14;
        /// A call whose callee is no library function, whatever its name.
        const NO_BUILTIN = 1 << 15;
    }
}

impl Flags {
    /// On `Or`.
    pub const DISJOINT: Self = Self::EXACT;
    /// On `ZExt` and `UiToFp`.
    pub const NON_NEGATIVE: Self = Self::EXACT;
    /// On `ICmp`.
    pub const SAME_SIGN: Self = Self::EXACT;
    /// On `Gep`; always set together with `NSW`.
    pub const IN_BOUNDS: Self = Self::EXACT;
    /// On `Ctlz` and `Cttz`, zero gives poison; on `Abs`, the least integer does.
    pub const EDGE_IS_POISON: Self = Self::EXACT;

    pub const FAST_MATH: Self = Self((1 << 7) - 1);
    /// The flags whose broken promise makes the result poison.
    pub const POISON: Self = Self::NO_NANS.union(Self::NO_INFS).union(Self::NUW).union(Self::NSW).union(Self::EXACT);
}

/// What `llvm.loop` metadata asks for. It is the `imm` of the terminator that carried it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopHint {
    None,
    NoUnroll,
    Unroll,
    UnrollFully,
    UnrollBy(u16),
}

impl LoopHint {
    pub const fn to_imm(self) -> u32 {
        match self {
            Self::None => 0,
            Self::NoUnroll => 1,
            Self::Unroll => 2,
            Self::UnrollFully => 3,
            Self::UnrollBy(count) => 4 | (count as u32) << 16,
        }
    }

    pub const fn from_imm(imm: u32) -> Self {
        match imm as u16 {
            0 => Self::None,
            1 => Self::NoUnroll,
            2 => Self::Unroll,
            3 => Self::UnrollFully,
            _ => Self::UnrollBy((imm >> 16) as u16),
        }
    }
}
