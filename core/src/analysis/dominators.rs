//! The dominator tree, by Cooper, Harvey and Kennedy's iteration, numbered so that a query takes constant time.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::Cfg;
use crate::Block;

#[derive(Clone, Copy, Debug)]
pub struct Dominators<'a> {
    parents: &'a [Block],
    /// Each block's index in `preorder`, and the size of its subtree.
    spans: &'a [(u32, u32)],
    preorder: &'a [Block],
}

impl<'a> Dominators<'a> {
    pub fn new(cfg: &Cfg<'_>, arena: &'a Bump) -> Self {
        let parents = immediate_dominators(cfg, arena);
        let spans = arena.alloc_slice_fill_copy(cfg.block_count(), (0, 0));
        for &block in cfg.order().iter().rev() {
            spans[block.index()].1 += 1;
            if let Some(parent) = parents[block.index()].get() {
                spans[parent.index()].1 += spans[block.index()].1;
            }
        }
        let preorder = arena.alloc_slice_fill_copy(cfg.order().len(), Block::ENTRY);
        let next_child = arena.alloc_slice_fill_copy(cfg.block_count(), 1);
        for &block in &cfg.order()[1..] {
            let parent = parents[block.index()];
            let index = next_child[parent.index()];
            next_child[parent.index()] += spans[block.index()].1;
            next_child[block.index()] = index + 1;
            spans[block.index()].0 = index;
            preorder[index as usize] = block;
        }
        Self { parents, spans, preorder }
    }

    /// The immediate dominator; `None` for the entry and for unreachable blocks.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parents[block.index()].get()
    }

    /// Whether every path to the reachable block `lower` passes `upper`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, upper: Block, lower: Block) -> bool {
        let (start, size) = self.spans[upper.index()];
        self.spans[lower.index()].0.wrapping_sub(start) < size
    }

    /// The nearest block that dominates two reachable blocks.
    pub fn common(&self, mut first: Block, second: Block) -> Block {
        while !self.dominates(first, second) {
            first = self.parents[first.index()];
        }
        first
    }

    /// The reachable blocks, each followed by those that it dominates. Siblings are in reverse post-order.
    pub fn preorder(&self) -> &'a [Block] {
        self.preorder
    }

    /// A block and all that it dominates, in preorder.
    pub fn subtree(&self, block: Block) -> &'a [Block] {
        let (start, size) = self.spans[block.index()];
        &self.preorder[start as usize..][..size as usize]
    }
}

fn immediate_dominators<'a>(cfg: &Cfg<'_>, arena: &'a Bump) -> &'a [Block] {
    let parents = arena.alloc_slice_fill_copy(cfg.block_count(), Block::NONE);
    let mut headers = BumpVec::new_in(arena);
    loop {
        headers.clear();
        for &block in &cfg.order()[1..] {
            parents[block.index()] = match *cfg.predecessors(block) {
                [only] => only,
                _ => {
                    if cfg.is_jumped_back_to(block) {
                        headers.push(block);
                    }
                    meet_predecessors(cfg, parents, block)
                }
            };
        }
        // Any other block saw all its predecessors as they now are, so it changes only after a header does.
        if headers.iter().all(|&header| meet_predecessors(cfg, parents, header) == parents[header.index()]) {
            return parents;
        }
    }
}

/// The nearest common ancestor of those predecessors that are in the tree so far.
#[inline]
fn meet_predecessors(cfg: &Cfg<'_>, parents: &[Block], block: Block) -> Block {
    // Latest first: along a chain of predecessors, each then meets the running result at once.
    let visited = cfg.predecessors(block).iter().rev().copied();
    let visited = visited.filter(|&from| from == Block::ENTRY || parents[from.index()] != Block::NONE);
    let ancestor = visited.reduce(|mut first, mut second| {
        while first != second {
            let later = if cfg.rank(first) > cfg.rank(second) { &mut first } else { &mut second };
            *later = parents[later.index()];
        }
        first
    });
    ancestor.expect("reverse post-order visits a predecessor first")
}
