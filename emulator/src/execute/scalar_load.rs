//! Loads through the scalar cache, from an address or from a buffer resource.

use comber_target_amdgpu::isa::OperandType;

use super::{BufferResource, Wave};
use crate::memory::GlobalMemory;
use crate::program::Instruction;
use crate::{Fault, FaultKind};

const MAX_DWORDS: usize = 16;

pub(super) fn execute(
    wave: &mut Wave,
    Instruction { inst, footprint, .. }: &Instruction,
    memory: &GlobalMemory,
) -> Result<(), Fault> {
    let registers = &mut wave.registers;
    let dwords = inst.dst_dwords(0, registers.size) as usize;
    let offset = registers.scalar(inst.src[1], 1).wrapping_add_signed(inst.imm.into());
    let (base, in_bounds) = if inst.op.info().src[0] == OperandType::B128 {
        let resource = BufferResource::read(registers, inst.src[0]);
        (resource.base, (resource.size().saturating_sub(offset) / 4).min(dwords as u64) as usize)
    } else {
        (registers.scalar(inst.src[0], 2), dwords)
    };
    let address = base.wrapping_add(offset);
    let mut data = [[0; 4]; MAX_DWORDS];
    if in_bounds > 0 {
        if !address.is_multiple_of(4) {
            return Err(Fault::new(
                FaultKind::BadAccess,
                format!("a scalar load from {address:#x} is not aligned to 4 bytes"),
            ));
        }
        memory.read_scalar(address, data[..in_bounds].as_flattened_mut())?;
    }
    for (index, dword) in data[..dwords].iter().enumerate() {
        registers.set_scalar(inst.dst[0].offset(index as u16), 1, u32::from_le_bytes(*dword).into());
    }
    wave.waits.issue_scalar_load(footprint.scalar_writes, wave.clock.now());
    Ok(())
}
