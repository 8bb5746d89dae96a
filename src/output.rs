//! What a compilation gives.

use std::fmt;
use std::time::Duration;

use crate::{Kernel, Location};

/// A compiled module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The code object, or what else [`Options::emit`](crate::Options::emit) asked for.
    pub bytes: Vec<u8>,
    /// In the order of the input. Empty when no machine code was made.
    pub kernels: Vec<Kernel>,
    /// For SPIR-V, what the kernel's arguments stand for.
    #[cfg(feature = "formats")]
    pub reflection: Option<crate::reflection::Reflection>,
    /// With [`Options::time_stages`](crate::Options::time_stages), each stage's time, summed over threads.
    pub timings: Vec<(&'static str, Duration)>,
    /// Empty without [`Options::remarks`](crate::Options::remarks).
    pub remarks: Vec<Remark>,
    /// What [`Options::print_after`](crate::Options::print_after) and the pass `print<cost-model>` printed.
    pub printed: String,
}

/// Something that a pass did or declined to do, and why. It prints as `line:column: pass: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    pub pass: &'static str,
    pub location: Option<Location>,
    pub message: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Location { line, column }) = self.location {
            write!(out, "{line}:{column}: ")?;
        }
        write!(out, "{}: {}", self.pass, self.message)
    }
}
