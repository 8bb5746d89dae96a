//! Images addressed by texel: reads, writes, atomics and size queries.
//!
//! An image is the address of its descriptor, which is loaded at each use and left for the optimiser to share.

use comber_core::{AtomicOp, Flags, ImageDim, Intrinsic, Opcode, Result, Type, Value};
use smallvec::SmallVec;
use spirv::{Dim, Op};

use super::pointers::{Pointer, Target};
use crate::spirv::Reader;
use crate::spirv::types::{Image, Kind};
use crate::spirv::values::{Class, Run, Scalars};

pub const ALL_CHANNELS: u32 = 0xf;
pub const TEXEL: Type = Type::F32.vector(4);
/// The cache policy that reads past the caches which are not coherent.
const COHERENT: u32 = 0b101;
/// The same, for stores too, where a policy names a scope.
const DEVICE_SCOPE: u32 = 2 << 3;
const CUBE_FACES: u32 = 6;
/// The dword of a buffer's descriptor with its length.
const RECORDS_OFFSET: u64 = 8;

pub type Arguments = SmallVec<[Value; 16]>;

/// What an `OpImageTexelPointer` points at.
#[derive(Clone, Copy)]
pub struct Texel {
    image: Image,
    handle: Value,
    coordinates: Run,
    sample: Value,
}

/// An image intrinsic, but for its descriptors.
pub struct ImageCall<'c> {
    pub imm: u32,
    pub ty: Type,
    pub before: &'c [Value],
    /// The image, then the sampler if there is one.
    pub handles: &'c [Value],
    pub descriptor_dwords: u32,
    pub after: &'c [Value],
}

impl Image {
    /// The coordinates within one layer.
    pub fn axes(&self) -> usize {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    pub fn shape(&self) -> ImageDim {
        match (self.dim, self.is_arrayed, self.is_multisampled) {
            (Dim::Dim1D, false, _) => ImageDim::D1,
            (Dim::Dim1D, true, _) => ImageDim::D1Array,
            (Dim::Dim3D, ..) => ImageDim::D3,
            (Dim::DimCube, ..) => ImageDim::Cube,
            (_, false, false) => ImageDim::D2,
            (_, true, false) => ImageDim::D2Array,
            (_, false, true) => ImageDim::D2Multisampled,
            (_, true, true) => ImageDim::D2ArrayMultisampled,
        }
    }

    /// A cube's third coordinate counts faces across its layers.
    fn texel_coordinates(&self) -> usize {
        self.axes() + usize::from(self.is_arrayed && !matches!(self.dim, Dim::DimCube | Dim::Dim3D | Dim::DimBuffer))
    }

    fn has_samples(&self) -> bool {
        matches!(self.shape(), ImageDim::D2Multisampled | ImageDim::D2ArrayMultisampled)
    }
}

impl Reader<'_> {
    pub(super) fn call_image(&mut self, call: &ImageCall<'_>) -> Value {
        let mut arguments = Arguments::from_slice(call.before);
        for (&handle, dwords) in call.handles.iter().zip([call.descriptor_dwords, 4]) {
            // Without a promise that the lanes agree, the back end loops over the descriptors that they name.
            let needs_promise =
                self.emit.function.opcode(handle) != Opcode::Param && !self.survey.has_non_uniform_resources;
            let handle = if needs_promise { self.emit.read_first_lane(handle) } else { handle };
            arguments.push(self.emit.load(Type::I32.vector(dwords), handle, 4));
        }
        arguments.extend_from_slice(call.after);
        self.emit.builder().emit(Opcode::Intrinsic, call.ty, &arguments, call.imm)
    }

    /// The next operand: an image, with its sampler if it has one.
    pub(super) fn image(&mut self) -> Result<(Image, Scalars)> {
        let run = self.value()?;
        let (Kind::Image(image) | Kind::SampledImage(image)) = self.types[run.ty].kind else {
            return Err(self.invalid("needs an image"));
        };
        self.check_image(&image).map(|()| (image, self.scalars_of(run).into()))
    }

    fn check_image(&self, image: &Image) -> Result<()> {
        match image.dim {
            _ if !(image.texel.is_int() || image.texel.is_float()) || image.texel.bits() > 32 => {
                Err(self.unsupported(format_args!("an image of {}", image.texel)))
            }
            Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube | Dim::DimBuffer => Ok(()),
            dim => Err(self.unsupported(format_args!("the image dimension {dim:?}"))),
        }
    }

    pub(super) fn image_instruction(&mut self) -> Result<()> {
        use Op::*;
        match self.op {
            SampledImage => {
                let handles = [self.scalar(Class::Any)?, self.scalar(Class::Any)?];
                self.define(&handles[..self.result_length().min(2)])
            }
            Image => self.image().and_then(|(_, handles)| self.define(&handles[..1])),
            ImageRead | ImageFetch => self.image_read(),
            ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels => self.image_query(),
            ImageSampleExplicitLod | ImageSampleDrefExplicitLod | ImageGather | ImageDrefGather => self.sample(false),
            ImageSampleProjExplicitLod | ImageSampleProjDrefExplicitLod => self.sample(true),
            _ => Err(self.unsupported_instruction()),
        }
    }

