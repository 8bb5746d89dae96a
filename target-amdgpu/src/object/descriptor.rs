//! The 64 bytes from which the command processor launches a kernel.
//!
//! Each field is listed once, with its assembler directive and its place, so the two forms cannot disagree.

use std::fmt::Write;

use comber_core::{DenormalMode, Error, FunctionFlags, Result};
use hashbrown::HashMap;

use super::{CompiledFunction, Program, SymbolName};
use crate::abi::{ACCUMULATOR_ALIGN, Inputs, user_sgpr_count};
use crate::target::{Features, Generation, WaveSize};

pub const SIZE: usize = 64;
/// Where the distance from the descriptor to the kernel's code goes.
pub const ENTRY_OFFSET: u64 = 16;
pub const SUFFIX: &str = ".kd";

// The descriptor's words.
const GROUP_SEGMENT_SIZE: usize = 0;
const PRIVATE_SEGMENT_SIZE: usize = 1;
const KERNARG_SIZE: usize = 2;
const RSRC3: usize = 11;
const RSRC1: usize = 12;
const RSRC2: usize = 13;
const PROPERTIES: usize = 14;

const PREFETCH_STEP: usize = 128;
/// GCN's scalar registers are counted in these steps, from this bit of `RSRC1` on.
const SGPR_STEP: u32 = 8;
const SGPR_COUNT_SHIFT: u32 = 6;

