//! Integer operations that look beyond the width of their result: high products, overflow flags and saturation.

use comber_core::{IntPredicate, Opcode, Type, Value, low_bits};

use super::{Emitter, Scalar};

impl<'a> Emitter<'a> {
    pub(super) fn high_product(&mut self, left: Scalar<'a>, right: Scalar<'a>, signed: bool) -> Scalar<'a> {
        let (ty, bits) = (left.ty, left.bits());
        if bits == 32 || bits == 64 {
            let high = self.multiply_high(left.value(), right.value(), signed);
            return self.scalar(ty, high);
        }
        let count = (2 * bits).div_ceil(32) as usize;
        let (left, right) = (self.extended_words(left, count, signed), self.extended_words(right, count, signed));
        let product = self.multiply_words(left, right);
        let high = self.bit_range(product, bits, bits);
        self.scalar_from_words(ty, high)
    }

    /// The high half of the product of two `i32` or two `i64`.
    pub(super) fn multiply_high(&mut self, left: Value, right: Value, signed: bool) -> Value {
        if self.ty(left) == Type::I32 {
            return self.binary(if signed { Opcode::SMulHigh } else { Opcode::UMulHigh }, left, right);
        }
        let [left_low, right_low] = [left, right].map(|factor| self.low(factor));
        let [left_high, right_high] = [left, right].map(|factor| self.high(factor));
        let carry = self.binary(Opcode::UMulHigh, left_low, right_low);
        let first = self.multiply_add(left_high, right_low, &[carry]);
        let first_low = self.low(first);
        let second = self.multiply_add(left_low, right_high, &[first_low]);
        let carries = [self.high(first), self.high(second)];
        let mut high = self.multiply_add(left_high, right_high, &carries);
        if signed {
            // Read as unsigned, a negative factor is 2^64 too great, which adds the other one to the high half.
            for (factor, other) in [(left, right), (right, left)] {
                let is_negative = self.icmp(IntPredicate::SLT, factor, 0);
                let excess = self.choose(is_negative, Type::I64, other, 0);
                high = self.sub(high, excess);
            }
        }
        high
    }

    /// The wrapped result of an `Add`, `Sub`, `Mul` or `Shl`, and whether it wrapped.
    pub fn overflowing(
        &mut self,
        opcode: Opcode,
        left: Scalar<'a>,
        right: Scalar<'a>,
        signed: bool,
    ) -> (Scalar<'a>, Value) {
        use IntPredicate as Is;
        let result = self.combine(opcode, left, right);
        let wrapped = match opcode {
            Opcode::Add if !signed => self.compare(Is::ULT, result, left),
            Opcode::Sub if !signed => self.compare(Is::ULT, left, right),
            Opcode::Add | Opcode::Sub => {
                let should_fall = self.compare_with(if opcode == Opcode::Add { Is::SLT } else { Is::SGT }, right, 0);
                let fell = self.compare(Is::SLT, result, left);
                self.xor(should_fall, fell)
            }
            Opcode::Mul => {
                let high = self.high_product(left, right, signed);
                let expected = if signed { self.sign_mask(result) } else { self.number(left.ty, 0) };
                self.compare(Is::NE, high, expected)
            }
            _ => {
                let restored = self.combine(if signed { Opcode::AShr } else { Opcode::LShr }, result, right);
                self.compare(Is::NE, restored, left)
            }
        };
        (result, wrapped)
    }

    pub(super) fn saturating(&mut self, opcode: Opcode, left: Scalar<'a>, right: Scalar<'a>) -> Scalar<'a> {
        use Opcode::*;
        let signed = matches!(opcode, SAddSat | SSubSat);
        let wrapping = if matches!(opcode, UAddSat | SAddSat) { Add } else { Sub };
        let (ty, bits) = (left.ty, left.bits());
        if bits > 32 {
            return self.saturated(wrapping, left, right, signed);
        }
        let (left, right) = (self.extended(left, signed)[0], self.extended(right, signed)[0]);
        let result = if bits == 32 || opcode == USubSat {
            self.binary(opcode, left, right)
        } else if signed {
            let exact = self.binary(wrapping, left, right);
            let capped = self.binary(SMin, exact, low_bits(bits - 1));
            self.binary(SMax, capped, !low_bits(bits - 1))
        } else {
            let exact = self.add(left, right);
            self.binary(UMin, exact, low_bits(bits))
        };
        self.scalar_from_words(ty, self.one(result))
    }

    /// An `Add`, `Sub` or `Shl` that stops at the bound which it would pass.
    pub(super) fn saturated(
        &mut self,
        opcode: Opcode,
        left: Scalar<'a>,
        right: Scalar<'a>,
        signed: bool,
    ) -> Scalar<'a> {
        let (result, wrapped) = self.overflowing(opcode, left, right, signed);
        let bound = if signed {
            // Each of these can only overflow on the side where its left operand lies.
            let (sign, greatest) = (self.sign_mask(left), self.greatest(left.ty, true));
            self.combine(Opcode::Xor, sign, greatest)
        } else {
            self.number(left.ty, if opcode == Opcode::Sub { 0 } else { -1 })
        };
        self.pick(wrapped, bound, result)
    }

    pub(super) fn greatest(&mut self, ty: Type, signed: bool) -> Scalar<'a> {
        let ones = ty.bits() - u32::from(signed);
        let words = self.list(ty.dwords() as usize, |b, index| b.word(low_bits(ones - 32 * index as u32) as u32));
        self.scalar_from_words(ty, words)
    }
}
