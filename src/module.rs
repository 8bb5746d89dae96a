//! A module that is kept to be compiled many times, and the way back from its rows to where they came from.

use std::borrow::Cow;

use comber_core::Position;

use crate::error::is_binary;
use crate::{Error, Location, Remark};

/// IR that was read or built once. Any number of compilers may share it, on any threads.
#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) ir: comber_core::Module,
    pub(crate) origin: Origin<'static>,
}

/// A call to the builder.
type CallSite = &'static std::panic::Location<'static>;

/// What a module's positions refer to. One that was read has no calls, and one that was built has no source.
#[derive(Clone, Debug, Default)]
pub struct Origin<'a> {
    /// What stands for the module in messages.
    pub name: Cow<'a, str>,
    pub source: Cow<'a, [u8]>,
    pub calls: Vec<CallSite>,
}

impl Origin<'_> {
    #[cfg(feature = "formats")]
    pub fn is_shader(&self) -> bool {
        comber_formats::spirv::is_spirv(&self.source)
    }

    pub fn error(&self, error: comber_core::Error) -> Error {
        match self.calls.get(error.position.index()) {
            Some(call) => Error::in_file(error, call.file(), Some(location_of(call))),
            #[cfg(feature = "formats")]
            None if self.is_shader() => Error::in_source(error, &self.name, &self.source).in_words(),
            None => Error::in_source(error, &self.name, &self.source),
        }
    }

    /// Finds all the lines in one sweep of the source, however many remarks there are.
    pub fn remarks(&self, remarks: Vec<comber_passes::Remark>) -> Vec<Remark> {
        if remarks.is_empty() {
            return Vec::new();
        }
        let line_ends = self.source.iter().enumerate().filter(|&(_, &byte)| byte == b'\n');
        let line_starts: Vec<_> = std::iter::once(0).chain(line_ends.map(|(offset, _)| offset + 1)).collect();
        let in_source = |position: Position| {
            let line = line_starts.partition_point(|&start| start <= position.index());
            let before = String::from_utf8_lossy(self.source.get(line_starts[line - 1]..position.get()?.index())?);
            Some(Location { line, column: before.chars().count() + 1 })
        };
        let with_location = |comber_passes::Remark { pass, position, message }| {
            let location = self
                .calls
                .get(position.index())
                .map(location_of)
                .or_else(|| in_source(position).filter(|_| !is_binary(&self.source)));
            Remark { pass, location, message }
        };
        remarks.into_iter().map(with_location).collect()
    }
}

fn location_of(call: &CallSite) -> Location {
    Location { line: call.line() as usize, column: call.column() as usize }
}
