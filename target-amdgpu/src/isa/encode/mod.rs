//! Machine instructions to bytes.
//!
//! The encoder trusts its input, which [`check`](super::check) vets.

mod memory;

use super::layout::{DST_HALF, Field, Layout, extension, mfma, sop, vop, vop3, vopd};
use super::table::Cell;
use super::{Dpp16, Encoding, Format, InstFlags, MachineInst, Mfma, Op, OpFlags, Operand, OperandType, Sdwa};
use crate::target::{Generation, Target};

const LONGEST_INSTRUCTION: u32 = 12;

/// Appends the bytes of `insts`. Pseudo-instructions have none.
pub fn encode(insts: &[MachineInst], target: &Target, bytes: &mut Vec<u8>) {
    let generation = target.generation();
    let layout = Layout::of(generation);
    for (index, inst) in insts.iter().enumerate() {
        let (bits, third, size) = match inst.encoding {
            Encoding::DualX => continue,
            Encoding::DualY => encode_pair(&insts[index - 1], inst, layout),
            _ => encode_single(inst, generation, layout),
        };
        // A copy of fixed size, cut back afterwards, is faster than one of varying size.
        let end = bytes.len() + size as usize;
        bytes.extend_from_slice(&(u128::from(bits) | u128::from(third) << 64).to_le_bytes());
        bytes.truncate(end);
    }
}

/// The bytes that `insts[index]` takes. A pair's are all counted for its second half.
#[inline]
pub fn encoded_size(insts: &[MachineInst], index: usize, target: &Target) -> u32 {
    let inst = &insts[index];
    match inst.encoding {
        Encoding::DualX => 0,
        Encoding::DualY => 8 + 4 * u32::from(inst.has_literal() || insts[index - 1].has_literal()),
        _ => single_size(inst, Layout::of(target.generation())),
    }
}

#[inline]
fn single_size(inst: &MachineInst, layout: &Layout) -> u32 {
    // Written without branches, which the mix of formats would mispredict.
    let format = inst.op.info().format;
    let is_promoted = format.is_short_vector() & inst.is_long_vector();
    let is_extended = inst.has_literal() | !matches!(inst.encoding, Encoding::Native | Encoding::Vop3);
    let extra_dwords = u32::from(is_promoted) + u32::from(is_extended);
    (u32::from(layout.bytes[format as usize]) + 4 * extra_dwords).min(LONGEST_INSTRUCTION)
}

/// The first two dwords, the third, and the size in bytes.
type Words = (u64, u32, u32);

/// Each family of formats has a path of its own, and pays nothing for the others' fields.
#[inline]
fn encode_single(inst: &MachineInst, generation: Generation, layout: &Layout) -> Words {
    let (format, cell) = (inst.op.info().format, inst.op.cell(generation));
    let frame = |format: Format, opcode| layout.frames[format as usize].put(opcode);
    match format {
        Format::Sop1 | Format::Sop2 | Format::Sopc | Format::Sopk | Format::Sopp => {
            short_words(frame(format, cell.opcode()) | scalar_fields(inst, layout), inst.literal, inst.has_literal())
        }
        Format::Vop1 | Format::Vop2 | Format::Vopc if !inst.is_long_vector() => {
            let bits = frame(format, cell.opcode()) | short_vector_fields(inst, layout);
            match inst.encoding {
                Encoding::Native => short_words(bits, inst.literal, inst.has_literal()),
                _ => short_words(announce(bits, vop::SRC0, inst), extension_word(inst, layout), true),
            }
        }
        Format::Vop1 | Format::Vop2 | Format::Vopc | Format::Vop3 | Format::Vop3p => {
            let opcode = match format {
                Format::Vop3 | Format::Vop3p => frame(format, cell.opcode()),
                _ if cell.is_only_long() => frame(Format::Vop3, cell.opcode()),
                _ => frame(Format::Vop3, cell.opcode() + layout.vop3_base(format)),
            };
            let bits = opcode | long_vector_fields(inst, layout);
            match inst.encoding {
                Encoding::Native | Encoding::Vop3 => long_words(bits, inst.literal, inst.has_literal()),
                _ => long_words(announce(bits, vop3::SRC[0], inst), extension_word(inst, layout), true),
            }
        }
        _ => encode_access(inst, cell, layout),
    }
}

/// A 32-bit encoding, and the dword that may follow it.
#[inline]
fn short_words(bits: u64, last: u32, has_last: bool) -> Words {
    (bits | u64::from(last) << 32, 0, 4 + 4 * u32::from(has_last))
}

/// A 64-bit encoding, and the dword that may follow it.
#[inline]
fn long_words(bits: u64, last: u32, has_last: bool) -> Words {
    (bits, last, 8 + 4 * u32::from(has_last))
}

