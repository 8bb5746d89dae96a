//! Forwards what a dominating load or store left at an address, if nothing can have written there since.
//!
//! The writers met so far form a tree, each pointing to the one before. Where paths join, one node stands for all
//! the writers between the block and its dominator. A lookup finds its candidate by address, and only then walks
//! the tree back to it. The candidate's address dominates that whole stretch, so distances in it can be trusted.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Cfg, Dominators};
use comber_core::{Block, Function, Opcode, Type, Value};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::replace_by_equal;
use crate::Context;
use crate::memory::addresses::Family;
use crate::memory::alias::{Alias, Location, is_plain_access};

/// How many writers and joins one lookup may pass.
const MAX_STEPS: usize = 160;
/// How many blocks may lie between a join and its dominator.
const MAX_REGION_BLOCKS: usize = 48;
/// The state on entry, and the end of a list of accesses.
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
enum Node<'a> {
    /// A plain store, with what it wrote when it ran.
    Store(&'a Location),
    Writer(Value),
    /// A join whose writers nobody has asked for yet.
    Join(Block),
    Writers(&'a [Value]),
    TooMany,
}

#[derive(Clone, Copy)]
struct Known {
    /// The load, or the value that was stored.
    value: Value,
    is_loaded: bool,
    block: Block,
    state: u32,
    /// The access to the same address that this one hides.
    hidden: u32,
}

pub struct Memory<'a> {
    alias: Alias<'a>,
    arena: &'a Bump,
    cfg: Cfg<'a>,
    dominators: Dominators<'a>,
    nodes: BumpVec<'a, (Node<'a>, u32)>,
    /// Each block's last node so far.
    states: &'a mut [u32],
    writers_of_blocks: &'a mut [Option<&'a [Value]>],
    accesses: BumpVec<'a, Known>,
    latest: HashMap<(Family, i64), u32>,
}

/// Whether storing a `from` and loading a `to` is a `Bitcast`.
fn is_reinterpretable(from: Type, to: Type) -> bool {
    let is_number = |ty: Type| (ty.is_int() || ty.is_float()) && ty.element_bits().is_multiple_of(8);
    is_number(from) && is_number(to) && from.bits() == to.bits()
}

impl<'a> Memory<'a> {
    pub fn new(function: &Function, cfg: Cfg<'a>, dominators: Dominators<'a>, context: &Context<'a>) -> Self {
        let arena = context.arena;
        Self {
            alias: Alias::new(function, context.globals, arena),
            arena,
            cfg,
            dominators,
            nodes: BumpVec::new_in(arena),
            states: arena.alloc_slice_fill_copy(function.block_count(), NONE),
            writers_of_blocks: arena.alloc_slice_fill_copy(function.block_count(), None),
            accesses: BumpVec::new_in(arena),
            latest: HashMap::with_capacity(function.value_count() / 8),
        }
    }

    pub fn forget_addresses(&mut self) {
        self.alias.addresses.forget();
    }

    pub fn enter(&mut self, block: Block) {
        self.states[block.index()] = self.dominators.parent(block).map_or(NONE, |parent| self.states[parent.index()]);
        if self.cfg.predecessors(block).len() > 1 {
            self.push(Node::Join(block), block);
        }
    }

    fn push(&mut self, node: Node<'a>, block: Block) {
        let previous = std::mem::replace(&mut self.states[block.index()], self.nodes.len() as u32);
        self.nodes.push((node, previous));
    }

