//! Assembly text to machine instructions.
//!
//! A line is read into a mnemonic, arguments and modifiers; then the first encoding that can hold them wins.
//! Commas between them are optional. Labels, directives and symbols are errors.

mod argument;
mod cursor;
mod expression;
mod graphics;
mod modifiers;

use super::check::{check_single, illegal};
use super::layout::{DST_HALF, Layout};
use super::syntax::{self, Slot};
use super::{Encoding, Format, InstFlags, IsaError, MachineInst, Op, OpFlags, Operand, OperandType};
use crate::target::Target;
use argument::{Argument, Value};
use cursor::{Cursor, Parsed};
use modifiers::Controls;

const PAIR_SEPARATOR: &str = "::";

/// Reads any number of lines, skipping comments; a dual-issue pair gives two instructions.
pub fn parse_lines(text: &str, target: &Target) -> Result<Vec<MachineInst>, IsaError> {
    let (mut insts, text) = (Vec::new(), without_block_comments(text));
    for half in text.lines().flat_map(|line| without_comment(line).split_inclusive(PAIR_SEPARATOR)) {
        insts.push(parse(half, target)?);
    }
    super::check(&insts, target)?;
    Ok(insts)
}

/// Reads one instruction, as [`print`](super::print) writes it.
pub fn parse(line: &str, target: &Target) -> Result<MachineInst, IsaError> {
    let line = without_comment(line);
    let first_half = line.strip_suffix(PAIR_SEPARATOR);
    let mut cursor = Cursor::new(first_half.unwrap_or(line));
    let (op, spelled) = mnemonic(&mut cursor, first_half.is_some(), target)?;
    let located = |error: IsaError| IsaError::new(format!("`{line}`: {error}"));

    if op.info().format.is_graphics() {
        let inst = graphics::operands(&mut cursor, op, target.generation()).map_err(located)?;
        return check_single(&inst, target).map(|()| inst).map_err(|reason| illegal(&inst, target, reason));
    }
    let mut inst = MachineInst::new(op, &[], &[]);
    let arguments = arguments(&mut cursor, &inst, target).map_err(located)?;
    let mut controls = modifiers::modifiers(&mut cursor, &mut inst, target.generation()).map_err(located)?;
    if arguments.iter().any(|argument| argument.sign_extend) {
        controls.encoding = Some(Encoding::Sdwa);
    }
    let mut failure = located(IsaError::new("the suffix and the modifiers ask for different encodings"));
    if spelled.0 == [Encoding::Sdwa] {
        controls.encoding.get_or_insert(Encoding::Sdwa);
    }
    for &encoding in candidates(op, controls.encoding).iter().filter(|&&encoding| spelled.admits(encoding)) {
        let candidate = build(MachineInst { encoding, ..inst }, &arguments, &controls, target).map_err(located)?;
        match check_single(&candidate, target) {
            Ok(()) => return Ok(candidate),
            Err(reason) => failure = illegal(&candidate, target, reason),
        }
    }
    Err(failure)
}

fn without_block_comments(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some(next) = text.chars().next() {
        let (rest, replacement) = match text.strip_prefix("/*").and_then(|rest| rest.split_once("*/")) {
            Some((_, rest)) => (rest, ' '),
            None if next == ';' || text.starts_with("//") => (text.split_once('\n').map_or("", |it| it.1), '\n'),
            None if text.starts_with("/*") => return kept + text,
            None => (&text[next.len_utf8()..], next),
        };
        kept.push(replacement);
        text = rest;
    }
    kept
}

fn without_comment(line: &str) -> &str {
    let end = [";", "//"].iter().filter_map(|marker| line.find(marker)).min();
    line[..end.unwrap_or(line.len())].trim()
}

