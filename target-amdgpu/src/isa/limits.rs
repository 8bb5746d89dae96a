//! What each instruction's encodings can hold: the questions that selection, shortening and checking share.

use super::layout::{DST_HALF, Layout, Scattering, vop};
use super::{Encoding, Format, MachineInst, Op, OpFlags, OpTraits, Operand, OperandType};
use crate::target::{Features, Target, WaveSize};
use std::ops::RangeInclusive;

/// RDNA 4 has a sign bit in the field, which must stay clear.
const LARGEST_BUFFER_OFFSET: i32 = (1 << 23) - 1;

impl Op {
    pub fn has_encoding(self, encoding: Encoding, target: &Target) -> bool {
        let (info, layout) = (self.info(), Layout::of(target.generation()));
        let has_own_format = !self.cell(target.generation()).is_only_long();
        let is_short = info.format.is_short_vector() && has_own_format;
        let has_vop3 = || info.format.is_vector_alu() && !info.flags.contains(OpFlags::NO_VOP3);
        match encoding {
            Encoding::Native => has_own_format,
            _ if encoding.is_dpp() && info.flags.contains(OpFlags::NO_DPP) => false,
            Encoding::Vop3 => has_vop3(),
            Encoding::Sdwa => {
                layout.has_sdwa
                    && is_short
                    && (self.works_on_dwords() || info.flags.contains(OpFlags::FROM_FP8))
                    && !info.flags.contains(OpFlags::ACCUMULATES)
            }
            Encoding::Dpp8 if !layout.has_dpp8 => false,
            Encoding::Dpp16 | Encoding::Dpp8 => {
                is_short && self.works_on_dwords() && (layout.has_vop3_dpp || info.format != Format::Vopc)
            }
            Encoding::Vop3Dpp16 | Encoding::Vop3Dpp8 => layout.has_vop3_dpp && has_vop3() && self.works_on_dwords(),
            Encoding::DualX => target.has_dual_issue() && self.can_be_dual_x(),
            Encoding::DualY => target.has_dual_issue() && self.dual_opcode().is_some(),
            Encoding::Nsa => info.format == Format::Mimg && !matches!(layout.scattering, Scattering::Never),
        }
    }

    /// An ordinary operation on single registers, as SDWA and DPP need.
    fn works_on_dwords(self) -> bool {
        const SPECIAL: OpFlags = OpFlags::LITERAL_FACTOR
            .union(OpFlags::LITERAL_ADDEND)
            .union(OpFlags::CROSS_LANE)
            .union(OpFlags::WRITES_SRC)
            .union(OpFlags::AGPR_DST)
            .union(OpFlags::MATRIX);
        let info = self.info();
        let is_narrow = |ty: &OperandType| ty.dwords(WaveSize::Wave32) <= 1;
        info.src[0] != OperandType::None
            && !info.flags.intersects(SPECIAL)
            && info.src.iter().chain(&info.dst).all(is_narrow)
    }

    /// Takes `CLAMP`, in an encoding that has the bit.
    pub fn can_clamp(self) -> bool {
        let info = self.info();
        info.flags.contains(OpFlags::SATURATES)
            || (info.dst[0].is_float() || info.src[0].is_float())
                && !info.flags.intersects(OpFlags::NO_CLAMP | OpFlags::MFMA)
    }

    /// Takes `omod`, in an encoding that has the field.
    pub fn can_scale(self) -> bool {
        self.info().dst[0].is_float() && self.info().format != Format::Vop3p && self.can_clamp()
    }

    /// Scalar registers and literals that the instruction may read, each counted once.
    pub fn constant_bus_limit(self, target: &Target) -> usize {
        match self {
            Op::v_lshlrev_b64 | Op::v_lshrrev_b64 | Op::v_ashrrev_i64 => 1,
            _ => Layout::of(target.generation()).constant_bus_limit,
        }
    }

    /// The values that `imm` can have, in the formats where it is a number or an offset.
    pub fn immediate_range(self, target: &Target) -> RangeInclusive<i32> {
        let (info, layout) = (self.info(), Layout::of(target.generation()));
        let flat_limit = 1 << (layout.flat.offset.1 - 1);
        let smem_limit = 1 << (layout.smem.offset.1 - 1);
        match info.format {
            _ if info.flags.contains(OpFlags::NO_IMMEDIATE) => 0..=0,
            Format::Sopp | Format::Sopk if self.extend_immediate(u16::MAX) < 0 => i16::MIN.into()..=i16::MAX.into(),
            Format::Sopp | Format::Sopk | Format::Ds => 0..=u16::MAX.into(),
            Format::Sop1 if info.flags.contains(OpFlags::MESSAGE) => 0..=u8::MAX.into(),
            Format::Sopc if self == Op::s_set_gpr_idx_on => 0..=15,
            Format::Smem if info.src[0] == OperandType::B64 => -smem_limit..=smem_limit - 1,
            Format::Smem if info.src[0] == OperandType::B128 => 0..=smem_limit - 1,
            Format::Flat if layout.has_negative_flat_offsets => -flat_limit..=flat_limit - 1,
            Format::Flat if !target.has(Features::FLAT_OFFSET_BUG) => 0..=flat_limit - 1,
            Format::Global | Format::Scratch => -flat_limit..=flat_limit - 1,
            Format::Mubuf if info.src[2] != OperandType::None => {
                0..=((1 << layout.buffer.offset.1) - 1).min(LARGEST_BUFFER_OFFSET)
            }
            _ => 0..=0,
        }
    }

