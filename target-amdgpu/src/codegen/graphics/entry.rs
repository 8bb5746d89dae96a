//! What a shader does before its body and after it.
//!
//! It may choose its lanes, and where the hardware does not set up scratch it fetches the resource as its driver
//! says. That goes to `s0` to `s3`, and the stack pointer to `s32`, so arguments that arrive there move aside first.

use comber_core::{Block, Error, Function, Intrinsic, Opcode, Position, Result, Stage, Value};

use super::Plan;
use crate::abi::{FunctionContext, InputRegisters, Platform};
use crate::codegen::convention::{FRAME_POINTER, RETURN_ADDRESS, SCRATCH_RESOURCE};
use crate::codegen::frame::Frame;
use crate::codegen::mask_ops::MaskOps;
use crate::codegen::mir::Mir;
use crate::codegen::prologue::{self, Surroundings, with_constant};
use crate::isa::{MachineInst, Op, Operand};
use crate::listing::{Pending, SymbolReference};
use crate::target::{Features, Target, WaveSize};

const RESOURCE_DWORDS: u16 = 4;
/// Hull and geometry shaders start with eight registers that the hardware fills, and the driver's follow.
const MERGED_WAVE_OFFSET: u16 = 5;
const MERGED_FIRST_USER_REGISTER: u16 = 8;
/// Where the scratch resource of compute shaders is in PAL's global table. That of the other stages comes first.
const COMPUTE_TABLE_OFFSET: i32 = 16;
/// In a resource's last dword, the bit of the index stride that is set for 64 lanes and clear for 32.
const WAVE64_BIT: u32 = 21;
/// The bits of a lane count in a register.
const COUNT_BITS: u32 = 7;

/// What `llvm.amdgcn.init.exec` or its kin asks for.
#[derive(Clone, Copy, Debug)]
pub enum FirstLanes {
    Mask(u64),
    /// As many as the bits of a scalar argument say.
    Counted {
        argument: u16,
        shift: u32,
    },
}

pub struct Shader {
    pub surroundings: Surroundings,
    /// The scalar registers that arguments, results and the prologue take.
    pub sgprs: u32,
}

/// These intrinsics take effect at the start, wherever in the first block they stand.
pub fn take_first_lanes(function: &mut Function, scalar_params: u32) -> Result<Option<FirstLanes>> {
    let is_wanted =
        |&inst: &Value| matches!(function.intrinsic(inst), Some(Intrinsic::InitExec | Intrinsic::InitExecFromInput));
    let calls: Vec<Value> = function.values().filter(is_wanted).collect();
    let Some(&call) = calls.last() else { return Ok(None) };
    let refuse =
        |what| Err(Error::new(function.position(call), format!("llvm.amdgcn.init.exec {what} is not supported")));
    if calls.len() > 1 || function.block_of(call) != Block::ENTRY {
        return refuse("more than once or after a branch");
    }
    let first = function.operand(call, 0);
    let lanes = match function.operands(call).nth(1).and_then(|shift| function.constant(shift)) {
        None => FirstLanes::Mask(function.constant(first).unwrap_or(0)),
        Some(shift @ ..32) if function.opcode(first) == Opcode::Param && first.0 < scalar_params => {
            FirstLanes::Counted { argument: first.0 as u16, shift: shift as u32 }
        }
        Some(_) => return refuse("from anything but the bits of an `inreg` argument"),
    };
    function.remove(call);
    Ok(Some(lanes))
}

/// `None` for a function that is no shader. Closes the frame.
pub fn surround_shader(
    mir: &mut Mir<'_>,
    frame: &mut Frame,
    plan: &Plan,
    context: &FunctionContext<'_>,
) -> Result<Option<Shader>> {
    let Some(stage) = context.stage() else { return Ok(None) };
    let first_argument = context.platform.first_scalar_argument();
    let mut prologue =
        plan.first_lanes.map_or_else(Vec::new, |lanes| choose_lanes(lanes, first_argument, context.target.wave));
    let (is_merged, arguments_end) =
        (matches!(stage, Stage::Hull | Stage::Geometry), first_argument + plan.scalar_params);
    let (mut sgprs, mut wave_offset) = (arguments_end.max(plan.scalar_results), None);
    if frame.needs_scratch() {
        let has_resource = !context.target.has(Features::ARCHITECTED_SCRATCH);
        wave_offset = has_resource.then_some(if is_merged { MERGED_WAVE_OFFSET } else { arguments_end });
        let moves_stack = frame.moves_stack();
        let is_taken = |register: u16| {
            has_resource && register < RESOURCE_DWORDS
                || moves_stack && (RETURN_ADDRESS.0..=FRAME_POINTER.0).contains(&register)
        };
        let mut spare = arguments_end.max(MERGED_FIRST_USER_REGISTER);
        let arrivals =
            mir.insts.iter_mut().filter(|inst| inst.is_scalar_copy() && inst.is_pinned() && inst.uses().is_empty());
        let arrivals = arrivals.map(|inst| &mut inst.machine.src[0].0).filter(|register| **register < arguments_end);
        for register in arrivals.chain(&mut wave_offset).filter(|register| is_taken(**register)) {
            spare = (spare + 1..).find(|&it| !is_taken(it)).expect("few registers are taken");
            prologue.push(MachineInst::new(Op::s_mov_b32, &[Operand::sgpr(spare)], &[Operand::sgpr(*register)]));
            *register = spare;
        }
        sgprs = sgprs.max(spare + 1);
        if has_resource {
            prologue.extend(scratch_resource(mir, stage, is_merged, context)?);
        }
    }
    let inputs = InputRegisters { scratch_wave_offset: wave_offset, ..InputRegisters::default() };
    let mut surroundings = prologue::for_kernel(frame, &inputs);
    surroundings.prologue.splice(..0, prologue);
    if plan.runs_on {
        let loads = Pending::all() - Pending::VECTOR_STORES;
        surroundings.epilogue = vec![MachineInst::new(Op::wait_for, &[], &[]).with_imm(loads.bits().into())];
    }
    Ok(Some(Shader { surroundings, sgprs: sgprs.into() }))
}

