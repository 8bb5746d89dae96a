//! The time and memory that one compilation may take.
//!
//! The drivers ask between one pass or stage and the next. Each of those is near-linear in one function, so a
//! compilation overshoots by little, and the passes themselves know nothing of it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use bumpalo::Bump;

use crate::{Error, Position, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Time,
    Memory,
}

/// The default has no limits, and never reads the clock.
#[derive(Debug, Default)]
pub struct Budget {
    time: Option<(Instant, Duration)>,
    max_bytes: Option<usize>,
    /// What the tables of all functions take.
    table_bytes: AtomicUsize,
    exhausted: OnceLock<Resource>,
}

impl Budget {
    /// The time counts from now.
    pub fn new(time: Option<Duration>, max_bytes: Option<usize>) -> Self {
        Self { time: time.map(|limit| (Instant::now(), limit)), max_bytes, ..Self::default() }
    }

    /// Records that some tables have changed in size.
    #[inline]
    pub fn resize_tables(&self, old_bytes: usize, new_bytes: usize) {
        if self.max_bytes.is_some() {
            self.table_bytes.fetch_add(new_bytes.wrapping_sub(old_bytes), Ordering::Relaxed);
        }
    }

    /// Fails once the time is up, or if the tables and what `arena` holds are too much.
    #[inline]
    pub fn check(&self, arena: &Bump) -> Result<()> {
        if let Some((_, limit)) = self.time.filter(|(start, limit)| start.elapsed() >= *limit) {
            return Err(self.run_out(Resource::Time, format!("compiling takes longer than the limit of {limit:?}")));
        }
        let in_use = || self.table_bytes.load(Ordering::Relaxed) + arena.allocated_bytes() - arena.chunk_capacity();
        match self.max_bytes.filter(|&limit| in_use() > limit) {
            Some(limit) => {
                Err(self.run_out(Resource::Memory, format!("compiling needs more than the limit of {limit} bytes")))
            }
            None => Ok(()),
        }
    }

    /// What a failed [`Self::check`] found to have run out.
    pub fn exhausted(&self) -> Option<Resource> {
        self.exhausted.get().copied()
    }

    #[cold]
    fn run_out(&self, resource: Resource, message: String) -> Error {
        self.exhausted.get_or_init(|| resource);
        Error::new(Position::NONE, message)
    }
}