    /// A coordinate may have more components than its image needs.
    fn texel_address(
        &mut self,
        image: &Image,
        coordinates: Run,
        offset: &[Value],
        sample: Option<Value>,
    ) -> Result<Scalars> {
        let (given, wanted) = (self.scalars_of(coordinates), image.texel_coordinates());
        let mut address: Scalars = given.get(..wanted).ok_or_else(|| self.wrong_length(given.len(), wanted))?.into();
        for (axis, coordinate) in address.iter_mut().enumerate() {
            *coordinate = self.emit.resize(*coordinate, Type::I32, true);
            if let Some(&offset) = offset.get(axis) {
                let offset = self.emit.resize(offset, Type::I32, true);
                *coordinate = self.emit.add(*coordinate, offset);
            }
        }
        if image.has_samples() {
            address.push(sample.ok_or_else(|| self.invalid("names no sample"))?);
        }
        Ok(address)
    }

    /// Loads a texel, or with data stores one.
    fn transfer_texel(&mut self, image: &Image, handle: Value, coordinates: Run, data: Option<Value>) -> Result<Value> {
        let extras = self.image_operands(image.axes(), Class::Integer)?;
        let address = self.texel_address(image, coordinates, &extras.offset, extras.sample)?;
        let policy = match extras.is_coherent || image.is_storage && self.interface.has_coherent_images {
            true if self.options.has_cache_scopes => DEVICE_SCOPE,
            true if data.is_none() => COHERENT,
            _ => 0,
        };
        let [zero, policy] = [0, policy].map(|number| self.emit.dword(number));
        let (ty, handles) = (if data.is_some() { Type::VOID } else { TEXEL }, &[handle]);
        if image.dim == Dim::DimBuffer {
            let intrinsic = data.map_or(Intrinsic::StructBufferLoadFormat, |_| Intrinsic::StructBufferStoreFormat);
            let (imm, after) = (intrinsic.to_imm(0), &[address[0], zero, zero, policy]);
            return Ok(self.call_image(&ImageCall {
                imm,
                ty,
                before: data.as_slice(),
                handles,
                descriptor_dwords: 4,
                after,
            }));
        }
        let level = extras.level.filter(|_| !image.has_samples()).map(|it| self.emit.resize(it, Type::I32, false));
        let intrinsic = match (data, level) {
            (None, None) => Intrinsic::ImageLoad,
            (None, Some(_)) => Intrinsic::ImageLoadMip,
            (Some(_), None) => Intrinsic::ImageStore,
            (Some(_), Some(_)) => Intrinsic::ImageStoreMip,
        };
        let before: Arguments =
            data.into_iter().chain([self.emit.dword(ALL_CHANNELS)]).chain(address).chain(level).collect();
        let imm = intrinsic.to_imm(texel_shape(image) as u16);
        Ok(self.call_image(&ImageCall {
            imm,
            ty,
            before: &before,
            handles,
            descriptor_dwords: 8,
            after: &[zero, policy],
        }))
    }

    fn image_read(&mut self) -> Result<()> {
        let ((image, handles), coordinates) = (self.image()?, self.numbers_run(Class::Integer)?);
        let texel = self.transfer_texel(&image, handles[0], coordinates, None)?;
        if self.op == Op::ImageFetch {
            self.emit.function.set_flags(texel, Flags::NO_READS);
        }
        let channels = self.emit.split(texel);
        self.define_channels(&channels)
    }

    /// The machine's channels are dwords, which the IR types as floats whatever they hold.
    pub(super) fn define_channels(&mut self, channels: &[Value]) -> Result<()> {
        let ty = self.result_scalar(Class::Any)?;
        let converted = channels.iter().take(self.result_length()).map(|&channel| {
            if ty.is_float() {
                return self.emit.resize_float(channel, ty);
            }
            let bits = self.emit.cast(Opcode::Bitcast, channel, Type::I32);
            self.emit.resize(bits, ty, false)
        });
        let converted: Scalars = converted.collect();
        self.define(&converted)
    }

    pub(super) fn image_write(&mut self) -> Result<()> {
        let ((image, handles), coordinates) = (self.image()?, self.numbers_run(Class::Integer)?);
        let mut channels = self.numbers(Class::Any)?;
        for channel in &mut channels {
            *channel = match self.emit.ty(*channel) {
                ty if ty.is_float() => self.emit.resize_float(*channel, Type::F32),
                Type::I32 => self.emit.cast(Opcode::Bitcast, *channel, Type::F32),
                ty => return Err(self.unsupported(format_args!("writing texels of {ty}"))),
            };
        }
        channels.resize(4, self.emit.function.make_undef(Type::F32));
        let data = self.emit.join(&channels);
        self.transfer_texel(&image, handles[0], coordinates, Some(data)).map(drop)
    }

