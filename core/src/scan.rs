//! Scans of the opcode and flag columns, with which a pass finds its work or learns that it has none.
//!
//! A column is tested 64 rows at a time into one word of a bit mask: with AVX2 where the processor has it, else by
//! a plain loop. Removed and forwarded rows have opcodes of their own, but keep their flags.

use std::ops::RangeInclusive;

use bumpalo::Bump;

use crate::bitset::WORD_BITS;
use crate::{BitSet, Flags, Function, Opcode};

/// A set of opcodes, made from a list or a range of them.
///
/// An opcode's low four bits choose a byte and the rest choose a bit of it, so two byte shuffles test 32 rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpcodeSet([u8; 16]);

const _: () = assert!(Opcode::ALL.len() <= 128);

impl OpcodeSet {
    pub const INSTRUCTIONS: Self = Self::between(Opcode::Add, Opcode::Unreachable);
    /// All that may have operands.
    pub const USERS: Self = Self::INSTRUCTIONS.with(Opcode::ConstList);
    /// Parameters and constants.
    pub const LEAVES: Self = Self::between(Opcode::Param, Opcode::GlobalAddress);

    /// Both ends included.
    pub const fn between(first: Opcode, last: Opcode) -> Self {
        Self::of(Opcode::ALL.split_at(last as usize + 1).0.split_at(first as usize).1)
    }

    #[inline]
    pub const fn with(mut self, opcode: Opcode) -> Self {
        self.0[opcode as usize % 16] |= 1 << (opcode as usize / 16);
        self
    }

    #[inline]
    pub const fn of(opcodes: &[Opcode]) -> Self {
        let (mut set, mut index) = (Self([0; 16]), 0);
        while index < opcodes.len() {
            set = set.with(opcodes[index]);
            index += 1;
        }
        set
    }

    #[inline]
    pub const fn contains(&self, opcode: Opcode) -> bool {
        self.0[opcode as usize % 16] >> (opcode as usize / 16) & 1 != 0
    }
}

impl From<&[Opcode]> for OpcodeSet {
    #[inline]
    fn from(opcodes: &[Opcode]) -> Self {
        Self::of(opcodes)
    }
}

impl<const N: usize> From<&[Opcode; N]> for OpcodeSet {
    #[inline]
    fn from(opcodes: &[Opcode; N]) -> Self {
        Self::of(opcodes)
    }
}

impl From<RangeInclusive<Opcode>> for OpcodeSet {
    #[inline]
    fn from(range: RangeInclusive<Opcode>) -> Self {
        Self::between(*range.start(), *range.end())
    }
}

/// Whether any row has one of the opcodes.
pub fn contains(function: &Function, opcodes: impl Into<OpcodeSet>) -> bool {
    masks(function.opcodes(), opcodes.into()).any(|mask| mask != 0)
}

/// The rows that have one of the opcodes.
pub fn find<'a>(function: &Function, opcodes: impl Into<OpcodeSet>, arena: &'a Bump) -> BitSet<'a> {
    BitSet { words: arena.alloc_slice_fill_iter(masks(function.opcodes(), opcodes.into())) }
}

/// The rows that have one of the flags.
pub fn find_flags<'a>(function: &Function, flags: Flags, arena: &'a Bump) -> BitSet<'a> {
    BitSet { words: arena.alloc_slice_fill_iter(masks(function.flag_column(), flags)) }
}

/// A test of the cells of one column.
trait Test: Copy {
    type Cell: Copy;

    fn passes(self, cell: Self::Cell) -> bool;

    #[cfg(target_arch = "x86_64")]
    fn mask_avx2(self, cells: &[Self::Cell; WORD_BITS], processor: avx2::Detected) -> u64;
}

impl Test for OpcodeSet {
    type Cell = Opcode;

    fn passes(self, opcode: Opcode) -> bool {
        self.contains(opcode)
    }

