//! The order of the passes. Nothing here iterates to a fixed point.

use comber_core::Result;

use super::Pass::*;
use super::{Level, Runner, Worker};

pub fn optimise(runner: &mut Runner<'_>, level: Level) -> Result<()> {
    if level == Level::O0 {
        return runner.run(&[AlwaysInline, GlobalDce]);
    }
    runner.run(&[GlobalOpt])?;
    runner.run_top_down(&expose_calls)?;
    runner.run(&[SimplifyLib])?;
    runner.run_bottom_up(Inline, &[Sroa, InstCombine, SimplifyCfg])?;
    runner.run(&[GlobalDce])?;
    runner.run_on_all(&|worker| optimise_function(worker, level))?;
    runner.run(&[GlobalDce])
}

/// Just enough to see which calls are real, and what a callee costs.
fn expose_calls(worker: &mut Worker<'_>) -> Result<()> {
    worker.run(if worker.is_kernel_without_calls() { &[Sroa] } else { &[Sroa, Sccp, SimplifyCfg] }).map(drop)
}

fn optimise_function(worker: &mut Worker<'_>, level: Level) -> Result<()> {
    worker.compact_if_sparse();
    worker.run(&[Sroa, InferAddressSpaces, InstCombine, SimplifyCfg, Gvn, LoopRotate, Licm])?;
    for _ in 0..unrolling_rounds(level) {
        if worker.run(&[LoopUnroll])? {
            worker.run(&[Sroa])?;
            worker.compact_if_sparse();
            worker.run(&[InstCombine, Sroa, SimplifyCfg, Gvn, Licm])?;
        }
    }
    worker.run(&[Sroa, Dse, LoopDeletion, InstCombine, SimplifyCfg, Dce]).map(drop)
}

pub fn prepare(runner: &mut Runner<'_>, level: Level) -> Result<()> {
    runner.run(&[LowerConstructors, AlwaysInline, GlobalDce])?;
    if level == Level::O0 { Ok(()) } else { runner.run_on_all(&prepare_function) }
}

fn prepare_function(worker: &mut Worker<'_>) -> Result<()> {
    worker.compact_if_sparse();
    if worker.run(&[PromoteAlloca])? {
        worker.run(&[InstCombine])?;
    }
    worker.run(&[InferAddressSpaces, SeparateConstOffset, LoopReduce, LoadStoreVectorizer, Dce])?;
    worker.run(&[Sink, CodeGenPrepare]).map(drop)
}

const fn unrolling_rounds(level: Level) -> u32 {
    match level {
        Level::O0 | Level::O1 => 0,
        Level::O2 => 1,
        Level::O3 => 2,
    }
}
