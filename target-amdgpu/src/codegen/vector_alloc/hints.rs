//! Where each value would best be put, so that no move is needed later.
//!
//! Values joined by phis or tied operands form a *web*, which wants one register. A web that is part of a wide
//! operand wants to lie beside the other parts: the first of them to be placed decides for all.

use std::ops::Range;

use super::{Allocator, index_of};
use crate::codegen::liveness::vectors;
use crate::codegen::mir::{Effect, Exit, FIRST_SOURCE, Kind, Mir, Reg};
use crate::codegen::register_set::{RegisterSet, VGPR_COUNT};

#[derive(Clone, Copy, Default)]
struct Web {
    wanted: Option<u8>,
    /// The first wide operand that the web is part of: its start in `Mir::regs`, its length, and the web's place.
    tuple_start: u32,
    tuple_length: u8,
    tuple_place: u8,
    /// How many members are yet to be defined.
    undefined: u32,
}

pub struct Hints<'a> {
    roots: &'a mut [u32],
    webs: &'a mut [Web],
}

impl<'a> Hints<'a> {
    pub fn new(mir: &Mir<'a>) -> Self {
        let roots = mir.arena.alloc_slice_fill_with(mir.vector_count, |index| index as u32);
        let mut hints = Self { roots, webs: mir.arena.alloc_slice_fill_default(mir.vector_count) };
        // A value that feeds several phis on one edge, or several ties, can share its register with only one.
        const TIE: u32 = u32::MAX;
        let joined_by = mir.arena.alloc_slice_fill_copy(mir.vector_count, 0);
        let mut with_runs = Vec::with_capacity(mir.insts.len() / 8);
        for (edge, block) in (1..).zip(&mir.blocks) {
            let mut join = |results: &[Reg], sources: &[Reg], joiner: u32| {
                for (&result, &source) in results.iter().zip(sources).filter(|(_, source)| source.is_vector()) {
                    if std::mem::replace(&mut joined_by[source.index()], joiner) != joiner {
                        hints.join(result, source);
                    }
                }
            };
            if let Exit::Jump(target) = block.exit {
                join(&mir.blocks[target as usize].phis, &block.phi_sources, edge);
            }
            for &id in block.insts.iter() {
                let inst = &mir[id];
                if let Some(slot) = inst.tied_slot() {
                    join(mir.slot(id, 0), mir.slot(id, slot), TIE);
                }
                if inst.wide_slots().next().is_some() || inst.is_transfer() {
                    with_runs.push(id);
                }
            }
        }
        // A parent has a lower number, so its root is known by then.
        for index in 0..mir.vector_count {
            hints.roots[index] = hints.roots[hints.roots[index] as usize];
            hints.webs[hints.roots[index] as usize].undefined += 1;
        }
        for id in with_runs {
            let inst = &mir[id];
            let is_transfer = inst.is_transfer();
            for (slot, range) in if is_transfer { inst.filled_slots() } else { inst.wide_slots() } {
                let is_fixed = is_transfer && slot >= FIRST_SOURCE;
                // What arrives in fixed registers is listed together, but need not stay together.
                let is_received = inst.kind == Kind::Entry || is_transfer && !is_fixed;
                if is_received || range.len() + usize::from(is_fixed) < 2 || !mir.regs[range.start].is_vector() {
                    continue;
                }
                for (place, &value) in mir.regs[range.clone()].iter().enumerate() {
                    let web = hints.web(value);
                    if is_fixed {
                        web.wanted.get_or_insert((index_of(inst.machine.src[slot - FIRST_SOURCE]) + place) as u8);
                    } else if usize::from(web.tuple_length) < range.len() {
                        (web.tuple_start, web.tuple_length) = (range.start as u32, range.len() as u8);
                        web.tuple_place = place as u8;
                    }
                }
            }
        }
        hints
    }

    fn find(&mut self, mut index: u32) -> u32 {
        while self.roots[index as usize] != index {
            self.roots[index as usize] = self.roots[self.roots[index as usize] as usize];
            index = self.roots[index as usize];
        }
        index
    }

    fn join(&mut self, first: Reg, second: Reg) {
        let (first, second) = (self.find(first.index() as u32), self.find(second.index() as u32));
        self.roots[first.max(second) as usize] = first.min(second);
    }

    /// The place in `Mir::regs` of the wide operand that a value's web wants to be the first part of.
    pub fn tuple_led_by(&mut self, value: Reg) -> Option<Range<usize>> {
        let web = *self.web(value);
        let start = web.tuple_start as usize;
        (web.tuple_length > 1 && web.tuple_place == 0).then(|| start..start + usize::from(web.tuple_length))
    }

