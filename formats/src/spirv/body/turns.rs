//! Keeps a subgroup operation in the turn of the loop in which a lane reaches it.
//!
//! In SPIR-V the way to a `break` or a `return` is part of the loop, so lanes that take it in different turns run it
//! apart. In the IR a block that cannot reach a back edge lies after the loop, where those lanes have met again. So
//! such a block gets a back edge, on a condition that never holds and that the optimiser cannot decide.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, Loops};
use comber_core::{Block, IntPredicate, Value};

use crate::spirv::Reader;
use crate::spirv::emit::Emitter;

impl Emitter {
    /// Lets `block`, which ends in a plain branch, seem to go back to `header`. Gives that branch's new block.
    fn add_idle_back_edge(&mut self, block: Block, header: Block) -> Block {
        let branch = self.function.terminator(block).expect("the body has been verified");
        let (next, rest) = (self.function.successors(block)[0], self.function.add_block());
        (self.block, self.position) = (block, self.function.position(branch));
        self.function.remove(branch);
        let active = self.active_lanes();
        let never = self.icmp(IntPredicate::EQ, active, 0);
        self.builder().cond_br(never, header, rest);
        let phis: Vec<Value> = self.function.phis(header).collect();
        for phi in phis {
            self.function.add_pair(phi, phi, block);
        }
        self.block = rest;
        self.builder().br(next);
        rest
    }
}

impl Reader<'_> {
    /// At the end of a label in a loop, leaves a place for a back edge if the label looked at other lanes.
    pub(super) fn note_subgroup_operations(&mut self) {
        if std::mem::take(&mut self.emit.has_read_other_lanes)
            && let Some(header) = self.flow.labels[self.flow.current].within
        {
            let next = self.emit.function.add_block();
            let block = self.emit.continue_at(next);
            self.flow.subgroup_blocks.push((block, header));
        }
    }

    /// The body is whole, and has been verified.
    pub fn keep_turns_apart(&mut self, arena: &Bump) {
        if self.flow.subgroup_blocks.is_empty() {
            return;
        }
        let cfg = Cfg::new(&self.emit.function, arena);
        let dominators = Dominators::new(&cfg, arena);
        let loops = Loops::new(&cfg, &dominators, arena);
        for (block, innermost) in std::mem::take(&mut self.flow.subgroup_blocks) {
            let (mut end, mut enclosing) = (block, cfg.is_reachable(block).then_some(innermost));
            while let Some(label) = enclosing {
                let header = self.flow.labels[label].first;
                let is_outside = loops.headed_by(header).is_some_and(|id| !loops.contains(id, block));
                if is_outside && dominators.dominates(header, block) {
                    end = self.emit.add_idle_back_edge(end, header);
                }
                // One edge ties the whole of a loop to the one around it.
                enclosing = self.flow.labels[label].outer.take();
            }
        }
    }
}
