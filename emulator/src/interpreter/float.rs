//! Float arithmetic, with all that the IR leaves open about it.
//!
//! An operand may be read in several ways: with either sign where that is open, and a denormal flushed or not. The
//! operation runs on each combination, and the bits in which the results differ are open.

use comber_core::{Flags, FloatPredicate, Opcode};
use smallvec::{SmallVec, smallvec};

use super::datum::{Scalar, ones};
use super::format::{Format, sum_error};

/// How one instruction reads and writes floats of one format.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub format: Format,
    pub flags: Flags,
    pub flushes: bool,
}

/// The flags under which an inexact result may be any number.
const LOOSE: Flags = Flags::CONTRACT.union(Flags::RECIPROCAL).union(Flags::APPROXIMATE).union(Flags::REASSOCIATE);

impl Arithmetic {
    /// The numbers that an operand may count as, this execution's first; the flag says that any other may too.
    fn readings(self, operand: &Scalar) -> (SmallVec<[f64; 4]>, bool) {
        let (format, number) = (self.format, self.format.decode(operand));
        let open = u64::try_from(&operand.open).unwrap_or(u64::MAX);
        let mut readings: SmallVec<[f64; 4]> = smallvec![number];
        if number.is_nan() {
            return (
                readings,
                open & format.infinity() != 0 || operand.low_word() & format.fraction_mask() & !open == 0,
            );
        }
        if self.flushes && format.is_denormal(number) {
            readings.insert(0, 0f64.copysign(number));
        }
        if open & format.sign_bit() != 0 || readings[0] == 0.0 && self.flags.contains(Flags::NO_SIGNED_ZEROS) {
            (0..readings.len()).for_each(|index| readings.push(-readings[index]));
        }
        (readings, open & !format.sign_bit() != 0)
    }

    /// Applies a function of up to three floats whose result has `width` bits.
    pub fn apply(self, operands: &[&Scalar], width: u32, function: &dyn Fn([f64; 3]) -> Scalar) -> Scalar {
        let mut choices = [0; 3].map(|_| smallvec![0.0]);
        let mut is_open = false;
        for (choice, operand) in choices.iter_mut().zip(operands) {
            let (readings, is_any) = self.readings(operand);
            (*choice, is_open) = (readings, is_open || is_any);
        }
        let [first, second, third] = &choices;
        let combinations =
            first.iter().flat_map(|&a| second.iter().flat_map(move |&b| third.iter().map(move |&c| [a, b, c])));
        let mut result = combinations.map(function).reduce(|result, other| result.or_else(&other)).unwrap_or_default();
        if is_open {
            result.open = ones(width);
        }
        result.poison_if(operands.iter().any(|operand| self.is_poison(operand)))
    }

    /// Applies a function that gives a float as `output` writes it.
    pub fn convert(self, operands: &[&Scalar], output: Self, function: &dyn Fn([f64; 3]) -> Scalar) -> Scalar {
        let mut result = self.apply(operands, output.format.width, function);
        // A NaN may pass through unchanged, and so stay signalling.
        if output.format.decode(&result).is_nan() && operands.iter().any(|operand| self.may_signal(operand)) {
            result.open |= output.format.quiet_bit();
        }
        output.promised(result)
    }

    /// Applies a function whose result is rounded once to the operands' format.
    pub fn compute(self, operands: &[&Scalar], function: &dyn Fn([f64; 3]) -> f64) -> Scalar {
        self.convert(operands, self, &|numbers| self.rounded(function(numbers)))
    }

    pub fn rounded(self, number: f64) -> Scalar {
        let result = self.format.encode(number);
        if self.flushes && self.format.is_denormal(number) {
            return self.format.encode(0f64.copysign(number)).or_else(&result);
        }
        result
    }

    pub fn may_signal(self, operand: &Scalar) -> bool {
        let is_quiet =
            operand.low_word() & self.format.quiet_bit() != 0 && &operand.open & self.format.quiet_bit() == 0;
        self.format.decode(operand).is_nan() && !is_quiet
    }

    fn is_poison(self, scalar: &Scalar) -> bool {
        scalar.is_poison
            || self.flags.contains(Flags::NO_NANS) && self.format.decode(scalar).is_nan()
            || self.flags.contains(Flags::NO_INFS) && self.format.decode(scalar).is_infinite()
    }

    /// A result, under the promises of the instruction's flags.
    pub fn promised(self, mut result: Scalar) -> Scalar {
        result.is_poison = self.is_poison(&result);
        if self.flags.contains(Flags::NO_SIGNED_ZEROS) && self.format.decode(&result) == 0.0 {
            result.open |= self.format.sign_bit();
        }
        result
    }

    /// Every float opcode but `Ldexp`.
    pub fn evaluate(self, opcode: Opcode, operands: &[&Scalar]) -> Scalar {
        use Opcode::*;
        let unary = |function: fn(f64) -> f64| self.compute(operands, &|[number, ..]| function(number));
        match opcode {
            FNeg | FAbs | CopySign => self.set_sign(opcode, operands),
            MinNum | MaxNum => self.number_extremum(opcode == MaxNum, operands),
            Minimum | Maximum => self.compute(operands, &|[a, b, _]| {
                if a.is_nan() || b.is_nan() { f64::NAN } else { extremum(opcode == Maximum, a, b) }
            }),
            Floor => unary(f64::floor),
            Ceil => unary(f64::ceil),
            FTrunc => unary(f64::trunc),
            RoundEven => unary(f64::round_ties_even),
            Round => unary(f64::round),
            Canonicalize => self.canonicalize(operands[0]),
            _ => self.convert(operands, self, &|numbers| self.rounding_operation(opcode, numbers)),
        }
    }

