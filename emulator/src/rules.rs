//! How the generations differ in behaviour, as one row each. Differences in encoding are the ISA table's.
//!
//! The rows are written apart from the compiler's table of chips, so that a mistake in either shows.

use comber_target_amdgpu::target::{Chip, Extensions, Generation, Target, WaveSize};

use crate::check::Hazards;

/// Which accesses share a wait counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counters {
    /// `vmcnt` has all of vector memory, and `lgkmcnt` has LDS and scalar loads.
    Two,
    /// Stores have `vscnt`.
    Three,
    /// Loads, samples, stores, LDS and scalar loads have one each.
    Split,
}

/// How a buffer access is checked against its resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferBounds {
    /// By index if there are an index and a stride, and otherwise by offset.
    Implied,
    /// As a field of the resource says.
    Selected,
}

/// What `fp8` and `bf8` mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ByteFloats {
    /// CDNA 3's: no infinity, and the negative zero stands for NaN.
    Finite,
    /// The Open Compute Project's E4M3 and E5M2.
    Open,
}

/// Where a wave's accumulation registers come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Accumulators {
    None,
    /// A file of their own, with as many as the wave has vector registers.
    Separate,
    /// What the wave's vector registers leave of its share of one file.
    Shared,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub hazards: Hazards,
    pub counters: Counters,
    pub accumulators: Accumulators,
    pub buffer_bounds: BufferBounds,
    pub byte_floats: ByteFloats,
    /// Which bits of a buffer resource's second dword turn swizzling on.
    pub swizzle_bits: u32,
    /// How many lanes `ds_permute_b32` and `ds_bpermute_b32` join.
    pub permute_lanes: usize,
    /// The hardware does not stall one wave for its vector results; `s_delay_alu` has to say when to.
    pub needs_delay_hints: bool,
    /// Most 16-bit results clear the high half of their register.
    pub results_clear_high_half: bool,
    /// A 16-bit load clears the other half of its register. The code object says whether that may be so.
    pub loads_clear_other_half: bool,
    /// The MODE register chooses how NaNs are treated by clamps, minimum and maximum.
    pub has_nan_modes: bool,
    /// The work-group's id arrives in trap registers.
    pub has_architected_ids: bool,
}

const GCN5: Rules = Rules {
    hazards: Hazards::WAIT_STATES,
    counters: Counters::Two,
    accumulators: Accumulators::None,
    buffer_bounds: BufferBounds::Implied,
    byte_floats: ByteFloats::Open,
    swizzle_bits: 1 << 31,
    permute_lanes: 64,
    needs_delay_hints: false,
    results_clear_high_half: true,
    loads_clear_other_half: false,
    has_nan_modes: true,
    has_architected_ids: false,
};

const CDNA1: Rules = Rules { accumulators: Accumulators::Separate, ..GCN5 };
const CDNA4: Rules = Rules { accumulators: Accumulators::Shared, ..GCN5 };
const CDNA3: Rules = Rules { byte_floats: ByteFloats::Finite, ..CDNA4 };
const CDNA2: Rules = Rules { hazards: CDNA4.hazards.union(Hazards::SHIFT_BY_LAST_REGISTER), ..CDNA4 };

const RDNA2: Rules = Rules {
    hazards: Hazards::FLOAT_ATOMIC_THEN_DENORM_MODE,
    counters: Counters::Three,
    buffer_bounds: BufferBounds::Selected,
    permute_lanes: 32,
    results_clear_high_half: false,
    ..GCN5
};

const RDNA1: Rules = Rules {
    hazards: RDNA2
        .hazards
        .union(Hazards::VMEM_READ_THEN_SCALAR_WRITE)
        .union(Hazards::SMEM_READ_THEN_VECTOR_WRITE)
        .union(Hazards::EXEC_READ_THEN_VECTOR_WRITE)
        .union(Hazards::CMPX_THEN_PERMLANE)
        .union(Hazards::LDS_BRANCH_VMEM)
        .union(Hazards::BRANCH_OFFSET_3F)
        .union(Hazards::MISALIGNED_LDS),
    ..RDNA2
};

const RDNA3_5: Rules = Rules {
    hazards: Hazards::CMPX_THEN_PERMLANE
        .union(Hazards::PARTIAL_FORWARDING)
        .union(Hazards::MASK_READ_THEN_SCALAR_WRITE)
        .union(Hazards::MATRIX_THEN_MATRIX),
    needs_delay_hints: true,
    swizzle_bits: 3 << 30,
    ..RDNA2
};

const RDNA3: Rules = Rules {
    hazards: RDNA3_5.hazards.union(Hazards::TRANSCENDENTAL_THEN_USE).union(Hazards::WIDE_MULTIPLY_OVERLAP),
    ..RDNA3_5
};

const RDNA4: Rules = Rules {
    hazards: Hazards::CMPX_THEN_PERMLANE.union(Hazards::MATRIX_THEN_MATRIX).union(Hazards::SCALAR_PAIR_REWRITTEN),
    counters: Counters::Split,
    permute_lanes: 64,
    has_nan_modes: false,
    has_architected_ids: true,
    ..RDNA3_5
};

impl Rules {
    /// For IR that names no chip.
    pub const DEFAULT: Self = RDNA2;

    pub fn of_chip(chip: &Chip) -> Self {
        let has = |extension| chip.extensions.contains(extension);
        match chip.generation {
            Generation::Gfx9 if has(Extensions::MFMA) => CDNA1,
            Generation::Gfx9 => GCN5,
            Generation::Gfx90a => CDNA2,
            Generation::Gfx942 if has(Extensions::CDNA4) => CDNA4,
            Generation::Gfx942 => CDNA3,
            Generation::Gfx10 => RDNA1,
            Generation::Gfx10_3 => RDNA2,
            Generation::Gfx11 if has(Extensions::SCALAR_FLOATS) => RDNA3_5,
            Generation::Gfx11 => RDNA3,
            Generation::Gfx12 => RDNA4,
        }
    }

    pub fn of(target: &Target) -> Self {
        let mut rules = Self::of_chip(target.chip);
        if target.wave == WaveSize::Wave32 {
            rules.hazards -= Hazards::PARTIAL_FORWARDING | Hazards::MASK_READ_THEN_SCALAR_WRITE;
        }
        if target.cu_mode {
            rules.hazards -= Hazards::MISALIGNED_LDS;
        }
        rules
    }
}
