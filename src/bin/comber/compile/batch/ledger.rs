//! Remembers what each output of a folder was made from, so that a later run does only what is left.
//!
//! The file is a hash table that is never read whole. After the header come levels of buckets, each level four times
//! the one before, and a name goes into the first level where its bucket has room. An entry is a digest of the name,
//! then one of the input, the options and the output. So a lost, torn or outdated entry can only cost a compilation,
//! and shards may share the file with no lock.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

const FILE_NAME: &str = ".comber-ledger";
/// The stored format's version is part of it.
const HEADER: &[u8; 32] = b"comber ledger, format 1        \n";
const NAME_BYTES: usize = 16;
const ENTRY_BYTES: usize = 32;
const BUCKET_BYTES: usize = 16 * ENTRY_BYTES;
const LEVELS: u32 = 24;

type Entry = [u8; ENTRY_BYTES];

pub struct Ledger(File);

impl Ledger {
    /// A file of another format is left alone.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(folder.join(FILE_NAME))?;
        let mut ledger = Self(file);
        match ledger.read_at(0)? {
            header if header == *HEADER => {}
            header if header == [0; HEADER.len()] => ledger.write_at(0, HEADER)?,
            _ => return Err(io::Error::other("another version of comber wrote it")),
        }
        Ok(ledger)
    }

    pub fn holds(&mut self, name: u128, stamp: u128) -> io::Result<bool> {
        Ok(self.find(name)?.1 == entry(name, stamp))
    }

    pub fn record(&mut self, name: u128, stamp: u128) -> io::Result<()> {
        let (offset, _) = self.find(name)?;
        self.write_at(offset, &entry(name, stamp))
    }

    /// The place and contents of the name's entry, or else of the first free one that it may take.
    fn find(&mut self, name: u128) -> io::Result<(u64, Entry)> {
        let mut level_start = HEADER.len() as u64;
        for buckets in (0..LEVELS).map(|level| 1 << (2 * level)) {
            let start = level_start + name as u64 % buckets * BUCKET_BYTES as u64;
            let bucket: [u8; BUCKET_BYTES] = self.read_at(start)?;
            let is_usable = |entry: &Entry| entry[..NAME_BYTES] == name.to_le_bytes() || *entry == Entry::default();
            if let Some((index, entry)) = bucket.as_chunks().0.iter().enumerate().find(|(_, entry)| is_usable(entry)) {
                return Ok((start + (index * ENTRY_BYTES) as u64, *entry));
            }
            level_start += buckets * BUCKET_BYTES as u64;
        }
        Err(io::Error::other("it is full"))
    }

    /// What lies beyond the end reads as zeros.
    fn read_at<const N: usize>(&mut self, offset: u64) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.0.seek(SeekFrom::Start(offset))?;
        self.0.read(&mut bytes).map(|_| bytes)
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.0.seek(SeekFrom::Start(offset))?;
        self.0.write_all(bytes)
    }
}

fn entry(name: u128, stamp: u128) -> Entry {
    let halves = [name.to_le_bytes(), stamp.to_le_bytes()];
    std::array::from_fn(|index| halves.as_flattened()[index])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::digest::digest;

    #[test]
    fn entries_outlive_the_handle_through_several_levels_and_are_replaced_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let name = |index: u128| digest(&[&index.to_le_bytes()]);
        let mut ledger = Ledger::open(folder.path()).unwrap();
        (0..500).for_each(|index| ledger.record(name(index), index).unwrap());
        let size = ledger.0.metadata().unwrap().len();
        (0..500).step_by(2).for_each(|index| ledger.record(name(index), 1000).unwrap());
        let mut ledger = Ledger::open(folder.path()).unwrap();
        assert!((0..600).all(|index| ledger.holds(name(index), index).unwrap() == (index < 500 && index % 2 == 1)));
        assert!(ledger.0.metadata().unwrap().len() == size && size < 64 << 10, "{size}");
    }
}
