//! 64-bit integer and pointer arithmetic, a dword at a time where the hardware has nothing wider.

use comber_core::{Opcode, Value};

use super::Selector;
use super::value::{Part, Val};
use crate::codegen::mir::Constraints;
use crate::isa::Op;
use crate::target::Features;

/// The largest shift of `v_lshl_add_u64`.
const MOST_FUSED_SHIFT: u64 = 4;

/// A product of two 32-bit numbers.
#[derive(Clone, Copy)]
struct NarrowProduct {
    factors: [Val; 2],
    is_signed: bool,
}

impl Selector<'_, '_> {
    pub(super) fn wide_arithmetic(&mut self, inst: Value) -> Option<Val> {
        use Opcode::*;
        let opcode = self.function.opcode(inst);
        if !matches!(opcode, Add | Gep | Sub | Mul | And | Or | Xor | Shl | LShr | AShr) {
            return None;
        }
        let [left, right] = self.function.args(inst);
        let (first, second) = (self.val(left), self.val(right));
        let is_narrow = matches!(opcode, Add | Sub | Mul) && self.known.get(inst).leading_zeros() >= 32;
        Some(match opcode {
            Add | Sub if is_narrow => Val::pair(self.binary(opcode, first, second), 0.into()),
            Add | Gep => {
                let fused = self.fused_sum(left, right).or_else(|| self.shifted_sum(left, right));
                fused.unwrap_or_else(|| self.add_wide(first, second))
            }
            Sub if self.suits_wide_scalar(Op::s_sub_nc_u64, first, second) => {
                self.scalar(Op::s_sub_nc_u64, &[first, second])
            }
            Sub => {
                self.carry_chain([Op::s_sub_u32, Op::s_subb_u32, Op::v_sub_co_u32, Op::v_sub_co_ci_u32], first, second)
            }
            Mul if is_narrow => Val::pair(self.multiply_low(left, right), 0.into()),
            Mul => self.multiply_wide(inst, first, second),
            And | Or | Xor => self.bitwise_wide(opcode, first, second),
            _ => self.shift_wide(inst, first, second.low()),
        })
    }

    pub(super) fn add_wide(&mut self, left: Val, right: Val) -> Val {
        if left.constant() == Some(0) || right.constant() == Some(0) {
            let low = self.binary(Opcode::Add, left, right);
            return Val::pair(low, self.binary(Opcode::Add, left.high(), right.high()));
        }
        if self.suits_wide_scalar(Op::s_add_nc_u64, left, right) {
            return self.scalar(Op::s_add_nc_u64, &[left, right]);
        }
        if (left.is_vector() || right.is_vector()) && Op::v_lshl_add_u64.exists_on(self.target.chip) {
            return self.vector(Op::v_lshl_add_u64, &[left, 0.into(), right]);
        }
        self.carry_chain([Op::s_add_u32, Op::s_addc_u32, Op::v_add_co_u32, Op::v_add_co_ci_u32], left, right)
    }

    /// Whether the chip has a 64-bit scalar instruction, and it can read both operands without a move.
    fn suits_wide_scalar(&self, op: Op, left: Val, right: Val) -> bool {
        let is_whole = |operand: Val| match operand.constant_64() {
            Some(bits) => (-16..=i32::MAX.into()).contains(&(bits as i64)),
            None => operand.parts.iter().all(|&part| matches!(part, Part::Reg(reg) if !reg.is_vector())),
        };
        op.exists_on(self.target.chip) && is_whole(left) && is_whole(right)
    }

    fn shifted_sum(&mut self, left: Value, right: Value) -> Option<Val> {
        if !Op::v_lshl_add_u64.exists_on(self.target.chip) {
            return None;
        }
        let sources = [(right, left), (left, right)].into_iter().find_map(|(term, addend)| {
            let [shifted, amount] = self.look_into(term, Opcode::Shl).filter(|_| self.val(term).is_vector())?;
            let amount = self.function.constant(amount).filter(|&amount| amount <= MOST_FUSED_SHIFT)?;
            Some([self.val(shifted), (amount as u32).into(), self.val(addend)])
        })?;
        Some(self.vector(Op::v_lshl_add_u64, &sources))
    }

    fn carry_chain(&mut self, [scalar, scalar_carry, vector, vector_carry]: [Op; 4], left: Val, right: Val) -> Val {
        if !left.is_vector() && !right.is_vector() {
            let low = self.scalar(scalar, &[left.low(), right.low()]);
            return Val::pair(low, self.scalar(scalar_carry, &[left.high(), right.high()]));
        }
        let [low, carry] = self.vector_with_carry(vector, &[left.low(), right.low()]);
        Val::pair(low, self.vector(vector_carry, &[left.high(), right.high(), carry]))
    }

    /// A sum with a 32-bit product or a scaled index, as one multiply-add.
    fn fused_sum(&mut self, left: Value, right: Value) -> Option<Val> {
        /// Each user pays for its own multiply, which takes as long as four additions.
        const MOST_USES: u32 = 2;
        let (product, addend) = [(right, left), (left, right)].into_iter().find_map(|(term, addend)| {
            let is_worthwhile = self.use_counts[term.index()] <= MOST_USES
                && self.function.block_of(term) == self.block
                && self.val(term).high().is_vector();
            Some((self.narrow_product(term).filter(|_| is_worthwhile)?, addend))
        })?;
        Some(self.multiply_add_wide(product.factors[0], product.factors[1], self.val(addend), product.is_signed))
    }

