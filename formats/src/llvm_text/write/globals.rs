//! Variables, aliases and functions.

use comber_core::{AddressSpace, Aggregate, Block, Function, FunctionDecl, GlobalId, GlobalKind, Initializer, Linkage};
use comber_core::{Relocation, Type, Variable, Visibility};

use super::attributes::convention;
use super::constants::scalar;
use super::names::{LocalNames, printed_blocks, quote};
use super::{Body, Writer, join};
use crate::llvm::keywords::{LINKAGES, VISIBILITIES, spelling};

/// An initialiser, with its relocations in the order of their offsets.
struct Image<'a> {
    bytes: &'a [u8],
    relocations: Vec<Relocation>,
}

impl Image<'_> {
    /// The 32-bit words of the `width` bits at a bit offset.
    fn words(&self, offset: u64, width: u32) -> Vec<u32> {
        let mut words = vec![0; width.div_ceil(32) as usize];
        for bit in 0..u64::from(width) {
            let is_set =
                self.bytes.get(((offset + bit) / 8) as usize).is_some_and(|byte| byte >> ((offset + bit) % 8) & 1 == 1);
            words[(bit / 32) as usize] |= u32::from(is_set) << (bit % 32);
        }
        words
    }

    fn relocation_within(&self, start: u64, length: u64) -> Option<Relocation> {
        let first = self.relocations.get(self.relocations.partition_point(|it| it.offset < start))?;
        (first.offset - start < length).then_some(*first)
    }
}

