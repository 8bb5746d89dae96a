//! Decides which definition each name stands for.

use comber_core::{Error, Global, GlobalId, GlobalKind, Globals, Linkage, Position, Result, Signature};

use super::{Import, Linker, Source};
use crate::llvm::symbols::follow_aliases;
use crate::llvm::type_names::describe_type;

/// A definition takes the place of any weaker one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Strength {
    Undefined,
    /// A copy of a definition that is elsewhere.
    Borrowed,
    Weak,
    Strong,
}

fn strength(global: &Global) -> Strength {
    match (&global.kind, global.linkage) {
        (GlobalKind::Removed, _) => Strength::Undefined,
        (kind, _) if kind.is_declaration() => Strength::Undefined,
        (_, Linkage::AvailableExternally) => Strength::Borrowed,
        (_, Linkage::External | Linkage::Appending | Linkage::Internal | Linkage::Private) => Strength::Strong,
        _ => Strength::Weak,
    }
}

impl Linker<'_> {
    /// What a global of the module stands for. Any definition that it needs is queued.
    pub(super) fn resolve(&mut self, id: GlobalId, place: Position) -> Result<GlobalId> {
        if let Some(&known) = self.resolved.get(&id) {
            return Ok(known);
        }
        let target = match self.stronger_definition(id, place)? {
            Some(source) => self.adopt(source, id, place)?,
            None => {
                self.define_control(id);
                id
            }
        };
        self.resolved.insert(id, target);
        Ok(target)
    }

    fn stronger_definition(&mut self, id: GlobalId, place: Position) -> Result<Option<Source>> {
        let global = &self.module.globals[id];
        let (mut best, mut best_strength) = (None, strength(global));
        for (index, library) in self.libraries.iter_mut().enumerate() {
            if best_strength == Strength::Strong {
                break;
            }
            let Some(id) = library.find(&global.name, place)? else { continue };
            let candidate = &library.globals()[id];
            if !candidate.linkage.is_local() && strength(candidate) > best_strength {
                (best, best_strength) = (Some(Source { library: index, id }), strength(candidate));
            }
        }
        Ok(best)
    }

    /// Makes the global `id` stand for a library's definition.
    fn adopt(&mut self, named: Source, id: GlobalId, place: Position) -> Result<GlobalId> {
        let (source, offset) = self.past_aliases(named, 0, place)?;
        if offset != 0 {
            return Err(self.conflict(
                named,
                id,
                place,
                "an alias into the middle of a global, which cannot be linked",
            ));
        }
        self.check_alike(source, id, place)?;
        let global = &mut self.module.globals[id];
        let is_exported = strength(global) != Strength::Undefined && !global.linkage.is_discardable();
        match self.imported.get(&source) {
            Some(&target) => {
                global.kind = if is_exported { GlobalKind::Alias { target, offset } } else { GlobalKind::Removed };
                Ok(target)
            }
            None => {
                self.queue(Import { source, id, place }, named.id, is_exported);
                Ok(id)
            }
        }
    }

    /// `named` is the definition or its alias. What the host may launch or write keeps that one's linkage, and all
    /// else is hidden.
    fn queue(&mut self, import: Import, named: GlobalId, is_exported: bool) {
        let globals = self.libraries[import.source.library].globals();
        let (definition, variable) = (&globals[named], globals.variable(import.source.id));
        let is_for_host = globals.is_kernel(import.source.id)
            || variable.is_some_and(|it| {
                it.is_externally_initialized || !it.is_constant && !definition.linkage.is_discardable()
            });
        let global = &mut self.module.globals[import.id];
        (global.linkage, global.visibility) = (definition.linkage, definition.visibility);
        if !is_exported && !is_for_host {
            self.hidden.push(import.id);
        }
        self.imported.insert(import.source, import.id);
        self.resolved.insert(import.id, import.id);
        if variable.is_some() { &mut self.pending_variables } else { &mut self.pending_functions }.push(import);
    }

    pub(super) fn past_aliases(&self, source: Source, offset: i64, place: Position) -> Result<(Source, i64)> {
        let followed = follow_aliases(self.libraries[source.library].globals(), source.id, offset);
        followed.map(|(id, offset)| (Source { id, ..source }, offset)).map_err(|error| Error::new(place, error.message))
    }

    /// The module's global for one that a library's definition mentions, which is no alias.
    pub(super) fn reference(&mut self, source: Source, place: Position) -> Result<GlobalId> {
        if let Some(&known) = self.references.get(&source) {
            return Ok(known);
        }
        let Global { name, linkage, .. } = &self.libraries[source.library].globals()[source.id];
        let (name, is_local) = (name.clone(), linkage.is_local());
        let id = if is_local {
            self.local_reference(source, &name, place)
        } else {
            self.public_reference(source, name, place)?
        };
        self.references.insert(source, id);
        Ok(id)
    }

    fn local_reference(&mut self, source: Source, name: &str, place: Position) -> GlobalId {
        if let Some(&known) = self.imported.get(&source) {
            return known;
        }
        let id = self.declare(source, self.unused_name(name), place);
        self.queue(Import { source, id, place }, source.id, false);
        id
    }

    fn public_reference(&mut self, source: Source, name: Box<str>, place: Position) -> Result<GlobalId> {
        let id = match self.names.get(&name).copied() {
            Some(id) if !self.module.globals[id].linkage.is_local() => id,
            Some(local) => {
                let new_name = self.unused_name(&name);
                self.names.insert(new_name.clone(), local);
                self.module.globals[local].name = new_name;
                self.declare(source, name, place)
            }
            None => self.declare(source, name, place),
        };
        let resolved = self.resolve(id, place)?;
        let (target, offset) = follow_aliases(&self.module.globals, resolved, 0)?;
        if offset != 0 {
            return Err(self.conflict(source, id, place, "a global of its own, not a place inside another"));
        }
        self.check_alike(source, target, place).map(|()| target)
    }

    fn unused_name(&self, name: &str) -> Box<str> {
        let numbered = (self.module.globals.symbols.len()..).map(|number| format!("{name}.{number}").into());
        let mut candidates = std::iter::once(name.into()).chain(numbered);
        candidates.find(|candidate| !self.names.contains_key(candidate)).unwrap_or_default()
    }

    /// Adds a global like the library's, as yet without a definition.
    fn declare(&mut self, source: Source, name: Box<str>, position: Position) -> GlobalId {
        let Global { linkage, visibility, .. } = self.libraries[source.library].globals()[source.id];
        let linkage = if linkage == Linkage::ExternWeak { linkage } else { Linkage::External };
        let kind = self.declaration(source);
        let global = Global { name: name.clone(), linkage, visibility, is_retained: false, position, kind };
        let id = self.module.globals.add(global);
        self.names.insert(name, id);
        id
    }

    fn check_alike(&mut self, source: Source, id: GlobalId, place: Position) -> Result<()> {
        let theirs = self.libraries[source.library].globals();
        let their_space = theirs.variable(source.id).map(|variable| variable.space);
        let their_signature = theirs.function(source.id).map(|function| function.signature);
        let their_signature = their_signature.map(|signature| self.signature(source.library, signature));
        let ours = &self.module.globals;
        let is_alike = match (their_signature, &ours[id].kind) {
            (Some(their), GlobalKind::Function(our)) => has_same_types(&ours[their], &ours[our.signature]),
            (None, GlobalKind::Variable(our)) => their_space == Some(our.space),
            _ => false,
        };
        let theirs = || describe(self.libraries[source.library].globals(), source.id);
        if is_alike { Ok(()) } else { Err(self.conflict(source, id, place, &theirs())) }
    }

    #[cold]
    fn conflict(&self, source: Source, id: GlobalId, place: Position, theirs: &str) -> Error {
        let (globals, library) = (&self.module.globals, self.libraries[source.library].name());
        let (name, ours) = (&globals[id].name, describe(globals, id));
        Error::new(place, format!("`@{name}` is {ours}, but in {library} it is {theirs}"))
    }
}

pub fn has_same_types(left: &Signature, right: &Signature) -> bool {
    (left.convention, left.is_variadic, left.result.ty) == (right.convention, right.is_variadic, right.result.ty)
        && left.params.iter().map(|param| param.ty).eq(right.params.iter().map(|param| param.ty))
}

fn describe(globals: &Globals, id: GlobalId) -> String {
    match &globals[id].kind {
        GlobalKind::Function(function) => {
            let (signature, show) = (&globals[function.signature], |ty| describe_type(&globals.types, ty));
            let params = signature.params.iter().map(|param| show(param.ty));
            let params: Vec<_> = params.chain(signature.is_variadic.then(|| "...".into())).collect();
            let kind = if globals.is_kernel(id) { "kernel" } else { "function" };
            format!("a {kind} `{} ({})`", show(signature.result.ty), params.join(", "))
        }
        GlobalKind::Variable(variable) => format!("a variable in address space {}", variable.space.0),
        _ => "an alias".into(),
    }
}
