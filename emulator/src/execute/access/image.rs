//! Image instructions: takes each lane's address apart, and moves texels between the image and its registers.

use comber_target_amdgpu::isa::{InstFlags, MachineInst, Op, OpFlags, Operand};
use smallvec::smallvec;

use super::addressing::Touched;
use super::atomic::Atomic;
use super::transfer::{Placement, Transfer};
use super::{Access, Part};
use crate::bits::{field, set_bits, sign_extend};
use crate::check::ByteRanges;
use crate::execute::{Device, unsupported};
use crate::images::{self, ImageShape, Request, SamplerState, Texel, View};
use crate::memory::GlobalMemory;
use crate::registers::{MAX_LANES, Registers};
use crate::{Fault, FaultKind};

const OFFSET_BITS: u32 = 6;

impl Access {
    /// The transfer serves only to tell the checks whether the instruction writes.
    pub fn for_image(inst: &MachineInst) -> Result<Self, Fault> {
        let flags = inst.op.info().flags;
        if inst.flags.intersects(InstFlags::D16 | InstFlags::A16) {
            return Err(unsupported("16-bit values in image instructions"));
        }
        let transfer = match (flags.contains(OpFlags::ATOMIC), flags.contains(OpFlags::STORE)) {
            (true, _) => Transfer::Atomic(Atomic::of(inst.op).ok_or_else(|| unsupported("this atomic"))?),
            (_, true) => Transfer::Store { placement: Placement::Whole },
            _ => Transfer::Load { signed: false, placement: Placement::Whole, kept: 0 },
        };
        let part = Part { offset: 0, result: inst.dst[0], data: inst.src[1], extra: Operand::NONE };
        Ok(Self { transfer, bytes: 0, parts: smallvec![part], converts: false })
    }

    pub(super) fn move_texels(
        &self,
        inst: &MachineInst,
        registers: &mut Registers,
        device: &mut Device,
    ) -> Result<Touched, Fault> {
        let view = View::decode(scalar_dwords(registers, inst.src[2]), device.target.generation())?;
        let shape = ImageShape::ALL
            .get(field(inst.imm as u32, 4, 3) as usize)
            .ok_or_else(|| unsupported("multisampled images"))?;
        let mut touched = ByteRanges::default();
        // A result may overwrite coordinates that the rest of its quad needs, so all texels come first.
        let mut texels = [Texel::default(); MAX_LANES];
        for (lane, view) in set_bits(registers.exec()).filter_map(|lane| Some((lane, view.as_ref()?))) {
            let (memory, touched) = (&mut device.memory, &mut touched);
            let mut access = LaneAccess { inst, registers, lane, view, shape: *shape, taken: 0, memory, touched };
            texels[lane] = access.run(self.transfer).map_err(|fault| fault.at(format_args!("lane {lane}")))?;
        }
        let is_gather = inst.op.info().flags.contains(OpFlags::IMAGE_GATHER);
        let mut channels = set_bits(if is_gather { 0xf } else { channel_mask(inst) });
        for index in 0..inst.dst_dwords(0, registers.size) as u16 {
            // Any status comes last, and is clear: every texel is resident.
            let channel = channels.next();
            registers.update_row(inst.dst[0].offset(index), registers.exec(), |lane, _| {
                channel.map_or(0, |it| texels[lane][it])
            });
        }
        Ok(Touched { global: touched, ..Touched::default() })
    }
}

fn scalar_dwords<const N: usize>(registers: &Registers, first: Operand) -> [u32; N] {
    std::array::from_fn(|index| registers.scalar(first.offset(index as u16), 1) as u32)
}

fn channel_mask(inst: &MachineInst) -> u64 {
    field(inst.imm as u32, 0, 4).into()
}

struct LaneAccess<'a, 'buffers> {
    inst: &'a MachineInst,
    registers: &'a Registers,
    lane: usize,
    view: &'a View,
    /// As the instruction has it, which lays out the address.
    shape: ImageShape,
    /// How many dwords of the address have been read.
    taken: u32,
    memory: &'a mut GlobalMemory<'buffers>,
    touched: &'a mut ByteRanges,
}

impl LaneAccess<'_, '_> {
    fn has(&self, flags: OpFlags) -> bool {
        self.inst.op.info().flags.contains(flags)
    }

    fn take(&mut self) -> Result<u32, Fault> {
        if self.taken == field(self.inst.imm as u32, 8, 8) {
            return Err(Fault::new(FaultKind::Malformed, "an image instruction has too few address registers"));
        }
        self.taken += 1;
        Ok(self.last_taken_in(self.lane))
    }

    fn last_taken_in(&self, lane: usize) -> u32 {
        self.registers.row(self.inst.address_register(self.taken - 1))[lane]
    }

    /// How the last dword changes from the quad's first lane to the next along x and y, whether or not those are on.
    fn derivatives(&self) -> [f32; 2] {
        let [first, right, below] =
            [0, 1, 2].map(|place| f32::from_bits(self.last_taken_in(self.lane / 4 * 4 + place)));
        [right - first, below - first]
    }

    fn take_if(&mut self, is_present: bool) -> Result<u32, Fault> {
        if is_present { self.take() } else { Ok(0) }
    }

