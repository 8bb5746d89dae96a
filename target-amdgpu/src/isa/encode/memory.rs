//! The fields of memory instructions.

use super::operand;
use crate::isa::layout::{Access, Field, Layout, SEGMENTS, ScalarMemory, Scattering};
use crate::isa::table::Cell;
use crate::isa::{Encoding, Format, InstFlags, MachineInst, OpFlags, Operand, OperandType};

pub(super) fn scalar_fields(inst: &MachineInst, layout: &Layout) -> u64 {
    let (info, smem) = (inst.op.info(), &layout.smem);
    let common = operand(ScalarMemory::DATA, inst.dst[0], info.dst[0], layout)
        | operand(ScalarMemory::BASE, Operand(inst.src[0].0 >> 1), info.src[0], layout)
        | smem.flags.put(inst.flags);
    let register = operand(ScalarMemory::REGISTER, inst.src[1], info.src[1], layout);
    let offset = smem.offset.put(inst.imm) | smem.has_offset.put(info.src[1] != OperandType::None);
    common
        | match inst.src[1] {
            _ if !smem.has_offset.exists() => offset | register,
            Operand::NONE => offset,
            alone if inst.imm == 0 && !inst.flags.contains(InstFlags::ZERO_OFFSET) => smem.offset.put(alone.0),
            _ => offset | register | smem.has_register.put(true),
        }
}

/// The whole of a DS or vector memory instruction.
pub(super) fn per_lane_access(inst: &MachineInst, cell: Cell, layout: &Layout) -> u128 {
    let access = layout.access(inst.op);
    let opcode_bits = access.frame.opcode.1;
    let low = access.frame.put(cell.opcode() & ((1 << opcode_bits) - 1))
        | access.opcode_rest.put(cell.opcode() >> opcode_bits)
        | access.flags.put(inst.flags)
        | access.to_lds.put(cell.has_lds_bit())
        | access.accumulation.put(inst.dst[0].is_agpr() | inst.src[1].is_agpr());
    let common = u128::from(low)
        | access.offset.put_anywhere(inst.imm)
        | per_lane(access.address, inst.src[0])
        | per_lane(access.data, inst.src[1])
        | per_lane(access.dst, inst.dst[0]);
    common
        | match inst.op.info().format {
            Format::Ds => per_lane(access.third, inst.src[2]),
            Format::Mubuf => buffer_fields(inst, access, layout).into(),
            Format::Mimg => image_fields(inst, access, layout),
            _ => flat_fields(inst, layout).into(),
        }
}

/// A register in an eight-bit field, which stays zero for an absent one.
#[inline]
fn per_lane(field: Field, register: Operand) -> u128 {
    if register == Operand::NONE { 0 } else { field.put_anywhere(register.0) }
}

fn flat_fields(inst: &MachineInst, layout: &Layout) -> u64 {
    let format = inst.op.info().format;
    let segment = SEGMENTS.iter().position(|&segment| segment == format).unwrap_or_default();
    let has_vector_address = inst.src[0] != Operand::NONE;
    let scalar_address = match inst.src[2] {
        Operand::NONE if !has_vector_address && !layout.scratch_takes_both_addresses() => Layout::NO_ADDRESS,
        Operand::NONE => layout.no_scalar_address[segment],
        address => layout.renumber(address),
    };
    layout.flat.third.put(scalar_address)
        | layout.flat.kind.put(segment as u8)
        | layout.scratch_has_vector_address.put(format == Format::Scratch && has_vector_address)
}

fn buffer_fields(inst: &MachineInst, access: &Access, layout: &Layout) -> u64 {
    let info = inst.op.info();
    if info.src[2] == OperandType::None {
        return 0;
    }
    let is_typed = info.flags.contains(OpFlags::TYPED);
    access.third.put(inst.src[2].0 >> layout.resource_shift)
        | access.fourth.put(layout.renumber(inst.buffer_offset_register(layout)))
        | access.kind.put(if is_typed { inst.literal } else { MachineInst::DEFAULT_BUFFER_FORMAT })
}

fn image_fields(inst: &MachineInst, access: &Access, layout: &Layout) -> u128 {
    let fields = access.third.put(inst.src[2].0 >> layout.resource_shift)
        | operand(access.fourth, Operand(inst.src[3].0 >> layout.resource_shift), inst.op.info().src[3], layout)
        | access.kind.put(inst.image_dim())
        | layout.image_is_layered.put(inst.image_is_layered());
    u128::from(fields)
        | match layout.scattering {
            Scattering::Optional { field, .. } if inst.encoding == Encoding::Nsa => {
                field.put_anywhere(true) | u128::from(inst.literal) << 64
            }
            Scattering::Always => (1..inst.listed_addresses(layout))
                .map(|index| per_lane(Field(access.address.0 + 8 * index as u8, 8), inst.address_register(index)))
                .sum(),
            _ => 0,
        }
}
