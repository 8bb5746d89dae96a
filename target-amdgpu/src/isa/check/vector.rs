//! The operands and modifiers that vector arithmetic can have.

use super::{Class, Operands, Verdict, require};
use crate::isa::layout::DST_HALF;
use crate::isa::{Dpp16, Encoding, Format, InstFlags, Mfma, Op, OpFlags, Operand, OperandType, Sdwa};
use crate::target::{Features, Generation};

impl Operands<'_> {
    pub(super) fn check_vector(&self) -> Verdict {
        let (inst, info) = (self.inst, self.inst.op.info());
        if info.flags.contains(OpFlags::MFMA) {
            return self.check_mfma();
        }
        self.dst(
            0,
            match info.dst[0] {
                _ if info.flags.contains(OpFlags::AGPR_DST) => Class::ACCUMULATION,
                _ if info.flags.contains(OpFlags::SCALAR_DST) => Class::SCALAR,
                OperandType::LaneMask => Class::SCALAR,
                _ => Class::VECTOR,
            },
        )?;
        self.dst(1, Class::SCALAR)?;
        (0..3).try_for_each(|index| self.src(index, self.vector_source_class(index)))?;
        self.check_accumulator()?;
        if inst.op.writes_only_exec(self.layout) {
            require(inst.dst[0] == Operand::EXEC, "the destination must be EXEC")?;
        } else if !inst.is_long_vector() && (inst.encoding != Encoding::Sdwa || info.format != Format::Vopc) {
            require(inst.lane_masks_are_implied(self.layout), "this encoding's lane mask is VCC")?;
        }
        require(
            inst.constant_bus_reads() <= inst.op.constant_bus_limit(self.target),
            "it reads too many scalar values",
        )?;
        require(
            inst.is_long_vector() || inst.halves_fit_short_encoding(self.target),
            "the encoding cannot name that half",
        )?;
        self.check_vector_modifiers()
    }

    fn check_mfma(&self) -> Verdict {
        let inst = self.inst;
        let is_unified = self.target.has(Features::UNIFIED_REGISTER_FILE);
        self.dst(0, if is_unified { Class::PER_LANE } else { Class::ACCUMULATION })?;
        (0..2).try_for_each(|index| self.src(index, Class::PER_LANE))?;
        let control = Mfma::from_imm(inst.imm);
        let is_plain = inst.modifiers == Default::default() && inst.omod == 0 && inst.flags.is_empty();
        require(is_plain && control.to_imm() == inst.imm, "a matrix instruction has no such modifier")?;
        if inst.op.info().flags.contains(OpFlags::SPARSE) {
            require(control.blgp == 0, "a sparse product has no `blgp`")?;
            return self.src(2, Class::VECTOR);
        }
        let mut sums = if inst.dst[0].is_agpr() { Class::ACCUMULATION } else { Class::VECTOR };
        sums.set(Class::CONSTANT, inst.src[2].is_inline_constant() && !self.target.has(Features::MATRIX_CONSTANT_BUG));
        self.src(2, sums)?;
        // A result of up to four registers is written only after the sums have been read.
        let (dwords, distance) = (inst.dst_dwords(0, self.target.wave), inst.src[2].0.abs_diff(inst.dst[0].0));
        let overlaps_partly = inst.src[2].is_per_lane() && (1..dwords).contains(&distance.into());
        require(dwords <= 4 || !overlaps_partly, "the sums overlap the result in part")
    }

    fn vector_source_class(&self, index: usize) -> Class {
        const NEEDS_VECTOR_SOURCE: OpFlags = OpFlags::CROSS_LANE.union(OpFlags::WRITES_SRC);
        let (inst, info) = (self.inst, self.inst.op.info());
        let by_row = match inst.op {
            _ if info.src[index] == OperandType::LaneMask => return Class::SCALAR,
            _ if inst.op.source_is_always_literal(index) => return Class::LITERAL,
            _ if info.flags.contains(OpFlags::AGPR_SOURCE) => return Class::ACCUMULATION,
            Op::v_accvgpr_write_b32 if !self.target.has(Features::UNIFIED_REGISTER_FILE) => {
                Class::VECTOR | Class::CONSTANT
            }
            Op::v_permlane16_var_b32 | Op::v_permlanex16_var_b32 => Class::VECTOR,
            _ if info.flags.contains(OpFlags::SCALAR_DST | OpFlags::TRANSCENDENTAL) => Class::ANY_SCALAR,
            Op::v_writelane_b32 if index == 0 => Class::ANY_SCALAR,
            Op::v_writelane_b32 | Op::v_readlane_b32 if index == 1 => Class::SCALAR | Class::CONSTANT,
            Op::v_movrels_b32 | Op::v_movrelsd_b32 => Class::VECTOR,
            Op::v_pk_fmac_f16 => Class::ANY - Class::CONSTANT,
            Op::v_mqsad_u32_u8 if index == 2 => Class::VECTOR,
            _ if info.flags.intersects(NEEDS_VECTOR_SOURCE) => {
                if index == 0 {
                    Class::VECTOR
                } else {
                    Class::ANY_SCALAR
                }
            }
            _ if info.flags.contains(OpFlags::MATRIX) => {
                if index < 2 || info.flags.contains(OpFlags::SPARSE) {
                    Class::VECTOR
                } else {
                    Class::VECTOR | Class::CONSTANT
                }
            }
            _ => Class::ANY,
        };
        by_row
            & match inst.encoding {
                Encoding::Sdwa => Class::ANY - Class::LITERAL,
                encoding if encoding.is_dpp() && info.flags.contains(OpFlags::FROM_FP8) => Class::VECTOR,
                encoding if encoding.is_dpp() => {
                    let may_be_scalar = inst.is_long_vector()
                        && info.format != Format::Vop3p
                        && self.target.has(Features::DPP_SCALAR_SOURCE);
                    if index < 2 - usize::from(may_be_scalar) { Class::VECTOR } else { Class::ANY - Class::LITERAL }
                }
                _ if inst.is_long_vector() && !self.layout.has_vop3_literal => Class::ANY - Class::LITERAL,
                _ if index == 0 || inst.is_long_vector() => Class::ANY,
                _ => Class::VECTOR,
            }
    }

    fn check_vector_modifiers(&self) -> Verdict {
        let (inst, info) = (self.inst, self.inst.op.info());
        match inst.encoding {
            Encoding::Sdwa => {
                let sdwa = Sdwa::from_imm(inst.imm);
                require(sdwa.is_valid(), "an SDWA selector is out of range")?;
                let is_whole = sdwa.dst_sel == Sdwa::DWORD && sdwa.dst_unused == 0 && !sdwa.sign_extend[0];
                require(is_whole || !info.flags.contains(OpFlags::FROM_FP8), "the conversion only selects its source")?;
                require(
                    (0..2).all(|index| {
                        !sdwa.sign_extend[index] || inst.op.sources_with_sign_modifiers() >> index & 1 == 0
                    }),
                    "a float cannot be sign-extended",
                )?;
            }
            Encoding::Dpp16 | Encoding::Vop3Dpp16 => {
                require(Dpp16::from_imm(inst.imm).is_valid(self.target.generation()), "no such DPP control")?
            }
            _ if info.flags.contains(OpFlags::TRUTH_TABLE) => {
                require(inst.imm >> 8 == 0, "a truth table has eight bits")?
            }
            _ => {}
        }
        if inst.modifiers == Default::default() && inst.omod == 0 && inst.flags.is_empty() {
            return Ok(());
        }
        let has_output_modifiers =
            inst.is_long_vector() || inst.encoding == Encoding::Sdwa && info.format != Format::Vopc;
        let mut flags = InstFlags::empty();
        flags.set(InstFlags::CLAMP, has_output_modifiers && inst.op.can_clamp());
        flags.set(InstFlags::FETCH_INACTIVE, inst.encoding.is_dpp() && self.layout.has_dpp8);
        require(flags.contains(inst.flags), "the encoding has no such flag")?;
        let largest_omod = if has_output_modifiers && inst.op.can_scale() { 3 } else { 0 };
        require(inst.omod <= largest_omod, "the encoding has no output modifier")?;

        let has_signs = inst.is_long_vector() || matches!(inst.encoding, Encoding::Sdwa | Encoding::Dpp16);
        let mut signed = if has_signs { inst.op.sources_with_sign_modifiers() } else { 0 };
        let mut absolute = if inst.is_long_vector() && info.dst[1] != OperandType::None { 0 } else { signed };
        if info.flags.contains(OpFlags::MATRIX | OpFlags::SATURATES) && self.target.generation() >= Generation::Gfx12 {
            // These two bits say which factors are signed.
            (signed, absolute) = (0b11, 0);
        }
        require(
            inst.modifiers.neg & !signed | inst.modifiers.abs & !absolute == 0,
            "a source takes no `neg` or `abs`",
        )?;
        require(inst.modifiers.op_sel & !self.selectable_halves() == 0, "an operand has no half to select")?;
        let is_unselected = inst.modifiers.op_sel == 0 && inst.modifiers.op_sel_hi | inst.op.fixed_op_sel_hi() == 0b111;
        let is_fixed = info.flags.contains(OpFlags::DOT) && self.target.generation() == Generation::Gfx942;
        require(
            is_unselected || !is_fixed || info.format != Format::Vop3p,
            "the chip's dot products select no halves",
        )?;
        require(inst.modifiers.op_sel_hi == 0 || info.format == Format::Vop3p, "only VOP3P has `op_sel_hi`")
    }

    /// The bits that `op_sel` may have.
    fn selectable_halves(&self) -> u8 {
        let (op, info) = (self.inst.op, self.inst.op.info());
        let halves = op.sources_where(OperandType::is_16_bit) | if info.dst[0].is_16_bit() { DST_HALF } else { 0 };
        let is_only_long = info.format == Format::Vop3 || op.cell(self.target.generation()).is_only_long();
        match info.format {
            _ if info.flags.contains(OpFlags::NO_HALVES) => 0,
            _ if info.flags.contains(OpFlags::RESULT_BYTE) => 0b1100,
            _ if info.flags.contains(OpFlags::SPARSE) => op.index_keys(self.target.wave) - 1,
            Format::Vop1 if info.flags.contains(OpFlags::FROM_FP8) && self.layout.register_halves => {
                if halves == 0 {
                    0b11
                } else {
                    halves
                }
            }
            Format::Vop3p if matches!(op, Op::v_wmma_f16_16x16x16_f16 | Op::v_wmma_bf16_16x16x16_bf16) => 0b100,
            Format::Vop3p => !op.fixed_op_sel_hi() & 0b111,
            // They keep `fi` and `bound_ctrl` there.
            Format::Vop3
                if info.flags.contains(OpFlags::CROSS_LANE)
                    && op != Op::v_writelane_b32
                    && op != Op::v_readlane_b32 =>
            {
                0b11
            }
            _ if self.layout.register_halves || is_only_long => halves,
            _ => 0,
        }
    }
}
