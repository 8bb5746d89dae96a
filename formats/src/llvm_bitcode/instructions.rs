//! The records of the instructions that only compute a value.

use comber_core::{FloatPredicate, Function, IntPredicate, Opcode, Result, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::Reader;
use super::codes::{CASTS, binary_opcode, constant, flags_of, function};
use super::constants::Constant;
use super::record::{Operands, unknown};
use crate::llvm::instructions::shuffle_lane;

/// Float predicates count from zero and integer ones from here, each in the order of its `ALL`.
const FIRST_INT_PREDICATE: u64 = 32;

impl Reader<'_> {
    pub(super) fn binary(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let pair = self.operand_pair(operands)?;
        let opcode = binary_opcode(operands, self.ir.function.ty(pair[0]))?;
        self.ir.binary(opcode, pair, 0, flags_of(opcode, operands.next_or_zero()))
    }

    pub(super) fn cast(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let (operand, to) = (self.operand(operands)?, self.ty(operands.next()?)?);
        let opcode = operands.choice(CASTS, "cast")?;
        self.ir.cast(opcode, operand, to, flags_of(opcode, operands.next_or_zero()))
    }

    pub(super) fn unary(&mut self, code: u64, operands: &mut Operands<'_>) -> Result<Value> {
        let operand = self.operand(operands)?;
        let opcode = match code {
            function::FREEZE => Opcode::Freeze,
            _ => operands.choice(&[Opcode::FNeg], "unary operation")?,
        };
        self.ir.unary(opcode, operand, flags_of(opcode, operands.next_or_zero()))
    }

    /// From the predicate on.
    pub(super) fn compare(&mut self, pair: [Value; 2], operands: &mut Operands<'_>) -> Result<Value> {
        let number = operands.next()?;
        let (opcode, predicate) = match number.checked_sub(FIRST_INT_PREDICATE) {
            Some(index) => (Opcode::ICmp, IntPredicate::ALL.get(index as usize).map(|(it, _)| it.to_imm())),
            None => (Opcode::FCmp, FloatPredicate::ALL.get(number as usize).map(|(it, _)| it.to_imm())),
        };
        let predicate = predicate.ok_or_else(|| unknown(operands.position, "predicate", number))?;
        self.ir.binary(opcode, pair, predicate, flags_of(opcode, operands.next_or_zero()))
    }

    pub(super) fn select(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let (pair, condition) = (self.operand_pair(operands)?, self.operand(operands)?);
        self.ir.select(condition, pair, flags_of(Opcode::Select, operands.next_or_zero()))
    }

    pub(super) fn element_access(&mut self, code: u64, operands: &mut Operands<'_>) -> Result<Value> {
        let (vector, mut element) = (self.operand(operands)?, None);
        if code == function::INSERT_ELEMENT {
            element = Some(self.operand_of_type(operands, self.ir.function.ty(vector).element())?);
        }
        let index = self.operand(operands)?;
        self.ir.element_access(vector, element, index)
    }

    /// `mask` is the number of a constant, which gets no row.
    pub(super) fn shuffle(&mut self, pair: [Value; 2], mask: u64) -> Result<Value> {
        let mask = self.constant_numbered(mask).ok_or_else(|| self.malformed("a shuffle's mask is no constant"))?;
        let (source, ty, place) = (self.ir.function.ty(pair[0]), self.ty(mask.ty)?, self.ir.statement);
        self.ir.check_shuffle_types(source, ty)?;
        self.charge(ty.lanes() as usize)?;
        let mut lanes: SmallVec<[u32; 16]> = smallvec![0; ty.lanes() as usize];
        if mask.is_data() || mask.code() == constant::AGGREGATE {
            self.check_member_count(ty, self.constants.operands(mask).rest.len())?;
            for (index, lane) in lanes.iter_mut().enumerate() {
                let number = self.constants.operands(mask).rest[index];
                *lane = match mask.is_data() {
                    true => shuffle_lane(Some(number), source, place)?,
                    false => self.mask_lane(self.constant_numbered(number), source)?,
                };
            }
        } else {
            lanes.fill(self.mask_lane(Some(mask), source)?);
        }
        Ok(self.ir.shuffle(pair, &lanes))
    }

    /// One lane of a shuffle's mask, or a mask whose lanes are all alike.
    fn mask_lane(&self, lane: Option<Constant>, source: Type) -> Result<u32> {
        if lane.is_some_and(|lane| matches!(lane.code(), constant::UNDEF | constant::POISON)) {
            return Ok(Function::POISON_LANE);
        }
        shuffle_lane(lane.and_then(|lane| self.constants.number(lane, Type::I32)), source, self.ir.statement)
    }

    pub(super) fn member_access(&mut self, code: u64, operands: &mut Operands<'_>) -> Result<Value> {
        let aggregate = self.operand(operands)?;
        let member = if code == function::INSERT_VALUE { Some(self.operand(operands)?) } else { None };
        let path: SmallVec<[u32; 4]> = operands.rest.iter().map(|&it| u32::try_from(it).unwrap_or(u32::MAX)).collect();
        match member {
            Some(member) => self.ir.insert_value(aggregate, member, &path, operands.position),
            None => self.ir.extract_value(aggregate, &path, operands.position),
        }
    }
}
