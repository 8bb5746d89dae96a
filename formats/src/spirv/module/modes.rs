//! An entry point's execution modes: the size of a work-group, and the float controls.

use comber_core::{DenormalMode, Flags, FunctionAttributes, FunctionFlags, Result};
use spirv::{BuiltIn, Decoration, ExecutionMode, FPFastMathMode};

use super::{EntryPoint, WHOLE};
use crate::spirv::Reader;
use crate::spirv::ids::Meaning;

const MAX_INVOCATIONS: u64 = 1024;
/// The hardware's divisions, roots and elementary functions are as accurate as Vulkan asks.
const PRECISION: Flags = Flags::APPROXIMATE.union(Flags::RECIPROCAL);
/// Vulkan allows more, but shaders in the field rely on NaNs, infinities and the order of sums.
const LIBERTIES: Flags = Flags::CONTRACT.union(Flags::NO_SIGNED_ZEROS);

#[derive(Clone, Copy)]
pub struct FloatControls {
    precision: Flags,
    /// For an instruction with no decoration.
    liberties: Flags,
}

impl Default for FloatControls {
    fn default() -> Self {
        Self { precision: PRECISION, liberties: LIBERTIES }
    }
}

fn liberties_of(mode: u32) -> Flags {
    let mode = FPFastMathMode::from_bits_retain(mode);
    let mut flags = Flags::empty();
    flags.set(Flags::CONTRACT, mode.intersects(FPFastMathMode::ALLOW_CONTRACT | FPFastMathMode::FAST));
    flags.set(Flags::NO_SIGNED_ZEROS, mode.intersects(FPFastMathMode::NSZ | FPFastMathMode::FAST));
    flags
}

impl Reader<'_> {
    /// Sets the float flags for the result being defined.
    #[inline]
    pub fn apply_float_controls(&mut self) {
        let FloatControls { precision, mut liberties } = self.float_controls;
        if self.survey.has_float_decorations {
            if let Some(mode) = self.survey.decoration(self.result_id, WHOLE, Decoration::FPFastMathMode) {
                liberties = liberties_of(mode);
            }
            if self.survey.has(self.result_id, Decoration::NoContraction) {
                liberties = Flags::empty();
            }
        }
        self.emit.float_flags = precision | liberties;
    }

    pub(super) fn read_modes(&mut self, entry_point: &EntryPoint) -> Result<FunctionAttributes> {
        let mut attributes = FunctionAttributes {
            flags: FunctionFlags::UNIFORM_WORK_GROUP_SIZE | FunctionFlags::CONVERGENT | FunctionFlags::NO_RECURSE,
            denormals_f32: DenormalMode::Flush,
            ..FunctionAttributes::default()
        };
        let mut wide_denormals = None;
        for offset in std::mem::take(&mut self.survey.modes) {
            self.fetch(offset)?;
            if self.word()? == entry_point.function {
                self.read_mode(&mut attributes, &mut wide_denormals)?;
            }
        }
        attributes.denormals_f16_f64 = wide_denormals.unwrap_or(DenormalMode::Keep);
        self.fetch(entry_point.offset)?;
        let size = self.size_constant().or(attributes.required_work_group_size);
        let size = size.ok_or_else(|| self.invalid("has no work-group size"))?;
        let invocations = size.iter().fold(1u64, |product, &axis| product.saturating_mul(axis.into()));
        if !(1..=MAX_INVOCATIONS).contains(&invocations) {
            return Err(
                self.invalid(format_args!("has work-groups of {size:?}; 1 to {MAX_INVOCATIONS} invocations fit"))
            );
        }
        (attributes.required_work_group_size, self.emit.workgroup_size) = (Some(size), size);
        attributes.target = [
            ("amdgpu-flat-work-group-size".into(), format!("{invocations},{invocations}").into()),
            ("target-features".into(), format!("+wavefrontsize{}", self.options.wave_size).into()),
        ]
        .into();
        Ok(attributes)
    }

    fn read_mode(
        &mut self,
        attributes: &mut FunctionAttributes,
        wide_denormals: &mut Option<DenormalMode>,
    ) -> Result<()> {
        use ExecutionMode::*;
        match self.enumerant("execution mode", ExecutionMode::from_u32)? {
            LocalSize => attributes.required_work_group_size = Some([self.word()?, self.word()?, self.word()?]),
            LocalSizeId => {
                attributes.required_work_group_size = Some([self.constant()?, self.constant()?, self.constant()?]);
            }
            mode @ (DenormPreserve | DenormFlushToZero) => {
                let mode = if mode == DenormPreserve { DenormalMode::Keep } else { DenormalMode::Flush };
                if self.word()? == 32 {
                    attributes.denormals_f32 = mode;
                    // The approximations flush.
                    self.float_controls.precision.set(PRECISION, mode == DenormalMode::Flush);
                } else if wide_denormals.replace(mode).is_some_and(|other| other != mode) {
                    return Err(self.unsupported("a denormal mode that differs between 16 and 64 bits"));
                }
            }
            SignedZeroInfNanPreserve => self.float_controls.liberties -= Flags::NO_SIGNED_ZEROS,
            ContractionOff => self.float_controls.liberties -= Flags::CONTRACT,
            FPFastMathDefault => {
                self.type_operand()?;
                let liberties = liberties_of(self.constant()?);
                self.float_controls.liberties &= liberties;
            }
            RoundingModeRTE | LocalSizeHint | LocalSizeHintId => {}
            // Lanes always meet again as early as they can.
            SubgroupUniformControlFlowKHR | MaximallyReconvergesKHR => {}
            mode => return Err(self.unsupported(format_args!("the execution mode {mode:?}"))),
        }
        Ok(())
    }

    /// The constant that is decorated as the work-group's size, which overrides the execution mode.
    fn size_constant(&self) -> Option<[u32; 3]> {
        self.survey.built_ins(BuiltIn::WorkgroupSize).find_map(|id| {
            let Meaning::Value(run) = self.ids.get(id) else { return None };
            let axis =
                |index: usize| u32::try_from(self.emit.function.constant(*self.scalars_of(run).get(index)?)?).ok();
            Some([axis(0)?, axis(1)?, axis(2)?])
        })
    }
}