    fn image_query(&mut self) -> Result<()> {
        let ((image, handles), ty) = (self.image()?, self.result_scalar(Class::Integer)?);
        let [zero, mask] = [0, ALL_CHANNELS].map(|number| self.emit.dword(number));
        let level = if self.op == Op::ImageQuerySizeLod { self.dword()? } else { zero };
        let mut sizes = if image.dim == Dim::DimBuffer {
            let address = self.emit.displace(handles[0], RECORDS_OFFSET);
            Scalars::from_slice(&[self.emit.load(Type::I32, address, 4)])
        } else {
            let imm = Intrinsic::ImageGetResInfo.to_imm(image.shape() as u16);
            let (before, after) = (&[mask, level], &[zero, zero]);
            let sizes = self.call_image(&ImageCall {
                imm,
                ty: TEXEL,
                before,
                handles: &handles[..1],
                descriptor_dwords: 8,
                after,
            });
            let sizes = self.emit.split(sizes);
            self.emit.regroup(&sizes, Type::I32)
        };
        if image.dim == Dim::DimCube {
            sizes[2] = self.emit.binary(Opcode::UDiv, sizes[2], CUBE_FACES);
        }
        let first = if self.op == Op::ImageQueryLevels { 3 } else { 0 };
        let wanted = sizes.iter().skip(first).take(self.result_length());
        let wanted: Scalars = wanted.map(|&size| self.emit.resize(size, ty, false)).collect();
        self.define(&wanted)
    }

    pub(super) fn texel_pointer(&mut self) -> Result<()> {
        let (pointer, coordinates, sample) = (self.pointer()?, self.numbers_run(Class::Integer)?, self.dword()?);
        let (Target::Handles([handle, _]), Kind::Image(image)) = (pointer.target, self.types[pointer.pointee].kind)
        else {
            return Err(self.invalid("needs a pointer to an image"));
        };
        self.check_image(&image)?;
        let (ty, target) = (self.result_type, Target::Texel(Texel { image, handle, coordinates, sample }));
        self.bind_pointer(self.result_id, Pointer { ty, pointee: self.pointee_of(ty)?, target }).map(drop)
    }

    /// `data` is as for the IR's instruction on memory.
    pub(super) fn texel_atomic(
        &mut self,
        texel: Texel,
        ty: Type,
        (opcode, op): (Opcode, AtomicOp),
        data: &[Value],
    ) -> Result<Value> {
        use Intrinsic::*;
        let Texel { image, handle, coordinates, sample } = texel;
        let (zero, handles) = (self.emit.dword(0), &[handle]);
        let op = if opcode == Opcode::Load { AtomicOp::Or } else { op };
        let intrinsic = match op {
            _ if ty.bits() != 32 => return Err(self.unsupported(format_args!("an atomic on texels of {ty}"))),
            _ if opcode == Opcode::CmpXchg => ImageAtomicCmpswap,
            AtomicOp::Exchange => ImageAtomicSwap,
            AtomicOp::Add => ImageAtomicAdd,
            AtomicOp::Sub => ImageAtomicSub,
            AtomicOp::Min => ImageAtomicSmin,
            AtomicOp::UMin => ImageAtomicUmin,
            AtomicOp::Max => ImageAtomicSmax,
            AtomicOp::UMax => ImageAtomicUmax,
            AtomicOp::And => ImageAtomicAnd,
            AtomicOp::Or => ImageAtomicOr,
            AtomicOp::Xor => ImageAtomicXor,
            _ => return Err(self.unsupported("float arithmetic as an atomic on a texel")),
        };
        let address = self.texel_address(&image, coordinates, &[], Some(sample))?;
        // The machine takes the new value before the expected one.
        let mut before: Arguments =
            data.iter().rev().map(|&it| self.emit.cast(Opcode::Bitcast, it, Type::I32)).collect();
        before.extend(data.is_empty().then_some(zero));
        let (imm, descriptor_dwords, after): (_, _, &[Value]) = if image.dim == Dim::DimBuffer {
            let imm = if opcode == Opcode::CmpXchg {
                StructBufferAtomicCmpswap.to_imm(0)
            } else {
                StructBufferAtomic.to_imm(op as u16)
            };
            (imm, 4, &[address[0], zero, zero, zero])
        } else {
            before.extend(address);
            (intrinsic.to_imm(texel_shape(&image) as u16), 8, &[zero, zero])
        };
        let old =
            self.call_image(&ImageCall { imm, ty: Type::I32, before: &before, handles, descriptor_dwords, after });
        Ok(self.emit.cast(Opcode::Bitcast, old, ty))
    }
}

/// By texel, a cube is an array of its faces.
fn texel_shape(image: &Image) -> ImageDim {
    if image.dim == Dim::DimCube { ImageDim::D2Array } else { image.shape() }
}
