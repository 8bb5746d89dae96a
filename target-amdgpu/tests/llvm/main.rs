//! Checks against LLVM 22's tools.

mod assembler;
#[path = "../machine/samples.rs"]
mod samples;
