//! The C interface, which `include/comber.h` declares and documents.
//!
//! An opaque pointer is a reference or a `Box` in an `Option`, whose layout is C's, so only strings and buffers need
//! `unsafe`. Every exported name starts with `comber_`, which keeps `no_mangle` from clashing.
#![allow(clippy::missing_safety_doc, reason = "the header states each function's contract")]

mod arguments;
mod error;
mod output;

use std::ffi::c_char;

use comber::{Compiler, Constant, Library, Module, Options};

use arguments::{Destination, deliver, items, present, text};
use error::{Error, Status, guarded};
use output::Output;

#[repr(C)]
pub struct NamedConstant {
    name: *const c_char,
    value: *const u8,
    size: usize,
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_options_new() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn comber_options_set(
    options: Option<&mut Options>,
    name: *const c_char,
    value: *const c_char,
) -> Status {
    guarded(|| {
        // SAFETY: the header asks for two strings.
        let (name, value) = unsafe { (text(name, "name")?, text(value, "value")?) };
        Ok(present(options, "options")?.set(&name, &value)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn comber_options_link(
    options: Option<&mut Options>,
    name: *const c_char,
    library: *const u8,
    size: usize,
) -> Status {
    guarded(|| {
        // SAFETY: the header asks for a string, and for `size` bytes.
        let (name, library) = unsafe { (text(name, "name")?, items(library, size, "library")?) };
        present(options, "options").map(|options| options.libraries.push(Library::new(name, library)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_options_free(_: Option<Box<Options>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn comber_compiler_new(options: Option<&Options>, result: Destination<'_, Compiler>) -> Status {
    deliver(result, || Ok(Compiler::new(present(options, "options")?.clone())?))
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_compiler_release_memory(compiler: Option<&mut Compiler>) {
    compiler.into_iter().for_each(Compiler::release_memory);
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_compiler_free(_: Option<Box<Compiler>>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn comber_compile(
    compiler: Option<&mut Compiler>,
    name: *const c_char,
    source: *const u8,
    size: usize,
    result: Destination<'_, Output>,
) -> Status {
    deliver(result, || {
        // SAFETY: the header asks for a string, and for `size` bytes.
        let (name, source) = unsafe { (text(name, "name")?, items(source, size, "source")?) };
        Ok(present(compiler, "compiler")?.compile(&name, source)?.into())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn comber_read(
    compiler: Option<&mut Compiler>,
    name: *const c_char,
    source: *const u8,
    size: usize,
    result: Destination<'_, Module>,
) -> Status {
    deliver(result, || {
        // SAFETY: the header asks for a string, and for `size` bytes.
        let (name, source) = unsafe { (text(name, "name")?, items(source, size, "source")?) };
        Ok(present(compiler, "compiler")?.read(&name, source)?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn comber_compile_module(
    compiler: Option<&mut Compiler>,
    module: Option<&Module>,
    constants: *const NamedConstant,
    constant_count: usize,
    result: Destination<'_, Output>,
) -> Status {
    deliver(result, || {
        // SAFETY: the header asks for this many constants.
        let constants = unsafe { items(constants, constant_count, "constants") }?;
        // SAFETY: each has a string, and `size` bytes.
        let borrow = |it: &NamedConstant| unsafe { Ok((text(it.name, "name")?, items(it.value, it.size, "value")?)) };
        let borrowed = constants.iter().map(borrow).collect::<Result<Vec<_>, Error>>()?;
        let constants: Vec<_> = borrowed.iter().map(|(name, value)| (&**name, Constant::from(*value))).collect();
        Ok(present(compiler, "compiler")?.compile_module(present(module, "input")?, &constants)?.into())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_module_free(_: Option<Box<Module>>) {}

/// What the header promises about threads.
const _: fn() = || {
    fn can_move_and_share<Moved: Send, Shared: Send + Sync>() {}
    can_move_and_share::<Compiler, (Options, Module)>();
};