    /// Says whether `inst` was redundant, and is gone.
    pub fn visit(&mut self, function: &mut Function, inst: Value, block: Block) -> bool {
        let is_load = function.opcode(inst) == Opcode::Load;
        if !(is_load || function.opcode(inst) == Opcode::Store) || !is_plain_access(function, inst) {
            if function.writes_memory(inst) {
                self.push(Node::Writer(inst), block);
            }
            return false;
        }
        let location = self.alias.location(function, inst);
        let value = if is_load { inst } else { function.operand(inst, 1) };
        let key = (location.address.family, location.address.offset);
        let hidden = self.dominating_access(key, block);
        if let Some(&known) = self.accesses.get(hidden as usize) {
            let (from, to) = (function.ty(known.value), function.ty(value));
            let is_useful = if is_load { from == to || is_reinterpretable(from, to) } else { known.value == value };
            if is_useful && self.is_unchanged_since(function, known.state, block, &location) {
                reuse(function, inst, known);
                return true;
            }
        }
        if !is_load {
            self.push(Node::Store(self.arena.alloc(location)), block);
        }
        self.latest.insert(key, self.accesses.len() as u32);
        self.accesses.push(Known { value, is_loaded: is_load, block, state: self.states[block.index()], hidden });
        false
    }

    fn dominating_access(&mut self, key: (Family, i64), block: Block) -> u32 {
        let Some(index) = self.latest.get_mut(&key) else { return NONE };
        while let Some(known) =
            self.accesses.get(*index as usize).filter(|it| !self.dominators.dominates(it.block, block))
        {
            *index = known.hidden;
        }
        *index
    }

    fn is_unchanged_since(&mut self, function: &Function, since: u32, block: Block, location: &Location) -> bool {
        let (mut state, mut steps) = (self.states[block.index()], 0);
        while state != since && !location.is_immutable {
            if let Node::Join(join) = self.nodes[state as usize].0 {
                self.nodes[state as usize].0 = self.writers_before(function, join).map_or(Node::TooMany, Node::Writers);
            }
            let (node, previous) = self.nodes[state as usize];
            let mut may_write = |&writer: &Value| self.alias.may_write(function, writer, location);
            steps += if let Node::Writers(writers) = node { writers.len().max(1) } else { 1 };
            let may_have_changed = match node {
                _ if steps > MAX_STEPS => true,
                Node::Store(written) => written.may_overlap(location),
                Node::Writer(writer) => may_write(&writer),
                Node::Writers(writers) => writers.iter().any(may_write),
                Node::Join(_) | Node::TooMany => true,
            };
            if may_have_changed {
                return false;
            }
            state = previous;
        }
        true
    }

    /// The writers on any path to `join` from the end of its dominator.
    fn writers_before(&mut self, function: &Function, join: Block) -> Option<&'a [Value]> {
        let mut region = SmallVec::<[Block; 16]>::new();
        let mut writers = BumpVec::new_in(self.arena);
        let (mut block, mut next) = (join, 0);
        loop {
            for &from in self.cfg.predecessors(block) {
                if Some(from) != self.dominators.parent(join) && !region.contains(&from) {
                    let own = self.writers_of(function, from);
                    if region.len() == MAX_REGION_BLOCKS || writers.len() + own.len() > MAX_STEPS {
                        return None;
                    }
                    region.push(from);
                    writers.extend_from_slice(own);
                }
            }
            let Some(&following) = region.get(next) else { return Some(writers.into_bump_slice()) };
            (block, next) = (following, next + 1);
        }
    }

    fn writers_of(&mut self, function: &Function, block: Block) -> &'a [Value] {
        self.writers_of_blocks[block.index()].get_or_insert_with(|| {
            BumpVec::from_iter_in(function.body(block).filter(|&inst| function.writes_memory(inst)), self.arena)
                .into_bump_slice()
        })
    }
}

fn reuse(function: &mut Function, inst: Value, known: Known) {
    let ty = function.ty(inst);
    if ty == Type::VOID {
        function.remove(inst);
    } else if ty != function.ty(known.value) {
        if known.is_loaded {
            function.ranges.remove(&known.value);
        }
        function.ranges.remove(&inst);
        function.rewrite(inst, Opcode::Bitcast, &[known.value], 0);
    } else if known.is_loaded {
        replace_by_equal(function, inst, known.value);
    } else {
        function.replace(inst, known.value);
    }
}
