//! Interpolation and exports: a shader's ties to the stages before it and after it.

use comber_target_amdgpu::isa::{Attribute, Export, Format, MachineInst, Op, Operand};
use comber_target_amdgpu::target::Generation;
use half::f16;

use super::{Device, unsupported};
use crate::bits::{field, low_bits, set_bits};
use crate::float::{Float, Half};
use crate::registers::Registers;
use crate::shader::{Exported, Primitive};
use crate::{Fault, FaultKind};

const QUAD: usize = 4;
/// Where a channel has its value at the first vertex, and the differences to the second and the third.
const P0: usize = 0;
const P10: usize = 1;
const P20: usize = 2;

pub(crate) struct Pipeline {
    pub primitives: Vec<Primitive>,
    pub exports: Vec<Exported>,
}

pub(super) fn execute(registers: &mut Registers, inst: &MachineInst, device: &mut Device) -> Result<(), Fault> {
    let pipeline = device.pipeline.as_mut().ok_or_else(|| unsupported("interpolations or exports in a kernel"))?;
    let (format, mut lanes) = (inst.op.info().format, registers.exec());
    if format == Format::Export {
        pipeline.exports.push(export(registers, inst, device.target.generation()));
        return Ok(());
    } else if format == Format::ParamLoad {
        lanes = set_bits(lanes).fold(0, |quads, lane| quads | low_bits(QUAD as u32) << (lane / QUAD * QUAD));
    }
    let mut results = *registers.row(inst.dst[0]);
    let clears_high_half = inst.op == Op::v_interp_p2_f16 && device.target.generation().is_gcn();
    for lane in set_bits(lanes) {
        results[lane] = match format {
            Format::QuadInterp => interpolate_in_quad(registers, inst, lane),
            _ => interpolate(registers, inst, lane, pipeline.parameters(registers.m0(), inst, lane)?),
        };
        results[lane] &= if clears_high_half { 0xffff } else { u32::MAX };
    }
    *registers.row_mut(inst.dst[0]) = results;
    Ok(())
}

impl Pipeline {
    /// M0 has the place of the first primitive in LDS, and from bit 16 up the quads that start another.
    fn parameters(&self, m0: u32, inst: &MachineInst, lane: usize) -> Result<[u32; 3], Fault> {
        let Attribute { number, channel, .. } = Attribute::from_imm(inst.imm);
        let primitive = field(m0, 16, (lane / QUAD) as u32).count_ones();
        let attributes = self.primitives.get(primitive as usize).filter(|_| field(m0, 0, 16) == 0);
        attributes.and_then(|it| it.get(usize::from(number))).map(|it| it[usize::from(channel)]).ok_or_else(|| {
            Fault::new(FaultKind::BadAccess, format!("lane {lane}: with {m0:#x} in m0 there is no attribute {number}"))
        })
    }
}

fn half_of(bits: u32, is_high: bool) -> f64 {
    f16::from_bits((bits >> (16 * u32::from(is_high))) as u16).to_f64()
}

fn with_half(old: u32, half: u16, is_high: bool) -> u32 {
    if is_high { old & 0xffff | u32::from(half) << 16 } else { old & !0xffff | u32::from(half) }
}

fn interpolate(registers: &Registers, inst: &MachineInst, lane: usize, parameters: [u32; 3]) -> u32 {
    let attribute = Attribute::from_imm(inst.imm);
    let float = |register: Operand| f32::from_bits(registers.row(register)[lane]);
    let (whole, half) =
        (parameters.map(f32::from_bits), parameters.map(|bits| half_of(bits, attribute.is_high) as f32));
    match inst.op {
        Op::lds_param_load => parameters.get(lane % QUAD).copied().unwrap_or(0),
        Op::v_interp_mov_f32 => parameters[[P10, P20, P0][usize::from(attribute.parameter)]],
        Op::v_interp_p1_f32 => whole[P10].mul_add(float(inst.src[0]), whole[P0]).to_bits(),
        Op::v_interp_p2_f32 => whole[P20].mul_add(float(inst.src[0]), float(inst.dst[0])).to_bits(),
        Op::v_interp_p1ll_f16 => half[P10].mul_add(float(inst.src[0]), half[P0]).to_bits(),
        _ => {
            let sum = half[P20].mul_add(float(inst.src[0]), float(inst.src[1]));
            with_half(registers.row(inst.dst[0])[lane], Half::rounded(sum.into(), registers.mode).0, false)
        }
    }
}

/// The parameters are in the first three lanes of the quad, whether or not those are on.
fn interpolate_in_quad(registers: &Registers, inst: &MachineInst, lane: usize) -> u32 {
    let has = |word: &str| inst.op.name().split('_').any(|own| own == word);
    let (is_first_step, has_halves, quad) = (has("p10"), has("f16"), lane / QUAD * QUAD);
    let is_high = |bit: usize| inst.modifiers.op_sel >> bit & 1 != 0;
    let source = |index: usize, lane: usize, is_half: bool| {
        let bits = registers.row(inst.src[index])[lane];
        if is_half { half_of(bits, is_high(index)) } else { f32::from_bits(bits).into() }
    };
    let slope = source(0, quad + if is_first_step { P10 } else { P20 }, has_halves);
    let start = if is_first_step { source(2, quad + P0, has_halves) } else { source(2, lane, false) };
    let sum = slope.mul_add(source(1, lane, false), start);
    let overshoots = |rounded: f64| has("rtz") && rounded.abs() > sum.abs();
    if is_first_step || !has_halves {
        return (sum as f32).to_bits() - u32::from(overshoots((sum as f32).into()));
    }
    let half = f16::from_f64(sum);
    with_half(registers.row(inst.dst[0])[lane], half.to_bits() - u16::from(overshoots(half.to_f64())), is_high(3))
}

fn export(registers: &Registers, inst: &MachineInst, generation: Generation) -> Exported {
    let controls = Export::from_imm(inst.imm);
    Exported {
        target: controls.target,
        row: controls.has_row.then(|| registers.m0()),
        is_done: controls.is_done,
        has_valid_mask: controls.has_valid_mask || generation >= Generation::Gfx11,
        lanes: registers.exec(),
        sources: inst
            .src
            .map(|source| (source != Operand::NONE).then(|| registers.row(source)[..registers.lanes()].into())),
    }
}
