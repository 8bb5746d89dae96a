//! The price of each opcode on each class of type, and of each intrinsic. A row names the machine instructions
//! that the operation becomes, so its rates are those that the scheduler and the emulator read.

use comber_core::{CostKind, Intrinsic, Opcode, Type, TypeKind};

use super::price::{Price, price};
use crate::isa::Op;

/// The types that one sequence of instructions serves. A pointer is the integer of its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    LaneMask,
    /// Held in a 32-bit register whose upper bits are not defined.
    Narrow,
    I32,
    I64,
    F16,
    /// Computed as a `float`, and rounded back.
    BF16,
    F32,
    F64,
}

impl Class {
    pub fn of(ty: Type) -> Self {
        match (ty.kind(), ty.element_bits()) {
            (TypeKind::BFloat, _) => Self::BF16,
            (TypeKind::Float, 16) => Self::F16,
            (TypeKind::Float, 32) => Self::F32,
            (TypeKind::Float, _) => Self::F64,
            (_, 1) => Self::LaneMask,
            (_, 2..32) => Self::Narrow,
            (_, 0 | 32) => Self::I32,
            _ => Self::I64,
        }
    }
}

/// A cost for each [`CostKind`], in the order of its variants.
#[derive(Clone, Copy)]
pub struct ControlCost([u32; 4]);

impl ControlCost {
    pub fn as_kind(self, kind: CostKind) -> u32 {
        self.0[kind as usize]
    }
}

/// A divergent branch also saves, narrows and restores the mask of active lanes.
pub const CONDITIONAL_BRANCH: ControlCost = ControlCost([7, 7, 5, 5]);
pub const BRANCH: ControlCost = ControlCost([4, 4, 1, 1]);
pub const RETURN: ControlCost = ControlCost([10, 10, 1, 1]);
/// A phi's moves land in its predecessors, so its own block is not charged for them.
pub const PHI: ControlCost = ControlCost([1, 0, 0, 0]);

