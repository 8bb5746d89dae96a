//! Reads one operand into a frame: picks its bytes or halves, applies `abs` and `neg`, and flushes denormals.

use comber_target_amdgpu::isa::{Encoding, Format, MachineInst, Op, OpFlags, Operand, OperandType, Sdwa};
use comber_target_amdgpu::target::WaveSize;

use super::{Element, Flushing, element_type, float_format};
use crate::Fault;
use crate::bits::{low_bits, sign_extend};
use crate::execute::scalar_source::ScalarSource;
use crate::execute::unsupported;
use crate::float::{Float, FloatFormat, Half, Lane, Mode};
use crate::program::Mnemonic;
use crate::registers::Registers;

const LOW_SIGN: u64 = 1 << 15;
const HIGH_SIGN: u64 = 1 << 31;

#[derive(Clone, Copy)]
enum Origin {
    Scalar(ScalarSource),
    Vector(Operand),
    VectorPair(Operand),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Selection {
    Whole,
    Field {
        start: u32,
        bits: u32,
        signed: bool,
    },
    /// Two halves side by side, each from the given bit.
    Halves {
        low: u32,
        high: u32,
    },
    /// A half, converted to single precision.
    Widened {
        start: u32,
    },
}

/// The first bit and the width of what an SDWA selector names.
pub(super) fn sdwa_field(selector: u8) -> (u32, u32) {
    match u32::from(selector) {
        byte @ 0..4 => (8 * byte, 8),
        word @ 4..6 => (16 * (word - 4), 16),
        _ => (0, 32),
    }
}

pub(super) struct Source {
    origin: Origin,
    selection: Selection,
    cleared_signs: u64,
    flipped_signs: u64,
    format: Option<FloatFormat>,
    flushing: Flushing,
}

/// One source's bits of the instruction's modifier masks.
#[derive(Clone, Copy)]
struct Modifiers {
    neg: bool,
    abs: bool,
    select: bool,
    select_high: bool,
}

impl Modifiers {
    fn of(inst: &MachineInst, index: usize) -> Self {
        let bit = |mask: u8| mask >> index & 1 != 0;
        // These use `neg` to say that their elements are signed.
        let has_signs = !Mnemonic::of(inst.op).suffix.starts_with("iu");
        Self {
            neg: has_signs && bit(inst.modifiers.neg),
            abs: has_signs && bit(inst.modifiers.abs),
            select: bit(inst.modifiers.op_sel),
            select_high: inst.op.info().format != Format::Vop3p || bit(inst.modifiers.op_sel_hi),
        }
    }
}

impl Source {
    pub fn prepare(inst: &MachineInst, index: usize, element: Option<Element>, wave: WaveSize) -> Result<Self, Fault> {
        let (info, modifiers) = (inst.op.info(), Modifiers::of(inst, index));
        let is_widened = info.flags.contains(OpFlags::MIXED_PRECISION) && modifiers.select_high;
        let stored_type = if is_widened { OperandType::PackedF16 } else { info.src[index] };
        let origin = match (inst.src[index], stored_type.dwords(wave)) {
            (_, 3..) => return Err(unsupported("this instruction")),
            (register, 1) if register.is_per_lane() => Origin::Vector(register),
            (register, _) if register.is_per_lane() => Origin::VectorPair(register),
            (_, dwords) => Origin::Scalar(ScalarSource::new(inst, index, stored_type, dwords)?),
        };
        let ty = element_type(info.src[index], element);
        let (cleared_signs, flipped_signs) = sign_changes(ty, element, info.format, modifiers);
        let selection = if is_widened {
            Selection::Widened { start: half_start(modifiers.select) }
        } else {
            selection(inst, index, ty, element, modifiers)
        };
        Ok(Self {
            origin,
            selection,
            cleared_signs,
            flipped_signs,
            format: float_format(ty),
            flushing: Flushing::of(inst.op).0,
        })
    }

    #[inline]
    pub fn read(&self, registers: &Registers, values: &mut [u64]) {
        match self.origin {
            Origin::Scalar(source) => {
                let mut value = [source.read(registers)];
                self.adjust(&mut value, registers.mode);
                return values.fill(value[0]);
            }
            Origin::Vector(register) => {
                values.iter_mut().zip(registers.row(register)).for_each(|(value, &dword)| *value = dword.into());
            }
            Origin::VectorPair(register) => {
                let dwords = registers.row(register).iter().zip(registers.row(register.offset(1)));
                values
                    .iter_mut()
                    .zip(dwords)
                    .for_each(|(value, (&low, &high))| *value = u64::from(low) | u64::from(high) << 32);
            }
        }
        self.adjust(values, registers.mode);
    }