impl Writer<'_> {
    /// The linkage and visibility, each followed by a space.
    fn qualifiers(&self, id: GlobalId, spells_external: bool) -> String {
        let global = &self.globals[id];
        let has_linkage = global.linkage != Linkage::External || spells_external;
        let has_visibility = global.visibility != Visibility::Default && !global.linkage.is_local();
        let linkage = has_linkage.then(|| spelling(LINKAGES, global.linkage));
        let visibility = has_visibility.then(|| spelling(VISIBILITIES, global.visibility));
        linkage.into_iter().chain(visibility).flat_map(|word| [word, " "]).collect()
    }

    fn address_type(&self, id: GlobalId) -> Type {
        match self.globals[id].kind {
            GlobalKind::Alias { target, .. } => self.address_type(target),
            _ => Type::pointer(self.globals.variable(id).map_or(AddressSpace::FLAT, |variable| variable.space)),
        }
    }

    /// The constant of type `ty` that holds a global's address plus an offset.
    fn address(&self, target: GlobalId, offset: i64, ty: Type) -> String {
        let (mut text, mut own_ty) = (self.global_name(target), self.address_type(target));
        if offset != 0 {
            text = format!("getelementptr (i8, {own_ty} {text}, {} {offset})", own_ty.address_space().index_type());
        }
        let pointer_ty = match ty.is_pointer() {
            true => ty,
            false if ty.bits() > own_ty.bits() => Type::pointer(AddressSpace::FLAT),
            false => own_ty,
        };
        if pointer_ty != own_ty {
            text = format!("addrspacecast ({own_ty} {text} to {pointer_ty})");
            own_ty = pointer_ty;
        }
        if ty.is_pointer() { text } else { format!("ptrtoint ({own_ty} {text} to {ty})") }
    }

    pub(super) fn variable_or_alias(&mut self, id: GlobalId) {
        match &self.globals[id].kind {
            GlobalKind::Variable(variable) => self.variable(id, variable),
            &GlobalKind::Alias { target, offset } => {
                let ty = self.address_type(target);
                let pointee = if self.globals.function(target).is_some() { "void ()" } else { "i8" };
                let typed = if offset == 0 { format!("{ty} ") } else { String::new() };
                let (name, qualifiers) = (self.global_name(id), self.qualifiers(id, false));
                put!(self, "{name} = {qualifiers}alias {pointee}, {typed}{}\n", self.address(target, offset, ty));
            }
            _ => {}
        }
    }

    fn variable(&mut self, id: GlobalId, variable: &Variable) {
        put!(self, "{} = {}", self.global_name(id), self.qualifiers(id, variable.initializer == Initializer::External));
        if variable.space != AddressSpace::FLAT {
            put!(self, "addrspace({}) ", variable.space.0);
        }
        if variable.is_externally_initialized {
            put!(self, "externally_initialized ");
        }
        put!(self, "{} {}", if variable.is_constant { "constant" } else { "global" }, self.ty(variable.ty));
        match &variable.initializer {
            Initializer::External => {}
            Initializer::Undefined => put!(self, " undef"),
            Initializer::Zero => put!(self, " zeroinitializer"),
            Initializer::Data { bytes, relocations } => {
                let mut image = Image { bytes, relocations: relocations.clone() };
                image.relocations.sort_by_key(|relocation| relocation.offset);
                put!(self, " {}", self.image_constant(&image, variable.ty, 0));
            }
        }
        if let Some(section) = &variable.section {
            put!(self, ", section {}", quote(section.as_bytes()));
        }
        put!(self, ", align {}\n", variable.align);
    }

    /// The `ty` that lies `offset` bits into the image.
    fn image_constant(&mut self, image: &Image<'_>, ty: Type, offset: u64) -> String {
        let types = &self.globals.types;
        let (start, size) = (offset / 8, types.store_size(ty));
        let relocation = image.relocation_within(start, size);
        if !ty.is_vector() && !ty.is_aggregate() {
            return match relocation {
                Some(relocation) => self.address(relocation.target, relocation.addend, ty),
                None => scalar(ty, &image.words(offset, ty.bits())),
            };
        }
        let bytes = &image.bytes[start as usize..][..size as usize];
        if relocation.is_none() && bytes.iter().all(|&byte| byte == 0) {
            return "zeroinitializer".into();
        }
        if let Some(Aggregate::Array { element: Type::I8, .. }) = types.aggregate(ty) {
            return format!("c{}", quote(bytes));
        }
        let count = if ty.is_vector() { ty.lanes().into() } else { types.member_count(ty) };
        let members = (0..count).map(|index| {
            let lane = (ty.element(), index * u64::from(ty.element_bits()));
            let (member, inner) = types.member(ty, index).map_or(lane, |(member, bytes)| (member, bytes * 8));
            format!("{} {}", self.ty(member), self.image_constant(image, member, offset + inner))
        });
        let members = members.collect();
        self.member_list(ty, members)
    }

    pub(super) fn retained_globals(&mut self, order: &[GlobalId]) {
        let flat = Type::pointer(AddressSpace::FLAT);
        let is_retained =
            |&&id: &&GlobalId| self.globals[id].is_retained && !matches!(self.globals[id].kind, GlobalKind::Removed);
        let members: Vec<_> =
            order.iter().filter(is_retained).map(|&id| format!("ptr {}", self.address(id, 0, flat))).collect();
        if let count @ 1.. = members.len() {
            put!(
                self,
                "@llvm.used = appending addrspace(1) global [{count} x ptr] [{}], section \"llvm.metadata\"\n",
                join(members)
            );
        }
    }

    pub(super) fn function(&mut self, id: GlobalId, declaration: &FunctionDecl, function: Option<&Function>) {
        let signature = &self.globals[declaration.signature];
        let body = function.map(|function| Body { function, names: LocalNames::new(self.globals, function) });
        let mut params: Vec<_> = signature.params.iter().map(|param| self.param(param)).collect();
        if let Some(body) = &body {
            for (text, param) in params.iter_mut().zip(body.function.params()) {
                text.extend(super::attributes::range(body.function, param).map(|range| format!(" {range}")));
                text.push_str(&format!(" %{}", body.names.value(param)));
            }
        }
        params.extend(signature.is_variadic.then(|| "...".into()));
        let keyword = if body.is_some() { "define" } else { "declare" };
        put!(self, "\n{keyword} {}{}", self.qualifiers(id, false), convention(signature.convention));
        put!(self, "{} {}({})", self.result(&signature.result), self.global_name(id), join(params));
        put!(self, "{}", self.function_attributes(&declaration.attributes));
        if let Some(body) = &body {
            self.function_metadata(body, &declaration.attributes);
            self.blocks(body);
        }
        self.out.push('\n');
    }

    fn blocks(&mut self, body: &Body<'_>) {
        put!(self, " {{\n");
        for block in printed_blocks(body.function) {
            match block {
                Block::ENTRY if !body.function.names.blocks.contains_key(&block) => {}
                Block::ENTRY => put!(self, "{}:\n", body.names.block(block)),
                _ => put!(self, "\n{}:\n", body.names.block(block)),
            }
            body.function.instructions(block).for_each(|inst| self.instruction(body, inst));
            if body.function.terminator(block).is_none() {
                put!(self, "  unreachable\n");
            }
        }
        self.out.push('}');
    }
}
