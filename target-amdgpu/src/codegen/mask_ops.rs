//! The scalar instructions that work on lane masks, for each wave size.

use super::mir::{InstId, Mask, Mir, Reg};
use crate::isa::{MachineInst, Op, Operand};
use crate::target::WaveSize;

/// An operand of such an instruction.
#[derive(Clone, Copy)]
pub enum Lanes {
    Exec,
    Constant(Operand),
    In(Mask),
}

pub struct MaskOps {
    pub dwords: usize,
    pub mov: Op,
    pub not: Op,
    pub and: Op,
    pub or: Op,
    pub xor: Op,
    pub and_not: Op,
    pub or_not: Op,
    pub xnor: Op,
    pub select: Op,
    pub save_and: Op,
    /// Saves `exec`, then keeps the lanes that are not in the operand.
    pub save_and_not: Op,
    pub save_or: Op,
    /// Adds the other lanes of each quad that has any.
    pub whole_quads: Op,
}

impl MaskOps {
    pub const fn of(wave: WaveSize) -> &'static Self {
        match wave {
            WaveSize::Wave32 => &Self {
                dwords: 1,
                mov: Op::s_mov_b32,
                not: Op::s_not_b32,
                and: Op::s_and_b32,
                or: Op::s_or_b32,
                xor: Op::s_xor_b32,
                and_not: Op::s_andn2_b32,
                or_not: Op::s_orn2_b32,
                xnor: Op::s_xnor_b32,
                select: Op::s_cselect_b32,
                save_and: Op::s_and_saveexec_b32,
                save_and_not: Op::s_andn1_saveexec_b32,
                save_or: Op::s_or_saveexec_b32,
                whole_quads: Op::s_wqm_b32,
            },
            WaveSize::Wave64 => &Self {
                dwords: 2,
                mov: Op::s_mov_b64,
                not: Op::s_not_b64,
                and: Op::s_and_b64,
                or: Op::s_or_b64,
                xor: Op::s_xor_b64,
                and_not: Op::s_andn2_b64,
                or_not: Op::s_orn2_b64,
                xnor: Op::s_xnor_b64,
                select: Op::s_cselect_b64,
                save_and: Op::s_and_saveexec_b64,
                save_and_not: Op::s_andn1_saveexec_b64,
                save_or: Op::s_or_saveexec_b64,
                whole_quads: Op::s_wqm_b64,
            },
        }
    }

    pub fn new_mask(&self, mir: &mut Mir<'_>) -> Mask {
        let first = mir.new_scalars(self.dwords);
        [first, first.offset(self.dwords - 1)]
    }

    /// Appends an instruction to a block.
    #[inline]
    pub fn emit(&self, mir: &mut Mir<'_>, block: usize, op: Op, result: Lanes, sources: &[Lanes]) -> InstId {
        let mut machine = MachineInst::new(op, &[], &[]);
        let mut slots: [&[Reg]; 4] = [&[]; 4];
        let operands = std::iter::once(&mut machine.dst[0]).chain(&mut machine.src);
        for ((lanes, operand), slot) in std::iter::once(&result).chain(sources).zip(operands).zip([0, 2, 3]) {
            match lanes {
                Lanes::Exec => *operand = Operand::EXEC,
                Lanes::Constant(constant) => *operand = *constant,
                Lanes::In(mask) => slots[slot] = &mask[..self.dwords],
            }
        }
        let id = mir.create(machine, &slots);
        mir.blocks[block].insts.push(id);
        id
    }
}
