//! What a table row says about an instruction.

use super::Op;
use crate::target::{Extensions, WaveSize};

/// An instruction's shortest encoding family, on the generation where it is shortest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Ds,
    Flat,
    Global,
    Scratch,
    /// With `OpFlags::TYPED`, this is what the manuals call MTBUF.
    Mubuf,
    Mimg,
    /// What the manuals call VINTRP.
    Interp,
    /// An interpolation in the VOP3 encoding.
    LongInterp,
    /// What the manuals call LDSDIR or VDSDIR.
    ParamLoad,
    /// What the manuals call VINTERP.
    QuadInterp,
    Export,
    /// Replaced by real instructions when a listing is finished and assembled.
    Pseudo,
}

impl Format {
    pub(super) const COUNT: usize = Self::Pseudo as usize + 1;

    /// Scalar arithmetic and program control.
    pub const fn is_scalar_alu(self) -> bool {
        matches!(self, Self::Sop1 | Self::Sop2 | Self::Sopc | Self::Sopk | Self::Sopp)
    }

    pub const fn is_vector_alu(self) -> bool {
        matches!(
            self,
            Self::Vop1
                | Self::Vop2
                | Self::Vopc
                | Self::Vop3
                | Self::Vop3p
                | Self::Interp
                | Self::LongInterp
                | Self::QuadInterp
        )
    }

    /// Reads a primitive's attributes, or sends data on to the next stage.
    pub const fn is_graphics(self) -> bool {
        matches!(self, Self::Interp | Self::LongInterp | Self::ParamLoad | Self::QuadInterp | Self::Export)
    }

    /// Goes through the vector caches: all per-lane memory formats but DS.
    pub const fn is_vector_memory(self) -> bool {
        matches!(self, Self::Flat | Self::Global | Self::Scratch | Self::Mubuf | Self::Mimg)
    }

    /// Has a 32-bit vector encoding beside the 64-bit one.
    pub const fn is_short_vector(self) -> bool {
        matches!(self, Self::Vop1 | Self::Vop2 | Self::Vopc)
    }
}

/// An operand's width, and how a constant in its place is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperandType {
    None,
    B16,
    F16,
    Bf16,
    PackedB16,
    PackedF16,
    PackedBf16,
    /// Two floats in two registers. A constant stands for the first.
    PackedF32,
    B32,
    F32,
    B64,
    F64,
    B96,
    B128,
    B256,
    B512,
    B1024,
    LaneMask,
    /// A WMMA accumulator: eight registers in wave32, four in wave64.
    Accumulator,
    /// WMMA operands of half and a quarter that size.
    HalfTile,
    QuarterTile,
    /// A vector address, whose width depends on the instruction's other fields.
    Address,
    /// Texels, whose width depends on `dmask`.
    ImageData,
}

impl OperandType {
    /// For `Address` and `ImageData` this is the least width; `MachineInst::src_dwords` gives the real one.
    #[inline]
    pub const fn dwords(self, wave: WaveSize) -> u32 {
        // Each arm is a constant, so that this compiles to a look-up.
        let by_wave: [u8; 2] = match self {
            Self::None => [0, 0],
            Self::B16 | Self::F16 | Self::Bf16 | Self::PackedB16 | Self::PackedF16 | Self::PackedBf16 => [1, 1],
            Self::B32 | Self::F32 | Self::Address | Self::ImageData => [1, 1],
            Self::B64 | Self::F64 | Self::PackedF32 => [2, 2],
            Self::B96 => [3, 3],
            Self::B128 => [4, 4],
            Self::B256 => [8, 8],
            Self::B512 => [16, 16],
            Self::LaneMask => [1, 2],
            Self::B1024 => [32, 32],
            Self::Accumulator => [8, 4],
            Self::HalfTile => [4, 2],
            Self::QuarterTile => [2, 1],
        };
        by_wave[wave as usize] as u32
    }

    /// Half a register.
    pub const fn is_16_bit(self) -> bool {
        matches!(self, Self::B16 | Self::F16 | Self::Bf16)
    }

    pub const fn is_packed(self) -> bool {
        matches!(self, Self::PackedB16 | Self::PackedF16 | Self::PackedBf16 | Self::PackedF32)
    }

    pub const fn is_float(self) -> bool {
        matches!(
            self,
            Self::F16 | Self::Bf16 | Self::PackedF16 | Self::PackedBf16 | Self::PackedF32 | Self::F32 | Self::F64
        )
    }
}

