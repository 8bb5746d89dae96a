//! Restores SSA form after blocks were copied: each use of a copied value gets whichever copy ran last.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Cfg, Groups};
use comber_core::{Block, Function, Opcode, Value};

use super::{SsaBuilder, Variable, remove_unreachable_blocks};

/// When `block` ends, `value` stands for `original`.
#[derive(Clone, Copy)]
pub struct StandIn {
    pub original: Value,
    pub block: Block,
    pub value: Value,
}

/// Also removes the blocks that the copies have made unreachable.
pub fn repair(function: &mut Function, stand_ins: &[StandIn], arena: &Bump) {
    let cfg = Cfg::new(function, arena);
    if !stand_ins.is_empty() {
        let variables = arena.alloc_slice_fill_copy(function.value_count(), None);
        let mut ssa = SsaBuilder::new(arena);
        let mut by_block = BumpVec::with_capacity_in(stand_ins.len(), arena);
        for stand_in in stand_ins {
            let new_variable = || ssa.add_variable(function.ty(stand_in.original));
            let variable = *variables[stand_in.original.index()].get_or_insert_with(new_variable);
            by_block.push((stand_in.block.0, (variable, stand_in.value)));
        }
        let by_block = Groups::new(function.block_count(), &by_block, arena);
        let mut walk = Walk { variables, ssa, cfg };
        for &block in cfg.order() {
            walk.visit(function, block, by_block.of(block.index()));
        }
        walk.ssa.finish(function, &cfg, arena);
    }
    remove_unreachable_blocks(function, &cfg);
}

struct Walk<'a> {
    variables: &'a [Option<Variable>],
    ssa: SsaBuilder<'a>,
    cfg: Cfg<'a>,
}

impl Walk<'_> {
    fn visit(&mut self, function: &mut Function, block: Block, stand_ins: &[(Variable, Value)]) {
        for first in [function.first_phi(block), function.first_in_body(block)] {
            let mut cursor = first;
            while let Some(inst) = cursor {
                cursor = function.next(inst);
                if function.operands(inst).any(|operand| self.variables[operand.index()].is_some()) {
                    self.redirect_operands(function, inst, block);
                }
                if let Some(variable) = self.variables[inst.index()] {
                    self.ssa.write(variable, block, inst);
                }
            }
        }
        for &(variable, mut value) in stand_ins {
            if let Some(other) = self.variables[value.index()] {
                value = self.ssa.read(function, other, block);
            }
            self.ssa.write(variable, block, value);
        }
    }

    fn redirect_operands(&mut self, function: &mut Function, inst: Value, block: Block) {
        for index in 0..function.operand_count(inst) {
            let Some(variable) = self.variables[function.operand(inst, index).index()] else { continue };
            let value = if function.opcode(inst) != Opcode::Phi {
                self.ssa.read(function, variable, block)
            } else if let Some(&from) =
                function.block_operands(inst).get(index).filter(|&&it| self.cfg.is_reachable(it))
            {
                self.ssa.read_at_end(function, variable, from)
            } else {
                continue;
            };
            function.set_operand(inst, index, value);
        }
    }
}
