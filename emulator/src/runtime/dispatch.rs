//! The state that a wave starts in: user and system SGPRs, work-item ids, `exec` and scratch.

use comber_target_amdgpu::isa::Operand;
use comber_target_amdgpu::target::{Features, Target};

use crate::bits::low_bits;
use crate::execute::{BufferResource, Wave};
use crate::loader::{Descriptor, UserSgprs};
use crate::memory::{IMAGE_BASE, LDS_APERTURE, LocalMemory, PRIVATE_APERTURE, SCRATCH_BASE};
use crate::registers::Registers;
use crate::rules::Rules;
use crate::{Fault, FaultKind, Launch};

/// What a lane gets on top of its fixed size when the compiler could not bound its stack.
const DYNAMIC_STACK_BYTES: u32 = 16 * 1024;
const MAX_PRIVATE_BYTES: u32 = 256 * 1024;
const PRIVATE_GRANULE: u32 = 16;
const PACKED_ID_BITS: usize = 10;
const KERNEL_DISPATCH_PACKET: u16 = 2;

pub(super) struct Dispatch<'a> {
    pub launch: &'a Launch,
    target: Target,
    descriptor: &'a Descriptor,
    lds_bytes: u32,
    /// Per lane.
    private_bytes: u32,
    user_sgprs: Vec<u32>,
}

/// The fields of the runtime's `amd_queue_t` that kernels read.
pub(super) fn queue() -> Vec<u8> {
    const APERTURES_OFFSET: usize = 0x40;
    let apertures = [LDS_APERTURE, PRIVATE_APERTURE].map(|base| ((base >> 32) as u32).to_le_bytes());
    [&[0; APERTURES_OFFSET], apertures.as_flattened()].concat()
}

impl<'a> Dispatch<'a> {
    pub fn new(target: Target, descriptor: &'a Descriptor, launch: &'a Launch, lds_bytes: u32) -> Result<Self, Fault> {
        if descriptor.private_bytes > MAX_PRIVATE_BYTES {
            let message =
                format!("{} bytes of scratch exceed the limit of {MAX_PRIVATE_BYTES}", descriptor.private_bytes);
            return Err(Fault::new(FaultKind::Malformed, message));
        }
        let stack = if descriptor.dynamic_stack { DYNAMIC_STACK_BYTES } else { 0 };
        let private_bytes = (descriptor.private_bytes + stack).next_multiple_of(PRIVATE_GRANULE);
        Ok(Self { launch, target, descriptor, lds_bytes, private_bytes, user_sgprs: Vec::new() })
    }

    /// The HSA kernel dispatch packet.
    pub fn packet(&self, kernarg: u64) -> Vec<u8> {
        let [block_x, block_y, block_z] = self.launch.block.map(|size| size as u16);
        let [grid_x, grid_y, grid_z] = self.launch.grid;
        let shorts = [KERNEL_DISPATCH_PACKET, self.launch.dimensions.into(), block_x, block_y, block_z, 0];
        let dwords = [grid_x, grid_y, grid_z, self.private_bytes, self.lds_bytes];
        let pointers = [IMAGE_BASE + self.descriptor.offset, kernarg, 0, 0];
        [
            shorts.map(u16::to_le_bytes).as_flattened(),
            dwords.map(u32::to_le_bytes).as_flattened(),
            pointers.map(u64::to_le_bytes).as_flattened(),
        ]
        .concat()
    }

    pub fn set_user_sgprs(&mut self, packet: u64, queue: u64, kernarg: u64, preloaded: &[u32]) -> Result<(), Fault> {
        let pair = |value: u64| [value as u32, (value >> 32) as u32];
        let sources: [(UserSgprs, &[u32]); 7] = [
            (UserSgprs::SCRATCH_RESOURCE, &BufferResource::for_scratch(SCRATCH_BASE, self.target.wave)),
            (UserSgprs::DISPATCH_PACKET, &pair(packet)),
            (UserSgprs::QUEUE, &pair(queue)),
            (UserSgprs::KERNARG, &pair(kernarg)),
            (UserSgprs::DISPATCH_ID, &pair(0)),
            (UserSgprs::FLAT_SCRATCH, &pair(SCRATCH_BASE)),
            (UserSgprs::PRIVATE_SIZE, &[self.private_bytes]),
        ];
        let enabled = sources.iter().filter(|(source, _)| self.descriptor.user_sgprs.contains(*source));
        self.user_sgprs = enabled.flat_map(|&(_, dwords)| dwords).chain(preloaded).copied().collect();
        if self.user_sgprs.len() > self.descriptor.user_sgpr_count as usize {
            return Err(Fault::new(FaultKind::Malformed, "its descriptor enables more user SGPRs than it counts"));
        }
        Ok(())
    }

