//! Gathers a function's live rows into fresh tables, so that table order is program order again.
//!
//! It runs several times on each function, so it never goes through the editing calls.

use bumpalo::Bump;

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
        self.stop_tracking_changes();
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
