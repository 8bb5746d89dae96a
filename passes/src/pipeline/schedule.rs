//! The order of the passes. Nothing here iterates to a fixed point.

use comber_core::Result;

use super::Pass::{self, *};
use super::{Level, Runner};

/// Just enough to see which calls are real.
const EXPOSE: &[Pass] = &[Sroa, Sccp, SimplifyCfg];
/// For a callee that may be copied many times.
const TIDY: &[Pass] = &[Sroa, InstCombine, SimplifyCfg];
const SIMPLIFY: &[Pass] = &[Sroa, InferAddressSpaces, Dce, InstCombine, SimplifyCfg, Gvn, LoopRotate, Licm];
const UNROLL: &[Pass] = &[LoopUnroll, Sroa];
const CLEAN_UP: &[Pass] = &[Dce, InstCombine, SimplifyCfg, Gvn, Dse, LoopDeletion, Licm];
const FINISH: &[Pass] = &[InstCombine, SimplifyCfg, Dce, GlobalDce];

const PREPARE: &[Pass] = &[
    PromoteAlloca,
    InferAddressSpaces,
    SeparateConstOffset,
    LoopReduce,
    LoadStoreVectorizer,
    Sink,
    CodeGenPrepare,
    Dce,
];

pub fn optimise(runner: &mut Runner<'_>, level: Level) -> Result<()> {
    let stages: &[&[Pass]] = match level {
        Level::O0 => return runner.run(&[AlwaysInline, GlobalDce]),
        Level::O1 => &[SIMPLIFY, CLEAN_UP, FINISH],
        Level::O2 => &[SIMPLIFY, UNROLL, CLEAN_UP, FINISH],
        Level::O3 => &[SIMPLIFY, UNROLL, CLEAN_UP, UNROLL, CLEAN_UP, FINISH],
    };
    runner.run(&[GlobalOpt])?;
    runner.run_top_down(EXPOSE)?;
    runner.run(&[SimplifyLib])?;
    runner.run_bottom_up(Inline, TIDY)?;
    runner.run(&[GlobalDce])?;
    runner.run(&stages.concat())
}

pub fn prepare(runner: &mut Runner<'_>, level: Level) -> Result<()> {
    runner.run(&[AlwaysInline, GlobalDce])?;
    runner.run(if level == Level::O0 { &[] } else { PREPARE })
}
