//! Which symbols are alive: a search from those visible outside the module, which may pause at each function.

use bumpalo::Bump;
use comber_core::scan::{self, OpcodeSet};
use comber_core::{Function, GlobalId, GlobalKind, Globals, Initializer, Module, Opcode};

pub struct Reach {
    is_reached: Vec<bool>,
    pending: Vec<GlobalId>,
}

impl Reach {
    /// A search that has reached the roots and no more.
    pub fn from_roots(globals: &Globals) -> Self {
        let is_root = |&id: &GlobalId| {
            let is_defined = match &globals[id].kind {
                GlobalKind::Function(function) => function.has_body,
                GlobalKind::Variable(variable) => variable.initializer != Initializer::External,
                GlobalKind::Alias { .. } => true,
                GlobalKind::Removed => return false,
            };
            globals[id].is_retained || is_defined && (!globals[id].linkage.is_discardable() || globals.is_entry(id))
        };
        let mut reach = Self { is_reached: vec![false; globals.symbols.len()], pending: Vec::new() };
        globals.ids().filter(is_root).for_each(|id| reach.add(id));
        reach
    }

    /// A finished search.
    pub fn of(module: &Module, arena: &Bump) -> Self {
        let mut bodies = vec![None; module.globals.symbols.len()];
        module.functions.iter().for_each(|function| bodies[function.id.index()] = Some(function));
        let mut reach = Self::from_roots(&module.globals);
        while let Some(wave) = reach.next_functions(&module.globals) {
            wave.iter().filter_map(|id| bodies[id.index()]).for_each(|function| reach.follow(function, arena));
        }
        reach
    }

    pub fn contains(&self, id: GlobalId) -> bool {
        self.is_reached[id.index()]
    }

    /// The functions with a body that were reached since the last call. The caller must `follow` each.
    pub fn next_functions(&mut self, globals: &Globals) -> Option<Vec<GlobalId>> {
        let mut functions = Vec::new();
        while let Some(id) = self.pending.pop() {
            match &globals[id].kind {
                GlobalKind::Function(function) if function.has_body => functions.push(id),
                GlobalKind::Alias { target, .. } => self.add(*target),
                GlobalKind::Variable(variable) => {
                    if let Initializer::Data { relocations, .. } = &variable.initializer {
                        relocations.iter().for_each(|relocation| self.add(relocation.target));
                    }
                }
                _ => {}
            }
        }
        functions.sort_unstable();
        Some(functions).filter(|functions| !functions.is_empty())
    }

    pub fn follow(&mut self, function: &Function, arena: &Bump) {
        visit_references(function, arena, |id, _| self.add(id));
    }

    pub fn add(&mut self, id: GlobalId) {
        if !std::mem::replace(&mut self.is_reached[id.index()], true) {
            self.pending.push(id);
        }
    }
}

/// Calls `visit` for each operand that names a global, and says whether it is the callee of a call.
pub fn visit_references(function: &Function, arena: &Bump, mut visit: impl FnMut(GlobalId, bool)) {
    const MAY_TAKE_POINTERS: OpcodeSet = OpcodeSet::between(Opcode::PtrToInt, Opcode::Ret).with(Opcode::ConstList);
    if !scan::contains(function, &[Opcode::GlobalAddress]) {
        return;
    }
    for user in scan::find(function, MAY_TAKE_POINTERS, arena).values() {
        for (index, operand) in function.operands(user).enumerate() {
            if let Some(id) = function.global(operand) {
                visit(id, index == 0 && function.opcode(user) == Opcode::Call);
            }
        }
    }
}
