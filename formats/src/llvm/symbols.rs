//! A module's globals: their names, their addresses, and the aliases that lead to them.

use comber_core::{AddressSpace, CallingConvention, Error, Flags, Global, GlobalId, GlobalKind, Initializer, Opcode};
use comber_core::{Globals, Position, Result, Signature, Type, Value, Variable};

use super::initializers::Evaluated;
use super::{Emitter, MAX_NESTING, to_text};

/// Whether a variable is only a list of globals that must stay.
pub fn is_list_of_retained(name: &[u8]) -> bool {
    matches!(name, b"llvm.used" | b"llvm.compiler.used")
}

/// The name that LLVM gives in an object to what is `@number` in the text.
pub fn name_of_unnamed(number: u32) -> Box<str> {
    format!("__unnamed_{}", u64::from(number) + 1).into()
}

pub fn checked_name(bytes: &[u8], place: Position) -> Result<Box<str>> {
    match str::from_utf8(bytes) {
        Ok(text) if !text.is_empty() && !text.contains('\0') => Ok(text.into()),
        _ => Err(Error::new(place, "a symbol's name must be UTF-8, not empty and without NUL")),
    }
}

/// The global and offset that lie `total` bytes into `id`.
pub fn follow_aliases(globals: &Globals, mut id: GlobalId, mut total: i64) -> Result<(GlobalId, i64)> {
    for _ in 0..MAX_NESTING {
        let GlobalKind::Alias { target, offset } = globals[id].kind else { return Ok((id, total)) };
        (id, total) = (target, total.wrapping_add(offset));
    }
    let Global { name, position, .. } = &globals[id];
    Err(Error::new(*position, format!("`@{name}` is in a cycle, or a chain of over {MAX_NESTING} aliases")))
}

impl Emitter {
    pub fn set_triple(&mut self, triple: &[u8], place: Position) -> Result<()> {
        if matches!(triple, b"" | b"unknown-unknown-unknown") {
            return Ok(());
        }
        let triple = to_text(triple);
        if !triple.starts_with("amdgcn") {
            let advice = "have the front end target amdgcn-amd-amdhsa";
            return Err(Error::new(place, format!("this module is for `{triple}`, not for an AMD GPU; {advice}")));
        }
        self.globals.triple = Some(triple);
        Ok(())
    }

    /// A global that is [`GlobalKind::Removed`] until it is defined.
    pub fn add_global(&mut self, name: Box<str>, position: Position) -> GlobalId {
        let (linkage, visibility) = Default::default();
        self.globals.add(Global { name, linkage, visibility, is_retained: false, position, kind: GlobalKind::Removed })
    }

    /// The address of the external variable of this name, which is declared here if the module lacks it.
    pub fn driver_symbol(&mut self, name: &[u8], place: Position) -> Result<Value> {
        let name = checked_name(name, place)?;
        if self.by_name.is_empty() {
            self.by_name.extend(self.globals.ids().map(|id| (self.globals[id].name.clone(), id)));
        }
        let id = *self.by_name.entry(name).or_insert_with_key(|name| self.globals.add_driver_symbol(name));
        match self.globals.variable(id).filter(|variable| variable.initializer == Initializer::External) {
            Some(variable) => Ok(self.function.make_global_address(Type::pointer(variable.space), id)),
            None => Err(self.global_error(id, place, "is no external variable, so a driver cannot give it a value")),
        }
    }

    #[cold]
    pub fn global_error(&self, id: GlobalId, place: Position, problem: &str) -> Error {
        Error::new(place, format!("`@{}` {problem}", self.globals[id].name))
    }

    pub fn check_signature(&self, id: GlobalId, signature: &Signature, place: Position) -> Result<()> {
        let is_kernel = signature.convention == CallingConvention::Kernel;
        if is_kernel && (signature.result.ty != Type::VOID || signature.is_variadic) {
            return Err(self.global_error(id, place, "is a kernel, so it must return void and cannot be variadic"));
        }
        Ok(())
    }

    /// Retains the globals in the initialiser of `llvm.used`.
    pub fn retain_listed(&mut self, list: &Initializer) {
        if let Initializer::Data { relocations, .. } = list {
            relocations.iter().for_each(|relocation| self.globals[relocation.target].is_retained = true);
        }
    }

    /// The alias of a constant expression.
    pub fn alias(&self, aliasee: Value, place: Position) -> Result<GlobalKind> {
        match self.evaluate(aliasee) {
            Some(Evaluated { base: Some(target), offset }) => Ok(GlobalKind::Alias { target, offset }),
            _ => Err(Error::new(place, "an alias must name a place in a global")),
        }
    }

    /// Makes aliases and initialisers refer past aliases.
    pub fn bypass_aliases(&mut self) -> Result<()> {
        for id in self.globals.ids() {
            match self.globals[id].kind {
                GlobalKind::Alias { .. } => {
                    let (target, offset) = follow_aliases(&self.globals, id, 0)?;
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
                (relocation.target, relocation.addend) =
                    follow_aliases(&self.globals, relocation.target, relocation.addend)?;
            }
        }
        self.globals[id].kind = kind;
        Ok(())
    }

    /// The address of a global as an operand of the pointer type `ty`.
    pub fn global_address(&mut self, id: GlobalId, ty: Type, place: Position) -> Result<Value> {
        // Outside a body, the global may be yet to be defined.
        if self.function.id == GlobalId::NONE {
            return Ok(self.function.make_global_address(ty, id));
        }
        let (target, offset) = follow_aliases(&self.globals, id, 0)?;
        let own_ty = Type::pointer(match &self.globals[target].kind {
            GlobalKind::Variable(variable) => variable.space,
            GlobalKind::Removed => return Err(self.global_error(id, place, "is not defined")),
            _ => AddressSpace::FLAT,
        });
        let base = self.function.make_global_address(own_ty, target);
        let address = self.offset_address(base, offset, Flags::empty());
        match own_ty == ty {
            true => Ok(address),
            false if target != id => Ok(self.emit(Opcode::AddrSpaceCast, ty, &[address], 0, Flags::empty())),
            false => Err(self.global_error(id, place, &format!("has type {own_ty}, not {ty}"))),
        }
    }
}
