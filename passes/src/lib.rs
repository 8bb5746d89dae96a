//! The IR to IR transforms of comber, and the pipelines that order them.
//!
//! A function pass is `pub fn run(&mut Function, &Context) -> bool`, and says whether it changed anything.
//! It must accept any verified function, with forwards, dead rows and unreachable blocks in it.
//! A module pass is `pub fn run(&mut Module, &ModuleContext) -> bool`. Each has a row in `pipeline/registry.rs`.

mod codegenprepare;
mod context;
mod globals;
mod inline;
mod instcombine;
mod loops;
mod memory;
mod pipeline;
mod sccp;
mod simplifycfg;
mod simplifylib;
mod sink;
mod sroa;
mod surgery;

pub use context::{Context, ModuleContext, Remark};
pub use pipeline::{Level, Pipeline, Printer, Report};
pub use surgery::promote_variables;
