//! What must hold of comber on every input. The tests, the `campaign` command and the fuzz targets share these.

mod case;
mod execution;
mod finding;
mod llvm;
mod property;

pub use case::Case;
pub use execution::Configuration;
pub use finding::{Finding, Kind};
pub use property::Property;
