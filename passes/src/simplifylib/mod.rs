//! Simplifies calls to the device's maths library, before inlining hides them.
//!
//! A call is known by its callee's name, OpenCL's or OCML's, and by its types. `sincos.rs` merges the sine and the
//! cosine of one value, `power.rs` expands simple exponents, and `direct.rs` folds constants and replaces the
//! functions that are one instruction. The library's own functions are left as their authors wrote them.

mod direct;
mod names;
mod power;
mod sincos;

use comber_core::{Flags, Function, FunctionFlags, Globals, Module, Opcode, Value, scan};

use crate::ModuleContext;
use names::{LibraryFunction, Maths};

const NAME: &str = "amdgpu-simplifylib";

/// A direct call to a function of the library.
#[derive(Clone, Copy)]
struct Call {
    inst: Value,
    callee: LibraryFunction,
}

pub fn run(module: &mut Module, context: &ModuleContext<'_>) -> bool {
    let Module { globals, functions } = module;
    let library = context.arena.alloc_slice_fill_with(globals.symbols.len(), |index| {
        LibraryFunction::of(globals, comber_core::GlobalId::new(index))
    });
    if library.iter().all(Option::is_none) {
        return false;
    }
    let mut has_changed = false;
    for function in functions {
        if may_simplify(function, globals) {
            has_changed |= simplify_calls(function, globals, library, context);
        }
    }
    has_changed
}

fn may_simplify(function: &Function, globals: &Globals) -> bool {
    let hands_off = FunctionFlags::NO_BUILTIN | FunctionFlags::STRICT_FP | FunctionFlags::OPT_NONE;
    !globals.declaration_of(function).attributes.flags.intersects(hands_off)
        && !names::is_part_of_library(&globals[function.id].name)
}

fn simplify_calls(
    function: &mut Function,
    globals: &mut Globals,
    library: &[Option<LibraryFunction>],
    context: &ModuleContext<'_>,
) -> bool {
    let mut has_changed = false;
    let mut angles = Vec::new();
    for inst in scan::find(function, &[Opcode::Call], context.arena).iter().map(Value::new) {
        if function.flags(inst).contains(Flags::NO_BUILTIN) {
            continue;
        }
        let callee = function.callee(inst).and_then(|id| *library.get(id.index())?);
        let Some(callee) =
            callee.filter(|callee| function.block_of(inst).get().is_some() && callee.fits(function, inst))
        else {
            continue;
        };
        let call = Call { inst, callee };
        if let Some(result) = direct::simplify(function, call).or_else(|| power::simplify(function, call)) {
            let message = || format!("call to {} replaced by instructions or a constant", callee.maths.name());
            context.with_globals(globals).remark(NAME, function.position(inst), message);
            function.replace(inst, result);
            has_changed = true;
        } else if matches!(callee.maths, Maths::Sin | Maths::Cos) {
            angles.push(call);
        }
    }
    has_changed | sincos::merge(function, globals, &mut angles, context)
}
