//! Time spent in each stage, summed over functions and threads. The clock is not read unless it was asked for.

use std::time::{Duration, Instant};

#[derive(Clone, Debug, Default)]
pub struct Timings {
    is_on: bool,
    entries: Vec<(&'static str, Duration)>,
}

impl Timings {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, entries: Vec::new() }
    }

    /// In the order in which the stages first ended.
    pub fn entries(&self) -> &[(&'static str, Duration)] {
        &self.entries
    }

    pub fn time<T>(&mut self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let mut stage_done = self.laps();
        let result = work();
        stage_done(stage);
        result
    }

    pub fn extend(&mut self, entries: &[(&'static str, Duration)]) {
        for &(stage, time) in entries {
            match self.entries.iter_mut().find(|(name, _)| *name == stage) {
                Some((_, total)) => *total += time,
                None => self.entries.push((stage, time)),
            }
        }
    }

    /// A function to call with each stage's name as it ends; the first stage starts now.
    pub(super) fn laps(&mut self) -> impl FnMut(&'static str) {
        let mut start = self.is_on.then(Instant::now);
        move |stage| {
            if let Some(start) = &mut start {
                self.extend(&[(stage, start.elapsed())]);
                *start = Instant::now();
            }
        }
    }

    pub(super) fn empty_copy(&self) -> Self {
        Self::new(self.is_on)
    }
}
