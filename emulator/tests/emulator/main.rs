//! The tests of the machine-code emulator and the IR interpreter, in one binary.

mod interpreter;
mod machine;
