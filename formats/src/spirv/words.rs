//! The physical layout: the header, the framing of instructions, and literal operands.

use std::borrow::Cow;

use comber_core::{Error, Position, Result};
use spirv::{MAGIC_NUMBER, Op};

use super::Reader;

pub const HEADER_WORDS: usize = 5;
const VERSION_WORD: usize = 1;
const BOUND_WORD: usize = 3;
const LATEST_MINOR_VERSION: u8 = 6;
/// One of the specification's universal limits.
const MAX_ID_BOUND: u32 = 0x3f_ffff;

/// Whether the bytes start as SPIR-V does, in either byte order.
pub fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

pub fn position(word: usize) -> Position {
    Position::new(4 * word)
}

/// The words in the host's byte order.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, [u32]>> {
    if !is_spirv(bytes) || u32::try_from(bytes.len()).is_err() {
        return Err(Error::new(position(0), "this is no SPIR-V module"));
    }
    let (whole, rest) = bytes.as_chunks::<4>();
    if !rest.is_empty() || whole.len() < HEADER_WORDS {
        return Err(Error::new(position(whole.len()), "the module is cut short"));
    }
    let is_native = u32::from_ne_bytes(whole[0]) == MAGIC_NUMBER;
    let word = |&bytes| if is_native { u32::from_ne_bytes(bytes) } else { u32::from_ne_bytes(bytes).swap_bytes() };
    Ok(match bytemuck::try_cast_slice(bytes) {
        Ok(words) if is_native => Cow::Borrowed(words),
        _ => whole.iter().map(word).collect(),
    })
}

/// Checks the header, and gives the number that all ids are below.
pub fn id_bound(words: &[u32]) -> Result<usize> {
    let [_, major, minor, _] = words[VERSION_WORD].to_be_bytes();
    if major != 1 || minor > LATEST_MINOR_VERSION {
        let message = format!("SPIR-V {major}.{minor} is not supported; 1.0 to 1.{LATEST_MINOR_VERSION} are");
        return Err(Error::new(position(VERSION_WORD), message));
    }
    match words[BOUND_WORD] {
        bound @ ..=MAX_ID_BOUND => Ok(bound as usize),
        bound => Err(Error::new(position(BOUND_WORD), format!("the id bound is {bound}; the limit is {MAX_ID_BOUND}"))),
    }
}

/// The literal string that starts these words.
pub fn text(words: &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// The last opcode that was decoded with each low byte. [`Op::from_u32`] searches through many ranges, and a module
/// uses only a few opcodes.
pub struct RecentOps([Op; 256]);

impl RecentOps {
    pub const EMPTY: Self = Self([Op::Nop; 256]);

    #[inline]
    fn decode(&mut self, number: u32) -> Option<Op> {
        let recent = &mut self.0[usize::from(number as u8)];
        if *recent as u32 != number {
            *recent = Op::from_u32(number)?;
        }
        Some(*recent)
    }
}

impl Reader<'_> {
    /// Starts on the instruction at a word offset, and gives the offset of the next.
    #[inline]
    pub(super) fn fetch(&mut self, offset: usize) -> Result<usize> {
        let first = self.words.get(offset).copied().unwrap_or(0);
        let end = offset + (first >> 16) as usize;
        self.emit.position = position(offset);
        let (Some(op), Some(operands)) = (self.recent_ops.decode(first & 0xffff), self.words.get(offset + 1..end))
        else {
            return Err(self.framing_error(offset, end));
        };
        (self.op, self.operands) = (op, operands);
        Ok(end)
    }

    #[cold]
    fn framing_error(&self, offset: usize, end: usize) -> Error {
        let message = match self.words.get(offset) {
            None => "the module ends inside a function".into(),
            Some(_) if end == offset => "an instruction has a length of zero".into(),
            Some(_) if end > self.words.len() => "an instruction runs past the end of the module".into(),
            Some(first) => format!("the opcode {} is unknown", first & 0xffff),
        };
        Error::new(position(offset), message)
    }

    #[inline]
    pub(super) fn optional_word(&mut self) -> Option<u32> {
        self.operands.split_off_first().copied()
    }

    #[inline]
    pub(super) fn word(&mut self) -> Result<u32> {
        self.optional_word().ok_or_else(|| self.invalid("lacks an operand"))
    }

    /// A literal number of a type that is `bits` wide.
    pub(super) fn literal(&mut self, bits: u32) -> Result<u64> {
        let (low, high) = (self.word()?, if bits > 32 { self.word()? } else { 0 });
        Ok(u64::from(high) << 32 | u64::from(low))
    }

    pub(super) fn enumerant<T>(&mut self, what: &str, from_word: fn(u32) -> Option<T>) -> Result<T> {
        let word = self.word()?;
        from_word(word).ok_or_else(|| self.invalid(format_args!("names the unknown {what} {word}")))
    }
}