/// The encodings that a mnemonic's prefix or suffix allows; any, if there are none.
#[derive(Clone, Copy)]
struct Spelled(&'static [Encoding]);

impl Spelled {
    fn admits(self, encoding: Encoding) -> bool {
        self.0.contains(&encoding) || self.0.is_empty() && !encoding.is_dual()
    }
}

const SUFFIXES: [(&str, &[Encoding]); 6] = [
    ("_e64_dpp", &[Encoding::Vop3Dpp16, Encoding::Vop3Dpp8]),
    ("_dpp", &[Encoding::Dpp16, Encoding::Dpp8]),
    ("_sdwa", &[Encoding::Sdwa]),
    ("_e32", &[Encoding::Native]),
    ("_e64", &[Encoding::Vop3]),
    ("", &[]),
];

fn mnemonic(cursor: &mut Cursor, is_first_half: bool, target: &Target) -> Parsed<(Op, Spelled)> {
    let start = *cursor;
    let mut word = cursor.word().to_ascii_lowercase();
    if cursor.has_word("lds") {
        word = word.replace("_load_", "_load_lds_");
    }
    let (name, encodings) = match word.strip_prefix("v_dual_") {
        Some(name) => (format!("v_{name}"), if is_first_half { &[Encoding::DualX][..] } else { &[Encoding::DualY] }),
        None if is_first_half => return Err(start.expected("a `v_dual` instruction")),
        None => SUFFIXES
            .iter()
            .find_map(|&(suffix, encodings)| Some((word.strip_suffix(suffix)?.to_owned(), encodings)))
            .unwrap_or_default(),
    };
    let op = Op::by_mnemonic(&name, target.generation());
    let op = op.ok_or_else(|| start.expected(&format!("an instruction of {}", target.chip.name)))?;
    let is_always_long = encodings == [Encoding::Vop3] && matches!(op.info().format, Format::Vop3 | Format::Vop3p);
    Ok((op, Spelled(if is_always_long { &[] } else { encodings })))
}

fn arguments(cursor: &mut Cursor, inst: &MachineInst, target: &Target) -> Parsed<Vec<Argument>> {
    let (generation, mut arguments) = (target.generation(), Vec::new());
    if syntax::slots(inst, Layout::of(generation)).is_empty() {
        return Ok(arguments);
    }
    let mut is_expected = true;
    while !cursor.is_at_end() && !modifiers::is_next(*cursor, *inst, arguments.len(), generation) {
        let mut ahead = *cursor;
        match argument::argument(&mut ahead, inst.op, generation) {
            Ok(argument) => arguments.push(argument),
            Err(error) if is_expected => return Err(error),
            // With no comma before it, it is more likely a wrong modifier.
            Err(_) => break,
        }
        *cursor = ahead;
        is_expected = cursor.eat(",");
    }
    Ok(arguments)
}

/// The encodings to try, shortest first.
fn candidates(op: Op, asked: Option<Encoding>) -> &'static [Encoding] {
    match asked {
        Some(Encoding::Dpp16) => &[Encoding::Dpp16, Encoding::Vop3Dpp16],
        Some(Encoding::Dpp8) => &[Encoding::Dpp8, Encoding::Vop3Dpp8],
        Some(_) => &[Encoding::Sdwa],
        None if !op.info().format.is_short_vector() => &[Encoding::Native],
        None if op.info().flags.contains(OpFlags::NO_VOP3) => &[Encoding::Native, Encoding::DualX, Encoding::DualY],
        None => &[Encoding::Native, Encoding::Vop3, Encoding::DualX, Encoding::DualY],
    }
}

fn build(mut inst: MachineInst, arguments: &[Argument], controls: &Controls, target: &Target) -> Parsed<MachineInst> {
    let layout = Layout::of(target.generation());
    let mut slots = syntax::slots(&inst, layout);
    if arguments.len() < slots.len() && !inst.is_long_vector() {
        // VCC may be left out, and so may a scalar load's offset.
        let is_smem = inst.op.info().format == Format::Smem;
        slots.retain(|&mut slot| {
            syntax::slot_type(inst.op, slot) != OperandType::LaneMask && !(is_smem && slot == Slot::Src(1))
        });
    }
    if arguments.len() != slots.len() {
        return Err(IsaError::new(format!(
            "expected {} operands, found {}",
            syntax::slots(&inst, layout).len(),
            arguments.len()
        )));
    }
    let mut sdwa = controls.sdwa;
    for (&slot, argument) in slots.iter().zip(arguments) {
        assign(&mut inst, slot, argument, layout)?;
        if let Slot::Src(index @ 0..2) = slot {
            sdwa.sign_extend[index] = argument.sign_extend;
        }
    }
    match inst.encoding {
        Encoding::Sdwa => inst.imm = sdwa.to_imm(),
        Encoding::Dpp16 | Encoding::Vop3Dpp16 => inst.imm = controls.dpp.to_imm(),
        _ => {}
    }
    tie_operands(&mut inst, layout);
    slots.iter().zip(arguments).try_for_each(|(&slot, argument)| check_width(&inst, slot, argument.value, target))?;
    Ok(inst)
}

