//! The chips, and the choices that fix what code for one of them looks like.

/// A family of chips that share their encodings: one column of the ISA tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    /// RDNA 1.
    Gfx10,
    /// RDNA 2.
    Gfx10_3,
    /// RDNA 3.
    Gfx11,
}

impl Generation {
    pub const COUNT: usize = Self::Gfx11 as usize + 1;
}

bitflags::bitflags! {
    /// What a chip can do, and the faults it has, beyond which opcodes exist.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u64 {
        /// The hardware sets up the scratch base, and private memory uses `scratch_*` instructions.
        const ARCHITECTED_SCRATCH = 1 << 0;
        /// The three work-item ids arrive in `v0`, ten bits each.
        const PACKED_WORK_ITEM_IDS = 1 << 1;
        /// Flat instructions ignore their offset when the address is global.
        const FLAT_OFFSET_BUG = 1 << 2;
        /// A scratch instruction may have neither a vector nor a scalar address.
        const SCRATCH_WITHOUT_ADDRESS = 1 << 3;
        /// A memory access may be replayed after a page fault, and the target ID says whether code allows for that.
        const XNACK = 1 << 16;
        /// In wave32, the hardware fills a kernel's scalar inputs correctly only if there are at least 16.
        const SIXTEEN_INPUTS_BUG = 1 << 17;
        /// The hardware changes waves over a vector result only when `s_delay_alu` tells it to.
        const DELAY_HINTS = 1 << 4;
    }
}

bitflags::bitflags! {
    /// Sequences of instructions that a chip gets wrong. `finish` pads each; `docs/isa.md` has the rules.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Hazards: u32 {
        const VMEM_READ_THEN_SCALAR_WRITE = 1 << 0;
        const SMEM_READ_THEN_VECTOR_WRITE = 1 << 1;
        const EXEC_READ_THEN_VECTOR_WRITE = 1 << 2;
        const CMPX_THEN_PERMLANE = 1 << 3;
        const LDS_BRANCH_VMEM = 1 << 4;
        const SMEM_REPLAY = 1 << 5;
        const BRANCH_OFFSET_3F = 1 << 6;
        const FLOAT_ATOMIC_THEN_DENORM_MODE = 1 << 7;
        const TRANSCENDENTAL_THEN_USE = 1 << 8;
        const MATRIX_THEN_MATRIX = 1 << 9;
        const PARTIAL_FORWARDING = 1 << 10;
        const MASK_READ_THEN_WRITE = 1 << 11;
    }
}

const RDNA1_HAZARDS: Hazards = Hazards::VMEM_READ_THEN_SCALAR_WRITE
    .union(Hazards::SMEM_READ_THEN_VECTOR_WRITE)
    .union(Hazards::EXEC_READ_THEN_VECTOR_WRITE)
    .union(Hazards::CMPX_THEN_PERMLANE)
    .union(Hazards::LDS_BRANCH_VMEM)
    .union(Hazards::SMEM_REPLAY)
    .union(Hazards::BRANCH_OFFSET_3F)
    .union(Hazards::FLOAT_ATOMIC_THEN_DENORM_MODE);
const WAVE64_HAZARDS: Hazards = Hazards::PARTIAL_FORWARDING.union(Hazards::MASK_READ_THEN_WRITE);
const RDNA3_HAZARDS: Hazards = Hazards::CMPX_THEN_PERMLANE
    .union(Hazards::TRANSCENDENTAL_THEN_USE)
    .union(Hazards::MATRIX_THEN_MATRIX)
    .union(WAVE64_HAZARDS);

/// One row of the chip table.
#[derive(Debug, PartialEq, Eq)]
pub struct Chip {
    pub name: &'static str,
    pub generation: Generation,
    pub features: Features,
    pub hazards: Hazards,
    /// The `EF_AMDGPU_MACH` value in an ELF header's flags.
    pub elf_machine: u8,
    /// Vector registers per SIMD, in wave32.
    pub vgpr_file: u32,
    /// The step in which a wave32 is given vector registers.
    pub vgpr_step: u32,
    pub max_waves_per_simd: u32,
}

pub const CHIPS: &[Chip] = &[
    Chip {
        name: "gfx1010",
        generation: Generation::Gfx10,
        features: Features::FLAT_OFFSET_BUG.union(Features::XNACK),
        hazards: RDNA1_HAZARDS,
        elf_machine: 0x33,
        vgpr_file: 1024,
        vgpr_step: 8,
        max_waves_per_simd: 20,
    },
    Chip {
        name: "gfx1030",
        generation: Generation::Gfx10_3,
        features: Features::SCRATCH_WITHOUT_ADDRESS,
        hazards: Hazards::FLOAT_ATOMIC_THEN_DENORM_MODE,
        elf_machine: 0x36,
        vgpr_file: 1024,
        vgpr_step: 16,
        max_waves_per_simd: 16,
    },
    Chip {
        name: "gfx1100",
        generation: Generation::Gfx11,
        features: Features::ARCHITECTED_SCRATCH
            .union(Features::SIXTEEN_INPUTS_BUG)
            .union(Features::PACKED_WORK_ITEM_IDS)
            .union(Features::SCRATCH_WITHOUT_ADDRESS)
            .union(Features::DELAY_HINTS),
        hazards: RDNA3_HAZARDS,
        elf_machine: 0x41,
        vgpr_file: 1536,
        vgpr_step: 24,
        max_waves_per_simd: 16,
    },
];

impl Chip {
    pub fn by_name(name: &str) -> Option<&'static Chip> {
        CHIPS.iter().find(|chip| chip.name == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveSize {
    Wave32,
    Wave64,
}

impl WaveSize {
    pub const fn lanes(self) -> u32 {
        32 * self.mask_dwords()
    }

    /// Scalar registers in a lane mask.
    pub const fn mask_dwords(self) -> u32 {
        match self {
            Self::Wave32 => 1,
            Self::Wave64 => 2,
        }
    }
}

/// A chip and the modes that one function is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub chip: &'static Chip,
    pub wave: WaveSize,
    /// A work-group stays on one compute unit, so its waves share one L0 cache.
    pub cu_mode: bool,
}

impl Target {
    pub const fn generation(&self) -> Generation {
        self.chip.generation
    }

    pub const fn has(&self, features: Features) -> bool {
        self.chip.features.contains(features)
    }

    pub const fn hazards(&self) -> Hazards {
        match self.wave {
            WaveSize::Wave32 => self.chip.hazards.difference(WAVE64_HAZARDS),
            WaveSize::Wave64 => self.chip.hazards,
        }
    }

    /// Waves that fit on one SIMD when each uses `vgprs` vector registers.
    pub fn waves_for_vgprs(&self, vgprs: u32) -> u32 {
        let (file, step) = self.vgpr_file_and_step();
        (file / vgprs.max(1).next_multiple_of(step)).min(self.chip.max_waves_per_simd)
    }

    /// The most vector registers with which `waves` waves still fit on one SIMD.
    pub fn vgprs_for_waves(&self, waves: u32) -> u32 {
        let (file, step) = self.vgpr_file_and_step();
        (file / waves.clamp(1, self.chip.max_waves_per_simd) / step * step).min(256)
    }

    fn vgpr_file_and_step(&self) -> (u32, u32) {
        let scale = self.wave.mask_dwords();
        (self.chip.vgpr_file / scale, self.chip.vgpr_step / scale)
    }
}
