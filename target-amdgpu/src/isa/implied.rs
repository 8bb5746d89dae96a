//! What an encoding leaves unsaid: which operands have no field of their own, and what they then are.

use super::layout::{DST_HALF, Layout, Scattering};
use super::{Encoding, Format, MachineInst, Op, OpFlags, Operand, OperandType};

impl Op {
    /// A `v_cmpx_*` whose destination is implied.
    #[inline]
    pub(super) fn writes_only_exec(self, layout: &Layout) -> bool {
        self.info().flags.contains(OpFlags::WRITES_EXEC) & (self.info().format == Format::Vopc) & !layout.cmpx_has_dst
    }

    /// Which source the 32-bit encodings keep in their second source field.
    #[inline]
    pub(super) fn second_encoded_source(self) -> usize {
        1 + usize::from(self.info().flags.contains(OpFlags::LITERAL_FACTOR))
    }

    pub(super) fn source_is_always_literal(self, index: usize) -> bool {
        let flags = self.info().flags;
        index == 1 && flags.contains(OpFlags::LITERAL_FACTOR)
            || index == 2 && flags.contains(OpFlags::LITERAL_ADDEND)
            || self == Op::s_setreg_imm32_b32
    }

    /// The value of a SOPK or SOPP immediate.
    #[inline]
    pub(super) fn extend_immediate(self, field: u16) -> i32 {
        let is_signed = self.info().flags.intersects(OpFlags::SIGNED_IMMEDIATE | OpFlags::BRANCH);
        if is_signed { (field as i16).into() } else { field.into() }
    }

    /// The sources of a vector instruction that assembly and the 64-bit encoding spell out.
    #[inline]
    pub(super) fn explicit_sources(self) -> usize {
        let info = self.info();
        let count = info.src.iter().filter(|&&ty| ty != OperandType::None).count();
        count - usize::from(info.flags.contains(OpFlags::ACCUMULATES))
    }

    /// The `op_sel_hi` bits of a VOP3P instruction that select nothing, and are encoded as ones.
    #[inline]
    pub(super) fn fixed_op_sel_hi(self) -> u8 {
        let info = self.info();
        if info.flags.contains(OpFlags::MIXED_PRECISION) {
            return 0;
        }
        (0..3).fold(0, |mask, index| mask | u8::from(!info.src[index].is_packed()) << index)
    }
}

impl MachineInst {
    /// The data format that the assembler gives a buffer access that names none.
    pub(super) const DEFAULT_BUFFER_FORMAT: u32 = 1;

    /// A buffer access's scalar offset, with "none" and "zero" in the form that the generation has for them.
    pub(super) fn buffer_offset_register(&self, layout: &Layout) -> Operand {
        match self.src[3] {
            Operand::NONE if !layout.has_null => Operand::ZERO,
            Operand::NONE => Operand::NULL,
            Operand::ZERO if !layout.has_constant_buffer_offsets => Operand::NULL,
            own => own,
        }
    }

    /// How many registers of an image's address the encoding names. Any others follow the last.
    pub(super) fn listed_addresses(&self, layout: &Layout) -> u32 {
        let most = match layout.scattering {
            Scattering::Always => Self::SCATTERED_ADDRESSES - 1,
            _ if self.encoding == Encoding::Nsa => Self::SCATTERED_ADDRESSES,
            _ => 1,
        };
        self.address_dwords().min(most)
    }

    /// Takes the numbers of an image's listed address registers after the first, a byte each.
    /// Where every address is a list, one of consecutive registers stays `Native`.
    pub(super) fn set_listed_addresses(&mut self, mut numbers: u32, layout: &Layout) {
        let consecutive = *self;
        if matches!(layout.scattering, Scattering::Always) && self.address_dwords() > self.listed_addresses(layout) {
            numbers = numbers & 0x00ff_ffff | (numbers >> 16).wrapping_add(1) << 24;
        }
        (self.encoding, self.literal) = (Encoding::Nsa, numbers);
        let is_in_place = |index| self.address_register(index) == consecutive.address_register(index);
        if matches!(layout.scattering, Scattering::Always) && (0..self.address_dwords()).all(is_in_place) {
            *self = consecutive;
        }
    }

    /// Spells out the operands that the encoding leaves implied.
    pub(super) fn fill_implied_operands(&mut self, layout: &Layout) {
        let info = self.op.info();
        if self.op.writes_only_exec(layout) {
            self.dst[0] = Operand::EXEC;
        }
        let operands = self.dst.iter_mut().zip(info.dst).chain(self.src.iter_mut().zip(info.src));
        for (operand, ty) in operands {
            if ty == OperandType::LaneMask && *operand == Operand::NONE {
                *operand = Operand::VCC;
            }
        }
        if info.flags.intersects(OpFlags::LITERAL_FACTOR | OpFlags::LITERAL_ADDEND) {
            let literal = &mut self.src[3 - self.op.second_encoded_source()];
            *literal = if *literal == Operand::NONE { Operand::LITERAL } else { *literal };
        }
        if info.flags.contains(OpFlags::ACCUMULATES) {
            self.src[2] = self.dst[0];
            self.modifiers.op_sel |= (self.modifiers.op_sel & DST_HALF) >> 1;
        }
    }
}
