//! How large a function's work-groups may be, and how many registers and waves that leaves room for.
//!
//! All the waves of a work-group must be resident at once, so its size caps the vector registers of each.

use comber_core::FunctionAttributes;

use super::declared::Declared;
use super::{Settings, lds};
use crate::isa::Operand;
use crate::target::Target;

const MAX_WORK_GROUP_SIZE: u32 = 1024;
/// `"amdgpu-num-sgpr"` counts VCC as well.
const VCC_SGPRS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterCaps {
    pub vgprs: u32,
    pub sgprs: u32,
}

impl RegisterCaps {
    pub const HARDWARE: Self = Self { vgprs: 256, sgprs: Operand::SGPR_COUNT as u32 };
    /// Below these a kernel's inputs and the operands of one instruction may not fit.
    const LEAF_FLOOR: Self = Self { vgprs: 8, sgprs: 24 };
    /// The first registers that survive a call are `v40` to `v47` and `s34` to `s39`.
    const CALLING_FLOOR: Self = Self { vgprs: 48, sgprs: 48 };
    const SLOW_PATHS: Self = Self { vgprs: 32, sgprs: 32 };

    pub fn min(self, other: Self) -> Self {
        Self { vgprs: self.vgprs.min(other.vgprs), sgprs: self.sgprs.min(other.sgprs) }
    }

    fn max(self, other: Self) -> Self {
        Self { vgprs: self.vgprs.max(other.vgprs), sgprs: self.sgprs.max(other.sgprs) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WorkGroup {
    /// What the metadata promises the runtime.
    pub declared_size: u32,
    /// Less than that if a size is required.
    pub max_size: u32,
    pub max_id: [u32; 3],
}

impl WorkGroup {
    /// As in LLVM, a range that the hardware cannot meet counts as absent.
    pub fn new(declared: &Declared, attributes: &FunctionAttributes) -> Self {
        let range =
            declared.work_group_sizes.filter(|&[min, max]| 1 <= min && min <= max && max <= MAX_WORK_GROUP_SIZE);
        let declared_size = range.map_or(MAX_WORK_GROUP_SIZE, |[_, max]| max);
        let required =
            attributes.required_work_group_size.map(|sizes| sizes.map(|size| size.clamp(1, MAX_WORK_GROUP_SIZE)));
        Self {
            declared_size,
            max_size: required.map_or(declared_size, |sizes| sizes.iter().product::<u32>().min(MAX_WORK_GROUP_SIZE)),
            max_id: required.unwrap_or([declared_size; 3]).map(|size| size - 1),
        }
    }

    fn waves(&self, target: Target) -> u32 {
        self.max_size.div_ceil(target.wave.lanes())
    }

    /// The waves that one work-group puts on each SIMD.
    pub fn waves_per_simd(&self, target: Target) -> u32 {
        self.waves(target).div_ceil(simds(target))
    }
}

/// The compute units over which one work-group spreads.
fn compute_units(target: Target) -> u32 {
    if target.cu_mode { 1 } else { 2 }
}

fn simds(target: Target) -> u32 {
    2 * compute_units(target)
}

fn declared_waves(declared: &Declared, target: Target) -> Option<[u32; 2]> {
    declared.waves_per_simd.filter(|&[min, max]| 1 <= min && min <= max && min <= target.chip.max_waves_per_simd)
}

/// `resident_waves` must fit on one SIMD whatever else is asked.
pub fn register_caps(
    declared: &Declared,
    settings: &Settings,
    target: Target,
    resident_waves: u32,
    follows_calling_convention: bool,
) -> RegisterCaps {
    let wanted_waves = settings.min_waves.or(declared_waves(declared, target).map(|[min, _]| min)).unwrap_or(1);
    let positive = |count: &u32| *count > 0;
    let declared_sgprs = declared.sgprs.map(|count| count.saturating_sub(VCC_SGPRS));
    let asked = RegisterCaps {
        vgprs: settings.max_vgprs.or(declared.vgprs).filter(positive).unwrap_or(u32::MAX),
        sgprs: settings.max_sgprs.or(declared_sgprs).filter(positive).unwrap_or(u32::MAX),
    };
    let fitting =
        RegisterCaps { vgprs: target.vgprs_for_waves(wanted_waves.max(resident_waves)), ..RegisterCaps::HARDWARE };
    let forced = if settings.force_slow_paths { RegisterCaps::SLOW_PATHS } else { RegisterCaps::HARDWARE };
    let floor = if follows_calling_convention { RegisterCaps::CALLING_FLOOR } else { RegisterCaps::LEAF_FLOOR };
    asked.min(fitting).min(forced).max(floor)
}

/// The most waves per SIMD that the chip, the attributes and the LDS allow.
pub fn max_waves(declared: &Declared, target: Target, group: &WorkGroup, lds_bytes: u32) -> u32 {
    let groups = compute_units(target) * lds::MAX_BYTES_PER_GROUP / lds_bytes.max(1);
    let by_lds = (groups * group.waves(target)).div_ceil(simds(target));
    let by_attribute = declared_waves(declared, target).map_or(u32::MAX, |[_, max]| max);
    target.chip.max_waves_per_simd.min(by_lds).min(by_attribute).max(group.waves_per_simd(target))
}

/// The same for a kernel of which only its sizes are known.
pub fn waves_for_lds(target: Target, work_group_size: u32, lds_bytes: u32) -> u32 {
    let group = WorkGroup { declared_size: work_group_size, max_size: work_group_size, max_id: [0; 3] };
    max_waves(&Declared::default(), target, &group, lds_bytes)
}
