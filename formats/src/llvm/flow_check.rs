//! Checks, when a body ends, what only its whole control-flow graph can tell: that definitions dominate their
//! uses, and that each phi names exactly its block's predecessors.
//!
//! Most uses are of a parameter, of the entry block or of their own block, and are settled as they are read.
//! Only the others leave a claim.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, Groups};
use comber_core::{Block, Error, Opcode, Position, Result, Value};

use super::Emitter;

/// What a message is about, for the reader to name as its input does.
pub enum Subject {
    /// The value that is used here.
    Use(Position),
    Block(Block),
}

#[derive(Default)]
pub struct Claims {
    uses: Vec<Use>,
    /// A phi uses its value at the end of the incoming block.
    pub(super) phi_uses: Vec<Use>,
    pub(super) arena: Bump,
}

impl Claims {
    pub fn clear(&mut self) {
        self.uses.clear();
        self.phi_uses.clear();
        self.arena.reset();
    }
}

pub struct Use {
    /// [`Value::NONE`] for a use that no definition can dominate.
    value: Value,
    pub(super) block: Block,
    position: Position,
    is_before_definition: bool,
}

impl Emitter {
    #[inline(always)]
    pub fn claim_use(&mut self, value: Value, position: Position) {
        let home = self.function.block_of(value);
        if home == self.block || home == Block::ENTRY {
            return;
        }
        let is_stand_in = self.function.opcode(value) <= Opcode::Forward;
        if is_stand_in || home != Block::NONE {
            let is_before_definition =
                is_stand_in && self.function.opcode(self.function.resolve(value)) == Opcode::Removed;
            self.flow.uses.push(Use { value, block: self.block, position, is_before_definition });
        }
    }

    pub(super) fn claim_phi_use(&mut self, value: Value, from: Block, position: Position) {
        self.flow.phi_uses.push(Use { value, block: from, position, is_before_definition: false });
    }

    pub(super) fn claim_unreachable(&mut self, position: Position) {
        self.flow.uses.push(Use { value: Value::NONE, block: self.block, position, is_before_definition: true });
    }

    pub(super) fn check_flow(&mut self, spell: &dyn Fn(Subject) -> String) -> Result<()> {
        let claims = std::mem::take(&mut self.flow);
        self.check_edges(&claims.arena, spell)?;
        if !claims.uses.is_empty() || !claims.phi_uses.is_empty() {
            let cfg = Cfg::new(&self.function, &claims.arena);
            self.check_dominance(&claims, &cfg, spell)?;
            self.break_unreachable_cycles(&cfg);
        }
        self.flow = claims;
        Ok(())
    }

    fn check_dominance(&self, claims: &Claims, cfg: &Cfg<'_>, spell: &dyn Fn(Subject) -> String) -> Result<()> {
        let dominators = Dominators::new(cfg, &claims.arena);
        let is_sound = |claim: &Use| {
            let home = claim.value.get().map(|value| self.function.block_of(self.function.resolve(value)));
            !cfg.is_reachable(claim.block)
                || home.is_some_and(|home| match home == claim.block {
                    true => !claim.is_before_definition,
                    false => home == Block::NONE || dominators.dominates(home, claim.block),
                })
        };
        match claims.uses.iter().chain(&claims.phi_uses).find(|claim| !is_sound(claim)) {
            Some(&Use { position, .. }) => {
                let message = format!("{} is not defined on every path to this use", spell(Subject::Use(position)));
                Err(Error::new(position, message))
            }
            None => Ok(()),
        }
    }

    /// Unreachable instructions may be their own operands, and a pass that follows operands would never stop.
    fn break_unreachable_cycles(&mut self, cfg: &Cfg<'_>) {
        for block in self.function.blocks().filter(|&block| !cfg.is_reachable(block)) {
            for inst in self.function.body(block).collect::<Vec<_>>() {
                for index in 0..self.function.operand_count(inst) {
                    let operand = self.function.operand(inst, index);
                    let home = self.function.block_of(operand);
                    if operand >= inst && home != Block::NONE && !cfg.is_reachable(home) {
                        let poison = self.function.make_poison(self.function.ty(operand));
                        self.function.set_operand(inst, index, poison);
                    }
                }
            }
        }
    }

    fn check_edges(&self, arena: &Bump, spell: &dyn Fn(Subject) -> String) -> Result<()> {
        let function = &self.function;
        let marks = arena.alloc_slice_fill_copy(function.block_count(), Block::NONE);
        let mut edges = bumpalo::collections::Vec::new_in(arena);
        for block in function.blocks() {
            for &successor in function.successors(block) {
                if successor == Block::ENTRY {
                    let place = function.terminator(block).map_or(Position::NONE, |branch| function.position(branch));
                    return Err(Error::new(place, "nothing may branch to a function's first block"));
                }
                if function.first_phi(successor).is_some()
                    && std::mem::replace(&mut marks[successor.index()], block) != block
                {
                    edges.push((successor.0, block));
                }
            }
        }
        let phi_error = |phi: Value, verb: &str, block: Block, remark: &str| {
            let name = match block {
                Block::ENTRY => "the first block".into(),
                _ => format!("the block {}", spell(Subject::Block(block))),
            };
            Error::new(function.position(phi), format!("this phi {verb} {name}, which {remark}"))
        };
        let predecessors = Groups::new(function.block_count(), &edges, arena);
        marks.fill(Block::NONE);
        for block in function.blocks() {
            let predecessors = predecessors.of(block.index());
            predecessors.iter().for_each(|from| marks[from.index()] = block);
            for phi in function.phis(block) {
                let entries = function.block_operands(phi);
                if let Some(&stranger) = entries.iter().find(|from| marks[from.index()] != block) {
                    return Err(phi_error(phi, "names", stranger, "does not branch here"));
                }
                if entries.len() < predecessors.len()
                    && let Some(&missing) = predecessors.iter().find(|from| !entries.contains(from))
                {
                    return Err(phi_error(phi, "has no value for", missing, "branches here"));
                }
            }
        }
        Ok(())
    }
}
