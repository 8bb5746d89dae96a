//! Turns the graph that lanes follow into the program that the wave runs: branches become `exec` masks.
//!
//! Lanes that a branch sets aside are parked in a scalar mask, which their block takes as `exec` when the wave gets
//! there. A block to which all the lanes of its home come just restores the home's mask. A block with no lanes is
//! skipped, as far as the next one at which lanes may wait.
//!
//! Runs after vector registers are allocated, so it sees which edges needed moves. Leaves every exit `Exit::None`,
//! with branch instructions in the blocks.

mod bypass;
mod plan;

use super::mask_ops::{Lanes, MaskOps};
use super::mir::{Condition, Exit, InstId, Kind, Mask, Mir};
use crate::isa::{Format, MachineInst, Op, OpFlags, Operand};
use crate::target::WaveSize;
use plan::BlockPlan;

/// A block no longer than this is cheaper to run with no lanes than to jump over.
const LONGEST_UNSKIPPED: usize = 6;

struct Linearizer<'a, 'f> {
    mir: &'f mut Mir<'a>,
    plans: Vec<BlockPlan>,
    ops: &'static MaskOps,
    /// For each block, the lanes parked for it, and its own `exec` if a reunion needs that.
    parked: Vec<Option<Mask>>,
    saved: Vec<Option<Mask>>,
    /// For each block, the awaited blocks that it is home to and whose masks it therefore starts.
    guests: Vec<Vec<u32>>,
    /// The last block, if it only ends the wave and so needs no lanes.
    idle_exit: Option<usize>,
    block: usize,
}

pub fn linearize(mir: &mut Mir<'_>, wave: WaveSize, ends_wave: bool) {
    if mir.blocks.len() == 1 {
        return;
    }
    bypass::bypass_empty_blocks(mir);
    let (count, last) = (mir.blocks.len(), mir.blocks.len() - 1);
    let only_returns = matches!(*mir.blocks[last].insts, [only] if mir[only].kind == Kind::Return);
    let plans = plan::plan(mir);
    mir.carriers.iter_mut().for_each(|carrier| carrier.is_direct &= !plans[carrier.block as usize].is_awaited);
    let mut linearizer = Linearizer {
        plans,
        ops: MaskOps::of(wave),
        parked: vec![None; count],
        saved: vec![None; count],
        guests: vec![Vec::new(); count],
        idle_exit: (ends_wave && only_returns).then_some(last),
        block: 0,
        mir,
    };
    linearizer.create_masks();
    for block in 0..count {
        linearizer.block = block;
        linearizer.open_block();
        linearizer.close_block();
    }
}

impl Linearizer<'_, '_> {
    fn new_mask(&mut self) -> Mask {
        self.ops.new_mask(self.mir)
    }

    fn create_masks(&mut self) {
        for block in 0..self.plans.len() {
            let (plan, home) = (self.plans[block], self.mir.blocks[block].home as usize);
            if !plan.is_awaited || self.idle_exit == Some(block) {
                continue;
            }
            if !plan.is_reunion {
                self.parked[block] = Some(self.new_mask());
                self.guests[home].push(block as u32);
            } else if self.saved[home].is_none() {
                self.saved[home] = Some(self.new_mask());
            }
        }
    }

    fn open_block(&mut self) {
        let plan = self.plans[self.block];
        if !plan.may_be_empty && !plan.is_awaited || self.idle_exit == Some(self.block) {
            return;
        }
        let is_harmless = self.runs_well_without_lanes();
        let body = self.mir.take_insts(self.block);
        let home = self.mir.blocks[self.block].home as usize;
        match self.parked[self.block] {
            Some(parked) if plan.has_carried_edge => {
                self.emit(self.ops.or, Lanes::Exec, &[Lanes::Exec, Lanes::In(parked)])
            }
            Some(parked) => self.emit(self.ops.mov, Lanes::Exec, &[Lanes::In(parked)]),
            None => {
                if let Some(saved) = self.saved[home].filter(|_| plan.is_reunion) {
                    self.emit(self.ops.mov, Lanes::Exec, &[Lanes::In(saved)]);
                }
            }
        }
        if plan.may_be_empty && plan.awaited_on_entry != u32::MAX && !is_harmless {
            self.branch(Op::s_cbranch_execz, plan.awaited_on_entry);
        }
        self.mir.blocks[self.block].insts.extend_from_slice(body);
    }

    /// Whether the block is short, ends where a skip would, and does nothing when `exec` is empty.
    fn runs_well_without_lanes(&self) -> bool {
        let (block, plan) = (&self.mir.blocks[self.block], self.plans[self.block]);
        let is_inert = |&id: &InstId| {
            let (inst, info) = (&self.mir[id], self.mir[id].machine.op.info());
            let is_lane_wise =
                info.format.is_vector_alu() && !info.flags.intersects(OpFlags::CROSS_LANE | OpFlags::MATRIX);
            let is_mask_logic = [self.ops.and, self.ops.or, self.ops.and_not].contains(&inst.machine.op);
            let is_store = info.flags.contains(OpFlags::STORE) && matches!(info.format, Format::Global | Format::Ds);
            inst.kind == Kind::Undefined || inst.kind == Kind::Machine && (is_lane_wise || is_mask_logic || is_store)
        };
        matches!(block.exit, Exit::Jump(target) if target >= plan.awaited_on_entry)
            && block.insts.len() <= LONGEST_UNSKIPPED
            && block.insts.iter().all(is_inert)
    }

