//! Float operations on raw bits, rounded to nearest even.
//!
//! Narrow types are computed in `f64` and rounded once more, which is exact for the basic operations because
//! `f64` has more than twice their precision.

use half::{bf16, f16};

use crate::{DenormalMode, FloatPredicate, FunctionAttributes, Opcode, Type, low_bits, sign_extend};

/// Which float types are known to keep their denormals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Denormals {
    keeps_f32: bool,
    keeps_f16_f64: bool,
}

impl Denormals {
    pub const UNKNOWN: Self = Self { keeps_f32: false, keeps_f16_f64: false };
    pub const KEPT: Self = Self { keeps_f32: true, keeps_f16_f64: true };

    pub fn of(attributes: &FunctionAttributes) -> Self {
        Self {
            keeps_f32: attributes.denormals_f32 == DenormalMode::Keep,
            keeps_f16_f64: attributes.denormals_f16_f64 == DenormalMode::Keep,
        }
    }

    pub fn are_kept(self, ty: Type) -> bool {
        if matches!(ty.element(), Type::F32 | Type::BF16) { self.keeps_f32 } else { self.keeps_f16_f64 }
    }

    fn may_flush(self, ty: Type, bits: u64) -> bool {
        !self.are_kept(ty) && (1..1 << fraction_bits(ty)).contains(&magnitude(ty, bits))
    }
}

fn fraction_bits(ty: Type) -> u32 {
    match ty {
        Type::F16 => 10,
        Type::BF16 => 7,
        Type::F32 => 23,
        _ => 52,
    }
}

fn magnitude(ty: Type, bits: u64) -> u64 {
    bits & low_bits(ty.bits() - 1)
}

fn infinity(ty: Type) -> u64 {
    magnitude(ty, !low_bits(fraction_bits(ty)))
}

fn quiet_bit(ty: Type) -> u64 {
    1 << (fraction_bits(ty) - 1)
}

fn is_nan(ty: Type, bits: u64) -> bool {
    magnitude(ty, bits) > infinity(ty)
}

