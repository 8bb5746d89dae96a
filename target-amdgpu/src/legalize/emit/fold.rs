//! The folding rules for arithmetic. Each gives a simpler value, or `None` to emit the operation as it is.
//!
//! A constant operand of a commutative operation is already on the right.

use comber_core::{Flags, Opcode, Type, Value, fold, low_bits, sign_extend};

use super::{Emitter, Op, is_glue};

/// How many operations that change no wanted bit are looked through.
const STRIP_DEPTH: usize = 4;

impl Emitter<'_> {
    #[inline(always)]
    pub(super) fn simplify(&mut self, op: Op, operands: &[Value], has_constant: bool) -> Option<Value> {
        use Opcode::*;
        match (op.opcode, operands) {
            (Add | Sub | Mul | And | Or | Xor | Shl | LShr | AShr, &[left, right]) => {
                let simpler = match self.constant(right) {
                    Some(constant) => self.simplify_with_constant(op, left, constant),
                    None => self.simplify_variables(op, left, right),
                };
                if simpler.is_none() && op.ty == Type::I64 { self.narrow(op, left, right) } else { simpler }
            }
            (SMin | SMax | UMin | UMax, &[left, right]) => self.simplify_extremum(op.opcode, left, right),
            (Abs, &[operand]) => self.known.is_non_negative(operand).then_some(operand),
            (FunnelShr, &[high, low, amount]) => self.simplify_funnel(high, low, amount),
            (FNeg, &[operand]) => self.function.matches(operand, FNeg).map(|[inner]| inner),
            (FAbs, &[operand]) if matches!(self.function.opcode(operand), FNeg | FAbs | CopySign) => {
                Some(self.unary(FAbs, self.function.operand(operand, 0)))
            }
            (FAdd | FSub | FMul, &[left, right]) if has_constant => self.simplify_float(op, left, right),
            (Fma | FMulAdd, &[left, right, addend]) if has_constant => self.simplify_fused(op, left, right, addend),
            (Ldexp, &[number, exponent]) => (self.constant(exponent) == Some(0)).then_some(number),
            (ICmp, &[left, right]) => self.simplify_icmp(op, left, right),
            (Select, &[condition, if_true, if_false]) => self.simplify_select(condition, if_true, if_false),
            (opcode, &[operand]) if opcode.is_cast() => self.simplify_cast(op, operand),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn fold_constants(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        if is_glue(op.ty) {
            return None;
        }
        let mut bits = [0; 3];
        for (bits, &operand) in bits.iter_mut().zip(operands) {
            *bits = self.constant(operand)?;
        }
        let folded = match op.opcode {
            Opcode::IntToPtr | Opcode::PtrToInt => bits[0],
            _ => fold::scalar_in_mode(
                op.opcode,
                op.ty,
                self.ty(operands[0]),
                op.imm,
                &bits[..operands.len()],
                self.denormals,
            )?,
        };
        Some(self.bits(op.ty, folded))
    }

    /// An undefined operand is whichever value makes the least work.
    #[cold]
    pub(super) fn emit_on_undefined(&mut self, op: Op, operands: &[Value]) -> Value {
        use Opcode::*;
        match op.opcode {
            _ if is_glue(op.ty) => self.shared(op, operands),
            Bitcast | Trunc | PtrToInt | IntToPtr | FNeg => self.undefined(op.ty),
            Select => operands[if self.function.is_undefined(operands[1]) { 2 } else { 1 }],
            FAdd | FSub | FMul | FDiv | Fma | FMulAdd if !op.ty.is_vector() => self.float(op.ty, f64::NAN),
            _ => {
                let defined = self.list(operands.len(), |b, index| match operands[index] {
                    operand if b.function.is_undefined(operand) => b.bits(b.ty(operand), 0),
                    operand => operand,
                });
                self.emit(op, defined)
            }
        }
    }

    fn simplify_variables(&mut self, op: Op, left: Value, right: Value) -> Option<Value> {
        use Opcode::*;
        let negated = |b: &Self, value| b.function.matches(value, Sub).filter(|&[zero, _]| b.constant(zero) == Some(0));
        match op.opcode {
            And | Or if left == right => Some(left),
            Sub | Xor if left == right => Some(self.bits(op.ty, 0)),
            Shl | LShr | AShr if self.constant(left) == Some(0) => Some(left),
            AShr if self.known.is_non_negative(left) => Some(self.flagged(LShr, left, right, op.flags)),
            Add => negated(self, right).map(|[_, subtrahend]| self.sub(left, subtrahend)),
            Sub => negated(self, right).map(|[_, addend]| self.add(left, addend)),
            _ => None,
        }
    }

    fn simplify_with_constant(&mut self, op: Op, left: Value, constant: u64) -> Option<Value> {
        use Opcode::*;
        let all = low_bits(op.ty.bits());
        match op.opcode {
            Mul | And if constant == 0 => Some(self.bits(op.ty, 0)),
            _ if constant == 0 => Some(left),
            Add => self.simplify_add(op, left, constant),
            Sub => {
                let flags = if constant == all ^ all >> 1 { Flags::empty() } else { op.flags & Flags::NSW };
                Some(self.flagged(Add, left, constant.wrapping_neg(), flags))
            }
            Mul if constant == all => Some(self.negate(left)),
            Mul if constant.is_power_of_two() => {
                let flags = if constant > all >> 1 { op.flags & Flags::NUW } else { op.flags };
                Some(self.flagged(Shl, left, constant.trailing_zeros(), flags))
            }
            Mul => self.with_constant(left, Mul).map(|(inner, factor)| self.mul(inner, factor.wrapping_mul(constant))),
            And => self.simplify_mask(left, constant),
            Or if constant == all => Some(self.bits(op.ty, all)),
            Or => {
                let (inner, earlier) = self.with_constant(left, Or)?;
                Some(self.flagged(Or, inner, earlier | constant, op.flags & self.function.flags(left)))
            }
            Xor => match self.with_constant(left, Xor) {
                Some((inner, earlier)) => Some(self.xor(inner, earlier ^ constant)),
                None => self.inverted_compare(left),
            },
            _ if constant >= op.ty.bits().into() => Some(self.bits(op.ty, 0)),
            _ => self.simplify_shift(op, left, constant as u32),
        }
    }

    fn simplify_add(&mut self, op: Op, left: Value, constant: u64) -> Option<Value> {
        let (inner, earlier) = self.with_constant(left, Opcode::Add)?;
        let (width, sum) = (op.ty.bits(), earlier.wrapping_add(constant));
        let mut flags = op.flags & self.function.flags(left);
        if sign_extend(earlier, width).checked_add(sign_extend(constant, width)) != Some(sign_extend(sum, width)) {
            flags -= Flags::NSW;
        }
        Some(self.flagged(Opcode::Add, inner, sum, flags))
    }

    fn simplify_mask(&mut self, left: Value, mask: u64) -> Option<Value> {
        if self.max(left) & !mask == 0 {
            return Some(left);
        }
        if let Some((inner, earlier)) = self.with_constant(left, Opcode::And) {
            return Some(self.and(inner, earlier & mask));
        }
        let stripped = self.strip(left, mask);
        (stripped != left).then(|| self.and(stripped, mask))
    }

    fn simplify_shift(&mut self, op: Op, left: Value, amount: u32) -> Option<Value> {
        use Opcode::*;
        let (width, all) = (op.ty.bits(), low_bits(op.ty.bits()));
        if op.opcode == AShr && self.known.is_non_negative(left) {
            return Some(self.flagged(LShr, left, amount, op.flags));
        }
        if let Some((inner, earlier)) = self.with_constant(left, op.opcode) {
            let limit = if op.opcode == AShr { width - 1 } else { width };
            let flags = op.flags & self.function.flags(left);
            return Some(self.flagged(op.opcode, inner, (earlier as u32 + amount).min(limit), flags));
        }
        let kept = if op.opcode == Shl { all >> amount } else { all << amount & all };
        let opposite = self.with_constant(left, if op.opcode == Shl { LShr } else { Shl });
        if let Some((inner, _)) = opposite.filter(|&(_, earlier)| earlier == amount.into()) {
            return match op.opcode {
                Shl => Some(self.and(inner, all << amount)),
                LShr => Some(self.and(inner, all >> amount)),
                _ => (self.known.sign_bits(inner) > amount).then_some(inner),
            };
        }
        let stripped = self.strip(left, kept);
        (stripped != left).then(|| self.binary(op.opcode, stripped, amount))
    }

    /// A simpler value that agrees with `value` on the `wanted` bits.
    pub fn strip(&mut self, mut value: Value, wanted: u64) -> Value {
        for _ in 0..STRIP_DEPTH {
            match self.strip_once(value, wanted) {
                Some(inner) => value = inner,
                None => break,
            }
        }
        value
    }

    fn strip_once(&mut self, value: Value, wanted: u64) -> Option<Value> {
        use Opcode::*;
        match self.function.opcode(value) {
            And => self.with_constant(value, And).filter(|&(_, mask)| wanted & !mask == 0).map(|(inner, _)| inner),
            Or | Xor => match self.function.args(value) {
                [left, right] if self.max(right) & wanted == 0 => Some(left),
                [left, right] if self.max(left) & wanted == 0 => Some(right),
                _ => None,
            },
            AShr => {
                let (raised, down) = self.with_constant(value, AShr)?;
                let (inner, up) = self.with_constant(raised, Shl)?;
                let is_within = up <= down && wanted & !low_bits(self.ty(value).bits() - down as u32) == 0;
                is_within.then(|| self.lshr(inner, down - up))
            }
            Trunc if self.ty(value) == Type::I32 => {
                let (whole, amount) = self.with_constant(self.function.operand(value, 0), LShr)?;
                (amount < 32 && wanted << amount >> 32 == 0).then(|| {
                    let low = self.low(whole);
                    self.lshr(low, amount)
                })
            }
            _ => None,
        }
    }

    fn simplify_extremum(&mut self, opcode: Opcode, left: Value, right: Value) -> Option<Value> {
        let signed = matches!(opcode, Opcode::SMin | Opcode::SMax);
        let ((left_min, left_max), (right_min, right_max)) = (self.bounds(left, signed), self.bounds(right, signed));
        let (lesser, greater) = match () {
            () if left == right || left_max <= right_min => (left, right),
            () if right_max <= left_min => (right, left),
            () => return None,
        };
        Some(if matches!(opcode, Opcode::SMin | Opcode::UMin) { lesser } else { greater })
    }

    fn simplify_funnel(&mut self, high: Value, low: Value, amount: Value) -> Option<Value> {
        let Some(amount) = self.constant(amount).map(|amount| amount % 32) else {
            let stripped = self.strip(amount, 31);
            return (stripped != amount).then(|| self.funnel(high, low, stripped));
        };
        if amount == 0 || self.constant(high) == Some(0) {
            return Some(self.lshr(low, amount));
        }
        (self.constant(low) == Some(0)).then(|| self.shl(high, 32 - amount))
    }

    fn simplify_float(&mut self, op: Op, left: Value, right: Value) -> Option<Value> {
        use Opcode::*;
        let is_neutral = |number: f64, negative: bool| {
            number == 0.0 && (number.is_sign_negative() == negative || op.flags.contains(Flags::NO_SIGNED_ZEROS))
        };
        if op.opcode == FSub && self.function.float_constant(left).is_some_and(|number| is_neutral(number, true)) {
            return Some(self.arithmetic(FNeg, &[right], op.flags));
        }
        match (op.opcode, self.function.float_constant(right)?) {
            (FAdd | FSub, number) if is_neutral(number, op.opcode == FAdd) => Some(left),
            (FMul, 1.0) => Some(left),
            (FMul, -1.0) => Some(self.arithmetic(FNeg, &[left], op.flags)),
            _ => None,
        }
    }

    fn simplify_fused(&mut self, op: Op, left: Value, right: Value, addend: Value) -> Option<Value> {
        match self.function.float_constant(right)? {
            1.0 => Some(self.flagged(Opcode::FAdd, left, addend, op.flags)),
            -1.0 => Some(self.flagged(Opcode::FSub, addend, left, op.flags)),
            _ => None,
        }
    }
}
