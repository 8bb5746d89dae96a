//! The words that follow an instruction's operands.

use super::cursor::{Cursor, Parsed};
use crate::isa::layout::{DST_HALF, Layout};
use crate::isa::syntax::{self, DppControl};
use crate::isa::{Dpp16, Encoding, Format, InstFlags, MachineInst, Mfma, Op, OpFlags, OperandType, Sdwa};
use crate::target::Generation;

/// What ends up in `imm` depends on the encoding, which is known only after the last word.
pub(super) struct Controls {
    /// The encoding that a word asks for.
    pub encoding: Option<Encoding>,
    pub sdwa: Sdwa,
    pub dpp: Dpp16,
    dmask: u8,
    dim: Option<u8>,
    is_layered: bool,
    generation: Generation,
}

impl Controls {
    fn new(op: Op, generation: Generation) -> Self {
        let flags = op.info().flags;
        Self {
            encoding: None,
            sdwa: Sdwa {
                dst_unused: if op.info().format == Format::Vopc || flags.contains(OpFlags::FROM_FP8) {
                    0
                } else {
                    Sdwa::PRESERVE
                },
                ..Sdwa::WHOLE
            },
            dpp: Dpp16 { control: 0, row_mask: 15, bank_mask: 15, bound_ctrl: false },
            dmask: 0,
            dim: None,
            is_layered: false,
            generation,
        }
    }
}

/// Whether a modifier follows this many operands, and so no further operand.
pub(super) fn is_next(mut cursor: Cursor, mut inst: MachineInst, operands: usize, generation: Generation) -> bool {
    let (format, mut controls) = (inst.op.info().format, Controls::new(inst.op, generation));
    match cursor.word() {
        "" => false,
        // Anywhere else, these two are registers.
        "a16" => format == Format::Mimg && operands > 0,
        "scc" => !format.is_scalar_alu() && !format.is_vector_alu(),
        word => cursor.eat(":") || lone_word(word, &mut inst, &mut controls),
    }
}

