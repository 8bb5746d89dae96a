//! Inline constants: the values that a source field can name without a literal.

use super::{MachineInst, Operand, OperandType};

const LARGEST_INTEGER: u16 = 64;
const MINUS_ONE: u16 = Operand::ZERO.0 + LARGEST_INTEGER + 1;
const MINUS_SIXTEEN: u16 = MINUS_ONE + 15;
const FIRST_FLOAT: u16 = 240;

// 0.5, 1, 2 and 4 with both signs, then 1 / 2π.
const HALVES: [u64; 9] = [0x3800, 0xb800, 0x3c00, 0xbc00, 0x4000, 0xc000, 0x4400, 0xc400, 0x3118];
const BRAIN_FLOATS: [u64; 9] = [0x3f00, 0xbf00, 0x3f80, 0xbf80, 0x4000, 0xc000, 0x4080, 0xc080, 0x3e22];
const SINGLES: [u64; 9] = [
    0x3f00_0000,
    0xbf00_0000,
    0x3f80_0000,
    0xbf80_0000,
    0x4000_0000,
    0xc000_0000,
    0x4080_0000,
    0xc080_0000,
    0x3e22_f983,
];
const DOUBLES: [u64; 9] = [
    0x3fe0 << 48,
    0xbfe0 << 48,
    0x3ff0 << 48,
    0xbff0 << 48,
    0x4000 << 48,
    0xc000 << 48,
    0x4010 << 48,
    0xc010 << 48,
    0x3fc4_5f30_6dc9_c882,
];

impl OperandType {
    /// The bits that are not part of a constant of this type, of 64.
    const fn unused_bits(self) -> u32 {
        match self {
            Self::B16 | Self::F16 | Self::Bf16 => 48,
            Self::B64 | Self::F64 | Self::LaneMask => 0,
            _ => 32,
        }
    }

    const fn inline_floats(self) -> &'static [u64; 9] {
        match self {
            Self::F16 | Self::PackedF16 => &HALVES,
            Self::Bf16 | Self::PackedBf16 => &BRAIN_FLOATS,
            Self::B64 | Self::F64 | Self::LaneMask => &DOUBLES,
            _ => &SINGLES,
        }
    }
}

impl MachineInst {
    /// Marks the inline constants of a mixed-precision instruction as halves, and fails if that would change one.
    /// tinygrad's mock GPU gives such a constant a half's bits however it is marked.
    pub fn with_half_constants(mut self) -> Option<Self> {
        for (index, source) in self.src.into_iter().enumerate().filter(|(_, source)| source.is_inline_constant()) {
            self.modifiers.op_sel_hi |= source.is_exact_float().then_some(1 << index)?;
        }
        Some(self)
    }
}

impl Operand {
    /// The inline constant that an operand of type `ty` reads as `bits`. Bits beyond the type's width are ignored.
    ///
    /// A packed operand is all 32 bits before `op_sel` picks halves, so a splat needs its `op_sel_hi` bit clear.
    /// A lane mask is 64 bits.
    #[inline]
    pub fn inline_constant(bits: u64, ty: OperandType) -> Option<Self> {
        let unused = ty.unused_bits();
        match (bits << unused) as i64 >> unused {
            value @ 0..=64 => Some(Self(Self::ZERO.0 + value as u16)),
            value @ -16..=-1 => Some(Self(MINUS_ONE + (-1 - value) as u16)),
            _ if matches!(ty, OperandType::B16 | OperandType::LaneMask) => None,
            _ => {
                let index = ty.inline_floats().iter().position(|&float| float == bits << unused >> unused)?;
                Some(Self(FIRST_FLOAT + index as u16))
            }
        }
    }

    /// What an operand of type `ty` reads from this inline constant, zero-extended from the type's width.
    #[inline]
    pub fn constant_value(self, ty: OperandType) -> Option<u64> {
        let bits = match self.inline_integer() {
            Some(value) => i64::from(value) as u64,
            None => ty.inline_floats()[self.inline_float_index()?],
        };
        Some(bits & u64::MAX >> ty.unused_bits())
    }

    pub const fn is_inline_constant(self) -> bool {
        self.inline_integer().is_some() || self.inline_float_index().is_some()
    }

    pub const fn inline_integer(self) -> Option<i32> {
        match self.0 {
            MINUS_ONE..=MINUS_SIXTEEN => Some(MINUS_ONE as i32 - 1 - self.0 as i32),
            code if code >= Self::ZERO.0 && code < MINUS_ONE => Some((code - Self::ZERO.0) as i32),
            _ => None,
        }
    }

    /// Whether this is an inline constant that is one number as a `half` and as a `float`.
    pub const fn is_exact_float(self) -> bool {
        self.0 == Self::ZERO.0 || matches!(self.inline_float_index(), Some(index) if index + 1 < SINGLES.len())
    }

    pub(super) const fn inline_float_index(self) -> Option<usize> {
        let index = self.0.wrapping_sub(FIRST_FLOAT) as usize;
        if index < SINGLES.len() { Some(index) } else { None }
    }
}
