//! Vector arithmetic.

macro_rules! vector_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Vop1 [] <- [], rate 1, [] {
            v_nop [_, _, _, 0, 0, 0, _]
        }
        Vop1 [B32] <- [B32], rate 1, [] {
            v_mov_b32 [_, _, _, 1, 1, 1, _]
            v_not_b32 [_, _, _, 55, 55, 55, _]
            v_bfrev_b32 [_, _, _, 56, 56, 56, _]
            v_ffbh_u32 [_, _, _, 57, 57, 57 v_clz_i32_u32, _]
            v_ffbl_b32 [_, _, _, 58, 58, 58 v_ctz_i32_b32, _]
            v_ffbh_i32 [_, _, _, 59, 59, 59 v_cls_i32, _]
        }
        Vop1 [B32] <- [B32], rate 1, [SCALAR_DST, CROSS_LANE, NO_VOP3] {
            v_readfirstlane_b32 [_, _, _, 2, 2, 2, _]
        }
        Vop1 [B32] <- [F64], rate 16, [] {
            v_cvt_i32_f64 [_, _, _, 3, 3, 3, _]
            v_cvt_u32_f64 [_, _, _, 21, 21, 21, _]
            v_frexp_exp_i32_f64 [_, _, _, 60, 60, 60, _]
        }
        Vop1 [F64] <- [B32], rate 16, [] {
            v_cvt_f64_i32 [_, _, _, 4, 4, 4, _]
            v_cvt_f64_u32 [_, _, _, 22, 22, 22, _]
        }
        Vop1 [F32] <- [B32], rate 1, [] {
            v_cvt_f32_i32 [_, _, _, 5, 5, 5, _]
            v_cvt_f32_u32 [_, _, _, 6, 6, 6, _]
            v_cvt_off_f32_i4 [_, _, _, 14, 14, 14, _]
            v_cvt_f32_ubyte0 [_, _, _, 17, 17, 17, _]
            v_cvt_f32_ubyte1 [_, _, _, 18, 18, 18, _]
            v_cvt_f32_ubyte2 [_, _, _, 19, 19, 19, _]
            v_cvt_f32_ubyte3 [_, _, _, 20, 20, 20, _]
        }
        Vop1 [B32] <- [F32], rate 1, [] {
            v_cvt_u32_f32 [_, _, _, 7, 7, 7, _]
            v_cvt_i32_f32 [_, _, _, 8, 8, 8, _]
            v_cvt_rpi_i32_f32 [_, _, _, 12, 12, 12 v_cvt_nearest_i32_f32, _]
            v_cvt_flr_i32_f32 [_, _, _, 13, 13, 13 v_cvt_floor_i32_f32, _]
            v_frexp_exp_i32_f32 [_, _, _, 63, 63, 63, _]
        }
        Vop1 [F16] <- [F32], rate 1, [] {
            v_cvt_f16_f32 [_, _, _, 10, 10, 10, _]
        }
        Vop1 [F32] <- [F16], rate 1, [] {
            v_cvt_f32_f16 [_, _, _, 11, 11, 11, _]
        }
        Vop1 [F32] <- [F64], rate 16, [] {
            v_cvt_f32_f64 [_, _, _, 15, 15, 15, _]
        }
        Vop1 [F64] <- [F32], rate 16, [] {
            v_cvt_f64_f32 [_, _, _, 16, 16, 16, _]
        }
        Vop1 [F64] <- [F64], rate 16, [] {
            v_trunc_f64 [_, _, _, 23, 23, 23, _]
            v_ceil_f64 [_, _, _, 24, 24, 24, _]
            v_rndne_f64 [_, _, _, 25, 25, 25, _]
            v_floor_f64 [_, _, _, 26, 26, 26, _]
            v_frexp_mant_f64 [_, _, _, 61, 61, 61, _]
            v_fract_f64 [_, _, _, 62, 62, 62, _]
        }
        Vop1 [F32] <- [F32], rate 1, [] {
            v_fract_f32 [_, _, _, 32, 32, 32, _]
            v_trunc_f32 [_, _, _, 33, 33, 33, _]
            v_ceil_f32 [_, _, _, 34, 34, 34, _]
            v_rndne_f32 [_, _, _, 35, 35, 35, _]
            v_floor_f32 [_, _, _, 36, 36, 36, _]
            v_frexp_mant_f32 [_, _, _, 64, 64, 64, _]
        }
        Vop1 [F32] <- [F32], rate 4, [TRANSCENDENTAL] {
            v_exp_f32 [_, _, _, 37, 37, 37, _]
            v_log_f32 [_, _, _, 39, 39, 39, _]
            v_rcp_f32 [_, _, _, 42, 42, 42, _]
            v_rcp_iflag_f32 [_, _, _, 43, 43, 43, _]
            v_rsq_f32 [_, _, _, 46, 46, 46, _]
            v_sqrt_f32 [_, _, _, 51, 51, 51, _]
            v_sin_f32 [_, _, _, 53, 53, 53, _]
            v_cos_f32 [_, _, _, 54, 54, 54, _]
        }
        Vop1 [F64] <- [F64], rate 32, [TRANSCENDENTAL] {
            v_rcp_f64 [_, _, _, 47, 47, 47, _]
            v_rsq_f64 [_, _, _, 49, 49, 49, _]
            v_sqrt_f64 [_, _, _, 52, 52, 52, _]
        }
        Vop1 [B32] <- [B32], rate 1, [READS_M0] {
            v_movreld_b32 [_, _, _, 66, 66, 66, _]
            v_movrels_b32 [_, _, _, 67, 67, 67, _]
            v_movrelsd_b32 [_, _, _, 68, 68, 68, _]
        }
        Vop1 [F16] <- [B16], rate 1, [] {
            v_cvt_f16_u16 [_, _, _, 80, 80, 80, _]
            v_cvt_f16_i16 [_, _, _, 81, 81, 81, _]
        }
        Vop1 [B16] <- [F16], rate 1, [] {
            v_cvt_u16_f16 [_, _, _, 82, 82, 82, _]
            v_cvt_i16_f16 [_, _, _, 83, 83, 83, _]
            v_frexp_exp_i16_f16 [_, _, _, 90, 90, 90, _]
            v_cvt_norm_i16_f16 [_, _, _, 99, 99, 99, _]
            v_cvt_norm_u16_f16 [_, _, _, 100, 100, 100, _]
        }
        Vop1 [F16] <- [F16], rate 4, [TRANSCENDENTAL] {
            v_rcp_f16 [_, _, _, 84, 84, 84, _]
            v_sqrt_f16 [_, _, _, 85, 85, 85, _]
            v_rsq_f16 [_, _, _, 86, 86, 86, _]
            v_log_f16 [_, _, _, 87, 87, 87, _]
            v_exp_f16 [_, _, _, 88, 88, 88, _]
            v_sin_f16 [_, _, _, 96, 96, 96, _]
            v_cos_f16 [_, _, _, 97, 97, 97, _]
        }
        Vop1 [F16] <- [F16], rate 1, [] {
            v_frexp_mant_f16 [_, _, _, 89, 89, 89, _]
            v_floor_f16 [_, _, _, 91, 91, 91, _]
            v_ceil_f16 [_, _, _, 92, 92, 92, _]
            v_trunc_f16 [_, _, _, 93, 93, 93, _]
            v_rndne_f16 [_, _, _, 94, 94, 94, _]
            v_fract_f16 [_, _, _, 95, 95, 95, _]
        }
        Vop1 [B16] <- [B32], rate 1, [] {
            v_sat_pk_u8_i16 [_, _, _, 98, 98, 98, _]
        }
        Vop1 [B32] <- [B32], rate 1, [READS_DST, WRITES_SRC, NO_VOP3] {
            v_swap_b32 [_, _, _, 101, 101, 101, _]
        }
        Vop1 [B16] <- [B16], rate 1, [] {
            v_mov_b16 [_, _, _, _, _, 28, _]
            v_not_b16 [_, _, _, _, _, 105, _]
        }
        Vop1 [B16] <- [B16], rate 1, [READS_DST, WRITES_SRC, NO_VOP3] {
            v_swap_b16 [_, _, _, _, _, 102, _]
        }
        Vop1 [B32] <- [B32], rate 1, [CROSS_LANE, NO_VOP3] {
            v_permlane64_b32 [_, _, _, _, _, 103, _]
        }
        Vop1 [B32] <- [B16], rate 1, [] {
            v_cvt_i32_i16 [_, _, _, _, _, 106, _]
            v_cvt_u32_u16 [_, _, _, _, _, 107, _]
        }
        Vop2 [B32] <- [B32, B32, LaneMask], rate 1, [] {
            v_cndmask_b32 [_, _, _, 1, 1, 1, _]
        }
        Vop2 [F32] <- [PackedF16, PackedF16, F32], rate 1, [COMMUTES, ACCUMULATES, NO_VOP3] {
            v_dot2c_f32_f16 [_, _, _, _, 2, 2 v_dot2acc_f32_f16, _]
        }
        Vop2 [F32] <- [F32, F32], rate 1, [COMMUTES] {
            v_add_f32 [_, _, _, 3, 3, 3, _]
            v_mul_legacy_f32 [_, _, _, 7, 7, 7 v_mul_dx9_zero_f32, _]
            v_mul_f32 [_, _, _, 8, 8, 8, _]
            v_min_f32 [_, _, _, 15, 15, 15, _]
            v_max_f32 [_, _, _, 16, 16, 16, _]
        }
        Vop2 [F32] <- [F32, F32], rate 1, [] {
            v_sub_f32 [_, _, _, 4, 4, 4, _] => v_subrev_f32
            v_subrev_f32 [_, _, _, 5, 5, 5, _] => v_sub_f32
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, ACCUMULATES, NO_DPP] {
            v_fmac_legacy_f32 [_, _, _, _, 6, 6 v_fmac_dx9_zero_f32, _]
            v_mac_legacy_f32 [_, _, _, 6, _, _, _]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_mul_i32_i24 [_, _, _, 9, 9, 9, _]
            v_mul_u32_u24 [_, _, _, 11, 11, 11, _]
            v_add_nc_u32 [_, _, _, 37, 37, 37, _]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [COMMUTES] {
            v_mul_hi_i32_i24 [_, _, _, 10, 10, 10, _]
            v_mul_hi_u32_u24 [_, _, _, 12, 12, 12, _]
            v_min_i32 [_, _, _, 17, 17, 17, _]
            v_max_i32 [_, _, _, 18, 18, 18, _]
            v_min_u32 [_, _, _, 19, 19, 19, _]
            v_max_u32 [_, _, _, 20, 20, 20, _]
            v_and_b32 [_, _, _, 27, 27, 27, _]
            v_or_b32 [_, _, _, 28, 28, 28, _]
            v_xor_b32 [_, _, _, 29, 29, 29, _]
            v_xnor_b32 [_, _, _, 30, 30, 30, _]
        }
        Vop2 [B32] <- [B32, B32, B32], rate 1, [COMMUTES, ACCUMULATES, NO_VOP3] {
            v_dot4c_i32_i8 [_, _, _, _, 13, _, _]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [] {
            v_lshrrev_b32 [_, _, _, 22, 22, 25, _]
            v_ashrrev_i32 [_, _, _, 24, 24, 26, _]
            v_lshlrev_b32 [_, _, _, 26, 26, 24, _]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_nc_u32 [_, _, _, 38, 38, 38, _] => v_subrev_nc_u32
            v_subrev_nc_u32 [_, _, _, 39, 39, 39, _] => v_sub_nc_u32
        }
        Vop2 [B32, LaneMask] <- [B32, B32, LaneMask], rate 1, [COMMUTES, SATURATES] {
            v_add_co_ci_u32 [_, _, _, 40, 40, 32, _]
        }
        Vop2 [B32, LaneMask] <- [B32, B32, LaneMask], rate 1, [SATURATES] {
            v_sub_co_ci_u32 [_, _, _, 41, 41, 33, _] => v_subrev_co_ci_u32
            v_subrev_co_ci_u32 [_, _, _, 42, 42, 34, _] => v_sub_co_ci_u32
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, ACCUMULATES] {
            v_fmac_f32 [_, _, _, 43, 43, 43, _]
            v_mac_f32 [_, _, _, 31, _, _, _]
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [LITERAL_FACTOR, NO_VOP3] {
            v_fmamk_f32 [_, _, _, 44, 44, 44, _]
            v_madmk_f32 [_, _, _, 32, _, _, _]
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, LITERAL_ADDEND, NO_VOP3] {
            v_fmaak_f32 [_, _, _, 45, 45, 45, _]
            v_madak_f32 [_, _, _, 33, _, _, _]
        }
        Vop2 [PackedF16] <- [F32, F32], rate 1, [] {
            v_cvt_pkrtz_f16_f32 [_, _, _, 47, 47, 47 v_cvt_pk_rtz_f16_f32, _]
        }
        Vop2 [F16] <- [F16, F16], rate 1, [COMMUTES] {
            v_add_f16 [_, _, _, 50, 50, 50, _]
            v_mul_f16 [_, _, _, 53, 53, 53, _]
            v_max_f16 [_, _, _, 57, 57, 57, _]
            v_min_f16 [_, _, _, 58, 58, 58, _]
        }
        Vop2 [F16] <- [F16, F16], rate 1, [] {
            v_sub_f16 [_, _, _, 51, 51, 51, _] => v_subrev_f16
            v_subrev_f16 [_, _, _, 52, 52, 52, _] => v_sub_f16
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [COMMUTES, ACCUMULATES] {
            v_fmac_f16 [_, _, _, 54, 54, 54, _]
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [LITERAL_FACTOR, NO_VOP3] {
            v_fmamk_f16 [_, _, _, 55, 55, 55, _]
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [COMMUTES, LITERAL_ADDEND, NO_VOP3] {
            v_fmaak_f16 [_, _, _, 56, 56, 56, _]
        }
        Vop2 [F16] <- [F16, B16], rate 1, [] {
            v_ldexp_f16 [_, _, _, 59, 59, 59, _]
        }
        Vop2 [PackedF16] <- [PackedF16, PackedF16, PackedF16], rate 1, [COMMUTES, ACCUMULATES, NO_DPP, NO_VOP3] {
            v_pk_fmac_f16 [_, _, _, 60, 60, 60, _]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, NO_DPP] {
            v_fma_legacy_f32 [_, _, _, _, 320, 521 v_fma_dx9_zero_f32, _]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_mad_i32_i24 [_, _, _, 322, 322, 522, _]
            v_mad_u32_u24 [_, _, _, 323, 323, 523, _]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [] {
            v_cubeid_f32 [_, _, _, 324, 324, 524, _]
            v_cubesc_f32 [_, _, _, 325, 325, 525, _]
            v_cubetc_f32 [_, _, _, 326, 326, 526, _]
            v_cubema_f32 [_, _, _, 327, 327, 527, _]
            v_mullit_f32 [_, _, _, 336, 336, 536, _]
            v_med3_f32 [_, _, _, 343, 343, 543, _]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [] {
            v_bfe_u32 [_, _, _, 328, 328, 528, _]
            v_bfe_i32 [_, _, _, 329, 329, 529, _]
            v_bfi_b32 [_, _, _, 330, 330, 530, _]
            v_lerp_u8 [_, _, _, 333, 333, 533, _]
            v_perm_b32 [_, _, _, 836, 836, 580, _]
            v_lshl_add_u32 [_, _, _, 838, 838, 582, _]
            v_lshl_or_b32 [_, _, _, 879, 879, 598, _]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [COMMUTES] {
            v_fma_f32 [_, _, _, 331, 331, 531, _]
            v_min3_f32 [_, _, _, 337, 337, 537, _]
            v_max3_f32 [_, _, _, 340, 340, 540, _]
            v_mad_legacy_f32 [_, _, _, 320, _, _, _]
            v_mad_f32 [_, _, _, 321, _, _, _]
            v_maxmin_f32 [_, _, _, _, _, 606, _]
            v_minmax_f32 [_, _, _, _, _, 607, _]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [COMMUTES] {
            v_fma_f64 [_, _, _, 332, 332, 532, _]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [SATURATES] {
            v_alignbit_b32 [_, _, _, 334, 334, 534, _]
            v_alignbyte_b32 [_, _, _, 335, 335, 535, _]
            v_sad_u8 [_, _, _, 346, 346, 546, _]
            v_sad_hi_u8 [_, _, _, 347, 347, 547, _]
            v_sad_u16 [_, _, _, 348, 348, 548, _]
            v_sad_u32 [_, _, _, 349, 349, 549, _]
            v_msad_u8 [_, _, _, 369, 369, 569, _]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [COMMUTES] {
            v_min3_i32 [_, _, _, 338, 338, 538, _]
            v_min3_u32 [_, _, _, 339, 339, 539, _]
            v_max3_i32 [_, _, _, 341, 341, 541, _]
            v_max3_u32 [_, _, _, 342, 342, 542, _]
            v_med3_i32 [_, _, _, 344, 344, 544, _]
            v_med3_u32 [_, _, _, 345, 345, 545, _]
            v_xor3_b32 [_, _, _, 376, 376, 576, _]
            v_xad_u32 [_, _, _, 837, 837, 581, _]
            v_add_lshl_u32 [_, _, _, 839, 839, 583, _]
            v_add3_u32 [_, _, _, 877, 877, 597, _]
            v_and_or_b32 [_, _, _, 881, 881, 599, _]
            v_or3_b32 [_, _, _, 882, 882, 600, _]
            v_maxmin_u32 [_, _, _, _, _, 610, _]
            v_minmax_u32 [_, _, _, _, _, 611, _]
            v_maxmin_i32 [_, _, _, _, _, 612, _]
            v_minmax_i32 [_, _, _, _, _, 613, _]
        }
        Vop3 [B32] <- [F32, B32, B32], rate 1, [] {
            v_cvt_pk_u8_f32 [_, _, _, 350, 350, 550, _]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [NO_DPP] {
            v_div_fixup_f32 [_, _, _, 351, 351, 551, _]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [] {
            v_div_fixup_f64 [_, _, _, 352, 352, 552, _]
        }
        Vop3 [F64] <- [F64, F64], rate 16, [COMMUTES] {
            v_add_f64 [_, _, _, 356, 356, 807, _]
            v_mul_f64 [_, _, _, 357, 357, 808, _]
            v_min_f64 [_, _, _, 358, 358, 809, _]
            v_max_f64 [_, _, _, 359, 359, 810, _]
        }
        Vop3 [F64] <- [F64, B32], rate 16, [] {
            v_ldexp_f64 [_, _, _, 360, 360, 811, _]
            v_trig_preop_f64 [_, _, _, 372, 372, 815, _]
        }
        Vop3 [B32] <- [B32, B32], rate 4, [COMMUTES, NO_DPP] {
            v_mul_lo_u32 [_, _, _, 361, 361, 812, _]
            v_mul_hi_u32 [_, _, _, 362, 362, 813, _]
            v_mul_hi_i32 [_, _, _, 364, 364, 814, _]
        }
        Vop3 [F32, LaneMask] <- [F32, F32, F32], rate 1, [NO_DPP] {
            v_div_scale_f32 [_, _, _, 365, 365, 764, _]
        }
        Vop3 [F64, LaneMask] <- [F64, F64, F64], rate 16, [NO_DPP] {
            v_div_scale_f64 [_, _, _, 366, 366, 765, _]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [READS_VCC, NO_DPP] {
            v_div_fmas_f32 [_, _, _, 367, 367, 567, _]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [READS_VCC, NO_DPP] {
            v_div_fmas_f64 [_, _, _, 368, 368, 568, _]
        }
        Vop3 [B64] <- [B64, B32, B64], rate 4, [SATURATES] {
            v_qsad_pk_u16_u8 [_, _, _, 370, 370, 570, _]
            v_mqsad_pk_u16_u8 [_, _, _, 371, 371, 571, _]
        }
        Vop3 [B128] <- [B64, B32, B128], rate 4, [SATURATES] {
            v_mqsad_u32_u8 [_, _, _, 373, 373, 573, _]
        }
        Vop3 [B64, LaneMask] <- [B32, B32, B64], rate 4, [COMMUTES, SATURATES] {
            v_mad_u64_u32 [_, _, _, 374, 374, 766, _]
            v_mad_i64_i32 [_, _, _, 375, 375, 767, _]
        }
        Vop3 [B64] <- [B32, B64], rate 2, [] {
            v_lshlrev_b64 [_, _, _, 767, 767, 828, _]
            v_lshrrev_b64 [_, _, _, 768, 768, 829, _]
            v_ashrrev_i64 [_, _, _, 769, 769, 830, _]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [COMMUTES, SATURATES] {
            v_add_nc_u16 [_, _, _, 771, 771, 771, _]
            v_add_nc_i16 [_, _, _, 781, 781, 781, _]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [SATURATES] {
            v_sub_nc_u16 [_, _, _, 772, 772, 772, _]
            v_sub_nc_i16 [_, _, _, 782, 782, 782, _]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [COMMUTES] {
            v_mul_lo_u16 [_, _, _, 773, 773, 773, _]
            v_max_u16 [_, _, _, 777, 777, 777, _]
            v_max_i16 [_, _, _, 778, 778, 778, _]
            v_min_u16 [_, _, _, 779, 779, 779, _]
            v_min_i16 [_, _, _, 780, 780, 780, _]
            v_and_b16 [_, _, _, _, _, 866, _]
            v_or_b16 [_, _, _, _, _, 867, _]
            v_xor_b16 [_, _, _, _, _, 868, _]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [] {
            v_lshrrev_b16 [_, _, _, 775, 775, 825, _]
            v_ashrrev_i16 [_, _, _, 776, 776, 826, _]
            v_lshlrev_b16 [_, _, _, 788, 788, 824, _]
        }
        Vop3 [B32, LaneMask] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_add_co_u32 [_, _, _, 783, 783, 768, _]
        }
        Vop3 [B32, LaneMask] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_co_u32 [_, _, _, 784, 784, 769, _] => v_subrev_co_u32
            v_subrev_co_u32 [_, _, _, 793, 793, 770, _] => v_sub_co_u32
        }
        Vop3 [B32] <- [F16, F16], rate 1, [] {
            v_pack_b32_f16 [_, _, _, 785, 785, 785, _]
            v_cvt_pknorm_i16_f16 [_, _, _, 786, 786, 786 v_cvt_pk_norm_i16_f16, _]
            v_cvt_pknorm_u16_f16 [_, _, _, 787, 787, 787 v_cvt_pk_norm_u16_f16, _]
        }
        Vop3 [B16] <- [B16, B16, B16], rate 1, [COMMUTES, SATURATES] {
            v_mad_u16 [_, _, _, 832, 832, 577, _]
            v_min3_i16 [_, _, _, 850, 850, 586, _]
            v_min3_u16 [_, _, _, 851, 851, 587, _]
            v_max3_i16 [_, _, _, 853, 853, 589, _]
            v_max3_u16 [_, _, _, 854, 854, 590, _]
            v_med3_i16 [_, _, _, 856, 856, 592, _]
            v_med3_u16 [_, _, _, 857, 857, 593, _]
            v_mad_i16 [_, _, _, 862, 862, 595, _]
        }
        Vop3 [F16] <- [F16, F16, F16], rate 1, [COMMUTES] {
            v_fma_f16 [_, _, _, 843, 843, 584, _]
            v_min3_f16 [_, _, _, 849, 849, 585, _]
            v_max3_f16 [_, _, _, 852, 852, 588, _]
            v_maxmin_f16 [_, _, _, _, _, 608, _]
            v_minmax_f16 [_, _, _, _, _, 609, _]
        }
        Vop3 [F16] <- [F16, F16, F16], rate 1, [] {
            v_med3_f16 [_, _, _, 855, 855, 591, _]
            v_div_fixup_f16 [_, _, _, 863, 863, 596, _]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [SCALAR_DST, CROSS_LANE] {
            v_readlane_b32 [_, _, _, 864, 864, 864, _]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [READS_DST, CROSS_LANE] {
            v_writelane_b32 [_, _, _, 865, 865, 865, _]
        }
        Vop3 [F32] <- [F32, B32], rate 1, [] {
            v_ldexp_f32 [_, _, _, 866, 866, 796, _]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [] {
            v_bfm_b32 [_, _, _, 867, 867, 797, _]
            v_bcnt_u32_b32 [_, _, _, 868, 868, 798, _]
            v_mbcnt_lo_u32_b32 [_, _, _, 869, 869, 799, _]
            v_mbcnt_hi_u32_b32 [_, _, _, 870, 870, 800, _]
            v_cvt_pk_u16_u32 [_, _, _, 874, 874, 803, _]
            v_cvt_pk_i16_i32 [_, _, _, 875, 875, 804, _]
        }
        Vop3 [B32] <- [F32, F32], rate 1, [] {
            v_cvt_pknorm_i16_f32 [_, _, _, 872, 872, 801 v_cvt_pk_norm_i16_f32, _]
            v_cvt_pknorm_u16_f32 [_, _, _, 873, 873, 802 v_cvt_pk_norm_u16_f32, _]
            v_cvt_pk_i16_f32 [_, _, _, _, _, 774, _]
            v_cvt_pk_u16_f32 [_, _, _, _, _, 775, _]
        }
        Vop3 [B32] <- [B16, B16, B32], rate 1, [COMMUTES, SATURATES] {
            v_mad_u32_u16 [_, _, _, 883, 883, 601, _]
            v_mad_i32_i16 [_, _, _, 885, 885, 602, _]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_nc_i32 [_, _, _, 886, 886, 805, _]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [READS_DST, CROSS_LANE] {
            v_permlane16_b32 [_, _, _, 887, 887, 603, _]
            v_permlanex16_b32 [_, _, _, 888, 888, 604, _]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_add_nc_i32 [_, _, _, 895, 895, 806, _]
        }
        Vop3 [B16] <- [B16, B16, LaneMask], rate 1, [] {
            v_cndmask_b16 [_, _, _, _, _, 605, _]
        }
        Vop3 [F16] <- [PackedF16, PackedF16, F16], rate 1, [COMMUTES] {
            v_dot2_f16_f16 [_, _, _, _, _, 614, _]
        }
        Vop3 [Bf16] <- [PackedBf16, PackedBf16, Bf16], rate 1, [COMMUTES] {
            v_dot2_bf16_bf16 [_, _, _, _, _, 615, _]
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16, PackedB16], rate 1, [COMMUTES, SATURATES, NO_DPP] {
            v_pk_mad_i16 [_, _, _, 0, 0, 0, _]
            v_pk_mad_u16 [_, _, _, 9, 9, 9, _]
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16], rate 1, [COMMUTES, SATURATES, NO_DPP] {
            v_pk_mul_lo_u16 [_, _, _, 1, 1, 1, _]
            v_pk_add_i16 [_, _, _, 2, 2, 2, _]
            v_pk_max_i16 [_, _, _, 7, 7, 7, _]
            v_pk_min_i16 [_, _, _, 8, 8, 8, _]
            v_pk_add_u16 [_, _, _, 10, 10, 10, _]
            v_pk_max_u16 [_, _, _, 12, 12, 12, _]
            v_pk_min_u16 [_, _, _, 13, 13, 13, _]
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16], rate 1, [SATURATES, NO_DPP] {
            v_pk_sub_i16 [_, _, _, 3, 3, 3, _]
            v_pk_lshlrev_b16 [_, _, _, 4, 4, 4, _]
            v_pk_lshrrev_b16 [_, _, _, 5, 5, 5, _]
            v_pk_ashrrev_i16 [_, _, _, 6, 6, 6, _]
            v_pk_sub_u16 [_, _, _, 11, 11, 11, _]
        }
        Vop3p [PackedF16] <- [PackedF16, PackedF16, PackedF16], rate 1, [COMMUTES, NO_DPP] {
            v_pk_fma_f16 [_, _, _, 14, 14, 14, _]
        }
        Vop3p [PackedF16] <- [PackedF16, PackedF16], rate 1, [COMMUTES, NO_DPP] {
            v_pk_add_f16 [_, _, _, 15, 15, 15, _]
            v_pk_mul_f16 [_, _, _, 16, 16, 16, _]
            v_pk_min_f16 [_, _, _, 17, 17, 17, _]
            v_pk_max_f16 [_, _, _, 18, 18, 18, _]
        }
        Vop3p [F32] <- [PackedF16, PackedF16, F32], rate 1, [COMMUTES] {
            v_dot2_f32_f16 [_, _, _, _, 19, 19, _]
        }
        Vop3p [B32] <- [PackedB16, PackedB16, B32], rate 1, [COMMUTES, SATURATES, NO_DPP] {
            v_dot2_i32_i16 [_, _, _, _, 20, _, _]
            v_dot2_u32_u16 [_, _, _, _, 21, _, _]
        }
        Vop3p [B32] <- [B32, B32, B32], rate 1, [SATURATES, NO_DPP] {
            v_dot4_i32_i8 [_, _, _, _, 22, _, _]
            v_dot4_u32_u8 [_, _, _, _, 23, 23, _]
            v_dot8_i32_i4 [_, _, _, _, 24, _, _]
            v_dot8_u32_u4 [_, _, _, _, 25, 25, _]
            v_dot4_i32_iu8 [_, _, _, _, _, 22, _]
            v_dot8_i32_iu4 [_, _, _, _, _, 24, _]
        }
        Vop3p [F32] <- [F32, F32, F32], rate 1, [COMMUTES, MIXED_PRECISION] {
            v_fma_mix_f32 [_, _, _, 32, 32, 32, _]
        }
        Vop3p [F16] <- [F32, F32, F32], rate 1, [COMMUTES, READS_DST, MIXED_PRECISION] {
            v_fma_mixlo_f16 [_, _, _, 33, 33, 33, _]
            v_fma_mixhi_f16 [_, _, _, 34, 34, 34, _]
        }
        Vop3p [F32] <- [PackedBf16, PackedBf16, F32], rate 1, [COMMUTES, NO_DPP] {
            v_dot2_f32_bf16 [_, _, _, _, _, 26, _]
        }
        Vop3p [Accumulator] <- [B256, B256, Accumulator], rate 32, [MATRIX] {
            v_wmma_f32_16x16x16_f16 [_, _, _, _, _, 64, _]
            v_wmma_f32_16x16x16_bf16 [_, _, _, _, _, 65, _]
            v_wmma_f16_16x16x16_f16 [_, _, _, _, _, 66, _]
            v_wmma_bf16_16x16x16_bf16 [_, _, _, _, _, 67, _]
        }
        Vop3p [Accumulator] <- [B128, B128, Accumulator], rate 32, [MATRIX, SATURATES] {
            v_wmma_i32_16x16x16_iu8 [_, _, _, _, _, 68, _]
        }
        Vop3p [Accumulator] <- [B64, B64, Accumulator], rate 16, [MATRIX, SATURATES] {
            v_wmma_i32_16x16x16_iu4 [_, _, _, _, _, 69, _]
        }
    } };
}
pub(super) use vector_rows;
