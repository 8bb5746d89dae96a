//! An `i64` as two dwords, and the rules that turn 64-bit operations into cheaper 32-bit ones.

use comber_core::{Flags, IntPredicate, Opcode, Range, Type, Value};

use super::{Emitter, Op, WORD_PAIR};

impl Emitter<'_> {
    pub fn low(&mut self, value: Value) -> Value {
        self.cast(Opcode::Trunc, value, Type::I32)
    }

    pub fn high(&mut self, value: Value) -> Value {
        if self.function.is_undefined(value) {
            return self.undefined(Type::I32);
        }
        let range = Range { min: self.known.ones(value) >> 32, max: self.max(value) >> 32 };
        if range.min == range.max {
            return self.bits(Type::I32, range.min);
        }
        if self.fits_signed(value) {
            let low = self.low(value);
            return self.ashr(low, 31);
        }
        if let Some([left, right]) = self.function.matches(value, Opcode::Mul) {
            if self.fits_unsigned(left) && self.fits_unsigned(right) {
                return self.on_low_halves(Op::new(Opcode::UMulHigh, Type::I32), left, right);
            }
            if self.fits_signed(left) && self.fits_signed(right) {
                return self.on_low_halves(Op::new(Opcode::SMulHigh, Type::I32), left, right);
            }
        }
        let words = self.bitcast(value, WORD_PAIR);
        let high = self.extract(words, 1);
        self.known.assume_range(high, range);
        high
    }

    pub fn pair(&mut self, low: Value, high: Value) -> Value {
        if self.function.is_undefined(low) && self.function.is_undefined(high) {
            return self.undefined(Type::I64);
        }
        match (self.constant(low), self.constant(high)) {
            (Some(low), Some(high)) => return self.bits(Type::I64, high << 32 | low),
            (_, Some(0)) => return self.cast(Opcode::ZExt, low, Type::I64),
            _ if self.with_constant(high, Opcode::AShr) == Some((low, 31)) => {
                return self.cast(Opcode::SExt, low, Type::I64);
            }
            _ => {}
        }
        if let Some((words, 1)) = self.with_constant(high, Opcode::ExtractElement)
            && self.ty(words) == WORD_PAIR
        {
            let whole = self.bitcast(words, Type::I64);
            if self.low(whole) == low {
                return whole;
            }
        }
        let words = self.build(&[low, high]);
        self.bitcast(words, Type::I64)
    }

    pub fn fits_unsigned(&self, value: Value) -> bool {
        self.max(value) >> 32 == 0
    }

    pub fn fits_signed(&self, value: Value) -> bool {
        self.known.sign_bits(value) > 32
    }

    /// The dwords from which `value` was made.
    fn as_pair(&self, value: Value) -> Option<[Value; 2]> {
        let [words] = self.function.matches(value, Opcode::Bitcast)?;
        self.function.matches(words, Opcode::BuildVector)
    }

    /// Whether the halves of `value` exist already.
    fn is_split(&self, value: Value) -> bool {
        matches!(self.function.opcode(value), Opcode::Const | Opcode::ZExt) || self.as_pair(value).is_some()
    }

    fn has_zero_low_half(&self, value: Value) -> bool {
        self.known.trailing_zeros(value) >= 32 || self.as_pair(value).is_some_and(|[low, _]| self.max(low) == 0)
    }

    fn on_low_halves(&mut self, op: Op, left: Value, right: Value) -> Value {
        let operands = [self.low(left), self.low(right)];
        self.emit(op, &operands)
    }

    fn on_high_halves(&mut self, op: Op, left: Value, right: Value) -> Value {
        let operands = [self.high(left), self.high(right)];
        self.emit(op, &operands)
    }

    pub(super) fn narrow(&mut self, op: Op, left: Value, right: Value) -> Option<Value> {
        use Opcode::*;
        let on_words = Op::new(op.opcode, Type::I32);
        if let Some((flags, signed)) = self.fits_a_word(op, left, right) {
            let word = self.on_low_halves(on_words.with_flags(flags), left, right);
            return Some(self.extend(word, Type::I64, signed));
        }
        match op.opcode {
            // Kept whole, it can still become the constant offset of an address.
            Or if op.flags.contains(Flags::DISJOINT) && self.constant(right).is_some() && !self.is_split(left) => None,
            And | Or | Xor if self.is_split(left) || self.is_split(right) => {
                let low = self.on_low_halves(on_words, left, right);
                let high = self.on_high_halves(on_words, left, right);
                Some(self.pair(low, high))
            }
            Add | Sub if self.has_zero_low_half(right) => {
                let (low, high) = (self.low(left), self.on_high_halves(on_words, left, right));
                Some(self.pair(low, high))
            }
            Add if self.has_zero_low_half(left) => self.narrow(op, right, left),
            Mul if self.has_zero_low_half(left) || self.has_zero_low_half(right) => {
                let (raised, other) = if self.has_zero_low_half(left) { (left, right) } else { (right, left) };
                let (zero, raised, other) = (self.word(0), self.high(raised), self.low(other));
                let product = self.mul(raised, other);
                Some(self.pair(zero, product))
            }
            Shl | LShr | AShr => self.shift_across_halves(op.opcode, left, self.constant(right)? as u32),
            _ => None,
        }
    }

    /// If the operation on the low halves gives the whole result: its flags, and whether to extend it by sign.
    fn fits_a_word(&self, op: Op, left: Value, right: Value) -> Option<(Flags, bool)> {
        use Opcode::*;
        let (left_max, right_max) = (self.max(left), self.max(right));
        let is_word_shift = right_max < 32;
        let (greatest, flags) = match op.opcode {
            Add => (left_max.saturating_add(right_max), Flags::NUW),
            Mul => (left_max.saturating_mul(right_max), Flags::NUW),
            Shl if is_word_shift => (left_max.saturating_mul(1 << right_max), Flags::NUW),
            LShr if is_word_shift => (left_max, op.flags),
            And => (left_max & right_max, op.flags),
            Or | Xor => (left_max | right_max, op.flags),
            _ => (u64::MAX, op.flags),
        };
        if greatest >> 32 == 0 {
            return Some((flags, false));
        }
        let sign_bits = self.known.sign_bits(left).min(self.known.sign_bits(right));
        match op.opcode {
            Add | Sub if sign_bits > 33 => Some((Flags::NSW, true)),
            And | Or | Xor if sign_bits > 32 => Some((op.flags, true)),
            AShr if is_word_shift && self.fits_signed(left) => Some((op.flags, true)),
            _ => None,
        }
    }

    fn shift_across_halves(&mut self, opcode: Opcode, value: Value, amount: u32) -> Option<Value> {
        let signed = opcode == Opcode::AShr;
        match opcode {
            Opcode::Shl if amount >= 32 => {
                let (zero, low) = (self.word(0), self.low(value));
                let high = self.shl(low, amount - 32);
                Some(self.pair(zero, high))
            }
            Opcode::Shl => None,
            _ if amount >= 32 => {
                let high = self.high(value);
                let low = self.binary(opcode, high, amount - 32);
                Some(self.extend(low, Type::I64, signed))
            }
            _ if self.has_zero_low_half(value) => {
                let high = self.high(value);
                let whole = self.extend(high, Type::I64, signed);
                Some(self.flagged(Opcode::Shl, whole, 32 - amount, Flags::NSW))
            }
            _ => None,
        }
    }

    pub(super) fn narrow_icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Option<Value> {
        let compare = |predicate: IntPredicate| Op::new(Opcode::ICmp, Type::I1).with_imm(predicate.to_imm());
        if self.fits_unsigned(left) && self.fits_unsigned(right) {
            return Some(self.on_low_halves(compare(predicate.with_sign(false)), left, right));
        }
        if self.fits_signed(left) && self.fits_signed(right) {
            return Some(self.on_low_halves(compare(predicate), left, right));
        }
        let low_bound = self.constant(right).map(|constant| constant as u32);
        let ignores_low_half = match predicate.with_sign(false) {
            IntPredicate::ULT | IntPredicate::UGE => low_bound == Some(0),
            IntPredicate::UGT | IntPredicate::ULE => low_bound == Some(u32::MAX),
            _ => self.has_zero_low_half(left) && self.has_zero_low_half(right),
        };
        ignores_low_half.then(|| self.on_high_halves(compare(predicate), left, right))
    }

    pub(super) fn narrow_select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        let is_narrow = self.fits_unsigned(if_true) && self.fits_unsigned(if_false);
        (is_narrow || self.as_pair(if_true).is_some() && self.as_pair(if_false).is_some()).then(|| {
            let [low, high] = [Self::low, Self::high].map(|half| {
                let (if_true, if_false) = (half(self, if_true), half(self, if_false));
                self.select(condition, if_true, if_false)
            });
            self.pair(low, high)
        })
    }
}
