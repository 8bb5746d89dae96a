//! The intrinsics that read or change the state of the wave: waits, barriers, messages, clocks and the stack.

use comber_core::{AddressSpace, Intrinsic, Opcode, Result, Type, Value};

use super::Selector;
use super::value::{Part, Val};
use crate::abi::Platform;
use crate::codegen::convention::RETURN_ADDRESS;
use crate::codegen::mir::{Constraints, Effect};
use crate::isa::{MachineInst, Op, OpFlags, Operand};
use crate::target::{Features, Generation};

const TRAP_ABORT: i32 = 2;
const TRAP_DEBUG: i32 = 3;
/// The message that asks for the constant-rate clock.
const GET_REAL_TIME: u16 = 131;
/// `hwreg(HW_REG_SHADER_CYCLES, 0, 20)`.
const SHADER_CYCLES: i32 = 29 | 19 << 11;
/// RDNA 4's `HW_REG_SHADER_CYCLES_LO` and `HW_REG_SHADER_CYCLES_HI`, all 32 bits of each.
const SHADER_CYCLES_LOW: i32 = 29 | 31 << 11;
const SHADER_CYCLES_HIGH: i32 = 30 | 31 << 11;
/// The low 24 bits of the mode register, those of them that LLVM counts as the float mode, and those for rounding.
const MODES: i32 = 1 | 23 << 11;
const FLOAT_MODE_BITS: u32 = 0x87_f3ff;
const ROUNDING_MODES: i32 = 1 | 3 << 11;

impl Selector<'_, '_> {
    pub(super) fn state_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Val>> {
        let with_immediate = match intrinsic {
            Intrinsic::SWaitcnt => Op::s_waitcnt,
            Intrinsic::SWaitLoadcnt => Op::s_wait_loadcnt,
            Intrinsic::SWaitStorecnt => Op::s_wait_storecnt,
            Intrinsic::SWaitSamplecnt => Op::s_wait_samplecnt,
            Intrinsic::SWaitBvhcnt => Op::s_wait_bvhcnt,
            Intrinsic::SWaitExpcnt => Op::s_wait_expcnt,
            Intrinsic::SWaitDscnt => Op::s_wait_dscnt,
            Intrinsic::SWaitKmcnt => Op::s_wait_kmcnt,
            Intrinsic::SBarrierWait => Op::s_barrier_wait,
            Intrinsic::SBarrierSignal => {
                self.scalar(self.require(inst, Op::s_barrier_signal)?, &[self.argument(inst, 0)]);
                self.last().effect = Effect::Barrier;
                return Ok(Some(Val::UNDEFINED));
            }
            Intrinsic::SSleep => Op::s_sleep,
            Intrinsic::SNop => Op::s_nop,
            Intrinsic::SSetprio => Op::s_setprio,
            Intrinsic::SSethalt => Op::s_sethalt,
            Intrinsic::SIncperflevel => Op::s_incperflevel,
            Intrinsic::SDecperflevel => Op::s_decperflevel,
            Intrinsic::STtracedataImm => Op::s_ttracedata_imm,
            Intrinsic::DsAppend | Intrinsic::DsConsume => return self.count_lanes_in_lds(inst, intrinsic).map(Some),
            Intrinsic::GetRounding => return Ok(Some(self.rounding_mode())),
            Intrinsic::SSendmsg | Intrinsic::SSendmsghalt => {
                self.set_m0(self.argument(inst, 1));
                if intrinsic == Intrinsic::SSendmsg { Op::s_sendmsg } else { Op::s_sendmsghalt }
            }
            _ => return self.plain_state_intrinsic(inst, intrinsic),
        };
        let imm = self.immediate(inst, 0)? as u16;
        let is_signed = with_immediate.info().flags.contains(OpFlags::SIGNED_IMMEDIATE);
        self.emit_barrier(
            self.require(inst, with_immediate)?,
            if is_signed { (imm as i16).into() } else { imm.into() },
        );
        Ok(Some(Val::UNDEFINED))
    }

    /// For the instruction that comes next.
    pub(super) fn set_m0(&mut self, value: Val) {
        self.scalar_into(Part::Fixed(Operand::M0).into(), Op::s_mov_b32, &[value]);
        self.last().constraints |= Constraints::GLUED;
    }