    /// How many sets of indices a register holds for a sparse WMMA.
    pub(super) fn index_keys(self, wave: WaveSize) -> u8 {
        let in_wave32 = if self == Op::v_swmmac_i32_16x16x64_iu4 { 1 } else { 2 };
        if self == Op::v_swmmac_i32_16x16x32_iu4 { in_wave32 } else { in_wave32 * wave.mask_dwords() as u8 }
    }

    #[inline]
    pub(super) fn sources_where(self, test: impl Fn(OperandType) -> bool) -> u8 {
        (0..3).fold(0, |mask, index| mask | u8::from(test(self.info().src[index])) << index)
    }

    /// The sources that have bits in `neg` and `abs`.
    pub(super) fn sources_with_sign_modifiers(self) -> u8 {
        const NO_SIGNS: OpFlags = OpFlags::MFMA.union(OpFlags::AGPR_SOURCE).union(OpFlags::AGPR_DST);
        let flags = self.info().flags;
        match self {
            Op::v_cndmask_b32 | Op::v_cndmask_b16 => 0b11,
            _ if flags.intersects(NO_SIGNS) || flags.contains(OpFlags::SPARSE | OpFlags::FROM_FP8) => 0,
            _ if flags.contains(OpFlags::SPARSE) => 0b011,
            _ if flags.contains(OpFlags::FROM_FP8) && self.info().format == Format::Vop3p => 0b100,
            _ if self.info().format == Format::Vop3p => (1 << self.explicit_sources()) - 1,
            _ => self.sources_where(OperandType::is_float) & ((1 << self.explicit_sources()) - 1),
        }
    }
}

impl MachineInst {
    /// The distinct scalar registers and literals that a vector instruction reads.
    #[inline]
    pub fn constant_bus_reads(&self) -> usize {
        // A lane's number in M0 has a path of its own.
        if self.op == Op::v_writelane_b32 && self.src[1] == Operand::M0 {
            return self.src[0].uses_constant_bus().into();
        }
        let info = self.op.info();
        let wave = WaveSize::Wave64;
        let same =
            |a: usize, b: usize| self.src[a] == self.src[b] && info.src[a].dwords(wave) == info.src[b].dwords(wave);
        let is_new =
            |index: usize| self.src[index].uses_constant_bus() && !(0..index).any(|earlier| same(earlier, index));
        (0..3).filter(|&index| is_new(index)).count()
            + usize::from(info.flags.intersects(OpFlags::READS_VCC | OpFlags::READS_M0))
    }

    /// Whether each lane mask is the one that the 32-bit encodings imply.
    #[inline]
    pub(super) fn lane_masks_are_implied(&self, layout: &Layout) -> bool {
        if !self.op.has_any(OpTraits::LANE_MASKS) {
            return true;
        }
        let info = self.op.info();
        let is_vcc = |operand, ty| (ty != OperandType::LaneMask) | (operand == Operand::VCC);
        self.op.writes_only_exec(layout)
            | (is_vcc(self.dst[0], info.dst[0]) & is_vcc(self.dst[1], info.dst[1]) & is_vcc(self.src[2], info.src[2]))
    }

    /// Whether a 32-bit encoding can name each 16-bit operand.
    #[inline]
    pub(super) fn halves_fit_short_encoding(&self, target: &Target) -> bool {
        let names_halves = self.op.has_any(OpTraits::HALVES) && Layout::of(target.generation()).register_halves;
        if names_halves { self.named_halves_fit() } else { self.modifiers.op_sel == 0 }
    }

    #[inline(never)]
    fn named_halves_fit(&self) -> bool {
        let info = self.op.info();
        let fits = |operand: Operand, ty: OperandType, half: u8| match ty.is_16_bit() && operand.is_vgpr() {
            true => operand.0 & vop::HIGH_HALF == 0,
            false => self.modifiers.op_sel & half == 0,
        };
        (self.modifiers.op_sel == 0 || !info.flags.contains(OpFlags::FROM_FP8))
            && fits(self.dst[0], info.dst[0], DST_HALF)
            && (0..3).all(|index| fits(self.src[index], info.src[index], 1 << index))
    }
}