/// The directive after `.amdhsa_`, the word, the lowest bit, and the value; `None` for a field to leave out.
type Field = (&'static str, usize, u32, Option<u32>);

fn fields(kernel: &CompiledFunction<'_>) -> impl Iterator<Item = (&'static str, usize, u32, u32)> {
    let (context, usage, target) = (&kernel.context, &kernel.usage, kernel.context.target);
    let flag = |is_set: bool| Some(u32::from(is_set));
    let input = |input: Inputs| flag(context.inputs.contains(input));
    let denormals = |mode: DenormalMode| Some(if mode == DenormalMode::Flush { 0 } else { 3 });
    let is_architected = target.has(Features::ARCHITECTED_SCRATCH);
    let scratch_input = |wanted: Inputs| input(wanted).filter(|_| !is_architected);
    let scratch =
        if is_architected { "enable_private_segment" } else { "system_sgpr_private_segment_wavefront_offset" };
    let extra_ids = (context.inputs & (Inputs::WORK_ITEM_ID_Y | Inputs::WORK_ITEM_ID_Z)).bits().count_ones();
    let clamps = !context.globals.declaration_of(kernel.body).attributes.flags.contains(FunctionFlags::NO_DX10_CLAMP);
    let most_prefetch_steps = match target.generation() {
        Generation::Gfx11 => Some(63),
        Generation::Gfx12 => Some(255),
        _ => None,
    };
    let prefetch = most_prefetch_steps.map(|most| kernel.code.len().div_ceil(PREFETCH_STEP).min(most) as u32);
    let rdna_flag = |is_set: bool| flag(is_set).filter(|_| !target.generation().is_gcn());
    // RDNA 4 always behaves as the others do with both bits set.
    let float_mode = |is_set: bool| flag(is_set).filter(|_| target.generation() < Generation::Gfx12);
    let fields: [Field; 25] = [
        ("group_segment_fixed_size", GROUP_SEGMENT_SIZE, 0, Some(context.lds_size)),
        ("private_segment_fixed_size", PRIVATE_SEGMENT_SIZE, 0, Some(usage.stack_bytes)),
        ("kernarg_size", KERNARG_SIZE, 0, Some(context.kernarg.size)),
        ("user_sgpr_count", RSRC2, 1, Some(user_sgpr_count(&context.input_registers))),
        ("user_sgpr_private_segment_buffer", PROPERTIES, 0, scratch_input(Inputs::PRIVATE_SEGMENT_BUFFER)),
        ("user_sgpr_dispatch_ptr", PROPERTIES, 1, input(Inputs::DISPATCH_PTR)),
        ("user_sgpr_queue_ptr", PROPERTIES, 2, input(Inputs::QUEUE_PTR)),
        ("user_sgpr_kernarg_segment_ptr", PROPERTIES, 3, input(Inputs::KERNARG_PTR)),
        ("user_sgpr_dispatch_id", PROPERTIES, 4, input(Inputs::DISPATCH_ID)),
        ("user_sgpr_flat_scratch_init", PROPERTIES, 5, scratch_input(Inputs::FLAT_SCRATCH_INIT)),
        ("wavefront_size32", PROPERTIES, 10, rdna_flag(target.wave == WaveSize::Wave32)),
        ("uses_dynamic_stack", PROPERTIES, 11, usage.has_dynamic_stack.then_some(1)),
        (scratch, RSRC2, 0, flag(usage.stack_bytes > 0 || usage.has_dynamic_stack)),
        ("system_sgpr_workgroup_id_x", RSRC2, 7, input(Inputs::WORKGROUP_ID_X)),
        ("system_sgpr_workgroup_id_y", RSRC2, 8, input(Inputs::WORKGROUP_ID_Y)),
        ("system_sgpr_workgroup_id_z", RSRC2, 9, input(Inputs::WORKGROUP_ID_Z)),
        ("system_vgpr_workitem_id", RSRC2, 11, Some(extra_ids)),
        ("float_denorm_mode_32", RSRC1, 16, denormals(context.denormals_f32)),
        ("float_denorm_mode_16_64", RSRC1, 18, denormals(context.denormals_f16_f64)),
        ("dx10_clamp", RSRC1, 21, float_mode(clamps)),
        ("ieee_mode", RSRC1, 23, float_mode(context.ieee_mode)),
        ("workgroup_processor_mode", RSRC1, 29, rdna_flag(!target.cu_mode)),
        ("memory_ordered", RSRC1, 30, rdna_flag(true)),
        ("forward_progress", RSRC1, 31, rdna_flag(true)),
        ("inst_pref_size", RSRC3, 4, prefetch),
    ];
    fields.into_iter().filter_map(|(directive, word, bit, value)| Some((directive, word, bit, value?)))
}

/// The runtime finds a descriptor by its name, so nothing else may have that name.
pub fn check_names(program: &Program<'_>) -> Result<()> {
    let globals = program.plan.globals;
    let live = globals.ids().filter(|&id| program.plan.graph.is_live(id)).map(|id| &globals[id]);
    let rivals: HashMap<_, _> = live.filter_map(|global| Some((global.name.strip_suffix(SUFFIX)?, global))).collect();
    match program.kernels().find_map(|kernel| rivals.get(&*kernel.global().name)) {
        Some(rival) => {
            Err(Error::new(rival.position, format!("'{}' is the name of a kernel's descriptor", rival.name)))
        }
        None => Ok(()),
    }
}

/// The entry offset is left zero. On RDNA a wave always has all scalar registers, so they are not counted.
pub fn encode(kernel: &CompiledFunction<'_>) -> [u8; SIZE] {
    bytemuck::cast(words(kernel).map(u32::to_le_bytes))
}

/// `COMPUTE_PGM_RSRC1`, which every stage's first register follows in its counts and float modes.
pub fn first_register(function: &CompiledFunction<'_>) -> u32 {
    words(function)[RSRC1]
}

fn words(kernel: &CompiledFunction<'_>) -> [u32; SIZE / 4] {
    let mut words = [0u32; SIZE / 4];
    let target = kernel.context.target;
    let is_unified = target.has(Features::UNIFIED_REGISTER_FILE);
    let vgpr_step = if is_unified || target.wave == WaveSize::Wave32 { 8 } else { 4 };
    words[RSRC1] = kernel.total_vgprs().max(1).div_ceil(vgpr_step) - 1;
    if target.generation().is_gcn() {
        words[RSRC1] |= (kernel.total_sgprs().div_ceil(SGPR_STEP) - 1) << SGPR_COUNT_SHIFT;
    }
    if is_unified {
        words[RSRC3] = kernel.accumulator_offset() / ACCUMULATOR_ALIGN - 1;
    }
    for (_, word, bit, value) in fields(kernel) {
        words[word] |= value << bit;
    }
    words
}

/// For an assembler that has the directives of `print` only under HSA.
pub fn print_words(kernel: &CompiledFunction<'_>, out: &mut String) -> std::fmt::Result {
    let (name, words) = (&kernel.global().name, words(kernel));
    let (code, descriptor) = (SymbolName(name), format!("{name}{SUFFIX}"));
    let (descriptor, entry) = (SymbolName(&descriptor), ENTRY_OFFSET as usize / 4);
    writeln!(out, "\t.globl {descriptor}\n\t.type {descriptor},@object\n\t.size {descriptor}, {SIZE}\n{descriptor}:")?;
    words[..entry].iter().try_for_each(|word| writeln!(out, "\t.long {word:#x}"))?;
    writeln!(out, "\t.quad {code}@rel64+{ENTRY_OFFSET}")?;
    words[entry + 2..].iter().try_for_each(|word| writeln!(out, "\t.long {word:#x}"))
}

pub fn print(kernel: &CompiledFunction<'_>, out: &mut String) -> std::fmt::Result {
    let is_unified = kernel.context.target.has(Features::UNIFIED_REGISTER_FILE);
    let counts = [("next_free_vgpr", kernel.total_vgprs()), ("next_free_sgpr", kernel.usage.sgprs)];
    let counts = counts.into_iter().chain(is_unified.then(|| ("accum_offset", kernel.accumulator_offset())));
    writeln!(out, "\t.amdhsa_kernel {}", SymbolName(&kernel.global().name))?;
    for (directive, value) in fields(kernel).map(|(directive, _, _, value)| (directive, value)).chain(counts) {
        writeln!(out, "\t\t.amdhsa_{directive} {value}")?;
    }
    writeln!(out, "\t.end_amdhsa_kernel")
}
