//! The order of instructions: each block links its phis into one chain and its body into another.

use crate::{Block, Function, Opcode, Value};

/// Where an instruction may be put. None of these is among phis or after a terminator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Right after a value's definition: after the whole group for a phi, and after the entry block's leading
    /// allocas for a parameter or constant.
    After(Value),
    /// At the start of a block's body.
    Start(Block),
    /// Before the block's terminator, or last while it has none.
    End(Block),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub previous: Value,
    pub next: Value,
    pub block: Block,
}

impl Link {
    pub const DETACHED: Self = Self { previous: Value::NONE, next: Value::NONE, block: Block::NONE };
}

#[derive(Clone, Copy, Debug)]
struct Chain {
    first: Value,
    last: Value,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct BlockRow {
    phis: Chain,
    body: Chain,
}

impl BlockRow {
    pub const EMPTY: Self = {
        let empty = Chain { first: Value::NONE, last: Value::NONE };
        Self { phis: empty, body: empty }
    };
}

impl Function {
    /// The number of blocks, emptied ones included: the length of a side table indexed by block.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// Every block, in table order.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        (0..self.blocks.len() as u32).map(Block)
    }

    pub fn add_block(&mut self) -> Block {
        self.forget_cfg();
        self.blocks.push(BlockRow::EMPTY);
        Block::new(self.blocks.len() - 1)
    }

    /// [`Block::NONE`] for a row that is no instruction.
    #[inline]
    pub fn block_of(&self, value: Value) -> Block {
        self.rows.links()[value.index()].block
    }

    /// The next phi after a phi, or the next instruction of the body. A row that was removed or replaced still
    /// leads to the one that followed it then, so a walk may edit the row that it stands on.
    #[inline]
    pub fn next(&self, inst: Value) -> Option<Value> {
        self.rows.links()[inst.index()].next.get()
    }

    #[inline]
    pub fn previous(&self, inst: Value) -> Option<Value> {
        self.rows.links()[inst.index()].previous.get()
    }

    #[inline]
    pub fn first_phi(&self, block: Block) -> Option<Value> {
        self.blocks[block.index()].phis.first.get()
    }

    #[inline]
    pub fn first_in_body(&self, block: Block) -> Option<Value> {
        self.blocks[block.index()].body.first.get()
    }

    #[inline]
    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> + Clone {
        let mut cursor = self.blocks[block.index()].phis.first;
        std::iter::from_fn(move || self.advance(&mut cursor))
    }

    /// A block's instructions after its phis, the terminator included.
    #[inline]
    pub fn body(&self, block: Block) -> impl Iterator<Item = Value> + Clone {
        let mut cursor = self.blocks[block.index()].body.first;
        std::iter::from_fn(move || self.advance(&mut cursor))
    }

    /// A block's phis, then its body.
    #[inline]
    pub fn instructions(&self, block: Block) -> impl Iterator<Item = Value> + Clone {
        let BlockRow { phis, body } = self.blocks[block.index()];
        let (mut cursor, mut next_chain) = (phis.first, body.first);
        std::iter::from_fn(move || {
            self.advance(&mut cursor).or_else(|| {
                cursor = std::mem::replace(&mut next_chain, Value::NONE);
                self.advance(&mut cursor)
            })
        })
    }

    /// Steps along a chain. [`Value::NONE`] is beyond the table, so the bounds check also finds the chain's end.
    #[inline(always)]
    fn advance(&self, cursor: &mut Value) -> Option<Value> {
        let link = self.rows.links().get(cursor.index())?;
        Some(std::mem::replace(cursor, link.next))
    }

    /// `None` while the block is being built, and once it has been emptied.
    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Value> {
        self.blocks[block.index()].body.last.get().filter(|&last| self.opcode(last).is_terminator())
    }

    /// One entry for each edge, so a block may repeat.
    #[inline(always)]
    pub fn successors(&self, block: Block) -> &[Block] {
        // In a body, only the terminator has block operands.
        let last = self.blocks[block.index()].body.last;
        if last.index() < self.value_count() { self.block_operands(last) } else { &[] }
    }

    /// Puts a detached row at `place`. A phi joins the end of that block's phi group.
    #[inline]
    pub fn insert(&mut self, inst: Value, place: Place) {
        self.note_change_of_edges(inst);
        // Readers and streaming passes only ever append.
        if let Place::End(block) = place
            && let Some(last) = self.blocks[block.index()].body.last.get()
            && !self.opcode(last).is_terminator()
            && self.opcode(inst) != Opcode::Phi
        {
            self.blocks[block.index()].body.last = inst;
            self.rows.links_mut()[last.index()].next = inst;
            self.rows.links_mut()[inst.index()] = Link { previous: last, next: Value::NONE, block };
        } else {
            self.insert_anywhere(inst, place);
        }
    }

    fn insert_anywhere(&mut self, inst: Value, place: Place) {
        let (block, mut previous) = match place {
            Place::End(block) => match self.terminator(block) {
                Some(terminator) => (block, self.rows.links()[terminator.index()].previous),
                None => (block, self.blocks[block.index()].body.last),
            },
            Place::Start(block) => (block, Value::NONE),
            Place::After(value) => self.point_after(self.resolve(value)),
        };
        if self.opcode(inst) == Opcode::Phi {
            previous = self.blocks[block.index()].phis.last;
        }
        self.link_after(inst, block, previous);
    }

