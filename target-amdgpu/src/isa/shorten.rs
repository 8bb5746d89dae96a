//! Picks an instruction's shortest encoding.
//!
//! Selection and allocation see one general form of each operation. The short forms tie or restrict operands,
//! so they can be chosen only once registers are known.

use super::layout::Layout;
use super::{Encoding, Format, InstFlags, MachineInst, Op, Operand, OperandType, SourceModifiers};
use crate::target::Target;

/// Rewrites `inst` into the shortest form that computes the same.
#[inline(always)]
pub fn shorten(inst: &mut MachineInst, target: &Target) {
    match inst.op.info().format {
        Format::Vop1 | Format::Vop2 | Format::Vopc if inst.is_long_vector() => shorten_vector(inst, target),
        Format::Vop3 | Format::Vop3p if !inst.encoding.is_dpp() => {
            inst.encoding = Encoding::Native;
            shorten_multiply_add(inst, target);
        }
        Format::Sop1 | Format::Sop2 | Format::Sopc if inst.has_literal() => shorten_scalar(inst, target),
        _ => {}
    }
}

#[inline]
fn shorten_vector(inst: &mut MachineInst, target: &Target) {
    if inst.modifiers.neg != 0 && inst.encoding == Encoding::Vop3 {
        fold_negation(inst);
    }
    let encoding = match inst.encoding {
        Encoding::Vop3Dpp16 => Encoding::Dpp16,
        Encoding::Vop3Dpp8 => Encoding::Dpp8,
        _ => Encoding::Native,
    };
    narrow(inst, encoding, target);
}

/// Turns the addition of a negated source into a subtraction, and the reverse.
#[inline(never)]
fn fold_negation(inst: &mut MachineInst) {
    const SUMS: [[Op; 3]; 2] =
        [[Op::v_add_f32, Op::v_subrev_f32, Op::v_sub_f32], [Op::v_add_f16, Op::v_subrev_f16, Op::v_sub_f16]];
    for sums in SUMS {
        // A form's position is the mask of the sources that it negates.
        let negated = sums.iter().position(|&op| op == inst.op).map(|own| own ^ usize::from(inst.modifiers.neg));
        if let Some(&op) = negated.and_then(|negated| sums.get(negated)) {
            (inst.op, inst.modifiers.neg) = (op, 0);
        }
    }
}

/// Gives `inst` a 32-bit encoding, exchanging its sources if need be. Changes nothing if that cannot hold it.
#[inline(always)]
fn narrow(inst: &mut MachineInst, encoding: Encoding, target: &Target) -> bool {
    let has_signs = (inst.modifiers.neg | inst.modifiers.abs != 0) & (encoding != Encoding::Dpp16);
    let needs_long_form = has_signs
        | (inst.omod != 0)
        | inst.flags.contains(InstFlags::CLAMP)
        | !inst.lane_masks_are_implied(Layout::of(target.generation()));
    if needs_long_form
        || inst.op.cell(target.generation()).is_only_long()
        || !inst.halves_fit_short_encoding(target)
        || encoding.is_dpp() && !inst.op.has_encoding(encoding, target)
    {
        return false;
    }
    let second = inst.op.second_encoded_source();
    let is_misplaced = (inst.op.info().src[second] != OperandType::None) & !inst.src[second].is_vgpr();
    if is_misplaced && !(second == 1 && inst.src[0].is_vgpr() && !encoding.is_dpp() && inst.swap_sources()) {
        return false;
    }
    inst.encoding = encoding;
    true
}

