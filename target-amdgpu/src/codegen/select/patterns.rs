//! The tables that map IR operations to machine instructions.

use comber_core::{AddressSpace, AtomicOp, FloatPredicate, IntPredicate, Intrinsic, Opcode, Type};

use crate::isa::Op;
use crate::isa::Op::*;

/// A 32-bit integer operation.
#[derive(Clone, Copy)]
pub struct IntegerRow {
    pub scalar: Op,
    pub vector: Op,
    /// The vector instruction takes its operands the other way round.
    pub is_reversed: bool,
}

#[inline]
pub const fn integer(opcode: Opcode) -> Option<IntegerRow> {
    let (scalar, vector, is_reversed) = match opcode {
        Opcode::Add | Opcode::Gep => (s_add_i32, v_add_nc_u32, false),
        Opcode::Sub => (s_sub_i32, v_sub_nc_u32, false),
        Opcode::Mul => (s_mul_i32, v_mul_lo_u32, false),
        Opcode::UMulHigh => (s_mul_hi_u32, v_mul_hi_u32, false),
        Opcode::SMulHigh => (s_mul_hi_i32, v_mul_hi_i32, false),
        Opcode::Shl => (s_lshl_b32, v_lshlrev_b32, true),
        Opcode::LShr => (s_lshr_b32, v_lshrrev_b32, true),
        Opcode::AShr => (s_ashr_i32, v_ashrrev_i32, true),
        Opcode::And => (s_and_b32, v_and_b32, false),
        Opcode::Or => (s_or_b32, v_or_b32, false),
        Opcode::Xor => (s_xor_b32, v_xor_b32, false),
        Opcode::SMin => (s_min_i32, v_min_i32, false),
        Opcode::SMax => (s_max_i32, v_max_i32, false),
        Opcode::UMin => (s_min_u32, v_min_u32, false),
        Opcode::UMax => (s_max_u32, v_max_u32, false),
        Opcode::BitReverse => (s_brev_b32, v_bfrev_b32, false),
        Opcode::Ctlz => (s_flbit_i32_b32, v_ffbh_u32, false),
        Opcode::Cttz => (s_ff1_i32_b32, v_ffbl_b32, false),
        _ => return None,
    };
    Some(IntegerRow { scalar, vector, is_reversed })
}

/// An operation on two `i16` lanes. A shift takes its operands the other way round, and a saturating sum is clamped.
pub const fn short_pair(opcode: Opcode) -> Option<Op> {
    Some(match opcode {
        Opcode::Add | Opcode::UAddSat => v_pk_add_u16,
        Opcode::Sub | Opcode::USubSat => v_pk_sub_u16,
        Opcode::SAddSat => v_pk_add_i16,
        Opcode::SSubSat => v_pk_sub_i16,
        Opcode::Mul => v_pk_mul_lo_u16,
        Opcode::Shl => v_pk_lshlrev_b16,
        Opcode::LShr => v_pk_lshrrev_b16,
        Opcode::AShr => v_pk_ashrrev_i16,
        Opcode::SMin => v_pk_min_i16,
        Opcode::SMax => v_pk_max_i16,
        Opcode::UMin => v_pk_min_u16,
        Opcode::UMax => v_pk_max_u16,
        _ => return None,
    })
}

/// `outer(inner(a, b), c)` as one instruction on `a`, `b` and `c`: the inner opcodes for an outer one, best first.
pub const fn fusions(outer: Opcode) -> &'static [(Opcode, Op)] {
    match outer {
        Opcode::Add | Opcode::Gep => &[
            (Opcode::Shl, v_lshl_add_u32),
            (Opcode::Add, v_add3_u32),
            (Opcode::Gep, v_add3_u32),
            (Opcode::Xor, v_xad_u32),
        ],
        Opcode::Or => &[(Opcode::Shl, v_lshl_or_b32), (Opcode::And, v_and_or_b32), (Opcode::Or, v_or3_b32)],
        Opcode::Xor => &[(Opcode::Xor, v_xor3_b32)],
        Opcode::Shl => &[(Opcode::Add, v_add_lshl_u32)],
        Opcode::SMin => &[(Opcode::SMin, v_min3_i32)],
        Opcode::SMax => &[(Opcode::SMax, v_max3_i32)],
        Opcode::UMin => &[(Opcode::UMin, v_min3_u32)],
        Opcode::UMax => &[(Opcode::UMax, v_max3_u32)],
        _ => &[],
    }
}

