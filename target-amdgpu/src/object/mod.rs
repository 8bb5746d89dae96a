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
mod pal;
mod program;
mod relocatable;
mod segments;
mod stage_registers;
mod tree;

use bumpalo::Bump;
use comber_core::Result;

use crate::abi::Platform;
pub use arguments::KernelArgument;
pub(crate) use arguments::kernel_arguments;
pub(crate) use assembly::SymbolName;
pub(crate) use program::{CompiledFunction, Program, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// What `ld.lld -shared` would make, for the ROCm runtime to load. Graphics drivers link for themselves.
    Linked,
    Relocatable,
    Assembly,
}

/// What the loader is told of the code.
enum Description<'a> {
    Metadata(document::Node<'a>),
    /// The contents of `.AMDGPU.config`.
    Registers(Vec<u32>),
}

pub(crate) fn write(program: &Program<'_>, format: Format, arena: &Bump) -> Result<Vec<u8>> {
    descriptor::check_names(program)?;
    let description = match program.plan.platform {
        Platform::Hsa => Description::Metadata(metadata::describe(program, arena)),
        Platform::Pal => Description::Metadata(pal::describe(program, arena)?),
        Platform::Mesa | Platform::Bare => Description::Registers(stage_registers::config(program)),
    };
    let variables = data::variables(program.plan)?;
    let image = || image::Image::new(program, &variables, &description);
    match format {
        Format::Linked if program.plan.platform == Platform::Hsa => linked::write(image()?, program.plan),
        Format::Linked | Format::Relocatable => Ok(relocatable::write(&image()?, program.plan)),
        Format::Assembly => Ok(assembly::write(program, &variables, &description).into_bytes()),
    }
}
