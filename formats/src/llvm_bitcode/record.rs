//! A decoded record, and a cursor over its operands.

use comber_core::{Error, Position, Result};

#[cold]
pub fn malformed(position: Position, problem: &str) -> Error {
    Error::new(position, format!("malformed bitcode: {problem}"))
}

/// One buffer serves for all the records of a block.
pub struct Record<'a> {
    pub position: Position,
    /// The code, and then the operands.
    pub(super) numbers: Vec<u64>,
    pub blob: &'a [u8],
}

impl Record<'_> {
    pub fn new() -> Self {
        const USUAL_LENGTH: usize = 64;
        Self { position: Position::NONE, numbers: Vec::with_capacity(USUAL_LENGTH), blob: &[] }
    }

    #[inline(always)]
    pub fn code(&self) -> u64 {
        self.numbers[0]
    }

    #[inline(always)]
    pub fn operands(&self) -> Operands<'_> {
        Operands { rest: &self.numbers[1..], position: self.position }
    }

    /// The operands as characters.
    pub fn text(&self) -> Vec<u8> {
        to_bytes(self.operands().rest)
    }
}

pub fn to_bytes(characters: &[u64]) -> Vec<u8> {
    characters.iter().map(|&character| character as u8).collect()
}

/// A number whose lowest bit is its sign. A negative zero stands for the least number.
#[inline(always)]
pub fn signed(number: u64) -> i64 {
    match number {
        1 => i64::MIN,
        _ if number & 1 == 0 => (number >> 1) as i64,
        _ => -((number >> 1) as i64),
    }
}

#[derive(Clone, Copy)]
pub struct Operands<'r> {
    pub rest: &'r [u64],
    pub position: Position,
}

impl<'r> Operands<'r> {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline(always)]
    pub fn next(&mut self) -> Result<u64> {
        self.array().map(|[number]| number)
    }

    /// An operand that older versions lack, or that is left out when it is zero.
    #[inline(always)]
    pub fn next_or_zero(&mut self) -> u64 {
        self.rest.split_off_first().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn array<const N: usize>(&mut self) -> Result<[u64; N]> {
        let (&taken, rest) = self.rest.split_first_chunk().ok_or_else(|| self.too_short())?;
        self.rest = rest;
        Ok(taken)
    }

    pub fn take(&mut self, count: u64) -> Result<&'r [u64]> {
        self.rest.split_off(..usize::try_from(count).unwrap_or(usize::MAX)).ok_or_else(|| self.too_short())
    }

    /// The next operand, as an index into a table of what the format may say there.
    #[inline(always)]
    pub fn choice<T: Copy>(&mut self, table: &[T], what: &str) -> Result<T> {
        let number = self.next()?;
        table.get(number as usize).copied().ok_or_else(|| unknown(self.position, what, number))
    }

    /// The ends of a range of integers that have `width` bits, if those are at most 64.
    pub fn range(&mut self, width: u64) -> Result<Option<[i64; 2]>> {
        if width <= u64::BITS.into() {
            return self.array().map(|ends| Some(ends.map(signed)));
        }
        let word_counts = self.next()?;
        self.take((word_counts >> 32) + u64::from(word_counts as u32)).map(|_| None)
    }

    #[cold]
    fn too_short(self) -> Error {
        malformed(self.position, "a record has too few operands")
    }
}

#[cold]
pub fn unknown(position: Position, what: &str, number: u64) -> Error {
    Error::new(position, format!("{what} {number} is not one that LLVM 14 to 22 write"))
}

/// The operands of records that are kept, to be interpreted when they are needed.
#[derive(Default)]
pub struct Pool(pub Vec<u64>);

#[derive(Clone, Copy)]
pub struct Kept {
    pub code: u32,
    pub position: Position,
    start: usize,
    end: usize,
}

impl Kept {
    /// No record has its code.
    pub const NONE: Self = Self { code: u32::MAX, position: Position::NONE, start: 0, end: 0 };
}

impl Pool {
    #[inline]
    pub fn keep(&mut self, record: &Record<'_>) -> Kept {
        let (start, code) = (self.0.len(), u32::try_from(record.code()).unwrap_or(u32::MAX));
        self.0.extend_from_slice(record.operands().rest);
        Kept { code, position: record.position, start, end: self.0.len() }
    }

    #[inline]
    pub fn operands(&self, kept: Kept) -> Operands<'_> {
        Operands { rest: &self.0[kept.start..kept.end], position: kept.position }
    }
}
