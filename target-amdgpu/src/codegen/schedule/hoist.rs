//! Moves each load up, with the arithmetic that makes its address, so that its latency passes behind other work.
//!
//! A load stops at the previous load of its kind, which keeps loads in order and makes clauses of them, unless that
//! one ends a longer chain of loads than it does: so the indices of several gathers are all loaded before the first
//! is waited for. It also stops at a scalar load, a load that it depends on or an access that it may conflict with, and
//! where its results would not fit in the budget.

use smallvec::SmallVec;

use super::{Unit, conflict};
use crate::codegen::liveness::{Lifetimes, Liveness, vectors};
use crate::codegen::mir::{Effect, InstId, Mir, Reg};

/// The most instructions that a load takes along.
const LONGEST_SLICE: usize = 48;
/// Registers for an address while it is being made.
const ADDRESS_REGISTERS: i32 = 2;

/// How many instructions a load may pass: about as many as its latency hides.
fn window(unit: Unit) -> usize {
    match unit {
        Unit::Scalar => 16,
        Unit::Lds => 32,
        Unit::Vector => 192,
    }
}

/// An instruction, and the vector registers that are live before it.
#[derive(Clone, Copy)]
struct Slot {
    id: InstId,
    pressure: i32,
    /// Grows by one with each load on the longest chain of vector values that ends here.
    depth: u32,
}

/// What is known of a register while one load moves.
#[derive(Clone, Copy, Default)]
struct Demand {
    /// The load whose slice last read it.
    load: Option<InstId>,
    /// The member of that slice in which it dies.
    dies_in: Option<InstId>,
}

/// A register's last read changes from a member of the slice to an instruction that the slice passes.
struct Handover {
    reg: Reg,
    from: InstId,
    to: usize,
}

struct Hoister<'h, 'a> {
    lifetimes: &'h mut Lifetimes<'a>,
    budget: i32,
    slots: Vec<Slot>,
    demands: Vec<Demand>,
    /// For each vector register, the depth of the instruction that defines it.
    depths: Vec<u32>,
    /// The load and what it takes along, latest first, as indices.
    members: SmallVec<[usize; LONGEST_SLICE]>,
    handovers: SmallVec<[Handover; 8]>,
}

/// Keeps `lifetimes` up to date.
pub fn hoist_loads(mir: &mut Mir<'_>, liveness: &Liveness<'_>, lifetimes: &mut Lifetimes<'_>, budget: u32) {
    let mut hoister = Hoister {
        lifetimes,
        budget: budget as i32,
        slots: Vec::new(),
        demands: vec![Demand::default(); 2 * mir.scalar_count.max(mir.vector_count)],
        depths: vec![0; mir.vector_count],
        members: SmallVec::new(),
        handovers: SmallVec::new(),
    };
    let mut deepest = 0;
    for block in 0..mir.blocks.len() {
        let insts = &mir.blocks[block].insts;
        let Some(last_load) = insts.iter().rposition(|&id| matches!(mir[id].effect, Effect::Load(_))) else { continue };
        let mut pressure = liveness.count_on_entry(mir, block) as i32;
        let (mut changed, least_depth) = (false, deepest);
        hoister.slots.clear();
        hoister.slots.reserve(last_load + 1);
        for (index, &id) in insts[..=last_load].iter().enumerate() {
            let (unit, mut depth) = (Unit::of(&mir[id]), least_depth);
            if deepest > least_depth {
                depth = vectors(mir.uses(id)).fold(depth, |depth, reg| depth.max(hoister.depths[reg.index()]));
            }
            depth += u32::from(unit.is_some_and(|unit| unit != Unit::Scalar));
            if depth > least_depth {
                vectors(mir.defs(id)).for_each(|reg| hoister.depths[reg.index()] = depth);
                deepest = deepest.max(depth);
            }
            hoister.slots.push(Slot { id, pressure, depth });
            pressure += hoister.lifetimes.growth(id);
            let is_alone = || !mir[id].is_glued() && index > 0 && !mir[insts[index - 1]].is_glued();
            if let Some(unit) = unit.filter(|_| is_alone()) {
                changed |= hoister.hoist_last(mir, unit);
            }
        }
        if changed {
            let peak = &mut hoister.lifetimes.pressure[block];
            for (id, slot) in mir.blocks[block].insts.iter_mut().zip(&hoister.slots) {
                (*id, *peak) = (slot.id, (*peak).max(slot.pressure as u32));
            }
        }
    }
}

