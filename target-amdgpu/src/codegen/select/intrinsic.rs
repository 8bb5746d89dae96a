//! The target's intrinsics for arithmetic, lanes and machine state.

use comber_core::{FloatPredicate, IntPredicate, Intrinsic, Result, Type, Value};
use smallvec::SmallVec;

use super::value::{Part, Val};
use super::{Selector, patterns};
use crate::codegen::mir::{Constraints, Effect};
use crate::isa::{Dpp16, Encoding, InstFlags, MachineInst, Op, Operand};
use crate::target::Generation;

const TRAP_ABORT: i32 = 2;
const TRAP_DEBUG: i32 = 3;
/// The message that asks for the constant-rate clock.
const GET_REAL_TIME: u16 = 131;
/// `hwreg(HW_REG_SHADER_CYCLES, 0, 20)`.
const SHADER_CYCLES: i32 = 29 | 19 << 11;

impl Selector<'_, '_> {
    pub(super) fn intrinsic(&mut self, inst: Value) -> Result<()> {
        let intrinsic = Intrinsic::from_imm(self.function.imm(inst)).0;
        let first_type = self.function.operands(inst).next().map_or(Type::VOID, |first| self.function.ty(first));
        let result = if let Some(input) = self.launch_state(intrinsic) {
            input
        } else if let Some(op) = patterns::intrinsic(intrinsic, first_type) {
            self.one_instruction(inst, op, 0..self.function.operand_count(inst))?
        } else if let Some(result) = self.arithmetic_intrinsic(inst, intrinsic)? {
            result
        } else if let Some(result) = self.lane_intrinsic(inst, intrinsic)? {
            result
        } else if let Some(result) = self.state_intrinsic(inst, intrinsic)? {
            result
        } else {
            return self.wide_intrinsic(inst, intrinsic);
        };
        self.define(inst, result);
        Ok(())
    }

    pub(super) fn require(&self, inst: Value, op: Op) -> Result<Op> {
        if op.exists_on(self.target.chip) { Ok(op) } else { Err(self.unsupported_intrinsic(inst)) }
    }

    pub(super) fn unsupported_intrinsic(&self, inst: Value) -> comber_core::Error {
        self.unsupported(inst, format_args!("llvm.{}", Intrinsic::from_imm(self.function.imm(inst)).0.name()))
    }

    /// An argument that LLVM requires to be a constant.
    pub(super) fn immediate(&self, inst: Value, index: usize) -> Result<u32> {
        let constant = self.function.constant(self.function.operand(inst, index));
        constant
            .map(|it| it as u32)
            .ok_or_else(|| self.unsupported(inst, format_args!("a variable as argument {}", index + 1)))
    }

    fn argument(&self, inst: Value, index: usize) -> Val {
        self.val(self.function.operand(inst, index))
    }

    fn one_instruction(&mut self, inst: Value, op: Op, arguments: impl IntoIterator<Item = usize>) -> Result<Val> {
        let source = |index| match self.function.operand(inst, index) {
            scalar
                if op.info().src[0].is_float()
                    && !self.function.ty(scalar).is_vector()
                    && op.info().format != crate::isa::Format::Vop3p =>
            {
                self.float(scalar)
            }
            other => self.val(other),
        };
        let sources: SmallVec<[Val; 3]> = arguments.into_iter().map(source).collect();
        let result = self.vector(self.require(inst, op)?, &sources);
        if op.info().format == crate::isa::Format::Vop3p {
            self.last().machine.modifiers.op_sel_hi = 0b111;
        }
        Ok(result)
    }

    fn arithmetic_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Val>> {
        let chip = self.target.chip;
        let or_mixed = |signed: Op, mixed: Op| if signed.exists_on(chip) { (signed, 0) } else { (mixed, 0b11) };
        let ((op, signs), arguments) = match intrinsic {
            Intrinsic::DivFmas => {
                let sources = self.function.args::<3>(inst).map(|source| self.float(source));
                return Ok(Some(self.div_fmas(sources, self.argument(inst, 3), self.function.ty(inst))));
            }
            Intrinsic::Fdot2 => ((Op::v_dot2_f32_f16, 0), [0, 1, 2]),
            Intrinsic::Fdot2F32Bf16 => ((Op::v_dot2_f32_bf16, 0), [0, 1, 2]),
            Intrinsic::Sdot2 => ((Op::v_dot2_i32_i16, 0), [0, 1, 2]),
            Intrinsic::Udot2 => ((Op::v_dot2_u32_u16, 0), [0, 1, 2]),
            Intrinsic::Udot4 => ((Op::v_dot4_u32_u8, 0), [0, 1, 2]),
            Intrinsic::Udot8 => ((Op::v_dot8_u32_u4, 0), [0, 1, 2]),
            Intrinsic::Sdot4 => (or_mixed(Op::v_dot4_i32_i8, Op::v_dot4_i32_iu8), [0, 1, 2]),
            Intrinsic::Sdot8 => (or_mixed(Op::v_dot8_i32_i4, Op::v_dot8_i32_iu4), [0, 1, 2]),
            Intrinsic::Sudot4 | Intrinsic::Sudot8 => {
                let op = if intrinsic == Intrinsic::Sudot4 { Op::v_dot4_i32_iu8 } else { Op::v_dot8_i32_iu4 };
                ((op, self.immediate(inst, 0)? | self.immediate(inst, 2)? << 1), [1, 3, 4])
            }
            _ => return Ok(None),
        };
        let clamps = self.immediate(inst, arguments[2] + 1)? != 0;
        let result = self.one_instruction(inst, op, arguments)?;
        let machine = &mut self.last().machine;
        machine.modifiers.neg = signs as u8;
        machine.flags.set(InstFlags::CLAMP, clamps);
        Ok(Some(result))
    }

