//! Division of `i32` and `i64`: the choice of method, signs, and division by a constant.
//!
//! A constant divisor becomes a multiplication by its scaled reciprocal, after Granlund and Montgomery. The quotient
//! and the remainder of one pair emit the same steps, which value numbering then shares. Long division takes some
//! 130 instructions, so it is skipped when both operands turn out to fit a dword.

use comber_core::{Flags, IntPredicate, Opcode, Type, Value, low_bits, sign_extend};

use super::Emitter;

/// How far back a long division looks for one of the same operands.
const RECENT_LONG_DIVISIONS: usize = 16;
/// Each branch adds blocks, and register allocation takes time and memory for every live value in every block.
const MOST_BRANCHING_DIVISIONS: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Division {
    pub quotient: Value,
    pub remainder: Value,
}

/// `multiplier` is `2^(width + shift) / divisor`, rounded up. It may have one bit more than the width.
struct Reciprocal {
    multiplier: u128,
    shift: u32,
}

impl Reciprocal {
    /// The least one that is exact for all dividends up to `2^dividend_bits`.
    fn of(divisor: u64, width: u32, dividend_bits: u32) -> Self {
        let divisor = u128::from(divisor);
        let (mut floor, mut rest, mut shift) = ((1 << width) / divisor, (1 << width) % divisor, 0);
        while divisor - rest >= 1 << (width + shift - dividend_bits) {
            (floor, rest, shift) = (2 * floor + 2 * rest / divisor, 2 * rest % divisor, shift + 1);
        }
        Self { multiplier: floor + 1, shift }
    }
}

/// The inverse of an odd number modulo 2^64. Each Newton step doubles the three bits that are right at first.
fn modular_inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |inverse, _| inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse))))
}

