//! Which vector registers are live where, on the graph that lanes follow.
//!
//! Each register that crosses blocks is walked up from its uses to its definition, so the work is proportional to
//! the size of the answer.

use std::hint::select_unpredictable;

use comber_core::analysis::Groups;

use super::mir::{InstId, Kind, Mir, Reg};

pub struct Liveness<'a> {
    /// For each block, the registers live on entry, its phis aside.
    pub live_in: Groups<'a, Reg>,
    pub predecessors: Groups<'a, u32>,
    /// For each register, its block.
    pub defined_in: &'a [u32],
}

/// Where each register is defined, and a linked list of the other blocks that use it.
struct Occurrences<'a> {
    /// This table and the next end in a spare entry, which scalar registers share.
    defined_in: &'a mut [u32],
    latest_use: &'a mut [u32],
    /// A block, and the index of the use before it. The first entry stands for none.
    distant_uses: Vec<(u32, u32)>,
}

impl<'a> Occurrences<'a> {
    fn new(mir: &Mir<'a>) -> Self {
        let [defined_in, latest_use] = [(); 2].map(|()| mir.arena.alloc_slice_fill_copy(mir.vector_count + 1, 0));
        let mut this = Self { defined_in, latest_use, distant_uses: Vec::with_capacity(mir.vector_count / 2 + 1) };
        this.distant_uses.push((0, 0));
        // A block comes after those that dominate it, so each definition is met before its uses, and the entry uses
        // only what it defines.
        for (position, block) in (0..).zip(&mir.blocks).skip(1) {
            block.phis.iter().for_each(|phi| this.defined_in[phi.index()] = position);
            for inst in block.insts.iter().map(|&id| &mir[id]) {
                this.visit(&mir.regs[inst.operands()], inst.defs().len(), position);
            }
            this.visit(&block.phi_sources, 0, position);
        }
        this
    }

    /// The first `def_count` of `regs` are defined, and the others used. One loop serves both, and both banks, as
    /// telling them apart by branches costs more than the work.
    #[inline]
    fn visit(&mut self, regs: &[Reg], def_count: usize, block: u32) {
        let spare = self.defined_in.len() - 1;
        self.defined_in[spare] = block;
        for (place, reg) in regs.iter().enumerate() {
            let index = reg.vector_index_or(spare);
            let home = select_unpredictable(place < def_count, block, self.defined_in[index]);
            self.defined_in[index] = home;
            if home != block {
                let before = std::mem::replace(&mut self.latest_use[index], self.distant_uses.len() as u32);
                self.distant_uses.push((block, before));
            }
        }
    }
}

impl<'a> Liveness<'a> {
    pub fn new(mir: &Mir<'a>) -> Self {
        let Occurrences { defined_in, latest_use, distant_uses } = Occurrences::new(mir);
        let predecessors = mir.predecessors();
        let last_added = mir.arena.alloc_slice_fill_copy(mir.blocks.len(), usize::MAX);
        let (mut entries, mut pending) = (Vec::with_capacity(8 * mir.blocks.len()), Vec::new());
        for (reg, mut link) in latest_use.iter().copied().enumerate() {
            while link != 0 {
                let (used_in, before) = distant_uses[link as usize];
                let (home, mut next) = (defined_in[reg], Some(std::slice::from_ref(&used_in)));
                while let Some(blocks) = next {
                    for &block in blocks {
                        if block != home && std::mem::replace(&mut last_added[block as usize], reg) != reg {
                            entries.push((block, Reg::vector(reg)));
                            pending.push(block);
                        }
                    }
                    next = pending.pop().map(|block| predecessors.of(block as usize));
                }
                link = before;
            }
        }
        Self { live_in: Groups::new(mir.blocks.len(), &entries, mir.arena), predecessors, defined_in }
    }

    /// How many registers are live on entry to a block, with its phis.
    pub fn count_on_entry(&self, mir: &Mir<'_>, block: usize) -> u32 {
        (self.live_in.of(block).len() + mir.blocks[block].phis.len()) as u32
    }

    /// The registers live at a block's end; one may come more than once.
    pub fn live_out<'s>(&'s self, mir: &'s Mir<'_>, block: usize) -> impl Iterator<Item = Reg> + 's {
        let block = &mir.blocks[block];
        let live_in = block.exit.targets().iter().flat_map(|&target| self.live_in.of(target as usize));
        vectors(live_in.chain(&block.phi_sources))
    }
}

