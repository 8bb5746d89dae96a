//! What each atomic leaves in memory. One definition serves LDS, flat, global and buffer instructions.

use comber_target_amdgpu::isa::Op;

use crate::bits::sign_extend;
use crate::float::{FloatFormat, Rounding};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Atomic {
    Swap,
    CompareSwap(Number),
    Add(Number),
    /// Two 16-bit floats at once.
    PackedAdd(FloatFormat),
    Subtract,
    /// Leaves a value that is too small as it is.
    ConditionalSubtract,
    ReverseSubtract,
    SaturatingSubtract,
    Minimum(Number),
    Maximum(Number),
    And,
    Or,
    Xor,
    MaskOr,
    WrappingIncrement,
    WrappingDecrement,
    /// Adds one for each active lane.
    Append,
    Consume,
}

impl Atomic {
    pub fn of(op: Op) -> Option<Self> {
        let name = op.name().split('_').skip(1).find(|&word| word != "atomic")?;
        let number = match op.name().rsplit('_').next()? {
            "i32" | "i64" => Number::Signed,
            "f32" | "f64" => Number::Float,
            _ => Number::Unsigned,
        };
        Some(match name {
            "swap" | "wrxchg" | "wrxchg2" | "wrxchg2st64" => Self::Swap,
            "cmpswap" | "cmpst" | "cmpstore" => Self::CompareSwap(number),
            "fcmpswap" => Self::CompareSwap(Number::Float),
            "add" => Self::Add(number),
            "pk" if op.name().ends_with("bf16") => Self::PackedAdd(FloatFormat::BRAIN),
            "pk" => Self::PackedAdd(FloatFormat::HALF),
            "cond" => Self::ConditionalSubtract,
            "sub" if op.name().contains("_clamp_") => Self::SaturatingSubtract,
            "sub" => Self::Subtract,
            "rsub" => Self::ReverseSubtract,
            "csub" => Self::SaturatingSubtract,
            "min" | "umin" => Self::Minimum(number),
            "smin" => Self::Minimum(Number::Signed),
            "fmin" => Self::Minimum(Number::Float),
            "max" | "umax" => Self::Maximum(number),
            "smax" => Self::Maximum(Number::Signed),
            "fmax" => Self::Maximum(Number::Float),
            "and" => Self::And,
            "or" => Self::Or,
            "xor" => Self::Xor,
            "mskor" => Self::MaskOr,
            "inc" => Self::WrappingIncrement,
            "dec" => Self::WrappingDecrement,
            "append" => Self::Append,
            "consume" => Self::Consume,
            _ => return None,
        })
    }

    /// The wave acts as one, and every lane gets the value from before.
    pub fn counts_lanes(self) -> bool {
        matches!(self, Self::Append | Self::Consume)
    }

    /// `extra` is the expected value of a compare-and-swap, or the bits that `MaskOr` sets.
    pub fn apply(self, old: u64, data: u64, extra: u64, bits: u32) -> u64 {
        let format = if bits == 32 { FloatFormat::SINGLE } else { FloatFormat::DOUBLE };
        let extremum = |number, greatest| match number {
            Number::Float => format.extremum(old, data, greatest, false),
            Number::Signed if (sign_extend(old, bits) > sign_extend(data, bits)) == greatest => old,
            Number::Unsigned if (old > data) == greatest => old,
            Number::Signed | Number::Unsigned => data,
        };
        let sum = |format: FloatFormat, a, b| format.round(format.widen(a) + format.widen(b), 0, Rounding::NearestEven);
        match self {
            Self::Swap => data,
            Self::CompareSwap(Number::Float) if format.widen(old) == format.widen(extra) => data,
            Self::CompareSwap(Number::Unsigned) if old == extra => data,
            Self::CompareSwap(_) => old,
            Self::Add(Number::Float) => sum(format, old, data),
            Self::PackedAdd(half) => sum(half, old & 0xffff, data & 0xffff) | sum(half, old >> 16, data >> 16) << 16,
            Self::ConditionalSubtract => old.checked_sub(data).unwrap_or(old),
            Self::Add(_) => old.wrapping_add(data),
            Self::Subtract => old.wrapping_sub(data),
            Self::ReverseSubtract => data.wrapping_sub(old),
            Self::SaturatingSubtract => old.saturating_sub(data),
            Self::Minimum(number) => extremum(number, false),
            Self::Maximum(number) => extremum(number, true),
            Self::And => old & data,
            Self::Or => old | data,
            Self::Xor => old ^ data,
            Self::MaskOr => old & !data | extra,
            Self::WrappingIncrement if old >= data => 0,
            Self::WrappingDecrement if old == 0 || old > data => data,
            Self::WrappingIncrement | Self::Append => old + 1,
            Self::WrappingDecrement | Self::Consume => old.wrapping_sub(1),
        }
    }
}
