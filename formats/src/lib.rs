//! Reads LLVM IR as text or bitcode, and SPIR-V; writes LLVM IR as text; and links modules with libraries.

mod definitions;
mod detect;
mod limits;
mod link;
mod llvm;
mod llvm_bitcode;
pub mod llvm_text;
pub mod spirv;

use comber_core::{Module, Result};

pub use link::{Library, link};

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Keep the names of values and blocks, which only printing needs.
    pub keep_names: bool,
}

/// Reads a module, telling its format from its content.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Module> {
    if spirv::is_spirv(bytes) {
        return spirv::read(bytes, &spirv::Options::default()).map(|(module, _)| module);
    }
    let module = match llvm_bitcode::is_bitcode(bytes) {
        true => llvm_bitcode::read(bytes, options)?,
        false => detect::as_text(bytes, || llvm_text::read(bytes, options))?,
    };
    limits::check(&module)?;
    Ok(module)
}
