//! Copies a region of blocks, folding constants on the way. Inlining, unrolling, rotation and threading use it.
//!
//! Blocks are copied in reverse post-order, and only those that a live edge has reached. A jump is not written
//! until its target is copied, so a block with one way in continues its predecessor, and an unrolled loop comes
//! out as straight-line code.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::fold::{self, Denormals};
use comber_core::{Block, Function, LoopHint, Opcode, Place, Value};
use smallvec::SmallVec;

use super::repair::{StandIn, repair};
use super::successor_for;

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// Not in the region: edges go to the block itself.
    Outside,
    Waiting,
    /// A loop header that has been copied, and now collects its back edges.
    Looping,
}

#[derive(Clone, Copy)]
struct Target {
    state: State,
    copy: Block,
    /// The head of its list in `edges`.
    last_edge: Option<u32>,
    /// Tells a switch's repeated edges apart from new ones.
    last_tail: Block,
}

impl Target {
    const fn new(state: State) -> Self {
        Self { state, copy: Block::NONE, last_edge: None, last_tail: Block::NONE }
    }
}

#[derive(Clone, Copy)]
struct Edge {
    /// The block that the target's phis name.
    from: Block,
    /// The block that the edge leaves in the copy. It has no terminator yet if the edge is its only one.
    tail: Block,
    previous: Option<u32>,
}

pub struct Copier<'a> {
    /// `None` when the region is in the function that is edited.
    source: Option<&'a Function>,
    values: &'a mut [Value],
    targets: &'a mut [Target],
    edges: BumpVec<'a, Edge>,
    stand_ins: BumpVec<'a, StandIn>,
    /// Must be false for an irreducible region, where a block may be live through a retreating edge alone.
    pub folds_branches: bool,
}

impl<'a> Copier<'a> {
    /// For regions of `function` itself. Every block that they name must exist by now.
    pub fn within(function: &Function, arena: &'a Bump) -> Self {
        Self::new(function, State::Outside, arena)
    }

    /// For the whole of another function, whose parameters the caller must `bind`.
    pub fn from(source: &'a Function, arena: &'a Bump) -> Self {
        Self { source: Some(source), ..Self::new(source, State::Waiting, arena) }
    }

    fn new(source: &Function, state: State, arena: &'a Bump) -> Self {
        Self {
            source: None,
            values: arena.alloc_slice_fill_copy(source.value_count(), Value::NONE),
            targets: arena.alloc_slice_fill_copy(source.block_count(), Target::new(state)),
            edges: BumpVec::new_in(arena),
            stand_ins: BumpVec::new_in(arena),
            folds_branches: true,
        }
    }

    /// Makes edges to these blocks lead to copies that are yet to be made.
    pub fn include(&mut self, blocks: &[Block]) {
        blocks.iter().for_each(|block| self.targets[block.index()] = Target::new(State::Waiting));
    }

    /// Makes edges to a block lead to the block itself again.
    pub fn release(&mut self, block: Block) {
        self.targets[block.index()] = Target::new(State::Outside);
    }

    /// Makes these blocks and their values mean themselves again.
    pub fn exclude(&mut self, function: &Function, blocks: &[Block]) {
        for &block in blocks {
            self.release(block);
            function.instructions(block).for_each(|inst| self.values[inst.index()] = Value::NONE);
        }
    }

    pub fn bind(&mut self, original: Value, copy: Value) {
        self.values[original.index()] = copy;
    }

    /// What a value of the source is in the latest copy.
    #[inline]
    pub fn map(&mut self, function: &mut Function, original: Value) -> Value {
        match (self.values.get(original.index()).and_then(|copy| copy.get()), self.source) {
            (Some(copy), _) => copy,
            (None, None) => original,
            (None, Some(source)) => {
                self.values[original.index()] = function.import_constant(source, original);
                self.values[original.index()]
            }
        }
    }

    /// Has `tail`, which has no terminator, lead into the next copy of `target` as the edge from `from` does.
    pub fn enter(&mut self, from: Block, tail: Block, target: Block) {
        let previous = self.targets[target.index()].last_edge.replace(self.edges.len() as u32);
        self.edges.push(Edge { from, tail, previous });
    }

    /// Copies the body of a block into what [`Self::open`] gave. It goes to `decided` alone, if that is given.
    /// A return is left out, so that its block stays open.
    pub fn fill(&mut self, function: &mut Function, block: Block, copy: Block, decided: Option<Block>) {
        let mut cursor = self.source.unwrap_or(function).first_in_body(block);
        while let Some(inst) = cursor {
            cursor = self.source.unwrap_or(function).next(inst);
            if cursor.is_some() {
                self.values[inst.index()] = self.copy_instruction(function, inst, copy);
            } else {
                self.copy_terminator(function, block, inst, copy, decided);
            }
        }
    }

