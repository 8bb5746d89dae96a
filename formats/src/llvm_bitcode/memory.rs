//! The records of the instructions that make addresses and access memory.

use comber_core::{Access, AccessFlags, Opcode, Ordering, Result, Value};

use super::codes::{ATOMIC_OPS, flags_of};
use super::record::Operands;
use super::values::Operand;
use super::{Reader, address_space};
use crate::llvm::memory::{DEFAULT_ALIGN, Index, MAX_ALIGN, set_scope};

/// An alignment is written as one more than its logarithm, or as zero.
#[inline]
pub fn alignment(encoded: u64) -> u32 {
    encoded.checked_sub(1).map_or(DEFAULT_ALIGN, |logarithm| 1 << logarithm.min(MAX_ALIGN.ilog2().into()))
}

#[inline]
fn plain_access(encoded_align: u64, is_volatile: u64) -> Access {
    let flags = if is_volatile != 0 { AccessFlags::VOLATILE } else { AccessFlags::empty() };
    Access { flags, ..Access::aligned(alignment(encoded_align)) }
}

fn ordering(operands: &mut Operands<'_>) -> Result<Ordering> {
    operands.choice(Ordering::ALL, "ordering").map(|(ordering, _)| ordering)
}

impl Reader<'_> {
    pub(super) fn gep(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let [flags, pointee] = operands.array()?;
        let (pointee, base) = (self.ty(pointee)?, self.operand(operands)?);
        let mut address = self.ir.begin_address(pointee, base, flags_of(Opcode::Gep, flags))?;
        while !operands.is_empty() {
            let operand = self.pending_operand(operands)?;
            let index = match self.literal_index(operand.number.into()) {
                Some(literal) => literal,
                None => Index::Value(self.use_value(operand)?),
            };
            self.ir.index_address(&mut address, index, operands.position)?;
        }
        Ok(self.ir.finish_address(&mut address))
    }

    pub(super) fn alloca(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        // The alignment's bits lie on both sides of three flags.
        const LOW_BITS: u64 = 0x1f;
        const HIGH_BITS: u64 = 0x700;
        let [ty, count_ty, count, packed] = operands.array()?;
        let count = match self.literal(count) {
            Some((_, 1)) => None,
            _ => self
                .ty(count_ty)
                .and_then(|ty| self.use_value(Operand { number: count as u32, ty: Some(ty) }))
                .map(Some)?,
        };
        let space = match operands.rest {
            [space, ..] => address_space(*space, operands.position)?,
            [] => self.alloca_space,
        };
        let ty = self.ty(ty)?;
        self.ir.alloca(ty, count, alignment(packed & LOW_BITS | (packed & HIGH_BITS) >> 3), space)
    }

    /// An ordering and a scope.
    fn atomicity(&self, mut access: Access, operands: &mut Operands<'_>) -> Result<Access> {
        access.ordering = ordering(operands)?;
        let name = self.sync_scopes.get(operands.next()? as usize);
        set_scope(&mut access, name.ok_or_else(|| self.malformed("a `syncscope` has no name"))?, operands.position)?;
        Ok(access)
    }

    /// What follows the operands of a load or a store.
    #[inline]
    fn access(&self, operands: &mut Operands<'_>, is_atomic: bool) -> Result<Access> {
        let [align, is_volatile] = operands.array()?;
        let access = plain_access(align, is_volatile);
        if is_atomic { self.atomicity(access, operands) } else { Ok(access) }
    }

    pub(super) fn load(&mut self, operands: &mut Operands<'_>, is_atomic: bool) -> Result<Value> {
        let (address, ty) = (self.operand(operands)?, self.ty(operands.next()?)?);
        self.ir.load(ty, address, self.access(operands, is_atomic)?)
    }

    pub(super) fn store(&mut self, operands: &mut Operands<'_>, is_atomic: bool) -> Result<Value> {
        // The value gets its rows first, as in the text.
        let (address, value) = (self.pending_operand(operands)?, self.operand(operands)?);
        let address = self.use_value(address)?;
        self.ir.store(address, value, self.access(operands, is_atomic)?)
    }

    pub(super) fn atomic_rmw(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let (address, value) = (self.operand(operands)?, self.operand(operands)?);
        let op = operands.choice(ATOMIC_OPS, "atomic operation")?;
        let access = self.atomicity(plain_access(0, operands.next()?), operands)?;
        self.ir.atomic_rmw(address, value, Access { op, align: alignment(operands.next_or_zero()), ..access })
    }

    pub(super) fn compare_exchange(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        let (address, [expected, new]) = (self.operand(operands)?, self.operand_pair(operands)?);
        let access = self.atomicity(plain_access(0, operands.next()?), operands)?;
        let (on_failure, _is_weak) = (ordering(operands)?, operands.next_or_zero());
        let access = Access { align: alignment(operands.next_or_zero()), ..access };
        self.ir.compare_exchange([address, expected, new], access, on_failure)
    }

    pub(super) fn fence(&mut self, operands: &mut Operands<'_>) -> Result<Value> {
        self.ir.fence(self.atomicity(Access::aligned(1), operands)?)
    }
}
