//! Floats on the scalar unit, which RDNA 3.5 and later have.
//!
//! These instructions take no source modifiers and do not fuse, so the vector unit keeps whatever would gain by that.

use comber_core::{Flags, FloatPredicate, Opcode, Type, Value};

use super::Selector;
use super::value::Val;
use crate::codegen::mir::InstId;
use crate::isa::Op::{self, *};

const fn operation(opcode: Opcode, from: Type, to: Type) -> Option<Op> {
    Some(match (opcode, from, to) {
        (Opcode::FAdd, Type::F32, _) => s_add_f32,
        (Opcode::FSub, Type::F32, _) => s_sub_f32,
        (Opcode::FMul, Type::F32, _) => s_mul_f32,
        (Opcode::MinNum, Type::F32, _) => s_min_f32,
        (Opcode::MaxNum, Type::F32, _) => s_max_f32,
        (Opcode::Floor, Type::F32, _) => s_floor_f32,
        (Opcode::Ceil, Type::F32, _) => s_ceil_f32,
        (Opcode::FTrunc, Type::F32, _) => s_trunc_f32,
        (Opcode::RoundEven, Type::F32, _) => s_rndne_f32,
        (Opcode::FpToSi, Type::F32, Type::I32) => s_cvt_i32_f32,
        (Opcode::FpToUi, Type::F32, Type::I32) => s_cvt_u32_f32,
        (Opcode::SiToFp, Type::I32, Type::F32) => s_cvt_f32_i32,
        (Opcode::UiToFp, Type::I32, Type::F32) => s_cvt_f32_u32,
        (Opcode::FpExt, Type::F16, Type::F32) => s_cvt_f32_f16,
        (Opcode::FpTrunc, Type::F32, Type::F16) => s_cvt_f16_f32,
        _ => return None,
    })
}

const fn comparison(predicate: FloatPredicate) -> Option<Op> {
    Some(match predicate {
        FloatPredicate::OEQ => s_cmp_eq_f32,
        FloatPredicate::OGT => s_cmp_gt_f32,
        FloatPredicate::OGE => s_cmp_ge_f32,
        FloatPredicate::OLT => s_cmp_lt_f32,
        FloatPredicate::OLE => s_cmp_le_f32,
        FloatPredicate::ONE => s_cmp_lg_f32,
        FloatPredicate::ORD => s_cmp_o_f32,
        FloatPredicate::UNO => s_cmp_u_f32,
        FloatPredicate::UEQ => s_cmp_nlg_f32,
        FloatPredicate::UGT => s_cmp_nle_f32,
        FloatPredicate::UGE => s_cmp_nlt_f32,
        FloatPredicate::ULT => s_cmp_nge_f32,
        FloatPredicate::ULE => s_cmp_ngt_f32,
        FloatPredicate::UNE => s_cmp_neq_f32,
        _ => return None,
    })
}

impl Selector<'_, '_> {
    // Inlined, a chip that has none of these pays for no call.
    #[inline(always)]
    pub(super) fn scalar_float(&mut self, inst: Value) -> Option<Val> {
        if self.has_scalar_floats { self.scalar_float_operation(inst) } else { None }
    }

    fn scalar_float_operation(&mut self, inst: Value) -> Option<Val> {
        let function = self.function;
        let sources = self.scalar_float_sources(inst)?;
        let opcode = function.opcode(inst);
        let may_fuse = matches!(opcode, Opcode::FAdd | Opcode::FSub)
            && function.flags(inst).contains(Flags::CONTRACT)
            && function.operands(inst).any(|term| function.opcode(term) == Opcode::FMul);
        let op = operation(opcode, function.ty(function.operand(inst, 0)), function.ty(inst)).filter(|_| !may_fuse)?;
        Some(self.scalar(op, &sources[..function.operand_count(inst)]))
    }

    /// The instruction, not yet placed, that does a float compare on the scalar unit.
    pub(super) fn scalar_float_compare(&mut self, compare: Value) -> Option<InstId> {
        let [left, _] = self.function.matches(compare, Opcode::FCmp)?;
        let sources = self.scalar_float_sources(compare).filter(|_| self.function.ty(left) == Type::F32)?;
        Some(self.scalar_unplaced(comparison(self.function.float_predicate(compare))?, &sources, None).0)
    }

    #[inline]
    fn scalar_float_sources(&self, inst: Value) -> Option<[Val; 2]> {
        if !self.has_scalar_floats || self.function.operand_count(inst) > 2 {
            return None;
        }
        let mut sources = [Val::UNDEFINED; 2];
        for (source, operand) in sources.iter_mut().zip(self.function.operands(inst)) {
            let has_modifier = matches!(self.function.opcode(operand), Opcode::FNeg | Opcode::FAbs);
            *source = Some(self.val(operand)).filter(|source| !source.is_vector() && !has_modifier)?;
        }
        Some(sources)
    }
}
