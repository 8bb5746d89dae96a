//! Branches, calls, waits, hardware registers, and the instructions that have no effect on a result.

use comber_target_amdgpu::isa::{MachineInst, Op, Operand, WaitCounts, WaitPair};
use comber_target_amdgpu::target::{Features, Target};

use super::scalar_source::ScalarSource;
use super::{Flow, Wave, unsupported};
use crate::bits::{field, low_bits};
use crate::check::Counter;
use crate::memory::{LDS_APERTURE, PRIVATE_APERTURE};
use crate::program::{Instruction, Unit, scalar_set};
use crate::registers::Registers;
use crate::{Fault, FaultKind};

const WORK_GROUP_BARRIER: i16 = -1;
const DEBUG_TRAP: i32 = 3;
const MESSAGE_DEALLOCATE_VGPRS: i32 = 3;
const MESSAGE_GET_REALTIME: i32 = 131;

// Hardware registers.
const MODE: u32 = 1;
const MEMORY_BASES: u32 = 15;
const FLAT_SCRATCH_LOW: u32 = 20;
const FLAT_SCRATCH_HIGH: u32 = 21;
const SHADER_CYCLES: u32 = 29;
const SHADER_CYCLES_HIGH: u32 = 30;

pub(super) fn execute(wave: &mut Wave, instruction: &Instruction, target: &Target) -> Result<Flow, Fault> {
    if instruction.footprint.unit == Unit::VectorMemory {
        count_cache_control(wave, instruction.inst.op, target);
    }
    let (inst, registers) = (&instruction.inst, &mut wave.registers);
    if let Some(taken) = branch_condition(inst.op, registers) {
        registers.pc = registers.pc.wrapping_add_signed(if taken { 4 * i64::from(inst.imm as i16) } else { 0 });
        return Ok(Flow::Continue);
    }
    match inst.op {
        Op::s_endpgm => return Ok(Flow::End),
        Op::s_barrier | Op::s_barrier_signal | Op::s_barrier_wait => return barrier(wave, inst, target.cu_mode),
        Op::s_sleep => return Ok(Flow::Yield),
        Op::s_getpc_b64 => registers.set_scalar(inst.dst[0], 2, registers.pc),
        Op::s_setpc_b64 | Op::s_swappc_b64 => {
            let destination = ScalarSource::read_now(inst, 0, registers)?;
            registers.set_scalar(inst.dst[0], 2, registers.pc);
            registers.pc = destination;
        }
        Op::s_set_gpr_idx_on => {
            let index = ScalarSource::read_now(inst, 0, registers)? as u32;
            let m0 = with_field(with_field(registers.m0(), 0, 8, index), 12, 4, inst.imm as u32);
            registers.set_scalar(Operand::M0, 1, m0.into());
            registers.is_indexing = true;
        }
        Op::s_set_gpr_idx_off => registers.is_indexing = false,
        Op::s_round_mode => registers.mode.0 = with_field(registers.mode.0, 0, 4, inst.imm as u32),
        Op::s_denorm_mode => registers.mode.0 = with_field(registers.mode.0, 4, 4, inst.imm as u32),
        Op::s_getreg_b32 => get_register(wave, inst)?,
        Op::s_setreg_b32 | Op::s_setreg_imm32_b32 => set_register(registers, inst)?,
        Op::s_movrels_b32 | Op::s_movrels_b64 | Op::s_movreld_b32 | Op::s_movreld_b64 => move_relative(wave, inst)?,
        Op::s_memtime | Op::s_memrealtime => reply(wave, instruction, wave.clock.now()),
        Op::s_sendmsg_rtn_b64 if inst.imm == MESSAGE_GET_REALTIME => reply(wave, instruction, wave.clock.now()),
        Op::s_get_waveid_in_workgroup => reply(wave, instruction, wave.index.into()),
        Op::buffer_gl0_inv | Op::buffer_gl1_inv | Op::buffer_wbinvl1 | Op::buffer_wbinvl1_vol => wave.stores.acquire(),
        Op::buffer_inv | Op::buffer_invl2 | Op::global_inv | Op::global_wbinv => wave.stores.acquire(),
        Op::s_trap if inst.imm == DEBUG_TRAP => {}
        Op::s_trap | Op::s_sethalt | Op::s_code_end => return Err(Fault::new(FaultKind::Trap, "the kernel trapped")),
        Op::s_sendmsg if inst.imm == MESSAGE_DEALLOCATE_VGPRS => {}
        op if has_no_effect(op) => {}
        _ => wait_for_counters(wave, inst, target)?,
    }
    Ok(Flow::Continue)
}