pub fn vectors<'r>(regs: impl IntoIterator<Item = &'r Reg>) -> impl Iterator<Item = Reg> {
    regs.into_iter().copied().filter(|reg| reg.is_vector())
}

/// Where in its block each vector register dies, and how many are live at once.
pub struct Lifetimes<'a> {
    /// For each entry of `Mir::regs`: the register is dead after that instruction.
    pub dies: &'a mut [bool],
    pub crosses_call: &'a mut [bool],
    /// The most registers live at once, for each block.
    pub pressure: &'a mut [u32],
    growth: &'a mut [i16],
    /// When the backward walk last saw each register come to life. It is live if that was in the block at hand.
    /// Scalar registers share a last entry, which makes them seem live for ever, so no branch tells the banks apart.
    live_since: &'a mut [u32],
    clock: u32,
}

impl<'a> Lifetimes<'a> {
    pub fn new(mir: &Mir<'a>, liveness: &Liveness<'_>) -> Self {
        let mut lifetimes = Self {
            dies: mir.arena.alloc_slice_fill_copy(mir.regs.len(), false),
            crosses_call: mir.arena.alloc_slice_fill_copy(mir.vector_count, false),
            pressure: mir.arena.alloc_slice_fill_copy(mir.blocks.len(), 0),
            growth: mir.arena.alloc_slice_fill_copy(mir.insts.len(), 0),
            live_since: mir.arena.alloc_slice_fill_copy(mir.vector_count + 1, 0),
            clock: 0,
        };
        lifetimes.live_since[mir.vector_count] = u32::MAX;
        (0..mir.blocks.len()).for_each(|block| lifetimes.walk(mir, liveness, block));
        lifetimes
    }

    fn walk(&mut self, mir: &Mir<'_>, liveness: &Liveness<'_>, position: usize) {
        let (block, live_since, start) = (&mir.blocks[position], &mut *self.live_since, self.clock + 1);
        let (mut count, mut now, mut last_call) = (0, start, 0);
        liveness.live_out(mir, position).for_each(|reg| {
            count += u32::from(std::mem::replace(&mut live_since[reg.index()], start) < start);
        });
        let (mut peak, spare) = (count, live_since.len() - 1);
        let (regs, all_dies) = (&mir.regs[..], &mut *self.dies);
        for &id in block.insts.iter().rev() {
            let (inst, after) = (&mir[id], count);
            let mut unused = 0;
            now += 1;
            for (reg, dies) in regs[inst.defs()].iter().zip(&mut all_dies[inst.defs()]) {
                let since = live_since[reg.vector_index_or(spare)];
                *dies = since < start;
                unused += u32::from(*dies);
                count -= u32::from(reg.is_vector() & !*dies);
                if since < last_call && !*dies {
                    self.crosses_call[reg.index()] = true;
                }
            }
            if inst.kind == Kind::Call {
                last_call = now;
            }
            for (reg, dies) in regs[inst.uses()].iter().zip(&mut all_dies[inst.uses()]) {
                let since = &mut live_since[reg.vector_index_or(spare)];
                let is_last_use = *since < start;
                *since = select_unpredictable(is_last_use, now, *since);
                count += u32::from(is_last_use);
                *dies = *since == now;
            }
            self.growth[id.0 as usize] = after.wrapping_sub(count) as i16;
            peak = peak.max(after + unused).max(count);
        }
        for reg in liveness.live_in.of(position).iter().chain(&block.phis).take_while(|_| last_call != 0) {
            self.crosses_call[reg.index()] |= live_since[reg.index()] < last_call;
        }
        (self.pressure[position], self.clock) = (peak, now);
    }

    /// Records that `to` now reads a register last, because `from` has moved above it.
    pub fn move_death(&mut self, mir: &Mir<'_>, reg: Reg, from: InstId, to: InstId) {
        for (id, dies) in [(from, false), (to, true)] {
            mir[id].uses().filter(|&at| mir.regs[at] == reg).for_each(|at| self.dies[at] = dies);
            self.growth[id.0 as usize] += if dies { -1 } else { 1 };
        }
    }

    pub fn peak(&self) -> u32 {
        self.pressure.iter().copied().max().unwrap_or(0)
    }

    /// How many more vector registers are live after an instruction than before it.
    #[inline]
    pub fn growth(&self, id: InstId) -> i32 {
        self.growth[id.0 as usize].into()
    }
}
