//! Gathers a function's live rows into fresh tables, so that table order is program order again.
//!
//! It runs several times on each function, so it never goes through the editing calls.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::{Link, Names, Row, Rows, Slots};
use crate::analysis::reverse_post_order;
use crate::{Block, Function, Opcode, Shape, Value, scan};

impl Function {
    /// Drops unreachable blocks, forwards and unused values, and renumbers the rest. Afterwards the rows are the
    /// parameters, the constants, and each block's phis and body in turn, with blocks in reverse post-order.
    pub fn compact(&mut self, arena: &Bump) {
        let order = reverse_post_order(self, arena);
        let new_blocks = self.number_blocks(order, arena);
        let is_live = self.mark_live(new_blocks, arena);
        // A parameter that was replaced keeps its row.
        self.rows.opcodes_mut()[..self.param_count as usize].fill(Opcode::Param);
        let kept = arena.alloc_slice_fill_copy(self.value_count(), Value::NONE);
        let new_values = arena.alloc_slice_fill_copy(self.value_count(), Value::NONE);
        let mut count = 0;
        let mut keep = |old: Value, count: &mut u32| {
            (kept[*count as usize], new_values[old.index()]) = (old, Value(*count));
            *count += 1;
        };
        self.params().for_each(|param| keep(param, &mut count));
        for constant in scan::find(self, Opcode::Const..=Opcode::GlobalAddress, arena).values() {
            if is_live[constant.index()] {
                keep(constant, &mut count);
            }
        }
        let first_instruction = count as usize;
        // Where each block's phis end, and where its body does.
        let ends = arena.alloc_slice_fill_copy(order.len(), [0; 2]);
        for (&block, [phis_end, body_end]) in order.iter().zip(ends.iter_mut()) {
            self.phis(block).filter(|phi| is_live[phi.index()]).for_each(|phi| keep(phi, &mut count));
            *phis_end = count;
            self.body(block).filter(|inst| is_live[inst.index()]).for_each(|inst| keep(inst, &mut count));
            *body_end = count;
        }

        self.gather(&kept[..count as usize], new_values, new_blocks);
        self.link_in_order(first_instruction, ends);
        self.index_constants(self.param_count as usize..first_instruction);
        let new_value = |old: Value| new_values[old.index()].get();
        self.ranges = self.ranges.iter().filter_map(|(&old, &range)| Some((new_value(old)?, range))).collect();
        let Names { values, blocks } = std::mem::take(&mut self.names);
        self.names.values.extend(values.into_iter().filter_map(|(old, name)| Some((new_value(old)?, name))));
        self.names
            .blocks
            .extend(blocks.into_iter().filter_map(|(old, name)| Some((new_blocks[old.index()].get()?, name))));
    }

