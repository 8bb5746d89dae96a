//! Streams a function into fresh tables, without what is dead, so that table order is program order again.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use crate::analysis::reverse_post_order;
use crate::{Block, Function, Opcode, Place, Value};

impl Function {
    /// Drops unreachable blocks, forwards and unused values, and renumbers the rest. Afterwards the rows are the
    /// parameters, the constants, and each block's phis and body in turn, with blocks in reverse post-order.
    pub fn compact(&mut self, arena: &Bump) {
        let order = reverse_post_order(self, arena);
        self.compact_in_order(order, arena);
    }

    /// As [`Self::compact`], with the reachable blocks in the caller's order, the entry first.
    pub fn compact_in_order(&mut self, order: &[Block], arena: &Bump) {
        let new_blocks = self.number_blocks(order, arena);
        let (is_live, live_count) = self.mark_live(order, arena);
        let new_values = arena.alloc_slice_fill_copy(self.value_count(), Value::NONE);

        let mut new = Function::new(self.id, self.params().map(|param| self.ty(param)));
        // Passes add rows to what is compacted; the slack spares them a reallocation.
        new.reserve(live_count + live_count / 4);
        new.constants.reserve(self.constants.len(), |_| unreachable!("the table is empty"));
        self.params().for_each(|param| new_values[param.index()] = param);
        for value in self.values().filter(|&value| is_live[value.index()] && self.opcode(value).is_constant()) {
            new_values[value.index()] = new.import_constant(self, value);
        }
        let first_instruction = new.value_count();
        for (index, &block) in order.iter().enumerate() {
            let place = Place::End(if index == 0 { Block::ENTRY } else { new.add_block() });
            for inst in self.instructions(block).filter(|inst| is_live[inst.index()]) {
                let copy = new.import(self, inst);
                new.insert(copy, place);
                new_values[inst.index()] = copy;
            }
        }
        for copy in (first_instruction..new.value_count()).map(Value::new) {
            new.map_operands(copy, |operand| new_values[operand.index()]);
            new.map_block_operands(copy, |block| new_blocks[block.index()]);
        }

        new.ranges.extend(self.params().filter_map(|param| Some((param, *self.ranges.get(&param)?))));
        let names = std::mem::take(&mut self.names);
        new.names
            .values
            .extend(names.values.into_iter().filter_map(|(it, name)| Some((new_values[it.index()].get()?, name))));
        new.names
            .blocks
            .extend(names.blocks.into_iter().filter_map(|(it, name)| Some((new_blocks[it.index()].get()?, name))));
        *self = new;
    }

    /// Removes unreachable code and unused values where they stand, and says whether there was any.
    pub fn remove_dead_code(&mut self, arena: &Bump) -> bool {
        let order = reverse_post_order(self, arena);
        self.number_blocks(order, arena);
        let (is_live, _) = self.mark_live(order, arena);
        let mut changed = false;
        for value in self.values() {
            if !is_live[value.index()] && self.opcode(value).is_instruction() {
                self.remove(value);
                changed = true;
            }
        }
        changed
    }

    /// Each block's index in `order`. Phis forget the blocks that have none.
    fn number_blocks<'a>(&mut self, order: &[Block], arena: &'a Bump) -> &'a [Block] {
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

    /// Marks what the side effects of the blocks depend on, and counts it.
    fn mark_live<'a>(&self, blocks: &[Block], arena: &'a Bump) -> (&'a [bool], usize) {
        let is_live = arena.alloc_slice_fill_copy(self.value_count(), false);
        let mut pending = BumpVec::new_in(arena);
        let mut count = 0;
        for root in blocks.iter().flat_map(|&block| self.body(block)).filter(|&inst| self.has_side_effects(inst)) {
            if !std::mem::replace(&mut is_live[root.index()], true) {
                pending.push(root);
            }
        }
        while let Some(value) = pending.pop() {
            debug_assert_ne!(self.opcode(value), Opcode::Removed, "a removed value is still used");
            count += 1;
            for operand in self.operands(value) {
                if !std::mem::replace(&mut is_live[operand.index()], true) {
                    pending.push(operand);
                }
            }
        }
        (is_live, count)
    }
}
