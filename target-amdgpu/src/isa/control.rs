//! The fields packed into the `imm` of waits, SDWA, DPP and image instructions.

use super::{InstFlags, MachineInst, Op, OpFlags, Operand, syntax};
use crate::target::Generation;

/// What `s_waitcnt` waits for: each counter to be at most this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitCounts {
    pub vm: u8,
    pub exp: u8,
    pub lgkm: u8,
}

/// The positions of the low four bits of `vmcnt`, its high two, `expcnt` and `lgkmcnt`; and the largest `lgkmcnt`.
const fn wait_fields(generation: Generation) -> ([u32; 4], u8) {
    match generation {
        Generation::Gfx9 | Generation::Gfx90a | Generation::Gfx942 => ([0, 14, 4, 8], 15),
        Generation::Gfx10 | Generation::Gfx10_3 => ([0, 14, 4, 8], 63),
        Generation::Gfx11 | Generation::Gfx12 => ([10, 14, 0, 4], 63),
    }
}

impl WaitCounts {
    /// Waits for nothing, on any generation.
    pub const NO_WAIT: Self = Self { vm: 63, exp: 7, lgkm: 63 };

    /// Each counter's largest value, which is how that generation writes `NO_WAIT`.
    pub const fn largest(generation: Generation) -> Self {
        Self { lgkm: wait_fields(generation).1, ..Self::NO_WAIT }
    }

    pub const fn from_imm(imm: i32, generation: Generation) -> Self {
        let ([vm_low, vm_high, exp, lgkm], largest_lgkm) = wait_fields(generation);
        let lgkm = (imm >> lgkm) as u8 & largest_lgkm;
        Self {
            vm: (imm >> vm_low & 15 | (imm >> vm_high & 3) << 4) as u8,
            exp: (imm >> exp & 7) as u8,
            lgkm: if lgkm == largest_lgkm { Self::NO_WAIT.lgkm } else { lgkm },
        }
    }

    pub const fn to_imm(self, generation: Generation) -> i32 {
        let ([vm_low, vm_high, exp, lgkm], largest_lgkm) = wait_fields(generation);
        let (vm, count) = (self.vm as i32, if self.lgkm < largest_lgkm { self.lgkm } else { largest_lgkm });
        (vm & 15) << vm_low | (vm >> 4) << vm_high | (self.exp as i32) << exp | (count as i32) << lgkm
    }
}

/// The counts of RDNA 4's `s_wait_loadcnt_dscnt` and `s_wait_storecnt_dscnt`. Any other `s_wait_*cnt` has its one in `imm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitPair {
    pub memory: u8,
    pub lds: u8,
}

impl WaitPair {
    pub const fn from_imm(imm: i32) -> Self {
        Self { memory: (imm >> 8 & 63) as u8, lds: (imm & 63) as u8 }
    }

    pub const fn to_imm(self) -> i32 {
        (self.memory as i32) << 8 | self.lds as i32
    }
}

/// How an MFMA instruction shares its factors between lanes. A sparse one picks its indices with the first two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mfma {
    /// The first factor is broadcast within groups of `1 << cbsz` blocks.
    pub cbsz: u8,
    /// The block of each group that is broadcast.
    pub abid: u8,
    /// The lane pattern of the second factor. For doubles on CDNA 3, a bit per source that negates it.
    pub blgp: u8,
}

impl Mfma {
    pub const fn from_imm(imm: i32) -> Self {
        Self { cbsz: (imm & 7) as u8, abid: (imm >> 3 & 15) as u8, blgp: (imm >> 7 & 7) as u8 }
    }

    pub const fn to_imm(self) -> i32 {
        self.cbsz as i32 | (self.abid as i32) << 3 | (self.blgp as i32) << 7
    }
}

bitflags::bitflags! {
    /// The fields of `s_waitcnt_depctr`. Each counts what is in flight between the chip's units.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct DependencyCounters: i32 {
        /// `sa_sdst`
        const SCALAR_RESULTS = 1;
        /// `va_vcc`
        const VECTOR_VCC_RESULTS = 1 << 1;
        /// `vm_vsrc`
        const MEMORY_SOURCES = 7 << 2;
        /// `va_ssrc`
        const VECTOR_SCALAR_SOURCES = 1 << 8;
        /// `va_sdst`
        const VECTOR_SCALAR_RESULTS = 7 << 9;
        /// `va_vdst`
        const VECTOR_RESULTS = 15 << 12;
    }
}

impl DependencyCounters {
    /// The instruction that waits for these counters to reach zero.
    pub fn wait(self) -> MachineInst {
        MachineInst::new(Op::s_waitcnt_depctr, &[], &[]).with_imm(0xffff & !self.bits())
    }

    #[inline]
    pub(crate) fn are_drained_by(self, inst: &MachineInst) -> bool {
        inst.op == Op::s_waitcnt_depctr && inst.imm & self.bits() == 0
    }
}

/// Sub-dword selection. A selector is 0 to 3 for a byte, 4 or 5 for a word, 6 for the dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sdwa {
    pub dst_sel: u8,
    /// The rest of the destination: 0 zeroes, 1 sign-extends, 2 preserves.
    pub dst_unused: u8,
    pub src_sel: [u8; 2],
    pub sign_extend: [bool; 2],
}

