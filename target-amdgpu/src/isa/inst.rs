//! A machine instruction with physical operands: what the encoder takes and the decoder gives.

use super::{Op, Operand};

/// Which of a vector instruction's encodings is meant. All other instructions are `Native`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// The row's own format: for VOP1, VOP2 and VOPC, the 32-bit one.
    #[default]
    Native,
    /// A VOP1, VOP2 or VOPC row in the 64-bit encoding.
    Vop3,
    Sdwa,
    Dpp16,
    Dpp8,
    Vop3Dpp16,
    Vop3Dpp8,
    /// The first half of a dual-issue pair; the next instruction is its `DualY`.
    DualX,
    DualY,
}

bitflags::bitflags! {
    /// An instruction's single-bit fields.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u16 {
        const CLAMP = 1 << 0;
        /// On an atomic: return the old value.
        const GLC = 1 << 1;
        const SLC = 1 << 2;
        const DLC = 1 << 3;
        const OFFEN = 1 << 4;
        const IDXEN = 1 << 5;
        const UNORM = 1 << 6;
        const D16 = 1 << 7;
        const A16 = 1 << 8;
        const TFE = 1 << 9;
    }
}

/// Masks with one bit per source; bit 3 of `op_sel` is the destination.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceModifiers {
    /// `neg_lo` in VOP3P.
    pub neg: u8,
    /// `neg_hi` in VOP3P.
    pub abs: u8,
    /// Use the high 16 bits. Also stands for `.h` on RDNA 3, in any encoding.
    pub op_sel: u8,
    pub op_sel_hi: u8,
}

/// One machine instruction.
///
/// | format | `dst` | `src` | `imm` |
/// |---|---|---|---|
/// | scalar ALU | result | in assembly order | the 16-bit immediate of SOPK and SOPP |
/// | vector ALU | result or compare mask, carry out | in assembly order | SDWA or DPP control |
/// | SMEM | data | base, offset register | offset |
/// | flat, global, scratch | data | vector address, data, scalar address | offset |
/// | DS | data | address, data 0, data 1 | offset, or `offset0 \| offset1 << 8` |
/// | MUBUF | data | vector address, data, resource, scalar offset | offset |
/// | MIMG | data | vector address, data, resource, sampler | `dmask \| dim << 4 \| address dwords << 8` |
///
/// Operands that an encoding implies are spelled out all the same: `VCC` for the 32-bit forms of compares,
/// carries and `v_cndmask_b32`, and the accumulator of `v_fmac_f32` as `src[2]`. The constant of `v_fmaak_f32`
/// and `v_fmamk_f32` is a `LITERAL` source. A SOPK instruction that reads its register has it in `src[0]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineInst {
    pub op: Op,
    pub encoding: Encoding,
    /// Output modifier: 1 doubles, 2 quadruples, 3 halves.
    pub omod: u8,
    pub flags: InstFlags,
    pub modifiers: SourceModifiers,
    pub dst: [Operand; 2],
    pub src: [Operand; 4],
    pub imm: i32,
    pub literal: u32,
}

impl MachineInst {
    pub fn new(op: Op, dst: &[Operand], src: &[Operand]) -> Self {
        let mut inst = Self {
            op,
            encoding: Encoding::Native,
            omod: 0,
            flags: InstFlags::empty(),
            modifiers: SourceModifiers::default(),
            dst: [Operand::NONE; 2],
            src: [Operand::NONE; 4],
            imm: 0,
            literal: 0,
        };
        inst.dst[..dst.len()].copy_from_slice(dst);
        inst.src[..src.len()].copy_from_slice(src);
        inst
    }

    #[must_use]
    pub fn with_imm(self, imm: i32) -> Self {
        Self { imm, ..self }
    }
}
