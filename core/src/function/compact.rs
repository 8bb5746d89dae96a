//! Gathers a function's live rows into fresh tables, so that table order is program order again.
//!
//! It runs several times on each function, so it works a column at a time and never goes through the editing calls.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use super::Names;
use crate::analysis::reverse_post_order;
use crate::{Block, Function, Opcode, Shape, Value};

impl Function {
    /// Drops unreachable blocks, forwards and unused values, and renumbers the rest. Afterwards the rows are the
    /// parameters, the constants, and each block's phis and body in turn, with blocks in reverse post-order.
    pub fn compact(&mut self, arena: &Bump) {
        let order = reverse_post_order(self, arena);
        let new_blocks = self.number_blocks(order, arena);
        let is_live = self.mark_live(order, arena);
        // A parameter that was replaced keeps its row.
        self.opcodes[..self.param_count as usize].fill(Opcode::Param);
        let mut kept = BumpVec::with_capacity_in(self.value_count(), arena);
        kept.extend(self.params());
        kept.extend(self.values().filter(|&value| is_live[value.index()] && self.opcode(value).is_constant()));
        let first_instruction = kept.len();
        // Where each block's phis end, and where its body does.
        let ends = arena.alloc_slice_fill_iter(order.iter().map(|&block| {
            [self.first_phi(block), self.first_in_body(block)].map(|mut cursor| {
                while let Some(inst) = cursor {
                    if is_live[inst.index()] {
                        kept.push(inst);
                    }
                    cursor = self.next(inst);
                }
                kept.len() as u32
            })
        }));
        let new_values = arena.alloc_slice_fill_copy(self.value_count(), Value::NONE);
        for (index, old) in kept.iter().enumerate() {
            new_values[old.index()] = Value::new(index);
        }

        self.gather(&kept, new_values, new_blocks);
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
        self.number_blocks(order, arena);
        let is_live = self.mark_live(order, arena);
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

    /// Marks what the side effects of the blocks depend on. Operands that are forwards are resolved on the way.
    fn mark_live<'a>(&mut self, blocks: &[Block], arena: &'a Bump) -> &'a [bool] {
        let is_live = arena.alloc_slice_fill_copy(self.value_count(), false);
        let mut pending = BumpVec::with_capacity_in(self.value_count(), arena);
        for &block in blocks {
            pending.extend(self.body(block).filter(|&inst| self.has_side_effects(inst)));
        }
        pending.iter().for_each(|root| is_live[root.index()] = true);
        while let Some(value) = pending.pop() {
            debug_assert_ne!(self.opcode(value), Opcode::Removed, "a removed value is still used");
            let mut has_forward = false;
            for &stored in self.stored_operands(value) {
                if !is_live[stored.index()] {
                    let operand = self.resolve(stored);
                    has_forward |= operand != stored;
                    if !std::mem::replace(&mut is_live[operand.index()], true) {
                        pending.push(operand);
                    }
                }
            }
            for index in 0..if has_forward { self.operand_count(value) } else { 0 } {
                self.set_operand(value, index, self.operand(value, index));
            }
        }
        is_live
    }

    /// Replaces every column but the links by its `kept` rows, with operands and blocks renumbered.
    fn gather(&mut self, kept: &[Value], new_values: &[Value], new_blocks: &[Block]) {
        let (value, block) = (|old: u32| new_values[old as usize].0, |old: u32| new_blocks[old as usize].0);
        let mut lists = Vec::with_capacity(self.lists.len());
        self.slots = column(kept, |row| {
            let (opcode, [first, second, third]) = (self.opcodes[row], self.slots[row]);
            let (start, list) = (lists.len() as u32, |from: u32| &self.lists[from as usize..][..second as usize]);
            match (opcode, opcode.shape()) {
                (Opcode::Br, _) => return [block(first), 0, 0],
                (Opcode::CondBr, _) => return [value(first), block(second), block(third)],
                (Opcode::Shuffle, _) => {
                    lists.extend_from_slice(self.shuffle_mask(Value::new(row)));
                    return [value(first), value(second), start];
                }
                (Opcode::WideConst, _) => lists.extend_from_slice(list(first)),
                (_, Shape::Fixed(0)) => return [first, second, third],
                (_, Shape::Fixed(1)) => return [value(first), 0, 0],
                (_, Shape::Fixed(2)) => return [value(first), value(second), 0],
                (_, Shape::Fixed(_)) => return [value(first), value(second), value(third)],
                (_, Shape::List) => lists.extend(list(first).iter().map(|&old| value(old))),
                (_, Shape::Pairs) => {
                    lists.extend(list(first).iter().map(|&old| value(old)));
                    lists.extend(list(first + third).iter().map(|&old| block(old)));
                }
            }
            [start, second, second]
        });
        self.lists = lists;
        self.opcodes = column(kept, |row| self.opcodes[row]);
        self.flags = column(kept, |row| self.flags[row]);
        self.types = column(kept, |row| self.types[row]);
        self.imms = column(kept, |row| self.imms[row]);
        self.positions = column(kept, |row| self.positions[row]);
    }
}

/// Passes add rows to what is compacted; the slack spares them a reallocation.
#[inline]
fn column<T>(kept: &[Value], mut entry: impl FnMut(usize) -> T) -> Vec<T> {
    let mut column = Vec::with_capacity(kept.len() + kept.len() / 4);
    column.extend(kept.iter().map(|row| entry(row.index())));
    column
}
