//! A property that did not hold.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The input is no fair test: it is malformed, or the IR leaves its result open.
    BadCase,
    /// A valid input was refused.
    Refused,
    /// A panic, or a checker's complaint.
    Internal,
    /// The transformed or compiled code faults.
    Fault,
    WrongResult,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    pub message: String,
}

impl Finding {
    pub(crate) fn new(kind: Kind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// What stays the same while an input is reduced: the kind, and the words of its cause.
    pub fn signature(&self) -> String {
        let line = self.message.lines().next().unwrap_or_default();
        let cause = if self.kind == Kind::WrongResult { "" } else { line.rsplit(": ").next().unwrap_or_default() };
        let words: Vec<&str> = cause.split(' ').filter(|word| !word.contains(|it: char| it.is_ascii_digit())).collect();
        format!("{:?} {}", self.kind, words.join(" "))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Finding {}
