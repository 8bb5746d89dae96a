//! What a kernel's kernarg segment holds where, as both the metadata and the library's callers are told.

use comber_core::{AddressSpace, KernelArgumentInfo, Param, Type};

use super::CompiledFunction;
use crate::abi::kernarg::{self, Presence};
use crate::abi::{Inputs, ModulePlan};

/// One entry in the buffer that holds a kernel's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelArgument {
    /// Empty if it has none.
    pub name: String,
    /// As in the code object's metadata: `by_value`, `global_buffer`, `dynamic_shared_pointer`, or one such as
    /// `hidden_group_size_x` for what the runtime fills in.
    pub kind: &'static str,
    pub offset: u32,
    pub size: u32,
}

pub fn kernel_arguments(plan: &ModulePlan<'_>, kernel: &CompiledFunction<'_>) -> Vec<KernelArgument> {
    let globals = plan.globals;
    let infos = &globals.declaration_of(kernel.body).attributes.kernel_arguments;
    let explicit = |(index, param): (usize, &Param)| {
        let (ty, info) = (kernarg::stored_type(param), infos.get(index));
        KernelArgument {
            name: info.and_then(|info| info.name.as_deref()).unwrap_or_default().into(),
            kind: value_kind(ty, info),
            offset: kernel.context.kernarg.offsets[index],
            size: globals.types.size(ty) as u32,
        }
    };
    let params = &globals.signature_of(kernel.body).params;
    params.iter().enumerate().map(explicit).chain(hidden_arguments(plan, kernel)).collect()
}

/// Those that the runtime is asked for.
pub fn hidden_arguments(plan: &ModulePlan<'_>, kernel: &CompiledFunction<'_>) -> impl Iterator<Item = KernelArgument> {
    let (inputs, layout) = (kernel.context.inputs, &kernel.context.kernarg);
    let has_hidden = inputs.contains(Inputs::IMPLICIT_ARG_PTR) && layout.size > layout.implicit_offset;
    let hidden = if has_hidden { kernarg::hidden_arguments(plan.code_object_version).0 } else { &[] };
    let params = &plan.globals.signature_of(kernel.body).params;
    let mut end = 0;
    hidden.iter().filter_map(move |&(kind, offset, size, presence)| {
        let is_present = match presence {
            Presence::Always => true,
            Presence::With(input) => inputs.contains(input),
            Presence::WithPrintf => !plan.globals.printf_formats.is_empty(),
            Presence::WithDynamicLds => {
                plan.has_dynamic_lds(kernel.body.id) || params.iter().any(|param| is_lds_pointer(param.ty))
            }
        };
        // The runtime writes what is listed, so nothing may be listed beyond a shortened segment.
        (is_present && offset >= end && layout.implicit_offset + offset + size <= layout.size).then(|| {
            end = offset + size;
            KernelArgument { name: String::new(), kind, offset: layout.implicit_offset + offset, size }
        })
    })
}

pub fn value_kind(ty: Type, info: Option<&KernelArgumentInfo>) -> &'static str {
    let qualifiers = info.and_then(|info| info.type_qualifiers.as_deref()).unwrap_or_default();
    let base_type_name = info.and_then(|info| info.base_type_name.as_deref()).unwrap_or_default();
    let is_image = ["image1d_", "image2d_", "image3d_"].iter().any(|prefix| base_type_name.starts_with(prefix));
    match base_type_name {
        _ if qualifiers.split(' ').any(|word| word == "pipe") => "pipe",
        _ if is_image && base_type_name.ends_with("_t") => "image",
        "sampler_t" => "sampler",
        "queue_t" => "queue",
        _ if is_lds_pointer(ty) => "dynamic_shared_pointer",
        _ if is_scalar_pointer(ty) => "global_buffer",
        _ => "by_value",
    }
}

pub fn is_lds_pointer(ty: Type) -> bool {
    ty == Type::pointer(AddressSpace::LOCAL)
}

pub fn is_scalar_pointer(ty: Type) -> bool {
    ty.is_pointer() && !ty.is_vector()
}