impl Hoister<'_, '_> {
    fn hoist_last(&mut self, mir: &Mir<'_>, unit: Unit) -> bool {
        let last = self.slots.len() - 1;
        let Slot { id: load, depth, .. } = self.slots[last];
        self.members.clear();
        self.handovers.clear();
        // How many more registers are live at the point reached, if the slice comes before it.
        let mut extra = self.take_along(mir, load, last);
        let (mut at, mut destination) = (last, last);
        while at > 0 && last - at < window(unit) + self.members.len() - 1 {
            let is_apart = |&before: &usize| !mir[self.slots[before].id].is_glued();
            let start = (0..at - 1).rev().find(is_apart).map_or(0, |before| before + 1);
            let group = &self.slots[start..at];
            let is_wanted = |def: &Reg| self.demands[def.interleaved_index()].load == Some(load);
            if group.iter().any(|slot| mir.defs(slot.id).iter().any(is_wanted)) {
                let is_movable = |slot: &Slot| mir[slot.id].effect == Effect::None && !mir[slot.id].is_pinned();
                if !group.iter().all(is_movable) || self.members.len() + group.len() > LONGEST_SLICE {
                    break;
                }
                (start..at).rev().for_each(|member| extra += self.take_along(mir, load, member));
            } else {
                let stops = |slot: &Slot| {
                    let passed = &mir[slot.id];
                    Unit::of(passed).is_some_and(|other| other == unit && slot.depth <= depth || other == Unit::Scalar)
                        || conflict(passed.effect, mir[load].effect)
                        || passed.is_pinned()
                };
                if group.iter().any(stops) {
                    break;
                }
                (start..at).rev().for_each(|passed| extra += self.pass(mir, load, passed));
                let needed = if self.members.len() > 1 { extra.max(ADDRESS_REGISTERS) } else { extra };
                if needed > 0 && self.slots[start].pressure + needed > self.budget {
                    break;
                }
                destination = start;
            }
            at = start;
        }
        if destination < last {
            self.move_up(mir, destination);
        }
        destination < last
    }

    /// Adds an instruction to the slice, and gives the registers that it adds to those live.
    #[inline]
    fn take_along(&mut self, mir: &Mir<'_>, load: InstId, index: usize) -> i32 {
        let id = self.slots[index].id;
        self.members.push(index);
        for (reg, &dies) in mir.uses(id).iter().zip(&self.lifetimes.dies[mir[id].uses()]) {
            let demand = &mut self.demands[reg.interleaved_index()];
            if demand.load != Some(load) {
                *demand = Demand { load: Some(load), dies_in: dies.then_some(id) };
            }
        }
        self.lifetimes.growth(id)
    }

    /// How many registers the slice no longer frees, once it comes before this instruction.
    #[inline]
    fn pass(&mut self, mir: &Mir<'_>, load: InstId, index: usize) -> i32 {
        let before = self.handovers.len();
        for reg in vectors(mir.uses(self.slots[index].id)) {
            let demand = &mut self.demands[reg.interleaved_index()];
            if demand.load == Some(load)
                && let Some(from) = demand.dies_in.take()
            {
                self.handovers.push(Handover { reg, from, to: index });
            }
        }
        (self.handovers.len() - before) as i32
    }

    fn move_up(&mut self, mir: &Mir<'_>, destination: usize) {
        for handover in self.handovers.iter().filter(|handover| handover.to >= destination) {
            self.lifetimes.move_death(mir, handover.reg, handover.from, self.slots[handover.to].id);
        }
        let mut pressure = self.slots[destination].pressure;
        for (to, &from) in (destination..).zip(self.members.iter().rev().filter(|&&member| member > destination)) {
            let member = self.slots[from];
            self.slots.copy_within(to..from, to + 1);
            self.slots[to] = member;
        }
        for slot in &mut self.slots[destination..] {
            slot.pressure = pressure;
            pressure += self.lifetimes.growth(slot.id);
        }
    }
}
