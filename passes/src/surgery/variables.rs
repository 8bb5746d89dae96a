//! Turns a builder's variables into SSA values.

use bumpalo::Bump;
use comber_core::analysis::Cfg;
use comber_core::{Function, Opcode, Type, Value};

use super::SsaBuilder;

/// Each variable is an `Alloca` that is only ever loaded and stored whole, with the type given beside it.
/// Unreachable blocks are left as they are.
pub fn promote_variables(function: &mut Function, variables: &[(Value, Type)], arena: &Bump) {
    let (cfg, mut ssa) = (Cfg::new(function, arena), SsaBuilder::new(arena));
    let variable_at = arena.alloc_slice_fill_copy(function.value_count(), None);
    for &(slot, ty) in variables {
        variable_at[slot.index()] = Some(ssa.add_variable(ty));
    }
    for &block in cfg.order() {
        let mut cursor = function.first_in_body(block);
        while let Some(inst) = cursor {
            cursor = function.next(inst);
            let variable = || *variable_at.get(function.operand(inst, 0).index())?;
            match function.opcode(inst) {
                Opcode::Load => {
                    let Some(variable) = variable() else { continue };
                    let value = ssa.read(function, variable, block);
                    function.replace(inst, value);
                }
                Opcode::Store => {
                    let Some(variable) = variable() else { continue };
                    ssa.write(variable, block, function.operand(inst, 1));
                    function.remove(inst);
                }
                _ => {}
            }
        }
    }
    ssa.finish(function, &cfg, arena);
}
