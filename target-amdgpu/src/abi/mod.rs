//! What the runtime, the hardware and other functions expect of a function, worked out before it is compiled.

mod context;

pub use context::{FunctionContext, InputRegisters, Inputs, KernargLayout};