    #[cfg(target_arch = "x86_64")]
    fn mask_avx2(self, opcodes: &[Opcode; WORD_BITS], _: avx2::Detected) -> u64 {
        // SAFETY: `Detected` proves that the processor has AVX2.
        unsafe { avx2::opcode_mask(bytemuck::cast_slice(opcodes), self.0) }
    }
}

impl Test for Flags {
    type Cell = Flags;

    fn passes(self, flags: Flags) -> bool {
        self.intersects(flags)
    }

    #[cfg(target_arch = "x86_64")]
    fn mask_avx2(self, flags: &[Flags; WORD_BITS], _: avx2::Detected) -> u64 {
        // SAFETY: `Detected` proves that the processor has AVX2.
        unsafe { avx2::flag_mask(bytemuck::cast_slice(flags), self.bits()) }
    }
}

/// One word for each 64 rows.
fn masks<T: Test>(column: &[T::Cell], test: T) -> impl ExactSizeIterator<Item = u64> {
    #[cfg(target_arch = "x86_64")]
    let processor = avx2::Detected::new();
    (0..column.len()).step_by(WORD_BITS).map(move |start| {
        let end = column.len().min(start + WORD_BITS);
        // The last word reads a full window that overlaps the one before it.
        #[cfg(target_arch = "x86_64")]
        if let (Some(processor), Some(window)) = (processor, column[..end].last_chunk()) {
            return test.mask_avx2(window, processor) >> (start + WORD_BITS - end);
        }
        portable_mask(&column[start..end], test)
    })
}

fn portable_mask<T: Test>(cells: &[T::Cell], test: T) -> u64 {
    cells.iter().rev().fold(0, |mask, &cell| mask << 1 | u64::from(test.passes(cell)))
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    /// Exists only on a processor that has AVX2.
    #[derive(Clone, Copy)]
    pub struct Detected(());

    impl Detected {
        pub fn new() -> Option<Self> {
            is_x86_feature_detected!("avx2").then_some(Self(()))
        }
    }

    /// Reads the vector as such: by way of a byte array, the optimiser assembles it a byte at a time.
    #[inline]
    fn vector(bytes: &[u8], index: usize) -> __m256i {
        bytemuck::pod_read_unaligned(&bytes[32 * index..][..32])
    }

    /// Joins two vectors whose bytes are all ones where a row fails.
    #[target_feature(enable = "avx2")]
    fn passing_rows(low: __m256i, high: __m256i) -> u64 {
        !(u64::from(_mm256_movemask_epi8(high) as u32) << 32 | u64::from(_mm256_movemask_epi8(low) as u32))
    }

    #[target_feature(enable = "avx2")]
    pub fn opcode_mask(opcodes: &[u8], set: [u8; 16]) -> u64 {
        let set = _mm256_broadcastsi128_si256(bytemuck::cast(set));
        let powers_of_two = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
        let failing = |index| {
            let opcodes = vector(opcodes, index);
            let high_bits = _mm256_and_si256(_mm256_srli_epi16::<4>(opcodes), _mm256_set1_epi8(7));
            let hits =
                _mm256_and_si256(_mm256_shuffle_epi8(set, opcodes), _mm256_shuffle_epi8(powers_of_two, high_bits));
            _mm256_cmpeq_epi8(hits, _mm256_setzero_si256())
        };
        passing_rows(failing(0), failing(1))
    }

    #[target_feature(enable = "avx2")]
    pub fn flag_mask(flags: &[u8], wanted: u16) -> u64 {
        let wanted = _mm256_set1_epi16(wanted as i16);
        let failing =
            |index| _mm256_cmpeq_epi16(_mm256_and_si256(vector(flags, index), wanted), _mm256_setzero_si256());
        // Packing interleaves the 128-bit halves of its inputs; the permutation restores row order.
        let packed =
            |index| _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(failing(index), failing(index + 1)));
        passing_rows(packed(0), packed(2))
    }
}
