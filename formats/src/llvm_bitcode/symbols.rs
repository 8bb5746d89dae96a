//! The module's variables, functions and aliases, which are its first values.
//!
//! A symbol is *declared* when it is first mentioned, which gives it a [`GlobalId`]. It is *defined*, with its
//! initialiser or body, only on request.

use comber_core::{Error, Function, FunctionDecl, GlobalId, GlobalKind, Globals, Initializer, Linkage, Position};
use comber_core::{Result, Signature, Type, Value, Variable, Visibility};
use hashbrown::HashMap;

use super::codes::module;
use super::memory::alignment;
use super::record::{Kept, Pool, Record, malformed, unknown};
use super::stream::Extent;
use super::{Reader, address_space};
use crate::definitions::Definitions;
use crate::llvm::attributes::convention_numbered;
use crate::llvm::intrinsic_names::Lowering;
use crate::llvm::memory::DEFAULT_ALIGN;
use crate::llvm::symbols::{checked_name, is_list_of_retained, name_of_unnamed};
use crate::llvm::to_text;

/// The kinds of symbols in the order of the text, which is how those without a name are numbered.
const TEXT_ORDER: [u64; 3] = [module::VARIABLE, module::ALIAS, module::FUNCTION];

// The operands of each kind of record, from the one after the name.
const TYPE: usize = 0;
const LINKAGE: usize = 3;
mod variable {
    /// Bit 0 is `constant`, and the address space starts at bit 2.
    pub const QUALIFIERS: usize = 1;
    /// One more than the value's number, or zero.
    pub const INITIALIZER: usize = 2;
    pub const ALIGNMENT: usize = 4;
    pub const SECTION: usize = 5;
    pub const VISIBILITY: usize = 6;
    pub const THREAD_LOCAL: usize = 7;
    pub const EXTERNALLY_INITIALIZED: usize = 9;
}
mod function {
    pub const CONVENTION: usize = 1;
    pub const IS_DECLARATION: usize = 2;
    pub const ATTRIBUTES: usize = 4;
    pub const VISIBILITY: usize = 7;
    pub const PROLOGUE: usize = 10;
    pub const PREFIX: usize = 13;
    pub const PERSONALITY: usize = 14;
}
mod alias {
    pub const SPACE: usize = 1;
    pub const ALIASEE: usize = 2;
    pub const VISIBILITY: usize = 4;
}

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub name: &'a [u8],
    /// What the text would call it, if it has no name.
    number: u32,
    record: Kept,
    body: Option<Extent>,
    /// [`GlobalId::NONE`] until it is declared.
    pub id: GlobalId,
    /// What an intrinsic stands for, once it has been called.
    pub lowering: Option<Lowering>,
}

impl Symbol<'_> {
    fn kind(&self) -> u64 {
        self.record.code.into()
    }

    pub fn is_intrinsic(&self) -> bool {
        self.kind() == module::FUNCTION && self.name.starts_with(b"llvm.") && self.body.is_none()
    }
}

pub struct Symbols<'a> {
    strings: &'a [u8],
    pub all: Vec<Symbol<'a>>,
    pool: Pool,
    named: HashMap<&'a [u8], usize>,
    /// The symbol of each declared global.
    declared: Vec<usize>,
}

impl<'a> Symbols<'a> {
    pub fn new(strings: &'a [u8]) -> Self {
        Self { strings, all: Vec::new(), pool: Pool::default(), named: HashMap::new(), declared: Vec::new() }
    }

    /// Zero for a field that is left out.
    fn field(&self, index: usize, field: usize) -> u64 {
        const NAME_OPERANDS: usize = 2;
        self.pool.operands(self.all[index].record).rest.get(NAME_OPERANDS + field).copied().unwrap_or(0)
    }

    pub fn attribute_list(&self, function: usize) -> u64 {
        self.field(function, function::ATTRIBUTES)
    }

    fn in_text_order(&self) -> Vec<usize> {
        let of_kind = |kind| (0..self.all.len()).filter(move |&index| self.all[index].kind() == kind);
        TEXT_ORDER.into_iter().flat_map(of_kind).collect()
    }

    /// Hands out the bodies, which come in the order of their functions, and indexes the names.
    pub fn finish(&mut self, bodies: &[Extent], end: Position) -> Result<()> {
        let (mut bodies, mut unnamed) = (bodies.iter(), 0..);
        self.named.reserve(self.all.len());
        for index in self.in_text_order() {
            let is_declaration = self.field(index, function::IS_DECLARATION) != 0;
            let symbol = &mut self.all[index];
            if symbol.kind() == module::FUNCTION && !is_declaration {
                symbol.body = Some(*bodies.next().ok_or_else(|| malformed(end, "a function's body is missing"))?);
            }
            if symbol.name.is_empty() {
                symbol.number = unnamed.next().unwrap_or_default();
            } else if self.named.insert(symbol.name, index).is_some() {
                return Err(Error::new(
                    symbol.record.position,
                    format!("`@{}` is defined twice", to_text(symbol.name)),
                ));
            }
        }
        bodies.next().map_or(Ok(()), |body| Err(malformed(body.position(), "a body belongs to no function")))
    }
}

