//! Turns each kill and demotion into a change to the mask of live lanes, and two branches.
//!
//! The first ends the wave if no lane is left, so that one always reaches the export that the hardware waits for.
//! The second sends to the exit the lanes that are no longer needed: a killed lane at once, and a demoted one when
//! its whole quad is dead.

use comber_core::{Block, Builder, Error, Function, IntPredicate, Intrinsic, Opcode, Place, Result, Type, Value};

use super::Plan;
use crate::abi::FunctionContext;
use crate::codegen::layout::Layout;

/// `layout` is that of the shaped function.
pub fn branch_to_exit(
    function: &mut Function,
    layout: &Layout<'_>,
    plan: &Plan,
    context: &FunctionContext<'_>,
) -> Result<()> {
    // Each kill, and whether its lanes go on as helpers.
    let (mut kills, mut has_helpers) = (Vec::new(), plan.has_helpers);
    let insts: Vec<Value> = layout.order.iter().flat_map(|&block| function.body(block)).collect();
    for inst in insts {
        match function.intrinsic(inst) {
            Some(Intrinsic::DropHelpers) => has_helpers = false,
            Some(Intrinsic::Kill | Intrinsic::Demote) if function.constant(function.operand(inst, 0)) == Some(1) => {
                function.remove(inst);
            }
            Some(Intrinsic::Kill) => kills.push((inst, false)),
            Some(Intrinsic::Demote) => kills.push((inst, has_helpers)),
            Some(Intrinsic::PsLive) => {
                let at_start = function.at(Place::Start(Block::ENTRY)).intrinsic(Intrinsic::LiveMask, Type::I1, &[]);
                function.replace(inst, at_start);
            }
            _ => {}
        }
    }
    let Some(&(first, _)) = kills.first() else { return Ok(()) };
    if context.shader.returns_helpers {
        let message = "killing lanes in a shader with \"amdgpu-ps-wqm-outputs\" is not supported";
        return Err(Error::new(function.position(first), message));
    }
    let exit = separate_exit(function, layout, plan);
    // Last first, so that splitting a block moves each of its instructions only once.
    for (kill, leaves_helpers) in kills.into_iter().rev() {
        let from = branch(function, kill, leaves_helpers, exit, Type::int(context.target.wave.lanes()));
        function.edit_phis(exit, |function, phi| {
            let poison = function.make_poison(function.ty(phi));
            function.add_pair(phi, poison, from);
        });
    }
    Ok(())
}

/// Makes a block that only returns, with a phi for each result that is computed.
fn separate_exit(function: &mut Function, layout: &Layout<'_>, plan: &Plan) -> Block {
    let (exit, last) = (function.add_block(), layout.order[layout.order.len() - 1]);
    let (mut results, mut scalar_count) = (Vec::new(), 0);
    if let Some(terminator) = function.terminator(last).filter(|_| function.successors(last).is_empty()) {
        (results, scalar_count) = (function.operands(terminator).collect(), function.imm(terminator));
        function.at(Place::End(last)).br(exit);
    }
    for result in &mut results {
        if function.opcode(*result).is_instruction() {
            let ty = function.ty(*result);
            *result = function.at(Place::End(exit)).phi(ty, &[*result], &[last]);
        }
    }
    let mut builder = function.at(Place::End(exit));
    if plan.runs_on {
        builder.intrinsic(Intrinsic::DropHelpers, Type::VOID, &[]);
    }
    builder.emit(Opcode::Ret, Type::VOID, &results, scalar_count);
    exit
}

/// Gives the block from which lanes go to `exit`.
fn branch(function: &mut Function, kill: Value, leaves_helpers: bool, exit: Block, mask_type: Type) -> Block {
    let (before, [survives]) = (function.block_of(kill), function.args(kill));
    let after = function.split_block_at(kill);
    let [all_dead, some_live] = [(); 2].map(|()| function.add_block());
    let mut builder = Builder { place: Place::End(before), position: function.position(kill), function };
    let (live, none) =
        (builder.intrinsic(Intrinsic::KeepLive, mask_type, &[survives]), builder.function.make_constant(mask_type, 0));
    let is_over = builder.icmp(IntPredicate::EQ, live, none);
    builder.cond_br(is_over, all_dead, some_live);

    builder.place = Place::End(all_dead);
    builder.intrinsic(Intrinsic::EndWave, Type::VOID, &[]);
    builder.br(some_live);

    builder.place = Place::End(some_live);
    let mut goes_on = survives;
    if leaves_helpers {
        let quads = builder.intrinsic(Intrinsic::SWqm, mask_type, &[live]);
        goes_on = builder.intrinsic(Intrinsic::InverseBallot, Type::I1, &[quads]);
    }
    builder.cond_br(goes_on, after, exit);
    function.remove(kill);
    some_live
}
