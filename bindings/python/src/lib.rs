//! `comber._native`: compiles and emulates with the GIL released, and speaks in plain Python values.
//!
//! The classes that users see are in the package around it, and `_native.pyi` has the types of this half.
#![cfg(feature = "extension")]

mod compiler;
mod emulator;
mod spares;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::compiler::{Compiler, Module};
    #[pymodule_export]
    use crate::emulator::run;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
