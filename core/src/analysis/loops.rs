//! The forest of natural loops, and a block order in which each loop is contiguous.
//!
//! A cycle with several entries is no loop here; [`Loops::is_reducible`] tells whether there is one.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::{Cfg, Dominators};
use crate::Block;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopId(pub u32);

impl LoopId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub header: Block,
    pub parent: Option<LoopId>,
    /// One for an outermost loop.
    pub depth: u32,
    start: u32,
    size: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Loops<'a> {
    loops: &'a [Loop],
    innermost: &'a [Option<LoopId>],
    order: &'a [Block],
    positions: &'a [u32],
    is_reducible: bool,
}

impl<'a> Loops<'a> {
    pub fn new(cfg: &Cfg<'_>, dominators: &Dominators<'_>, arena: &'a Bump) -> Self {
        let innermost = arena.alloc_slice_fill_copy(cfg.block_count(), None);
        let mut loops = BumpVec::<Loop>::new_in(arena);
        // For each loop, one that encloses it; a union-find forest whose roots are the outermost loops so far.
        let mut enclosing = BumpVec::<LoopId>::new_in(arena);
        let mut pending = BumpVec::new_in(arena);
        let mut is_reducible = true;
        for &header in cfg.order().iter().rev() {
            for &from in cfg.predecessors(header).iter().filter(|&&from| cfg.rank(from) >= cfg.rank(header)) {
                if dominators.dominates(header, from) { pending.push(from) } else { is_reducible = false }
            }
            if pending.is_empty() {
                continue;
            }
            let id = LoopId(loops.len() as u32);
            loops.push(Loop { header, parent: None, depth: 1, start: 0, size: 1 });
            enclosing.push(id);
            innermost[header.index()] = Some(id);
            while let Some(block) = pending.pop() {
                match innermost[block.index()].map(|inner| outermost(&mut enclosing, inner)) {
                    None => {
                        innermost[block.index()] = Some(id);
                        loops[id.index()].size += 1;
                        pending.extend_from_slice(cfg.predecessors(block));
                    }
                    Some(inner) if inner != id => {
                        enclosing[inner.index()] = id;
                        loops[inner.index()].parent = Some(id);
                        loops[id.index()].size += loops[inner.index()].size;
                        pending.extend_from_slice(cfg.predecessors(loops[inner.index()].header));
                    }
                    Some(_) => {}
                }
            }
        }
        if loops.is_empty() {
            // Positions are only ever compared with the bounds of a loop.
            let order = arena.alloc_slice_copy(cfg.order());
            return Self { loops: &[], innermost, order, positions: &[], is_reducible };
        }
        let (order, positions) = lay_out(cfg, &mut loops, innermost, arena);
        Self { loops: loops.into_bump_slice(), innermost, order, positions, is_reducible }
    }

    /// Every loop, inner ones before those that enclose them.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = LoopId> + ExactSizeIterator + use<> {
        (0..self.loops.len() as u32).map(LoopId)
    }

    /// `None` also for a block that was added after the analysis.
    #[inline]
    pub fn innermost(&self, block: Block) -> Option<LoopId> {
        *self.innermost.get(block.index())?
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self[id].depth)
    }

    /// The loop that a block is the header of.
    pub fn headed_by(&self, block: Block) -> Option<LoopId> {
        self.innermost(block).filter(|&id| self[id].header == block)
    }

    #[inline]
    pub fn contains(&self, id: LoopId, block: Block) -> bool {
        self.positions.get(block.index()).is_some_and(|position| position.wrapping_sub(self[id].start) < self[id].size)
    }

    /// A loop's blocks and those of its inner loops, the header first, as they stand in [`Self::order`].
    pub fn blocks(&self, id: LoopId) -> &'a [Block] {
        &self.order[self[id].start as usize..][..self[id].size as usize]
    }

    /// The reachable blocks with each loop contiguous. In a reducible graph only back edges go backward.
    pub fn order(&self) -> &'a [Block] {
        self.order
    }

    pub fn is_reducible(&self) -> bool {
        self.is_reducible
    }
}

impl std::ops::Index<LoopId> for Loops<'_> {
    type Output = Loop;

    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.index()]
    }
}

fn outermost(enclosing: &mut [LoopId], mut id: LoopId) -> LoopId {
    while enclosing[id.index()] != id {
        enclosing[id.index()] = enclosing[enclosing[id.index()].index()];
        id = enclosing[id.index()];
    }
    id
}

/// Walks the blocks in reverse post-order; a header reserves the room for its whole loop.
fn lay_out<'a>(
    cfg: &Cfg<'_>,
    loops: &mut [Loop],
    innermost: &[Option<LoopId>],
    arena: &'a Bump,
) -> (&'a [Block], &'a [u32]) {
    let order = arena.alloc_slice_fill_copy(cfg.order().len(), Block::ENTRY);
    let positions = arena.alloc_slice_fill_copy(cfg.block_count(), u32::MAX);
    let next_free = arena.alloc_slice_fill_copy(loops.len() + 1, 0);
    let slot = |id: Option<LoopId>| id.map_or(0, |id| id.index() + 1);
    for &block in cfg.order() {
        let inner = innermost[block.index()];
        if let Some(id) = inner.filter(|id| loops[id.index()].header == block) {
            let Loop { parent, size, .. } = loops[id.index()];
            loops[id.index()].depth = parent.map_or(1, |parent| loops[parent.index()].depth + 1);
            loops[id.index()].start = next_free[slot(parent)];
            next_free[slot(inner)] = next_free[slot(parent)];
            next_free[slot(parent)] += size;
        }
        positions[block.index()] = next_free[slot(inner)];
        order[next_free[slot(inner)] as usize] = block;
        next_free[slot(inner)] += 1;
    }
    (order, positions)
}
