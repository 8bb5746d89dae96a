//! Runs small functions in the IR interpreter.

mod instructions;
mod intrinsics;
