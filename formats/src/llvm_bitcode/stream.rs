//! LLVM's bitstream: nested blocks of records, each spelt out or packed as an abbreviation says.
//!
//! A block states its length, so one that is not needed costs nothing. Every count is checked against the bits that
//! are left in the block before anything is allocated for it.

use std::ops::Range;

use comber_core::{Position, Result};
use smallvec::SmallVec;

use super::bits::Bits;
use super::record::{Record, malformed};

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;
/// The record of the block-info block that says which kind of block the next abbreviations are for.
const SET_BLOCK: u64 = 1;

/// The width of the chunks of counts, and of all in a record that is spelt out.
const CHUNK: u8 = 6;
const MAX_WIDTH: u64 = 32;
/// A literal field takes no bits, so this bounds how far a record can outgrow its input.
const MAX_FIELDS: u64 = 32;
const BLOCK_KINDS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    Character,
    /// The field after it describes the elements.
    Array,
    Blob,
}

/// Where a block's contents are.
#[derive(Clone, Copy)]
pub struct Extent {
    pub kind: u64,
    start: u64,
    end: u64,
    /// The bits of the number that opens each entry.
    width: u8,
}

impl Extent {
    /// The blocks of a file, from the byte after its magic number.
    pub fn top_level(bytes: Range<usize>) -> Self {
        Self { kind: u64::MAX, start: 8 * bytes.start as u64, end: 8 * bytes.end as u64, width: 2 }
    }

    pub fn bits(&self) -> u64 {
        self.end - self.start
    }

    pub fn position(&self) -> Position {
        Position((self.start / 8) as u32)
    }
}

/// A block that is being read. An abbreviation is a run of [`Stream::fields`].
pub struct Cursor {
    at: u64,
    extent: Extent,
    inherited: Range<usize>,
    own: SmallVec<[Range<usize>; 8]>,
}

impl Cursor {
    pub fn bits_left(&self) -> u64 {
        self.extent.end.saturating_sub(self.at)
    }
}

pub enum Entry {
    Record,
    /// The cursor has already stepped over it.
    Block(Extent),
    End,
}

pub struct Stream<'a> {
    bytes: &'a [u8],
    fields: Vec<Field>,
    /// The abbreviations that blocks start with, and the run of them for each kind of block.
    shared: Vec<Range<usize>>,
    inherited: [Range<usize>; BLOCK_KINDS],
}

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        const USUAL_FIELDS: usize = 256;
        let (fields, shared) = (Vec::with_capacity(USUAL_FIELDS), Vec::with_capacity(BLOCK_KINDS));
        Self { bytes, fields, shared, inherited: Default::default() }
    }

    pub fn enter(&self, extent: Extent) -> Cursor {
        let inherited = self.inherited.get(extent.kind as usize).cloned().unwrap_or_default();
        Cursor { at: extent.start, extent, inherited, own: SmallVec::new() }
    }

    /// Reads the next record, stepping over inner blocks. False at the end of the block.
    pub fn next_record(&mut self, block: &mut Cursor, record: &mut Record<'a>) -> Result<bool> {
        loop {
            match self.next(block, record)? {
                Entry::Record => return Ok(true),
                Entry::Block(_) => {}
                Entry::End => return Ok(false),
            }
        }
    }

    pub fn next(&mut self, block: &mut Cursor, record: &mut Record<'a>) -> Result<Entry> {
        loop {
            let (mut bits, end) = (Bits { bytes: self.bytes, at: block.at }, block.extent.end);
            record.position = bits.position();
            record.numbers.clear();
            record.blob = &[];
            let outcome = match bits.fixed(block.extent.width) {
                END_BLOCK => Ok(Some(Entry::End)),
                ENTER_BLOCK => inner_block(&mut bits).map(|extent| Some(Entry::Block(extent))),
                DEFINE_ABBREVIATION => self.define(&mut bits).map(|fields| block.own.push(fields)).map(|()| None),
                UNABBREVIATED => {
                    record.numbers.push(bits.variable(CHUNK));
                    array(&mut bits, end, record, |bits| bits.variable(CHUNK)).map(|()| Some(Entry::Record))
                }
                number => self
                    .abbreviation(block, (number - FIRST_ABBREVIATION) as usize)
                    .and_then(|fields| abbreviated(&mut bits, end, fields, record))
                    .map(|()| Some(Entry::Record)),
            };
            block.at = bits.at;
            match outcome {
                Err(problem) => return Err(malformed(record.position, problem)),
                _ if block.at > end => return Err(malformed(record.position, OVERRUN)),
                Ok(Some(entry)) => return Ok(entry),
                Ok(None) => {}
            }
        }
    }

    #[inline(always)]
    fn abbreviation(&self, block: &Cursor, index: usize) -> Outcome<&[Field]> {
        let fields = match index.checked_sub(block.inherited.len()) {
            None => &self.shared[block.inherited.start + index],
            Some(index) => block.own.get(index).ok_or("an abbreviation is not defined")?,
        };
        Ok(&self.fields[fields.clone()])
    }

    #[inline(always)]
    fn define(&mut self, bits: &mut Bits<'_>) -> Outcome<Range<usize>> {
        let start = self.fields.len();
        bits.at = define_fields(*bits, &mut self.fields)?;
        Ok(start..self.fields.len())
    }

    /// Reads the block that defines abbreviations for other blocks.
    pub fn read_block_info(&mut self, extent: Extent) -> Result<()> {
        let (mut block, mut record, mut kind) = (self.enter(extent), Record::new(), u64::MAX);
        loop {
            let has_record = self.next_record(&mut block, &mut record)?;
            if let Some(run) = self.inherited.get_mut(kind as usize).filter(|_| !block.own.is_empty()) {
                *run = self.shared.len()..self.shared.len() + block.own.len();
                self.shared.extend(block.own.drain(..));
            }
            block.own.clear();
            if !has_record {
                return Ok(());
            } else if record.code() == SET_BLOCK {
                kind = record.operands().next()?;
            }
        }
    }
}

