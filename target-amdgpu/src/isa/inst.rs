//! A machine instruction with physical operands: what the encoder takes and the decoder gives.

use super::{Format, Op, OpFlags, Operand, OperandType};
use crate::target::WaveSize;

/// Which of a vector instruction's encodings is meant. All other instructions are `Native`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// The row's own format: for VOP1, VOP2 and VOPC, the 32-bit one, which some generations lack for some rows.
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
    /// An image instruction whose address registers are not consecutive; see `MachineInst::address_register`.
    Nsa,
}

impl Encoding {
    pub const fn is_dpp(self) -> bool {
        matches!(self, Self::Dpp16 | Self::Dpp8 | Self::Vop3Dpp16 | Self::Vop3Dpp8)
    }

    pub const fn is_dual(self) -> bool {
        matches!(self, Self::DualX | Self::DualY)
    }
}

bitflags::bitflags! {
    /// An instruction's single-bit fields.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct InstFlags: u32 {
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
        /// DPP reads lanes that EXEC has off.
        const FETCH_INACTIVE = 1 << 10;
        /// With `SC0`, CDNA 3's scope. On CDNA 2, a buffer's `scc`.
        const SC1 = 1 << 11;
        /// The low bit of RDNA 4's scope. With neither bit the scope is the compute unit.
        const SCOPE_SE = 1 << 12;
        const SCOPE_DEV = 1 << 13;
        /// A scalar load on GCN has the form with both a register and an offset, though the offset is zero.
        const ZERO_OFFSET = 1 << 14;
        /// Like `TFE`, asks for a dword of status after the data: here, whether the level of detail was clamped.
        const LWE = 1 << 15;
    }
}

impl InstFlags {
    /// CDNA 3's names for `GLC` and `SLC`.
    pub const SC0: Self = Self::GLC;
    pub const NT: Self = Self::SLC;
    pub const STATUS: Self = Self::TFE.union(Self::LWE);
    pub const SCOPE_SYS: Self = Self::SCOPE_SE.union(Self::SCOPE_DEV);

    /// RDNA 4's `th`, whose three bits are kept in `GLC`, `SLC` and `DLC`. On an atomic, 1 returns the old value.
    pub const fn from_temporal_hint(hint: u32) -> Self {
        Self::from_bits_retain((hint & 7) * Self::GLC.bits())
    }

    pub const fn temporal_hint(self) -> u32 {
        (self.bits() / Self::GLC.bits()) & 7
    }

    /// RDNA 4's `scope`: 0 is the compute unit, 1 the shader engine, 2 the device, 3 the system.
    pub const fn from_scope(scope: u32) -> Self {
        Self::from_bits_retain((scope & 3) * Self::SCOPE_SE.bits())
    }

