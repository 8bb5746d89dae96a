//! Buffer accesses that convert: each lane moves one element, whose format the instruction or the resource gives.

use comber_target_amdgpu::isa::{MachineInst, OpFlags};
use comber_target_amdgpu::target::Generation;

use super::addressing::{Targets, Touched};
use super::{BufferResource, transfer};
use crate::Fault;
use crate::bits::{field, set_bits};
use crate::execute::{Device, GroupState, Wave, unsupported};
use crate::images::{Format, Texel};
use crate::memory::AddressSpace;

/// For each data format of GCN, RDNA 1's number for its first number format, or for `uint` if it has no `unorm`.
const FIRST_CODES: [u32; 15] = [0, 1, 7, 14, 20, 23, 30, 37, 44, 50, 56, 62, 65, 72, 75];

/// GCN has the data format in four bits, and the number format in the three above.
fn format_numbered(code: u32, generation: Generation) -> Option<Format> {
    const UINT: u32 = 4;
    const FLOAT: u32 = 7;
    if !generation.is_gcn() {
        return Format::numbered(code, usize::from(generation >= Generation::Gfx11));
    }
    let (data, number) = (field(code, 0, 4) as usize, field(code, 4, 3));
    let (first, next) = (*FIRST_CODES.get(data)?, FIRST_CODES.get(data + 1).copied().unwrap_or(u32::MAX));
    let step = if number == FLOAT { FLOAT - 1 } else { number };
    let has_dwords = matches!(data, 4 | 11 | 13 | 14);
    let code = first + if has_dwords { step.checked_sub(UINT)? } else { step };
    Format::numbered(code, 0).filter(|_| code < next)
}

pub(super) fn move_elements(
    wave: &mut Wave,
    inst: &MachineInst,
    group: &mut GroupState,
    device: &mut Device,
) -> Result<Touched, Fault> {
    if inst.op.name().contains("_d16_") {
        return Err(unsupported("formatted buffer accesses with 16-bit channels"));
    }
    let (registers, generation) = (&mut wave.registers, device.target.generation());
    let (resource, is_typed) =
        (BufferResource::read(registers, inst.src[2]), inst.op.info().flags.contains(OpFlags::TYPED));
    let code = if is_typed { inst.literal } else { resource.format_code(generation) };
    let format =
        format_numbered(code, generation).ok_or_else(|| unsupported(format_args!("the buffer format {code}")))?;
    let (mut targets, mut touched) = (Targets::EMPTY, Touched::default());
    targets.locate(inst, inst.imm, format.bytes(), registers, device)?;
    targets.drop_partial_accesses();
    touched.add(&targets);
    let mut space = AddressSpace { global: &mut device.memory, lds: &mut group.lds, scratch: &mut wave.scratch };
    for lane in set_bits(targets.active) {
        if inst.op.info().flags.contains(OpFlags::STORE) {
            let mut element = Texel::default();
            for (index, channel) in (0..inst.src_dwords(1, registers.size) as u16).zip(&mut element) {
                *channel = registers.row(inst.src[1].offset(index))[lane];
            }
            transfer::write(&targets, lane, &format.encode(element).to_le_bytes(), &mut space)?;
            continue;
        }
        let value = transfer::read(&targets, lane, &space)?;
        let element = format.decode(u128::from_le_bytes(std::array::from_fn(|byte| value[byte / 4][byte % 4])));
        let element = if is_typed { element } else { format.select(element, resource.channel_selects()) };
        for (index, channel) in (0..inst.op.info().dst[0].dwords(registers.size) as u16).zip(element) {
            registers.row_mut(inst.dst[0].offset(index))[lane] = channel;
        }
    }
    Ok(touched)
}
