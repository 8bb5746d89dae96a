//! Texel formats, and the conversions between their bits and the dwords that a shader sees.

use half::f16;

use crate::bits::{low_bits, sign_extend};

/// Four channels, each a float or an integer as the format has it.
pub(crate) type Texel = [u32; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Number {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

use Number::*;

/// The kinds of number that channels of one width come in, each with its distance from the first's format number.
type Kinds = &'static [(Number, u32)];

const NARROW: Kinds = &[(Unorm, 0), (Snorm, 1), (Uint, 4), (Sint, 5)];
const SHORT: Kinds = &[(Unorm, 0), (Snorm, 1), (Uint, 4), (Sint, 5), (Float, 6)];
const WIDE: Kinds = &[(Uint, 0), (Sint, 1), (Float, 2)];

/// The stem of the name, the widths of the channels, and the first format number before RDNA 3 and from then on.
const LAYOUTS: &[(&str, &[u32], [u32; 2], Kinds)] = &[
    ("r8", &[8], [1, 1], NARROW),
    ("r16", &[16], [7, 7], SHORT),
    ("rg8", &[8, 8], [14, 14], NARROW),
    ("r32", &[32], [20, 20], WIDE),
    ("rg16", &[16, 16], [23, 23], SHORT),
    ("r11f_g11f_b10", &[11, 11, 10], [36, 30], &[(Float, 0)]),
    ("rgb10_a2", &[10, 10, 10, 2], [50, 36], NARROW),
    ("rgba8", &[8; 4], [56, 42], NARROW),
    ("rg32", &[32; 2], [62, 48], WIDE),
    ("rgba16", &[16; 4], [65, 51], SHORT),
    ("rgb32", &[32; 3], [72, 58], WIDE),
    ("rgba32", &[32; 4], [75, 61], WIDE),
];

// What a channel of the result may select.
pub(super) const SELECT_ZERO: u32 = 0;
pub(super) const SELECT_ONE: u32 = 1;
pub(super) const SELECT_FIRST: u32 = 4;

/// The floats of 10 and 11 bits are halves with no sign and a shorter fraction.
const HALF_MAGNITUDE_BITS: u32 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    stem: &'static str,
    widths: &'static [u32],
    number: Number,
    /// Before RDNA 3, and from then on.
    pub codes: [u32; 2],
}

impl Number {
    fn suffix(self) -> &'static str {
        match self {
            Unorm => "",
            Snorm => "_snorm",
            Uint => "ui",
            Sint => "i",
            Float => "f",
        }
    }

    fn decode(self, field: u64, width: u32) -> u32 {
        match self {
            Unorm => (field as f32 / low_bits(width) as f32).to_bits(),
            Snorm => (sign_extend(field, width) as f32 / low_bits(width - 1) as f32).max(-1.0).to_bits(),
            Sint => sign_extend(field, width) as u32,
            Float if width < 32 => {
                f16::from_bits((field << HALF_MAGNITUDE_BITS.saturating_sub(width)) as u16).to_f32().to_bits()
            }
            Uint | Float => field as u32,
        }
    }

    /// What does not fit saturates.
    fn encode(self, channel: u32, width: u32) -> u64 {
        let (number, greatest_signed) = (f32::from_bits(channel), low_bits(width - 1) as i64);
        let field = match self {
            Unorm => (number.clamp(0.0, 1.0) * low_bits(width) as f32).round_ties_even() as u64,
            Snorm => (number.clamp(-1.0, 1.0) * greatest_signed as f32).round_ties_even() as i64 as u64,
            Uint => u64::from(channel).min(low_bits(width)),
            Sint => i64::from(channel as i32).clamp(!greatest_signed, greatest_signed) as u64,
            Float if width == 32 => channel.into(),
            Float if width == 16 => f16::from_f32(number).to_bits().into(),
            Float if number < 0.0 => 0,
            Float => (f16::from_f32(number).to_bits() >> (HALF_MAGNITUDE_BITS - width)).into(),
        };
        field & low_bits(width)
    }
}

impl Format {
    fn all() -> impl Iterator<Item = Self> {
        LAYOUTS.iter().flat_map(|&(stem, widths, first, kinds)| {
            kinds.iter().map(move |&(number, step)| Self { stem, widths, number, codes: first.map(|code| code + step) })
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|format| name.strip_prefix(format.stem) == Some(format.number.suffix()))
    }

    pub fn numbered(code: u32, column: usize) -> Option<Self> {
        Self::all().find(|format| format.codes[column] == code)
    }

    pub fn bytes(self) -> usize {
        self.widths.iter().sum::<u32>() as usize / 8
    }

    pub fn channels(self) -> usize {
        self.widths.len()
    }

    pub fn is_integer(self) -> bool {
        matches!(self.number, Uint | Sint)
    }

    pub fn one(self) -> u32 {
        if self.is_integer() { 1 } else { 1f32.to_bits() }
    }

    pub fn decode(self, mut bits: u128) -> Texel {
        let mut texel = [0, 0, 0, self.one()];
        for (channel, &width) in texel.iter_mut().zip(self.widths) {
            *channel = self.number.decode(bits as u64 & low_bits(width), width);
            bits >>= width;
        }
        texel
    }

    /// The channels in the order that a descriptor selects.
    pub fn select(self, texel: Texel, selects: [u32; 4]) -> Texel {
        selects.map(|select| match select {
            SELECT_FIRST.. => texel[(select - SELECT_FIRST) as usize],
            SELECT_ONE => self.one(),
            _ => 0,
        })
    }

    pub fn encode(self, texel: Texel) -> u128 {
        let fields = self.widths.iter().zip(texel);
        fields.rev().fold(0, |bits, (&width, channel)| bits << width | u128::from(self.number.encode(channel, width)))
    }
}
