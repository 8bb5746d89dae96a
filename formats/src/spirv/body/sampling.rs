//! Sampling and gathering. A compute shader has no derivatives, so the level of detail is always given.

use comber_core::{Flags, Intrinsic, Opcode, Result, Type, Value};
use spirv::{Dim, Op};

use super::image_operands::Extras;
use super::images::{ALL_CHANNELS, Arguments, ImageCall, TEXEL};
use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::types::Image;
use crate::spirv::values::{Class, Scalars};

/// Each is without and then with a comparison; and then those two with an offset.
const AT_LEVEL_ZERO: [Intrinsic; 4] =
    [Intrinsic::ImageSampleLz, Intrinsic::ImageSampleCLz, Intrinsic::ImageSampleLzO, Intrinsic::ImageSampleCLzO];
const AT_LEVEL: [Intrinsic; 4] =
    [Intrinsic::ImageSampleL, Intrinsic::ImageSampleCL, Intrinsic::ImageSampleLO, Intrinsic::ImageSampleCLO];
const BY_GRADIENTS: [Intrinsic; 4] =
    [Intrinsic::ImageSampleD, Intrinsic::ImageSampleCD, Intrinsic::ImageSampleDO, Intrinsic::ImageSampleCDO];
const GATHERS: [Intrinsic; 4] =
    [Intrinsic::ImageGather4Lz, Intrinsic::ImageGather4CLz, Intrinsic::ImageGather4LzO, Intrinsic::ImageGather4CLzO];

/// Each offset is six bits at the bottom of a byte.
const OFFSET_MASK: u32 = 0x3f;
/// A face is addressed from one to two, and each cube of an array takes eight face numbers.
const FACE_CENTRE: f64 = 1.5;
const FACES_PER_LAYER: f64 = 8.0;
/// The texel of a gather that its coordinates fall in or just after.
const GATHER_ORIGIN: usize = 3;

struct Sampling {
    image: Image,
    handles: Scalars,
    family: [Intrinsic; 4],
    mask: u32,
    reference: Option<Value>,
    /// The gradients, the coordinates and the level.
    address: Arguments,
}

impl Emitter {
    fn pack_offsets(&mut self, offsets: &[Value]) -> Value {
        let zero = self.dword(0);
        offsets.iter().zip([0, 8, 16]).fold(zero, |packed, (&offset, shift)| {
            let offset = self.resize(offset, Type::I32, true);
            let field = self.and(offset, OFFSET_MASK);
            let field = self.shl(field, shift);
            self.or(packed, field)
        })
    }

    /// From a direction and perhaps a layer, the place in a face and the face.
    fn cube_coordinates(&mut self, coordinates: &[Value]) -> Scalars {
        let [across, down, major, mut face] =
            [Intrinsic::Cubesc, Intrinsic::Cubetc, Intrinsic::Cubema, Intrinsic::Cubeid]
                .map(|intrinsic| self.intrinsic(intrinsic, Type::F32, &coordinates[..3]));
        let size = self.unary(Opcode::FAbs, major);
        let scale = self.reversed(Opcode::FDiv, 1.0, size);
        if let Some(&layer) = coordinates.get(3) {
            let layer = self.binary(Opcode::MaxNum, layer, 0.0);
            face = self.multiply_add(layer, FACES_PER_LAYER, face);
        }
        let [across, down] = [across, down].map(|it| self.multiply_add(it, scale, FACE_CENTRE));
        Scalars::from_slice(&[across, down, face])
    }
}

