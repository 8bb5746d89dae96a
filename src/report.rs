//! What a compilation has to say beside its output.

use std::fmt;
use std::time::Duration;

use crate::{KernelStatistics, Location};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Empty when the output is IR.
    pub kernels: Vec<KernelStatistics>,
    /// With [`Options::time_stages`](crate::Options::time_stages), each stage's time, summed over threads.
    pub timings: Vec<(&'static str, Duration)>,
    /// Empty without [`Options::remarks`](crate::Options::remarks).
    pub remarks: Vec<Remark>,
    /// What the pass `print<cost-model>` printed.
    pub costs: String,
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

/// Finds all the lines in one sweep of the source, however many remarks there are.
pub(crate) fn locate(remarks: Vec<comber_passes::Remark>, source: &[u8]) -> Vec<Remark> {
    if remarks.is_empty() {
        return Vec::new();
    }
    let line_ends = source.iter().enumerate().filter(|&(_, &byte)| byte == b'\n');
    let line_starts: Vec<_> = std::iter::once(0).chain(line_ends.map(|(offset, _)| offset + 1)).collect();
    let location = |offset: usize| {
        let line = line_starts.partition_point(|&start| start <= offset);
        let before = String::from_utf8_lossy(source.get(line_starts[line - 1]..offset)?);
        Some(Location { line, column: before.chars().count() + 1 })
    };
    let with_location = |remark: comber_passes::Remark| Remark {
        pass: remark.pass,
        location: remark.position.get().and_then(|position| location(position.index())),
        message: remark.message,
    };
    remarks.into_iter().map(with_location).collect()
}
