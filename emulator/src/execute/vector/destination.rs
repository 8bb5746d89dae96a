//! Writes a result: applies the output modifier, the clamp and the denormal mode, then merges it into its register.
//!
//! On RDNA a 16-bit result leaves the other half of its register alone. On GCN most clear it, and only the
//! instructions that can choose a half keep the other.

use comber_target_amdgpu::isa::{Encoding, InstFlags, MachineInst, Op, OpFlags, Operand, OperandType, Sdwa};
use comber_target_amdgpu::target::WaveSize;

use super::formula::Frame;
use super::source::{sdwa_field, update};
use super::{Element, Flushing, element_type, float_format};
use crate::bits::{low_bits, sign_extend};
use crate::float::{FloatFormat, Mode};
use crate::registers::Registers;
use crate::rules::Rules;

const SDWA_SIGN_EXTEND: u8 = 1;

/// What becomes of the bits around a narrow result.
#[derive(Clone, Copy)]
enum Rest {
    Kept,
    Zeroed,
    SignExtended,
}

#[derive(Clone, Copy)]
enum Placement {
    Scalar,
    Dword,
    Pair,
    Field { start: u32, bits: u32, rest: Rest },
}

pub(super) struct Destination {
    register: Operand,
    placement: Placement,
    format: Option<FloatFormat>,
    flushing: Flushing,
    /// The output modifier, as a power of two.
    scale: i32,
    clamp: bool,
}

impl Destination {
    pub fn prepare(inst: &MachineInst, element: Option<Element>, wave: WaveSize, rules: &Rules) -> Self {
        let info = inst.op.info();
        let ty = element_type(info.dst[0], element);
        let is_high_dword = info.dst[0] == OperandType::PackedF32 && element == Some(Element::High);
        let placement = if !inst.dst[0].is_per_lane() {
            Placement::Scalar
        } else if info.flags.contains(OpFlags::RESULT_BYTE) {
            Placement::Field { start: 8 * u32::from(inst.modifiers.op_sel >> 2), bits: 8, rest: Rest::Kept }
        } else if inst.encoding == Encoding::Sdwa && ty.dwords(wave) == 1 {
            let sdwa = Sdwa::from_imm(inst.imm);
            let (start, bits) = sdwa_field(sdwa.dst_sel);
            let rest = match sdwa.dst_unused {
                Sdwa::PRESERVE => Rest::Kept,
                SDWA_SIGN_EXTEND => Rest::SignExtended,
                _ => Rest::Zeroed,
            };
            Placement::Field { start, bits, rest }
        } else if ty.is_16_bit() {
            let selects_high =
                matches!(inst.op, Op::v_fma_mixhi_f16 | Op::v_mad_mixhi_f16) || inst.modifiers.op_sel >> 3 != 0;
            let high = element.map_or(selects_high, |element| element == Element::High);
            let cannot_choose = info.format.is_short_vector() || info.flags.contains(OpFlags::NO_HALVES);
            let clears = rules.results_clear_high_half && cannot_choose && element.is_none();
            Placement::Field {
                start: 16 * u32::from(high),
                bits: 16,
                rest: if clears { Rest::Zeroed } else { Rest::Kept },
            }
        } else if ty.dwords(wave) == 2 {
            Placement::Pair
        } else {
            Placement::Dword
        };
        Self {
            register: inst.dst[0].offset(is_high_dword.into()),
            placement,
            format: float_format(ty),
            flushing: Flushing::of(inst.op).1,
            scale: [0, 1, 2, -1][usize::from(inst.omod & 3)],
            clamp: inst.flags.contains(InstFlags::CLAMP),
        }
    }

    #[inline]
    pub fn write(&self, registers: &mut Registers, frame: &mut Frame) {
        if let Some(format) = self.format {
            self.finish_floats(format, &mut frame.results[..frame.lanes], frame.mode);
        }
        let (results, lanes) = (&frame.results, frame.enabled);
        match self.placement {
            Placement::Scalar => registers.set_scalar(self.register, 1, results[0]),
            Placement::Dword => registers.update_row(self.register, lanes, |lane, _| results[lane] as u32),
            Placement::Pair => {
                registers.update_row(self.register, lanes, |lane, _| results[lane] as u32);
                registers.update_row(self.register.offset(1), lanes, |lane, _| (results[lane] >> 32) as u32);
            }
            Placement::Field { start, bits, rest } => {
                let mask = (low_bits(bits) << start) as u32;
                registers.update_row(self.register, lanes, |lane, old| match rest {
                    Rest::Kept => old & !mask | (results[lane] << start) as u32 & mask,
                    Rest::Zeroed => (results[lane] << start) as u32 & mask,
                    Rest::SignExtended => (sign_extend(results[lane], bits) << start) as u32,
                });
            }
        }
    }

    #[inline]
    fn finish_floats(&self, format: FloatFormat, results: &mut [u64], mode: Mode) {
        let flushes = self.flushing.applies(mode.flushes_results(format));
        // The hardware ignores an output modifier in IEEE mode, and when it keeps denormals.
        if self.scale != 0 && flushes && !mode.is_ieee() {
            update(results, |bits| format.round(format.widen(bits) + 0.0, self.scale, mode.rounding(format)));
        }
        if self.clamp {
            let one = (format.bias() as u64) << format.fraction_bits;
            let clamped_nan = |bits| if mode.clamps_nan() { 0 } else { bits };
            update(results, |bits| {
                if format.is_nan(bits) { clamped_nan(bits) } else { format.rank(bits).clamp(0, one as i64) as u64 }
            });
        }
        if flushes {
            update(results, |bits| format.flush(bits));
        }
    }
}
