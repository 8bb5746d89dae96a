//! Checks against LLVM 22's tools.

mod assembler;
mod checkers;
#[path = "../machine/listings.rs"]
mod listings;
#[path = "../machine/samples.rs"]
mod samples;
