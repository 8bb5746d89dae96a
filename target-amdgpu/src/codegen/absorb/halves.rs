//! Makes a 16-bit result where it is wanted: straight from a multiply-add of floats, and straight into one half of a
//! register whose other half is there already.

use smallvec::smallvec;

use super::fields::UPPER_HALF;
use super::{Absorber, constant};
use crate::codegen::mir::{Effect, InstId, Kind, Reg, TIED_SOURCE};
use crate::isa::{Encoding, MachineInst, Op, OpFlags, Sdwa};
use crate::target::Features;

/// The `v_perm_b32` selectors that put the lower half of its second source below either half of its first.
const BELOW_LOWER_HALF: u32 = 0x0504_0100;
const BELOW_UPPER_HALF: u32 = 0x0706_0100;
const RESULT_IN_UPPER_HALF: u8 = 1 << 3;

/// A multiply-add, and those that round its result into the lower and the upper half of a register.
const MIXED: [[Op; 3]; 3] = [
    [Op::v_fma_f32, Op::v_fma_mixlo_f16, Op::v_fma_mixhi_f16],
    [Op::v_fma_mix_f32, Op::v_fma_mixlo_f16, Op::v_fma_mixhi_f16],
    [Op::v_mad_mix_f32, Op::v_mad_mixlo_f16, Op::v_mad_mixhi_f16],
];
/// Likewise for the loads of 16 bits.
const LOADS: [[Op; 3]; 4] = [
    [Op::global_load_ushort, Op::global_load_short_d16, Op::global_load_short_d16_hi],
    [Op::flat_load_ushort, Op::flat_load_short_d16, Op::flat_load_short_d16_hi],
    [Op::scratch_load_ushort, Op::scratch_load_short_d16, Op::scratch_load_short_d16_hi],
    [Op::ds_read_u16, Op::ds_read_u16_d16, Op::ds_read_u16_d16_hi],
];

#[inline]
pub fn is_narrowing(inst: &MachineInst) -> bool {
    inst.op == Op::v_cvt_f16_f32
        || inst.op == Op::v_perm_b32 && matches!(constant(inst, 2), Some(BELOW_LOWER_HALF | BELOW_UPPER_HALF))
}

impl Absorber<'_, '_> {
    #[inline]
    pub(super) fn narrow_result(&mut self, id: InstId) -> Option<InstId> {
        let machine = self.mir[id].machine;
        if !is_narrowing(&machine) {
            return None;
        }
        let (result, first) = (self.mir.defs(id)[0], self.source(id, 0)?);
        if machine.op == Op::v_cvt_f16_f32 {
            let is_plain = machine.encoding == Encoding::Vop3 && machine.modifiers == Default::default();
            return self.rounded_multiply_add(self.private_definition(first).filter(|_| is_plain)?, result);
        }
        let lower = self.source(id, 1)?;
        match constant(&machine, 2)? {
            BELOW_LOWER_HALF => {
                self.computed_above(first, lower, result).or_else(|| self.loaded_beside(first, lower, result, true))
            }
            _ => self.loaded_beside(lower, first, result, false),
        }
    }

    fn rounded_multiply_add(&mut self, sum: InstId, result: Reg) -> Option<InstId> {
        let machine = self.mir[sum].machine.with_half_constants().filter(|machine| !machine.has_literal())?;
        let [_, op, _] = MIXED.into_iter().find(|row| row[0] == machine.op && row[1].exists_on(self.target.chip))?;
        self.is_plain_arithmetic(sum)
            .then(|| self.variant(sum, MachineInst { op, ..machine }, |slots| slots[0] = smallvec![result]))
    }

    fn computed_above(&mut self, upper: Reg, lower: Reg, result: Reg) -> Option<InstId> {
        let id = self.private_definition(upper).filter(|&id| self.is_plain_arithmetic(id))?;
        let mut machine = self.mir[id].machine;
        // Hazards are found by the registers that an instruction names, and this one would not name `lower`.
        let follows_slow_result = self.nearby_definition(lower).is_some_and(|it| {
            self.mir[it].machine.op.info().flags.intersects(OpFlags::TRANSCENDENTAL | OpFlags::DOT | OpFlags::MATRIX)
        });
        if !machine.op.info().dst[0].is_16_bit() || follows_slow_result {
            return None;
        }
        if let Some([.., op]) = MIXED.into_iter().find(|row| row[1] == machine.op) {
            machine.op = op;
        } else if let Some(sdwa) = self.as_sdwa(&machine) {
            let sdwa = Sdwa { dst_sel: UPPER_HALF, dst_unused: Sdwa::PRESERVE, ..sdwa };
            (machine.encoding, machine.imm) = (Encoding::Sdwa, sdwa.to_imm());
        } else if self.selects_halves(&machine) {
            machine.modifiers.op_sel |= RESULT_IN_UPPER_HALF;
        } else {
            return None;
        }
        Some(self.variant(id, machine, |slots| (slots[0], slots[TIED_SOURCE]) = (smallvec![result], smallvec![lower])))
    }

    /// The load keeps its place among other accesses, so the half beside it must be ready by then. If that is being
    /// loaded too, the two loads are better off side by side than one after the other.
    fn loaded_beside(&mut self, loaded: Reg, kept: Reg, result: Reg, is_upper: bool) -> Option<InstId> {
        let load = self.private_definition(loaded).filter(|_| !self.target.has(Features::SRAMECC))?;
        let machine = self.mir[load].machine;
        let op = LOADS.into_iter().find(|row| row[0] == machine.op)?[1 + usize::from(is_upper)];
        let is_ready = |it: InstId| it.0 < load.0 && self.mir[it].effect == Effect::None;
        if !self.nearby_definition(kept).is_none_or(is_ready) || !self.mir[load].constraints.is_empty() {
            return None;
        }
        let edit = |slots: &mut super::Slots| (slots[0], slots[TIED_SOURCE]) = (smallvec![result], smallvec![kept]);
        let merging = self.variant(load, MachineInst { op, ..machine }, edit);
        self.mir[load] = self.mir[merging];
        // In place of the permutation goes an instruction that nothing needs.
        let idle = self.mir.create(MachineInst::new(Op::s_nop, &[], &[]), &[]);
        self.mir[idle].kind = Kind::Undefined;
        self.lives[result.index()].definition = Some((load, self.block as u32));
        Some(idle)
    }
}
