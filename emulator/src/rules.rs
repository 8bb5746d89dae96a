//! How the generations differ in behaviour, as one row each. Differences in encoding are the ISA table's.

use comber_target_amdgpu::target::{Generation, Target, WaveSize};

use crate::check::Hazards;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub hazards: Hazards,
    /// The hardware does not stall one wave for its vector results; `s_delay_alu` has to say when to.
    pub needs_delay_hints: bool,
    /// Which bits of a buffer resource's second dword turn swizzling on.
    pub swizzle_bits: u32,
}

const RDNA2: Rules =
    Rules { hazards: Hazards::FLOAT_ATOMIC_THEN_DENORM_MODE, needs_delay_hints: false, swizzle_bits: 1 << 31 };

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

const RDNA3: Rules = Rules {
    hazards: Hazards::CMPX_THEN_PERMLANE
        .union(Hazards::TRANSCENDENTAL_THEN_USE)
        .union(Hazards::PARTIAL_FORWARDING)
        .union(Hazards::MASK_READ_THEN_SCALAR_WRITE)
        .union(Hazards::MATRIX_THEN_MATRIX)
        .union(Hazards::WIDE_MULTIPLY_OVERLAP),
    needs_delay_hints: true,
    swizzle_bits: 3 << 30,
};

impl Rules {
    pub fn of(target: &Target) -> Self {
        let mut rules = match target.generation() {
            Generation::Gfx10 => RDNA1,
            Generation::Gfx9 | Generation::Gfx90a | Generation::Gfx942 | Generation::Gfx10_3 => RDNA2,
            Generation::Gfx11 | Generation::Gfx12 => RDNA3,
        };
        if target.wave == WaveSize::Wave32 {
            rules.hazards -= Hazards::PARTIAL_FORWARDING | Hazards::MASK_READ_THEN_SCALAR_WRITE;
        }
        if target.cu_mode {
            rules.hazards -= Hazards::MISALIGNED_LDS;
        }
        rules
    }
}
