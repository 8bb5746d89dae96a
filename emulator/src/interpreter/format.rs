//! The four float formats. A double holds any of their numbers exactly, so arithmetic goes through it.

use comber_core::Type;

use super::datum::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub width: u32,
    /// Without the hidden bit.
    pub fraction_bits: u32,
}

/// `number * 2^exponent`, rounded once.
pub fn scale(number: f64, exponent: i32) -> f64 {
    const STEP: i32 = 600;
    let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
    if (-1022..=1023).contains(&exponent) || number == 0.0 || !number.is_finite() {
        return number * power(exponent.clamp(-1022, 1023));
    }
    // Stays among the normal numbers until the last multiplication.
    let (fraction, own) = split(number);
    let total = own.saturating_add(exponent).clamp(-2 * STEP, 2 * STEP);
    fraction * power(total / 2) * power(total - total / 2)
}

/// A fraction of magnitude in `[0.5, 1)` and its exponent; zeros, infinities and NaNs have exponent zero.
pub fn split(number: f64) -> (f64, i32) {
    if number == 0.0 || !number.is_finite() {
        return (number, 0);
    }
    let boost = if number.is_subnormal() { 64 } else { 0 };
    let bits = scale(number, boost).to_bits();
    (f64::from_bits(bits & !(0x7ff << 52) | 1022 << 52), (bits >> 52 & 0x7ff) as i32 - 1022 - boost)
}

impl Format {
    pub const HALF: Self = Self { width: 16, fraction_bits: 10 };
    pub const SINGLE: Self = Self { width: 32, fraction_bits: 23 };
    pub const DOUBLE: Self = Self { width: 64, fraction_bits: 52 };

    pub fn of(ty: Type) -> Self {
        match ty.element() {
            Type::F16 => Self::HALF,
            Type::BF16 => Self { width: 16, fraction_bits: 7 },
            Type::F32 => Self::SINGLE,
            _ => Self::DOUBLE,
        }
    }

    pub const fn sign_bit(self) -> u64 {
        1 << (self.width - 1)
    }

    pub const fn fraction_mask(self) -> u64 {
        (1 << self.fraction_bits) - 1
    }

    pub const fn quiet_bit(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    pub const fn infinity(self) -> u64 {
        self.sign_bit() - 1 - self.fraction_mask()
    }

    /// The exponent of the least normal number.
    pub const fn least_exponent(self) -> i32 {
        2 - (1 << (self.width - self.fraction_bits - 2))
    }

    pub fn is_denormal(self, number: f64) -> bool {
        number != 0.0 && number.abs() < scale(1.0, self.least_exponent())
    }

    pub fn decode(self, scalar: &Scalar) -> f64 {
        let bits = scalar.low_word();
        let (biased, fraction) = ((bits & self.infinity()) >> self.fraction_bits, bits & self.fraction_mask());
        let magnitude = if bits & self.infinity() == self.infinity() {
            if fraction == 0 { f64::INFINITY } else { f64::NAN }
        } else {
            let significand = fraction | u64::from(biased != 0) << self.fraction_bits;
            scale(significand as f64, biased.max(1) as i32 - 1 + self.least_exponent() - self.fraction_bits as i32)
        };
        if bits & self.sign_bit() == 0 { magnitude } else { -magnitude }
    }

    /// The nearest number, ties to even. A NaN is quiet, with its sign and payload open.
    pub fn encode(self, number: f64) -> Scalar {
        if number.is_nan() {
            let open = self.sign_bit() | (self.quiet_bit() - 1);
            return Scalar { open: open.into(), ..Scalar::new(self.infinity() | self.quiet_bit()) };
        }
        let magnitude = if number.is_infinite() {
            self.infinity()
        } else if number == 0.0 {
            0
        } else {
            let exponent = (split(number).1 - 1).max(self.least_exponent());
            let significand = scale(number.abs(), self.fraction_bits as i32 - exponent).round_ties_even() as u64;
            // The hidden bit, and a carry out of the fraction, add into the exponent.
            ((((exponent - self.least_exponent()) as u64) << self.fraction_bits) + significand).min(self.infinity())
        };
        Scalar::new(magnitude | if number.is_sign_negative() { self.sign_bit() } else { 0 })
    }

    pub fn round(self, number: f64) -> f64 {
        self.decode(&self.encode(number))
    }

    /// `a * b + c`, as a double that rounds to this format as the exact result would.
    pub fn fused(self, a: f64, b: f64, c: f64) -> f64 {
        let sum = a.mul_add(b, c);
        if self == Self::DOUBLE || !sum.is_finite() {
            return sum;
        }
        // The product is exact. An inexact sum is rounded to odd, which no later rounding mistakes for a tie.
        match sum_error(a * b, c) {
            error if error == 0.0 || sum.to_bits() & 1 == 1 => sum,
            error if error > 0.0 => sum.next_up(),
            _ => sum.next_down(),
        }
    }

    /// The bit that stands for this float in the mask of `llvm.is.fpclass`.
    pub fn class(self, scalar: &Scalar) -> u32 {
        let number = self.decode(scalar);
        if number.is_nan() {
            return u32::from(scalar.low_word() & self.quiet_bit() != 0);
        }
        let size =
            [number == 0.0, self.is_denormal(number), number.is_finite()].iter().position(|&is| is).unwrap_or(3) as u32;
        if number.is_sign_negative() { 5 - size } else { 6 + size }
    }
}

/// What the double `a + b` lacks of the exact sum.
pub fn sum_error(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let from_b = sum - a;
    (a - (sum - from_b)) + (b - from_b)
}
