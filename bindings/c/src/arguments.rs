//! Takes what C passes in, and hands results back. A null pointer is an error, never a crash.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use crate::error::{Error, Status, guarded};

/// A `T **` for a result.
pub type Destination<'a, T> = Option<&'a mut MaybeUninit<Option<Box<T>>>>;

pub fn deliver<T>(destination: Destination<'_, T>, make: impl FnOnce() -> Result<T, Error>) -> Status {
    guarded(|| {
        let result = present(destination, "result")?.write(None);
        *result = Some(Box::new(make()?));
        Ok(())
    })
}

pub fn present<T>(pointer: Option<T>, parameter: &str) -> Result<T, Error> {
    pointer.ok_or_else(|| Error::wrong_call(&format!("`{parameter}` is NULL")))
}

/// # Safety
/// `string` is null, or NUL-terminated and valid for `'a`.
pub unsafe fn text<'a>(string: *const c_char, parameter: &str) -> Result<Cow<'a, str>, Error> {
    let string = present((!string.is_null()).then_some(string), parameter)?;
    // SAFETY: it is not null, and the caller promises the rest.
    Ok(unsafe { CStr::from_ptr(string) }.to_string_lossy())
}

/// # Safety
/// `first` is null, or points to `count` items that are valid for `'a`.
pub unsafe fn items<'a, T>(first: *const T, count: usize, parameter: &str) -> Result<&'a [T], Error> {
    if count == 0 {
        return Ok(&[]);
    }
    let first = present((!first.is_null()).then_some(first), parameter)?;
    // SAFETY: it is not null, and the caller promises the rest.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// Names in IR may hold any byte.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\00")).unwrap_or_default()
}
