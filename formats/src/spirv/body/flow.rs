//! Labels, branches and phis. Of the merge instructions only a loop's matters, for its hint and its extent.

use comber_core::{Block, LoopHint, Position, Result, Value};
use smallvec::SmallVec;
use spirv::{LoopControl, Op};

use super::calls::Frame;
use crate::spirv::Reader;
use crate::spirv::ids::Meaning;
use crate::spirv::values::{Class, Run};

/// One label may become several blocks, as it holds calls and guarded accesses.
#[derive(Clone, Copy)]
pub struct Label {
    pub(super) first: Block,
    /// [`Block::NONE`] until the label is defined.
    last: Block,
    hint: LoopHint,
    /// The header of the innermost loop that it is part of.
    pub(super) within: Option<usize>,
    /// For a header, that of the loop around its own.
    pub(super) outer: Option<usize>,
}

/// A phi's operands may be defined later, so they are read when its function ends.
pub struct OpenPhi<'a> {
    result: Run,
    operands: &'a [u32],
    position: Position,
}

#[derive(Default)]
pub struct Flow<'a> {
    /// The word offset of the next instruction.
    pub next: usize,
    pub is_in_block: bool,
    /// The calls being expanded, outermost first.
    pub(super) frames: Vec<Frame>,
    pub(super) labels: Vec<Label>,
    pub(super) phis: Vec<OpenPhi<'a>>,
    /// The label being read, and the first of its function's.
    pub(super) current: usize,
    pub(super) first_label: usize,
    /// The blocks that end a label with a subgroup operation in a loop, each with the label of that loop's header.
    pub(super) subgroup_blocks: Vec<(Block, usize)>,
}

impl Flow<'_> {
    pub fn has_started(&self) -> bool {
        !self.frames.is_empty()
    }
}

impl Reader<'_> {
    /// A label that an earlier expansion of this function left behind is made anew.
    fn label_named(&mut self, id: u32) -> Result<usize> {
        match self.ids.get(id) {
            Meaning::Label(index) if index as usize >= self.flow.first_label => return Ok(index as usize),
            Meaning::Label(_) | Meaning::Unknown => {}
            _ => return Err(self.wrong_id(id, "a label")),
        }
        // A function's first block continues its caller's. The verifier refuses a branch to the one named here.
        let index = self.flow.labels.len();
        let first = if index == self.flow.first_label { Block::ENTRY } else { self.emit.function.add_block() };
        let within = self.flow.labels.get(self.flow.current).and_then(|label| label.within);
        self.flow.labels.push(Label { first, last: Block::NONE, hint: LoopHint::None, within, outer: None });
        self.bind(id, Meaning::Label(index as u32))?;
        Ok(index)
    }

    pub(super) fn label(&mut self) -> Result<()> {
        let id = self.word()?;
        let index = self.label_named(id)?;
        let label = self.flow.labels[index];
        if self.flow.is_in_block || label.last != Block::NONE {
            return Err(self.invalid("is repeated, or follows a block that has not ended"));
        }
        if label.first != Block::ENTRY {
            self.emit.block = label.first;
        }
        self.flow.labels[index].last = self.emit.block;
        (self.flow.current, self.flow.is_in_block) = (index, true);
        Ok(())
    }

    pub(super) fn loop_merge(&mut self) -> Result<()> {
        let [merge, _continue, control] = [self.word()?, self.word()?, self.word()?];
        // A label is in the loop of the one that first names it, so the merge is named before this loop opens.
        self.label_named(merge)?;
        let current = self.flow.current;
        let header = &mut self.flow.labels[current];
        header.outer = header.within.replace(current);
        let control = LoopControl::from_bits_retain(control);
        self.flow.labels[self.flow.current].hint = match control {
            _ if control.contains(LoopControl::DONT_UNROLL) => LoopHint::NoUnroll,
            _ if control.contains(LoopControl::UNROLL) => LoopHint::UnrollFully,
            _ => LoopHint::None,
        };
        Ok(())
    }

    /// The next operand's block. A back edge takes its loop's hint.
    fn target(&mut self, hint: &mut LoopHint) -> Result<Block> {
        let id = self.word()?;
        let index = self.label_named(id)?;
        let label = self.flow.labels[index];
        if label.hint != LoopHint::None {
            *hint = label.hint;
        }
        Ok(label.first)
    }

    pub(super) fn terminator(&mut self) -> Result<()> {
        self.note_subgroup_operations();
        let mut hint = LoopHint::None;
        let branch = match self.op {
            Op::Branch => {
                let target = self.target(&mut hint)?;
                Some(self.emit.builder().br(target))
            }
            Op::BranchConditional => {
                let condition = self.scalar(Class::Integer)?;
                let targets = [self.target(&mut hint)?, self.target(&mut hint)?];
                Some(self.emit.builder().cond_br(condition, targets[0], targets[1]))
            }
            Op::Switch => Some(self.switch(&mut hint)?),
            Op::Unreachable => Some(self.emit.builder().unreachable()),
            _ => self.note_return().map(|()| None)?,
        };
        if let Some(branch) = branch {
            self.emit.function.set_imm(branch, hint.to_imm());
        }
        self.flow.labels[self.flow.current].last = self.emit.block;
        self.flow.is_in_block = false;
        Ok(())
    }

    fn switch(&mut self, hint: &mut LoopHint) -> Result<Value> {
        let key = self.scalar(Class::Integer)?;
        let ty = self.emit.ty(key);
        let mut values = SmallVec::<[Value; 8]>::from_slice(&[key]);
        let mut targets = SmallVec::<[Block; 8]>::from_slice(&[self.target(hint)?]);
        while !self.operands.is_empty() {
            let case = self.literal(ty.bits())?;
            values.push(self.emit.function.make_constant(ty, case));
            targets.push(self.target(hint)?);
        }
        Ok(self.emit.builder().switch(&values, &targets))
    }

    pub(super) fn phi(&mut self) -> Result<()> {
        let start = self.scalars.len();
        for piece in self.pieces_of(self.result_type, Default::default())? {
            for _ in 0..piece.ty.lanes() {
                self.scalars.push(self.emit.builder().phi(piece.ty.element(), &[], &[]));
            }
        }
        let result = Run { ty: self.result_type, start: start as u32 };
        self.flow.phis.push(OpenPhi { result, operands: self.operands, position: self.emit.position });
        self.define_from(start)
    }

    /// Gives their entries to the phis from the `first` on.
    pub(super) fn close_phis(&mut self, first: usize) -> Result<()> {
        for index in first..self.flow.phis.len() {
            let OpenPhi { result, operands, position } = self.flow.phis[index];
            (self.op, self.operands, self.emit.position) = (Op::Phi, operands, position);
            while !self.operands.is_empty() {
                let (value, parent) = (self.word()?, self.word()?);
                let parent = self.label_named(parent)?;
                let block = self.flow.labels[parent].last.get().ok_or_else(|| self.invalid("names no block"))?;
                // A pointer's address is computed there.
                self.emit.block = block;
                let value = self.value_named(value)?;
                self.add_entries(result, value, block)?;
            }
        }
        self.flow.phis.truncate(first);
        Ok(())
    }

    fn add_entries(&mut self, phis: Run, values: Run, block: Block) -> Result<()> {
        let (wanted, given) = (self.scalars_of(phis).len(), self.scalars_of(values).len());
        if wanted != given {
            return Err(self.wrong_length(given, wanted));
        }
        for index in 0..wanted {
            let [phi, value] = [phis, values].map(|run| self.scalars[run.start as usize + index]);
            self.emit.function.add_pair(phi, value, block);
        }
        self.spend(wanted)
    }
}
