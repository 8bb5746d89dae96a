//! A function's body: its statements and blocks, and the instructions that name blocks.

use comber_core::{Block, Error, Flags, Opcode, Result, Type, Value};

use super::cursor::starts_token;
use super::instructions::instruction_named;
use super::{Name, Reader, token_at};
use crate::llvm::Subject;
use crate::llvm::control::Phi;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum BlockState {
    /// The last block has ended, or none has begun.
    Closed,
    InPhis,
    InBody,
}

impl<'a> Reader<'a> {
    /// Reads from the `{` of a body to its `}`.
    pub(super) fn body(&mut self) -> Result<()> {
        self.text.expect(b'{')?;
        self.ir.block = Block::NONE;
        let mut state = BlockState::Closed;
        loop {
            self.ir.statement = self.text.position();
            let mut result = None;
            match self.text.peek() {
                b'%' => result = Some(self.result_name()?),
                b'}' if state == BlockState::Closed && self.ir.block != Block::NONE => return self.finish_body(),
                b'}' => return Err(self.unterminated_block()),
                b'#' if self.text.rest().starts_with(b"#dbg_") => {
                    self.name()?;
                    self.text.skip_group()?;
                    continue;
                }
                _ => {}
            }
            let word = self.text.peek_word();
            if result.is_none() && (self.text.peek_at(word.len()) == b':' || self.text.peek() == b'"') {
                self.labelled_block(state)?;
                state = BlockState::InPhis;
                continue;
            }
            let Some(opcode) = instruction_named(word) else {
                self.other_statement(word)?;
                continue;
            };
            if state == BlockState::Closed {
                self.begin_block(None)?;
            } else if opcode == Opcode::Phi && state == BlockState::InBody {
                return Err(self.ir.late_phi());
            }
            if opcode != Opcode::Call {
                self.text.advance(word.len());
            }
            self.instruction(opcode, result)?;
            state = match opcode {
                Opcode::Phi => BlockState::InPhis,
                _ if opcode.is_terminator() => BlockState::Closed,
                _ => BlockState::InBody,
            };
        }
    }

