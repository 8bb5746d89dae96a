//! Constant expressions, in each encoding that they have had. Their operands are numbered from the module's start.

use comber_core::{Flags, Opcode, Result, Type, Value, sign_extend};

use super::Reader;
use super::codes::{CASTS, binary_opcode, constant, flags_of};
use super::record::{Operands, unknown};
use crate::llvm::memory::Index;

impl Reader<'_> {
    /// The caller checks that the result is a `ty`.
    pub(super) fn constant_expression(&mut self, code: u64, ty: Type, mut operands: Operands<'_>) -> Result<Value> {
        use constant::*;
        let operands = &mut operands;
        match code {
            CAST => {
                let opcode = operands.choice(CASTS, "cast")?;
                let operand = self.typed_constant(operands)?;
                self.ir.cast(opcode, operand, ty, Flags::empty())
            }
            GEP | IN_RANGE_GEP | OLD_GEP | OLD_IN_BOUNDS_GEP | OLD_IN_RANGE_GEP => self.constant_gep(code, operands),
            BINARY => {
                let opcode = binary_opcode(operands, ty)?;
                let pair = self.constant_pair(operands, ty)?;
                self.ir.binary(opcode, pair, 0, flags_of(opcode, operands.next_or_zero()))
            }
            UNARY => {
                let opcode = operands.choice(&[Opcode::FNeg], "unary operation")?;
                let operand = self.constant(operands.next()?)?;
                self.ir.unary(opcode, operand, Flags::empty())
            }
            COMPARE => {
                let compared = self.ty(operands.next()?)?;
                let pair = self.constant_pair(operands, compared)?;
                self.compare(pair, operands)
            }
            SELECT => {
                let condition = self.constant(operands.next()?)?;
                let pair = self.constant_pair(operands, ty)?;
                self.ir.select(condition, pair, Flags::empty())
            }
            EXTRACT_ELEMENT => {
                let (vector, index) = (self.typed_constant(operands)?, self.typed_constant(operands)?);
                self.ir.element_access(vector, None, index)
            }
            INSERT_ELEMENT => {
                let vector = self.constant_of_type(operands.next()?, ty)?;
                let element = self.constant_of_type(operands.next()?, ty.element())?;
                let index = self.typed_constant(operands)?;
                self.ir.element_access(vector, Some(element), index)
            }
            SHUFFLE | RESIZING_SHUFFLE => {
                let source = if code == SHUFFLE { ty } else { self.ty(operands.next()?)? };
                let pair = self.constant_pair(operands, source)?;
                self.shuffle(pair, operands.next()?)
            }
            DSO_LOCAL_EQUIVALENT | NO_CFI => self.typed_constant(operands),
            BLOCK_ADDRESS => Err(self.unsupported("`blockaddress`")),
            INLINE_ASM => Err(self.malformed("inline assembly can only be called")),
            INTEGER | WIDE_INTEGER | FLOAT => Err(self.malformed(&format!("a number is no {}", self.ir.show(ty)))),
            _ => Err(unknown(operands.position, "constant", code)),
        }
    }

    /// A constant knows its own type, so the one before it adds nothing.
    fn typed_constant(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let [_, number] = operands.array()?;
        self.constant(number)
    }

    fn constant_pair(&mut self, operands: &mut Operands<'_>, ty: Type) -> Result<[Value; 2]> {
        let [first, second] = operands.array()?;
        Ok([self.constant_of_type(first, ty)?, self.constant_of_type(second, ty)?])
    }

    fn constant_gep(&mut self, code: u64, operands: &mut Operands<'_>) -> Result<Value> {
        const IN_BOUNDS: u64 = 1;
        let pointee = self.ty(operands.next()?)?;
        let flags = match code {
            constant::OLD_GEP => 0,
            constant::OLD_IN_BOUNDS_GEP => IN_BOUNDS,
            constant::OLD_IN_RANGE_GEP => operands.next()? & IN_BOUNDS,
            _ => operands.next()?,
        };
        if code == constant::IN_RANGE_GEP {
            let width = operands.next()?;
            operands.range(width)?;
        }
        let base = self.typed_constant(operands)?;
        let mut address = self.ir.begin_address(pointee, base, flags_of(Opcode::Gep, flags))?;
        while !operands.is_empty() {
            let [_, number] = operands.array()?;
            let index = self.literal_index(number).map_or_else(|| self.constant(number).map(Index::Value), Ok)?;
            self.ir.index_address(&mut address, index, self.ir.statement)?;
        }
        Ok(self.ir.finish_address(&mut address))
    }

    #[inline]
    pub(super) fn literal_index(&mut self, number: u64) -> Option<Index> {
        let (ty, bits) = self.literal(number).filter(|(ty, _)| ty.is_int())?;
        Some(Index::Literal(sign_extend(bits, ty.bits())))
    }
}