/// An invalidation or a write-back holds a place in a counter, but on RDNA 1 to 3.
fn count_cache_control(wave: &mut Wave, op: Op, target: &Target) {
    if target.generation().is_gcn() || op == Op::global_inv {
        wave.waits.issue(Counter::Loads, wave.clock.now());
    } else if matches!(op, Op::global_wb | Op::global_wbinv) {
        wave.waits.issue(Counter::Stores, wave.clock.now());
    }
}

fn has_no_effect(op: Op) -> bool {
    use Op::*;
    matches!(op, s_nop | s_clause | s_delay_alu | s_waitcnt_depctr | s_waitcnt_expcnt | s_inst_prefetch | s_setprio)
        || matches!(op, s_icache_inv | s_dcache_inv | s_dcache_inv_vol | s_dcache_wb | s_dcache_wb_vol | s_gl1_inv)
        || matches!(op, s_wait_expcnt | s_wait_bvhcnt | buffer_wbl2 | global_wb | ds_nop)
        || matches!(op, s_incperflevel | s_decperflevel | s_ttracedata | s_ttracedata_imm)
}

fn branch_condition(op: Op, registers: &Registers) -> Option<bool> {
    Some(match op {
        Op::s_branch => true,
        Op::s_cbranch_scc0 => !registers.scc,
        Op::s_cbranch_scc1 => registers.scc,
        Op::s_cbranch_vccz => registers.mask(Operand::VCC) == 0,
        Op::s_cbranch_vccnz => registers.mask(Operand::VCC) != 0,
        Op::s_cbranch_execz => registers.exec() == 0,
        Op::s_cbranch_execnz => registers.exec() != 0,
        _ => return None,
    })
}

/// `s_barrier` both signals and waits. What the wave has not waited for when it signals stays unpublished.
fn barrier(wave: &mut Wave, inst: &MachineInst, cu_mode: bool) -> Result<Flow, Fault> {
    let id = match inst.op {
        Op::s_barrier_signal => ScalarSource::read_now(inst, 0, &wave.registers)? as i16,
        Op::s_barrier_wait => inst.imm as i16,
        _ => WORK_GROUP_BARRIER,
    };
    if id != WORK_GROUP_BARRIER {
        return Err(unsupported("any barrier but the work-group's"));
    }
    if wave.arrival.is_some() != (inst.op == Op::s_barrier_wait) {
        return Err(Fault::new(FaultKind::Hazard, "a barrier must be signalled and waited for in turn"));
    }
    wave.arrival.get_or_insert_with(|| wave.stores.in_flight(cu_mode).collect());
    Ok(if inst.op == Op::s_barrier_signal { Flow::Continue } else { Flow::Barrier })
}

fn wait_for_counters(wave: &mut Wave, inst: &MachineInst, target: &Target) -> Result<(), Fault> {
    match inst.op {
        Op::s_waitcnt if !target.has(Features::SPLIT_COUNTERS) => {
            let counts = WaitCounts::from_imm(inst.imm, target.generation());
            wait(wave, Counter::Loads, counts.vm.into());
            wait(wave, Counter::Lds, counts.lgkm.into());
        }
        Op::s_wait_loadcnt_dscnt | Op::s_wait_storecnt_dscnt => {
            let WaitPair { memory, lds } = WaitPair::from_imm(inst.imm);
            wait(
                wave,
                if inst.op == Op::s_wait_loadcnt_dscnt { Counter::Loads } else { Counter::Stores },
                memory.into(),
            );
            wait(wave, Counter::Lds, lds.into());
        }
        Op::s_waitcnt_vmcnt | Op::s_wait_loadcnt => wait_for_one(wave, Counter::Loads, inst),
        Op::s_waitcnt_lgkmcnt | Op::s_wait_dscnt => wait_for_one(wave, Counter::Lds, inst),
        Op::s_waitcnt_vscnt | Op::s_wait_storecnt => wait_for_one(wave, Counter::Stores, inst),
        Op::s_wait_samplecnt => wait_for_one(wave, Counter::Samples, inst),
        Op::s_wait_kmcnt => wave.clock.stall_until(wave.waits.wait_for_scalars(inst.imm as u64)),
        Op::s_wait_idle | Op::s_waitcnt => {
            wave.clock.stall_until(wave.waits.wait_for_scalars(0));
            [Counter::Loads, Counter::Samples, Counter::Stores, Counter::Lds]
                .into_iter()
                .for_each(|it| wait(wave, it, 0));
        }
        _ => return Err(unsupported("this instruction")),
    }
    Ok(())
}

