//! How large a function's work-groups may be, and how many registers and waves that leaves room for.
//!
//! All the waves of a work-group must be resident at once, so its size caps the vector registers of each.

use comber_core::FunctionAttributes;

use super::Settings;
use super::declared::Declared;
use crate::isa::Operand;
use crate::target::{Features, Generation, Target};

const MAX_WORK_GROUP_SIZE: u32 = 1024;
/// In a unified file, the accumulation registers start at a multiple of this.
pub const ACCUMULATOR_ALIGN: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterCaps {
    pub vgprs: u32,
    pub sgprs: u32,
    pub agprs: u32,
}

impl RegisterCaps {
    pub const HARDWARE: Self = Self { vgprs: 256, sgprs: Operand::SGPR_COUNT as u32, agprs: 256 };
    /// Below these a kernel's inputs and the operands of one instruction may not fit.
    const LEAF_FLOOR: Self = Self { vgprs: 8, sgprs: 24, agprs: 0 };
    /// The first registers that survive a call are `v40` to `v47` and `s34` to `s39`.
    const CALLING_FLOOR: Self = Self { vgprs: 48, sgprs: 48, agprs: 0 };
    const SLOW_PATHS: Self = Self { vgprs: 32, sgprs: 32, agprs: 32 };

    pub fn min(self, other: Self) -> Self {
        self.combine(other, u32::min)
    }

    fn combine(self, other: Self, pick: fn(u32, u32) -> u32) -> Self {
        Self {
            vgprs: pick(self.vgprs, other.vgprs),
            sgprs: pick(self.sgprs, other.sgprs),
            agprs: pick(self.agprs, other.agprs),
        }
    }
}

/// The scalar registers that a wave has beyond the general ones: VCC, and on GCN `xnack_mask` and `flat_scratch`.
pub fn special_sgprs(target: Target) -> u32 {
    if target.generation().is_gcn() { 6 } else { 2 }
}

/// The most private memory that a lane can have, by the width and the unit of the field that holds a wave's share.
pub fn max_private_bytes(target: Target) -> u32 {
    let (bits, step) = match target.generation() {
        Generation::Gfx12 => (18, 256),
        Generation::Gfx11 => (15, 256),
        _ => (13, 1024),
    };
    ((1 << bits) - 1) * step / target.wave.lanes()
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
    /// As in LLVM, a range that the hardware cannot meet counts as absent. `usual_size` then stands in, if given.
    pub fn new(declared: &Declared, attributes: &FunctionAttributes, usual_size: Option<u32>) -> Self {
        let range =
            declared.work_group_sizes.filter(|&[min, max]| 1 <= min && min <= max && max <= MAX_WORK_GROUP_SIZE);
        let declared_size = range.map(|[_, max]| max).or(usual_size).unwrap_or(MAX_WORK_GROUP_SIZE);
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
    if target.generation().is_gcn() { 4 } else { 2 * compute_units(target) }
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
    let declared_sgprs = declared.sgprs.map(|count| count.saturating_sub(special_sgprs(target)));
    let asked_vgprs = settings.max_vgprs.or(declared.vgprs).filter(positive);
    let share = target.file_share(wanted_waves.max(resident_waves));
    let wanted = RegisterCaps {
        vgprs: asked_vgprs.unwrap_or(share).min(share),
        sgprs: settings.max_sgprs.or(declared_sgprs).filter(positive).unwrap_or(u32::MAX),
        agprs: u32::MAX,
    };
    let forced = if settings.force_slow_paths { RegisterCaps::SLOW_PATHS } else { RegisterCaps::HARDWARE };
    let floor = if follows_calling_convention { RegisterCaps::CALLING_FLOOR } else { RegisterCaps::LEAF_FLOOR };
    let chip = RegisterCaps { sgprs: target.chip.sgpr_count().into(), ..RegisterCaps::HARDWARE };
    let caps = wanted.min(chip).min(forced).combine(floor, u32::max);
    let agprs = match (target.has(Features::ACCUMULATION_REGISTERS), target.has(Features::UNIFIED_REGISTER_FILE)) {
        (false, _) => 0,
        (true, false) => caps.vgprs,
        (true, true) => wanted.vgprs.saturating_sub(caps.vgprs.next_multiple_of(ACCUMULATOR_ALIGN)),
    };
    RegisterCaps { agprs: agprs.min(caps.agprs), ..caps }
}

/// The most waves per SIMD that the chip, the attributes and the LDS allow.
pub fn max_waves(declared: &Declared, target: Target, group: &WorkGroup, lds_bytes: u32) -> u32 {
    let groups = compute_units(target) * target.chip.lds_bytes / lds_bytes.max(1);
    let by_lds = (groups * group.waves(target)).div_ceil(simds(target));
    let by_attribute = declared_waves(declared, target).map_or(u32::MAX, |[_, max]| max);
    target.chip.max_waves_per_simd.min(by_lds).min(by_attribute).max(group.waves_per_simd(target))
}

/// The same for a kernel of which only its sizes are known.
pub fn waves_for_lds(target: Target, work_group_size: u32, lds_bytes: u32) -> u32 {
    let group = WorkGroup { declared_size: work_group_size, max_size: work_group_size, max_id: [0; 3] };
    max_waves(&Declared::default(), target, &group, lds_bytes)
}