/// One lane of a pure opcode. A cast is keyed by the class that [`cast_class`] picks.
pub fn operation(opcode: Opcode, class: Class) -> Price {
    use {Class::*, Opcode::*};
    match (opcode, class) {
        (Freeze | Bitcast | Trunc | PtrToInt | IntToPtr | ExtractValue | InsertValue, _) => Price::FREE,
        (ExtractElement | InsertElement | BuildVector | Shuffle, _) => Price::FREE,
        // Source modifiers.
        (FNeg | FAbs, _) => Price::FREE,

        (Select, LaneMask) => price!(s_andn2_b32, s_and_b32, s_or_b32),
        (Select, I64 | F64) => price!(v_cndmask_b32 * 2),
        (Select, _) => price!(v_cndmask_b32),
        (ZExt | SExt | UiToFp | SiToFp, LaneMask) => price!(v_cndmask_b32),
        (_, LaneMask) => price!(s_and_b32),

        (Add | Sub | Gep, I64) => price!(v_add_co_u32, v_add_co_ci_u32),
        (Add | Sub | Gep, _) => price!(v_add_nc_u32),
        (Mul, Narrow) => price!(v_mul_u32_u24),
        (Mul, I64) => price!(v_mad_u64_u32, v_mul_lo_u32 * 2, v_add3_u32),
        (Mul, _) => price!(v_mul_lo_u32),
        (UMulHigh | SMulHigh, I64) => price!(v_mad_u64_u32 * 4; 6),
        (UMulHigh | SMulHigh, _) => price!(v_mul_hi_u32),
        (UDiv | URem, I64) => price!(v_rcp_f32, v_mad_u64_u32 * 26; 85),
        (SDiv | SRem, I64) => price!(v_rcp_f32, v_mad_u64_u32 * 26; 100),
        (UDiv | URem, _) => price!(v_rcp_iflag_f32, v_mul_lo_u32 * 2, v_mul_hi_u32 * 2; 14),
        (SDiv | SRem, _) => price!(v_rcp_iflag_f32, v_mul_lo_u32 * 2, v_mul_hi_u32 * 2; 22),
        (Shl | LShr | AShr, I64) => price!(v_lshlrev_b64),
        (Shl | LShr | AShr, _) => price!(v_lshlrev_b32),
        (And | Or | Xor, I64) => price!(v_and_b32 * 2),
        (And | Or | Xor, _) => price!(v_and_b32),
        (SMin | SMax | UMin | UMax, I64) => price!(v_cmp_lt_u64, v_cndmask_b32 * 2),
        (SMin | SMax | UMin | UMax, _) => price!(v_min_u32),
        (UAddSat | SAddSat | USubSat | SSubSat, I64) => price!(v_cmp_lt_u64; 6),
        (UAddSat | SAddSat | USubSat | SSubSat, Narrow) => price!(v_add_nc_u32, v_med3_i32),
        (UAddSat | SAddSat | USubSat | SSubSat, _) => price!(v_add_nc_u32),
        (FunnelShl | FunnelShr, I64) => price!(v_alignbit_b32 * 2),
        (FunnelShl | FunnelShr, Narrow) => price!(v_lshrrev_b32, v_lshl_or_b32),
        (FunnelShl | FunnelShr, _) => price!(v_alignbit_b32),
        (Abs | Ctlz | Cttz, I64) => price!(; 5),
        (Abs, _) => price!(v_sub_nc_u32, v_max_i32),
        (Ctlz | Cttz, _) => price!(v_ffbh_u32, v_min_u32),
        (Ctpop | ByteSwap | BitReverse, I64) => price!(v_perm_b32 * 2),
        (Ctpop | ByteSwap | BitReverse, _) => price!(v_perm_b32),
        (ICmp, I64) => price!(v_cmp_lt_u64),
        (ICmp, _) => price!(v_cmp_lt_u32),
        (ZExt, I32 | I64) => price!(v_mov_b32),
        (ZExt | SExt, _) => price!(v_bfe_i32),
        (AddrSpaceCast, _) => price!(v_cndmask_b32),

        (FpExt, BF16) => price!(v_lshlrev_b32),
        (FpTrunc, BF16) => price!(v_bfe_u32, v_add3_u32, v_cmp_u_f32, v_cndmask_b32, v_lshrrev_b32),
        (FpExt | FpTrunc, F64) => price!(v_cvt_f32_f64),
        (FpExt | FpTrunc, _) => price!(v_cvt_f16_f32),
        (FpToUi | FpToSi | UiToFp | SiToFp, I64) => price!(v_cvt_f32_u32, v_ldexp_f32; 9),
        (FpToUi | FpToSi | UiToFp | SiToFp, F64) => price!(v_cvt_f64_i32),
        (FpToUi | FpToSi | UiToFp | SiToFp, F16 | BF16) => price!(v_cvt_f32_i32, v_cvt_f16_f32),
        (FpToUi | FpToSi | UiToFp | SiToFp, _) => price!(v_cvt_f32_i32),
        (CopySign, _) => price!(v_bfi_b32),
        (FCmp | IsFpClass, F64) => price!(v_cmp_lt_f64),
        (FCmp | IsFpClass, _) => price!(v_cmp_lt_f32),
        (_, BF16) => operation(opcode, F32).and(operation(FpExt, BF16)).and(operation(FpTrunc, BF16)),

        (FDiv, F64) => price!(v_div_scale_f64 * 2, v_rcp_f64, v_fma_f64 * 6, v_div_fmas_f64, v_div_fixup_f64),
        (FDiv, F32) => price!(v_div_scale_f32 * 2, v_rcp_f32, v_fma_f32 * 6, v_div_fmas_f32, v_div_fixup_f32),
        (FDiv, _) => price!(v_cvt_f32_f16 * 2, v_rcp_f32, v_fma_mix_f32 * 4, v_div_fixup_f16),
        (FRem, _) => operation(FDiv, class).and(operation(Fma, class).times(30)),
        (Sqrt, F64) => price!(v_rsq_f64, v_fma_f64 * 9, v_ldexp_f64 * 2; 6),
        (Sqrt, F32) => price!(v_sqrt_f32; 15),
        (Sqrt, _) => price!(v_sqrt_f16),
        (Round, _) => operation(FAdd, class).times(4).and(price!(v_cndmask_b32, v_bfi_b32)),
        (Minimum | Maximum, _) => operation(MinNum, class).and(operation(FCmp, class)).and(operation(Select, class)),
        (Fma | FMulAdd, F64) => price!(v_fma_f64),
        (Fma | FMulAdd, F16) => price!(v_fma_f16),
        (Fma | FMulAdd, _) => price!(v_fma_f32),
        (FMul, F64) => price!(v_mul_f64),
        (FMul, F16) => price!(v_mul_f16),
        (FMul, _) => price!(v_mul_f32),
        (_, F64) => price!(v_add_f64),
        (_, F16) => price!(v_add_f16),
        _ => price!(v_add_f32),
    }
}

/// The class that decides a cast's sequence: the one that is harder on the machine.
pub fn cast_class(from: Type, to: Type) -> Class {
    use Class::*;
    let classes = [Class::of(from), Class::of(to)];
    [LaneMask, I64, F64, BF16, F16].into_iter().find(|class| classes.contains(class)).unwrap_or(classes[0])
}

/// Two `half` lanes take one instruction.
pub fn is_packed(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, FAdd | FSub | FMul | Fma | FMulAdd | MinNum | MaxNum)
}