    fn rounding_operation(self, opcode: Opcode, [a, b, c]: [f64; 3]) -> Scalar {
        use Opcode::*;
        let format = self.format;
        let is_power_of_two = |number: f64| super::format::split(number).0.abs() == 0.5;
        let (number, is_exact) = match opcode {
            FAdd => (a + b, sum_error(a, b) == 0.0),
            FSub => (a - b, sum_error(a, -b) == 0.0),
            FMul => (a * b, a.mul_add(b, -(a * b)) == 0.0 && (a * b != 0.0 || a == 0.0 || b == 0.0)),
            FDiv => (a / b, is_power_of_two(b) && format.round(1.0 / b) * b == 1.0),
            FRem => (a % b, false),
            Sqrt => (a.sqrt(), a == 0.0 || a == 1.0),
            _ => (format.fused(a, b, c), a.mul_add(b, -(a * b)) == 0.0 && sum_error(a * b, c) == 0.0),
        };
        let mut result = self.rounded(number);
        if opcode == FMulAdd {
            let product = self.rounded(a * b);
            result = result
                .or_else(&self.rounded(format.decode(&product) + c))
                .or_else(&self.rounded(format.round(a * b) + c));
        }
        if self.flags.intersects(LOOSE) && !(is_exact && self.survives_rewriting([a, b, c, number])) {
            result.open = ones(format.width);
        }
        result
    }

    /// Whether an exact operation on these numbers gives one result in every form that the flags allow.
    fn survives_rewriting(self, numbers: [f64; 4]) -> bool {
        let is_plain =
            |number: f64| number.is_finite() && self.format.round(number) == number && !self.format.is_denormal(number);
        // Sums and products of a few such numbers are exact in any order.
        let is_short = |number: f64| {
            let bits = (self.format.fraction_bits / 3) as i32;
            number.abs() <= 2f64.powi(bits) && (number * 4.0).fract() == 0.0
        };
        numbers
            .into_iter()
            .all(|number| is_plain(number) && (is_short(number) || !self.flags.contains(Flags::REASSOCIATE)))
    }

    fn set_sign(self, opcode: Opcode, operands: &[&Scalar]) -> Scalar {
        let sign_bit = self.format.sign_bit();
        let mut result = operands[0].moved(|bits| bits & ones(self.format.width - 1));
        if opcode != Opcode::FAbs {
            let sign = self.promised(operands[operands.len() - 1].clone()).moved(|bits| (bits & sign_bit).into());
            result.bits |= if opcode == Opcode::FNeg { sign.bits ^ sign_bit } else { sign.bits };
            result.open |= sign.open;
        }
        self.promised(result).poison_if(operands.iter().any(|operand| self.is_poison(operand)))
    }

    /// `minnum` and `maxnum`, which may give either zero, and a NaN for a signalling operand.
    fn number_extremum(self, greatest: bool, operands: &[&Scalar]) -> Scalar {
        let mut result = self.convert(operands, self, &|[a, b, _]| {
            let result = self.rounded(extremum(greatest, a, b));
            if a == b { result.or_else(&self.rounded(extremum(!greatest, a, b))) } else { result }
        });
        if operands.iter().any(|operand| self.may_signal(operand)) {
            result.open = ones(self.format.width);
        }
        result
    }

    fn canonicalize(self, operand: &Scalar) -> Scalar {
        let flushed =
            |number: f64| if self.flushes && self.format.is_denormal(number) { 0f64.copysign(number) } else { number };
        self.promised(self.apply(&[operand], self.format.width, &|[number, ..]| self.format.encode(flushed(number))))
    }

    pub fn compare(self, predicate: FloatPredicate, operands: &[&Scalar]) -> Scalar {
        self.apply(operands, 1, &|[a, b, _]| {
            Scalar::new(match a.partial_cmp(&b) {
                Some(std::cmp::Ordering::Less) => predicate.holds_if_less(),
                Some(std::cmp::Ordering::Equal) => predicate.holds_if_equal(),
                Some(std::cmp::Ordering::Greater) => predicate.holds_if_greater(),
                None => predicate.holds_if_unordered(),
            })
        })
    }

    pub fn is_in_classes(self, classes: u32, operand: &Scalar) -> Scalar {
        const NANS: u32 = 0b11;
        let is_in = |scalar: &Scalar| Scalar::new(classes >> self.format.class(scalar) & 1 != 0);
        let mut result = Self { flushes: false, ..self }.apply(&[operand], 1, &|[number, ..]| {
            if number.is_nan() { is_in(operand) } else { is_in(&self.format.encode(number)) }
        });
        if &operand.open & self.format.quiet_bit() != 0 && (classes & NANS).count_ones() == 1 {
            result.open = ones(1);
        }
        result
    }
}

/// The lesser or greater number, where a NaN loses and -0 is below +0.
pub fn extremum(greatest: bool, a: f64, b: f64) -> f64 {
    if b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_gt() == greatest { a } else { b }
}
