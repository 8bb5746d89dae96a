//! Finds the rows that a function's side effects depend on, and removes the rest.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use crate::analysis::reverse_post_order;
use crate::scan::{self, OpcodeSet};
use crate::{Block, Function, Opcode, Value};

impl Function {
    /// Removes unreachable code and unused values where they stand, and says whether there was any.
    pub fn remove_dead_code(&mut self, arena: &Bump) -> bool {
        let order = reverse_post_order(self, arena);
        let block_numbers = self.number_blocks(order, arena);
        let is_live = self.mark_live(block_numbers, arena);
        let mut changed = false;
        for inst in scan::find(self, OpcodeSet::INSTRUCTIONS, arena).values().filter(|inst| !is_live[inst.index()]) {
            self.remove(inst);
            changed = true;
        }
        changed
    }

    /// Each block's index in `order`. Phis forget the blocks that have none.
    pub(super) fn number_blocks<'a>(&mut self, order: &[Block], arena: &'a Bump) -> &'a [Block] {
        let numbers = arena.alloc_slice_fill_copy(self.block_count(), Block::NONE);
        for (index, block) in order.iter().enumerate() {
            numbers[block.index()] = Block::new(index);
        }
        if order.len() < self.block_count() {
            for &block in order {
                self.edit_phis(block, |old, phi| old.retain_pairs(phi, |from| numbers[from.index()] != Block::NONE));
            }
        }
        numbers
    }

    /// Marks what the side effects of the numbered blocks depend on, and resolves the operands of all that.
    ///
    /// The sweep goes from the last row to the first. An operand mostly stands before its user, where the sweep
    /// will find its mark. Only those that it has passed need a stack.
    pub(super) fn mark_live<'a>(&mut self, block_numbers: &[Block], arena: &'a Bump) -> &'a [bool] {
        let is_live = arena.alloc_slice_fill_copy(self.value_count(), false);
        let is_reachable = |block: Block| block_numbers.get(block.index()).is_some_and(|&number| number != Block::NONE);
        let mut passed = BumpVec::<Value>::new_in(arena);
        for frontier in scan::find(self, OpcodeSet::USERS, arena).values_backward() {
            if !is_live[frontier.index()] {
                if !(self.has_side_effects(frontier) && is_reachable(self.block_of(frontier))) {
                    continue;
                }
                is_live[frontier.index()] = true;
            }
            let mut next = Some(frontier);
            while let Some(user) = next {
                let mut has_forward = false;
                self.for_each_stored_operand(user, |stored| {
                    let operand = self.resolve(stored);
                    debug_assert_ne!(self.opcode(operand), Opcode::Removed, "a removed value is still used");
                    has_forward |= operand != stored;
                    let was_live = std::mem::replace(&mut is_live[operand.index()], true);
                    if operand > frontier && !was_live {
                        passed.push(operand);
                    }
                });
                if has_forward {
                    self.follow_forwards(user);
                }
                next = passed.pop();
            }
        }
        is_live
    }
}
