//! Floating point as the hardware does it: the MODE register, and arithmetic in any of its rounding modes.
//!
//! Rounding to nearest uses the host's instructions. The other modes take the exact integer path in `exact`.

mod byte;
mod exact;
mod format;

pub(crate) use byte::ByteFormat;
pub(crate) use format::FloatFormat;

use crate::bits::field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    NearestEven,
    Up,
    Down,
    TowardZero,
}

/// The MODE register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mode(pub u32);

impl Mode {
    const CLAMPS_NAN: u32 = 1 << 8;
    const IEEE: u32 = 1 << 9;

    pub fn new(float_mode: u32, clamps_nan: bool, ieee: bool) -> Self {
        Self(float_mode | if clamps_nan { Self::CLAMPS_NAN } else { 0 } | if ieee { Self::IEEE } else { 0 })
    }

    #[inline]
    pub fn rounding(self, format: FloatFormat) -> Rounding {
        [Rounding::NearestEven, Rounding::Up, Rounding::Down, Rounding::TowardZero][self.setting(0, format) as usize]
    }

    pub fn flushes_inputs(self, format: FloatFormat) -> bool {
        self.setting(4, format) & 1 == 0
    }

    pub fn flushes_results(self, format: FloatFormat) -> bool {
        self.setting(4, format) & 2 == 0
    }

    /// The clamp modifier turns a NaN into zero.
    pub fn clamps_nan(self) -> bool {
        self.0 & Self::CLAMPS_NAN != 0
    }

    /// Minimum and maximum quiet a signalling NaN, and output modifiers do nothing.
    pub fn is_ieee(self) -> bool {
        self.0 & Self::IEEE != 0
    }

    /// Each setting has two bits for single precision, then two that half and double share.
    #[inline]
    fn setting(self, start: u32, format: FloatFormat) -> u32 {
        field(self.0, if format == FloatFormat::SINGLE { start } else { start + 2 }, 2)
    }
}

/// A type that a lane of a register can be read as.
pub(crate) trait Lane: Copy + 'static {
    /// Ignores the bits beyond its own width.
    fn from_lane(bits: u64) -> Self;
    fn to_lane(self) -> u64;
}

/// A half-precision float, as its bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Half(pub u16);

macro_rules! lane_types {
    ($($type:ty: $from:expr, $to:expr;)*) => {$(
        impl Lane for $type {
            #[inline(always)]
            fn from_lane(bits: u64) -> Self {
                $from(bits)
            }

            #[inline(always)]
            fn to_lane(self) -> u64 {
                $to(self)
            }
        }
    )*};
}

lane_types! {
    u16: |bits| bits as u16, u64::from;
    i16: |bits| bits as i16, |value| u64::from(value as u16);
    u32: |bits| bits as u32, u64::from;
    i32: |bits| bits as i32, |value| u64::from(value as u32);
    u64: |bits| bits, |value| value;
    i64: |bits| bits as i64, |value| value as u64;
    Half: |bits| Half(bits as u16), |value: Half| u64::from(value.0);
    f32: |bits| f32::from_bits(bits as u32), |value: f32| u64::from(value.to_bits());
    f64: f64::from_bits, f64::to_bits;
}

/// Half, single or double precision. A double holds any of them exactly, so arithmetic goes through it.
pub(crate) trait Float: Lane {
    const FORMAT: FloatFormat;

    fn widen(self) -> f64;
    fn nearest(value: f64) -> Self;
    /// `a * b + c`, rounded once.
    fn fused_nearest(a: Self, b: Self, c: Self) -> Self;

    #[inline]
    fn rounded(value: f64, mode: Mode) -> Self {
        match mode.rounding(Self::FORMAT) {
            Rounding::NearestEven => Self::nearest(value),
            rounding => Self::from_lane(Self::FORMAT.round(value, 0, rounding)),
        }
    }

    #[inline]
    fn sum(a: f64, b: f64, mode: Mode) -> Self {
        match mode.rounding(Self::FORMAT) {
            Rounding::NearestEven => Self::nearest(a + b),
            rounding => Self::from_lane(Self::FORMAT.fused(a, 1.0, b, 0, rounding)),
        }
    }

    #[inline]
    fn product(a: f64, b: f64, mode: Mode) -> Self {
        match mode.rounding(Self::FORMAT) {
            Rounding::NearestEven => Self::nearest(a * b),
            // Adding a zero of the product's own sign changes nothing in any mode.
            rounding => Self::from_lane(Self::FORMAT.fused(a, b, 0.0f64.copysign(a * b), 0, rounding)),
        }
    }

    #[inline]
    fn fused(a: Self, b: Self, c: Self, mode: Mode) -> Self {
        match mode.rounding(Self::FORMAT) {
            Rounding::NearestEven => Self::fused_nearest(a, b, c),
            rounding => Self::from_lane(Self::FORMAT.fused(a.widen(), b.widen(), c.widen(), 0, rounding)),
        }
    }
}

impl Float for Half {
    const FORMAT: FloatFormat = FloatFormat::HALF;

    #[inline]
    fn widen(self) -> f64 {
        half::f16::from_bits(self.0).to_f32_const().into()
    }

    #[inline]
    fn nearest(value: f64) -> Self {
        Self::from_lane(Self::FORMAT.round_nearest(value))
    }

    #[inline]
    fn fused_nearest(a: Self, b: Self, c: Self) -> Self {
        // A double holds every sum that lies near a tie between two halves.
        Self::nearest(a.widen() * b.widen() + c.widen())
    }
}

impl Float for f32 {
    const FORMAT: FloatFormat = FloatFormat::SINGLE;

    #[inline]
    fn widen(self) -> f64 {
        self.into()
    }

    #[inline]
    fn nearest(value: f64) -> Self {
        value as f32
    }

    #[inline]
    fn fused_nearest(a: Self, b: Self, c: Self) -> Self {
        a.mul_add(b, c)
    }
}

impl Float for f64 {
    const FORMAT: FloatFormat = FloatFormat::DOUBLE;

    #[inline]
    fn widen(self) -> f64 {
        self
    }

    #[inline]
    fn nearest(value: f64) -> Self {
        value
    }

    #[inline]
    fn fused_nearest(a: Self, b: Self, c: Self) -> Self {
        a.mul_add(b, c)
    }
}
