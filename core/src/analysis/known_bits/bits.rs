//! What is known of one value's bits, and how the integer operations carry that knowledge.

use crate::{Range, Type, low_bits, sign_extend};

/// For a vector, what holds in every lane. Nothing is known of a type wider than 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub zeros: u64,
    pub ones: u64,
    /// The width of a tracked type, else zero.
    pub(super) width: u8,
    pub(super) sign_bits: u8,
    pub(super) is_well_defined: bool,
}

impl Bits {
    pub(super) const UNTRACKED: Self = Self { zeros: 0, ones: 0, width: 0, sign_bits: 1, is_well_defined: false };

    #[inline]
    pub(super) fn unknown(ty: Type) -> Self {
        let width = ty.element_bits();
        Self { width: if width <= 64 { width as u8 } else { 0 }, ..Self::UNTRACKED }
    }

    #[inline]
    pub(super) fn width(self) -> u32 {
        self.width.into()
    }

    #[inline]
    pub(super) fn mask(self) -> u64 {
        low_bits(self.width())
    }

    #[inline]
    pub(super) fn sign(self) -> u64 {
        self.mask() ^ self.mask() >> 1
    }

    /// A value of the same width with these bits known.
    #[inline]
    pub(super) fn with(self, zeros: u64, ones: u64) -> Self {
        Self { zeros: zeros & self.mask(), ones: ones & self.mask(), sign_bits: 1, ..self }
    }

    #[inline]
    pub(super) fn with_sign_bits(self, count: u32) -> Self {
        Self { sign_bits: count.min(self.width()).max(1) as u8, ..self }
    }

    #[inline]
    pub(super) fn at_most(self, max: u64) -> Self {
        self.with(!low_bits(64 - max.leading_zeros()), 0)
    }

    pub(super) fn within(self, range: Range) -> Self {
        let shared = !low_bits(64 - (range.min ^ range.max).leading_zeros());
        self.refined(self.with(shared & !range.min, shared & range.min))
    }

    /// What holds when either description may be the true one.
    #[inline]
    pub(super) fn either(self, other: Self) -> Self {
        self.with(self.zeros & other.zeros, self.ones & other.ones)
            .with_sign_bits(self.sign_bits().min(other.sign_bits()))
    }

    /// What holds when both descriptions are true. They disagree only about poison, which may be anything.
    #[inline]
    pub(super) fn refined(self, other: Self) -> Self {
        Self { zeros: self.zeros | other.zeros & !self.ones, ones: self.ones | other.ones & !self.zeros, ..self }
    }

    /// The value, if every bit is known.
    #[inline]
    pub fn constant(self) -> Option<u64> {
        (self.width != 0 && self.zeros | self.ones == self.mask()).then_some(self.ones)
    }

    /// The greatest unsigned value; `u64::MAX` for an untracked type.
    #[inline]
    pub fn max(self) -> u64 {
        if self.width == 0 { u64::MAX } else { !self.zeros & self.mask() }
    }

    /// The least and the greatest signed value of a tracked type.
    #[inline]
    pub fn signed_range(self) -> (i64, i64) {
        let (sign, width) = (self.sign(), self.width().max(1));
        let bound = low_bits(width - self.sign_bits()) as i64;
        let least = sign_extend(self.ones | sign & !self.zeros, width);
        let greatest = sign_extend(self.max() & !(sign & !self.ones), width);
        (least.max(!bound), greatest.min(bound))
    }

    #[inline]
    pub fn leading_zeros(self) -> u32 {
        self.leading(self.zeros)
    }

    #[inline]
    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// How many top bits are copies of the sign, itself included.
    #[inline]
    pub fn sign_bits(self) -> u32 {
        let known = if self.is_non_negative() { self.zeros } else { self.ones };
        self.leading(known).max(self.sign_bits.into())
    }

    #[inline]
    pub fn is_non_negative(self) -> bool {
        self.zeros & self.sign() != 0
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.ones & self.sign() != 0
    }

    #[inline]
    fn leading(self, bits: u64) -> u32 {
        bits.unbounded_shl(64 - self.width()).leading_ones()
    }

    #[inline]
    pub(super) fn not(self) -> Self {
        Self { zeros: self.ones, ones: self.zeros, ..self }
    }

    /// A carry into a bit is known where the least and the greatest sum agree on it.
    #[inline]
    pub(super) fn add(self, other: Self, carry: u64) -> Self {
        let greatest = self.max().wrapping_add(other.max()).wrapping_add(carry);
        let least = self.ones.wrapping_add(other.ones).wrapping_add(carry);
        let known_carries = !(greatest ^ self.zeros ^ other.zeros) | (least ^ self.ones ^ other.ones);
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & known_carries;
        self.with(!least & known, least & known).with_sign_bits(self.sign_bits().min(other.sign_bits()) - 1)
    }

    #[inline]
    pub(super) fn mul(self, other: Self) -> Self {
        let high = self.at_most(self.max().saturating_mul(other.max())).zeros;
        let sign_bits = (self.sign_bits() + other.sign_bits()).saturating_sub(self.width() + 1);
        self.with(high | low_bits(self.trailing_zeros() + other.trailing_zeros()), 0).with_sign_bits(sign_bits)
    }

    #[inline]
    pub(super) fn shl(self, amount: Self) -> Self {
        let (least, most) = self.shift_range(amount);
        let shifted = if least == most {
            self.with(self.zeros << least | low_bits(least), self.ones << least)
        } else {
            let high = self.at_most(self.max().saturating_mul(1 << most)).zeros;
            self.with(high | low_bits(self.trailing_zeros() + least), 0)
        };
        shifted.with_sign_bits(self.sign_bits().saturating_sub(most))
    }

    #[inline]
    pub(super) fn lshr(self, amount: Self) -> Self {
        let (least, most) = self.shift_range(amount);
        if least == most {
            self.with(!(self.max() >> least), self.ones >> least)
        } else {
            self.at_most(self.max() >> least)
        }
    }

    #[inline]
    pub(super) fn ashr(self, amount: Self) -> Self {
        let (least, most) = self.shift_range(amount);
        let kept = if least == most { u64::MAX } else { !low_bits(self.width() - self.sign_bits()) };
        let top = if self.is_non_negative() { !self.at_most(self.max() >> least).max() } else { 0 };
        let shift = |bits: u64| (sign_extend(bits, self.width()) >> least) as u64 & kept;
        self.with(shift(self.zeros) | top, shift(self.ones)).with_sign_bits(self.sign_bits() + least)
    }

    /// The machine reads an oversized amount modulo the width. Such a shift is poison, but a back end that has
    /// dropped a freeze relies on this range to hold for it too.
    #[inline]
    fn shift_range(self, amount: Self) -> (u32, u32) {
        let limit = u64::from(self.width() - 1);
        if amount.max() <= limit { (amount.ones as u32, amount.max() as u32) } else { (0, limit as u32) }
    }
}
