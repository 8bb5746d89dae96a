//! The table of chips. Each is an earlier one with its differences.

use super::{Extensions, Features, Generation, Hazards};

/// One row of the chip table.
#[derive(Debug, PartialEq, Eq)]
pub struct Chip {
    pub name: &'static str,
    pub generation: Generation,
    pub features: Features,
    pub extensions: Extensions,
    pub hazards: Hazards,
    /// The `EF_AMDGPU_MACH` value in an ELF header's flags.
    pub elf_machine: u8,
    /// Vector registers per SIMD, counted in registers of 32 lanes.
    pub vgpr_file: u32,
    /// The step in which a wave is given vector registers, in the same unit.
    pub vgpr_step: u32,
    pub max_waves_per_simd: u32,
    /// The most LDS that one work-group can have.
    pub lds_bytes: u32,
}

/// `base` with the named flags added.
macro_rules! with {
    ($base:expr, $kind:ident: $($flag:ident),*) => { $base$(.union($kind::$flag))* };
}

const KIB: u32 = 1024;

const GCN5: Chip = Chip {
    name: "gfx9-generic",
    generation: Generation::Gfx9,
    features: Features::XNACK,
    extensions: Extensions::empty(),
    hazards: with!(Hazards::WAIT_STATES, Hazards: SMEM_REPLAY, VMEM_REPLAY, STALE_VCCZ),
    elf_machine: 0x51,
    vgpr_file: 512,
    vgpr_step: 8,
    max_waves_per_simd: 10,
    lds_bytes: 64 * KIB,
};

const VEGA20: Chip = Chip {
    features: with!(GCN5.features, Features: SRAMECC, FAST_DOUBLES),
    extensions: with!(Extensions::FUSED, Extensions: DOT),
    ..GCN5.named("gfx906", 0x2f)
};

const CDNA1: Chip = Chip {
    features: with!(VEGA20.features, Features: ACCUMULATION_REGISTERS, FLOAT_ATOMICS_RETURN_NOTHING, MATRIX_CONSTANT_BUG),
    extensions: with!(VEGA20.extensions, Extensions: SHORT_DOT, MFMA, FLOAT_ATOMIC_ADD),
    ..VEGA20.named("gfx908", 0x30)
};

const CDNA2: Chip = Chip {
    generation: Generation::Gfx90a,
    features: with!(VEGA20.features, Features: ACCUMULATION_REGISTERS, UNIFIED_REGISTER_FILE, ALIGNED_TUPLES,
        PACKED_WORK_ITEM_IDS, BACK_OFF_BARRIER, KERNARG_PRELOAD),
    hazards: with!(GCN5.hazards, Hazards: SHIFT_BY_LAST_REGISTER),
    vgpr_file: 1024,
    vgpr_step: 16,
    max_waves_per_simd: 8,
    ..CDNA1.named("gfx90a", 0x3f)
};

const CDNA3: Chip = Chip {
    generation: Generation::Gfx942,
    features: with!(CDNA2.features, Features: ARCHITECTED_SCRATCH, SCRATCH_WITHOUT_ADDRESS, FLOAT_ATOMIC_DENORMALS,
        REMOTE_ATOMICS),
    hazards: GCN5.hazards,
    ..CDNA2.named("gfx9-4-generic", 0x5f)
};

const RDNA1: Chip = Chip {
    name: "gfx1010",
    generation: Generation::Gfx10,
    features: with!(Features::WAVE32, Features: STORE_COUNTER, BACK_OFF_BARRIER, XNACK, FLAT_OFFSET_BUG,
        MISALIGNED_LDS_BUG),
    extensions: Extensions::FUSED,
    hazards: with!(Hazards::VMEM_READ_THEN_SCALAR_WRITE, Hazards: SMEM_READ_THEN_VECTOR_WRITE,
        EXEC_READ_THEN_VECTOR_WRITE, CMPX_THEN_PERMLANE, LDS_BRANCH_VMEM, SMEM_REPLAY, BRANCH_OFFSET_3F,
        FLOAT_ATOMIC_THEN_DENORM_MODE),
    elf_machine: 0x33,
    vgpr_file: 1024,
    vgpr_step: 8,
    max_waves_per_simd: 20,
    lds_bytes: 64 * KIB,
};

const RDNA1_WITH_DOT: Chip = RDNA1.extended(with!(Extensions::DOT, Extensions: SHORT_DOT));

const RDNA2: Chip = Chip {
    generation: Generation::Gfx10_3,
    features: with!(Features::WAVE32, Features: STORE_COUNTER, BACK_OFF_BARRIER, SCRATCH_WITHOUT_ADDRESS),
    hazards: Hazards::FLOAT_ATOMIC_THEN_DENORM_MODE,
    vgpr_step: 16,
    max_waves_per_simd: 16,
    ..RDNA1_WITH_DOT.named("gfx1030", 0x36)
};

/// What RDNA 3, 3.5 and 4 share.
const MODERN_RDNA: Chip = Chip {
    generation: Generation::Gfx11,
    features: with!(RDNA2.features, Features: ARCHITECTED_SCRATCH, PACKED_WORK_ITEM_IDS, DELAY_HINTS,
        FLOAT_ATOMIC_DENORMALS),
    hazards: with!(Hazards::ONLY_IN_WAVE64, Hazards: CMPX_THEN_PERMLANE, MATRIX_THEN_MATRIX),
    ..RDNA2.extended(with!(Extensions::FLOAT_ATOMIC_ADD, Extensions: BF16_DOT))
};

