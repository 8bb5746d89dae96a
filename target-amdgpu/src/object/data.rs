//! The variables that live in device memory, and the section that each belongs in.

use comber_core::{AddressSpace, Error, GlobalId, Globals, Initializer, Linkage, Relocation, Result, Variable};

use super::elf::Section;
use crate::abi::ModulePlan;

/// For all initialised variables together.
const MAX_STORED_BYTES: u64 = 1 << 30;
/// For all zeroed variables together, which take no room in the file.
const MAX_ZEROED_BYTES: u64 = 1 << 40;
const POINTER_BYTES: u32 = 8;

pub struct DeviceVariable<'a> {
    pub id: GlobalId,
    pub section: Section,
    pub size: u64,
    pub align: u64,
    /// Empty if they are all zero.
    pub bytes: &'a [u8],
    pub relocations: &'a [Relocation],
}

/// Every live variable that the module defines, but for those in LDS.
pub fn variables<'a>(plan: &ModulePlan<'a>) -> Result<Vec<DeviceVariable<'a>>> {
    let globals = plan.globals;
    let (mut variables, mut stored_bytes, mut zeroed_bytes) = (Vec::new(), 0u64, 0u64);
    for id in globals.ids().filter(|&id| plan.graph.is_live(id) && plan.is_defined(id)) {
        let Some(variable) = globals.variable(id).filter(|variable| !is_on_chip(variable)) else { continue };
        let variable = describe(globals, id, variable);
        if variable.size == 0 && globals[id].linkage == Linkage::Appending {
            continue;
        }
        let is_zeroed = variable.section == Section::Bss;
        let (total, limit) =
            if is_zeroed { (&mut zeroed_bytes, MAX_ZEROED_BYTES) } else { (&mut stored_bytes, MAX_STORED_BYTES) };
        *total = total.next_multiple_of(variable.align).saturating_add(variable.size);
        let fault = if *total > limit {
            Some(format!("brings its section to {total} bytes; the limit is {limit}"))
        } else {
            unsupported(globals, &variable)
        };
        if let Some(fault) = fault {
            return Err(Error::new(globals[id].position, format!("the variable '{}' {fault}", globals[id].name)));
        }
        variables.push(variable);
    }
    Ok(variables)
}

fn is_on_chip(variable: &Variable) -> bool {
    matches!(variable.space, AddressSpace::LOCAL | AddressSpace::REGION)
}

fn describe<'a>(globals: &Globals, id: GlobalId, variable: &'a Variable) -> DeviceVariable<'a> {
    let (bytes, relocations): (&[u8], &[Relocation]) = match &variable.initializer {
        Initializer::Data { bytes, relocations } if !relocations.is_empty() || bytes.iter().any(|&byte| byte != 0) => {
            (bytes, relocations)
        }
        _ => (&[], &[]),
    };
    let section = match variable.is_constant {
        true if relocations.is_empty() => Section::Rodata,
        true => Section::DataRelRo,
        false if bytes.is_empty() => Section::Bss,
        false => Section::Data,
    };
    DeviceVariable {
        id,
        section,
        size: globals.types.size(variable.ty),
        align: variable.align.max(1).into(),
        bytes,
        relocations,
    }
}

fn unsupported(globals: &Globals, variable: &DeviceVariable<'_>) -> Option<String> {
    const MAX_ALIGN: u64 = 1 << 24;
    if matches!(&*globals[variable.id].name, "llvm.global_ctors" | "llvm.global_dtors") {
        return Some("lists something other than a function, or its kernel exists already".into());
    }
    if variable.align > MAX_ALIGN {
        return Some(format!("is aligned to {} bytes; the limit is {MAX_ALIGN}", variable.align));
    }
    variable.relocations.iter().find_map(|relocation| {
        let name = &globals[relocation.target].name;
        if globals.variable(relocation.target).is_some_and(is_on_chip) {
            return Some(format!("holds the address of '{name}', which only a running kernel has"));
        }
        (relocation.ty.bytes() != POINTER_BYTES).then(|| {
            format!("holds the address of '{name}' as {}, but the loader fills in only 64-bit addresses", relocation.ty)
        })
    })
}