/// Picks the column for `half`, `float` or `double`.
const fn by_width(ty: Type, [half, single, double]: [Op; 3]) -> Op {
    match ty.element_bits() {
        16 => half,
        32 => single,
        _ => double,
    }
}

/// A subtraction is an addition with a negated source wherever this has no row for it.
pub const fn float(opcode: Opcode, ty: Type) -> Option<Op> {
    if ty.is_vector() {
        return Some(match (opcode, ty.element_bits()) {
            (Opcode::FAdd, 16) => v_pk_add_f16,
            (Opcode::FMul, 16) => v_pk_mul_f16,
            (Opcode::Fma | Opcode::FMulAdd, 16) => v_pk_fma_f16,
            (Opcode::MinNum, 16) => v_pk_min_f16,
            (Opcode::MaxNum, 16) => v_pk_max_f16,
            (Opcode::FAdd, 32) => v_pk_add_f32,
            (Opcode::FMul, 32) => v_pk_mul_f32,
            (Opcode::Fma | Opcode::FMulAdd, 32) => v_pk_fma_f32,
            _ => return None,
        });
    }
    let row = match opcode {
        Opcode::FAdd => [v_add_f16, v_add_f32, v_add_f64],
        Opcode::FSub if ty.bits() < 64 => [v_sub_f16, v_sub_f32, v_sub_f32],
        Opcode::FMul => [v_mul_f16, v_mul_f32, v_mul_f64],
        Opcode::Fma | Opcode::FMulAdd => [v_fma_f16, v_fma_f32, v_fma_f64],
        Opcode::MinNum => [v_min_f16, v_min_f32, v_min_f64],
        Opcode::MaxNum => [v_max_f16, v_max_f32, v_max_f64],
        Opcode::Minimum => [v_minimum_f16, v_minimum_f32, v_minimum_f64],
        Opcode::Maximum => [v_maximum_f16, v_maximum_f32, v_maximum_f64],
        Opcode::Floor => [v_floor_f16, v_floor_f32, v_floor_f64],
        Opcode::Ceil => [v_ceil_f16, v_ceil_f32, v_ceil_f64],
        Opcode::FTrunc => [v_trunc_f16, v_trunc_f32, v_trunc_f64],
        Opcode::RoundEven => [v_rndne_f16, v_rndne_f32, v_rndne_f64],
        Opcode::Ldexp => [v_ldexp_f16, v_ldexp_f32, v_ldexp_f64],
        Opcode::IsFpClass => [v_cmp_class_f16, v_cmp_class_f32, v_cmp_class_f64],
        _ => return None,
    };
    Some(by_width(ty, row))
}

pub const fn conversion(opcode: Opcode, from: Type, to: Type) -> Option<Op> {
    Some(match (opcode, from.bits(), to.bits()) {
        (Opcode::FpExt, 16, 32) => v_cvt_f32_f16,
        (Opcode::FpExt, 32, 64) => v_cvt_f64_f32,
        (Opcode::FpTrunc, 32, 16) => v_cvt_f16_f32,
        (Opcode::FpTrunc, 64, 32) => v_cvt_f32_f64,
        (Opcode::FpToSi, 32, 32) => v_cvt_i32_f32,
        (Opcode::FpToSi, 64, 32) => v_cvt_i32_f64,
        (Opcode::FpToUi, 32, 32) => v_cvt_u32_f32,
        (Opcode::FpToUi, 64, 32) => v_cvt_u32_f64,
        (Opcode::SiToFp, 32, 32) => v_cvt_f32_i32,
        (Opcode::SiToFp, 32, 64) => v_cvt_f64_i32,
        (Opcode::UiToFp, 32, 32) => v_cvt_f32_u32,
        (Opcode::UiToFp, 32, 64) => v_cvt_f64_u32,
        _ => return None,
    })
}

