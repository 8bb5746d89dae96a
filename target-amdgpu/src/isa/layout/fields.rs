//! The fields of the arithmetic formats, which no generation has moved.

use super::{Field, Frame};

pub mod sop {
    use super::Field;
    pub const SRC: [Field; 2] = [Field(0, 8), Field(8, 8)];
    pub const DST: Field = Field(16, 7);
    pub const IMM: Field = Field(0, 16);
    /// `s_sendmsg_rtn_*` keeps its message where a source would be.
    pub const MESSAGE: Field = SRC[0];
    /// And so does `s_set_gpr_idx_on` its mode.
    pub const INDEX_MODE: Field = Field(8, 4);
}

pub mod vop {
    use super::Field;
    pub const SRC0: Field = Field(0, 9);
    pub const SRC1: Field = Field(9, 8);
    pub const DST: Field = Field(17, 8);
    pub const HIGH_HALF: u16 = 0x80;

    // First sources that announce a further dword, which holds the real one.
    pub const DPP8: u16 = 233;
    pub const DPP8_FETCH_INACTIVE: u16 = 234;
    pub const SDWA: u16 = 249;
    pub const DPP16: u16 = 250;
}

pub mod vop3 {
    use super::Field;
    pub const DST: Field = Field(0, 8);
    pub const ABS: Field = Field(8, 3);
    pub const CARRY_OUT: Field = Field(8, 7);
    pub const OP_SEL: Field = Field(11, 4);
    pub const CLAMP: Field = Field(15, 1);
    pub const SRC: [Field; 3] = [Field(32, 9), Field(41, 9), Field(50, 9)];
    pub const OMOD: Field = Field(59, 2);
    pub const NEG: Field = Field(61, 3);
    /// A truth table takes the place of the modifiers, three bits at a time from its low end.
    pub const TRUTH_TABLE: [Field; 3] = [NEG, ABS, OMOD];
    pub const PACKED_OP_SEL: Field = Field(11, 3);
    pub const OP_SEL_HI_FIRST_TWO: Field = Field(59, 2);
    pub const OP_SEL_HI_THIRD: Field = Field(14, 1);
}

/// The dword that follows an SDWA or DPP instruction.
pub mod extension {
    use super::Field;
    pub const SRC0: Field = Field(0, 8);
    pub const SDWA_COMPARE_DST: Field = Field(8, 7);
    pub const SDWA_HAS_COMPARE_DST: Field = Field(15, 1);
    pub const SDWA_CLAMP: Field = Field(13, 1);
    pub const SDWA_OMOD: Field = Field(14, 2);
    pub const SDWA_NEG: [Field; 2] = [Field(20, 1), Field(28, 1)];
    pub const SDWA_ABS: [Field; 2] = [Field(21, 1), Field(29, 1)];
    pub const SDWA_IS_SCALAR: [Field; 2] = [Field(23, 1), Field(31, 1)];
    pub const DPP_FETCH_INACTIVE: Field = Field(18, 1);
    pub const DPP_NEG: [Field; 2] = [Field(20, 1), Field(22, 1)];
    pub const DPP_ABS: [Field; 2] = [Field(21, 1), Field(23, 1)];
    pub const DPP8_LANES: Field = Field(8, 24);
}

/// A dual-issue pair; each array has X's field, then Y's.
pub mod vopd {
    use super::{Field, Frame};
    pub const FRAME: Frame = Frame { prefix: 0xc800_0000, prefix_bits: 6, opcode: Field::ABSENT };
    pub const OPCODE: [Field; 2] = [Field(22, 4), Field(17, 5)];
    pub const SRC0: [Field; 2] = [Field(0, 9), Field(32, 9)];
    pub const SRC1: [Field; 2] = [Field(9, 8), Field(41, 8)];
    pub const DST_X: Field = Field(56, 8);
    /// The low bit is left out: it is the opposite of X's.
    pub const DST_Y: Field = Field(49, 7);
}

pub mod mfma {
    use super::Field;
    pub const CBSZ: Field = Field(8, 3);
    pub const ABID: Field = Field(11, 4);
    pub const BLGP: Field = Field(61, 3);
    pub const FACTOR_IS_AGPR: [Field; 2] = [Field(59, 1), Field(60, 1)];
}
