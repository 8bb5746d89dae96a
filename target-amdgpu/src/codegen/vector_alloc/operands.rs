//! Gives one instruction's vector operands their registers.
//!
//! Most instructions find their sources in place and a register free for their result, and so need no locks.

use std::ops::Range;

use comber_core::{Error, Position, Result};

use super::{Allocator, index_of};
use crate::codegen::mir::{Constraints, Effect, FIRST_SOURCE, InstId, SLOTS, TIED_SOURCE};
use crate::codegen::register_set::RegisterSet;
use crate::isa::{Op, Operand};

/// Which of a source's values are copied, because the result takes their registers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Copied {
    None,
    ThoseThatLiveOn,
    All,
}

impl Allocator<'_, '_> {
    #[inline]
    pub(super) fn allocate_operands(&mut self, id: InstId) -> Result<()> {
        let inst = &self.mir[id];
        let (uses, result) = (inst.uses(), inst.slot(0));
        if inst.constraints.intersects(Constraints::TIED | Constraints::EARLY_CLOBBER) || !self.name_sources(id) {
            return self.allocate_with_locks(id);
        }
        self.retire_dead(uses);
        if result.is_empty() || !self.mir.regs[result.start].is_vector() {
            return Ok(());
        }
        let start = match self.choose_result(id, !self.file.occupied) {
            Some(start) => start,
            None => self.clear_result_beside_sources(id)?,
        };
        self.define_result(id, result, start);
        Ok(())
    }

    #[inline]
    fn define_result(&mut self, id: InstId, result: Range<usize>, start: usize) {
        self.mir[id].machine.dst[0] = self.bank.operand(start);
        if matches!(self.mir[id].effect, Effect::Load(_)) {
            (start..).zip(result.clone()).for_each(|(to, at)| self.loads[to] = (self.mir.regs[at], self.clock));
        }
        self.define_run(result, start);
    }

    /// Writes the sources' registers into an instruction. Fails if any must be moved or reloaded first.
    #[inline]
    fn name_sources(&mut self, id: InstId) -> bool {
        let (inst, regs) = (&mut self.mir.insts[id.0 as usize], &self.mir.regs[..]);
        for (slot, range) in inst.filled_slots().sources() {
            let [first, others @ ..] = &regs[range] else { continue };
            if !first.is_vector() {
                continue;
            }
            let Some(start) = self.file.location(*first) else { return false };
            let follows = |(register, &other)| self.file.location(other) == Some(register);
            if !(others.is_empty() || start & (self.tuple_align - 1) == 0 && (start + 1..).zip(others).all(follows)) {
                return false;
            }
            inst.machine.src[slot - FIRST_SOURCE] = self.bank.operand(start);
        }
        true
    }

    /// The general case, in which each source is locked in its place while values move around it.
    #[inline(never)]
    fn allocate_with_locks(&mut self, id: InstId) -> Result<()> {
        let inst = self.mir[id];
        let tied = inst.tied_slot();
        // Wide operands come first, while there is most room to put them together.
        let narrow = inst.filled_slots().sources().filter(|(_, range)| range.len() == 1);
        for (slot, range) in inst.wide_slots().sources().chain(narrow) {
            if self.mir.regs[range.start].is_vector() {
                let copied = if tied == Some(slot) { self.copies_for_tie(id, slot) } else { Copied::None };
                let start = self.gather(range, copied)?;
                *self.mir[id].operand(slot) = self.bank.operand(start);
            }
        }
        self.retire_dead(inst.uses());
        let result = inst.slot(0);
        if !result.is_empty() && self.mir.regs[result.start].is_vector() {
            let start = match tied {
                Some(slot) => index_of(*self.mir[id].operand(slot)),
                None => self.room_for_result(id)?,
            };
            if tied == Some(TIED_SOURCE) {
                *self.mir[id].operand(TIED_SOURCE) = Operand::NONE;
            }
            self.define_result(id, result, start);
        }
        self.file.locked = RegisterSet::EMPTY;
        Ok(())
    }

    #[inline]
    pub(super) fn retire_dead(&mut self, uses: Range<usize>) {
        for at in uses {
            if self.lifetimes.dies[at] {
                self.retire(self.mir.regs[at]);
            }
        }
    }

    #[inline]
    pub(super) fn define_run(&mut self, range: Range<usize>, start: usize) {
        for (register, at) in (start..).zip(range) {
            self.define(self.mir.regs[at], register);
            self.note_write(register);
            if self.lifetimes.dies[at] {
                self.retire(self.mir.regs[at]);
            }
        }
    }

