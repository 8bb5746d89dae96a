//! Making, changing and removing rows.

use smallvec::SmallVec;

use super::Slots;
use crate::{Block, Flags, Function, Opcode, Place, Position, Shape, Type, Value};

impl Function {
    pub(super) fn push_list(&mut self, words: &[u32]) -> Slots {
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(words);
        [start, words.len() as u32, words.len() as u32]
    }

    #[inline]
    fn slots_for(&mut self, opcode: Opcode, operands: &[Value]) -> Slots {
        match opcode.shape() {
            Shape::Fixed(count) => {
                debug_assert_eq!(operands.len(), count as usize, "operands of {opcode:?}");
                std::array::from_fn(|index| operands.get(index).map_or(0, |operand| operand.0))
            }
            Shape::List | Shape::Pairs => self.push_list(bytemuck::cast_slice(operands)),
        }
    }

    /// A new instruction, in no block yet. Phis, branches and shuffles have their own constructors.
    #[inline]
    pub fn create(&mut self, opcode: Opcode, ty: Type, operands: &[Value], imm: u32) -> Value {
        let slots = self.slots_for(opcode, operands);
        self.push_row(opcode, ty, slots, imm)
    }

    /// A new phi, `Br`, `CondBr` or `Switch`, in no block yet.
    pub fn create_with_blocks(&mut self, opcode: Opcode, ty: Type, operands: &[Value], blocks: &[Block]) -> Value {
        let slots = match opcode {
            Opcode::Br => [blocks[0].0, 0, 0],
            Opcode::CondBr => [operands[0].0, blocks[0].0, blocks[1].0],
            _ => {
                assert!(opcode.shape() == Shape::Pairs && operands.len() == blocks.len());
                let slots = self.push_list(bytemuck::cast_slice(operands));
                self.lists.extend_from_slice(bytemuck::cast_slice(blocks));
                slots
            }
        };
        self.push_row(opcode, ty, slots, 0)
    }

    /// A new shuffle, in no block yet.
    pub fn create_shuffle(&mut self, first: Value, second: Value, mask: &[u32]) -> Value {
        let [start, ..] = self.push_list(mask);
        self.push_row(Opcode::Shuffle, self.ty(first).vector(mask.len() as u32), [first.0, second.0, start], 0)
    }

    #[inline]
    fn resolve_slots(&self, slots: &mut Slots, count: u8) {
        slots[..count as usize].iter_mut().for_each(|slot| *slot = self.resolve(Value(*slot)).0);
    }

    /// A detached copy of an instruction of `source`, whose operands and blocks are still those of `source`:
    /// follow it with [`Self::map_operands`] and [`Self::map_block_operands`].
    #[inline]
    pub fn import(&mut self, source: &Function, inst: Value) -> Value {
        let (opcode, mut slots) = (source.opcode(inst), source.rows.slots()[inst.index()]);
        match opcode.shape() {
            Shape::Fixed(count) => {
                source.resolve_slots(&mut slots, count);
                if opcode == Opcode::Shuffle {
                    slots[2] = self.push_list(source.shuffle_mask(inst))[0];
                }
            }
            Shape::List | Shape::Pairs => {
                slots = [self.lists.len() as u32, slots[1], slots[1]];
                self.lists.extend(source.operands(inst).map(|operand| operand.0));
                self.lists.extend_from_slice(bytemuck::cast_slice(source.block_operands(inst)));
            }
        }
        let copy = self.push_row(opcode, source.ty(inst), slots, source.imm(inst));
        self.set_flags(copy, source.flags(inst));
        self.set_position(copy, source.position(inst));
        if opcode >= Opcode::Load
            && let Some(&range) = source.ranges.get(&inst)
        {
            self.ranges.insert(copy, range);
        }
        copy
    }

    /// A detached copy of one of this function's instructions.
    pub fn duplicate(&mut self, inst: Value) -> Value {
        let opcode = self.opcode(inst);
        let mut slots = self.rows.slots()[inst.index()];
        if let Shape::Fixed(count) = opcode.shape() {
            self.resolve_slots(&mut slots, count);
        } else {
            let words = slots[2] * if opcode.shape() == Shape::Pairs { 2 } else { 1 };
            let start = std::mem::replace(&mut slots[0], self.lists.len() as u32);
            self.lists.extend_from_within(start as usize..(start + words) as usize);
            for at in slots[0] as usize..(slots[0] + slots[1]) as usize {
                self.lists[at] = self.resolve(Value(self.lists[at])).0;
            }
        }
        let copy = self.push_row(opcode, self.ty(inst), slots, self.imm(inst));
        self.set_flags(copy, self.flags(inst));
        self.set_position(copy, self.position(inst));
        if let Some(&range) = self.ranges.get(&inst) {
            self.ranges.insert(copy, range);
        }
        copy
    }

