//! Integers wider than 64 bits, as schoolbook arithmetic on dwords.

use comber_core::{IntPredicate, Opcode, Type, Value};

use super::{Emitter, Scalar};

impl<'a> Emitter<'a> {
    pub(super) fn wide_operation(&mut self, opcode: Opcode, left: Scalar<'a>, right: Scalar<'a>) -> Scalar<'a> {
        use Opcode::*;
        let parts = match opcode {
            Add | Sub => self.add_words(opcode, left.parts, right.parts),
            Mul => self.multiply_words(left.parts, right.parts),
            Shl | LShr | AShr => self.shift_wide(opcode, left, right.parts[0]),
            UDiv | URem => return self.divide_wide(opcode, left, right),
            SDiv | SRem => {
                let ((dividend, mut sign), (divisor, divisor_sign)) = (self.magnitude(left), self.magnitude(right));
                if opcode == SDiv {
                    sign = self.combine(Xor, sign, divisor_sign);
                }
                let unsigned = self.divide_wide(if opcode == SDiv { UDiv } else { URem }, dividend, divisor);
                return self.with_sign(unsigned, sign);
            }
            _ => self.list(left.parts.len(), |b, index| b.binary(opcode, left.parts[index], right.parts[index])),
        };
        Scalar { ty: left.ty, parts }
    }

    /// One or two dwords as one integer.
    fn digit(&mut self, words: &[Value]) -> Value {
        if let &[low, high] = words { self.pair(low, high) } else { words[0] }
    }

    fn add_words(&mut self, opcode: Opcode, left: &[Value], right: &[Value]) -> &'a [Value] {
        let wrapped = if opcode == Opcode::Add { IntPredicate::ULT } else { IntPredicate::UGT };
        let result = self.arena.alloc_slice_copy(left);
        let mut carry = self.bits(Type::I1, 0);
        for (words, right) in result.chunks_mut(2).zip(right.chunks(2)) {
            let (left, right) = (self.digit(words), self.digit(right));
            let carried = self.choose(carry, self.ty(left), 1, 0);
            let partial = self.binary(opcode, left, right);
            let total = self.binary(opcode, partial, carried);
            let (first, second) = (self.icmp(wrapped, partial, left), self.icmp(wrapped, total, partial));
            carry = self.or(first, second);
            words[0] = self.low(total);
            if let [_, high] = words {
                *high = self.high(total);
            }
        }
        result
    }

    /// The low words of the product.
    pub(super) fn multiply_words(&mut self, left: &[Value], right: &[Value]) -> &'a [Value] {
        let zero = self.word(0);
        let product = self.arena.alloc_slice_fill_copy(left.len(), zero);
        for (row, &factor) in left.iter().enumerate().filter(|&(_, &factor)| factor != zero) {
            let mut carry = zero;
            for (column, &other) in (row..product.len()).zip(right) {
                if column + 1 == product.len() {
                    let (term, rest) = (self.mul(factor, other), self.add(product[column], carry));
                    product[column] = self.add(term, rest);
                } else {
                    let total = self.multiply_add(factor, other, &[product[column], carry]);
                    (product[column], carry) = (self.low(total), self.high(total));
                }
            }
        }
        product
    }

    /// The `i64` product of two unsigned dwords, plus up to two more, which cannot overflow.
    pub(super) fn multiply_add(&mut self, left: Value, right: Value, addends: &[Value]) -> Value {
        let [left, right] = [left, right].map(|word| self.extend(word, Type::I64, false));
        let product = self.mul(left, right);
        addends.iter().fold(product, |total, &addend| {
            let addend = self.extend(addend, Type::I64, false);
            self.add(total, addend)
        })
    }

    /// Moves whole words by each bit of the amount in turn, then the bits within them.
    fn shift_wide(&mut self, opcode: Opcode, integer: Scalar<'a>, amount: Value) -> &'a [Value] {
        let (count, is_left) = (integer.parts.len(), opcode == Opcode::Shl);
        let extended = self.extended_words(integer, count + 1, opcode == Opcode::AShr);
        let (mut words, fill) = (if is_left { integer.parts } else { &extended[..count] }, extended[count]);
        let neighbour = |words: &[Value], index: usize, distance: usize| {
            let from = if is_left { index.wrapping_sub(distance) } else { index + distance };
            words.get(from).copied().unwrap_or(fill)
        };
        for distance in (0..).map(|power| 1usize << power).take_while(|&distance| distance < count) {
            let bit = self.and(amount, 32 * distance as u64);
            let moves = self.icmp(IntPredicate::NE, bit, 0);
            words = self.list(count, |b, index| b.select(moves, neighbour(words, index, distance), words[index]));
        }
        self.list(count, |b, index| match is_left {
            true => b.funnel_left(words[index], neighbour(words, index, 1), amount),
            false => b.funnel(neighbour(words, index, 1), words[index], amount),
        })
    }

    pub(super) fn compare_wide(&mut self, predicate: IntPredicate, left: Scalar<'a>, right: Scalar<'a>) -> Value {
        let (left, right) = (self.extended(left, predicate.is_signed()), self.extended(right, predicate.is_signed()));
        let last = (left.len() - 1) / 2;
        let mut answer = Value::NONE;
        for (index, (left, right)) in left.chunks(2).zip(right.chunks(2)).enumerate() {
            let (left, right) = (self.digit(left), self.digit(right));
            let own = self.icmp(if index == last { predicate } else { predicate.with_sign(false) }, left, right);
            answer = match predicate {
                _ if index == 0 => own,
                IntPredicate::EQ => self.and(own, answer),
                IntPredicate::NE => self.or(own, answer),
                _ => {
                    let is_tied = self.icmp(IntPredicate::EQ, left, right);
                    self.select(is_tied, answer, own)
                }
            };
        }
        answer
    }

    /// The exponent of a constant power of two.
    fn wide_logarithm(&self, words: &[Value]) -> Option<i64> {
        let mut set = words.iter().enumerate().filter(|&(_, &word)| self.constant(word) != Some(0));
        let (index, &word) = set.next()?;
        let bits = self.constant(word).filter(|bits| bits.is_power_of_two() && set.next().is_none())?;
        Some(32 * index as i64 + i64::from(bits.trailing_zeros()))
    }

    /// Restoring division, a bit in each round. The quotient's bits enter where the dividend's have left.
    fn divide_wide(&mut self, opcode: Opcode, dividend: Scalar<'a>, divisor: Scalar<'a>) -> Scalar<'a> {
        use Opcode::*;
        let (ty, count) = (dividend.ty, dividend.parts.len());
        let divisor = Scalar { ty, parts: self.extended(divisor, false) };
        match (opcode, self.wide_logarithm(divisor.parts)) {
            (UDiv, Some(shift)) => return self.combine_with(LShr, dividend, shift),
            (_, Some(_)) => {
                let mask = self.combine_with(Add, divisor, -1);
                return self.combine(And, dividend, mask);
            }
            _ => {}
        }
        let initial = [dividend.parts, self.number(ty, 0).parts, &[self.word(ty.bits())]].concat();
        let last = self.repeat(&initial, |b, state| {
            let [pending, remainder] = [&state[..count], &state[count..2 * count]].map(|parts| Scalar { ty, parts });
            let overflows = b.compare_with(IntPredicate::SLT, remainder, 0);
            let next_bit = b.combine_with(LShr, pending, i64::from(ty.bits()) - 1);
            let doubled = b.combine_with(Shl, remainder, 1);
            let remainder = b.combine(Or, doubled, next_bit);
            let reaches = b.compare(IntPredicate::UGE, remainder, divisor);
            let fits = b.or(reaches, overflows);
            let reduced = b.combine(Sub, remainder, divisor);
            let (shifted, digit) = (b.combine_with(Shl, pending, 1), b.resize(b.scalar(Type::I1, fits), ty, false));
            let rounds = b.add(state[2 * count], -1);
            let next =
                [b.combine(Or, shifted, digit).parts, b.pick(fits, reduced, remainder).parts, &[rounds]].concat();
            (b.arena.alloc_slice_copy(&next), b.icmp(IntPredicate::NE, rounds, 0))
        });
        Scalar { ty, parts: if opcode == UDiv { &last[..count] } else { &last[count..2 * count] } }
    }
}
