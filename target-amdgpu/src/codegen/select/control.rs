//! Branches, phis, and values that leave a divergent loop.
//!
//! A vector phi stays a phi. A scalar one becomes copies through a *carrier* register. A boolean one whose block
//! mixes lanes is built up in its carrier, each predecessor replacing the bits of its own lanes.

use comber_core::{Block, Opcode, Result, Type, Value};

use super::Selector;
use super::value::{Part, Val};
use crate::codegen::mir::{Carrier, Condition, Exit, Reg};
use crate::codegen::uniformity::Class;
use crate::isa::Op;

/// A phi whose sources are emitted once all blocks have been selected.
pub struct PendingPhi<'a> {
    phi: Value,
    /// Empty for a vector phi.
    carrier: &'a [Part],
}

impl Selector<'_, '_> {
    pub(super) fn terminator(&mut self, inst: Value) -> Result<()> {
        let position = |block: Block| self.layout.position(block);
        self.mir.blocks[self.position].exit = match *self.function.block_operands(inst) {
            [target] => Exit::Jump(position(target)),
            [if_true, if_false] => {
                let mut targets = [position(if_true), position(if_false)];
                let (condition, is_inverted) = self.strip_negations(self.function.operand(inst, 0));
                targets.rotate_left(is_inverted.into());
                Exit::Branch(self.branch_condition(condition), targets)
            }
            _ => return self.leave(inst),
        };
        Ok(())
    }

    fn branch_condition(&mut self, condition: Value) -> Condition {
        if !self.is_divergent(condition) {
            return Condition::Scc(self.test(condition));
        }
        let mask = self.in_scalars(self.parts(condition));
        Condition::Lanes([mask[0], mask[mask.len() - 1]])
    }

    pub(super) fn define_phi(&mut self, phi: Value) {
        self.known.add_phi(phi);
        let ty = self.function.ty(phi);
        if ty != Type::I1 && self.uniformity.class(phi) != Class::Scalar {
            let regs = self.new_vectors(self.dwords(ty));
            self.mir.blocks[self.position].phis.extend_from_slice(&regs);
            self.define_as(phi, &regs);
            return self.phis.push(PendingPhi { phi, carrier: &[] });
        }
        let carrier = self.new_scalars(self.dwords(ty));
        let (block, is_direct) = (self.position as u32, !self.uniformity.mixes_lanes(self.block));
        self.mir.carriers.extend(carrier.iter().map(|&reg| Carrier { reg, block, is_direct }));
        self.define_as(phi, &carrier);
        let carrier = self.parts(phi);
        let copies: super::emit::Regs = self.new_scalars(carrier.len());
        self.define_as(phi, &copies);
        self.copy_scalars(self.parts(phi), carrier);
        self.phis.push(PendingPhi { phi, carrier });
    }

    fn copy_scalars(&mut self, to: &[Part], from: &[Part]) {
        to.iter().zip(from).for_each(|(&to, &from)| self.scalar_into(to.into(), Op::s_mov_b32, &[from.into()]));
    }

    /// All copies for an edge go in the block that the phi names, ahead of its branch.
    pub(super) fn feed_phis(&mut self) {
        for PendingPhi { phi, carrier } in std::mem::take(&mut self.phis) {
            let join = self.function.block_of(phi);
            if self.function.ty(phi) == Type::I1 && self.uniformity.mixes_lanes(join) {
                self.feed_mask_phi(phi, join, carrier);
                continue;
            }
            for (value, from) in self.function.pairs(phi) {
                self.enter(from);
                if !carrier.is_empty() {
                    self.copy_scalars(carrier, self.parts(value));
                    continue;
                }
                let edge = self.edge_position(from, join);
                for &part in self.parts(value) {
                    let source = if part == Part::Undefined { Reg::UNDEFINED } else { self.fresh_or_held(part) };
                    self.mir.blocks[edge].phi_sources.push(source);
                }
            }
        }
    }

    /// The position of the block that jumps to `join` on the way from `from`: `from`, or the one that splits the edge.
    fn edge_position(&self, from: Block, join: Block) -> usize {
        let is_edge = |block: &&Block| self.uniformity.is_new(**block) && self.function.successors(**block) == [join];
        self.layout.position(self.function.successors(from).iter().find(is_edge).copied().unwrap_or(from)) as usize
    }

    fn feed_mask_phi(&mut self, phi: Value, join: Block, carrier: &[Part]) {
        let (function, layout) = (self.function, self.layout);
        let first = function.block_operands(phi).iter().copied().min_by_key(|&from| layout.position(from));
        // A first predecessor that runs once has no other lanes to keep.
        let opener = first.filter(|&first| layout.loops.innermost(first) == layout.loops.innermost(join));
        if opener.is_none() {
            let regs = self.in_scalars(carrier);
            self.enter(layout.home(join));
            self.leave_undefined(&regs);
        }
        for (value, from) in function.pairs(phi) {
            self.enter(from);
            if Some(from) == opener {
                self.copy_scalars(carrier, self.parts(value));
            } else if !function.is_undefined(value) {
                self.merge_lanes(carrier.into(), value);
            }
        }
    }

    /// Replaces the active lanes' bits of a mask.
    fn merge_lanes(&mut self, mask: Val, value: Value) {
        let masks = self.masks;
        if self.val(value).constant().is_none_or(|bits| bits == 0) {
            self.scalar_into(mask, masks.and_not, &[mask, Val::EXEC]);
        }
        // A vector compare leaves zeros for the lanes that are off.
        let is_masked = matches!(self.function.opcode(value), Opcode::ICmp | Opcode::FCmp)
            && self.is_divergent(value)
            && self.function.block_of(value) == self.block
            && self.function.operands(value).any(|operand| self.val(operand).is_vector())
            && self.val(value).constant().is_none();
        let set = match self.val(value).constant() {
            Some(0) => return,
            Some(_) => Val::EXEC,
            None if is_masked => self.val(value),
            None => self.scalar(masks.and, &[self.val(value), Val::EXEC]),
        };
        self.scalar_into(mask, masks.or, &[mask, set]);
    }

    /// A copy in which each lane keeps the last value that it saw, for use after a divergent loop.
    pub(super) fn escape_loop(&mut self, inst: Value) -> Result<()> {
        let [value] = self.function.args(inst);
        if self.function.ty(inst) != Type::I1 {
            let parts = self.parts(value);
            let hold = |index: usize| match parts[index] {
                Part::Reg(_) | Part::Fixed(_) => Part::Reg(self.fresh_or_held(parts[index])),
                constant => constant,
            };
            let held: smallvec::SmallVec<[Part; 4]> = (0..parts.len()).map(hold).collect();
            self.values[inst.index()] = self.keep(&held);
            return Ok(());
        }
        let (block, mask) = (self.block, self.new_scalars(self.dwords(Type::I1)));
        let outermost = self.layout.loops_around(block).last().ok_or_else(|| self.not_legal(inst))?;
        self.enter(self.layout.home(self.layout.loops[outermost].header));
        self.leave_undefined(&mask);
        self.enter(block);
        self.define_as(inst, &mask);
        self.merge_lanes(self.val(inst), value);
        Ok(())
    }
}