    /// `%name =`.
    #[inline(always)]
    fn result_name(&mut self) -> Result<Name<'a>> {
        if let Some((number, length)) = self.text.peek_numbered_name()
            && let Some(&[b' ', b'=', b' ', next, ..]) = self.text.window().get(length..)
            && starts_token(next)
        {
            self.text.step_by(length + " = ".len());
            return Ok(Name::Number(number));
        }
        let name = self.name()?;
        self.text.expect(b'=').map(|()| name)
    }

    #[cold]
    fn unterminated_block(&self) -> Error {
        self.text.expected("`br`, `ret`, `switch` or `unreachable` to end the block")
    }

    fn labelled_block(&mut self, state: BlockState) -> Result<()> {
        if state != BlockState::Closed {
            return Err(self.unterminated_block());
        }
        let name = self.bare_name()?;
        self.text.expect(b':')?;
        self.begin_block(Some(name))
    }

    fn begin_block(&mut self, name: Option<Name<'a>>) -> Result<()> {
        self.ir.block = if self.ir.block == Block::NONE { Block::ENTRY } else { self.ir.function.add_block() };
        self.define_label(name)
    }

    #[cold]
    fn other_statement(&mut self, word: &[u8]) -> Result<()> {
        match word {
            b"uselistorder" => self.skip_use_list_order(),
            b"invoke" | b"callbr" | b"indirectbr" | b"resume" | b"landingpad" | b"va_arg" | b"catchswitch"
            | b"catchpad" | b"catchret" | b"cleanuppad" | b"cleanupret" => {
                Err(self.text.error(format!("the instruction {} is not supported", self.text.describe_token())))
            }
            _ => Err(self.text.expected("an instruction")),
        }
    }

    #[inline(always)]
    fn instruction(&mut self, opcode: Opcode, result: Option<Name<'a>>) -> Result<()> {
        let first_row = self.ir.function.value_count();
        let value = match opcode {
            _ if opcode.is_pure() => {
                let flags = self.flags(opcode);
                let predicate = self.predicate(opcode)?;
                self.pure_instruction(opcode, flags, predicate, false)?
            }
            Opcode::Load => self.load()?,
            Opcode::Store => self.store()?,
            Opcode::Call => self.call()?,
            Opcode::Phi => self.phi()?,
            Opcode::Br => self.branch()?,
            Opcode::Alloca => self.alloca()?,
            Opcode::AtomicRmw => self.atomic_rmw()?,
            Opcode::CmpXchg => self.compare_exchange()?,
            Opcode::Fence => self.fence()?,
            Opcode::Switch => self.switch()?,
            Opcode::Ret => self.ret()?,
            _ => self.ir.emit(Opcode::Unreachable, Type::VOID, &[], 0, Flags::empty()),
        };
        if matches!(self.text.peek(), b',' | b'!') {
            self.attachments(self.ir.new_instruction(value, first_row))?;
        }
        if value == Value::NONE || self.ir.function.ty(value) == Type::VOID {
            return result.map_or(Ok(()), |_| Err(self.ir.error("this instruction gives no value to name")));
        }
        if self.options.keep_names && self.ir.new_instruction(value, first_row).is_some() {
            self.keep_name(result, value);
        }
        self.define_value(result, value)
    }

    fn phi(&mut self) -> Result<Value> {
        let flags = self.flags(Opcode::Phi);
        let ty = self.ty()?;
        let mut entries = Phi::default();
        while self.text.eat(b'[') {
            let (start, first_row) = (self.text.position(), self.ir.function.value_count());
            let value = if self.text.peek() == b'%' { self.local_value(ty)? } else { self.constant(ty)? };
            self.text.expect(b',')?;
            let from = Block(self.label()?.0);
            self.text.expect(b']')?;
            self.ir.add_phi_entry(&mut entries, (value, from), first_row, start)?;
            if !self.text.has_more_operands() {
                break;
            }
        }
        Ok(self.ir.phi(&entries, ty, flags))
    }

    /// `label %name`. The result holds the label's index until the body ends.
    fn target(&mut self) -> Result<Block> {
        self.text.expect_word("label")?;
        Ok(Block(self.label()?.0))
    }

    fn branch(&mut self) -> Result<Value> {
        if self.text.peek() == b'l' {
            return self.target().map(|target| self.ir.branch(None, &[target]));
        }
        let condition = self.operand_of_type(Type::I1)?;
        self.text.expect(b',')?;
        let if_true = self.target()?;
        self.text.expect(b',')?;
        let if_false = self.target()?;
        Ok(self.ir.branch(Some(condition), &[if_true, if_false]))
    }

    fn switch(&mut self) -> Result<Value> {
        let (key, ty) = self.operand()?;
        self.text.expect(b',')?;
        let (mut values, mut targets) = (vec![key], vec![self.target()?]);
        self.text.expect(b'[')?;
        while !self.text.eat(b']') {
            values.push(self.operand_of_type(ty)?);
            self.text.expect(b',')?;
            targets.push(self.target()?);
        }
        self.ir.switch(values, &targets)
    }

    fn ret(&mut self) -> Result<Value> {
        let ty = self.ir.globals.signature_of(&self.ir.function).result.ty;
        self.expect_type(ty)?;
        let value = if ty == Type::VOID { None } else { Some(self.value(ty)?) };
        Ok(self.ir.emit(Opcode::Ret, Type::VOID, value.as_slice(), 0, Flags::empty()))
    }

    fn finish_body(&mut self) -> Result<()> {
        self.check_locals_are_defined()?;
        let (input, labels) = (self.input, &self.locals.labels);
        self.ir.renumber_blocks(|label| labels[label.index()].block);
        self.ir.finish_body(&|subject| match subject {
            Subject::Use(place) => token_at(input, place),
            Subject::Block(block) => {
                let label = labels.iter().find(|row| row.block == block);
                label.map_or_else(String::new, |row| token_at(input, row.position))
            }
        })
    }
}
