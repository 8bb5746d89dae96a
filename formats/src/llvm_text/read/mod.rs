//! Reads LLVM IR text in two sweeps.
//!
//! The first parses the declarations, and only notes where function bodies, attribute groups, named types and
//! metadata nodes are. The second parses the bodies with every symbol known, and visits a noted place only when
//! it needs what is there. Types are checked as instructions are read, and dominance when a body ends.

mod attributes;
mod body;
mod calls;
mod common_types;
mod constants;
mod cursor;
mod functions;
mod groups;
mod initializers;
mod instructions;
mod literals;
mod locals;
mod memory;
mod metadata;
mod symbols;
mod types;

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use append_only_vec::AppendOnlyVec;
use comber_core::{Module, Position, Result};
use hashbrown::HashMap;

use super::BYTE_ORDER_MARK;
use crate::ReadOptions;
use crate::llvm::keywords::is_name_byte;
use crate::llvm::{Emitter, MAX_NESTING, too_deep};
use cursor::{Cursor, END};

/// Most modules have no more, so their tables never grow.
const USUAL_SYMBOLS: usize = 28;

/// Reads a module. An error carries the byte offset of the fault.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Module> {
    let unescaped = UnescapedNames::new();
    let mut reader = Reader::open(bytes, *options, &unescaped)?;
    let functions = reader.function_bodies()?;
    Ok(Module { globals: reader.ir.globals, functions })
}

/// Holds the names that had escapes, as the input holds all others.
pub type UnescapedNames = AppendOnlyVec<Vec<u8>>;

/// What follows a `%` or an `@`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Name<'a> {
    Number(u32),
    Text(&'a [u8]),
}

/// Leaves out the variant and the length, which would each cost a round of mixing.
impl Hash for Name<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Number(number) => state.write_u32(number),
            Self::Text(bytes) => state.write(bytes),
        }
    }
}

pub struct Reader<'a> {
    input: &'a [u8],
    text: Cursor<'a>,
    options: ReadOptions,
    unescaped: &'a UnescapedNames,
    depth: u32,
    ir: Emitter,
    types: types::NamedTypes<'a>,
    symbols: HashMap<Name<'a>, symbols::Symbol>,
    headers: functions::Headers<'a>,
    attribute_groups: HashMap<u32, attributes::Group>,
    metadata: metadata::Index,
    locals: locals::Locals<'a>,
}

impl<'a> Reader<'a> {
    /// Reads all but the function bodies.
    pub fn open(bytes: &'a [u8], options: ReadOptions, unescaped: &'a UnescapedNames) -> Result<Self> {
        crate::limits::check_size(bytes)?;
        let mut text = Cursor::new(bytes);
        text.advance(if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
        let mut reader = Self {
            input: bytes,
            text,
            options,
            unescaped,
            depth: 0,
            ir: Emitter::new(),
            types: Default::default(),
            symbols: HashMap::with_capacity(USUAL_SYMBOLS),
            headers: Default::default(),
            attribute_groups: HashMap::with_capacity(USUAL_SYMBOLS / 2),
            metadata: Default::default(),
            locals: Default::default(),
        };
        reader.declarations()?;
        reader.finish_symbols()?;
        reader.module_metadata()?;
        reader.finish_declarations()?;
        Ok(reader)
    }

    /// The first sweep.
    fn declarations(&mut self) -> Result<()> {
        loop {
            self.ir.statement = self.text.position();
            match self.text.peek() {
                END if self.text.rest().is_empty() => return Ok(()),
                b'!' => self.note_metadata()?,
                b'%' => self.note_type_definition()?,
                b'@' => self.global_definition()?,
                b'$' => self.skip_comdat()?,
                b'^' => self.skip_summary_entry()?,
                _ => self.keyword_declaration()?,
            }
        }
    }

    fn keyword_declaration(&mut self) -> Result<()> {
        let start = self.text;
        match self.text.word() {
            b"define" => self.function_header(true),
            b"declare" => self.function_header(false),
            b"attributes" => self.note_attribute_group(),
            b"target" => self.target_property(),
            b"source_filename" => self.text.expect(b'=').and_then(|()| self.text.string().map(drop)),
            b"deplibs" => self.text.expect(b'=').and_then(|()| self.text.skip_group()),
            b"uselistorder" | b"uselistorder_bb" => self.skip_use_list_order(),
            b"module" => {
                self.text.expect_word("asm")?;
                let is_empty = self.text.string()?.trim_ascii().is_empty();
                if is_empty { Ok(()) } else { Err(start.error("`module asm` is not supported")) }
            }
            _ => Err(start.expected("a definition or a declaration of LLVM IR")),
        }
    }

    fn target_property(&mut self) -> Result<()> {
        let is_triple = self.text.eat_word("triple");
        if !is_triple {
            self.text.expect_word("datalayout")?;
        }
        self.text.expect(b'=')?;
        let start = self.text.position();
        let value = self.text.string()?;
        if is_triple { self.ir.set_triple(&value, start) } else { Ok(()) }
    }

    /// A code object is linked alone, so comdats decide nothing.
    fn skip_comdat(&mut self) -> Result<()> {
        self.name()?;
        self.text.expect(b'=')?;
        self.text.expect_word("comdat")?;
        self.text.word();
        Ok(())
    }

    fn skip_summary_entry(&mut self) -> Result<()> {
        self.name()?;
        self.text.expect(b'=')?;
        self.text.word();
        self.text.expect(b':')?;
        if self.text.peek() == b'(' { self.text.skip_group() } else { self.text.number::<u64>().map(drop) }
    }

    fn skip_use_list_order(&mut self) -> Result<()> {
        self.text.seek_outside_text(b'{', b'{');
        self.text.skip_group()
    }

    /// A sigil and the name after it.
    fn name(&mut self) -> Result<Name<'a>> {
        if let Some((number, length)) = self.text.peek_numbered_name() {
            self.text.advance(length);
            return Ok(Name::Number(number));
        }
        self.text.step();
        self.bare_name()
    }

    fn bare_name(&mut self) -> Result<Name<'a>> {
        if self.text.peek().is_ascii_digit()
            && let (Some(number), length @ 1..=9) = self.text.peek_digits(0)
            && !is_name_byte(self.text.peek_at(length))
        {
            self.text.advance(length);
            return Ok(Name::Number(number as u32));
        }
        match self.text.peek_word() {
            [] => self.quoted_name(),
            word => {
                self.text.advance(word.len());
                Ok(Name::Text(word))
            }
        }
    }

    #[cold]
    fn quoted_name(&mut self) -> Result<Name<'a>> {
        if self.text.peek() != b'"' {
            return Err(self.text.expected("a name (in quotes, if it has more than letters, digits and `-$._`)"));
        }
        Ok(Name::Text(match self.text.string()? {
            Cow::Borrowed(bytes) => bytes,
            Cow::Owned(bytes) => &self.unescaped[self.unescaped.push(bytes)],
        }))
    }

    /// Parses something that may hold more of its kind.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.text.position()));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Parses something at a noted place, and comes back.
    fn visit<T>(&mut self, place: Position, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let here = std::mem::replace(&mut self.text, Cursor::new(self.input));
        self.text.seek(place);
        let result = parse(self);
        self.text = here;
        result
    }
}

/// The token at a place, for a message.
fn token_at(input: &[u8], place: Position) -> String {
    let mut text = Cursor::new(input);
    text.seek(place);
    text.describe_token()
}