/// Out of line, so that the loop over arithmetic keeps its values in registers.
#[inline(never)]
fn encode_access(inst: &MachineInst, cell: Cell, layout: &Layout) -> Words {
    let (format, size) = (inst.op.info().format, single_size(inst, layout));
    let frame = layout.frames[format as usize].put(cell.opcode());
    match format {
        Format::Pseudo => (frame, inst.literal, size),
        _ if format.is_graphics() => (frame | super::graphics::fields(inst), 0, size),
        Format::Smem => (frame | memory::scalar_fields(inst, layout), inst.literal, size),
        _ => {
            let bits = memory::per_lane_access(inst, cell, layout);
            (bits as u64, (bits >> 64) as u32, size)
        }
    }
}

/// The operand in a field, which stays zero if the row has no such operand.
#[inline]
fn operand(field: Field, operand: Operand, ty: OperandType, layout: &Layout) -> u64 {
    field.put(layout.renumber(operand) * u16::from(ty != OperandType::None))
}

/// A vector register in an eight-bit field, which stays zero for an absent one.
#[inline]
fn vgpr(field: Field, register: Operand) -> u64 {
    if register == Operand::NONE { 0 } else { field.put(register.0) }
}

#[inline]
fn scalar_fields(inst: &MachineInst, layout: &Layout) -> u64 {
    let info = inst.op.info();
    let dst = operand(sop::DST, inst.dst[0], info.dst[0], layout);
    let source = |field, index: usize| operand(field, inst.src[index], info.src[index], layout);
    match info.format {
        Format::Sopp => sop::IMM.put(inst.imm),
        Format::Sopk if inst.op == Op::s_setreg_imm32_b32 => sop::IMM.put(inst.imm),
        Format::Sopk => dst | source(sop::DST, 0) | sop::IMM.put(inst.imm),
        _ if info.flags.contains(OpFlags::MESSAGE) => dst | sop::MESSAGE.put(inst.imm),
        _ if inst.op == Op::s_set_gpr_idx_on => source(sop::SRC[0], 0) | sop::INDEX_MODE.put(inst.imm),
        _ => dst | source(sop::SRC[0], 0) | source(sop::SRC[1], inst.op.second_encoded_source()),
    }
}

/// A 32-bit encoding's number for `register`, whose `op_sel` bit is `half`.
#[inline]
fn with_half(inst: &MachineInst, register: Operand, half: u8) -> Operand {
    if inst.modifiers.op_sel & half == 0 { register } else { register.offset(vop::HIGH_HALF) }
}

/// Replaces the first source by the code which says that it has moved to a further dword.
#[cold]
fn announce(bits: u64, first_source: Field, inst: &MachineInst) -> u64 {
    let code = match inst.encoding {
        Encoding::Sdwa => vop::SDWA,
        Encoding::Dpp16 | Encoding::Vop3Dpp16 => vop::DPP16,
        _ if inst.flags.contains(InstFlags::FETCH_INACTIVE) => vop::DPP8_FETCH_INACTIVE,
        _ => vop::DPP8,
    };
    let has_source = inst.op.info().src[0] != OperandType::None;
    bits & !first_source.put(u16::MAX) | first_source.put(code * u16::from(has_source))
}

#[cold]
fn extension_word(inst: &MachineInst, layout: &Layout) -> u32 {
    if inst.encoding == Encoding::Sdwa { sdwa_word(inst, layout) } else { dpp_word(inst, layout) }
}

#[inline]
fn short_vector_fields(inst: &MachineInst, layout: &Layout) -> u64 {
    let info = inst.op.info();
    let second = inst.op.second_encoded_source();
    let dst_type = if info.format == Format::Vopc { OperandType::None } else { info.dst[0] };
    let registers = match inst.modifiers.op_sel {
        0 => [inst.src[0], inst.src[second], inst.dst[0]],
        _ => short_vector_halves(inst),
    };
    operand(vop::SRC0, registers[0], info.src[0], layout)
        | operand(vop::SRC1, registers[1], info.src[second], layout)
        | operand(vop::DST, registers[2], dst_type, layout)
}

/// The two encoded sources and the result.
#[cold]
fn short_vector_halves(inst: &MachineInst) -> [Operand; 3] {
    let second = inst.op.second_encoded_source();
    [
        with_half(inst, inst.src[0], 1),
        with_half(inst, inst.src[second], 1 << second),
        with_half(inst, inst.dst[0], DST_HALF),
    ]
}

#[inline]
fn long_vector_fields(inst: &MachineInst, layout: &Layout) -> u64 {
    let (info, modifiers) = (inst.op.info(), inst.modifiers);
    let accumulates = info.flags.contains(OpFlags::ACCUMULATES);
    let third_type = if accumulates { OperandType::None } else { info.src[2] };
    let common = operand(vop3::DST, inst.dst[0], info.dst[0], layout)
        | operand(vop3::SRC[0], inst.src[0], info.src[0], layout)
        | operand(vop3::SRC[1], inst.src[1], info.src[1], layout)
        | operand(vop3::SRC[2], inst.src[2], third_type, layout)
        | vop3::NEG.put(modifiers.neg)
        | vop3::ABS.put(modifiers.abs)
        | vop3::CLAMP.put(inst.flags.contains(InstFlags::CLAMP));
    if info.flags.intersects(OpFlags::MFMA | OpFlags::TRUTH_TABLE) {
        return common | control_fields(inst, layout);
    }
    if info.format == Format::Vop3p {
        let high = modifiers.op_sel_hi | inst.op.fixed_op_sel_hi();
        return common
            | vop3::PACKED_OP_SEL.put(modifiers.op_sel)
            | vop3::OP_SEL_HI_FIRST_TWO.put(high)
            | vop3::OP_SEL_HI_THIRD.put(high >> 2);
    }
    common
        | vop3::OMOD.put(inst.omod)
        | vop3::OP_SEL.put(modifiers.op_sel & !(u8::from(accumulates) << 2))
        | operand(vop3::CARRY_OUT, inst.dst[1], info.dst[1], layout)
}

