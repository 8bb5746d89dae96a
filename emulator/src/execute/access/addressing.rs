//! Works out the flat address that each lane of a memory instruction reaches.

use std::ops::Range;

use comber_target_amdgpu::isa::{Format, InstFlags, MachineInst, OpFlags, Operand};
use comber_target_amdgpu::target::Features;

use super::BufferResource;
use crate::bits::{field, set_bits};
use crate::check::{ByteRanges, Hazards};
use crate::execute::Device;
use crate::execute::scalar_source::ScalarSource;
use crate::memory::{LDS_APERTURE, PRIVATE_APERTURE, SCRATCH_BASE};
use crate::registers::{MAX_LANES, Registers};
use crate::rules::Rules;
use crate::{Fault, FaultKind};

pub(super) struct Targets {
    pub active: u64,
    pub bytes: usize,
    addresses: [u64; MAX_LANES],
    /// How many of each lane's bytes pass a buffer's bounds check.
    in_bounds: [u8; MAX_LANES],
    /// The lanes whose dwords are interleaved with other lanes', and the distance between those dwords.
    swizzled: u64,
    dword_stride: u64,
}

impl Targets {
    pub const EMPTY: Self = Self {
        active: 0,
        bytes: 0,
        addresses: [0; MAX_LANES],
        in_bounds: [0; MAX_LANES],
        swizzled: 0,
        dword_stride: 0,
    };

    pub fn locate(
        &mut self,
        inst: &MachineInst,
        offset: i32,
        bytes: usize,
        registers: &Registers,
        device: &Device,
    ) -> Result<(), Fault> {
        (self.active, self.bytes) = (registers.exec(), bytes);
        self.in_bounds.fill(bytes as u8);
        match inst.op.info().format {
            Format::Ds => self.locate_lds(inst, offset, registers, device.rules.hazards)?,
            Format::Flat => self.locate_flat(inst, offset, registers, device.target.has(Features::FLAT_OFFSET_BUG))?,
            Format::Global => {
                let base = registers.scalar(inst.src[2], 2).wrapping_add_signed(offset.into());
                let dwords = inst.src_dwords(0, registers.size);
                for lane in set_bits(self.active) {
                    self.set_global(lane, base.wrapping_add(registers.lane(inst.src[0], dwords, lane)))?;
                }
            }
            Format::Scratch => {
                let base = (registers.scalar(inst.src[2], 1) as u32).wrapping_add_signed(offset);
                for lane in set_bits(self.active) {
                    self.set_private(lane, base.wrapping_add(registers.lane(inst.src[0], 1, lane) as u32), registers)?;
                }
            }
            _ => self.locate_in_buffer(inst, offset, registers, &device.rules)?,
        }
        Ok(())
    }

    /// An element with a format is in bounds as a whole, or not at all.
    pub fn drop_partial_accesses(&mut self) {
        self.in_bounds.iter_mut().filter(|length| usize::from(**length) < self.bytes).for_each(|length| *length = 0);
    }

    pub fn address(&self, lane: usize) -> u64 {
        self.addresses[lane]
    }