impl Sdwa {
    pub const FIRST_HALF: u8 = 4;
    pub const DWORD: u8 = 6;
    pub const PRESERVE: u8 = 2;
    /// Selects nothing: behaves as the plain encoding does.
    pub const WHOLE: Self =
        Self { dst_sel: Self::DWORD, dst_unused: 0, src_sel: [Self::DWORD; 2], sign_extend: [false; 2] };

    pub const fn is_valid(self) -> bool {
        let [first, second] = self.src_sel;
        self.dst_sel <= Self::DWORD
            && first <= Self::DWORD
            && second <= Self::DWORD
            && self.dst_unused <= Self::PRESERVE
    }

    /// `imm` has the fields where the SDWA word has them.
    pub const fn from_imm(imm: i32) -> Self {
        Self {
            dst_sel: (imm >> 8 & 7) as u8,
            dst_unused: (imm >> 11 & 3) as u8,
            src_sel: [(imm >> 16 & 7) as u8, (imm >> 24 & 7) as u8],
            sign_extend: [imm >> 19 & 1 != 0, imm >> 27 & 1 != 0],
        }
    }

    pub const fn to_imm(self) -> i32 {
        (self.dst_sel as i32) << 8
            | (self.dst_unused as i32) << 11
            | (self.src_sel[0] as i32) << 16
            | (self.sign_extend[0] as i32) << 19
            | (self.src_sel[1] as i32) << 24
            | (self.sign_extend[1] as i32) << 27
    }
}

/// Where each lane reads its first source, within rows of 16 lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dpp16 {
    /// The hardware's `dpp_ctrl`, as `llvm.amdgcn.update.dpp` takes it.
    pub control: u16,
    pub row_mask: u8,
    pub bank_mask: u8,
    /// A lane with no source reads zero, rather than being left unwritten.
    pub bound_ctrl: bool,
}

impl Dpp16 {
    /// Whether the generation has this `control`. RDNA lacks the wave shifts and row broadcasts of GCN.
    pub fn is_valid(self, generation: Generation) -> bool {
        self.control <= syntax::LAST_QUAD_PERM || syntax::dpp_control_name(self.control, generation).is_some()
    }

    /// `imm` has the fields where the DPP word has them.
    pub const fn from_imm(imm: i32) -> Self {
        Self {
            control: (imm >> 8 & 0x1ff) as u16,
            row_mask: (imm >> 28 & 15) as u8,
            bank_mask: (imm >> 24 & 15) as u8,
            bound_ctrl: imm >> 19 & 1 != 0,
        }
    }

    pub const fn to_imm(self) -> i32 {
        (self.control as i32) << 8
            | (self.bound_ctrl as i32) << 19
            | (self.bank_mask as i32) << 24
            | (self.row_mask as i32) << 28
    }
}

/// Coordinates and gradients for each `dim`: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA, 2D MSAA array.
const IMAGE_DIMENSIONS: [(u32, u32); 8] = [(1, 2), (2, 4), (3, 6), (3, 4), (2, 2), (3, 4), (3, 4), (4, 4)];
/// The 1D array, which has the fewest coordinates, then the cube and the other arrays.
const LAYERED_DIMS: [u8; 4] = [4, 3, 5, 7];

impl MachineInst {
    pub(crate) fn waits_for_all_stores(&self) -> bool {
        matches!(self.op, Op::s_waitcnt_vscnt | Op::s_wait_storecnt)
            && self.imm == 0
            && matches!(self.src[0], Operand::NULL | Operand::NONE)
    }

    pub(super) fn image_dim(&self) -> u8 {
        (self.imm >> 4 & 7) as u8
    }

    pub(super) fn image_is_layered(&self) -> bool {
        LAYERED_DIMS.contains(&self.image_dim())
    }

    /// Sets an image instruction's `imm` from what GCN encodes, which gives only a least size for the address.
    pub(super) fn with_image_of_unknown_dim(self, dmask: u8, is_layered: bool) -> Self {
        self.with_image(dmask, if is_layered { LAYERED_DIMS[0] } else { 0 })
    }

    /// Sets an image instruction's `imm`, working out its address dwords. Set `A16` first.
    #[must_use]
    pub fn with_image(self, dmask: u8, dim: u8) -> Self {
        let flags = self.op.info().flags;
        let (coordinates, gradients) = IMAGE_DIMENSIONS[usize::from(dim & 7)];
        let mut tail = match self.op {
            Op::image_get_resinfo => 1,
            _ => coordinates + u32::from(flags.contains(OpFlags::IMAGE_LOD)),
        };
        if self.flags.contains(InstFlags::A16) {
            tail = tail.div_ceil(2);
        }
        let extras =
            (flags & (OpFlags::IMAGE_OFFSET | OpFlags::IMAGE_BIAS | OpFlags::IMAGE_COMPARE)).bits().count_ones();
        let dwords = extras + if flags.contains(OpFlags::IMAGE_GRADIENTS) { gradients } else { 0 } + tail;
        self.with_imm(i32::from(dmask & 15) | i32::from(dim & 7) << 4 | (dwords as i32) << 8)
    }
}
