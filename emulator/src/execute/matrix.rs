//! WMMA on RDNA 3: `D = A * B + C`, all 16 by 16.
//!
//! Lane `i` holds row `i` of A and column `i` of B, and every later group of 16 lanes holds a copy that it computes
//! with. A lane holds one column of C and D, and its registers step through the rows that its group owns.

use comber_target_amdgpu::isa::{InstFlags, MachineInst, Op, Operand, OperandType};

use super::unsupported;
use crate::Fault;
use crate::bits::{field, low_bits, sign_extend};
use crate::float::{FloatFormat, Rounding};
use crate::registers::{MAX_LANES, Registers, Row};

const SIDE: usize = 16;
const MAX_RESULT_REGISTERS: usize = 8;

#[derive(Clone, Copy)]
enum Element {
    Float(FloatFormat),
    Integer { bits: u32 },
}

impl Element {
    fn bits(self) -> u32 {
        match self {
            Self::Float(format) => 1 + format.exponent_bits + format.fraction_bits,
            Self::Integer { bits } => bits,
        }
    }
}

/// The elements of the factors and of the accumulator.
fn elements(op: Op) -> Option<(Element, Element)> {
    let [half, brain, single] = [FloatFormat::HALF, FloatFormat::BRAIN, FloatFormat::SINGLE].map(Element::Float);
    Some(match op {
        Op::v_wmma_f32_16x16x16_f16 => (half, single),
        Op::v_wmma_f32_16x16x16_bf16 => (brain, single),
        Op::v_wmma_f16_16x16x16_f16 => (half, half),
        Op::v_wmma_bf16_16x16x16_bf16 => (brain, brain),
        Op::v_wmma_i32_16x16x16_iu8 => (Element::Integer { bits: 8 }, Element::Integer { bits: 32 }),
        Op::v_wmma_i32_16x16x16_iu4 => (Element::Integer { bits: 4 }, Element::Integer { bits: 32 }),
        _ => return None,
    })
}

pub(super) fn execute(registers: &mut Registers, inst: &MachineInst) -> Result<(), Fault> {
    let (factor, accumulator) = elements(inst.op).ok_or_else(|| unsupported("this instruction"))?;
    if !inst.src[0].is_vgpr() || !inst.src[1].is_vgpr() {
        return Err(unsupported("factors outside vector registers"));
    }
    let [a, b] = [0, 1].map(|source| read_factor(registers, inst, source, factor));
    let groups = registers.lanes() / SIDE;
    // A 16-bit accumulator takes one half of each register.
    let shift = if accumulator.bits() == 16 { 16 * field(inst.modifiers.op_sel.into(), 2, 1) } else { 0 };
    let mut results = [[0; MAX_LANES]; MAX_RESULT_REGISTERS];
    for (register, result) in results[..SIDE / groups].iter_mut().enumerate() {
        let addends = read_addends(registers, inst.src[2], register, accumulator, shift)?;
        for lane in 0..registers.lanes() {
            let group = lane / SIDE;
            let row = &a[group * SIDE + register * groups + group];
            let product: f64 = row.iter().zip(&b[lane]).map(|(a, b)| a * b).sum();
            result[lane] = accumulate(product, addends[lane], accumulator, inst);
        }
    }
    let (kept, all_lanes) = (!(low_bits(accumulator.bits()) << shift) as u32, low_bits(registers.size.lanes()));
    if registers.exec() != 0 {
        for (register, result) in results[..SIDE / groups].iter().enumerate() {
            registers.update_row(inst.dst[0].offset(register as u16), all_lanes, |lane, old| {
                old & kept | result[lane] << shift
            });
        }
    }
    Ok(())
}

/// For integers `neg` says that they are signed; for floats `neg` and `abs` negate the even and the odd ones.
fn read_factor(registers: &Registers, inst: &MachineInst, source: usize, element: Element) -> Vec<[f64; SIDE]> {
    let modifiers = [inst.modifiers.neg, inst.modifiers.abs].map(|mask| mask >> source & 1 != 0);
    let read = |lane: usize, index: usize| {
        let start = index as u32 * element.bits();
        let raw = u64::from(field(
            registers.row(inst.src[source].offset(start as u16 / 32))[lane],
            start % 32,
            element.bits(),
        ));
        match element {
            Element::Float(format) if modifiers[index % 2] => -format.widen(raw),
            Element::Float(format) => format.widen(raw),
            Element::Integer { bits } if modifiers[0] => sign_extend(raw, bits) as f64,
            Element::Integer { .. } => raw as f64,
        }
    };
    (0..registers.lanes()).map(|lane| std::array::from_fn(|index| read(lane, index))).collect()
}

fn read_addends(
    registers: &Registers,
    source: Operand,
    register: usize,
    element: Element,
    shift: u32,
) -> Result<Row, Fault> {
    if source.is_vgpr() {
        return Ok(registers.row(source.offset(register as u16)).map(|dword| field(dword, shift, element.bits())));
    }
    let ty = match element {
        Element::Float(FloatFormat::HALF) => OperandType::F16,
        Element::Float(FloatFormat::BRAIN) => OperandType::Bf16,
        _ => OperandType::F32,
    };
    Ok([source.constant_value(ty).ok_or_else(|| unsupported("this accumulator"))? as u32; MAX_LANES])
}

fn accumulate(product: f64, addend: u32, element: Element, inst: &MachineInst) -> u32 {
    let Element::Float(format) = element else {
        let sum = product + f64::from(addend as i32);
        return if inst.flags.contains(InstFlags::CLAMP) { sum as i32 as u32 } else { sum as i64 as u32 };
    };
    let [negate, absolute] = [inst.modifiers.neg, inst.modifiers.abs].map(|mask| mask >> 2 & 1 != 0);
    let addend = format.widen(addend.into());
    let addend = if absolute { addend.abs() } else { addend };
    format.round(if negate { product - addend } else { product + addend }, 0, Rounding::NearestEven) as u32
}
