//! A set of physical vector registers.

use std::ops::{BitAnd, BitOr, Not};

pub const VGPR_COUNT: usize = 256;
const WORDS: usize = VGPR_COUNT / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet([u64; WORDS]);

impl RegisterSet {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub fn below(limit: usize) -> Self {
        Self(std::array::from_fn(|word| comber_core::low_bits(limit.saturating_sub(64 * word) as u32)))
    }

    #[inline]
    pub fn contains(&self, register: usize) -> bool {
        self.0.get(register / 64).is_some_and(|word| word >> (register % 64) & 1 != 0)
    }

    #[inline]
    pub fn insert(&mut self, register: usize) {
        self.0[register / 64] |= 1 << (register % 64);
    }

    #[inline]
    pub fn remove(&mut self, register: usize) {
        self.0[register / 64] &= !(1 << (register % 64));
    }

    #[inline]
    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// One more than the highest member.
    pub fn end(&self) -> usize {
        self.0
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |word| 64 * word + 64 - self.0[word].leading_zeros() as usize)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let (mut word, mut left) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while left == 0 {
                word += 1;
                left = *self.0.get(word)?;
            }
            let member = 64 * word + left.trailing_zeros() as usize;
            left &= left - 1;
            Some(member)
        })
    }

    /// The members at multiples of `step`, which is 1 or 2.
    #[inline]
    pub fn aligned(self, step: usize) -> Self {
        const EVEN: u64 = u64::MAX / 0b11;
        if step == 1 { self } else { Self(self.0.map(|word| word & EVEN)) }
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The members that start a run of `length` members.
    #[inline]
    pub fn runs(self, length: usize) -> Self {
        (1..length).fold(self, |starts, _| {
            let carry = |word: usize| starts.0.get(word + 1).map_or(0, |next| next << 63);
            starts & Self(std::array::from_fn(|word| starts.0[word] >> 1 | carry(word)))
        })
    }
}

impl FromIterator<usize> for RegisterSet {
    fn from_iter<I: IntoIterator<Item = usize>>(registers: I) -> Self {
        let mut set = Self::EMPTY;
        registers.into_iter().for_each(|register| set.insert(register));
        set
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for RegisterSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