    fn close_block(&mut self) {
        let plan = self.plans[self.block];
        let exit = std::mem::replace(&mut self.mir.blocks[self.block].exit, Exit::None);
        for guest in std::mem::take(&mut self.guests[self.block]) {
            let is_started_by_edge =
                exit.targets().iter().zip(plan.parks).any(|(&target, parks)| parks && target == guest);
            if let Some(parked) = self.parked[guest as usize].filter(|_| !is_started_by_edge) {
                self.emit(self.ops.mov, Lanes::In(parked), &[Lanes::Constant(Operand::ZERO)]);
            }
        }
        match exit {
            Exit::None => {}
            Exit::Jump(target) if plan.parks[0] => {
                self.save_exec();
                self.park(target, None);
                self.go_on_without_lanes();
            }
            Exit::Jump(target) => {
                self.save_exec();
                self.branch(Op::s_branch, target);
            }
            Exit::Branch(Condition::Scc(test), [if_true, if_false]) if plan.parks == [false; 2] => {
                self.save_exec();
                self.mir.blocks[self.block].insts.push(test);
                self.branch(Op::s_cbranch_scc1, if_true);
                self.branch(Op::s_branch, if_false);
            }
            Exit::Branch(Condition::Scc(test), targets) => {
                let (mask, all) = (self.new_mask(), Lanes::Constant(Operand::MINUS_ONE));
                self.mir.blocks[self.block].insts.push(test);
                self.emit(self.ops.select, Lanes::In(mask), &[all, Lanes::Constant(Operand::ZERO)]);
                self.split_lanes(mask, targets);
            }
            Exit::Branch(Condition::Lanes(mask), targets) => self.split_lanes(mask, targets),
        }
    }

    fn split_lanes(&mut self, mask: Mask, targets: [u32; 2]) {
        let parks = self.plans[self.block].parks;
        let filters = [self.ops.and, self.ops.and_not];
        for side in (0..2).filter(|&side| parks[side]) {
            self.park(targets[side], Some((filters[side], mask)));
        }
        let Some(side) = parks.iter().position(|&parks| !parks) else {
            self.save_exec();
            return self.go_on_without_lanes();
        };
        match self.saved[self.block] {
            Some(saved) => {
                self.emit([self.ops.save_and, self.ops.save_and_not][side], Lanes::In(saved), &[Lanes::In(mask)])
            }
            None => self.emit(filters[side], Lanes::Exec, &[Lanes::Exec, Lanes::In(mask)]),
        }
        if targets[side] as usize > self.block {
            return self.branch(Op::s_branch, targets[side]);
        }
        self.branch(Op::s_cbranch_execnz, targets[side]);
        self.branch(Op::s_branch, self.plans[self.block].awaited_on_exit);
    }

    fn save_exec(&mut self) {
        if let Some(saved) = self.saved[self.block] {
            self.emit(self.ops.mov, Lanes::In(saved), &[Lanes::Exec]);
        }
    }

    /// Adds the active lanes, or those of them that pass a filter, to the ones that wait for `target`.
    fn park(&mut self, target: u32, filter: Option<(Op, Mask)>) {
        let Some(parked) = self.parked[target as usize].map(Lanes::In) else { return };
        let is_first = self.mir.blocks[target as usize].home as usize == self.block;
        match filter {
            Some((op, mask)) if is_first => self.emit(op, parked, &[Lanes::Exec, Lanes::In(mask)]),
            Some((op, mask)) => {
                let leaving = Lanes::In(self.new_mask());
                self.emit(op, leaving, &[Lanes::Exec, Lanes::In(mask)]);
                self.emit(self.ops.or, parked, &[parked, leaving]);
            }
            None if is_first => self.emit(self.ops.mov, parked, &[Lanes::Exec]),
            None => self.emit(self.ops.or, parked, &[parked, Lanes::Exec]),
        }
    }

    fn go_on_without_lanes(&mut self) {
        let next = self.plans[self.block].awaited_on_exit;
        if self.plans[next as usize].has_carried_edge && self.parked[next as usize].is_some() {
            self.emit(self.ops.mov, Lanes::Exec, &[Lanes::Constant(Operand::ZERO)]);
        }
        self.branch(Op::s_branch, next);
    }

    fn emit(&mut self, op: Op, result: Lanes, sources: &[Lanes]) {
        self.ops.emit(self.mir, self.block, op, result, sources);
    }

    fn branch(&mut self, op: Op, target: u32) {
        let id = self.mir.create(MachineInst::new(op, &[], &[]).with_imm(target as i32), &[]);
        self.mir.blocks[self.block].insts.push(id);
    }
}
