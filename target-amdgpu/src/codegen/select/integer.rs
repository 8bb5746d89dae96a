//! 32-bit integer arithmetic, and the instructions that do several operations at once.

use comber_core::{Flags, Opcode, Type, Value};

use super::value::{Part, Val};
use super::{Selector, patterns};
use crate::isa::{InstFlags, Op};

/// A `v_perm_b32` selector that reverses the bytes of its second source.
const REVERSE_BYTES: u32 = 0x0001_0203;
/// One that joins the low half of its second source and the low half of its first.
const JOIN_LOW_HALVES: u32 = 0x0504_0100;

impl Selector<'_, '_> {
    pub(super) fn integer_arithmetic(&mut self, inst: Value) -> Option<Val> {
        let opcode = self.function.opcode(inst);
        let mut operands = self.function.operands(inst);
        let left = operands.next()?;
        let first = self.val(left);
        let Some(right) = operands.next() else { return self.unary(inst, first) };
        let second = self.val(right);
        match opcode {
            Opcode::FunnelShr => {
                return Some(self.funnel_shift(first, second, self.val(self.function.operand(inst, 2))));
            }
            Opcode::UAddSat | Opcode::USubSat | Opcode::SAddSat | Opcode::SSubSat => {
                return Some(self.saturate(opcode, first, second));
            }
            _ => patterns::integer(opcode)?,
        };
        let fused = self.bit_field(opcode, left, right).or_else(|| match first.is_vector() || second.is_vector() {
            true => self.fuse_vector(inst, left, right),
            false => self.fuse_scalar(opcode, left, right),
        });
        Some(fused.unwrap_or_else(|| self.binary(opcode, first, self.unmasked_count(opcode, right).unwrap_or(second))))
    }

    /// A shift reads only five bits of its count, so a mask that keeps just those is not needed.
    fn unmasked_count(&self, opcode: Opcode, count: Value) -> Option<Val> {
        let is_shift = matches!(opcode, Opcode::Shl | Opcode::LShr | Opcode::AShr);
        let [whole, mask] = is_shift.then(|| self.look_into(count, Opcode::And))??;
        let unmasked = self.val(whole);
        let is_same_unit = unmasked.is_vector() == self.val(count).is_vector() && unmasked.constant().is_none();
        (self.function.constant(mask) == Some(31) && is_same_unit).then_some(unmasked)
    }

    /// An operation of the integer table on one dword, on whichever unit holds the operands.
    pub(super) fn binary(&mut self, opcode: Opcode, left: Val, right: Val) -> Val {
        let (left, right) = (left.low(), right.low());
        let (left, right) =
            if opcode.is_commutative() && left.constant().is_some() { (right, left) } else { (left, right) };
        let is_vector = left.is_vector() || right.is_vector();
        match (opcode, left.constant(), right.constant()) {
            (Opcode::Mul | Opcode::UMulHigh | Opcode::And, _, Some(0)) | (Opcode::Or, _, Some(u32::MAX)) => {
                return right;
            }
            (Opcode::And, _, Some(u32::MAX)) | (Opcode::Mul, _, Some(1)) => return left,
            (Opcode::Add | Opcode::Gep | Opcode::Sub | Opcode::Or | Opcode::Xor, _, Some(0)) => return left,
            (Opcode::Shl | Opcode::LShr | Opcode::AShr, _, Some(0)) => return left,
            (Opcode::Shl | Opcode::LShr | Opcode::AShr, Some(0), _) => return left,
            (Opcode::Xor, _, Some(u32::MAX)) if is_vector => return self.vector(Op::v_not_b32, &[left]),
            _ => {}
        }
        let row = patterns::integer(opcode).expect("the opcode is in the table");
        match (is_vector, row.is_reversed) {
            (false, _) => self.scalar(row.scalar, &[left, right]),
            (true, false) => self.vector(row.vector, &[left, right]),
            (true, true) => self.vector(row.vector, &[right, left]),
        }
    }

