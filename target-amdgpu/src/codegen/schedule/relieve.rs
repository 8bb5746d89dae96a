//! Reorders a block so that each value is computed just before it is needed.
//!
//! Scalarised vector code does one operation on every element before it starts the next, which keeps all the elements
//! live. A depth-first walk from each result that must be kept finishes one element at a time instead, and an
//! instruction that frees more registers than it takes runs as soon as it can. The new order is kept if it is better.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::Groups;
use smallvec::SmallVec;

use crate::codegen::liveness::{Lifetimes, Liveness, vectors};
use crate::codegen::mir::{Effect, InstId, Memory, Mir, Reg};
use crate::isa::Op;

const NONE: u32 = u32::MAX;

pub fn relieve_pressure<'a>(
    mir: &mut Mir<'a>,
    liveness: &Liveness<'_>,
    lifetimes: &Lifetimes<'_>,
    budget: u32,
) -> bool {
    if lifetimes.peak() <= budget {
        return false;
    }
    let arena = mir.arena;
    let mut tables = Tables {
        last_writers: [mir.scalar_count, mir.vector_count]
            .map(|count| arena.alloc_slice_fill_copy(count, (NONE, NONE))),
        remaining_uses: arena.alloc_slice_fill_copy(mir.vector_count, 0),
    };
    let mut changed = false;
    for block in (0..mir.blocks.len()).filter(|&block| lifetimes.pressure[block] > budget) {
        // The graph does not know that arithmetic reads the float mode.
        if mir.blocks[block].insts.iter().any(|&id| mir[id].machine.op == Op::s_setreg_b32) {
            continue;
        }
        let graph = Graph::new(mir, block, &mut tables);
        let (order, peak) = Walk::new(mir, liveness, block, &graph, tables.remaining_uses).run();
        if peak < lifetimes.pressure[block] {
            mir.blocks[block].insts = order;
            changed = true;
        }
    }
    changed
}

/// Tables over all registers, shared by the blocks.
struct Tables<'a> {
    /// For scalars and for vectors: the block and the unit that last wrote each.
    last_writers: [&'a mut [(u32, u32)]; 2],
    remaining_uses: &'a mut [u32],
}

/// A block's units (runs of glued instructions) and what each must follow.
struct Graph<'a> {
    insts: &'a [InstId],
    starts: BumpVec<'a, u32>,
    predecessors: Groups<'a, u32>,
    successors: Groups<'a, u32>,
    /// The units that keep their order among themselves, and pull the others in.
    roots: BumpVec<'a, u32>,
}

impl<'a> Graph<'a> {
    fn new(mir: &Mir<'a>, block: usize, tables: &mut Tables<'_>) -> Self {
        let arena = mir.arena;
        let insts: &[InstId] = arena.alloc_slice_copy(&mir.blocks[block].insts);
        let (mut starts, mut roots, mut edges) = (BumpVec::new_in(arena), BumpVec::new_in(arena), Vec::new());
        let mut ordering = MemoryOrder::default();
        for (index, &id) in insts.iter().enumerate() {
            if index == 0 || !mir[insts[index - 1]].is_glued() {
                starts.push(index as u32);
            }
            let unit = starts.len() as u32 - 1;
            let mut follow =
                |earlier: u32| edges.extend((earlier != NONE && earlier != unit).then_some((unit, earlier)));
            let writers = &tables.last_writers;
            let writer =
                |reg: Reg| Some(writers[usize::from(reg.is_vector())][reg.index()]).filter(|it| it.0 == block as u32);
            mir.uses(id).iter().filter_map(|&reg| writer(reg)).for_each(|(_, earlier)| follow(earlier));
            let effect = if mir[id].is_pinned() { Effect::Barrier } else { mir[id].effect };
            ordering.add(unit, effect, mir[id].effect == Effect::Barrier, &mut follow);
            if matches!(effect, Effect::Store(_) | Effect::Barrier) {
                roots.push(unit);
            }
            for &reg in mir.defs(id) {
                tables.last_writers[usize::from(reg.is_vector())][reg.index()] = (block as u32, unit);
            }
        }
        let reversed: Vec<_> = edges.iter().map(|&(unit, earlier)| (earlier, unit)).collect();
        let [predecessors, successors] = [&edges, &reversed].map(|edges| Groups::new(starts.len(), edges, arena));
        starts.push(insts.len() as u32);
        Self { insts, starts, predecessors, successors, roots }
    }

    fn unit(&self, unit: u32) -> &'a [InstId] {
        &self.insts[self.starts[unit as usize] as usize..self.starts[unit as usize + 1] as usize]
    }
}

/// The memory accesses that a new one may have to follow.
struct MemoryOrder {
    last_barrier: u32,
    /// The last store to each kind of memory, and the loads since.
    stores: [u32; 3],
    loads: [Vec<u32>; 3],
}

impl Default for MemoryOrder {
    fn default() -> Self {
        Self { last_barrier: NONE, stores: [NONE; 3], loads: Default::default() }
    }
}