/// A division by a constant that is no power of two.
pub fn division_by_constant(opcode: Opcode, class: Class) -> Price {
    let quotient = operation(Opcode::UMulHigh, class).and(operation(Opcode::LShr, class));
    let sign_fix = if matches!(opcode, Opcode::SDiv | Opcode::SRem) { 2 } else { 0 };
    let quotient = quotient.and(operation(Opcode::Add, class).times(sign_fix));
    match opcode {
        Opcode::URem | Opcode::SRem => quotient.and(operation(Opcode::Mul, class)).and(operation(Opcode::Sub, class)),
        _ => quotient,
    }
}

/// A `float` division or square root that may be a few ulps off; `scaled` when it must mind denormals.
pub fn approximation(opcode: Opcode, scaled: bool) -> Price {
    match (opcode, scaled) {
        (Opcode::Sqrt, false) => price!(v_sqrt_f32),
        (Opcode::Sqrt, true) => price!(v_sqrt_f32; 3),
        (_, false) => price!(v_rcp_f32, v_mul_f32),
        (_, true) => price!(v_rcp_f32; 6),
    }
}

/// One lane of an intrinsic whose first argument, or else whose result, is of this class. `None` for those that
/// are one instruction whatever their type.
pub fn intrinsic(intrinsic: Intrinsic, class: Class) -> Option<Price> {
    use Intrinsic::*;
    Some(match (intrinsic, class) {
        (WorkitemIdX | WorkitemIdY | WorkitemIdZ | WorkgroupIdX | WorkgroupIdY | WorkgroupIdZ, _) => Price::FREE,
        (DispatchPtr | DispatchId | QueuePtr | ImplicitArgPtr | KernargSegmentPtr, _) => Price::FREE,
        (WavefrontSize | GroupStaticSize | IsConstant | InverseBallot, _) => Price::FREE,
        (WaveBarrier | SchedBarrier | SchedGroupBarrier | IglpOpt, _) => Price::FREE,
        (Rcp | Rsq | RsqClamp | HardwareSqrt, self::Class::F64) => price!(v_rcp_f64),
        (Rcp | Rsq | RsqClamp | HardwareSqrt | HardwareLog2 | HardwareExp2, _) => price!(v_rcp_f32),
        (HardwareSin | HardwareCos, _) => price!(v_sin_f32),
        (Sin | Cos, _) => price!(v_mul_f32, v_sin_f32),
        (Exp2 | Log2, self::Class::F16) => price!(v_exp_f16),
        (Exp2 | Log2, _) => price!(v_exp_f32; 4),
        (Exp | Exp10 | Log | Log10, _) => price!(v_exp_f32; 11),
        (Pow | Powi, _) => price!(v_log_f32, v_exp_f32; 8),
        (FdivFast, _) => price!(v_rcp_f32; 5),
        (Frexp, _) => operation(Opcode::FAdd, class).times(2),
        (Fract | FrexpMant | FrexpExp | DivScale | DivFmas | DivFixup | TrigPreop, _) => operation(Opcode::FAdd, class),
        (UAddOverflow | USubOverflow, _) => operation(Opcode::Add, class).and(operation(Opcode::ICmp, class)),
        (SAddOverflow | SSubOverflow | UCmp | SCmp | UShlSat | SShlSat, _) => operation(Opcode::Add, class).times(4),
        (UMulOverflow | SMulOverflow, _) => operation(Opcode::UMulHigh, class).times(2).and(price!(v_cmp_ne_u32)),
        (ReduceMul, _) => operation(Opcode::Mul, class),
        (ReduceAdd | ReduceAnd | ReduceOr | ReduceXor | PtrMask, _) => operation(Opcode::And, class),
        (ReduceSMin | ReduceSMax | ReduceUMin | ReduceUMax, _) => operation(Opcode::UMin, class),
        (ReduceFAdd | ReduceFMul | ReduceFMin | ReduceFMax, _) => operation(Opcode::FAdd, class),
        (MinimumNum | MaximumNum, _) => operation(Opcode::MinNum, class),
        (ReduceFMinimum | ReduceFMaximum, _) => operation(Opcode::Minimum, class),
        _ => return None,
    })
}

/// The ISA row of an intrinsic that is one instruction, where its rate is not the full one.
pub fn single_instruction(intrinsic: Intrinsic) -> Price {
    use Intrinsic::*;
    match intrinsic {
        MakeBufferRsrc => price!(s_and_b32, s_mov_b32 * 2),
        _ => price!(v_mov_b32),
    }
}

/// The address in two halves, and the jump.
pub const CALL: Price = price!(s_getpc_b64, s_add_u32, s_addc_u32, s_swappc_b64);
/// An atomic that the chip lacks: a load, then a loop around a compare-exchange.
pub const ATOMIC_LOOP: Price = price!(; 12);
/// A copy or fill of unknown or great length.
pub const MEMORY_LOOP: Price = price!(; 24);
pub const FENCE: Price = price!(s_waitcnt, buffer_gl0_inv);
/// Picks or replaces one lane of a vector at an index that is not constant.
pub const INDEXED_LANE: Price = price!(v_cmp_eq_u32, v_cndmask_b32);