    /// Calls `visit` for each contiguous run of a lane's bytes, with its address and its place in the value.
    #[inline]
    pub fn for_each_run(
        &self,
        lane: usize,
        mut visit: impl FnMut(u64, Range<usize>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (mut address, length) = (self.addresses[lane], usize::from(self.in_bounds[lane]));
        let mut start = 0;
        while start < length {
            let skew = address % 4;
            let end = if self.swizzled >> lane & 1 != 0 { length.min(start + 4 - skew as usize) } else { length };
            visit(address, start..end).map_err(|fault| fault.at(format_args!("lane {lane}")))?;
            (address, start) = (address - skew + self.dword_stride, end);
        }
        Ok(())
    }

    #[inline]
    fn set_global(&mut self, lane: usize, address: u64) -> Result<(), Fault> {
        if address >= LDS_APERTURE {
            return Err(Fault::new(FaultKind::BadAccess, format!("lane {lane}: {address:#x} is no global address")));
        }
        self.addresses[lane] = address;
        Ok(())
    }

    fn set_private(&mut self, lane: usize, offset: u32, registers: &Registers) -> Result<(), Fault> {
        self.swizzled |= 1 << lane;
        self.dword_stride = 4 * registers.lanes() as u64;
        let place = u64::from(offset / 4) * self.dword_stride + 4 * lane as u64 + u64::from(offset % 4);
        self.set_global(lane, registers.flat_scratch().wrapping_add(place))
    }

    fn locate_lds(
        &mut self,
        inst: &MachineInst,
        offset: i32,
        registers: &Registers,
        hazards: Hazards,
    ) -> Result<(), Fault> {
        let flags = inst.op.info().flags;
        let uses_m0 = flags.contains(OpFlags::READS_M0);
        let base = if uses_m0 { field(registers.m0(), 0, 16) } else { 0 }.wrapping_add_signed(offset);
        let lane_stride = if uses_m0 && !flags.contains(OpFlags::ATOMIC) { 4 } else { 0 };
        let mut all_bits = 0;
        for lane in set_bits(self.active) {
            let address = (base + lane_stride * lane as u32).wrapping_add(registers.lane(inst.src[0], 1, lane) as u32);
            self.addresses[lane] = LDS_APERTURE + u64::from(address);
            all_bits |= address as usize;
        }
        if hazards.contains(Hazards::MISALIGNED_LDS)
            && self.bytes > 4
            && !all_bits.is_multiple_of(self.bytes.next_power_of_two())
        {
            return Err(Fault::new(
                FaultKind::Hazard,
                "outside CU mode this chip needs wide LDS accesses naturally aligned",
            ));
        }
        Ok(())
    }

    /// The aperture is chosen before the offset is added.
    fn locate_flat(
        &mut self,
        inst: &MachineInst,
        offset: i32,
        registers: &Registers,
        drops_global_offset: bool,
    ) -> Result<(), Fault> {
        for lane in set_bits(self.active) {
            let pointer = registers.lane(inst.src[0], 2, lane);
            let local = (pointer as u32).wrapping_add_signed(offset);
            match pointer >> 32 << 32 {
                LDS_APERTURE => self.addresses[lane] = LDS_APERTURE + u64::from(local),
                PRIVATE_APERTURE => self.set_private(lane, local, registers)?,
                _ if drops_global_offset => self.set_global(lane, pointer)?,
                _ => self.set_global(lane, pointer.wrapping_add_signed(offset.into()))?,
            }
        }
        Ok(())
    }

    fn locate_in_buffer(
        &mut self,
        inst: &MachineInst,
        offset: i32,
        registers: &Registers,
        rules: &Rules,
    ) -> Result<(), Fault> {
        let resource = BufferResource::read(registers, inst.src[2]);
        let base = resource.base + ScalarSource::read_now(inst, 3, registers)?;
        let has_index = inst.flags.contains(InstFlags::IDXEN);
        let index_register = if has_index { inst.src[0] } else { Operand::NONE };
        let offset_register =
            if inst.flags.contains(InstFlags::OFFEN) { inst.src[0].offset(has_index.into()) } else { Operand::NONE };
        let swizzled = resource.is_swizzled(rules.swizzle_bits);
        if swizzled {
            (self.swizzled, self.dword_stride) = (self.active, resource.dword_stride());
        }
        let check = resource.bounds_check(rules.buffer_bounds, has_index);
        for lane in set_bits(self.active) {
            let index = resource.index(registers.lane(index_register, 1, lane) as u32, lane);
            let offset = (registers.lane(offset_register, 1, lane) as u32).wrapping_add_signed(offset);
            self.in_bounds[lane] = resource.bytes_in_bounds(check, index, offset, self.bytes) as u8;
            self.set_global(lane, base + resource.place(index, offset, swizzled))?;
        }
        Ok(())
    }
}

/// The bytes of an access that another wave could see too.
#[derive(Default)]
pub(super) struct Touched {
    pub global: ByteRanges,
    pub lds: ByteRanges,
    pub has_scratch: bool,
}

impl Touched {
    pub fn add(&mut self, targets: &Targets) {
        for lane in set_bits(targets.active).filter(|&lane| targets.in_bounds[lane] > 0) {
            let (address, length) = (targets.addresses[lane], targets.in_bounds[lane].into());
            match address {
                ..SCRATCH_BASE => self.global.add(address, length),
                SCRATCH_BASE..LDS_APERTURE => self.has_scratch = true,
                LDS_APERTURE.. => self.lds.add(address, length),
            }
        }
    }
}
