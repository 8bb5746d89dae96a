//! The reachable control-flow graph: its blocks in reverse post-order, and their predecessors.
//!
//! About half of the passes leave the graph as it is, so a function keeps a copy of its last analysis. Every edit
//! that can change an edge drops that copy.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use bytemuck::cast_slice;

use super::Groups;
use crate::{Block, Function};

/// The reachable blocks. A branch's first successor comes before its second where the graph leaves a choice.
pub fn reverse_post_order<'a>(function: &Function, arena: &'a Bump) -> &'a [Block] {
    match SavedCfg::of_function(function) {
        Some(saved) => arena.alloc_slice_copy(saved.view().order),
        None => search(function, arena),
    }
}

fn search<'a>(function: &Function, arena: &'a Bump) -> &'a [Block] {
    let count = function.block_count();
    if count == 1 {
        return &[Block::ENTRY];
    }
    let is_seen = arena.alloc_slice_fill_copy(count, false);
    // Filled from its end, as blocks are finished.
    let (order, mut start) = (arena.alloc_slice_fill_copy(count, Block::ENTRY), count);
    let mut path = BumpVec::with_capacity_in(count, arena);
    let (mut block, mut unvisited) = (Block::ENTRY, function.successors(Block::ENTRY));
    is_seen[block.index()] = true;
    loop {
        if let Some(&next) = unvisited.split_off_last() {
            if !std::mem::replace(&mut is_seen[next.index()], true) {
                path.push((block, unvisited));
                (block, unvisited) = (next, function.successors(next));
            }
        } else {
            start -= 1;
            order[start] = block;
            let Some(parent) = path.pop() else { return &order[start..] };
            (block, unvisited) = parent;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cfg<'a> {
    order: &'a [Block],
    ranks: &'a [u32],
    predecessors: Groups<'a, Block>,
}

const UNREACHABLE: u32 = u32::MAX;
/// A smaller graph is built in the time that saving it takes.
const BLOCKS_WORTH_SAVING: usize = 4;

/// The tables of a [`Cfg`], end to end.
#[derive(Clone, Debug)]
pub(crate) struct SavedCfg {
    words: Vec<u32>,
    /// Of all the tables but the last.
    lengths: [usize; 3],
}

impl SavedCfg {
    fn of(cfg: &Cfg<'_>) -> Self {
        let Cfg { order, ranks, predecessors: Groups { starts, items } } = *cfg;
        let words = [cast_slice(order), ranks, starts, cast_slice(items)].concat();
        Self { words, lengths: [order.len(), ranks.len(), starts.len()] }
    }

    /// What `function` has saved, if anything.
    fn of_function(function: &Function) -> Option<&Self> {
        function.saved_cfg.get().inspect(|saved| {
            debug_assert!(saved.view() == Cfg::build(function, &Bump::new()), "an edit kept the saved graph");
        })
    }

    fn view(&self) -> Cfg<'_> {
        Cfg::from_words(&self.words, self.lengths)
    }
}

impl<'a> Cfg<'a> {
    pub fn new(function: &Function, arena: &'a Bump) -> Self {
        if let Some(saved) = SavedCfg::of_function(function) {
            return Self::from_words(arena.alloc_slice_copy(&saved.words), saved.lengths);
        }
        let cfg = Self::build(function, arena);
        if function.block_count() >= BLOCKS_WORTH_SAVING {
            function.saved_cfg.get_or_init(|| SavedCfg::of(&cfg));
        }
        cfg
    }

    fn from_words(words: &'a [u32], [order, ranks, starts]: [usize; 3]) -> Self {
        let (order, words) = words.split_at(order);
        let (ranks, words) = words.split_at(ranks);
        let (starts, items) = words.split_at(starts);
        Self { order: cast_slice(order), ranks, predecessors: Groups { starts, items: cast_slice(items) } }
    }

    fn build(function: &Function, arena: &'a Bump) -> Self {
        let order = search(function, arena);
        let ranks = arena.alloc_slice_fill_copy(function.block_count(), UNREACHABLE);
        let last_predecessor = arena.alloc_slice_fill_copy(function.block_count(), Block::NONE);
        let mut edges = BumpVec::with_capacity_in(2 * order.len(), arena);
        for (rank, &block) in order.iter().enumerate() {
            ranks[block.index()] = rank as u32;
            for successor in function.successors(block) {
                if std::mem::replace(&mut last_predecessor[successor.index()], block) != block {
                    edges.push((successor.0, block));
                }
            }
        }
        Self { order, ranks, predecessors: Groups::new(function.block_count(), &edges, arena) }
    }

    /// The reachable blocks, in reverse post-order.
    pub fn order(&self) -> &'a [Block] {
        self.order
    }

    /// A reachable block's index in [`Self::order`].
    #[inline]
    pub fn rank(&self, block: Block) -> u32 {
        self.ranks[block.index()]
    }

    /// False also for a block that was added after the analysis.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.ranks.get(block.index()).is_some_and(|&rank| rank != UNREACHABLE)
    }

    /// The distinct reachable predecessors, in reverse post-order.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &'a [Block] {
        self.predecessors.of(block.index())
    }

    /// Whether an edge comes from the block itself or a later one, as to a loop's header.
    #[inline]
    pub fn is_jumped_back_to(&self, block: Block) -> bool {
        self.predecessors(block).last().is_some_and(|&last| self.rank(last) >= self.rank(block))
    }

    /// The length of a side table indexed by block, when the analysis was made.
    pub fn block_count(&self) -> usize {
        self.ranks.len()
    }
}