    /// Where tuples must be aligned, an argument or a result that arrives out of line moves once, not at each use.
    pub(super) fn align_received_tuples(&mut self) -> Result<()> {
        let misaligned = self.file.occupied & !self.file.occupied.aligned(self.tuple_align);
        for register in misaligned.iter() {
            let Some(tuple) = self.file.holder(register).and_then(|value| self.hints.tuple_led_by(value)) else {
                continue;
            };
            let is_here = |(register, at): (usize, usize)| {
                let value = self.mir.regs[at];
                self.file.location(value) == Some(register) && !self.lifetimes.crosses_call[value.index()]
            };
            if (register..).zip(tuple.clone()).all(is_here) {
                self.gather(tuple, Copied::None)?;
                self.file.locked = RegisterSet::EMPTY;
            }
        }
        Ok(())
    }

    /// A result that is written early must not reach a value that another source reads too.
    fn copies_for_tie(&self, id: InstId, tied: usize) -> Copied {
        let is_shared =
            |slot| slot != tied && self.mir.slot(id, slot).iter().any(|it| self.mir.slot(id, tied).contains(it));
        let is_early = self.mir[id].constraints.contains(Constraints::EARLY_CLOBBER);
        if is_early && (FIRST_SOURCE..SLOTS).any(is_shared) { Copied::All } else { Copied::ThoseThatLiveOn }
    }

    /// Makes a source's values contiguous, and locks them there.
    fn gather(&mut self, range: Range<usize>, copied: Copied) -> Result<usize> {
        if let Some(start) = self.file.location(self.mir.regs[range.start])
            && (range.len() == 1 || start.is_multiple_of(self.tuple_align))
            && (start..).zip(range.clone()).all(|(register, at)| self.can_stay(at, register, copied))
        {
            (start..start + range.len()).for_each(|register| self.file.locked.insert(register));
            return Ok(start);
        }
        let start = self.cheapest_window(range.len(), self.file.locked, |this, place, register| {
            this.can_stay(range.start + place, register, copied)
        })?;
        let was_locked = self.file.locked;
        (start..start + range.len()).for_each(|register| self.file.locked.insert(register));
        for (register, at) in (start..).zip(range.clone()) {
            if !self.can_stay(at, register, copied) {
                self.vacate(register);
            }
        }
        for (register, at) in (start..).zip(range.clone()) {
            let value = self.mir.regs[at];
            let from = self.file.location(value);
            match from {
                Some(from) if from == register => continue,
                Some(from) => self.emit_move(register, from),
                None => self.emit_reload(register, value),
            }
            // A value from another block stays put, as it would otherwise have to be moved back.
            let is_local = self.lifetimes.dies[at] || self.liveness.defined_in[value.index()] as usize == self.block;
            let is_pinned = |from| was_locked.contains(from) || (start..start + range.len()).contains(&from);
            if !self.is_copied(at, copied) && from.is_none_or(|from| is_local && !is_pinned(from)) {
                self.file.release(value);
                self.file.assign(value, register);
            }
        }
        Ok(start)
    }

    #[inline]
    fn can_stay(&self, at: usize, register: usize, copied: Copied) -> bool {
        self.file.location(self.mir.regs[at]) == Some(register) && !self.is_copied(at, copied)
    }

    #[inline]
    fn is_copied(&self, at: usize, copied: Copied) -> bool {
        copied == Copied::All || copied == Copied::ThoseThatLiveOn && !self.lifetimes.dies[at]
    }

    /// The best of the `free` runs of registers for an instruction's result.
    #[inline]
    fn choose_result(&self, id: InstId, free: RegisterSet) -> Option<usize> {
        let inst = &self.mir[id];
        // Accumulating in place allows the short encoding, and keeps a sum in the registers of its phi.
        let addend = inst.machine.src[2];
        let is_fma = matches!(inst.machine.op, Op::v_fma_f32 | Op::v_fma_f16 | Op::v_fma_f64 | Op::v_pk_fma_f32);
        let accumulates = is_fma && addend.is_vgpr();
        let parts = self.mir.slot(id, 0);
        if let (&[only], false) = (parts, accumulates)
            && let Some(register) = self.choose_unhinted(only, free)
        {
            return Some(register);
        }
        self.choose(parts, free, accumulates.then(|| index_of(addend)))
    }

