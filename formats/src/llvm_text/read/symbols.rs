//! The module's names, and the definitions of variables and aliases.
//!
//! A global gets its id when it is first mentioned, and is [`GlobalKind::Removed`] until it is defined.

use comber_core::{GlobalId, GlobalKind, Initializer, Linkage, Position, Result, Type, Value, Variable, Visibility};

use super::{Name, Reader};
use crate::llvm::intrinsic_names::Lowering;
use crate::llvm::keywords::{LINKAGES, VISIBILITIES};
use crate::llvm::symbols::{checked_name, is_list_of_retained, name_of_unnamed};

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
            Name::Number(number) => name_of_unnamed(number),
            Name::Text(bytes) => checked_name(bytes, position)?,
        };
        let id = self.ir.add_global(text, position);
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
        if !matches!(self.ir.globals[id].kind, GlobalKind::Removed) {
            return Err(self.name_error(place, "is defined twice"));
        }
        let global = &mut self.ir.globals[id];
        (global.kind, global.position) = (kind, place);
        (global.linkage, global.visibility) = (qualifiers.linkage.unwrap_or_default(), qualifiers.visibility);
        Ok(())
    }

    pub(super) fn global_definition(&mut self) -> Result<()> {
        let name = self.name()?;
        self.text.expect(b'=')?;
        let qualifiers = self.qualifiers()?;
        if matches!(name, Name::Text(text) if is_list_of_retained(text)) {
            return self.variable(qualifiers).map(|list| self.ir.retain_listed(&list.initializer));
        }
        let id = self.global_named(name, self.ir.statement)?;
        let kind = match self.text.eat_word("alias") {
            true => self.alias()?,
            false => GlobalKind::Variable(self.variable(qualifiers)?),
        };
        self.define_global(id, self.ir.statement, qualifiers, kind)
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
        let align = self.ir.globals.types.align(ty);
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
        self.ir.alias(aliasee, start.position())
    }

    /// Checks that all that was mentioned is defined, and makes aliases and initialisers refer past aliases.
    pub(super) fn finish_symbols(&mut self) -> Result<()> {
        if let Some(global) = self.ir.globals.symbols.iter().find(|global| matches!(global.kind, GlobalKind::Removed)) {
            return Err(self.name_error(global.position, "is not defined"));
        }
        self.ir.bypass_aliases()
    }

    /// An `@name` as an operand of type `ty`.
    pub(super) fn global_address(&mut self, ty: Type) -> Result<Value> {
        let start = self.text.position();
        let name = self.name()?;
        let id = self.global_named(name, start)?;
        if !ty.is_pointer() || ty.is_vector() {
            return Err(self.name_error(start, &format!("is a pointer, not {}", self.ir.show(ty))));
        }
        self.ir.global_address(id, ty, start)
    }
}
