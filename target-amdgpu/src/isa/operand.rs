//! Physical operands, numbered alike on every generation.

/// The first register of an operand, or an inline constant. The table row gives its width.
///
/// The numbers are RDNA 2's nine-bit source codes; the encoder translates for other generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Operand(pub u16);

impl Operand {
    /// An absent operand, such as `off` in an address.
    pub const NONE: Self = Self(u16::MAX);
    /// On GCN only; elsewhere these numbers are general registers.
    pub const FLAT_SCRATCH: Self = Self(102);
    pub const XNACK_MASK: Self = Self(104);
    pub const VCC: Self = Self(106);
    pub const VCC_HI: Self = Self(107);
    pub const M0: Self = Self(124);
    /// GCN has none.
    pub const NULL: Self = Self(125);
    pub const EXEC: Self = Self(126);
    pub const EXEC_HI: Self = Self(127);
    pub const ZERO: Self = Self(128);
    pub const MINUS_ONE: Self = Self(193);
    pub const SHARED_BASE: Self = Self(235);
    pub const SHARED_LIMIT: Self = Self(236);
    pub const PRIVATE_BASE: Self = Self(237);
    pub const PRIVATE_LIMIT: Self = Self(238);
    pub const VCCZ: Self = Self(251);
    pub const EXECZ: Self = Self(252);
    pub const SCC: Self = Self(253);
    /// The instruction's `literal` field.
    pub const LITERAL: Self = Self(255);

    pub const SGPR_COUNT: u16 = 106;
    pub const FIRST_VGPR: u16 = 256;
    pub const FIRST_AGPR: u16 = 512;
    pub(super) const FIRST_TTMP: u16 = 108;

    pub const fn sgpr(index: u16) -> Self {
        Self(index)
    }

    pub const fn vgpr(index: u16) -> Self {
        Self(Self::FIRST_VGPR + index)
    }

    /// An accumulation register.
    pub const fn agpr(index: u16) -> Self {
        Self(Self::FIRST_AGPR + index)
    }

    /// A trap handler's register.
    pub const fn ttmp(index: u16) -> Self {
        Self(Self::FIRST_TTMP + index)
    }

    pub const fn is_agpr(self) -> bool {
        self.0 >= Self::FIRST_AGPR && self.0 < Self::FIRST_AGPR + 256
    }

    /// A vector or an accumulation register.
    pub const fn is_per_lane(self) -> bool {
        self.0 >= Self::FIRST_VGPR && self.0 < Self::FIRST_AGPR + 256
    }

    pub const fn is_vgpr(self) -> bool {
        self.0 >= Self::FIRST_VGPR && self.0 < Self::FIRST_VGPR + 256
    }

    /// A general or special scalar register.
    pub const fn is_scalar_register(self) -> bool {
        self.0 < Self::ZERO.0
    }

    /// An aperture or a condition, which can be a source and never a destination.
    pub const fn is_read_only_register(self) -> bool {
        self.0 >= Self::SHARED_BASE.0 && self.0 <= Self::PRIVATE_LIMIT.0
            || self.0 >= Self::VCCZ.0 && self.0 <= Self::SCC.0
    }

    /// Where a range of scalar registers that starts here must end.
    pub(super) const fn end_of_scalar_group(self, general_registers: u16) -> u16 {
        match self {
            _ if self.0 < general_registers => general_registers,
            Self(0..Self::SGPR_COUNT) => (self.0 | 1) + 1,
            Self::VCC | Self::VCC_HI => Self::VCC_HI.0 + 1,
            Self::M0 | Self::NULL => self.0 + 1,
            Self::EXEC | Self::EXEC_HI => Self::EXEC_HI.0 + 1,
            _ => Self::M0.0,
        }
    }

    /// The register `dwords` after this one.
    pub const fn offset(self, dwords: u16) -> Self {
        Self(self.0 + dwords)
    }

    /// A vector instruction may read only so many of these: scalar registers and the literal.
    #[inline]
    pub const fn uses_constant_bus(self) -> bool {
        self.0 < Self::FIRST_VGPR && self.0 != Self::NULL.0 && !self.is_inline_constant()
    }
}
