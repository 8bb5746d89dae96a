//! The order in which the wave visits blocks.
//!
//! Each block has a *home*: its immediate dominator, or the preheader of the outermost loop that lies between the
//! two. The order is a preorder of the tree of homes. So only back edges go backward, each loop is contiguous and
//! ends in its latch, and a wave that skips a block for want of lanes skips all that the block is home to.
//!
//! Needs a shaped function.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, LoopId, Loops};
use comber_core::{Block, Function};

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub cfg: Cfg<'a>,
    pub loops: Loops<'a>,
    pub order: &'a [Block],
    positions: &'a [u32],
    homes: &'a [Block],
}

impl<'a> Layout<'a> {
    pub fn new(function: &Function, arena: &'a Bump) -> Self {
        let cfg = Cfg::new(function, arena);
        let dominators = Dominators::new(&cfg, arena);
        let loops = Loops::new(&cfg, &dominators, arena);

        // The exit goes last even where an endless loop could follow it.
        let blocks = arena.alloc_slice_copy(&cfg.order()[1..]);
        if let Some(exit) = blocks.iter().position(|&block| function.successors(block).is_empty()) {
            blocks[exit..].rotate_left(1);
        }
        let homes = arena.alloc_slice_fill_copy(cfg.block_count(), Block::ENTRY);
        for &block in blocks.iter().filter(|&&block| !function.successors(block).is_empty()) {
            let mut home = dominators.parent(block).expect("only the entry has no dominator");
            while let Some(left) = loops.innermost(home).filter(|&id| !loops.contains(id, block)) {
                home = cfg.predecessors(loops[left].header)[0];
            }
            homes[block.index()] = home;
        }

        let sizes = arena.alloc_slice_fill_copy(cfg.block_count(), 1);
        for &block in blocks.iter().rev() {
            sizes[homes[block.index()].index()] += sizes[block.index()];
        }
        let order = arena.alloc_slice_fill_copy(cfg.order().len(), Block::ENTRY);
        let positions = arena.alloc_slice_fill_copy(cfg.block_count(), 0);
        let next_free = arena.alloc_slice_fill_copy(cfg.block_count(), 1);
        for &block in blocks.iter() {
            let home = homes[block.index()].index();
            let position = next_free[home];
            next_free[home] += sizes[block.index()];
            next_free[block.index()] = position + 1;
            positions[block.index()] = position;
            order[position as usize] = block;
        }
        Self { cfg, loops, order, positions, homes }
    }

    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.positions[block.index()]
    }

    pub fn home(&self, block: Block) -> Block {
        self.homes[block.index()]
    }

    /// The position after a loop's latch.
    pub fn loop_end(&self, id: LoopId) -> u32 {
        self.position(self.loops[id].header) + self.loops.blocks(id).len() as u32
    }

    /// The loops around a block, from the inside out.
    pub fn loops_around(&self, block: Block) -> impl Iterator<Item = LoopId> + use<'a> {
        let loops = self.loops;
        std::iter::successors(loops.innermost(block), move |&id| loops[id].parent)
    }
}

/// Puts an empty block on each edge from a branch to a join, where register moves can go.
/// Phis still name the branching block.
pub fn split_critical_edges(function: &mut Function, cfg: &Cfg<'_>) -> bool {
    let before = function.block_count();
    for &block in cfg.order() {
        let &[first, second] = function.successors(block) else { continue };
        for target in [first, second].into_iter().filter(|&target| cfg.predecessors(target).len() > 1) {
            let middle = function.add_block();
            function.at(comber_core::Place::End(middle)).br(target);
            function.retarget(block, target, middle);
        }
    }
    function.block_count() > before
}
