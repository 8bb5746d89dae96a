//! An emulator for AMD GPU code objects and an interpreter for comber's IR.

mod bits;
mod check;
mod clock;
mod execute;
mod fault;
mod float;
mod images;
mod interpreter;
mod launch;
mod loader;
mod memory;
mod program;
mod registers;
mod rules;
mod runtime;
mod shader;

pub use fault::{Fault, FaultKind};
pub use images::{Edge, Filter, Image, ImageShape, Sampler};
pub use interpreter::{Interpreter, Outcome};
pub use launch::{Argument, Launch};
pub use loader::CodeObject;
pub use runtime::Statistics;
pub use shader::{Exported, Returned, ShaderLaunch, ShaderObject, ShaderOutcome};
