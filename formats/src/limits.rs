//! Refuses an input that is too large, before any pass spends time on it.

use comber_core::{Error, Module, Position, Result, check_limits};

/// Every byte of an input must have a [`Position`].
pub fn check_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() >= Position::NONE.index() {
        return Err(Error::new(Position::NONE, "the input is larger than the limit of 4 GiB"));
    }
    Ok(())
}

pub fn check(module: &Module) -> Result<()> {
    module.functions.iter().try_for_each(|function| check_limits(function, &module.globals))
}
