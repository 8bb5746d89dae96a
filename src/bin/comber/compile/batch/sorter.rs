//! Sorts any number of byte strings in little memory: full runs go sorted to a temporary file, and are merged on reading.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;

const RUN_RECORDS: usize = 4096;
/// What is read of one run at a time.
const READ_BYTES: usize = 1024;

type Record = Vec<u8>;

#[derive(Default)]
pub struct Sorter {
    latest: Vec<Record>,
    /// The system removes it however the process ends.
    file: Option<File>,
    /// Where in the file each run lies. A record there follows its length.
    runs: Vec<Range<u64>>,
}

impl Sorter {
    pub fn push(&mut self, record: Record) -> io::Result<()> {
        self.latest.push(record);
        if self.latest.len() < RUN_RECORDS {
            return Ok(());
        }
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        let mut writer = BufWriter::new(file);
        let start = writer.seek(SeekFrom::End(0))?;
        self.latest.sort_unstable();
        for record in self.latest.drain(..) {
            writer.write_all(&record.len().to_ne_bytes())?;
            writer.write_all(&record)?;
        }
        self.runs.push(start..writer.stream_position()?);
        writer.flush()
    }

    pub fn sorted(&mut self) -> impl Iterator<Item = io::Result<Record>> + Send {
        self.latest.sort_unstable();
        let on_file = self.file.iter().flat_map(|file| self.runs.iter().map(move |run| read_run(file, run.clone())));
        let mut sources: Vec<Source<'_>> = on_file.collect();
        sources.push(Box::new(self.latest.iter().cloned().map(Ok)));
        let (mut heads, mut unread) = (BinaryHeap::new(), Vec::from_iter(0..sources.len()));
        std::iter::from_fn(move || {
            while let Some(index) = unread.pop() {
                match sources[index].next() {
                    Some(Ok(record)) => heads.push(Reverse((record, index))),
                    Some(Err(error)) => return Some(Err(error)),
                    None => {}
                }
            }
            let Reverse((record, index)) = heads.pop()?;
            unread.push(index);
            Some(Ok(record))
        })
    }
}

type Source<'a> = Box<dyn Iterator<Item = io::Result<Record>> + Send + 'a>;

fn read_run(file: &File, run: Range<u64>) -> Source<'_> {
    let mut bytes_left = run.end - run.start;
    let mut reader = BufReader::with_capacity(READ_BYTES, Cursor { file, offset: run.start });
    let mut read_record = move || {
        let mut length = [0; size_of::<usize>()];
        reader.read_exact(&mut length)?;
        let mut record = vec![0; usize::from_ne_bytes(length)];
        reader.read_exact(&mut record).map(|()| record)
    };
    Box::new(std::iter::from_fn(move || {
        let record = (bytes_left > 0).then(&mut read_record)?;
        bytes_left -= record.as_ref().map_or(bytes_left, |record| (size_of::<usize>() + record.len()) as u64);
        Some(record)
    }))
}

/// One of several places from which the same file is read.
struct Cursor<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.offset))?;
        self.file.read(buffer).inspect(|&count| self.offset += count as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_on_file_merge_with_the_one_in_memory_as_often_as_asked() {
        let mut records: Vec<Record> =
            (0..2 * RUN_RECORDS + 9).map(|index| (index * 7919 % 5003).to_string().into()).collect();
        let mut sorter = Sorter::default();
        records.iter().for_each(|record| sorter.push(record.clone()).unwrap());
        records.sort();
        assert_eq!((sorter.runs.len(), sorter.latest.len()), (2, 9));
        for _ in 0..2 {
            assert_eq!(sorter.sorted().collect::<io::Result<Vec<_>>>().unwrap(), records);
        }
    }
}
