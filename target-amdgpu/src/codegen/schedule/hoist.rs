//! Moves each load up, with the arithmetic that makes its address, so that its latency passes behind other work.
//!
//! A load stops at the previous load of its kind, which keeps loads in order and makes clauses of them; at a scalar
//! load, a load that it depends on or an access that it may conflict with; and where its results would not fit in the budget.

use smallvec::SmallVec;

use super::conflict;
use crate::codegen::liveness::{Lifetimes, Liveness, vectors};
use crate::codegen::mir::{Effect, InstId, Mir, Reg};
use crate::isa::Format;

/// The most instructions that a load takes along.
const LONGEST_SLICE: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Scalar,
    Lds,
    Vector,
}

impl Unit {
    #[inline]
    fn of(mir: &Mir<'_>, id: InstId) -> Option<Self> {
        let Effect::Load(_) = mir[id].effect else { return None };
        match mir[id].machine.op.info().format {
            Format::Smem => Some(Self::Scalar),
            Format::Ds => Some(Self::Lds),
            format => format.is_vector_memory().then_some(Self::Vector),
        }
    }

    /// How many instructions a load may pass: about as many as its latency hides.
    fn window(self) -> usize {
        match self {
            Self::Scalar => 16,
            Self::Lds => 32,
            Self::Vector => 96,
        }
    }
}

/// An instruction, and an upper bound on the vector registers that are live after it.
#[derive(Clone, Copy)]
struct Slot {
    id: InstId,
    pressure: u32,
}

/// Keeps `lifetimes` up to date.
pub fn hoist_loads(mir: &mut Mir<'_>, liveness: &Liveness<'_>, lifetimes: &mut Lifetimes<'_>, budget: u32) {
    let mut slots = Vec::new();
    for block in 0..mir.blocks.len() {
        if !mir.blocks[block].insts.iter().skip(1).any(|&id| matches!(mir[id].effect, Effect::Load(_))) {
            continue;
        }
        let mut pressure = (liveness.live_in.of(block).len() + mir.blocks[block].phis.len()) as u32;
        let mut changed = false;
        slots.clear();
        slots.reserve(mir.blocks[block].insts.len());
        for &id in &mir.blocks[block].insts {
            pressure = pressure.saturating_add_signed(lifetimes.growth(id));
            slots.push(Slot { id, pressure });
            if let Some(unit) = Unit::of(mir, id) {
                changed |= hoist_last(mir, &mut slots, unit, budget);
            }
        }
        if changed {
            mir.blocks[block].insts.iter_mut().zip(&slots).for_each(|(id, slot)| *id = slot.id);
            lifetimes.walk(mir, liveness, block);
        }
    }
}

/// The load and what it takes along, latest first, as indices.
struct Slice {
    members: SmallVec<[usize; LONGEST_SLICE]>,
    needed: SmallVec<[Reg; 16]>,
}

fn hoist_last(mir: &Mir<'_>, slots: &mut [Slot], unit: Unit, budget: u32) -> bool {
    let last = slots.len() - 1;
    let load = slots[last].id;
    let results = vectors(mir.defs(load)).count() as u32;
    let mut slice = Slice { members: smallvec::smallvec![last], needed: SmallVec::from_slice(mir.uses(load)) };
    let (mut at, mut destination) = (last, last);
    while at > 0 && last - at < unit.window() {
        let start = (0..at - 1).rev().find(|&before| !mir[slots[before].id].is_glued()).map_or(0, |before| before + 1);
        let group = &slots[start..at];
        let is_wanted = |def: &Reg| slice.needed.contains(def);
        let is_needed = group.iter().any(|slot| mir.defs(slot.id).iter().any(is_wanted));
        if is_needed {
            let is_movable = |slot: &Slot| mir[slot.id].effect == Effect::None && !mir[slot.id].is_pinned();
            if !group.iter().all(is_movable) || slice.members.len() + group.len() > LONGEST_SLICE {
                break;
            }
            slice.members.extend((start..at).rev());
            slice.needed.extend(group.iter().flat_map(|slot| mir.uses(slot.id)).copied());
        } else {
            // What the slice computes for others is live a little longer too.
            let extra = results + u32::from(slice.members.len() > 1);
            let stops = |slot: &Slot| {
                Unit::of(mir, slot.id).is_some_and(|other| other == unit || other == Unit::Scalar)
                    || conflict(mir[slot.id].effect, mir[load].effect)
                    || mir[slot.id].is_pinned()
                    || slot.pressure + extra > budget
            };
            if group.iter().any(stops) {
                break;
            }
            destination = start;
        }
        at = start;
    }
    slice.members.retain(|member| *member > destination);
    if destination == last {
        return false;
    }
    move_up(slots, &slice.members, destination, results);
    true
}

fn move_up(slots: &mut [Slot], members: &[usize], destination: usize, results: u32) {
    let pressure = destination.checked_sub(1).map_or(0, |before| slots[before].pressure);
    for (to, &from) in (destination..).zip(members.iter().rev()) {
        slots[to..=from].rotate_right(1);
        slots[to].pressure = pressure + results;
    }
    slots[destination + members.len()..].iter_mut().for_each(|passed| passed.pressure += results);
}