/// What is wrong, for [`Stream::next`] to give a place.
type Outcome<T> = std::result::Result<T, &'static str>;

const OVERRUN: &str = "this runs past the end of its block or of the file";

#[inline(always)]
fn inner_block(bits: &mut Bits<'_>) -> Outcome<Extent> {
    let (kind, width) = (bits.variable(8), bits.variable(4));
    bits.align_to_word();
    let words = bits.fixed(32);
    if !(2..=MAX_WIDTH).contains(&width) {
        return Err("a block's entries have an impossible width");
    }
    let start = bits.at;
    bits.at += 32 * words;
    Ok(Extent { kind, start, end: bits.at, width: width as u8 })
}

/// Appends the fields of one abbreviation, and says where its definition ends.
#[inline(never)]
fn define_fields(mut bits: Bits<'_>, fields: &mut Vec<Field>) -> Outcome<u64> {
    let (start, count) = (fields.len(), bits.variable(5));
    if count > MAX_FIELDS {
        return Err("an abbreviation has too many fields");
    }
    for _ in 0..count {
        fields.push(field(&mut bits)?);
    }
    let is_scalar = |field: &Field| !matches!(field, Field::Array | Field::Blob);
    let scalars = match &fields[start..] {
        [scalars @ .., Field::Array, Field::Fixed(_) | Field::Variable(_) | Field::Character]
        | [scalars @ .., Field::Blob]
        | scalars => scalars,
    };
    if scalars.is_empty() || !scalars.iter().all(is_scalar) {
        return Err("an abbreviation has its fields in an impossible order");
    }
    Ok(bits.at)
}

fn field(bits: &mut Bits<'_>) -> Outcome<Field> {
    const FIXED: u64 = 1;
    const VARIABLE: u64 = 2;
    const ARRAY: u64 = 3;
    const CHARACTER: u64 = 4;
    const BLOB: u64 = 5;
    if bits.fixed(1) == 1 {
        return Ok(Field::Literal(bits.variable(8)));
    }
    match bits.fixed(3) {
        encoding @ (FIXED | VARIABLE) => match (encoding, bits.variable(5)) {
            (_, 0) => Ok(Field::Literal(0)),
            (FIXED, width @ 1..=MAX_WIDTH) => Ok(Field::Fixed(width as u8)),
            (VARIABLE, width @ 2..=MAX_WIDTH) => Ok(Field::Variable(width as u8)),
            _ => Err("a field has an impossible width"),
        },
        ARRAY => Ok(Field::Array),
        CHARACTER => Ok(Field::Character),
        BLOB => Ok(Field::Blob),
        _ => Err("a field has an unknown encoding"),
    }
}

#[inline(always)]
fn abbreviated<'a>(bits: &mut Bits<'a>, end: u64, fields: &[Field], record: &mut Record<'a>) -> Outcome<()> {
    for &field in fields {
        record.numbers.push(match field {
            Field::Literal(number) => number,
            Field::Fixed(width) => bits.fixed(width),
            Field::Variable(width) => bits.variable(width),
            Field::Character => bits.character(),
            Field::Blob => return blob(bits, record),
            Field::Array => {
                return match fields[fields.len() - 1] {
                    Field::Fixed(width) => array(bits, end, record, |bits| bits.fixed(width)),
                    Field::Variable(width) => array(bits, end, record, |bits| bits.variable(width)),
                    _ => array(bits, end, record, Bits::character),
                };
            }
        });
    }
    Ok(())
}

#[inline(always)]
fn array<'a>(
    bits: &mut Bits<'a>,
    end: u64,
    record: &mut Record<'_>,
    element: impl Fn(&mut Bits<'a>) -> u64,
) -> Outcome<()> {
    let count = bits.variable(CHUNK);
    if count > end.saturating_sub(bits.at) {
        return Err(OVERRUN);
    }
    for _ in 0..count {
        record.numbers.push(element(bits));
    }
    Ok(())
}

#[inline(always)]
fn blob<'a>(bits: &mut Bits<'a>, record: &mut Record<'a>) -> Outcome<()> {
    let length = bits.variable(CHUNK);
    bits.align_to_word();
    let rest = bits.bytes.get((bits.at / 8) as usize..).ok_or(OVERRUN)?;
    record.blob = rest.get(..length as usize).ok_or(OVERRUN)?;
    bits.at += 8 * length;
    bits.align_to_word();
    Ok(())
}
