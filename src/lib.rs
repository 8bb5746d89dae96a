//! A fast compiler from LLVM IR to AMD GPU code objects.
//!
//! A [`Compiler`] takes the bytes of a module and returns the bytes of its output. It runs no other program and
//! touches no file.

mod compiler;
mod error;
mod options;

pub use compiler::Compiler;
pub use error::{Error, ErrorKind, Location};
pub use options::{Denormals, Emit, Level, Options, Pipeline};
