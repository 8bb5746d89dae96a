//! What the runtime reads about each kernel: its arguments, its sizes and its attributes.
//!
//! Keys are listed in sorted order, as an assembler would store them.

use bumpalo::Bump;
use bumpalo::collections::{String, Vec};
use comber_core::{AddressSpace, FunctionFlags, Globals, KernelArgumentInfo, Param, ParamFlags, Type};

use super::arguments::{KernelArgument, hidden_arguments, is_lds_pointer, is_scalar_pointer, value_kind};
use super::document::Node::{self, Flag, List, Map, Number, Text, Word};
use super::{CompiledFunction, Program, descriptor};
use crate::abi::{ModulePlan, kernarg};
use crate::target::Features;

pub fn describe<'a>(program: &'a Program<'_>, arena: &'a Bump) -> Node<'a> {
    let (plan, formats) = (program.plan, &program.plan.globals.printf_formats);
    let target = bumpalo::format!(in arena, "{}{}", plan.platform.target_prefix(), plan.target_id).into_bump_str();
    let entries = [
        ("amdhsa.kernels", Some(list(program.kernels().map(|kernel| describe_kernel(plan, kernel, arena)), arena))),
        ("amdhsa.printf", (!formats.is_empty()).then(|| list(formats.iter().map(|format| Text(format)), arena))),
        ("amdhsa.target", Some(Text(target))),
        ("amdhsa.version", Some(numbers(&[1, if plan.is_version_4() { 1 } else { 2 }], arena))),
    ];
    map(&entries, arena)
}

fn map<'a>(entries: &[(&'static str, Option<Node<'a>>)], arena: &'a Bump) -> Node<'a> {
    let mut present = Vec::with_capacity_in(entries.iter().filter(|(_, value)| value.is_some()).count(), arena);
    for (key, value) in entries {
        if let Some(value) = value {
            present.push((*key, *value));
        }
    }
    Map(present.into_bump_slice())
}

fn list<'a>(items: impl Iterator<Item = Node<'a>>, arena: &'a Bump) -> Node<'a> {
    List(Vec::from_iter_in(items, arena).into_bump_slice())
}

fn numbers<'a>(values: &[u32], arena: &'a Bump) -> Node<'a> {
    list(values.iter().copied().map(Number), arena)
}

fn describe_kernel<'a>(plan: &ModulePlan<'_>, kernel: &'a CompiledFunction<'_>, arena: &'a Bump) -> Node<'a> {
    let (context, usage, name) = (&kernel.context, &kernel.usage, &kernel.global().name);
    let (attributes, language) =
        (&context.globals.declaration_of(kernel.body).attributes, context.globals.opencl_version);
    let max_groups = plan.declared(kernel.body.id).max_work_groups;
    let max_groups = |axis: usize| {
        max_groups.map(|counts| counts[axis]).filter(|&count| count != 0 && count != u32::MAX).map(Number)
    };
    let kinds = [("device-init", "init"), ("device-fini", "fini")];
    let kind = kinds.into_iter().find(|(attribute, _)| attributes.target_attribute(attribute).is_some());
    let since_version_5 = |node: Node<'a>| (!plan.is_version_4()).then_some(node);
    let is_uniform = attributes.flags.contains(FunctionFlags::UNIFORM_WORK_GROUP_SIZE);
    let processor_mode = Number((!context.target.cu_mode).into());
    let mut symbol = String::from_str_in(name, arena);
    symbol.push_str(descriptor::SUFFIX);
    let entries = [
        (".agpr_count", context.target.has(Features::ACCUMULATION_REGISTERS).then_some(Number(usage.agprs))),
        (".args", Some(describe_arguments(plan, kernel, arena))),
        (".group_segment_fixed_size", Some(Number(context.lds_size))),
        (".kernarg_segment_align", Some(Number(context.kernarg.align))),
        (".kernarg_segment_size", Some(Number(context.kernarg.size))),
        (".kind", kind.map(|(_, kind)| Word(kind))),
        (".language", language.map(|_| Word("OpenCL C"))),
        (".language_version", language.map(|version| numbers(&version, arena))),
        (".max_flat_workgroup_size", Some(Number(plan.work_group(kernel.body).declared_size))),
        (".max_num_workgroups_x", max_groups(0)),
        (".max_num_workgroups_y", max_groups(1)),
        (".max_num_workgroups_z", max_groups(2)),
        (".name", Some(Text(name))),
        (".private_segment_fixed_size", Some(Number(usage.stack_bytes))),
        (".reqd_workgroup_size", attributes.required_work_group_size.map(|sizes| numbers(&sizes, arena))),
        (".sgpr_count", Some(Number(kernel.total_sgprs()))),
        (".sgpr_spill_count", Some(Number(kernel.spilled_sgprs))),
        (".symbol", Some(Text(symbol.into_bump_str()))),
        (".uniform_work_group_size", since_version_5(Number(1)).filter(|_| is_uniform)),
        (".uses_dynamic_stack", since_version_5(Flag(usage.has_dynamic_stack))),
        (
            ".vec_type_hint",
            attributes.vector_type_hint.map(|(ty, is_signed)| Text(opencl_type_name(ty, is_signed, arena))),
        ),
        (".vgpr_count", Some(Number(kernel.total_vgprs()))),
        (".vgpr_spill_count", Some(Number(kernel.spilled_vgprs))),
        (".wavefront_size", Some(Number(context.target.wave.lanes()))),
        (".workgroup_processor_mode", since_version_5(processor_mode).filter(|_| context.target.has(Features::WAVE32))),
        (".workgroup_size_hint", attributes.work_group_size_hint.map(|sizes| numbers(&sizes, arena))),
    ];
    map(&entries, arena)
}