fn wait(wave: &mut Wave, counter: Counter, count: u64) {
    wave.clock.stall_until(wave.waits.wait(counter, count));
    wave.stores.settle(&wave.waits);
}

fn wait_for_one(wave: &mut Wave, counter: Counter, inst: &MachineInst) {
    let count = (wave.registers.scalar(inst.src[0], 1) & low_bits(6)) + (inst.imm as u64 & low_bits(6));
    wait(wave, counter, count);
}

/// Answers a query that comes back as a scalar load does.
fn reply(wave: &mut Wave, Instruction { inst, footprint, .. }: &Instruction, value: u64) {
    wave.registers.set_scalar(inst.dst[0], inst.dst_dwords(0, wave.registers.size), value);
    wave.waits.issue_scalar_load(footprint.scalar_writes, wave.clock.now());
}

fn with_field(word: u32, start: u32, width: u32, value: u32) -> u32 {
    let mask = (low_bits(width) << start) as u32;
    word & !mask | value << start & mask
}

/// The register, first bit and width that `hwreg(...)` names.
fn register_field(inst: &MachineInst) -> (u32, u32, u32) {
    let imm = inst.imm as u32;
    (field(imm, 0, 6), field(imm, 6, 5), field(imm, 11, 5) + 1)
}

fn get_register(wave: &mut Wave, inst: &MachineInst) -> Result<(), Fault> {
    let (id, start, width) = register_field(inst);
    let value = match id {
        MODE => wave.registers.mode.0,
        MEMORY_BASES => (LDS_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48) as u32,
        FLAT_SCRATCH_LOW => wave.registers.flat_scratch() as u32,
        FLAT_SCRATCH_HIGH => (wave.registers.flat_scratch() >> 32) as u32,
        SHADER_CYCLES => field(wave.clock.now() as u32, 0, 20),
        SHADER_CYCLES_HIGH => 0,
        _ => return Err(unsupported(format_args!("reading hardware register {id}"))),
    };
    wave.registers.set_scalar(inst.dst[0], 1, field(value, start, width).into());
    Ok(())
}

fn set_register(registers: &mut Registers, inst: &MachineInst) -> Result<(), Fault> {
    let (id, start, width) = register_field(inst);
    let value = ScalarSource::read_now(inst, 0, registers)? as u32;
    let updated = |old: u64| u64::from(with_field(old as u32, start, width, value));
    let (low, high) = (registers.flat_scratch() & low_bits(32), registers.flat_scratch() >> 32);
    match id {
        MODE => registers.mode.0 = with_field(registers.mode.0, start, width, value),
        FLAT_SCRATCH_LOW => registers.hidden_flat_scratch = Some(high << 32 | updated(low)),
        FLAT_SCRATCH_HIGH => registers.hidden_flat_scratch = Some(updated(high) << 32 | low),
        _ => return Err(unsupported(format_args!("writing hardware register {id}"))),
    }
    Ok(())
}

/// An index out of range reads `s0`, as on the hardware; a compiler may read such an element and not use it.
fn move_relative(wave: &mut Wave, inst: &MachineInst) -> Result<(), Fault> {
    let registers = &mut wave.registers;
    let (dwords, index) = (inst.dst_dwords(0, registers.size), u64::from(registers.m0()));
    let indexed = |base: Operand| {
        let first = u64::from(base.0) + index;
        (first + u64::from(dwords) <= Operand::SGPR_COUNT.into()).then_some(Operand(first as u16))
    };
    if matches!(inst.op, Op::s_movrels_b32 | Op::s_movrels_b64) {
        let source = indexed(inst.src[0]).unwrap_or(Operand::sgpr(0));
        wave.waits.check_scalars(scalar_set(source, dwords), "read")?;
        registers.set_scalar(inst.dst[0], dwords, registers.scalar(source, dwords));
    } else {
        let out_of_range =
            || Fault::new(FaultKind::RegisterOutOfRange, format!("index {index} is beyond the scalar registers"));
        let target = indexed(inst.dst[0]).ok_or_else(out_of_range)?;
        wave.waits.check_scalars(scalar_set(target, dwords), "overwritten")?;
        registers.set_scalar(target, dwords, ScalarSource::read_now(inst, 0, registers)?);
    }
    Ok(())
}