const RDNA3: Chip = Chip {
    hazards: with!(MODERN_RDNA.hazards, Hazards: TRANSCENDENTAL_THEN_USE),
    ..MODERN_RDNA.featuring(with!(Features::WIDE_MULTIPLY_OVERLAP_BUG, Features: IGNORED_TRAP_BUG))
};

const RDNA3_5: Chip = MODERN_RDNA
    .featuring(with!(Features::DPP_SCALAR_SOURCE, Features: FAST_POINT_SAMPLES, EXPORT_PRIORITY))
    .extended(Extensions::SCALAR_FLOATS);

const RDNA4: Chip = Chip {
    generation: Generation::Gfx12,
    features: with!(RDNA3_5.features.difference(Features::EXPORT_PRIORITY), Features: UNSIGNED_PC, SPLIT_BARRIERS, SPLIT_COUNTERS, ARCHITECTED_WORK_GROUP_IDS,
        REMOTE_ATOMICS),
    hazards: with!(Hazards::CMPX_THEN_PERMLANE, Hazards: MATRIX_THEN_MATRIX, VECTOR_READ_THEN_SGPR_WRITE),
    ..RDNA3_5.extended(with!(Extensions::FP8, Extensions: FOURTH_GENERATION)).with_large_file()
};

pub static CHIPS: &[Chip] = &[
    GCN5.named("gfx900", 0x2c).extended(Extensions::MAD_MIX),
    VEGA20,
    CDNA1,
    CDNA2,
    CDNA3.named("gfx942", 0x4c).extended(with!(Extensions::FP8, Extensions: XF32)),
    Chip {
        lds_bytes: 160 * KIB,
        ..CDNA3.named("gfx950", 0x4f).extended(with!(Extensions::FP8, Extensions: CDNA4, FOURTH_GENERATION, BF16_DOT))
    },
    RDNA1,
    RDNA1_WITH_DOT.named("gfx1011", 0x34),
    RDNA1_WITH_DOT.named("gfx1012", 0x35),
    RDNA2,
    RDNA2.named("gfx1031", 0x37),
    RDNA2.named("gfx1032", 0x38),
    RDNA2.named("gfx1033", 0x39),
    RDNA2.named("gfx1034", 0x3e),
    RDNA2.named("gfx1035", 0x3d),
    RDNA2.named("gfx1036", 0x45),
    RDNA3.named("gfx1100", 0x41).featuring(Features::SIXTEEN_INPUTS_BUG).with_large_file(),
    RDNA3.named("gfx1101", 0x46).with_large_file(),
    RDNA3.named("gfx1102", 0x47).featuring(Features::SIXTEEN_INPUTS_BUG),
    RDNA3.named("gfx1103", 0x44),
    RDNA3_5.named("gfx1150", 0x43),
    RDNA3_5.named("gfx1151", 0x4a).with_large_file(),
    RDNA3_5.named("gfx1152", 0x55),
    RDNA3_5.named("gfx1153", 0x58),
    RDNA4.named("gfx1200", 0x48),
    RDNA4.named("gfx1201", 0x4e),
    GCN5.featuring(Features::GENERIC),
    CDNA3.featuring(Features::GENERIC),
    RDNA1.named("gfx10-1-generic", 0x52).featuring(Features::GENERIC),
    RDNA2.named("gfx10-3-generic", 0x53).featuring(Features::GENERIC),
    RDNA3
        .named("gfx11-generic", 0x54)
        .featuring(with!(Features::GENERIC, Features: SIXTEEN_INPUTS_BUG, FAST_POINT_SAMPLES, EXPORT_PRIORITY)),
    RDNA4.named("gfx12-generic", 0x59).featuring(Features::GENERIC),
];

impl Chip {
    pub fn by_name(name: &str) -> Option<&'static Chip> {
        CHIPS.iter().find(|chip| chip.name == name)
    }

    /// The chip whose matrix latencies code for this one must allow for. Generic CDNA 3 code runs on CDNA 4 too.
    pub(crate) fn slowest_at_matrices(&'static self) -> &'static Chip {
        let is_generic = self.features.contains(Features::GENERIC);
        let may_run_on = |other: &Chip| is_generic && other.generation == self.generation;
        CHIPS.iter().find(|other| may_run_on(other) && other.extensions.contains(Extensions::CDNA4)).unwrap_or(self)
    }

    const fn named(self, name: &'static str, elf_machine: u8) -> Self {
        Self { name, elf_machine, ..self }
    }

    const fn featuring(self, features: Features) -> Self {
        Self { features: self.features.union(features), ..self }
    }

    const fn extended(self, extensions: Extensions) -> Self {
        Self { extensions: self.extensions.union(extensions), ..self }
    }

    /// With half as many vector registers again.
    const fn with_large_file(self) -> Self {
        Self { vgpr_file: self.vgpr_file * 3 / 2, vgpr_step: self.vgpr_step * 3 / 2, ..self }
    }
}
