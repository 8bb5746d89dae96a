//! The addresses of globals, and where they are computed.

use comber_core::{Block, GlobalId, Opcode, Value, Visibility};

use super::Selector;
use super::value::{Part, Val};
use crate::abi::Platform;
use crate::codegen::mir::Constraints;
use crate::isa::{MachineInst, Op};
use crate::listing::SymbolReference;

/// This many addresses are simply held in scalar registers from the start.
const FEW_ADDRESSES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Users {
    None,
    Within(Block),
    Anywhere,
}

impl Selector<'_, '_> {
    /// Computes addresses on entry. Where there are many, those that one block needs are left to their first user.
    pub(super) fn load_shared_addresses(&mut self) {
        let function = self.function;
        let constants = function.values().take_while(|&value| !function.opcode(value).is_instruction());
        let addresses = constants.filter_map(|value| Some((value, function.global(value)?)));
        let addresses: Vec<_> = addresses.collect();
        self.defers_addresses = addresses.len() > FEW_ADDRESSES || self.context.force_slow_paths;
        let users = self.defers_addresses.then(|| self.users());
        for (value, global) in addresses {
            if users.as_ref().is_none_or(|users| users[value.index()] == Users::Anywhere) {
                let address = self.global_address(global);
                self.define(value, address);
            }
        }
    }

    fn users(&self) -> Vec<Users> {
        let (function, mut all) = (self.function, vec![Users::None; self.function.value_count()]);
        for &block in self.layout.order {
            for inst in function.instructions(block) {
                for operand in function.operands(inst) {
                    let users = &mut all[operand.index()];
                    let is_local = [Users::None, Users::Within(block)].contains(users);
                    *users = if is_local && function.opcode(inst) != Opcode::Phi {
                        Users::Within(block)
                    } else {
                        Users::Anywhere
                    };
                }
            }
        }
        all
    }

    #[cold]
    pub(super) fn load_deferred_addresses(&mut self, inst: Value) {
        let function = self.function;
        for operand in function.operands(inst) {
            if let Some(global) = function.global(operand).filter(|_| self.parts(operand)[0] == Part::Undefined) {
                let address = self.global_address(global);
                self.define(operand, address);
            }
        }
    }

    /// An address that the loader may bind elsewhere comes from the global offset table. Graphics drivers have none.
    pub(super) fn global_address(&mut self, global: GlobalId) -> Val {
        let symbol = &self.context.globals[global];
        let is_open = !symbol.linkage.is_local() && symbol.visibility == Visibility::Default;
        let through_got = is_open && self.context.platform == Platform::Hsa;
        self.mir.references.push(SymbolReference { symbol: global.0, addend: 0, through_got });
        let address = self.scalar(Op::load_address, &[]);
        self.last().machine.imm = self.mir.references.len() as i32 - 1;
        if !through_got {
            return address;
        }
        let (slot, loaded) = (self.in_scalars(&address.parts), self.new_scalars(2));
        self.emit(MachineInst::new(Op::s_load_dwordx2, &[], &[]), &[&loaded, &[], &slot]).constraints =
            Constraints::EARLY_CLOBBER;
        Val::registers(loaded[0], 2)
    }
}
