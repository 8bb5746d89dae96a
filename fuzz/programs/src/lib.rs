//! Test programs for GPU compilers: a generator of kernels in LLVM IR, and a reducer for those that fail.

mod generate;

pub use generate::Program;