bitflags::bitflags! {
    /// An instruction's effects beyond its operands, and the quirks of its encoding.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct OpFlags: u64 {
        const WRITES_SCC = 1 << 0;
        const READS_SCC = 1 << 1;
        /// Reads VCC in every encoding, without an operand for it.
        const READS_VCC = 1 << 2;
        const READS_M0 = 1 << 3;
        const WRITES_EXEC = 1 << 4;
        /// A scalar instruction that reads EXEC without an operand for it.
        const READS_EXEC = 1 << 5;
        const LOAD = 1 << 6;
        const STORE = 1 << 7;
        const ATOMIC = 1 << 8;
        const TRANSCENDENTAL = 1 << 9;
        /// `dst[0]` and `src[2]` are the same register.
        const ACCUMULATES = 1 << 10;
        /// Jumps: to `imm` in SOPP, to `src[0]` in SOP1.
        const BRANCH = 1 << 11;
        /// The first two sources may be exchanged.
        const COMMUTES = 1 << 12;
        /// The old value of `dst[0]` matters, though no source names it.
        const READS_DST = 1 << 13;
        /// Overwrites `src[0]` too.
        const WRITES_SRC = 1 << 14;
        /// A vector instruction whose result is one scalar register.
        const SCALAR_DST = 1 << 15;
        /// Moves data between lanes.
        const CROSS_LANE = 1 << 16;
        const MATRIX = 1 << 17;
        /// `op_sel_hi` makes a source f16, and `op_sel` then picks its half.
        const MIXED_PRECISION = 1 << 18;
        /// `src[1]` is always the literal.
        const LITERAL_FACTOR = 1 << 19;
        /// `src[2]` is always the literal.
        const LITERAL_ADDEND = 1 << 20;
        /// A VOP1 or VOP2 row without a 64-bit encoding.
        const NO_VOP3 = 1 << 21;
        const NO_IMMEDIATE = 1 << 22;
        /// A DS instruction with `offset0` and `offset1`.
        const TWO_OFFSETS = 1 << 23;
        /// Counts in `lgkmcnt` as a message.
        const MESSAGE = 1 << 24;
        /// An image address is, in order: offset, bias, compare value, gradients, coordinates, level.
        const IMAGE_OFFSET = 1 << 25;
        const IMAGE_BIAS = 1 << 26;
        const IMAGE_COMPARE = 1 << 27;
        const IMAGE_GRADIENTS = 1 << 28;
        /// The address ends in a level of detail, or a bound on it.
        const IMAGE_LOD = 1 << 29;
        /// Returns four texels' values of one channel.
        const IMAGE_GATHER = 1 << 30;
        const FLOAT_ATOMIC = 1 << 31;
        /// A SOPK immediate is sign-extended.
        const SIGNED_IMMEDIATE = 1 << 32;
        /// Has no DPP form, though its operands would allow one.
        const NO_DPP = 1 << 33;
        /// An integer instruction that `CLAMP` makes saturate.
        const SATURATES = 1 << 34;
        /// Takes neither `CLAMP` nor `omod`, though it works on floats.
        const NO_CLAMP = 1 << 35;
        /// Takes no `op_sel`, though it has 16-bit operands.
        const NO_HALVES = 1 << 36;
        /// A matrix instruction of CDNA, whose `imm` is an [`Mfma`](super::Mfma).
        const MFMA = 1 << 37;
        /// A matrix instruction that adds to `dst[0]`, with the indices of the first factor's values in `src[2]`.
        /// On RDNA 4, `op_sel` is the `index_key`.
        const SPARSE = 1 << 38;
        /// Takes twice its `rate` in passes on CDNA 1 and 2.
        const SLOWER_BEFORE_CDNA3 = 1 << 39;
        const AGPR_SOURCE = 1 << 40;
        const AGPR_DST = 1 << 41;
        /// Reads 8-bit floats. A conversion picks them with SDWA on CDNA, and on RDNA 4 with `op_sel`,
        /// where a byte's number has its high bit first.
        const FROM_FP8 = 1 << 42;
        /// Writes the byte that bits 2 and 3 of `op_sel` number.
        const RESULT_BYTE = 1 << 43;
        /// `imm` is the function's truth table.
        const TRUTH_TABLE = 1 << 44;
        /// A load whose data goes to the LDS, at the address in M0.
        const TO_LDS = 1 << 45;
        /// A buffer access whose data format is in `literal`.
        const TYPED = 1 << 46;
        /// Signals or waits at a work-group barrier.
        const BARRIER = 1 << 47;
        const DOT = 1 << 48;
    }
}

/// One row of the table. Operands sit where [`MachineInst`](super::MachineInst) has them.
#[derive(Debug)]
pub struct OpInfo {
    pub format: Format,
    pub dst: [OperandType; 2],
    pub src: [OperandType; 4],
    /// Cycles between issues, per 32 lanes: 1 is full rate, 4 is quarter rate. For MFMA, passes.
    pub rate: u8,
    pub flags: OpFlags,
    pub(super) needs: Extensions,
    pub(super) mirror: Option<Op>,
}
