//! The operands of interpolations and exports.

use super::argument::{self, Value};
use super::cursor::{Cursor, Parsed};
use crate::isa::graphics::{CHANNELS, EXPORT_WAIT_BITS, PARAMETERS, VECTOR_WAIT_BITS};
use crate::isa::{Attribute, Export, Format, MachineInst, Op, Operand};
use crate::target::Generation;

pub(super) fn operands(cursor: &mut Cursor, op: Op, generation: Generation) -> Parsed<MachineInst> {
    let inst = match op.info().format {
        Format::Export => export(cursor, generation)?,
        Format::QuadInterp => quad_interpolation(cursor, op, generation)?,
        _ => interpolation(cursor, op, generation)?,
    };
    if cursor.is_at_end() { Ok(inst) } else { Err(cursor.expected("a modifier of this instruction")) }
}

fn register(cursor: &mut Cursor, op: Op, generation: Generation) -> Parsed<Operand> {
    let start = *cursor;
    let (register, is_high) = register_or_half(cursor, op, generation)?;
    if is_high { Err(start.expected("a whole register")) } else { Ok(register) }
}

/// One register or `off`, and any comma after it. Also says whether it names the high half.
fn register_or_half(cursor: &mut Cursor, op: Op, generation: Generation) -> Parsed<(Operand, bool)> {
    let start = *cursor;
    let argument = argument::argument(cursor, op, generation)?;
    cursor.eat(",");
    match argument.value {
        _ if argument.neg || argument.abs || argument.sign_extend => {
            Err(start.expected("an operand without a modifier"))
        }
        Value::Register { first, dwords: Some(1) } => Ok((first, argument.high_half)),
        Value::Off => Ok((Operand::NONE, false)),
        _ => Err(start.expected("one vector register")),
    }
}

fn export(cursor: &mut Cursor, generation: Generation) -> Parsed<MachineInst> {
    let (start, name) = (*cursor, cursor.word());
    let target =
        (0..Export::TARGETS).find(|&target| Export::target_name(target, generation).is_some_and(|it| it == name));
    let target = target.ok_or_else(|| start.expected("a target of exports"))?;
    cursor.eat(",");
    let mut inst = MachineInst::new(Op::exp, &[], &[]);
    for source in &mut inst.src {
        *source = register(cursor, Op::exp, generation)?;
    }
    let [is_done, is_compressed, has_valid_mask, has_row] =
        ["done", "compr", "vm", "row_en"].map(|word| cursor.eat(word));
    if is_compressed {
        inst.src = [inst.src[0], inst.src[2], Operand::NONE, Operand::NONE];
    }
    Ok(inst.with_imm(Export { target, is_compressed, is_done, has_valid_mask, has_row }.to_imm()))
}

fn interpolation(cursor: &mut Cursor, op: Op, generation: Generation) -> Parsed<MachineInst> {
    let (mut inst, mut attribute) = (MachineInst::new(op, &[], &[]), Attribute::default());
    inst.dst[0] = register(cursor, op, generation)?;
    if op == Op::v_interp_mov_f32 {
        attribute.parameter = cursor.choice(&PARAMETERS)? as u8;
        cursor.expect(",")?;
    } else if op != Op::lds_param_load {
        inst.src[0] = register(cursor, op, generation)?;
    }
    cursor.expect("attr")?;
    let start = *cursor;
    attribute.number = cursor.word().parse().map_err(|_| start.expected("an attribute's number"))?;
    cursor.expect(".")?;
    attribute.channel = cursor.choice(&CHANNELS)? as u8;
    if op == Op::v_interp_p2_f16 {
        cursor.expect(",")?;
        inst.src[1] = register(cursor, op, generation)?;
    }
    inst.literal =
        count(cursor, if generation < Generation::Gfx12 { "wait_vdst:" } else { "wait_va_vdst:" }, VECTOR_WAIT_BITS)?;
    inst.literal |= count(cursor, "wait_vm_vsrc:", 1)? << VECTOR_WAIT_BITS;
    attribute.is_high = cursor.eat("high");
    Ok(inst.with_imm(attribute.to_imm()))
}

/// Zero if it is left out.
fn count(cursor: &mut Cursor, name: &str, bits: u32) -> Parsed<u32> {
    Ok(if cursor.eat(name) { cursor.integer_in(0, (1 << bits) - 1)? as u32 } else { 0 })
}

fn quad_interpolation(cursor: &mut Cursor, op: Op, generation: Generation) -> Parsed<MachineInst> {
    let mut inst = MachineInst::new(op, &[], &[]);
    for (operand, bit) in inst.dst[..1].iter_mut().chain(&mut inst.src).zip([3, 0, 1, 2]) {
        let is_high;
        (*operand, is_high) = register_or_half(cursor, op, generation)?;
        inst.modifiers.op_sel |= u8::from(is_high) << bit;
    }
    if cursor.eat("op_sel:") {
        inst.modifiers.op_sel |= cursor.packed_list(1, 4)?.0 as u8;
    }
    inst.literal = count(cursor, "wait_exp:", EXPORT_WAIT_BITS)?;
    Ok(inst)
}
