//! The module's names, and the definitions of variables and aliases.
//!
//! A global gets its id when it is first mentioned, and is [`GlobalKind::Removed`] until it is defined.

use comber_core::{AddressSpace, Error, Flags, Global, GlobalId, GlobalKind, Initializer, Linkage, Opcode};
use comber_core::{Position, Result, Type, Value, Variable, Visibility};

use super::initializers::Evaluated;
use super::intrinsic_names::Lowering;
use super::{MAX_NESTING, Name, Reader};
use crate::llvm_text::keywords::{LINKAGES, VISIBILITIES};

#[derive(Clone, Copy)]
pub enum Symbol {
    Global(GlobalId),
    Intrinsic(Lowering),
}

/// What may stand before any definition.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub linkage: Option<Linkage>,
    pub visibility: Visibility,
}

impl<'a> Reader<'a> {
    pub(super) fn qualifiers(&mut self) -> Result<Qualifiers> {
        let mut qualifiers = Qualifiers { linkage: self.text.eat_keyword(LINKAGES), ..Qualifiers::default() };
        loop {
            match self.text.peek_word() {
                b"dso_local"
                | b"dso_preemptable"
                | b"dllimport"
                | b"dllexport"
                | b"unnamed_addr"
                | b"local_unnamed_addr" => _ = self.text.word(),
                b"thread_local" => return Err(self.text.error("`thread_local` is not supported")),
                _ => match self.text.eat_keyword(VISIBILITIES) {
                    Some(visibility) => qualifiers.visibility = visibility,
                    None => return Ok(qualifiers),
                },
            }
        }
    }

    /// The global of a name, which this mention at `position` may be the first of.
    pub(super) fn global_named(&mut self, name: Name<'a>, position: Position) -> Result<GlobalId> {
        match self.symbols.get(&name) {
            Some(&Symbol::Global(id)) => return Ok(id),
            Some(Symbol::Intrinsic(_)) => {
                return Err(self.name_error(position, "is an intrinsic, and can only be called"));
            }
            None => {}
        }
        let text = match name {
            Name::Number(number) => format!("__unnamed_{}", number + 1).into(),
            Name::Text(bytes) => match str::from_utf8(bytes) {
                Ok(text) if !text.is_empty() && !text.contains('\0') => text.into(),
                _ => return Err(Error::new(position, "a symbol's name must be UTF-8, not empty and without NUL")),
            },
        };
        let (linkage, visibility) = Default::default();
        let global =
            Global { name: text, linkage, visibility, is_retained: false, position, kind: GlobalKind::Removed };
        let id = self.globals.add(global);
        self.symbols.insert(name, Symbol::Global(id));
        Ok(id)
    }

    pub(super) fn define_global(
        &mut self,
        id: GlobalId,
        place: Position,
        qualifiers: Qualifiers,
        kind: GlobalKind,
    ) -> Result<()> {
        if !matches!(self.globals[id].kind, GlobalKind::Removed) {
            return Err(self.name_error(place, "is defined twice"));
        }
        let global = &mut self.globals[id];
        (global.kind, global.position) = (kind, place);
        (global.linkage, global.visibility) = (qualifiers.linkage.unwrap_or_default(), qualifiers.visibility);
        Ok(())
    }

    pub(super) fn global_definition(&mut self) -> Result<()> {
        let name = self.name()?;
        self.text.expect(b'=')?;
        let qualifiers = self.qualifiers()?;
        if let Name::Text(b"llvm.used" | b"llvm.compiler.used") = name {
            return self.retain_listed_globals(qualifiers);
        }
        let id = self.global_named(name, self.statement)?;
        let kind = match self.text.eat_word("alias") {
            true => self.alias()?,
            false => GlobalKind::Variable(self.variable(qualifiers)?),
        };
        self.define_global(id, self.statement, qualifiers, kind)
    }

    fn retain_listed_globals(&mut self, qualifiers: Qualifiers) -> Result<()> {
        if let Initializer::Data { relocations, .. } = self.variable(qualifiers)?.initializer {
            relocations.iter().for_each(|relocation| self.globals[relocation.target].is_retained = true);
        }
        Ok(())
    }

