//! A list of items for each of a range of keys, in two flat arrays.

use bumpalo::Bump;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups<'a, T> {
    pub(super) starts: &'a [u32],
    pub(super) items: &'a [T],
}

impl<'a, T: Copy> Groups<'a, T> {
    /// Sorts `(key, item)` entries by key, keeping their order within each.
    pub fn new(key_count: usize, entries: &[(u32, T)], arena: &'a Bump) -> Self {
        let starts = arena.alloc_slice_fill_copy(key_count + 1, 0u32);
        for &(key, _) in entries {
            starts[key as usize] += 1;
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        let items = arena.alloc_slice_fill_iter(entries.iter().map(|&(_, item)| item));
        for &(key, item) in entries.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }

    /// Empty for a key beyond the range.
    #[inline]
    pub fn of(&self, key: usize) -> &'a [T] {
        match self.starts.get(key..key + 2) {
            Some(&[start, end]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }
}
