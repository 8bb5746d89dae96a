//! Scaled conversion and fused multiply-add with one rounding, in any mode and to any format.
//!
//! A number is held as a 128-bit integer times a power of two. That is wide enough for the product of two doubles,
//! and bits lost in aligning an addend are kept as one sticky bit.

use super::{FloatFormat, Rounding};
use crate::bits::low_bits;

/// Where the leading bit of a significand is kept, which leaves room for a carry.
const LEADING_BIT: u32 = 125;

/// `significand * 2^exponent`, not zero.
#[derive(Clone, Copy)]
struct Exact {
    negative: bool,
    significand: u128,
    exponent: i32,
}

impl Exact {
    fn of(value: f64) -> Self {
        let (format, bits) = (FloatFormat::DOUBLE, value.to_bits());
        let biased = format.biased_exponent(bits);
        let hidden_bit = u64::from(biased != 0) << format.fraction_bits;
        Self {
            negative: value.is_sign_negative(),
            significand: (bits & low_bits(format.fraction_bits) | hidden_bit).into(),
            exponent: biased.max(1) - format.bias() - format.fraction_bits as i32,
        }
    }

    fn normalised(self) -> Self {
        let shift = LEADING_BIT - self.significand.ilog2();
        Self { significand: self.significand << shift, exponent: self.exponent - shift as i32, ..self }
    }

    fn times(self, other: Self) -> Self {
        Self {
            negative: self.negative != other.negative,
            significand: self.significand * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    /// `None` if the two cancel.
    fn plus(self, other: Self) -> Option<Self> {
        let (a, b) = (self.normalised(), other.normalised());
        let (large, small) = if (a.exponent, a.significand) >= (b.exponent, b.significand) { (a, b) } else { (b, a) };
        let addend = shift_with_sticky(small.significand, (large.exponent - small.exponent) as u32);
        let significand =
            if a.negative == b.negative { large.significand + addend } else { large.significand - addend };
        (significand != 0).then_some(Self { significand, ..large })
    }
}

/// Shifts right, and sets the lowest bit if anything was lost.
fn shift_with_sticky(value: u128, shift: u32) -> u128 {
    let shift = shift.min(u128::BITS - 1);
    value >> shift | u128::from(value >> shift << shift != value)
}

impl FloatFormat {
    /// The bits of `value * 2^scale`.
    pub fn round(self, value: f64, scale: i32, rounding: Rounding) -> u64 {
        if value.is_finite() && value != 0.0 {
            return self.round_exact(Exact::of(value), scale, rounding);
        }
        let magnitude = if value.is_nan() {
            let payload = value.to_bits() >> (Self::DOUBLE.fraction_bits - self.fraction_bits);
            self.infinity() | self.quiet_bit() | payload & low_bits(self.fraction_bits)
        } else if value.is_infinite() {
            self.infinity()
        } else {
            0
        };
        self.with_sign(magnitude, value.is_sign_negative())
    }

    /// Rounds to a narrower format. A normal result only needs its exponent rebased and its last bits dropped.
    #[inline]
    pub fn round_nearest(self, value: f64) -> u64 {
        let dropped = Self::DOUBLE.fraction_bits - self.fraction_bits;
        let rebase = ((Self::DOUBLE.bias() - self.bias()) as u64) << Self::DOUBLE.fraction_bits;
        let magnitude = value.abs().to_bits().wrapping_sub(rebase);
        if !(1 << self.fraction_bits..self.infinity()).contains(&(magnitude >> dropped)) {
            return self.round(value, 0, Rounding::NearestEven);
        }
        let rounded = (magnitude + low_bits(dropped - 1) + (magnitude >> dropped & 1)) >> dropped;
        self.with_sign(rounded, value.is_sign_negative())
    }

    /// The bits of `(a * b + c) * 2^scale`.
    pub fn fused(self, a: f64, b: f64, c: f64, scale: i32, rounding: Rounding) -> u64 {
        let cancelled = self.with_sign(0, rounding == Rounding::Down);
        let has_product = a != 0.0 && b != 0.0;
        if !(has_product && a.is_finite() && b.is_finite() && c.is_finite()) {
            let zeros_differ = a * b == 0.0 && c == 0.0 && (a * b).is_sign_negative() != c.is_sign_negative();
            return if zeros_differ { cancelled } else { self.round(a.mul_add(b, c), scale, rounding) };
        }
        let product = Exact::of(a).times(Exact::of(b));
        let sum = if c == 0.0 { Some(product) } else { product.plus(Exact::of(c)) };
        sum.map_or(cancelled, |sum| self.round_exact(sum, scale, rounding))
    }

    fn round_exact(self, value: Exact, scale: i32, rounding: Rounding) -> u64 {
        const EXTRA_BITS: i32 = 2;
        const HALFWAY: u64 = 2;
        let exponent = value.exponent + scale.clamp(i16::MIN.into(), i16::MAX.into());
        let biased = (exponent + value.significand.ilog2() as i32 + self.bias()).max(1);
        let rounds_away = rounding == if value.negative { Rounding::Down } else { Rounding::Up };
        if biased > 2 * self.bias() {
            let stays_finite = rounding != Rounding::NearestEven && !rounds_away;
            return self.with_sign(self.infinity() - u64::from(stays_finite), value.negative);
        }
        let excess = biased - self.bias() - self.fraction_bits as i32 - EXTRA_BITS - exponent;
        let extended =
            if excess > 0 { shift_with_sticky(value.significand, excess as u32) } else { value.significand << -excess };
        let (kept, lost) = (extended as u64 >> EXTRA_BITS, extended as u64 & low_bits(EXTRA_BITS as u32));
        let increment = match rounding {
            Rounding::NearestEven => lost + (kept & 1) > HALFWAY,
            _ => rounds_away && lost != 0,
        };
        // The hidden bit, and any carry out of the fraction, add into the exponent.
        self.with_sign((((biased - 1) as u64) << self.fraction_bits) + kept + u64::from(increment), value.negative)
    }

    fn with_sign(self, magnitude: u64, negative: bool) -> u64 {
        if negative { magnitude | self.sign_bit() } else { magnitude }
    }
}
