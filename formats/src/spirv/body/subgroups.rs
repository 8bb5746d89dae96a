//! Subgroup instructions: votes, ballots, shuffles and arithmetic.

use comber_core::{FloatPredicate, IntPredicate, Intrinsic, Opcode, Result, Scope, Type, Value};
use spirv::{BuiltIn, GroupOperation, Op};

use super::lanes::{QUAD, quad_permutation};
use super::reductions::Span;
use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::values::{Class, Scalars};

pub fn is_subgroup_operation(op: Op) -> bool {
    (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op)
        || (Op::SubgroupAllKHR..=Op::SubgroupReadInvocationKHR).contains(&op)
        || matches!(op, Op::SubgroupBallotKHR | Op::SubgroupFirstInvocationKHR | Op::ReadClockKHR)
}

fn combination(op: Op) -> Option<Opcode> {
    use Op::*;
    Some(match op {
        GroupNonUniformIAdd => Opcode::Add,
        GroupNonUniformFAdd => Opcode::FAdd,
        GroupNonUniformIMul => Opcode::Mul,
        GroupNonUniformFMul => Opcode::FMul,
        GroupNonUniformSMin => Opcode::SMin,
        GroupNonUniformUMin => Opcode::UMin,
        GroupNonUniformFMin => Opcode::MinNum,
        GroupNonUniformSMax => Opcode::SMax,
        GroupNonUniformUMax => Opcode::UMax,
        GroupNonUniformFMax => Opcode::MaxNum,
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => Opcode::And,
        GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => Opcode::Or,
        GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => Opcode::Xor,
        _ => return None,
    })
}

impl Emitter {
    fn in_any_lane(&mut self, condition: Value) -> Value {
        let lanes = self.ballot(condition);
        self.icmp(IntPredicate::NE, lanes, 0)
    }

    fn in_all_lanes(&mut self, condition: Value) -> Value {
        let fails = self.xor(condition, 1);
        let lanes = self.ballot(fails);
        self.icmp(IntPredicate::EQ, lanes, 0)
    }

    fn is_same_in_all_lanes(&mut self, scalars: &[Value]) -> Value {
        let mut is_same = self.constant(Type::I1, 1);
        for &scalar in scalars {
            let first = self.read_first_lane(scalar);
            let is_equal = match self.ty(scalar).is_float() {
                true => self.fcmp(FloatPredicate::OEQ, scalar, first),
                false => self.icmp(IntPredicate::EQ, scalar, first),
            };
            is_same = self.and(is_same, is_equal);
        }
        self.in_all_lanes(is_same)
    }

    /// The lane at `position` in this lane's aligned group of `size`.
    fn lane_in_cluster(&mut self, position: Value, size: u32) -> Value {
        let own = self.lane();
        let (first, position) = (self.and(own, !(size - 1)), self.and(position, size - 1));
        self.or(first, position)
    }
}

