//! The four-dword buffer resource: where a buffer lies, how it is indexed, and how its bounds are checked.

use comber_target_amdgpu::isa::Operand;
use comber_target_amdgpu::target::{Generation, WaveSize};

use crate::bits::{field, low_bits};
use crate::registers::Registers;
use crate::rules::BufferBounds;

// Fields of the last dword.
const INDEX_STRIDE_SHIFT: u32 = 21;
const ADD_LANE_ID: u32 = 1 << 23;
const BOUNDS_SHIFT: u32 = 28;

// How bounds are checked.
const BY_INDEX_AND_STRIDE: u32 = 0;
const BY_INDEX: u32 = 1;
const ONLY_IF_EMPTY: u32 = 2;
const BY_OFFSET: u32 = 3;

pub(crate) struct BufferResource {
    pub base: u64,
    stride: u32,
    records: u32,
    second_dword: u32,
    last_dword: u32,
}

impl BufferResource {
    /// The resource that the runtime gives a kernel for its scratch, on chips without architected scratch.
    pub fn for_scratch(base: u64, wave: WaveSize) -> [u32; 4] {
        const SWIZZLE: u32 = 1 << 31;
        // Channels in order, 32-bit unsigned elements, resource level 1.
        const FORMAT: u32 = 0xfac | 20 << 12 | 1 << 24;
        let index_stride = (wave.lanes() / 8).ilog2() << INDEX_STRIDE_SHIFT;
        [
            base as u32,
            (base >> 32) as u32 | SWIZZLE,
            u32::MAX,
            FORMAT | index_stride | ADD_LANE_ID | ONLY_IF_EMPTY << BOUNDS_SHIFT,
        ]
    }

    pub fn read(registers: &Registers, first: Operand) -> Self {
        let (low, high) = (registers.scalar(first, 2), registers.scalar(first.offset(2), 2));
        let second_dword = (low >> 32) as u32;
        Self {
            base: low & low_bits(48),
            stride: field(second_dword, 16, 14),
            records: high as u32,
            second_dword,
            last_dword: (high >> 32) as u32,
        }
    }

    /// Its bytes, as a scalar load sees them.
    pub fn size(&self) -> u64 {
        u64::from(self.records) * u64::from(self.stride.max(1))
    }

    /// The format's number, as a typed instruction would give it.
    pub fn format_code(&self, generation: Generation) -> u32 {
        match generation {
            _ if generation.is_gcn() => field(self.last_dword, 15, 4) | field(self.last_dword, 12, 3) << 4,
            Generation::Gfx10 | Generation::Gfx10_3 => field(self.last_dword, 12, 7),
            _ => field(self.last_dword, 12, 6),
        }
    }

    pub fn channel_selects(&self) -> [u32; 4] {
        [0, 3, 6, 9].map(|start| field(self.last_dword, start, 3))
    }

    pub fn is_swizzled(&self, swizzle_bits: u32) -> bool {
        self.second_dword & swizzle_bits != 0
    }

    /// In a swizzled buffer, the distance between one record's consecutive dwords.
    pub fn dword_stride(&self) -> u64 {
        4 * self.interleaved_records()
    }

    pub fn index(&self, given: u32, lane: usize) -> u32 {
        given.wrapping_add(if self.last_dword & ADD_LANE_ID != 0 { lane as u32 } else { 0 })
    }

    /// The distance from the base to a byte of a record.
    pub fn place(&self, index: u32, offset: u32, swizzled: bool) -> u64 {
        let (index, offset, stride) = (u64::from(index), u64::from(offset), u64::from(self.stride));
        if !swizzled {
            return index * stride + offset;
        }
        let records = self.interleaved_records();
        (index / records * stride + offset / 4 * 4) * records + index % records * 4 + offset % 4
    }

    pub fn bounds_check(&self, bounds: BufferBounds, has_index: bool) -> u32 {
        match bounds {
            BufferBounds::Selected => field(self.last_dword, BOUNDS_SHIFT, 2),
            BufferBounds::Implied if has_index && self.stride != 0 => BY_INDEX_AND_STRIDE,
            BufferBounds::Implied => BY_OFFSET,
        }
    }

    /// How many of an access's leading bytes take place. A wide access is checked a dword at a time.
    pub fn bytes_in_bounds(&self, check: u32, index: u32, offset: u32, bytes: usize) -> usize {
        let limit = match check {
            BY_INDEX_AND_STRIDE if index < self.records => self.stride,
            BY_INDEX if index < self.records => return bytes,
            ONLY_IF_EMPTY if self.records != 0 => return bytes,
            BY_INDEX_AND_STRIDE | BY_INDEX | ONLY_IF_EMPTY => 0,
            _ => self.records,
        };
        let room = limit.saturating_sub(offset) as usize;
        if room >= bytes { bytes } else { room / 4 * 4 }
    }

    fn interleaved_records(&self) -> u64 {
        8 << field(self.last_dword, INDEX_STRIDE_SHIFT, 2)
    }
}
