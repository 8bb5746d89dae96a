//! Chooses what goes to memory when the register file is full, and emits the stores and reloads.
//!
//! A spilled value is stored once, where it is defined, so its slot is valid wherever the value is live.

use comber_core::analysis::Groups;

use super::bank::Slot;
use super::{Allocator, index_of};
use crate::codegen::frame::Frame;
use crate::codegen::liveness::vectors;
use crate::codegen::mir::{Effect, FIRST_SOURCE, Inst, InstId, Kind, Memory, Mir, Reg};
use crate::codegen::register_set::RegisterSet;
use crate::isa::{MachineInst, Operand};

/// The tables are built on the first spill, which most functions never reach.
#[derive(Default)]
pub struct Spills<'a> {
    /// Each block's instructions before allocation.
    pub bodies: &'a [&'a [InstId]],
    pub count: u32,
    slots: Vec<Option<Slot>>,
    use_times: Option<Groups<'a, u32>>,
    block_start_times: Vec<u32>,
}

impl Spills<'_> {
    pub fn registers(&self) -> RegisterSet {
        let register = |slot: &Option<Slot>| match slot {
            Some(Slot::Accumulator(register)) => Some(usize::from(*register)),
            _ => None,
        };
        self.slots.iter().filter_map(register).collect()
    }
}

impl<'a> Allocator<'a, '_> {
    fn use_times(&mut self) -> Groups<'a, u32> {
        let (mir, spills) = (&*self.mir, &mut self.spills);
        *spills.use_times.get_or_insert_with(|| {
            let (mut entries, mut time) = (Vec::new(), 0);
            for (block, body) in mir.blocks.iter().zip(spills.bodies) {
                spills.block_start_times.push(time);
                for uses in body.iter().map(|&id| mir.uses(id)).chain([&block.phi_sources[..]]) {
                    entries.extend(vectors(uses).map(|value| (value.index() as u32, time)));
                    time += 1;
                }
            }
            spills.block_start_times.push(time);
            Groups::new(mir.vector_count, &entries, mir.arena)
        })
    }

    /// The occupied one of `candidates` whose value is needed last. In a loop, uses on the next trip count too.
    pub(super) fn furthest_used(&mut self, candidates: RegisterSet) -> Option<usize> {
        const BEYOND_THE_LOOP: u32 = 1 << 30;
        let use_times = self.use_times();
        let start_time = |block: u32| self.spills.block_start_times[block as usize];
        let around = self.mir.blocks[self.block].in_loop.map(|id| self.mir.loops[id as usize]);
        let trip = around.map_or(0..u32::MAX, |around| start_time(around.header)..start_time(around.end));
        let distance = |value: Reg| {
            let times = use_times.of(value.index());
            let first_from = |time: u32| times.get(times.partition_point(|&it| it < time)).copied();
            match first_from(self.clock) {
                Some(next) if next < trip.end => next - self.clock,
                next => match first_from(trip.start) {
                    Some(again) if again < self.clock => (trip.end - self.clock).saturating_add(again - trip.start),
                    _ => next.map_or(u32::MAX, |next| BEYOND_THE_LOOP + next),
                },
            }
        };
        let held = candidates & self.permitted & self.file.occupied;
        held.iter().max_by_key(|&register| self.file.holder(register).map(distance))
    }

    pub(super) fn spill(&mut self, value: Reg) {
        self.file.release(value);
        self.spills.slots.resize(self.mir.vector_count, None);
        if self.spills.slots[value.index()].is_none() {
            self.spills.slots[value.index()] = Some(self.bank.new_slot(self.frame));
            self.spills.count += 1;
        }
    }

    pub(super) fn emit_reload(&mut self, register: usize, value: Reg) {
        self.note_write(register);
        let slot = self.spills.slots[value.index()].expect("a live value that has no register was spilled");
        self.emit(self.bank.reload(register, slot, self.frame));
    }

    #[cold]
    pub(super) fn store_spilled_values(&mut self) {
        for block in 0..self.mir.blocks.len() {
            self.block = block;
            let body = self.mir.take_insts(block);
            for &(value, register) in self.entries[block] {
                if self.liveness.defined_in[value.index()] as usize == block {
                    self.store_if_spilled(value, register.into());
                }
            }
            for &id in body {
                self.mir.blocks[block].insts.push(id);
                let inst = self.mir[id];
                for slot in 0..FIRST_SOURCE {
                    for (place, at) in inst.slot(slot).enumerate() {
                        if self.mir.regs[at].is_vector() {
                            self.store_if_spilled(self.mir.regs[at], first_result(&inst, slot) + place);
                        }
                    }
                }
            }
        }
    }

    fn store_if_spilled(&mut self, value: Reg, register: usize) {
        if let Some(slot) = self.spills.slots[value.index()] {
            self.emit(self.bank.store(register, slot, self.frame));
        }
    }
}

/// The first vector register of a result. A call's start at `v0`, which the instruction does not name.
fn first_result(inst: &Inst, slot: usize) -> usize {
    if inst.kind == Kind::Call { 0 } else { index_of(inst.machine.dst[slot]) }
}

/// Phis all need registers at once. Those beyond `most` in a block are passed through memory instead.
pub fn demote_excess_phis(mir: &mut Mir<'_>, frame: &mut Frame, most: usize) {
    if mir.blocks.iter().all(|block| block.phis.len() <= most) {
        return;
    }
    let predecessors = mir.predecessors();
    for block in (0..mir.blocks.len()).rev() {
        if mir.blocks[block].phis.len() <= most {
            continue;
        }
        let phis = mir.blocks[block].phis.split_off(most);
        let first_slot = frame.allocate(4 * phis.len() as u32, 4);
        let body = mir.take_insts(block);
        for (slot, &phi) in (first_slot..).step_by(4).zip(&phis) {
            push_access(mir, block, &frame.load(Operand::NONE, slot), &[&[phi]], Effect::Load(Memory::PRIVATE));
        }
        mir.blocks[block].insts.extend_from_slice(body);
        for from in predecessors.of(block).iter().map(|&from| from as usize) {
            let sources = mir.blocks[from].phi_sources.split_off(most);
            for (slot, &source) in (first_slot..).step_by(4).zip(&sources).filter(|(_, it)| it.is_vector()) {
                let (store, effect) = (frame.store(Operand::NONE, slot), Effect::Store(Memory::PRIVATE));
                push_access(mir, from, &store, &[&[], &[], &[], &[source]], effect);
            }
        }
    }
}

/// Appends a frame access whose register is virtual. M0 may be needed to reload that register, so a distant
/// slot's address goes through a virtual register here.
fn push_access(mir: &mut Mir<'_>, block: usize, insts: &[MachineInst], slots: &[&[Reg]], effect: Effect) {
    let (&access, setup) = insts.split_last().expect("an access is an instruction");
    let mut all_slots: [&[Reg]; 6] = std::array::from_fn(|slot| slots.get(slot).copied().unwrap_or_default());
    let address = [mir.new_scalars(1)];
    if let (&[setup], Some(source)) = (setup, access.src.iter().position(|&source| source == Operand::M0)) {
        let id = mir.create(setup, &[&address]);
        mir.blocks[block].insts.push(id);
        all_slots[FIRST_SOURCE + source] = &address;
    }
    let id = mir.create(access, &all_slots);
    mir[id].effect = effect;
    mir.blocks[block].insts.push(id);
}
