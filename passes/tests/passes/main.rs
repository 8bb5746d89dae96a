//! Tests of the passes, one module for each. All go through `harness`, which runs the code before and after.

mod cost_model;
mod dead_code;
mod fma_through_phi;
mod freeze;
mod globals;
mod harness;
mod inline;
mod instcombine;
mod instcombine_random;
mod licm;
mod loops;
mod memory;
mod outline;
mod pipeline;
mod select_through_phi;
mod simplifycfg;
mod simplifylib;
mod sroa;