    /// Makes edges to `header` lead back to an earlier copy of it.
    pub fn close_loop(&mut self, header: Block, copy: Block) {
        self.targets[header.index()] = Target { copy, ..Target::new(State::Looping) };
    }

    /// Notes the copies, just made in `copy`, of those values of `block` that are used beyond the region.
    pub fn export(&mut self, function: &Function, block: Block, copy: Block, is_exported: impl Fn(Value) -> bool) {
        for original in function.instructions(block).filter(|&inst| is_exported(inst)) {
            if let Some(value) = self.values[original.index()].get() {
                self.stand_ins.push(StandIn { original, block: copy, value });
            }
        }
    }

    /// Points every use of an exported value at the right copy, and removes what is unreachable now.
    pub fn finish(self, function: &mut Function, arena: &Bump) {
        repair(function, &self.stand_ins, arena);
    }

    /// Starts a copy of `block` with its phis, if an edge waits for it. Only a header may be jumped back to.
    pub fn open(&mut self, function: &mut Function, block: Block, is_header: bool) -> Option<Block> {
        let target = self.targets[block.index()];
        let last = self.edges[target.last_edge? as usize];
        let mut edges = SmallVec::<[Edge; 4]>::new();
        for edge in std::iter::successors(Some(last), |edge| Some(self.edges[edge.previous? as usize])) {
            edges.push(edge);
        }
        let continues = !is_header && edges.len() == 1 && function.terminator(last.tail).is_none();
        let copy = if continues { last.tail } else { target.copy.get().unwrap_or_else(|| function.add_block()) };
        for edge in edges.iter().filter(|_| !continues) {
            if function.terminator(edge.tail).is_none() {
                function.at(Place::End(edge.tail)).br(copy);
            }
        }
        if self.source.unwrap_or(function).first_phi(block).is_some() {
            self.copy_phis(function, block, &edges, copy, is_header);
        }
        if is_header {
            self.close_loop(block, copy)
        } else {
            self.include(&[block])
        }
        Some(copy)
    }

    /// Phis read their inputs all at once, so none is bound until each has its value.
    fn copy_phis(&mut self, function: &mut Function, block: Block, edges: &[Edge], copy: Block, is_header: bool) {
        let mut merged = SmallVec::<[(Value, Value); 16]>::new();
        let mut cursor = self.source.unwrap_or(function).first_phi(block);
        while let Some(phi) = cursor {
            cursor = self.source.unwrap_or(function).next(phi);
            merged.push((phi, self.copy_phi(function, phi, edges, copy, is_header)));
        }
        merged.iter().for_each(|&(phi, value)| self.bind(phi, value));
    }

    fn copy_phi(&mut self, function: &mut Function, phi: Value, edges: &[Edge], copy: Block, is_header: bool) -> Value {
        if let ([only], false) = (edges, is_header) {
            return self.incoming(function, phi, only.from);
        }
        let inputs: SmallVec<[Value; 4]> = edges.iter().map(|edge| self.incoming(function, phi, edge.from)).collect();
        if !is_header && inputs.iter().all(|&input| input == inputs[0]) {
            return inputs[0];
        }
        let tails: SmallVec<[Block; 4]> = edges.iter().map(|edge| edge.tail).collect();
        let source = self.source.unwrap_or(function);
        let (ty, flags, position) = (source.ty(phi), source.flags(phi), source.position(phi));
        let merged = function.at(Place::Start(copy)).phi(ty, &inputs, &tails);
        function.set_flags(merged, flags);
        function.set_position(merged, position);
        merged
    }

    fn incoming(&mut self, function: &mut Function, phi: Value, from: Block) -> Value {
        let input = self.source.unwrap_or(function).incoming(phi, from).expect("a phi names every predecessor");
        self.map(function, input)
    }

    /// A detached copy with mapped operands, and the first of those.
    #[inline(always)]
    fn clone_row(&mut self, function: &mut Function, inst: Value) -> (Value, Option<Value>) {
        let copy = match self.source {
            Some(source) => function.import(source, inst),
            None => function.duplicate(inst),
        };
        let (values, mut first, mut has_unmapped) = (&*self.values, Value::NONE, false);
        function.map_operands(copy, |original| {
            let known = values.get(original.index()).and_then(|copy| copy.get());
            has_unmapped |= known.is_none();
            let operand = known.unwrap_or(original);
            first = first.get().unwrap_or(operand);
            operand
        });
        if has_unmapped && let Some(source) = self.source {
            first = self.import_operands(function, source, inst, copy);
        }
        (copy, first.get())
    }