    fn unary(&mut self, inst: Value, operand: Val) -> Option<Val> {
        let opcode = self.function.opcode(inst);
        Some(match (opcode, operand.is_vector()) {
            (Opcode::Abs, false) => self.scalar(Op::s_abs_i32, &[operand]),
            (Opcode::Abs, true) => {
                let negated = self.binary(Opcode::Sub, 0.into(), operand);
                self.binary(Opcode::SMax, operand, negated)
            }
            (Opcode::Ctpop, false) => self.scalar(Op::s_bcnt1_i32_b32, &[operand]),
            (Opcode::Ctpop, true) => self.vector(Op::v_bcnt_u32_b32, &[operand, 0.into()]),
            (Opcode::ByteSwap, _) => self.vector(Op::v_perm_b32, &[0.into(), operand, REVERSE_BYTES.into()]),
            (_, is_vector) => {
                let row = patterns::integer(opcode)?;
                let result =
                    if is_vector { self.vector(row.vector, &[operand]) } else { self.scalar(row.scalar, &[operand]) };
                // The hardware counts -1 bits in zero.
                let counts_zero =
                    opcode != Opcode::BitReverse && !self.function.flags(inst).contains(Flags::EDGE_IS_POISON);
                if counts_zero { self.binary(Opcode::UMin, result, 32.into()) } else { result }
            }
        })
    }

    pub(super) fn funnel_shift(&mut self, high: Val, low: Val, amount: Val) -> Val {
        if high.is_vector() || low.is_vector() || amount.is_vector() {
            return self.vector(Op::v_alignbit_b32, &[high, low, amount]);
        }
        let Some(amount) = amount.constant().map(|amount| amount % 32) else {
            let amount = self.binary(Opcode::And, amount, 31.into());
            return self.scalar(Op::s_lshr_b64, &[Val::pair(low, high), amount]).low();
        };
        if amount == 0 {
            return low;
        }
        let kept = self.binary(Opcode::LShr, low, amount.into());
        let entering = self.binary(Opcode::Shl, high, (32 - amount).into());
        self.binary(Opcode::Or, kept, entering)
    }

    fn saturate(&mut self, opcode: Opcode, left: Val, right: Val) -> Val {
        let is_vector = left.is_vector() || right.is_vector();
        let op = match opcode {
            Opcode::UAddSat | Opcode::USubSat if !is_vector => {
                let (op, limit) =
                    if opcode == Opcode::UAddSat { (Op::s_add_u32, u32::MAX) } else { (Op::s_sub_u32, 0) };
                let wrapped = self.scalar(op, &[left, right]);
                return self.scalar(Op::s_cselect_b32, &[limit.into(), wrapped]);
            }
            Opcode::UAddSat => Op::v_add_nc_u32,
            Opcode::USubSat => Op::v_sub_nc_u32,
            Opcode::SAddSat => Op::v_add_nc_i32,
            _ => Op::v_sub_nc_i32,
        };
        let result = self.vector(op, &[left, right]);
        self.last().machine.flags |= InstFlags::CLAMP;
        result
    }

    /// A shift and a mask, or two shifts, that take a field out of a dword.
    fn bit_field(&mut self, opcode: Opcode, left: Value, right: Value) -> Option<Val> {
        let [source, shift] = match opcode {
            Opcode::And => self.absorb(left, Opcode::LShr)?,
            Opcode::LShr | Opcode::AShr => self.absorb(left, Opcode::Shl)?,
            _ => return None,
        };
        let (shift, constant) = (self.function.constant(shift).filter(|&it| it < 32)?, self.function.constant(right)?);
        let (offset, width) = match opcode {
            Opcode::And if (constant + 1).is_power_of_two() => {
                (shift, u64::from(constant.count_ones()).min(32 - shift))
            }
            Opcode::LShr | Opcode::AShr if (shift..32).contains(&constant) => (constant - shift, 32 - constant),
            _ => return None,
        };
        (1..32)
            .contains(&width)
            .then(|| self.extract_bits(self.val(source), offset as u32, width as u32, opcode == Opcode::AShr))
    }

