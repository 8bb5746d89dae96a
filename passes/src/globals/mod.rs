//! Passes over a module's symbols: dropping the unused ones, and finding the variables that nothing writes.

pub mod constructors;
mod reach;

pub use reach::{Reach, visit_references};

use comber_core::{AddressSpace, Function, GlobalId, GlobalKind, Initializer, Module, Opcode, Value};

use crate::ModuleContext;

/// `globaldce`: drops every symbol that nothing visible outside the module leads to.
pub fn drop_unused(module: &mut Module, context: &ModuleContext<'_>) -> bool {
    let reach = Reach::of(module, context.arena);
    module.functions.retain(|function| reach.contains(function.id));
    let mut changed = false;
    for id in module.globals.ids().filter(|&id| !reach.contains(id)) {
        changed |= !matches!(std::mem::replace(&mut module.globals[id].kind, GlobalKind::Removed), GlobalKind::Removed);
    }
    changed
}

/// `globalopt`: marks as constant each internal variable that is only ever read, so that its loads fold.
pub fn mark_constants(module: &mut Module, context: &ModuleContext<'_>) -> bool {
    let globals = &mut module.globals;
    let is_candidate = |id: GlobalId| {
        let is_hidden = globals[id].linkage.is_local() && !globals[id].is_retained;
        let variable = globals.variable(id).filter(|it| !it.is_constant && !it.is_externally_initialized);
        is_hidden
            && variable.is_some_and(|it| {
                matches!(it.space, AddressSpace::GLOBAL | AddressSpace::CONSTANT) && it.section.is_none()
            })
    };
    let mut is_read_only: Vec<bool> = globals.ids().map(is_candidate).collect();
    if !is_read_only.contains(&true) {
        return false;
    }
    for global in &globals.symbols {
        match &global.kind {
            GlobalKind::Alias { target, .. } => is_read_only[target.index()] = false,
            GlobalKind::Variable(variable) => {
                if let Initializer::Data { relocations, .. } = &variable.initializer {
                    relocations.iter().for_each(|relocation| is_read_only[relocation.target.index()] = false);
                }
            }
            _ => {}
        }
    }
    for function in &module.functions {
        rule_out_other_uses(function, &mut is_read_only, context);
    }
    for id in globals.ids().filter(|id| is_read_only[id.index()]) {
        if let GlobalKind::Variable(variable) = &mut globals[id].kind {
            variable.is_constant = true;
        }
    }
    is_read_only.contains(&true)
}

fn rule_out_other_uses(function: &Function, is_read_only: &mut [bool], context: &ModuleContext<'_>) {
    let origins =
        context.arena.alloc_slice_fill_with(function.value_count(), |index| function.global(Value::new(index)));
    let order = comber_core::analysis::reverse_post_order(function, context.arena);
    for inst in order.iter().flat_map(|&block| function.body(block)) {
        if matches!(function.opcode(inst), Opcode::Gep | Opcode::AddrSpaceCast) {
            origins[inst.index()] = origins[function.operand(inst, 0).index()];
        }
    }
    for user in function.values() {
        let harmless_operand = match function.opcode(user) {
            Opcode::Gep | Opcode::AddrSpaceCast => Some(0),
            Opcode::Load if function.access(user).is_plain() => Some(0),
            Opcode::MemCopy | Opcode::MemMove if function.access(user).is_plain() => Some(1),
            _ => None,
        };
        for (index, operand) in function.operands(user).enumerate() {
            if let Some(id) = origins[operand.index()].filter(|_| Some(index) != harmless_operand) {
                is_read_only[id.index()] = false;
            }
        }
    }
}
