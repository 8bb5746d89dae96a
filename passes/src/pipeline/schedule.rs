//! The order of the passes. Nothing here iterates to a fixed point.

use comber_core::Result;

use super::{Level, Pass, Runner};

/// Just enough to see which calls are real.
const EXPOSE: &str = "sroa sccp simplifycfg dce";
/// For a callee that will be copied many times.
const TIDY: &str = "sroa instcombine simplifycfg dce";
const SIMPLIFY: &str = "sroa infer-address-spaces instcombine simplifycfg gvn dce loop-rotate licm";
const UNROLL: &str = "loop-unroll sroa";
const FINISH: &str = "sccp instcombine simplifycfg gvn dse loop-deletion licm instcombine simplifycfg dce";
const PREPARE: &str = "amdgpu-promote-alloca infer-address-spaces separate-const-offset-from-gep \
    loop-reduce load-store-vectorizer sink codegenprepare dce";

fn registered(names: &str) -> Vec<Pass> {
    names.split(' ').filter_map(Pass::named).collect()
}

pub fn optimise(runner: &mut Runner<'_>, level: Level) -> Result<()> {
    if level == Level::O0 {
        return runner.run(&[Pass::AlwaysInline, Pass::GlobalDce]);
    }
    runner.run(&[Pass::GlobalOpt])?;
    runner.run_top_down(&registered(EXPOSE))?;
    runner.run(&registered("amdgpu-simplifylib"))?;
    runner.run_bottom_up(Pass::Inline, &registered(TIDY))?;
    runner.run(&[Pass::GlobalDce])?;
    let unroll = if level >= Level::O2 { UNROLL } else { "" };
    runner.run(&[SIMPLIFY, unroll, FINISH, "globaldce"].map(registered).concat())
}

pub fn prepare(runner: &mut Runner<'_>, level: Level) -> Result<()> {
    runner.run(&[Pass::AlwaysInline, Pass::GlobalDce])?;
    runner.run(&registered(if level == Level::O0 { "" } else { PREPARE }))
}