    fn data(&self, index: u16) -> u32 {
        self.registers.row(self.inst.src[1].offset(index))[self.lane]
    }

    fn run(&mut self, transfer: Transfer) -> Result<Texel, Fault> {
        if self.inst.op == Op::image_get_resinfo {
            return self.take().map(|level| self.sizes(level));
        }
        let is_cube_as_array = self.view.shape == ImageShape::Cube && self.shape == ImageShape::D2Array;
        if self.shape != self.view.shape && !is_cube_as_array {
            let message = format!("a {:?} instruction has a {:?} image", self.shape, self.view.shape);
            return Err(Fault::new(FaultKind::BadAccess, message));
        }
        if self.inst.src[3] != Operand::NONE {
            return self.sample();
        }
        let (axes, has_layers) = (self.shape.axes(), self.shape.has_layers());
        let place = [self.take()?, self.take_if(axes > 1)?, self.take_if(axes > 2 || has_layers)?];
        let level = self.take_if(self.has(OpFlags::IMAGE_LOD))?;
        let Some(address) = self.view.address(place, level) else { return Ok(Texel::default()) };
        self.touched.add(address, self.view.format.bytes() as u64);
        match transfer {
            Transfer::Load { .. } => {
                Ok(self.view.arrange(self.view.format.decode(self.view.read_bits(address, self.memory)?)))
            }
            Transfer::Store { .. } => self.store(address).map(|()| Texel::default()),
            Transfer::Atomic(atomic) => self.modify(atomic, address),
        }
    }

    fn sizes(&self, level: u32) -> Texel {
        let [width, height, depth] = if level < self.view.levels { self.view.extent(level) } else { [0; 3] };
        [width, if self.view.shape == ImageShape::D1Array { depth } else { height }, depth, self.view.levels]
    }

    /// The channels that the mask leaves out become zeros.
    fn store(&mut self, address: u64) -> Result<(), Fault> {
        let mut texel = Texel::default();
        (0..).zip(set_bits(channel_mask(self.inst))).for_each(|(index, channel)| texel[channel] = self.data(index));
        self.view.write_bits(address, self.view.format.encode(texel), self.memory)
    }

    fn modify(&mut self, atomic: Atomic, address: u64) -> Result<Texel, Fault> {
        let compares = matches!(atomic, Atomic::CompareSwap(_));
        if self.view.format.bytes() != 4 || channel_mask(self.inst).count_ones() != 1 + u32::from(compares) {
            return Err(unsupported("image atomics on anything but one dword"));
        }
        let old = self.view.read_bits(address, self.memory)? as u32;
        let new = atomic.apply(old.into(), self.data(0).into(), self.data(compares.into()).into(), u32::BITS);
        self.view.write_bits(address, new.into(), self.memory)?;
        Ok([old, 0, 0, 0])
    }

    /// The address is the offsets, the bias, the reference, the gradients, the coordinates and the level, as far as given.
    fn request(&mut self) -> Result<Request, Fault> {
        let (axes, name) = (self.shape.axes(), self.inst.op.name());
        let mut request = Request { is_unnormalised: self.inst.flags.contains(InstFlags::UNORM), ..Request::default() };
        let offsets = self.take_if(self.has(OpFlags::IMAGE_OFFSET))?;
        request.offsets = [0, 8, 16].map(|start| sign_extend(field(offsets, start, OFFSET_BITS).into(), OFFSET_BITS));
        request.bias = f32::from_bits(self.take_if(self.has(OpFlags::IMAGE_BIAS))?);
        request.reference = self.has(OpFlags::IMAGE_COMPARE).then(|| self.take().map(f32::from_bits)).transpose()?;
        if self.has(OpFlags::IMAGE_GRADIENTS) {
            let gradients = request.gradients.insert(Default::default());
            for component in gradients.iter_mut().flat_map(|gradient| &mut gradient[..axes]) {
                *component = f32::from_bits(self.take()?);
            }
        }
        let has_word = |wanted| name.split('_').any(|word| word == wanted);
        let takes_derivatives = !(has_word("l") || has_word("lz") || self.has(OpFlags::IMAGE_GRADIENTS));
        for axis in 0..axes + usize::from(self.shape.has_layers()) {
            request.coordinates[axis] = f32::from_bits(self.take()?);
            if takes_derivatives && axis < axes {
                let [along_x, along_y] = request.gradients.get_or_insert_default();
                [along_x[axis], along_y[axis]] = self.derivatives();
            }
        }
        request.level = f32::from_bits(self.take_if(has_word("l"))?);
        request.least_level = has_word("cl").then(|| self.take().map(f32::from_bits)).transpose()?;
        request.is_query = self.inst.op == Op::image_get_lod;
        request.gathered =
            self.has(OpFlags::IMAGE_GATHER).then(|| set_bits(channel_mask(self.inst)).next().unwrap_or(0));
        Ok(request)
    }

    fn sample(&mut self) -> Result<Texel, Fault> {
        let (request, sampler) = (self.request()?, SamplerState::new(scalar_dwords(self.registers, self.inst.src[3])));
        let view = self.view;
        images::sample(view, &sampler, &request, &mut |address| {
            self.touched.add(address, view.format.bytes() as u64);
            Ok(view.format.decode(view.read_bits(address, self.memory)?))
        })
    }
}
