//! What the linker needs of a reader, so that it can take single definitions from a large library.

use comber_core::{Function, GlobalId, Globals, Result};

/// A reader that has stopped after the declarations.
pub trait Definitions {
    /// Those that have been found or mentioned so far.
    fn globals(&self) -> &Globals;

    fn find(&mut self, name: &str) -> Result<Option<GlobalId>>;

    /// Gives a function's body, or puts a variable's initialiser in place.
    fn define(&mut self, id: GlobalId) -> Result<Option<Function>>;
}
