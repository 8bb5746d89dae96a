//! Images and samplers, as RDNA 1 to 3 describe them. Only linear images are modelled, with one sample a texel.

mod descriptor;
mod filter;
mod format;
mod sampler;

pub use descriptor::ImageShape;
pub(crate) use descriptor::View;
pub(crate) use filter::{Request, sample};
pub(crate) use format::{Format, Texel};
pub(crate) use sampler::SamplerState;
pub use sampler::{Edge, Filter, Sampler};

use comber_target_amdgpu::target::Generation;

use crate::{Fault, FaultKind};
use descriptor::ALIGN;

const MAX_SIDE: u32 = 1 << 14;
const MAX_DEPTH: u32 = 1 << 13;
const MAX_BYTES: u64 = 1 << 30;

/// An image for a launch. The kernel gets the address of its descriptor.
#[derive(Clone, Debug, Eq)]
pub struct Image {
    view: View,
    /// Room for the descriptor, then the texels as the hardware lays them out.
    memory: Vec<u8>,
}

/// The descriptor that a launch left behind does not count.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.view == other.view && self.memory[ALIGN as usize..] == other.memory[ALIGN as usize..]
    }
}

impl Image {
    /// An image of zeros. `format` is a GLSL name, such as `rgba8`, `rg16f` or `r32ui`. The size's last number is
    /// the depth or the layers, of which each cube has six.
    pub fn new(format: &str, shape: ImageShape, size: [u32; 3], levels: u32) -> Result<Self, Fault> {
        let refuse = |message: String| Fault::new(FaultKind::BadLaunch, message);
        let format = Format::named(format).ok_or_else(|| refuse(format!("there is no image format `{format}`")))?;
        let [width, height, depth] = size;
        let fits =
            (1..=MAX_SIDE).contains(&width) && (1..=MAX_SIDE).contains(&height) && (1..=MAX_DEPTH).contains(&depth);
        if !fits || !shape.allows(size) || !(1..=1 + width.max(height).max(depth).ilog2()).contains(&levels) {
            return Err(refuse(format!("no {shape:?} image is {width}x{height}x{depth} with {levels} levels")));
        }
        let view = View::whole(ALIGN, format, shape, size, levels);
        match view.end() {
            bytes @ ..=MAX_BYTES => Ok(Self { view, memory: vec![0; bytes as usize] }),
            _ => Err(refuse("an image may take at most 1 GiB".into())),
        }
    }

    /// The texels with no padding: level by level, then layer by layer, then row by row.
    pub fn texels(&self) -> Vec<u8> {
        self.view.rows().flat_map(|row| &self.memory[row]).copied().collect()
    }

    /// Takes bytes as [`Self::texels`] gives them.
    pub fn set_texels(&mut self, mut texels: &[u8]) -> Result<(), Fault> {
        let wanted: usize = self.view.rows().map(|row| row.len()).sum();
        if texels.len() != wanted {
            return Err(Fault::new(
                FaultKind::BadLaunch,
                format!("the image holds {wanted} bytes, not {}", texels.len()),
            ));
        }
        for row in self.view.rows() {
            let own;
            (own, texels) = texels.split_at(row.len());
            self.memory[row].copy_from_slice(own);
        }
        Ok(())
    }

    /// Writes the descriptor for memory that will start at `address`, and gives that memory.
    pub(crate) fn place_at(&mut self, address: u64, generation: Generation) -> Result<&mut [u8], Fault> {
        let descriptor = self.view.moved_by(address).encode(generation)?;
        self.memory
            .iter_mut()
            .zip(descriptor.iter().flat_map(|dword| dword.to_le_bytes()))
            .for_each(|(to, byte)| *to = byte);
        Ok(&mut self.memory)
    }
}
