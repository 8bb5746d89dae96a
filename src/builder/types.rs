//! The builder's types: the IR's, with a sign for integers.

use std::fmt;

use comber_core::{self as ir, AddressSpace};

const MAX_LANES: u32 = 64;

/// A number, a vector of numbers, or a pointer. A pointer does not say what it points to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    pub(super) ir: ir::Type,
    pub(super) is_signed: bool,
}

impl Type {
    /// What a call that returns nothing gives.
    pub const VOID: Self = Self::plain(ir::Type::VOID);
    pub const BOOL: Self = Self::plain(ir::Type::I1);
    pub const I8: Self = Self::signed(ir::Type::I8);
    pub const I16: Self = Self::signed(ir::Type::I16);
    pub const I32: Self = Self::signed(ir::Type::I32);
    pub const I64: Self = Self::signed(ir::Type::I64);
    pub const U8: Self = Self::plain(ir::Type::I8);
    pub const U16: Self = Self::plain(ir::Type::I16);
    pub const U32: Self = Self::plain(ir::Type::I32);
    pub const U64: Self = Self::plain(ir::Type::I64);
    pub const F16: Self = Self::plain(ir::Type::F16);
    pub const BF16: Self = Self::plain(ir::Type::BF16);
    pub const F32: Self = Self::plain(ir::Type::F32);
    pub const F64: Self = Self::plain(ir::Type::F64);
    /// Into device memory.
    pub const GLOBAL_POINTER: Self = Self::plain(ir::Type::pointer(AddressSpace::GLOBAL));
    /// Into the LDS, which a work-group shares.
    pub const SHARED_POINTER: Self = Self::plain(ir::Type::pointer(AddressSpace::LOCAL));
    /// Into a work-item's own memory.
    pub const PRIVATE_POINTER: Self = Self::plain(ir::Type::pointer(AddressSpace::PRIVATE));

    /// A vector of this number type, with 2 to 64 lanes. Anything else gives [`Self::VOID`], which no value may have.
    pub const fn vector(self, lanes: u32) -> Self {
        let is_scalar_number = self.is_number() && !self.ir.is_vector();
        if is_scalar_number && lanes >= 2 && lanes <= MAX_LANES {
            Self { ir: self.ir.vector(lanes), ..self }
        } else {
            Self::VOID
        }
    }

    pub(super) const fn plain(ir: ir::Type) -> Self {
        Self { ir, is_signed: false }
    }

    const fn signed(ir: ir::Type) -> Self {
        Self { ir, is_signed: true }
    }

    pub(super) const fn is_number(self) -> bool {
        self.ir.is_int() || self.ir.is_float()
    }

    pub(super) fn element(self) -> Self {
        Self { ir: self.ir.element(), ..self }
    }

    /// A boolean for each lane.
    pub(super) fn truth(self) -> Self {
        Self::plain(self.ir.with_element(ir::Type::I1))
    }

    /// The one of three that is meant for this type.
    pub(super) fn choose<T>(self, [signed, unsigned, float]: [T; 3]) -> T {
        match (self.ir.is_float(), self.is_signed) {
            (true, _) => float,
            (false, true) => signed,
            (false, false) => unsigned,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            _ if self.ir.is_vector() => write!(out, "{}x{}", self.element(), self.ir.lanes()),
            Self::BOOL => out.write_str("bool"),
            Self::BF16 => out.write_str("bf16"),
            Self::GLOBAL_POINTER => out.write_str("a global pointer"),
            Self::SHARED_POINTER => out.write_str("a shared pointer"),
            Self::PRIVATE_POINTER => out.write_str("a private pointer"),
            _ if self.is_number() => write!(out, "{}{}", self.choose(["i", "u", "f"]), self.ir.bits()),
            _ => self.ir.fmt(out),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
