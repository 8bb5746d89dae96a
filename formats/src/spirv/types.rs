//! Types: how a value of each breaks into scalars, and where those lie in memory.
//!
//! Layout decorations are followed wherever a type is stored. Without them, members follow one another at their
//! natural alignment.

use comber_core::{AddressSpace, Type};
use spirv::Dim;

/// An image or a sampler is the address of its descriptor.
pub const HANDLE: Type = Type::pointer(AddressSpace::CONSTANT);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

impl TypeId {
    pub const VOID: Self = Self(0);
}

bitflags::bitflags! {
    /// What decorations say about memory.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Qualifiers: u8 {
        const READ_ONLY = 1 << 0;
        const RESTRICT = 1 << 1;
        const ALIASED = 1 << 2;
        /// Also `Volatile`.
        const COHERENT = 1 << 3;
    }
}

/// How a struct lays out the matrices in one of its members.
#[derive(Clone, Copy, Default)]
pub struct MatrixLayout {
    /// Zero for the natural one.
    pub stride: u32,
    pub is_row_major: bool,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub texel: Type,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_storage: bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// Also a function's type.
    Void,
    Scalar,
    Vector {
        element: TypeId,
        lanes: u32,
    },
    Matrix {
        column: TypeId,
        columns: u32,
    },
    /// A runtime array has a length of zero.
    Array {
        element: TypeId,
        length: u32,
        stride: u32,
    },
    Struct {
        first: u32,
        count: u32,
    },
    /// The pointee is an id, since it may be declared later.
    Pointer {
        pointee: u32,
        stride: u32,
    },
    Image(Image),
    Sampler,
    SampledImage(Image),
}

#[derive(Clone, Copy)]
pub struct TypeRow {
    pub id: u32,
    pub kind: Kind,
    /// The type of every scalar; void for an array or struct.
    pub scalar: Type,
    /// This and the size saturate.
    pub scalar_count: u32,
    pub size: u32,
    pub align: u32,
    pub depth: u32,
}

impl TypeRow {
    pub const VOID: Self =
        Self { id: 0, kind: Kind::Void, scalar: Type::VOID, scalar_count: 0, size: 0, align: 1, depth: 0 };

    pub fn single(kind: Kind, scalar: Type) -> Self {
        Self { kind, scalar, scalar_count: 1, size: scalar.bytes(), align: scalar.bytes(), ..Self::VOID }
    }
}

#[derive(Clone, Copy)]
pub struct StructMember {
    pub ty: TypeId,
    pub offset: u32,
    pub first_scalar: u32,
    pub matrix: MatrixLayout,
    pub qualifiers: Qualifiers,
}

/// The equal parts of a vector, matrix or array.
#[derive(Clone, Copy)]
pub struct Elements {
    pub ty: TypeId,
    pub count: u32,
    pub stride: u32,
}

pub struct Types {
    rows: Vec<TypeRow>,
    pub members: Vec<StructMember>,
}

impl Default for Types {
    fn default() -> Self {
        Self { rows: vec![TypeRow::VOID], members: Vec::new() }
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = TypeRow;

    #[inline]
    fn index(&self, ty: TypeId) -> &TypeRow {
        &self.rows[ty.0 as usize]
    }
}

impl Types {
    pub fn add(&mut self, row: TypeRow) -> TypeId {
        self.rows.push(row);
        TypeId(self.rows.len() as u32 - 1)
    }

    /// Completes a pointer type that was declared forward.
    pub fn replace(&mut self, ty: TypeId, row: TypeRow) {
        self.rows[ty.0 as usize] = row;
    }

    /// Empty for anything but a struct.
    pub fn members_of(&self, ty: TypeId) -> &[StructMember] {
        match self[ty].kind {
            Kind::Struct { first, count } => &self.members[first as usize..][..count as usize],
            _ => &[],
        }
    }

    pub fn elements_of(&self, ty: TypeId, matrix: MatrixLayout) -> Option<Elements> {
        let scalar_size = self[ty].scalar.bytes();
        let (ty, count, stride) = match self[ty].kind {
            Kind::Vector { element, lanes } if matrix.is_row_major => (element, lanes, matrix.stride),
            Kind::Vector { element, lanes } => (element, lanes, scalar_size),
            Kind::Matrix { column, columns } if matrix.is_row_major => (column, columns, scalar_size),
            Kind::Matrix { column, columns } if matrix.stride != 0 => (column, columns, matrix.stride),
            Kind::Matrix { column, columns } => (column, columns, self[column].size),
            Kind::Array { element, length, stride } => (element, length, stride),
            _ => return None,
        };
        Some(Elements { ty, count, stride })
    }

    /// The type of a composite's part, and the position of its first scalar.
    pub fn part(&self, ty: TypeId, index: u32) -> Option<(TypeId, u32)> {
        match self.elements_of(ty, MatrixLayout::default()) {
            Some(elements) if index < elements.count => {
                Some((elements.ty, index.saturating_mul(self[elements.ty].scalar_count)))
            }
            _ => self.members_of(ty).get(index as usize).map(|member| (member.ty, member.first_scalar)),
        }
    }

    pub fn member_size(&self, member: &StructMember) -> u32 {
        match self[member.ty].kind {
            Kind::Matrix { column, columns } if member.matrix.stride != 0 => {
                let lines = if member.matrix.is_row_major { self[column].scalar_count } else { columns };
                member.matrix.stride.saturating_mul(lines)
            }
            _ => self[member.ty].size,
        }
    }

    /// What an array, or an array of arrays, is made of; any other type itself.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Kind::Array { element, .. } = self[ty].kind {
            ty = element;
        }
        ty
    }

    /// The scalars in each column of a matrix; for anything else, all of them.
    pub fn rows_of(&self, ty: TypeId) -> usize {
        match self[ty].kind {
            Kind::Matrix { column, .. } => self[column].scalar_count as usize,
            _ => self[ty].scalar_count as usize,
        }
    }
}
