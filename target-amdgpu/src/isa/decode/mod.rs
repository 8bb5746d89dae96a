//! Bytes to machine instructions.
//!
//! What is decoded must be legal and must encode to the same bytes, so a bit that we do not model is an error
//! and never silently dropped.

mod memory;

use super::layout::{DST_HALF, Field, Layout, extension, mfma, sop, vop, vop3, vopd};
use super::table::Cell;
use super::{Dpp16, Encoding, Format, InstFlags, IsaError, MachineInst, Mfma, Op, OpFlags, Operand, OperandType, Sdwa};
use crate::target::{Chip, Target};

/// One encoded instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub inst: MachineInst,
    /// The second half, when `inst` is the first of a dual-issue pair.
    pub dual: Option<MachineInst>,
    /// In bytes.
    pub size: usize,
}

/// Longer prefixes come before those that they extend.
const FORMATS_BY_PREFIX: [Format; 11] = {
    use Format::*;
    [Vop1, Vopc, Vop2, Sop1, Sopc, Sopp, Sopk, Sop2, Vop3p, Vop3, Smem]
};

/// Decodes the instruction at the start of `bytes`.
pub fn decode(bytes: &[u8], target: &Target) -> Result<Decoded, IsaError> {
    let mut padded = [0; 16];
    let available = bytes.len().min(padded.len());
    padded[..available].copy_from_slice(&bytes[..available]);
    let all = u128::from_le_bytes(padded);
    let reader = Reader { bits: all as u64, third: (all >> 64) as u32, layout: Layout::of(target.generation()) };
    let unknown =
        || IsaError::new(format!("{:#010x} starts no {} instruction that is known here", all as u32, target.chip.name));

    let insts: &[MachineInst] = if vopd::FRAME.matches(all as u32) && reader.layout.has_dual_issue {
        &[reader.half(0).ok_or_else(unknown)?, reader.half(1).ok_or_else(unknown)?]
    } else {
        &[super::graphics::decode(reader.bits, target.chip)
            .or_else(|| reader.single(target.chip))
            .ok_or_else(unknown)?]
    };
    super::check(insts, target)?;
    let mut again = Vec::with_capacity(padded.len());
    super::encode(insts, target, &mut again);
    if insts[0].op == Op::exp {
        // The field of a source that is off may hold anything. Each is a byte of the second dword.
        let unused = (4..).zip(insts[0].src).filter(|&(_, source)| source == Operand::NONE);
        unused.for_each(|(byte, _)| again[byte] = padded[byte]);
    }
    match bytes.get(..again.len()) {
        None => Err(IsaError::new("the code ends inside an instruction")),
        Some(own) if own != again => {
            Err(IsaError::new(format!("{} has a bit set that is not supported", insts[0].op.name())))
        }
        Some(own) => Ok(Decoded { inst: insts[0], dual: insts.get(1).copied(), size: own.len() }),
    }
}

struct Reader {
    bits: u64,
    third: u32,
    layout: &'static Layout,
}

impl Reader {
    fn single(&self, chip: &Chip) -> Option<MachineInst> {
        let frame = |format: Format| self.layout.frames[format as usize];
        let Some(outer) = FORMATS_BY_PREFIX.into_iter().find(|&format| frame(format).matches(self.bits as u32)) else {
            return self.per_lane_access(chip);
        };
        let opcode = frame(outer).opcode.get(self.bits) as u16;
        let op = Op::from_cell(outer, Cell::plain(opcode), chip).or_else(|| {
            let &(format, base) =
                self.layout.vop3_bases.iter().rfind(|base| outer == Format::Vop3 && base.1 <= opcode)?;
            Op::from_cell(format, Cell::plain(opcode - base), chip)
        })?;
        let mut inst = MachineInst::new(op, &[], &[]);
        match outer {
            Format::Vop1 | Format::Vop2 | Format::Vopc => self.short_vector(&mut inst),
            Format::Vop3 | Format::Vop3p => self.long_vector(&mut inst),
            Format::Smem => self.scalar_memory(&mut inst),
            _ => self.scalar(&mut inst),
        }
        move_to_agprs(&mut inst.dst[0], op.info().flags.contains(OpFlags::AGPR_DST));
        move_to_agprs(&mut inst.src[0], op.info().flags.contains(OpFlags::AGPR_SOURCE));
        if inst.has_literal() {
            inst.literal = if outer.is_scalar_alu() || outer.is_short_vector() { self.second() } else { self.third };
        }
        Some(inst)
    }

    fn second(&self) -> u32 {
        (self.bits >> 32) as u32
    }

    fn renumbered(&self, number: u32) -> Operand {
        Operand(self.layout.renumber(Operand(number as u16)))
    }

    fn operand(&self, field: Field, ty: OperandType) -> Operand {
        if ty == OperandType::None { Operand::NONE } else { self.renumbered(field.get(self.bits)) }
    }

