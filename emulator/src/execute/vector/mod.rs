//! Vector arithmetic, in three steps that each loop over the lanes.
//!
//! `source` copies the operands into a frame and applies what the encoding does to them; a `Formula` computes on
//! the frame; `destination` applies the output modifiers and merges the result into its register. So a formula
//! knows nothing of SDWA, DPP, halves or denormal modes. Packed instructions, swaps and dual-issue pairs are two
//! such computations, which both read before either writes. A float instruction with a scalar result is the same
//! computation in one lane.

mod byte_float;
mod compare;
mod convert;
mod destination;
mod division;
mod dot;
mod dpp;
mod floating;
mod formula;
mod integer;
mod source;

use comber_target_amdgpu::isa::{InstFlags, MachineInst, Op, OpFlags, Operand, OperandType};
use comber_target_amdgpu::target::WaveSize;

use super::scalar_source::ScalarSource;
use super::unsupported;
use crate::Fault;
use crate::float::FloatFormat;
use crate::program::Mnemonic;
use crate::registers::Registers;
use crate::rules::Rules;
use destination::Destination;
use dpp::Shuffle;
use formula::{Formula, Frame};
use source::Source;

/// Working space for the two computations of a bundle.
#[derive(Default)]
pub(crate) struct Frames([Frame; 2]);

/// The computations of one instruction.
pub(crate) struct Bundle(Vec<Computation>);

pub(crate) fn is_scalar_float(op: Op) -> bool {
    op.info().format.is_scalar_alu() && op.name().split('_').any(|word| matches!(word, "f16" | "f32"))
}

impl Bundle {
    pub fn prepare(insts: &[MachineInst], wave: WaveSize, rules: &Rules) -> Result<Self, Fault> {
        let mut computations = Vec::new();
        for inst in insts.iter().filter(|inst| inst.op != Op::v_nop) {
            if inst.op.info().flags.contains(OpFlags::WRITES_SRC) {
                computations.push(Computation::prepare(inst, None, wave, rules)?);
                computations.push(Computation::prepare(&reversed_move(inst)?, None, wave, rules)?);
            } else if Mnemonic::of(inst.op).stem.starts_with("pk_") {
                computations.push(Computation::prepare(inst, Some(Element::Low), wave, rules)?);
                computations.push(Computation::prepare(inst, Some(Element::High), wave, rules)?);
            } else {
                computations.push(Computation::prepare(inst, None, wave, rules)?);
            }
        }
        Ok(Self(computations))
    }

    #[inline]
    pub fn execute(&self, registers: &mut Registers, frames: &mut Frames) {
        for (computation, frame) in self.0.iter().zip(&mut frames.0) {
            computation.compute(registers, frame);
        }
        for (computation, frame) in self.0.iter().zip(&mut frames.0) {
            if let Some(destination) = &computation.destination {
                destination.write(registers, frame);
            }
            let flags = frame.flags_out & frame.enabled;
            match computation.flags_result {
                Operand::SCC => registers.scc = flags != 0,
                mask => registers.set_mask(mask, flags),
            }
            if computation.writes_exec {
                registers.set_mask(Operand::EXEC, flags);
            }
        }
    }
}

/// The other direction of a swap.
fn reversed_move(swap: &MachineInst) -> Result<MachineInst, Fault> {
    if !swap.src[0].is_vgpr() {
        return Err(unsupported("a swap with anything but a vector register"));
    }
    let mut reversed = MachineInst::new(swap.op, &swap.src[..1], &swap.dst[..1]);
    reversed.modifiers.op_sel = swap.modifiers.op_sel >> 3 & 1 | (swap.modifiers.op_sel & 1) << 3;
    Ok(reversed)
}

/// Which result of a packed instruction a computation gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Low,
    High,
}

/// When an instruction flushes denormal operands or results.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flushing {
    ByMode,
    Always,
    Never,
}

impl Flushing {
    /// For operands, then for the result.
    fn of(op: Op) -> (Self, Self) {
        let mnemonic = Mnemonic::of(op);
        match (mnemonic.stem, mnemonic.suffix) {
            ("rcp" | "rcp_iflag" | "rsq" | "sqrt" | "exp" | "log", "f32")
            | ("mad" | "mac" | "madak" | "madmk" | "mad_legacy" | "mac_legacy", "f32")
            | ("s_rcp" | "s_rsq" | "s_sqrt" | "s_exp" | "s_log" | "mad_mix", "f32")
            | ("mad" | "mac" | "madak" | "madmk" | "mad_legacy" | "mad_mixlo" | "mad_mixhi", "f16") => {
                (Self::Always, Self::Always)
            }
            ("mov" | "pk_mov", _) => (Self::Never, Self::Never),
            ("cmp_class" | "cmpx_class" | "div_fmas", _) => (Self::Never, Self::ByMode),
            _ => (Self::ByMode, Self::ByMode),
        }
    }

