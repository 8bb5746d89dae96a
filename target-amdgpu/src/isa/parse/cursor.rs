//! Words, numbers and punctuation in one line of assembly.

use crate::isa::IsaError;

pub(super) type Parsed<T> = Result<T, IsaError>;

/// The text that is still to be read, with no space at its start.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.trim())
    }

    pub fn is_at_end(&self) -> bool {
        self.0.is_empty()
    }

    pub fn starts_with(&self, test: impl Fn(char) -> bool) -> bool {
        self.0.starts_with(test)
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.0.split_whitespace().any(|own| own == word)
    }

    pub fn expected(&self, what: &str) -> IsaError {
        match self.0.split_whitespace().next() {
            Some(found) => IsaError::new(format!("expected {what}, found `{found}`")),
            None => IsaError::new(format!("expected {what}, found the end of the line")),
        }
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.0.strip_prefix(token).map(|rest| self.0 = rest.trim_start()).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (token, rest) = self.0.split_at(length);
        self.0 = rest.trim_start();
        token
    }

    /// Letters, digits and underscores; empty if there are none here.
    pub fn word(&mut self) -> &'a str {
        self.take(self.0.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(self.0.len()))
    }

    /// The position of the next word among `names`.
    pub fn choice(&mut self, names: &[&str]) -> Parsed<usize> {
        let start = *self;
        let word = self.word();
        names
            .iter()
            .position(|&name| name == word)
            .ok_or_else(|| start.expected(&format!("one of {}", names.join(", "))))
    }

    /// An integer with no sign.
    pub fn digits(&mut self) -> Parsed<i64> {
        let start = *self;
        let word = self.word();
        let (digits, radix) = match word.split_at_checked(2) {
            Some(("0x" | "0X", digits)) => (digits, 16),
            Some(("0b" | "0B", digits)) => (digits, 2),
            Some(_) if word.starts_with('0') => (word, 8),
            _ => (word, 10),
        };
        u64::from_str_radix(digits, radix).map(|bits| bits as i64).map_err(|_| start.expected("an integer"))
    }

    pub fn integer_in(&mut self, least: i32, most: i32) -> Parsed<i32> {
        let start = *self;
        let value = i32::try_from(self.integer()?).ok().filter(|value| (least..=most).contains(value));
        value.ok_or_else(|| start.expected(&format!("an integer from {least} to {most}")))
    }

    /// A number with a decimal point, if one is next.
    pub fn float(&mut self) -> Option<f64> {
        let length = self.0.find(|letter: char| !"0123456789.eE+-".contains(letter)).unwrap_or(self.0.len());
        let value = Some(&self.0[..length]).filter(|token| token.contains('.'))?.parse().ok()?;
        self.take(length);
        Some(value)
    }

    /// `[a, b, ...]` packed from the low end, `bits` each, and the number of entries.
    pub fn packed_list(&mut self, bits: u32, most_entries: u32) -> Parsed<(u32, u32)> {
        self.expect("[")?;
        let (mut packed, mut count) = (0, 0);
        while count == 0 || count < most_entries && self.eat(",") {
            packed |= (self.integer_in(0, (1 << bits) - 1)? as u32) << (bits * count);
            count += 1;
        }
        self.expect("]")?;
        Ok((packed, count))
    }
}
