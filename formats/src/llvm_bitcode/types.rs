//! The type table. With typed pointers an entry may name a later one, so each is interpreted when it is first needed.

use comber_core::{Aggregate, Error, Result, Type};
use smallvec::SmallVec;

use super::codes::ty;
use super::record::{Kept, Pool, Record, unknown};
use super::{Reader, address_space};
use crate::llvm::Emitter;

#[derive(Default)]
pub struct Types {
    records: Vec<Kept>,
    pool: Pool,
    /// Void for an entry that is yet to be interpreted.
    known: Vec<Type>,
}

pub struct FunctionType {
    pub result: Type,
    /// The numbers of their types.
    pub params: SmallVec<[u64; 8]>,
    pub is_variadic: bool,
}

impl Types {
    fn code(&self, number: u64) -> Option<u64> {
        self.records.get(number as usize).map(|record| record.code.into())
    }

    pub fn is_metadata(&self, number: u64) -> bool {
        self.code(number) == Some(ty::METADATA)
    }
}

impl Reader<'_> {
    pub(super) fn type_record(&mut self, record: &Record<'_>) -> Result<()> {
        if !matches!(record.code(), ty::COUNT | ty::NAME) {
            self.types.records.push(self.types.pool.keep(record));
            self.types.known.push(Type::VOID);
        }
        Ok(())
    }

    /// The type of a value.
    #[inline(always)]
    pub(super) fn ty(&mut self, number: u64) -> Result<Type> {
        match self.types.known.get(number as usize) {
            Some(&ty) if ty != Type::VOID => Ok(ty),
            _ => self.new_type(number),
        }
    }

    #[inline(never)]
    fn new_type(&mut self, number: u64) -> Result<Type> {
        let record = self.types.records.get(number as usize);
        let record = *record.ok_or_else(|| self.malformed("a type is not defined"))?;
        let ty = self.interpret_type(record)?;
        self.types.known[number as usize] = ty;
        Ok(ty)
    }

    fn interpret_type(&mut self, record: Kept) -> Result<Type> {
        let (mut operands, place) = (self.types.pool.operands(record), self.ir.statement);
        match record.code.into() {
            ty::INTEGER => Emitter::integer_type(operands.next()?, place),
            ty::HALF => Ok(Type::F16),
            ty::BFLOAT => Ok(Type::BF16),
            ty::FLOAT => Ok(Type::F32),
            ty::DOUBLE => Ok(Type::F64),
            ty::POINTER => address_space(operands.next()?, place).map(Type::pointer),
            ty::TYPED_POINTER => {
                let _pointee = operands.next()?;
                address_space(operands.next_or_zero(), place).map(Type::pointer)
            }
            ty::VECTOR => {
                let [lanes, element] = operands.array()?;
                if operands.next_or_zero() != 0 {
                    return Err(self.ir.error("scalable vectors are not supported"));
                }
                Emitter::vector_type(self.nested(|reader| reader.ty(element))?, lanes, place)
            }
            ty::ARRAY => {
                let [length, element] = operands.array()?;
                let element = self.nested(|reader| reader.ty(element))?;
                self.ir.intern(Aggregate::Array { element, length })
            }
            ty::STRUCT | ty::NAMED_STRUCT | ty::OPAQUE => {
                let (packed, fields) = (operands.next()? != 0, operands.rest.to_vec());
                self.charge(fields.len())?;
                let fields = self.nested(|reader| fields.iter().map(|&field| reader.ty(field)).collect())?;
                self.ir.intern(Aggregate::Struct { fields, packed })
            }
            code => Err(self.refuse_type(code)),
        }
    }

    #[cold]
    fn refuse_type(&self, code: u64) -> Error {
        let name = match code {
            ty::VOID | ty::FUNCTION => return self.malformed("a value has a type that no value can have"),
            ty::LABEL => "label",
            ty::METADATA => "metadata",
            ty::TOKEN => "token",
            ty::TARGET => "target",
            ty::FP128 => "fp128",
            ty::PPC_FP128 => "ppc_fp128",
            ty::X86_FP80 => "x86_fp80",
            ty::X86_MMX => "x86_mmx",
            ty::X86_AMX => "x86_amx",
            _ => return unknown(self.ir.statement, "type", code),
        };
        self.unsupported(&format!("the type `{name}`"))
    }

    pub(super) fn function_type(&mut self, number: u64) -> Result<FunctionType> {
        if self.types.code(number) != Some(ty::FUNCTION) {
            return Err(self.malformed("a function does not have the type of one"));
        }
        let mut operands = self.types.pool.operands(self.types.records[number as usize]);
        let [is_variadic, result] = operands.array()?;
        let params = SmallVec::from_slice(operands.rest);
        self.charge(params.len())?;
        let result = if self.types.code(result) == Some(ty::VOID) { Type::VOID } else { self.ty(result)? };
        Ok(FunctionType { result, params, is_variadic: is_variadic != 0 })
    }
}
