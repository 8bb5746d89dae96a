//! What surrounds a module: the wrapper header, the magic number, and the string table that follows it.

use comber_core::{Error, Position, Result};

use super::codes::block;
use super::record::{Record, malformed};
use super::stream::{Entry, Extent, Stream};

const MAGIC: &[u8] = b"BC\xc0\xde";
const WRAPPER_MAGIC: &[u8] = b"\xde\xc0\x17\x0b";
/// Fewer bits than this after the last block are padding.
const LEAST_BLOCK_BITS: u64 = 96;

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(WRAPPER_MAGIC)
}

pub struct Container<'a> {
    pub stream: Stream<'a>,
    pub module: Extent,
    /// Holds the names of the globals.
    pub strings: &'a [u8],
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let (start, end) = if bytes.starts_with(WRAPPER_MAGIC) { wrapped(bytes) } else { Some((0, bytes.len())) }
            .filter(|&(start, end)| start % 4 == 0 && bytes.get(start..end).is_some_and(|it| it.starts_with(MAGIC)))
            .ok_or_else(|| malformed(Position(0), "the wrapper header does not lead to bitcode"))?;
        let mut stream = Stream::new(&bytes[..end]);
        let (mut file, mut record) = (stream.enter(Extent::top_level(start + MAGIC.len()..end)), Record::new());
        let (mut module, mut strings) = (None, &bytes[..0]);
        while file.bits_left() >= LEAST_BLOCK_BITS {
            match stream.next(&mut file, &mut record)? {
                Entry::Block(extent) if extent.kind == block::MODULE && module.replace(extent).is_some() => {
                    return Err(Error::new(record.position, "a file with several modules is not supported"));
                }
                Entry::Block(extent) if extent.kind == block::STRINGS => {
                    stream.next_record(&mut stream.enter(extent), &mut record)?;
                    strings = record.blob;
                }
                Entry::Block(_) => {}
                Entry::Record => return Err(malformed(record.position, "a record stands outside any block")),
                Entry::End => break,
            }
        }
        let module = module.ok_or_else(|| malformed(Position::new(end), "the file ends without a module"))?;
        Ok(Self { stream, module, strings })
    }
}

/// The header's words are the magic number, a version, the offset and the size.
fn wrapped(bytes: &[u8]) -> Option<(usize, usize)> {
    let word = |index: usize| Some(u32::from_le_bytes(*bytes.get(4 * index..)?.first_chunk()?) as usize);
    Some((word(2)?, word(2)?.checked_add(word(3)?)?))
}
