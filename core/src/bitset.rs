//! A set of small numbers in an arena, one bit each.

use bumpalo::Bump;

use crate::Value;

pub(crate) const WORD_BITS: usize = u64::BITS as usize;

#[derive(Debug, PartialEq, Eq)]
pub struct BitSet<'a> {
    pub(crate) words: &'a mut [u64],
}

impl<'a> BitSet<'a> {
    /// An empty set for the numbers below `capacity`.
    pub fn new(capacity: usize, arena: &'a Bump) -> Self {
        Self { words: arena.alloc_slice_fill_copy(capacity.div_ceil(WORD_BITS), 0) }
    }

    /// Whether the number is new to the set.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        let was_absent = !self.contains(index);
        self.words[index / WORD_BITS] |= 1 << (index % WORD_BITS);
        was_absent
    }

    /// Whether the number was in the set.
    #[inline]
    pub fn remove(&mut self, index: usize) -> bool {
        let was_present = self.contains(index);
        self.words[index / WORD_BITS] &= !(1 << (index % WORD_BITS));
        was_present
    }

    /// False also beyond the capacity.
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.words.get(index / WORD_BITS).is_some_and(|word| word >> (index % WORD_BITS) & 1 != 0)
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The members, in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        let (mut words, mut word, mut end) = (self.words.iter(), 0u64, 0);
        std::iter::from_fn(move || {
            while word == 0 {
                (word, end) = (*words.next()?, end + WORD_BITS);
            }
            let member = end - WORD_BITS + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(member)
        })
    }

    /// The members of a set of rows, in table order.
    #[inline]
    pub fn values(&self) -> impl Iterator<Item = Value> + Clone {
        self.iter().map(Value::new)
    }

    /// The members of a set of rows, last first.
    #[inline]
    pub fn values_backward(&self) -> impl Iterator<Item = Value> + Clone {
        let (mut words, mut word) = (self.words.iter(), 0u64);
        std::iter::from_fn(move || {
            while word == 0 {
                word = *words.next_back()?;
            }
            let bit = word.ilog2();
            word ^= 1 << bit;
            Some(Value::new(words.len() * WORD_BITS + bit as usize))
        })
    }

    /// Both sets must have been made with the same capacity.
    pub fn intersect(&mut self, other: &BitSet<'_>) {
        assert_eq!(self.words.len(), other.words.len(), "the sets differ in capacity");
        self.words.iter_mut().zip(&*other.words).for_each(|(own, other)| *own &= other);
    }
}
