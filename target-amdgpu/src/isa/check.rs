//! Whether an instruction can be encoded and means on the hardware what its fields say.

use super::dual::operands_fit_one_pair;
use super::layout::{DST_HALF, Layout};
use super::{Dpp16, Encoding, Format, InstFlags, IsaError, MachineInst, Op, OpFlags, Operand, OperandType, Sdwa};
use crate::target::{Features, Target};

const FIRST_MULTISAMPLED_DIM: i32 = 6;

type Verdict = Result<(), &'static str>;

#[inline]
fn require(condition: bool, otherwise: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Names the first instruction that the target cannot run, and why.
pub fn check(insts: &[MachineInst], target: &Target) -> Result<(), IsaError> {
    for (index, inst) in insts.iter().enumerate() {
        check_single(inst, target)
            .and_then(|()| check_pairing(insts, index))
            .map_err(|reason| illegal(inst, target, reason))?;
    }
    Ok(())
}

#[cold]
pub(super) fn illegal(inst: &MachineInst, target: &Target, reason: &str) -> IsaError {
    let mut text = String::new();
    super::print(inst, target, &mut text);
    IsaError::new(format!("`{text}` on {}: {reason}", target.chip.name))
}

fn check_pairing(insts: &[MachineInst], index: usize) -> Verdict {
    let is_at = |index: usize, encoding| insts.get(index).is_some_and(|half| half.encoding == encoding);
    match insts[index].encoding {
        Encoding::DualX => require(is_at(index + 1, Encoding::DualY), "the pair lacks its second half"),
        Encoding::DualY => {
            require(is_at(index.wrapping_sub(1), Encoding::DualX), "the pair lacks its first half")?;
            require(operands_fit_one_pair(&insts[index - 1], &insts[index]), "the halves' operands conflict")
        }
        _ => Ok(()),
    }
}

pub(super) fn check_single(inst: &MachineInst, target: &Target) -> Verdict {
    let format = inst.op.info().format;
    require(inst.op.exists_on(target.chip), "the chip has no such instruction")?;
    require(inst.op.has_encoding(inst.encoding, target), "the instruction has no such encoding")?;
    let operands = Operands { inst, target, layout: Layout::of(target.generation()) };
    if format.is_vector_alu() {
        return operands.check_vector();
    }
    require(inst.modifiers == Default::default() && inst.omod == 0, "only vector instructions take modifiers")?;
    match format {
        Format::Pseudo => operands.dst(0, Class::SCALAR),
        _ if format.is_scalar_alu() => operands.check_scalar(),
        _ => operands.check_memory(),
    }
}

bitflags::bitflags! {
    /// What an operand field can hold.
    #[derive(Clone, Copy)]
    struct Class: u8 {
        const VECTOR = 1 << 0;
        const SCALAR = 1 << 1;
        /// Inline constants, and values that can only be read, such as SCC.
        const CONSTANT = 1 << 2;
        const LITERAL = 1 << 3;
        const ABSENT = 1 << 4;
        const ANY_SCALAR = Self::SCALAR.bits() | Self::CONSTANT.bits() | Self::LITERAL.bits();
        const ANY = Self::ANY_SCALAR.bits() | Self::VECTOR.bits();
    }
}

#[inline]
fn check_operand(operand: Operand, ty: OperandType, dwords: u32, allowed: Class) -> Verdict {
    let (first, dwords) = (u32::from(operand.0), dwords.max(1));
    let class = match operand {
        _ if ty == OperandType::None => return Ok(()),
        Operand::NONE => Class::ABSENT,
        _ if operand.is_vgpr() => {
            require(first + dwords <= u32::from(Operand::FIRST_VGPR) + 256, "the registers run past v255")?;
            Class::VECTOR
        }
        Operand::NULL => Class::SCALAR,
        _ if operand.is_scalar_register() => {
            require(first % dwords.min(4) == 0, "a scalar register range is not aligned")?;
            require(first + dwords <= operand.end_of_scalar_group().into(), "a scalar register range runs too far")?;
            Class::SCALAR
        }
        Operand::LITERAL => Class::LITERAL,
        _ if operand.is_inline_constant() || operand.is_read_only_register() => Class::CONSTANT,
        _ => Class::empty(),
    };
    require(allowed.intersects(class), "an operand is missing or of a kind that its field cannot hold")
}

struct Operands<'a> {
    inst: &'a MachineInst,
    target: &'a Target,
    layout: &'static Layout,
}

