//! A position in a stream of bits, lowest bit of each byte first.
//!
//! No read fails. Past the end there are only zeros, so the caller checks once for each record where it has got to.

use comber_core::Position;

/// Beyond the end of any input, and far from overflow.
const NOWHERE: u64 = 1 << 48;

#[derive(Clone, Copy)]
pub struct Bits<'a> {
    pub bytes: &'a [u8],
    pub at: u64,
}

impl Bits<'_> {
    #[inline(always)]
    pub fn position(&self) -> Position {
        Position((self.at / 8) as u32)
    }

    /// The next 57 bits or more.
    #[inline(always)]
    fn window(&self) -> u64 {
        let rest = self.bytes.get((self.at / 8) as usize..).unwrap_or_default();
        rest.first_chunk().map_or_else(|| padded(rest), |&chunk| u64::from_le_bytes(chunk)) >> (self.at % 8)
    }

    /// `width` is at most 32.
    #[inline(always)]
    pub fn fixed(&mut self, width: u8) -> u64 {
        let number = self.window() & ((1 << width) - 1);
        self.at += u64::from(width);
        number
    }

    /// A number in chunks of `width` bits, where the top bit of each says that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u8) -> u64 {
        let (window, more) = (self.window(), 1 << (width - 1));
        let low = window & (more - 1);
        if window & more == 0 {
            self.at += u64::from(width);
            low
        } else if width <= 16 && window >> width & more == 0 {
            self.at += 2 * u64::from(width);
            low | (window >> width & (more - 1)) << (width - 1)
        } else {
            let number;
            (number, self.at) = long_variable(*self, width);
            number
        }
    }

    /// A letter, a digit, `.` or `_` in six bits.
    #[inline(always)]
    pub fn character(&mut self) -> u64 {
        const ALPHABET: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        ALPHABET[self.fixed(6) as usize].into()
    }

    pub fn align_to_word(&mut self) {
        self.at = self.at.next_multiple_of(32);
    }
}

#[cold]
fn padded(rest: &[u8]) -> u64 {
    rest.iter().rfold(0, |window, &byte| window << 8 | u64::from(byte))
}

/// The number and its end. It takes the cursor by value so that the caller's can stay in registers.
#[inline(never)]
fn long_variable(mut bits: Bits<'_>, width: u8) -> (u64, u64) {
    let (mut number, more) = (0, 1 << (width - 1));
    for shift in (0..u64::BITS).step_by(usize::from(width - 1)) {
        let chunk = bits.fixed(width);
        number |= (chunk & (more - 1)) << shift;
        if chunk & more == 0 {
            return (number, bits.at);
        }
    }
    (0, NOWHERE)
}