    /// Turns an instruction into another that gives the same value, in place and with no flags.
    /// Neither may be a phi, a terminator or a shuffle.
    pub fn rewrite(&mut self, inst: Value, opcode: Opcode, operands: &[Value], imm: u32) {
        self.note_change(inst);
        self.note_change_of_edges(inst);
        self.rows.slots_mut()[inst.index()] = self.slots_for(opcode, operands);
        self.rows.opcodes_mut()[inst.index()] = opcode;
        self.rows.flags_mut()[inst.index()] = Flags::empty();
        self.rows.imms_mut()[inst.index()] = imm;
    }

    /// Makes every use of `old` a use of `new`, and takes `old` out of its block.
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        debug_assert!(!self.opcode(old).is_constant());
        if old != new {
            self.unlink(old);
            self.rows.opcodes_mut()[old.index()] = Opcode::Forward;
            self.rows.slots_mut()[old.index()][0] = new.0;
        }
    }

    /// Removes an instruction that nothing reachable uses.
    pub fn remove(&mut self, inst: Value) {
        self.unlink(inst);
        self.rows.opcodes_mut()[inst.index()] = Opcode::Removed;
    }

    #[inline]
    pub fn set_flags(&mut self, inst: Value, flags: Flags) {
        self.rows.flags_mut()[inst.index()] = flags;
    }

    #[inline]
    pub fn set_imm(&mut self, inst: Value, imm: u32) {
        self.rows.imms_mut()[inst.index()] = imm;
    }

    #[inline]
    pub fn set_type(&mut self, inst: Value, ty: Type) {
        self.rows.types_mut()[inst.index()] = ty;
    }

    #[inline]
    pub fn set_position(&mut self, inst: Value, position: Position) {
        self.rows.positions_mut()[inst.index()] = position;
    }

    #[inline]
    fn stored_operands_mut(&mut self, inst: Value) -> &mut [Value] {
        self.note_change(inst);
        let (opcode, slots) = (self.opcode(inst), &mut self.rows.slots_mut()[inst.index()]);
        bytemuck::cast_slice_mut(match opcode.shape() {
            Shape::Fixed(count) => &mut slots[..count as usize],
            Shape::List | Shape::Pairs => &mut self.lists[slots[0] as usize..][..slots[1] as usize],
        })
    }

    #[inline]
    pub fn set_operand(&mut self, inst: Value, index: usize, operand: Value) {
        self.stored_operands_mut(inst)[index] = operand;
    }

    /// Stores what each operand stands for now, so that later reads follow no forward.
    #[inline]
    pub fn resolve_operands(&mut self, inst: Value) {
        let mut has_forward = false;
        self.for_each_stored_operand(inst, |operand| has_forward |= self.opcode(operand) == Opcode::Forward);
        if has_forward {
            self.follow_forwards(inst);
        }
    }

    #[inline(never)]
    pub(super) fn follow_forwards(&mut self, inst: Value) {
        for index in 0..self.operand_count(inst) {
            self.set_operand(inst, index, self.operand(inst, index));
        }
    }

    /// Maps each operand as it is stored. Only after [`Self::import`] or [`Self::duplicate`] is none a forward.
    #[inline]
    pub fn map_operands(&mut self, inst: Value, mut map: impl FnMut(Value) -> Value) {
        self.stored_operands_mut(inst).iter_mut().for_each(|operand| *operand = map(*operand));
    }

    /// See [`Self::block_operands`].
    #[inline]
    pub fn block_operands_mut(&mut self, inst: Value) -> &mut [Block] {
        self.note_change_of_edges(inst);
        let (opcode, slots) = (self.opcode(inst), &mut self.rows.slots_mut()[inst.index()]);
        bytemuck::cast_slice_mut(match opcode {
            Opcode::Br => &mut slots[..1],
            Opcode::CondBr => &mut slots[1..],
            Opcode::Phi | Opcode::Switch => &mut self.lists[(slots[0] + slots[2]) as usize..][..slots[1] as usize],
            _ => &mut [],
        })
    }

    #[inline]
    pub fn map_block_operands(&mut self, inst: Value, mut map: impl FnMut(Block) -> Block) {
        self.block_operands_mut(inst).iter_mut().for_each(|block| *block = map(*block));
    }

    /// Adds an entry to a phi, or a case to a switch.
    pub fn add_pair(&mut self, inst: Value, value: Value, block: Block) {
        self.note_change(inst);
        self.note_change_of_edges(inst);
        let [mut start, length, mut capacity] = self.rows.slots()[inst.index()].map(|slot| slot as usize);
        if length == capacity {
            let (moved, grown) = (self.lists.len(), (2 * capacity).max(2));
            self.lists.resize(moved + 2 * grown, 0);
            self.lists.copy_within(start..start + length, moved);
            self.lists.copy_within(start + capacity..start + capacity + length, moved + grown);
            (start, capacity) = (moved, grown);
        }
        self.lists[start + length] = value.0;
        self.lists[start + capacity + length] = block.0;
        self.rows.slots_mut()[inst.index()] = [start, length + 1, capacity].map(|slot| slot as u32);
    }

    /// Keeps only the entries of a phi or switch whose block passes the test, in their order.
    pub fn retain_pairs(&mut self, inst: Value, mut keep: impl FnMut(Block) -> bool) {
        let [start, length, capacity] = self.rows.slots()[inst.index()].map(|slot| slot as usize);
        let mut kept = 0;
        for at in start..start + length {
            if keep(Block(self.lists[at + capacity])) {
                self.lists[start + kept] = self.lists[at];
                self.lists[start + kept + capacity] = self.lists[at + capacity];
                kept += 1;
            }
        }
        if kept != length {
            self.note_change(inst);
            self.note_change_of_edges(inst);
            self.rows.slots_mut()[inst.index()][1] = kept as u32;
        }
    }

    /// Calls `edit` on each phi of a block. It may remove or replace the phi that it is given.
    pub fn edit_phis(&mut self, block: Block, mut edit: impl FnMut(&mut Self, Value)) {
        let mut cursor = self.first_phi(block);
        while let Some(phi) = cursor {
            cursor = self.next(phi);
            edit(self, phi);
        }
    }

    /// Drops the entry for `predecessor` from each phi of `block`.
    pub fn remove_incoming_block(&mut self, block: Block, predecessor: Block) {
        self.edit_phis(block, |function, phi| function.retain_pairs(phi, |from| from != predecessor));
    }

    /// Makes each phi of `block` name `new` where it named `old`.
    pub fn rename_incoming_block(&mut self, block: Block, old: Block, new: Block) {
        self.edit_phis(block, |function, phi| function.map_block_operands(phi, |it| if it == old { new } else { it }));
    }

    /// Sends every edge from `from` to `old` to `new` instead. Phis are left as they are.
    pub fn retarget(&mut self, from: Block, old: Block, new: Block) {
        if let Some(terminator) = self.terminator(from) {
            self.map_block_operands(terminator, |block| if block == old { new } else { block });
        }
    }

    /// Sends the edges from the distinct `predecessors` to `block` through one new block, with phis where
    /// their values differ. With one predecessor, this splits an edge.
    pub fn split_predecessors(&mut self, block: Block, predecessors: &[Block]) -> Block {
        let middle = self.add_block();
        let mut sorted: SmallVec<[Block; 4]> = predecessors.into();
        sorted.sort_unstable();
        let is_moved = |from: Block| sorted.binary_search(&from).is_ok();
        self.edit_phis(block, |function, phi| {
            let (values, blocks): (SmallVec<[Value; 4]>, SmallVec<[Block; 4]>) =
                function.pairs(phi).filter(|&(_, from)| is_moved(from)).unzip();
            let mut merged = values[0];
            if values.iter().any(|&value| value != merged) {
                merged = function.create_with_blocks(Opcode::Phi, function.ty(phi), &values, &blocks);
                function.set_position(merged, function.position(phi));
                function.insert(merged, Place::Start(middle));
            }
            function.retain_pairs(phi, |from| !is_moved(from));
            function.add_pair(phi, merged, middle);
        });
        for &predecessor in predecessors {
            self.retarget(predecessor, block, middle);
        }
        self.at(Place::End(middle)).br(block);
        middle
    }
}
