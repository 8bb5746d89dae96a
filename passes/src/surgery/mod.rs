//! The tools that the passes which reshape control flow share.

mod copier;
mod repair;
mod speculation;
mod ssa;
mod variables;

pub use copier::Copier;
pub use speculation::{can_speculate, constant_offset, underlying_object};
pub use ssa::{SsaBuilder, Variable};
pub use variables::promote_variables;

use comber_core::analysis::Cfg;
use comber_core::{Block, Function, Place, Value};

/// Empties the blocks that `cfg` does not reach, and drops their phi entries.
pub fn remove_unreachable_blocks(function: &mut Function, cfg: &Cfg<'_>) -> bool {
    let mut changed = false;
    for block in function.blocks().filter(|&block| !cfg.is_reachable(block)) {
        changed |= function.first_in_body(block).is_some();
        function.clear_block(block);
    }
    if changed {
        for &block in cfg.order() {
            function.edit_phis(block, |function, phi| function.retain_pairs(phi, |from| cfg.is_reachable(from)));
        }
    }
    changed
}

/// The one value, other than itself, that a phi takes.
pub fn sole_input(function: &Function, phi: Value) -> Option<Value> {
    let mut inputs = function.operands(phi).filter(|&input| input != phi);
    inputs.next().filter(|&first| inputs.all(|input| input == first))
}

/// Replaces each phi of a block that has only one input.
pub fn fold_trivial_phis(function: &mut Function, block: Block) -> bool {
    let mut changed = false;
    function.edit_phis(block, |function, phi| {
        if let Some(input) = sole_input(function, phi) {
            function.replace(phi, input);
            changed = true;
        }
    });
    changed
}

/// Makes a block jump to `target`, one of its successors, and keeps its loop hint.
pub fn keep_only_successor(function: &mut Function, block: Block, target: Block) {
    let Some(terminator) = function.terminator(block) else { return };
    for index in 0..function.successors(block).len() {
        let successor = function.successors(block)[index];
        if successor != target {
            function.remove_incoming_block(successor, block);
        }
    }
    let hint = function.imm(terminator);
    let jump = function.at(Place::End(block)).br(target);
    function.set_imm(jump, hint);
}

/// Where a `CondBr` or `Switch` goes when its first operand is `key`, if that is a plain constant.
pub fn successor_for(function: &Function, terminator: Value, key: Value) -> Option<Block> {
    let bits = function.constant(key)?;
    let targets = function.block_operands(terminator);
    if function.opcode(terminator) == comber_core::Opcode::CondBr {
        return Some(targets[usize::from(bits == 0)]);
    }
    let case = function.pairs(terminator).skip(1).find(|&(case, _)| function.constant(case) == Some(bits));
    Some(case.map_or(targets[0], |(_, target)| target))
}
