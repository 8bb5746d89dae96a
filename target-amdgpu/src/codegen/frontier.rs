//! The blocks ahead of the wave at which lanes may be waiting.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A set of layout positions that gives up its nearest first.
#[derive(Default)]
pub struct Frontier(BinaryHeap<Reverse<u32>>);

impl Frontier {
    pub fn add(&mut self, position: u32) {
        if self.nearest() != position {
            self.0.push(Reverse(position));
        }
    }

    /// The wave may jump this far and no further. `u32::MAX` when no lane waits.
    pub fn nearest(&self) -> u32 {
        self.0.peek().map_or(u32::MAX, |nearest| nearest.0)
    }

    /// Takes the wave to `position`, and says whether lanes may be waiting there.
    pub fn arrive(&mut self, position: u32) -> bool {
        let is_awaited = self.nearest() == position;
        while self.nearest() <= position {
            self.0.pop();
        }
        is_awaited
    }
}