    fn variable(&mut self, qualifiers: Qualifiers) -> Result<Variable> {
        let space = self.address_space()?;
        let is_externally_initialized = self.text.eat_word("externally_initialized");
        if self.text.peek_word() == b"ifunc" {
            return Err(self.text.error("`ifunc` is not supported"));
        }
        let is_constant = self.text.eat_keyword(&[(false, "global"), (true, "constant")]);
        let is_constant = is_constant.ok_or_else(|| self.text.expected("`global`, `constant` or `alias`"))?;
        let ty = self.ty()?;
        let initializer = match qualifiers.linkage {
            Some(Linkage::External | Linkage::ExternWeak) => Initializer::External,
            _ => self.initializer(ty)?,
        };
        let align = self.globals.types.align(ty);
        let mut variable =
            Variable { ty, space, align, is_constant, is_externally_initialized, section: None, initializer };
        while self.text.eat(b',') {
            if self.text.eat_word("align") {
                variable.align = self.alignment()?;
            } else if self.text.eat_word("section") {
                variable.section = Some(self.text.text()?);
            } else {
                self.skip_global_property()?;
            }
        }
        if matches!(self.text.peek(), b'#' | b'"') {
            self.function_attributes(false)?;
        }
        Ok(variable)
    }

    fn skip_global_property(&mut self) -> Result<()> {
        if self.text.peek() == b'!' {
            return self.attachment().map(drop);
        }
        if self.text.word().is_empty() {
            return Err(self.text.expected("`align`, `section` or metadata"));
        }
        match self.text.peek() {
            b'(' => self.text.skip_group(),
            b'"' => self.text.string().map(drop),
            _ => Ok(()),
        }
    }

    fn alias(&mut self) -> Result<GlobalKind> {
        self.type_or_void()?;
        if self.text.peek() == b'(' {
            self.text.skip_group()?;
        }
        self.text.expect(b',')?;
        let start = self.text;
        let aliasee = match self.text.peek_word() {
            b"bitcast" | b"getelementptr" | b"addrspacecast" | b"inttoptr" => self.constant_expression()?,
            _ => self.operand()?.0,
        };
        while self.text.eat(b',') {
            self.skip_global_property()?;
        }
        match self.evaluate(aliasee) {
            Some(Evaluated { base: Some(target), offset }) => Ok(GlobalKind::Alias { target, offset }),
            _ => Err(start.error("an alias must name a place in a global")),
        }
    }

    /// Checks that all that was mentioned is defined, and makes aliases and initialisers refer past aliases.
    pub(super) fn finish_symbols(&mut self) -> Result<()> {
        if let Some(global) = self.globals.symbols.iter().find(|global| matches!(global.kind, GlobalKind::Removed)) {
            return Err(self.name_error(global.position, "is not defined"));
        }
        for id in self.globals.ids() {
            match self.globals[id].kind {
                GlobalKind::Alias { .. } => {
                    let (target, offset) = self.follow_aliases(id, 0)?;
                    self.globals[target].is_retained |= self.globals[id].is_retained;
                    self.globals[id].kind = GlobalKind::Alias { target, offset };
                }
                GlobalKind::Variable(_) => self.relocate_past_aliases(id)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn relocate_past_aliases(&mut self, id: GlobalId) -> Result<()> {
        let mut kind = std::mem::replace(&mut self.globals[id].kind, GlobalKind::Removed);
        if let GlobalKind::Variable(Variable { initializer: Initializer::Data { relocations, .. }, .. }) = &mut kind {
            for relocation in relocations {
                (relocation.target, relocation.addend) = self.follow_aliases(relocation.target, relocation.addend)?;
            }
        }
        self.globals[id].kind = kind;
        Ok(())
    }

    fn follow_aliases(&self, mut id: GlobalId, mut total: i64) -> Result<(GlobalId, i64)> {
        for _ in 0..MAX_NESTING {
            let GlobalKind::Alias { target, offset } = self.globals[id].kind else { return Ok((id, total)) };
            (id, total) = (target, total.wrapping_add(offset));
        }
        Err(self
            .name_error(self.globals[id].position, &format!("is in a cycle, or a chain of over {MAX_NESTING} aliases")))
    }

    /// An `@name` as an operand of type `ty`.
    pub(super) fn global_address(&mut self, ty: Type) -> Result<Value> {
        let start = self.text.position();
        let name = self.name()?;
        let id = self.global_named(name, start)?;
        if !ty.is_pointer() || ty.is_vector() {
            return Err(self.name_error(start, &format!("is a pointer, not {}", self.show(ty))));
        }
        if self.function.id == GlobalId::NONE {
            return Ok(self.function.make_global_address(ty, id));
        }
        let (target, offset) = self.follow_aliases(id, 0)?;
        let own_ty = Type::pointer(match &self.globals[target].kind {
            GlobalKind::Variable(variable) => variable.space,
            GlobalKind::Removed => return Err(self.name_error(start, "is not defined")),
            _ => AddressSpace::FLAT,
        });
        let base = self.function.make_global_address(own_ty, target);
        let address = self.offset_address(base, offset, Flags::empty());
        match own_ty == ty {
            true => Ok(address),
            false if target != id => Ok(self.emit(Opcode::AddrSpaceCast, ty, &[address], 0, Flags::empty())),
            false => Err(self.name_error(start, &format!("has type {own_ty}, not {ty}"))),
        }
    }
}
