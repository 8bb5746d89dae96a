//! The fields of memory instructions.

use super::{Reader, move_to_agprs};
use crate::isa::layout::{Access, Field, Layout, SEGMENTS, ScalarMemory, Scattering};
use crate::isa::table::Cell;
use crate::isa::{Encoding, Format, InstFlags, MachineInst, Op, OpFlags, Operand, OperandType};
use crate::target::Chip;

impl Reader {
    fn all_bits(&self) -> u128 {
        u128::from(self.bits) | u128::from(self.third) << 64
    }

    /// A field that leaves out the low `shift` bits of a scalar register's number.
    fn aligned_sgpr(&self, field: Field, shift: u8, ty: OperandType) -> Operand {
        if ty == OperandType::None { Operand::NONE } else { Operand::sgpr((field.get(self.bits) as u16) << shift) }
    }

    pub(super) fn scalar_memory(&self, inst: &mut MachineInst) {
        let (info, smem) = (inst.op.info(), &self.layout.smem);
        inst.dst[0] = self.operand(ScalarMemory::DATA, info.dst[0]);
        inst.src[0] = self.aligned_sgpr(ScalarMemory::BASE, 1, info.src[0]);
        inst.flags = smem.flags.get(self.bits);
        let is_clear = |field: Field| field.exists() && field.get(self.bits) == 0;
        if is_clear(smem.has_offset) {
            inst.src[1] = self.operand(Field(smem.offset.0, ScalarMemory::REGISTER.1), info.src[1]);
            return;
        }
        inst.imm = smem.offset.get_signed(self.bits);
        let register = self.operand(ScalarMemory::REGISTER, info.src[1]);
        if !is_clear(smem.has_register) && register != Operand::NULL {
            inst.src[1] = register;
            inst.flags.set(InstFlags::ZERO_OFFSET, smem.has_register.exists() && inst.imm == 0);
        }
    }

    pub(super) fn per_lane_access(&self, chip: &Chip) -> Option<MachineInst> {
        let mut inst = MachineInst::new(self.memory_row(chip)?, &[], &[]);
        let (info, access, bits) = (inst.op.info(), self.layout.access(inst.op), self.all_bits());
        let register = |field: Field, ty| match ty {
            OperandType::None => Operand::NONE,
            _ => Operand::vgpr(field.get(bits) as u16),
        };
        inst.flags = access.flags.get(self.bits);
        inst.imm = access.offset.get(bits) as i32;
        inst.src[0] = register(access.address, info.src[0]);
        inst.src[1] = register(access.data, info.src[1]);
        if inst.returns_data() {
            inst.dst[0] = register(access.dst, info.dst[0]);
        }
        match info.format {
            Format::Ds => inst.src[2] = register(access.third, info.src[2]),
            Format::Mubuf => self.buffer(&mut inst, access),
            Format::Mimg => self.image(&mut inst, access),
            _ => self.flat(&mut inst),
        }
        for data in inst.dst.iter_mut().chain(&mut inst.src[1..]) {
            move_to_agprs(data, access.accumulation.get(bits) != 0);
        }
        Some(inst)
    }

    fn memory_row(&self, chip: &Chip) -> Option<Op> {
        let layout = self.layout;
        let segment = SEGMENTS.get(layout.flat.kind.get(self.bits) as usize).copied();
        let [plain, typed] = [Cell::plain, Cell::typed];
        let encodings = [
            (&layout.lds, Some(Format::Ds), plain),
            (&layout.flat, segment, plain),
            (&layout.buffer, Some(Format::Mubuf), plain),
            (&layout.typed, Some(Format::Mubuf), typed),
            (&layout.image, Some(Format::Mimg), plain),
            (&layout.sample, Some(Format::Mimg), plain),
        ];
        let (access, format, cell) = encodings.into_iter().find(|row| row.0.frame.matches(self.bits as u32))?;
        let opcode =
            (access.frame.opcode.get(self.bits) | access.opcode_rest.get(self.bits) << access.frame.opcode.1) as u16;
        Op::from_cell(format?, if access.to_lds.get(self.bits) == 0 { cell(opcode) } else { Cell::lds(opcode) }, chip)
    }

    fn flat(&self, inst: &mut MachineInst) {
        let (info, layout) = (inst.op.info(), self.layout);
        inst.imm = layout.flat.offset.get_signed(self.all_bits());
        let number = layout.flat.third.get(self.bits) as u16;
        let has_scalar_address = number != layout.no_scalar_address[layout.flat.kind.get(self.bits) as usize];
        if has_scalar_address && number != Layout::NO_ADDRESS {
            inst.src[2] = self.operand(layout.flat.third, info.src[2]);
        }
        let has_vector_address = match layout.scratch_takes_both_addresses() {
            true => layout.scratch_has_vector_address.get(self.bits) != 0,
            false => !has_scalar_address,
        };
        if info.format == Format::Scratch && !has_vector_address {
            inst.src[0] = Operand::NONE;
        }
    }

    fn buffer(&self, inst: &mut MachineInst, access: &Access) {
        let info = inst.op.info();
        if !inst.flags.intersects(InstFlags::OFFEN | InstFlags::IDXEN) {
            inst.src[0] = Operand::NONE;
        }
        inst.src[2] = self.aligned_sgpr(access.third, self.layout.resource_shift, info.src[2]);
        inst.src[3] = self.operand(access.fourth, info.src[3]);
        if info.flags.contains(OpFlags::TYPED) {
            inst.literal = access.kind.get(self.bits);
        }
    }

    fn image(&self, inst: &mut MachineInst, access: &Access) {
        let (info, layout) = (inst.op.info(), self.layout);
        *inst = match access.kind.exists() {
            true => inst.with_image(inst.imm as u8, access.kind.get(self.bits) as u8),
            false => inst.with_image_of_unknown_dim(inst.imm as u8, layout.image_is_layered.get(self.bits) != 0),
        };
        inst.src[2] = self.aligned_sgpr(access.third, layout.resource_shift, info.src[2]);
        inst.src[3] = self.aligned_sgpr(access.fourth, layout.resource_shift, info.src[3]);
        match layout.scattering {
            Scattering::Optional { field, .. } if field.get(self.bits) != 0 => {
                (inst.encoding, inst.literal) = (Encoding::Nsa, self.third);
            }
            Scattering::Always => inst.set_listed_addresses(self.third >> 8, layout),
            _ => {}
        }
    }
}
