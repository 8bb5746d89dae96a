//! The module's arrays and structs, and the memory layout of every type under the AMDGPU data layout.

use hashbrown::HashMap;

use crate::{Type, TypeKind};

/// Structs are told apart by their fields alone; names do not survive reading.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Aggregate {
    Array { element: Type, length: u64 },
    Struct { fields: Box<[Type]>, packed: bool },
}

#[derive(Clone, Debug)]
struct Entry {
    aggregate: Aggregate,
    size: u64,
    align: u32,
    field_offsets: Box<[u64]>,
}

/// Filled while a module is read, and frozen from then on.
#[derive(Clone, Debug, Default)]
pub struct TypeTable {
    entries: Vec<Entry>,
    interned: HashMap<Aggregate, Type>,
}

impl TypeTable {
    pub fn intern(&mut self, aggregate: Aggregate) -> Type {
        if let Some(&known) = self.interned.get(&aggregate) {
            return known;
        }
        let ty = Type::aggregate(self.entries.len());
        self.entries.push(self.lay_out(aggregate.clone()));
        self.interned.insert(aggregate, ty);
        ty
    }

    /// Sizes saturate, so an absurd type is refused by whatever must hold it, and never wraps.
    fn lay_out(&self, aggregate: Aggregate) -> Entry {
        let round_up = |size: u64, align: u32| size.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX);
        let (mut size, mut align, mut offsets) = (0, 1, Vec::new());
        match &aggregate {
            Aggregate::Array { element, length } => {
                (size, align) = (self.size(*element).saturating_mul(*length), self.align(*element));
            }
            Aggregate::Struct { fields, packed } => {
                for &field in fields {
                    let field_align = if *packed { 1 } else { self.align(field) };
                    size = round_up(size, field_align);
                    offsets.push(size);
                    size = size.saturating_add(self.size(field));
                    align = align.max(field_align);
                }
            }
        }
        Entry { aggregate, size: round_up(size, align), align, field_offsets: offsets.into() }
    }

    pub fn aggregate(&self, ty: Type) -> Option<&Aggregate> {
        ty.is_aggregate().then(|| &self.entries[ty.aggregate_index()].aggregate)
    }

    /// The distance between neighbours in an array of `ty`.
    pub fn size(&self, ty: Type) -> u64 {
        match ty.kind() {
            TypeKind::Aggregate => self.entries[ty.aggregate_index()].size,
            _ => ty.bytes().next_multiple_of(self.align(ty)).into(),
        }
    }

    /// The bytes that a store of `ty` may write.
    pub fn store_size(&self, ty: Type) -> u64 {
        if ty.is_aggregate() { self.size(ty) } else { ty.bytes().into() }
    }

    pub fn align(&self, ty: Type) -> u32 {
        match ty.kind() {
            TypeKind::Aggregate => self.entries[ty.aggregate_index()].align,
            TypeKind::Int if !ty.is_vector() => ty.bytes().next_power_of_two().min(8),
            _ => ty.bytes().next_power_of_two(),
        }
    }

    /// How many members an array or struct has; zero for any other type.
    pub fn member_count(&self, ty: Type) -> u64 {
        match self.aggregate(ty) {
            Some(Aggregate::Array { length, .. }) => *length,
            Some(Aggregate::Struct { fields, .. }) => fields.len() as u64,
            None => 0,
        }
    }

    /// The type and byte offset of a member of an array or struct.
    pub fn member(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        match self.aggregate(ty)? {
            Aggregate::Array { element, length } => {
                (index < *length).then(|| (*element, self.size(*element).saturating_mul(index)))
            }
            Aggregate::Struct { fields, .. } => {
                let index = usize::try_from(index).ok()?;
                Some((*fields.get(index)?, self.entries[ty.aggregate_index()].field_offsets[index]))
            }
        }
    }
}
