//! Which vector registers are live where, on the graph that lanes follow.
//!
//! Each register that crosses blocks is walked up from its uses to its definition, so the work is proportional to
//! the size of the answer.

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
        let mut distant_uses = Vec::with_capacity(if mir.blocks.len() > 1 { mir.vector_count } else { 0 });
        // A block comes after those that dominate it, so each definition is met before its uses.
        for (position, block) in (0..).zip(&mir.blocks).filter(|_| mir.blocks.len() > 1) {
            let mut visit = |defs: &[Reg], uses: &[Reg]| {
                vectors(defs).for_each(|reg| defined_in[reg.index()] = position);
                for reg in vectors(uses).filter(|reg| defined_in[reg.index()] != position) {
                    distant_uses.push((reg.index() as u32, position));
                }
            };
            visit(&block.phis, &[]);
            block.insts.iter().for_each(|&id| visit(mir.defs(id), mir.uses(id)));
            visit(&[], &block.phi_sources);
        }
        let distant_uses = Groups::new(mir.vector_count, &distant_uses, arena);

        let predecessors = mir.predecessors();
        let last_added = arena.alloc_slice_fill_copy(mir.blocks.len(), usize::MAX);
        let (mut entries, mut pending) = (Vec::with_capacity(8 * mir.blocks.len()), Vec::new());
        for (reg, &home) in defined_in.iter().enumerate() {
            let mut next = Some(distant_uses.of(reg));
            while let Some(blocks) = next {
                for &block in blocks {
                    if block != home && std::mem::replace(&mut last_added[block as usize], reg) != reg {
                        entries.push((block, Reg::vector(reg)));
                        pending.push(block);
                    }
                }
                next = pending.pop().map(|block| predecessors.of(block as usize));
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
    pub dies: &'a mut [bool],
    pub crosses_call: &'a mut [bool],
    /// The most registers live at once, for each block.
    pub pressure: &'a mut [u32],
    growth: &'a mut [i16],
    /// When the backward walk last saw each register come to life. It is live if that was in the block at hand.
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
            live_since: mir.arena.alloc_slice_fill_copy(mir.vector_count, 0),
            clock: 0,
        };
        (0..mir.blocks.len()).for_each(|block| lifetimes.walk(mir, liveness, block));
        lifetimes
    }

    /// Works one block out. It may be walked again in a new order, if nothing has moved across a call.
    pub fn walk(&mut self, mir: &Mir<'_>, liveness: &Liveness<'_>, position: usize) {
        let (block, live_since, start) = (&mir.blocks[position], &mut *self.live_since, self.clock + 1);
        let (mut count, mut now, mut last_call) = (0, start, 0);
        liveness.live_out(mir, position).for_each(|reg| {
            count += u32::from(std::mem::replace(&mut live_since[reg.index()], start) < start);
        });
        let mut peak = count;
        for &id in block.insts.iter().rev() {
            let (inst, after) = (&mir[id], count);
            let mut unused = 0;
            now += 1;
            for (reg, dies) in mir.regs[inst.defs()].iter().zip(&mut self.dies[inst.defs()]) {
                if reg.is_vector() {
                    let since = live_since[reg.index()];
                    *dies = since < start;
                    if *dies {
                        unused += 1
                    } else {
                        count -= 1
                    }
                    if !*dies && since < last_call {
                        self.crosses_call[reg.index()] = true;
                    }
                }
            }
            if inst.kind == Kind::Call {
                last_call = now;
            }
            for (reg, dies) in mir.regs[inst.uses()].iter().zip(&mut self.dies[inst.uses()]) {
                if reg.is_vector() {
                    let since = &mut live_since[reg.index()];
                    if *since < start {
                        *since = now;
                        count += 1;
                    }
                    *dies = *since == now;
                }
            }
            self.growth[id.0 as usize] = after.wrapping_sub(count) as i16;
            peak = peak.max(after + unused).max(count);
        }
        for reg in liveness.live_in.of(position).iter().chain(&block.phis).take_while(|_| last_call != 0) {
            self.crosses_call[reg.index()] |= live_since[reg.index()] < last_call;
        }
        (self.pressure[position], self.clock) = (peak, now);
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