    pub const fn scope(self) -> u32 {
        (self.bits() / Self::SCOPE_SE.bits()) & 3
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
/// | vector ALU | result or compare mask, carry out | in assembly order | SDWA, DPP or [`Mfma`](super::Mfma) control |
/// | SMEM | data | base, offset register | offset |
/// | flat, global, scratch | data | vector address, data, scalar address | offset |
/// | DS | data | address, data 0, data 1 | offset, or `offset0 \| offset1 << 8` |
/// | MUBUF | data | vector address, data, resource, scalar offset | offset |
/// | MIMG | data | vector address, data, resource, sampler | `dmask \| dim << 4 \| address dwords << 8` |
/// | interpolation | result | weight, first step's result | [`Attribute`](super::Attribute) |
/// | parameter load | result | | [`Attribute`](super::Attribute), with the waits in `literal` |
/// | interpolation in a quad | result | parameters, weight, parameters or first step's result | the wait is in `literal` |
/// | export | | the channels, or two pairs of them; absent if off | [`Export`](super::Export) |
///
/// Operands that an encoding implies are spelled out all the same: `VCC` for the 32-bit forms of compares,
/// carries and `v_cndmask_b32`, and the accumulator of `v_fmac_f32` as `src[2]`. The constant of `v_fmaak_f32`
/// and `v_fmamk_f32` is a `LITERAL` source. A SOPK instruction that reads its register has it in `src[0]`.
/// The destination of `v_cmpx_*` is `EXEC`, but on GCN the mask that it writes too.
/// A buffer or image atomic that returns has `dst[0]` equal to `src[1]`.
///
/// The `imm` of a decoded branch counts dwords from the next instruction. For `s_waitcnt` see
/// [`WaitCounts`](super::WaitCounts), and for SDWA and DPP see [`Sdwa`](super::Sdwa) and [`Dpp16`](super::Dpp16).
/// DPP8 has three bits per lane.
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
    /// The image address registers that `Encoding::Nsa` names one by one.
    pub const SCATTERED_ADDRESSES: u32 = 5;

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

    /// Like `new`, in the encoding that takes any operands and that every generation with the row has.
    pub fn general(op: Op, dst: &[Operand], src: &[Operand]) -> Self {
        let info = op.info();
        let has_two_sizes = info.format.is_short_vector() && !info.flags.contains(OpFlags::NO_VOP3);
        Self { encoding: if has_two_sizes { Encoding::Vop3 } else { Encoding::Native }, ..Self::new(op, dst, src) }
    }

    #[must_use]
    pub fn with_imm(self, imm: i32) -> Self {
        Self { imm, ..self }
    }

    /// Registers that `dst[index]` covers; zero if it is absent.
    #[inline]
    pub fn dst_dwords(&self, index: usize, wave: WaveSize) -> u32 {
        let has_status = (index == 0) & self.flags.intersects(InstFlags::STATUS);
        self.dwords(self.dst[index], self.op.info().dst[index], wave) + u32::from(has_status)
    }

    /// Registers that `src[index]` covers; zero if it is absent.
    #[inline]
    pub fn src_dwords(&self, index: usize, wave: WaveSize) -> u32 {
        self.dwords(self.src[index], self.op.info().src[index], wave)
    }

    /// As assembly text has it, where LLVM's assembler counts a status only with `tfe`.
    pub(super) fn spelled_dst_dwords(&self, index: usize, wave: WaveSize) -> u32 {
        self.dst_dwords(index, wave) - u32::from(index == 0 && self.flags & InstFlags::STATUS == InstFlags::LWE)
    }

    #[inline(always)]
    fn dwords(&self, operand: Operand, ty: OperandType, wave: WaveSize) -> u32 {
        match ty {
            _ if operand == Operand::NONE => 0,
            OperandType::Address => self.address_dwords(),
            OperandType::ImageData => self.image_data_dwords(),
            _ => ty.dwords(wave),
        }
    }

    pub(super) fn address_dwords(&self) -> u32 {
        match self.op.info().format {
            Format::Global if self.src[2] != Operand::NONE => 1,
            Format::Flat | Format::Global => 2,
            Format::Mubuf => (self.flags & (InstFlags::OFFEN | InstFlags::IDXEN)).bits().count_ones(),
            Format::Mimg => self.imm as u32 >> 8 & 0xff,
            _ => 1,
        }
    }

    fn image_data_dwords(&self) -> u32 {
        let flags = self.op.info().flags;
        let channels = if flags.contains(OpFlags::IMAGE_GATHER) { 4 } else { (self.imm & 0xf).count_ones().max(1) };
        if self.flags.contains(InstFlags::D16) { channels.div_ceil(2) } else { channels }
    }

    /// The register that holds dword `index` of the vector address.
    ///
    /// With `Encoding::Nsa`, the bytes of `literal` number the registers of dwords 1 to 4, and any more follow on.
    pub fn address_register(&self, index: u32) -> Operand {
        if self.encoding != Encoding::Nsa || index == 0 {
            return self.src[0].offset(index as u16);
        }
        let listed = index.min(Self::SCATTERED_ADDRESSES - 1);
        Operand::vgpr(u16::from(self.literal.to_le_bytes()[listed as usize - 1]) + (index - listed) as u16)
    }

    /// Whether a memory instruction has a result, which for most atomics `GLC` decides.
    #[inline]
    pub fn returns_data(&self) -> bool {
        let info = self.op.info();
        let is_optional = info.flags.contains(OpFlags::ATOMIC) && info.format != Format::Ds;
        info.dst[0] != OperandType::None && (!is_optional || self.flags.contains(InstFlags::GLC))
    }

    /// In a 64-bit vector encoding, where every operand has a field of its own.
    #[inline]
    pub fn is_long_vector(&self) -> bool {
        matches!(self.op.info().format, Format::Vop3 | Format::Vop3p)
            | matches!(self.encoding, Encoding::Vop3 | Encoding::Vop3Dpp16 | Encoding::Vop3Dpp8)
    }

    #[inline]
    pub fn has_literal(&self) -> bool {
        (self.src[0] == Operand::LITERAL) | (self.src[1] == Operand::LITERAL) | (self.src[2] == Operand::LITERAL)
    }

    /// A move with no modifier.
    pub(crate) fn is_plain_move(&self) -> bool {
        matches!(self.op, Op::s_mov_b32 | Op::s_mov_b64 | Op::v_mov_b32)
            && (self.flags, self.modifiers, self.imm) == Default::default()
            && !self.encoding.is_dpp()
    }

    /// Exchanges the first two sources with their modifiers, if some instruction computes the same that way round.
    pub fn swap_sources(&mut self) -> bool {
        let Some(swapped) = self.op.swapped() else { return false };
        self.op = swapped;
        self.src.swap(0, 1);
        let SourceModifiers { neg, abs, op_sel, op_sel_hi } = &mut self.modifiers;
        for mask in [neg, abs, op_sel, op_sel_hi] {
            *mask = *mask & !3 | *mask >> 1 & 1 | *mask << 1 & 2;
        }
        true
    }
}
