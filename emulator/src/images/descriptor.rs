//! The eight-dword image descriptor, and where a linear image keeps each texel.
//!
//! Rows are padded to 256 bytes. Each layer holds all its levels, the smallest first.

use std::ops::Range;

use comber_target_amdgpu::target::Generation;

use super::format::{Format, SELECT_FIRST, SELECT_ONE, SELECT_ZERO, Texel};
use crate::Fault;
use crate::bits::field;
use crate::execute::unsupported;
use crate::memory::GlobalMemory;

/// Of the base address, and of each row.
pub const ALIGN: u64 = 256;
const CUBE_FACES: u32 = 6;
/// The type field of a one-dimensional image. The other shapes follow it.
const FIRST_TYPE: u32 = 8;
const RESOURCE_LEVEL: u32 = 1 << 31;

/// In the hardware's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageShape {
    D1,
    D2,
    D3,
    Cube,
    D1Array,
    D2Array,
}

impl ImageShape {
    pub(crate) const ALL: [Self; 6] = [Self::D1, Self::D2, Self::D3, Self::Cube, Self::D1Array, Self::D2Array];

    pub(super) fn allows(self, [width, height, depth]: [u32; 3]) -> bool {
        (self.axes() > 1 || height == 1)
            && (self.axes() > 2 || self.has_layers() || depth == 1)
            && (self != Self::Cube || width == height && depth.is_multiple_of(CUBE_FACES))
    }

    /// The coordinates within one layer or face.
    pub(crate) fn axes(self) -> usize {
        match self {
            Self::D1 | Self::D1Array => 1,
            Self::D3 => 3,
            _ => 2,
        }
    }

    pub(crate) fn has_layers(self) -> bool {
        matches!(self, Self::Cube | Self::D1Array | Self::D2Array)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    base: u64,
    pub format: Format,
    pub shape: ImageShape,
    /// Of level zero in memory. The last is the depth, or the layers up to the view's last.
    size: [u32; 3],
    stored_levels: u32,
    first_level: u32,
    pub levels: u32,
    first_layer: u32,
    selects: [u32; 4],
}

/// Which of a format's two numbers a generation uses.
fn format_column(generation: Generation) -> Result<usize, Fault> {
    if !(Generation::Gfx10..Generation::Gfx12).contains(&generation) {
        return Err(unsupported("images on this chip"));
    }
    Ok(usize::from(generation >= Generation::Gfx11))
}

impl View {
    pub(super) fn whole(base: u64, format: Format, shape: ImageShape, size: [u32; 3], levels: u32) -> Self {
        let selects = std::array::from_fn(|channel| match channel {
            _ if channel < format.channels() => SELECT_FIRST + channel as u32,
            3 => SELECT_ONE,
            _ => SELECT_ZERO,
        });
        Self { base, format, shape, size, stored_levels: levels, first_level: 0, levels, first_layer: 0, selects }
    }

    pub(super) fn moved_by(self, bytes: u64) -> Self {
        Self { base: self.base + bytes, ..self }
    }

    pub(super) fn encode(&self, generation: Generation) -> Result<[u32; 8], Fault> {
        let (column, [width, height, depth]) = (format_column(generation)?, self.size.map(|side| side - 1));
        let selects = self.selects.iter().rfold(0, |bits, select| bits << 3 | select);
        let levels = self.first_level << 12 | (self.first_level + self.levels - 1) << 16;
        Ok([
            (self.base / ALIGN) as u32,
            (self.base >> 40) as u32 | self.format.codes[column] << 20 | width << 30,
            width >> 2 | height << 14 | if column == 0 { RESOURCE_LEVEL } else { 0 },
            selects | levels | (FIRST_TYPE + self.shape as u32) << 28,
            depth | self.first_layer << 16,
            (self.stored_levels - 1) << 4,
            0,
            0,
        ])
    }

