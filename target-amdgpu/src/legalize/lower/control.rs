//! Terminators and phis.
//!
//! One source edge may become several edges, or none, so each is recorded as it is emitted and phis take their entries
//! from that record. A phi at the head of a loop is left open until the whole function has been lowered.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::{Block, Opcode, Type, Value};

use super::layout::{is_packed, resting_parts};
use super::packed::works_on_short_pairs;
use super::{Lowering, Parts};
use crate::legalize::expand::part_type;

const NO_EDGE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Edge {
    /// The source block that the edge leaves, and the piece of it that does.
    origin: Block,
    piece: Block,
    earlier: u32,
}

/// The edges into each source block, as linked lists.
pub struct Edges<'a> {
    latest: &'a mut [u32],
    edges: BumpVec<'a, Edge>,
    /// Scratch: a phi's value for each predecessor.
    incoming: &'a mut [Value],
}

impl<'a> Edges<'a> {
    pub fn new(block_count: usize, arena: &'a Bump) -> Self {
        Self {
            latest: arena.alloc_slice_fill_copy(block_count, NO_EDGE),
            edges: BumpVec::with_capacity_in(2 * block_count, arena),
            incoming: arena.alloc_slice_fill_copy(block_count, Value::NONE),
        }
    }

    /// The edges into a block, in the order in which they were emitted.
    fn entering(&self, block: Block, arena: &'a Bump) -> &'a [Edge] {
        let at = |index: u32| self.edges.get(index as usize).copied();
        let latest_first = std::iter::successors(at(self.latest[block.index()]), |edge| at(edge.earlier));
        let mut edges = BumpVec::from_iter_in(latest_first, arena);
        edges.reverse();
        edges.into_bump_slice()
    }
}

pub struct OpenPhi<'a> {
    phi: Value,
    parts: Parts<'a>,
    is_resting: bool,
}

impl<'a> Lowering<'a> {
    pub(super) fn lower_terminator(&mut self, inst: Value) {
        let (block, targets) = (self.source.block_of(inst), self.source.block_operands(inst));
        match self.source.opcode(inst) {
            Opcode::Br => {
                let branch = self.out.jump(targets[0]);
                self.record_branch(inst, branch);
            }
            Opcode::CondBr => {
                let condition = self.value(self.source.operand(inst, 0));
                let branch = self.out.branch(condition, targets[0], targets[1]);
                self.record_branch(inst, branch);
            }
            Opcode::Switch => self.lower_switch(inst),
            Opcode::Ret => self.lower_return(inst),
            _ => _ = self.out.append(self.op(inst), &[]),
        }
        self.exits[block.index()] = self.out.block;
    }

    /// Notes the edges to source blocks of a branch that stands for (part of) the terminator `inst`.
    pub(super) fn record_branch(&mut self, inst: Value, branch: Value) {
        self.out.function.set_imm(branch, self.source.imm(inst));
        let (origin, piece) = (self.source.block_of(inst), self.out.function.block_of(branch));
        for target in self.out.function.block_operands(branch) {
            if let Some(latest) = self.edges.latest.get_mut(target.index()) {
                let earlier = std::mem::replace(latest, self.edges.edges.len() as u32);
                self.edges.edges.push(Edge { origin, piece, earlier });
            }
        }
    }

    pub(super) fn lower_phis(&mut self, block: Block) {
        if self.source.first_phi(block).is_none() {
            return;
        }
        let is_join = self.cfg.predecessors(block).iter().all(|from| self.exits[from.index()] != Block::NONE);
        let edges = self.edges.entering(block, self.arena);
        let pieces = &*self.arena.alloc_slice_fill_iter(edges.iter().map(|edge| edge.piece));
        for phi in self.source.phis(block) {
            if !self.demand.is_used(phi) {
                continue;
            }
            self.focus(phi);
            let is_resting = self.merges_at_rest(phi);
            let entries = if is_join { self.entries(phi, edges, is_resting) } else { &[] };
            let mut index = 0;
            let parts = self.assemble(self.source.ty(phi), |this, leaf| {
                let (ty, count) =
                    if is_resting { resting_parts(leaf.ty) } else { (part_type(leaf.ty), leaf.ty.lanes() as usize) };
                this.out.list(count, |b, _| {
                    let values = b.list(entries.len(), |_, edge| entries[edge][index]);
                    index += 1;
                    if is_join { b.merge(ty, values, pieces) } else { b.open_phi(ty) }
                })
            });
            if is_resting {
                self.define_resting(phi, parts)
            } else {
                self.define(phi, parts)
            }
            if !is_join {
                self.open_phis.push(OpenPhi { phi, parts, is_resting });
            }
        }
    }

    /// Short lanes stay loose across a phi only if an integer operation made them and would have to unpack them again.
    fn merges_at_rest(&self, phi: Value) -> bool {
        use Opcode::*;
        let ty = self.source.ty(phi);
        let is_computed = |value| {
            let opcode = self.source.opcode(value);
            let stays_packed =
                matches!(opcode, And | Or | Xor) || ty.element() == Type::I16 && works_on_short_pairs(opcode);
            opcode.is_integer_arithmetic() && !stays_packed
        };
        !is_packed(ty) || !self.source.operands(phi).any(is_computed)
    }

    /// The parts that a phi takes along each edge.
    fn entries(&mut self, phi: Value, edges: &[Edge], is_resting: bool) -> &'a [Parts<'a>] {
        for (value, from) in self.source.pairs(phi) {
            self.edges.incoming[from.index()] = value;
        }
        let entries = self.arena.alloc_slice_fill_copy::<Parts<'a>>(edges.len(), &[]);
        for (entry, edge) in entries.iter_mut().zip(edges) {
            let value = self.edges.incoming[edge.origin.index()];
            *entry =
                self.at_end_of(edge.origin, |this| if is_resting { this.resting(value) } else { this.parts(value) });
        }
        entries
    }

    pub(super) fn close_phis(&mut self) {
        while let Some(OpenPhi { phi, parts, is_resting }) = self.open_phis.pop() {
            self.focus(phi);
            let edges = self.edges.entering(self.source.block_of(phi), self.arena);
            for (entry, edge) in self.entries(phi, edges, is_resting).iter().zip(edges) {
                for (&part, &value) in parts.iter().zip(*entry) {
                    self.out.function.add_pair(part, value, edge.piece);
                }
            }
        }
    }
}
