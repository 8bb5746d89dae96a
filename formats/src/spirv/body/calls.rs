//! Expands calls: reading moves into the callee, whose parameters are bound to the arguments, and then moves back.

use comber_core::{Block, Function, Position, Result, Value};
use smallvec::SmallVec;
use spirv::Op;

use crate::spirv::Reader;
use crate::spirv::ids::Meaning;
use crate::spirv::types::TypeId;
use crate::spirv::values::Run;

const MAX_CALL_DEPTH: usize = 256;

/// A call being expanded, with the caller's state.
pub struct Frame {
    callee: u32,
    position: Position,
    result: (TypeId, u32),
    resume_at: usize,
    caller_label: usize,
    caller_first_label: usize,
    first_phi: usize,
    /// The blocks that return, which are still open, and their values.
    returns: SmallVec<[(Block, Option<Run>); 2]>,
}

impl Reader<'_> {
    pub(super) fn call(&mut self) -> Result<()> {
        let callee = self.word()?;
        let mut arguments = SmallVec::<[Meaning; 8]>::new();
        while let Some(id) = self.optional_word() {
            arguments.push(self.meaning_of_operand(id)?);
        }
        self.enter_function(callee, &arguments)
    }

    pub(super) fn enter_function(&mut self, callee: u32, arguments: &[Meaning]) -> Result<()> {
        let Meaning::Function(start) = self.ids.get(callee) else { return Err(self.wrong_id(callee, "a function")) };
        if self.flow.frames.iter().any(|frame| frame.callee == callee) {
            return Err(self.invalid("is recursive"));
        }
        if self.flow.frames.len() == MAX_CALL_DEPTH {
            return Err(self.invalid(format_args!("nests calls more than {MAX_CALL_DEPTH} deep")));
        }
        self.flow.frames.push(Frame {
            callee,
            position: self.emit.position,
            result: (self.result_type, self.result_id),
            resume_at: self.flow.next,
            caller_label: self.flow.current,
            caller_first_label: self.flow.first_label,
            first_phi: self.flow.phis.len(),
            returns: SmallVec::new(),
        });
        (self.flow.first_label, self.flow.is_in_block) = (self.flow.labels.len(), false);
        self.flow.next = self.fetch(start as usize)?;
        self.bind_parameters(arguments)
    }

    /// Reads up to the first label.
    fn bind_parameters(&mut self, mut arguments: &[Meaning]) -> Result<()> {
        loop {
            let next = self.fetch(self.flow.next)?;
            self.spend(1)?;
            match (self.op, arguments) {
                (Op::Line | Op::NoLine | Op::Nop | Op::ExtInst, _) => {}
                (Op::FunctionParameter, [argument, rest @ ..]) => {
                    self.take_result()?;
                    self.bind(self.result_id, *argument)?;
                    arguments = rest;
                }
                (Op::Label, []) => return Ok(()),
                (Op::FunctionEnd, _) => return Err(self.unsupported("a call to a function with no body")),
                _ => return Err(self.invalid("does not match the arguments of its function's call")),
            }
            self.flow.next = next;
        }
    }

    pub(super) fn note_return(&mut self) -> Result<()> {
        let value = if self.op == Op::ReturnValue { Some(self.value()?) } else { None };
        if let Some(frame) = self.flow.frames.last_mut() {
            frame.returns.push((self.emit.block, value));
        }
        Ok(())
    }

    pub(super) fn leave_function(&mut self) -> Result<()> {
        if self.flow.is_in_block {
            return Err(self.invalid("follows a block that has not ended"));
        }
        self.close_phis(self.flow.frames.last().map_or(0, |frame| frame.first_phi))?;
        let Some(frame) = self.flow.frames.pop() else { return Ok(()) };
        (self.op, self.emit.position) = (Op::FunctionCall, frame.position);
        (self.result_type, self.result_id) = frame.result;
        (self.flow.next, self.flow.is_in_block) = (frame.resume_at, true);
        (self.flow.current, self.flow.first_label) = (frame.caller_label, frame.caller_first_label);
        if let [(only, _)] = frame.returns[..] {
            self.emit.block = only;
        } else {
            let join = self.emit.function.add_block();
            for &(block, _) in &frame.returns {
                self.emit.block = block;
                self.emit.builder().br(join);
            }
            self.emit.block = join;
        }
        if self.flow.has_started() { self.define_returned(&frame.returns) } else { Ok(()) }
    }

    fn define_returned(&mut self, returns: &[(Block, Option<Run>)]) -> Result<()> {
        let length = self.result_length();
        if returns.iter().any(|&(_, value)| value.map_or(0, |run| self.scalars_of(run).len()) != length) {
            return Err(self.wrong_result());
        }
        let (blocks, starts): (SmallVec<[Block; 4]>, SmallVec<[usize; 4]>) =
            returns.iter().map(|&(block, value)| (block, value.map_or(0, |run| run.start as usize))).unzip();
        match starts[..] {
            [] => self.define_filled(Function::make_undef),
            [only] => self.define_within(only, length),
            _ => {
                self.spend(length * starts.len())?;
                let first = self.scalars.len();
                for index in 0..length {
                    let values: SmallVec<[Value; 4]> = starts.iter().map(|start| self.scalars[start + index]).collect();
                    self.scalars.push(self.emit.phi(&values, &blocks));
                }
                self.define_from(first)
            }
        }
    }
}