    /// `None` for a null descriptor, through which everything reads as zero.
    pub fn decode(dwords: [u32; 8], generation: Generation) -> Result<Option<Self>, Fault> {
        let column = format_column(generation)?;
        let Some(shape) = field(dwords[3], 28, 4).checked_sub(FIRST_TYPE) else { return Ok(None) };
        let shape = *ImageShape::ALL.get(shape as usize).ok_or_else(|| unsupported("multisampled images"))?;
        let code = field(dwords[1], 20, 9 - column as u32);
        let format =
            Format::numbered(code, column).ok_or_else(|| unsupported(format_args!("the image format {code}")))?;
        let depth = field(dwords[4], 0, 13) + 1;
        if field(dwords[3], 20, 5) != 0 || depth > 1 && shape.axes() < 3 && !shape.has_layers() {
            return Err(unsupported("images that are tiled, or have a pitch of their own"));
        }
        let (first_level, last_level) = (field(dwords[3], 12, 4), field(dwords[3], 16, 4));
        Ok(Some(Self {
            base: (u64::from(field(dwords[1], 0, 8)) << 32 | u64::from(dwords[0])) * ALIGN,
            format,
            shape,
            size: [(field(dwords[2], 0, 12) << 2 | dwords[1] >> 30) + 1, field(dwords[2], 14, 14) + 1, depth],
            stored_levels: field(dwords[5], 4, 4) + 1,
            first_level,
            levels: last_level.saturating_sub(first_level) + 1,
            first_layer: if shape.has_layers() { field(dwords[4], 16, 13) } else { 0 },
            selects: std::array::from_fn(|channel| field(dwords[3], 3 * channel as u32, 3)),
        }))
    }

    /// The width, the height, and the depth or layers of one of the view's levels.
    pub fn extent(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|side| (side >> (self.first_level + level)).max(1));
        [width, height, if self.shape.has_layers() { self.size[2].saturating_sub(self.first_layer) } else { depth }]
    }

    fn pitch(&self, stored_level: u32) -> u64 {
        (u64::from(self.size[0].div_ceil(1 << stored_level)) * self.format.bytes() as u64).next_multiple_of(ALIGN)
    }

    /// What one layer of the levels from this one on takes.
    fn bytes_from(&self, stored_level: u32) -> u64 {
        (stored_level..self.stored_levels)
            .map(|level| self.pitch(level) * u64::from(self.size[1].div_ceil(1 << level)))
            .sum()
    }

    pub(super) fn end(&self) -> u64 {
        self.base + self.bytes_from(0) * u64::from(self.size[2])
    }

    /// `None` outside the image.
    pub fn address(&self, place: [u32; 3], level: u32) -> Option<u64> {
        if level >= self.levels || place.iter().zip(self.extent(level)).any(|(&at, side)| at >= side) {
            return None;
        }
        let ([x, y, z], level) = (place.map(u64::from), self.first_level + level);
        let start = self.base + (z + u64::from(self.first_layer)) * self.bytes_from(0) + self.bytes_from(level + 1);
        Some(start + y * self.pitch(level) + x * self.format.bytes() as u64)
    }

    /// The addresses of each row's texels: level by level, then layer by layer.
    pub(super) fn rows(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.levels).flat_map(move |level| {
            let [width, height, depth] = self.extent(level);
            let starts =
                (0..height * depth).filter_map(move |row| self.address([0, row % height, row / height], level));
            starts.map(move |start| start as usize..start as usize + width as usize * self.format.bytes())
        })
    }

    pub fn read_bits(&self, address: u64, memory: &GlobalMemory) -> Result<u128, Fault> {
        let mut bytes = [0; size_of::<u128>()];
        memory.read(address, &mut bytes[..self.format.bytes()])?;
        Ok(u128::from_le_bytes(bytes))
    }

    pub fn write_bits(&self, address: u64, bits: u128, memory: &mut GlobalMemory) -> Result<(), Fault> {
        memory.write(address, &bits.to_le_bytes()[..self.format.bytes()])
    }

    /// The channels in the order that the view selects.
    pub fn arrange(&self, texel: Texel) -> Texel {
        self.format.select(texel, self.selects)
    }
}
