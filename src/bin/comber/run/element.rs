//! The number types of `--arg`: text to little-endian bytes, and back.

use half::{bf16, f16};

#[derive(Clone, Copy)]
pub enum Element {
    Signed { bytes: usize },
    Unsigned { bytes: usize },
    Half,
    Brain,
    Single,
    Double,
}

impl Element {
    pub fn named(name: &str) -> Result<Self, String> {
        Ok(match name {
            "i8" => Self::Signed { bytes: 1 },
            "i16" => Self::Signed { bytes: 2 },
            "i32" => Self::Signed { bytes: 4 },
            "i64" => Self::Signed { bytes: 8 },
            "u8" => Self::Unsigned { bytes: 1 },
            "u16" => Self::Unsigned { bytes: 2 },
            "u32" => Self::Unsigned { bytes: 4 },
            "u64" => Self::Unsigned { bytes: 8 },
            "f16" => Self::Half,
            "bf16" => Self::Brain,
            "f32" => Self::Single,
            "f64" => Self::Double,
            _ => return Err(format!("`{name}` is no type; there are i8 to i64, u8 to u64, f16, bf16, f32 and f64")),
        })
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::Signed { bytes } | Self::Unsigned { bytes } => bytes,
            Self::Half | Self::Brain => 2,
            Self::Single => 4,
            Self::Double => 8,
        }
    }

    /// Reads numbers with commas between them.
    pub fn parse_list(self, text: &str) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        for word in text.split(',').map(str::trim) {
            let bits = self.parse(word).ok_or_else(|| format!("`{word}` is no number of this type"))?;
            bytes.extend_from_slice(&bits.to_le_bytes()[..self.bytes()]);
        }
        Ok(bytes)
    }

    /// Hexadecimal gives the bits, for any type.
    fn parse(self, word: &str) -> Option<u64> {
        let unused = self.unused_bits();
        let fits_unsigned = |value: &u64| value.leading_zeros() >= unused;
        if let Some(digits) = word.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok().filter(fits_unsigned);
        }
        match self {
            Self::Signed { .. } => {
                word.parse::<i64>().ok().filter(|&value| value << unused >> unused == value).map(i64::cast_unsigned)
            }
            Self::Unsigned { .. } => word.parse().ok().filter(fits_unsigned),
            Self::Half => Some(f16::from_f64(word.parse().ok()?).to_bits().into()),
            Self::Brain => Some(bf16::from_f64(word.parse().ok()?).to_bits().into()),
            Self::Single => Some(word.parse::<f32>().ok()?.to_bits().into()),
            Self::Double => Some(word.parse::<f64>().ok()?.to_bits()),
        }
    }

    pub fn print(self, buffer: &[u8]) -> String {
        let bits = |element: &[u8]| element.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        buffer.chunks_exact(self.bytes()).map(|element| self.print_one(bits(element))).collect::<Vec<_>>().join(" ")
    }

    fn print_one(self, bits: u64) -> String {
        match self {
            Self::Signed { .. } => ((bits << self.unused_bits()).cast_signed() >> self.unused_bits()).to_string(),
            Self::Unsigned { .. } => bits.to_string(),
            Self::Half => shortest(f16::from_bits(bits as u16).to_f32()),
            Self::Brain => shortest(bf16::from_bits(bits as u16).to_f32()),
            Self::Single => shortest(f32::from_bits(bits as u32)),
            Self::Double => shortest(f64::from_bits(bits)),
        }
    }

    fn unused_bits(self) -> u32 {
        u64::BITS - 8 * self.bytes() as u32
    }
}

/// The fewest digits that give the float back, with an exponent if it is very large or small.
fn shortest(float: impl std::fmt::Debug) -> String {
    format!("{float:?}").trim_end_matches(".0").to_owned()
}
