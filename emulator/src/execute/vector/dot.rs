//! Formulas that reduce the elements packed in a register: dot products and sums of differences.

use comber_target_amdgpu::isa::{MachineInst, Op};

use super::formula::{Formula, ternary};
use super::integer::Integer;
use crate::bits::{field, sign_extend};
use crate::float::{FloatFormat, Rounding};

pub(super) fn formula(inst: &MachineInst, saturate: bool) -> Option<Formula> {
    let chosen_signs = [0, 1].map(|source| inst.modifiers.neg >> source & 1 != 0);
    Some(match inst.op {
        Op::v_dot2_f32_f16 | Op::v_dot2c_f32_f16 => float_dot(FloatFormat::HALF, FloatFormat::SINGLE),
        Op::v_dot2_f32_bf16 | Op::v_dot2c_f32_bf16 => float_dot(FloatFormat::BRAIN, FloatFormat::SINGLE),
        Op::v_dot2_f16_f16 => float_dot(FloatFormat::HALF, FloatFormat::HALF),
        Op::v_dot2_bf16_bf16 => float_dot(FloatFormat::BRAIN, FloatFormat::BRAIN),
        Op::v_dot2_i32_i16 | Op::v_dot2c_i32_i16 => integer_dot::<i32>(16, [true; 2], saturate),
        Op::v_dot2_u32_u16 => integer_dot::<u32>(16, [false; 2], saturate),
        Op::v_dot4_i32_i8 | Op::v_dot4c_i32_i8 => integer_dot::<i32>(8, [true; 2], saturate),
        Op::v_dot4_u32_u8 => integer_dot::<u32>(8, [false; 2], saturate),
        Op::v_dot4_i32_iu8 => integer_dot::<i32>(8, chosen_signs, saturate),
        Op::v_dot8_i32_i4 | Op::v_dot8c_i32_i4 => integer_dot::<i32>(4, [true; 2], saturate),
        Op::v_dot8_u32_u4 => integer_dot::<u32>(4, [false; 2], saturate),
        Op::v_dot8_i32_iu4 => integer_dot::<i32>(4, chosen_signs, saturate),
        Op::v_sad_u8 => summed(|a, b| differences(a, b, 8, false), saturate),
        Op::v_sad_hi_u8 => summed(|a, b| differences(a, b, 8, false) << 16, saturate),
        Op::v_sad_u16 => summed(|a, b| differences(a, b, 16, false), saturate),
        Op::v_sad_u32 => summed(|a, b| differences(a, b, 32, false), saturate),
        Op::v_msad_u8 => summed(|a, b| differences(a, b, 8, true), saturate),
        Op::v_qsad_pk_u16_u8 => sliding_differences(false, saturate),
        Op::v_mqsad_pk_u16_u8 => sliding_differences(true, saturate),
        Op::v_lerp_u8 => ternary(|a: u32, b: u32, rounding: u32| {
            let average = |start| (field(a, start, 8) + field(b, start, 8) + field(rounding, start, 1)) / 2;
            u32::from_le_bytes([0, 8, 16, 24].map(|start| average(start) as u8))
        }),
        _ => return None,
    })
}

fn element_pairs(a: u32, b: u32, bits: u32) -> impl Iterator<Item = (u64, u64)> {
    (0..32 / bits).map(move |index| (field(a, index * bits, bits).into(), field(b, index * bits, bits).into()))
}

fn float_dot(element: FloatFormat, sum: FloatFormat) -> Formula {
    ternary(move |a: u32, b: u32, c: u64| {
        let products: f64 = element_pairs(a, b, 16).map(|(a, b)| element.widen(a) * element.widen(b)).sum();
        sum.round(products + sum.widen(c), 0, Rounding::NearestEven)
    })
}

fn integer_dot<Sum: Integer>(bits: u32, signed: [bool; 2], saturate: bool) -> Formula {
    let number = move |source: usize, value: u64| if signed[source] { sign_extend(value, bits) } else { value as i64 };
    ternary(move |a: u32, b: u32, c: Sum| {
        let products: i64 = element_pairs(a, b, bits).map(|(a, b)| number(0, a) * number(1, b)).sum();
        Sum::fit(products + c.into(), saturate)
    })
}

/// When `masked`, a zero in the reference `b` leaves its element out.
fn differences(a: u32, b: u32, bits: u32, masked: bool) -> i64 {
    element_pairs(a, b, bits).filter(|&(_, b)| !masked || b != 0).map(|(a, b)| a.abs_diff(b) as i64).sum()
}

fn summed(term: fn(u32, u32) -> i64, saturate: bool) -> Formula {
    ternary(move |a, b, c: u32| u32::fit(term(a, b) + i64::from(c), saturate))
}

/// Four sums of byte differences, each one byte further along the first operand.
fn sliding_differences(masked: bool, saturate: bool) -> Formula {
    ternary(move |window: u64, reference: u32, sums: u64| {
        let sum = |step: u32| {
            differences((window >> (8 * step)) as u32, reference, 8, masked) + i64::from((sums >> (16 * step)) as u16)
        };
        (0..4).map(|step| u64::from(u16::fit(sum(step), saturate)) << (16 * step)).sum::<u64>()
    })
}
