//! The order of the passes. Nothing here iterates to a fixed point.

use comber_core::Result;

use super::{Level, Pass, Runner};

const OPTIMISE: &str = "globalopt sroa instcombine simplifycfg amdgpu-simplifylib inline globaldce sroa \
    infer-address-spaces instcombine simplifycfg gvn loop-rotate licm loop-unroll sroa instcombine simplifycfg gvn \
    dse instcombine simplifycfg dce";

const PREPARE: &str = "always-inline amdgpu-promote-alloca infer-address-spaces separate-const-offset-from-gep \
    loop-reduce load-store-vectorizer sink codegenprepare dce";

fn registered(names: &str) -> Vec<Pass> {
    names.split(' ').filter_map(Pass::named).collect()
}

pub fn optimise(runner: &mut Runner<'_>, level: Level) -> Result<()> {
    runner.run(&registered(if level == Level::O0 { "always-inline" } else { OPTIMISE }))
}

pub fn prepare(runner: &mut Runner<'_>, level: Level) -> Result<()> {
    runner.run(&registered(if level == Level::O0 { "always-inline" } else { PREPARE }))
}
