//! A position in the text, always at the start of a token.
//!
//! There are no token objects: the parser looks at the next byte, and takes words as slices of the input.

use std::borrow::Cow;

use comber_core::{Error, Position, Result};
use memchr::{memchr, memchr2, memmem};

use crate::llvm::keywords::{is_name_byte, meaning, tabulated_test};
use crate::llvm::to_text;

/// What [`Cursor::peek`] gives at the end of the text.
pub const END: u8 = 0;
const WINDOW: usize = 20;
const MAX_QUICK_DIGITS: usize = 6;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    /// Narrow, so that the optimiser knows that adding to it cannot overflow and checks bounds only once.
    at: u32,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// This cursor, in a text that ends `length` bytes on.
    pub fn cut_after(self, length: usize) -> Self {
        Self { bytes: &self.bytes[..self.index() + length], at: self.at }
    }

    #[inline(always)]
    pub fn index(&self) -> usize {
        self.at as usize
    }

    #[inline(always)]
    pub fn position(&self) -> Position {
        Position(self.at)
    }

    #[inline(always)]
    pub fn seek(&mut self, position: Position) {
        self.at = position.0;
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.index()..).unwrap_or_default()
    }

    /// The bytes from here to an index, unless that has been passed.
    #[inline(always)]
    pub fn bytes_until(&self, end: usize) -> Option<&'a [u8]> {
        self.bytes.get(self.index()..end)
    }

    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline(always)]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.bytes.get(self.index() + ahead).copied().unwrap_or(END)
    }

    /// The next bytes, if there are that many.
    #[inline(always)]
    pub fn peek_chunk<const N: usize>(&self) -> Option<&'a [u8; N]> {
        self.bytes.get(self.index()..self.index() + N)?.first_chunk()
    }

    /// The next bytes, for patterns that need no further bounds checks. Near the end of the text, only [`END`].
    #[inline(always)]
    pub fn window(&self) -> &'a [u8; WINDOW] {
        self.peek_chunk().unwrap_or(&[END; WINDOW])
    }

    /// Steps over bytes that are known to end right before a token.
    #[inline(always)]
    pub fn step_by(&mut self, length: usize) {
        self.at += length as u32;
    }

    /// Steps over a sigil, which no blank may follow.
    #[inline(always)]
    pub fn step(&mut self) {
        self.at += 1;
    }

    /// Steps over a token of `length` bytes, and the blanks and comments after it.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.step_by(length);
        match self.peek_chunk() {
            Some(&[next, _]) if starts_token(next) => {}
            Some(&[b' ', next]) if starts_token(next) => self.step(),
            _ => self.skip_blanks(),
        }
    }

    /// Only the step to the next instruction's line is taken here, so that it needs no stack frame.
    #[inline(never)]
    fn skip_blanks(&mut self) {
        match self.peek_chunk() {
            Some(&[b'\n', b' ', b' ', next]) if starts_token(next) => self.step_by("\n  ".len()),
            _ => self.skip_any_blanks(),
        }
    }

    #[inline(never)]
    fn skip_any_blanks(&mut self) {
        const PADDING: &[u8; 8] = b"        ";
        loop {
            match self.peek() {
                b' ' if self.peek_chunk() == Some(PADDING) => self.step_by(PADDING.len()),
                b' ' | b'\t'..=b'\r' => self.step(),
                b';' | b'/' if self.skip_comment() => {}
                _ => return,
            }
        }
    }

    #[inline(never)]
    pub fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        let length = match rest {
            [b';', ..] => memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', inside @ ..] => memmem::find(inside, b"*/").map_or(0, |end| end + "/**/".len()),
            _ => 0,
        };
        self.step_by(length);
        length != 0
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        if is_there {
            self.advance(1);
        }
        is_there
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_byte(byte)) }
    }

    /// Takes a comma, and says whether an operand follows it rather than metadata.
    #[inline(always)]
    pub fn has_more_operands(&mut self) -> bool {
        self.eat(b',') && self.peek() != b'!'
    }

    /// Steps to the next item of a list that ends with `close`, or over that end.
    #[inline(always)]
    pub fn has_item(&mut self, is_first: bool, close: u8) -> Result<bool> {
        if self.eat(close) {
            return Ok(false);
        }
        if is_first || self.eat(b',') { Ok(true) } else { Err(self.expected_comma_or(close)) }
    }

    /// The keyword or unquoted name here; empty if there is none.
    #[inline(never)]
    pub fn peek_word(&self) -> &'a [u8] {
        // A search of a fixed length is unrolled, and checks no bounds.
        let Some(window) = self.peek_chunk::<WINDOW>() else { return self.peek_word_of_at_least(0) };
        match window.iter().position(|&byte| !is_name_byte(byte)) {
            Some(length) => &window[..length],
            None => self.peek_word_of_at_least(WINDOW),
        }
    }

    #[inline(never)]
    fn peek_word_of_at_least(&self, length: usize) -> &'a [u8] {
        let rest = self.rest();
        &rest[..length + rest[length..].iter().take_while(|&&byte| is_name_byte(byte)).count()]
    }

    #[inline(always)]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let word = word.as_bytes();
        let is_there = self.peek() == word[0]
            && self.bytes.get(self.index()..self.index() + word.len()) == Some(word)
            && !is_name_byte(self.peek_at(word.len()));
        if is_there {
            self.advance(word.len());
        }
        is_there
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_word(word)) }
    }

    /// Takes the word here if the table has it.
    #[inline]
    pub fn eat_keyword<T: Copy>(&mut self, table: &[(T, &str)]) -> Option<T> {
        let word = self.peek_word();
        meaning(table, word).filter(|_| !word.is_empty()).inspect(|_| self.advance(word.len()))
    }

    /// The value and length of the digits that start `skip` bytes on. The value is `None` if it is too large.
    #[inline(always)]
    pub fn peek_digits(&self, skip: usize) -> (Option<u64>, usize) {
        const ALWAYS_FITS: usize = 19;
        let (mut number, mut length) = (0u64, 0);
        while let digit @ 0..=9 = self.peek_at(skip + length).wrapping_sub(b'0') {
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            length += 1;
        }
        (if length <= ALWAYS_FITS { Some(number) } else { self.long_number(skip, length) }, length)
    }

    #[cold]
    #[inline(never)]
    fn long_number(&self, skip: usize, length: usize) -> Option<u64> {
        str::from_utf8(&self.rest()[skip..][..length]).ok()?.parse().ok()
    }

    /// The number and length of a sigil with a few digits after it, which is what most names are.
    #[inline(always)]
    pub fn peek_numbered_name(&self) -> Option<(u32, usize)> {
        let [_, after_sigil @ ..] = self.peek_chunk::<{ MAX_QUICK_DIGITS + 2 }>()?;
        let mut number = 0;
        for (digits, &byte) in after_sigil.iter().enumerate() {
            match u32::from(byte).wrapping_sub(b'0'.into()) {
                digit @ 0..=9 => number = 10 * number + digit,
                _ => return (digits > 0 && !is_name_byte(byte)).then_some((number, 1 + digits)),
            }
        }
        None
    }

    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let (number, length) = self.peek_digits(0);
        match number.and_then(|number| T::try_from(number).ok()) {
            _ if length == 0 => Err(self.expected("a number")),
            None => Err(self.error("this number is too large")),
            Some(number) => {
                self.advance(length);
                Ok(number)
            }
        }
    }

    /// A number in parentheses.
    #[inline]
    pub fn enclosed_number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.expect(b'(')?;
        let number = self.number()?;
        self.expect(b')').map(|()| number)
    }

    /// A quoted string, with its escapes replaced.
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let [b'"', rest @ ..] = self.rest() else { return Err(self.expected("a quoted string")) };
        let (length, has_escapes) = match memchr2(b'"', b'\\', rest) {
            Some(length) if rest[length] == b'"' => (length, false),
            _ => (memchr(b'"', rest).ok_or_else(|| self.error("this string has no closing quote"))?, true),
        };
        self.advance(length + 2);
        Ok(if has_escapes { unescape(&rest[..length]).into() } else { rest[..length].into() })
    }

    pub fn text(&mut self) -> Result<Box<str>> {
        self.string().map(|bytes| to_text(&bytes))
    }

    /// Whether this token is the first on its line.
    pub fn starts_line(&self) -> bool {
        let previous =
            self.bytes[..self.index().min(self.bytes.len())].iter().rfind(|&&byte| !matches!(byte, b' ' | b'\t'));
        matches!(previous, None | Some(b'\n' | b'\r'))
    }

    #[cold]
    pub fn error(&self, message: impl Into<Box<str>>) -> Error {
        Error::new(self.position(), message)
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Error {
        self.expected(&format!("`{}`", byte as char))
    }

    #[cold]
    fn expected_comma_or(&self, close: u8) -> Error {
        self.expected(&format!("`,` or `{}`", close as char))
    }

    #[cold]
    fn expected_word(&self, word: &str) -> Error {
        self.expected(&format!("`{word}`"))
    }

    #[cold]
    pub fn expected(&self, wanted: &str) -> Error {
        self.error(format!("expected {wanted}, found {}", self.describe_token()))
    }

    /// The token here, for a message.
    pub fn describe_token(&self) -> String {
        const LONGEST: usize = 60;
        let shown = &self.rest()[..self.rest().len().min(LONGEST)];
        let word_end = |from: usize| from + shown[from..].iter().take_while(|&&byte| is_name_byte(byte)).count();
        match String::from_utf8_lossy(shown).chars().next() {
            None => "the end of the file".into(),
            Some('%' | '@' | '!' | '#') => format!("`{}`", to_text(&shown[..word_end(1)])),
            Some(_) if word_end(0) > 0 => format!("`{}`", to_text(&shown[..word_end(0)])),
            Some(first) if first.is_ascii_graphic() => format!("`{first}`"),
            Some(first) => format!("the character U+{:04X}", u32::from(first)),
        }
    }
}

#[inline(always)]
pub fn starts_token(byte: u8) -> bool {
    tabulated_test!(byte, can_start_token(byte))
}

pub const fn can_start_token(byte: u8) -> bool {
    byte > b' ' && byte != b';' && byte != b'/'
}

fn unescape(mut rest: &[u8]) -> Vec<u8> {
    let hex = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (hex(high) << 4 | hex(low), 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
