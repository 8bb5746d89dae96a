//! Why bytes, text or a `MachineInst` are not an instruction.

use std::fmt;

/// Names the instruction or the token at fault; the caller adds the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IsaError(Box<str>);

impl IsaError {
    #[cold]
    pub(crate) fn new(message: impl Into<Box<str>>) -> Self {
        Self(message.into())
    }
}

impl fmt::Display for IsaError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for IsaError {}