    fn narrow_product(&self, value: Value) -> Option<NarrowProduct> {
        let is_shift = self.function.opcode(value) == Opcode::Shl;
        let [left, right] = self.function.matches(value, if is_shift { Opcode::Shl } else { Opcode::Mul })?;
        let (second, checked) = match is_shift {
            true => ((1 << self.function.constant(right).filter(|&amount| amount < 31)?).into(), [left, left]),
            false => (self.val(right).low(), [left, right]),
        };
        let is_unsigned = checked.iter().all(|&factor| self.known.get(factor).leading_zeros() >= 32);
        let is_signed = checked.iter().all(|&factor| self.known.get(factor).sign_bits() > 32);
        (is_unsigned || is_signed)
            .then(|| NarrowProduct { factors: [self.val(left).low(), second], is_signed: !is_unsigned })
    }

    pub(super) fn multiply_add_wide(&mut self, left: Val, right: Val, addend: Val, is_signed: bool) -> Val {
        let result = self.vector(if is_signed { Op::v_mad_i64_i32 } else { Op::v_mad_u64_u32 }, &[left, right, addend]);
        if self.target.has(Features::WIDE_MULTIPLY_OVERLAP_BUG) {
            self.last().constraints |= Constraints::EARLY_CLOBBER;
        }
        result
    }

    fn multiply_low(&mut self, left: Value, right: Value) -> Val {
        let sources = [left, right].map(|factor| self.val(factor).low());
        match self.is_24_bit_product([left, right]).filter(|_| sources.iter().any(|source| source.is_vector())) {
            Some(is_signed) => self.vector(if is_signed { Op::v_mul_i32_i24 } else { Op::v_mul_u32_u24 }, &sources),
            None => self.binary(Opcode::Mul, sources[0], sources[1]),
        }
    }

    fn multiply_wide(&mut self, inst: Value, left: Val, right: Val) -> Val {
        let narrow = self.narrow_product(inst);
        if narrow.is_none() && self.suits_wide_scalar(Op::s_mul_u64, left, right) {
            return self.scalar(Op::s_mul_u64, &[left, right]);
        }
        let is_signed = narrow.is_some_and(|product| product.is_signed);
        let product = if left.low().is_vector() || right.low().is_vector() {
            self.multiply_add_wide(left.low(), right.low(), Val::wide_constant(0), is_signed)
        } else {
            let low = self.binary(Opcode::Mul, left, right);
            Val::pair(low, self.binary(if is_signed { Opcode::SMulHigh } else { Opcode::UMulHigh }, left, right))
        };
        if narrow.is_some() {
            return product;
        }
        let crossed =
            [(left.low(), right.high()), (left.high(), right.low())].map(|(a, b)| self.binary(Opcode::Mul, a, b));
        let high = match crossed {
            [first, second] if first.is_vector() && second.is_vector() => {
                self.vector(Op::v_add3_u32, &[product.high(), first, second])
            }
            [first, second] => {
                let sum = self.binary(Opcode::Add, first, second);
                self.binary(Opcode::Add, product.high(), sum)
            }
        };
        Val::pair(product, high)
    }

    fn bitwise_wide(&mut self, opcode: Opcode, left: Val, right: Val) -> Val {
        let is_in_scalars = |it: Val| !it.is_vector() && it.parts.iter().all(|part| part.constant().is_none());
        if is_in_scalars(left) && is_in_scalars(right) {
            let op = match opcode {
                Opcode::And => Op::s_and_b64,
                Opcode::Or => Op::s_or_b64,
                _ => Op::s_xor_b64,
            };
            return self.scalar(op, &[left, right]);
        }
        let low = self.binary(opcode, left, right);
        Val::pair(low, self.binary(opcode, left.high(), right.high()))
    }

    fn shift_wide(&mut self, inst: Value, value: Val, amount: Val) -> Val {
        let opcode = self.function.opcode(inst);
        let is_below_32 = self.known.get(self.function.operand(inst, 1)).max() < 32;
        let beyond_a_dword = amount.constant().and_then(|amount| (amount % 64).checked_sub(32)).map(Val::from);
        match (opcode, beyond_a_dword) {
            (Opcode::Shl, Some(rest)) => return Val::pair(0.into(), self.binary(opcode, value, rest)),
            (Opcode::LShr, Some(rest)) => return Val::pair(self.binary(opcode, value.high(), rest), 0.into()),
            (Opcode::AShr, Some(rest)) => {
                let low = self.binary(opcode, value.high(), rest);
                return Val::pair(low, self.binary(opcode, value.high(), 31.into()));
            }
            (Opcode::Shl, _) if is_below_32 && self.known.get(inst).leading_zeros() >= 32 => {
                return Val::pair(self.binary(opcode, value, amount), 0.into());
            }
            (Opcode::LShr, _) if is_below_32 && value.high().constant() == Some(0) => {
                return Val::pair(self.binary(opcode, value, amount), 0.into());
            }
            _ => {}
        }
        let [scalar, vector] = match opcode {
            Opcode::Shl => [Op::s_lshl_b64, Op::v_lshlrev_b64],
            Opcode::LShr => [Op::s_lshr_b64, Op::v_lshrrev_b64],
            _ => [Op::s_ashr_i64, Op::v_ashrrev_i64],
        };
        if !value.is_vector() && !amount.is_vector() {
            return self.scalar(scalar, &[value, amount]);
        }
        // By halves the operands need not be contiguous, and a half that is not used costs nothing.
        match (opcode, amount.constant().map(|amount| amount % 32).filter(|&amount| amount > 0)) {
            (Opcode::Shl, Some(amount)) if value.high().constant() == Some(0) => {
                let low = self.binary(Opcode::Shl, value, amount.into());
                Val::pair(low, self.binary(Opcode::LShr, value, (32 - amount).into()))
            }
            _ => self.vector(vector, &[amount, value]),
        }
    }
}
