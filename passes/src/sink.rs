//! Moves a computation down to the block that dominates its uses, when some path then skips it.
//!
//! Blocks are visited last first and instructions bottom up, so a whole expression follows its root in one
//! walk. Nothing enters a loop. Keeps the control-flow graph.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Cfg, Dominators, Loops};
use comber_core::{Block, Function, Place, Value};

use crate::Context;

struct Sinker<'a> {
    dominators: Dominators<'a>,
    loops: Loops<'a>,
    /// For each value, the nearest block that dominates the uses seen so far.
    needed_in: &'a mut [Block],
    positions: &'a [u32],
    /// For each block, one more than the position of the last earlier block with a path around it.
    bypassed_from: &'a [u32],
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    if function.block_count() == 1 {
        return false;
    }
    let arena = context.arena;
    let cfg = Cfg::new(function, arena);
    let dominators = Dominators::new(&cfg, arena);
    let loops = Loops::new(&cfg, &dominators, arena);
    if !loops.is_reducible() {
        return false;
    }
    let positions = arena.alloc_slice_fill_copy(function.block_count(), 0);
    loops.order().iter().zip(0..).for_each(|(block, position)| positions[block.index()] = position);
    let bypassed_from = find_bypasses(function, loops.order(), positions, arena);
    let needed_in = arena.alloc_slice_fill_copy(function.value_count(), Block::NONE);
    let mut sinker = Sinker { dominators, loops, needed_in, positions, bypassed_from };
    for phi in cfg.order().iter().flat_map(|&block| function.phis(block)) {
        function
            .pairs(phi)
            .filter(|&(_, from)| cfg.is_reachable(from))
            .for_each(|(input, from)| sinker.note_use(function, input, from));
    }
    let mut changed = false;
    for &block in loops.order().iter().rev() {
        let mut cursor = function.terminator(block);
        while let Some(inst) = cursor {
            cursor = function.previous(inst);
            let home = sinker.destination(function, inst, block).unwrap_or(block);
            if home != block {
                function.move_to(inst, Place::Start(home));
                changed = true;
            }
            function.operands(inst).for_each(|operand| sinker.note_use(function, operand, home));
        }
    }
    changed
}

impl Sinker<'_> {
    #[inline]
    fn note_use(&mut self, function: &Function, value: Value, block: Block) {
        let known = self.needed_in[value.index()];
        if known != block && function.opcode(value).is_instruction() {
            self.needed_in[value.index()] = known.get().map_or(block, |known| self.dominators.common(known, block));
        }
    }

    fn destination(&self, function: &Function, inst: Value, home: Block) -> Option<Block> {
        let needed = self.needed_in[inst.index()].get().filter(|&needed| needed != home)?;
        if !function.opcode(inst).is_pure() && !function.is_speculatable(inst) {
            return None;
        }
        let mut candidates = std::iter::successors(Some(needed), |&block| self.dominators.parent(block));
        let is_no_deeper = |&block: &Block| self.loops.innermost(block).is_none_or(|id| self.loops.contains(id, home));
        let target = candidates.find(is_no_deeper)?;
        let is_skipped = self.bypassed_from[target.index()] > self.positions[home.index()];
        (is_skipped || self.loops.depth(target) < self.loops.depth(home)).then_some(target)
    }
}

fn find_bypasses<'a>(function: &Function, order: &[Block], positions: &[u32], arena: &'a Bump) -> &'a [u32] {
    let bypassed_from = arena.alloc_slice_fill_copy(function.block_count(), 0);
    // The edges that jump ahead, as the positions of their two ends; a return jumps past everything.
    let mut leaps = BumpVec::<(u32, u32)>::new_in(arena);
    for (&block, position) in order.iter().zip(0..) {
        while leaps.last().is_some_and(|&(_, to)| to <= position) {
            leaps.pop();
        }
        bypassed_from[block.index()] = leaps.last().map_or(0, |&(from, _)| from + 1);
        let furthest = function.successors(block).iter().map(|to| positions[to.index()]).max();
        leaps.push((position, furthest.unwrap_or(u32::MAX)));
    }
    bypassed_from
}
