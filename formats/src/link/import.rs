//! Copies a library's definitions into the module, renumbering the types, signatures and globals in them.

use comber_core::Variable;
use comber_core::{Aggregate, FunctionDecl, GlobalId, GlobalKind, Initializer, Opcode, Result, SignatureId, Type};

use super::{Import, Linker, Source};

impl Linker<'_> {
    /// Recurses only as deep as types nest, which readers bound.
    fn ty(&mut self, library: usize, ty: Type) -> Type {
        if !ty.is_aggregate() {
            return ty;
        } else if let Some(&known) = self.types.get(&(library, ty)) {
            return known;
        }
        let Some(mut aggregate) = self.libraries[library].globals().types.aggregate(ty).cloned() else { return ty };
        match &mut aggregate {
            Aggregate::Array { element, .. } => *element = self.ty(library, *element),
            Aggregate::Struct { fields, .. } => fields.iter_mut().for_each(|field| *field = self.ty(library, *field)),
        }
        let own = self.module.globals.types.intern(aggregate);
        self.types.insert((library, ty), own);
        own
    }

    pub(super) fn signature(&mut self, library: usize, id: SignatureId) -> SignatureId {
        if let Some(&known) = self.signatures.get(&(library, id)) {
            return known;
        }
        let mut signature = self.libraries[library].globals()[id].clone();
        for param in signature.params.iter_mut().chain([&mut signature.result]) {
            (param.ty, param.pointee) = (self.ty(library, param.ty), self.ty(library, param.pointee));
        }
        let own = self.module.globals.add_signature(signature);
        self.signatures.insert((library, id), own);
        own
    }

    /// A library's function or variable, without its body or initialiser.
    pub(super) fn declaration(&mut self, Source { library, id }: Source) -> GlobalKind {
        match &self.libraries[library].globals()[id].kind {
            GlobalKind::Function(function) => {
                let (signature, mut attributes) = (function.signature, function.attributes.clone());
                // The module alone chooses the chip and its modes.
                let is_target = |(key, _): &(Box<str>, _)| matches!(&**key, "target-cpu" | "target-features");
                if attributes.target.iter().any(is_target) {
                    attributes.target = attributes.target.iter().filter(|pair| !is_target(pair)).cloned().collect();
                }
                attributes.vector_type_hint = attributes.vector_type_hint.filter(|(ty, _)| !ty.is_aggregate());
                let signature = self.signature(library, signature);
                GlobalKind::Function(FunctionDecl { signature, attributes, has_body: false })
            }
            GlobalKind::Variable(variable) => {
                let variable =
                    Variable { section: variable.section.clone(), initializer: Initializer::External, ..*variable };
                GlobalKind::Variable(Variable { ty: self.ty(library, variable.ty), ..variable })
            }
            GlobalKind::Alias { .. } | GlobalKind::Removed => GlobalKind::Removed,
        }
    }

    pub(super) fn import_variables(&mut self) -> Result<()> {
        while let Some(Import { source, id, place }) = self.pending_variables.pop() {
            let library = &mut self.libraries[source.library];
            library.define(source.id, place)?;
            let Some(mut initializer) = library.globals().variable(source.id).map(|it| it.initializer.clone()) else {
                continue;
            };
            if let Initializer::Data { relocations, .. } = &mut initializer {
                for relocation in relocations {
                    let (target, addend) =
                        self.past_aliases(Source { id: relocation.target, ..source }, relocation.addend, place)?;
                    (relocation.target, relocation.addend) = (self.reference(target, place)?, addend);
                }
            }
            if let GlobalKind::Variable(variable) = self.declaration(source) {
                self.module.globals[id].kind = GlobalKind::Variable(Variable { initializer, ..variable });
            }
        }
        Ok(())
    }

    pub(super) fn import_function(&mut self, Import { source, id, place }: Import) -> Result<()> {
        let library = source.library;
        let Some(mut function) = self.libraries[library].define(source.id, place)? else { return Ok(()) };
        self.settle_controls(&mut function, library, place)?;
        for value in function.values() {
            function.set_position(value, place);
            if let Some(id) = function.global(value) {
                self.reference(Source { library, id }, place)?;
            }
        }
        function.id = id;
        function.rebind(|opcode, ty, imm| (self.ty(library, ty), self.immediate(library, opcode, imm)));
        if let GlobalKind::Function(declaration) = self.declaration(source) {
            self.module.globals[id].kind = GlobalKind::Function(FunctionDecl { has_body: true, ..declaration });
            self.module.functions.push(function);
        }
        Ok(())
    }

    fn immediate(&mut self, library: usize, opcode: Opcode, imm: u32) -> u32 {
        match opcode {
            Opcode::GlobalAddress => self.references[&Source { library, id: GlobalId(imm) }].0,
            Opcode::Call => self.signature(library, SignatureId(imm)).0,
            Opcode::InlineAsm => {
                let statements = &mut self.module.globals.inline_asm;
                statements.push(self.libraries[library].globals().inline_asm[imm as usize].clone());
                statements.len() as u32 - 1
            }
            _ => imm,
        }
    }
}