    fn point_after(&self, value: Value) -> (Block, Value) {
        match self.opcode(value) {
            Opcode::Phi => (self.block_of(value), Value::NONE),
            opcode if opcode.is_instruction() => {
                assert!(!opcode.is_terminator(), "nothing can follow a terminator");
                (self.block_of(value), value)
            }
            _ => {
                let is_static_alloca = |&inst: &Value| {
                    self.matches(inst, Opcode::Alloca).is_some_and(|[size]| self.constant(size).is_some())
                };
                (Block::ENTRY, self.body(Block::ENTRY).take_while(is_static_alloca).last().unwrap_or(Value::NONE))
            }
        }
    }

    /// The place right before an instruction of a block's body.
    pub fn place_before(&self, inst: Value) -> Place {
        self.previous(inst).map_or(Place::Start(self.block_of(inst)), Place::After)
    }

    #[inline]
    fn chain(&mut self, inst: Value, block: Block) -> &mut Chain {
        let row = &mut self.blocks[block.index()];
        if self.rows.opcodes()[inst.index()] == Opcode::Phi { &mut row.phis } else { &mut row.body }
    }

    #[inline]
    fn link_after(&mut self, inst: Value, block: Block, previous: Value) {
        let next = match previous.get() {
            Some(previous) => std::mem::replace(&mut self.rows.links_mut()[previous.index()].next, inst),
            None => std::mem::replace(&mut self.chain(inst, block).first, inst),
        };
        match next.get() {
            Some(next) => self.rows.links_mut()[next.index()].previous = inst,
            None => self.chain(inst, block).last = inst,
        }
        self.rows.links_mut()[inst.index()] = Link { previous, next, block };
    }

    /// Links rows that stand in program order, given where each block's phis end and where its body does.
    pub(super) fn link_in_order(&mut self, first_instruction: usize, ends: &[[u32; 2]]) {
        self.forget_cfg();
        let links = self.rows.links_mut();
        let mut next_row = first_instruction as u32;
        self.blocks.clear();
        for (block, &[phis_end, body_end]) in (0..).map(Block).zip(ends) {
            let phis = link_run(links, next_row..phis_end, block);
            let body = link_run(links, phis_end..body_end, block);
            self.blocks.push(BlockRow { phis, body });
            next_row = body_end;
        }
    }

    /// Takes an instruction out of its block, if it is in one.
    pub(super) fn unlink(&mut self, inst: Value) {
        let Link { previous, next, block } = self.rows.links()[inst.index()];
        if block == Block::NONE {
            return;
        }
        self.note_change_of_edges(inst);
        match previous.get() {
            Some(previous) => self.rows.links_mut()[previous.index()].next = next,
            None => self.chain(inst, block).first = next,
        }
        match next.get() {
            Some(next) => self.rows.links_mut()[next.index()].previous = previous,
            None => self.chain(inst, block).last = previous,
        }
        self.rows.links_mut()[inst.index()].block = Block::NONE;
    }

    pub fn move_to(&mut self, inst: Value, place: Place) {
        if place != Place::After(inst) {
            self.unlink(inst);
            self.insert(inst, place);
        }
    }

    /// Moves `inst` and all that follows it to a new block, which the successors' phis then name.
    /// The old block is left without a terminator.
    pub fn split_block_at(&mut self, inst: Value) -> Block {
        let (head, tail) = (self.block_of(inst), self.add_block());
        self.move_tail(inst, tail);
        self.rename_predecessor(head, tail);
        tail
    }

    /// Moves the body of `from`, which has no phis, to the end of `into`, which has no terminator.
    pub fn merge_blocks(&mut self, into: Block, from: Block) {
        if let Some(first) = self.first_in_body(from) {
            self.move_tail(first, into);
            self.rename_predecessor(from, into);
        }
    }

    fn move_tail(&mut self, first: Value, into: Block) {
        let mut cursor = Some(first);
        while let Some(inst) = cursor {
            cursor = self.next(inst);
            self.move_to(inst, Place::End(into));
        }
    }

    /// Makes the phis of the successors of `new` name it where they named `old`.
    fn rename_predecessor(&mut self, old: Block, new: Block) {
        for index in 0..self.successors(new).len() {
            self.rename_incoming_block(self.successors(new)[index], old, new);
        }
    }

    /// Removes every instruction of a block. The phis of its successors are left as they are.
    pub fn clear_block(&mut self, block: Block) {
        while let Some(inst) = self.first_phi(block).or(self.first_in_body(block)) {
            self.remove(inst);
        }
    }
}

/// Makes one chain of consecutive rows.
#[inline]
fn link_run(links: &mut [Link], rows: std::ops::Range<u32>, block: Block) -> Chain {
    if rows.is_empty() {
        return BlockRow::EMPTY.body;
    }
    let (first, last) = (Value(rows.start), Value(rows.end - 1));
    for (link, row) in links[rows.start as usize..rows.end as usize].iter_mut().zip(rows) {
        *link = Link { previous: Value(row.wrapping_sub(1)), next: Value(row + 1), block };
    }
    links[first.index()].previous = Value::NONE;
    links[last.index()].next = Value::NONE;
    Chain { first, last }
}
