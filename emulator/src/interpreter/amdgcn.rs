//! The `amdgcn` intrinsics that are arithmetic. Those that the hardware approximates are rounded correctly here.

use std::f64::consts::TAU;

use comber_core::{Intrinsic, Type, low_bits, sign_extend};
use smallvec::smallvec;

use super::datum::{Datum, Scalar, ones, regroup};
use super::evaluate::Operation;
use super::float::{Arithmetic, extremum};
use super::format::{Format, scale, split};
use super::unsupported;
use crate::Fault;

impl Operation<'_> {
    pub fn amdgcn_arithmetic(&self, intrinsic: Intrinsic) -> Result<Datum, Fault> {
        let width = self.ty.element_bits();
        let word = |index: usize| {
            let Some(operand) = self.operands.get(index) else { return 0 };
            regroup(operand, self.operand_type(index).element_bits(), u64::BITS, 1)[0].low_word()
        };
        let inputs = || self.operands.iter().copied().flatten();
        let result = match intrinsic {
            _ if self.operands.is_empty() => None,
            Intrinsic::DivScale => Some(self.div_scale()),
            Intrinsic::CvtPkrtz => Some((0..2).map(|index| self.half_toward_zero(self.scalar(index))).collect()),
            Intrinsic::CvtPknormI16 => Some(self.normalised(-1.0, i16::MAX.into())),
            Intrinsic::CvtPknormU16 => Some(self.normalised(0.0, u16::MAX.into())),
            Intrinsic::CvtOffF32I4 => Some(smallvec![
                Format::SINGLE.encode(sign_extend(word(0), 4) as f64 / 16.0).depending_on(inputs(), width)
            ]),
            Intrinsic::CvtPkU8F32 => Some(self.with_converted_byte()),
            _ if self.operand_type(0).is_float() => self.float_intrinsic(intrinsic).map(|result| smallvec![result]),
            _ => integer_intrinsic(intrinsic, std::array::from_fn(word), width).map(|number| {
                let lanes = regroup(&[Scalar::wrapped(number, self.ty.bits())], self.ty.bits(), width, self.ty.lanes());
                lanes.into_iter().map(|lane| lane.depending_on(inputs(), width)).collect()
            }),
        };
        result.ok_or_else(|| unsupported(format_args!("`llvm.{}`", intrinsic.name())))
    }

    fn float_intrinsic(&self, intrinsic: Intrinsic) -> Option<Scalar> {
        use Intrinsic::*;
        let (arithmetic, lane) = (self.arithmetic(self.operand_type(0)), self.lane(0));
        let format = arithmetic.format;
        let compute = |function: &dyn Fn([f64; 3]) -> f64| arithmetic.compute(&lane[..lane.len().min(3)], function);
        // The single-precision approximations have no denormals.
        let flushing = Arithmetic { flushes: arithmetic.flushes || format == Format::SINGLE, ..arithmetic };
        let approximate = |function: &dyn Fn(f64) -> f64| flushing.compute(&lane, &|[number, ..]| function(number));
        let greatest = format.decode(&Scalar::new(format.infinity() - 1));
        let below_one = 1.0 - scale(0.5, -(format.fraction_bits as i32));
        Some(match intrinsic {
            Rcp => approximate(&|x| 1.0 / x),
            Rsq => approximate(&|x| 1.0 / x.sqrt()),
            RsqClamp => approximate(&|x| (1.0 / x.sqrt()).clamp(-greatest, greatest)),
            HardwareSqrt => approximate(&f64::sqrt),
            HardwareLog2 => approximate(&f64::log2),
            HardwareExp2 => approximate(&f64::exp2),
            HardwareSin => approximate(&|x| (x % 1.0 * TAU).sin()),
            HardwareCos => approximate(&|x| (x % 1.0 * TAU).cos()),
            FdivFast => flushing.compute(&lane, &|[a, b, _]| a / b),
            Fract => compute(&|[x, ..]| if x.is_finite() { (x - x.floor()).min(below_one) } else { f64::NAN }),
            FrexpMant => compute(&|[x, ..]| split(x).0),
            FrexpExp => arithmetic.apply(&lane, self.ty.bits(), &|[x, ..]| Scalar::wrapped(split(x).1, self.ty.bits())),
            Fmed3 => median(arithmetic, &lane),
            FmulLegacy => compute(&|[a, b, _]| if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
            FmaLegacy => compute(&|[a, b, c]| if a == 0.0 || b == 0.0 { 0.0 + c } else { format.fused(a, b, c) }),
            FmadFtz => flushing.compute(&lane, &|[a, b, c]| format.decode(&flushing.rounded(a * b)) + c),
            DivFixup => compute(&|[quotient, divisor, dividend]| fix_quotient(format, quotient, divisor, dividend)),
            DivFmas => compute(&|[a, b, c]| {
                let step = if format == Format::DOUBLE { 128 } else { 64 };
                let exponent = if c.abs() >= 1.0 { step } else { -step };
                scale(format.fused(a, b, c), if lane[3].is_true() { exponent } else { 0 })
            }),
            _ => return None,
        })
    }

    /// Each operand, clamped to `least..=1` and scaled to a 16-bit integer.
    fn normalised(&self, least: f64, one: f64) -> Datum {
        let convert = |[x, ..]: [f64; 3]| Scalar::wrapped((x.clamp(least, 1.0) * one).round_ties_even() as i64, 16);
        self.lane(0).iter().map(|operand| self.arithmetic(Type::F32).apply(&[operand], 16, &convert)).collect()
    }

    fn with_converted_byte(&self) -> Datum {
        let mut bytes = regroup(self.operands[2], u32::BITS, u8::BITS, 4);
        let convert = |[x, ..]: [f64; 3]| Scalar::new(x.round_ties_even() as u8);
        bytes[self.scalar(1).low_word() as usize % 4] =
            self.arithmetic(Type::F32).apply(&[self.scalar(0)], 8, &convert);
        smallvec![regroup(&bytes, u8::BITS, u32::BITS, 1).remove(0).depending_on([self.scalar(1)], u32::BITS)]
    }

    fn half_toward_zero(&self, operand: &Scalar) -> Scalar {
        self.arithmetic(Type::F32).convert(&[operand], self.arithmetic(Type::F16), &|[number, ..]| {
            let nearest = Format::HALF.encode(number);
            if Format::HALF.decode(&nearest).abs() > number.abs() {
                Scalar::new(nearest.low_word() - 1)
            } else {
                nearest
            }
        })
    }

    /// Scales an operand of a division so that no step of the refinement leaves the normal numbers.
    fn div_scale(&self) -> Datum {
        let format = Format::of(self.operand_type(0));
        let [dividend, divisor] = [0, 1].map(|index| format.decode(self.scalar(index)));
        let wants_dividend = self.scalar(2).is_true();
        let (step, widest_gap) = if format == Format::DOUBLE { (128, 768) } else { (64, 96) };
        let biased =
            |index: usize| ((self.scalar(index).low_word() & format.infinity()) >> format.fraction_bits) as i32;
        let is_tiny = |number: f64| number.abs() < scale(1.0, format.least_exponent());
        let only = |is_wanted: bool, exponent: i32| if is_wanted { exponent } else { 0 };
        let (exponent, is_rescaled) = match (is_tiny(1.0 / divisor), is_tiny(dividend / divisor)) {
            _ if biased(0) - biased(1) >= widest_gap => (only(!wants_dividend, step), true),
            _ if format.is_denormal(divisor) => (step, false),
            (true, true) => (only(!wants_dividend, -step), true),
            (true, false) => (-step, false),
            (false, true) => (only(wants_dividend, step), true),
            _ => (only(biased(0) <= format.fraction_bits as i32 + 1, step), false),
        };
        let is_zero = dividend == 0.0 || divisor == 0.0;
        let scaled = if is_zero { f64::NAN } else { scale(if wants_dividend { dividend } else { divisor }, exponent) };
        let results = [(format.encode(scaled), format.width), (Scalar::new(is_rescaled && !is_zero), 1)];
        results.into_iter().map(|(result, width)| result.depending_on(self.lane(0), width)).collect()
    }
}

