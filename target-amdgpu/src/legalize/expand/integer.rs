//! Integer arithmetic and compares at any width: promoted to a dword or two, or composed from simpler operations.

use comber_core::{Flags, IntPredicate, Opcode, Type, Value, low_bits, sign_extend};

use super::{Emitter, Op, Scalar, is_wide, part_type};

impl<'a> Emitter<'a> {
    pub(super) fn integer_operation(&mut self, op: Op, args: &[Scalar<'a>]) -> Scalar<'a> {
        use Opcode::*;
        let (first, second) = (args[0], args[args.len().min(2) - 1]);
        let value = match op.opcode {
            FunnelShl | FunnelShr => return self.funnel_shift(op.opcode, args),
            Ctlz | Cttz | Ctpop => return self.count_bits(op, first),
            ByteSwap | BitReverse => return self.reverse(op.opcode, first),
            UMulHigh | SMulHigh => return self.high_product(first, second, op.opcode == SMulHigh),
            UAddSat | SAddSat | USubSat | SSubSat => return self.saturating(op.opcode, first, second),
            SMin | SMax | UMin | UMax if op.ty.bits() > 32 => return self.extremum(op.opcode, first, second),
            Abs if op.ty.bits() > 32 => return self.magnitude(first).0,
            _ if is_wide(op.ty) => return self.wide_operation(op.opcode, first, second),
            And | Or | Xor if op.ty == Type::I1 => self.binary(op.opcode, first.value(), second.value()),
            Add | Sub if op.ty == Type::I1 => self.xor(first.value(), second.value()),
            Mul if op.ty == Type::I1 => self.and(first.value(), second.value()),
            _ => self.promoted_operation(op, first, second),
        };
        let ty = self.ty(value);
        if op.ty == Type::I1 && ty != Type::I1 {
            return self.resize(self.scalar(ty, value), op.ty, false);
        }
        self.scalar(op.ty, value)
    }

    /// The operation on `i32` or `i64`, with those operands extended whose upper bits would reach the result.
    fn promoted_operation(&mut self, op: Op, left: Scalar<'a>, right: Scalar<'a>) -> Value {
        use Opcode::*;
        let flags = if part_type(op.ty) == op.ty { op.flags } else { Flags::empty() };
        let signed = matches!(op.opcode, AShr | SDiv | SRem | SMin | SMax | Abs);
        let operands = match op.opcode {
            // A small negative constant is free in an instruction; its zero-extended form is not.
            Add | Sub | Mul | Xor => match self.constant(right.value()) {
                Some(bits) => [left.value(), self.bits(part_type(op.ty), sign_extend(bits, op.ty.bits()) as u64)],
                None => [left.value(), right.value()],
            },
            And | Or => [left.value(), right.value()],
            Shl if op.ty != Type::I1 => [left.value(), self.extended(right, false)[0]],
            Shl | LShr | AShr => [self.extended(left, signed)[0], self.extended(right, false)[0]],
            _ => [self.extended(left, signed)[0], self.extended(right, signed)[0]],
        };
        match op.opcode {
            UDiv | SDiv | URem | SRem => self.divide(op.opcode, operands[0], operands[1], op.flags),
            Abs => self.arithmetic(Abs, &operands[..1], flags),
            _ => self.arithmetic(op.opcode, &operands, flags),
        }
    }

    /// Compares two integers or pointers.
    pub fn compare(&mut self, predicate: IntPredicate, left: Scalar<'a>, right: Scalar<'a>) -> Value {
        if is_wide(left.ty) {
            return self.compare_wide(predicate, left, right);
        }
        if left.ty == Type::I1 {
            return self.compare_bits(predicate, left.value(), right.value());
        }
        let unused = part_type(left.ty).bits() - left.bits();
        let has_sign = |value| self.known.sign_bits(value) > unused;
        // Extension by sign keeps the unsigned order too.
        let signed = predicate.is_signed() || has_sign(left.value()) && has_sign(right.value());
        let (left, right) = (self.extended(left, signed)[0], self.extended(right, signed)[0]);
        self.icmp(predicate, left, right)
    }

    fn compare_bits(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let if_equal = predicate.holds_if_equal();
        let holds = if predicate.is_equality() {
            self.xor(left, right)
        } else {
            let strict = if if_equal { predicate.inverse() } else { predicate };
            let (set, clear) = if strict.evaluate(1, 0, 1) { (left, right) } else { (right, left) };
            let is_clear = self.not(clear);
            self.and(set, is_clear)
        };
        if if_equal { self.not(holds) } else { holds }
    }

    pub(super) fn compare_with(&mut self, predicate: IntPredicate, left: Scalar<'a>, right: i64) -> Value {
        let right = self.number(left.ty, right);
        self.compare(predicate, left, right)
    }

    fn extremum(&mut self, opcode: Opcode, left: Scalar<'a>, right: Scalar<'a>) -> Scalar<'a> {
        let predicate = match opcode {
            Opcode::SMin => IntPredicate::SLT,
            Opcode::SMax => IntPredicate::SGT,
            Opcode::UMin => IntPredicate::ULT,
            _ => IntPredicate::UGT,
        };
        let takes_left = self.compare(predicate, left, right);
        self.pick(takes_left, left, right)
    }

    /// All ones for a negative integer, else zero.
    pub(super) fn sign_mask(&mut self, integer: Scalar<'a>) -> Scalar<'a> {
        let words = self.extended_words(integer, integer.ty.dwords() as usize, true);
        let sign = self.ashr(words[words.len() - 1], 31);
        let filled = self.list(words.len(), |_, _| sign);
        self.scalar_from_words(integer.ty, filled)
    }

    /// The absolute value, and the sign as a mask.
    pub(super) fn magnitude(&mut self, integer: Scalar<'a>) -> (Scalar<'a>, Scalar<'a>) {
        let sign = self.sign_mask(integer);
        (self.with_sign(integer, sign), sign)
    }

    /// Negates where the mask `sign` is all ones.
    pub(super) fn with_sign(&mut self, integer: Scalar<'a>, sign: Scalar<'a>) -> Scalar<'a> {
        let flipped = self.combine(Opcode::Xor, integer, sign);
        self.combine(Opcode::Sub, flipped, sign)
    }

    pub fn funnel_left(&mut self, high: Value, low: Value, amount: Value) -> Value {
        if let Some(amount) = self.constant(amount) {
            return if amount % 32 == 0 { high } else { self.funnel(high, low, 32 - amount % 32) };
        }
        if high == low {
            let opposite = self.negate(amount);
            return self.funnel(high, low, opposite);
        }
        let (upper, lower, rest) = (self.lshr(high, 1), self.funnel(high, low, 1), self.not(amount));
        self.funnel(upper, lower, rest)
    }

    fn funnel_shift(&mut self, opcode: Opcode, args: &[Scalar<'a>]) -> Scalar<'a> {
        use Opcode::*;
        let (high, low, ty, bits) = (args[0], args[1], args[0].ty, args[0].bits());
        if ty == Type::I32 {
            let [high, low, amount] = [high, low, args[2]].map(Scalar::value);
            let value =
                if opcode == FunnelShl { self.funnel_left(high, low, amount) } else { self.funnel(high, low, amount) };
            return self.scalar(ty, value);
        }
        let amount = match bits.is_power_of_two() {
            true => self.combine_with(And, args[2], i64::from(bits) - 1),
            false => self.combine_with(URem, args[2], bits.into()),
        };
        let fixed = self.resize(amount, Type::I32, false).value();
        if let Some(fixed) = self.constant(fixed).filter(|_| bits % 32 == 0) {
            let words = [self.words_of(low), self.words_of(high)].concat();
            let result =
                self.bit_range(&words, if opcode == FunnelShl { bits - fixed as u32 } else { fixed as u32 }, bits);
            return self.scalar_from_words(ty, result);
        }
        // The far operand is shifted in two steps, since a zero amount would shift it by its whole width.
        let ((near, toward), (far, away)) =
            if opcode == FunnelShl { ((high, Shl), (low, LShr)) } else { ((low, LShr), (high, Shl)) };
        let last_bit = self.number(ty, i64::from(bits) - 1);
        let (rest, far) = (self.combine(Sub, last_bit, amount), self.combine_with(away, far, 1));
        let (near, far) = (self.combine(toward, near, amount), self.combine(away, far, rest));
        self.combine(Or, near, far)
    }

    fn count_bits(&mut self, op: Op, integer: Scalar<'a>) -> Scalar<'a> {
        let count = integer.ty.dwords() as usize;
        let padding = 32 * count as u32 - integer.bits();
        let words = self.arena.alloc_slice_copy(self.extended_words(integer, count, false));
        let mut flags = op.flags & Flags::EDGE_IS_POISON;
        if op.opcode == Opcode::Cttz {
            if padding != 0 {
                words[count - 1] = self.or(words[count - 1], !low_bits(32 - padding));
                flags = Flags::EDGE_IS_POISON;
            }
            words.reverse();
        }
        let mut total = self.arithmetic(op.opcode, &words[..1], flags);
        for &word in &words[1..] {
            total = if op.opcode == Opcode::Ctpop {
                let own = self.unary(Opcode::Ctpop, word);
                self.add(own, total)
            } else {
                let (is_empty, beyond) = (self.icmp(IntPredicate::EQ, word, 0), self.add(total, 32));
                let own = self.arithmetic(op.opcode, &[word], Flags::EDGE_IS_POISON);
                self.select(is_empty, beyond, own)
            };
        }
        if op.opcode == Opcode::Ctlz {
            total = self.sub(total, padding);
        }
        self.resize(self.scalar(Type::I32, total), op.ty, false)
    }

    fn reverse(&mut self, opcode: Opcode, integer: Scalar<'a>) -> Scalar<'a> {
        let words = self.words_of(integer);
        let reversed = self.list(words.len(), |b, index| b.unary(opcode, words[words.len() - 1 - index]));
        let result = self.bit_range(reversed, 32 * words.len() as u32 - integer.bits(), integer.bits());
        self.scalar_from_words(integer.ty, result)
    }
}
