//! Branches: folds those on constants, and empties the blocks that no live edge reaches any more, so that the
//! phis below them simplify in the same walk.

use comber_core::analysis::Cfg;
use comber_core::{Block, Opcode, Place, Value};
use smallvec::SmallVec;

use super::{Combiner, Node};

/// Each edge that is cut costs a walk over its target's phis, so wider joins are left to `simplifycfg`.
const WIDEST_JOIN: usize = 256;

pub fn has_wide_join(cfg: &Cfg<'_>) -> bool {
    cfg.order().len() > WIDEST_JOIN && cfg.order().iter().any(|&block| cfg.predecessors(block).len() > WIDEST_JOIN)
}

/// Which blocks the walk has found a live edge to.
pub struct Reach<'a> {
    is_live: &'a mut [bool],
}

impl<'a> Reach<'a> {
    pub fn new(combiner: &mut Combiner<'a>) -> Self {
        if combiner.cfg.order().len() < combiner.block_count() {
            let cfg = combiner.cfg;
            for block in combiner.blocks() {
                if cfg.is_reachable(block) {
                    cut_edges(combiner, block, |from| !cfg.is_reachable(from));
                } else {
                    empty_block(combiner, block);
                }
            }
        }
        let is_live = combiner.context.arena.alloc_slice_fill_copy(combiner.block_count(), false);
        is_live[Block::ENTRY.index()] = true;
        Self { is_live }
    }

    /// Whether the block may still run. If not, it is emptied.
    pub fn enter(&mut self, combiner: &mut Combiner<'_>, block: Block) -> bool {
        if !self.is_live[block.index()] {
            self.is_live[block.index()] = self.may_be_entered_later(combiner, block);
        }
        if !self.is_live[block.index()] {
            for index in 0..combiner.successors(block).len() {
                cut_edges(combiner, combiner.successors(block)[index], |from| from == block);
            }
            empty_block(combiner, block);
        }
        self.is_live[block.index()]
    }

    pub fn leave(&mut self, combiner: &Combiner<'_>, block: Block) {
        combiner.successors(block).iter().for_each(|successor| self.is_live[successor.index()] = true);
    }

    /// A cycle with several entries may reach the block from a part that the walk has yet to see.
    fn may_be_entered_later(&self, combiner: &Combiner<'_>, block: Block) -> bool {
        let is_side_entry =
            |&from: &Block| combiner.is_back_edge(from, block) && !combiner.dominators().dominates(block, from);
        combiner.cfg.predecessors(block).iter().any(is_side_entry)
            && combiner.dominators().parent(block).is_some_and(|parent| self.is_live[parent.index()])
    }
}

fn empty_block(combiner: &mut Combiner<'_>, block: Block) {
    while let Some(inst) = combiner.first_phi(block).or(combiner.first_in_body(block)) {
        combiner.remove(inst);
    }
}

fn cut_edges(combiner: &mut Combiner<'_>, to: Block, is_cut: impl Fn(Block) -> bool) {
    let mut cursor = combiner.first_phi(to);
    while let Some(phi) = cursor {
        cursor = combiner.next(phi);
        for index in 0..combiner.operand_count(phi) {
            if is_cut(combiner.block_operands(phi)[index]) {
                combiner.release(combiner.operand(phi, index));
            }
        }
        combiner.function.retain_pairs(phi, |from| !is_cut(from));
    }
}

/// `br true, a, b` → `br a`, and the like for a switch.
pub fn branch_on_constant(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let key = combiner.constant(node.left).filter(|_| !combiner.has_wide_join)?;
    let targets: SmallVec<[Block; 8]> = combiner.block_operands(node.inst).into();
    let taken = match node.opcode {
        Opcode::CondBr => targets[usize::from(key == 0)],
        _ => combiner.pairs(node.inst).skip(1).find(|&(case, _)| case == node.left).map_or(targets[0], |(_, to)| to),
    };
    let (block, hint, position) = (combiner.block_of(node.inst), combiner.imm(node.inst), combiner.position(node.inst));
    targets.iter().filter(|&&to| to != taken).for_each(|&to| cut_edges(combiner, to, |from| from == block));
    combiner.remove(node.inst);
    let jump = combiner.function.at(Place::End(block)).br(taken);
    combiner.function.set_imm(jump, hint);
    combiner.function.set_position(jump, position);
    combiner.track(jump);
    Some(node.inst)
}

/// `br !c, a, b` → `br c, b, a`
pub fn branch_on_inverse(combiner: &mut Combiner<'_>, node: &Node) -> Option<Value> {
    let condition = combiner.complemented(node.left).filter(|_| node.opcode == Opcode::CondBr)?;
    combiner.function.block_operands_mut(node.inst).swap(0, 1);
    Some(combiner.set_operand(node.inst, 0, condition))
}