/// The scalar 32-bit compare, then the vector ones for 32 and 64 bits.
pub const fn integer_compare(predicate: IntPredicate) -> [Op; 3] {
    match predicate {
        IntPredicate::EQ => [s_cmp_eq_u32, v_cmp_eq_u32, v_cmp_eq_u64],
        IntPredicate::UGT => [s_cmp_gt_u32, v_cmp_gt_u32, v_cmp_gt_u64],
        IntPredicate::UGE => [s_cmp_ge_u32, v_cmp_ge_u32, v_cmp_ge_u64],
        IntPredicate::ULT => [s_cmp_lt_u32, v_cmp_lt_u32, v_cmp_lt_u64],
        IntPredicate::ULE => [s_cmp_le_u32, v_cmp_le_u32, v_cmp_le_u64],
        IntPredicate::SGT => [s_cmp_gt_i32, v_cmp_gt_i32, v_cmp_gt_i64],
        IntPredicate::SGE => [s_cmp_ge_i32, v_cmp_ge_i32, v_cmp_ge_i64],
        IntPredicate::SLT => [s_cmp_lt_i32, v_cmp_lt_i32, v_cmp_lt_i64],
        IntPredicate::SLE => [s_cmp_le_i32, v_cmp_le_i32, v_cmp_le_i64],
        _ => [s_cmp_lg_u32, v_cmp_ne_u32, v_cmp_ne_u64],
    }
}

/// `None` for the predicates that are constant.
pub const fn float_compare(predicate: FloatPredicate, ty: Type) -> Option<Op> {
    let row = match predicate {
        FloatPredicate::OEQ => [v_cmp_eq_f16, v_cmp_eq_f32, v_cmp_eq_f64],
        FloatPredicate::OGT => [v_cmp_gt_f16, v_cmp_gt_f32, v_cmp_gt_f64],
        FloatPredicate::OGE => [v_cmp_ge_f16, v_cmp_ge_f32, v_cmp_ge_f64],
        FloatPredicate::OLT => [v_cmp_lt_f16, v_cmp_lt_f32, v_cmp_lt_f64],
        FloatPredicate::OLE => [v_cmp_le_f16, v_cmp_le_f32, v_cmp_le_f64],
        FloatPredicate::ONE => [v_cmp_lg_f16, v_cmp_lg_f32, v_cmp_lg_f64],
        FloatPredicate::ORD => [v_cmp_o_f16, v_cmp_o_f32, v_cmp_o_f64],
        FloatPredicate::UNO => [v_cmp_u_f16, v_cmp_u_f32, v_cmp_u_f64],
        FloatPredicate::UEQ => [v_cmp_nlg_f16, v_cmp_nlg_f32, v_cmp_nlg_f64],
        FloatPredicate::UGT => [v_cmp_nle_f16, v_cmp_nle_f32, v_cmp_nle_f64],
        FloatPredicate::UGE => [v_cmp_nlt_f16, v_cmp_nlt_f32, v_cmp_nlt_f64],
        FloatPredicate::ULT => [v_cmp_nge_f16, v_cmp_nge_f32, v_cmp_nge_f64],
        FloatPredicate::ULE => [v_cmp_ngt_f16, v_cmp_ngt_f32, v_cmp_ngt_f64],
        FloatPredicate::UNE => [v_cmp_neq_f16, v_cmp_neq_f32, v_cmp_neq_f64],
        _ => return None,
    };
    Some(by_width(ty, row))
}