    fn lane_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Val>> {
        let function = self.function;
        Ok(Some(match intrinsic {
            Intrinsic::ReadFirstLane | Intrinsic::ReadLane if !self.argument(inst, 0).is_vector() => {
                self.argument(inst, 0)
            }
            Intrinsic::ReadFirstLane => self.vector(Op::v_readfirstlane_b32, &[self.argument(inst, 0)]),
            Intrinsic::ReadLane => {
                let lane = self.uniform_argument(inst, 1);
                self.vector(Op::v_readlane_b32, &[self.argument(inst, 0), lane])
            }
            Intrinsic::WriteLane => {
                // The instruction itself would also write a lane that is off, whose register may hold anything else.
                let (value, lane) = (self.uniform_argument(inst, 0), self.uniform_argument(inst, 1));
                let shift = if self.dwords(Type::I1) == 1 { Op::s_lshl_b32 } else { Op::s_lshl_b64 };
                let only_lane = self.scalar(shift, &[Val::wide_constant(1), lane]);
                self.vector(Op::v_cndmask_b32, &[self.argument(inst, 2), value, only_lane])
            }
            Intrinsic::Ballot => self.ballot(self.argument(inst, 0)),
            Intrinsic::WaveICmp | Intrinsic::WaveFCmp => {
                let mask = self.wave_compare(inst, intrinsic)?;
                self.ballot(mask)
            }
            Intrinsic::InverseBallot => {
                let mask = self.in_scalars(self.parts(function.operand(inst, 0)));
                Val::of(Part::Reg(mask[0]), mask.get(1).map_or(Part::Constant(0), |&high| Part::Reg(high)))
            }
            Intrinsic::Permlane16 | Intrinsic::Permlanex16 => {
                let op = if intrinsic == Intrinsic::Permlane16 { Op::v_permlane16_b32 } else { Op::v_permlanex16_b32 };
                let controls = (self.immediate(inst, 4)? | self.immediate(inst, 5)? << 1) as u8;
                let sources =
                    [self.vector_argument(inst, 1), self.uniform_argument(inst, 2), self.uniform_argument(inst, 3)];
                let result = self.vector(op, &[sources[0], sources[1], sources[2], self.argument(inst, 0)]);
                self.last().machine.modifiers.op_sel = controls;
                result
            }
            Intrinsic::Permlane64 => {
                let source = self.vector_argument(inst, 0);
                self.vector(self.require(inst, Op::v_permlane64_b32)?, &[source])
            }
            Intrinsic::UpdateDpp | Intrinsic::MovDpp | Intrinsic::MovDpp8 => self.move_across_row(inst, intrinsic)?,
            Intrinsic::DsSwizzle | Intrinsic::DsPermute | Intrinsic::DsBpermute => {
                let (op, registers, pattern) = match intrinsic {
                    Intrinsic::DsSwizzle => (Op::ds_swizzle_b32, 1, self.immediate(inst, 1)? as u16),
                    Intrinsic::DsPermute => (Op::ds_permute_b32, 2, 0),
                    _ => (Op::ds_bpermute_b32, 2, 0),
                };
                let sources: SmallVec<[_; 2]> =
                    (0..registers).map(|it| self.in_vector(self.argument(inst, it).parts[0])).collect();
                let result = self.mir.new_vectors(1);
                self.emit(
                    MachineInst::new(op, &[], &[]).with_imm(pattern.into()),
                    &[&[result], &[], &sources[..1], &sources[1..]],
                );
                Val::registers(result, 1)
            }
            _ => return Ok(None),
        }))
    }

    fn uniform_argument(&mut self, inst: Value, index: usize) -> Val {
        let argument = self.argument(inst, index);
        let is_inline = argument.constant().is_some_and(|it| it <= 64);
        if is_inline { argument } else { Part::Reg(self.in_scalar(argument.parts[0])).into() }
    }