fn tie_operands(inst: &mut MachineInst, layout: &Layout) {
    let info = inst.op.info();
    match info.format {
        format if format.is_vector_alu() || format == Format::Sop2 => inst.fill_implied_operands(layout),
        Format::Sopk if info.src[0] != OperandType::None && info.dst[0] != OperandType::None => {
            inst.src[0] = inst.dst[0]
        }
        Format::Smem if inst.src[1] == Operand::NONE => inst.flags -= InstFlags::ZERO_OFFSET,
        Format::Mubuf | Format::Mimg if info.flags.contains(OpFlags::ATOMIC) && inst.returns_data() => {
            inst.dst[0] = inst.src[1]
        }
        _ => {}
    }
}

fn assign(inst: &mut MachineInst, slot: Slot, argument: &Argument, layout: &Layout) -> Parsed<()> {
    let has_modifier = argument.neg || argument.abs || argument.sign_extend;
    match (slot, argument.value) {
        (Slot::Src(index), value) => {
            inst.src[index] = source(inst, index, value)?;
            match value {
                Value::Scattered { rest, .. } => inst.set_listed_addresses(rest, layout),
                // Without `dim`, the text is all that tells the size of an address.
                Value::Register { dwords: Some(dwords), .. }
                    if index == 0 && inst.op.info().format == Format::Mimg && layout.image_is_layered.exists() =>
                {
                    inst.imm = inst.imm & 0xff | (dwords.min(0xff) as i32) << 8;
                }
                _ => {}
            }
            inst.modifiers.neg |= u8::from(argument.neg) << index;
            inst.modifiers.abs |= u8::from(argument.abs) << index;
            inst.modifiers.op_sel |= u8::from(argument.high_half) << index;
        }
        _ if has_modifier => return Err(IsaError::new("only a source can have a modifier")),
        (Slot::Dst(index), Value::Register { first, .. }) => {
            inst.dst[index] = first;
            inst.modifiers.op_sel |= if argument.high_half { DST_HALF } else { 0 };
        }
        (Slot::Dst(_), _) => return Err(IsaError::new("a destination must be a register")),
        (Slot::Immediate, Value::Integer(value)) => {
            inst.imm = inst.op.extend_immediate(argument::narrow(value, 16)? as u16)
        }
        (Slot::Immediate, _) => return Err(IsaError::new("an immediate must be an integer")),
    }
    Ok(())
}

fn source(inst: &mut MachineInst, index: usize, value: Value) -> Parsed<Operand> {
    let ty = syntax::constant_type(inst.op, index);
    let is_scalar_offset = inst.op.info().format == Format::Smem && index == 1;
    let (inline, literal) = match value {
        Value::Register { first: Operand::NULL, .. } if is_scalar_offset => return Ok(Operand::NONE),
        Value::Register { first, .. } => return Ok(first),
        Value::Off => return Ok(Operand::NONE),
        Value::Scattered { first, .. } if ty == OperandType::Address => return Ok(first),
        Value::Scattered { .. } => return Err(IsaError::new("only an image address can be a list")),
        Value::Integer(offset) if is_scalar_offset => {
            inst.imm = argument::narrow(offset, 32)? as i32;
            return Ok(Operand::NONE);
        }
        Value::Integer(value) => argument::integer_constant(value, inst.op.info().src[index])?,
        Value::Float(value) => argument::float_constant(value, ty)?,
        Value::Literal(literal) => (None, literal),
    };
    if let Some(inline) = inline.filter(|_| !inst.op.source_is_always_literal(index)) {
        return Ok(inline);
    }
    if inst.has_literal() && inst.literal != literal {
        return Err(IsaError::new("an instruction holds only one literal"));
    }
    inst.literal = literal;
    Ok(Operand::LITERAL)
}

fn check_width(inst: &MachineInst, slot: Slot, value: Value, target: &Target) -> Parsed<()> {
    let (Value::Register { dwords: Some(found), .. } | Value::Scattered { dwords: found, .. }) = value else {
        return Ok(());
    };
    let needed = match slot {
        Slot::Dst(index) => inst.spelled_dst_dwords(index, target.wave),
        Slot::Src(index) => inst.src_dwords(index, target.wave),
        Slot::Immediate => found,
    };
    if found == needed {
        Ok(())
    } else {
        Err(IsaError::new(format!("an operand has {found} registers where {needed} belong")))
    }
}
