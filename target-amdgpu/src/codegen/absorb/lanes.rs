//! Folds a DPP move into the one instruction that uses it.
//!
//! A lane that the move does not write keeps an old value. The folded instruction instead does not run there, so it
//! gives the same result only if no such lane remains, or if the old value is one that the operation passes over.

use smallvec::smallvec;

use super::{Absorber, constant};
use crate::codegen::mir::{FIRST_SOURCE, InstId, Kind, TIED_SOURCE};
use crate::isa::{Dpp16, Encoding, MachineInst, Op, OperandType};

const ALL: u8 = 0xf;

#[inline]
pub fn is_move(inst: &MachineInst) -> bool {
    inst.encoding == Encoding::Dpp16 && inst.op == Op::v_mov_b32
}

/// The first source with which an operation gives its second.
const fn identity(op: Op) -> Option<u32> {
    Some(match op {
        Op::v_add_nc_u32 | Op::v_subrev_nc_u32 | Op::v_or_b32 | Op::v_xor_b32 | Op::v_max_u32 => 0,
        Op::v_and_b32 | Op::v_min_u32 => u32::MAX,
        Op::v_min_i32 => i32::MAX as u32,
        Op::v_max_i32 => i32::MIN as u32,
        _ => return None,
    })
}

impl Absorber<'_, '_> {
    #[inline]
    pub(super) fn read_across_lanes(&mut self, id: InstId) -> Option<InstId> {
        let (index, moved) = (0..2).find_map(|index| {
            let moved = self.private_definition(self.source(id, index)?)?;
            is_move(&self.mir[moved].machine).then_some((index, moved))
        })?;
        let mut machine = self.mir[id].machine;
        let (info, other) = (machine.op.info(), self.source(id, 1 - index));
        let has_plain_operands = matches!(info.dst, [OperandType::B32 | OperandType::F32, OperandType::None])
            && info.src[2] == OperandType::None
            && (other.is_some() || info.src[1] == OperandType::None);
        let has_plain_modifiers = machine.flags.is_empty() && machine.omod == 0 && machine.modifiers.op_sel == 0;
        if !(machine.encoding == Encoding::Vop3 && has_plain_operands && has_plain_modifiers)
            || index == 1 && !machine.swap_sources()
            || !machine.op.has_encoding(Encoding::Dpp16, self.target)
            || self.may_change_lanes_between(moved, id)
        {
            return None;
        }

        let (mut controls, old) = (Dpp16::from_imm(self.mir[moved].machine.imm), self.old_value(moved));
        let is_whole = (controls.row_mask, controls.bank_mask) == (ALL, ALL);
        controls.bound_ctrl |= is_whole && matches!(old, Old::Undefined | Old::Constant(0));
        let kept = match (old, identity(machine.op)) {
            _ if is_whole && controls.bound_ctrl => None,
            (Old::Undefined, Some(_)) => other,
            (Old::Constant(old), Some(identity)) if old == identity => other,
            _ => return None,
        };
        (machine.encoding, machine.imm) = (Encoding::Dpp16, controls.to_imm());
        let source = self.source(moved, 0)?;
        self.lives[source.index()].uses += 1;
        Some(self.variant(id, machine, |slots| {
            slots[FIRST_SOURCE] = smallvec![source];
            slots[FIRST_SOURCE + 1] = other.into_iter().collect();
            slots[TIED_SOURCE] = kept.into_iter().collect();
        }))
    }

    fn old_value(&self, moved: InstId) -> Old {
        let old = self.mir.slot(moved, TIED_SOURCE).first().and_then(|&old| self.nearby_definition(old));
        match old.map(|id| &self.mir[id]) {
            Some(inst) if inst.kind == Kind::Undefined => Old::Undefined,
            Some(inst) if inst.machine.op == Op::v_mov_b32 && !inst.machine.encoding.is_dpp() => {
                constant(&inst.machine, 0).map_or(Old::Unknown, Old::Constant)
            }
            _ => Old::Unknown,
        }
    }

    /// Only inline assembly can, within a block. Selection numbered the instructions in their order.
    fn may_change_lanes_between(&self, first: InstId, last: InstId) -> bool {
        const FARTHEST: u32 = 256;
        !self.mir.assembly.is_empty()
            && (last.0.wrapping_sub(first.0) > FARTHEST
                || (first.0..last.0).any(|id| self.mir[InstId(id)].kind == Kind::Assembly))
    }
}

#[derive(Clone, Copy)]
enum Old {
    Undefined,
    Constant(u32),
    Unknown,
}
