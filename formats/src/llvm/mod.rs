//! What LLVM IR means, whichever way it is spelt.
//!
//! The text reader and the bitcode reader only decode. They hand what they find to an [`Emitter`], which holds the
//! type rules and turns each construct into rows, so that both forms of a module give the same IR.

pub mod attributes;
pub mod calls;
pub mod control;
mod flow_check;
pub mod initializers;
pub mod instructions;
mod intrinsic_calls;
pub mod intrinsic_names;
pub mod keywords;
pub mod memory;
pub mod metadata;
pub mod symbols;
pub mod type_names;
mod types;

use comber_core::{Block, Error, Flags, Function, GlobalId, Globals, Opcode, Place, Position, Type, Value};

pub use flow_check::Subject;

/// How deep types and constants may nest.
pub const MAX_NESTING: u32 = 100;

pub struct Emitter {
    pub globals: Globals,
    /// The body being read; outside any, a scratch function for constant expressions.
    pub function: Function,
    pub block: Block,
    /// Where the statement being read starts.
    pub statement: Position,
    interned: types::Interned,
    deferred: control::Deferred,
    flow: flow_check::Claims,
    /// Empty until metadata names a symbol.
    by_name: hashbrown::HashMap<Box<str>, GlobalId>,
}

impl Emitter {
    pub fn new() -> Self {
        Self {
            globals: Globals::default(),
            function: Function::new(GlobalId::NONE, []),
            block: Block::ENTRY,
            statement: Position::NONE,
            interned: Default::default(),
            deferred: Default::default(),
            flow: Default::default(),
            by_name: Default::default(),
        }
    }

    /// Starts the body of a declared function, with room for `rows` rows.
    pub fn begin_function(&mut self, id: GlobalId, rows: usize) {
        let params = self.globals.function(id).map_or(&[][..], |it| &self.globals[it.signature].params);
        self.function = Function::new(id, params.iter().map(|param| param.ty));
        self.function.reserve(rows);
        self.block = Block::ENTRY;
        self.deferred.clear();
        self.flow.clear();
    }

    /// Gives the function being read, and leaves a scratch function in its place.
    pub fn take_function(&mut self) -> Function {
        self.block = Block::ENTRY;
        std::mem::replace(&mut self.function, Function::new(GlobalId::NONE, []))
    }

    #[inline]
    pub fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Value], imm: u32, flags: Flags) -> Value {
        let inst = self.function.create(opcode, ty, operands, imm);
        self.function.set_flags(inst, flags);
        self.attach(inst)
    }

    #[inline]
    pub fn attach(&mut self, inst: Value) -> Value {
        self.function.set_position(inst, self.statement);
        self.function.insert(inst, Place::End(self.block));
        inst
    }

    /// `value`, if it is an instruction made since `first_row`. What folded to an older value must not get a newer
    /// statement's metadata or name.
    #[inline]
    pub fn new_instruction(&self, value: Value, first_row: usize) -> Option<Value> {
        value.get().filter(|&value| value.index() >= first_row && self.function.opcode(value).is_instruction())
    }

    /// An error about the whole statement being read.
    #[cold]
    pub fn error(&self, message: impl Into<Box<str>>) -> Error {
        Error::new(self.statement, message)
    }
}

#[cold]
pub fn too_deep(place: Position) -> Error {
    Error::new(place, format!("types and constants may nest only {MAX_NESTING} deep"))
}

pub fn to_text(bytes: &[u8]) -> Box<str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Box::from)
}