    fn extract_bits(&mut self, source: Val, offset: u32, width: u32, is_signed: bool) -> Val {
        if source.is_vector() {
            self.vector(if is_signed { Op::v_bfe_i32 } else { Op::v_bfe_u32 }, &[source, offset.into(), width.into()])
        } else {
            self.scalar(if is_signed { Op::s_bfe_i32 } else { Op::s_bfe_u32 }, &[source, (offset | width << 16).into()])
        }
    }

    fn fuse_scalar(&mut self, opcode: Opcode, left: Value, right: Value) -> Option<Val> {
        const SHIFT_ADDS: [Op; 4] =
            [Op::s_lshl1_add_u32, Op::s_lshl2_add_u32, Op::s_lshl3_add_u32, Op::s_lshl4_add_u32];
        let (op, sources) = [(left, right), (right, left)].into_iter().find_map(|(inner, other)| match opcode {
            Opcode::And => Some((Op::s_andn2_b32, [other, self.complement_of(inner)?])),
            Opcode::Or => Some((Op::s_orn2_b32, [other, self.complement_of(inner)?])),
            Opcode::Add | Opcode::Gep => {
                let [shifted, amount] = self.absorb(inner, Opcode::Shl)?;
                Some((*SHIFT_ADDS.get(self.function.constant(amount)?.checked_sub(1)? as usize)?, [shifted, other]))
            }
            _ => None,
        })?;
        Some(self.scalar(op, &sources.map(|source| self.val(source))))
    }

    /// `x`, if `value` is `!x`.
    pub(super) fn complement_of(&self, value: Value) -> Option<Value> {
        let [operand, ones] = self.look_into(value, Opcode::Xor)?;
        (self.function.signed_constant(ones) == Some(-1)).then_some(operand)
    }

    fn fuse_vector(&mut self, inst: Value, left: Value, right: Value) -> Option<Val> {
        let opcode = self.function.opcode(inst);
        if opcode == Opcode::Mul {
            let op = if self.is_24_bit_product([left, right])? { Op::v_mul_i32_i24 } else { Op::v_mul_u32_u24 };
            return Some(self.vector(op, &[self.val(left), self.val(right)]));
        }
        let is_sum = matches!(opcode, Opcode::Add | Opcode::Gep)
            || opcode == Opcode::Or && self.function.flags(inst).contains(Flags::DISJOINT);
        let orders = [(left, right), (right, left)];
        for &(inner, other) in &orders[..if opcode.is_commutative() || is_sum { 2 } else { 1 }] {
            // Only these can be the inner half of a fusion.
            let inner_opcode = self.function.opcode(inner);
            let is_arithmetic = inner_opcode.is_integer_arithmetic() || inner_opcode == Opcode::Gep;
            if !is_arithmetic || !self.is_absorbable(inner) || !self.val(inner).is_vector() {
                continue;
            }
            let special = match opcode {
                _ if is_sum && inner_opcode == Opcode::Mul => Some(self.multiply_add(inner, other)),
                Opcode::Or | Opcode::Xor | Opcode::And => self.bitwise_choice(opcode, inner, other),
                Opcode::SMin | Opcode::SMax | Opcode::UMin | Opcode::UMax => self.median(opcode, inner, other),
                _ => None,
            };
            if special.is_some() {
                return special;
            }
            let row_of = |outer| {
                patterns::fusions(outer).iter().find(|row| row.0 == inner_opcode && row.1.exists_on(self.target.chip))
            };
            if let Some(&(_, op)) = row_of(opcode).or_else(|| is_sum.then(|| row_of(Opcode::Add))?) {
                let [first, second] = self.function.args(inner);
                let sources = [first, second, other].map(|source| self.val(source));
                if self.fits_one_instruction(&sources) && !self.has_fused(inner) {
                    return Some(self.vector(op, &sources));
                }
            }
        }
        None
    }

