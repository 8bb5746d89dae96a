//! A function's loops, each given one preheader and one latch of its own.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, LoopId, Loops};
use comber_core::{Block, Function, LoopHint, Opcode, Value};
use smallvec::SmallVec;

use crate::surgery::remove_unreachable_blocks;

#[derive(Clone, Copy)]
pub struct Nest<'a> {
    pub cfg: Cfg<'a>,
    pub dominators: Dominators<'a>,
    pub loops: Loops<'a>,
}

#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub id: LoopId,
    /// It jumps to the header and nowhere else.
    pub preheader: Block,
    pub header: Block,
    pub latch: Block,
    /// The header first, and inner loops included.
    pub blocks: &'a [Block],
}

impl<'a> Nest<'a> {
    /// `None` for a function with no loop, or with an irreducible cycle. Sets `changed` if it edits the function.
    pub fn normalise(function: &mut Function, arena: &'a Bump, changed: &mut bool) -> Option<Self> {
        let nest = Self::analyse(function, arena)?;
        *changed |= remove_unreachable_blocks(function, &nest.cfg);
        let block_count = function.block_count();
        nest.loops.ids().for_each(|id| nest.add_missing_blocks(function, id));
        if function.block_count() == block_count {
            return Some(nest);
        }
        *changed = true;
        Self::analyse(function, arena)
    }

    fn analyse(function: &Function, arena: &'a Bump) -> Option<Self> {
        let cfg = (function.block_count() > 1).then(|| Cfg::new(function, arena))?;
        cfg.order().iter().find(|&&block| cfg.is_jumped_back_to(block))?;
        let dominators = Dominators::new(&cfg, arena);
        let loops = Loops::new(&cfg, &dominators, arena);
        loops.is_reducible().then_some(Self { cfg, dominators, loops })
    }

    fn add_missing_blocks(&self, function: &mut Function, id: LoopId) {
        let header = self.loops[id].header;
        let (latches, entries): (SmallVec<[Block; 4]>, SmallVec<[Block; 4]>) =
            self.cfg.predecessors(header).iter().copied().partition(|&from| self.loops.contains(id, from));
        if !matches!(*entries, [only] if function.opcode(terminator(function, only)) == Opcode::Br) {
            function.split_predecessors(header, &entries);
        }
        let is_own = |latch: &&Block| self.loops.innermost(**latch) == Some(id);
        if !matches!(&*latches, [only] if is_own(&only)) {
            let hints = latches.iter().filter(is_own).map(|&latch| function.imm(terminator(function, latch)));
            let hint = hints.max().unwrap_or(LoopHint::None.to_imm());
            latches.iter().filter(is_own).for_each(|&latch| set_hint(function, latch, LoopHint::None));
            let latch = function.split_predecessors(header, &latches);
            set_hint(function, latch, LoopHint::from_imm(hint));
        }
    }

    /// Every loop, inner ones first.
    pub fn shapes(&self) -> impl DoubleEndedIterator<Item = Shape<'a>> {
        self.loops.ids().map(|id| {
            let header = self.loops[id].header;
            let [preheader, latch] = [0, 1].map(|index| self.cfg.predecessors(header)[index]);
            Shape { id, preheader, header, latch, blocks: self.loops.blocks(id) }
        })
    }

    pub fn is_innermost(&self, shape: &Shape<'_>) -> bool {
        shape.blocks.iter().all(|&block| self.loops.innermost(block) == Some(shape.id))
    }

    pub fn is_invariant(&self, function: &Function, shape: &Shape<'_>, value: Value) -> bool {
        !self.loops.contains(shape.id, function.block_of(value))
    }

    /// The edges that leave a loop.
    pub fn exits(&self, function: &Function, shape: &Shape<'_>) -> SmallVec<[(Block, Block); 4]> {
        let edges = shape.blocks.iter().flat_map(|&from| function.successors(from).iter().map(move |&to| (from, to)));
        edges.filter(|&(_, to)| !self.loops.contains(shape.id, to)).collect()
    }

    /// For each value of a loop, how many loops hold both it and all of its uses. A phi uses its inputs on their edges.
    pub fn enclosing_depths(&self, function: &Function, arena: &'a Bump) -> &'a [u32] {
        let depths = arena.alloc_slice_fill_copy(function.value_count(), u32::MAX);
        let mut note_use = |value: Value, place: Block| {
            let innermost = self.loops.innermost(function.block_of(value));
            let mut around = std::iter::successors(innermost, |&id| self.loops[id].parent);
            let depth = around.find(|&id| self.loops.contains(id, place)).map_or(0, |id| self.loops[id].depth);
            depths[value.index()] = depths[value.index()].min(depth);
        };
        for &block in self.cfg.order() {
            function.phis(block).flat_map(|phi| function.pairs(phi)).for_each(|(input, from)| note_use(input, from));
            for inst in function.body(block) {
                for operand in function.operands(inst) {
                    let home = function.block_of(operand);
                    if home != block && self.loops.innermost(home).is_some() {
                        note_use(operand, block);
                    }
                }
            }
        }
        depths
    }
}

impl Shape<'_> {
    pub fn hint(&self, function: &Function) -> LoopHint {
        LoopHint::from_imm(function.imm(terminator(function, self.latch)))
    }

    /// Where remarks on the loop point.
    pub fn position(&self, function: &Function) -> comber_core::Position {
        let positions = [self.latch, self.header].map(|block| function.position(terminator(function, block)));
        positions[0].get().unwrap_or(positions[1])
    }
}

pub fn terminator(function: &Function, block: Block) -> Value {
    function.terminator(block).expect("a reachable block is whole")
}

pub fn set_hint(function: &mut Function, latch: Block, hint: LoopHint) {
    function.set_imm(terminator(function, latch), hint.to_imm());
}