    #[inline]
    fn adjust(&self, values: &mut [u64], mode: Mode) {
        match self.selection {
            Selection::Whole => {}
            Selection::Field { start, bits, signed: false } => update(values, |value| value >> start & low_bits(bits)),
            Selection::Field { start, bits, signed: true } => {
                update(values, |value| sign_extend(value >> start, bits) as u64)
            }
            Selection::Halves { low, high } => {
                update(values, |value| value >> low & 0xffff | (value >> high & 0xffff) << 16)
            }
            Selection::Widened { start } => {
                if mode.flushes_inputs(FloatFormat::HALF) {
                    update(values, |value| FloatFormat::HALF.flush(value >> start) << start);
                }
                update(values, |value| f32::nearest(Half::from_lane(value >> start).widen()).to_lane());
            }
        }
        if self.cleared_signs | self.flipped_signs != 0 {
            update(values, |value| value & !self.cleared_signs ^ self.flipped_signs);
        }
        if let Some(format) = self.format.filter(|&format| self.flushing.applies(mode.flushes_inputs(format))) {
            update(values, |value| format.flush(value));
        }
    }
}

#[inline]
pub(super) fn update(values: &mut [u64], change: impl Fn(u64) -> u64) {
    for value in values {
        *value = change(*value);
    }
}

fn half_start(high: bool) -> u32 {
    16 * u32::from(high)
}

fn is_packed(ty: OperandType) -> bool {
    matches!(ty, OperandType::PackedB16 | OperandType::PackedF16 | OperandType::PackedBf16)
}

fn selection(
    inst: &MachineInst,
    index: usize,
    ty: OperandType,
    element: Option<Element>,
    modifiers: Modifiers,
) -> Selection {
    let high = if element == Some(Element::High) { modifiers.select_high } else { modifiers.select };
    if inst.encoding == Encoding::Sdwa && index < 2 {
        let sdwa = Sdwa::from_imm(inst.imm);
        let (start, bits) = sdwa_field(sdwa.src_sel[index]);
        Selection::Field { start, bits, signed: sdwa.sign_extend[index] }
    } else if matches!(inst.op, Op::v_cvt_f32_fp8 | Op::v_cvt_f32_bf8) {
        // The byte's number has its high bit first.
        Selection::Field { start: 8 * u32::from(inst.modifiers.op_sel.reverse_bits() >> 6), bits: 8, signed: false }
    } else if inst.op.info().src[index] == OperandType::PackedF32 {
        // `v_pk_mov_b32` takes one result from each source, and picks both with `op_sel`.
        let high = if inst.op == Op::v_pk_mov_b32 { modifiers.select } else { high };
        Selection::Field { start: 32 * u32::from(high), bits: 32, signed: false }
    } else if is_packed(ty) {
        Selection::Halves { low: half_start(modifiers.select), high: half_start(modifiers.select_high) }
    } else if ty.is_16_bit() && high || inst.op == Op::s_cvt_hi_f32_f16 {
        Selection::Field { start: 16, bits: 16, signed: false }
    } else {
        Selection::Whole
    }
}

/// The sign bits to clear, then those to flip. In a packed operand of VOP3P, `abs` negates the high half.
fn sign_changes(ty: OperandType, element: Option<Element>, format: Format, modifiers: Modifiers) -> (u64, u64) {
    let only_if = |condition: bool, signs: u64| if condition { signs } else { 0 };
    let element_sign = if ty.is_16_bit() { LOW_SIGN } else { HIGH_SIGN };
    let signs = match (element, ty) {
        (Some(Element::Low), _) => return (0, only_if(modifiers.neg, element_sign)),
        (Some(Element::High), _) => return (0, only_if(modifiers.abs, element_sign)),
        _ if is_packed(ty) && format == Format::Vop3p => {
            return (0, only_if(modifiers.neg, LOW_SIGN) | only_if(modifiers.abs, HIGH_SIGN));
        }
        _ if is_packed(ty) => LOW_SIGN | HIGH_SIGN,
        _ if ty.is_16_bit() => LOW_SIGN,
        (_, OperandType::F64) => FloatFormat::DOUBLE.sign_bit(),
        _ => HIGH_SIGN,
    };
    (only_if(modifiers.abs, signs), only_if(modifiers.neg, signs))
}
