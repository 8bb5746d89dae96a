//! Adds to each function's registers and stack those of everything that it may call.
//!
//! Recursion, an indirect call or a call to another module leaves the stack's depth unknown; the descriptor then asks
//! the runtime for a dynamic stack on top of the part that is known.

use comber_core::{Error, GlobalId, Result};

use crate::abi::{ModulePlan, max_private_bytes};
use crate::object::{CompiledFunction, Program, Usage};

/// What is added in place of a dynamic stack where the runtime cannot be asked for one.
const ASSUMED_STACK_BYTES: u32 = 16 * 1024;

pub fn add_callees(program: &mut Program<'_>) -> Result<()> {
    let graph = &program.plan.graph;
    let mut usages = vec![Usage::default(); graph.node_count()];
    for function in &program.functions {
        usages[function.body.id.index()] = with_unknown_callees(function, program.plan);
    }
    for component in graph.components() {
        let callees = || component.iter().flat_map(|&member| graph.callees(member));
        let join = |total: Usage, id: &GlobalId| larger(total, usages[id.index()]);
        let mut total = component.iter().fold(Usage::default(), join);
        let is_recursive = component.len() > 1 || callees().any(|callee| *callee == component[0]);
        // Calls within the component add registers that are counted already, and stack that has no bound.
        component.iter().for_each(|member| usages[member.index()] = Usage::default());
        let called = callees().fold(Usage::default(), |total, id| larger(total, usages[id.index()]));
        total = Usage { stack_bytes: total.stack_bytes.saturating_add(called.stack_bytes), ..larger(total, called) };
        total.has_dynamic_stack |= is_recursive;
        component.iter().for_each(|member| usages[member.index()] = total);
    }
    for function in &mut program.functions {
        function.usage = usages[function.body.id.index()];
        if program.plan.is_version_4() && function.context.is_kernel && function.usage.has_dynamic_stack {
            let stack_bytes = function.usage.stack_bytes.saturating_add(ASSUMED_STACK_BYTES);
            function.usage = Usage { stack_bytes, has_dynamic_stack: false, ..function.usage };
        }
        check_stack(function)?;
    }
    Ok(())
}

/// Code from elsewhere may use any register that its caller may.
fn with_unknown_callees(function: &CompiledFunction<'_>, plan: &ModulePlan<'_>) -> Usage {
    let (context, mut usage) = (&function.context, function.usage);
    for &callee in plan.graph.callees(function.body.id).iter().filter(|&&callee| plan.is_unknown_callee(callee)) {
        usage.has_dynamic_stack = true;
        if callee != plan.graph.indirect() {
            usage = larger(
                usage,
                Usage { sgprs: context.max_sgprs, vgprs: context.max_vgprs, agprs: context.max_agprs, ..usage },
            );
        }
    }
    usage
}

fn larger(left: Usage, right: Usage) -> Usage {
    Usage {
        sgprs: left.sgprs.max(right.sgprs),
        vgprs: left.vgprs.max(right.vgprs),
        agprs: left.agprs.max(right.agprs),
        stack_bytes: left.stack_bytes.max(right.stack_bytes),
        has_dynamic_stack: left.has_dynamic_stack | right.has_dynamic_stack,
    }
}

fn check_stack(function: &CompiledFunction<'_>) -> Result<()> {
    let (target, bytes, global) = (function.context.target, function.usage.stack_bytes, function.global());
    let limit = max_private_bytes(target);
    if bytes <= limit {
        return Ok(());
    }
    let message =
        format!("'{}' needs {bytes} bytes of private memory for each lane; the limit is {limit}", global.name);
    Err(Error::new(global.position, message))
}
