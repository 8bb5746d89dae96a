//! Vector arithmetic.

macro_rules! vector_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Vop1 [] <- [], rate 1, [] {
            v_nop [0, 0, 0]
        }
        Vop1 [B32] <- [B32], rate 1, [] {
            v_mov_b32 [1, 1, 1]
            v_not_b32 [55, 55, 55]
            v_bfrev_b32 [56, 56, 56]
            v_ffbh_u32 [57, 57, 57 v_clz_i32_u32]
            v_ffbl_b32 [58, 58, 58 v_ctz_i32_b32]
            v_ffbh_i32 [59, 59, 59 v_cls_i32]
        }
        Vop1 [B32] <- [B32], rate 1, [SCALAR_DST, CROSS_LANE, NO_VOP3] {
            v_readfirstlane_b32 [2, 2, 2]
        }
        Vop1 [B32] <- [F64], rate 16, [] {
            v_cvt_i32_f64 [3, 3, 3]
            v_cvt_u32_f64 [21, 21, 21]
            v_frexp_exp_i32_f64 [60, 60, 60]
        }
        Vop1 [F64] <- [B32], rate 16, [] {
            v_cvt_f64_i32 [4, 4, 4]
            v_cvt_f64_u32 [22, 22, 22]
        }
        Vop1 [F32] <- [B32], rate 1, [] {
            v_cvt_f32_i32 [5, 5, 5]
            v_cvt_f32_u32 [6, 6, 6]
            v_cvt_off_f32_i4 [14, 14, 14]
            v_cvt_f32_ubyte0 [17, 17, 17]
            v_cvt_f32_ubyte1 [18, 18, 18]
            v_cvt_f32_ubyte2 [19, 19, 19]
            v_cvt_f32_ubyte3 [20, 20, 20]
        }
        Vop1 [B32] <- [F32], rate 1, [] {
            v_cvt_u32_f32 [7, 7, 7]
            v_cvt_i32_f32 [8, 8, 8]
            v_cvt_rpi_i32_f32 [12, 12, 12 v_cvt_nearest_i32_f32]
            v_cvt_flr_i32_f32 [13, 13, 13 v_cvt_floor_i32_f32]
            v_frexp_exp_i32_f32 [63, 63, 63]
        }
        Vop1 [F16] <- [F32], rate 1, [] {
            v_cvt_f16_f32 [10, 10, 10]
        }
        Vop1 [F32] <- [F16], rate 1, [] {
            v_cvt_f32_f16 [11, 11, 11]
        }
        Vop1 [F32] <- [F64], rate 16, [] {
            v_cvt_f32_f64 [15, 15, 15]
        }
        Vop1 [F64] <- [F32], rate 16, [] {
            v_cvt_f64_f32 [16, 16, 16]
        }
        Vop1 [F64] <- [F64], rate 16, [] {
            v_trunc_f64 [23, 23, 23]
            v_ceil_f64 [24, 24, 24]
            v_rndne_f64 [25, 25, 25]
            v_floor_f64 [26, 26, 26]
            v_frexp_mant_f64 [61, 61, 61]
            v_fract_f64 [62, 62, 62]
        }
        Vop1 [F32] <- [F32], rate 1, [] {
            v_fract_f32 [32, 32, 32]
            v_trunc_f32 [33, 33, 33]
            v_ceil_f32 [34, 34, 34]
            v_rndne_f32 [35, 35, 35]
            v_floor_f32 [36, 36, 36]
            v_frexp_mant_f32 [64, 64, 64]
        }
        Vop1 [F32] <- [F32], rate 4, [TRANSCENDENTAL] {
            v_exp_f32 [37, 37, 37]
            v_log_f32 [39, 39, 39]
            v_rcp_f32 [42, 42, 42]
            v_rcp_iflag_f32 [43, 43, 43]
            v_rsq_f32 [46, 46, 46]
            v_sqrt_f32 [51, 51, 51]
            v_sin_f32 [53, 53, 53]
            v_cos_f32 [54, 54, 54]
        }
        Vop1 [F64] <- [F64], rate 32, [TRANSCENDENTAL] {
            v_rcp_f64 [47, 47, 47]
            v_rsq_f64 [49, 49, 49]
            v_sqrt_f64 [52, 52, 52]
        }
        Vop1 [B32] <- [B32], rate 1, [READS_M0] {
            v_movreld_b32 [66, 66, 66]
            v_movrels_b32 [67, 67, 67]
            v_movrelsd_b32 [68, 68, 68]
        }
        Vop1 [F16] <- [B16], rate 1, [] {
            v_cvt_f16_u16 [80, 80, 80]
            v_cvt_f16_i16 [81, 81, 81]
        }
        Vop1 [B16] <- [F16], rate 1, [] {
            v_cvt_u16_f16 [82, 82, 82]
            v_cvt_i16_f16 [83, 83, 83]
            v_frexp_exp_i16_f16 [90, 90, 90]
            v_cvt_norm_i16_f16 [99, 99, 99]
            v_cvt_norm_u16_f16 [100, 100, 100]
        }
        Vop1 [F16] <- [F16], rate 4, [TRANSCENDENTAL] {
            v_rcp_f16 [84, 84, 84]
            v_sqrt_f16 [85, 85, 85]
            v_rsq_f16 [86, 86, 86]
            v_log_f16 [87, 87, 87]
            v_exp_f16 [88, 88, 88]
            v_sin_f16 [96, 96, 96]
            v_cos_f16 [97, 97, 97]
        }
        Vop1 [F16] <- [F16], rate 1, [] {
            v_frexp_mant_f16 [89, 89, 89]
            v_floor_f16 [91, 91, 91]
            v_ceil_f16 [92, 92, 92]
            v_trunc_f16 [93, 93, 93]
            v_rndne_f16 [94, 94, 94]
            v_fract_f16 [95, 95, 95]
        }
        Vop1 [B16] <- [B32], rate 1, [] {
            v_sat_pk_u8_i16 [98, 98, 98]
        }
        Vop1 [B32] <- [B32], rate 1, [READS_DST, WRITES_SRC, NO_VOP3] {
            v_swap_b32 [101, 101, 101]
        }
        Vop1 [B16] <- [B16], rate 1, [] {
            v_mov_b16 [_, _, 28]
            v_not_b16 [_, _, 105]
        }
        Vop1 [B16] <- [B16], rate 1, [READS_DST, WRITES_SRC, NO_VOP3] {
            v_swap_b16 [_, _, 102]
        }
        Vop1 [B32] <- [B32], rate 1, [CROSS_LANE, NO_VOP3] {
            v_permlane64_b32 [_, _, 103]
        }
        Vop1 [B32] <- [B16], rate 1, [] {
            v_cvt_i32_i16 [_, _, 106]
            v_cvt_u32_u16 [_, _, 107]
        }
        Vop2 [B32] <- [B32, B32, LaneMask], rate 1, [] {
            v_cndmask_b32 [1, 1, 1]
        }
        Vop2 [F32] <- [PackedF16, PackedF16, F32], rate 1, [COMMUTES, ACCUMULATES, NO_VOP3] {
            v_dot2c_f32_f16 [_, 2, 2 v_dot2acc_f32_f16]
        }
        Vop2 [F32] <- [F32, F32], rate 1, [COMMUTES] {
            v_add_f32 [3, 3, 3]
            v_mul_legacy_f32 [7, 7, 7 v_mul_dx9_zero_f32]
            v_mul_f32 [8, 8, 8]
            v_min_f32 [15, 15, 15]
            v_max_f32 [16, 16, 16]
        }
        Vop2 [F32] <- [F32, F32], rate 1, [] {
            v_sub_f32 [4, 4, 4] => v_subrev_f32
            v_subrev_f32 [5, 5, 5] => v_sub_f32
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, ACCUMULATES, NO_DPP] {
            v_fmac_legacy_f32 [_, 6, 6 v_fmac_dx9_zero_f32]
            v_mac_legacy_f32 [6, _, _]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_mul_i32_i24 [9, 9, 9]
            v_mul_u32_u24 [11, 11, 11]
            v_add_nc_u32 [37, 37, 37]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [COMMUTES] {
            v_mul_hi_i32_i24 [10, 10, 10]
            v_mul_hi_u32_u24 [12, 12, 12]
            v_min_i32 [17, 17, 17]
            v_max_i32 [18, 18, 18]
            v_min_u32 [19, 19, 19]
            v_max_u32 [20, 20, 20]
            v_and_b32 [27, 27, 27]
            v_or_b32 [28, 28, 28]
            v_xor_b32 [29, 29, 29]
            v_xnor_b32 [30, 30, 30]
        }
        Vop2 [B32] <- [B32, B32, B32], rate 1, [COMMUTES, ACCUMULATES, NO_VOP3] {
            v_dot4c_i32_i8 [_, 13, _]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [] {
            v_lshrrev_b32 [22, 22, 25]
            v_ashrrev_i32 [24, 24, 26]
            v_lshlrev_b32 [26, 26, 24]
        }
        Vop2 [B32] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_nc_u32 [38, 38, 38] => v_subrev_nc_u32
            v_subrev_nc_u32 [39, 39, 39] => v_sub_nc_u32
        }
        Vop2 [B32, LaneMask] <- [B32, B32, LaneMask], rate 1, [COMMUTES, SATURATES] {
            v_add_co_ci_u32 [40, 40, 32]
        }
        Vop2 [B32, LaneMask] <- [B32, B32, LaneMask], rate 1, [SATURATES] {
            v_sub_co_ci_u32 [41, 41, 33] => v_subrev_co_ci_u32
            v_subrev_co_ci_u32 [42, 42, 34] => v_sub_co_ci_u32
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, ACCUMULATES] {
            v_fmac_f32 [43, 43, 43]
            v_mac_f32 [31, _, _]
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [LITERAL_FACTOR, NO_VOP3] {
            v_fmamk_f32 [44, 44, 44]
            v_madmk_f32 [32, _, _]
        }
        Vop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, LITERAL_ADDEND, NO_VOP3] {
            v_fmaak_f32 [45, 45, 45]
            v_madak_f32 [33, _, _]
        }
        Vop2 [PackedF16] <- [F32, F32], rate 1, [] {
            v_cvt_pkrtz_f16_f32 [47, 47, 47 v_cvt_pk_rtz_f16_f32]
        }
        Vop2 [F16] <- [F16, F16], rate 1, [COMMUTES] {
            v_add_f16 [50, 50, 50]
            v_mul_f16 [53, 53, 53]
            v_max_f16 [57, 57, 57]
            v_min_f16 [58, 58, 58]
        }
        Vop2 [F16] <- [F16, F16], rate 1, [] {
            v_sub_f16 [51, 51, 51] => v_subrev_f16
            v_subrev_f16 [52, 52, 52] => v_sub_f16
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [COMMUTES, ACCUMULATES] {
            v_fmac_f16 [54, 54, 54]
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [LITERAL_FACTOR, NO_VOP3] {
            v_fmamk_f16 [55, 55, 55]
        }
        Vop2 [F16] <- [F16, F16, F16], rate 1, [COMMUTES, LITERAL_ADDEND, NO_VOP3] {
            v_fmaak_f16 [56, 56, 56]
        }
        Vop2 [F16] <- [F16, B16], rate 1, [] {
            v_ldexp_f16 [59, 59, 59]
        }
        Vop2 [PackedF16] <- [PackedF16, PackedF16, PackedF16], rate 1, [COMMUTES, ACCUMULATES, NO_DPP, NO_VOP3] {
            v_pk_fmac_f16 [60, 60, 60]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, NO_DPP] {
            v_fma_legacy_f32 [_, 320, 521 v_fma_dx9_zero_f32]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_mad_i32_i24 [322, 322, 522]
            v_mad_u32_u24 [323, 323, 523]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [] {
            v_cubeid_f32 [324, 324, 524]
            v_cubesc_f32 [325, 325, 525]
            v_cubetc_f32 [326, 326, 526]
            v_cubema_f32 [327, 327, 527]
            v_mullit_f32 [336, 336, 536]
            v_med3_f32 [343, 343, 543]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [] {
            v_bfe_u32 [328, 328, 528]
            v_bfe_i32 [329, 329, 529]
            v_bfi_b32 [330, 330, 530]
            v_lerp_u8 [333, 333, 533]
            v_perm_b32 [836, 836, 580]
            v_lshl_add_u32 [838, 838, 582]
            v_lshl_or_b32 [879, 879, 598]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [COMMUTES] {
            v_fma_f32 [331, 331, 531]
            v_min3_f32 [337, 337, 537]
            v_max3_f32 [340, 340, 540]
            v_mad_legacy_f32 [320, _, _]
            v_mad_f32 [321, _, _]
            v_maxmin_f32 [_, _, 606]
            v_minmax_f32 [_, _, 607]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [COMMUTES] {
            v_fma_f64 [332, 332, 532]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [SATURATES] {
            v_alignbit_b32 [334, 334, 534]
            v_alignbyte_b32 [335, 335, 535]
            v_sad_u8 [346, 346, 546]
            v_sad_hi_u8 [347, 347, 547]
            v_sad_u16 [348, 348, 548]
            v_sad_u32 [349, 349, 549]
            v_msad_u8 [369, 369, 569]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [COMMUTES] {
            v_min3_i32 [338, 338, 538]
            v_min3_u32 [339, 339, 539]
            v_max3_i32 [341, 341, 541]
            v_max3_u32 [342, 342, 542]
            v_med3_i32 [344, 344, 544]
            v_med3_u32 [345, 345, 545]
            v_xor3_b32 [376, 376, 576]
            v_xad_u32 [837, 837, 581]
            v_add_lshl_u32 [839, 839, 583]
            v_add3_u32 [877, 877, 597]
            v_and_or_b32 [881, 881, 599]
            v_or3_b32 [882, 882, 600]
            v_maxmin_u32 [_, _, 610]
            v_minmax_u32 [_, _, 611]
            v_maxmin_i32 [_, _, 612]
            v_minmax_i32 [_, _, 613]
        }
        Vop3 [B32] <- [F32, B32, B32], rate 1, [] {
            v_cvt_pk_u8_f32 [350, 350, 550]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [NO_DPP] {
            v_div_fixup_f32 [351, 351, 551]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [] {
            v_div_fixup_f64 [352, 352, 552]
        }
        Vop3 [F64] <- [F64, F64], rate 16, [COMMUTES] {
            v_add_f64 [356, 356, 807]
            v_mul_f64 [357, 357, 808]
            v_min_f64 [358, 358, 809]
            v_max_f64 [359, 359, 810]
        }
        Vop3 [F64] <- [F64, B32], rate 16, [] {
            v_ldexp_f64 [360, 360, 811]
            v_trig_preop_f64 [372, 372, 815]
        }
        Vop3 [B32] <- [B32, B32], rate 4, [COMMUTES, NO_DPP] {
            v_mul_lo_u32 [361, 361, 812]
            v_mul_hi_u32 [362, 362, 813]
            v_mul_hi_i32 [364, 364, 814]
        }
        Vop3 [F32, LaneMask] <- [F32, F32, F32], rate 1, [NO_DPP] {
            v_div_scale_f32 [365, 365, 764]
        }
        Vop3 [F64, LaneMask] <- [F64, F64, F64], rate 16, [NO_DPP] {
            v_div_scale_f64 [366, 366, 765]
        }
        Vop3 [F32] <- [F32, F32, F32], rate 1, [READS_VCC, NO_DPP] {
            v_div_fmas_f32 [367, 367, 567]
        }
        Vop3 [F64] <- [F64, F64, F64], rate 16, [READS_VCC, NO_DPP] {
            v_div_fmas_f64 [368, 368, 568]
        }
        Vop3 [B64] <- [B64, B32, B64], rate 4, [SATURATES] {
            v_qsad_pk_u16_u8 [370, 370, 570]
            v_mqsad_pk_u16_u8 [371, 371, 571]
        }
        Vop3 [B128] <- [B64, B32, B128], rate 4, [SATURATES] {
            v_mqsad_u32_u8 [373, 373, 573]
        }
        Vop3 [B64, LaneMask] <- [B32, B32, B64], rate 4, [COMMUTES, SATURATES] {
            v_mad_u64_u32 [374, 374, 766]
            v_mad_i64_i32 [375, 375, 767]
        }
        Vop3 [B64] <- [B32, B64], rate 2, [] {
            v_lshlrev_b64 [767, 767, 828]
            v_lshrrev_b64 [768, 768, 829]
            v_ashrrev_i64 [769, 769, 830]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [COMMUTES, SATURATES] {
            v_add_nc_u16 [771, 771, 771]
            v_add_nc_i16 [781, 781, 781]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [SATURATES] {
            v_sub_nc_u16 [772, 772, 772]
            v_sub_nc_i16 [782, 782, 782]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [COMMUTES] {
            v_mul_lo_u16 [773, 773, 773]
            v_max_u16 [777, 777, 777]
            v_max_i16 [778, 778, 778]
            v_min_u16 [779, 779, 779]
            v_min_i16 [780, 780, 780]
            v_and_b16 [_, _, 866]
            v_or_b16 [_, _, 867]
            v_xor_b16 [_, _, 868]
        }
        Vop3 [B16] <- [B16, B16], rate 1, [] {
            v_lshrrev_b16 [775, 775, 825]
            v_ashrrev_i16 [776, 776, 826]
            v_lshlrev_b16 [788, 788, 824]
        }
        Vop3 [B32, LaneMask] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_add_co_u32 [783, 783, 768]
        }
        Vop3 [B32, LaneMask] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_co_u32 [784, 784, 769] => v_subrev_co_u32
            v_subrev_co_u32 [793, 793, 770] => v_sub_co_u32
        }
        Vop3 [B32] <- [F16, F16], rate 1, [] {
            v_pack_b32_f16 [785, 785, 785]
            v_cvt_pknorm_i16_f16 [786, 786, 786 v_cvt_pk_norm_i16_f16]
            v_cvt_pknorm_u16_f16 [787, 787, 787 v_cvt_pk_norm_u16_f16]
        }
        Vop3 [B16] <- [B16, B16, B16], rate 1, [COMMUTES, SATURATES] {
            v_mad_u16 [832, 832, 577]
            v_min3_i16 [850, 850, 586]
            v_min3_u16 [851, 851, 587]
            v_max3_i16 [853, 853, 589]
            v_max3_u16 [854, 854, 590]
            v_med3_i16 [856, 856, 592]
            v_med3_u16 [857, 857, 593]
            v_mad_i16 [862, 862, 595]
        }
        Vop3 [F16] <- [F16, F16, F16], rate 1, [COMMUTES] {
            v_fma_f16 [843, 843, 584]
            v_min3_f16 [849, 849, 585]
            v_max3_f16 [852, 852, 588]
            v_maxmin_f16 [_, _, 608]
            v_minmax_f16 [_, _, 609]
        }
        Vop3 [F16] <- [F16, F16, F16], rate 1, [] {
            v_med3_f16 [855, 855, 591]
            v_div_fixup_f16 [863, 863, 596]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [SCALAR_DST, CROSS_LANE] {
            v_readlane_b32 [864, 864, 864]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [READS_DST, CROSS_LANE] {
            v_writelane_b32 [865, 865, 865]
        }
        Vop3 [F32] <- [F32, B32], rate 1, [] {
            v_ldexp_f32 [866, 866, 796]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [] {
            v_bfm_b32 [867, 867, 797]
            v_bcnt_u32_b32 [868, 868, 798]
            v_mbcnt_lo_u32_b32 [869, 869, 799]
            v_mbcnt_hi_u32_b32 [870, 870, 800]
            v_cvt_pk_u16_u32 [874, 874, 803]
            v_cvt_pk_i16_i32 [875, 875, 804]
        }
        Vop3 [B32] <- [F32, F32], rate 1, [] {
            v_cvt_pknorm_i16_f32 [872, 872, 801 v_cvt_pk_norm_i16_f32]
            v_cvt_pknorm_u16_f32 [873, 873, 802 v_cvt_pk_norm_u16_f32]
            v_cvt_pk_i16_f32 [_, _, 774]
            v_cvt_pk_u16_f32 [_, _, 775]
        }
        Vop3 [B32] <- [B16, B16, B32], rate 1, [COMMUTES, SATURATES] {
            v_mad_u32_u16 [883, 883, 601]
            v_mad_i32_i16 [885, 885, 602]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [SATURATES] {
            v_sub_nc_i32 [886, 886, 805]
        }
        Vop3 [B32] <- [B32, B32, B32], rate 1, [READS_DST, CROSS_LANE] {
            v_permlane16_b32 [887, 887, 603]
            v_permlanex16_b32 [888, 888, 604]
        }
        Vop3 [B32] <- [B32, B32], rate 1, [COMMUTES, SATURATES] {
            v_add_nc_i32 [895, 895, 806]
        }
        Vop3 [B16] <- [B16, B16, LaneMask], rate 1, [] {
            v_cndmask_b16 [_, _, 605]
        }
        Vop3 [F16] <- [PackedF16, PackedF16, F16], rate 1, [COMMUTES] {
            v_dot2_f16_f16 [_, _, 614]
        }
        Vop3 [Bf16] <- [PackedBf16, PackedBf16, Bf16], rate 1, [COMMUTES] {
            v_dot2_bf16_bf16 [_, _, 615]
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16, PackedB16], rate 1, [COMMUTES, SATURATES, NO_DPP] {
            v_pk_mad_i16 [0, 0, 0]
            v_pk_mad_u16 [9, 9, 9]
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16], rate 1, [COMMUTES, SATURATES, NO_DPP] {
            v_pk_mul_lo_u16 [1, 1, 1]
            v_pk_add_i16 [2, 2, 2]
            v_pk_max_i16 [7, 7, 7]
            v_pk_min_i16 [8, 8, 8]
            v_pk_add_u16 [10, 10, 10]
            v_pk_max_u16 [12, 12, 12]
            v_pk_min_u16 [13, 13, 13]
        }
        Vop3p [PackedB16] <- [PackedB16, PackedB16], rate 1, [SATURATES, NO_DPP] {
            v_pk_sub_i16 [3, 3, 3]
            v_pk_lshlrev_b16 [4, 4, 4]
            v_pk_lshrrev_b16 [5, 5, 5]
            v_pk_ashrrev_i16 [6, 6, 6]
            v_pk_sub_u16 [11, 11, 11]
        }
        Vop3p [PackedF16] <- [PackedF16, PackedF16, PackedF16], rate 1, [COMMUTES, NO_DPP] {
            v_pk_fma_f16 [14, 14, 14]
        }
        Vop3p [PackedF16] <- [PackedF16, PackedF16], rate 1, [COMMUTES, NO_DPP] {
            v_pk_add_f16 [15, 15, 15]
            v_pk_mul_f16 [16, 16, 16]
            v_pk_min_f16 [17, 17, 17]
            v_pk_max_f16 [18, 18, 18]
        }
        Vop3p [F32] <- [PackedF16, PackedF16, F32], rate 1, [COMMUTES] {
            v_dot2_f32_f16 [_, 19, 19]
        }
        Vop3p [B32] <- [PackedB16, PackedB16, B32], rate 1, [COMMUTES, SATURATES, NO_DPP] {
            v_dot2_i32_i16 [_, 20, _]
            v_dot2_u32_u16 [_, 21, _]
        }
        Vop3p [B32] <- [B32, B32, B32], rate 1, [SATURATES, NO_DPP] {
            v_dot4_i32_i8 [_, 22, _]
            v_dot4_u32_u8 [_, 23, 23]
            v_dot8_i32_i4 [_, 24, _]
            v_dot8_u32_u4 [_, 25, 25]
            v_dot4_i32_iu8 [_, _, 22]
            v_dot8_i32_iu4 [_, _, 24]
        }
        Vop3p [F32] <- [F32, F32, F32], rate 1, [COMMUTES, MIXED_PRECISION] {
            v_fma_mix_f32 [32, 32, 32]
        }
        Vop3p [F16] <- [F32, F32, F32], rate 1, [COMMUTES, READS_DST, MIXED_PRECISION] {
            v_fma_mixlo_f16 [33, 33, 33]
            v_fma_mixhi_f16 [34, 34, 34]
        }
        Vop3p [F32] <- [PackedBf16, PackedBf16, F32], rate 1, [COMMUTES, NO_DPP] {
            v_dot2_f32_bf16 [_, _, 26]
        }
        Vop3p [Accumulator] <- [B256, B256, Accumulator], rate 32, [MATRIX] {
            v_wmma_f32_16x16x16_f16 [_, _, 64]
            v_wmma_f32_16x16x16_bf16 [_, _, 65]
            v_wmma_f16_16x16x16_f16 [_, _, 66]
            v_wmma_bf16_16x16x16_bf16 [_, _, 67]
        }
        Vop3p [Accumulator] <- [B128, B128, Accumulator], rate 32, [MATRIX, SATURATES] {
            v_wmma_i32_16x16x16_iu8 [_, _, 68]
        }
        Vop3p [Accumulator] <- [B64, B64, Accumulator], rate 16, [MATRIX, SATURATES] {
            v_wmma_i32_16x16x16_iu4 [_, _, 69]
        }
    } };
}
pub(super) use vector_rows;