    /// Adds the number of active lanes to a counter, or subtracts it, and gives the old count.
    fn count_lanes_in_lds(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Val> {
        let op = self.require(inst, if intrinsic == Intrinsic::DsAppend { Op::ds_append } else { Op::ds_consume })?;
        if self.function.ty(self.function.operand(inst, 0)) != Type::pointer(AddressSpace::LOCAL) {
            return Err(self.unsupported(inst, format_args!("llvm.{} outside LDS", intrinsic.name())));
        }
        self.set_m0(self.argument(inst, 0));
        let old = self.mir.new_vectors(1);
        self.emit(MachineInst::new(op, &[], &[]), &[&[old]]).effect = Effect::Barrier;
        Ok(Val::registers(old, 1))
    }

    /// C's `FLT_ROUNDS` if `float` and `double` round alike, and otherwise LLVM's number for the pair, from 8 up.
    fn rounding_mode(&mut self) -> Val {
        /// Four bits for each value of the hardware's field. Those from 4 up stand for four more.
        const NUMBERS: u64 = 0x0c96_f385_eb24_da71;
        const FIRST_MIXED: u32 = 4;
        let modes = self.read_state(Op::s_getreg_b32, ROUNDING_MODES);
        let position = self.binary(Opcode::Shl, modes, 2.into());
        let shifted = self.scalar(Op::s_lshr_b64, &[Val::wide_constant(NUMBERS), position]);
        let number = self.binary(Opcode::And, shifted, 0xf.into());
        let raised = self.binary(Opcode::Add, number, FIRST_MIXED.into());
        self.scalar(Op::s_cmp_lt_u32, &[number, FIRST_MIXED.into()]);
        self.scalar(Op::s_cselect_b32, &[number, raised])
    }

    /// Does the trap handler's work in case the trap is ignored: tells the driver to abort the queue, and halts.
    fn abort_without_handler(&mut self) {
        const GET_DOORBELL: i32 = 128;
        const DOORBELL_BITS: u32 = 0x3ff;
        const WAVE_ABORTED: u32 = 1 << 10;
        const INTERRUPT: i32 = 1;
        const FATAL_HALT: i32 = 5;
        self.emit_barrier(Op::s_trap, TRAP_ABORT);
        let reply = self.read_state(Op::s_sendmsg_rtn_b32, GET_DOORBELL);
        let queue = self.binary(Opcode::And, reply, DOORBELL_BITS.into());
        let report = self.binary(Opcode::Or, queue, WAVE_ABORTED.into());
        self.set_m0(report);
        self.emit_barrier(Op::s_sendmsg, INTERRUPT);
        self.emit_barrier(Op::s_sethalt, FATAL_HALT);
    }

    /// If the upper half changes between its two reads, the moment at which it did is the answer.
    fn wide_cycle_count(&mut self) -> Val {
        let [earlier, low, high] = [SHADER_CYCLES_HIGH, SHADER_CYCLES_LOW, SHADER_CYCLES_HIGH]
            .map(|register| self.read_state(Op::s_getreg_b32, register));
        self.scalar(Op::s_cmp_eq_u32, &[earlier, high]);
        Val::pair(self.scalar(Op::s_cselect_b32, &[low, 0.into()]), high)
    }

    fn read_state(&mut self, op: Op, imm: i32) -> Val {
        const REGISTER: i32 = 63;
        const STATUS: i32 = 2;
        const STATE_PRIV: i32 = 4;
        // On RDNA 4 these lag one instruction behind `s_sethalt` and `s_setprio`.
        let lags = op == Op::s_getreg_b32 && matches!(imm & REGISTER, STATUS | STATE_PRIV);
        if lags && self.target.generation() >= Generation::Gfx12 {
            self.emit_barrier(Op::s_nop, 0);
        }
        let result = self.scalar(op, &[]);
        let last = self.last();
        (last.machine.imm, last.effect) = (imm, Effect::Barrier);
        if op == Op::s_getreg_b32 { Val::pair(result, 0.into()) } else { result }
    }

    fn plain_state_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Val>> {
        let has_clock_registers = self.target.generation() < Generation::Gfx11;
        let (op, imm) = match intrinsic {
            Intrinsic::IncomingArguments => return Ok(Some(self.frame_pointer())),
            Intrinsic::OutgoingArguments => return Ok(Some(self.stack_pointer())),
            Intrinsic::StackSave => return Ok(Some(self.stack_mark())),
            Intrinsic::StackRestore => {
                self.restore_stack(self.argument(inst, 0));
                return Ok(Some(Val::UNDEFINED));
            }
            Intrinsic::SharedAperture | Intrinsic::PrivateAperture => {
                let base =
                    if intrinsic == Intrinsic::SharedAperture { Operand::SHARED_BASE } else { Operand::PRIVATE_BASE };
                return Ok(Some(self.scalar(Op::s_mov_b64, &[Part::Fixed(base).into()]).high()));
            }
            // A work-group of one wave has nobody to wait for.
            Intrinsic::SBarrier if self.context.max_work_group_size > self.target.wave.lanes() => {
                self.barrier();
                return Ok(Some(Val::UNDEFINED));
            }
            Intrinsic::SBarrier | Intrinsic::WaveBarrier => (Op::wait_for, 0),
            Intrinsic::SchedBarrier | Intrinsic::SchedGroupBarrier | Intrinsic::IglpOpt => (Op::wait_for, 0),
            Intrinsic::Endpgm => (Op::s_endpgm, 0),
            // Graphics drivers have no handler, and without one a trap does nothing.
            Intrinsic::Trap if self.context.platform != Platform::Hsa => {
                self.emit_barrier(Op::s_endpgm, 0);
                return Ok(Some(Val::UNDEFINED));
            }
            Intrinsic::DebugTrap if self.context.platform != Platform::Hsa => (Op::wait_for, 0),
            Intrinsic::Trap if self.target.has(Features::IGNORED_TRAP_BUG) => {
                self.abort_without_handler();
                return Ok(Some(Val::UNDEFINED));
            }
            Intrinsic::Trap => (Op::s_trap, TRAP_ABORT),
            Intrinsic::DebugTrap => (Op::s_trap, TRAP_DEBUG),
            Intrinsic::SDcacheInv => (Op::s_dcache_inv, 0),
            Intrinsic::ReturnAddress => {
                let address = self.scalar(Op::s_mov_b64, &[Part::Fixed(RETURN_ADDRESS).into()]);
                self.last().effect = Effect::Barrier;
                return Ok(Some(address));
            }
            Intrinsic::STtracedata => {
                self.set_m0(self.argument(inst, 0));
                (Op::s_ttracedata, 0)
            }
            Intrinsic::SSendmsgRtn => {
                let op =
                    if self.function.ty(inst) == Type::I32 { Op::s_sendmsg_rtn_b32 } else { Op::s_sendmsg_rtn_b64 };
                (op, (self.immediate(inst, 0)? as u8).into())
            }
            Intrinsic::SGetWaveidInWorkgroup => (Op::s_get_waveid_in_workgroup, 0),
            Intrinsic::GetFpMode => {
                let modes = self.read_state(Op::s_getreg_b32, MODES);
                return Ok(Some(self.binary(Opcode::And, modes, FLOAT_MODE_BITS.into())));
            }
            Intrinsic::SGetpc => (Op::s_getpc_b64, 0),
            Intrinsic::SGetreg => (Op::s_getreg_b32, (self.immediate(inst, 0)? as u16).into()),
            Intrinsic::SSetreg => {
                let value = self.in_scalar(self.argument(inst, 1).parts[0]);
                let machine =
                    MachineInst::new(Op::s_setreg_b32, &[], &[]).with_imm((self.immediate(inst, 0)? as u16).into());
                self.emit(machine, &[&[], &[], &[value]]).effect = Effect::Barrier;
                return Ok(Some(Val::UNDEFINED));
            }
            Intrinsic::ReadCycleCounter if self.target.generation() >= Generation::Gfx12 => {
                return Ok(Some(self.wide_cycle_count()));
            }
            Intrinsic::ReadCycleCounter if !has_clock_registers => (Op::s_getreg_b32, SHADER_CYCLES),
            Intrinsic::ReadSteadyCounter if !has_clock_registers => (Op::s_sendmsg_rtn_b64, GET_REAL_TIME.into()),
            Intrinsic::SMemtime | Intrinsic::ReadCycleCounter => (Op::s_memtime, 0),
            Intrinsic::SMemrealtime | Intrinsic::ReadSteadyCounter => (Op::s_memrealtime, 0),
            _ => return Ok(None),
        };
        Ok(Some(self.read_state(self.require(inst, op)?, imm)))
    }
}
