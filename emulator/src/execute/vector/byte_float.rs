//! Conversions and dot products of 8-bit floats. Which byte or half is meant is the operand's business.

use comber_target_amdgpu::isa::Op;

use super::formula::{Formula, binary, ternary, unary};
use crate::float::{ByteFormat, Lane, Rounding};
use crate::rules::ByteFloats;

pub(super) fn formula(op: Op, dialect: ByteFloats) -> Option<Formula> {
    let words: Vec<&str> = op.name().split('_').skip(1).collect();
    let named = |name: &str| ByteFormat::named(name, dialect);
    let format = words.iter().find_map(|word| named(word))?;
    let widen = move |byte: u32| format.widen(byte as u8) as f32;
    let narrow = move |value: f32| format.round(value.into(), Rounding::NearestEven);
    Some(match words[..] {
        ["cvt", "f32", _] => unary(widen),
        ["cvt", "pk", "f32", _] => unary(move |pair: u32| widen(pair).to_lane() | widen(pair >> 8).to_lane() << 32),
        ["cvt", "pk", _, "f32"] => binary(move |low, high| u16::from_le_bytes([narrow(low), narrow(high)])),
        ["cvt", "sr", _, "f32"] => binary(move |value, noise| u32::from(format.round_stochastically(value, noise))),
        ["dot4", "f32", _, second] => {
            let second = named(second)?;
            ternary(move |a: u32, b: u32, addend: f32| {
                let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
                pairs.fold(f64::from(addend), |sum, (a, b)| sum + format.widen(a) * second.widen(b)) as f32
            })
        }
        _ => return None,
    })
}
