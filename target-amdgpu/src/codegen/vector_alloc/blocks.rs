//! Sets up the register file on entry to a block.

use comber_core::Result;

use super::Allocator;
use crate::codegen::mir::{Exit, Loop, Reg};
use crate::codegen::register_set::RegisterSet;

impl Allocator<'_, '_> {
    pub(super) fn enter_block(&mut self) -> Result<()> {
        let predecessors = self.liveness.predecessors.of(self.block);
        let block = self.block;
        let earlier = predecessors.iter().map(|&from| from as usize).filter(move |&from| from < block);
        // Code on an empty edge costs a block of its own, so such an edge has its way.
        let model = earlier.clone().max_by_key(|&from| self.is_empty_edge(from));
        self.shunned = RegisterSet::EMPTY;
        if let Some(model) = model {
            self.mark_all(self.liveness.live_in.of(self.block).iter().copied());
            if model + 1 != block {
                self.file.restore(self.exits[model]);
            }
            self.file.promised = self.file.promised & !self.file.occupied;
            for &(value, register) in self.exits[model] {
                if !self.is_marked(value) {
                    self.retire(value);
                    if self.is_empty_edge(self.block) {
                        self.shunned.insert(register.into());
                    }
                }
            }
            if let Some(entered) = self.mir.loop_headed_by(self.block) {
                self.make_room_for_loop(entered);
            }
            let has_phis = !self.mir.blocks[block].phis.is_empty();
            if has_phis {
                self.define_phis(std::iter::once(model).chain(earlier))?;
            }
            self.promise_to_loads();
            if !has_phis && self.file.occupied.len() == self.exits[model].len() {
                // Without phis values only leave, and none has.
                self.entries.push(self.exits[model]);
                return Ok(());
            }
        }
        self.entries.push(self.file.snapshot(self.mir.arena));
        Ok(())
    }

    fn is_empty_edge(&self, block: usize) -> bool {
        let follows_branch = |&from: &u32| matches!(self.mir.blocks[from as usize].exit, Exit::Branch(..));
        self.spills.bodies[block].is_empty() && self.liveness.predecessors.of(block).iter().all(follows_branch)
    }

    /// Spills before a loop what it would spill inside, and have to reload on every trip.
    fn make_room_for_loop(&mut self, entered: Loop) {
        let pressure = self.lifetimes.pressure[entered.header as usize..entered.end as usize].iter().max();
        let in_memory = self.liveness.live_in.of(self.block).len() - self.file.occupied.len();
        let room = self.permitted.len() + in_memory;
        for _ in room..pressure.map_or(0, |&pressure| pressure as usize) {
            let Some(victim) = self.furthest_used(self.permitted).and_then(|it| self.file.holder(it)) else { break };
            self.spill(victim);
        }
    }

    /// A phi takes the register that its value has in a predecessor, if that is free.
    fn define_phis(&mut self, predecessors: impl Iterator<Item = usize>) -> Result<()> {
        const MOST_PREDECESSORS_TRIED: usize = 4;
        let phis: &[Reg] = self.mir.arena.alloc_slice_copy(&self.mir.blocks[self.block].phis);
        for from in predecessors.take(MOST_PREDECESSORS_TRIED) {
            for (index, &phi) in phis.iter().enumerate() {
                let source = self.mir.blocks[from].phi_sources[index];
                if self.file.location(phi).is_none()
                    && let Some(&(_, register)) = self.exits[from].iter().find(|(value, _)| *value == source)
                    && !self.file.occupied.contains(register.into())
                    && (!self.lifetimes.crosses_call[phi.index()] || self.preserved_by_calls.contains(register.into()))
                {
                    self.define_phi(phi, register.into());
                }
            }
        }
        for &phi in phis {
            if self.file.location(phi).is_some() {
                continue;
            }
            let register = match self.choose(&[phi], !self.file.occupied, None) {
                Some(register) => register,
                None => self.cheapest_window(1, self.file.locked, |_, _, _| false)?,
            };
            if let Some(victim) = self.file.holder(register) {
                self.spill(victim);
            }
            self.define_phi(phi, register);
        }
        self.file.locked = RegisterSet::EMPTY;
        Ok(())
    }

    fn define_phi(&mut self, phi: Reg, register: usize) {
        self.define(phi, register);
        self.settle_web(phi, register);
        self.file.locked.insert(register);
    }
}
