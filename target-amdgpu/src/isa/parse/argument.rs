//! One operand: a register, a constant or a named immediate.

use super::cursor::{Cursor, Parsed};
use crate::isa::layout::{Layout, Scattering};
use crate::isa::{IsaError, MachineInst, Op, Operand, OperandType, WaitCounts, syntax};
use crate::target::Generation;

#[derive(Clone, Copy)]
pub(super) enum Value {
    /// A width of `None` fits any operand.
    Register {
        first: Operand,
        dwords: Option<u32>,
    },
    /// An image address: its first register, the others as `Encoding::Nsa` holds them, and its width.
    Scattered {
        first: Operand,
        rest: u32,
        dwords: u32,
    },
    Off,
    Integer(i64),
    Float(f64),
    /// `lit(...)`, which stays a literal whatever its value.
    Literal(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub value: Value,
    pub neg: bool,
    pub abs: bool,
    pub sign_extend: bool,
    pub high_half: bool,
}

impl Argument {
    pub const fn plain(value: Value) -> Self {
        Self { value, neg: false, abs: false, sign_extend: false, high_half: false }
    }
}

pub(super) fn argument(cursor: &mut Cursor, op: Op, generation: Generation) -> Parsed<Argument> {
    if let Some(value) = named_immediate(cursor, op, generation)? {
        return Ok(Argument::plain(Value::Integer(value.into())));
    }
    let mut after_minus = *cursor;
    let has_minus = after_minus.eat("-") && !after_minus.starts_with_integer();
    if has_minus {
        *cursor = after_minus;
    }
    let [sign_extend, has_neg, has_abs, has_bars] = ["sext(", "neg(", "abs(", "|"].map(|opening| cursor.eat(opening));
    let value = value(cursor, has_bars, generation)?;
    let high_half = !cursor.eat(".l") && cursor.eat(".h");
    for (_, closing) in [(has_bars, "|"), (has_abs, ")"), (has_neg, ")"), (sign_extend, ")")].iter().filter(|row| row.0)
    {
        cursor.expect(closing)?;
    }
    Ok(Argument { value, neg: has_minus != has_neg, abs: has_abs || has_bars, sign_extend, high_half })
}

fn value(cursor: &mut Cursor, is_between_bars: bool, generation: Generation) -> Parsed<Value> {
    if let Some(float) = cursor.float() {
        return Ok(Value::Float(float));
    }
    if cursor.starts_with_integer() {
        // The closing bar is not an operator.
        let integer = if is_between_bars { cursor.simple_integer() } else { cursor.integer() };
        return integer.map(Value::Integer);
    }
    if cursor.eat("lit(") {
        let literal = narrow(cursor.integer()?, 32)?;
        return cursor.expect(")").map(|()| Value::Literal(literal));
    }
    if cursor.eat("[") {
        return scattered(cursor, generation);
    }
    let mut ahead = *cursor;
    if ahead.word() == "off" {
        *cursor = ahead;
        return Ok(Value::Off);
    }
    register(cursor, generation).map(|(first, dwords)| Value::Register { first, dwords })
}

fn register(cursor: &mut Cursor, generation: Generation) -> Parsed<(Operand, Option<u32>)> {
    let start = *cursor;
    let word = cursor.word();
    let of_gcn = &syntax::GCN_REGISTERS[..if generation.is_gcn() { syntax::GCN_REGISTERS.len() } else { 0 }];
    for &(register, single, pair) in syntax::SPECIAL_REGISTERS.iter().chain(of_gcn) {
        if word == single || single.strip_prefix("src_") == Some(word) {
            return Ok((register, (single != pair).then_some(1)));
        } else if word == pair && !pair.is_empty() {
            return Ok((register, Some(2)));
        }
    }
    let (file, number) = word.split_at(word.find(|letter: char| letter.is_ascii_digit()).unwrap_or(word.len()));
    let (base, count) = match file {
        "v" => (Operand::FIRST_VGPR, 256),
        "a" | "acc" => (Operand::FIRST_AGPR, 256),
        "s" => (0, i32::from(Operand::SGPR_COUNT) - of_gcn.len() as i32),
        "ttmp" => (Operand::FIRST_TTMP, 16),
        _ => return Err(start.expected("a register or a constant")),
    };
    if !number.is_empty() {
        return Ok((Operand(base + Cursor::new(number).integer_in(0, count - 1)? as u16), Some(1)));
    }
    cursor.expect("[")?;
    let first = cursor.integer_in(0, count - 1)?;
    let last = if cursor.eat(":") { cursor.integer_in(first, count - 1)? } else { first };
    cursor.expect("]")?;
    Ok((Operand(base + first as u16), Some((last - first + 1) as u32)))
}

fn scattered(cursor: &mut Cursor, generation: Generation) -> Parsed<Value> {
    let (mut first, mut rest, mut dwords) = (Operand::NONE, 0, 0);
    let is_always_listed = matches!(Layout::of(generation).scattering, Scattering::Always);
    let most = MachineInst::SCATTERED_ADDRESSES - u32::from(is_always_listed);
    for index in 0..most {
        let start = *cursor;
        let (next, width) = register(cursor, generation)?;
        if !next.is_vgpr() || width != Some(1) && index + 1 < most {
            return Err(start.expected("one vector register"));
        }
        match index {
            0 => first = next,
            _ => rest |= u32::from(next.0 as u8) << (8 * (index - 1)),
        }
        dwords += width.unwrap_or(1);
        if !cursor.eat(",") {
            break;
        }
    }
    cursor.expect("]").map(|()| Value::Scattered { first, rest, dwords })
}

/// The low `bits` of a signed or unsigned number that has no more.
pub(super) fn narrow(value: i64, bits: u32) -> Parsed<u32> {
    if !(-(1 << (bits - 1))..1 << bits).contains(&value) {
        return Err(IsaError::new(format!("{value} does not fit in {bits} bits")));
    }
    Ok((value & ((1 << bits) - 1)) as u32)
}

/// The inline constant, if there is one, and the literal that give `value` to an operand of type `ty`.
pub(super) fn integer_constant(value: i64, ty: OperandType) -> Parsed<(Option<Operand>, u32)> {
    let inline = Operand::inline_constant(value as u64, ty);
    match ty {
        OperandType::F64 if value >> 32 != 0 && value as u32 == 0 => Ok((inline, (value >> 32) as u32)),
        OperandType::F64 | OperandType::B64 if inline.is_some() => Ok((inline, 0)),
        _ => Ok((inline, narrow(value, if ty.is_16_bit() { 16 } else { 32 })?)),
    }
}

pub(super) fn float_constant(value: f64, ty: OperandType) -> Parsed<(Option<Operand>, u32)> {
    let (bits, read_as) = match ty {
        OperandType::F64 | OperandType::B64 => (value.to_bits(), ty),
        OperandType::F16 | OperandType::PackedF16 | OperandType::B16 => {
            (half::f16::from_f64(value).to_bits().into(), OperandType::F16)
        }
        OperandType::Bf16 | OperandType::PackedBf16 => (u64::from((value as f32).to_bits() >> 16), ty),
        _ => ((value as f32).to_bits().into(), OperandType::F32),
    };
    let inline = Operand::inline_constant(bits, read_as);
    match ty {
        OperandType::B64 if inline.is_none() => {
            Err(IsaError::new(format!("{value} cannot be a 64-bit integer operand")))
        }
        OperandType::F64 => Ok((inline, (bits >> 32) as u32)),
        _ => Ok((inline, bits as u32)),
    }
}

const HARDWARE_REGISTERS: [(&str, i32); 13] = [
    ("MODE", 1),
    ("STATUS", 2),
    ("TRAPSTS", 3),
    ("XCC_ID", 20),
    ("GPR_ALLOC", 5),
    ("LDS_ALLOC", 6),
    ("IB_STS", 7),
    ("SH_MEM_BASES", 15),
    ("FLAT_SCR_LO", 20),
    ("FLAT_SCR_HI", 21),
    ("HW_ID1", 23),
    ("HW_ID2", 24),
    ("SHADER_CYCLES", 29),
];
const MESSAGES: [(&str, i32); 4] =
    [("INTERRUPT", 1), ("DEALLOC_VGPRS", 3), ("RTN_GET_DOORBELL", 128), ("RTN_GET_REALTIME", 131)];

/// The counters of `s_waitcnt_depctr`: name, position and width.
const DEPENDENCY_COUNTERS: [(&str, u32, u32); 7] = [
    ("depctr_sa_sdst(", 0, 1),
    ("depctr_va_vcc(", 1, 1),
    ("depctr_vm_vsrc(", 2, 3),
    ("depctr_hold_cnt(", 7, 1),
    ("depctr_va_ssrc(", 8, 1),
    ("depctr_va_sdst(", 9, 3),
    ("depctr_va_vdst(", 12, 4),
];
const NO_DEPENDENCY_WAIT: i32 = 0xff9f;

fn named_immediate(cursor: &mut Cursor, op: Op, generation: Generation) -> Parsed<Option<i32>> {
    let value = match op {
        _ if cursor.starts_with(|letter| !letter.is_ascii_alphabetic()) => return Ok(None),
        Op::s_waitcnt => wait_counts(cursor, generation)?.to_imm(generation),
        Op::s_waitcnt_depctr => dependency_counts(cursor)?,
        Op::s_delay_alu => delays(cursor)?,
        _ if cursor.eat("hwreg(") => hardware_register(cursor, generation)?,
        Op::s_set_gpr_idx_on if cursor.eat("gpr_idx(") => index_mode(cursor)?,
        _ if cursor.eat("sendmsg(") => {
            let message = name_or_number(cursor, "MSG_", &MESSAGES, 255)?;
            cursor.expect(")").map(|()| message)?
        }
        _ => return Ok(None),
    };
    Ok(Some(value))
}

fn name_or_number(cursor: &mut Cursor, prefix: &str, names: &[(&str, i32)], most: i32) -> Parsed<i32> {
    let start = *cursor;
    if !cursor.eat(prefix) {
        return cursor.integer_in(0, most);
    }
    let word = cursor.word();
    names.iter().find(|row| row.0 == word).map(|row| row.1).ok_or_else(|| start.expected("a known name or a number"))
}

fn index_mode(cursor: &mut Cursor) -> Parsed<i32> {
    let mut mode = 0;
    while !cursor.eat(")") {
        mode |= 1 << cursor.choice(&["SRC0", "SRC1", "SRC2", "DST"])?;
        cursor.eat(",");
    }
    Ok(mode)
}

fn hardware_register(cursor: &mut Cursor, generation: Generation) -> Parsed<i32> {
    let mut names = HARDWARE_REGISTERS.to_vec();
    names.push(("HW_ID", if generation.is_gcn() { 4 } else { 23 }));
    let register = name_or_number(cursor, "HW_REG_", &names, 63)?;
    let (mut offset, mut width) = (0, 32);
    if cursor.eat(",") {
        offset = cursor.integer_in(0, 31)?;
        cursor.expect(",")?;
        width = cursor.integer_in(1, 32)?;
    }
    cursor.expect(")").map(|()| register | offset << 6 | (width - 1) << 11)
}

/// Reads `name(value)` terms to the end of the line; `term` reads all of one but its closing bracket.
fn terms(cursor: &mut Cursor, mut term: impl FnMut(&mut Cursor) -> Parsed<()>) -> Parsed<()> {
    while !cursor.is_at_end() {
        term(cursor)?;
        cursor.expect(")")?;
        let _has_separator = cursor.eat("&") || cursor.eat(",") || cursor.eat("|");
    }
    Ok(())
}

fn wait_counts(cursor: &mut Cursor, generation: Generation) -> Parsed<WaitCounts> {
    let mut counts = WaitCounts::largest(generation);
    terms(cursor, |cursor| {
        let counters = [&mut counts.vm, &mut counts.exp, &mut counts.lgkm];
        let counter = cursor.choice(&["vmcnt", "expcnt", "lgkmcnt"])?;
        cursor.expect("(")?;
        cursor.integer_in(0, (*counters[counter]).into()).map(|count| *counters[counter] = count as u8)
    })?;
    Ok(counts)
}

fn dependency_counts(cursor: &mut Cursor) -> Parsed<i32> {
    let mut imm = NO_DEPENDENCY_WAIT;
    terms(cursor, |cursor| {
        let counter = DEPENDENCY_COUNTERS.into_iter().find(|row| cursor.eat(row.0));
        let (_, shift, width) = counter.ok_or_else(|| cursor.expected("a dependency counter"))?;
        let most = (1 << width) - 1;
        cursor.integer_in(0, most).map(|count| imm = imm & !(most << shift) | count << shift)
    })?;
    Ok(imm)
}

fn delays(cursor: &mut Cursor) -> Parsed<i32> {
    let mut imm = 0;
    terms(cursor, |cursor| {
        let (_, shift, _, values) = syntax::DELAY_FIELDS[cursor.choice(&syntax::DELAY_FIELDS.map(|field| field.0))?];
        cursor.expect("(")?;
        cursor.choice(values).map(|value| imm |= (value as i32) << shift)
    })?;
    Ok(imm)
}
