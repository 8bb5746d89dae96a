//! The optional operands that end an image instruction.

use comber_core::{Result, Value};
use spirv::ImageOperands;

use crate::spirv::Reader;
use crate::spirv::values::{Class, Scalars};

const REFUSED: [(ImageOperands, &str); 2] = [(ImageOperands::BIAS, "Bias"), (ImageOperands::MIN_LOD, "MinLod")];

#[derive(Default)]
pub struct Extras {
    /// `None` for a constant zero too, for which there are shorter instructions.
    pub level: Option<Value>,
    /// Along x, then along y.
    pub gradients: Scalars,
    pub offset: Scalars,
    /// Two for each of a gather's four texels.
    pub gather_offsets: Scalars,
    pub sample: Option<Value>,
    pub is_coherent: bool,
}

impl Reader<'_> {
    /// `axes` is how many coordinates an offset or a gradient has, and `level` the class of a level of detail.
    pub(super) fn image_operands(&mut self, axes: usize, level: Class) -> Result<Extras> {
        let mask = ImageOperands::from_bits_retain(self.optional_word().unwrap_or(0));
        if let Some((_, name)) = REFUSED.iter().find(|(bit, _)| mask.contains(*bit)) {
            return Err(self.unsupported(format_args!("the image operand {name}")));
        }
        let is_coherent = mask.intersects(
            ImageOperands::MAKE_TEXEL_AVAILABLE | ImageOperands::MAKE_TEXEL_VISIBLE | ImageOperands::VOLATILE_TEXEL,
        );
        let mut extras = Extras { is_coherent, ..Extras::default() };
        if mask.contains(ImageOperands::LOD) {
            extras.level = Some(self.scalar(level)?).filter(|&level| self.emit.function.constant(level) != Some(0));
        }
        for _ in 0..if mask.contains(ImageOperands::GRAD) { 2 } else { 0 } {
            extras.gradients.extend(self.exactly(axes, Class::Float)?);
        }
        if mask.intersects(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET) {
            extras.offset = self.exactly(axes, Class::Integer)?;
        }
        if mask.intersects(ImageOperands::CONST_OFFSETS | ImageOperands::OFFSETS) {
            let offsets = self.value()?;
            if self.scalars_of(offsets).len() != 8
                || !self.scalars_of(offsets).iter().all(|&it| self.emit.ty(it).is_int())
            {
                return Err(self.invalid("needs four pairs of offsets"));
            }
            extras.gather_offsets = self.scalars_of(offsets).into();
        }
        if mask.contains(ImageOperands::SAMPLE) {
            extras.sample = Some(self.dword()?);
        }
        Ok(extras)
    }
}
