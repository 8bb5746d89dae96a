//! The meaning of the instructions that allocators insert: moves, swaps, and spills to the frame or to lanes.

use std::ops::Range;

use super::pairing::moved_constant;
use super::proof::{Place, Proof};
use super::{Bank, Finding, Site};
use crate::codegen::convention::{SCRATCH_RESOURCE, is_preserved_vgpr};
use crate::codegen::frame::Frame;
use crate::codegen::mir::{FIRST_SOURCE, Kind, Mir};
use crate::isa::{Format, MachineInst, Op, OpFlags, Operand};

const SLOT_BYTES: u32 = 4;

pub struct Insertions<'c> {
    frame: &'c Frame,
    /// The part of the frame that the allocator added.
    spill_area: Range<u32>,
    bank: Bank,
    /// The offset in the frame that M0 was just pointed at.
    distant_base: Option<u32>,
    /// The vector registers whose lanes hold scalars, each with a write to it.
    lane_holders: Vec<(Operand, Site)>,
}

impl<'c> Insertions<'c> {
    pub fn new(frame: &'c Frame, bytes_before: u32, bank: Bank) -> Self {
        Self { frame, spill_area: bytes_before..frame.bytes, bank, distant_base: None, lane_holders: Vec::new() }
    }

    /// A run of inserted instructions has ended.
    pub fn interrupt(&mut self) {
        self.distant_base = None;
    }

    /// `is_passed` tells the registers that the convention fills next, even those that inline assembly has claimed.
    pub fn record(
        &mut self,
        inst: &MachineInst,
        site: Site,
        is_passed: impl Fn(Operand) -> bool,
        proof: &mut Proof,
    ) -> Result<(), Finding> {
        if inst.op.info().flags.contains(OpFlags::WRITES_SCC) {
            proof.write(Place::Physical(Operand::SCC), Place::Garbage);
        }
        if inst.dst[0] == Operand::M0 {
            proof.write(Place::Physical(Operand::M0), Place::Garbage);
            self.distant_base = self.frame_offset(inst);
            return Ok(());
        }
        let (to, from) = self.transfer(inst).ok_or_else(|| site.finding("is neither a move nor a valid spill"))?;
        match to {
            Place::Physical(register) if !self.bank.permits(register) && !is_passed(register) => {
                return Err(site.finding("writes a register that is not the allocator's to give"));
            }
            Place::Lane { register, .. } if self.lane_holders.iter().all(|holder| holder.0 != register) => {
                self.lane_holders.push((register, site));
            }
            _ => {}
        }
        proof.write(to, from);
        if inst.op == Op::v_swap_b32 {
            proof.write(from, to);
        }
        Ok(())
    }

    /// Where an instruction moves a dword to, and from.
    fn transfer(&self, inst: &MachineInst) -> Option<(Place, Place)> {
        let ([result, _], [first, second, ..]) = (inst.dst, inst.src);
        let is_lane = |lane: i32| (0..self.frame.target.wave.lanes() as i32).contains(&lane);
        let lane =
            |register| second.inline_integer().is_some_and(is_lane).then_some(Place::Lane { register, lane: second });
        Some(match inst.op {
            Op::s_mov_b32 | Op::v_mov_b32 if inst.is_plain_move() => {
                (Place::Physical(result), moved_constant(inst).unwrap_or(Place::Physical(first)))
            }
            Op::v_swap_b32 | Op::v_accvgpr_read_b32 | Op::v_accvgpr_write_b32 => {
                (Place::Physical(result), Place::Physical(first))
            }
            Op::v_readlane_b32 => (Place::Physical(result), lane(first)?),
            Op::v_writelane_b32 => (lane(result)?, Place::Physical(first)),
            Op::scratch_load_dword | Op::buffer_load_dword => (Place::Physical(result), self.slot(inst)?),
            Op::scratch_store_dword | Op::buffer_store_dword => (self.slot(inst)?, Place::Physical(second)),
            _ => return None,
        })
    }

    /// The offset in the frame that a write to M0 stands for.
    fn frame_offset(&self, inst: &MachineInst) -> Option<u32> {
        let is_from_base = match self.frame.base() {
            Some(base) => inst.op == Op::s_add_i32 && inst.src[..2] == [base, Operand::LITERAL],
            None => inst.op == Op::s_mov_b32 && inst.src[0] == Operand::LITERAL,
        };
        is_from_base.then(|| inst.literal >> self.frame.stack_shift())
    }

    fn slot(&self, access: &MachineInst) -> Option<Place> {
        let scalar_address = match access.op.info().format {
            Format::Mubuf if access.src[2] != SCRATCH_RESOURCE => return None,
            Format::Mubuf => Some(access.src[3]).filter(|&offset| offset != Operand::ZERO),
            _ => Some(access.src[2]).filter(|&address| address != Operand::NONE),
        };
        let base = match scalar_address {
            Some(Operand::M0) => self.distant_base?,
            address if address == self.frame.base() => 0,
            _ => return None,
        };
        let offset = base.checked_add_signed(access.imm)?;
        let is_slot = self.spill_area.contains(&offset) && offset.is_multiple_of(SLOT_BYTES);
        (is_slot && access.src[0] == Operand::NONE).then_some(Place::Slot(offset))
    }

    /// Lanes keep their scalars only if no other instruction, and no callee, writes their register.
    pub fn check_lane_holders(&self, mir: &Mir<'_>, original_count: usize) -> Result<(), Finding> {
        for (block, body) in
            mir.blocks.iter().enumerate().take(if self.lane_holders.is_empty() { 0 } else { usize::MAX })
        {
            for &id in body.insts.iter().filter(|id| (id.0 as usize) < original_count) {
                let inst = &mir[id];
                let writes = |holder: Operand| {
                    let dwords = |slot: usize| inst.slot(slot).len().max((inst.kind == Kind::Machine).into()) as u16;
                    let covers = |slot: usize| holder.0.wrapping_sub(inst.machine.dst[slot].0) < dwords(slot);
                    (0..FIRST_SOURCE).any(covers)
                        || inst.machine.op == Op::v_swap_b32 && inst.machine.src[0] == holder
                        || inst.kind == Kind::Call && !is_preserved_vgpr((holder.0 - Operand::FIRST_VGPR).into())
                };
                if let Some(&(_, spill)) = self.lane_holders.iter().find(|holder| writes(holder.0)) {
                    let finding = spill.finding("spills to a register that is in use");
                    return Err(Finding { culprit: Some(Site { block, inst: id }), ..finding });
                }
            }
        }
        Ok(())
    }
}
