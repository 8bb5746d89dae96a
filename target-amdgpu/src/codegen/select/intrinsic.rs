//! Sorts the target's intrinsics by their kind, and selects those that are arithmetic.

use comber_core::{Intrinsic, Opcode, Result, Type, Value};
use smallvec::SmallVec;

use super::value::Val;
use super::{Selector, patterns};
use crate::codegen::mir::Constraints;
use crate::isa::{InstFlags, MachineInst, Op};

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
        } else if let Some(result) = self.byte_float_conversion(inst, intrinsic)? {
            result
        } else {
            return self.wide_intrinsic(inst, intrinsic);
        };
        self.define(inst, result);
        Ok(())
    }

    #[inline]
    pub(super) fn has(&self, op: Op) -> bool {
        op.exists_on(self.target.chip)
    }

    pub(super) fn require(&self, inst: Value, op: Op) -> Result<Op> {
        if self.has(op) { Ok(op) } else { Err(self.unsupported_intrinsic(inst)) }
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

    pub(super) fn argument(&self, inst: Value, index: usize) -> Val {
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
        let or_mixed = |signed: Op, mixed: Op| if self.has(signed) { (signed, 0) } else { (mixed, 0b11) };
        let ((op, signs), arguments) = match intrinsic {
            Intrinsic::DivFmas => {
                let sources = self.function.args::<3>(inst).map(|source| self.float(source));
                return Ok(Some(self.div_fmas(sources, self.argument(inst, 3), self.function.ty(inst))));
            }
            Intrinsic::Class => {
                let [number, classes] = self.function.args(inst);
                let op = patterns::float(Opcode::IsFpClass, self.function.ty(number));
                return Ok(op.map(|op| self.vector(op, &[self.float(number), self.val(classes)])));
            }
            Intrinsic::QsadPkU16U8 | Intrinsic::MqsadPkU16U8 => {
                let op = if intrinsic == Intrinsic::QsadPkU16U8 { Op::v_qsad_pk_u16_u8 } else { Op::v_mqsad_pk_u16_u8 };
                let sums = self.one_instruction(inst, op, 0..3)?;
                self.last().constraints |= Constraints::EARLY_CLOBBER;
                return Ok(Some(sums));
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

    /// The intrinsics whose results are not one scalar.
    fn wide_intrinsic(&mut self, inst: Value, intrinsic: Intrinsic) -> Result<()> {
        match intrinsic {
            Intrinsic::DivScale => self.div_scale(inst),
            Intrinsic::MqsadU32U8 => self.four_sums_of_differences(inst),
            _ if intrinsic.is_resource_access() => self.resource_intrinsic(inst, intrinsic),
            _ => self.graphics_intrinsic(inst, intrinsic),
        }
    }

    fn four_sums_of_differences(&mut self, inst: Value) -> Result<()> {
        let machine = MachineInst::new(self.require(inst, Op::v_mqsad_u32_u8)?, &[], &[]);
        let [bytes, reference, sums] = self.function.args(inst).map(|operand| self.in_vectors(self.parts(operand)));
        let results = self.new_vectors(sums.len());
        self.emit(machine, &[&results, &[], &bytes, &reference, &sums]).constraints = Constraints::EARLY_CLOBBER;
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