/// The intrinsics that are one vector instruction on their arguments in order. `ty` is the first argument's type.
pub const fn intrinsic(intrinsic: Intrinsic, ty: Type) -> Option<Op> {
    let is_double = ty.bits() == 64;
    Some(match intrinsic {
        Intrinsic::Rcp => by_width(ty, [v_rcp_f16, v_rcp_f32, v_rcp_f64]),
        Intrinsic::Rsq => by_width(ty, [v_rsq_f16, v_rsq_f32, v_rsq_f64]),
        Intrinsic::HardwareSqrt => by_width(ty, [v_sqrt_f16, v_sqrt_f32, v_sqrt_f64]),
        Intrinsic::Fract => by_width(ty, [v_fract_f16, v_fract_f32, v_fract_f64]),
        Intrinsic::FrexpMant => by_width(ty, [v_frexp_mant_f16, v_frexp_mant_f32, v_frexp_mant_f64]),
        Intrinsic::FrexpExp => by_width(ty, [v_frexp_exp_i16_f16, v_frexp_exp_i32_f32, v_frexp_exp_i32_f64]),
        Intrinsic::DivFixup => by_width(ty, [v_div_fixup_f16, v_div_fixup_f32, v_div_fixup_f64]),
        Intrinsic::TrigPreop if is_double => v_trig_preop_f64,
        _ if is_double => return None,
        Intrinsic::HardwareLog2 => by_width(ty, [v_log_f16, v_log_f32, v_log_f32]),
        Intrinsic::HardwareExp2 => by_width(ty, [v_exp_f16, v_exp_f32, v_exp_f32]),
        Intrinsic::HardwareSin => by_width(ty, [v_sin_f16, v_sin_f32, v_sin_f32]),
        Intrinsic::HardwareCos => by_width(ty, [v_cos_f16, v_cos_f32, v_cos_f32]),
        Intrinsic::Fmed3 => by_width(ty, [v_med3_f16, v_med3_f32, v_med3_f32]),
        Intrinsic::FmadFtz if ty.bits() == 32 => v_mad_f32,
        Intrinsic::Ubfe => v_bfe_u32,
        Intrinsic::Sbfe => v_bfe_i32,
        Intrinsic::Sffbh => v_ffbh_i32,
        Intrinsic::MulU24 => v_mul_u32_u24,
        Intrinsic::MulI24 => v_mul_i32_i24,
        Intrinsic::MulhiU24 => v_mul_hi_u32_u24,
        Intrinsic::MulhiI24 => v_mul_hi_i32_i24,
        Intrinsic::FmulLegacy => v_mul_legacy_f32,
        Intrinsic::FmaLegacy => v_fma_legacy_f32,
        Intrinsic::Alignbyte => v_alignbyte_b32,
        Intrinsic::Perm => v_perm_b32,
        Intrinsic::Lerp => v_lerp_u8,
        Intrinsic::SadU8 => v_sad_u8,
        Intrinsic::SadHiU8 => v_sad_hi_u8,
        Intrinsic::SadU16 => v_sad_u16,
        Intrinsic::MsadU8 => v_msad_u8,
        Intrinsic::Cubeid => v_cubeid_f32,
        Intrinsic::Cubema => v_cubema_f32,
        Intrinsic::Cubesc => v_cubesc_f32,
        Intrinsic::Cubetc => v_cubetc_f32,
        Intrinsic::CvtPkrtz => v_cvt_pkrtz_f16_f32,
        Intrinsic::CvtPknormI16 => v_cvt_pknorm_i16_f32,
        Intrinsic::CvtPknormU16 => v_cvt_pknorm_u16_f32,
        Intrinsic::CvtPkI16 => v_cvt_pk_i16_i32,
        Intrinsic::CvtPkU16 => v_cvt_pk_u16_u32,
        Intrinsic::CvtPkU8F32 => v_cvt_pk_u8_f32,
        Intrinsic::CvtOffF32I4 => v_cvt_off_f32_i4,
        Intrinsic::BfloatPair => v_cvt_pk_bf16_f32,
        Intrinsic::Dot4F32Fp8Fp8 => v_dot4_f32_fp8_fp8,
        Intrinsic::Dot4F32Fp8Bf8 => v_dot4_f32_fp8_bf8,
        Intrinsic::Dot4F32Bf8Fp8 => v_dot4_f32_bf8_fp8,
        Intrinsic::Dot4F32Bf8Bf8 => v_dot4_f32_bf8_bf8,
        Intrinsic::MbcntLo => v_mbcnt_lo_u32_b32,
        Intrinsic::MbcntHi => v_mbcnt_hi_u32_b32,
        Intrinsic::Fdot2F16F16 => v_dot2_f16_f16,
        Intrinsic::Fdot2Bf16Bf16 => v_dot2_bf16_bf16,
        _ => return None,
    })
}

/// The ways in which private, flat, global and LDS memory are reached: the columns of the tables below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Path {
    Global,
    Flat,
    Scratch,
    Buffer,
    Lds,
}

impl Path {
    pub const fn of(space: AddressSpace, has_architected_scratch: bool) -> Self {
        match space {
            AddressSpace::FLAT => Self::Flat,
            AddressSpace::LOCAL => Self::Lds,
            AddressSpace::PRIVATE if has_architected_scratch => Self::Scratch,
            AddressSpace::PRIVATE => Self::Buffer,
            _ => Self::Global,
        }
    }
}

