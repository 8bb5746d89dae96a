//! Which vector registers are live where, on the graph that lanes follow.
//!
//! Each register that crosses blocks is walked up from its uses to its definition, so the work is proportional to
//! the size of the answer.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::Groups;

use super::mir::{InstId, Kind, Mir, Reg};

pub struct Liveness<'a> {
    /// For each block, the registers live on entry, its phis aside.
    pub live_in: Groups<'a, Reg>,
    pub predecessors: Groups<'a, u32>,
    pub defined_in: &'a [u32],
}

impl<'a> Liveness<'a> {
    pub fn new(mir: &Mir<'a>) -> Self {
        let arena = mir.arena;
        let defined_in = arena.alloc_slice_fill_copy(mir.vector_count, 0);
        let mut distant_uses = BumpVec::new_in(arena);
        for (position, block) in (0..).zip(&mir.blocks).filter(|_| mir.blocks.len() > 1) {
            let defs = block.insts.iter().flat_map(|&id| mir.defs(id));
            vectors(block.phis.iter().chain(defs)).for_each(|reg| defined_in[reg.index()] = position);
            let uses = block.insts.iter().flat_map(|&id| mir.uses(id));
            for reg in vectors(uses.chain(&block.phi_sources)).filter(|reg| defined_in[reg.index()] != position) {
                distant_uses.push((reg.index() as u32, position));
            }
        }
        distant_uses.sort_unstable();

        let predecessors = mir.predecessors();
        let last_added = arena.alloc_slice_fill_copy(mir.blocks.len(), u32::MAX);
        let (mut entries, mut pending) = (Vec::new(), BumpVec::new_in(arena));
        for &(reg, used_in) in &distant_uses {
            pending.push(used_in);
            while let Some(block) = pending.pop() {
                if block != defined_in[reg as usize] && std::mem::replace(&mut last_added[block as usize], reg) != reg {
                    entries.push((block, Reg::vector(reg as usize)));
                    pending.extend_from_slice(predecessors.of(block as usize));
                }
            }
        }
        Self { live_in: Groups::new(mir.blocks.len(), &entries, arena), predecessors, defined_in }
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
    pub dies: &'a [bool],
    pub crosses_call: &'a [bool],
    /// The most registers live at once, for each block.
    pub pressure: &'a [u32],
}

impl<'a> Lifetimes<'a> {
    pub fn new(mir: &Mir<'a>, liveness: &Liveness<'_>) -> Self {
        let dies = mir.arena.alloc_slice_fill_copy(mir.regs.len(), false);
        let crosses_call = mir.arena.alloc_slice_fill_copy(mir.vector_count, false);
        let pressure = mir.arena.alloc_slice_fill_copy(mir.blocks.len(), 0);
        // The block in which each register is live as the walk stands, and the calls passed when it came to life.
        let live = mir.arena.alloc_slice_fill_copy(mir.vector_count, (usize::MAX, 0));
        for (position, block) in mir.blocks.iter().enumerate() {
            let (mut count, mut calls) = (0, 0);
            for reg in liveness.live_out(mir, position) {
                count += u32::from(std::mem::replace(&mut live[reg.index()], (position, 0)).0 != position);
            }
            let mut peak = count;
            for &id in block.insts.iter().rev() {
                let inst = &mir[id];
                let before = count;
                let mut unused = 0;
                for at in inst.defs().filter(|&at| mir.regs[at].is_vector()) {
                    let (live_in, since) = live[mir.regs[at].index()];
                    dies[at] = live_in != position;
                    crosses_call[mir.regs[at].index()] |= !dies[at] && since != calls;
                    if dies[at] { unused += 1 } else { count -= 1 }
                }
                calls += u32::from(inst.kind == Kind::Call);
                for at in inst.uses().filter(|&at| mir.regs[at].is_vector()) {
                    dies[at] = live[mir.regs[at].index()].0 != position;
                }
                for reg in vectors(mir.uses(id)) {
                    if live[reg.index()].0 != position {
                        live[reg.index()] = (position, calls);
                        count += 1;
                    }
                }
                peak = peak.max(before + unused).max(count);
            }
            for reg in liveness.live_in.of(position).iter().chain(&block.phis) {
                crosses_call[reg.index()] |= live[reg.index()].1 != calls;
            }
            pressure[position] = peak;
        }
        Self { dies, crosses_call, pressure }
    }

    pub fn peak(&self) -> u32 {
        self.pressure.iter().copied().max().unwrap_or(0)
    }

    /// How many more vector registers are live after an instruction than before it.
    pub fn growth(&self, mir: &Mir<'_>, id: InstId) -> i32 {
        let (defs, uses) = (mir[id].defs(), mir[id].uses());
        let born = defs.filter(|&at| mir.regs[at].is_vector() && !self.dies[at]).count();
        let freed =
            uses.clone().filter(|&at| self.dies[at] && !mir.regs[uses.start..at].contains(&mir.regs[at])).count();
        born as i32 - freed as i32
    }
}
