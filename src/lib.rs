//! A fast compiler from LLVM IR to AMD GPU code objects.
//!
//! A [`Compiler`] takes the bytes of a module and returns the bytes of its output. It runs no other program and
//! touches no file.
//!
//! ```
//! let kernel = "define amdgpu_kernel void @fill(ptr addrspace(1) %out) {
//!   store i32 7, ptr addrspace(1) %out
//!   ret void
//! }";
//! let mut options = comber::Options::default();
//! options.chip = Some("gfx1100".into());
//! let mut compiler = comber::Compiler::new(options)?;
//! let code_object = compiler.compile("fill.ll", kernel.as_bytes())?;
//! assert!(code_object.starts_with(b"\x7fELF"));
//! assert_eq!(compiler.report().kernels[0].name, "fill");
//! # Ok::<(), comber::Error>(())
//! ```

mod compiler;
mod error;
mod options;
mod report;
mod steps;
mod threads;

pub use comber_target_amdgpu::compile::KernelStatistics;
pub use compiler::Compiler;
pub use error::{Error, ErrorKind, Location};
pub use options::{CostKind, Denormals, Emit, Level, Options, Pipeline};
pub use report::{Remark, Report};
