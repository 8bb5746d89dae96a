//! Loads through the scalar cache, from an address or from a buffer resource.

use comber_target_amdgpu::isa::OperandType;

use super::{BufferResource, Wave};
use crate::bits::sign_extend;
use crate::memory::GlobalMemory;
use crate::program::{Instruction, Mnemonic};
use crate::{Fault, FaultKind};

const MAX_DWORDS: usize = 16;

pub(super) fn execute(
    wave: &mut Wave,
    Instruction { inst, footprint, .. }: &Instruction,
    memory: &GlobalMemory,
) -> Result<(), Fault> {
    let registers = &mut wave.registers;
    let (dwords, mnemonic) = (inst.dst_dwords(0, registers.size) as usize, Mnemonic::of(inst.op));
    let unit = match mnemonic.suffix {
        "i8" | "u8" => 1,
        "i16" | "u16" => 2,
        _ => 4,
    };
    let offset = registers.scalar(inst.src[1], 1).wrapping_add_signed(inst.imm.into());
    let (base, in_bounds) = if inst.op.info().src[0] == OperandType::B128 {
        let resource = BufferResource::read(registers, inst.src[0]);
        (resource.base, (resource.size().saturating_sub(offset) / unit).min(dwords as u64))
    } else {
        (registers.scalar(inst.src[0], 2), dwords as u64)
    };
    let address = base.wrapping_add(offset);
    let mut data = [[0; 4]; MAX_DWORDS];
    if in_bounds > 0 {
        // The hardware drops the low bits of each term, not of the sum.
        if !(base | offset | inst.imm as u64).is_multiple_of(unit) {
            let message = format!("a scalar load from {base:#x} + {offset:#x} is not aligned to {unit} bytes");
            return Err(Fault::new(FaultKind::BadAccess, message));
        }
        memory.read_scalar(address, &mut data.as_flattened_mut()[..(in_bounds * unit) as usize])?;
    }
    for (index, dword) in data[..dwords].iter().enumerate() {
        let value = u32::from_le_bytes(*dword).into();
        let value = if mnemonic.is_signed() { sign_extend(value, 8 * unit as u32) as u64 } else { value };
        registers.set_scalar(inst.dst[0].offset(index as u16), 1, value);
    }
    wave.waits.issue_scalar_load(footprint.scalar_writes, wave.clock.now());
    Ok(())
}