pub const fn load(path: Path, bytes: u32, is_signed: bool) -> Op {
    let row = match (bytes, is_signed) {
        (1, false) => [global_load_ubyte, flat_load_ubyte, scratch_load_ubyte, buffer_load_ubyte, ds_read_u8],
        (1, true) => [global_load_sbyte, flat_load_sbyte, scratch_load_sbyte, buffer_load_sbyte, ds_read_i8],
        (2, false) => [global_load_ushort, flat_load_ushort, scratch_load_ushort, buffer_load_ushort, ds_read_u16],
        (2, true) => [global_load_sshort, flat_load_sshort, scratch_load_sshort, buffer_load_sshort, ds_read_i16],
        (4, _) => [global_load_dword, flat_load_dword, scratch_load_dword, buffer_load_dword, ds_read_b32],
        (8, _) => [global_load_dwordx2, flat_load_dwordx2, scratch_load_dwordx2, buffer_load_dwordx2, ds_read_b64],
        (12, _) => [global_load_dwordx3, flat_load_dwordx3, scratch_load_dwordx3, buffer_load_dwordx3, ds_read_b96],
        _ => [global_load_dwordx4, flat_load_dwordx4, scratch_load_dwordx4, buffer_load_dwordx4, ds_read_b128],
    };
    row[path as usize]
}

/// `is_high` stores from the upper half of a register.
#[rustfmt::skip]
pub const fn store(path: Path, bytes: u32, is_high: bool) -> Op {
    let row = match (bytes, is_high) {
        (1, false) => [global_store_byte, flat_store_byte, scratch_store_byte, buffer_store_byte, ds_write_b8],
        (2, false) => [global_store_short, flat_store_short, scratch_store_short, buffer_store_short, ds_write_b16],
        (1, true) => [global_store_byte_d16_hi, flat_store_byte_d16_hi, scratch_store_byte_d16_hi,
                      buffer_store_byte_d16_hi, ds_write_b8_d16_hi],
        (2, true) => [global_store_short_d16_hi, flat_store_short_d16_hi, scratch_store_short_d16_hi,
                      buffer_store_short_d16_hi, ds_write_b16_d16_hi],
        (4, _) => [global_store_dword, flat_store_dword, scratch_store_dword, buffer_store_dword, ds_write_b32],
        (8, _) => [global_store_dwordx2, flat_store_dwordx2, scratch_store_dwordx2, buffer_store_dwordx2, ds_write_b64],
        (12, _) => [global_store_dwordx3, flat_store_dwordx3, scratch_store_dwordx3, buffer_store_dwordx3, ds_write_b96],
        _ => [global_store_dwordx4, flat_store_dwordx4, scratch_store_dwordx4, buffer_store_dwordx4, ds_write_b128],
    };
    row[path as usize]
}

/// The scalar load of `1 << log2_dwords` dwords, through a pointer or a buffer resource.
pub const fn scalar_load(log2_dwords: u32, from_buffer: bool) -> Op {
    const ROWS: [[Op; 2]; 5] = [
        [s_load_dword, s_buffer_load_dword],
        [s_load_dwordx2, s_buffer_load_dwordx2],
        [s_load_dwordx4, s_buffer_load_dwordx4],
        [s_load_dwordx8, s_buffer_load_dwordx8],
        [s_load_dwordx16, s_buffer_load_dwordx16],
    ];
    ROWS[log2_dwords as usize][from_buffer as usize]
}

