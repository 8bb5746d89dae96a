//! A function's body: its statements and blocks, and the instructions that name blocks.

use std::ops::Range;

use comber_core::analysis::use_counts;
use comber_core::{Block, Error, Flags, Opcode, Place, Result, Type, Value};
use smallvec::SmallVec;

use super::instructions::instruction_named;
use super::locals::Label;
use super::{Name, Reader};

/// What is left to do when the body ends.
#[derive(Default)]
struct Deferred {
    /// The rows of a phi's constant expressions, which belong in the incoming block.
    phi_expressions: Vec<(Range<usize>, Label)>,
    /// The pairs that were built for `cmpxchg`, in case something uses them whole.
    exchange_pairs: Vec<Value>,
}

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
        self.block = Block::NONE;
        let mut deferred = Deferred::default();
        let mut state = BlockState::Closed;
        loop {
            self.statement = self.text.position();
            let mut result = None;
            match self.text.peek() {
                b'%' => {
                    result = Some(self.name()?);
                    self.text.expect(b'=')?;
                }
                b'}' if state == BlockState::Closed && self.block != Block::NONE => return self.finish_body(deferred),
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
                return Err(self.error("a phi must come before the other instructions of its block"));
            }
            if opcode != Opcode::Call {
                self.text.advance(word.len());
            }
            self.instruction(opcode, result, &mut deferred)?;
            state = match opcode {
                Opcode::Phi => BlockState::InPhis,
                _ if opcode.is_terminator() => BlockState::Closed,
                _ => BlockState::InBody,
            };
        }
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
        self.block = if self.block == Block::NONE { Block::ENTRY } else { self.function.add_block() };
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

    #[inline]
    fn instruction(&mut self, opcode: Opcode, result: Option<Name<'a>>, deferred: &mut Deferred) -> Result<()> {
        let first_row = self.function.value_count();
        let value = match opcode {
            _ if opcode.is_pure() => {
                let flags = self.flags(opcode);
                let predicate = self.predicate(opcode)?;
                self.pure_instruction(opcode, flags, predicate, false)?
            }
            Opcode::Load => self.load()?,
            Opcode::Store => self.store()?,
            Opcode::Call => self.call()?,
            Opcode::Phi => self.phi(deferred)?,
            Opcode::Br => self.branch()?,
            Opcode::Alloca => self.alloca()?,
            Opcode::AtomicRmw => self.atomic_rmw()?,
            Opcode::CmpXchg => self.compare_exchange().inspect(|&pair| deferred.exchange_pairs.push(pair))?,
            Opcode::Fence => self.fence()?,
            Opcode::Switch => self.switch()?,
            Opcode::Ret => self.ret()?,
            _ => self.emit(Opcode::Unreachable, Type::VOID, &[], 0, Flags::empty()),
        };
        // What folded to an older value must not get this statement's metadata or name.
        let is_new = |reader: &Self| {
            value.get().filter(|value| value.index() >= first_row && reader.function.opcode(*value).is_instruction())
        };
        if matches!(self.text.peek(), b',' | b'!') {
            self.attachments(is_new(self))?;
        }
        if value == Value::NONE || self.function.ty(value) == Type::VOID {
            return result.map_or(Ok(()), |_| Err(self.error("this instruction gives no value to name")));
        }
        if self.options.keep_names && is_new(self).is_some() {
            self.keep_name(result, value);
        }
        self.define_value(result, value)
    }

    #[inline]
    pub(super) fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Value], imm: u32, flags: Flags) -> Value {
        let inst = self.function.create(opcode, ty, operands, imm);
        self.function.set_flags(inst, flags);
        self.attach(inst)
    }

    #[inline]
    pub(super) fn attach(&mut self, inst: Value) -> Value {
        self.function.set_position(inst, self.statement);
        self.function.insert(inst, Place::End(self.block));
        inst
    }

    fn phi(&mut self, deferred: &mut Deferred) -> Result<Value> {
        let flags = self.flags(Opcode::Phi);
        let ty = self.ty()?;
        let (mut values, mut labels) = (SmallVec::<[Value; 8]>::new(), SmallVec::<[Block; 8]>::new());
        while self.text.eat(b'[') {
            let (start, first_row) = (self.text.position(), self.function.value_count());
            let is_local = self.text.peek() == b'%';
            let value = if is_local { self.local_value(ty)? } else { self.constant(ty)? };
            self.text.expect(b',')?;
            let label = self.label()?;
            self.text.expect(b']')?;
            let is_expression = !is_local && !self.function.opcode(value).is_constant();
            if is_local {
                self.claim_phi_use(value, label, start);
            } else if is_expression {
                deferred.phi_expressions.push((first_row..self.function.value_count(), label));
            }
            let entry = &mut self.locals.labels[label.0 as usize].phi_entry;
            if labels.get(*entry as usize) != Some(&Block(label.0)) {
                *entry = labels.len() as u32;
                values.push(value);
                labels.push(Block(label.0));
            } else if values[*entry as usize] != value && !is_expression {
                return Err(Error::new(start, "this phi has two different values for one block"));
            }
            if !self.text.has_more_operands() {
                break;
            }
        }
        let phi = self.function.create_with_blocks(Opcode::Phi, ty, &values, &labels);
        self.function.set_flags(phi, if ty.is_float() { flags } else { Flags::empty() });
        Ok(self.attach(phi))
    }

    /// `label %name`. The result holds the label's index until the body ends.
    fn target(&mut self) -> Result<Block> {
        self.text.expect_word("label")?;
        Ok(Block(self.label()?.0))
    }

    fn branch(&mut self) -> Result<Value> {
        let branch = if self.text.peek() == b'l' {
            let target = self.target()?;
            self.function.create_with_blocks(Opcode::Br, Type::VOID, &[], &[target])
        } else {
            let condition = self.operand_of_type(Type::I1)?;
            self.text.expect(b',')?;
            let if_true = self.target()?;
            self.text.expect(b',')?;
            let if_false = self.target()?;
            self.function.create_with_blocks(Opcode::CondBr, Type::VOID, &[condition], &[if_true, if_false])
        };
        Ok(self.attach(branch))
    }

    fn switch(&mut self) -> Result<Value> {
        let (key, ty) = self.operand()?;
        self.require(ty.is_int() && !ty.is_vector(), Opcode::Switch, "an integer", ty)?;
        self.text.expect(b',')?;
        let (mut values, mut targets) = (vec![key], vec![self.target()?]);
        self.text.expect(b'[')?;
        while !self.text.eat(b']') {
            let start = self.text;
            let case = self.operand_of_type(ty)?;
            if !matches!(self.function.opcode(case), Opcode::Const | Opcode::WideConst) {
                return Err(start.error("a case must be an integer constant"));
            }
            self.text.expect(b',')?;
            values.push(case);
            targets.push(self.target()?);
        }
        let switch = self.function.create_with_blocks(Opcode::Switch, Type::VOID, &values, &targets);
        values[1..].sort_unstable();
        if values[1..].windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(self.error("this switch has two cases for one value"));
        }
        Ok(self.attach(switch))
    }

    fn ret(&mut self) -> Result<Value> {
        let ty = self.globals.signature_of(&self.function).result.ty;
        self.expect_type(ty)?;
        let value = if ty == Type::VOID { None } else { Some(self.value(ty)?) };
        Ok(self.emit(Opcode::Ret, Type::VOID, value.as_slice(), 0, Flags::empty()))
    }

    fn finish_body(&mut self, deferred: Deferred) -> Result<()> {
        self.check_locals_are_defined()?;
        let (function, labels) = (&mut self.function, &self.locals.labels);
        for block in function.blocks() {
            let to_block = |label: Block| labels[label.index()].block;
            function.edit_phis(block, |function, phi| function.map_block_operands(phi, to_block));
            if let Some(terminator) = function.terminator(block) {
                function.map_block_operands(terminator, to_block);
            }
        }
        for (rows, label) in deferred.phi_expressions {
            for row in rows.map(Value::new) {
                if function.opcode(row).is_instruction() {
                    function.move_to(row, Place::End(labels[label.0 as usize].block));
                }
            }
        }
        self.remove_unused_pairs(&deferred.exchange_pairs);
        self.check_flow()
    }

    fn remove_unused_pairs(&mut self, pairs: &[Value]) {
        if pairs.is_empty() {
            return;
        }
        let uses = use_counts(&self.function, self.arena);
        for &pair in pairs.iter().filter(|pair| uses[pair.index()] == 0) {
            let [half_built, success] = self.function.args(pair);
            self.function.remove(pair);
            self.function.remove(half_built);
            if uses[success.index()] == 1 {
                self.function.remove(success);
            }
        }
    }
}