#[inline(never)]
fn shorten_multiply_add(inst: &mut MachineInst, target: &Target) {
    // The form that accumulates, then those with a literal addend and a literal factor.
    let (accumulating, with_literal) = match inst.op {
        Op::v_fma_f32 => (Op::v_fmac_f32, Some([Op::v_fmaak_f32, Op::v_fmamk_f32])),
        Op::v_fma_f16 => (Op::v_fmac_f16, Some([Op::v_fmaak_f16, Op::v_fmamk_f16])),
        Op::v_mad_f32 => (Op::v_mac_f32, Some([Op::v_madak_f32, Op::v_madmk_f32])),
        Op::v_fma_f64 => (Op::v_fmac_f64, None),
        Op::v_fma_legacy_f32 => (Op::v_fmac_legacy_f32, None),
        Op::v_dot2_f32_f16 if inst.src[..2].iter().all(|source| !source.is_inline_constant()) => {
            (Op::v_dot2c_f32_f16, None)
        }
        Op::v_dot8_i32_i4 => (Op::v_dot8c_i32_i4, None),
        Op::v_dot4_i32_i8 => (Op::v_dot4c_i32_i8, None),
        _ => return,
    };
    let SourceModifiers { op_sel, op_sel_hi, .. } = inst.modifiers;
    if inst.op.info().format == Format::Vop3p && (op_sel != 0 || op_sel_hi | inst.op.fixed_op_sel_hi() != 0b111) {
        return;
    }
    let mut short = *inst;
    short.modifiers.op_sel_hi = 0;
    let same_half = (op_sel >> 2 ^ op_sel >> 3) & 1 == 0;
    let has_vector_factor = inst.src[0].is_vgpr() || inst.src[1].is_vgpr();
    short.op = match with_literal {
        _ if inst.src[2] == inst.dst[0] && same_half && has_vector_factor => accumulating,
        Some([addend, _]) if inst.src[2] == Operand::LITERAL => addend,
        Some([_, factor]) if inst.has_literal() => {
            if short.src[1] != Operand::LITERAL {
                short.swap_sources();
            }
            factor
        }
        _ => return,
    };
    if short.op.exists_on(target.chip) && narrow(&mut short, Encoding::Native, target) {
        *inst = short;
    }
}

/// Moves a literal that fits 16 bits into a SOPK instruction.
#[inline(never)]
fn shorten_scalar(inst: &mut MachineInst, target: &Target) {
    let mut general = *inst;
    if general.src[0] == Operand::LITERAL && general.op != Op::s_mov_b32 && !general.swap_sources() {
        return;
    }
    let value = general.literal as i32;
    let is_in_place = general.src[0] == general.dst[0];
    let op = match general.op {
        Op::s_mov_b32 => Op::s_movk_i32,
        Op::s_add_i32 if is_in_place => Op::s_addk_i32,
        Op::s_mul_i32 if is_in_place => Op::s_mulk_i32,
        _ if !general.src[0].is_scalar_register() => return,
        Op::s_cmp_eq_i32 | Op::s_cmp_eq_u32 => {
            if value < 0 {
                Op::s_cmpk_eq_i32
            } else {
                Op::s_cmpk_eq_u32
            }
        }
        Op::s_cmp_lg_i32 | Op::s_cmp_lg_u32 => {
            if value < 0 {
                Op::s_cmpk_lg_i32
            } else {
                Op::s_cmpk_lg_u32
            }
        }
        Op::s_cmp_gt_i32 => Op::s_cmpk_gt_i32,
        Op::s_cmp_ge_i32 => Op::s_cmpk_ge_i32,
        Op::s_cmp_lt_i32 => Op::s_cmpk_lt_i32,
        Op::s_cmp_le_i32 => Op::s_cmpk_le_i32,
        Op::s_cmp_gt_u32 => Op::s_cmpk_gt_u32,
        Op::s_cmp_ge_u32 => Op::s_cmpk_ge_u32,
        Op::s_cmp_lt_u32 => Op::s_cmpk_lt_u32,
        Op::s_cmp_le_u32 => Op::s_cmpk_le_u32,
        _ => return,
    };
    if op.extend_immediate(value as u16) == value && op.exists_on(target.chip) {
        let source = if op == Op::s_movk_i32 { Operand::NONE } else { general.src[0] };
        *inst = MachineInst::new(op, &general.dst, &[source]).with_imm(value);
    }
}
