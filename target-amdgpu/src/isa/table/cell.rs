//! One cell of the table: how one generation encodes one row.

/// An opcode, and a bit for each way in which the encoding is not simply the row's format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::isa) struct Cell(u16);

impl Cell {
    pub const ABSENT: Self = Self(1 << 15);
    /// No format's opcode field is wider.
    pub const OPCODE_BITS: u32 = 10;
    const ONLY_LONG: u16 = 1 << 10;
    const LDS_BIT: u16 = 1 << 11;
    const TYPED: u16 = 1 << 12;

    pub const fn plain(opcode: u16) -> Self {
        Self(opcode)
    }

    /// The VOP3 opcode of a VOP2 row that has no 32-bit encoding here.
    pub const fn e64(opcode: u16) -> Self {
        Self(opcode | Self::ONLY_LONG)
    }

    /// The opcode of the ordinary load, which the `lds` bit redirects.
    pub const fn lds(opcode: u16) -> Self {
        Self(opcode | Self::LDS_BIT)
    }

    /// An opcode of the MTBUF encoding.
    pub const fn typed(opcode: u16) -> Self {
        Self(opcode | Self::TYPED)
    }

    pub const fn exists(self) -> bool {
        self.0 != Self::ABSENT.0
    }

    pub const fn opcode(self) -> u16 {
        self.0 & ((1 << Self::OPCODE_BITS) - 1)
    }

    pub const fn is_only_long(self) -> bool {
        self.0 & Self::ONLY_LONG != 0
    }

    pub const fn has_lds_bit(self) -> bool {
        self.0 & Self::LDS_BIT != 0
    }

    /// Whether the opcode may be another row's of the same format too.
    pub const fn shares_opcode(self) -> bool {
        self.0 & (Self::LDS_BIT | Self::TYPED) != 0
    }
}
