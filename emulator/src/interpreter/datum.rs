//! Values, and their bytes in memory. A value of any type is the flat list of its scalars.

use std::fmt;

use comber_core::{Type, TypeTable};
use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use smallvec::SmallVec;

/// An integer, float or pointer. Its width is its type's, and is kept by whoever holds it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Scalar {
    /// What it holds in this execution.
    pub bits: UBig,
    /// The bits that may differ in another.
    pub open: UBig,
    pub is_poison: bool,
}

pub type Datum = SmallVec<[Scalar; 1]>;

/// What unspecified bytes hold: not zero, so that relying on them shows.
const NOISE: u8 = 0xa7;

pub fn ones(width: u32) -> UBig {
    if width <= u128::BITS { u128::MAX.unbounded_shr(u128::BITS - width).into() } else { UBig::ones(width as usize) }
}

impl Scalar {
    pub const POISON: Self = Self { bits: UBig::ZERO, open: UBig::ZERO, is_poison: true };

    pub fn new(bits: impl Into<UBig>) -> Self {
        Self { bits: bits.into(), open: UBig::ZERO, is_poison: false }
    }

    /// The number modulo `2^width`.
    pub fn wrapped(number: impl Into<IBig>, width: u32) -> Self {
        Self::new(number.into() & ones(width))
    }

    pub fn unspecified(width: u32) -> Self {
        let noise = UBig::from_le_bytes(&vec![NOISE; width.div_ceil(8) as usize]);
        Self { bits: noise & ones(width), open: ones(width), is_poison: false }
    }

    pub fn low_word(&self) -> u64 {
        self.bits.as_words().iter().rev().fold(0u128, |low, &word| low << dashu_int::Word::BITS | u128::from(word))
            as u64
    }

    pub fn is_true(&self) -> bool {
        !self.bits.is_zero()
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_zero()
    }

    pub fn number(&self, width: u32, signed: bool) -> IBig {
        let number = IBig::from(self.bits.clone());
        if signed && self.bits.bit(width as usize - 1) { number - (IBig::ONE << width as usize) } else { number }
    }

    /// Makes this result poison if an operand is, and wholly open if any bit of one is.
    pub fn depending_on<'a>(mut self, operands: impl IntoIterator<Item = &'a Self>, width: u32) -> Self {
        for operand in operands {
            self.is_poison |= operand.is_poison;
            if operand.is_open() {
                self.open = ones(width);
            }
        }
        self
    }

    pub fn poison_if(mut self, condition: bool) -> Self {
        self.is_poison |= condition;
        self
    }

    /// Applies a function that only moves and copies bits.
    pub fn moved(&self, function: impl Fn(&UBig) -> UBig) -> Self {
        Self { bits: function(&self.bits), open: function(&self.open), is_poison: self.is_poison }
    }

    /// Opens the bits in which another allowed result differs.
    pub fn or_else(mut self, other: &Self) -> Self {
        self.open |= &other.open | (&self.bits ^ &other.bits);
        self
    }

    pub fn is_refined_by(&self, other: &Self) -> bool {
        self.is_poison || !other.is_poison && (&self.bits ^ &other.bits) | &self.open == self.open
    }
}

impl fmt::Debug for Scalar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self { is_poison: true, .. } => out.write_str("poison"),
            _ if self.is_open() => write!(out, "{:#x} (open bits {:#x})", self.bits, self.open),
            _ => write!(out, "{:#x}", self.bits),
        }
    }
}

/// A byte of memory, with the meanings of [`Scalar`]'s fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Byte {
    pub bits: u8,
    pub open: u8,
    pub is_poison: bool,
}

impl Byte {
    pub const UNSPECIFIED: Self = Self { bits: NOISE, open: u8::MAX, is_poison: false };

    pub const fn new(bits: u8) -> Self {
        Self { bits, open: 0, is_poison: false }
    }

    pub fn is_refined_by(self, other: Self) -> bool {
        self.is_poison || !other.is_poison && (self.bits ^ other.bits) & !self.open == 0
    }

