//! The error that every stage reports: what is wrong, and where in the input.

use std::fmt;

use crate::Position;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: Box<str>,
    /// [`Position::NONE`] when no one place is at fault.
    pub position: Position,
    /// The fault is comber's own, not the input's.
    pub is_internal: bool,
}

impl Error {
    /// The input is malformed, or asks for something that cannot be compiled.
    #[cold]
    pub fn new(position: Position, message: impl Into<Box<str>>) -> Self {
        Self { message: message.into(), position, is_internal: false }
    }

    /// One of comber's own invariants does not hold.
    #[cold]
    pub fn internal(message: impl Into<Box<str>>) -> Self {
        Self { message: message.into(), position: Position::NONE, is_internal: true }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
