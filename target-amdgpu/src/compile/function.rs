//! One function's way through the back end, on one thread.

use std::fmt::Write;

use bumpalo::Bump;
use comber_core::{Error, GlobalId, Result};

use super::{Request, Timings};
use crate::abi::{FunctionContext, ModulePlan};
use crate::listing::Listing;
use crate::object::{CompiledFunction, Format, SymbolName, Usage};
use crate::{check, codegen, finish, isa, legalize};

/// `index` is the function's place in the plan.
pub fn compile<'a>(
    plan: &ModulePlan<'a>,
    index: usize,
    request: &Request<'_>,
    arena: &Bump,
    timings: &mut Timings,
) -> Result<CompiledFunction<'a>> {
    let (body, long_branches) = (plan.functions[index], plan.settings.force_slow_paths);
    let global = &plan.globals[body.id];
    let in_function = |error: Error| match error.is_internal {
        true => Error::internal(format!("in '{}': {error}", global.name)),
        false => Error { position: error.position.get().unwrap_or(global.position), ..error },
    };
    let mut lap = timings.laps();
    let mut stage_done = |stage| {
        lap(stage);
        request.budget.check(arena)
    };

    let context = plan.context(body)?;
    stage_done("plan")?;
    let legal = legalize::legalize(body, &context, arena).map_err(in_function)?;
    stage_done("legalize")?;
    let pixel_inputs = legal.pixel_inputs;
    let mut code = codegen::generate(legal, &context, arena, &mut stage_done).map_err(in_function)?;
    finish::finish(&mut code.listing, &context.target, context.optimise);
    stage_done("finish")?;
    if context.verify || cfg!(debug_assertions) {
        isa::check(&code.listing.insts, &context.target)
            .map_err(|fault| in_function(Error::internal(fault.to_string())))?;
        stage_done("check")?;
    }
    let assembled = finish::assemble(&code.listing, &context.target, long_branches);
    let assembly = (request.format == Format::Assembly).then(|| print(&code.listing, &context, index, long_branches));
    stage_done("assemble")?;
    if context.verify {
        check::check_code(&assembled.bytes, &context.target, context.is_entry()).map_err(in_function)?;
        stage_done("verify code")?;
    }

    Ok(CompiledFunction {
        body,
        context,
        code: assembled.bytes,
        fixups: assembled.fixups,
        assembly: assembly.unwrap_or_default(),
        instructions: code.listing.insts.len() as u32,
        usage: Usage {
            sgprs: code.sgprs,
            vgprs: code.vgprs,
            agprs: code.agprs,
            stack_bytes: code.frame_bytes,
            has_dynamic_stack: code.has_dynamic_alloca,
        },
        frame_bytes: code.frame_bytes,
        pixel_inputs,
        spilled_sgprs: code.spilled_sgprs,
        spilled_vgprs: code.spilled_vgprs,
    })
}

fn print(listing: &Listing, context: &FunctionContext<'_>, index: usize, long_branches: bool) -> String {
    let write_symbol = |symbol: u32, text: &mut String| {
        // Writing to a string cannot fail.
        let _ = write!(text, "{}", SymbolName(&context.globals[GlobalId(symbol)].name));
    };
    let mut text = String::new();
    finish::write_assembly(listing, &context.target, long_branches, &format!(".LBB{index}_"), &write_symbol, &mut text);
    text
}