    pub fn lds(&self) -> LocalMemory {
        LocalMemory::new("the work-group's LDS", LDS_APERTURE, self.lds_bytes as usize)
    }

    /// The waves of one work-group. `serial` counts the waves started before them.
    pub fn waves(&self, group: [u32; 3], serial: u64) -> Vec<Wave> {
        let extent = self.launch.group_extent(group);
        let count = extent.iter().product::<u32>().div_ceil(self.target.wave.lanes());
        let start = |index: u32| {
            let (descriptor, serial) = (self.descriptor, serial + u64::from(index));
            let mut registers = Registers::new(descriptor.wave, descriptor.allocation, descriptor.mode, serial as u32);
            registers.pc = IMAGE_BASE.wrapping_add(descriptor.entry);
            self.set_scalars(&mut registers, group, index, count);
            self.set_lanes(&mut registers, extent, index);
            let size = if descriptor.scratch_enabled { self.wave_scratch_bytes() } else { 0 };
            let base = SCRATCH_BASE + u64::from(self.scratch_offset(index));
            if self.target.has(Features::ARCHITECTED_SCRATCH) {
                registers.hidden_flat_scratch = Some(base);
            }
            Wave::new(
                &self.target,
                serial,
                index,
                registers,
                LocalMemory::new("the wave's scratch", base, size as usize),
            )
        };
        (0..count).map(start).collect()
    }

    fn wave_scratch_bytes(&self) -> u32 {
        self.private_bytes * self.target.wave.lanes()
    }

    /// No wave's offset is zero, so that code which forgets to add it faults.
    fn scratch_offset(&self, wave: u32) -> u32 {
        (wave + 1) * self.wave_scratch_bytes()
    }

    fn set_scalars(&self, registers: &mut Registers, group: [u32; 3], wave: u32, waves: u32) {
        let descriptor = self.descriptor;
        let group_info = u32::from(wave == 0) << 31 | wave << 20 | wave << 6 | waves;
        let has_scratch_offset = descriptor.scratch_enabled && !self.target.has(Features::ARCHITECTED_SCRATCH);
        let mut ids = group;
        if Rules::of(&self.target).has_architected_ids {
            set_architected_ids(registers, descriptor.group_ids, group, wave);
            // The registers are still set aside, but code must not count on what they hold.
            ids = group.map(|id| !id);
        }
        let system = (descriptor.group_ids.into_iter().zip(ids))
            .chain([(descriptor.group_info, group_info), (has_scratch_offset, self.scratch_offset(wave))])
            .filter_map(|(enabled, value)| enabled.then_some(value));
        let user = (0..).zip(self.user_sgprs.iter().copied());
        for (index, value) in user.chain((descriptor.user_sgpr_count as u16..).zip(system)) {
            registers.set_scalar(Operand::sgpr(index), 1, value.into());
        }
    }

    fn set_lanes(&self, registers: &mut Registers, [width, height, depth]: [u32; 3], wave: u32) {
        let first = wave * self.target.wave.lanes();
        let exec = low_bits((width * height * depth - first).min(self.target.wave.lanes()));
        registers.set_scalar(Operand::EXEC, 2, exec);
        let ids = |lane: usize| {
            let item = first + lane as u32;
            [item % width, item / width % height, item / (width * height)]
        };
        let axes = 0..self.descriptor.item_id_axes as usize;
        if self.target.has(Features::PACKED_WORK_ITEM_IDS) {
            let packed = |lane| axes.clone().map(|axis| ids(lane)[axis] << (PACKED_ID_BITS * axis)).sum();
            registers.update_row(Operand::vgpr(0), exec, |lane, _| packed(lane));
        } else {
            axes.for_each(|axis| registers.update_row(Operand::vgpr(axis as u16), exec, |lane, _| ids(lane)[axis]));
        }
    }
}

fn set_architected_ids(registers: &mut Registers, [has_x, has_y, has_z]: [bool; 3], [x, y, z]: [u32; 3], wave: u32) {
    const WAVE_ID_SHIFT: u32 = 25;
    let y_and_z = if has_z { z << 16 | y } else { y };
    for (number, is_set, value) in [(7, has_y || has_z, y_and_z), (8, true, wave << WAVE_ID_SHIFT), (9, has_x, x)] {
        if is_set {
            registers.set_scalar(Operand::ttmp(number), 1, value.into());
        }
    }
}