/// What the rows that have a control in `imm` keep where others have their modifiers.
#[cold]
fn control_fields(inst: &MachineInst, layout: &Layout) -> u64 {
    if inst.op.info().flags.contains(OpFlags::TRUTH_TABLE) {
        let [low, middle, high] = vop3::TRUTH_TABLE;
        let table = low.put(inst.imm) | middle.put(inst.imm >> 3) | high.put(inst.imm >> 6);
        return table | vop3::OP_SEL.put(inst.modifiers.op_sel);
    }
    let control = Mfma::from_imm(inst.imm);
    mfma::CBSZ.put(control.cbsz)
        | mfma::ABID.put(control.abid)
        | mfma::BLGP.put(control.blgp)
        | layout.sums_are_agprs.put(inst.dst[0].is_agpr())
        | mfma::FACTOR_IS_AGPR[0].put(inst.src[0].is_agpr())
        | mfma::FACTOR_IS_AGPR[1].put(inst.src[1].is_agpr())
}

fn bit_per_source(fields: [Field; 2], mask: u8) -> u64 {
    fields[0].put(mask) | fields[1].put(mask >> 1)
}

fn sdwa_word(inst: &MachineInst, layout: &Layout) -> u32 {
    let info = inst.op.info();
    let mut sdwa = Sdwa::from_imm(inst.imm);
    let mut scalars = u8::from(!inst.src[0].is_vgpr());
    match info.src[1] {
        OperandType::None => sdwa.src_sel[1] = 0,
        _ => scalars |= u8::from(!inst.src[1].is_vgpr()) << 1,
    }
    let mut bits = extension::SRC0.put(layout.renumber(inst.src[0]))
        | bit_per_source(extension::SDWA_NEG, inst.modifiers.neg)
        | bit_per_source(extension::SDWA_ABS, inst.modifiers.abs)
        | bit_per_source(extension::SDWA_IS_SCALAR, scalars)
        | extension::SDWA_CLAMP.put(inst.flags.contains(InstFlags::CLAMP))
        | extension::SDWA_OMOD.put(inst.omod);
    if info.format == Format::Vopc {
        (sdwa.dst_sel, sdwa.dst_unused) = (0, 0);
        if inst.dst[0] != Operand::VCC && !inst.op.writes_only_exec(layout) {
            bits |=
                extension::SDWA_HAS_COMPARE_DST.put(1) | extension::SDWA_COMPARE_DST.put(layout.renumber(inst.dst[0]));
        }
    }
    bits as u32 | sdwa.to_imm() as u32
}

fn dpp_word(inst: &MachineInst, layout: &Layout) -> u32 {
    let source = if inst.is_long_vector() { inst.src[0] } else { with_half(inst, inst.src[0], 1) };
    let mut bits = extension::SRC0.put(layout.renumber(source));
    if matches!(inst.encoding, Encoding::Dpp8 | Encoding::Vop3Dpp8) {
        return (bits | extension::DPP8_LANES.put(inst.imm)) as u32;
    }
    bits |= extension::DPP_FETCH_INACTIVE.put(inst.flags.contains(InstFlags::FETCH_INACTIVE));
    if !inst.is_long_vector() {
        bits |= bit_per_source(extension::DPP_NEG, inst.modifiers.neg);
        bits |= bit_per_source(extension::DPP_ABS, inst.modifiers.abs);
    }
    bits as u32 | Dpp16::from_imm(inst.imm).to_imm() as u32
}

#[inline(never)]
fn encode_pair(x: &MachineInst, y: &MachineInst, layout: &Layout) -> Words {
    let mut bits = u64::from(vopd::FRAME.prefix) | vopd::DST_X.put(x.dst[0].0) | vopd::DST_Y.put(y.dst[0].0 >> 1);
    for (side, half) in [x, y].into_iter().enumerate() {
        bits |= vopd::OPCODE[side].put(half.op.dual_opcode().unwrap_or_default())
            | vopd::SRC0[side].put(layout.renumber(half.src[0]))
            | vgpr(vopd::SRC1[side], half.src[half.op.second_encoded_source()]);
    }
    let literal = if x.has_literal() { x.literal } else { y.literal };
    long_words(bits, literal, x.has_literal() || y.has_literal())
}