/// The number that these bits of a scalar float type stand for.
pub fn float_from_bits(ty: Type, bits: u64) -> f64 {
    match ty {
        Type::F16 => f16::from_bits(bits as u16).to_f64_const(),
        Type::BF16 => bf16::from_bits(bits as u16).to_f64(),
        Type::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

/// The bits of the nearest number of a scalar float type. Every NaN becomes the preferred one.
pub fn float_to_bits(ty: Type, number: f64) -> u64 {
    match ty {
        _ if number.is_nan() => infinity(ty) | quiet_bit(ty),
        Type::F16 => f16::from_f32_const(round_to_odd(number)).to_bits().into(),
        Type::BF16 => bf16::from_f32(round_to_odd(number)).to_bits().into(),
        Type::F32 => (number as f32).to_bits().into(),
        _ => number.to_bits(),
    }
}

/// Keeps what was lost in the last bit, so that a second, coarser rounding is right.
fn round_to_odd(number: f64) -> f32 {
    let nearest = number as f32;
    if f64::from(nearest) == number {
        return nearest;
    }
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > number.abs());
    f32::from_bits(toward_zero | 1)
}

pub(super) fn from_integer(bits: u64, source: Type, signed: bool, result: Type) -> u64 {
    let is_negative = signed && sign_extend(bits, source.bits()) < 0;
    let mut size = if is_negative { sign_extend(bits, source.bits()).unsigned_abs() } else { bits };
    if result != Type::F64 {
        // Rounds to odd at the precision of `f64`.
        let lost = low_bits((64 - f64::MANTISSA_DIGITS).saturating_sub(size.leading_zeros()));
        size = size & !lost | if size & lost != 0 { lost + 1 } else { 0 };
    }
    float_to_bits(result, if is_negative { -(size as f64) } else { size as f64 })
}

pub(super) fn evaluate(
    opcode: Opcode,
    result: Type,
    ty: Type,
    imm: u32,
    args: &[u64],
    denormals: Denormals,
) -> Option<u64> {
    use Opcode::*;
    let sign = 1 << (ty.bits() - 1);
    match opcode {
        FNeg => return Some(args[0] ^ sign),
        FAbs => return Some(args[0] & !sign),
        CopySign => return Some(args[0] & !sign | args[1] & sign),
        IsFpClass => return Some((imm >> class_of(ty, args[0]) & 1).into()),
        _ => {}
    }
    let floats = if opcode == Ldexp { &args[..1] } else { args };
    if floats.iter().any(|&bits| denormals.may_flush(ty, bits)) {
        return None;
    }
    let number = |index: usize| float_from_bits(ty, args[index]);
    let nan = floats.iter().copied().find(|&bits| is_nan(ty, bits));
    let bits = match (opcode, nan) {
        (FCmp, _) => return Some(FloatPredicate::from_imm(imm).evaluate(number(0), number(1)).into()),
        (FpToUi | FpToSi, _) => return to_integer(number(0), result.bits(), opcode == FpToSi),
        (FpExt | FpTrunc, Some(nan)) => convert_nan(nan, ty, result),
        (FpExt | FpTrunc, None) => float_to_bits(result, number(0)),
        (MinNum | MaxNum, Some(_)) => {
            // What a signalling NaN does here depends on the IEEE mode bit.
            let is_signalling = |&bits: &u64| is_nan(ty, bits) && bits & quiet_bit(ty) == 0;
            (!args.iter().any(is_signalling)).then(|| args[usize::from(is_nan(ty, args[0]))])?
        }
        _ if !opcode.is_float_arithmetic() => return None,
        (_, Some(nan)) => nan | quiet_bit(ty),
        (Ldexp, None) => float_to_bits(ty, scale(number(0), args[1] as i32)?),
        (Fma | FMulAdd, None) => float_to_bits(ty, fuse(ty, number(0), number(1), number(2))?),
        (_, None) => float_to_bits(ty, arithmetic(opcode, number(0), number(args.len() - 1))?),
    };
    (!denormals.may_flush(result, bits)).then_some(bits)
}

fn arithmetic(opcode: Opcode, left: f64, right: f64) -> Option<f64> {
    use Opcode::*;
    Some(match opcode {
        FAdd => left + right,
        FSub => left - right,
        FMul => left * right,
        FDiv => left / right,
        FRem => left % right,
        MinNum | Minimum => std::cmp::min_by(left, right, f64::total_cmp),
        MaxNum | Maximum => std::cmp::max_by(left, right, f64::total_cmp),
        Sqrt => left.sqrt(),
        Floor => left.floor(),
        Ceil => left.ceil(),
        FTrunc => left.trunc(),
        RoundEven => left.round_ties_even(),
        Round => left.round(),
        Canonicalize => left,
        _ => return None,
    })
}

fn fuse(ty: Type, left: f64, right: f64, addend: f64) -> Option<f64> {
    match ty {
        Type::F32 => Some((left as f32).mul_add(right as f32, addend as f32).into()),
        // Its exponents lie so far apart that `f64` could round first.
        Type::BF16 => None,
        _ => Some(left.mul_add(right, addend)),
    }
}

/// One multiplication rounds once; an exponent that would need several is left to the machine.
fn scale(number: f64, exponent: i32) -> Option<f64> {
    let bias = f64::MAX_EXP - 1;
    (1 - bias..=bias).contains(&exponent).then(|| number * f64::from_bits(((exponent + bias) as u64) << 52))
}

fn to_integer(number: f64, width: u32, signed: bool) -> Option<u64> {
    let range = if signed { -(1i128 << (width - 1))..1 << (width - 1) } else { 0..1 << width };
    (number.is_finite() && range.contains(&(number as i128))).then_some(number as i128 as u64)
}

fn convert_nan(nan: u64, from: Type, to: Type) -> u64 {
    let payload = nan << (64 - fraction_bits(from)) >> (64 - fraction_bits(to));
    nan >> (from.bits() - 1) << (to.bits() - 1) | infinity(to) | quiet_bit(to) | payload
}

/// The position of a number's class in the mask of `llvm.is.fpclass`.
fn class_of(ty: Type, bits: u64) -> u32 {
    const POSITIVE_ZERO: u32 = 6;
    if is_nan(ty, bits) {
        return u32::from(bits & quiet_bit(ty) != 0);
    }
    let size = magnitude(ty, bits);
    let from_zero = u32::from(size > 0) + u32::from(size >> fraction_bits(ty) > 0) + u32::from(size == infinity(ty));
    if size == bits { POSITIVE_ZERO + from_zero } else { POSITIVE_ZERO - 1 - from_zero }
}
