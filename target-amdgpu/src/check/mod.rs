//! Checks finished machine code for missing waits and unpadded hazards, on every path.
//!
//! The checkers start from bytes and share only the decoder with the code that they check, so they judge LLVM's
//! code as they judge ours. Waits that only the memory model asks for leave no trace in the code, and are left to
//! the emulator.

mod exports;
mod hazards;
mod paths;
mod program;
mod registers;
mod trace;
mod waits;

pub use trace::{Trace, TraceStep};

use comber_core::{Error, Result};

use crate::target::Target;
use program::Program;

/// Checks the code of one function, which starts at its first byte. A finding is an internal error.
pub fn check_code(code: &[u8], target: &Target, is_entry: bool) -> Result<()> {
    let program = Program::decode(code, target)?;
    let outcome = waits::check(&program, is_entry).and_then(|()| hazards::check(&program, is_entry));
    outcome.and_then(|()| exports::check(&program)).map_err(|Finding { step, cause, problem }| {
        let cause = cause.map(|cause| format!(", after {}", program.describe(cause))).unwrap_or_default();
        Error::internal(format!("{problem}: {}{cause}", program.describe(step)))
    })
}

/// Instructions are named by their index in [`Program::steps`].
struct Finding {
    step: usize,
    /// The earlier instruction that makes `step` unsafe, if it is in this function.
    cause: Option<usize>,
    problem: &'static str,
}
