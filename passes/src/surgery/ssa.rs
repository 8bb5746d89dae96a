//! Builds pruned SSA form for variables that are assigned in many places.
//!
//! The caller walks each block once, in program order, and reports reads and writes. A read that the block
//! itself cannot answer gets a placeholder. `finish` then looks each one up the dominator tree, and makes a phi
//! only when the search meets the variable's iterated dominance frontier, so no phi is born dead.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Cfg, Dominators, Groups};
use comber_core::{Block, Function, Opcode, Place, Type, Value};

use super::sole_input;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(u32);

/// A variable, as far as the walk has come.
struct Current {
    ty: Type,
    block: Block,
    value: Value,
    /// Its entry in `definitions`, if `block` has written it.
    definition: Option<u32>,
}

#[derive(Clone, Copy)]
struct Read {
    placeholder: Value,
    block: Block,
    is_at_end: bool,
}

pub struct SsaBuilder<'a> {
    variables: BumpVec<'a, Current>,
    /// For each variable, its last value in each block that writes it.
    definitions: BumpVec<'a, (u32, (Block, Value))>,
    reads: BumpVec<'a, (u32, Read)>,
}

impl<'a> SsaBuilder<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { variables: BumpVec::new_in(arena), definitions: BumpVec::new_in(arena), reads: BumpVec::new_in(arena) }
    }

    /// A new variable, which is `undef` until it is written.
    pub fn add_variable(&mut self, ty: Type) -> Variable {
        self.variables.push(Current { ty, block: Block::NONE, value: Value::NONE, definition: None });
        Variable(self.variables.len() as u32 - 1)
    }

    pub fn write(&mut self, variable: Variable, block: Block, value: Value) {
        let current = &mut self.variables[variable.0 as usize];
        match current.definition.filter(|_| current.block == block) {
            Some(index) => self.definitions[index as usize].1.1 = value,
            None => {
                current.definition = Some(self.definitions.len() as u32);
                self.definitions.push((variable.0, (block, value)));
            }
        }
        (current.block, current.value) = (block, value);
    }

    pub fn read(&mut self, function: &mut Function, variable: Variable, block: Block) -> Value {
        if self.variables[variable.0 as usize].block != block {
            let value = self.defer(function, variable, block, false);
            let current = &mut self.variables[variable.0 as usize];
            *current = Current { ty: current.ty, block, value, definition: None };
        }
        function.resolve(self.variables[variable.0 as usize].value)
    }

    /// The value with which a block is left, whether or not the walk has been there yet.
    pub fn read_at_end(&mut self, function: &mut Function, variable: Variable, block: Block) -> Value {
        self.defer(function, variable, block, true)
    }

    fn defer(&mut self, function: &mut Function, variable: Variable, block: Block, is_at_end: bool) -> Value {
        let placeholder = function.create(Opcode::Phi, self.variables[variable.0 as usize].ty, &[], 0);
        self.reads.push((variable.0, Read { placeholder, block, is_at_end }));
        placeholder
    }

    /// Replaces every placeholder. All blocks that were reported must be reachable in `cfg`.
    pub fn finish(self, function: &mut Function, cfg: &Cfg<'a>, arena: &'a Bump) {
        if self.reads.is_empty() {
            return;
        }
        let definitions = Groups::new(self.variables.len(), &self.definitions, arena);
        let reads = Groups::new(self.variables.len(), &self.reads, arena);
        let mut search = Search::new(cfg, arena);
        for (index, variable) in self.variables.iter().enumerate() {
            search.resolve(function, variable.ty, definitions.of(index), reads.of(index));
        }
        // A phi is made before those that feed it, so the reverse order folds chains in one sweep.
        for &phi in search.phis.iter().rev().chain(&search.phis) {
            if function.opcode(phi) == Opcode::Phi
                && let Some(input) = sole_input(function, phi)
            {
                function.replace(phi, input);
            }
        }
    }
}

/// What is known of the current variable in one block.
#[derive(Clone, Copy)]
struct Facts {
    /// The variable that the other fields are about.
    stamp: u32,
    at_start: Value,
    written: Value,
    needs_phi: bool,
}

impl Facts {
    const fn blank(stamp: u32) -> Self {
        Self { stamp, at_start: Value::NONE, written: Value::NONE, needs_phi: false }
    }
}

