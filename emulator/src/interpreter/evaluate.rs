//! The instructions that are functions of their operands alone.

use comber_core::{Flags, FloatPredicate, Function, IntPredicate, Opcode, Type, TypeTable, Value};
use smallvec::{SmallVec, smallvec};

use super::datum::{Datum, Scalar, ones, regroup, scalar_types};
use super::float::Arithmetic;
use super::format::{Format, scale};
use super::integer;
use crate::Fault;

/// Which float formats flush denormals.
#[derive(Clone, Copy, Default)]
pub struct Flushing {
    pub single: bool,
    pub others: bool,
}

/// One instruction, with the values of its operands.
pub struct Operation<'a> {
    pub types: &'a TypeTable,
    pub function: &'a Function,
    pub inst: Value,
    pub opcode: Opcode,
    pub ty: Type,
    pub flags: Flags,
    pub imm: u32,
    pub flushing: Flushing,
    pub operands: SmallVec<[&'a [Scalar]; 4]>,
}

impl Operation<'_> {
    pub fn operand_type(&self, index: usize) -> Type {
        self.function.ty(self.function.operand(self.inst, index))
    }

    /// The first scalar of an operand.
    pub fn scalar(&self, index: usize) -> &Scalar {
        &self.operands[index][0]
    }

    pub fn arithmetic(&self, ty: Type) -> Arithmetic {
        let flushes = match ty.element() {
            Type::F32 => self.flushing.single,
            // The hardware computes `bfloat` as `float`.
            Type::BF16 => self.flushing.single || self.flushing.others,
            _ => self.flushing.others,
        };
        Arithmetic { format: Format::of(ty), flags: self.flags, flushes }
    }

    /// The operands' scalars in one lane, where a scalar operand counts in every lane.
    pub fn lane(&self, lane: usize) -> SmallVec<[&Scalar; 4]> {
        self.operands.iter().map(|operand| operand.get(lane).unwrap_or(&operand[0])).collect()
    }

    pub fn each_lane(&self, function: &dyn Fn(&[&Scalar]) -> Scalar) -> Datum {
        (0..self.operands[0].len()).map(|lane| function(&self.lane(lane))).collect()
    }

    /// Every pure opcode but `Gep`, which needs to know the bounds of objects.
    pub fn evaluate(&self) -> Result<Datum, Fault> {
        use Opcode::*;
        let (opcode, flags, source) = (self.opcode, self.flags, self.operand_type(0));
        Ok(match opcode {
            _ if opcode.is_integer_arithmetic() => {
                let evaluate = |lane| integer::arithmetic(opcode, flags, self.ty.element_bits(), &self.lane(lane));
                return (0..self.operands[0].len()).map(evaluate).collect();
            }
            Ldexp => self.each_lane(&|lane| self.ldexp(lane[0], lane[1])),
            _ if opcode.is_float_arithmetic() => {
                let mut arithmetic = self.arithmetic(self.ty);
                arithmetic.flags.set(Flags::APPROXIMATE, flags.contains(Flags::APPROXIMATE) || self.imm != 0);
                self.each_lane(&|lane| arithmetic.evaluate(opcode, lane))
            }
            Bitcast => regroup(self.operands[0], source.element_bits(), self.ty.element_bits(), self.ty.lanes()),
            _ if opcode.is_cast() => self.each_lane(&|lane| self.cast(source, lane[0])),
            ICmp => self.each_lane(&|lane| {
                integer::compare(IntPredicate::from_imm(self.imm), flags, source.element_bits(), lane[0], lane[1])
            }),
            FCmp => self.each_lane(&|lane| self.arithmetic(source).compare(FloatPredicate::from_imm(self.imm), lane)),
            IsFpClass => self.each_lane(&|lane| self.arithmetic(source).is_in_classes(self.imm, lane[0])),
            Select => self.promised((0..self.operands[1].len()).map(|lane| select(&self.lane(lane))).collect()),
            Freeze => {
                let frozen = |(scalar, ty): (&Scalar, Type)| {
                    if scalar.is_poison { Scalar::unspecified(ty.bits()) } else { scalar.clone() }
                };
                self.operands[0].iter().zip(scalar_types(self.types, self.ty)).map(frozen).collect()
            }
            _ => self.rearrange(),
        })
    }

    /// Whether other values of its operands' open bits might make a lane of a pure result poison.
    pub fn may_be_poison(&self, lane: usize) -> bool {
        use Opcode::*;
        let operand = |index: usize| self.operands[index].get(lane).unwrap_or(self.scalar(index));
        let may_reach = |index: usize, limit: usize| {
            operand(index).is_open() && &operand(index).bits | &operand(index).open >= limit.into()
        };
        let has_promise = self.flags.intersects(Flags::POISON) || matches!(self.opcode, FpToUi | FpToSi);
        let may_be_out_of_range = match self.opcode {
            Shl | LShr | AShr => may_reach(1, self.ty.element_bits() as usize),
            ExtractElement | InsertElement => may_reach(self.operands.len() - 1, self.operands[0].len()),
            _ => false,
        };
        // Arithmetic on floats tries both signs already.
        let is_unknown = |index: usize| {
            let (ty, open) = (self.operand_type(index), &operand(index).open);
            if ty.is_float() { open & ones(ty.element_bits() - 1) != 0u8.into() } else { operand(index).is_open() }
        };
        may_be_out_of_range || has_promise && self.opcode != Select && (0..self.operands.len()).any(is_unknown)
    }

    /// The result of a `select`, phi or call, under its fast-math flags.
    pub fn promised(&self, result: Datum) -> Datum {
        if !self.ty.is_float() || !self.flags.intersects(Flags::FAST_MATH) {
            return result;
        }
        result.into_iter().map(|scalar| self.arithmetic(self.ty).promised(scalar)).collect()
    }

    fn ldexp(&self, number: &Scalar, exponent: &Scalar) -> Scalar {
        let power = exponent.number(self.operand_type(1).element_bits(), true);
        let power = i32::try_from(&power).unwrap_or(i32::MAX * if power < 0.into() { -1 } else { 1 });
        let result = self.arithmetic(self.ty).compute(&[number], &|[number, ..]| scale(number, power));
        result.depending_on([exponent], self.ty.element_bits())
    }

    /// The opcodes that move scalars between vectors and aggregates.
    fn rearrange(&self) -> Datum {
        let (whole, width) = (self.operands[0], self.ty.element_bits());
        let lane_at = |index: &Scalar| usize::try_from(&index.bits).ok().filter(|&lane| lane < whole.len());
        match self.opcode {
            Opcode::ExtractElement => {
                let element = lane_at(self.scalar(1)).map_or(Scalar::POISON, |lane| whole[lane].clone());
                smallvec![element.depending_on([self.scalar(1)], width)]
            }
            Opcode::InsertElement => {
                let target = lane_at(self.scalar(2));
                let element = |(lane, old): (usize, &Scalar)| {
                    let element = if target == Some(lane) { self.scalar(1) } else { old };
                    element.clone().poison_if(target.is_none()).depending_on([self.scalar(2)], width)
                };
                whole.iter().enumerate().map(element).collect()
            }
            Opcode::Shuffle => {
                let take = |&lane: &u32| {
                    whole.iter().chain(self.operands[1]).nth(lane as usize).cloned().unwrap_or(Scalar::POISON)
                };
                self.function.shuffle_mask(self.inst).iter().map(take).collect()
            }
            Opcode::ExtractValue => whole[self.member_range()].into(),
            Opcode::InsertValue => {
                let mut result = Datum::from(whole);
                result[self.member_range()].clone_from_slice(self.operands[1]);
                result
            }
            _ => self.operands.iter().map(|element| element[0].clone()).collect(),
        }
    }

    /// Where the member that `imm` names lies among the first operand's scalars.
    fn member_range(&self) -> std::ops::Range<usize> {
        let member = |index: u32| self.types.member(self.operand_type(0), index.into());
        let count = |index| member(index).map_or(0, |(ty, _)| scalar_types(self.types, ty).count());
        let start = (0..self.imm).map(count).sum();
        start..start + count(self.imm)
    }
}

fn select(lane: &[&Scalar]) -> Scalar {
    let (condition, chosen, other) =
        if lane[0].is_true() { (lane[0], lane[1], lane[2]) } else { (lane[0], lane[2], lane[1]) };
    let result = chosen.clone().poison_if(condition.is_poison);
    if condition.is_open() { result.or_else(other).poison_if(other.is_poison) } else { result }
}
