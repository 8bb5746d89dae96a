//! Conversions and packing. A float that does not fit an integer saturates, and a NaN becomes zero.

use comber_target_amdgpu::isa::Op;

use super::formula::{Formula, binary, binary_in, ternary, unary, unary_in};
use super::integer::Integer;
use crate::bits::{field, sign_extend};
use crate::float::{Float, FloatFormat, Half, Lane, Rounding};

pub(super) fn formula(op: Op) -> Option<Formula> {
    Some(match op {
        Op::v_cvt_f32_bf16 => unary(|a: u32| a << 16),
        Op::v_cvt_f32_f16 | Op::s_cvt_f32_f16 | Op::s_cvt_hi_f32_f16 => between_floats::<Half, f32>(),
        Op::v_cvt_f16_f32 | Op::s_cvt_f16_f32 => between_floats::<f32, Half>(),
        Op::v_cvt_f64_f32 => between_floats::<f32, f64>(),
        Op::v_cvt_f32_f64 => between_floats::<f64, f32>(),
        Op::v_cvt_f16_i16 => to_float::<i16, Half>(),
        Op::v_cvt_f16_u16 => to_float::<u16, Half>(),
        Op::v_cvt_f32_i32 | Op::s_cvt_f32_i32 => to_float::<i32, f32>(),
        Op::v_cvt_f32_u32 | Op::s_cvt_f32_u32 => to_float::<u32, f32>(),
        Op::v_cvt_f64_i32 => to_float::<i32, f64>(),
        Op::v_cvt_f64_u32 => to_float::<u32, f64>(),
        Op::v_cvt_f32_ubyte0 => byte_to_float(0),
        Op::v_cvt_f32_ubyte1 => byte_to_float(1),
        Op::v_cvt_f32_ubyte2 => byte_to_float(2),
        Op::v_cvt_f32_ubyte3 => byte_to_float(3),
        Op::v_cvt_off_f32_i4 => unary(|a: u64| sign_extend(a, 4) as f32 / 16.0),
        Op::v_cvt_i16_f16 => unary(truncated::<Half, i16>),
        Op::v_cvt_u16_f16 => unary(truncated::<Half, u16>),
        Op::v_cvt_i32_f32 | Op::s_cvt_i32_f32 => unary(truncated::<f32, i32>),
        Op::v_cvt_u32_f32 | Op::s_cvt_u32_f32 => unary(truncated::<f32, u32>),
        Op::v_cvt_i32_f64 => unary(truncated::<f64, i32>),
        Op::v_cvt_u32_f64 => unary(truncated::<f64, u32>),
        Op::v_cvt_flr_i32_f32 => unary(|a: f32| a.floor() as i32),
        Op::v_cvt_rpi_i32_f32 => unary(|a: f32| (a.widen() + 0.5).floor() as i32),
        Op::v_cvt_norm_i16_f16 => unary(normalised::<Half, i16>),
        Op::v_cvt_norm_u16_f16 => unary(normalised::<Half, u16>),
        Op::v_cvt_i32_i16 => unary(|a: i16| i32::from(a)),
        Op::v_cvt_u32_u16 => unary(|a: u16| u32::from(a)),
        _ => return packing(op),
    })
}

fn packing(op: Op) -> Option<Formula> {
    Some(match op {
        Op::v_pack_b32_f16 => pack(|half: Half| half),
        Op::v_cvt_pk_i16_i32 => pack(|a: i32| i16::fit(a.into(), true)),
        Op::v_cvt_pk_u16_u32 => pack(|a: u32| u16::fit(a.into(), true)),
        Op::v_cvt_pk_i16_f32 => pack(truncated::<f32, i16>),
        Op::v_cvt_pk_u16_f32 => pack(truncated::<f32, u16>),
        Op::v_cvt_pknorm_i16_f16 => pack(normalised::<Half, i16>),
        Op::v_cvt_pknorm_u16_f16 => pack(normalised::<Half, u16>),
        Op::v_cvt_pknorm_i16_f32 => pack(normalised::<f32, i16>),
        Op::v_cvt_pknorm_u16_f32 => pack(normalised::<f32, u16>),
        Op::v_cvt_pk_f16_f32 => pack(|a: f32| Half::nearest(a.into())),
        Op::v_cvt_pk_bf16_f32 => pack(|a: f32| FloatFormat::BRAIN.round_nearest(a.into())),
        Op::v_ashr_pk_i8_i32 => shifted_bytes(i8::MIN.into(), i8::MAX.into()),
        Op::v_ashr_pk_u8_i32 => shifted_bytes(0, u8::MAX.into()),
        Op::v_cvt_pkrtz_f16_f32 | Op::s_cvt_pk_rtz_f16_f32 => binary_in(|a: f32, b: f32, context| {
            let [low, high] = [a, b].map(|value| {
                let half = FloatFormat::HALF.round(value.widen(), 0, Rounding::TowardZero);
                if context.mode.flushes_results(FloatFormat::HALF) { FloatFormat::HALF.flush(half) } else { half }
            });
            low | high << 16
        }),
        Op::v_cvt_pk_u8_f32 => ternary(|value: f32, position: u32, others: u32| {
            let mut bytes = others.to_le_bytes();
            bytes[position as usize % 4] = value.round_ties_even() as u8;
            u32::from_le_bytes(bytes)
        }),
        Op::v_sat_pk_u8_i16 => {
            unary(|a: u32| u16::from_le_bytes([a as i16, (a >> 16) as i16].map(|half| half.clamp(0, 255) as u8)))
        }
        _ => return None,
    })
}

fn shifted_bytes(least: i32, greatest: i32) -> Formula {
    ternary(move |low: i32, high: i32, shift: u32| {
        u16::from_le_bytes([low, high].map(|value| value.wrapping_shr(shift).clamp(least, greatest) as u8))
    })
}

fn between_floats<From: Float, To: Float>() -> Formula {
    unary_in(|a: From, context| To::rounded(a.widen(), context.mode))
}

fn to_float<From: Integer, To: Float>() -> Formula {
    unary_in(|a: From, context| To::rounded(a.into() as f64, context.mode))
}

fn byte_to_float(byte: u32) -> Formula {
    unary(move |a: u32| field(a, 8 * byte, 8) as f32)
}

fn truncated<From: Float, To: Integer>(value: From) -> To {
    To::fit(value.widen() as i64, true)
}

/// Maps one to the greatest integer.
fn normalised<From: Float, To: Integer>(value: From) -> To {
    To::fit((value.widen().clamp(-1.0, 1.0) * To::GREATEST as f64).round_ties_even() as i64, true)
}

fn pack<From: Lane, To: Lane>(convert: impl Fn(From) -> To + 'static) -> Formula {
    binary(move |low: From, high: From| convert(low).to_lane() | convert(high).to_lane() << 16)
}
