//! The chips, and the choices that fix what code for one of them looks like.

mod chips;
mod features;

pub use chips::{CHIPS, Chip};
pub use features::{Extensions, Features, Hazards};

/// A family of chips that share their encodings: one column of the ISA tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    /// GCN 5 and CDNA 1.
    Gfx9,
    /// CDNA 2.
    Gfx90a,
    /// CDNA 3 and 4.
    Gfx942,
    /// RDNA 1.
    Gfx10,
    /// RDNA 2.
    Gfx10_3,
    /// RDNA 3 and 3.5.
    Gfx11,
    /// RDNA 4.
    Gfx12,
}

impl Generation {
    pub const COUNT: usize = Self::Gfx12 as usize + 1;

    /// GCN or its descendant CDNA, as opposed to RDNA.
    pub const fn is_gcn(self) -> bool {
        (self as u8) < Self::Gfx10 as u8
    }
}

impl Chip {
    /// The wave sizes that the chip runs, the default first.
    pub const fn wave_sizes(&self) -> &'static [WaveSize] {
        if self.features.contains(Features::WAVE32) {
            &[WaveSize::Wave32, WaveSize::Wave64]
        } else {
            &[WaveSize::Wave64]
        }
    }

    /// The general scalar registers. On GCN, `flat_scratch` and `xnack_mask` have the last four numbers.
    pub const fn sgpr_count(&self) -> u16 {
        if self.generation.is_gcn() { 102 } else { 106 }
    }
}

/// Waves that fit on a GCN SIMD, by the most scalar registers that each may then have. Seven always fit.
const GCN_WAVES_BY_SGPRS: [(u32, u32); 4] = [(80, 10), (88, 9), (100, 8), (u32::MAX, 7)];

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
            WaveSize::Wave32 => self.chip.hazards.difference(Hazards::ONLY_IN_WAVE64),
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
        self.file_share(waves).min(256)
    }

    /// A wave's share of the file when `waves` fit. In a unified file it holds the accumulation registers too.
    pub fn file_share(&self, waves: u32) -> u32 {
        let (file, step) = self.vgpr_file_and_step();
        file / waves.clamp(1, self.chip.max_waves_per_simd) / step * step
    }

    /// Waves that fit on one SIMD when each uses `sgprs` scalar registers, the special ones included.
    pub fn waves_for_sgprs(&self, sgprs: u32) -> u32 {
        let limit = GCN_WAVES_BY_SGPRS.iter().find(|&&(most, _)| sgprs <= most && self.generation().is_gcn());
        limit.map_or(u32::MAX, |&(_, waves)| waves).min(self.chip.max_waves_per_simd)
    }

    fn vgpr_file_and_step(&self) -> (u32, u32) {
        let scale = self.wave.mask_dwords();
        (self.chip.vgpr_file / scale, self.chip.vgpr_step / scale)
    }
}