    fn vgpr(&self, field: Field, ty: OperandType) -> Operand {
        if ty == OperandType::None { Operand::NONE } else { Operand::vgpr(field.get(self.bits) as u16) }
    }

    fn scalar(&self, inst: &mut MachineInst) {
        let info = inst.op.info();
        inst.dst[0] = self.operand(sop::DST, info.dst[0]);
        match info.format {
            Format::Sopp | Format::Sopk => {
                inst.imm = inst.op.extend_immediate(sop::IMM.get(self.bits) as u16);
                let takes_literal = inst.op == Op::s_setreg_imm32_b32;
                inst.src[0] = if takes_literal { Operand::LITERAL } else { self.operand(sop::DST, info.src[0]) };
            }
            _ if info.flags.contains(OpFlags::MESSAGE) => inst.imm = sop::MESSAGE.get(self.bits) as i32,
            _ => {
                let second = inst.op.second_encoded_source();
                inst.src[0] = self.operand(sop::SRC[0], info.src[0]);
                inst.src[second] = self.operand(sop::SRC[1], info.src[second]);
                if inst.op == Op::s_set_gpr_idx_on {
                    inst.imm = sop::INDEX_MODE.get(self.bits) as i32;
                }
                inst.fill_implied_operands(self.layout);
            }
        }
    }

    fn vector_dst(&self, field: Field, op: Op) -> Operand {
        let info = op.info();
        let is_scalar = info.dst[0] == OperandType::LaneMask || info.flags.contains(OpFlags::SCALAR_DST);
        if is_scalar { self.operand(field, info.dst[0]) } else { self.vgpr(field, info.dst[0]) }
    }

    /// The two source fields of a 32-bit encoding or a dual half.
    fn two_sources(&self, inst: &mut MachineInst, first: Field, second: Field) {
        let info = inst.op.info();
        let index = inst.op.second_encoded_source();
        inst.src[0] = self.operand(first, info.src[0]);
        inst.src[index] = self.vgpr(second, info.src[index]);
    }

    fn short_vector(&self, inst: &mut MachineInst) {
        let info = inst.op.info();
        self.two_sources(inst, vop::SRC0, vop::SRC1);
        if info.format != Format::Vopc {
            inst.dst[0] = self.vector_dst(vop::DST, inst.op);
        }
        if inst.src[0].0 == vop::SDWA {
            self.sdwa(inst, self.second().into());
        } else {
            dpp(inst, self.second().into(), [Encoding::Dpp16, Encoding::Dpp8]);
        }
        if self.layout.register_halves {
            let operands = inst.src.iter_mut().zip(info.src).zip([1, 2, 4]);
            for ((register, ty), half) in operands.chain([((&mut inst.dst[0], info.dst[0]), DST_HALF)]) {
                if ty.is_16_bit() && register.is_vgpr() && register.0 & vop::HIGH_HALF != 0 {
                    register.0 -= vop::HIGH_HALF;
                    inst.modifiers.op_sel |= half;
                }
            }
        }
        inst.fill_implied_operands(self.layout);
    }

    fn sdwa(&self, inst: &mut MachineInst, word: u64) {
        let info = inst.op.info();
        let mut sdwa = Sdwa::from_imm(word as i32);
        inst.encoding = Encoding::Sdwa;
        inst.src[0] = Operand::vgpr(extension::SRC0.get(word) as u16);
        for (source, is_scalar) in inst.src.iter_mut().zip(extension::SDWA_IS_SCALAR) {
            if is_scalar.get(word) != 0 && source.is_vgpr() {
                *source = self.renumbered((source.0 - Operand::FIRST_VGPR).into());
            }
        }
        inst.modifiers.neg = bit_per_source(extension::SDWA_NEG, word);
        inst.modifiers.abs = bit_per_source(extension::SDWA_ABS, word);
        if info.src[1] == OperandType::None {
            sdwa.src_sel[1] = Sdwa::DWORD;
        }
        if info.format == Format::Vopc {
            (sdwa.dst_sel, sdwa.dst_unused) = (Sdwa::DWORD, 0);
            if extension::SDWA_HAS_COMPARE_DST.get(word) != 0 {
                inst.dst[0] = self.renumbered(extension::SDWA_COMPARE_DST.get(word));
            }
        } else {
            inst.flags.set(InstFlags::CLAMP, extension::SDWA_CLAMP.get(word) != 0);
            inst.omod = extension::SDWA_OMOD.get(word) as u8;
        }
        inst.imm = sdwa.to_imm();
    }

