//! Floating-point formulas, each written once for half, single and double precision.
//!
//! Where the hardware approximates, as in `v_rcp_f32` or `v_sin_f32`, the result here is the nearest float.

use std::f64::consts::TAU;

use comber_target_amdgpu::isa::Op;

use super::division;
use super::formula::{Context, Formula, binary_in, ternary, ternary_in, unary};
use crate::float::{Float, FloatFormat, Half, Mode};
use crate::program::Mnemonic;

pub(super) fn formula(op: Op, mnemonic: Mnemonic) -> Option<Formula> {
    let regular = match mnemonic.suffix {
        "f16" => any_precision::<Half>(mnemonic.stem),
        "f32" => any_precision::<f32>(mnemonic.stem),
        "f64" => any_precision::<f64>(mnemonic.stem),
        _ => None,
    };
    regular.or_else(|| irregular(op))
}

fn any_precision<T: Float>(stem: &str) -> Option<Formula> {
    Some(match stem {
        "add" => binary_in(|a: T, b: T, context| T::sum(a.widen(), b.widen(), context.mode)),
        "sub" => binary_in(|a: T, b: T, context| T::sum(a.widen(), -b.widen(), context.mode)),
        "subrev" => binary_in(|a: T, b: T, context| T::sum(b.widen(), -a.widen(), context.mode)),
        "mul" => binary_in(|a: T, b: T, context| T::product(a.widen(), b.widen(), context.mode)),
        "fma" | "fmac" | "fmaak" | "fmamk" | "fma_mix" => {
            ternary_in(|a: T, b: T, c: T, context| T::fused(a, b, c, context.mode))
        }
        "min" => binary_in(minimum::<T>),
        "max" => binary_in(maximum::<T>),
        "min3" => ternary_in(|a: T, b, c, context| minimum(minimum(a, b, context), c, context)),
        "max3" => ternary_in(|a: T, b, c, context| maximum(maximum(a, b, context), c, context)),
        "minmax" => ternary_in(|a: T, b, c, context| maximum(minimum(a, b, context), c, context)),
        "maxmin" => ternary_in(|a: T, b, c, context| minimum(maximum(a, b, context), c, context)),
        "minimum" => binary_in(least::<T>),
        "maximum" => binary_in(greatest::<T>),
        "minimum3" => ternary_in(|a: T, b, c, context| least(least(a, b, context), c, context)),
        "maximum3" => ternary_in(|a: T, b, c, context| greatest(greatest(a, b, context), c, context)),
        "minimummaximum" => ternary_in(|a: T, b, c, context| greatest(least(a, b, context), c, context)),
        "maximumminimum" => ternary_in(|a: T, b, c, context| least(greatest(a, b, context), c, context)),
        "med3" => ternary_in(median::<T>),
        "ldexp" => binary_in(|a: T, exponent: u64, context| {
            let exponent = if T::FORMAT == FloatFormat::HALF { (exponent as i16).into() } else { exponent as i32 };
            T::from_lane(T::FORMAT.round(a.widen(), exponent, context.mode.rounding(T::FORMAT)))
        }),
        "fract" => unary(fraction::<T>),
        "frexp_exp_i16" => unary(|a: T| split(a.widen()).1 as i16),
        "frexp_exp_i32" => unary(|a: T| split(a.widen()).1),
        "div_scale" => division::scale::<T>(),
        "div_fmas" => division::scaled_fma::<T>(),
        "div_fixup" => division::fix_up::<T>(),
        _ => {
            let function = function(stem)?;
            unary(move |a: T| T::nearest(function(a.widen())))
        }
    })
}

fn function(stem: &str) -> Option<fn(f64) -> f64> {
    Some(match stem {
        "trunc" => f64::trunc,
        "ceil" => f64::ceil,
        "floor" => f64::floor,
        "rndne" => f64::round_ties_even,
        "frexp_mant" => |x| split(x).0,
        "rcp" | "rcp_iflag" => f64::recip,
        "rsq" => |x| x.sqrt().recip(),
        "sqrt" => f64::sqrt,
        "exp" => f64::exp2,
        "log" => f64::log2,
        "sin" => sine_of_turns,
        "cos" => |x| sine_of_turns(0.25 - (x - x.round_ties_even()).abs()),
        _ => return None,
    })
}

fn minimum<T: Float>(a: T, b: T, context: Context) -> T {
    T::from_lane(T::FORMAT.extremum(a.to_lane(), b.to_lane(), false, context.mode.is_ieee()))
}

fn maximum<T: Float>(a: T, b: T, context: Context) -> T {
    T::from_lane(T::FORMAT.extremum(a.to_lane(), b.to_lane(), true, context.mode.is_ieee()))
}

/// IEEE's `minimum`, which a NaN wins.
fn least<T: Float>(a: T, b: T, context: Context) -> T {
    first_nan(a, b).unwrap_or_else(|| minimum(a, b, context))
}

fn greatest<T: Float>(a: T, b: T, context: Context) -> T {
    first_nan(a, b).unwrap_or_else(|| maximum(a, b, context))
}

fn first_nan<T: Float>(a: T, b: T) -> Option<T> {
    let nan = [a, b].map(T::to_lane).into_iter().find(|&bits| T::FORMAT.is_nan(bits))?;
    Some(T::from_lane(nan | T::FORMAT.quiet_bit()))
}