pub(super) fn modifiers(cursor: &mut Cursor, inst: &mut MachineInst, generation: Generation) -> Parsed<Controls> {
    let flags = inst.op.info().flags;
    let mut controls = Controls::new(inst.op, generation);
    if flags.contains(OpFlags::TYPED) {
        inst.literal = MachineInst::DEFAULT_BUFFER_FORMAT;
    }
    if inst.op.info().format == Format::Vop3p && !inst.op.info().flags.contains(OpFlags::MIXED_PRECISION) {
        inst.modifiers.op_sel_hi = 0b111 & !inst.op.fixed_op_sel_hi();
    }
    while !cursor.is_at_end() {
        let start = *cursor;
        let word = cursor.word();
        let is_known = match inst.op.info().format.is_vector_alu() {
            _ if !cursor.eat(":") => lone_word(word, inst, &mut controls),
            true => {
                control_field(word, cursor, inst)?
                    || arithmetic_field(word, cursor, inst)?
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
        *inst = match Layout::of(generation).image_is_layered.exists() {
            true => inst.with_image_of_unknown_dim(controls.dmask, controls.is_layered),
            false => inst.with_image(controls.dmask, controls.dim.ok_or_else(|| cursor.expected("`dim`"))?),
        };
    }
    Ok(controls)
}

fn lone_word(word: &str, inst: &mut MachineInst, controls: &mut Controls) -> bool {
    let layout = Layout::of(controls.generation);
    let mut words = syntax::FLAG_WORDS
        .into_iter()
        .flatten()
        .chain(&syntax::ADDRESSING_WORDS)
        .chain(syntax::cache_words(inst.op, layout));
    if let Some(&(flag, _)) = words.find(|row| row.1 == word) {
        inst.flags |= flag;
    } else if let Some(row) =
        DppControl::all(controls.generation).find(|row| row.name == word && row.amounts.is_empty())
    {
        (controls.encoding, controls.dpp.control) = (Some(Encoding::Dpp16), row.first);
    } else if word == "da" && inst.op.info().format == Format::Mimg && layout.image_is_layered.exists() {
        controls.is_layered = true;
    } else {
        return word == "lds" && inst.op.cell(controls.generation).has_lds_bit();
    }
    true
}

fn temporal_hint(cursor: &mut Cursor, inst: &MachineInst) -> Parsed<u32> {
    let (prefix, names) = syntax::temporal_hints(inst.op);
    cursor.expect(prefix)?;
    let start = *cursor;
    match cursor.word() {
        word if word == syntax::BYPASS.1 && !inst.op.info().flags.contains(OpFlags::ATOMIC) => Ok(syntax::BYPASS.0),
        word => (0..)
            .zip(names)
            .find(|row| row.1 == word && !word.is_empty())
            .map(|row| row.0)
            .ok_or_else(|| start.expected("a temporal hint")),
    }
}

fn memory_field(word: &str, cursor: &mut Cursor, inst: &mut MachineInst, controls: &mut Controls) -> Parsed<bool> {
    let info = inst.op.info();
    let has_two_offsets = info.flags.contains(OpFlags::TWO_OFFSETS);
    let layout = Layout::of(controls.generation);
    match word {
        "th" if layout.has_scopes() => inst.flags |= InstFlags::from_temporal_hint(temporal_hint(cursor, inst)?),
        "scope" => inst.flags |= InstFlags::from_scope(cursor.choice(&syntax::SCOPES)? as u32),
        "format" if info.flags.contains(OpFlags::TYPED) => inst.literal = cursor.integer_in(0, i32::MAX)? as u32,
        "dmask" if info.format == Format::Mimg => controls.dmask = cursor.integer_in(0, 15)? as u8,
        "dim" if info.format == Format::Mimg && !layout.image_is_layered.exists() => {
            cursor.eat(syntax::IMAGE_DIM_PREFIX);
            controls.dim = Some(cursor.choice(&syntax::IMAGE_DIMS)? as u8);
        }
        "offset0" if has_two_offsets => inst.imm |= cursor.integer_in(0, 255)?,
        "offset1" if has_two_offsets => inst.imm |= cursor.integer_in(0, 255)? << 8,
        "offset" if !has_two_offsets && info.format != Format::Mimg && !info.format.is_scalar_alu() => {
            inst.imm = cursor.integer_in(i32::MIN, i32::MAX)?;
            let is_zero = info.format == Format::Smem && inst.imm == 0;
            inst.flags.set(InstFlags::ZERO_OFFSET, is_zero && layout.smem.has_register.exists());
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// The fields that only a few rows have.
fn control_field(word: &str, cursor: &mut Cursor, inst: &mut MachineInst) -> Parsed<bool> {
    let has = |flag| inst.op.info().flags.contains(flag);
    let mut mfma = Mfma::from_imm(inst.imm);
    let mut up_to = |most| cursor.integer_in(0, most).map(|value| value as u8);
    match word {
        "cbsz" if has(OpFlags::MFMA) => mfma.cbsz = up_to(7)?,
        "abid" if has(OpFlags::MFMA) => mfma.abid = up_to(15)?,
        "blgp" if has(OpFlags::MFMA) => mfma.blgp = up_to(7)?,
        "bitop3" if has(OpFlags::TRUTH_TABLE) => inst.imm = up_to(255)?.into(),
        "index_key" if has(OpFlags::SPARSE) => inst.modifiers.op_sel = up_to(3)?,
        "byte_sel" if has(OpFlags::RESULT_BYTE) => inst.modifiers.op_sel = up_to(3)? << 2,
        "byte_sel" if has(OpFlags::FROM_FP8) => inst.modifiers.op_sel = syntax::mirrored_byte(up_to(3)?),
        "neg" if has(OpFlags::MFMA) && inst.op.info().src[0] == OperandType::F64 => {
            mfma.blgp = cursor.packed_list(1, 3)?.0 as u8
        }
        _ => return Ok(false),
    }
    if inst.op.info().flags.contains(OpFlags::MFMA) {
        inst.imm = mfma.to_imm();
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
            let named = || DppControl::all(controls.generation).filter(|row| row.name == word);
            if named().next().is_none() {
                return Ok(false);
            }
            let start = *cursor;
            let amount = cursor.integer_in(0, u16::MAX.into())? as u16;
            let row = named().find(|row| row.amounts.contains(&amount));
            let row = row.ok_or_else(|| start.expected(&format!("an amount that `{word}` takes")))?;
            controls.dpp.control = row.first + amount - row.amounts.start;
            controls.encoding = Some(Encoding::Dpp16);
        }
    }
    Ok(true)
}
