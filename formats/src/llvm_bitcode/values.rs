//! The values of a body, and operands.
//!
//! An operand says how many values back it is. One that lies ahead comes with its type, and gets a stand-in row
//! that its definition replaces.

use comber_core::{Block, Result, Type, Value};

use super::Reader;
use super::record::Operands;

#[derive(Clone, Copy)]
pub struct Instruction {
    /// [`Value::NONE`] if it was dropped, or folded to an older value.
    pub row: Value,
    /// The number of its result, or else of the next one.
    pub number: u32,
}

#[derive(Default)]
pub struct Locals {
    /// The number of the first parameter.
    pub first: u32,
    /// The number that the next result gets.
    pub next: u32,
    /// Each value from the first parameter on. [`Value::NONE`] is a constant that has no row yet.
    pub rows: Vec<Value>,
    /// The body has room for no more values than this.
    pub limit: usize,
    pub instructions: Vec<Instruction>,
}

/// An operand that is yet to be given a row.
#[derive(Clone, Copy)]
pub struct Operand {
    pub number: u32,
    /// `None` where the value itself says.
    pub ty: Option<Type>,
}

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn relative_number(&self, operands: &mut Operands<'_>) -> Result<u32> {
        operands.next().map(|distance| self.locals.next.wrapping_sub(distance as u32))
    }

    /// An operand whose type the instruction does not imply.
    #[inline(always)]
    pub(super) fn pending_operand(&mut self, operands: &mut Operands<'_>) -> Result<Operand> {
        let number = self.relative_number(operands)?;
        let ty = if number >= self.locals.next { Some(self.ty(operands.next()?)?) } else { None };
        Ok(Operand { number, ty })
    }

    #[inline]
    pub(super) fn operand(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let operand = self.pending_operand(operands)?;
        self.use_value(operand)
    }

    #[inline]
    pub(super) fn operand_of_type(&mut self, operands: &mut Operands<'_>, ty: Type) -> Result<Value> {
        let number = self.relative_number(operands)?;
        self.use_value(Operand { number, ty: Some(ty) })
    }

    /// An operand, and a second of the same type.
    #[inline]
    pub(super) fn operand_pair(&mut self, operands: &mut Operands<'_>) -> Result<[Value; 2]> {
        let first = self.operand(operands)?;
        Ok([first, self.operand_of_type(operands, self.ir.function.ty(first))?])
    }

    /// The row of a value that the current block uses.
    #[inline(always)]
    pub(super) fn use_value(&mut self, operand: Operand) -> Result<Value> {
        let value = self.value(operand)?;
        self.ir.claim_use(value, self.ir.statement);
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn value(&mut self, operand: Operand) -> Result<Value> {
        let value = match self.locals.rows.get(operand.number.wrapping_sub(self.locals.first) as usize) {
            Some(&value) if value != Value::NONE => value,
            _ => self.new_value(operand)?,
        };
        operand.ty.map_or(Ok(value), |ty| self.expect_type(value, ty))
    }

    #[inline(never)]
    fn new_value(&mut self, Operand { number, ty }: Operand) -> Result<Value> {
        let Some(index) = number.checked_sub(self.locals.first).map(|index| index as usize) else {
            return self.constant(number.into());
        };
        if number < self.locals.next {
            let value = self.constant(number.into())?;
            if self.ir.function.opcode(value).is_constant() {
                self.locals.rows[index] = value;
            }
            return Ok(value);
        }
        let ty = ty.filter(|_| index < self.locals.limit).ok_or_else(|| self.malformed("a value is not defined"))?;
        self.locals.rows.resize(self.locals.rows.len().max(index + 1), Value::NONE);
        self.locals.rows[index] = self.ir.stand_in(ty, self.ir.statement);
        Ok(self.locals.rows[index])
    }

    #[inline(always)]
    pub(super) fn expect_type(&self, value: Value, wanted: Type) -> Result<Value> {
        let found = self.ir.function.ty(value);
        if found == wanted { Ok(value) } else { Err(self.ir.mismatch(self.ir.statement, wanted, found)) }
    }

    /// Gives a result the next number.
    #[inline(always)]
    pub(super) fn define_value(&mut self, value: Value) -> Result<()> {
        let index = (self.locals.next - self.locals.first) as usize;
        self.locals.next += 1;
        match self.locals.rows.get_mut(index).map(|row| std::mem::replace(row, value)) {
            None => self.locals.rows.push(value),
            Some(Value::NONE) => {}
            Some(stand_in) => {
                self.expect_type(value, self.ir.function.ty(stand_in))?;
                self.ir.replace_stand_in(stand_in, value);
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn block_operand(&self, operands: &mut Operands<'_>) -> Result<Block> {
        match operands.next()? {
            number if number < self.ir.function.block_count() as u64 => Ok(Block(number as u32)),
            _ => Err(self.malformed("a block is not defined")),
        }
    }
}
