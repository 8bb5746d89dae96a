//! The layout of a binary float, and what can be told from its bits alone.

use super::{Float, Half, Lane};
use crate::bits::low_bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FloatFormat {
    pub exponent_bits: u32,
    /// Without the hidden bit.
    pub fraction_bits: u32,
}

impl FloatFormat {
    pub const HALF: Self = Self { exponent_bits: 5, fraction_bits: 10 };
    pub const BRAIN: Self = Self { exponent_bits: 8, fraction_bits: 7 };
    pub const SINGLE: Self = Self { exponent_bits: 8, fraction_bits: 23 };
    pub const DOUBLE: Self = Self { exponent_bits: 11, fraction_bits: 52 };

    pub const fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    pub const fn infinity(self) -> u64 {
        low_bits(self.exponent_bits) << self.fraction_bits
    }

    pub const fn quiet_bit(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    pub const fn bias(self) -> i32 {
        low_bits(self.exponent_bits - 1) as i32
    }

    pub const fn biased_exponent(self, bits: u64) -> i32 {
        ((bits & self.infinity()) >> self.fraction_bits) as i32
    }

    pub const fn is_nan(self, bits: u64) -> bool {
        bits & (self.sign_bit() - 1) > self.infinity()
    }

    pub const fn is_signalling(self, bits: u64) -> bool {
        self.is_nan(bits) && bits & self.quiet_bit() == 0
    }

    /// Turns a denormal into a zero of the same sign.
    #[inline]
    pub const fn flush(self, bits: u64) -> u64 {
        if bits & self.infinity() == 0 { bits & self.sign_bit() } else { bits }
    }

    /// A number that orders as the float does, with -0 below +0.
    #[inline]
    pub const fn rank(self, bits: u64) -> i64 {
        let magnitude = (bits & (self.sign_bit() - 1)) as i64;
        if bits & self.sign_bit() == 0 { magnitude } else { !magnitude }
    }

    pub fn widen(self, bits: u64) -> f64 {
        match self {
            Self::HALF => Half::from_lane(bits).widen(),
            Self::BRAIN => f32::from_lane(bits << 16).widen(),
            Self::SINGLE => f32::from_lane(bits).widen(),
            _ => f64::from_lane(bits),
        }
    }

    /// The bit of a `v_cmp_class` mask that matches this float.
    pub const fn class(self, bits: u64) -> u32 {
        const FIRST_POSITIVE: u32 = 6;
        if self.is_nan(bits) {
            return !self.is_signalling(bits) as u32;
        }
        // Zero, denormal, normal and infinite: positive classes count up, and negative ones mirror them.
        let magnitude = bits & (self.sign_bit() - 1);
        let size =
            (magnitude != 0) as u32 + (magnitude & self.infinity() != 0) as u32 + (magnitude == self.infinity()) as u32;
        if bits & self.sign_bit() == 0 { FIRST_POSITIVE + size } else { FIRST_POSITIVE - 1 - size }
    }

    /// The lesser or greater operand, where a quiet NaN loses to any number.
    #[inline]
    pub fn extremum(self, a: u64, b: u64, greatest: bool, ieee: bool) -> u64 {
        if !self.is_nan(a) && !self.is_nan(b) {
            return if (self.rank(a) > self.rank(b)) == greatest { a } else { b };
        }
        match [a, b].into_iter().find(|&bits| ieee && self.is_signalling(bits)) {
            Some(signalling) => signalling | self.quiet_bit(),
            None if self.is_nan(a) && self.is_nan(b) => a | self.quiet_bit(),
            None if self.is_nan(b) => a,
            None => b,
        }
    }
}