    /// Maps the operands again, bringing in the constants that the source uses for the first time. Gives the first.
    #[inline(never)]
    fn import_operands(&mut self, function: &mut Function, source: &Function, inst: Value, copy: Value) -> Value {
        for (index, original) in source.operands(inst).enumerate() {
            let operand = self.map(function, original);
            function.set_operand(copy, index, operand);
        }
        function.operand(copy, 0)
    }

    #[inline(always)]
    fn copy_instruction(&mut self, function: &mut Function, inst: Value, block: Block) -> Value {
        let (copy, first) = self.clone_row(function, inst);
        if let Some(first) = first.filter(|&first| function.opcode(first).is_constant())
            && let Some(value) = folded(function, copy, first)
        {
            function.remove(copy);
            return value;
        }
        function.insert(copy, Place::End(block));
        copy
    }

    /// Ends `tail` as `inst` ends `from`.
    pub fn copy_terminator(
        &mut self,
        function: &mut Function,
        from: Block,
        inst: Value,
        tail: Block,
        decided: Option<Block>,
    ) {
        let source = self.source.unwrap_or(function);
        let hint = source.imm(inst);
        let sole_target = match source.opcode(inst) {
            Opcode::Ret => return,
            Opcode::Br => Some(source.block_operands(inst)[0]),
            _ => decided,
        };
        let terminator = if let Some(target) = sole_target {
            self.jump(function, from, tail, target)
        } else {
            let (copy, _) = self.clone_row(function, inst);
            let key = function.operands(copy).next().filter(|_| self.folds_branches);
            if let Some(target) = key.and_then(|key| successor_for(function, copy, key)) {
                function.remove(copy);
                self.jump(function, from, tail, target)
            } else {
                self.branch(function, from, tail, copy);
                Some(copy)
            }
        };
        if let Some(terminator) = terminator {
            let successors = self.source.unwrap_or(function).block_operands(inst);
            let is_latch = successors.iter().any(|target| self.targets[target.index()].state == State::Looping);
            function.set_imm(terminator, if is_latch { hint } else { LoopHint::None.to_imm() });
        }
    }

    /// Gives the jump, if it could be written already.
    fn jump(&mut self, function: &mut Function, from: Block, tail: Block, target: Block) -> Option<Value> {
        if self.targets[target.index()].state == State::Waiting {
            self.enter(from, tail, target);
            return None;
        }
        let destination = self.add_edge(function, from, tail, target);
        Some(function.at(Place::End(tail)).br(destination))
    }

    fn branch(&mut self, function: &mut Function, from: Block, tail: Block, terminator: Value) {
        for index in 0..function.block_operands(terminator).len() {
            let destination = self.add_edge(function, from, tail, function.block_operands(terminator)[index]);
            function.block_operands_mut(terminator)[index] = destination;
        }
        function.insert(terminator, Place::End(tail));
    }

    /// Records an edge, and gives the block that it leads to.
    fn add_edge(&mut self, function: &mut Function, from: Block, tail: Block, target: Block) -> Block {
        let entry = &mut self.targets[target.index()];
        let is_new = std::mem::replace(&mut entry.last_tail, tail) != tail;
        if entry.state == State::Waiting && entry.copy == Block::NONE {
            entry.copy = function.add_block();
        }
        let destination = entry.copy.get().unwrap_or(target);
        match entry.state {
            _ if !is_new => {}
            State::Waiting => self.enter(from, tail, target),
            State::Outside | State::Looping => {
                let mut pair = self.source.unwrap_or(function).first_phi(target).zip(function.first_phi(destination));
                while let Some((phi, copy)) = pair {
                    let input = self.incoming(function, phi, from);
                    function.add_pair(copy, input, tail);
                    pair = self.source.unwrap_or(function).next(phi).zip(function.next(copy));
                }
            }
        }
        destination
    }
}

/// What an instruction whose first operand is the constant `first` comes to, if that is known.
fn folded(function: &mut Function, inst: Value, first: Value) -> Option<Value> {
    fold::instruction(function, inst, Denormals::UNKNOWN).or_else(|| {
        let [_, if_true, if_false] = function.matches(inst, Opcode::Select)?;
        Some(if function.constant(first)? != 0 { if_true } else { if_false })
    })
}
