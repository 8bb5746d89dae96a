//! Types. A scalar or vector type is spelled out in its handle, so passes make and inspect them without a
//! table; only arrays and structs are interned, in the module's [`TypeTable`](crate::TypeTable).

use std::fmt;

use bytemuck::{Pod, Zeroable};

/// What a type is, or for a vector what its elements are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum TypeKind {
    Void,
    Int,
    /// `half`, `float` or `double`.
    Float,
    BFloat,
    Pointer,
    Aggregate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressSpace(pub u16);

impl AddressSpace {
    pub const FLAT: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    pub const REGION: Self = Self(2);
    pub const LOCAL: Self = Self(3);
    pub const CONSTANT: Self = Self(4);
    pub const PRIVATE: Self = Self(5);
    pub const CONSTANT_32: Self = Self(6);
    pub const BUFFER_FAT_POINTER: Self = Self(7);
    pub const BUFFER_RESOURCE: Self = Self(8);
    pub const BUFFER_STRIDED_POINTER: Self = Self(9);

    pub const fn pointer_bits(self) -> u32 {
        match self {
            Self::REGION | Self::LOCAL | Self::PRIVATE | Self::CONSTANT_32 => 32,
            Self::BUFFER_FAT_POINTER => 160,
            Self::BUFFER_RESOURCE => 128,
            Self::BUFFER_STRIDED_POINTER => 192,
            _ => 64,
        }
    }

    /// The integer type in which offsets from a pointer are computed.
    pub const fn index_type(self) -> Type {
        if self.pointer_bits() == 64 { Type::I64 } else { Type::I32 }
    }
}

/// From the top: the kind (3 bits), vector lanes (13 bits, zero for a scalar), and the width or address space.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Type(u32);

const KIND_SHIFT: u32 = 29;
const LANES_SHIFT: u32 = 16;
const LANES_MASK: u32 = Type::MAX_LANES << LANES_SHIFT;
/// The bit that is set in pointers and aggregates alone, whose low bits are no width.
const NO_WIDTH: u32 = (TypeKind::Pointer as u32) << KIND_SHIFT;

const _: () = assert!(NO_WIDTH == 1 << 31);

impl Type {
    pub const MAX_LANES: u32 = (1 << 13) - 1;
    pub const MAX_INT_BITS: u32 = u16::MAX as u32;

    pub const VOID: Self = Self(0);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const F16: Self = Self::of(TypeKind::Float, 16);
    pub const BF16: Self = Self::of(TypeKind::BFloat, 16);
    pub const F32: Self = Self::of(TypeKind::Float, 32);
    pub const F64: Self = Self::of(TypeKind::Float, 64);

    const fn of(kind: TypeKind, payload: u32) -> Self {
        Self((kind as u32) << KIND_SHIFT | payload)
    }

    #[inline]
    pub const fn int(bits: u32) -> Self {
        debug_assert!(bits >= 1 && bits <= Self::MAX_INT_BITS);
        Self::of(TypeKind::Int, bits)
    }

    #[inline]
    pub const fn pointer(space: AddressSpace) -> Self {
        Self::of(TypeKind::Pointer, space.0 as u32)
    }

    /// A vector of `lanes` of this type's elements.
    #[inline]
    pub const fn vector(self, lanes: u32) -> Self {
        debug_assert!(lanes >= 1 && lanes <= Self::MAX_LANES);
        Self(self.0 & !LANES_MASK | lanes << LANES_SHIFT)
    }

    pub(crate) const fn aggregate(index: usize) -> Self {
        Self::of(TypeKind::Aggregate, index as u32)
    }

    pub(crate) const fn aggregate_index(self) -> usize {
        (self.0 & ((1 << KIND_SHIFT) - 1)) as usize
    }

    #[inline]
    pub const fn kind(self) -> TypeKind {
        match self.0 >> KIND_SHIFT {
            0 => TypeKind::Void,
            1 => TypeKind::Int,
            2 => TypeKind::Float,
            3 => TypeKind::BFloat,
            4 => TypeKind::Pointer,
            _ => TypeKind::Aggregate,
        }
    }

    /// An integer, or a vector of them.
    #[inline]
    pub const fn is_int(self) -> bool {
        matches!(self.kind(), TypeKind::Int)
    }

    /// Any float type, or a vector of one.
    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self.kind(), TypeKind::Float | TypeKind::BFloat)
    }

    /// A pointer, or a vector of them.
    #[inline]
    pub const fn is_pointer(self) -> bool {
        matches!(self.kind(), TypeKind::Pointer)
    }

    #[inline]
    pub const fn is_aggregate(self) -> bool {
        self.0 >= Self::aggregate(0).0
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 & LANES_MASK != 0 && !self.is_aggregate()
    }

    /// A vector's length; one for any other type.
    #[inline]
    pub const fn lanes(self) -> u32 {
        if self.is_vector() { (self.0 & LANES_MASK) >> LANES_SHIFT } else { 1 }
    }

    /// A vector's element type; any other type itself.
    #[inline]
    pub const fn element(self) -> Self {
        if self.is_aggregate() { self } else { Self(self.0 & !LANES_MASK) }
    }

    /// This scalar or vector shape, with other elements.
    #[inline]
    pub const fn with_element(self, element: Self) -> Self {
        Self(self.0 & LANES_MASK | element.0)
    }

    /// The address space of a pointer or a vector of pointers.
    #[inline]
    pub const fn address_space(self) -> AddressSpace {
        AddressSpace(self.0 as u16)
    }

    /// The width of a scalar or of a vector's element; zero for void and aggregates.
    #[inline]
    pub const fn element_bits(self) -> u32 {
        if self.0 & NO_WIDTH == 0 {
            self.0 as u16 as u32
        } else if self.is_aggregate() {
            0
        } else {
            self.address_space().pointer_bits()
        }
    }

    /// The width of a whole scalar or vector; zero for void and aggregates.
    #[inline]
    pub const fn bits(self) -> u32 {
        if self.0 & (NO_WIDTH | LANES_MASK) == 0 { self.0 as u16 as u32 } else { self.element_bits() * self.lanes() }
    }

    /// The bytes that a store of a scalar or vector writes.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The 32-bit registers that a scalar or vector fills.
    #[inline]
    pub const fn dwords(self) -> u32 {
        self.bits().div_ceil(32)
    }
}

/// LLVM's spelling; an aggregate needs its table and shows only its number.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            return write!(out, "<{} x {}>", self.lanes(), self.element());
        }
        match self.kind() {
            TypeKind::Void => out.write_str("void"),
            TypeKind::Int => write!(out, "i{}", self.bits()),
            TypeKind::Float if *self == Self::F16 => out.write_str("half"),
            TypeKind::Float if *self == Self::F32 => out.write_str("float"),
            TypeKind::Float => out.write_str("double"),
            TypeKind::BFloat => out.write_str("bfloat"),
            TypeKind::Pointer if self.address_space() == AddressSpace::FLAT => out.write_str("ptr"),
            TypeKind::Pointer => write!(out, "ptr addrspace({})", self.address_space().0),
            TypeKind::Aggregate => write!(out, "%aggregate.{}", self.aggregate_index()),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// A mask of the low `bits` bits; all ones from 64 up.
#[inline]
pub const fn low_bits(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// The low `bits` bits of `value`, read as a signed number.
#[inline]
pub const fn sign_extend(value: u64, bits: u32) -> i64 {
    let unused = 64u32.saturating_sub(bits);
    (value << unused) as i64 >> unused
}
