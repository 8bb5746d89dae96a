//! The registers with which a driver starts a shader, and the list of them that Mesa reads from `.AMDGPU.config`.
//!
//! Registers go by their numbers. Mesa's list has their addresses, which count bytes.

use comber_core::Stage;

use super::{CompiledFunction, Program, descriptor};
use crate::target::{Features, Generation, WaveSize};

pub const PIXEL_INPUTS_ENABLED: u32 = 0xa1b3;
pub const PIXEL_INPUTS_PLACED: u32 = 0xa1b4;
const PIXEL_CONTROL: u32 = 0xa1b6;
const GRAPHICS_SCRATCH_SIZE: u32 = 0xa1ba;
const ENABLED_STAGES: u32 = 0xa2d5;
const DISPATCH_INITIATOR: u32 = 0x2e00;
const COMPUTE_SCRATCH_SIZE: u32 = 0x2e18;
/// These are no registers, but Mesa's numbers for its statistics.
const SPILLED_SGPRS: u32 = 1;
const SPILLED_VGPRS: u32 = 2;

/// In a first register: the counts of vector and scalar registers, and those with the float modes.
const REGISTER_COUNTS: u32 = (1 << 10) - 1;
const COUNTS_AND_MODES: u32 = (1 << 24) - 1;
const USER_SGPRS_SHIFT: u32 = 1;
const WORK_GROUP_IDS: u32 = 7 << 7;
const PIXEL_LDS_SHIFT: u32 = 8;
const COMPUTE_LDS_SHIFT: u32 = 15;
const SCRATCH_SIZE_SHIFT: u32 = 12;

pub struct StageRow {
    /// As PAL spells it.
    pub name: &'static str,
    /// `RSRC1`, which `RSRC2` follows.
    pub first_register: u32,
    /// RDNA's bits in the first register.
    ordered_memory: u32,
    work_group_processor: u32,
    /// The register and the bit that choose waves of 32.
    wave32: Option<(u32, u32)>,
}

impl StageRow {
    pub const fn of(stage: Stage) -> Self {
        let (name, first_register, ordered_memory, work_group_processor, wave32) = match stage {
            Stage::Local => ("ls", 0x2d4a, 0, 0, None),
            Stage::Hull => ("hs", 0x2d0a, 1 << 24, 1 << 26, Some((ENABLED_STAGES, 1 << 21))),
            Stage::Export => ("es", 0x2cca, 0, 0, None),
            Stage::Geometry => ("gs", 0x2c8a, 1 << 25, 1 << 27, Some((ENABLED_STAGES, 1 << 22))),
            Stage::Vertex => ("vs", 0x2c4a, 1 << 27, 0, Some((ENABLED_STAGES, 1 << 23))),
            Stage::Pixel => ("ps", 0x2c0a, 1 << 25, 0, Some((PIXEL_CONTROL, 1 << 15))),
            // With forward progress.
            Stage::Compute => ("cs", 0x2e12, 3 << 30, 1 << 29, Some((DISPATCH_INITIATOR, 1 << 15))),
        };
        Self { name, first_register, ordered_memory, work_group_processor, wave32 }
    }
}

/// A function as the code of a stage.
#[derive(Clone, Copy)]
pub struct StageCode<'a> {
    pub function: &'a CompiledFunction<'a>,
    pub stage: Stage,
}

impl StageCode<'_> {
    pub fn uses_scratch(self) -> bool {
        self.function.usage.stack_bytes > 0 || self.function.usage.has_dynamic_stack
    }

    /// The unit in which a stage's LDS is given out.
    pub fn lds_step(self, stage: Stage) -> u32 {
        let target = self.function.context.target;
        match stage {
            Stage::Pixel if target.generation() >= Generation::Gfx11 => 1024,
            _ if target.chip.lds_bytes > 1 << 16 => 1280,
            _ => 512,
        }
    }

    pub fn lds_steps(self, stage: Stage) -> u32 {
        self.function.context.lds_size.div_ceil(self.lds_step(stage))
    }

    pub fn first_register(self) -> u32 {
        let (row, target) = (StageRow::of(self.stage), self.function.context.target);
        let modes = row.ordered_memory | if target.cu_mode { 0 } else { row.work_group_processor };
        descriptor::first_register(self.function) & COUNTS_AND_MODES
            | if target.generation().is_gcn() { 0 } else { modes }
    }

    /// The driver counts the arguments, and enables those that the hardware fills. RDNA 4's work-group ids are none of them.
    pub fn second_register(self) -> u32 {
        let own_sgprs = u32::from(self.function.context.platform.first_scalar_argument());
        let has_ids = self.function.context.target.has(Features::ARCHITECTED_WORK_GROUP_IDS);
        u32::from(self.uses_scratch())
            | match self.stage {
                Stage::Compute => {
                    own_sgprs << USER_SGPRS_SHIFT
                        | if has_ids { WORK_GROUP_IDS } else { 0 }
                        | self.lds_steps(self.stage) << COMPUTE_LDS_SHIFT
                }
                Stage::Pixel => self.lds_steps(self.stage) << PIXEL_LDS_SHIFT,
                _ => 0,
            }
    }

    pub fn wave_size_bit(self) -> Option<(u32, u32)> {
        StageRow::of(self.stage).wave32.filter(|_| self.function.context.target.wave == WaveSize::Wave32)
    }

    fn scratch_size(self) -> u32 {
        let target = self.function.context.target;
        let step = if target.generation() >= Generation::Gfx11 { 256 } else { 1024 };
        (self.function.usage.stack_bytes * target.wave.lanes()).div_ceil(step) << SCRATCH_SIZE_SHIFT
    }

    fn settings(self) -> Vec<(u32, u32)> {
        let (function, first) = (self.function, StageRow::of(self.stage).first_register);
        let mut settings = match self.stage {
            Stage::Compute => {
                vec![
                    (first, self.first_register()),
                    (first + 1, self.second_register()),
                    (COMPUTE_SCRATCH_SIZE, self.scratch_size()),
                ]
            }
            _ => vec![(first, self.first_register() & REGISTER_COUNTS), (GRAPHICS_SCRATCH_SIZE, self.scratch_size())],
        };
        if self.stage == Stage::Pixel {
            settings.extend([
                (first + 1, self.lds_steps(self.stage) << PIXEL_LDS_SHIFT),
                (PIXEL_INPUTS_ENABLED, function.pixel_inputs.enabled),
                (PIXEL_INPUTS_PLACED, function.pixel_inputs.placed),
            ]);
        }
        settings.extend([(SPILLED_SGPRS, function.spilled_sgprs), (SPILLED_VGPRS, function.spilled_vgprs)]);
        settings
    }
}

/// For each shader in turn, pairs of an address and a value.
pub fn config(program: &Program<'_>) -> Vec<u32> {
    let shaders =
        program.functions.iter().filter_map(|function| Some(StageCode { function, stage: function.context.stage()? }));
    shaders.flat_map(StageCode::settings).flat_map(|(register, value)| [4 * register, value]).collect()
}