    /// Removes unreachable code and unused values where they stand, and says whether there was any.
    pub fn remove_dead_code(&mut self, arena: &Bump) -> bool {
        let order = reverse_post_order(self, arena);
        let block_numbers = self.number_blocks(order, arena);
        let is_live = self.mark_live(block_numbers, arena);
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

    /// Marks what the side effects of the numbered blocks depend on, and resolves the operands of all that.
    fn mark_live<'a>(&mut self, block_numbers: &[Block], arena: &'a Bump) -> &'a [bool] {
        let is_live = arena.alloc_slice_fill_copy(self.value_count(), false);
        for user in self.sweep(block_numbers, is_live, arena) {
            for index in 0..self.operand_count(user) {
                self.set_operand(user, index, self.operand(user, index));
            }
        }
        is_live
    }

    /// Marks live rows from the last to the first, and returns those that have a forward as an operand.
    ///
    /// An operand mostly stands before its user, where the sweep will find its mark. Only the others need a stack.
    #[inline(never)]
    fn sweep<'a>(&self, block_numbers: &[Block], is_live: &mut [bool], arena: &'a Bump) -> BumpVec<'a, Value> {
        let is_live = &mut is_live[..self.value_count()];
        let is_reachable = |block: Block| block_numbers.get(block.index()).is_some_and(|&number| number != Block::NONE);
        let (mut passed, mut users_of_forwards) = (BumpVec::new_in(arena), BumpVec::new_in(arena));
        for frontier in self.values().rev() {
            if !is_live[frontier.index()] {
                if !(self.has_side_effects(frontier) && is_reachable(self.block_of(frontier))) {
                    continue;
                }
                is_live[frontier.index()] = true;
            }
            let mut next = Some(frontier);
            while let Some(user) = next {
                debug_assert_ne!(self.opcode(user), Opcode::Removed, "a removed value is still used");
                // Marks an operand, unless that takes more than a store.
                let mut is_done = true;
                self.for_each_stored_operand(user, |operand| {
                    if operand < frontier && self.opcode(operand) != Opcode::Forward {
                        is_live[operand.index()] = true;
                    } else {
                        is_done = false;
                    }
                });
                if !is_done && self.mark_operands(user, frontier, is_live, &mut passed) {
                    users_of_forwards.push(user);
                }
                next = passed.pop();
            }
        }
        users_of_forwards
    }

    /// Marks any operands, stacks those that the sweep has `passed`, and says whether one is a forward.
    #[inline(never)]
    fn mark_operands(
        &self,
        user: Value,
        frontier: Value,
        is_live: &mut [bool],
        passed: &mut BumpVec<'_, Value>,
    ) -> bool {
        let mut has_forward = false;
        for &stored in self.stored_operands(user) {
            let operand = self.resolve(stored);
            has_forward |= operand != stored;
            if !std::mem::replace(&mut is_live[operand.index()], true) && operand > frontier {
                passed.push(operand);
            }
        }
        has_forward
    }

    /// Replaces the table by its `kept` rows, detached, with operands and blocks renumbered.
    fn gather(&mut self, kept: &[Value], new_values: &[Value], new_blocks: &[Block]) {
        let mut rows = Rows::default();
        // Passes add rows to what is compacted; the slack spares them a reallocation.
        rows.reserve(kept.len() + kept.len() / 4);
        let mut lists = Vec::with_capacity(self.lists.len());
        let value = |old: u32| new_values[old as usize].0;
        for &old in kept {
            let (opcode, [first, second, third]) = (self.opcode(old), self.rows.slots()[old.index()]);
            let slots = match opcode.shape() {
                Shape::Fixed(2) if opcode != Opcode::Shuffle => [value(first), value(second), 0],
                Shape::Fixed(1) if opcode != Opcode::CondBr => [value(first), 0, 0],
                Shape::Fixed(3) => [value(first), value(second), value(third)],
                _ => self.renumber_irregular(old, new_values, new_blocks, &mut lists),
            };
            rows.push(Row { slots, link: Link::DETACHED, ..self.rows.get(old.index()) });
        }
        (self.rows, self.lists) = (rows, lists);
    }

    /// The new slots of a row that has no operands, or more than operands in its slots. Its list moves to `lists`.
    #[inline(never)]
    fn renumber_irregular(
        &self,
        row: Value,
        new_values: &[Value],
        new_blocks: &[Block],
        lists: &mut Vec<u32>,
    ) -> Slots {
        let (value, block) = (|old: u32| new_values[old as usize].0, |old: u32| new_blocks[old as usize].0);
        let (opcode, [first, second, third]) = (self.opcode(row), self.rows.slots()[row.index()]);
        let (start, list) = (lists.len() as u32, |from: u32| &self.lists[from as usize..][..second as usize]);
        match (opcode, opcode.shape()) {
            (Opcode::Br, _) => return [block(first), 0, 0],
            (Opcode::CondBr, _) => return [value(first), block(second), block(third)],
            (Opcode::Shuffle, _) => {
                lists.extend_from_slice(self.shuffle_mask(row));
                return [value(first), value(second), start];
            }
            (Opcode::WideConst, _) => lists.extend_from_slice(list(first)),
            (_, Shape::Fixed(_)) => return [first, second, third],
            (_, Shape::List) => lists.extend(list(first).iter().map(|&old| value(old))),
            (_, Shape::Pairs) => {
                lists.extend(list(first).iter().map(|&old| value(old)));
                lists.extend(list(first + third).iter().map(|&old| block(old)));
            }
        }
        [start, second, second]
    }
}