    #[inline]
    fn applies(self, mode_flushes: bool) -> bool {
        self == Self::Always || self == Self::ByMode && mode_flushes
    }
}

/// The format of an operand that is one float.
fn float_format(ty: OperandType) -> Option<FloatFormat> {
    match ty {
        OperandType::F16 => Some(FloatFormat::HALF),
        OperandType::F32 => Some(FloatFormat::SINGLE),
        OperandType::F64 => Some(FloatFormat::DOUBLE),
        _ => None,
    }
}

/// The type that a computation sees: of one half, if it gives one `element` of a packed result.
fn element_type(ty: OperandType, element: Option<Element>) -> OperandType {
    match (ty, element) {
        (OperandType::PackedF16, Some(_)) => OperandType::F16,
        (OperandType::PackedB16, Some(_)) => OperandType::B16,
        (OperandType::PackedF32, Some(_)) => OperandType::F32,
        _ => ty,
    }
}

struct Computation {
    sources: Vec<Source>,
    shuffle: Option<Shuffle>,
    /// A carry or a condition for each lane.
    mask_source: ScalarSource,
    formula: Formula,
    destination: Option<Destination>,
    /// A lane mask, or SCC.
    flags_result: Operand,
    writes_exec: bool,
    is_scalar: bool,
}

impl Computation {
    fn prepare(inst: &MachineInst, element: Option<Element>, wave: WaveSize, rules: &Rules) -> Result<Self, Fault> {
        let info = inst.op.info();
        let mut sources = Vec::new();
        let mut mask_source = ScalarSource::Register { first: Operand::VCC, dwords: wave.mask_dwords() };
        for (index, ty) in info.src.into_iter().enumerate() {
            match ty {
                OperandType::None => {}
                OperandType::LaneMask => mask_source = ScalarSource::new(inst, index, ty, wave.mask_dwords())?,
                _ => sources.push(Source::prepare(inst, index, element, wave)?),
            }
        }
        let mask_index = info.dst.iter().position(|&ty| ty == OperandType::LaneMask);
        let scc = if info.flags.contains(OpFlags::WRITES_SCC) { Operand::SCC } else { Operand::NONE };
        let has_value = info.dst[0] != OperandType::None && mask_index != Some(0);
        Ok(Self {
            sources,
            shuffle: Shuffle::prepare(inst)?,
            mask_source,
            formula: formula_of(inst, element, rules).ok_or_else(|| unsupported("this instruction"))?,
            destination: has_value.then(|| Destination::prepare(inst, element, wave, rules)),
            flags_result: mask_index.map_or(scc, |index| inst.dst[index]),
            writes_exec: info.flags.contains(OpFlags::WRITES_EXEC),
            is_scalar: info.format.is_scalar_alu() || info.flags.contains(OpFlags::SCALAR_DST),
        })
    }

    #[inline]
    fn compute(&self, registers: &Registers, frame: &mut Frame) {
        frame.enabled = if self.is_scalar { 1 } else { registers.exec() };
        frame.lanes = (u64::BITS - frame.enabled.leading_zeros()) as usize;
        frame.mode = registers.mode;
        frame.flags_in = self.mask_source.read(registers);
        // A shuffle may read lanes beyond the last active one.
        let lanes = if self.shuffle.is_some() { registers.lanes() } else { frame.lanes };
        for (source, values) in self.sources.iter().zip(&mut frame.sources) {
            source.read(registers, &mut values[..lanes]);
        }
        if let Some(shuffle) = &self.shuffle {
            frame.enabled = shuffle.apply(&mut frame.sources[0], frame.enabled);
        }
        self.formula.run(frame);
    }
}

fn formula_of(inst: &MachineInst, element: Option<Element>, rules: &Rules) -> Option<Formula> {
    let mut mnemonic = Mnemonic::of(inst.op);
    mnemonic.stem = ["pk_", "s_"].iter().find_map(|prefix| mnemonic.stem.strip_prefix(prefix)).unwrap_or(mnemonic.stem);
    if inst.op == Op::v_pk_mov_b32 {
        return Some(formula::binary(
            move |low: u32, high: u32| if element == Some(Element::Low) { low } else { high },
        ));
    }
    let saturate = inst.flags.contains(InstFlags::CLAMP);
    integer::formula(inst, mnemonic, saturate)
        .or_else(|| floating::formula(inst.op, mnemonic))
        .or_else(|| compare::formula(mnemonic))
        .or_else(|| convert::formula(inst.op))
        .or_else(|| dot::formula(inst, saturate))
        .or_else(|| byte_float::formula(inst.op, rules.byte_floats))
}