    /// Whether a value's own instruction already does two operations, so that taking it apart gains nothing.
    pub(super) fn has_fused(&self, value: Value) -> bool {
        const LOOK_BACK: usize = 8;
        let recent = self.mir.blocks[self.position].insts.iter().rev().take(LOOK_BACK);
        let mut definitions = recent
            .filter(|&&id| self.mir.defs(id).first().map(|&reg| Part::Reg(reg)) == self.parts(value).first().copied());
        definitions.next().is_some_and(|&id| self.mir[id].machine.op.info().src[2] != crate::isa::OperandType::None)
    }

    /// Whether three sources need no move: at most one literal, and not all on the scalar bus.
    fn fits_one_instruction(&self, sources: &[Val; 3]) -> bool {
        let is_inline =
            |&bits: &u32| crate::isa::Operand::inline_constant(bits.into(), crate::isa::OperandType::B32).is_some();
        let mut literals = sources.iter().filter_map(|source| source.constant()).filter(|bits| !is_inline(bits));
        literals.next().is_none_or(|first| literals.all(|other| other == first))
    }

    /// If both factors fit in 24 bits, whether they do so only as signed numbers.
    pub(super) fn is_24_bit_product(&self, factors: [Value; 2]) -> Option<bool> {
        let spare = self.function.ty(factors[0]).bits() - 24;
        if factors.iter().all(|&factor| self.known.get(factor).leading_zeros() >= spare) {
            return Some(false);
        }
        factors.iter().all(|&factor| self.known.get(factor).sign_bits() > spare).then_some(true)
    }

    fn multiply_add(&mut self, product: Value, addend: Value) -> Val {
        let factors = self.function.args(product);
        let sources = [factors[0], factors[1], addend].map(|source| self.val(source));
        match self.is_24_bit_product(factors) {
            Some(true) => self.vector(Op::v_mad_i32_i24, &sources),
            Some(false) => self.vector(Op::v_mad_u32_u24, &sources),
            // The high half of the addend reaches only the high half of the result, which is not used.
            None if sources[2].is_vector() || sources[2].constant().is_some_and(|addend| addend <= 64) => {
                self.multiply_add_wide(sources[0], sources[1], sources[2], false).low()
            }
            None => self.binary(Opcode::Add, self.val(product), sources[2]),
        }
    }

    /// The forms of `mask ? a : b`, bit by bit.
    fn bitwise_choice(&mut self, opcode: Opcode, inner: Value, other: Value) -> Option<Val> {
        let either_way = |[first, second]: [Value; 2]| [(first, second), (second, first)].into_iter();
        let zero = Val::from(0);
        let sources = match opcode {
            // !mask & b
            Opcode::And => [self.val(self.complement_of(inner)?), zero, self.val(other)],
            // ((a ^ b) & mask) ^ b
            Opcode::Xor if self.function.opcode(inner) == Opcode::And => either_way(self.function.args(inner))
                .find_map(|(difference, mask)| {
                    let (chosen, _) = either_way(self.look_into(difference, Opcode::Xor)?).find(|it| it.1 == other)?;
                    Some([mask, chosen, other].map(|source| self.val(source)))
                })?,
            // (a & mask) | (b & !mask)
            Opcode::Or => {
                let (taken, rest) = (self.function.matches(inner, Opcode::And)?, self.look_into(other, Opcode::And)?);
                let are_opposite = |mask: Value, inverse: Value| {
                    let constants = self.function.constant(mask).zip(self.function.constant(inverse));
                    self.complement_of(inverse) == Some(mask)
                        || constants.is_some_and(|(a, b)| a ^ b == u32::MAX.into())
                };
                either_way(taken).find_map(|(chosen, mask)| {
                    let (otherwise, _) = either_way(rest).find(|&(_, inverse)| are_opposite(mask, inverse))?;
                    Some([mask, chosen, otherwise].map(|source| self.val(source)))
                })?
            }
            _ => return None,
        };
        Some(self.vector(Op::v_bfi_b32, &sources))
    }

