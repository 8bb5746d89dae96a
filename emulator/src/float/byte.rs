//! The 8-bit floats. Each is an IEEE-like format but for its bias and for what its largest numbers mean.

use super::{FloatFormat, Rounding};
use crate::rules::ByteFloats;

const SIGN: u8 = 0x80;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ByteFormat {
    fraction_bits: u32,
    bias: i32,
    /// The magnitude that follows the greatest number.
    overflow: u8,
    has_infinity: bool,
}

impl ByteFormat {
    /// `name` is `fp8` or `bf8`.
    pub fn named(name: &str, dialect: ByteFloats) -> Option<Self> {
        let (fraction_bits, bias, overflow, has_infinity) = match (name, dialect) {
            ("fp8", ByteFloats::Open) => (3, 7, 0x7f, false),
            ("bf8", ByteFloats::Open) => (2, 15, 0x7c, true),
            ("fp8", ByteFloats::Finite) => (3, 8, SIGN, false),
            ("bf8", ByteFloats::Finite) => (2, 16, SIGN, false),
            _ => return None,
        };
        Some(Self { fraction_bits, bias, overflow, has_infinity })
    }

    /// A format with the same fraction and a wider exponent, and the power of two that aligns their denormals.
    fn widened(self) -> (FloatFormat, i32) {
        let format =
            FloatFormat { exponent_bits: FloatFormat::SINGLE.exponent_bits, fraction_bits: self.fraction_bits };
        (format, self.bias - format.bias())
    }

    pub fn widen(self, byte: u8) -> f64 {
        let bits = u32::from(byte & !SIGN) << (FloatFormat::SINGLE.fraction_bits - self.fraction_bits);
        let magnitude = match byte & !SIGN {
            0 if byte == self.overflow => f64::NAN,
            finite if finite < self.overflow => f64::from(f32::from_bits(bits)) * 2f64.powi(-self.widened().1),
            infinite if infinite == self.overflow && self.has_infinity => f64::INFINITY,
            _ => f64::NAN,
        };
        if byte & SIGN == 0 { magnitude } else { -magnitude }
    }

    /// What is too large becomes infinite, or a NaN where there is no infinity.
    pub fn round(self, value: f64, rounding: Rounding) -> u8 {
        let (format, scale) = self.widened();
        let magnitude = match format.round(value.abs(), scale, rounding).min(self.overflow.into()) as u8 {
            _ if value.is_nan() => self.overflow.max(!SIGN),
            magnitude => magnitude,
        };
        let has_sign = value.is_sign_negative() && (magnitude != 0 || self.overflow != SIGN);
        magnitude | if has_sign { SIGN } else { 0 }
    }

    /// Adds the top bits of `noise` below the last place, and rounds toward zero.
    pub fn round_stochastically(self, value: f32, noise: u32) -> u8 {
        let dropped = FloatFormat::SINGLE.fraction_bits - self.fraction_bits;
        let exponent = FloatFormat::SINGLE.biased_exponent(value.to_bits().into()) - FloatFormat::SINGLE.bias();
        let unit = 2f64.powi(exponent.max(1 - self.bias) - FloatFormat::SINGLE.fraction_bits as i32);
        let nudge = (u64::from(noise) >> (u32::BITS - dropped)) as f64 * unit;
        self.round((f64::from(value.abs()) + nudge).copysign(value.into()), Rounding::TowardZero)
    }
}
