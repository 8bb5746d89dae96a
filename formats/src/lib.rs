//! The readers and writers of comber's input formats.

mod detect;
mod limits;
mod llvm;
pub mod llvm_text;

use comber_core::{Module, Result};

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Keep the names of values and blocks, which only printing needs.
    pub keep_names: bool,
}

/// Reads a module, telling its format from its content.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Module> {
    if let Some(refusal) = detect::refuse_binary(bytes) {
        return Err(refusal);
    }
    let module = llvm_text::read(bytes, options)
        .map_err(|error| detect::refuse_source(bytes, error.position).unwrap_or(error))?;
    limits::check(&module)?;
    Ok(module)
}
