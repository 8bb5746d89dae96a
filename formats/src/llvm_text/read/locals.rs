//! The names of a function's values and blocks.
//!
//! Numbered names index a dense table. A value used before its definition gets a stand-in row, which the
//! definition replaces. A block is known by its label's index until the body ends, so that blocks are numbered
//! in the order of the text.

use comber_core::{Block, Error, Opcode, Position, Result, Type, Value};
use hashbrown::HashMap;

use super::{Name, Reader, token_at};
use crate::llvm::to_text;

/// What a hash table of 32 places holds.
const FEW_NAMES: usize = 28;

#[derive(Clone, Copy, Default)]
enum Local {
    #[default]
    Unseen,
    Value(Value),
    Awaited(Value),
    Label(Label),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub u32);

#[derive(Clone, Copy)]
pub struct LabelRow {
    /// [`Block::NONE`] until the label is defined.
    pub block: Block,
    /// The first mention, and then the definition.
    pub position: Position,
}

#[derive(Default)]
pub struct Locals<'a> {
    numbered: Vec<Local>,
    /// Numbers from here on are hashed, so that a large one cannot make `numbered` large.
    dense_limit: usize,
    named: HashMap<Name<'a>, Local>,
    next_number: u32,
    pub labels: Vec<LabelRow>,
    stand_ins: Vec<Value>,
}

impl<'a> Locals<'a> {
    pub fn reset(&mut self, expected_count: usize, dense_limit: usize) {
        self.numbered.clear();
        self.numbered.resize(expected_count, Local::Unseen);
        self.named.clear();
        self.named.shrink_to(4 * expected_count);
        self.labels.clear();
        self.stand_ins.clear();
        (self.dense_limit, self.next_number) = (dense_limit, 0);
    }

    #[inline(always)]
    fn slot(&mut self, name: Name<'a>) -> &mut Local {
        match name {
            Name::Number(number) if (number as usize) < self.numbered.len() => &mut self.numbered[number as usize],
            _ => self.hashed_or_new_slot(name),
        }
    }

    fn hashed_or_new_slot(&mut self, name: Name<'a>) -> &mut Local {
        match name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                self.numbered.resize(self.dense_limit.min(2 * number as usize + 1), Local::Unseen);
                &mut self.numbered[number as usize]
            }
            _ => {
                // A function with more than a few names most likely names everything.
                if self.named.len() == FEW_NAMES {
                    self.named.reserve(self.numbered.len());
                }
                self.named.entry(name).or_default()
            }
        }
    }

    /// What has no name takes the next number.
    #[inline(always)]
    fn name_definition(&mut self, name: Option<Name<'a>>) -> Name<'a> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        name
    }
}

