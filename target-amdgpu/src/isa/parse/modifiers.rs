//! The words that follow an instruction's operands.

use super::cursor::{Cursor, Parsed};
use crate::isa::layout::DST_HALF;
use crate::isa::{Dpp16, Encoding, Format, InstFlags, MachineInst, OpFlags, Sdwa, syntax};

/// What ends up in `imm` depends on the encoding, which is known only after the last word.
pub(super) struct Controls {
    /// The encoding that a word asks for.
    pub encoding: Option<Encoding>,
    pub sdwa: Sdwa,
    pub dpp: Dpp16,
    dmask: u8,
    dim: Option<u8>,
}

pub(super) fn modifiers(cursor: &mut Cursor, inst: &mut MachineInst) -> Parsed<Controls> {
    let mut controls = Controls {
        encoding: None,
        sdwa: Sdwa {
            dst_unused: if inst.op.info().format == Format::Vopc { 0 } else { Sdwa::PRESERVE },
            ..Sdwa::WHOLE
        },
        dpp: Dpp16 { control: 0, row_mask: 15, bank_mask: 15, bound_ctrl: false },
        dmask: 0,
        dim: None,
    };
    if inst.op.info().format == Format::Vop3p && !inst.op.info().flags.contains(OpFlags::MIXED_PRECISION) {
        inst.modifiers.op_sel_hi = 0b111 & !inst.op.fixed_op_sel_hi();
    }
    while !cursor.is_at_end() {
        let start = *cursor;
        let word = cursor.word();
        let is_known = match inst.op.info().format.is_vector_alu() {
            _ if !cursor.eat(":") => lone_word(word, inst, &mut controls),
            true => {
                arithmetic_field(word, cursor, inst)?
                    || sdwa_field(word, cursor, &mut controls)?
                    || dpp_field(word, cursor, inst, &mut controls)?
            }
            false => memory_field(word, cursor, inst, &mut controls)?,
        };
        if !is_known {
            return Err(start.expected("a modifier of this instruction"));
        }
        cursor.eat(",");
    }
    if inst.op.info().format == Format::Mimg {
        *inst = inst.with_image(controls.dmask, controls.dim.ok_or_else(|| cursor.expected("`dim`"))?);
    }
    Ok(controls)
}

fn lone_word(word: &str, inst: &mut MachineInst, controls: &mut Controls) -> bool {
    let addressing = [(InstFlags::OFFEN, "offen"), (InstFlags::IDXEN, "idxen")];
    if let Some(&(flag, _)) = syntax::FLAG_WORDS.iter().chain(&addressing).find(|row| row.1 == word) {
        inst.flags |= flag;
        return true;
    }
    let Some(row) = syntax::DPP_CONTROLS.iter().find(|row| row.0 == word && row.3 == 0) else { return false };
    (controls.encoding, controls.dpp.control) = (Some(Encoding::Dpp16), row.1);
    true
}

fn memory_field(word: &str, cursor: &mut Cursor, inst: &mut MachineInst, controls: &mut Controls) -> Parsed<bool> {
    let info = inst.op.info();
    let has_two_offsets = info.flags.contains(OpFlags::TWO_OFFSETS);
    match word {
        "dmask" if info.format == Format::Mimg => controls.dmask = cursor.integer_in(0, 15)? as u8,
        "dim" if info.format == Format::Mimg => {
            cursor.eat(syntax::IMAGE_DIM_PREFIX);
            controls.dim = Some(cursor.choice(&syntax::IMAGE_DIMS)? as u8);
        }
        "offset0" if has_two_offsets => inst.imm |= cursor.integer_in(0, 255)?,
        "offset1" if has_two_offsets => inst.imm |= cursor.integer_in(0, 255)? << 8,
        "offset" if !has_two_offsets && info.format != Format::Mimg && !info.format.is_scalar_alu() => {
            inst.imm = cursor.integer_in(i32::MIN, i32::MAX)?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn arithmetic_field(word: &str, cursor: &mut Cursor, inst: &mut MachineInst) -> Parsed<bool> {
    let (op, is_packed) = (inst.op, inst.op.info().format == Format::Vop3p);
    let modifiers = &mut inst.modifiers;
    match word {
        "op_sel" if is_packed || op.info().flags.contains(OpFlags::CROSS_LANE) => {
            modifiers.op_sel = cursor.packed_list(1, 3)?.0 as u8
        }
        "op_sel" => {
            let (list, sources) = (cursor.packed_list(1, 4)?.0 as u8, syntax::selectable_sources(op));
            modifiers.op_sel = list & ((1 << sources) - 1) | if list >> sources != 0 { DST_HALF } else { 0 };
        }
        "op_sel_hi" if is_packed => modifiers.op_sel_hi = cursor.packed_list(1, 3)?.0 as u8 & !op.fixed_op_sel_hi(),
        "neg_lo" if is_packed => modifiers.neg = cursor.packed_list(1, 3)?.0 as u8,
        "neg_hi" if is_packed => modifiers.abs = cursor.packed_list(1, 3)?.0 as u8,
        "mul" => inst.omod = cursor.choice(&["1", "2", "4"])? as u8,
        "div" => inst.omod = 3 * cursor.choice(&["1", "2"])? as u8,
        _ => return Ok(false),
    }
    Ok(true)
}

fn sdwa_field(word: &str, cursor: &mut Cursor, controls: &mut Controls) -> Parsed<bool> {
    let (field, names): (_, &[&str]) = match word {
        "dst_sel" => (&mut controls.sdwa.dst_sel, &syntax::SDWA_SELECTORS),
        "dst_unused" => (&mut controls.sdwa.dst_unused, &syntax::SDWA_UNUSED),
        "src0_sel" => (&mut controls.sdwa.src_sel[0], &syntax::SDWA_SELECTORS),
        "src1_sel" => (&mut controls.sdwa.src_sel[1], &syntax::SDWA_SELECTORS),
        _ => return Ok(false),
    };
    *field = cursor.choice(names)? as u8;
    controls.encoding = Some(Encoding::Sdwa);
    Ok(true)
}

fn dpp_field(word: &str, cursor: &mut Cursor, inst: &mut MachineInst, controls: &mut Controls) -> Parsed<bool> {
    let mut lanes = |bits, count| {
        let start = *cursor;
        let (packed, entries) = cursor.packed_list(bits, count)?;
        if entries == count { Ok(packed) } else { Err(start.expected(&format!("{count} lanes"))) }
    };
    match word {
        "dpp8" => (controls.encoding, inst.imm) = (Some(Encoding::Dpp8), lanes(3, 8)? as i32),
        "quad_perm" => (controls.encoding, controls.dpp.control) = (Some(Encoding::Dpp16), lanes(2, 4)? as u16),
        "row_mask" => controls.dpp.row_mask = cursor.integer_in(0, 15)? as u8,
        "bank_mask" => controls.dpp.bank_mask = cursor.integer_in(0, 15)? as u8,
        // For the sake of old sources, both values set the bit.
        "bound_ctrl" => controls.dpp.bound_ctrl = cursor.integer_in(0, 1).map(|_| true)?,
        "fi" => inst.flags.set(InstFlags::FETCH_INACTIVE, cursor.integer_in(0, 1)? != 0),
        _ => {
            let Some(&(_, base, least, most)) = syntax::DPP_CONTROLS.iter().find(|row| row.0 == word) else {
                return Ok(false);
            };
            controls.dpp.control = base + cursor.integer_in(least.into(), most.into())? as u16;
            controls.encoding = Some(Encoding::Dpp16);
        }
    }
    Ok(true)
}
