//! Why a command failed, and the exit status that says so.

use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;

use comber::ErrorKind;

/// Ordered so that the gravest of a batch's failures is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// A refused input or a faulting kernel.
    Refused = 1,
    WrongCall = 2,
    /// A fault in comber itself.
    Internal = 70,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

static FIRST_PANIC_SITE: OnceLock<String> = OnceLock::new();

impl Failure {
    pub fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn refused(message: impl Display) -> Self {
        Self::new(Status::Refused, message)
    }

    pub fn wrong_call(message: impl Display) -> Self {
        Self::new(Status::WrongCall, message)
    }

    pub fn report(&self) {
        let site = FIRST_PANIC_SITE.get().filter(|_| self.status == Status::Internal);
        let note = site.map(|site| format!("note: {site}\n")).unwrap_or_default();
        diagnose(&format!("error: {}\n{note}", self.message));
    }
}

impl From<comber::Error> for Failure {
    fn from(error: comber::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Input | ErrorKind::TimeLimit | ErrorKind::MemoryLimit => Status::Refused,
            ErrorKind::Options => Status::WrongCall,
            _ => Status::Internal,
        };
        Self::new(status, error)
    }
}

/// Writes to standard error. If that is closed there is nobody left to tell.
pub fn diagnose(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// Leaves a panic to be reported as an internal error, unless `RUST_BACKTRACE` asks for Rust's own report.
pub fn quieten_panics() {
    if std::env::var_os("RUST_BACKTRACE").is_none_or(|setting| setting == "0") {
        std::panic::set_hook(Box::new(|panic| {
            FIRST_PANIC_SITE.get_or_init(|| panic.to_string().replace('\n', " "));
        }));
    }
}