struct Search<'a> {
    cfg: Cfg<'a>,
    dominators: Dominators<'a>,
    frontiers: Groups<'a, Block>,
    stamp: u32,
    facts: &'a mut [Facts],
    phis: BumpVec<'a, Value>,
    pending: BumpVec<'a, Block>,
}

impl<'a> Search<'a> {
    fn new(cfg: &Cfg<'a>, arena: &'a Bump) -> Self {
        let dominators = Dominators::new(cfg, arena);
        Self {
            cfg: *cfg,
            dominators,
            frontiers: dominance_frontiers(cfg, &dominators, arena),
            stamp: 0,
            facts: arena.alloc_slice_fill_copy(cfg.block_count(), Facts::blank(0)),
            phis: BumpVec::new_in(arena),
            pending: BumpVec::new_in(arena),
        }
    }

    fn facts(&mut self, block: Block) -> &mut Facts {
        let facts = &mut self.facts[block.index()];
        if facts.stamp != self.stamp {
            *facts = Facts::blank(self.stamp);
        }
        facts
    }

    fn resolve(&mut self, function: &mut Function, ty: Type, definitions: &[(Block, Value)], reads: &[Read]) {
        if reads.is_empty() {
            return;
        }
        if let [(home, value)] = *definitions
            && reads.iter().all(|read| read.block != home && self.dominators.dominates(home, read.block))
        {
            return reads.iter().for_each(|read| function.replace(read.placeholder, value));
        }
        self.stamp += 1;
        self.mark_frontier(definitions);
        let mut next_phi = self.phis.len();
        for read in reads {
            let value = self.look_up(function, ty, read.block, read.is_at_end);
            function.replace(read.placeholder, value);
        }
        while let Some(&phi) = self.phis.get(next_phi) {
            next_phi += 1;
            for &predecessor in self.cfg.predecessors(function.block_of(phi)) {
                let value = self.look_up(function, ty, predecessor, true);
                function.add_pair(phi, value, predecessor);
            }
        }
    }

    fn mark_frontier(&mut self, definitions: &[(Block, Value)]) {
        for &(block, value) in definitions {
            self.facts(block).written = value;
            self.pending.push(block);
        }
        while let Some(block) = self.pending.pop() {
            for &join in self.frontiers.of(block.index()) {
                let facts = self.facts(join);
                if !std::mem::replace(&mut facts.needs_phi, true) && facts.written == Value::NONE {
                    self.pending.push(join);
                }
            }
        }
    }

    /// The variable's value at the start or end of a block. Every block on the way remembers the answer.
    fn look_up(&mut self, function: &mut Function, ty: Type, mut block: Block, mut is_at_end: bool) -> Value {
        let value = loop {
            let facts = *self.facts(block);
            if let Some(known) = facts.written.get().filter(|_| is_at_end).or(facts.at_start.get()) {
                break known;
            }
            self.pending.push(block);
            if facts.needs_phi {
                let phi = function.at(Place::Start(block)).phi(ty, &[], &[]);
                self.phis.push(phi);
                break phi;
            }
            match self.dominators.parent(block) {
                Some(parent) => (block, is_at_end) = (parent, true),
                None => break function.make_undef(ty),
            }
        };
        while let Some(passed) = self.pending.pop() {
            self.facts[passed.index()].at_start = value;
        }
        value
    }
}

/// For each block, the joins where its dominance ends.
fn dominance_frontiers<'a>(cfg: &Cfg<'_>, dominators: &Dominators<'_>, arena: &'a Bump) -> Groups<'a, Block> {
    let mut entries = BumpVec::new_in(arena);
    let last_join = arena.alloc_slice_fill_copy(cfg.block_count(), Block::NONE);
    for &join in cfg.order().iter().filter(|&&join| cfg.predecessors(join).len() > 1) {
        for &predecessor in cfg.predecessors(join) {
            let below_parent = std::iter::successors(Some(predecessor), |&block| dominators.parent(block))
                .take_while(|&block| Some(block) != dominators.parent(join));
            for block in below_parent {
                if std::mem::replace(&mut last_join[block.index()], join) == join {
                    break;
                }
                entries.push((block.0, join));
            }
        }
    }
    Groups::new(cfg.block_count(), &entries, arena)
}
