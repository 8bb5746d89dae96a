//! The source of every decision. Once its bytes run out, it always takes the first alternative.

use arbitrary::Unstructured;

pub struct Choices<'a>(Unstructured<'a>);

/// Enough bytes for the largest program, by SplitMix64.
pub fn expand(seed: u64) -> Vec<u8> {
    const WORDS: u64 = 2048;
    let mix = |mut word: u64| {
        word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        word ^ word >> 31
    };
    (1..=WORDS)
        .flat_map(|step| mix(mix(seed).wrapping_add(step.wrapping_mul(0x9e37_79b9_7f4a_7c15))).to_le_bytes())
        .collect()
}

impl<'a> Choices<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    pub fn bytes_left(&self) -> usize {
        self.0.len()
    }

    /// Both ends included.
    pub fn between(&mut self, least: u32, greatest: u32) -> u32 {
        self.0.int_in_range(least..=greatest).unwrap_or(least)
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.between(0, bound.max(1) - 1)
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        (255 - self.below(256)) * 100 < percent * 256 && !self.0.is_empty()
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u32) as usize].clone()
    }

    /// Favours the last items, so that instructions form chains.
    pub fn pick_recent<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        let window = self.pick(&[1, 2, 4, usize::MAX]).min(items.len());
        (window > 0).then(|| self.pick(&items[items.len() - window..]))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.arbitrary().unwrap_or(0)
    }
}
