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
    pub fn of(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>, arena: &'a Bump) -> Self {
        let instructions = shape.blocks.iter().flat_map(|&block| function.body(block));
        let accesses = BumpVec::from_iter_in(instructions.filter(|&inst| touches_memory(function, inst)), arena);
        let writers =
            BumpVec::from_iter_in(accesses.iter().copied().filter(|&inst| function.writes_memory(inst)), arena);
        let may_stop = accesses.iter().any(|&inst| may_not_return(function, inst));
        Self { accesses, exits: nest.exits(function, shape), writers, may_stop }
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
    matches!(function.opcode(inst), Opcode::Call | Opcode::InlineAsm) && function.has_side_effects(inst)
        || matches!(function.intrinsic(inst), Some(Intrinsic::Trap | Intrinsic::DebugTrap | Intrinsic::Endpgm))
}