    fn vector_argument(&mut self, inst: Value, index: usize) -> Val {
        Part::Reg(self.in_vector(self.argument(inst, index).parts[0])).into()
    }

    fn ballot(&mut self, mask: Val) -> Val {
        let active = self.scalar(self.masks.and, &[mask, Val::EXEC]);
        if self.dwords(Type::I1) == 1 { Val::pair(active, 0.into()) } else { active }
    }

    fn wave_compare(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Val> {
        const FIRST_INTEGER_PREDICATE: u32 = 32;
        let (operands, number) = (self.function.args(inst), self.immediate(inst, 2)?);
        let integer = number.checked_sub(FIRST_INTEGER_PREDICATE).and_then(|it| IntPredicate::ALL.get(it as usize));
        match (intrinsic, integer) {
            (Intrinsic::WaveFCmp, _) if number <= FloatPredicate::TRUE.to_imm() => {
                Ok(self.compare_floats(FloatPredicate::from_imm(number), operands))
            }
            (Intrinsic::WaveICmp, Some(&(predicate, _))) if self.function.ty(operands[0]).bits() >= 32 => {
                Ok(self.compare_integers(predicate, operands))
            }
            _ => Err(self.unsupported_intrinsic(inst)),
        }
    }

    fn move_across_row(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Val> {
        let first = usize::from(intrinsic == Intrinsic::UpdateDpp);
        let (encoding, imm) = if intrinsic == Intrinsic::MovDpp8 {
            (Encoding::Dpp8, self.immediate(inst, 1)? as i32)
        } else {
            let [control, rows, banks, bound] = [1, 2, 3, 4].map(|index| self.immediate(inst, first + index));
            let controls = Dpp16 {
                control: control? as u16,
                row_mask: rows? as u8,
                bank_mask: banks? as u8,
                bound_ctrl: bound? != 0,
            };
            (Encoding::Dpp16, controls.to_imm())
        };
        let source = self.vector_argument(inst, first);
        let result = self.vector(Op::v_mov_b32, &[source, self.argument(inst, 0)]);
        let machine = &mut self.last().machine;
        (machine.encoding, machine.imm) = (encoding, imm);
        let probe =
            MachineInst { encoding, imm, ..MachineInst::new(Op::v_mov_b32, &[Operand::vgpr(0)], &[Operand::vgpr(0)]) };
        crate::isa::check(&[probe], &self.target)
            .map_err(|why| self.unsupported(inst, format_args!("this DPP control ({why})")))?;
        Ok(result)
    }

    fn state_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Val>> {
        let with_immediate = match intrinsic {
            Intrinsic::SWaitcnt => Op::s_waitcnt,
            Intrinsic::SSleep => Op::s_sleep,
            Intrinsic::SNop => Op::s_nop,
            Intrinsic::SSetprio => Op::s_setprio,
            Intrinsic::SSendmsg | Intrinsic::SSendmsghalt => {
                let payload = self.uniform_argument(inst, 1);
                self.scalar_into(Part::Fixed(Operand::M0).into(), Op::s_mov_b32, &[payload]);
                self.last().constraints |= Constraints::GLUED;
                if intrinsic == Intrinsic::SSendmsg { Op::s_sendmsg } else { Op::s_sendmsghalt }
            }
            _ => return self.plain_state_intrinsic(inst, intrinsic),
        };
        self.emit_barrier(with_immediate, (self.immediate(inst, 0)? as u16).into());
        Ok(Some(Val::UNDEFINED))
    }

    fn plain_state_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Val>> {
        let has_clock_registers = self.target.generation() < Generation::Gfx11;
        let (op, imm) = match intrinsic {
            Intrinsic::IncomingArguments => return Ok(Some(self.frame_pointer())),
            Intrinsic::OutgoingArguments | Intrinsic::StackSave => return Ok(Some(self.stack_pointer())),
            Intrinsic::StackRestore => {
                self.set_stack_pointer(self.argument(inst, 0));
                return Ok(Some(Val::UNDEFINED));
            }
            Intrinsic::SharedAperture | Intrinsic::PrivateAperture => {
                let base =
                    if intrinsic == Intrinsic::SharedAperture { Operand::SHARED_BASE } else { Operand::PRIVATE_BASE };
                return Ok(Some(self.scalar(Op::s_mov_b64, &[Part::Fixed(base).into()]).high()));
            }
            // A work-group of one wave has nobody to wait for.
            Intrinsic::SBarrier if self.context.max_work_group_size > self.target.wave.lanes() => (Op::s_barrier, 0),
            Intrinsic::SBarrier | Intrinsic::WaveBarrier => (Op::wait_for, 0),
            Intrinsic::SchedBarrier | Intrinsic::SchedGroupBarrier | Intrinsic::IglpOpt => (Op::wait_for, 0),
            Intrinsic::Trap => (Op::s_trap, TRAP_ABORT),
            Intrinsic::DebugTrap => (Op::s_trap, TRAP_DEBUG),
            Intrinsic::SDcacheInv => (Op::s_dcache_inv, 0),
            Intrinsic::SGetpc => (Op::s_getpc_b64, 0),
            Intrinsic::SGetreg => (Op::s_getreg_b32, (self.immediate(inst, 0)? as u16).into()),
            Intrinsic::SSetreg => {
                let value = self.in_scalar(self.argument(inst, 1).parts[0]);
                let machine =
                    MachineInst::new(Op::s_setreg_b32, &[], &[]).with_imm((self.immediate(inst, 0)? as u16).into());
                self.emit(machine, &[&[], &[], &[value]]).effect = Effect::Barrier;
                return Ok(Some(Val::UNDEFINED));
            }
            Intrinsic::ReadCycleCounter if !has_clock_registers => (Op::s_getreg_b32, SHADER_CYCLES),
            Intrinsic::ReadSteadyCounter if !has_clock_registers => (Op::s_sendmsg_rtn_b64, GET_REAL_TIME.into()),
            Intrinsic::SMemtime | Intrinsic::ReadCycleCounter => (Op::s_memtime, 0),
            Intrinsic::SMemrealtime | Intrinsic::ReadSteadyCounter => (Op::s_memrealtime, 0),
            _ => return Ok(None),
        };
        let result = self.scalar(self.require(inst, op)?, &[]);
        let last = self.last();
        (last.machine.imm, last.effect) = (imm, Effect::Barrier);
        Ok(Some(if op == Op::s_getreg_b32 { Val::pair(result, 0.into()) } else { result }))
    }

    /// The intrinsics whose results are not one scalar.
    fn wide_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<()> {
        let (op, is_integer) = match intrinsic {
            Intrinsic::DivScale => return self.div_scale(inst),
            Intrinsic::WmmaF32F16 => (Op::v_wmma_f32_16x16x16_f16, false),
            Intrinsic::WmmaF32Bf16 => (Op::v_wmma_f32_16x16x16_bf16, false),
            Intrinsic::WmmaF16F16 => (Op::v_wmma_f16_16x16x16_f16, false),
            Intrinsic::WmmaBf16Bf16 => (Op::v_wmma_bf16_16x16x16_bf16, false),
            Intrinsic::WmmaI32Iu8 => (Op::v_wmma_i32_16x16x16_iu8, true),
            Intrinsic::WmmaI32Iu4 => (Op::v_wmma_i32_16x16x16_iu4, true),
            _ => return self.resource_intrinsic(inst, intrinsic),
        };
        let mut machine = MachineInst::new(self.require(inst, op)?, &[], &[]);
        machine.modifiers.op_sel_hi = 0b111;
        if is_integer {
            machine.modifiers.neg = (self.immediate(inst, 0)? | self.immediate(inst, 2)? << 1) as u8;
            machine.flags.set(InstFlags::CLAMP, self.immediate(inst, 5)? != 0);
        } else if self.function.operand_count(inst) > 3 {
            machine.modifiers.op_sel = (self.immediate(inst, 3)? as u8) << 2;
        }
        let matrices =
            if is_integer { [1, 3, 4] } else { [0, 1, 2] }.map(|index| self.parts(self.function.operand(inst, index)));
        if !matrices.iter().zip(op.info().src).all(|(parts, ty)| parts.len() == ty.dwords(self.target.wave) as usize) {
            return Err(self.unsupported(inst, "a matrix product of these widths, in this wave size,"));
        }
        let [left, right] = [0, 1].map(|index| self.in_vectors(matrices[index]));
        let sums: super::emit::Regs = matrices[2].iter().map(|&part| self.fresh_or_held(part)).collect();
        let results = self.new_vectors(sums.len());
        self.emit(machine, &[&results, &[], &left, &right, &sums]).constraints =
            Constraints::TIED | Constraints::EARLY_CLOBBER;
        self.define_as(inst, &results);
        Ok(())
    }

    fn div_scale(&mut self, inst: Value) -> Result<()> {
        let ty = self.function.ty(self.function.operand(inst, 0));
        let [numerator, denominator] =
            self.function.args(inst).map(|operand| self.without_abs(self.float(operand), ty));
        let scaled = if self.immediate(inst, 2)? != 0 { numerator } else { denominator };
        let op = if ty == Type::F64 { Op::v_div_scale_f64 } else { Op::v_div_scale_f32 };
        let [value, flag] = self.vector_with_carry(op, &[scaled, denominator, numerator]);
        self.values[inst.index()] =
            self.keep(&[&value.parts[..self.dwords(ty)], &flag.parts[..self.dwords(Type::I1)]].concat());
        Ok(())
    }
}