fn describe_arguments<'a>(plan: &ModulePlan<'_>, kernel: &'a CompiledFunction<'_>, arena: &'a Bump) -> Node<'a> {
    let (globals, layout) = (kernel.context.globals, &kernel.context.kernarg);
    let (params, infos) =
        (&globals.signature_of(kernel.body).params, &globals.declaration_of(kernel.body).attributes.kernel_arguments);
    let mut arguments = Vec::with_capacity_in(params.len(), arena);
    for (index, param) in params.iter().enumerate() {
        arguments.push(describe_argument(globals, param, infos.get(index), layout.offsets[index], arena));
    }
    for KernelArgument { kind, offset, size, .. } in hidden_arguments(plan, kernel) {
        let entries = [(".offset", Number(offset)), (".size", Number(size)), (".value_kind", Word(kind))];
        arguments.push(Map(arena.alloc(entries)));
    }
    List(arguments.into_bump_slice())
}

fn describe_argument<'a>(
    globals: &Globals,
    param: &Param,
    info: Option<&'a KernelArgumentInfo>,
    offset: u32,
    arena: &'a Bump,
) -> Node<'a> {
    let text = |field: fn(&KernelArgumentInfo) -> &Option<Box<str>>| {
        info.and_then(|info| field(info).as_deref()).filter(|text| !text.is_empty())
    };
    let ty = kernarg::stored_type(param);
    let qualifiers = text(|info| &info.type_qualifiers).unwrap_or_default();
    let qualifier = |word: &str| has_word(qualifiers, word).then_some(Flag(true));
    let kind = value_kind(ty, info);
    let access = ["read_only", "write_only", "read_write"]
        .into_iter()
        .find(|&word| Some(word) == text(|info| &info.access_qualifier));
    let is_buffer = matches!(kind, "global_buffer" | "dynamic_shared_pointer");
    let entries = [
        (".access", access.map(Word)),
        (".actual_access", actual_access(param).map(Word)),
        (".address_space", address_space_name(ty.address_space()).filter(|_| is_buffer).map(Word)),
        (".is_const", qualifier("const")),
        (".is_pipe", qualifier("pipe")),
        (".is_restrict", qualifier("restrict")),
        (".is_volatile", qualifier("volatile")),
        (".name", text(|info| &info.name).map(Text)),
        (".offset", Some(Number(offset))),
        (".pointee_align", is_lds_pointer(ty).then_some(Number(param.align.max(1)))),
        (".size", Some(Number(globals.types.size(ty) as u32))),
        (".type_name", text(|info| &info.type_name).map(Text)),
        (".value_kind", Some(Word(kind))),
    ];
    map(&entries, arena)
}

#[inline]
fn has_word(words: &str, word: &str) -> bool {
    words.len() >= word.len() && words.as_bytes().split(|&byte| byte == b' ').any(|given| given == word.as_bytes())
}

/// Without `noalias`, the same buffer may be reached through another argument.
fn actual_access(param: &Param) -> Option<&'static str> {
    let has = |flag: ParamFlags| is_scalar_pointer(param.ty) && param.flags.contains(flag | ParamFlags::NO_ALIAS);
    if has(ParamFlags::NO_WRITES) { Some("read_only") } else { has(ParamFlags::NO_READS).then_some("write_only") }
}

fn address_space_name(space: AddressSpace) -> Option<&'static str> {
    ["generic", "global", "region", "local", "constant", "private"].get(usize::from(space.0)).copied()
}

fn opencl_type_name(ty: Type, is_signed: bool, arena: &Bump) -> &str {
    let sign = if ty.is_int() && !is_signed { "u" } else { "" };
    let element = match ty.element() {
        Type::I8 => "char".into(),
        Type::I16 => "short".into(),
        Type::I32 => "int".into(),
        Type::I64 => "long".into(),
        element @ (Type::F16 | Type::F32 | Type::F64) => element.to_string(),
        element if element.is_int() => element.to_string(),
        _ => "unknown".into(),
    };
    let lanes = if ty.is_vector() { ty.lanes().to_string() } else { Default::default() };
    arena.alloc_str(&format!("{sign}{element}{lanes}"))
}