    #[inline]
    fn web_of(&self, value: Reg) -> &Web {
        &self.webs[self.roots[value.index()] as usize]
    }

    #[inline]
    fn web(&mut self, value: Reg) -> &mut Web {
        &mut self.webs[self.roots[value.index()] as usize]
    }
}

impl Allocator<'_, '_> {
    /// What [`Self::choose`] gives for most results: one register, of which no call, phi or tuple asks anything.
    #[inline]
    pub(super) fn choose_unhinted(&self, value: Reg, free: RegisterSet) -> Option<usize> {
        let web = self.hints.web_of(value);
        let is_unhinted = web.wanted.is_none() && web.tuple_length <= 1 && !self.frame.has_calls;
        is_unhinted.then(|| (free & self.budget & !(self.file.promised | self.shunned)).first())?
    }

    /// The best of the `free` runs of registers for the parts of one result. `neighbour` is a good place otherwise.
    pub(super) fn choose(&self, parts: &[Reg], mut free: RegisterSet, neighbour: Option<usize>) -> Option<usize> {
        if self.frame.has_calls && parts.iter().any(|part| self.lifetimes.crosses_call[part.index()]) {
            let preserved = free & self.preserved_by_calls & self.permitted;
            free = if self.starts(preserved, parts.len()).first().is_some() { preserved } else { free & self.budget };
        } else {
            free = free & self.budget;
        }
        let starts = self.starts(free, parts.len());
        for (place, &part) in parts.iter().enumerate() {
            let start = self.hints.web_of(part).wanted.and_then(|wanted| usize::from(wanted).checked_sub(place));
            if let Some(start) = start.filter(|&start| starts.contains(start)) {
                return Some(start);
            }
        }
        let unclaimed = free & !(self.file.promised | self.shunned);
        let web = *self.hints.web_of(parts[0]);
        if usize::from(web.tuple_length) > parts.len()
            && let Some(start) = self.room_for_tuple(web, unclaimed).map(|start| start + usize::from(web.tuple_place))
            && starts.contains(start)
        {
            return Some(start);
        }
        let first_unclaimed = || self.starts(unclaimed, parts.len()).first();
        neighbour.filter(|&it| starts.contains(it)).or_else(first_unclaimed).or(starts.first())
    }

    fn room_for_tuple(&self, web: Web, unclaimed: RegisterSet) -> Option<usize> {
        self.starts(unclaimed, web.tuple_length.into()).first()
    }

    /// Puts a newly defined value in a register, and tells its web and the other parts of its tuple.
    #[inline]
    pub(super) fn define(&mut self, value: Reg, register: usize) {
        self.file.assign(value, register);
        let web = self.hints.web(value);
        web.undefined -= 1;
        if web.wanted.is_some() {
            return;
        }
        web.wanted = Some(register as u8);
        if web.tuple_length != 0 {
            let web = *web;
            self.promise_siblings(web, register);
        }
    }

    #[inline(never)]
    fn promise_siblings(&mut self, web: Web, register: usize) {
        let start = register.checked_sub(web.tuple_place.into());
        let Some(start) = start.filter(|start| start & (self.tuple_align - 1) == 0) else { return };
        for place in 0..usize::from(web.tuple_length).min(VGPR_COUNT - start) {
            let sibling = self.hints.web(self.mir.regs[web.tuple_start as usize + place]);
            if sibling.wanted.is_none() {
                sibling.wanted = Some((start + place) as u8);
                self.file.promised.insert(start + place);
            }
        }
    }

    /// Keeps temporaries out of the registers that this block's loads want for the phis after it. The loads of
    /// another arm of the branch may still be on their way there.
    pub(super) fn promise_to_loads(&mut self) {
        if self.mir.blocks[self.block].phi_sources.is_empty() {
            return;
        }
        let loads = self.spills.bodies[self.block].iter().filter(|&&id| matches!(self.mir[id].effect, Effect::Load(_)));
        for result in loads.flat_map(|&id| vectors(self.mir.defs(id))) {
            let wanted = self.hints.web(result).wanted.map(usize::from);
            if let Some(register) = wanted.filter(|&register| !self.file.occupied.contains(register)) {
                self.file.promised.insert(register);
            }
        }
    }

    /// Makes a web want the register that its phi was given.
    pub(super) fn settle_web(&mut self, phi: Reg, register: usize) {
        self.hints.web(phi).wanted = Some(register as u8);
    }

    /// Frees a dead value's register, keeping it in mind for the rest of its web.
    #[inline]
    pub(super) fn retire(&mut self, value: Reg) {
        let Some(register) = self.file.release(value) else { return };
        let web = self.hints.web(value);
        if web.undefined > 0 && web.wanted == Some(register as u8) {
            self.file.promised.insert(register);
        }
    }
}
