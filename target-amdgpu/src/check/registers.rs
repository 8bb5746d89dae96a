//! The registers that an instruction reads and writes.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::isa::{Encoding, Format, MachineInst, OpFlags, Operand, OperandType, Sdwa};
use crate::target::WaveSize;

/// A bit for each scalar register, then for each vector and each accumulation register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers([u128; 5]);

impl Registers {
    pub const SCALARS: Self = Self([u128::MAX, 0, 0, 0, 0]);
    pub const VECTORS: Self = Self([0, u128::MAX, u128::MAX, u128::MAX, u128::MAX]);
    pub const EXEC: Self = Self([3 << Operand::EXEC.0, 0, 0, 0, 0]);
    pub const VCC: Self = Self([3 << Operand::VCC.0, 0, 0, 0, 0]);
    pub const M0: Self = Self([1 << Operand::M0.0, 0, 0, 0, 0]);

    /// Empty for a constant or `null`.
    pub fn run(first: Operand, dwords: u32) -> Self {
        let start = match first {
            Operand::NULL => return Self::default(),
            _ if first.is_per_lane() => u32::from(first.0 - Operand::FIRST_VGPR) + u128::BITS,
            _ if first.is_scalar_register() => first.0.into(),
            _ => return Self::default(),
        };
        let mut set = Self::default();
        (start..start + dwords).for_each(|bit| set.0[(bit / u128::BITS) as usize] |= 1 << (bit % u128::BITS));
        set
    }

    pub fn is_empty(self) -> bool {
        self.0 == [0; 5]
    }

    pub fn overlaps(self, other: Self) -> bool {
        let ([a, b, c, d, e], other) = (self.0, other.0);
        a & other[0] | b & other[1] | c & other[2] | d & other[3] | e & other[4] != 0
    }

    /// The registers of all the sources, and the old contents of a result that is only partly written.
    pub fn read_by(inst: &MachineInst, wave: WaveSize) -> Self {
        let info = inst.op.info();
        let source = |index: usize| Self::run(inst.src[index], inst.src_dwords(index, wave));
        let mut reads = source(1) | source(2) | source(3);
        match inst.encoding {
            Encoding::Nsa => {
                (0..inst.src_dwords(0, wave)).for_each(|index| reads |= Self::run(inst.address_register(index), 1))
            }
            _ => reads |= source(0),
        }
        let preserves = inst.encoding == Encoding::Sdwa && Sdwa::from_imm(inst.imm).dst_unused == Sdwa::PRESERVE;
        let keeps_part = info.flags.contains(OpFlags::READS_DST) && !info.flags.contains(OpFlags::LOAD);
        if keeps_part || preserves && Sdwa::from_imm(inst.imm).dst_sel != Sdwa::DWORD {
            reads |= Self::run(inst.dst[0], inst.dst_dwords(0, wave));
        }
        if info.flags.contains(OpFlags::READS_VCC) {
            reads |= Self::run(Operand::VCC, wave.mask_dwords());
        }
        if info.flags.contains(OpFlags::READS_M0) {
            reads |= Self::M0;
        }
        if info.flags.contains(OpFlags::READS_EXEC) || info.format.is_vector_memory() || info.format == Format::Ds {
            reads |= Self::EXEC;
        }
        reads
    }

    /// The results that the instruction names, which leaves out the `exec` of `s_and_saveexec_b32` and its like.
    pub fn written_by(inst: &MachineInst, wave: WaveSize) -> Self {
        let result = |index: usize| Self::run(inst.dst[index], inst.dst_dwords(index, wave));
        let swapped = inst.op.info().flags.contains(OpFlags::WRITES_SRC);
        result(0) | result(1) | Self::run(inst.src[0], swapped.into())
    }

    /// The registers that a vector instruction reads as one bit per lane.
    pub fn read_as_mask(inst: &MachineInst, wave: WaveSize) -> Self {
        let info = inst.op.info();
        let mask = match info.src[2] {
            OperandType::LaneMask => inst.src[2],
            _ if info.format.is_vector_alu() && info.flags.contains(OpFlags::READS_VCC) => Operand::VCC,
            _ => Operand::NONE,
        };
        Self::run(mask, wave.mask_dwords())
    }

    fn zip(self, other: Self, combine: impl Fn(u128, u128) -> u128) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }
}

impl BitAnd for Registers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |left, right| left & right)
    }
}

impl BitOr for Registers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |left, right| left | right)
    }
}

impl Sub for Registers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |left, right| left & !right)
    }
}

impl BitOrAssign for Registers {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
