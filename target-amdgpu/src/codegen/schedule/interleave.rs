//! Fills the cycles in which an instruction would wait for an operand with later instructions that need not wait.
//!
//! Each instruction in turn takes the first free issue slot at which its operands are ready and its results have
//! registers. That is list scheduling with program order as the priority, in one walk and with no dependence graph.
//!
//! Loads and stores keep their order, and nothing crosses a barrier, a pinned instruction or a copy that names a
//! physical register. Keeps the lifetimes up to date.

use super::Unit;
use super::timeline::{FreeRegisters, Timeline};
use crate::codegen::liveness::{Lifetimes, Liveness};
use crate::codegen::mir::{Effect, Exit, Inst, InstId, Mir, Reg};
use crate::target::WaveSize;

/// How many slots an instruction may move up.
const WINDOW: u32 = 128;
/// Cycles from the end of a vector instruction's issue until its result can be used.
const RESULT_LATENCY: u32 = 4;
/// The most scalar registers that are written ahead of their turn. Their lifetimes are not known here.
const SCALARS_AHEAD: usize = 12;

/// In cycles.
fn latency(unit: Unit) -> u32 {
    match unit {
        Unit::Scalar => 32,
        Unit::Lds => 64,
        Unit::Vector => 300,
    }
}

#[derive(Clone, Copy)]
struct Register {
    ready: u32,
    last_read: u32,
    last_reader: InstId,
    /// The phi that this value feeds. They share a register only if the phi's reads come first.
    replaces: Reg,
}

pub struct Interleaver<'i, 'a> {
    lifetimes: &'i mut Lifetimes<'a>,
    /// A slot is one cycle in wave32 and two in wave64.
    cycles_to_slots: u32,
    registers: Vec<Register>,
    timeline: Timeline,
    free: FreeRegisters,
    /// The time after the last instruction that nothing crosses.
    floor: u32,
    last_access: u32,
    /// Where the timeline ended when each of the last scalar registers was written; a ring.
    scalar_turns: [u32; SCALARS_AHEAD],
    oldest_turn: usize,
}

impl<'i, 'a> Interleaver<'i, 'a> {
    pub fn new(mir: &Mir<'a>, lifetimes: &'i mut Lifetimes<'a>, wave: WaveSize) -> Self {
        let unwritten = Register { ready: 0, last_read: 0, last_reader: InstId(0), replaces: Reg::UNDEFINED };
        let mut registers = vec![unwritten; 2 * mir.scalar_count.max(mir.vector_count)];
        for block in 0..mir.blocks.len() {
            phi_edges(mir, block).for_each(|(phi, source)| registers[source.interleaved_index()].replaces = phi);
        }
        Self {
            lifetimes,
            cycles_to_slots: wave.mask_dwords().ilog2(),
            registers,
            timeline: Timeline::default(),
            free: FreeRegisters::default(),
            floor: 0,
            last_access: 0,
            scalar_turns: [0; SCALARS_AHEAD],
            oldest_turn: 0,
        }
    }

    /// Reorders each block within `limit` vector registers. One that needs more than are `available` spills, and
    /// keeps its order, in which each value is used soon after it is made.
    pub fn run(&mut self, mir: &mut Mir<'a>, liveness: &Liveness<'_>, limit: u32, available: u32) {
        for block in 0..mir.blocks.len() {
            if !mir.blocks[block].insts.is_empty() && self.lifetimes.pressure[block] <= available {
                self.free.start_block(limit as i32 - liveness.count_on_entry(mir, block) as i32);
                self.reorder(mir, block);
                let peak = &mut self.lifetimes.pressure[block];
                *peak = (*peak).max(limit.saturating_sub(self.free.unused.max(0) as u32));
            }
            for (phi, source) in phi_edges(mir, block) {
                let ready = self.registers[source.interleaved_index()].ready;
                let phi = &mut self.registers[phi.interleaved_index()];
                phi.ready = phi.ready.max(ready);
            }
        }
    }

    fn reorder(&mut self, mir: &mut Mir<'a>, block: usize) {
        let insts = mir.take_insts(block);
        self.timeline.start_block();
        self.floor = self.timeline.end;
        let (mut index, is_in_loop) = (0, mir.blocks[block].in_loop.is_some());
        for group in insts.split_inclusive(|&id| !mir[id].is_glued()) {
            self.place(mir, group, index, is_in_loop);
            index += group.len();
        }
        let (order, all) = (&mut mir.blocks[block].insts, &mir.insts);
        self.timeline.for_each(|start| {
            for &id in &insts[start..] {
                order.push(id);
                if !all[id.0 as usize].is_glued() {
                    break;
                }
            }
        });
    }