impl Operands<'_> {
    #[inline]
    fn dst(&self, index: usize, allowed: Class) -> Verdict {
        let inst = self.inst;
        check_operand(inst.dst[index], inst.op.info().dst[index], inst.dst_dwords(index, self.target.wave), allowed)
    }

    #[inline]
    fn src(&self, index: usize, allowed: Class) -> Verdict {
        let inst = self.inst;
        check_operand(inst.src[index], inst.op.info().src[index], inst.src_dwords(index, self.target.wave), allowed)
    }

    fn immediate_and_flags(&self, allowed: InstFlags) -> Verdict {
        require(allowed.contains(self.inst.flags), "the instruction has no such flag")?;
        require(self.inst.op.immediate_range(self.target).contains(&self.inst.imm), "the immediate is out of range")
    }

    fn check_scalar(&self) -> Verdict {
        let (inst, info) = (self.inst, self.inst.op.info());
        self.dst(0, Class::SCALAR)?;
        self.src(
            0,
            match info.format {
                _ if inst.op == Op::s_setreg_imm32_b32 => Class::LITERAL,
                Format::Sopk if info.dst[0] != OperandType::None => {
                    require(
                        info.src[0] == OperandType::None || inst.src[0] == inst.dst[0],
                        "the source must be the destination",
                    )?;
                    Class::SCALAR
                }
                Format::Sopk => Class::SCALAR | Class::ABSENT,
                _ if info.flags.contains(OpFlags::BRANCH)
                    || matches!(inst.op, Op::s_movrels_b32 | Op::s_movrels_b64) =>
                {
                    Class::SCALAR
                }
                _ => Class::ANY_SCALAR,
            },
        )?;
        self.src(1, Class::ANY_SCALAR)?;
        // In a listing a branch holds a block's index, which may be any number.
        if inst.op.is_relative_branch() { Ok(()) } else { self.immediate_and_flags(InstFlags::empty()) }
    }

    fn check_vector(&self) -> Verdict {
        let (inst, info) = (self.inst, self.inst.op.info());
        let has_scalar_dst = info.dst[0] == OperandType::LaneMask || info.flags.contains(OpFlags::SCALAR_DST);
        self.dst(0, if has_scalar_dst { Class::SCALAR } else { Class::VECTOR })?;
        self.dst(1, Class::SCALAR)?;
        (0..3).try_for_each(|index| self.src(index, self.vector_source_class(index)))?;
        if info.flags.contains(OpFlags::ACCUMULATES) {
            require(inst.src[2] == inst.dst[0], "the accumulator must be the destination")?;
        }
        if info.flags.contains(OpFlags::WRITES_EXEC) {
            require(inst.dst[0] == Operand::EXEC, "the destination must be EXEC")?;
        } else if !inst.is_long_vector() && (inst.encoding != Encoding::Sdwa || info.format != Format::Vopc) {
            require(inst.lane_masks_are_implied(), "this encoding's lane mask is VCC")?;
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

    fn vector_source_class(&self, index: usize) -> Class {
        const NEEDS_VECTOR_SOURCE: OpFlags = OpFlags::CROSS_LANE.union(OpFlags::WRITES_SRC);
        let (inst, info) = (self.inst, self.inst.op.info());
        let by_row = match inst.op {
            _ if info.src[index] == OperandType::LaneMask => return Class::SCALAR,
            _ if inst.op.source_is_always_literal(index) => return Class::LITERAL,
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
                if index < 2 {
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
                encoding if encoding.is_dpp() => {
                    if index < 2 {
                        Class::VECTOR
                    } else {
                        Class::ANY - Class::LITERAL
                    }
                }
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
                require(
                    (0..2).all(|index| {
                        !sdwa.sign_extend[index] || inst.op.sources_with_sign_modifiers() >> index & 1 == 0
                    }),
                    "a float cannot be sign-extended",
                )?;
            }
            Encoding::Dpp16 | Encoding::Vop3Dpp16 => {
                require(Dpp16::from_imm(inst.imm).is_valid(), "no such DPP control")?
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
        flags.set(InstFlags::FETCH_INACTIVE, inst.encoding.is_dpp());
        require(flags.contains(inst.flags), "the encoding has no such flag")?;
        let largest_omod = if has_output_modifiers && inst.op.can_scale() { 3 } else { 0 };
        require(inst.omod <= largest_omod, "the encoding has no output modifier")?;

        let has_signs = inst.is_long_vector() || matches!(inst.encoding, Encoding::Sdwa | Encoding::Dpp16);
        let signed = if has_signs { inst.op.sources_with_sign_modifiers() } else { 0 };
        let absolute = if inst.is_long_vector() && info.dst[1] != OperandType::None { 0 } else { signed };
        require(
            inst.modifiers.neg & !signed | inst.modifiers.abs & !absolute == 0,
            "a source takes no `neg` or `abs`",
        )?;
        require(inst.modifiers.op_sel & !self.selectable_halves() == 0, "an operand has no half to select")?;
        require(inst.modifiers.op_sel_hi == 0 || info.format == Format::Vop3p, "only VOP3P has `op_sel_hi`")
    }

    /// The bits that `op_sel` may have.
    fn selectable_halves(&self) -> u8 {
        let (op, info) = (self.inst.op, self.inst.op.info());
        let halves = op.sources_where(OperandType::is_16_bit) | if info.dst[0].is_16_bit() { DST_HALF } else { 0 };
        match info.format {
            Format::Vop3p if matches!(op, Op::v_wmma_f16_16x16x16_f16 | Op::v_wmma_bf16_16x16x16_bf16) => 0b100,
            Format::Vop3p => !op.fixed_op_sel_hi() & 0b111,
            // They keep `fi` and `bound_ctrl` there.
            _ if matches!(op, Op::v_permlane16_b32 | Op::v_permlanex16_b32) => 0b11,
            _ if self.layout.register_halves || info.format == Format::Vop3 => halves,
            _ => 0,
        }
    }

    fn check_memory(&self) -> Verdict {
        let (inst, layout) = (self.inst, self.layout);
        let format = inst.op.info().format;
        if format == Format::Smem {
            self.dst(0, Class::SCALAR)?;
            require(
                !matches!(inst.dst[0], Operand::M0 | Operand::EXEC | Operand::EXEC_HI),
                "a load cannot write M0 or EXEC",
            )?;
            self.src(0, Class::SCALAR)?;
            self.src(1, Class::SCALAR | Class::ABSENT)?;
            return self.immediate_and_flags(layout.smem_flags.all());
        }
        self.dst(0, if inst.returns_data() { Class::VECTOR } else { Class::ABSENT })?;
        self.src(1, Class::VECTOR)?;
        match format {
            Format::Ds => {
                self.src(0, Class::VECTOR)?;
                self.src(2, Class::VECTOR)?;
                self.immediate_and_flags(InstFlags::empty())
            }
            Format::Mubuf | Format::Mimg => self.check_resource_access(),
            _ => self.check_flat_address().and_then(|()| self.immediate_and_flags(layout.flat_flags.all())),
        }
    }

    fn check_flat_address(&self) -> Verdict {
        self.src(2, Class::SCALAR | Class::ABSENT)?;
        if self.inst.op.info().format != Format::Scratch {
            return self.src(0, Class::VECTOR);
        }
        self.src(0, Class::VECTOR | Class::ABSENT)?;
        let is_available = match (self.inst.src[0], self.inst.src[2]) {
            (Operand::NONE, Operand::NONE) => self.target.has(Features::SCRATCH_WITHOUT_ADDRESS),
            (Operand::NONE, _) | (_, Operand::NONE) => true,
            _ => self.layout.scratch_takes_both_addresses(),
        };
        require(is_available, "the chip lacks this form of scratch address")
    }

    fn check_resource_access(&self) -> Verdict {
        let inst = self.inst;
        let is_tied = inst.dst[0] == Operand::NONE || inst.src[1] == Operand::NONE || inst.dst[0] == inst.src[1];
        require(is_tied, "an atomic returns into its data")?;
        self.src(2, Class::SCALAR)?;
        if inst.op.info().format == Format::Mubuf {
            let has_address = inst.flags.intersects(InstFlags::OFFEN | InstFlags::IDXEN);
            self.src(0, if has_address { Class::VECTOR } else { Class::ABSENT })?;
            self.src(3, Class::SCALAR | Class::CONSTANT | Class::ABSENT)?;
            return self.immediate_and_flags(self.layout.buffer_flags.all());
        }
        self.src(3, Class::SCALAR)?;
        require(self.layout.image_flags.all().contains(inst.flags), "the instruction has no such flag")?;
        require(inst.dst[0] != Operand::NONE || !inst.flags.contains(InstFlags::TFE), "`tfe` needs a result")?;
        let is_multisampled = inst.imm >> 4 & 7 >= FIRST_MULTISAMPLED_DIM;
        let is_filtered = inst.src[3] != Operand::NONE || inst.op.info().flags.contains(OpFlags::IMAGE_LOD);
        require(
            !is_multisampled || !is_filtered || inst.op == Op::image_get_resinfo,
            "a multisampled image has no levels and no sampler",
        )?;
        let dwords = inst.src_dwords(0, self.target.wave);
        let needed = inst.with_image(inst.imm as u8, (inst.imm >> 4) as u8).src_dwords(0, self.target.wave);
        require(dwords >= needed && inst.src[0].is_vgpr(), "the address is too short")?;
        require((0..dwords).all(|index| inst.address_register(index).is_vgpr()), "the registers run past v255")?;
        let most = if self.layout.partial_nsa { u32::MAX } else { MachineInst::SCATTERED_ADDRESSES };
        require(
            inst.encoding != Encoding::Nsa || (2..=most).contains(&dwords),
            "that many addresses cannot be scattered",
        )
    }
}