fn set(register: Operand, constant: u32) -> MachineInst {
    with_constant(Op::s_mov_b32, &[register], &[], constant)
}

fn choose_lanes(lanes: FirstLanes, first_argument: u16, wave: WaveSize) -> Vec<MachineInst> {
    let (argument, shift) = match lanes {
        FirstLanes::Counted { argument, shift } => (Operand::sgpr(first_argument + argument), shift),
        FirstLanes::Mask(mask) => {
            return (0..wave.mask_dwords())
                .map(|half| set(Operand::EXEC.offset(half as u16), (mask >> (32 * half)) as u32))
                .collect();
        }
    };
    let (count, low_bits) = (Operand::VCC, if wave == WaveSize::Wave32 { Op::s_bfm_b32 } else { Op::s_bfm_b64 });
    vec![
        with_constant(Op::s_bfe_u32, &[count], &[argument], COUNT_BITS << 16 | shift),
        MachineInst::new(low_bits, &[Operand::EXEC], &[count, Operand::ZERO]),
        // That takes the count modulo the number of lanes.
        with_constant(Op::s_cmp_eq_u32, &[], &[count], wave.lanes()),
        MachineInst::new(MaskOps::of(wave).select, &[Operand::EXEC], &[Operand::MINUS_ONE, Operand::EXEC]),
    ]
}

/// Fills the scratch resource for the first wave. VCC is free to hold an address.
fn scratch_resource(
    mir: &mut Mir<'_>,
    stage: Stage,
    is_merged: bool,
    context: &FunctionContext<'_>,
) -> Result<Vec<MachineInst>> {
    let (resource, table, target) = (SCRATCH_RESOURCE, Operand::VCC, context.target);
    let load = |op: Op, offset: i32| MachineInst::new(op, &[resource], &[table]).with_imm(offset);
    let mut insts = Vec::new();
    match context.platform {
        Platform::Pal => {
            let low = Operand::sgpr(if is_merged { MERGED_FIRST_USER_REGISTER } else { 0 });
            insts.extend([
                context
                    .shader
                    .table_high
                    .map_or(MachineInst::new(Op::s_getpc_b64, &[table], &[]), |high| set(table.offset(1), high)),
                MachineInst::new(Op::s_mov_b32, &[table], &[low]),
                load(Op::s_load_dwordx4, if stage == Stage::Compute { COMPUTE_TABLE_OFFSET } else { 0 }),
            ]);
            // The stages of a pipeline share the resource, which is therefore for 64 lanes.
            if target.wave == WaveSize::Wave32 {
                insts.push(with_constant(Op::s_bitset0_b32, &[resource.offset(3)], &[], WAVE64_BIT));
            }
            return Ok(insts);
        }
        // The pointer that Mesa passes is the resource's first half.
        Platform::Mesa if stage == Stage::Compute => {}
        Platform::Mesa => {
            insts.extend([MachineInst::new(Op::s_mov_b64, &[table], &[resource]), load(Op::s_load_dwordx2, 0)])
        }
        Platform::Bare | Platform::Hsa => {
            let symbols = context
                .scratch_symbols
                .ok_or_else(|| Error::new(Position::NONE, "the scratch symbols are not declared"))?;
            for (dword, symbol) in (0..).zip(symbols) {
                insts.push(
                    MachineInst::new(Op::load_symbol, &[resource.offset(dword)], &[])
                        .with_imm(mir.references.len() as i32),
                );
                mir.references.push(SymbolReference { symbol: symbol.0, addend: 0, through_got: false });
            }
        }
    }
    insts.extend([set(resource.offset(2), u32::MAX), set(resource.offset(3), resource_flags(target))]);
    Ok(insts)
}

/// Each lane's dwords are interleaved with those of the others, and no access is out of bounds.
fn resource_flags(target: Target) -> u32 {
    const ADDS_LANE: u32 = 1 << 23;
    const WAVE32_STRIDE: u32 = 2 << WAVE64_BIT;
    const RDNA_FORMAT_AND_BOUNDS: u32 = 22 << 12 | 1 << 24 | 3 << 28;
    let format = if target.generation().is_gcn() { 0 } else { RDNA_FORMAT_AND_BOUNDS };
    ADDS_LANE | WAVE32_STRIDE | u32::from(target.wave == WaveSize::Wave64) << WAVE64_BIT | format
}
