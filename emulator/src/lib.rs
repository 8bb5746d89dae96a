//! An emulator for AMD GPU code objects and an interpreter for comber's IR.

mod fault;
mod launch;

pub use fault::{Fault, FaultKind};
pub use launch::{Argument, Launch};
