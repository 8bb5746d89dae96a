//! Variable arguments, as LLVM passes them on this target.
//!
//! The caller lays them out on its stack, each at a multiple of four bytes, and passes their flat address after the
//! fixed ones. A `va_list` is such an address.

use comber_core::{Access, AddressSpace, Result, Type, Value};

use super::Lowering;

pub const LIST: Type = Type::pointer(AddressSpace::FLAT);
const SLOT: Access = Access::aligned(4);

impl Lowering<'_> {
    /// Stores a call's arguments from the operand `first` on, and gives their address.
    pub(super) fn store_variable_arguments(&mut self, call: Value, first: usize) -> Value {
        let types = &self.context.globals.types;
        let slot_bytes = |argument| types.size(self.source.ty(argument)).next_multiple_of(SLOT.align.into());
        let arguments = self.source.operands(call).skip(first);
        let area = self.stack_object(arguments.clone().map(slot_bytes).sum::<u64>().max(1), SLOT.align);
        let mut offset = 0;
        for argument in arguments {
            let (ty, address) = (self.source.ty(argument), self.out.within(area, offset));
            let parts = self.resting(argument);
            self.store(ty, address, parts, SLOT);
            offset += types.size(ty).next_multiple_of(SLOT.align.into());
        }
        self.out.cast_address_space(area, AddressSpace::FLAT, false)
    }

    /// `va_start`, and `va_copy`, whose second operand is the list to copy.
    pub(super) fn lower_list_start(&mut self, inst: Value) -> Result<()> {
        let next = match self.source.operands(inst).nth(1) {
            Some(original) => {
                let original = self.address(original)?;
                self.out.load(LIST, original, SLOT)
            }
            None => {
                self.variable_arguments.ok_or_else(|| self.unsupported("llvm.va_start without variable arguments"))?
            }
        };
        let list = self.writable_address(self.source.operand(inst, 0))?;
        self.out.store(list, next, SLOT);
        Ok(())
    }
}
