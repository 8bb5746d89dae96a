//! Tests of the passes, one module for each. All go through `harness`, which runs the code before and after.

mod dead_code;
mod globals;
mod harness;
mod inline;
mod licm;
mod loops;
mod memory;
mod pipeline;
mod simplifycfg;
mod sroa;
