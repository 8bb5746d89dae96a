//! Reads a byte or a half of a register in place, by SDWA or by `op_sel`, instead of shifting or masking it out first.
//!
//! This is done only if all the uses of the field can, as the extraction would otherwise stay and keep a second
//! register alive.

use super::{Absorber, constant};
use crate::codegen::mir::{FIRST_SOURCE, InstId, Reg};
use crate::isa::{Encoding, Format, MachineInst, Op, OpFlags, OperandType, Sdwa, SourceModifiers};
use crate::target::Generation;

pub const UPPER_HALF: u8 = Sdwa::FIRST_HALF + 1;

#[derive(Clone, Copy)]
struct Field {
    /// Which of the extraction's sources it is a field of.
    source: usize,
    selector: u8,
    is_signed: bool,
}

#[inline]
fn field_of(inst: &MachineInst) -> Option<Field> {
    let (source, offset, bits) = match inst.op {
        Op::v_lshrrev_b32 | Op::v_ashrrev_i32 => {
            constant(inst, 0).map(|offset| (1, offset, 32u32.wrapping_sub(offset)))?
        }
        Op::v_and_b32 => {
            constant(inst, 1).filter(|&mask| mask == 0xff || mask == 0xffff).map(|mask| (0, 0, mask.count_ones()))?
        }
        Op::v_bfe_u32 | Op::v_bfe_i32 => (0, constant(inst, 1)?, constant(inst, 2)?),
        _ => return None,
    };
    let selector = match (offset, bits) {
        (0 | 8 | 16 | 24, 8) => offset as u8 / 8,
        (0 | 16, 16) => Sdwa::FIRST_HALF + offset as u8 / 16,
        _ => return None,
    };
    let is_signed = matches!(inst.op, Op::v_ashrrev_i32 | Op::v_bfe_i32);
    matches!(inst.encoding, Encoding::Native | Encoding::Vop3).then_some(Field { source, selector, is_signed })
}

#[inline]
pub fn is_extraction(inst: &MachineInst) -> bool {
    field_of(inst).is_some()
}

impl Absorber<'_, '_> {
    pub(super) fn count_field_uses(&mut self) {
        for position in 0..self.mir.blocks[self.block].insts.len() {
            let id = self.mir.blocks[self.block].insts[position];
            for index in 0..if self.uses_field(id) && self.is_plain_arithmetic(id) { 3 } else { 0 } {
                if let Some((extracted, ..)) = self.reading_field(id, index) {
                    self.lives[extracted.index()].field_uses += 1;
                }
            }
        }
    }

    pub(super) fn read_fields(&mut self, id: InstId) -> bool {
        if !self.uses_field(id) {
            return false;
        }
        let mut changed = false;
        for index in 0..3 {
            let Some((extracted, whole, machine)) = self.reading_field(id, index) else { continue };
            if self.lives[extracted.index()].field_uses == self.lives[extracted.index()].uses {
                let place = self.mir[id].slot(FIRST_SOURCE + index).start;
                (self.mir.regs[place], self.mir[id].machine, changed) = (whole, machine, true);
                self.lives[whole.index()].uses += 1;
            }
        }
        changed
    }

    /// A quick test that most instructions fail, and that all pass of which [`Self::reading_field`] holds.
    #[inline]
    fn uses_field(&self, id: InstId) -> bool {
        self.mir.uses(id).iter().any(|reg| reg.is_vector() && self.lives[reg.index()].is_field)
    }

    /// If a source is a field: its register, the one that it came from, and the instruction that reads it from there.
    #[inline]
    fn reading_field(&self, id: InstId, index: usize) -> Option<(Reg, Reg, MachineInst)> {
        let extracted = self.source(id, index)?;
        let extraction = self.nearby_definition(extracted)?;
        let field = field_of(&self.mir[extraction].machine)?;
        let (whole, mut machine) = (self.source(extraction, field.source)?, self.mir[id].machine);
        let ty = machine.op.info().src[index];
        if let Some(mut sdwa) = self.as_sdwa(&machine) {
            if sdwa.src_sel[index] != Sdwa::DWORD || field.is_signed && ty.is_float() {
                return None;
            }
            (sdwa.src_sel[index], sdwa.sign_extend[index]) = (field.selector, field.is_signed);
            (machine.encoding, machine.imm) = (Encoding::Sdwa, sdwa.to_imm());
        } else if field.selector == UPPER_HALF && ty.is_16_bit() && self.selects_halves(&machine) {
            if machine.modifiers.op_sel >> index & 1 != 0 {
                return None;
            }
            machine.modifiers.op_sel |= 1 << index;
        } else {
            return None;
        }
        Some((extracted, whole, machine))
    }

    /// The selectors with which an instruction would do the same in the SDWA encoding.
    pub(super) fn as_sdwa(&self, inst: &MachineInst) -> Option<Sdwa> {
        let info = inst.op.info();
        // This encoding would put a carry or a condition in VCC.
        let has_lane_mask = info.dst[1] != OperandType::None || info.src[2] != OperandType::None;
        match inst.encoding {
            _ if info.flags.contains(OpFlags::FROM_FP8) => None,
            Encoding::Sdwa => Some(Sdwa::from_imm(inst.imm)),
            Encoding::Vop3 if !has_lane_mask && !inst.has_literal() && inst.modifiers.op_sel == 0 => {
                inst.op.has_encoding(Encoding::Sdwa, self.target).then_some(Sdwa::WHOLE)
            }
            _ => None,
        }
    }

    /// Whether `op_sel` picks a half for each 16-bit operand. Before RDNA 3 it does only in the 64-bit formats.
    pub(super) fn selects_halves(&self, inst: &MachineInst) -> bool {
        let info = inst.op.info();
        let is_able = match inst.encoding {
            Encoding::Vop3 => self.target.generation() >= Generation::Gfx11,
            encoding => encoding == Encoding::Native && info.format == Format::Vop3,
        };
        // What LLVM's tools would not read back is left out, so that listings and disassembly stay whole.
        let with_half = MachineInst { modifiers: SourceModifiers { op_sel: 1, ..inst.modifiers }, ..*inst };
        is_able
            && !with_half.needs_named_halves(self.target)
            && !info.flags.intersects(OpFlags::NO_HALVES | OpFlags::FROM_FP8 | OpFlags::DOT)
    }
}