fn linkage(number: u64, place: Position) -> Result<Linkage> {
    Ok(match number {
        0 => Linkage::External,
        2 => Linkage::Appending,
        3 => Linkage::Internal,
        7 => Linkage::ExternWeak,
        8 => Linkage::Common,
        9 => Linkage::Private,
        12 => Linkage::AvailableExternally,
        16 => Linkage::Weak,
        17 => Linkage::WeakOdr,
        18 => Linkage::LinkOnce,
        19 => Linkage::LinkOnceOdr,
        _ => return Err(unknown(place, "linkage", number)),
    })
}

fn visibility(number: u64, place: Position) -> Result<Visibility> {
    let known = [Visibility::Default, Visibility::Hidden, Visibility::Protected].get(number as usize).copied();
    known.ok_or_else(|| unknown(place, "visibility", number))
}

impl Reader<'_> {
    pub(super) fn note_symbol(&mut self, record: &Record<'_>) -> Result<()> {
        let [start, length] = record.operands().array()?;
        let name = self.symbols.strings.get(start as usize..).and_then(|rest| rest.get(..length as usize));
        let name = name.ok_or_else(|| self.malformed("a name is not in the string table"))?;
        self.charge(name.len())?;
        let record = self.symbols.pool.keep(record);
        self.symbols.all.push(Symbol { name, number: 0, record, body: None, id: GlobalId::NONE, lowering: None });
        Ok(())
    }

    /// Reads the whole module.
    pub(super) fn define_all(&mut self) -> Result<Vec<Function>> {
        let mut functions = Vec::new();
        for index in self.symbols.in_text_order() {
            let symbol = self.symbols.all[index];
            if symbol.kind() == module::VARIABLE && is_list_of_retained(symbol.name) {
                self.ir.statement = symbol.record.position;
                let list = self.read_initializer(index)?;
                self.ir.retain_listed(&list);
            } else if !symbol.is_intrinsic() {
                let id = self.declare(index)?;
                if symbol.body.is_some() { functions.push(id) } else { _ = self.define(id)? }
            }
        }
        self.ir.bypass_aliases()?;
        functions.into_iter().filter_map(|id| self.define(id).transpose()).collect()
    }

    /// A symbol as an operand.
    pub(super) fn symbol_address(&mut self, index: usize) -> Result<Value> {
        let space = match self.symbols.all[index].kind() {
            module::VARIABLE => self.symbols.field(index, variable::QUALIFIERS) >> 2,
            module::ALIAS => self.symbols.field(index, alias::SPACE),
            _ => 0,
        };
        let (id, place) = (self.declare(index)?, self.ir.statement);
        self.ir.global_address(id, Type::pointer(address_space(space, place)?), place)
    }

    /// Gives the symbol a global that is yet to be described.
    pub(super) fn add_global(&mut self, index: usize) -> Result<GlobalId> {
        let Symbol { name, number, record, .. } = self.symbols.all[index];
        let name = if name.is_empty() { name_of_unnamed(number) } else { checked_name(name, record.position)? };
        self.symbols.declared.push(index);
        self.symbols.all[index].id = self.ir.add_global(name, record.position);
        Ok(self.symbols.all[index].id)
    }

    fn declare(&mut self, index: usize) -> Result<GlobalId> {
        if is_list_of_retained(self.symbols.all[index].name) {
            return Err(self.malformed("`llvm.used` is no symbol that can be referred to"));
        }
        let symbol = &self.symbols.all[index];
        if symbol.is_intrinsic() {
            return Err(self.ir.error(format!("`@{}` is an intrinsic, and can only be called", to_text(symbol.name))));
        } else if symbol.id != GlobalId::NONE {
            return Ok(symbol.id);
        }
        let id = self.add_global(index)?;
        let mention = std::mem::replace(&mut self.ir.statement, self.ir.globals[id].position);
        // A library outlives an error, and must give it again at the next mention.
        self.describe(index, id).inspect_err(|_| self.symbols.all[index].id = GlobalId::NONE)?;
        self.ir.statement = mention;
        Ok(id)
    }

    fn describe(&mut self, index: usize, id: GlobalId) -> Result<()> {
        let (kind, visibility_field) = match self.symbols.all[index].kind() {
            module::VARIABLE => (self.variable(index)?, variable::VISIBILITY),
            module::FUNCTION => (self.function(index, id)?, function::VISIBILITY),
            _ => (self.alias(index)?, alias::VISIBILITY),
        };
        let global = &mut self.ir.globals[id];
        global.linkage = linkage(self.symbols.field(index, LINKAGE), global.position)?;
        global.visibility = visibility(self.symbols.field(index, visibility_field), global.position)?;
        let is_possible = match global.linkage {
            Linkage::External => true,
            linkage => (linkage == Linkage::ExternWeak) == kind.is_declaration(),
        };
        if !is_possible {
            return Err(malformed(global.position, "a linkage does not suit whether its global is defined"));
        }
        global.kind = kind;
        Ok(())
    }

    /// Its initialiser, if it has one, stands as undefined until the variable is defined.
    fn variable(&mut self, index: usize) -> Result<GlobalKind> {
        use variable::*;
        let (ty, place) = (self.ty(self.symbols.field(index, TYPE))?, self.ir.statement);
        let field = |field| self.symbols.field(index, field);
        if field(THREAD_LOCAL) != 0 {
            return Err(self.unsupported("`thread_local`"));
        }
        let section = field(SECTION).checked_sub(1).map(|number| self.sections.get(number as usize));
        let variable = Variable {
            ty,
            space: address_space(field(QUALIFIERS) >> 2, place)?,
            align: match alignment(field(ALIGNMENT)) {
                DEFAULT_ALIGN => self.ir.globals.types.align(ty),
                align => align,
            },
            is_constant: field(QUALIFIERS) & 1 == 1,
            is_externally_initialized: field(EXTERNALLY_INITIALIZED) != 0,
            section: section
                .map(|it| it.cloned().ok_or_else(|| self.malformed("a section has no name")))
                .transpose()?,
            initializer: if field(INITIALIZER) == 0 { Initializer::External } else { Initializer::Undefined },
        };
        self.charge(variable.section.as_deref().map_or(0, str::len)).map(|()| GlobalKind::Variable(variable))
    }

    fn read_initializer(&mut self, index: usize) -> Result<Initializer> {
        let ty = self.ty(self.symbols.field(index, TYPE))?;
        let value = self.symbols.field(index, variable::INITIALIZER).checked_sub(1);
        value.map_or(Ok(Initializer::External), |value| self.initializer(value, ty))
    }

    fn function(&mut self, index: usize, id: GlobalId) -> Result<GlobalKind> {
        use function::*;
        let (list, place) = (self.symbols.attribute_list(index), self.ir.statement);
        for (field, name) in [(PROLOGUE, "`prologue`"), (PREFIX, "`prefix`"), (PERSONALITY, "`personality`")] {
            if self.symbols.field(index, field) != 0 {
                return Err(self.unsupported(name));
            }
        }
        if self.symbols.all[index].name.starts_with(b"llvm.") {
            return Err(self.ir.global_error(id, place, "is an intrinsic, and cannot be defined"));
        }
        let ty = self.function_type(self.symbols.field(index, TYPE))?;
        let mut signature = Signature {
            convention: convention_numbered(self.symbols.field(index, CONVENTION), place)?,
            result: self.param(list, 0, ty.result)?.0,
            params: Vec::with_capacity(ty.params.len()),
            is_variadic: ty.is_variadic,
        };
        for (slot, &param) in (1..).zip(&ty.params) {
            let param = self.ty(param)?;
            signature.params.push(self.param(list, slot, param)?.0);
        }
        self.ir.check_signature(id, &signature, place)?;
        let attributes = self.attributes.of_function(list).cloned().unwrap_or_default().into_attributes();
        let (signature, has_body) = (self.ir.intern_signature(signature), self.symbols.all[index].body.is_some());
        Ok(GlobalKind::Function(FunctionDecl { signature, attributes, has_body }))
    }

    /// The mention may be inside a body, which the aliasee's rows must stay out of.
    fn alias(&mut self, index: usize) -> Result<GlobalKind> {
        let (block, place) = (self.ir.block, self.ir.statement);
        let body = self.ir.take_function();
        let aliasee = self.nested(|reader| reader.constant(reader.symbols.field(index, alias::ALIASEE)));
        let alias = aliasee.and_then(|aliasee| self.ir.alias(aliasee, place));
        (self.ir.function, self.ir.block) = (body, block);
        alias
    }
}

impl Definitions for Reader<'_> {
    fn globals(&self) -> &Globals {
        &self.ir.globals
    }

    fn find(&mut self, name: &str) -> Result<Option<GlobalId>> {
        let index = self.symbols.named.get(name.as_bytes()).filter(|&&index| !self.symbols.all[index].is_intrinsic());
        index.copied().map(|index| self.declare(index)).transpose()
    }

    fn define(&mut self, id: GlobalId) -> Result<Option<Function>> {
        let index = self.symbols.declared[id.index()];
        self.ir.statement = self.ir.globals[id].position;
        if let Some(extent) = self.symbols.all[index].body {
            let body = self.body(id, self.symbols.attribute_list(index), extent);
            let (function, name) = (self.ir.take_function(), &self.ir.globals[id].name);
            let in_function = |error: Error| Error::new(error.position, format!("in `@{name}`: {error}"));
            return body.map(|()| Some(function)).map_err(in_function);
        }
        if self.ir.globals.variable(id).is_some() {
            let initializer = self.read_initializer(index)?;
            if let GlobalKind::Variable(variable) = &mut self.ir.globals[id].kind {
                variable.initializer = initializer;
            }
        }
        Ok(None)
    }
}
