//! Steps over bracketed text without parsing it. A bracket in a string or a comment does not count.

use comber_core::Result;
use memchr::{memchr, memchr2, memchr3};

use super::cursor::Cursor;
use crate::llvm::keywords::tabulated_test;

impl Cursor<'_> {
    /// Steps over the bracket here, all that it encloses, and its partner.
    pub fn skip_group(&mut self) -> Result<()> {
        let (start, open) = (*self, self.peek());
        let close = match open {
            b'(' => b')',
            b'[' => b']',
            b'{' => b'}',
            _ => return Err(self.expected("`(` or `{`")),
        };
        let mut depth = 0;
        while self.seek_outside_text(open, close) {
            depth += if self.peek() == open { 1 } else { -1 };
            if depth == 0 {
                self.advance(1);
                return Ok(());
            }
            self.step();
        }
        Err(start.error(format!("this `{}` is never closed", open as char)))
    }

    /// Moves to the next of two brackets or sigils that is in no string or comment.
    pub fn seek_outside_text(&mut self, first: u8, second: u8) -> bool {
        while self.seek_nearby(first, second) || self.seek_outside_comments(first, second) {
            if self.peek() != b'"' {
                return true;
            }
            let Some(length) = memchr(b'"', &self.rest()[1..]) else { return false };
            self.step_by(length + 2);
        }
        false
    }

    /// Moves to one of two punctuation marks or a quote, if only a few words and separators come before it. Most
    /// groups are too short to repay a vector search.
    fn seek_nearby(&mut self, first: u8, second: u8) -> bool {
        let is_plain = |byte: u8| {
            tabulated_test!(byte, byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b',' | b'!' | b'=' | b':'))
        };
        let window = self.window();
        let distance = window.iter().position(|&byte| !is_plain(byte));
        let is_wanted = |byte: u8| byte == first || byte == second || byte == b'"';
        distance.filter(|&distance| is_wanted(window[distance])).map(|distance| self.step_by(distance)).is_some()
    }

    /// Moves to the next of two bytes or a quote that is in no comment.
    #[inline(never)]
    fn seek_outside_comments(&mut self, first: u8, second: u8) -> bool {
        while let Some(distance) = memchr3(first, second, b'"', self.rest()) {
            let found = self.index() + distance;
            while let Some(comment) = self.bytes_until(found).and_then(|between| memchr2(b';', b'/', between)) {
                self.step_by(comment);
                if !self.skip_comment() {
                    self.step();
                }
            }
            if let Some(between) = self.bytes_until(found) {
                self.step_by(between.len());
                return true;
            }
        }
        false
    }
}
