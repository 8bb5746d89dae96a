//! Tests of the passes, one module for each. All go through `harness`, which runs the code before and after.

mod dead_code;
mod harness;
mod memory;
mod globals;
mod inline;
mod licm;
mod loops;
mod pipeline;
mod simplifycfg;
mod sroa;
