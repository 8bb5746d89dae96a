//! The operands of interpolations and exports.

use std::fmt::{Result, Write};

use super::print_register;
use crate::isa::graphics::{CHANNELS, PARAMETERS, VECTOR_WAIT_BITS, halves_of};
use crate::isa::{Attribute, Export, Format, MachineInst, Op, Operand};
use crate::target::Generation;

pub(super) fn operands(inst: &MachineInst, generation: Generation, text: &mut String) -> Result {
    match inst.op.info().format {
        Format::Export => export(inst, generation, text),
        Format::QuadInterp => quad_interpolation(inst, generation, text),
        _ => attribute_read(inst, generation, text),
    }
}

fn register(before: &str, register: Operand, text: &mut String) -> Result {
    text.push_str(before);
    if register == Operand::NONE { text.write_str("off") } else { print_register(register, 1, text) }
}

fn export(inst: &MachineInst, generation: Generation, text: &mut String) -> Result {
    let export = Export::from_imm(inst.imm);
    write!(text, " {}", Export::target_name(export.target, generation).unwrap_or_else(|| export.target.to_string()))?;
    for channel in 0..CHANNELS.len() {
        register(if channel == 0 { " " } else { ", " }, inst.src[export.source_of(channel)], text)?;
    }
    let words = [
        (export.is_done, " done"),
        (export.is_compressed, " compr"),
        (export.has_valid_mask, " vm"),
        (export.has_row, " row_en"),
    ];
    text.extend(words.into_iter().filter(|word| word.0).map(|word| word.1));
    Ok(())
}

fn attribute_read(inst: &MachineInst, generation: Generation, text: &mut String) -> Result {
    let attribute = Attribute::from_imm(inst.imm);
    let name =
        |names: &[&str], index: u8| names.get(usize::from(index)).map_or_else(|| index.to_string(), |&it| it.into());
    register(" ", inst.dst[0], text)?;
    match inst.op {
        Op::lds_param_load => {}
        Op::v_interp_mov_f32 => write!(text, ", {}", name(&PARAMETERS, attribute.parameter))?,
        _ => register(", ", inst.src[0], text)?,
    }
    write!(text, ", attr{}.{}", attribute.number, name(&CHANNELS, attribute.channel))?;
    let (vectors, memory) = (inst.literal % (1 << VECTOR_WAIT_BITS), inst.literal >> VECTOR_WAIT_BITS);
    match inst.op {
        Op::v_interp_p2_f16 => register(", ", inst.src[1], text)?,
        Op::lds_param_load if generation < Generation::Gfx12 => write!(text, " wait_vdst:{vectors}")?,
        Op::lds_param_load => write!(text, " wait_va_vdst:{vectors} wait_vm_vsrc:{memory}")?,
        _ => {}
    }
    text.write_str(if attribute.is_high { " high" } else { "" })
}

/// RDNA 3 names halves with their registers, and RDNA 4 in a list.
fn quad_interpolation(inst: &MachineInst, generation: Generation, text: &mut String) -> Result {
    let (names_halves, is_high) = (generation < Generation::Gfx12, |bit: u8| inst.modifiers.op_sel >> bit & 1);
    for (bit, operand) in [(3, inst.dst[0]), (0, inst.src[0]), (1, inst.src[1]), (2, inst.src[2])] {
        register(if bit == 3 { " " } else { ", " }, operand, text)?;
        if names_halves && halves_of(inst.op) >> bit & 1 != 0 {
            text.push_str([".l", ".h"][usize::from(is_high(bit))]);
        }
    }
    if !names_halves && inst.modifiers.op_sel != 0 {
        write!(text, " op_sel:[{},{},{},{}]", is_high(0), is_high(1), is_high(2), is_high(3))?;
    }
    write!(text, " wait_exp:{}", inst.literal)
}
