//! `amdgpu-lower-ctor-dtor`: turns the lists of constructors and destructors into the two kernels that the runtime
//! launches, with one work-item, when it loads and unloads a code object.
//!
//! Each kernel calls its module's functions directly. Two objects that both have one therefore cannot be linked; their
//! modules can.

use comber_core::{
    AddressSpace, Block, CallingConvention, Function, FunctionAttributes, FunctionDecl, Global, GlobalId, GlobalKind,
    Globals, Initializer, Linkage, Module, Opcode, Param, Place, Signature, Type, Visibility,
};

use crate::ModuleContext;

struct Moment {
    list: &'static str,
    kernel: &'static str,
    /// What tells the runtime when to launch the kernel.
    attribute: &'static str,
    is_reversed: bool,
}

const MOMENTS: [Moment; 2] = [
    Moment { list: "llvm.global_ctors", kernel: "amdgcn.device.init", attribute: "device-init", is_reversed: false },
    Moment { list: "llvm.global_dtors", kernel: "amdgcn.device.fini", attribute: "device-fini", is_reversed: true },
];

pub fn run(module: &mut Module, _: &ModuleContext<'_>) -> bool {
    let mut changed = false;
    for id in module.globals.ids() {
        let globals = &module.globals;
        let moment =
            MOMENTS.iter().find(|it| globals[id].linkage == Linkage::Appending && *globals[id].name == *it.list);
        let Some(moment) = moment.filter(|it| globals.symbols.iter().all(|global| *global.name != *it.kernel)) else {
            continue;
        };
        let Some(mut callees) = by_priority(globals, id) else { continue };
        if moment.is_reversed {
            callees.reverse();
        }
        module.globals[id].kind = GlobalKind::Removed;
        if !callees.is_empty() {
            add_kernel(module, id, moment, &callees);
        }
        changed = true;
    }
    changed
}

/// The functions of a list whose entries are a priority, a function and data that is of no use here.
fn by_priority(globals: &Globals, list: GlobalId) -> Option<Vec<GlobalId>> {
    let list = globals.variable(list)?;
    let Initializer::Data { bytes, relocations } = &list.initializer else { return Some(Vec::new()) };
    let (entry, _) = globals.types.member(list.ty, 0)?;
    let ((_, function_offset), entry_bytes) = (globals.types.member(entry, 1)?, globals.types.size(entry));
    let mut entries = Vec::new();
    for relocation in relocations.iter().filter(|it| it.offset % entry_bytes == function_offset) {
        let start = (relocation.offset - function_offset) as usize;
        let priority = u32::from_le_bytes(*bytes.get(start..)?.first_chunk()?);
        globals.function(relocation.target)?;
        entries.push((priority, start, relocation.target));
    }
    entries.sort_unstable();
    Some(entries.into_iter().map(|(.., function)| function).collect())
}

fn add_kernel(module: &mut Module, list: GlobalId, moment: &Moment, callees: &[GlobalId]) {
    let globals = &mut module.globals;
    let [signature, callable] = [CallingConvention::Kernel, CallingConvention::C].map(|convention| {
        globals.add_signature(Signature {
            convention,
            result: Param::new(Type::VOID),
            params: Vec::new(),
            is_variadic: false,
        })
    });
    let target = [("amdgpu-flat-work-group-size".into(), "1,1".into()), (moment.attribute.into(), "".into())].into();
    let attributes = FunctionAttributes { target, ..Default::default() };
    let id = globals.add(Global {
        name: moment.kernel.into(),
        linkage: Linkage::External,
        visibility: Visibility::Protected,
        is_retained: false,
        position: globals[list].position,
        kind: GlobalKind::Function(FunctionDecl { signature, attributes, has_body: true }),
    });
    let mut kernel = Function::new(id, []);
    for &callee in callees {
        let callee = kernel.make_global_address(Type::pointer(AddressSpace::FLAT), callee);
        kernel.at(Place::End(Block::ENTRY)).emit(Opcode::Call, Type::VOID, &[callee], callable.0);
    }
    kernel.at(Place::End(Block::ENTRY)).ret(None);
    module.functions.push(kernel);
}
