//! A fast compiler from LLVM IR to AMD GPU code objects.
//!
//! A [`Compiler`] takes the bytes of a module, or a kernel from the [`builder`], and returns the bytes of a code
//! object with each kernel's layout and needs. It runs no other program, touches no file, starts no thread unless it
//! is asked to, and reports a panic as an error.
//!
//! ```
//! let kernel = "define amdgpu_kernel void @fill(ptr addrspace(1) %out, i32 %number) {
//!   store i32 %number, ptr addrspace(1) %out
//!   ret void
//! }";
//! let mut options = comber::Options::default();
//! options.chip = Some("gfx1100".into());
//! let mut compiler = comber::Compiler::new(options)?;
//! let output = compiler.compile("fill.ll", kernel.as_bytes())?;
//! assert!(output.bytes.starts_with(b"\x7fELF"));
//! assert_eq!(output.kernels[0].arguments[1].offset, 8);
//!
//! // Read it once, and compile a variant for each number.
//! let module = compiler.read("fill.ll", kernel.as_bytes())?;
//! let seven = compiler.compile_module(&module, &[("number", 7.into())])?;
//! assert_ne!(seven.bytes, output.bytes);
//! # Ok::<(), comber::Error>(())
//! ```
//!
//! # Cargo features
//!
//! | feature | what it adds |
//! |---|---|
//! | `formats` | reading, linking and printing IR: `Compiler::compile`, `Compiler::read` and [`Emit::Ir`] |
//! | `emulator` | the module `emulator`, which runs code objects with no GPU |
//! | `command`, the default | both of those, and the `comber` program |

pub mod builder;
mod compilation;
mod compiler;
mod constants;
mod error;
#[cfg(feature = "formats")]
mod linking;
mod module;
mod option_names;
mod options;
mod output;
mod printing;
#[cfg(feature = "formats")]
mod reading;
#[cfg(feature = "formats")]
mod shaders;
mod steps;
mod threads;

pub use comber_target_amdgpu::compile::Kernel;
pub use comber_target_amdgpu::object::KernelArgument;
pub use compiler::Compiler;
pub use constants::Constant;
pub use error::{Error, ErrorKind, Location};
pub use module::Module;
pub use options::{CostKind, Denormals, Emit, Level, Library, Options, Pipeline};
pub use output::{Output, Remark};

/// The interface of a shader that was compiled from SPIR-V.
#[cfg(feature = "formats")]
pub mod reflection {
    pub use comber_formats::spirv::{Argument, ArgumentKind, Member, Reflection, SpecConstant};
}

/// Runs code objects with no GPU, and faults on what hardware would get wrong in silence.
#[cfg(feature = "emulator")]
pub mod emulator {
    pub use comber_emulator::{Argument, CodeObject, Fault, FaultKind, Launch, Statistics};
    pub use comber_emulator::{Edge, Filter, Image, ImageShape, Sampler};
    pub use comber_emulator::{Exported, Returned, ShaderLaunch, ShaderObject, ShaderOutcome};
}