    fn long_vector(&self, inst: &mut MachineInst) {
        let info = inst.op.info();
        let get = |field: Field| field.get(self.bits) as u8;
        if info.format.is_short_vector() {
            inst.encoding = Encoding::Vop3;
        }
        inst.dst = [self.vector_dst(vop3::DST, inst.op), self.operand(vop3::CARRY_OUT, info.dst[1])];
        for index in 0..inst.op.explicit_sources() {
            inst.src[index] = self.operand(vop3::SRC[index], info.src[index]);
        }
        if info.flags.intersects(OpFlags::MFMA | OpFlags::TRUTH_TABLE) {
            return self.control(inst);
        }
        inst.flags.set(InstFlags::CLAMP, get(vop3::CLAMP) != 0);
        inst.modifiers.neg = get(vop3::NEG);
        if info.format == Format::Vop3p {
            let high = get(vop3::OP_SEL_HI_FIRST_TWO) | get(vop3::OP_SEL_HI_THIRD) << 2;
            inst.modifiers.op_sel_hi = high & !inst.op.fixed_op_sel_hi();
            (inst.modifiers.abs, inst.modifiers.op_sel) = (get(vop3::ABS), get(vop3::PACKED_OP_SEL));
        } else {
            inst.omod = get(vop3::OMOD);
            if info.dst[1] == OperandType::None {
                (inst.modifiers.abs, inst.modifiers.op_sel) = (get(vop3::ABS), get(vop3::OP_SEL));
            }
        }
        dpp(inst, self.third.into(), [Encoding::Vop3Dpp16, Encoding::Vop3Dpp8]);
        inst.fill_implied_operands(self.layout);
    }

    /// What the rows that have a control in `imm` keep where others have their modifiers.
    fn control(&self, inst: &mut MachineInst) {
        let (flags, get) = (inst.op.info().flags, |field: Field| field.get(self.bits) as u8);
        if flags.contains(OpFlags::TRUTH_TABLE) {
            inst.imm = vop3::TRUTH_TABLE.into_iter().rfold(0, |table, field| table << 3 | i32::from(get(field)));
            inst.modifiers.op_sel = get(vop3::OP_SEL);
            return;
        }
        inst.imm = Mfma { cbsz: get(mfma::CBSZ), abid: get(mfma::ABID), blgp: get(mfma::BLGP) }.to_imm();
        let sums_are_agprs = !self.layout.sums_are_agprs.exists() || get(self.layout.sums_are_agprs) != 0;
        move_to_agprs(&mut inst.dst[0], sums_are_agprs);
        move_to_agprs(&mut inst.src[2], sums_are_agprs && !flags.contains(OpFlags::SPARSE));
        for (factor, field) in inst.src.iter_mut().zip(mfma::FACTOR_IS_AGPR) {
            move_to_agprs(factor, get(field) != 0);
        }
    }

    fn half(&self, side: usize) -> Option<MachineInst> {
        let x = vopd::DST_X.get(self.bits) as u16;
        let dst = [x, (vopd::DST_Y.get(self.bits) as u16) << 1 | !x & 1][side];
        let op = Op::from_dual_opcode(vopd::OPCODE[side].get(self.bits))?;
        let mut inst = MachineInst::new(op, &[Operand::vgpr(dst)], &[]);
        inst.encoding = [Encoding::DualX, Encoding::DualY][side];
        self.two_sources(&mut inst, vopd::SRC0[side], vopd::SRC1[side]);
        inst.fill_implied_operands(self.layout);
        if inst.has_literal() {
            inst.literal = self.third;
        }
        Some(inst)
    }
}

/// Turns a vector register into the accumulation register of its number, if `is_agpr`.
fn move_to_agprs(operand: &mut Operand, is_agpr: bool) {
    if is_agpr && operand.is_vgpr() {
        *operand = Operand::agpr(operand.0 - Operand::FIRST_VGPR);
    }
}

fn bit_per_source(fields: [Field; 2], word: u64) -> u8 {
    (fields[0].get(word) | fields[1].get(word) << 1) as u8
}

/// Reads the DPP word, if the first source announces one.
fn dpp(inst: &mut MachineInst, word: u64, [dpp16, dpp8]: [Encoding; 2]) {
    match inst.src[0].0 {
        vop::DPP16 => {
            (inst.encoding, inst.imm) = (dpp16, Dpp16::from_imm(word as i32).to_imm());
            inst.flags.set(InstFlags::FETCH_INACTIVE, extension::DPP_FETCH_INACTIVE.get(word) != 0);
            inst.modifiers.neg |= bit_per_source(extension::DPP_NEG, word);
            inst.modifiers.abs |= bit_per_source(extension::DPP_ABS, word);
        }
        vop::DPP8 | vop::DPP8_FETCH_INACTIVE => {
            (inst.encoding, inst.imm) = (dpp8, extension::DPP8_LANES.get(word) as i32);
            inst.flags.set(InstFlags::FETCH_INACTIVE, inst.src[0].0 == vop::DPP8_FETCH_INACTIVE);
        }
        _ => return,
    }
    inst.src[0] = Operand::vgpr(extension::SRC0.get(word) as u16);
}
