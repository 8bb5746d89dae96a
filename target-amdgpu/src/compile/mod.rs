//! The back end for a whole module: plan it, compile each function alone, add up what kernels need, write it out.
//!
//! Functions share nothing that changes, and their results are kept in the order of the input, so the output is the
//! same on any number of threads.

mod function;
mod timings;
mod totals;

use std::sync::{Mutex, PoisonError};

use bumpalo::Bump;
use comber_core::{Budget, Module, Result};
use rayon::prelude::*;

use crate::abi::{ModulePlan, Settings};
use crate::object::{self, CompiledFunction, Format, KernelArgument, Program};
pub use timings::Timings;

/// Scratch memory that is kept from one module to the next.
#[derive(Default)]
pub struct BackEnd {
    module_arena: Bump,
    /// One for each thread, so none is ever waited for.
    function_arenas: Vec<Mutex<Bump>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub settings: Settings,
    pub format: Format,
    /// Spread the functions over the current rayon pool.
    pub is_parallel: bool,
    /// Checked after each stage.
    pub budget: &'a Budget,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub bytes: Vec<u8>,
    pub kernels: Vec<Kernel>,
}

/// How to launch one kernel, and what it needs. Registers and scratch cover its callees; the other counts are its own.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    pub name: String,
    /// Its own arguments in order, then the hidden ones that the runtime fills in.
    pub arguments: Vec<KernelArgument>,
    /// The size of the buffer that holds the arguments.
    pub kernarg_bytes: u32,
    pub kernarg_align: u32,
    /// The most work-items that a work-group may have.
    pub max_work_group_size: u32,
    pub instructions: u32,
    pub code_bytes: u32,
    pub wave_size: u32,
    pub vgprs: u32,
    pub sgprs: u32,
    pub spilled_vgprs: u32,
    pub spilled_sgprs: u32,
    /// Per work-group, without what is sized at launch.
    pub lds_bytes: u32,
    /// Per lane.
    pub scratch_bytes: u32,
    /// The stack's depth has no known bound, so the launch must add to `scratch_bytes`.
    pub has_dynamic_stack: bool,
    /// How many of its waves fit on one SIMD.
    pub occupancy: u32,
}

impl BackEnd {
    pub fn compile(&mut self, module: &Module, request: &Request<'_>, timings: &mut Timings) -> Result<Output> {
        let threads = if request.is_parallel { rayon::current_num_threads() } else { 1 };
        self.function_arenas.resize_with(threads.max(self.function_arenas.len()), Mutex::default);
        self.module_arena.reset();

        let plan = timings.time("plan", || ModulePlan::new(module, &request.settings, &self.module_arena))?;
        let functions = compile_functions(&plan, request, &self.function_arenas, timings)?;
        let mut program = Program { plan: &plan, functions };
        // The last function's memory is free again, and already paged in.
        let arena = self.function_arenas[0].get_mut().unwrap_or_else(PoisonError::into_inner);
        arena.reset();
        let bytes = timings.time("write object", || {
            totals::add_callees(&mut program)?;
            object::write(&program, request.format, arena)
        })?;
        Ok(Output { bytes, kernels: program.kernels().map(|kernel| describe(&plan, kernel)).collect() })
    }
}

fn compile_functions<'a>(
    plan: &ModulePlan<'a>,
    request: &Request<'_>,
    arenas: &[Mutex<Bump>],
    timings: &mut Timings,
) -> Result<Vec<CompiledFunction<'a>>> {
    let compile = |index: usize, thread: usize, timings: &mut Timings| {
        // A panic leaves nothing in an arena that a reset does not clear.
        let mut arena = arenas[thread].lock().unwrap_or_else(PoisonError::into_inner);
        arena.reset();
        function::compile(plan, index, request, &arena, timings)
    };
    let indices = 0..plan.functions.len();
    if !request.is_parallel {
        return indices.map(|index| compile(index, 0, timings)).collect();
    }
    let on_this_thread = |index| {
        let mut timings = timings.empty_copy();
        (compile(index, rayon::current_thread_index().unwrap_or(0), &mut timings), timings)
    };
    let results: Vec<_> = indices.into_par_iter().with_max_len(1).map(on_this_thread).collect();
    results.iter().for_each(|(_, theirs)| timings.extend(theirs.entries()));
    results.into_iter().map(|(result, _)| result).collect()
}

fn describe(plan: &ModulePlan<'_>, kernel: &CompiledFunction<'_>) -> Kernel {
    let (context, usage) = (&kernel.context, &kernel.usage);
    let by_registers =
        context.target.waves_for_vgprs(kernel.total_vgprs()).min(context.target.waves_for_sgprs(kernel.total_sgprs()));
    Kernel {
        name: kernel.global().name.to_string(),
        arguments: object::kernel_arguments(plan, kernel),
        kernarg_bytes: context.kernarg.size,
        kernarg_align: context.kernarg.align,
        max_work_group_size: plan.work_group(kernel.body).max_size,
        instructions: kernel.instructions,
        code_bytes: kernel.code.len() as u32,
        wave_size: context.target.wave.lanes(),
        vgprs: kernel.total_vgprs(),
        sgprs: kernel.total_sgprs(),
        spilled_vgprs: kernel.spilled_vgprs,
        spilled_sgprs: kernel.spilled_sgprs,
        lds_bytes: context.lds_size,
        scratch_bytes: usage.stack_bytes,
        has_dynamic_stack: usage.has_dynamic_stack,
        occupancy: by_registers.min(context.max_waves),
    }
}