/// The atomic for 32 or 64 bits. Only LDS has separate instructions for those that return the old value.
#[rustfmt::skip]
pub const fn atomic(op: AtomicOp, path: Path, is_wide: bool, returns: bool) -> Option<Op> {
    use AtomicOp::*;
    let row = match (op, is_wide) {
        (Exchange, false) => [global_atomic_swap, flat_atomic_swap, buffer_atomic_swap, ds_wrxchg_rtn_b32, ds_wrxchg_rtn_b32],
        (Exchange, true) => [global_atomic_swap_x2, flat_atomic_swap_x2, buffer_atomic_swap_x2, ds_wrxchg_rtn_b64, ds_wrxchg_rtn_b64],
        (Add, false) => [global_atomic_add, flat_atomic_add, buffer_atomic_add, ds_add_u32, ds_add_rtn_u32],
        (Add, true) => [global_atomic_add_x2, flat_atomic_add_x2, buffer_atomic_add_x2, ds_add_u64, ds_add_rtn_u64],
        (Sub, false) => [global_atomic_sub, flat_atomic_sub, buffer_atomic_sub, ds_sub_u32, ds_sub_rtn_u32],
        (Sub, true) => [global_atomic_sub_x2, flat_atomic_sub_x2, buffer_atomic_sub_x2, ds_sub_u64, ds_sub_rtn_u64],
        (And, false) => [global_atomic_and, flat_atomic_and, buffer_atomic_and, ds_and_b32, ds_and_rtn_b32],
        (And, true) => [global_atomic_and_x2, flat_atomic_and_x2, buffer_atomic_and_x2, ds_and_b64, ds_and_rtn_b64],
        (Or, false) => [global_atomic_or, flat_atomic_or, buffer_atomic_or, ds_or_b32, ds_or_rtn_b32],
        (Or, true) => [global_atomic_or_x2, flat_atomic_or_x2, buffer_atomic_or_x2, ds_or_b64, ds_or_rtn_b64],
        (Xor, false) => [global_atomic_xor, flat_atomic_xor, buffer_atomic_xor, ds_xor_b32, ds_xor_rtn_b32],
        (Xor, true) => [global_atomic_xor_x2, flat_atomic_xor_x2, buffer_atomic_xor_x2, ds_xor_b64, ds_xor_rtn_b64],
        (Max, false) => [global_atomic_smax, flat_atomic_smax, buffer_atomic_smax, ds_max_i32, ds_max_rtn_i32],
        (Max, true) => [global_atomic_smax_x2, flat_atomic_smax_x2, buffer_atomic_smax_x2, ds_max_i64, ds_max_rtn_i64],
        (Min, false) => [global_atomic_smin, flat_atomic_smin, buffer_atomic_smin, ds_min_i32, ds_min_rtn_i32],
        (Min, true) => [global_atomic_smin_x2, flat_atomic_smin_x2, buffer_atomic_smin_x2, ds_min_i64, ds_min_rtn_i64],
        (UMax, false) => [global_atomic_umax, flat_atomic_umax, buffer_atomic_umax, ds_max_u32, ds_max_rtn_u32],
        (UMax, true) => [global_atomic_umax_x2, flat_atomic_umax_x2, buffer_atomic_umax_x2, ds_max_u64, ds_max_rtn_u64],
        (UMin, false) => [global_atomic_umin, flat_atomic_umin, buffer_atomic_umin, ds_min_u32, ds_min_rtn_u32],
        (UMin, true) => [global_atomic_umin_x2, flat_atomic_umin_x2, buffer_atomic_umin_x2, ds_min_u64, ds_min_rtn_u64],
        (IncrementWrap, false) => [global_atomic_inc, flat_atomic_inc, buffer_atomic_inc, ds_inc_u32, ds_inc_rtn_u32],
        (IncrementWrap, true) => [global_atomic_inc_x2, flat_atomic_inc_x2, buffer_atomic_inc_x2, ds_inc_u64, ds_inc_rtn_u64],
        (DecrementWrap, false) => [global_atomic_dec, flat_atomic_dec, buffer_atomic_dec, ds_dec_u32, ds_dec_rtn_u32],
        (DecrementWrap, true) => [global_atomic_dec_x2, flat_atomic_dec_x2, buffer_atomic_dec_x2, ds_dec_u64, ds_dec_rtn_u64],
        (FMax, false) => [global_atomic_fmax, flat_atomic_fmax, buffer_atomic_fmax, ds_max_f32, ds_max_rtn_f32],
        (FMax, true) => [global_atomic_fmax_x2, flat_atomic_fmax_x2, buffer_atomic_fmax_x2, ds_max_f64, ds_max_rtn_f64],
        (FMin, false) => [global_atomic_fmin, flat_atomic_fmin, buffer_atomic_fmin, ds_min_f32, ds_min_rtn_f32],
        (FMin, true) => [global_atomic_fmin_x2, flat_atomic_fmin_x2, buffer_atomic_fmin_x2, ds_min_f64, ds_min_rtn_f64],
        (FAdd, false) => [global_atomic_add_f32, flat_atomic_add_f32, buffer_atomic_add_f32, ds_add_f32, ds_add_rtn_f32],
        (FAdd, true) => [global_atomic_add_f64, flat_atomic_add_f64, buffer_atomic_add_f64, ds_add_f64, ds_add_rtn_f64],
        _ => return None,
    };
    Some(match path {
        Path::Global => row[0],
        Path::Flat => row[1],
        Path::Buffer => row[2],
        Path::Lds => row[3 + returns as usize],
        Path::Scratch => return None,
    })
}