    /// Needs the sources locked.
    #[inline(never)]
    fn room_for_result(&mut self, id: InstId) -> Result<usize> {
        let is_early = self.mir[id].constraints.contains(Constraints::EARLY_CLOBBER);
        let barred = if is_early { self.file.locked } else { self.file.locked & self.file.occupied };
        if let Some(start) = self.choose_result(id, !(self.file.occupied | barred)) {
            return Ok(start);
        }
        let length = self.mir[id].slot(0).len();
        let start = self.cheapest_window(length, barred, |_, _, _| false)?;
        (start..start + length).for_each(|register| self.file.locked.insert(register));
        (start..start + length).for_each(|register| self.vacate(register));
        Ok(start)
    }

    /// Makes room for the result of an instruction whose sources are named, but not locked.
    #[cold]
    fn clear_result_beside_sources(&mut self, id: InstId) -> Result<usize> {
        let inst = &self.mir[id];
        for (slot, range) in inst.filled_slots().sources().filter(|(_, range)| self.mir.regs[range.start].is_vector()) {
            let start = index_of(inst.machine.src[slot - FIRST_SOURCE]);
            (start..start + range.len()).for_each(|register| self.file.locked.insert(register));
        }
        let start = self.room_for_result(id);
        self.file.locked = RegisterSet::EMPTY;
        start
    }

    /// The run of registers that takes the fewest moves and waits to fill. It uses `barred` ones only as they are.
    pub(super) fn cheapest_window(
        &mut self,
        length: usize,
        barred: RegisterSet,
        is_in_place: impl Fn(&Self, usize, usize) -> bool,
    ) -> Result<usize> {
        const MOVE: u32 = 4;
        let available = !(self.file.occupied | barred);
        while self.budget != self.permitted && (self.budget & available).iter().nth(length - 1).is_none() {
            self.widen_budget();
        }
        if length == 1 {
            let start = (self.budget & available).first().or_else(|| self.furthest_used(!barred));
            return start.ok_or_else(|| self.out_of_registers());
        }
        loop {
            let cost = |place: usize, register: usize| match () {
                _ if is_in_place(self, place, register) => Some(0),
                _ if barred.contains(register) => None,
                _ if self.file.occupied.contains(register) => Some(2 * MOVE + 2),
                _ => Some(MOVE + u32::from(self.file.promised.contains(register))),
            };
            let total = |start: usize| {
                let moves = (0..length).map(|place| cost(place, start + place)).sum::<Option<u32>>()?;
                let displaced = (0..length).filter(|&place| !is_in_place(self, place, start + place));
                Some(moves + displaced.map(|place| self.wait_to_move(start + place)).max().unwrap_or(0))
            };
            match self.starts(self.budget, length).iter().filter_map(|start| Some((total(start)?, start))).min() {
                Some((_, start)) => return Ok(start),
                None if self.budget == self.permitted => return Err(self.out_of_registers()),
                None => self.widen_budget(),
            }
        }
    }

    /// A move waits for the load of its source and all before it, so the later that was issued, the more it costs.
    fn wait_to_move(&self, register: usize) -> u32 {
        const INSTRUCTIONS_IN_FLIGHT: u32 = 128;
        let (value, issued) = self.loads[register];
        let is_loaded = self.file.holder(register) == Some(value);
        if is_loaded { INSTRUCTIONS_IN_FLIGHT.saturating_sub(self.clock - issued) } else { 0 }
    }

    /// One more register costs a wave, and then all that the lower occupancy allows are free.
    fn widen_budget(&mut self) {
        let pool = if self.preferred & !self.budget == RegisterSet::EMPTY { self.permitted } else { self.preferred };
        let (target, next) = (&self.frame.target, (pool & !self.budget).first().unwrap_or(0) as u32);
        let end = target.vgprs_for_waves(target.waves_for_vgprs(next + 1)).max(next + 1);
        self.budget = self.budget | pool & RegisterSet::below(end as usize);
    }

    fn out_of_registers(&self) -> Error {
        let permitted = self.permitted.len();
        Error::new(Position::NONE, format!("an instruction needs more than the {permitted} vector registers allowed"))
    }

    /// Moves the value of a locked register, if any, to a free one. With none free, the least urgent value spills.
    pub(super) fn vacate(&mut self, register: usize) {
        let Some(value) = self.file.holder(register) else { return };
        let free = self.permitted & !(self.file.occupied | self.file.locked);
        let mut candidates = !self.file.locked;
        candidates.insert(register);
        let unpromised = (free & self.budget & !self.file.promised).first();
        let to = unpromised.or((free & self.preferred).first()).or(free.first());
        let to = to.or_else(|| self.furthest_used(candidates)).unwrap_or(register);
        if let Some(victim) = self.file.holder(to) {
            self.spill(victim);
        }
        if to != register {
            self.emit_move(to, register);
            self.file.release(value);
            self.file.assign(value, to);
        }
    }
}
