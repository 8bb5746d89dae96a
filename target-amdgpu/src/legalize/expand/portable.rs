//! The target-neutral intrinsics that work lane by lane.

use comber_core::{Flags, IntPredicate, Intrinsic, Opcode, Type, Value};

use super::{Emitter, Op, Scalar};

impl<'a> Emitter<'a> {
    /// `None` if there is no expansion for the type.
    pub fn portable_intrinsic(&mut self, op: Op, args: &[Scalar<'a>]) -> Option<Scalar<'a>> {
        use Intrinsic::*;
        let (intrinsic, first) = (Intrinsic::from_imm(op.imm).0, args[0]);
        Some(match intrinsic {
            UShlSat | SShlSat => self.saturated(Opcode::Shl, first, args[1], intrinsic == SShlSat),
            FpToSiSat | FpToUiSat => self.float_to_integer_saturated(first, op.ty, intrinsic == FpToSiSat),
            LRint | LLRint | LRound | LLRound => {
                let rounding = if matches!(intrinsic, LRint | LLRint) { Opcode::RoundEven } else { Opcode::Round };
                let whole = self.transform(rounding, first, Flags::empty());
                self.float_to_integer(whole, op.ty, true)
            }
            UCmp | SCmp => self.three_way_compare(first, args[1], op.ty, intrinsic == SCmp),
            MinimumNum | MaximumNum => {
                let quiet = [first, args[1]].map(|number| match op.flags.contains(Flags::NO_NANS) {
                    true => number,
                    false => self.transform(Opcode::Canonicalize, number, Flags::empty()),
                });
                let opcode = if intrinsic == MinimumNum { Opcode::MinNum } else { Opcode::MaxNum };
                self.apply(Op::new(opcode, op.ty).with_flags(op.flags), &quiet)
            }
            PtrMask => self.masked_pointer(first, args[1]),
            Powi => self.integer_power(first, args[1], op.flags),
            _ if op.ty == Type::F64 => return None,
            _ => {
                let result = if intrinsic == Pow {
                    let (base, exponent) = (self.at_least_float(first), self.at_least_float(args[1]));
                    self.power(base, exponent)
                } else {
                    let number = if op.ty == Type::F16 { first.value() } else { self.at_least_float(first) };
                    self.elementary(intrinsic, number, op.flags)
                };
                let result = self.rounded_to(result, op.ty);
                self.scalar(op.ty, result)
            }
        })
    }

    /// The two results of `llvm.frexp`.
    pub fn mantissa_and_exponent(&mut self, number: Scalar<'a>, exponent_type: Type) -> [Scalar<'a>; 2] {
        let value = if number.ty == Type::BF16 { self.at_least_float(number) } else { number.value() };
        let (mantissa, exponent) = self.frexp(value);
        let mantissa = self.rounded_to(mantissa, number.ty);
        [self.scalar(number.ty, mantissa), self.resize(self.scalar(Type::I32, exponent), exponent_type, true)]
    }

    fn three_way_compare(&mut self, left: Scalar<'a>, right: Scalar<'a>, ty: Type, signed: bool) -> Scalar<'a> {
        let [is_less, is_greater] =
            [IntPredicate::ULT, IntPredicate::UGT].map(|order| self.compare(order.with_sign(signed), left, right));
        let order = self.extend(is_greater, Type::I32, false);
        let order = self.select(is_less, -1, order);
        self.resize(self.scalar(Type::I32, order), ty, true)
    }

    /// Squares and multiplies: unrolled for a constant exponent, else in a loop.
    fn integer_power(&mut self, base: Scalar<'a>, exponent: Scalar<'a>, flags: Flags) -> Scalar<'a> {
        let (base_type, exponent) = (base.ty, self.clamped_to_word(exponent));
        let base = self.at_least_float(base);
        let one = self.float(self.ty(base), 1.0);
        let mut state = [one, base, self.unary(Opcode::Abs, exponent)];
        while self.constant(state[2]).is_some_and(|rest| rest != 0) {
            state = self.power_step(state, flags);
        }
        let power = match self.constant(state[2]) {
            Some(_) => state[0],
            None => self.repeat(&state, |b, state| {
                let next = b.power_step([state[0], state[1], state[2]], flags);
                (b.arena.alloc(next), b.icmp(IntPredicate::NE, next[2], 0))
            })[0],
        };
        let inverse = self.float_divide(Op::new(Opcode::FDiv, self.ty(base)).with_flags(flags), one, power);
        let is_negative = self.icmp(IntPredicate::SLT, exponent, 0);
        let result = self.select(is_negative, inverse, power);
        let result = self.rounded_to(result, base_type);
        self.scalar(base_type, result)
    }

    fn power_step(&mut self, [power, square, rest]: [Value; 3], flags: Flags) -> [Value; 3] {
        let (is_odd, product) = (self.lowest_bit(rest), self.flagged(Opcode::FMul, power, square, flags));
        [self.select(is_odd, product, power), self.fmul(square, square), self.lshr(rest, 1)]
    }
}
