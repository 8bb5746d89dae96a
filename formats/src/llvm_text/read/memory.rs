//! The syntax of the instructions that make addresses and access memory.

use comber_core::{Access, AccessFlags, AddressSpace, AtomicOp, Flags, Ordering, Result, Value, sign_extend};

use super::Reader;
use crate::llvm::memory::{DEFAULT_ALIGN, Index, MAX_ALIGN, set_scope};

impl Reader<'_> {
    #[inline(never)]
    pub(super) fn gep(&mut self, flags: Flags) -> Result<Value> {
        let ty = self.ty()?;
        self.text.expect(b',')?;
        let (base, _) = self.operand()?;
        let mut address = self.ir.begin_address(ty, base, flags)?;
        while self.text.has_more_operands() {
            if self.text.peek_at(1) == b'n' {
                self.text.eat_word("inrange");
            }
            let start = self.text.position();
            let index_ty = self.ty()?;
            let index = match if index_ty.is_int() { self.text.literal(index_ty)? } else { None } {
                Some(bits) => Index::Literal(sign_extend(bits, index_ty.bits())),
                None => Index::Value(self.value(index_ty)?),
            };
            self.ir.index_address(&mut address, index, start)?;
        }
        Ok(self.ir.finish_address(&mut address))
    }

    pub(super) fn alloca(&mut self) -> Result<Value> {
        let _ = self.text.eat_word("inalloca") | self.text.eat_word("swifterror");
        let ty = self.ty()?;
        let (mut align, mut space, mut count) = (DEFAULT_ALIGN, AddressSpace::FLAT, None);
        while self.text.has_more_operands() {
            if self.text.eat_word("align") {
                align = self.alignment()?;
            } else if self.text.peek() == b'a' {
                space = self.address_space()?;
            } else {
                count = Some(self.operand()?.0);
            }
        }
        self.ir.alloca(ty, count, align, space)
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let start = self.text;
        let align: u64 = if self.text.peek() == b'(' { self.text.enclosed_number()? } else { self.text.number()? };
        if align.is_power_of_two() { Ok(align.min(MAX_ALIGN) as u32) } else { Err(start.expected("a power of two")) }
    }

    /// A plain or volatile access whose alignment is yet to be read.
    fn volatility(&mut self) -> Access {
        let flags = if self.text.eat_word("volatile") { AccessFlags::VOLATILE } else { AccessFlags::empty() };
        Access { flags, ..Access::aligned(DEFAULT_ALIGN) }
    }

    /// An optional `syncscope`, and an ordering.
    fn atomicity(&mut self, access: &mut Access) -> Result<()> {
        if self.text.eat_word("syncscope") {
            self.text.expect(b'(')?;
            let start = self.text.position();
            set_scope(access, &self.text.string()?, start)?;
            self.text.expect(b')')?;
        }
        access.ordering = self.ordering()?;
        Ok(())
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.text.eat_keyword(Ordering::ALL).ok_or_else(|| self.text.expected("an ordering such as `monotonic`"))
    }

    /// Reads what follows the operands of an access.
    #[inline]
    fn finish_access(&mut self, mut access: Access, is_atomic: bool) -> Result<Access> {
        if is_atomic {
            self.atomicity(&mut access)?;
        }
        if self.text.has_more_operands() {
            self.text.expect_word("align")?;
            access.align = self.alignment()?;
        }
        Ok(access)
    }

    pub(super) fn load(&mut self) -> Result<Value> {
        let is_atomic = self.text.eat_word("atomic");
        let access = self.volatility();
        let ty = self.ty()?;
        self.text.expect(b',')?;
        let (address, _) = self.operand()?;
        let access = self.finish_access(access, is_atomic)?;
        self.ir.load(ty, address, access)
    }

    pub(super) fn store(&mut self) -> Result<Value> {
        let is_atomic = self.text.eat_word("atomic");
        let access = self.volatility();
        let (value, _) = self.operand()?;
        self.text.expect(b',')?;
        let (address, _) = self.operand()?;
        let access = self.finish_access(access, is_atomic)?;
        self.ir.store(address, value, access)
    }

    pub(super) fn atomic_rmw(&mut self) -> Result<Value> {
        let mut access = self.volatility();
        access.op = self.text.eat_keyword(AtomicOp::ALL).ok_or_else(|| self.text.expected("an atomic operation"))?;
        let (address, _) = self.operand()?;
        self.text.expect(b',')?;
        let (value, _) = self.operand()?;
        let access = self.finish_access(access, true)?;
        self.ir.atomic_rmw(address, value, access)
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Value> {
        self.text.eat_word("weak");
        let mut access = self.volatility();
        let (address, _) = self.operand()?;
        self.text.expect(b',')?;
        let (expected, ty) = self.operand()?;
        self.text.expect(b',')?;
        let new = self.operand_of_type(ty)?;
        self.atomicity(&mut access)?;
        let on_failure = self.ordering()?;
        let access = self.finish_access(access, false)?;
        self.ir.compare_exchange([address, expected, new], access, on_failure)
    }

    pub(super) fn fence(&mut self) -> Result<Value> {
        let mut access = Access::aligned(1);
        self.atomicity(&mut access)?;
        self.ir.fence(access)
    }
}
