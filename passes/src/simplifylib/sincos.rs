//! Merges the sines and cosines of one value into a `sincos`, which reduces the argument once.
//!
//! The call goes right after the argument's definition, which dominates every call that it replaces. It returns
//! the sine, and stores the cosine in a private slot of the entry block.

use comber_core::{Access, AddressSpace, Block, Flags, Function, FunctionAttributes, FunctionDecl, Global, GlobalId};
use comber_core::{GlobalKind, Globals, Linkage, Opcode, Param, Place, Position, Signature, SignatureId, Type};

use super::names::{LibraryFunction, Maths, sincos_name};
use super::{Call, NAME};
use crate::ModuleContext;

#[derive(Clone, Copy)]
struct Callee {
    id: GlobalId,
    signature: SignatureId,
    /// Where it takes the cosine's slot to be.
    space: AddressSpace,
}

/// `calls` are the function's calls to `sin` and `cos`.
pub fn merge(function: &mut Function, globals: &mut Globals, calls: &mut [Call], context: &ModuleContext<'_>) -> bool {
    let key = |call: &Call| (function.operand(call.inst, 1), call.callee.spelling);
    calls.sort_by_key(key);
    let groups: Vec<&[Call]> = calls.chunk_by(|first, second| key(first) == key(second)).collect();
    let mut has_changed = false;
    for group in groups {
        let calls_for = |maths: Maths| group.iter().any(|call| call.callee.maths == maths);
        if !calls_for(Maths::Sin) || !calls_for(Maths::Cos) {
            continue;
        }
        let callee =
            find(globals, group[0].callee).or_else(|| context.is_prelink.then(|| declare(globals, group[0].callee))?);
        context.with_globals(globals).remark(NAME, function.position(group[0].inst), || match callee {
            Some(callee) => format!("{} calls of sin and cos merged into {}", group.len(), globals[callee.id].name),
            None => "sin and cos not merged: the module has no sincos for their type".into(),
        });
        if let Some(callee) = callee {
            replace(function, globals, group, callee);
            has_changed = true;
        }
    }
    has_changed
}

fn symbol_named(globals: &Globals, name: &str) -> Option<GlobalId> {
    globals.ids().find(|&id| *globals[id].name == *name && !matches!(globals[id].kind, GlobalKind::Removed))
}

fn find(globals: &Globals, like: LibraryFunction) -> Option<Callee> {
    [AddressSpace::PRIVATE, AddressSpace::FLAT].into_iter().find_map(|space| {
        let id = symbol_named(globals, &sincos_name(like.spelling, like.ty, space)?)?;
        let signature = globals.function(id)?.signature;
        let Signature { result, params, is_variadic, .. } = &globals[signature];
        let has_its_types = result.ty == like.ty && params.iter().map(|it| it.ty).eq([like.ty, Type::pointer(space)]);
        (has_its_types && !is_variadic).then_some(Callee { id, signature, space })
    })
}

fn declare(globals: &mut Globals, like: LibraryFunction) -> Option<Callee> {
    let space = AddressSpace::PRIVATE;
    let name = sincos_name(like.spelling, like.ty, space).filter(|name| symbol_named(globals, name).is_none())?;
    let signature = globals.add_signature(Signature {
        convention: Default::default(),
        result: Param::new(like.ty),
        params: vec![Param::new(like.ty), Param::new(Type::pointer(space))],
        is_variadic: false,
    });
    let id = globals.add(Global {
        name: name.into(),
        linkage: Linkage::External,
        visibility: Default::default(),
        is_retained: false,
        position: Position::NONE,
        kind: GlobalKind::Function(FunctionDecl {
            signature,
            attributes: FunctionAttributes::default(),
            has_body: false,
        }),
    });
    Some(Callee { id, signature, space })
}

fn replace(function: &mut Function, globals: &Globals, calls: &[Call], callee: Callee) {
    let (first, ty) = (calls[0].inst, calls[0].callee.ty);
    let (angle, position, align) = (function.operand(first, 1), function.position(first), globals.types.align(ty));
    let flags = calls.iter().fold(Flags::FAST_MATH, |common, call| common & function.flags(call.inst));
    let size = function.make_constant(Type::I32, globals.types.size(ty));
    let address = function.make_global_address(Type::pointer(AddressSpace::FLAT), callee.id);
    let slot = function.at(Place::Start(Block::ENTRY)).emit(
        Opcode::Alloca,
        Type::pointer(AddressSpace::PRIVATE),
        &[size],
        align,
    );

    let mut builder = function.at(Place::After(angle));
    builder.position = position;
    let pointer = match callee.space {
        AddressSpace::PRIVATE => slot,
        space => builder.cast(Opcode::AddrSpaceCast, slot, Type::pointer(space)),
    };
    let sine = builder.emit(Opcode::Call, ty, &[address, angle, pointer], callee.signature.0);
    let cosine = builder.load(ty, slot, Access::aligned(align));
    function.set_flags(sine, flags);
    for call in calls {
        function.replace(call.inst, if call.callee.maths == Maths::Sin { sine } else { cosine });
    }
}
