//! Vector arithmetic.

macro_rules! vector_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Vop1 [] <- [], rate 1, [] {
            v_nop [0, 0, 0, 0, 0, 0, 0]
        }
        Vop1 [B32] <- [B32], rate 1, [] {
            v_mov_b32 [1, 1, 1, 1, 1, 1, 1]
            v_not_b32 [43, 43, 43, 55, 55, 55, 55]
            v_bfrev_b32 [44, 44, 44, 56, 56, 56, 56]
            v_ffbh_u32 [45, 45, 45, 57, 57, 57 v_clz_i32_u32, 57]
            v_ffbl_b32 [46, 46, 46, 58, 58, 58 v_ctz_i32_b32, 58]
            v_ffbh_i32 [47, 47, 47, 59, 59, 59 v_cls_i32, 59]
            v_prng_b32 [_, _, 88, _, _, _, _] + CDNA4
        }
        Vop1 [B32] <- [B32], rate 1, [SCALAR_DST, CROSS_LANE, NO_VOP3] {
            v_readfirstlane_b32 [2, 2, 2, 2, 2, 2, 2]
        }
        Vop1 [B32] <- [F64], rate 16, [] {
            v_cvt_i32_f64 [3, 3, 3, 3, 3, 3, 3]
            v_cvt_u32_f64 [21, 21, 21, 21, 21, 21, 21]
            v_frexp_exp_i32_f64 [48, 48, 48, 60, 60, 60, 60]
        }
        Vop1 [F64] <- [B32], rate 16, [] {
            v_cvt_f64_i32 [4, 4, 4, 4, 4, 4, 4]
            v_cvt_f64_u32 [22, 22, 22, 22, 22, 22, 22]
        }
        Vop1 [F32] <- [B32], rate 1, [] {
            v_cvt_f32_i32 [5, 5, 5, 5, 5, 5, 5]
            v_cvt_f32_u32 [6, 6, 6, 6, 6, 6, 6]
            v_cvt_off_f32_i4 [14, 14, 14, 14, 14, 14, 14]
            v_cvt_f32_ubyte0 [17, 17, 17, 17, 17, 17, 17]
            v_cvt_f32_ubyte1 [18, 18, 18, 18, 18, 18, 18]
            v_cvt_f32_ubyte2 [19, 19, 19, 19, 19, 19, 19]
            v_cvt_f32_ubyte3 [20, 20, 20, 20, 20, 20, 20]
        }
        Vop1 [B32] <- [F32], rate 1, [] {
            v_cvt_u32_f32 [7, 7, 7, 7, 7, 7, 7]
            v_cvt_i32_f32 [8, 8, 8, 8, 8, 8, 8]
            v_cvt_rpi_i32_f32 [12, 12, 12, 12, 12, 12 v_cvt_nearest_i32_f32, 12]
            v_cvt_flr_i32_f32 [13, 13, 13, 13, 13, 13 v_cvt_floor_i32_f32, 13]
            v_frexp_exp_i32_f32 [51, 51, 51, 63, 63, 63, 63]
        }
        Vop1 [F16] <- [F32], rate 1, [] {
            v_cvt_f16_f32 [10, 10, 10, 10, 10, 10, 10]
        }
        Vop1 [F32] <- [F16], rate 1, [] {
            v_cvt_f32_f16 [11, 11, 11, 11, 11, 11, 11]
        }
        Vop1 [F32] <- [F64], rate 16, [] {
            v_cvt_f32_f64 [15, 15, 15, 15, 15, 15, 15]
        }
        Vop1 [F64] <- [F32], rate 16, [] {
            v_cvt_f64_f32 [16, 16, 16, 16, 16, 16, 16]
        }
        Vop1 [F64] <- [F64], rate 16, [] {
            v_trunc_f64 [23, 23, 23, 23, 23, 23, 23]
            v_ceil_f64 [24, 24, 24, 24, 24, 24, 24]
            v_rndne_f64 [25, 25, 25, 25, 25, 25, 25]
            v_floor_f64 [26, 26, 26, 26, 26, 26, 26]
            v_frexp_mant_f64 [49, 49, 49, 61, 61, 61, 61]
            v_fract_f64 [50, 50, 50, 62, 62, 62, 62]
        }
        Vop1 [F32] <- [F32], rate 1, [] {
            v_fract_f32 [27, 27, 27, 32, 32, 32, 32]
            v_trunc_f32 [28, 28, 28, 33, 33, 33, 33]
            v_ceil_f32 [29, 29, 29, 34, 34, 34, 34]
            v_rndne_f32 [30, 30, 30, 35, 35, 35, 35]
            v_floor_f32 [31, 31, 31, 36, 36, 36, 36]
            v_frexp_mant_f32 [52, 52, 52, 64, 64, 64, 64]
        }
        Vop1 [F32] <- [F32], rate 4, [TRANSCENDENTAL] {
            v_exp_f32 [32, 32, 32, 37, 37, 37, 37]
            v_log_f32 [33, 33, 33, 39, 39, 39, 39]
            v_rcp_f32 [34, 34, 34, 42, 42, 42, 42]
            v_rcp_iflag_f32 [35, 35, 35, 43, 43, 43, 43]
            v_rsq_f32 [36, 36, 36, 46, 46, 46, 46]
            v_sqrt_f32 [39, 39, 39, 51, 51, 51, 51]
            v_sin_f32 [41, 41, 41, 53, 53, 53, 53]
            v_cos_f32 [42, 42, 42, 54, 54, 54, 54]
        }
        Vop1 [F64] <- [F64], rate 32, [TRANSCENDENTAL] {
            v_rcp_f64 [37, 37, 37, 47, 47, 47, 47]
            v_rsq_f64 [38, 38, 38, 49, 49, 49, 49]
            v_sqrt_f64 [40, 40, 40, 52, 52, 52, 52]
        }
        Vop1 [B32] <- [B32], rate 1, [READS_M0] {
            v_movreld_b32 [_, _, _, 66, 66, 66, 66]
            v_movrels_b32 [_, _, _, 67, 67, 67, 67]
            v_movrelsd_b32 [_, _, _, 68, 68, 68, 68]
        }
        Vop1 [F16] <- [B16], rate 1, [] {
            v_cvt_f16_u16 [57, 57, 57, 80, 80, 80, 80]
            v_cvt_f16_i16 [58, 58, 58, 81, 81, 81, 81]
        }
        Vop1 [B16] <- [F16], rate 1, [] {
            v_cvt_u16_f16 [59, 59, 59, 82, 82, 82, 82]
            v_cvt_i16_f16 [60, 60, 60, 83, 83, 83, 83]
            v_frexp_exp_i16_f16 [67, 67, 67, 90, 90, 90, 90]
            v_cvt_norm_i16_f16 [77, 77, 77, 99, 99, 99, 99]
            v_cvt_norm_u16_f16 [78, 78, 78, 100, 100, 100, 100]
        }
        Vop1 [F16] <- [F16], rate 4, [TRANSCENDENTAL] {
            v_rcp_f16 [61, 61, 61, 84, 84, 84, 84]
            v_sqrt_f16 [62, 62, 62, 85, 85, 85, 85]
            v_rsq_f16 [63, 63, 63, 86, 86, 86, 86]
            v_log_f16 [64, 64, 64, 87, 87, 87, 87]
            v_exp_f16 [65, 65, 65, 88, 88, 88, 88]
            v_sin_f16 [73, 73, 73, 96, 96, 96, 96]
            v_cos_f16 [74, 74, 74, 97, 97, 97, 97]
        }
        Vop1 [F16] <- [F16], rate 1, [] {
            v_frexp_mant_f16 [66, 66, 66, 89, 89, 89, 89]
            v_floor_f16 [68, 68, 68, 91, 91, 91, 91]
            v_ceil_f16 [69, 69, 69, 92, 92, 92, 92]
            v_trunc_f16 [70, 70, 70, 93, 93, 93, 93]
            v_rndne_f16 [71, 71, 71, 94, 94, 94, 94]
            v_fract_f16 [72, 72, 72, 95, 95, 95, 95]
        }
        Vop1 [B16] <- [B32], rate 1, [] {
            v_sat_pk_u8_i16 [79, 79, 79, 98, 98, 98, 98]
        }
        Vop1 [B32] <- [B32], rate 1, [READS_DST, WRITES_SRC, NO_VOP3] {
            v_swap_b32 [81, 81, 81, 101, 101, 101, 101]
        }
        Vop1 [B16] <- [B16], rate 1, [] {
            v_mov_b16 [_, _, _, _, _, 28, 28]
            v_not_b16 [_, _, _, _, _, 105, 105]
        }
        Vop1 [B16] <- [B16], rate 1, [READS_DST, WRITES_SRC, NO_VOP3] {
            v_swap_b16 [_, _, _, _, _, 102, 102]
        }
        Vop1 [B32] <- [B32], rate 1, [CROSS_LANE, NO_VOP3] {
            v_permlane64_b32 [_, _, _, _, _, 103, 103]
        }
        Vop1 [B32] <- [B16], rate 1, [] {
            v_cvt_i32_i16 [_, _, _, _, _, 106, 106]
            v_cvt_u32_u16 [_, _, _, _, _, 107, 107]
        }
        Vop1 [B64] <- [B64], rate 1, [] {
            v_mov_b64 [_, _, 56, _, _, _, _]
        }
        Vop1 [F32] <- [Bf16], rate 1, [] {
            v_cvt_f32_bf16 [_, _, 91, _, _, _, _] + CDNA4
        }
        Vop1 [B32] <- [B32], rate 1, [READS_DST, WRITES_SRC, CROSS_LANE, NO_VOP3] {
            v_permlane16_swap_b32 [_, _, 89, _, _, _, _] + CDNA4
            v_permlane32_swap_b32 [_, _, 90, _, _, _, _] + CDNA4
        }
        Vop1 [F32] <- [B32], rate 1, [FROM_FP8, NO_CLAMP] {
            v_cvt_f32_fp8 [_, _, 84, _, _, _, 108] + FP8
            v_cvt_f32_bf8 [_, _, 85, _, _, _, 109] + FP8
        }
        Vop1 [B64] <- [B16], rate 1, [FROM_FP8] {
            v_cvt_pk_f32_fp8 [_, _, 86, _, _, _, 110] + FP8
            v_cvt_pk_f32_bf8 [_, _, 87, _, _, _, 111] + FP8
        }
        Vop2 [B32] <- [B32, B32, LaneMask], rate 1, [] {
            v_cndmask_b32 [0, 0, 0, 1, 1, 1, 1]
        }
        Vop2 [F32] <- [PackedF16, PackedF16, F32], rate 1, [COMMUTES, ACCUMULATES, NO_VOP3, DOT] {
            v_dot2c_f32_f16 [55, 55, 55, 2, 2, 2 v_dot2acc_f32_f16, _] + SHORT_DOT
        }
        Vop2 [F32] <- [F32, F32], rate 1, [COMMUTES] {
            v_add_f32 [1, 1, 1, 3, 3, 3, 3]
            v_mul_legacy_f32 [4, (e64 673), (e64 673), 7, 7, 7 v_mul_dx9_zero_f32, 7]
            v_mul_f32 [5, 5, 5, 8, 8, 8, 8]
            v_min_f32 [10, 10, 10, 15, 15, 15, 21 v_min_num_f32]
            v_max_f32 [11, 11, 11, 16, 16, 16, 22 v_max_num_f32]
        }
        Vop2 [F32] <- [F32, F32], rate 1, [] {
            v_sub_f32 [2, 2, 2, 4, 4, 4, 4] => v_subrev_f32
            v_subrev_f32 [3, 3, 3, 5, 5, 5, 5] => v_sub_f32
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, ACCUMULATES, NO_DPP] {
            v_fmac_legacy_f32 [_, _, _, _, 6, 6 v_fmac_dx9_zero_f32, _]
            v_mac_legacy_f32 [_, _, _, 6, _, _, _]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_mul_i32_i24 [6, 6, 6, 9, 9, 9, 9]
            v_mul_u32_u24 [8, 8, 8, 11, 11, 11, 11]
            v_add_nc_u32 [52 v_add_u32, 52, 52, 37, 37, 37, 37]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [COMMUTES] {
            v_mul_hi_i32_i24 [7, 7, 7, 10, 10, 10, 10]
            v_mul_hi_u32_u24 [9, 9, 9, 12, 12, 12, 12]
            v_min_i32 [12, 12, 12, 17, 17, 17, 17]
            v_max_i32 [13, 13, 13, 18, 18, 18, 18]
            v_min_u32 [14, 14, 14, 19, 19, 19, 19]
            v_max_u32 [15, 15, 15, 20, 20, 20, 20]
            v_and_b32 [19, 19, 19, 27, 27, 27, 27]
            v_or_b32 [20, 20, 20, 28, 28, 28, 28]
            v_xor_b32 [21, 21, 21, 29, 29, 29, 29]
            v_xnor_b32 [61, 61, 61, 30, 30, 30, 30] + FUSED
        }
        Vop2 [B32] <- [B32, B32, B32], rate 1, [COMMUTES, ACCUMULATES, NO_VOP3, DOT] {
            v_dot4c_i32_i8 [57, 57, 57, 13, 13, _, _] + SHORT_DOT
            v_dot8c_i32_i4 [58, 58, 58, _, _, _, _] + SHORT_DOT
        }
        Vop2 [B32] <- [B32, B32], rate 1, [] {
            v_lshrrev_b32 [16, 16, 16, 22, 22, 25, 25]
            v_ashrrev_i32 [17, 17, 17, 24, 24, 26, 26]
            v_lshlrev_b32 [18, 18, 18, 26, 26, 24, 24]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_nc_u32 [53 v_sub_u32, 53, 53, 38, 38, 38, 38] => v_subrev_nc_u32
            v_subrev_nc_u32 [54 v_subrev_u32, 54, 54, 39, 39, 39, 39] => v_sub_nc_u32
        }
        Vop2 [B32, LaneMask] <- [B32, B32, LaneMask], rate 1, [COMMUTES, SATURATES] {
            v_add_co_ci_u32 [28 v_addc_co_u32, 28, 28, 40, 40, 32, 32]
        }
        Vop2 [B32, LaneMask] <- [B32, B32, LaneMask], rate 1, [SATURATES] {
            v_sub_co_ci_u32 [29 v_subb_co_u32, 29, 29, 41, 41, 33, 33] => v_subrev_co_ci_u32
            v_subrev_co_ci_u32 [30 v_subbrev_co_u32, 30, 30, 42, 42, 34, 34] => v_sub_co_ci_u32
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, ACCUMULATES] {
            v_fmac_f32 [59, 59, 59, 43, 43, 43, 43] + FUSED
            v_mac_f32 [22, 22, _, 31, _, _, _]
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [LITERAL_FACTOR, NO_VOP3] {
            v_fmamk_f32 [_, _, 23, 44, 44, 44, 44]
            v_madmk_f32 [23, 23, _, 32, _, _, _]
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, LITERAL_ADDEND, NO_VOP3] {
            v_fmaak_f32 [_, _, 24, 45, 45, 45, 45]
            v_madak_f32 [24, 24, _, 33, _, _, _]
        }
        Vop2 [PackedF16] <- [F32, F32], rate 1, [] {
            v_cvt_pkrtz_f16_f32 [(e64 662), (e64 662), (e64 662), 47, 47, 47 v_cvt_pk_rtz_f16_f32, 47]
        }
        Vop2 [F16] <- [F16, F16], rate 1, [COMMUTES] {
            v_add_f16 [31, 31, 31, 50, 50, 50, 50]
            v_mul_f16 [34, 34, 34, 53, 53, 53, 53]
            v_max_f16 [45, 45, 45, 57, 57, 57, 49 v_max_num_f16]
            v_min_f16 [46, 46, 46, 58, 58, 58, 48 v_min_num_f16]
        }
        Vop2 [F16] <- [F16, F16], rate 1, [] {
            v_sub_f16 [32, 32, 32, 51, 51, 51, 51] => v_subrev_f16
            v_subrev_f16 [33, 33, 33, 52, 52, 52, 52] => v_sub_f16
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [COMMUTES, ACCUMULATES] {
            v_fmac_f16 [_, _, _, 54, 54, 54, 54]
            v_mac_f16 [35, 35, 35, _, _, _, _]
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [LITERAL_FACTOR, NO_VOP3] {
            v_fmamk_f16 [_, _, _, 55, 55, 55, 55]
            v_madmk_f16 [36, 36, 36, _, _, _, _]
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [COMMUTES, LITERAL_ADDEND, NO_VOP3] {
            v_fmaak_f16 [_, _, _, 56, 56, 56, 56]
            v_madak_f16 [37, 37, 37, _, _, _, _]
        }
        Vop2 [F16] <- [F16, B16], rate 1, [] {
            v_ldexp_f16 [51, 51, 51, 59, 59, 59, 59]
        }
        Vop2 [PackedF16] <- [PackedF16, PackedF16, PackedF16], rate 1, [COMMUTES, ACCUMULATES, NO_DPP, NO_VOP3] {
            v_pk_fmac_f16 [_, 60, 60, 60, 60, 60, 60]
        }
        Vop2 [F64] <- [F64, F64], rate 16, [COMMUTES] {
            v_add_f64 [(e64 640), (e64 640), (e64 640), (e64 356), (e64 356), (e64 807), 2]
            v_mul_f64 [(e64 641), (e64 641), (e64 641), (e64 357), (e64 357), (e64 808), 6]
            v_min_f64 [(e64 642), (e64 642), (e64 642), (e64 358), (e64 358), (e64 809), 13 v_min_num_f64]
            v_max_f64 [(e64 643), (e64 643), (e64 643), (e64 359), (e64 359), (e64 810), 14 v_max_num_f64]
        }
        Vop2 [B64] <- [B32, B64], rate 2, [] {
            v_lshlrev_b64 [(e64 655), (e64 655), (e64 655), (e64 767), (e64 767), (e64 828), 31]
        }
        Vop2 [B16] <- [B16, B16], rate 1, [COMMUTES, SATURATES] {
            v_add_nc_u16 [38 v_add_u16, 38, 38, (e64 771), (e64 771), (e64 771), (e64 771)]
        }
        Vop2 [B16] <- [B16, B16], rate 1, [SATURATES] {
            v_sub_nc_u16 [39 v_sub_u16, 39, 39, (e64 772), (e64 772), (e64 772), (e64 772)]
            v_subrev_u16 [40, 40, 40, _, _, _, _]
        }
        Vop2 [B16] <- [B16, B16], rate 1, [COMMUTES] {
            v_mul_lo_u16 [41, 41, 41, (e64 773), (e64 773), (e64 773), (e64 773)]
            v_max_u16 [47, 47, 47, (e64 777), (e64 777), (e64 777), (e64 777)]
            v_max_i16 [48, 48, 48, (e64 778), (e64 778), (e64 778), (e64 778)]
            v_min_u16 [49, 49, 49, (e64 779), (e64 779), (e64 779), (e64 779)]
            v_min_i16 [50, 50, 50, (e64 780), (e64 780), (e64 780), (e64 780)]
        }
        Vop2 [B16] <- [B16, B16], rate 1, [] {
            v_lshrrev_b16 [43, 43, 43, (e64 775), (e64 775), (e64 825), (e64 825)]
            v_ashrrev_i16 [44, 44, 44, (e64 776), (e64 776), (e64 826), (e64 826)]
            v_lshlrev_b16 [42, 42, 42, (e64 788), (e64 788), (e64 824), (e64 824)]
        }
        Vop2 [B32, LaneMask] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_add_co_u32 [25, 25, 25, (e64 783), (e64 783), (e64 768), (e64 768)]
        }
        Vop2 [B32, LaneMask] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_co_u32 [26, 26, 26, (e64 784), (e64 784), (e64 769), (e64 769)] => v_subrev_co_u32
            v_subrev_co_u32 [27, 27, 27, (e64 793), (e64 793), (e64 770), (e64 770)] => v_sub_co_u32
        }
        Vop2 [F64] <- [F64, F64, F64], rate 16, [COMMUTES, ACCUMULATES] {
            v_fmac_f64 [_, 4, 4, _, _, _, _]
        }
        Vop2 [F32] <- [PackedBf16, PackedBf16, F32], rate 1, [COMMUTES, ACCUMULATES, NO_VOP3, DOT] {
            v_dot2c_f32_bf16 [_, _, 22, _, _, _, _] + CDNA4
        }
        Vop2 [B32] <- [PackedB16, PackedB16, B32], rate 1, [COMMUTES, ACCUMULATES, NO_VOP3, DOT] {
            v_dot2c_i32_i16 [56, 56, 56, _, _, _, _] + SHORT_DOT
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, NO_DPP] {
            v_fma_legacy_f32 [_, _, _, _, 320, 521 v_fma_dx9_zero_f32, 521]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_mad_i32_i24 [450, 450, 450, 322, 322, 522, 522]
            v_mad_u32_u24 [451, 451, 451, 323, 323, 523, 523]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [] {
            v_cubeid_f32 [452, 452, 452, 324, 324, 524, 524]
            v_cubesc_f32 [453, 453, 453, 325, 325, 525, 525]
            v_cubetc_f32 [454, 454, 454, 326, 326, 526, 526]
            v_cubema_f32 [455, 455, 455, 327, 327, 527, 527]
            v_mullit_f32 [_, _, _, 336, 336, 536, 536]
            v_med3_f32 [470, 470, 470, 343, 343, 543, 561 v_med3_num_f32]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [] {
            v_bfe_u32 [456, 456, 456, 328, 328, 528, 528]
            v_bfe_i32 [457, 457, 457, 329, 329, 529, 529]
            v_bfi_b32 [458, 458, 458, 330, 330, 530, 530]
            v_lerp_u8 [461, 461, 461, 333, 333, 533, 533]
            v_perm_b32 [493, 493, 493, 836, 836, 580, 580]
            v_lshl_add_u32 [509, 509, 509, 838, 838, 582, 582]
            v_lshl_or_b32 [512, 512, 512, 879, 879, 598, 598]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [COMMUTES] {
            v_fma_f32 [459, 459, 459, 331, 331, 531, 531]
            v_min3_f32 [464, 464, 464, 337, 337, 537, 553 v_min3_num_f32]
            v_max3_f32 [467, 467, 467, 340, 340, 540, 554 v_max3_num_f32]
            v_mad_legacy_f32 [448, 448, _, 320, _, _, _]
            v_mad_f32 [449, 449, _, 321, _, _, _]
            v_maxmin_f32 [_, _, _, _, _, 606, 617 v_maxmin_num_f32]
            v_minmax_f32 [_, _, _, _, _, 607, 616 v_minmax_num_f32]
            v_minimum3_f32 [_, _, 680, _, _, _, 557] + FOURTH_GENERATION
            v_maximum3_f32 [_, _, 681, _, _, _, 558] + FOURTH_GENERATION
            v_minimummaximum_f32 [_, _, _, _, _, _, 620]
            v_maximumminimum_f32 [_, _, _, _, _, _, 621]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [COMMUTES] {
            v_fma_f64 [460, 460, 460, 332, 332, 532, 532]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [SATURATES] {
            v_alignbit_b32 [462, 462, 462, 334, 334, 534, 534]
            v_alignbyte_b32 [463, 463, 463, 335, 335, 535, 535]
            v_sad_u8 [473, 473, 473, 346, 346, 546, 546]
            v_sad_hi_u8 [474, 474, 474, 347, 347, 547, 547]
            v_sad_u16 [475, 475, 475, 348, 348, 548, 548]
            v_sad_u32 [476, 476, 476, 349, 349, 549, 549]
            v_msad_u8 [484, 484, 484, 369, 369, 569, 569]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [COMMUTES] {
            v_min3_i32 [465, 465, 465, 338, 338, 538, 538]
            v_min3_u32 [466, 466, 466, 339, 339, 539, 539]
            v_max3_i32 [468, 468, 468, 341, 341, 541, 541]
            v_max3_u32 [469, 469, 469, 342, 342, 542, 542]
            v_med3_i32 [471, 471, 471, 344, 344, 544, 544]
            v_med3_u32 [472, 472, 472, 345, 345, 545, 545]
            v_xor3_b32 [_, _, _, 376, 376, 576, 576]
            v_xad_u32 [499, 499, 499, 837, 837, 581, 581]
            v_add_lshl_u32 [510, 510, 510, 839, 839, 583, 583]
            v_add3_u32 [511, 511, 511, 877, 877, 597, 597]
            v_and_or_b32 [513, 513, 513, 881, 881, 599, 599]
            v_or3_b32 [514, 514, 514, 882, 882, 600, 600]
            v_maxmin_u32 [_, _, _, _, _, 610, 610]
            v_minmax_u32 [_, _, _, _, _, 611, 611]
            v_maxmin_i32 [_, _, _, _, _, 612, 612]
            v_minmax_i32 [_, _, _, _, _, 613, 613]
        }
        Vop3 [B32] <- [F32, B32, B32], rate 1, [] {
            v_cvt_pk_u8_f32 [477, 477, 477, 350, 350, 550, 550]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [NO_DPP] {
            v_div_fixup_f32 [478, 478, 478, 351, 351, 551, 551]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [] {
            v_div_fixup_f64 [479, 479, 479, 352, 352, 552, 552]
        }
        Vop3 [F64] <- [F64, B32], rate 16, [] {
            v_ldexp_f64 [644, 644, 644, 360, 360, 811, 811]
            v_trig_preop_f64 [658, 658, 658, 372, 372, 815, 815]
        }
        Vop3 [B32] <- [B32, B32], rate 4, [COMMUTES, NO_DPP] {
            v_mul_lo_u32 [645, 645, 645, 361, 361, 812, 812]
            v_mul_hi_u32 [646, 646, 646, 362, 362, 813, 813]
            v_mul_hi_i32 [647, 647, 647, 364, 364, 814, 814]
        }
        Vop3 [F32, LaneMask] <- [F32, F32, F32], rate 1, [NO_DPP] {
            v_div_scale_f32 [480, 480, 480, 365, 365, 764, 764]
        }
        Vop3 [F64, LaneMask] <- [F64, F64, F64], rate 16, [NO_DPP] {
            v_div_scale_f64 [481, 481, 481, 366, 366, 765, 765]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [READS_VCC, NO_DPP] {
            v_div_fmas_f32 [482, 482, 482, 367, 367, 567, 567]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [READS_VCC, NO_DPP] {
            v_div_fmas_f64 [483, 483, 483, 368, 368, 568, 568]
        }
        Vop3 [B64] <- [B64, B32, B64], rate 4, [SATURATES] {
            v_qsad_pk_u16_u8 [485, 485, 485, 370, 370, 570, 570]
            v_mqsad_pk_u16_u8 [486, 486, 486, 371, 371, 571, 571]
        }
        Vop3 [B128] <- [B64, B32, B128], rate 4, [SATURATES] {
            v_mqsad_u32_u8 [487, 487, 487, 373, 373, 573, 573]
        }
        Vop3 [B64, LaneMask] <- [B32, B32, B64], rate 4, [COMMUTES, SATURATES] {
            v_mad_u64_u32 [488, 488, 488, 374, 374, 766, 766 v_mad_co_u64_u32]
            v_mad_i64_i32 [489, 489, 489, 375, 375, 767, 767 v_mad_co_i64_i32]
        }
        Vop3 [B64] <- [B32, B64], rate 2, [] {
            v_lshrrev_b64 [656, 656, 656, 768, 768, 829, 829]
            v_ashrrev_i64 [657, 657, 657, 769, 769, 830, 830]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [COMMUTES, SATURATES] {
            v_add_nc_i16 [670 v_add_i16, 670, 670, 781, 781, 781, 781]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [SATURATES] {
            v_sub_nc_i16 [671 v_sub_i16, 671, 671, 782, 782, 782, 782]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [COMMUTES] {
            v_and_b16 [_, _, _, _, _, 866, 866]
            v_or_b16 [_, _, _, _, _, 867, 867]
            v_xor_b16 [_, _, _, _, _, 868, 868]
        }
        Vop3 [B32] <- [F16, F16], rate 1, [] {
            v_pack_b32_f16 [672, 672, 672, 785, 785, 785, 785]
            v_cvt_pknorm_i16_f16 [665, 665, 665, 786, 786, 786 v_cvt_pk_norm_i16_f16, 786]
            v_cvt_pknorm_u16_f16 [666, 666, 666, 787, 787, 787 v_cvt_pk_norm_u16_f16, 787]
        }
        Vop3 [B16] <- [B16, B16, B16], rate 1, [COMMUTES, SATURATES] {
            v_mad_u16 [516, 516, 516, 832, 832, 577, 577]
            v_min3_i16 [501, 501, 501, 850, 850, 586, 586]
            v_min3_u16 [502, 502, 502, 851, 851, 587, 587]
            v_max3_i16 [504, 504, 504, 853, 853, 589, 589]
            v_max3_u16 [505, 505, 505, 854, 854, 590, 590]
            v_med3_i16 [507, 507, 507, 856, 856, 592, 592]
            v_med3_u16 [508, 508, 508, 857, 857, 593, 593]
            v_mad_i16 [517, 517, 517, 862, 862, 595, 595]
        }
        Vop3 [F16] <- [F16, F16, F16], rate 1, [COMMUTES] {
            v_fma_f16 [518, 518, 518, 843, 843, 584, 584]
            v_min3_f16 [500, 500, 500, 849, 849, 585, 555 v_min3_num_f16]
            v_max3_f16 [503, 503, 503, 852, 852, 588, 556 v_max3_num_f16]
            v_maxmin_f16 [_, _, _, _, _, 608, 619 v_maxmin_num_f16]
            v_minmax_f16 [_, _, _, _, _, 609, 618 v_minmax_num_f16]
            v_mad_f16 [515, 515, 515, _, _, _, _]
            v_minimum3_f16 [_, _, _, _, _, _, 559]
            v_maximum3_f16 [_, _, _, _, _, _, 560]
            v_minimummaximum_f16 [_, _, _, _, _, _, 622]
            v_maximumminimum_f16 [_, _, _, _, _, _, 623]
        }
        Vop3 [F16] <- [F16, F16, F16], rate 1, [] {
            v_med3_f16 [506, 506, 506, 855, 855, 591, 562 v_med3_num_f16]
            v_div_fixup_f16 [519, 519, 519, 863, 863, 596, 596]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [SCALAR_DST, CROSS_LANE] {
            v_readlane_b32 [649, 649, 649, 864, 864, 864, 864]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [READS_DST, CROSS_LANE] {
            v_writelane_b32 [650, 650, 650, 865, 865, 865, 865]
            v_permlane16_var_b32 [_, _, _, _, _, _, 783]
            v_permlanex16_var_b32 [_, _, _, _, _, _, 784]
        }
        Vop3 [F32] <- [F32, B32], rate 1, [] {
            v_ldexp_f32 [648, 648, 648, 866, 866, 796, 796]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [] {
            v_bfm_b32 [659, 659, 659, 867, 867, 797, 797]
            v_bcnt_u32_b32 [651, 651, 651, 868, 868, 798, 798]
            v_mbcnt_lo_u32_b32 [652, 652, 652, 869, 869, 799, 799]
            v_mbcnt_hi_u32_b32 [653, 653, 653, 870, 870, 800, 800]
            v_cvt_pk_u16_u32 [663, 663, 663, 874, 874, 803, 803]
            v_cvt_pk_i16_i32 [664, 664, 664, 875, 875, 804, 804]
        }
        Vop3 [B32] <- [F32, F32], rate 1, [] {
            v_cvt_pknorm_i16_f32 [660, 660, 660, 872, 872, 801 v_cvt_pk_norm_i16_f32, 801]
            v_cvt_pknorm_u16_f32 [661, 661, 661, 873, 873, 802 v_cvt_pk_norm_u16_f32, 802]
            v_cvt_pk_i16_f32 [_, _, _, _, _, 774, 774]
            v_cvt_pk_u16_f32 [_, _, _, _, _, 775, 775]
        }
        Vop3 [B32] <- [B16, B16, B32], rate 1, [COMMUTES, SATURATES] {
            v_mad_u32_u16 [497, 497, 497, 883, 883, 601, 601]
            v_mad_i32_i16 [498, 498, 498, 885, 885, 602, 602]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_nc_i32 [669 v_sub_i32, 669, 669, 886, 886, 805, 805]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [READS_DST, CROSS_LANE] {
            v_permlane16_b32 [_, _, _, 887, 887, 603, 603]
            v_permlanex16_b32 [_, _, _, 888, 888, 604, 604]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_add_nc_i32 [668 v_add_i32, 668, 668, 895, 895, 806, 806]
        }
        Vop3 [B16] <- [B16, B16, LaneMask], rate 1, [] {
            v_cndmask_b16 [_, _, _, _, _, 605, 605]
        }
        Vop3 [F16] <- [PackedF16, PackedF16, F16], rate 1, [COMMUTES, NO_CLAMP, DOT] {
            v_dot2_f16_f16 [_, _, _, _, _, 614, 614]
        }
        Vop3 [Bf16] <- [PackedBf16, PackedBf16, Bf16], rate 1, [COMMUTES, NO_CLAMP, DOT] {
            v_dot2_bf16_bf16 [_, _, _, _, _, 615, 615]
        }
        Vop3 [F16] <- [F16, F16, F16], rate 1, [COMMUTES, NO_HALVES] {
            v_mad_legacy_f16 [490, 490, 490, _, _, _, _]
            v_fma_legacy_f16 [494, 494, 494, _, _, _, _]
        }
        Vop3 [F16] <- [F16, F16, F16], rate 1, [NO_HALVES] {
            v_div_fixup_legacy_f16 [495, 495, 495, _, _, _, _]
        }
        Vop3 [B16] <- [B16, B16, B16], rate 1, [COMMUTES, SATURATES, NO_HALVES] {
            v_mad_legacy_u16 [491, 491, 491, _, _, _, _]
            v_mad_legacy_i16 [492, 492, 492, _, _, _, _]
        }
        Vop3 [B64] <- [B64, B32, B64], rate 1, [] {
            v_lshl_add_u64 [_, _, 520, _, _, _, _]
        }
        Vop3 [F16] <- [F16, F16], rate 1, [COMMUTES] {
            v_minimum_f16 [_, _, _, _, _, _, 871]
            v_maximum_f16 [_, _, _, _, _, _, 872]
        }
        Vop3 [F32] <- [F32, F32], rate 1, [COMMUTES] {
            v_minimum_f32 [_, _, _, _, _, _, 869]
            v_maximum_f32 [_, _, _, _, _, _, 870]
        }
        Vop3 [F64] <- [F64, F64], rate 16, [COMMUTES] {
            v_minimum_f64 [_, _, _, _, _, _, 833]
            v_maximum_f64 [_, _, _, _, _, _, 834]
        }
        Vop3 [F32] <- [F32], rate 4, [SCALAR_DST, TRANSCENDENTAL, NO_DPP] {
            v_s_exp_f32 [_, _, _, _, _, _, 640]
            v_s_log_f32 [_, _, _, _, _, _, 642]
            v_s_rcp_f32 [_, _, _, _, _, _, 644]
            v_s_rsq_f32 [_, _, _, _, _, _, 646]
            v_s_sqrt_f32 [_, _, _, _, _, _, 648]
        }
        Vop3 [F16] <- [F16], rate 4, [SCALAR_DST, TRANSCENDENTAL, NO_DPP, NO_HALVES] {
            v_s_exp_f16 [_, _, _, _, _, _, 641]
            v_s_log_f16 [_, _, _, _, _, _, 643]
            v_s_rcp_f16 [_, _, _, _, _, _, 645]
            v_s_rsq_f16 [_, _, _, _, _, _, 647]
            v_s_sqrt_f16 [_, _, _, _, _, _, 649]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [TRUTH_TABLE] {
            v_bitop3_b32 [_, _, 564, _, _, _, _] + CDNA4
        }
        Vop3 [B16] <- [B16, B16, B16], rate 1, [TRUTH_TABLE] {
            v_bitop3_b16 [_, _, 563, _, _, _, _] + CDNA4
        }
        Vop3 [B16] <- [B32, B32, B32], rate 1, [] {
            v_ashr_pk_i8_i32 [_, _, 613, _, _, _, _] + CDNA4
            v_ashr_pk_u8_i32 [_, _, 614, _, _, _, _] + CDNA4
        }
        Vop3 [PackedF16] <- [F32, F32], rate 1, [] {
            v_cvt_pk_f16_f32 [_, _, 615, _, _, _, _] + CDNA4
        }
        Vop3 [PackedBf16] <- [F32, F32], rate 1, [] {
            v_cvt_pk_bf16_f32 [_, _, 616, _, _, _, _] + CDNA4
        }
        Vop3 [B16] <- [F32, F32], rate 1, [READS_DST, NO_CLAMP] {
            v_cvt_pk_fp8_f32 [_, _, 674, _, _, _, 873] + FP8
            v_cvt_pk_bf8_f32 [_, _, 675, _, _, _, 874] + FP8
        }
        Vop3 [B32] <- [F32, B32], rate 1, [READS_DST, RESULT_BYTE, NO_CLAMP] {
            v_cvt_sr_fp8_f32 [_, _, 676, _, _, _, 875] + FP8
            v_cvt_sr_bf8_f32 [_, _, 677, _, _, _, 876] + FP8
        }
        Vop3 [B16] <- [F32, F32, F32], rate 1, [READS_DST, NO_CLAMP] {
            v_cvt_scalef32_pk_fp8_f32 [_, _, 565, _, _, _, _] + CDNA4
            v_cvt_scalef32_pk_bf8_f32 [_, _, 566, _, _, _, _] + CDNA4
        }
        Vop3 [B16] <- [PackedF16, F32], rate 1, [READS_DST, NO_CLAMP] {
            v_cvt_scalef32_pk_fp8_f16 [_, _, 576, _, _, _, _] + CDNA4
            v_cvt_scalef32_pk_bf8_f16 [_, _, 577, _, _, _, _] + CDNA4
        }
        Vop3 [B16] <- [PackedBf16, F32], rate 1, [READS_DST, NO_CLAMP] {
            v_cvt_scalef32_pk_fp8_bf16 [_, _, 580, _, _, _, _] + CDNA4
            v_cvt_scalef32_pk_bf8_bf16 [_, _, 581, _, _, _, _] + CDNA4
        }
        Vop3 [B64] <- [B16, F32], rate 1, [] {
            v_cvt_scalef32_pk_f32_fp8 [_, _, 569, _, _, _, _] + CDNA4
            v_cvt_scalef32_pk_f32_bf8 [_, _, 570, _, _, _, _] + CDNA4
        }
        Vop3 [B32] <- [B16, F32], rate 1, [] {
            v_cvt_scalef32_pk_f16_fp8 [_, _, 584, _, _, _, _] + CDNA4
            v_cvt_scalef32_pk_f16_bf8 [_, _, 585, _, _, _, _] + CDNA4
            v_cvt_scalef32_pk_bf16_fp8 [_, _, 617, _, _, _, _] + CDNA4
            v_cvt_scalef32_pk_bf16_bf8 [_, _, 618, _, _, _, _] + CDNA4
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16, PackedB16], rate 1, [COMMUTES, SATURATES, NO_DPP] {
            v_pk_mad_i16 [0, 0, 0, 0, 0, 0, 0]
            v_pk_mad_u16 [9, 9, 9, 9, 9, 9, 9]
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16], rate 1, [COMMUTES, SATURATES, NO_DPP] {
            v_pk_mul_lo_u16 [1, 1, 1, 1, 1, 1, 1]
            v_pk_add_i16 [2, 2, 2, 2, 2, 2, 2]
            v_pk_max_i16 [7, 7, 7, 7, 7, 7, 7]
            v_pk_min_i16 [8, 8, 8, 8, 8, 8, 8]
            v_pk_add_u16 [10, 10, 10, 10, 10, 10, 10]
            v_pk_max_u16 [12, 12, 12, 12, 12, 12, 12]
            v_pk_min_u16 [13, 13, 13, 13, 13, 13, 13]
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16], rate 1, [SATURATES, NO_DPP] {
            v_pk_sub_i16 [3, 3, 3, 3, 3, 3, 3]
            v_pk_lshlrev_b16 [4, 4, 4, 4, 4, 4, 4]
            v_pk_lshrrev_b16 [5, 5, 5, 5, 5, 5, 5]
            v_pk_ashrrev_i16 [6, 6, 6, 6, 6, 6, 6]
            v_pk_sub_u16 [11, 11, 11, 11, 11, 11, 11]
        }
        Vop3p [PackedF16] <- [PackedF16, PackedF16, PackedF16], rate 1, [COMMUTES, NO_DPP] {
            v_pk_fma_f16 [14, 14, 14, 14, 14, 14, 14]
            v_pk_minimum3_f16 [_, _, 27, _, _, _, _] + CDNA4
            v_pk_maximum3_f16 [_, _, 28, _, _, _, _] + CDNA4
        }
        Vop3p [PackedF16] <- [PackedF16, PackedF16], rate 1, [COMMUTES, NO_DPP] {
            v_pk_add_f16 [15, 15, 15, 15, 15, 15, 15]
            v_pk_mul_f16 [16, 16, 16, 16, 16, 16, 16]
            v_pk_min_f16 [17, 17, 17, 17, 17, 17, 27 v_pk_min_num_f16]
            v_pk_max_f16 [18, 18, 18, 18, 18, 18, 28 v_pk_max_num_f16]
            v_pk_minimum_f16 [_, _, _, _, _, _, 29]
            v_pk_maximum_f16 [_, _, _, _, _, _, 30]
        }
        Vop3p [F32] <- [PackedF16, PackedF16, F32], rate 1, [COMMUTES, DOT] {
            v_dot2_f32_f16 [35, 35, 35, 19, 19, 19, 19] + DOT
        }
        Vop3p [B32] <- [PackedB16, PackedB16, B32], rate 1, [COMMUTES, SATURATES, NO_DPP, DOT] {
            v_dot2_i32_i16 [38, 38, 38, 20, 20, _, _] + DOT
            v_dot2_u32_u16 [39, 39, 39, 21, 21, _, _] + DOT
        }
        Vop3p [B32] <- [B32, B32, B32], rate 1, [SATURATES, NO_DPP, DOT] {
            v_dot4_i32_i8 [40, 40, 40, 22, 22, _, _] + DOT
            v_dot4_u32_u8 [41, 41, 41, 23, 23, 23, 23] + DOT
            v_dot8_i32_i4 [42, 42, 42, 24, 24, _, _] + DOT
            v_dot8_u32_u4 [43, 43, 43, 25, 25, 25, 25] + DOT
            v_dot4_i32_iu8 [_, _, _, _, _, 22, 22]
            v_dot8_i32_iu4 [_, _, _, _, _, 24, 24]
        }
        Vop3p [F32] <- [F32, F32, F32], rate 1, [COMMUTES, MIXED_PRECISION] {
            v_fma_mix_f32 [32, 32, 32, 32, 32, 32, 32] + FUSED
            v_mad_mix_f32 [32, _, _, _, _, _, _] + MAD_MIX
        }
        Vop3p [F16] <- [F32, F32, F32], rate 1, [COMMUTES, READS_DST, MIXED_PRECISION] {
            v_fma_mixlo_f16 [33, 33, 33, 33, 33, 33, 33] + FUSED
            v_fma_mixhi_f16 [34, 34, 34, 34, 34, 34, 34] + FUSED
            v_mad_mixlo_f16 [33, _, _, _, _, _, _] + MAD_MIX
            v_mad_mixhi_f16 [34, _, _, _, _, _, _] + MAD_MIX
        }
        Vop3p [F32] <- [PackedBf16, PackedBf16, F32], rate 1, [COMMUTES, NO_DPP, DOT] {
            v_dot2_f32_bf16 [_, _, 26, _, _, 26, 26] + BF16_DOT
        }
        Vop3p [PackedF32] <- [PackedF32, PackedF32, PackedF32], rate 1, [COMMUTES] {
            v_pk_fma_f32 [_, 48, 48, _, _, _, _]
        }
        Vop3p [PackedF32] <- [PackedF32, PackedF32], rate 1, [COMMUTES] {
            v_pk_mul_f32 [_, 49, 49, _, _, _, _]
            v_pk_add_f32 [_, 50, 50, _, _, _, _]
        }
        Vop3p [PackedF32] <- [PackedF32, PackedF32], rate 1, [] {
            v_pk_mov_b32 [_, 51, 51, _, _, _, _]
        }
        Vop3p [F32] <- [B32, B32, F32], rate 1, [FROM_FP8, NO_CLAMP, DOT] {
            v_dot4_f32_fp8_bf8 [_, _, _, _, _, _, 36]
            v_dot4_f32_bf8_fp8 [_, _, _, _, _, _, 37]
            v_dot4_f32_fp8_fp8 [_, _, _, _, _, _, 38]
            v_dot4_f32_bf8_bf8 [_, _, _, _, _, _, 39]
        }
    } };
}
pub(super) use vector_rows;
