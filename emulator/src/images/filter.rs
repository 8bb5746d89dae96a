//! Sampling: chooses levels, finds the texels round a point, and blends or gathers them.
//!
//! A point is rounded to 1/256 of a texel, as in the hardware. A cube's faces are filtered each by itself.

use super::{Filter, ImageShape, SamplerState, Texel, View};
use crate::Fault;

const SUBTEXEL_BITS: u32 = 8;
const SUBTEXELS: i64 = 1 << SUBTEXEL_BITS;
/// Further out, a coordinate has no fraction left anyway.
const FARTHEST: f64 = (1u64 << 40) as f64;
/// The corners that a gather gives, in order.
const GATHERED: [[i64; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

#[derive(Default)]
pub(crate) struct Request {
    /// Those within a layer, then the layer.
    pub coordinates: [f32; 4],
    pub offsets: [i64; 3],
    pub level: f32,
    /// Along x and along y. They replace the level.
    pub gradients: Option<[[f32; 3]; 2]>,
    pub bias: f32,
    pub least_level: Option<f32>,
    /// Asks only for the level, as it is used and as it was found.
    pub is_query: bool,
    pub reference: Option<f32>,
    pub is_unnormalised: bool,
    /// The channel to gather.
    pub gathered: Option<usize>,
}

struct Sampling<'a> {
    view: &'a View,
    sampler: &'a SamplerState,
    request: &'a Request,
    read: &'a mut dyn FnMut(u64) -> Result<Texel, Fault>,
}

/// `read` gives the texel at an address.
pub(crate) fn sample(
    view: &View,
    sampler: &SamplerState,
    request: &Request,
    read: &mut dyn FnMut(u64) -> Result<Texel, Fault>,
) -> Result<Texel, Fault> {
    let mut sampling = Sampling { view, sampler, request, read };
    let found = request.gradients.map_or(request.level, |it| sampling.level_from(it)) + request.bias;
    let wanted = sampler.adjust_level(found).max(request.least_level.unwrap_or(f32::NEG_INFINITY));
    let level = sampler.level_filter().map_or(0.0, |_| wanted.min((view.levels - 1) as f32));
    if request.is_query {
        return Ok([level, found, 0.0, 0.0].map(f32::to_bits));
    }
    let nearest = ((level + 0.5).ceil() - 1.0) as u32;
    if let Some(channel) = request.gathered {
        return sampling.gather(nearest, channel);
    }
    let is_linear = sampler.is_linear(wanted > 0.0) && !view.format.is_integer();
    if sampler.level_filter() != Some(Filter::Linear) || level.fract() == 0.0 || view.format.is_integer() {
        return sampling.filter(nearest, is_linear);
    }
    let levels = [sampling.filter(level as u32, is_linear)?, sampling.filter(level as u32 + 1, is_linear)?];
    Ok(blend(&[(levels[0], 1.0 - level.fract()), (levels[1], level.fract())]))
}

fn blend(weighted: &[(Texel, f32)]) -> Texel {
    std::array::from_fn(|channel| {
        let terms =
            weighted.iter().map(|&(texel, weight)| f64::from(f32::from_bits(texel[channel])) * f64::from(weight));
        (terms.sum::<f64>() as f32).to_bits()
    })
}

impl Sampling<'_> {
    fn scale(&self, axis: usize, level: u32) -> f64 {
        let is_unnormalised = self.request.is_unnormalised || self.sampler.is_unnormalised();
        if is_unnormalised { 1.0 } else { self.view.extent(level)[axis].into() }
    }

    fn level_from(&self, gradients: [[f32; 3]; 2]) -> f32 {
        let squared_length = |gradient: [f32; 3]| -> f64 {
            (0..self.view.shape.axes()).map(|axis| (f64::from(gradient[axis]) * self.scale(axis, 0)).powi(2)).sum()
        };
        (squared_length(gradients[0]).max(squared_length(gradients[1])).log2() / 2.0) as f32
    }

    /// The point in subtexels. For a blend it is measured from the first texel's centre.
    fn point(&self, level: u32, is_blended: bool) -> [i64; 3] {
        // A cube's face is addressed from one to two.
        let origin = if self.view.shape == ImageShape::Cube { 1.0 } else { 0.0 };
        std::array::from_fn(|axis| {
            if axis >= self.view.shape.axes() {
                return 0;
            }
            let texels = (f64::from(self.request.coordinates[axis]) - origin) * self.scale(axis, level);
            let subtexels = (texels * SUBTEXELS as f64).clamp(-FARTHEST, FARTHEST);
            let point = if is_blended { subtexels.round() as i64 - SUBTEXELS / 2 } else { subtexels.floor() as i64 };
            point + self.request.offsets[axis] * SUBTEXELS
        })
    }

    fn layer(&self) -> u32 {
        let layer = self.request.coordinates[self.view.shape.axes()] as u32;
        // Each cube of an array takes eight numbers for its six faces.
        let layer = if self.view.shape == ImageShape::Cube { layer / 8 * 6 + layer % 8 } else { layer };
        layer.min(self.view.extent(0)[2].saturating_sub(1))
    }

    /// One texel, or the outcome of comparing with it.
    fn texel(&mut self, at: [i64; 3], level: u32) -> Result<Texel, Fault> {
        let (shape, extent) = (self.view.shape, self.view.extent(level));
        let wrap = |axis: usize| match shape {
            _ if axis >= shape.axes() => Some(if axis == 2 && shape.has_layers() { self.layer() } else { 0 }),
            ImageShape::Cube => Some(at[axis].clamp(0, i64::from(extent[axis]) - 1) as u32),
            _ => self.sampler.wrap(axis, at[axis], extent[axis]),
        };
        let address = wrap(0).zip(wrap(1)).zip(wrap(2)).and_then(|((x, y), z)| self.view.address([x, y, z], level));
        let texel = address.map_or(Ok(self.sampler.border(self.view.format.one())), &mut self.read)?;
        Ok(match self.request.reference {
            Some(reference) => [f32::from(self.sampler.passes(reference, f32::from_bits(texel[0]))).to_bits(); 4],
            None => self.view.arrange(texel),
        })
    }

    fn filter(&mut self, level: u32, is_linear: bool) -> Result<Texel, Fault> {
        let point = self.point(level, is_linear);
        let first = point.map(|subtexels| subtexels >> SUBTEXEL_BITS);
        if !is_linear {
            return self.texel(first, level);
        }
        let shares = point.map(|subtexels| subtexels.rem_euclid(SUBTEXELS) as f32 / SUBTEXELS as f32);
        let mut weighted = smallvec::SmallVec::<[(Texel, f32); 8]>::new();
        for corner in 0..1 << self.view.shape.axes() {
            let is_far = |axis: usize| corner >> axis & 1 != 0;
            let weight: f32 = (0..3).map(|axis| if is_far(axis) { shares[axis] } else { 1.0 - shares[axis] }).product();
            if weight != 0.0 {
                weighted.push((
                    self.texel(std::array::from_fn(|axis| first[axis] + i64::from(is_far(axis))), level)?,
                    weight,
                ));
            }
        }
        Ok(blend(&weighted))
    }

    fn gather(&mut self, level: u32, channel: usize) -> Result<Texel, Fault> {
        let [x, y, z] = self.point(level, true).map(|subtexels| subtexels >> SUBTEXEL_BITS);
        let mut gathered = Texel::default();
        for (result, [right, down]) in gathered.iter_mut().zip(GATHERED) {
            *result = self.texel([x + right, y + down, z], level)?[channel];
        }
        Ok(gathered)
    }
}
