//! The error that callers see: a stage's message, with its byte offset turned into a line, a column and an excerpt.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The most characters of a source line that are shown on each side of the fault.
const EXCERPT_REACH: usize = 80;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, or asks for something that cannot be compiled.
    Input,
    /// The options are wrong or incomplete.
    Options,
    /// [`Options::time_limit`](crate::Options::time_limit) was reached.
    TimeLimit,
    /// [`Options::memory_limit`](crate::Options::memory_limit) was reached.
    MemoryLimit,
    /// A fault in comber itself.
    Internal,
}

/// A place in a text input, or in the Rust code that built a kernel.
///
/// Lines and columns count from one, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    pub line: usize,
    pub column: usize,
}

/// Why a compilation failed. It prints as `file:line:column: message`, then the source line with a caret.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<String>,
    location: Option<Location>,
    excerpt: Option<Excerpt>,
    offset: Option<usize>,
    /// The offset is shown in 32-bit words, as SPIR-V's tools count.
    counts_words: bool,
}

#[derive(Clone, Debug)]
struct Excerpt {
    before: String,
    after: String,
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// `None` when no one place in the input is at fault, and for a binary input.
    pub fn location(&self) -> Option<Location> {
        self.0.location
    }

    /// The byte at fault in a binary input, such as bitcode or SPIR-V.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    fn new(kind: ErrorKind, message: String, file: Option<String>, location: Option<Location>) -> Self {
        Self(Box::new(Details { kind, message, file, location, excerpt: None, offset: None, counts_words: false }))
    }

    pub(crate) fn options(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Options, message.into(), None, None)
    }

    pub(crate) fn in_file(error: comber_core::Error, file: &str, location: Option<Location>) -> Self {
        let kind = if error.is_internal { ErrorKind::Internal } else { ErrorKind::Input };
        Self::new(kind, error.message.into(), Some(file.into()), location)
    }

    pub(crate) fn in_source(error: comber_core::Error, file: &str, source: &[u8]) -> Self {
        if is_binary(source) {
            let offset = error.position.get().map(comber_core::Position::index);
            let mut error = Self::in_file(error, file, None);
            error.0.offset = offset;
            return error;
        }
        let (location, excerpt) = Excerpt::at(error.position, source).unzip();
        let mut error = Self::in_file(error, file, location);
        error.0.excerpt = excerpt;
        error
    }

    #[cfg(feature = "formats")]
    pub(crate) fn in_words(mut self) -> Self {
        self.0.counts_words = true;
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }
}

/// Whether the input has no lines to show: its first bytes, where a magic number is, are no text.
pub(crate) fn is_binary(source: &[u8]) -> bool {
    const HEAD_BYTES: usize = 8;
    let head = &source[..source.len().min(HEAD_BYTES)];
    head.contains(&0) || str::from_utf8(head).is_err_and(|fault| fault.error_len().is_some())
}

/// Reports a panic in `work` as an internal error in `file`.
pub(crate) fn catch_panic<T>(file: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(Error::in_file(comber_core::Error::internal(text.unwrap_or("a panic with no message")), file, None))
    })
}

impl Excerpt {
    fn at(position: comber_core::Position, source: &[u8]) -> Option<(Location, Self)> {
        let (before, after) = source.split_at_checked(position.get()?.index())?;
        let before = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(before);
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        let before = String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next()?);
        let after = String::from_utf8_lossy(after.split(|&byte| byte == b'\n').next()?);
        let (after, column) = (after.trim_end(), before.chars().count() + 1);
        let skipped = (column - 1).saturating_sub(EXCERPT_REACH);
        let cut = |is_cut: bool| if is_cut { "..." } else { "" };
        let kept_before: String = before.chars().skip(skipped).map(printable).collect();
        let kept_after: String = after.chars().take(EXCERPT_REACH).map(printable).collect();
        let excerpt = Self {
            before: format!("{}{kept_before}", cut(skipped > 0)),
            after: format!("{kept_after}{}", cut(after.chars().nth(EXCERPT_REACH).is_some())),
        };
        Some((Location { line, column }, excerpt))
    }
}

/// Keeps the caret in its column, and the input's control characters away from the terminal.
fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { kind, message, file, location, excerpt, offset, counts_words } = &*self.0;
        match (file, location) {
            (Some(file), Some(location)) => write!(out, "{file}:{}:{}: ", location.line, location.column)?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, _) => {}
        }
        match offset {
            Some(offset) if *counts_words => write!(out, "word {}: ", offset / size_of::<u32>())?,
            Some(offset) => write!(out, "byte {offset}: ")?,
            None => {}
        }
        if *kind == ErrorKind::Internal {
            out.write_str("internal error in comber: ")?;
        }
        // A message's second line is a hint, which stands beside the caret.
        let (Some(location), Some(Excerpt { before, after })) = (location, excerpt) else {
            return out.write_str(message);
        };
        let (headline, hint) = message.split_once('\n').unwrap_or((message, ""));
        let number = location.line.to_string();
        let (margin, indent) = (" ".repeat(number.len()), " ".repeat(before.chars().count()));
        write!(out, "{headline}\n{number} | {before}{after}\n{margin} | {indent}^")?;
        if hint.is_empty() { Ok(()) } else { write!(out, " {hint}") }
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use comber_core::Position;

    use super::*;

    fn rendered(source: &str, needle: &str, message: &str) -> String {
        let position = Position::new(source.find(needle).unwrap());
        Error::in_source(comber_core::Error::new(position, message), "a.ll", source.as_bytes()).to_string()
    }

    #[test]
    fn the_caret_stands_under_the_fault_and_carries_the_hint() {
        let text = rendered("one\r\n\t%é = bad i32\r\nthree", "bad", "no such thing\ntry good");
        assert_eq!(text, "a.ll:2:7: no such thing\n2 |  %é = bad i32\n  |       ^ try good");
    }

    #[test]
    fn a_long_line_is_cut_around_the_fault() {
        let text = rendered(&format!("{0}!{0}", "x".repeat(5000)), "!", "no");
        assert!(text.starts_with("a.ll:1:5001: no\n1 | ...xxx") && text.len() < 400, "{text}");
    }

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let error = catch_panic::<()>("a.ll", || panic!("index {}", 3)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Internal);
        assert_eq!(error.to_string(), "a.ll: internal error in comber: index 3");
    }
}
