//! Sums of products: the dot product intrinsics, and each element of a matrix product.
//!
//! A sum of floats is rounded once, as in the emulator. Where the order of its terms could change that, it is open.

use comber_core::{Intrinsic, Type, sign_extend};

use super::byte_float::ByteFloat;
use super::datum::{Datum, Scalar, ones, regroup};
use super::evaluate::Operation;
use super::format::{Format, sum_error};
use crate::rules::ByteFloats;

/// How the elements of a factor are read.
#[derive(Clone, Copy)]
pub enum Element {
    Float(Format),
    Byte(ByteFloat),
    Integer { bits: u32, signed: bool },
}

/// The elements of one operand in one lane.
#[derive(Clone, Default)]
pub struct Factor {
    pub numbers: Vec<f64>,
    /// Poison or open if any element is.
    pub doubt: Scalar,
}

impl Element {
    /// From its spelling in an intrinsic's name. `signed` decides for `iu8` and `iu4`.
    pub fn named(name: &str, signed: bool, byte_floats: ByteFloats) -> Option<Self> {
        Some(match name {
            "f16" => Self::Float(Format::HALF),
            "bf16" => Self::Float(Format::of(Type::BF16)),
            "f32" | "xf32" => Self::Float(Format::SINGLE),
            "f64" => Self::Float(Format::DOUBLE),
            "i8" => Self::Integer { bits: 8, signed: true },
            "iu8" => Self::Integer { bits: 8, signed },
            "iu4" => Self::Integer { bits: 4, signed },
            _ => Self::Byte(ByteFloat::named(name, byte_floats)?),
        })
    }

    fn bits(self) -> u32 {
        match self {
            Self::Float(format) => format.width,
            Self::Byte(_) => u8::BITS,
            Self::Integer { bits, .. } => bits,
        }
    }

    fn decode(self, scalar: &Scalar) -> f64 {
        match self {
            Self::Float(format) => format.decode(scalar),
            Self::Byte(format) => format.decode(scalar.low_word() as u8),
            Self::Integer { bits, signed: true } => sign_extend(scalar.low_word(), bits) as f64,
            Self::Integer { .. } => scalar.low_word() as f64,
        }
    }
}

impl Operation<'_> {
    pub fn factor(&self, index: usize, element: Element) -> Factor {
        let (ty, scalars) = (self.operand_type(index), self.operands[index]);
        let elements = regroup(scalars, ty.element_bits(), element.bits(), ty.bits() / element.bits());
        let numbers = elements.iter().map(|scalar| element.decode(scalar)).collect();
        Factor { numbers, doubt: Scalar::default().depending_on(scalars, 1) }
    }

    /// `addend` and the result have type `ty`. `saturates` is for integers only.
    pub fn sum_of_products(&self, pairs: &[[&Factor; 2]], addend: &Scalar, ty: Type, saturates: bool) -> Scalar {
        let terms = pairs.iter().flat_map(|[a, b]| a.numbers.iter().copied().zip(b.numbers.iter().copied()));
        let sum = if ty.is_float() {
            self.float_sum(terms.collect(), addend, ty)
        } else {
            let sum = terms.map(|(a, b)| (a * b) as i64).sum::<i64>() + sign_extend(addend.low_word(), 32);
            Scalar::wrapped(if saturates { sum.clamp(i32::MIN.into(), i32::MAX.into()) } else { sum }, 32)
        };
        sum.depending_on(pairs.iter().flatten().map(|factor| &factor.doubt).chain([addend]), ty.bits())
    }

    fn float_sum(&self, terms: Vec<(f64, f64)>, addend: &Scalar, ty: Type) -> Scalar {
        let arithmetic = self.arithmetic(ty);
        let (format, first) = (arithmetic.format, arithmetic.format.decode(addend));
        let (mut sum, mut magnitude, mut is_exact) = (first, first.abs(), true);
        for &(a, b) in &terms {
            is_exact &= a.mul_add(b, -(a * b)) == 0.0 && sum_error(sum, a * b) == 0.0;
            (sum, magnitude) = (sum + a * b, magnitude + (a * b).abs());
        }
        let slack = if is_exact { 0.0 } else { 2.0 * (terms.len() + 1) as f64 * f64::EPSILON * magnitude };
        let depends_on_order = sum.is_finite() && format.round(sum - slack) != format.round(sum + slack);
        let overflows_midway = !magnitude.is_finite() && format == Format::DOUBLE;
        let mut result = arithmetic.rounded(sum);
        if depends_on_order || overflows_midway || arithmetic.flushes && format.is_denormal(first) {
            result.open = ones(format.width);
        } else if magnitude == 0.0 {
            result.open |= format.sign_bit();
        }
        result
    }

    /// The dot products that read floats, or integers whose signs an argument gives.
    pub fn dot_product(&self, intrinsic: Intrinsic, byte_floats: ByteFloats) -> Option<Datum> {
        use Intrinsic::*;
        let (names, [a, b, c], ty) = match intrinsic {
            Fdot2 | Fdot2F16F16 => (["f16"; 2], [0, 1, 2], self.ty),
            Fdot2F32Bf16 => (["bf16"; 2], [0, 1, 2], self.ty),
            Fdot2Bf16Bf16 => (["bf16"; 2], [0, 1, 2], Type::BF16),
            Sudot4 => (["iu8"; 2], [1, 3, 4], self.ty),
            Sudot8 => (["iu4"; 2], [1, 3, 4], self.ty),
            _ => (intrinsic.name().strip_prefix("amdgcn.dot4.f32.")?.split_once('.')?.into(), [0, 1, 2], self.ty),
        };
        let factor = |name, index: usize| {
            let signed = !ty.is_float() && self.scalar(index - 1).is_true();
            Some(self.factor(index, Element::named(name, signed, byte_floats)?))
        };
        let clamps = self.operands.get(c + 1).is_some_and(|flag| flag[0].is_true());
        let mut sum =
            self.sum_of_products(&[[&factor(names[0], a)?, &factor(names[1], b)?]], self.scalar(c), ty, clamps);
        if clamps && ty.is_float() {
            sum = self.arithmetic(ty).compute(&[&sum], &|[sum, ..]| if sum > 0.0 { sum.min(1.0) } else { 0.0 });
        }
        Some(Datum::from_elem(sum, 1))
    }
}
