//! The library, used as a JIT uses it.

mod budgets;
mod builder;
mod harness;
mod heap;
mod results;
mod shaders;
mod specialising;
mod threads;
