//! The registers of one wave.

use comber_target_amdgpu::isa::Operand;
use comber_target_amdgpu::target::WaveSize;

use crate::bits::low_bits;
use crate::float::Mode;

pub(crate) const MAX_LANES: usize = 64;
/// General and special scalar registers, as operands number them.
const SCALAR_REGISTERS: usize = Operand::ZERO.0 as usize;

pub(crate) const FIRST_ACCUMULATOR: usize = vgpr_index(Operand::agpr(0));

/// One vector register. A wave32 uses the first half.
pub(crate) type Row = [u32; MAX_LANES];

/// How many registers of each kind a wave is given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allocation {
    pub vectors: u32,
    pub accumulators: u32,
    /// On GCN, where `vcc` and its like are the last of these. RDNA gives every wave all its scalar registers.
    pub scalars: Option<u32>,
}

impl Allocation {
    /// The length of a table that [`vgpr_index`] indexes.
    pub fn rows(self) -> usize {
        if self.accumulators == 0 { self.vectors as usize } else { FIRST_ACCUMULATOR + self.accumulators as usize }
    }
}

pub(crate) struct Registers {
    pub pc: u64,
    pub scc: bool,
    pub mode: Mode,
    /// Where this wave's scratch starts, on chips that do not keep that in `Operand::FLAT_SCRATCH`.
    pub hidden_flat_scratch: Option<u64>,
    /// `s_set_gpr_idx_on` is in force.
    pub is_indexing: bool,
    pub allocation: Allocation,
    pub size: WaveSize,
    scalars: [u32; SCALAR_REGISTERS],
    vectors: Vec<Row>,
}

impl Registers {
    /// Registers full of noise that depends only on `seed`.
    pub fn new(size: WaveSize, allocation: Allocation, mode: Mode, seed: u32) -> Self {
        let noise = |register: usize, lane: usize| {
            let mixed = (seed << 16 | (register * MAX_LANES + lane) as u32).wrapping_mul(0x9e37_79b1);
            (mixed ^ mixed >> 15 ^ 0x5bd1_e995).wrapping_mul(0x85eb_ca6b)
        };
        let first_vgpr = usize::from(Operand::FIRST_VGPR);
        let row = |register| std::array::from_fn(|lane| noise(first_vgpr + register, lane));
        Self {
            pc: 0,
            scc: seed & 1 != 0,
            mode,
            hidden_flat_scratch: allocation.scalars.is_none().then(|| noise(0, 1).into()),
            is_indexing: false,
            allocation,
            size,
            scalars: std::array::from_fn(|register| noise(register, 0)),
            vectors: (0..allocation.rows()).map(row).collect(),
        }
    }

    #[inline]
    pub fn lanes(&self) -> usize {
        self.size.lanes() as usize
    }

    /// Reads one or two dwords. An absent operand reads as zero, as `null` does.
    #[inline]
    pub fn scalar(&self, register: Operand, dwords: u32) -> u64 {
        if register == Operand::NULL || register == Operand::NONE {
            return 0;
        }
        let dword = |index| u64::from(self.scalars[usize::from(register.0) + index]);
        if dwords == 2 { dword(0) | dword(1) << 32 } else { dword(0) }
    }

    /// Writes one or two dwords. An absent operand takes nothing, as `null` does.
    #[inline]
    pub fn set_scalar(&mut self, register: Operand, dwords: u32, value: u64) {
        if register == Operand::NULL || register == Operand::NONE {
            return;
        }
        self.scalars[usize::from(register.0)] = value as u32;
        if dwords == 2 {
            self.scalars[usize::from(register.0) + 1] = (value >> 32) as u32;
        }
    }

    #[inline]
    pub fn mask(&self, register: Operand) -> u64 {
        self.scalar(register, self.size.mask_dwords())
    }

    #[inline]
    pub fn set_mask(&mut self, register: Operand, mask: u64) {
        self.set_scalar(register, self.size.mask_dwords(), mask);
    }

    #[inline]
    pub fn exec(&self) -> u64 {
        self.mask(Operand::EXEC)
    }

    pub fn m0(&self) -> u32 {
        self.scalar(Operand::M0, 1) as u32
    }

    /// Where this wave's scratch starts, for flat and scratch instructions.
    #[inline]
    pub fn flat_scratch(&self) -> u64 {
        self.hidden_flat_scratch.unwrap_or_else(|| self.scalar(Operand::FLAT_SCRATCH, 2))
    }

    #[inline]
    pub fn row(&self, register: Operand) -> &Row {
        &self.vectors[vgpr_index(register)]
    }

    #[inline]
    pub fn row_mut(&mut self, register: Operand) -> &mut Row {
        &mut self.vectors[vgpr_index(register)]
    }

    /// One lane of one or two vector registers; zero for an absent operand.
    #[inline]
    pub fn lane(&self, register: Operand, dwords: u32, lane: usize) -> u64 {
        if register == Operand::NONE {
            return 0;
        }
        let low = u64::from(self.row(register)[lane]);
        if dwords == 2 { low | u64::from(self.row(register.offset(1))[lane]) << 32 } else { low }
    }

    /// Sets the lanes in `mask` of one vector register to `update(lane, old value)`.
    #[inline]
    pub fn update_row(&mut self, register: Operand, mask: u64, update: impl Fn(usize, u32) -> u32) {
        let count = u64::BITS - mask.leading_zeros();
        let lanes = self.row_mut(register)[..count as usize].iter_mut().enumerate();
        if mask == low_bits(count) {
            lanes.for_each(|(lane, value)| *value = update(lane, *value));
        } else {
            lanes.filter(|(lane, _)| mask >> lane & 1 != 0).for_each(|(lane, value)| *value = update(lane, *value));
        }
    }
}

/// Accumulation registers follow the vector registers.
#[inline]
pub(crate) const fn vgpr_index(register: Operand) -> usize {
    (register.0 - Operand::FIRST_VGPR) as usize
}

/// The name of the register that [`vgpr_index`] gives this index.
pub(crate) fn vgpr_name(index: usize) -> String {
    index.checked_sub(FIRST_ACCUMULATOR).map_or_else(|| format!("v{index}"), |index| format!("a{index}"))
}