impl MemoryOrder {
    fn add(&mut self, unit: u32, effect: Effect, orders_memory: bool, follow: &mut impl FnMut(u32)) {
        let (memory, writes) = match effect {
            Effect::None => return,
            Effect::Load(memory) => (memory, false),
            Effect::Store(memory) => (memory, true),
            Effect::Barrier => (if orders_memory { Memory::all() } else { Memory::empty() }, true),
        };
        follow(self.last_barrier);
        if effect == Effect::Barrier {
            self.last_barrier = unit;
        }
        for kind in (0..3).filter(|kind| memory.bits() >> kind & 1 != 0) {
            follow(self.stores[kind]);
            if writes {
                self.loads[kind].drain(..).for_each(&mut *follow);
                self.stores[kind] = unit;
            } else {
                self.loads[kind].push(unit);
            }
        }
    }
}

struct Walk<'a, 'w> {
    mir: &'w Mir<'a>,
    graph: &'w Graph<'a>,
    remaining_uses: &'w mut [u32],
    /// For each unit, how many of its predecessors are yet to be placed; `NONE` once it is placed itself.
    waiting: Vec<u32>,
    order: BumpVec<'a, InstId>,
    pressure: u32,
    peak: u32,
}

impl<'a, 'w> Walk<'a, 'w> {
    fn new(
        mir: &'w Mir<'a>,
        liveness: &Liveness<'_>,
        block: usize,
        graph: &'w Graph<'a>,
        remaining_uses: &'w mut [u32],
    ) -> Self {
        let used = || graph.insts.iter().flat_map(|&id| vectors(mir.uses(id))).chain(liveness.live_out(mir, block));
        used().for_each(|reg| remaining_uses[reg.index()] = 0);
        used().for_each(|reg| remaining_uses[reg.index()] += 1);
        let pressure = liveness.count_on_entry(mir, block);
        let waiting = (0..graph.starts.len() - 1).map(|unit| graph.predecessors.of(unit).len() as u32).collect();
        let order = BumpVec::with_capacity_in(graph.insts.len(), mir.arena);
        Self { mir, graph, remaining_uses, waiting, order, pressure, peak: pressure }
    }

    fn run(mut self) -> (BumpVec<'a, InstId>, u32) {
        let graph = self.graph;
        let is_sink = |&unit: &u32| graph.successors.of(unit as usize).is_empty();
        let mut goals: Vec<u32> =
            graph.roots.iter().copied().chain((0..self.waiting.len() as u32).filter(is_sink)).collect();
        goals.sort_unstable();
        let mut path = Vec::new();
        for goal in goals {
            path.push((goal, graph.predecessors.of(goal as usize)));
            while let Some(&(unit, rest)) = path.last() {
                match self.next_predecessor(rest).filter(|_| self.waiting[unit as usize] != NONE) {
                    Some((next, rest)) => {
                        path.last_mut().expect("the path is not empty").1 = rest;
                        path.push((next, graph.predecessors.of(next as usize)));
                    }
                    None => {
                        self.place(unit);
                        path.pop();
                    }
                }
            }
        }
        (self.order, self.peak)
    }

    /// The predecessor to finish first, and those that may still be open after it. Of a few, the one that
    /// waits for most goes first, so that a lone load or constant is not held while the others are computed.
    fn next_predecessor(&self, mut open: &'a [u32]) -> Option<(u32, &'a [u32])> {
        const CONSIDERED: usize = 8;
        while self.waiting[*open.first()? as usize] == NONE {
            open = &open[1..];
        }
        let candidates = open.iter().take(CONSIDERED).copied().filter(|&unit| self.waiting[unit as usize] != NONE);
        Some((candidates.min_by_key(|&unit| (self.waiting[unit as usize] == 0, unit))?, open))
    }

    fn place(&mut self, unit: u32) {
        let mut ready = SmallVec::<[u32; 16]>::from_slice(&[unit]);
        while let Some(unit) = ready.pop() {
            if std::mem::replace(&mut self.waiting[unit as usize], NONE) == NONE {
                continue;
            }
            self.graph.unit(unit).iter().for_each(|&id| self.append(id));
            for &next in self.graph.successors.of(unit as usize).iter().rev() {
                self.waiting[next as usize] -= 1;
                if self.waiting[next as usize] == 0 && self.pays_for_itself(next) {
                    ready.push(next);
                }
            }
        }
    }

    fn append(&mut self, id: InstId) {
        self.order.push(id);
        for reg in vectors(self.mir.uses(id)) {
            self.remaining_uses[reg.index()] -= 1;
            self.pressure -= u32::from(self.remaining_uses[reg.index()] == 0);
        }
        self.pressure += vectors(self.mir.defs(id)).filter(|reg| self.remaining_uses[reg.index()] > 0).count() as u32;
        self.peak = self.peak.max(self.pressure);
    }

    /// Whether a unit takes no more vector registers than it frees. One that makes a scalar could use those up.
    fn pays_for_itself(&self, unit: u32) -> bool {
        let &[id] = self.graph.unit(unit) else { return false };
        let (defs, uses) = (self.mir.defs(id), self.mir.uses(id));
        let freed = vectors(uses).filter(|reg| self.remaining_uses[reg.index()] == 1).count();
        self.mir[id].effect != Effect::Barrier && defs.iter().all(|def| def.is_vector()) && freed >= defs.len().max(1)
    }
}
