//! Integer and float literals, as bits.

use comber_core::{Result, Type, low_bits};
use smallvec::{SmallVec, smallvec};

use super::cursor::Cursor;
use crate::llvm::keywords::is_name_byte;

const DOUBLE_FRACTION_BITS: u32 = 52;

impl Cursor<'_> {
    /// The literal here, if there is one and `ty` is a scalar number of at most 64 bits.
    #[inline(always)]
    pub fn literal(&mut self, ty: Type) -> Result<Option<u64>> {
        // Types are ordered by kind, lanes and width, so these are the scalar integers.
        if (Type::I1..=Type::I64).contains(&ty) {
            Ok(self.integer_literal(ty).map(|bits| bits & low_bits(ty.element_bits())))
        } else if ty.is_float() && !ty.is_vector() {
            self.float_literal(ty)
        } else {
            Ok(None)
        }
    }

    #[inline(never)]
    fn integer_literal(&mut self, ty: Type) -> Option<u64> {
        let sign = usize::from(self.peek() == b'-');
        if let (Some(magnitude), length @ 1..) = self.peek_digits(sign)
            && !is_name_byte(self.peek_at(sign + length))
        {
            self.advance(sign + length);
            return Some(if sign == 1 { magnitude.wrapping_neg() } else { magnitude });
        }
        self.unusual_integer_literal(ty)
    }

    #[inline(never)]
    fn unusual_integer_literal(&mut self, ty: Type) -> Option<u64> {
        if ty == Type::I1
            && let Some(bit) = self.eat_keyword(&[(0, "false"), (1, "true")])
        {
            return Some(bit);
        }
        self.wide_literal(Type::I64).map(|words| u64::from(words[1]) << 32 | u64::from(words[0]))
    }

    /// An integer in decimal, `u0x` or `s0x`, as the 32-bit words of the integer type `ty`, lowest first.
    pub fn wide_literal(&mut self, ty: Type) -> Option<SmallVec<[u32; 8]>> {
        if !matches!(self.peek(), b'-' | b'0'..=b'9' | b'u' | b's') {
            return None;
        }
        let word = self.peek_word();
        let (digits, radix) = match word {
            [b'u' | b's', b'0', b'x', digits @ ..] => (digits, 16),
            [b'-', digits @ ..] | digits => (digits, 10),
        };
        digits.first()?;
        let mut words: SmallVec<[u32; 8]> = smallvec![0; ty.dwords() as usize];
        for &digit in digits {
            multiply_add(&mut words, radix, char::from(digit).to_digit(radix)?);
        }
        match word[0] {
            b'-' => {
                words.iter_mut().for_each(|word| *word = !*word);
                multiply_add(&mut words, 1, 1);
            }
            // LLVM takes the highest bit that is set for the sign.
            b's' => {
                if let Some(top) = words.iter().rposition(|&word| word != 0) {
                    words[top] |= u32::MAX << words[top].ilog2();
                    words[top + 1..].fill(u32::MAX);
                }
            }
            _ => {}
        }
        self.advance(word.len());
        Some(words)
    }

    #[inline(never)]
    fn float_literal(&mut self, ty: Type) -> Result<Option<u64>> {
        let rest = self.rest();
        let token = &rest[..rest.iter().take_while(|&&byte| is_name_byte(byte) || byte == b'+').count()];
        let hex = |digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let exact = |digits| hex(digits).filter(|&bits| bits <= low_bits(ty.bits()));
        let bits = match token {
            [b'0', b'x', b'H', digits @ ..] => exact(digits).filter(|_| ty == Type::F16),
            [b'0', b'x', b'R', digits @ ..] => exact(digits).filter(|_| ty == Type::BF16),
            [b'f', b'0', b'x', digits @ ..] => exact(digits),
            [b'0', b'x', digits @ ..] => hex(digits).map(|bits| narrow(f64::from_bits(bits), ty)),
            b"+qnan" => Some(narrow(f64::NAN.copysign(1.0), ty)),
            b"-qnan" => Some(narrow(f64::NAN.copysign(-1.0), ty)),
            [b'0'..=b'9' | b'-' | b'+', ..] if token.contains(&b'.') || token.ends_with(b"inf") => {
                str::from_utf8(token).ok().and_then(|text| text.parse().ok()).map(|number| narrow(number, ty))
            }
            [b'0'..=b'9' | b'-' | b'+', ..] => None,
            _ => return Ok(None),
        };
        let bits = bits.ok_or_else(|| self.expected(&format!("a {ty} constant such as 1.0")))?;
        self.advance(token.len());
        Ok(Some(bits))
    }
}

fn multiply_add(words: &mut [u32], factor: u32, addend: u32) {
    let mut carry = u64::from(addend);
    for word in words {
        carry += u64::from(*word) * u64::from(factor);
        *word = carry as u32;
        carry >>= 32;
    }
}

/// The bits of the nearest `ty`. A NaN keeps its sign and the top of its payload, and is not quieted.
fn narrow(number: f64, ty: Type) -> u64 {
    let (bits, fraction_bits) = match ty {
        Type::F16 => (half::f16::from_f64_const(number).to_bits().into(), 10),
        Type::BF16 => (half::bf16::from_f64(number).to_bits().into(), 7),
        Type::F32 => ((number as f32).to_bits().into(), 23),
        _ => return number.to_bits(),
    };
    if !number.is_nan() {
        return bits;
    }
    let payload = (number.to_bits() & low_bits(DOUBLE_FRACTION_BITS)) >> (DOUBLE_FRACTION_BITS - fraction_bits);
    let exponent = low_bits(ty.bits() - 1) & !low_bits(fraction_bits);
    u64::from(number.is_sign_negative()) << (ty.bits() - 1) | exponent | payload.max(1)
}
