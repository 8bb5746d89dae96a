//! What must hold of comber on every input. The tests, the `campaign` command and the fuzz targets share these.

mod bytes;
mod case;
mod execution;
mod finding;
mod llvm;
mod property;
mod words;

pub use bytes::{check_any_input, check_encoding};
pub use case::Case;
pub use execution::Configuration;
pub use finding::{Finding, Kind};
pub use property::{Property, assert_families};
pub use words::mutate_words;