impl Reader<'_> {
    pub(super) fn sample(&mut self, is_projective: bool) -> Result<()> {
        self.apply_float_controls();
        let (image, handles) = self.image()?;
        if handles.len() != 2 || image.is_multisampled || image.dim == Dim::DimBuffer {
            return Err(self.invalid("needs an image that can be sampled, and a sampler"));
        }
        let (coordinates, reference) = self.sample_coordinates(&image, is_projective)?;
        let channel = if self.op == Op::ImageGather { self.constant()? % 4 } else { 0 };
        let Extras { level, gradients, offset, gather_offsets, .. } =
            self.image_operands(image.axes(), Class::Float)?;
        let is_gather = matches!(self.op, Op::ImageGather | Op::ImageDrefGather);
        let family = match (is_gather, level, gradients.is_empty()) {
            (true, None, true) => GATHERS,
            (false, None, true) => AT_LEVEL_ZERO,
            (false, Some(_), true) => AT_LEVEL,
            (false, None, false) if image.dim != Dim::DimCube => BY_GRADIENTS,
            _ => return Err(self.unsupported("this way to give a level of detail, on this image,")),
        };
        let address = gradients.into_iter().chain(coordinates).chain(level);
        let address = address.map(|number| self.emit.resize_float(number, Type::F32)).collect();
        let mask = if is_gather || reference.is_some() { 1 << channel } else { ALL_CHANNELS };
        let sampling = Sampling { image, handles, family, mask, reference, address };
        let channels = match gather_offsets.is_empty() {
            true => self.sample_at(&sampling, &offset),
            false => gather_offsets.chunks(2).map(|offset| self.sample_at(&sampling, offset)[GATHER_ORIGIN]).collect(),
        };
        self.define_channels(&channels)
    }

    /// The coordinates as the machine takes them, and the value to compare with.
    fn sample_coordinates(&mut self, image: &Image, is_projective: bool) -> Result<(Scalars, Option<Value>)> {
        let has_layer = image.is_arrayed && image.dim != Dim::Dim3D;
        let (mut coordinates, count) = (self.numbers(Class::Float)?, image.axes() + usize::from(has_layer));
        if coordinates.len() < count + usize::from(is_projective) {
            return Err(self.wrong_length(coordinates.len(), count + usize::from(is_projective)));
        }
        coordinates.iter_mut().for_each(|it| *it = self.emit.resize_float(*it, Type::F32));
        let compares = matches!(
            self.op,
            Op::ImageSampleDrefExplicitLod | Op::ImageSampleProjDrefExplicitLod | Op::ImageDrefGather
        );
        let reference = if compares { Some(self.scalar(Class::Float)?) } else { None };
        let mut reference = reference.map(|it| self.emit.resize_float(it, Type::F32));
        if is_projective {
            let divisor = coordinates[count];
            coordinates.iter_mut().chain(&mut reference).for_each(|it| *it = self.emit.fdiv(*it, divisor));
        }
        coordinates.truncate(count);
        if has_layer {
            coordinates[count - 1] = self.emit.unary(Opcode::RoundEven, coordinates[count - 1]);
        }
        if image.dim == Dim::DimCube {
            coordinates = self.emit.cube_coordinates(&coordinates);
        }
        Ok((coordinates, reference))
    }

    fn sample_at(&mut self, sampling: &Sampling, offsets: &[Value]) -> Scalars {
        let offset = Some(self.emit.pack_offsets(offsets)).filter(|&it| self.emit.function.constant(it) != Some(0));
        let intrinsic = sampling.family[usize::from(sampling.reference.is_some()) + 2 * usize::from(offset.is_some())];
        let (mask, zero, no) = (self.emit.dword(sampling.mask), self.emit.dword(0), self.emit.constant(Type::I1, 0));
        let before = [mask].into_iter().chain(offset).chain(sampling.reference).chain(sampling.address.iter().copied());
        let texel = self.call_image(&ImageCall {
            imm: intrinsic.to_imm(sampling.image.shape() as u16),
            ty: TEXEL,
            before: &before.collect::<Arguments>(),
            handles: &sampling.handles,
            descriptor_dwords: 8,
            after: &[no, zero, zero],
        });
        self.emit.function.set_flags(texel, Flags::NO_READS);
        self.emit.split(texel)
    }
}
