//! Writes a compiled module as a linked code object, a relocatable object or assembly.
//!
//! The two binary forms start from one [`image::Image`] of sections, symbols and fix-ups. Descriptors and metadata are
//! described once, and either encoded or printed.

mod arguments;
mod assembly;
mod data;
mod descriptor;
mod document;
mod elf;
mod hash;
mod image;
mod linked;
mod metadata;
mod program;
mod relocatable;
mod segments;

use bumpalo::Bump;
use comber_core::Result;

pub use arguments::KernelArgument;
pub(crate) use arguments::kernel_arguments;
pub(crate) use assembly::SymbolName;
pub(crate) use program::{CompiledFunction, Program, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// What `ld.lld -shared` would make, for the ROCm runtime to load.
    Linked,
    Relocatable,
    Assembly,
}

pub(crate) fn write(program: &Program<'_>, format: Format, arena: &Bump) -> Result<Vec<u8>> {
    descriptor::check_names(program)?;
    let (metadata, variables) = (metadata::describe(program, arena), data::variables(program.plan)?);
    let image = || image::Image::new(program, &variables, &metadata);
    match format {
        Format::Linked => linked::write(image()?, program.plan),
        Format::Relocatable => Ok(relocatable::write(&image()?, program.plan)),
        Format::Assembly => Ok(assembly::write(program, &variables, &metadata).into_bytes()),
    }
}