impl<'a> Reader<'a> {
    /// An operand of a known type.
    #[inline(always)]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        if self.text.peek() == b'%' { self.local_operand(ty) } else { self.constant(ty) }
    }

    #[inline(never)]
    fn local_operand(&mut self, ty: Type) -> Result<Value> {
        let start = self.text.position();
        let value = self.local_value(ty)?;
        self.ir.claim_use(value, start);
        Ok(value)
    }

    /// A type, and an operand of it.
    #[inline(always)]
    pub(super) fn operand(&mut self) -> Result<(Value, Type)> {
        let ty = self.ty()?;
        Ok((self.value(ty)?, ty))
    }

    pub(super) fn operand_of_type(&mut self, ty: Type) -> Result<Value> {
        self.expect_type(ty)?;
        self.value(ty)
    }

    #[inline(always)]
    pub(super) fn local_value(&mut self, ty: Type) -> Result<Value> {
        if let Some((number, length)) = self.text.peek_numbered_name()
            && let Some(&Local::Value(value)) = self.locals.numbered.get(number as usize)
            && self.ir.function.ty(value) == ty
        {
            self.text.advance(length);
            return Ok(value);
        }
        self.any_local_value(ty)
    }

    #[inline(never)]
    fn any_local_value(&mut self, ty: Type) -> Result<Value> {
        let start = self.text.position();
        let name = self.name()?;
        match *self.locals.slot(name) {
            Local::Value(value) | Local::Awaited(value) if self.ir.function.ty(value) == ty => Ok(value),
            local => self.unknown_value(name, local, ty, start),
        }
    }

    #[cold]
    fn unknown_value(&mut self, name: Name<'a>, local: Local, ty: Type, place: Position) -> Result<Value> {
        let problem = match local {
            Local::Unseen => {
                let stand_in = self.ir.stand_in(ty, place);
                *self.locals.slot(name) = Local::Awaited(stand_in);
                self.locals.stand_ins.push(stand_in);
                return Ok(stand_in);
            }
            Local::Value(value) | Local::Awaited(value) => {
                format!("has type {}, not {}", self.ir.show(self.ir.function.ty(value)), self.ir.show(ty))
            }
            Local::Label(_) => "is a block, not a value".into(),
        };
        Err(self.name_error(place, &problem))
    }

    #[inline(always)]
    pub(super) fn define_value(&mut self, name: Option<Name<'a>>, value: Value) -> Result<()> {
        let name = self.locals.name_definition(name);
        match std::mem::replace(self.locals.slot(name), Local::Value(value)) {
            Local::Unseen => Ok(()),
            Local::Awaited(stand_in) => self.replace_stand_in(stand_in, value),
            Local::Value(_) => Err(self.name_error(self.ir.statement, "is defined twice")),
            Local::Label(_) => Err(self.name_error(self.ir.statement, "is already the name of a block")),
        }
    }

    #[inline(never)]
    fn replace_stand_in(&mut self, stand_in: Value, value: Value) -> Result<()> {
        let (used_as, ty) = (self.ir.function.ty(stand_in), self.ir.function.ty(value));
        if used_as != ty {
            let problem = format!("has type {}, not {}", self.ir.show(ty), self.ir.show(used_as));
            return Err(self.name_error(self.ir.function.position(stand_in), &problem));
        }
        self.ir.replace_stand_in(stand_in, value);
        Ok(())
    }

    pub(super) fn keep_name(&mut self, name: Option<Name<'a>>, value: Value) {
        if let (true, Some(Name::Text(name))) = (self.options.keep_names, name) {
            self.ir.function.names.values.insert(value, to_text(name));
        }
    }

    /// A `%name` that stands for a block.
    pub(super) fn label(&mut self) -> Result<Label> {
        let start = self.text.position();
        if self.text.peek() != b'%' {
            return Err(self.text.expected("the name of a block"));
        }
        let name = self.name()?;
        self.label_named(name, start)
    }

    fn label_named(&mut self, name: Name<'a>, position: Position) -> Result<Label> {
        let new = Label(self.locals.labels.len() as u32);
        match self.locals.slot(name) {
            Local::Label(label) => Ok(*label),
            slot @ Local::Unseen => {
                *slot = Local::Label(new);
                self.locals.labels.push(LabelRow { block: Block::NONE, position });
                Ok(new)
            }
            _ => Err(self.name_error(position, "is a value, not a block")),
        }
    }

    /// Names the current block.
    pub(super) fn define_label(&mut self, name: Option<Name<'a>>) -> Result<()> {
        let name = self.locals.name_definition(name);
        let label = self.label_named(name, self.ir.statement)?;
        let row = &mut self.locals.labels[label.0 as usize];
        row.position = self.ir.statement;
        if std::mem::replace(&mut row.block, self.ir.block) != Block::NONE {
            return Err(self.name_error(self.ir.statement, "is defined twice"));
        }
        if let (true, Name::Text(name)) = (self.options.keep_names, name) {
            self.ir.function.names.blocks.insert(self.ir.block, to_text(name));
        }
        Ok(())
    }

    pub(super) fn check_locals_are_defined(&self) -> Result<()> {
        let values = self.locals.stand_ins.iter().filter(|&&value| self.ir.function.opcode(value) == Opcode::Removed);
        let labels = self.locals.labels.iter().filter(|row| row.block == Block::NONE);
        let first = values.map(|&value| self.ir.function.position(value)).chain(labels.map(|row| row.position)).min();
        first.map_or(Ok(()), |place| Err(self.name_error(place, "is not defined")))
    }

    /// An error about the name at `place`.
    #[cold]
    pub(super) fn name_error(&self, place: Position, problem: &str) -> Error {
        Error::new(place, format!("{} {problem}", token_at(self.input, place)))
    }
}