    /// A value clamped between two constants.
    fn median(&mut self, opcode: Opcode, inner: Value, outer_bound: Value) -> Option<Val> {
        let (opposite, op) = match opcode {
            Opcode::SMin => (Opcode::SMax, Op::v_med3_i32),
            Opcode::SMax => (Opcode::SMin, Op::v_med3_i32),
            Opcode::UMin => (Opcode::UMax, Op::v_med3_u32),
            _ => (Opcode::UMin, Op::v_med3_u32),
        };
        let [value, inner_bound] = self.function.matches(inner, opposite)?;
        let number = |bound| match op {
            Op::v_med3_i32 => self.function.signed_constant(bound),
            _ => self.function.constant(bound).map(|bound| bound as i64),
        };
        let is_ordered =
            (number(inner_bound)? <= number(outer_bound)?) == matches!(opcode, Opcode::SMin | Opcode::UMin);
        is_ordered.then(|| self.vector(op, &[value, inner_bound, outer_bound].map(|source| self.val(source))))
    }

    pub(super) fn extend(&mut self, inst: Value) -> Option<Val> {
        let [source] = self.function.args(inst);
        let (from, is_signed) = (self.function.ty(source), self.function.opcode(inst) == Opcode::SExt);
        let low = match from {
            Type::I1 => self.choose_dword(source, if is_signed { u32::MAX } else { 1 }.into(), 0.into()),
            Type::I32 => self.val(source),
            _ if self.is_extending_load(source, is_signed) => self.val(source),
            Type::I8 | Type::I16 if is_signed => self.extract_bits(self.val(source), 0, from.bits(), true),
            Type::I8 | Type::I16 => self.binary(Opcode::And, self.val(source), ((1 << from.bits()) - 1).into()),
            _ => return None,
        };
        let has_sign = is_signed && self.function.ty(inst).bits() == 64 && !self.known.get(source).is_non_negative();
        Some(Val::pair(low, if has_sign { self.binary(Opcode::AShr, low, 31.into()) } else { 0.into() }))
    }

    /// Two 16-bit values in one dword.
    pub(super) fn pack_halves(&mut self, halves: [Value; 2]) -> Val {
        let [(low, low_is_high), (high, high_is_high)] = halves.map(|half| self.half_register(half));
        let shifted = |is_high: bool, selector: u32| if is_high { selector } else { 0 };
        match (low.constant(), high.constant()) {
            (Some(low), Some(high)) if !low_is_high && !high_is_high => (low & 0xffff | high << 16).into(),
            _ if high.parts[0] == Part::Undefined => self.val(halves[0]),
            _ if low == high && !low_is_high && high_is_high => low,
            _ if low.is_vector() || high.is_vector() => {
                let selector = JOIN_LOW_HALVES + shifted(low_is_high, 0x0202) + shifted(high_is_high, 0x0202 << 16);
                self.vector(Op::v_perm_b32, &[high, low, selector.into()])
            }
            _ => self.scalar(Op::s_pack_ll_b32_b16, &halves.map(|half| self.val(half))),
        }
    }

    /// The dword that a value of at most 16 bits comes from, and whether it is that dword's upper half.
    pub(super) fn half_register(&self, value: Value) -> (Val, bool) {
        let is = |value: Value, number: u64| self.function.constant(value) == Some(number);
        let whole = match self.look_into(value, Opcode::ExtractElement) {
            Some([vector, lane]) => is(lane, 1).then_some(vector),
            None => {
                let [bits] = self.look_into(value, Opcode::Bitcast).unwrap_or([value]);
                let shift = self.look_into(bits, Opcode::Trunc).and_then(|[wide]| self.look_into(wide, Opcode::LShr));
                shift
                    .filter(|&[whole, amount]| is(amount, 16) && self.function.ty(whole) == Type::I32)
                    .map(|[whole, _]| whole)
            }
        };
        (self.val(whole.unwrap_or(value)), whole.is_some())
    }
}