impl Reader<'_> {
    pub(super) fn subgroup_operation(&mut self) -> Result<()> {
        use Op::*;
        if self.op == ReadClockKHR {
            return self.read_clock();
        }
        let has_scope = self.op <= GroupNonUniformQuadSwap || self.op == GroupNonUniformRotateKHR;
        if has_scope && self.scope()? != Scope::Wavefront {
            return Err(self.unsupported("a group operation beyond the subgroup"));
        }
        self.apply_float_controls();
        let result = match self.op {
            GroupNonUniformElect => {
                let active = self.emit.active_lanes();
                let before = self.emit.count_below(active);
                self.emit.icmp(IntPredicate::EQ, before, 0)
            }
            GroupNonUniformAll | SubgroupAllKHR => self.condition().map(|it| self.emit.in_all_lanes(it))?,
            GroupNonUniformAny | SubgroupAnyKHR => self.condition().map(|it| self.emit.in_any_lane(it))?,
            GroupNonUniformAllEqual | SubgroupAllEqualKHR => {
                self.numbers(Class::Any).map(|it| self.emit.is_same_in_all_lanes(&it))?
            }
            GroupNonUniformBallot | SubgroupBallotKHR => {
                let mask = self.condition().map(|it| self.emit.ballot(it))?;
                let dwords = self.emit.ballot_dwords(mask);
                return self.define(&dwords);
            }
            op if (GroupNonUniformInverseBallot..=GroupNonUniformBallotFindMSB).contains(&op) => self.ballot_query()?,
            op => {
                let results = match combination(op) {
                    Some(opcode) => self.group_arithmetic(opcode)?,
                    None => self.lane_move()?,
                };
                return self.define(&results);
            }
        };
        self.define(&[result])
    }

    fn condition(&mut self) -> Result<Value> {
        let condition = self.scalar(Class::Integer)?;
        if self.emit.ty(condition) == Type::I1 { Ok(condition) } else { Err(self.invalid("needs a boolean")) }
    }

    fn read_clock(&mut self) -> Result<()> {
        let is_shared = self.scope()? >= Scope::Agent;
        let clock = if is_shared { Intrinsic::ReadSteadyCounter } else { Intrinsic::ReadCycleCounter };
        let (ty, time) = (self.result_scalar(Class::Integer)?, self.emit.intrinsic(clock, Type::I64, &[]));
        let parts = self.emit.regroup(&[time], ty);
        self.define(&parts)
    }

    fn group_operation(&mut self) -> Result<GroupOperation> {
        self.enumerant("group operation", GroupOperation::from_u32)
    }

    fn ballot_query(&mut self) -> Result<Value> {
        let operation = if self.op == Op::GroupNonUniformBallotBitCount { Some(self.group_operation()?) } else { None };
        let (ty, dwords) = (self.result_scalar(Class::Integer)?, self.exactly(4, Class::Integer)?);
        if self.emit.ty(dwords[0]) != Type::I32 {
            return Err(self.invalid("needs a ballot"));
        }
        let mask = self.emit.regroup(&dwords[..self.emit.wave_size as usize / 32], self.emit.mask_type())[0];
        let result = match (self.op, operation) {
            (Op::GroupNonUniformInverseBallot, _) => {
                let lane = self.emit.lane();
                self.emit.bit_of(mask, lane)
            }
            (Op::GroupNonUniformBallotBitExtract, _) => self.dword().map(|lane| self.emit.bit_of(mask, lane))?,
            (Op::GroupNonUniformBallotFindLSB, _) => self.emit.lowest_bit(mask),
            (Op::GroupNonUniformBallotFindMSB, _) => self.emit.highest_bit(mask),
            (_, Some(GroupOperation::ExclusiveScan)) => self.emit.count_below(mask),
            (_, Some(GroupOperation::InclusiveScan)) => {
                let reach = self.emit.lane_mask(BuiltIn::SubgroupLeMask);
                let counted = self.emit.and(mask, reach);
                self.emit.unary(Opcode::Ctpop, counted)
            }
            _ => self.emit.unary(Opcode::Ctpop, mask),
        };
        Ok(self.emit.resize(result, ty, false))
    }

    /// An optional last operand.
    fn cluster_size(&mut self) -> Result<u32> {
        let size = if self.operands.is_empty() { self.emit.wave_size } else { self.constant()? };
        if !size.is_power_of_two() {
            return Err(self.invalid("has a cluster size that is no power of two"));
        }
        Ok(size.min(self.emit.wave_size))
    }

    fn group_arithmetic(&mut self, opcode: Opcode) -> Result<Scalars> {
        let operation = self.group_operation()?;
        let values = self.numbers(if opcode.is_float_arithmetic() { Class::Float } else { Class::Integer })?;
        let span = match operation {
            GroupOperation::Reduce | GroupOperation::ClusteredReduce => Span::Cluster(self.cluster_size()?),
            GroupOperation::InclusiveScan => Span::UpToItself,
            GroupOperation::ExclusiveScan => Span::BelowItself,
            _ => return Err(self.unsupported(format_args!("the group operation {operation:?}"))),
        };
        Ok(self.emit.reduce(opcode, span, &values))
    }

    fn lane_move(&mut self) -> Result<Scalars> {
        use Op::*;
        let (op, values) = (self.op, self.numbers(Class::Any)?);
        if matches!(op, GroupNonUniformBroadcastFirst | SubgroupFirstInvocationKHR) {
            return Ok(values.iter().map(|&value| self.emit.read_first_lane(value)).collect());
        }
        let (number, cluster) = (self.dword()?, self.cluster_size()?);
        let (emit, constant) = (&mut self.emit, |emit: &Emitter| emit.function.constant(number).map(|it| it as u32));
        let source = match op {
            GroupNonUniformShuffleUp | GroupNonUniformShuffleDown | GroupNonUniformRotateKHR => {
                let own = emit.lane();
                let moved =
                    emit.binary(if op == GroupNonUniformShuffleUp { Opcode::Sub } else { Opcode::Add }, own, number);
                if op == GroupNonUniformRotateKHR { emit.lane_in_cluster(moved, cluster) } else { moved }
            }
            // The directions are numbered one below what they flip in a lane's number.
            GroupNonUniformQuadSwap => emit.add(number, 1),
            GroupNonUniformQuadBroadcast => emit.lane_in_cluster(number, QUAD),
            GroupNonUniformBroadcast | SubgroupReadInvocationKHR => emit.and(number, emit.wave_size - 1),
            _ => number,
        };
        let moved = values.iter().map(|&value| match (op, constant(emit)) {
            (GroupNonUniformBroadcast | SubgroupReadInvocationKHR, _) => emit.read_lane(value, source),
            (GroupNonUniformShuffleXor | GroupNonUniformQuadSwap, _) => emit.shuffle_xor(value, source),
            (GroupNonUniformQuadBroadcast, Some(lane)) => emit.permute_in_row(value, quad_permutation(|_| lane)),
            (GroupNonUniformQuadBroadcast, None) => emit.permute(value, source),
            _ => emit.shuffle(value, source),
        });
        Ok(moved.collect())
    }
}
