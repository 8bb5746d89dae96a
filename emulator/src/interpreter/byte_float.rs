//! The 8-bit floats, and the intrinsics that convert them. There are so few that rounding is a search.

use comber_core::{Intrinsic, Type};

use super::datum::{Datum, Scalar, regroup};
use super::evaluate::Operation;
use super::format::{Format, scale};
use crate::rules::ByteFloats;

const SIGN: u8 = 0x80;
const ALL_ONES: u8 = 0x7f;
const BF8_INFINITY: u8 = 0x7c;

#[derive(Clone, Copy)]
pub struct ByteFloat {
    fraction_bits: u32,
    dialect: ByteFloats,
}

impl ByteFloat {
    pub fn named(name: &str, dialect: ByteFloats) -> Option<Self> {
        let (_, fraction_bits) = [("fp8", 3), ("bf8", 2)].into_iter().find(|&(known, _)| known == name)?;
        Some(Self { fraction_bits, dialect })
    }

    /// The first magnitude that is no finite number.
    fn limit(self) -> u8 {
        match (self.dialect, self.fraction_bits) {
            (ByteFloats::Finite, _) => SIGN,
            (ByteFloats::Open, 2) => BF8_INFINITY,
            (ByteFloats::Open, _) => ALL_ONES,
        }
    }

    /// What a magnitude would mean if none were special.
    fn value(self, magnitude: u8) -> f64 {
        let bias = (1 << (6 - self.fraction_bits)) - i32::from(self.dialect == ByteFloats::Open);
        let (exponent, fraction) = (i32::from(magnitude >> self.fraction_bits), magnitude % (1 << self.fraction_bits));
        let significand = scale(fraction.into(), -(self.fraction_bits as i32)) + f64::from(exponent != 0);
        scale(significand, exponent.max(1) - bias)
    }

    pub fn decode(self, byte: u8) -> f64 {
        let magnitude = match byte & !SIGN {
            _ if byte == self.limit() && byte == SIGN => f64::NAN,
            finite if finite < self.limit() => self.value(finite),
            BF8_INFINITY => f64::INFINITY,
            _ => f64::NAN,
        };
        if byte & SIGN == 0 { magnitude } else { -magnitude }
    }

    /// The nearest, ties to even. What is too large becomes infinite, or a NaN where there is no infinity.
    fn encode(self, number: f64) -> Scalar {
        if number.is_nan() && self.dialect == ByteFloats::Open {
            return Scalar { open: (SIGN | u8::from(self.limit() == BF8_INFINITY)).into(), ..Scalar::new(ALL_ONES) };
        }
        let is_nearest = |&magnitude: &u8| {
            let halfway = (self.value(magnitude) + self.value(magnitude + 1)) / 2.0;
            number.abs() < halfway || number.abs() == halfway && magnitude % 2 == 0
        };
        let magnitude = (0..self.limit()).find(is_nearest).unwrap_or(self.limit());
        let is_negative = number.is_sign_negative() && (magnitude != 0 || self.dialect == ByteFloats::Open);
        Scalar::new(magnitude | if is_negative { SIGN } else { 0 })
    }

    /// Adds the top bits of `noise` below the last place, and rounds toward zero.
    fn encode_stochastically(self, number: f64, noise: u32) -> Scalar {
        if !number.is_finite() {
            return self.encode(number);
        }
        let below = (0..self.limit()).rfind(|&magnitude| self.value(magnitude) <= number.abs()).unwrap_or(0);
        let kept = Format::SINGLE.fraction_bits - self.fraction_bits;
        let [low, high] = [below, below + 1].map(|magnitude| self.value(magnitude));
        let nudged = number.abs() + (high - low) * scale((noise >> (u32::BITS - kept)).into(), -(kept as i32));
        self.encode(if nudged >= high { high } else { low }.copysign(number))
    }
}

impl Operation<'_> {
    /// `None` for any other intrinsic. The last argument names the byte or the half that is read or written.
    pub fn convert_byte_floats(&self, intrinsic: Intrinsic, dialect: ByteFloats) -> Option<Datum> {
        let words: Vec<&str> = intrinsic.name().strip_prefix("amdgcn.cvt.")?.split('.').collect();
        let format = words.iter().find_map(|word| ByteFloat::named(word, dialect))?;
        let selector = self.scalar(self.operands.len() - 1).low_word() as usize % 4;
        let bytes_of = |index: usize| regroup(self.operands[index], u32::BITS, u8::BITS, 4);
        let widen =
            |byte: &Scalar| Format::SINGLE.encode(format.decode(byte.low_word() as u8)).depending_on([byte], 32);
        let narrow = |index: usize, encode: &dyn Fn(f64) -> Scalar| {
            self.arithmetic(Type::F32).apply(&[self.scalar(index)], u8::BITS, &|[number, ..]| encode(number))
        };
        let merge = |bytes: &[Scalar]| {
            let mut merged = bytes_of(2);
            merged[selector * bytes.len()..][..bytes.len()].clone_from_slice(bytes);
            regroup(&merged, u8::BITS, u32::BITS, 1)
        };
        Some(match words[..] {
            ["f32", _] => Datum::from_elem(widen(&bytes_of(0)[selector]), 1),
            ["pk", "f32", _] => bytes_of(0)[2 * selector..][..2].iter().map(widen).collect(),
            ["pk", _, "f32"] => merge(&[0, 1].map(|index| narrow(index, &|number| format.encode(number)))),
            ["sr", _, "f32"] => {
                let noise = self.scalar(1);
                let byte = narrow(0, &|number| format.encode_stochastically(number, noise.low_word() as u32));
                merge(&[byte.depending_on([noise], u8::BITS)])
            }
            _ => return None,
        })
    }
}