fn median<T: Float>(a: T, b: T, c: T, context: Context) -> T {
    if [a, b, c].iter().any(|value| T::FORMAT.is_nan(value.to_lane())) {
        return minimum(minimum(a, b, context), c, context);
    }
    maximum(minimum(a, b, context), minimum(maximum(a, b, context), c, context), context)
}

/// Stays below one, even where a tiny negative number would round up to it.
fn fraction<T: Float>(a: T) -> T {
    let fraction = T::nearest(a.widen() - a.widen().floor());
    T::from_lane(fraction.to_lane() - u64::from(fraction.widen() == 1.0))
}

/// A significand from a half up to one, and its exponent.
fn split(value: f64) -> (f64, i32) {
    const DENORMAL_SCALE: i32 = 64;
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let (format, scale) = (FloatFormat::DOUBLE, if value.is_subnormal() { DENORMAL_SCALE } else { 0 });
    let bits = (value * 2f64.powi(scale)).to_bits();
    (
        f64::from_bits(bits & !format.infinity() | 0.5f64.to_bits()),
        format.biased_exponent(bits) - format.bias() + 1 - scale,
    )
}

/// Reduces to a quarter turn first, so that whole and half turns give exactly zero.
fn sine_of_turns(turns: f64) -> f64 {
    let reduced = if turns == 0.0 { turns } else { turns - turns.round_ties_even() };
    (TAU * if reduced.abs() > 0.25 { 0.5f64.copysign(reduced) - reduced } else { reduced }).sin()
}

fn irregular(op: Op) -> Option<Formula> {
    Some(match op {
        Op::v_fma_mixlo_f16 | Op::v_fma_mixhi_f16 => {
            ternary_in(|a: f32, b, c, context| Half::rounded(f32::fused(a, b, c, context.mode).widen(), context.mode))
        }
        Op::v_mad_mixlo_f16 | Op::v_mad_mixhi_f16 => {
            ternary_in(|a: f32, b, c, context| Half::rounded(unfused(a, b, c, context).widen(), context.mode))
        }
        Op::v_mad_f32 | Op::v_mac_f32 | Op::v_madak_f32 | Op::v_madmk_f32 | Op::v_mad_mix_f32 => {
            ternary_in(unfused::<f32>)
        }
        Op::v_mad_f16 | Op::v_mac_f16 | Op::v_madak_f16 | Op::v_madmk_f16 | Op::v_mad_legacy_f16 => {
            ternary_in(unfused::<Half>)
        }
        Op::v_fma_legacy_f16 => any_precision::<Half>("fma")?,
        Op::v_div_fixup_legacy_f16 => division::fix_up::<Half>(),
        Op::v_mul_legacy_f32 => binary_in(|a, b, context| legacy_product(a, b, context.mode)),
        Op::v_mad_legacy_f32 | Op::v_mac_legacy_f32 => {
            ternary_in(|a, b, c, context| add_flushed(legacy_product(a, b, context.mode), c, context.mode))
        }
        Op::v_fma_legacy_f32 | Op::v_fmac_legacy_f32 => {
            ternary_in(
                |a: f32, b: f32, c: f32, context| {
                    if a == 0.0 || b == 0.0 { c + 0.0 } else { f32::fused(a, b, c, context.mode) }
                },
            )
        }
        Op::v_mullit_f32 => {
            ternary_in(
                |a: f32, b: f32, c: f32, context| {
                    if b > f32::MIN && c > 0.0 { legacy_product(a, b, context.mode) } else { f32::MIN }
                },
            )
        }
        Op::v_trig_preop_f64 => division::two_over_pi_segment(),
        Op::v_cubeid_f32 => ternary(|x, y, z| cube_face(x, y, z)[0]),
        Op::v_cubesc_f32 => ternary(|x, y, z| cube_face(x, y, z)[1]),
        Op::v_cubetc_f32 => ternary(|x, y, z| cube_face(x, y, z)[2]),
        Op::v_cubema_f32 => ternary(|x, y, z| 2.0 * cube_face(x, y, z)[3]),
        _ => return None,
    })
}

fn unfused<T: Float>(a: T, b: T, c: T, context: Context) -> T {
    add_flushed(T::product(a.widen(), b.widen(), context.mode), c, context.mode)
}

/// The second half of an unfused multiply-add, which never sees a denormal.
fn add_flushed<T: Float>(product: T, addend: T, mode: Mode) -> T {
    T::sum(T::from_lane(T::FORMAT.flush(product.to_lane())).widen(), addend.widen(), mode)
}

/// Zero times anything is zero.
fn legacy_product(a: f32, b: f32, mode: Mode) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { f32::product(a.widen(), b.widen(), mode) }
}

/// The face of a cube map that a direction points at, the two coordinates on it, and the major axis.
fn cube_face(x: f32, y: f32, z: f32) -> [f32; 4] {
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        if z < 0.0 { [5.0, -x, -y, z] } else { [4.0, x, -y, z] }
    } else if y.abs() >= x.abs() {
        if y < 0.0 { [3.0, x, -z, y] } else { [2.0, x, z, y] }
    } else if x < 0.0 {
        [1.0, z, -y, x]
    } else {
        [0.0, -z, -y, x]
    }
}
