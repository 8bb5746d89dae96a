//! Combines one value from each active lane: the total, and for each lane that of the lanes below it.
//!
//! Equal integers need only a count of the lanes. Anything else is read lane by lane in a scalar loop, which unlike
//! a tree of DPP moves needs no help from the lanes that are off.

use comber_core::{
    AtomicOp, Block, Builder, Flags, IntPredicate, Intrinsic, Opcode, Place, Type, Value, fold, low_bits,
};

use crate::codegen::scalar_operands::map_dwords;
use crate::target::WaveSize;

#[derive(Clone, Copy)]
pub struct Reduction {
    pub op: AtomicOp,
    pub wave: WaveSize,
    /// Whether all lanes have the same operand.
    pub is_uniform: bool,
}

/// The active lanes, a dword at a time. The high one of a wave of 32 is absent.
#[derive(Clone, Copy)]
pub struct Lanes {
    whole: Value,
    low: Value,
    high: Option<Value>,
}

impl Lanes {
    pub fn active(builder: &mut Builder<'_>, wave: WaveSize) -> Self {
        let all = builder.function.make_constant(Type::I1, 1);
        let mask = builder.intrinsic(Intrinsic::Ballot, Type::int(wave.lanes()), &[all]);
        Self::of(builder, mask)
    }

    pub fn of(builder: &mut Builder<'_>, whole: Value) -> Self {
        if builder.function.ty(whole) == Type::I32 {
            return Self { whole, low: whole, high: None };
        }
        let words = builder.cast(Opcode::Bitcast, whole, Type::I32.vector(2));
        Self { whole, low: builder.extract_element(words, 0), high: Some(builder.extract_element(words, 1)) }
    }

    /// How many of them are below this lane.
    pub fn rank(self, builder: &mut Builder<'_>) -> Value {
        let zero = builder.function.make_constant(Type::I32, 0);
        let below = builder.intrinsic(Intrinsic::MbcntLo, Type::I32, &[self.low, zero]);
        self.high.map_or(below, |high| builder.intrinsic(Intrinsic::MbcntHi, Type::I32, &[high, below]))
    }

    fn count(self, builder: &mut Builder<'_>) -> Value {
        let count = builder.unary(Opcode::Ctpop, self.low);
        self.high.map_or(count, |high| {
            let more = builder.unary(Opcode::Ctpop, high);
            builder.binary(Opcode::Add, count, more)
        })
    }

    pub fn lowest(self, builder: &mut Builder<'_>) -> Value {
        let lowest_in =
            |builder: &mut Builder<'_>, word| builder.arithmetic(Opcode::Cttz, &[word], Flags::EDGE_IS_POISON);
        let lowest = lowest_in(builder, self.low);
        self.high.map_or(lowest, |high| {
            let (beyond, zero) = (lowest_in(builder, high), builder.function.make_constant(Type::I32, 0));
            let beyond = builder.binary_with(Opcode::Add, beyond, 32);
            let is_low = builder.icmp(IntPredicate::NE, self.low, zero);
            builder.select(is_low, lowest, beyond)
        })
    }
}

impl Reduction {
    pub fn total(self, builder: &mut Builder<'_>, operand: Value) -> Value {
        let lanes = Lanes::active(builder, self.wave);
        let (total, _) = self.total_and_prefix(builder, operand, lanes, None);
        if self.op != AtomicOp::Sub {
            return total;
        }
        let zero = builder.function.make_constant(builder.function.ty(operand), 0);
        builder.binary(Opcode::Sub, zero, total)
    }

    /// The prefix is made only if each lane's `rank` is given. What is to be subtracted is added up.
    pub fn total_and_prefix(
        self,
        builder: &mut Builder<'_>,
        operand: Value,
        lanes: Lanes,
        rank: Option<Value>,
    ) -> (Value, Option<Value>) {
        let this = if self.op == AtomicOp::Sub { Self { op: AtomicOp::Add, ..self } } else { self };
        let ty = builder.function.ty(operand);
        if !self.is_uniform || ty.is_float() {
            return this.lane_by_lane(builder, operand, lanes, rank.is_some());
        }
        if matches!(this.op, AtomicOp::Add | AtomicOp::Xor) {
            let count = lanes.count(builder);
            return (this.repeated(builder, operand, count), rank.map(|rank| this.repeated(builder, operand, rank)));
        }
        let prefix = rank.map(|rank| {
            let (zero, identity) = (builder.function.make_constant(Type::I32, 0), self.identity(builder, ty));
            let is_first = builder.icmp(IntPredicate::EQ, rank, zero);
            builder.select(is_first, identity, operand)
        });
        (operand, prefix)
    }

