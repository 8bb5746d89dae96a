//! A function whose predecessor lists follow its edits, with the blocks that are still to be looked at.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::Cfg;
use comber_core::{Block, Function, Opcode, Place, Value};

use super::MAX_MOVED_EDGES;
use crate::Context;

pub struct Graph<'a> {
    pub function: &'a mut Function,
    pub context: &'a Context<'a>,
    predecessors: &'a mut [BumpVec<'a, Block>],
    is_header: Vec<bool>,
    pending: BumpVec<'a, Block>,
    is_pending: &'a mut [bool],
}

fn list<'a>(blocks: &[Block], arena: &'a Bump) -> BumpVec<'a, Block> {
    let mut list = BumpVec::with_capacity_in(blocks.len(), arena);
    list.extend_from_slice_copy(blocks);
    list
}

impl<'a> Graph<'a> {
    pub fn new(function: &'a mut Function, cfg: &Cfg<'_>, context: &'a Context<'a>) -> Self {
        let arena = context.arena;
        // Emptied blocks soon outnumber the rest, so only the reachable ones are visited.
        let predecessors = arena.alloc_slice_fill_with(function.block_count(), |_| BumpVec::new_in(arena));
        let mut is_header = vec![false; function.block_count()];
        for &block in cfg.order() {
            predecessors[block.index()] = list(cfg.predecessors(block), arena);
            is_header[block.index()] = cfg.is_jumped_back_to(block);
        }
        Self {
            predecessors,
            is_header,
            pending: BumpVec::from_iter_in(cfg.order().iter().rev().copied(), arena),
            is_pending: arena.alloc_slice_fill_copy(function.block_count(), true),
            function,
            context,
        }
    }

    pub fn into_headers(self) -> Vec<bool> {
        self.is_header
    }

    pub fn next_pending(&mut self) -> Option<Block> {
        self.pending.pop().inspect(|block| self.is_pending[block.index()] = false)
    }

    pub fn revisit(&mut self, block: Block) {
        if !self.is_crowded(block) && !std::mem::replace(&mut self.is_pending[block.index()], true) {
            self.pending.push(block);
        }
    }

    /// Queues a changed block, and the one whose branch may now be converted.
    pub fn revisit_around(&mut self, block: Block) {
        if let [only] = *self.predecessors(block) {
            self.revisit(only);
        }
        self.revisit(block);
    }

    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }

    /// Such a block is looked at only once in a round.
    pub fn is_crowded(&self, block: Block) -> bool {
        self.predecessors(block).len().max(self.function.successors(block).len()) > MAX_MOVED_EDGES
    }

    pub fn is_header(&self, block: Block) -> bool {
        self.is_header[block.index()]
    }

    pub fn terminator(&self, block: Block) -> Value {
        self.function.terminator(block).expect("a block with predecessors is whole")
    }

    /// Where a block goes, if it ends in a plain jump.
    pub fn jump_target(&self, block: Block) -> Option<Block> {
        (self.function.opcode(self.terminator(block)) == Opcode::Br).then(|| self.function.successors(block)[0])
    }

    /// Whether a block's body is its terminator alone.
    pub fn is_empty(&self, block: Block) -> bool {
        self.function.first_in_body(block) == self.function.terminator(block)
    }

    /// Whether reaching a block is undefined behaviour.
    pub fn is_dead_end(&self, block: Block) -> bool {
        self.is_empty(block) && self.function.opcode(self.terminator(block)) == Opcode::Unreachable
    }

    /// Lets `edit` change where a block goes. Successors that it loses forget it in their phis, and are removed
    /// if they have no predecessor left.
    pub fn rewire(&mut self, block: Block, edit: impl FnOnce(&mut Function)) {
        let old = self.unlink(block);
        edit(self.function);
        for &successor in self.function.successors(block) {
            let predecessors = &mut self.predecessors[successor.index()];
            if predecessors.last() != Some(&block) {
                predecessors.push(block);
            }
        }
        for successor in old {
            if self.predecessors(successor).last() != Some(&block) {
                self.function.remove_incoming_block(successor, block);
            }
            if self.predecessors(successor).is_empty() {
                self.remove(successor);
            } else {
                self.revisit(successor);
            }
        }
    }

    /// Makes a block jump to `target`, keeping the stronger of its loop hint and `hint`.
    pub fn jump(&mut self, block: Block, target: Block, hint: u32) {
        let hint = hint.max(self.function.imm(self.terminator(block)));
        self.rewire(block, |function| {
            let jump = function.at(Place::End(block)).br(target);
            function.set_imm(jump, hint);
        });
    }

    /// Takes a block out of its successors' lists, and gives those successors.
    pub fn unlink(&mut self, block: Block) -> BumpVec<'a, Block> {
        let successors = list(self.function.successors(block), self.context.arena);
        for successor in &successors {
            self.predecessors[successor.index()].retain(|&from| from != block);
        }
        successors
    }

    fn remove(&mut self, block: Block) {
        for successor in self.unlink(block) {
            self.function.remove_incoming_block(successor, block);
            self.revisit(successor);
        }
        self.function.clear_block(block);
    }
}
