//! `comber_error`, and the guard that keeps a panic from crossing into C.

use std::ffi::{CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use comber::{ErrorKind, Location};

use crate::arguments::c_string;

/// Null for success.
pub type Status = Option<Box<Error>>;

pub struct Error {
    kind: ErrorKind,
    message: CString,
    location: Option<Location>,
}

impl Error {
    pub fn wrong_call(message: &str) -> Self {
        Self { kind: ErrorKind::Options, message: c_string(message), location: None }
    }
}

impl From<comber::Error> for Error {
    fn from(error: comber::Error) -> Self {
        Self { kind: error.kind(), message: c_string(&error.to_string()), location: error.location() }
    }
}

pub fn guarded(work: impl FnOnce() -> Result<(), Error>) -> Status {
    let internal = || Error { kind: ErrorKind::Internal, message: c"internal error in comber".into(), location: None };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(internal())).err().map(Box::new)
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_error_kind(error: Option<&Error>) -> c_int {
    error.map_or(0, |error| match error.kind {
        ErrorKind::Input => 1,
        ErrorKind::Options => 2,
        ErrorKind::TimeLimit => 3,
        ErrorKind::MemoryLimit => 4,
        _ => 70,
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_error_message(error: Option<&Error>) -> *const c_char {
    error.map_or(c"", |error| &error.message).as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_error_line(error: Option<&Error>) -> usize {
    error.and_then(|error| error.location).map_or(0, |location| location.line)
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_error_column(error: Option<&Error>) -> usize {
    error.and_then(|error| error.location).map_or(0, |location| location.column)
}

#[unsafe(no_mangle)]
pub extern "C" fn comber_error_free(_: Option<Box<Error>>) {}