impl Emitter<'_> {
    pub(super) fn divide(&mut self, opcode: Opcode, dividend: Value, divisor: Value, flags: Flags) -> Value {
        let is_natural = self.known.is_non_negative(dividend) && self.known.is_non_negative(divisor);
        let signed = matches!(opcode, Opcode::SDiv | Opcode::SRem) && !is_natural;
        let wants_quotient = matches!(opcode, Opcode::UDiv | Opcode::SDiv);
        if let Some(constant) = self.constant(divisor).filter(|&constant| constant != 0)
            && wants_quotient
            && flags.contains(Flags::EXACT)
        {
            return self.divide_exactly(dividend, constant, signed);
        }
        let division = self.division(dividend, divisor, signed);
        if wants_quotient { division.quotient } else { division.remainder }
    }

    fn division(&mut self, dividend: Value, divisor: Value, signed: bool) -> Division {
        let ty = self.ty(dividend);
        // One bit to spare, or the least dword divided by -1 would not fit.
        let fits = |value| if signed { self.known.sign_bits(value) > 33 } else { self.fits_unsigned(value) };
        if ty == Type::I64 && fits(dividend) && fits(divisor) {
            let (dividend, divisor) = (self.low(dividend), self.low(divisor));
            let Division { quotient, remainder } = self.division(dividend, divisor, signed);
            let [quotient, remainder] = [quotient, remainder].map(|word| self.extend(word, ty, signed));
            return Division { quotient, remainder };
        }
        let quotient = match self.constant(divisor) {
            Some(0) => self.bits(ty, 0),
            Some(constant) if signed => self.signed_quotient(dividend, sign_extend(constant, ty.bits())),
            Some(constant) if constant.is_power_of_two() => {
                let quotient = self.lshr(dividend, constant.trailing_zeros());
                return Division { quotient, remainder: self.and(dividend, constant - 1) };
            }
            Some(constant) => self.unsigned_quotient(dividend, constant),
            None if signed => return self.signed_division(dividend, divisor),
            None => return self.unsigned_division(dividend, divisor),
        };
        self.with_remainder(quotient, dividend, divisor, signed)
    }

    pub(super) fn with_remainder(
        &mut self,
        quotient: Value,
        dividend: Value,
        divisor: Value,
        signed: bool,
    ) -> Division {
        let multiple = self.mul(quotient, divisor);
        let remainder = self.flagged(Opcode::Sub, dividend, multiple, if signed { Flags::empty() } else { Flags::NUW });
        Division { quotient, remainder }
    }

    fn signed_division(&mut self, dividend: Value, divisor: Value) -> Division {
        if let Some(quotient) = self.short_signed_quotient(dividend, divisor) {
            return self.with_remainder(quotient, dividend, divisor, true);
        }
        let ty = self.ty(dividend);
        let [(dividend, dividend_sign), (divisor, divisor_sign)] = [dividend, divisor].map(|value| {
            let (magnitude, sign) = self.magnitude(self.scalar(ty, value));
            if ty == Type::I64 && !self.fits_signed(value) {
                return (magnitude.value(), sign);
            }
            let word = self.low(value);
            let magnitude = self.unary(Opcode::Abs, word);
            (self.extend(magnitude, ty, false), sign)
        });
        let Division { quotient, remainder } = self.unsigned_division(dividend, divisor);
        let quotient_sign = self.combine(Opcode::Xor, dividend_sign, divisor_sign);
        Division {
            quotient: self.with_sign(self.scalar(ty, quotient), quotient_sign).value(),
            remainder: self.with_sign(self.scalar(ty, remainder), dividend_sign).value(),
        }
    }

    fn unsigned_division(&mut self, dividend: Value, divisor: Value) -> Division {
        if let Some([one, shift]) = self.function.matches(divisor, Opcode::Shl)
            && self.constant(one) == Some(1)
        {
            let mask = self.add(divisor, -1);
            return Division { quotient: self.lshr(dividend, shift), remainder: self.and(dividend, mask) };
        }
        match self.ty(dividend) {
            Type::I64 if self.fits_unsigned(dividend) => self.divide_word_by_long(dividend, divisor),
            Type::I64 => self.long_division(dividend, divisor),
            _ => self.divide_by_reciprocal(dividend, divisor),
        }
    }

    /// Divides the low dwords, and starts over where either operand has more.
    fn long_division(&mut self, dividend: Value, divisor: Value) -> Division {
        // Value numbering does not see into the branch, so a quotient and its remainder meet here.
        let mut recent = self.long_divisions.iter().rev().take(RECENT_LONG_DIVISIONS);
        if let Some(&[.., quotient, remainder]) =
            recent.find(|it| it[..2] == [dividend, divisor] && it[2..].iter().all(|&result| self.is_available(result)))
        {
            return Division { quotient, remainder };
        }
        if self.has_strict_modes || self.long_divisions.len() >= MOST_BRANCHING_DIVISIONS {
            return self.divide_by_reciprocal(dividend, divisor);
        }
        let highs = [self.high(dividend), self.high(divisor)];
        let either = self.or(highs[0], highs[1]);
        let is_long = self.icmp(IntPredicate::NE, either, 0);
        if self.constant(is_long) == Some(1) {
            return self.divide_by_reciprocal(dividend, divisor);
        }
        let lows = [self.low(dividend), self.low(divisor)];
        let (short, zero) = (self.division(lows[0], lows[1], false), self.bits(Type::I32, 0));
        let words = self.only_if(is_long, &[short.quotient, zero, short.remainder, zero], |b| {
            let Division { quotient, remainder } = b.divide_by_reciprocal(dividend, divisor);
            let words = [b.low(quotient), b.high(quotient), b.low(remainder), b.high(remainder)];
            b.arena.alloc_slice_copy(&words)
        });
        let (quotient, remainder) = (self.pair(words[0], words[1]), self.pair(words[2], words[3]));
        if self.nesting == 0 && [quotient, remainder].iter().all(|&it| self.function.opcode(it).is_instruction()) {
            self.long_divisions.push([dividend, divisor, quotient, remainder]);
        }
        Division { quotient, remainder }
    }

    /// A divisor that needs its high half is greater than any dword, so only a 32-bit division is left.
    fn divide_word_by_long(&mut self, dividend: Value, divisor: Value) -> Division {
        let (word, low, high) = (self.low(dividend), self.low(divisor), self.high(divisor));
        let (is_long, short) = (self.icmp(IntPredicate::NE, high, 0), self.division(word, low, false));
        let results = [self.select(is_long, 0, short.quotient), self.select(is_long, word, short.remainder)];
        let [quotient, remainder] = results.map(|result| self.extend(result, Type::I64, false));
        Division { quotient, remainder }
    }

    fn divide_exactly(&mut self, dividend: Value, divisor: u64, signed: bool) -> Value {
        let (shift, width) = (divisor.trailing_zeros(), self.ty(dividend).bits());
        let odd = if signed { (sign_extend(divisor, width) >> shift) as u64 } else { divisor >> shift };
        let shifted = self.binary(if signed { Opcode::AShr } else { Opcode::LShr }, dividend, shift);
        self.mul(shifted, modular_inverse(odd))
    }

    fn unsigned_quotient(&mut self, dividend: Value, divisor: u64) -> Value {
        let ty = self.ty(dividend);
        let (width, greatest) = (ty.bits(), self.max(dividend));
        if greatest / divisor <= 1 {
            let reaches = self.icmp(IntPredicate::UGE, dividend, divisor);
            return self.choose(reaches, ty, 1, 0);
        }
        let bits = greatest.ilog2() + 1;
        // A short dividend leaves room for the whole product in its own register.
        let short = Reciprocal::of(divisor, bits, bits);
        if short.multiplier.saturating_mul(greatest.into()) >> width == 0 {
            let product = self.mul(dividend, short.multiplier as u64);
            return self.lshr(product, bits + short.shift);
        }
        let Reciprocal { multiplier, shift } = Reciprocal::of(divisor, width, bits);
        let is_too_long = multiplier >> width != 0;
        if is_too_long && divisor.is_multiple_of(2) {
            let halved = self.lshr(dividend, divisor.trailing_zeros());
            return self.unsigned_quotient(halved, divisor >> divisor.trailing_zeros());
        }
        let multiplier = self.bits(ty, multiplier as u64);
        let high = self.multiply_high(dividend, multiplier, false);
        if !is_too_long {
            return self.lshr(high, shift);
        }
        // The multiplier's top bit adds the dividend once more; the mean of the two cannot overflow.
        let gap = self.sub(dividend, high);
        let half_gap = self.lshr(gap, 1);
        let mean = self.add(half_gap, high);
        self.lshr(mean, shift - 1)
    }

    fn signed_quotient(&mut self, dividend: Value, divisor: i64) -> Value {
        let (ty, magnitude) = (self.ty(dividend), divisor.unsigned_abs());
        let width = ty.bits();
        let quotient = if self.known.is_non_negative(dividend) {
            let magnitude = self.bits(ty, magnitude);
            self.division(dividend, magnitude, false).quotient
        } else if magnitude.is_power_of_two() {
            let sign = self.ashr(dividend, width - 1);
            let bias = self.lshr(sign, width - magnitude.trailing_zeros());
            let biased = self.add(dividend, bias);
            self.ashr(biased, magnitude.trailing_zeros())
        } else {
            let floor = self.floored_quotient(dividend, magnitude);
            let is_negative = self.lshr(dividend, width - 1);
            self.add(floor, is_negative)
        };
        if divisor < 0 { self.negate(quotient) } else { quotient }
    }

    /// The quotient by a divisor that is no power of two, less one for a negative dividend.
    fn floored_quotient(&mut self, dividend: Value, divisor: u64) -> Value {
        let ty = self.ty(dividend);
        let (width, bits) = (ty.bits(), ty.bits() - self.known.sign_bits(dividend));
        let short = Reciprocal::of(divisor, bits, bits);
        if short.multiplier >> (width - 1 - bits) == 0 && bits + short.shift < width {
            let product = self.mul(dividend, short.multiplier as u64);
            return self.ashr(product, bits + short.shift);
        }
        let Reciprocal { multiplier, shift } = Reciprocal::of(divisor, width, bits);
        let factor = self.bits(ty, multiplier as u64);
        let mut high = self.multiply_high(dividend, factor, true);
        if multiplier > low_bits(width - 1).into() {
            high = self.add(high, dividend);
        }
        self.ashr(high, shift)
    }
}
