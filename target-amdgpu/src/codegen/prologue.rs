//! What a function does before its body and after it: set up scratch, move the stack, save and restore registers.

use super::convention::{FRAME_POINTER, RETURN_ADDRESS, SCRATCH_RESOURCE, STACK_ALIGN};
use super::convention::{STACK_POINTER, is_preserved_vgpr};
use super::frame::Frame;
use super::mask_ops::MaskOps;
use super::register_set::RegisterSet;
use super::scalar_alloc::{Shortage, SpillLanes};
use crate::abi::InputRegisters;
use crate::isa::{MachineInst, Op, Operand};

/// `hwreg(HW_REG_FLAT_SCR_LO)`, all 32 bits; the high half is the next register.
const FLAT_SCRATCH_LOW: i32 = 20 | 31 << 11;

#[derive(Default)]
pub struct Surroundings {
    pub prologue: Vec<MachineInst>,
    /// Ends with the instruction that leaves.
    pub epilogue: Vec<MachineInst>,
}

pub fn for_kernel(frame: &mut Frame, inputs: &InputRegisters) -> Surroundings {
    let mut prologue = Vec::new();
    if let Some(wave_offset) = inputs.scratch_wave_offset.filter(|_| frame.needs_scratch()).map(Operand::sgpr) {
        let add_wave_offset = |sum: Operand, base: Operand| {
            [
                MachineInst::new(Op::s_add_u32, &[sum], &[base, wave_offset]),
                MachineInst::new(Op::s_addc_u32, &[sum.offset(1)], &[base.offset(1), Operand::ZERO]),
            ]
        };
        prologue.extend(add_wave_offset(SCRATCH_RESOURCE, SCRATCH_RESOURCE));
        match inputs.flat_scratch_init.map(Operand::sgpr) {
            None => {}
            Some(base) if frame.target.generation().is_gcn() => {
                prologue.extend(add_wave_offset(Operand::FLAT_SCRATCH, base));
            }
            Some(base) => {
                prologue.extend(add_wave_offset(base, base));
                let set = |half: u16| {
                    MachineInst::new(Op::s_setreg_b32, &[], &[base.offset(half)])
                        .with_imm(FLAT_SCRATCH_LOW + i32::from(half))
                };
                prologue.extend([set(0), set(1)]);
            }
        }
    }
    if frame.moves_stack() {
        prologue.push(with_stack_size(frame, Op::s_mov_b32, &[]));
    }
    Surroundings { prologue, epilogue: vec![MachineInst::new(Op::s_endpgm, &[], &[])] }
}

/// Scalar registers are saved in `lanes`, whose registers are in turn saved with every lane on: the caller may keep
/// values in the lanes that are off. So are `in_all_lanes`.
pub fn for_callable(
    frame: &mut Frame,
    mut scalars: u128,
    [vectors, in_all_lanes]: [RegisterSet; 2],
    lanes: &mut SpillLanes,
) -> Result<Surroundings, Shortage> {
    scalars |= if frame.has_calls { 3 << RETURN_ADDRESS.0 } else { 0 };
    scalars |= if frame.moves_stack() { 1 << FRAME_POINTER.0 } else { 0 };
    let (mut scalar_saves, mut scalar_restores) = (Vec::new(), Vec::new());
    for register in (0..Operand::SGPR_COUNT).filter(|register| scalars >> register & 1 != 0).map(Operand::sgpr) {
        let lane = lanes.take()?;
        scalar_saves.push(lane.write(register));
        scalar_restores.push(lane.read(register));
    }
    let whole_wave = VectorSlots::new(frame, (lanes.taken | in_all_lanes).iter());
    let preserved = VectorSlots::new(frame, vectors.iter().filter(|&register| is_preserved_vgpr(register)));

    let ops = MaskOps::of(frame.target.wave);
    let with_all_lanes = |insts: Vec<MachineInst>| {
        let enable = MachineInst::new(ops.save_or, &[Operand::VCC], &[Operand::MINUS_ONE]);
        let restore = MachineInst::new(ops.mov, &[Operand::EXEC], &[Operand::VCC]);
        if insts.is_empty() { insts } else { [vec![enable], insts, vec![restore]].concat() }
    };
    let mut prologue = [with_all_lanes(whole_wave.saves), scalar_saves, preserved.saves].concat();
    let mut epilogue = Vec::new();
    if frame.moves_stack() {
        prologue.push(MachineInst::new(Op::s_mov_b32, &[FRAME_POINTER], &[STACK_POINTER]));
        prologue.push(with_stack_size(frame, Op::s_add_i32, &[STACK_POINTER]));
        epilogue.push(MachineInst::new(Op::s_mov_b32, &[STACK_POINTER], &[FRAME_POINTER]));
    }
    epilogue.extend([preserved.restores, scalar_restores, with_all_lanes(whole_wave.restores)].concat());
    epilogue.push(MachineInst::new(Op::s_setpc_b64, &[], &[RETURN_ADDRESS]));
    Ok(Surroundings { prologue, epilogue })
}

struct VectorSlots {
    saves: Vec<MachineInst>,
    restores: Vec<MachineInst>,
}

impl VectorSlots {
    fn new(frame: &mut Frame, registers: impl Iterator<Item = usize>) -> Self {
        // These run while the stack pointer still, or again, points to the frame.
        let unmoved = Frame { has_calls: false, has_dynamic_alloca: false, ..frame.clone() };
        let (mut saves, mut restores) = (Vec::new(), Vec::new());
        for register in registers.map(|register| Operand::vgpr(register as u16)) {
            let offset = frame.allocate(4, 4);
            saves.extend(unmoved.store(register, offset));
            restores.extend(unmoved.load(register, offset));
        }
        Self { saves, restores }
    }
}

/// Closes the frame, and writes the stack pointer with the frame's size as the last source.
fn with_stack_size(frame: &mut Frame, op: Op, sources: &[Operand]) -> MachineInst {
    frame.allocate(0, STACK_ALIGN);
    with_constant(op, &[STACK_POINTER], sources, frame.bytes << frame.stack_shift())
}

/// An instruction whose last source is a constant.
pub fn with_constant(op: Op, dst: &[Operand], sources: &[Operand], constant: u32) -> MachineInst {
    let mut inst = MachineInst::new(op, dst, sources);
    let inline = Operand::inline_constant(constant.into(), crate::isa::OperandType::B32);
    (inst.src[sources.len()], inst.literal) = inline.map_or((Operand::LITERAL, constant), |inline| (inline, 0));
    inst
}