    fn repeated(self, builder: &mut Builder<'_>, operand: Value, count: Value) -> Value {
        let count = if self.op == AtomicOp::Xor { builder.binary_with(Opcode::And, count, 1) } else { count };
        let count = builder.resize(count, builder.function.ty(operand), false);
        if builder.function.constant(operand) == Some(1) { count } else { builder.binary(Opcode::Mul, operand, count) }
    }

    fn lane_by_lane(
        self,
        builder: &mut Builder<'_>,
        operand: Value,
        lanes: Lanes,
        wants_prefix: bool,
    ) -> (Value, Option<Value>) {
        let (ty, mask_type) = (builder.function.ty(operand), builder.function.ty(lanes.whole));
        let (before, [body, after]) = (current_block(builder), [(); 2].map(|()| builder.function.add_block()));
        let (identity, unset) = (self.identity(builder, ty), builder.function.make_poison(ty));
        builder.br(body);

        builder.place = Place::End(body);
        let remaining = builder.phi(mask_type, &[lanes.whole], &[before]);
        let so_far = builder.phi(ty, &[identity], &[before]);
        let lane = Lanes::of(builder, remaining).lowest(builder);
        let prefix = wants_prefix.then(|| {
            let earlier = builder.phi(ty, &[unset], &[before]);
            let prefix = map_dwords(builder, &[so_far, earlier], &mut |builder, dwords| {
                builder.intrinsic(Intrinsic::WriteLane, Type::I32, &[dwords[0], lane, dwords[1]])
            });
            builder.function.add_pair(earlier, prefix, body);
            prefix
        });
        let term = map_dwords(builder, &[operand], &mut |builder, dwords| {
            builder.intrinsic(Intrinsic::ReadLane, Type::I32, &[dwords[0], lane])
        });
        let total = self.combine(builder, so_far, term);
        let lowered = builder.binary_with(Opcode::Add, remaining, -1);
        let (rest, none) =
            (builder.binary(Opcode::And, remaining, lowered), builder.function.make_constant(mask_type, 0));
        let has_more = builder.icmp(IntPredicate::NE, rest, none);
        builder.cond_br(has_more, body, after);
        builder.function.add_pair(remaining, rest, body);
        builder.function.add_pair(so_far, total, body);
        builder.place = Place::End(after);
        (total, prefix)
    }

    pub fn combine(self, builder: &mut Builder<'_>, left: Value, right: Value) -> Value {
        let (opcode, order) = match self.op {
            AtomicOp::Add => (Opcode::Add, None),
            AtomicOp::Sub => (Opcode::Sub, None),
            AtomicOp::And => (Opcode::And, None),
            AtomicOp::Or => (Opcode::Or, None),
            AtomicOp::Xor => (Opcode::Xor, None),
            AtomicOp::Max => (Opcode::SMax, Some(IntPredicate::SGT)),
            AtomicOp::Min => (Opcode::SMin, Some(IntPredicate::SLT)),
            AtomicOp::UMax => (Opcode::UMax, Some(IntPredicate::UGT)),
            AtomicOp::UMin => (Opcode::UMin, Some(IntPredicate::ULT)),
            AtomicOp::FAdd => (Opcode::FAdd, None),
            AtomicOp::FSub => (Opcode::FSub, None),
            AtomicOp::FMax => (Opcode::MaxNum, None),
            AtomicOp::FMin => (Opcode::MinNum, None),
            op => unreachable!("{op:?} is no reduction"),
        };
        match order.filter(|_| builder.function.ty(left) == Type::I64) {
            Some(order) => {
                let takes_left = builder.icmp(order, left, right);
                builder.select(takes_left, left, right)
            }
            None => builder.binary(opcode, left, right),
        }
    }

    fn identity(self, builder: &mut Builder<'_>, ty: Type) -> Value {
        let (ones, sign) = (low_bits(ty.bits()), 1 << (ty.bits() - 1));
        let bits = match self.op {
            AtomicOp::And | AtomicOp::UMin => ones,
            AtomicOp::Max | AtomicOp::FAdd => sign,
            AtomicOp::Min => ones ^ sign,
            AtomicOp::FMax | AtomicOp::FMin => fold::float_to_bits(ty, f64::NAN),
            _ => 0,
        };
        builder.function.make_constant(ty, bits)
    }
}

pub fn current_block(builder: &Builder<'_>) -> Block {
    match builder.place {
        Place::End(block) => block,
        _ => unreachable!("code for a wave is appended to a block"),
    }
}
