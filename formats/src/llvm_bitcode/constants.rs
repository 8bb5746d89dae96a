//! The tables of constants, and constants as operands.
//!
//! The module's constants are numbered after its symbols. A body adds its parameters and its own constants. A
//! constant gets a row only when it is used, so a body has the rows that its text would give it.

use comber_core::{Aggregate, Result, Type, Value, low_bits};
use smallvec::SmallVec;

use super::Reader;
use super::codes::constant;
use super::record::{Kept, Operands, Pool, Record, signed};
use super::stream::Extent;

#[derive(Clone, Copy)]
pub struct Constant {
    /// The number of a type.
    pub ty: u64,
    pub record: Kept,
}

impl Constant {
    pub fn code(&self) -> u64 {
        self.record.code.into()
    }

    /// Whether it lists the bits of each element of an array or vector.
    pub fn is_data(&self) -> bool {
        matches!(self.code(), constant::DATA | constant::STRING | constant::C_STRING)
    }
}

#[derive(Default)]
pub struct Constants {
    all: Vec<Constant>,
    pool: Pool,
    /// How much of the table and of the pool is the module's.
    module_lengths: (usize, usize),
}

impl Constants {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn end_module(&mut self) {
        self.module_lengths = (self.all.len(), self.pool.0.len());
    }

    /// Forgets the last body's constants, and leaves a gap for the parameters. Gives the count of the module's.
    pub fn begin_body(&mut self, param_count: usize) -> usize {
        let (count, pool_length) = self.module_lengths;
        self.pool.0.truncate(pool_length);
        self.all.truncate(count);
        self.all.resize(count + param_count, Constant { ty: u64::MAX, record: Kept::NONE });
        count
    }

