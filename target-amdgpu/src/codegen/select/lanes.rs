//! The intrinsics through which the lanes of a wave see each other.

use comber_core::{FloatPredicate, IntPredicate, Intrinsic, Opcode, Result, Type, Value};
use smallvec::SmallVec;

use super::Selector;
use super::value::{Part, Val};
use crate::isa::{Dpp16, Encoding, MachineInst, Op, Operand};
use crate::target::WaveSize;

impl Selector<'_, '_> {
    pub(super) fn lane_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<Option<Val>> {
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
                let result =
                    self.vector(self.require(inst, op)?, &[sources[0], sources[1], sources[2], self.argument(inst, 0)]);
                self.last().machine.modifiers.op_sel = controls;
                result
            }
            Intrinsic::Permlane16Var | Intrinsic::Permlanex16Var => {
                let op = if intrinsic == Intrinsic::Permlane16Var {
                    Op::v_permlane16_var_b32
                } else {
                    Op::v_permlanex16_var_b32
                };
                let controls = (self.immediate(inst, 3)? | self.immediate(inst, 4)? << 1) as u8;
                let sources = [self.vector_argument(inst, 1), self.vector_argument(inst, 2), self.argument(inst, 0)];
                let result = self.vector(self.require(inst, op)?, &sources);
                self.last().machine.modifiers.op_sel = controls;
                result
            }
            // A wave of 32 has no other half to exchange with.
            Intrinsic::Permlane64 if self.target.wave == WaveSize::Wave32 => self.argument(inst, 0),
            Intrinsic::Permlane64 => {
                let source = self.vector_argument(inst, 0);
                self.vector(self.require(inst, Op::v_permlane64_b32)?, &[source])
            }
            Intrinsic::UpdateDpp | Intrinsic::MovDpp | Intrinsic::MovDpp8 => self.move_across_row(inst, intrinsic)?,
            Intrinsic::DsSwizzle => {
                self.through_lds(Op::ds_swizzle_b32, &[self.argument(inst, 0)], self.immediate(inst, 1)? as u16)
            }
            Intrinsic::DsPermute | Intrinsic::DsBpermute => {
                let op = if intrinsic == Intrinsic::DsPermute { Op::ds_permute_b32 } else { Op::ds_bpermute_b32 };
                self.through_lds(op, &[self.argument(inst, 0), self.argument(inst, 1)], 0)
            }
            Intrinsic::WaveShuffle => self.shuffle(inst)?,
            Intrinsic::WqmVote => {
                let votes = self.ballot(self.argument(inst, 0));
                self.scalar(if self.dwords(Type::I1) == 1 { Op::s_wqm_b32 } else { Op::s_wqm_b64 }, &[votes])
            }
            Intrinsic::SWqm | Intrinsic::SQuadmask | Intrinsic::SBitreplicate => {
                let op = match (intrinsic, function.ty(inst)) {
                    (Intrinsic::SBitreplicate, _) => Op::s_bitreplicate_b64_b32,
                    (Intrinsic::SWqm, Type::I32) => Op::s_wqm_b32,
                    (Intrinsic::SWqm, _) => Op::s_wqm_b64,
                    (_, Type::I32) => Op::s_quadmask_b32,
                    _ => Op::s_quadmask_b64,
                };
                self.scalar(self.require(inst, op)?, &[self.argument(inst, 0)])
            }
            _ => return Ok(None),
        }))
    }

    /// Moves a dword between lanes through the crossbar of LDS, without touching its memory.
    fn through_lds(&mut self, op: Op, sources: &[Val], pattern: u16) -> Val {
        let sources: SmallVec<[_; 2]> = sources.iter().map(|source| self.in_vector(source.parts[0])).collect();
        let result = self.mir.new_vectors(1);
        self.emit(
            MachineInst::new(op, &[], &[]).with_imm(pattern.into()),
            &[&[result], &[], &sources[..1], &sources[1..]],
        );
        Val::registers(result, 1)
    }

    /// On RDNA the crossbar joins only 32 lanes.
    fn shuffle(&mut self, inst: Value) -> Result<Val> {
        if self.target.wave == WaveSize::Wave64 && !self.target.generation().is_gcn() {
            return Err(self.unsupported(inst, "llvm.amdgcn.wave.shuffle in a wave of 64"));
        }
        let address = self.binary(Opcode::Shl, self.argument(inst, 1), 2.into());
        Ok(self.through_lds(Op::ds_bpermute_b32, &[address, self.argument(inst, 0)], 0))
    }

    pub(super) fn uniform_argument(&mut self, inst: Value, index: usize) -> Val {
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
            (Intrinsic::WaveICmp, Some(_)) => Err(self.unsupported_intrinsic(inst)),
            // LLVM gives poison for a number that is no predicate.
            _ => Ok(Val::wide_constant(0)),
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
}
