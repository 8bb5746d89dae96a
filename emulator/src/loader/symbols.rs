//! Finds a dynamic symbol through the hash tables, as a loader does.
//!
//! The chains are followed here because the `object` crate's own lookups index out of bounds in a damaged table.

use std::ops::Range;

use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{LittleEndian, SymbolIndex, elf};

use super::image::image_range;
use super::{Header, malformed};
use crate::Fault;

/// Where a defined symbol lies in the image. Every hash table that the file has must lead to it.
pub(super) fn find(header: &Header, file: &[u8], name: &str) -> Result<Option<Range<usize>>, Fault> {
    let sections = header.sections(LittleEndian, file).map_err(malformed)?;
    let symbols = sections.symbols(LittleEndian, file, elf::SHT_DYNSYM).map_err(malformed)?;
    let symbol = |index: u32| symbols.symbol(SymbolIndex(index as usize)).ok();
    let name = name.as_bytes();
    let is_it = |index| symbol(index).is_some_and(|symbol| symbols.symbol_name(LittleEndian, symbol) == Ok(name));
    let answers = sections.iter().filter_map(|section| {
        let table = || Table(section.data(LittleEndian, file).unwrap_or_default().as_chunks().0);
        match section.sh_type(LittleEndian) {
            elf::SHT_HASH => Some(table().search(elf::hash(name), is_it)),
            elf::SHT_GNU_HASH => Some(table().search_gnu(elf::gnu_hash(name), is_it)),
            _ => None,
        }
    });
    let found = answers.reduce(Option::and).ok_or_else(|| malformed("it has no symbol hash table"))?;
    Ok(found
        .and_then(symbol)
        .filter(|symbol| !symbol.is_undefined(LittleEndian))
        .and_then(|symbol| image_range(symbol.st_value(LittleEndian), symbol.st_size(LittleEndian))))
}

struct Table<'a>(&'a [[u8; 4]]);

impl Table<'_> {
    fn word(&self, index: u64) -> Option<u64> {
        self.0.get(index as usize).map(|&bytes| u32::from_le_bytes(bytes).into())
    }

    /// Two counts, the buckets, and for each symbol the next one in its chain.
    fn search(&self, hash: u32, is_it: impl Fn(u32) -> bool) -> Option<u32> {
        const BUCKETS: u64 = 2;
        let bucket_count = self.word(0)?;
        let first = self.word(BUCKETS + u64::from(hash).checked_rem(bucket_count)?);
        let chain = std::iter::successors(first, |index| self.word(BUCKETS + bucket_count + index));
        chain.take(self.0.len()).map(|index| index as u32).take_while(|&index| index != 0).find(|&index| is_it(index))
    }

    /// Four fields, a Bloom filter of 64-bit words, the buckets, and each hashed symbol's hash, whose lowest bit
    /// ends a chain.
    fn search_gnu(&self, hash: u32, is_it: impl Fn(u32) -> bool) -> Option<u32> {
        const FILTER: u64 = 4;
        let [bucket_count, first_hashed, filter_words, shift] =
            [self.word(0)?, self.word(1)?, self.word(2)?, self.word(3)?];
        let (hash, buckets) = (u64::from(hash), FILTER + 2 * filter_words);
        let at = FILTER + 2 * (hash / 64).checked_rem(filter_words)?;
        let filter = self.word(at)? | self.word(at + 1)? << 32;
        if filter >> (hash % 64) & filter >> (hash.checked_shr(shift as u32)? % 64) & 1 == 0 {
            return None;
        }
        let mut index = self.word(buckets + hash.checked_rem(bucket_count)?)?;
        loop {
            let stored = self.word(buckets + bucket_count + index.checked_sub(first_hashed)?)?;
            if stored | 1 == hash | 1 && is_it(index as u32) {
                return Some(index as u32);
            }
            if stored & 1 != 0 {
                return None;
            }
            index += 1;
        }
    }
}