/// With a NaN among them, the least of the others.
fn median(arithmetic: Arithmetic, operands: &[&Scalar]) -> Scalar {
    let mut result = arithmetic.convert(operands, arithmetic, &|mut numbers @ [a, b, c]| {
        if numbers.iter().any(|number| number.is_nan()) {
            return arithmetic.rounded(extremum(false, extremum(false, a, b), c));
        }
        numbers.sort_by(f64::total_cmp);
        let equal = numbers.iter().filter(|&&number| number == numbers[1]);
        equal.fold(arithmetic.rounded(numbers[1]), |result, &number| result.or_else(&arithmetic.rounded(number)))
    });
    if operands.iter().any(|operand| arithmetic.may_signal(operand)) {
        result.open = ones(arithmetic.format.width);
    }
    result
}

fn fix_quotient(format: Format, quotient: f64, divisor: f64, dividend: f64) -> f64 {
    let exact = dividend / divisor;
    let is_ordinary = |number: f64| number.is_finite() && number != 0.0;
    if !is_ordinary(divisor) || !is_ordinary(dividend) || format.round(exact) == 0.0 {
        return exact;
    }
    if quotient.is_finite() { quotient } else { f64::INFINITY }.copysign(exact)
}

fn integer_intrinsic(intrinsic: Intrinsic, [a, b, c, d]: [u64; 4], width: u32) -> Option<i64> {
    use Intrinsic::*;
    let field = |word: u64, bits: u32, index: u32, signed: bool| {
        let field = word >> (bits * index) & low_bits(bits);
        if signed { sign_extend(field, bits) } else { field as i64 }
    };
    let sum = |bits: u32, signed: bool, term: &dyn Fn(i64, i64) -> i64| -> i64 {
        (0..32 / bits).map(|index| term(field(a, bits, index, signed), field(b, bits, index, signed))).sum()
    };
    let dot = |bits, signed| {
        let total = sum(bits, signed, &|x, y| x * y) + field(c, 32, 0, signed);
        let (least, greatest) = if signed { (i32::MIN.into(), i32::MAX.into()) } else { (0, u32::MAX.into()) };
        if d != 0 { total.clamp(least, greatest) } else { total }
    };
    let bytes = |byte: &dyn Fn(u32) -> i64| (0..4).map(|index| byte(index) << (8 * index)).sum();
    let product24 = |signed| field(a, 24, 0, signed) * field(b, 24, 0, signed);
    let distance = |x: i64, y: i64| (x - y).abs();
    Some(match intrinsic {
        Ubfe | Sbfe => match (b as u32 % width, c as u32 % width) {
            (_, 0) => 0,
            (start, bits) => field((field(a, width, 0, intrinsic == Sbfe) >> start) as u64, bits, 0, intrinsic == Sbfe),
        },
        Sffbh => match (a as i32 ^ a as i32 >> 31).leading_zeros() {
            32 => -1,
            count => count.into(),
        },
        MulU24 | MulI24 => product24(intrinsic == MulI24),
        MulhiU24 | MulhiI24 => product24(intrinsic == MulhiI24) >> 32,
        Alignbyte => ((a << 32 | b) >> (8 * (c % 4))) as i64,
        Perm => bytes(&|index| match field(c, 8, index, false) as u32 {
            selector @ 0..8 => field(a << 32 | b, 8, selector, false),
            selector @ 8..12 => field(a << 32 | b, 1, 16 * (selector - 8) + 15, true) & 0xff,
            12 => 0,
            _ => 0xff,
        }),
        Lerp => {
            bytes(&|index| (field(a, 8, index, false) + field(b, 8, index, false) + field(c, 1, 8 * index, false)) >> 1)
        }
        SadU8 => sum(8, false, &distance) + c as i64,
        SadHiU8 => (sum(8, false, &distance) << 16) + c as i64,
        SadU16 => sum(16, false, &distance) + c as i64,
        MsadU8 => sum(8, false, &|x, y| if y == 0 { 0 } else { distance(x, y) }) + c as i64,
        CvtPkU16 => (a.min(0xffff) | b.min(0xffff) << 16) as i64,
        CvtPkI16 => {
            [b, a].iter().fold(0, |high, &word| high << 16 | sign_extend(word, 32).clamp(-0x8000, 0x7fff) & 0xffff)
        }
        Sdot2 | Udot2 => dot(16, intrinsic == Sdot2),
        Sdot4 | Udot4 => dot(8, intrinsic == Sdot4),
        Sdot8 | Udot8 => dot(4, intrinsic == Sdot8),
        _ => return None,
    })
}