    #[inline]
    pub fn operands(&self, constant: Constant) -> Operands<'_> {
        self.pool.operands(constant.record)
    }

    /// The bits of a constant, if it is a scalar number of at most 64 bits.
    #[inline]
    pub fn number(&self, constant: Constant, ty: Type) -> Option<u64> {
        let bits = match (constant.code(), self.operands(constant).rest) {
            _ if ty.is_vector() || ty.bits() > u64::BITS => return None,
            (constant::NULL, _) if ty.is_int() || ty.is_float() => 0,
            (constant::INTEGER, &[number]) if ty.is_int() => signed(number) as u64,
            (constant::FLOAT, &[bits]) if ty.is_float() => bits,
            _ => return None,
        };
        Some(bits & low_bits(ty.bits()))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn constant_table(&mut self, extent: Extent, record: &mut Record<'a>) -> Result<()> {
        let mut ty = None;
        self.each_record(extent, record, |reader, record| {
            if record.code() == constant::SET_TYPE {
                ty = Some(record.operands().next()?);
                return Ok(());
            }
            let ty = ty.ok_or_else(|| reader.malformed("a constant has no type"))?;
            reader.constants.all.push(Constant { ty, record: reader.constants.pool.keep(record) });
            Ok(())
        })
    }

    /// `None` for a symbol, and for a number beyond the constants.
    #[inline]
    pub(super) fn constant_numbered(&self, number: u64) -> Option<Constant> {
        self.constants.all.get((number as usize).checked_sub(self.symbols.all.len())?).copied()
    }

    /// The type and bits of a value that is a scalar number, without making a row for it.
    #[inline]
    pub(super) fn literal(&mut self, number: u64) -> Option<(Type, u64)> {
        let constant = self.constant_numbered(number)?;
        let ty = self.ty(constant.ty).ok()?;
        Some((ty, self.constants.number(constant, ty)?))
    }

    /// A symbol or a constant. An expression becomes instructions at the end of the current block.
    pub(super) fn constant(&mut self, number: u64) -> Result<Value> {
        if number < self.symbols.all.len() as u64 {
            return self.symbol_address(number as usize);
        }
        let constant = self.constant_numbered(number).ok_or_else(|| self.malformed("a constant is not defined"))?;
        let ty = self.ty(constant.ty)?;
        if let Some(bits) = self.constants.number(constant, ty) {
            return Ok(self.ir.function.make_constant(ty, bits));
        }
        let value = self.nested(|reader| reader.compound_constant(constant, ty))?;
        self.expect_type(value, ty)
    }

    pub(super) fn constant_of_type(&mut self, number: u64, ty: Type) -> Result<Value> {
        let value = self.constant(number)?;
        self.expect_type(value, ty)
    }

    fn compound_constant(&mut self, constant: Constant, ty: Type) -> Result<Value> {
        let numbers = SmallVec::<[u64; 16]>::from_slice(self.constants.operands(constant).rest);
        self.charge(numbers.len())?;
        let function = &mut self.ir.function;
        match (constant.code(), &numbers[..]) {
            (constant::NULL, _) => Ok(function.make_constant(ty, 0)),
            (constant::UNDEF, _) => Ok(function.make_undef(ty)),
            (constant::POISON, _) => Ok(function.make_poison(ty)),
            (constant::INTEGER, &[number]) if ty.is_int() => Ok(function.make_int(ty, signed(number))),
            (constant::FLOAT, &[bits]) if ty.is_float() => Ok(function.make_constant(ty, bits)),
            (constant::WIDE_INTEGER, _) if ty.is_int() => Ok(self.wide_integer(ty, &numbers)),
            (constant::AGGREGATE, _) => self.aggregate(ty, &numbers),
            _ if constant.is_data() => {
                let (element, count) = (self.data_element(constant, ty)?, self.ir.member_count(ty) as usize);
                let all_bits = numbers.iter().chain(&[0]).take(count);
                let members: SmallVec<[Value; 16]> =
                    all_bits.map(|&bits| self.ir.function.make_constant(element, bits)).collect();
                Ok(self.ir.member_list(ty, &members))
            }
            (code, rest) => self.constant_expression(code, ty, Operands { rest, position: constant.record.position }),
        }
    }

    fn wide_integer(&mut self, ty: Type, numbers: &[u64]) -> Value {
        let halves = |&number: &u64| [signed(number) as u32, (signed(number) >> 32) as u32];
        let words: SmallVec<[u32; 8]> = numbers.iter().flat_map(halves).collect();
        let element = self.ir.function.make_wide_constant(ty.element(), &words);
        if ty.is_vector() { self.ir.splat(element, ty.lanes()) } else { element }
    }

    fn aggregate(&mut self, ty: Type, numbers: &[u64]) -> Result<Value> {
        self.check_member_count(ty, numbers.len())?;
        let mut members = SmallVec::<[Value; 16]>::new();
        for (index, &number) in (0..).zip(numbers) {
            members.push(self.constant_of_type(number, self.ir.member_place(ty, index).0)?);
        }
        Ok(self.ir.member_list(ty, &members))
    }

    pub(super) fn check_member_count(&self, ty: Type, count: usize) -> Result<()> {
        if (ty.is_vector() || ty.is_aggregate()) && self.ir.member_count(ty) == count as u64 {
            return Ok(());
        }
        Err(self.malformed(&format!("a constant {} has {count} members", self.ir.show(ty))))
    }

    /// The type of the elements that a constant lists, once it is seen that they make a `ty`. A C string leaves
    /// out its last.
    pub(super) fn data_element(&self, constant: Constant, ty: Type) -> Result<Type> {
        let listed = self.constants.operands(constant).rest.len();
        self.check_member_count(ty, listed + usize::from(constant.code() == constant::C_STRING))?;
        let element = match self.ir.globals.types.aggregate(ty) {
            Some(&Aggregate::Array { element, .. }) => element,
            _ => ty.element(),
        };
        if (element.is_int() || element.is_float()) && !element.is_vector() && element.bits() <= u64::BITS {
            return Ok(element);
        }
        Err(self.malformed(&format!("a list of numbers is no {}", self.ir.show(ty))))
    }
}
