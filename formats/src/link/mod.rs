//! Links a module with libraries of IR, taking only what it uses.
//!
//! Each name that the module uses is resolved to its strongest definition: in the module, or else in the first
//! library that has one. That definition is copied in, and the names that it uses are resolved in turn, so libraries
//! may refer to each other in any order. The result does not depend on what a library was used for before.

mod controls;
mod import;
mod library;
mod resolve;

use comber_core::{Function, Globals, Signature, SignatureId, Type, Visibility};
use comber_core::{GlobalId, GlobalKind, Initializer, Linkage, Module, Opcode, Position, Result};
use hashbrown::HashMap;

use crate::llvm::calls::{call_flags, is_passed_as};
pub use library::Library;

/// A global of a library.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Source {
    library: usize,
    id: GlobalId,
}

/// A definition that is to be copied into the global `id`.
#[derive(Clone, Copy)]
struct Import {
    source: Source,
    id: GlobalId,
    /// The use in the module that led to it, which is where any error about it is reported.
    place: Position,
}

struct Linker<'a> {
    module: &'a mut Module,
    libraries: &'a mut [Library],
    controls: &'a [(&'a str, u64)],
    names: HashMap<Box<str>, GlobalId>,
    /// What each resolved global stands for: itself, unless its definition came in under another name first.
    resolved: HashMap<GlobalId, GlobalId>,
    imported: HashMap<Source, GlobalId>,
    /// What each global that a library's code mentions is in the module.
    references: HashMap<Source, GlobalId>,
    types: HashMap<(usize, Type), Type>,
    signatures: HashMap<(usize, SignatureId), SignatureId>,
    pending_functions: Vec<Import>,
    pending_variables: Vec<Import>,
    /// The imports that nothing outside the module will see.
    hidden: Vec<GlobalId>,
}

/// `controls` gives values to the integer constants of these names that nothing defines. The libraries' branches on
/// them are settled here, so code for other chips is never linked.
pub fn link(module: &mut Module, libraries: &mut [Library], controls: &[(&str, u64)]) -> Result<()> {
    let (globals, own_count) = (&module.globals, module.functions.len());
    let live = globals.ids().filter(|&id| !matches!(globals[id].kind, GlobalKind::Removed));
    let (uses, names) = (uses(module), live.map(|id| (globals[id].name.clone(), id)).collect());
    let mut linker = Linker {
        module,
        libraries,
        controls,
        names,
        resolved: HashMap::new(),
        imported: HashMap::new(),
        references: HashMap::new(),
        types: HashMap::new(),
        signatures: HashMap::new(),
        pending_functions: Vec::new(),
        pending_variables: Vec::new(),
        hidden: Vec::new(),
    };
    for (id, place) in uses {
        linker.resolve(id, place)?;
    }
    linker.import_variables()?;
    while let Some(import) = linker.pending_functions.pop() {
        linker.import_function(import)?;
        linker.import_variables()?;
    }
    linker.finish(own_count);
    Ok(())
}

/// The globals that the module refers to, with calls first, as those make the best places for messages.
fn uses(Module { globals, functions }: &Module) -> Vec<(GlobalId, Position)> {
    let mut uses = Vec::new();
    for function in functions {
        uses.extend(function.values().filter_map(|call| Some((function.callee(call)?, function.position(call)))));
    }
    let addressed = functions.iter().flat_map(|function| function.values().filter_map(|value| function.global(value)));
    let initializers = globals.ids().filter_map(|id| match &globals.variable(id)?.initializer {
        Initializer::Data { relocations, .. } => Some(relocations.iter().map(|relocation| relocation.target)),
        _ => None,
    });
    uses.extend(addressed.chain(initializers.flatten()).map(|id| (id, globals[id].position)));
    uses
}

impl Linker<'_> {
    /// The first `own_count` bodies are the module's own.
    fn finish(mut self, own_count: usize) {
        let imported = self.module.functions.split_off(own_count);
        let mut is_replaced = vec![false; self.module.globals.symbols.len()];
        self.imported.values().for_each(|id| is_replaced[id.index()] = true);
        let Module { globals, functions } = &mut *self.module;
        functions.retain(|function| !is_replaced[function.id.index()] && globals.function(function.id).is_some());
        adopt_float_modes(globals, functions, &imported);
        functions.extend(imported);
        self.resolved.retain(|id, target| id != target);
        if !self.resolved.is_empty() {
            redirect(self.module, |id| self.resolved.get(&id).copied().unwrap_or(id));
        }
        let Module { globals, functions } = self.module;
        functions.iter_mut().for_each(|function| inform_calls(function, globals));
        for id in self.hidden {
            (globals[id].linkage, globals[id].visibility) = (Linkage::Internal, Visibility::Default);
        }
    }
}

/// A function runs in its kernel's float mode, so that is what the libraries' code is compiled for.
fn adopt_float_modes(globals: &mut Globals, own: &[Function], imported: &[Function]) {
    let attributes = own.iter().map(|function| &globals.declaration_of(function).attributes);
    let mut modes = attributes.map(|attributes| (attributes.denormals_f32, attributes.denormals_f16_f64));
    let Some(common) = modes.next().filter(|&first| modes.all(|mode| mode == first)) else { return };
    for function in imported {
        if let GlobalKind::Function(declaration) = &mut globals[function.id].kind {
            (declaration.attributes.denormals_f32, declaration.attributes.denormals_f16_f64) = common;
        }
    }
}

fn redirect(module: &mut Module, target_of: impl Fn(GlobalId) -> GlobalId) {
    for function in &mut module.functions {
        function.rebind(|opcode, ty, imm| {
            (ty, if opcode == Opcode::GlobalAddress { target_of(GlobalId(imm)).0 } else { imm })
        });
    }
    for global in &mut module.globals.symbols {
        match &mut global.kind {
            GlobalKind::Variable(variable) => {
                if let Initializer::Data { relocations, .. } = &mut variable.initializer {
                    relocations.iter_mut().for_each(|relocation| relocation.target = target_of(relocation.target));
                }
            }
            GlobalKind::Alias { target, .. } => *target = target_of(*target),
            _ => {}
        }
    }
}

/// Tells the calls what a reader would have, had it seen their callees' definitions.
fn inform_calls(function: &mut Function, globals: &Globals) {
    for call in function.values() {
        let Some(callee) = function.callee(call).and_then(|id| globals.function(id)) else { continue };
        function.set_flags(call, function.flags(call) | call_flags(callee.attributes.flags));
        if is_called_as(&globals[SignatureId(function.imm(call))], &globals[callee.signature]) {
            function.set_imm(call, callee.signature.0);
        }
    }
}

fn is_called_as(own: &Signature, declared: &Signature) -> bool {
    resolve::has_same_types(own, declared)
        && is_passed_as(&own.result, &declared.result)
        && own.params.iter().zip(&declared.params).all(|(own, declared)| is_passed_as(own, declared))
}
