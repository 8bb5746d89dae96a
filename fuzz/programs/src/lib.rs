//! Test programs for GPU compilers: a generator of kernels in LLVM IR, and a reducer for those that fail.

mod generate;
mod reduce;

pub use generate::Program;
pub use reduce::reduce;
