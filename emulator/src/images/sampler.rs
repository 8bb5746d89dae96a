//! The four-dword sampler descriptor.

use crate::bits::{field, sign_extend};

/// Levels of detail are fixed-point numbers with this many steps to one.
const LEVEL_STEPS: f32 = 256.0;
const GREATEST_LEVEL: u32 = 0xfff;
const LESS_OR_EQUAL: u32 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    #[default]
    Nearest,
    Linear,
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge {
    Repeat = 0,
    Mirror = 1,
    #[default]
    Clamp = 2,
    /// Zeros.
    Border = 6,
}

/// A common sampler. It treats all axes and levels alike, and a comparison passes if its reference is no greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    filter: Filter,
    edge: Edge,
}

impl Sampler {
    pub fn new(filter: Filter, edge: Edge) -> Self {
        Self { filter, edge }
    }

    /// The bytes for the buffer that a kernel's sampler argument points at.
    pub fn descriptor(self) -> Vec<u8> {
        let (edge, filter) = (self.edge as u32, self.filter as u32);
        let edges = edge | edge << 3 | edge << 6 | LESS_OR_EQUAL << 12;
        let filters = filter << 20 | filter << 22 | (filter + 1) << 26;
        [edges, GREATEST_LEVEL << 12, filters, 0].iter().flat_map(|dword| dword.to_le_bytes()).collect()
    }
}

pub(crate) struct SamplerState([u32; 4]);

impl SamplerState {
    pub fn new(dwords: [u32; 4]) -> Self {
        Self(dwords)
    }

    /// The texel that stands for one at any distance along an axis; `None` for the border.
    pub fn wrap(&self, axis: usize, at: i64, side: u32) -> Option<u32> {
        let (side, mirrored) = (i64::from(side), |at: i64| if at < 0 { !at } else { at });
        let at = match field(self.0[0], 3 * axis as u32, 3) {
            0 => at.rem_euclid(side),
            1 => mirrored((at + side).rem_euclid(2 * side) - side),
            2 => at.clamp(0, side - 1),
            3 => mirrored(at).min(side - 1),
            4 | 6 => at,
            _ => mirrored(at),
        };
        (0..side).contains(&at).then_some(at as u32)
    }

    /// Transparent black, opaque black or white.
    pub fn border(&self, one: u32) -> [u32; 4] {
        match field(self.0[3], 30, 2) {
            1 => [0, 0, 0, one],
            2 => [one; 4],
            _ => [0; 4],
        }
    }

    /// The comparison's three bits accept less, equal and greater.
    pub fn passes(&self, reference: f32, depth: f32) -> bool {
        reference.partial_cmp(&depth).is_some_and(|order| field(self.0[0], 12, 3) >> (order as i32 + 1) & 1 != 0)
    }

    pub fn is_unnormalised(&self) -> bool {
        field(self.0[0], 15, 1) != 0
    }

    /// With the sampler's bias, and within its range.
    pub fn adjust_level(&self, level: f32) -> f32 {
        let bias = sign_extend(field(self.0[2], 0, 14).into(), 14) as f32 / LEVEL_STEPS;
        let [least, greatest] = [0, 12].map(|start| field(self.0[1], start, 12) as f32 / LEVEL_STEPS);
        (level + bias).max(least).min(greatest)
    }

    pub fn is_linear(&self, is_minified: bool) -> bool {
        field(self.0[2], if is_minified { 22 } else { 20 }, 1) != 0
    }

    /// `None` if only the first level is used.
    pub fn level_filter(&self) -> Option<Filter> {
        [None, Some(Filter::Nearest), Some(Filter::Linear), Some(Filter::Linear)][field(self.0[2], 26, 2) as usize]
    }
}