    /// Gives a run of glued instructions, which starts at `index` in its block, one slot.
    #[inline]
    fn place(&mut self, mir: &Mir<'_>, group: &[InstId], index: usize, is_in_loop: bool) {
        let end = self.timeline.end;
        let mut earliest = self.floor.max(end.saturating_sub(WINDOW));
        let (mut length, mut growth, mut accesses_memory) = (0, 0, false);
        let mut is_fence = mir[group[group.len() - 1]].is_glued() || group.len() == 1 && is_fixed_copy(&mir[group[0]]);
        for &id in group {
            let inst = &mir[id];
            earliest = self.operands_allow(mir, inst, earliest, is_in_loop);
            growth += self.registers_needed(mir, id, earliest);
            length += u32::from(inst.machine.op.info().rate.max(1));
            accesses_memory |= inst.effect != Effect::None;
            is_fence |= inst.effect == Effect::Barrier || inst.is_pinned();
        }
        if accesses_memory {
            earliest = earliest.max(self.last_access);
        }
        earliest = earliest.max(self.free.time_for(growth).filter(|_| !is_fence).unwrap_or(end));
        let time = self.timeline.occupy(earliest, length, index);
        if accesses_memory {
            self.last_access = time;
        }
        if is_fence {
            self.floor = self.timeline.end;
        }
        group.iter().for_each(|&id| self.issue(mir, id, time, time + length));
    }

    /// The first time from `earliest` on that suits an instruction's operands.
    #[inline]
    fn operands_allow(&self, mir: &Mir<'_>, inst: &Inst, mut earliest: u32, is_in_loop: bool) -> u32 {
        let state = |reg: &Reg| &self.registers[reg.interleaved_index()];
        earliest = mir.regs[inst.uses()].iter().fold(earliest, |time, reg| time.max(state(reg).ready));
        // A result that may take a source's register, as a scalar counter's does, costs a copy if a read is left.
        let overwritten = match inst.tied_slot() {
            Some(slot) => inst.slot(slot),
            None if is_in_loop && inst.machine.op.info().format.is_scalar_alu() => inst.uses(),
            None => 0..0,
        };
        earliest = mir.regs[overwritten].iter().fold(earliest, |time, reg| time.max(state(reg).last_read));
        let mut scalars = 0;
        for def in &mir.regs[inst.defs()] {
            scalars += usize::from(!def.is_vector());
            if state(def).replaces != Reg::UNDEFINED {
                earliest = earliest.max(state(&state(def).replaces).last_read);
            }
        }
        match scalars {
            0 => earliest,
            1..=SCALARS_AHEAD => earliest.max(self.scalar_turns[(self.oldest_turn + scalars - 1) % SCALARS_AHEAD]),
            _ => earliest.max(self.timeline.end),
        }
    }

    /// The vector registers that an instruction takes at `time`, less those that it frees.
    #[inline]
    fn registers_needed(&self, mir: &Mir<'_>, id: InstId, time: u32) -> i32 {
        let most = mir[id].defs().len() as i32;
        if most <= self.free.unused {
            return most;
        }
        let uses = mir.uses(id).iter().zip(&self.lifetimes.dies[mir[id].uses()]);
        let read_later = uses.filter(|&(reg, &dies)| dies && self.registers[reg.interleaved_index()].last_read > time);
        self.lifetimes.growth(id) + read_later.count() as i32
    }

    /// Records what an instruction at `time` reads, frees and writes. Its group has issued at `done`.
    #[inline]
    fn issue(&mut self, mir: &Mir<'_>, id: InstId, time: u32, done: u32) {
        let inst = &mir[id];
        for at in inst.uses() {
            let state = &mut self.registers[mir.regs[at].interleaved_index()];
            if state.last_read <= time {
                (state.last_read, state.last_reader) = (time, id);
            } else if self.lifetimes.dies[at] {
                self.lifetimes.move_death(mir, mir.regs[at], id, state.last_reader);
                self.free.release(state.last_read);
            }
        }
        let growth = self.lifetimes.growth(id);
        (0..growth).for_each(|_| self.free.take(time));
        (growth..0).for_each(|_| self.free.release(time));
        let cycles = match Unit::of(inst) {
            Some(unit) => latency(unit),
            None if inst.machine.op.info().format.is_vector_alu() => RESULT_LATENCY,
            None => 0,
        };
        for def in &mir.regs[inst.defs()] {
            self.registers[def.interleaved_index()].ready = done + (cycles >> self.cycles_to_slots);
            if !def.is_vector() {
                self.scalar_turns[self.oldest_turn] = self.timeline.end;
                self.oldest_turn = (self.oldest_turn + 1) % SCALARS_AHEAD;
            }
        }
    }
}

/// A copy to or from a physical scalar register, such as an input or the result of a call.
#[inline]
fn is_fixed_copy(inst: &Inst) -> bool {
    inst.is_scalar_copy()
        && (inst.defs().is_empty() || inst.uses().is_empty() && inst.machine.src[0].is_scalar_register())
}

/// Each phi that a block feeds, and the register that it feeds it with.
fn phi_edges<'m>(mir: &'m Mir<'_>, block: usize) -> impl Iterator<Item = (Reg, Reg)> + 'm {
    let block = &mir.blocks[block];
    let phis: &[Reg] = if let Exit::Jump(target) = block.exit { &mir.blocks[target as usize].phis } else { &[] };
    phis.iter().copied().zip(block.phi_sources.iter().copied()).filter(|(_, source)| source.is_vector())
}
