//! Scalar arithmetic, program control and scalar memory.

macro_rules! scalar_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Pseudo [] <- [], rate 1, [] {
            wait_for [_, _, _, _, _, _, _]
        }
        Pseudo [B32] <- [], rate 1, [] {
            load_symbol [_, _, _, _, _, _, _]
        }
        Pseudo [B64] <- [], rate 1, [WRITES_SCC] {
            load_address [_, _, _, _, _, _, _]
        }
        Sop1 [B32] <- [B32], rate 1, [] {
            s_mov_b32 [0, 0, 0, 3, 3, 0, 0]
            s_brev_b32 [8, 8, 8, 11, 11, 4, 4]
            s_ff0_i32_b32 [14, 14, 14, 17, 17, _, _]
            s_ff1_i32_b32 [16, 16, 16, 19, 19, 8 s_ctz_i32_b32, 8]
            s_flbit_i32_b32 [18, 18, 18, 21, 21, 10 s_clz_i32_u32, 10]
            s_flbit_i32 [20, 20, 20, 23, 23, 12 s_cls_i32, 12]
            s_sext_i32_i8 [22, 22, 22, 25, 25, 14, 14]
            s_sext_i32_i16 [23, 23, 23, 26, 26, 15, 15]
        }
        Sop1 [B64] <- [B64], rate 1, [] {
            s_mov_b64 [1, 1, 1, 4, 4, 1, 1]
            s_brev_b64 [9, 9, 9, 12, 12, 5, 5]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_SCC, READS_DST] {
            s_cmov_b32 [2, 2, 2, 5, 5, 2, 2]
        }
        Sop1 [B64] <- [B64], rate 1, [READS_SCC, READS_DST] {
            s_cmov_b64 [3, 3, 3, 6, 6, 3, 3]
        }
        Sop1 [B32] <- [B32], rate 1, [WRITES_SCC] {
            s_not_b32 [4, 4, 4, 7, 7, 30, 30]
            s_wqm_b32 [6, 6, 6, 9, 9, 28, 28]
            s_bcnt0_i32_b32 [10, 10, 10, 13, 13, 22, 22]
            s_bcnt1_i32_b32 [12, 12, 12, 15, 15, 24, 24]
            s_quadmask_b32 [40, 40, 40, 44, 44, 26, 26]
            s_abs_i32 [48, 48, 48, 52, 52, 21, 21]
        }
        Sop1 [B64] <- [B64], rate 1, [WRITES_SCC] {
            s_not_b64 [5, 5, 5, 8, 8, 31, 31]
            s_wqm_b64 [7, 7, 7, 10, 10, 29, 29]
            s_quadmask_b64 [41, 41, 41, 45, 45, 27, 27]
        }
        Sop1 [B32] <- [B64], rate 1, [WRITES_SCC] {
            s_bcnt0_i32_b64 [11, 11, 11, 14, 14, 23, 23]
            s_bcnt1_i32_b64 [13, 13, 13, 16, 16, 25, 25]
        }
        Sop1 [B32] <- [B64], rate 1, [] {
            s_ff0_i32_b64 [15, 15, 15, 18, 18, _, _]
            s_ff1_i32_b64 [17, 17, 17, 20, 20, 9 s_ctz_i32_b64, 9]
            s_flbit_i32_b64 [19, 19, 19, 22, 22, 11 s_clz_i32_u64, 11]
            s_flbit_i32_i64 [21, 21, 21, 24, 24, 13 s_cls_i32_i64, 13]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_DST] {
            s_bitset0_b32 [24, 24, 24, 27, 27, 16, 16]
            s_bitset1_b32 [26, 26, 26, 29, 29, 18, 18]
        }
        Sop1 [B64] <- [B32], rate 1, [READS_DST] {
            s_bitset0_b64 [25, 25, 25, 28, 28, 17, 17]
            s_bitset1_b64 [27, 27, 27, 30, 30, 19, 19]
        }
        Sop1 [B64] <- [], rate 1, [] {
            s_getpc_b64 [28, 28, 28, 31, 31, 71, 71]
        }
        Sop1 [] <- [B64], rate 1, [BRANCH] {
            s_setpc_b64 [29, 29, 29, 32, 32, 72, 72]
        }
        Sop1 [B64] <- [B64], rate 1, [BRANCH] {
            s_swappc_b64 [30, 30, 30, 33, 33, 73, 73]
        }
        Sop1 [B64] <- [B64], rate 1, [WRITES_SCC, WRITES_EXEC, READS_EXEC] {
            s_and_saveexec_b64 [32, 32, 32, 36, 36, 33, 33]
            s_or_saveexec_b64 [33, 33, 33, 37, 37, 35, 35]
            s_xor_saveexec_b64 [34, 34, 34, 38, 38, 37, 37]
            s_andn2_saveexec_b64 [35, 35, 35, 39, 39, 49 s_and_not1_saveexec_b64, 49]
            s_orn2_saveexec_b64 [36, 36, 36, 40, 40, 51 s_or_not1_saveexec_b64, 51]
            s_nand_saveexec_b64 [37, 37, 37, 41, 41, 39, 39]
            s_nor_saveexec_b64 [38, 38, 38, 42, 42, 41, 41]
            s_xnor_saveexec_b64 [39, 39, 39, 43, 43, 43, 43]
            s_andn1_saveexec_b64 [51, 51, 51, 55, 55, 45 s_and_not0_saveexec_b64, 45]
            s_orn1_saveexec_b64 [52, 52, 52, 56, 56, 47 s_or_not0_saveexec_b64, 47]
            s_andn1_wrexec_b64 [53, 53, 53, 57, 57, 53 s_and_not0_wrexec_b64, 53]
            s_andn2_wrexec_b64 [54, 54, 54, 58, 58, 55 s_and_not1_wrexec_b64, 55]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_M0] {
            s_movrels_b32 [42, 42, 42, 46, 46, 64, 64]
            s_movreld_b32 [44, 44, 44, 48, 48, 66, 66]
        }
        Sop1 [B64] <- [B64], rate 1, [READS_M0] {
            s_movrels_b64 [43, 43, 43, 47, 47, 65, 65]
            s_movreld_b64 [45, 45, 45, 49, 49, 67, 67]
        }
        Sop1 [B64] <- [B32], rate 1, [] {
            s_bitreplicate_b64_b32 [55, 55, 55, 59, 59, 20, 20]
        }
        Sop1 [B32] <- [B32], rate 1, [WRITES_SCC, WRITES_EXEC, READS_EXEC] {
            s_and_saveexec_b32 [_, _, _, 60, 60, 32, 32]
            s_or_saveexec_b32 [_, _, _, 61, 61, 34, 34]
            s_xor_saveexec_b32 [_, _, _, 62, 62, 36, 36]
            s_andn2_saveexec_b32 [_, _, _, 63, 63, 48 s_and_not1_saveexec_b32, 48]
            s_orn2_saveexec_b32 [_, _, _, 64, 64, 50 s_or_not1_saveexec_b32, 50]
            s_nand_saveexec_b32 [_, _, _, 65, 65, 38, 38]
            s_nor_saveexec_b32 [_, _, _, 66, 66, 40, 40]
            s_xnor_saveexec_b32 [_, _, _, 67, 67, 42, 42]
            s_andn1_saveexec_b32 [_, _, _, 68, 68, 44 s_and_not0_saveexec_b32, 44]
            s_orn1_saveexec_b32 [_, _, _, 69, 69, 46 s_or_not0_saveexec_b32, 46]
            s_andn1_wrexec_b32 [_, _, _, 70, 70, 52 s_and_not0_wrexec_b32, 52]
            s_andn2_wrexec_b32 [_, _, _, 71, 71, 54 s_and_not1_wrexec_b32, 54]
        }
        Sop1 [B32] <- [], rate 1, [MESSAGE] {
            s_sendmsg_rtn_b32 [_, _, _, _, _, 76, 76]
        }
        Sop1 [B64] <- [], rate 1, [MESSAGE] {
            s_sendmsg_rtn_b64 [_, _, _, _, _, 77, 77]
        }
        Sop1 [F32] <- [F32], rate 1, [] {
            s_ceil_f32 [_, _, _, _, _, 96, 96] + SCALAR_FLOATS
            s_floor_f32 [_, _, _, _, _, 97, 97] + SCALAR_FLOATS
            s_trunc_f32 [_, _, _, _, _, 98, 98] + SCALAR_FLOATS
            s_rndne_f32 [_, _, _, _, _, 99, 99] + SCALAR_FLOATS
        }
        Sop1 [F16] <- [F16], rate 1, [] {
            s_ceil_f16 [_, _, _, _, _, 107, 107] + SCALAR_FLOATS
            s_floor_f16 [_, _, _, _, _, 108, 108] + SCALAR_FLOATS
            s_trunc_f16 [_, _, _, _, _, 109, 109] + SCALAR_FLOATS
            s_rndne_f16 [_, _, _, _, _, 110, 110] + SCALAR_FLOATS
        }
        Sop1 [F32] <- [B32], rate 1, [] {
            s_cvt_f32_i32 [_, _, _, _, _, 100, 100] + SCALAR_FLOATS
            s_cvt_f32_u32 [_, _, _, _, _, 101, 101] + SCALAR_FLOATS
            s_cvt_hi_f32_f16 [_, _, _, _, _, 106, 106] + SCALAR_FLOATS
        }
        Sop1 [B32] <- [F32], rate 1, [] {
            s_cvt_i32_f32 [_, _, _, _, _, 102, 102] + SCALAR_FLOATS
            s_cvt_u32_f32 [_, _, _, _, _, 103, 103] + SCALAR_FLOATS
        }
        Sop1 [F16] <- [F32], rate 1, [] {
            s_cvt_f16_f32 [_, _, _, _, _, 104, 104] + SCALAR_FLOATS
        }
        Sop1 [F32] <- [F16], rate 1, [] {
            s_cvt_f32_f16 [_, _, _, _, _, 105, 105] + SCALAR_FLOATS
        }
        Sop1 [] <- [B32], rate 1, [BARRIER] {
            s_barrier_signal [_, _, _, _, _, _, 78]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC] {
            s_add_u32 [0, 0, 0, 0, 0, 0, 0 s_add_co_u32]
            s_add_i32 [2, 2, 2, 2, 2, 2, 2 s_add_co_i32]
            s_min_i32 [6, 6, 6, 6, 6, 18, 18]
            s_min_u32 [7, 7, 7, 7, 7, 19, 19]
            s_max_i32 [8, 8, 8, 8, 8, 20, 20]
            s_max_u32 [9, 9, 9, 9, 9, 21, 21]
            s_and_b32 [12, 12, 12, 14, 14, 22, 22]
            s_or_b32 [14, 14, 14, 16, 16, 24, 24]
            s_xor_b32 [16, 16, 16, 18, 18, 26, 26]
            s_nand_b32 [22, 22, 22, 24, 24, 28, 28]
            s_nor_b32 [24, 24, 24, 26, 26, 30, 30]
            s_xnor_b32 [26, 26, 26, 28, 28, 32, 32]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [WRITES_SCC] {
            s_sub_u32 [1, 1, 1, 1, 1, 1, 1 s_sub_co_u32]
            s_sub_i32 [3, 3, 3, 3, 3, 3, 3 s_sub_co_i32]
            s_andn2_b32 [18, 18, 18, 20, 20, 34 s_and_not1_b32, 34]
            s_orn2_b32 [20, 20, 20, 22, 22, 36 s_or_not1_b32, 36]
            s_lshl_b32 [28, 28, 28, 30, 30, 8, 8]
            s_lshr_b32 [30, 30, 30, 32, 32, 10, 10]
            s_ashr_i32 [32, 32, 32, 34, 34, 12, 12]
            s_bfe_u32 [37, 37, 37, 39, 39, 38, 38]
            s_bfe_i32 [38, 38, 38, 40, 40, 39, 39]
            s_absdiff_i32 [42, 42, 42, 44, 44, 6, 6]
            s_lshl1_add_u32 [46, 46, 46, 46, 46, 14, 14]
            s_lshl2_add_u32 [47, 47, 47, 47, 47, 15, 15]
            s_lshl3_add_u32 [48, 48, 48, 48, 48, 16, 16]
            s_lshl4_add_u32 [49, 49, 49, 49, 49, 17, 17]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC, READS_SCC] {
            s_addc_u32 [4, 4, 4, 4, 4, 4, 4 s_add_co_ci_u32]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [WRITES_SCC, READS_SCC] {
            s_subb_u32 [5, 5, 5, 5, 5, 5, 5 s_sub_co_ci_u32]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [READS_SCC] {
            s_cselect_b32 [10, 10, 10, 10, 10, 48, 48]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [READS_SCC] {
            s_cselect_b64 [11, 11, 11, 11, 11, 49, 49]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [COMMUTES, WRITES_SCC] {
            s_and_b64 [13, 13, 13, 15, 15, 23, 23]
            s_or_b64 [15, 15, 15, 17, 17, 25, 25]
            s_xor_b64 [17, 17, 17, 19, 19, 27, 27]
            s_nand_b64 [23, 23, 23, 25, 25, 29, 29]
            s_nor_b64 [25, 25, 25, 27, 27, 31, 31]
            s_xnor_b64 [27, 27, 27, 29, 29, 33, 33]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [WRITES_SCC] {
            s_andn2_b64 [19, 19, 19, 21, 21, 35 s_and_not1_b64, 35]
            s_orn2_b64 [21, 21, 21, 23, 23, 37 s_or_not1_b64, 37]
        }
        Sop2 [B64] <- [B64, B32], rate 1, [WRITES_SCC] {
            s_lshl_b64 [29, 29, 29, 31, 31, 9, 9]
            s_lshr_b64 [31, 31, 31, 33, 33, 11, 11]
            s_ashr_i64 [33, 33, 33, 35, 35, 13, 13]
            s_bfe_u64 [39, 39, 39, 41, 41, 40, 40]
            s_bfe_i64 [40, 40, 40, 42, 42, 41, 41]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [] {
            s_bfm_b32 [34, 34, 34, 36, 36, 42, 42]
            s_pack_ll_b32_b16 [50, 50, 50, 50, 50, 50, 50]
            s_pack_lh_b32_b16 [51, 51, 51, 51, 51, 51, 51]
            s_pack_hh_b32_b16 [52, 52, 52, 52, 52, 52, 52]
            s_pack_hl_b32_b16 [_, _, _, _, _, 53, 53]
        }
        Sop2 [B64] <- [B32, B32], rate 1, [] {
            s_bfm_b64 [35, 35, 35, 37, 37, 43, 43]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES] {
            s_mul_i32 [36, 36, 36, 38, 38, 44, 44]
            s_mul_hi_u32 [44, 44, 44, 53, 53, 45, 45]
            s_mul_hi_i32 [45, 45, 45, 54, 54, 46, 46]
        }
        Sop2 [F32] <- [F32, F32], rate 1, [COMMUTES] {
            s_add_f32 [_, _, _, _, _, 64, 64] + SCALAR_FLOATS
            s_mul_f32 [_, _, _, _, _, 68, 68] + SCALAR_FLOATS
            s_min_f32 [_, _, _, _, _, 66, 66 s_min_num_f32] + SCALAR_FLOATS
            s_max_f32 [_, _, _, _, _, 67, 67 s_max_num_f32] + SCALAR_FLOATS
            s_minimum_f32 [_, _, _, _, _, _, 79]
            s_maximum_f32 [_, _, _, _, _, _, 80]
        }
        Sop2 [F32] <- [F32, F32], rate 1, [] {
            s_sub_f32 [_, _, _, _, _, 65, 65] + SCALAR_FLOATS
        }
        Sop2 [F16] <- [F16, F16], rate 1, [COMMUTES] {
            s_add_f16 [_, _, _, _, _, 73, 73] + SCALAR_FLOATS
            s_mul_f16 [_, _, _, _, _, 77, 77] + SCALAR_FLOATS
            s_min_f16 [_, _, _, _, _, 75, 75 s_min_num_f16] + SCALAR_FLOATS
            s_max_f16 [_, _, _, _, _, 76, 76 s_max_num_f16] + SCALAR_FLOATS
            s_minimum_f16 [_, _, _, _, _, _, 81]
            s_maximum_f16 [_, _, _, _, _, _, 82]
        }
        Sop2 [F16] <- [F16, F16], rate 1, [] {
            s_sub_f16 [_, _, _, _, _, 74, 74] + SCALAR_FLOATS
        }
        Sop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, ACCUMULATES] {
            s_fmac_f32 [_, _, _, _, _, 71, 71] + SCALAR_FLOATS
        }
        Sop2 [F16] <- [F16, F16, F16], rate 1, [COMMUTES, ACCUMULATES] {
            s_fmac_f16 [_, _, _, _, _, 78, 78] + SCALAR_FLOATS
        }
        Sop2 [F32] <- [F32, F32, F32], rate 1, [COMMUTES, LITERAL_ADDEND] {
            s_fmaak_f32 [_, _, _, _, _, 69, 69] + SCALAR_FLOATS
        }
        Sop2 [F32] <- [F32, F32, F32], rate 1, [LITERAL_FACTOR] {
            s_fmamk_f32 [_, _, _, _, _, 70, 70] + SCALAR_FLOATS
        }
        Sop2 [PackedF16] <- [F32, F32], rate 1, [] {
            s_cvt_pk_rtz_f16_f32 [_, _, _, _, _, 72, 72] + SCALAR_FLOATS
        }
        Sop2 [B64] <- [B64, B64], rate 1, [COMMUTES] {
            s_add_nc_u64 [_, _, _, _, _, _, 83]
            s_mul_u64 [_, _, _, _, _, _, 85]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [] {
            s_sub_nc_u64 [_, _, _, _, _, _, 84]
        }
        Sopc [] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC] {
            s_cmp_eq_i32 [0, 0, 0, 0, 0, 0, 0]
            s_cmp_lg_i32 [1, 1, 1, 1, 1, 1, 1]
            s_cmp_eq_u32 [6, 6, 6, 6, 6, 6, 6]
            s_cmp_lg_u32 [7, 7, 7, 7, 7, 7, 7]
        }
        Sopc [] <- [B32, B32], rate 1, [WRITES_SCC] {
            s_cmp_gt_i32 [2, 2, 2, 2, 2, 2, 2] => s_cmp_lt_i32
            s_cmp_ge_i32 [3, 3, 3, 3, 3, 3, 3] => s_cmp_le_i32
            s_cmp_lt_i32 [4, 4, 4, 4, 4, 4, 4] => s_cmp_gt_i32
            s_cmp_le_i32 [5, 5, 5, 5, 5, 5, 5] => s_cmp_ge_i32
            s_cmp_gt_u32 [8, 8, 8, 8, 8, 8, 8] => s_cmp_lt_u32
            s_cmp_ge_u32 [9, 9, 9, 9, 9, 9, 9] => s_cmp_le_u32
            s_cmp_lt_u32 [10, 10, 10, 10, 10, 10, 10] => s_cmp_gt_u32
            s_cmp_le_u32 [11, 11, 11, 11, 11, 11, 11] => s_cmp_ge_u32
            s_bitcmp0_b32 [12, 12, 12, 12, 12, 12, 12]
            s_bitcmp1_b32 [13, 13, 13, 13, 13, 13, 13]
        }
        Sopc [] <- [B64, B32], rate 1, [WRITES_SCC] {
            s_bitcmp0_b64 [14, 14, 14, 14, 14, 14, 14]
            s_bitcmp1_b64 [15, 15, 15, 15, 15, 15, 15]
        }
        Sopc [] <- [B64, B64], rate 1, [COMMUTES, WRITES_SCC] {
            s_cmp_eq_u64 [18, 18, 18, 18, 18, 16, 16]
            s_cmp_lg_u64 [19, 19, 19, 19, 19, 17, 17]
        }
        Sopc [] <- [F32, F32], rate 1, [COMMUTES, WRITES_SCC] {
            s_cmp_eq_f32 [_, _, _, _, _, 66, 66] + SCALAR_FLOATS
            s_cmp_lg_f32 [_, _, _, _, _, 69, 69] + SCALAR_FLOATS
            s_cmp_o_f32 [_, _, _, _, _, 71, 71] + SCALAR_FLOATS
            s_cmp_u_f32 [_, _, _, _, _, 72, 72] + SCALAR_FLOATS
            s_cmp_nlg_f32 [_, _, _, _, _, 74, 74] + SCALAR_FLOATS
            s_cmp_neq_f32 [_, _, _, _, _, 77, 77] + SCALAR_FLOATS
        }
        Sopc [] <- [F32, F32], rate 1, [WRITES_SCC] {
            s_cmp_lt_f32 [_, _, _, _, _, 65, 65] + SCALAR_FLOATS => s_cmp_gt_f32
            s_cmp_le_f32 [_, _, _, _, _, 67, 67] + SCALAR_FLOATS => s_cmp_ge_f32
            s_cmp_gt_f32 [_, _, _, _, _, 68, 68] + SCALAR_FLOATS => s_cmp_lt_f32
            s_cmp_ge_f32 [_, _, _, _, _, 70, 70] + SCALAR_FLOATS => s_cmp_le_f32
            s_cmp_nge_f32 [_, _, _, _, _, 73, 73] + SCALAR_FLOATS => s_cmp_nle_f32
            s_cmp_ngt_f32 [_, _, _, _, _, 75, 75] + SCALAR_FLOATS => s_cmp_nlt_f32
            s_cmp_nle_f32 [_, _, _, _, _, 76, 76] + SCALAR_FLOATS => s_cmp_nge_f32
            s_cmp_nlt_f32 [_, _, _, _, _, 78, 78] + SCALAR_FLOATS => s_cmp_ngt_f32
        }
        Sopc [] <- [F16, F16], rate 1, [COMMUTES, WRITES_SCC] {
            s_cmp_eq_f16 [_, _, _, _, _, 82, 82] + SCALAR_FLOATS
            s_cmp_lg_f16 [_, _, _, _, _, 85, 85] + SCALAR_FLOATS
            s_cmp_o_f16 [_, _, _, _, _, 87, 87] + SCALAR_FLOATS
            s_cmp_u_f16 [_, _, _, _, _, 88, 88] + SCALAR_FLOATS
            s_cmp_nlg_f16 [_, _, _, _, _, 90, 90] + SCALAR_FLOATS
            s_cmp_neq_f16 [_, _, _, _, _, 93, 93] + SCALAR_FLOATS
        }
        Sopc [] <- [F16, F16], rate 1, [WRITES_SCC] {
            s_cmp_lt_f16 [_, _, _, _, _, 81, 81] + SCALAR_FLOATS => s_cmp_gt_f16
            s_cmp_le_f16 [_, _, _, _, _, 83, 83] + SCALAR_FLOATS => s_cmp_ge_f16
            s_cmp_gt_f16 [_, _, _, _, _, 84, 84] + SCALAR_FLOATS => s_cmp_lt_f16
            s_cmp_ge_f16 [_, _, _, _, _, 86, 86] + SCALAR_FLOATS => s_cmp_le_f16
            s_cmp_nge_f16 [_, _, _, _, _, 89, 89] + SCALAR_FLOATS => s_cmp_nle_f16
            s_cmp_ngt_f16 [_, _, _, _, _, 91, 91] + SCALAR_FLOATS => s_cmp_nlt_f16
            s_cmp_nle_f16 [_, _, _, _, _, 92, 92] + SCALAR_FLOATS => s_cmp_nge_f16
            s_cmp_nlt_f16 [_, _, _, _, _, 94, 94] + SCALAR_FLOATS => s_cmp_ngt_f16
        }
        Sopc [] <- [B32], rate 1, [READS_M0] {
            s_set_gpr_idx_on [17, 17, 17, _, _, _, _]
        }
        Sopk [B32] <- [], rate 1, [SIGNED_IMMEDIATE] {
            s_movk_i32 [0, 0, 0, 0, 0, 0, 0]
        }
        Sopk [B32] <- [], rate 1, [SIGNED_IMMEDIATE, READS_SCC, READS_DST] {
            s_cmovk_i32 [1, 1, 1, 2, 2, 2, 2]
        }
        Sopk [] <- [B32], rate 1, [WRITES_SCC, SIGNED_IMMEDIATE] {
            s_cmpk_eq_i32 [2, 2, 2, 3, 3, 3, _]
            s_cmpk_lg_i32 [3, 3, 3, 4, 4, 4, _]
            s_cmpk_gt_i32 [4, 4, 4, 5, 5, 5, _]
            s_cmpk_ge_i32 [5, 5, 5, 6, 6, 6, _]
            s_cmpk_lt_i32 [6, 6, 6, 7, 7, 7, _]
            s_cmpk_le_i32 [7, 7, 7, 8, 8, 8, _]
        }
        Sopk [] <- [B32], rate 1, [WRITES_SCC] {
            s_cmpk_eq_u32 [8, 8, 8, 9, 9, 9, _]
            s_cmpk_lg_u32 [9, 9, 9, 10, 10, 10, _]
            s_cmpk_gt_u32 [10, 10, 10, 11, 11, 11, _]
            s_cmpk_ge_u32 [11, 11, 11, 12, 12, 12, _]
            s_cmpk_lt_u32 [12, 12, 12, 13, 13, 13, _]
            s_cmpk_le_u32 [13, 13, 13, 14, 14, 14, _]
        }
        Sopk [B32] <- [B32], rate 1, [WRITES_SCC, SIGNED_IMMEDIATE] {
            s_addk_i32 [14, 14, 14, 15, 15, 15, 15 s_addk_co_i32]
        }
        Sopk [B32] <- [B32], rate 1, [SIGNED_IMMEDIATE] {
            s_mulk_i32 [15, 15, 15, 16, 16, 16, 16]
        }
        Sopk [B32] <- [], rate 1, [] {
            s_getreg_b32 [17, 17, 17, 18, 18, 17, 17]
        }
        Sopk [] <- [B32], rate 1, [] {
            s_setreg_b32 [18, 18, 18, 19, 19, 18, 18]
            s_setreg_imm32_b32 [20, 20, 20, 21, 21, 19, 19]
            s_waitcnt_vscnt [_, _, _, 23, 23, 24, _]
            s_waitcnt_vmcnt [_, _, _, 24, 24, 25, _]
            s_waitcnt_expcnt [_, _, _, 25, 25, 26, _]
            s_waitcnt_lgkmcnt [_, _, _, 26, 26, 27, _]
        }
        Sopp [] <- [], rate 1, [] {
            s_nop [0, 0, 0, 0, 0, 0, 0]
            s_waitcnt [12, 12, 12, 12, 12, 9, 9]
            s_sethalt [13, 13, 13, 13, 13, 2, 2]
            s_sleep [14, 14, 14, 14, 14, 3, 3]
            s_setprio [15, 15, 15, 15, 15, 53, 53]
            s_trap [18, 18, 18, 18, 18, 16, 16]
            s_incperflevel [20, 20, 20, 20, 20, 56, 56]
            s_decperflevel [21, 21, 21, 21, 21, 57, 57]
            s_inst_prefetch [_, _, _, 32, 32, 4 s_set_inst_prefetch_distance, _]
            s_clause [_, _, _, 33, 33, 5, 5]
            s_waitcnt_depctr [_, _, _, 35, 35, 8, 8 s_wait_alu]
            s_round_mode [_, _, _, 36, 36, 17, 17]
            s_denorm_mode [_, _, _, 37, 37, 18, 18]
            s_ttracedata_imm [_, _, _, 40, 40, 59, 59]
            s_delay_alu [_, _, _, _, _, 7, 7]
            s_wait_loadcnt [_, _, _, _, _, _, 64]
            s_wait_storecnt [_, _, _, _, _, _, 65]
            s_wait_samplecnt [_, _, _, _, _, _, 66]
            s_wait_bvhcnt [_, _, _, _, _, _, 67]
            s_wait_expcnt [_, _, _, _, _, _, 68]
            s_wait_dscnt [_, _, _, _, _, _, 70]
            s_wait_kmcnt [_, _, _, _, _, _, 71]
            s_wait_loadcnt_dscnt [_, _, _, _, _, _, 72]
            s_wait_storecnt_dscnt [_, _, _, _, _, _, 73]
        }
        Sopp [] <- [], rate 1, [NO_IMMEDIATE] {
            s_endpgm [1, 1, 1, 1, 1, 48, 48]
            s_icache_inv [19, 19, 19, 19, 19, 60, 60]
            s_code_end [_, _, _, 31, 31, 31, 31]
            s_set_gpr_idx_off [28, 28, 28, _, _, _, _]
            s_wait_idle [_, _, _, 34, 34, 10, 10]
        }
        Sopp [] <- [], rate 1, [BARRIER, NO_IMMEDIATE] {
            s_barrier [10, 10, 10, 10, 10, 61, _]
        }
        Sopp [] <- [], rate 1, [BRANCH] {
            s_branch [2, 2, 2, 2, 2, 32, 32]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_SCC] {
            s_cbranch_scc0 [4, 4, 4, 4, 4, 33, 33]
            s_cbranch_scc1 [5, 5, 5, 5, 5, 34, 34]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_VCC] {
            s_cbranch_vccz [6, 6, 6, 6, 6, 35, 35]
            s_cbranch_vccnz [7, 7, 7, 7, 7, 36, 36]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_EXEC] {
            s_cbranch_execz [8, 8, 8, 8, 8, 37, 37]
            s_cbranch_execnz [9, 9, 9, 9, 9, 38, 38]
        }
        Sopp [] <- [], rate 1, [READS_M0, MESSAGE] {
            s_sendmsg [16, 16, 16, 16, 16, 54, 54]
            s_sendmsghalt [17, 17, 17, 17, 17, 55, 55]
        }
        Sopp [] <- [], rate 1, [READS_M0, NO_IMMEDIATE] {
            s_ttracedata [22, 22, 22, 22, 22, 58, 58]
        }
        Sopp [] <- [], rate 1, [BARRIER, SIGNED_IMMEDIATE] {
            s_barrier_wait [_, _, _, _, _, _, 20]
        }
        Smem [B32] <- [B64, B32], rate 1, [LOAD] {
            s_load_dword [0, 0, 0, 0, 0, 0 s_load_b32, 0]
            s_load_i8 [_, _, _, _, _, _, 8]
            s_load_u8 [_, _, _, _, _, _, 9]
            s_load_i16 [_, _, _, _, _, _, 10]
            s_load_u16 [_, _, _, _, _, _, 11]
        }
        Smem [B64] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx2 [1, 1, 1, 1, 1, 1 s_load_b64, 1]
        }
        Smem [B128] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx4 [2, 2, 2, 2, 2, 2 s_load_b128, 2]
        }
        Smem [B256] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx8 [3, 3, 3, 3, 3, 3 s_load_b256, 3]
        }
        Smem [B512] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx16 [4, 4, 4, 4, 4, 4 s_load_b512, 4]
        }
        Smem [B32] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dword [8, 8, 8, 8, 8, 8 s_buffer_load_b32, 16]
            s_buffer_load_i8 [_, _, _, _, _, _, 24]
            s_buffer_load_u8 [_, _, _, _, _, _, 25]
            s_buffer_load_i16 [_, _, _, _, _, _, 26]
            s_buffer_load_u16 [_, _, _, _, _, _, 27]
        }
        Smem [B64] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx2 [9, 9, 9, 9, 9, 9 s_buffer_load_b64, 17]
        }
        Smem [B128] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx4 [10, 10, 10, 10, 10, 10 s_buffer_load_b128, 18]
        }
        Smem [B256] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx8 [11, 11, 11, 11, 11, 11 s_buffer_load_b256, 19]
        }
        Smem [B512] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx16 [12, 12, 12, 12, 12, 12 s_buffer_load_b512, 20]
        }
        Smem [] <- [], rate 1, [] {
            s_gl1_inv [_, _, _, 31, 31, 32, _]
            s_dcache_inv [32, 32, 32, 32, 32, 33, 33]
            s_dcache_wb [33, 33, 33, 33, _, _, _]
            s_dcache_inv_vol [34, 34, 34, _, _, _, _]
            s_dcache_wb_vol [35, 35, 35, _, _, _, _]
        }
        Smem [B64] <- [], rate 1, [] {
            s_memtime [36, 36, 36, 36, 36, _, _]
            s_memrealtime [37, 37, 37, 37, 37, _, _]
        }
        Smem [B32] <- [], rate 1, [] {
            s_get_waveid_in_workgroup [_, _, _, 42, _, _, _]
        }
        Smem [B96] <- [B64, B32], rate 1, [LOAD] {
            s_load_b96 [_, _, _, _, _, _, 5]
        }
        Smem [B96] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_b96 [_, _, _, _, _, _, 21]
        }
    } };
}
pub(super) use scalar_rows;
