//! What a loop does to memory, and which of its blocks are sure to run once it is entered.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::{Block, Function, Intrinsic, Opcode, Value};
use smallvec::SmallVec;

use super::{Nest, Shape};
use crate::memory::alias::touches_memory;

/// With more writers than this, asking about each for every load would be quadratic.
const MAX_WRITERS: usize = 64;

pub struct Effects<'a> {
    /// Everything that touches memory or has another effect, block by block.
    pub accesses: BumpVec<'a, Value>,
    pub exits: SmallVec<[(Block, Block); 4]>,
    writers: BumpVec<'a, Value>,
    may_stop: bool,
}

impl<'a> Effects<'a> {
    /// `earlier` has the effects of the loops inside this one, by id, so that a deep nest is not scanned at each level.
    pub fn of(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>, earlier: &[Self], arena: &'a Bump) -> Self {
        let (accesses, writers) = (BumpVec::new_in(arena), BumpVec::new_in(arena));
        let mut effects = Self { accesses, exits: SmallVec::new(), writers, may_stop: false };
        let leaves = |&(_, to): &(Block, Block)| !nest.loops.contains(shape.id, to);
        let mut next = 0;
        while let Some(&block) = shape.blocks.get(next) {
            let Some(id) = nest.loops.headed_by(block).filter(|&id| id != shape.id) else {
                function.body(block).for_each(|inst| effects.add(function, inst));
                effects.exits.extend(function.successors(block).iter().map(|&to| (block, to)).filter(leaves));
                next += 1;
                continue;
            };
            // What was hoisted out of the inner loop has been met in its preheader.
            let (inner, stayed) =
                (&earlier[id.index()], |&inst: &Value| nest.loops.contains(id, function.block_of(inst)));
            effects.accesses.extend(inner.accesses.iter().copied().filter(stayed));
            effects.writers.extend_from_slice(&inner.writers);
            effects.exits.extend(inner.exits.iter().copied().filter(leaves));
            effects.may_stop |= inner.may_stop;
            next += nest.loops.blocks(id).len();
        }
        effects
    }

    fn add(&mut self, function: &Function, inst: Value) {
        if touches_memory(function, inst) {
            self.accesses.push(inst);
            self.writers.extend(function.writes_memory(inst).then_some(inst));
            self.may_stop |= may_not_return(function, inst);
        }
    }

    /// `None` if there are too many to ask about.
    pub fn writers(&self) -> Option<&[Value]> {
        (self.writers.len() <= MAX_WRITERS).then_some(&self.writers)
    }

    pub fn always_runs(&self, nest: &Nest<'_>, shape: &Shape<'_>, block: Block) -> bool {
        let mut ends = self.exits.iter().map(|&(from, _)| from).chain([shape.latch]);
        !self.may_stop && ends.all(|end| nest.dominators.dominates(block, end))
    }
}

fn may_not_return(function: &Function, inst: Value) -> bool {
    use Intrinsic::{DebugTrap, Demote, Endpgm, Kill, Trap};
    matches!(function.opcode(inst), Opcode::Call | Opcode::InlineAsm) && function.has_side_effects(inst)
        || matches!(function.intrinsic(inst), Some(Trap | DebugTrap | Endpgm | Kill | Demote))
}