    pub fn to_scalar(self) -> Scalar {
        Scalar { bits: self.bits.into(), open: self.open.into(), is_poison: self.is_poison }
    }
}

pub fn known_bytes(bytes: &[u8]) -> Vec<Byte> {
    bytes.iter().copied().map(Byte::new).collect()
}

/// The scalars and vectors that a type is made of, each with its byte offset.
pub fn leaves(types: &TypeTable, ty: Type) -> SmallVec<[(Type, usize); 2]> {
    let (mut leaves, mut pending) = (SmallVec::new(), SmallVec::<[_; 2]>::from_elem((ty, 0), 1));
    while let Some((ty, offset)) = pending.pop() {
        if ty.is_aggregate() {
            let members = (0..types.member_count(ty)).rev().filter_map(|index| types.member(ty, index));
            pending.extend(members.map(|(member, start)| (member, offset + start as usize)));
        } else if ty != Type::VOID {
            leaves.push((ty, offset));
        }
    }
    leaves
}

/// The type of each scalar of a value.
pub fn scalar_types(types: &TypeTable, ty: Type) -> impl Iterator<Item = Type> + use<> {
    leaves(types, ty).into_iter().flat_map(|(leaf, _)| std::iter::repeat_n(leaf.element(), leaf.lanes() as usize))
}

/// Joins scalars of one width, the first lowest, and cuts the result into `count` scalars of another.
pub fn regroup(scalars: &[Scalar], from: u32, to: u32, count: u32) -> Datum {
    let (from, width) = (from as usize, to as usize);
    let piece = |index: usize| {
        let (start, mut piece) = (index * width, Scalar::default());
        for (source, scalar) in scalars.iter().enumerate().take((start + width).div_ceil(from)).skip(start / from) {
            let part = scalar
                .moved(|bits| bits << (source * from).saturating_sub(start) >> start.saturating_sub(source * from));
            piece = Scalar {
                bits: piece.bits | part.bits,
                open: piece.open | part.open,
                is_poison: piece.is_poison | part.is_poison,
            };
        }
        piece.moved(|bits| bits & ones(to))
    };
    (0..count as usize).map(piece).collect()
}

/// Padding, also the unused bits of an odd integer's last byte, becomes unspecified.
pub fn write(types: &TypeTable, ty: Type, mut scalars: &[Scalar], bytes: &mut [Byte]) {
    bytes.fill(Byte::UNSPECIFIED);
    for (leaf, offset) in leaves(types, ty) {
        let lanes = scalars.split_off(..leaf.lanes() as usize).expect("a value has its type's scalars");
        let bytes = &mut bytes[offset..][..leaf.bytes() as usize];
        for (byte, piece) in bytes.iter_mut().zip(regroup(lanes, leaf.element_bits(), 8, leaf.bytes())) {
            *byte = Byte {
                bits: piece.low_word() as u8,
                open: u8::try_from(piece.open).unwrap_or(u8::MAX),
                is_poison: piece.is_poison,
            };
        }
        bytes[bytes.len() - 1].open |= padding_bits(leaf);
    }
}

pub fn read(types: &TypeTable, ty: Type, bytes: &[Byte]) -> Datum {
    let mut datum = Datum::new();
    for (leaf, offset) in leaves(types, ty) {
        let bytes = &bytes[offset..][..leaf.bytes() as usize];
        let pieces: SmallVec<[Scalar; 8]> = bytes.iter().map(|byte| byte.to_scalar()).collect();
        let mut lanes = regroup(&pieces, 8, leaf.element_bits(), leaf.lanes());
        // Only a store of the same type leaves the padding as a load expects it.
        if bytes[bytes.len() - 1].bits & padding_bits(leaf) != 0 {
            lanes.iter_mut().for_each(|lane| lane.open = ones(leaf.element_bits()));
        }
        datum.extend(lanes);
    }
    datum
}

fn padding_bits(leaf: Type) -> u8 {
    !(u8::MAX >> (8 * leaf.bytes() - leaf.bits()))
}
