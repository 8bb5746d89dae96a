//! The instructions that exact division and trigonometric range reduction are built from.
//!
//! A division scales its operands away from overflow and underflow, refines a reciprocal, undoes the scaling in
//! its last multiply-add, and then patches the special cases.

use super::formula::{Formula, binary, flagged, ternary, ternary_in};
use crate::bits::low_bits;
use crate::float::{Float, FloatFormat, Rounding};

/// The fraction of 2/π, most significant bits first.
#[rustfmt::skip]
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9_836e_4e44_1529, 0xfc27_57d1_f534_ddc0, 0xdb62_9599_3c43_9041, 0xfe51_63ab_debb_c561,
    0xb724_6e3a_424d_d2e0, 0x0649_2eea_09d1_921c, 0xfe1d_eb1c_b129_a73e, 0xe882_35f5_2ebb_4484,
    0xe99c_7026_b45f_7e41, 0x3991_d639_8353_39f4, 0x9c84_5f8b_bdf9_283b, 0x1ff8_97ff_de05_980f,
    0xef2f_118b_5a0a_6d1f, 0x6d36_7ecf_27cb_09b7, 0x4f46_3f66_9e5f_ea2d, 0x7527_bac7_ebe5_f17b,
    0x3d07_39f7_8a52_92ea, 0x6bfb_5fb1_1f8d_5d08, 0x5603_3046_fc7b_0000,
];

/// In exponents: the step by which operands are scaled, the quotient that counts as huge, and the tiny numerator.
fn thresholds(format: FloatFormat) -> (i32, i32, i32) {
    if format == FloatFormat::DOUBLE { (128, 768, 53) } else { (64, 96, 23) }
}

fn exponent<T: Float>(value: T) -> i32 {
    T::FORMAT.biased_exponent(value.to_lane())
}

/// `v_div_scale`: scales the first operand, which is one of the other two. The flag says the quotient is scaled.
pub(super) fn scale<T: Float>() -> Formula {
    flagged(|value: T, denominator: T, numerator: T, _| {
        let (step, huge, tiny) = thresholds(T::FORMAT);
        let (d, n) = (denominator.widen(), numerator.widen());
        if d == 0.0 || n == 0.0 {
            return (T::nearest(f64::NAN), false);
        }
        let underflows = |quotient: f64| quotient.abs() < T::FORMAT.widen(1 << T::FORMAT.fraction_bits);
        // The steps for the denominator and for the numerator.
        let (d_step, n_step) = match (underflows(1.0 / d), underflows(n / d)) {
            _ if exponent(numerator) - exponent(denominator) >= huge => (step, 0),
            _ if exponent(denominator) == 0 => (step, step),
            (true, true) => (-step, 0),
            (true, false) => (-step, -step),
            (false, true) => (0, step),
            (false, false) if exponent(numerator) <= tiny => (step, step),
            (false, false) => (0, 0),
        };
        let own_step = if value.widen() == d { d_step } else { n_step };
        (T::from_lane(T::FORMAT.round(value.widen(), own_step, Rounding::NearestEven)), d_step != n_step)
    })
}

/// `v_div_fmas`: the addend is the scaled quotient, and its size tells which way it was scaled.
pub(super) fn scaled_fma<T: Float>() -> Formula {
    ternary_in(|a: T, b: T, c: T, context| {
        if !context.flag {
            return T::fused(a, b, c, context.mode);
        }
        let (step, ..) = thresholds(T::FORMAT);
        let scale = if exponent(c) > T::FORMAT.bias() { step } else { -step };
        T::from_lane(T::FORMAT.fused(a.widen(), b.widen(), c.widen(), scale, context.mode.rounding(T::FORMAT)))
    })
}

/// `v_div_fixup`.
pub(super) fn fix_up<T: Float>() -> Formula {
    ternary(|quotient: T, denominator: T, numerator: T| {
        let format = T::FORMAT;
        let (d, n) = (denominator.widen(), numerator.widen());
        if let Some(nan) = [numerator.to_lane(), denominator.to_lane()].into_iter().find(|&bits| format.is_nan(bits)) {
            return T::from_lane(nan | format.quiet_bit());
        }
        if d == 0.0 && n == 0.0 || d.is_infinite() && n.is_infinite() {
            return T::from_lane(format.sign_bit() | format.infinity() | format.quiet_bit());
        }
        let vanishes = exponent(numerator) - exponent(denominator) < -(format.bias() + format.fraction_bits as i32);
        let magnitude = if d == 0.0 || n.is_infinite() {
            format.infinity()
        } else if n == 0.0 || d.is_infinite() || vanishes {
            0
        } else {
            // A quotient that overflowed while it was refined has become a NaN.
            (quotient.to_lane() & !format.sign_bit()).min(format.infinity())
        };
        T::from_lane(magnitude | (numerator.to_lane() ^ denominator.to_lane()) & format.sign_bit())
    })
}

/// `v_trig_preop_f64`: 53 bits of 2/π, past those whose product with the operand is a whole number of turns.
pub(super) fn two_over_pi_segment() -> Formula {
    const SEGMENT_BITS: i32 = 53;
    const FIRST_SKIPPING_EXPONENT: i32 = 1077;
    const FIRST_RESCALED_EXPONENT: i32 = 1968;
    binary(|value: f64, segment: i32| {
        let start = (segment & 31) * SEGMENT_BITS + (exponent(value) - FIRST_SKIPPING_EXPONENT).max(0);
        let word = |index: i32| u128::from(TWO_OVER_PI.get((start / 64 + index) as usize).copied().unwrap_or(0));
        let bits =
            ((word(0) << 64 | word(1)) >> (128 - SEGMENT_BITS - start % 64)) as u64 & low_bits(SEGMENT_BITS as u32);
        let rescale = if exponent(value) >= FIRST_RESCALED_EXPONENT { 128 } else { 0 };
        FloatFormat::DOUBLE.round(bits as f64, rescale - SEGMENT_BITS - start, Rounding::TowardZero)
    })
}
