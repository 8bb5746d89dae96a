//! Scalar arithmetic, program control and scalar memory.

macro_rules! scalar_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Pseudo [] <- [], rate 1, [] {
            wait_for [_, _, _]
        }
        Pseudo [B64] <- [], rate 1, [WRITES_SCC] {
            load_address [_, _, _]
        }
        Sop1 [B32] <- [B32], rate 1, [] {
            s_mov_b32 [3, 3, 0]
            s_brev_b32 [11, 11, 4]
            s_ff0_i32_b32 [17, 17, _]
            s_ff1_i32_b32 [19, 19, 8 s_ctz_i32_b32]
            s_flbit_i32_b32 [21, 21, 10 s_clz_i32_u32]
            s_flbit_i32 [23, 23, 12 s_cls_i32]
            s_sext_i32_i8 [25, 25, 14]
            s_sext_i32_i16 [26, 26, 15]
        }
        Sop1 [B64] <- [B64], rate 1, [] {
            s_mov_b64 [4, 4, 1]
            s_brev_b64 [12, 12, 5]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_SCC, READS_DST] {
            s_cmov_b32 [5, 5, 2]
        }
        Sop1 [B64] <- [B64], rate 1, [READS_SCC, READS_DST] {
            s_cmov_b64 [6, 6, 3]
        }
        Sop1 [B32] <- [B32], rate 1, [WRITES_SCC] {
            s_not_b32 [7, 7, 30]
            s_wqm_b32 [9, 9, 28]
            s_bcnt0_i32_b32 [13, 13, 22]
            s_bcnt1_i32_b32 [15, 15, 24]
            s_quadmask_b32 [44, 44, 26]
            s_abs_i32 [52, 52, 21]
        }
        Sop1 [B64] <- [B64], rate 1, [WRITES_SCC] {
            s_not_b64 [8, 8, 31]
            s_wqm_b64 [10, 10, 29]
            s_quadmask_b64 [45, 45, 27]
        }
        Sop1 [B32] <- [B64], rate 1, [WRITES_SCC] {
            s_bcnt0_i32_b64 [14, 14, 23]
            s_bcnt1_i32_b64 [16, 16, 25]
        }
        Sop1 [B32] <- [B64], rate 1, [] {
            s_ff0_i32_b64 [18, 18, _]
            s_ff1_i32_b64 [20, 20, 9 s_ctz_i32_b64]
            s_flbit_i32_b64 [22, 22, 11 s_clz_i32_u64]
            s_flbit_i32_i64 [24, 24, 13 s_cls_i32_i64]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_DST] {
            s_bitset0_b32 [27, 27, 16]
            s_bitset1_b32 [29, 29, 18]
        }
        Sop1 [B64] <- [B32], rate 1, [READS_DST] {
            s_bitset0_b64 [28, 28, 17]
            s_bitset1_b64 [30, 30, 19]
        }
        Sop1 [B64] <- [], rate 1, [] {
            s_getpc_b64 [31, 31, 71]
        }
        Sop1 [] <- [B64], rate 1, [BRANCH] {
            s_setpc_b64 [32, 32, 72]
        }
        Sop1 [B64] <- [B64], rate 1, [BRANCH] {
            s_swappc_b64 [33, 33, 73]
        }
        Sop1 [B64] <- [B64], rate 1, [WRITES_SCC, WRITES_EXEC, READS_EXEC] {
            s_and_saveexec_b64 [36, 36, 33]
            s_or_saveexec_b64 [37, 37, 35]
            s_xor_saveexec_b64 [38, 38, 37]
            s_andn2_saveexec_b64 [39, 39, 49 s_and_not1_saveexec_b64]
            s_orn2_saveexec_b64 [40, 40, 51 s_or_not1_saveexec_b64]
            s_nand_saveexec_b64 [41, 41, 39]
            s_nor_saveexec_b64 [42, 42, 41]
            s_xnor_saveexec_b64 [43, 43, 43]
            s_andn1_saveexec_b64 [55, 55, 45 s_and_not0_saveexec_b64]
            s_orn1_saveexec_b64 [56, 56, 47 s_or_not0_saveexec_b64]
            s_andn1_wrexec_b64 [57, 57, 53 s_and_not0_wrexec_b64]
            s_andn2_wrexec_b64 [58, 58, 55 s_and_not1_wrexec_b64]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_M0] {
            s_movrels_b32 [46, 46, 64]
            s_movreld_b32 [48, 48, 66]
        }
        Sop1 [B64] <- [B64], rate 1, [READS_M0] {
            s_movrels_b64 [47, 47, 65]
            s_movreld_b64 [49, 49, 67]
        }
        Sop1 [B64] <- [B32], rate 1, [] {
            s_bitreplicate_b64_b32 [59, 59, 20]
        }
        Sop1 [B32] <- [B32], rate 1, [WRITES_SCC, WRITES_EXEC, READS_EXEC] {
            s_and_saveexec_b32 [60, 60, 32]
            s_or_saveexec_b32 [61, 61, 34]
            s_xor_saveexec_b32 [62, 62, 36]
            s_andn2_saveexec_b32 [63, 63, 48 s_and_not1_saveexec_b32]
            s_orn2_saveexec_b32 [64, 64, 50 s_or_not1_saveexec_b32]
            s_nand_saveexec_b32 [65, 65, 38]
            s_nor_saveexec_b32 [66, 66, 40]
            s_xnor_saveexec_b32 [67, 67, 42]
            s_andn1_saveexec_b32 [68, 68, 44 s_and_not0_saveexec_b32]
            s_orn1_saveexec_b32 [69, 69, 46 s_or_not0_saveexec_b32]
            s_andn1_wrexec_b32 [70, 70, 52 s_and_not0_wrexec_b32]
            s_andn2_wrexec_b32 [71, 71, 54 s_and_not1_wrexec_b32]
        }
        Sop1 [B32] <- [], rate 1, [MESSAGE] {
            s_sendmsg_rtn_b32 [_, _, 76]
        }
        Sop1 [B64] <- [], rate 1, [MESSAGE] {
            s_sendmsg_rtn_b64 [_, _, 77]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC] {
            s_add_u32 [0, 0, 0]
            s_add_i32 [2, 2, 2]
            s_min_i32 [6, 6, 18]
            s_min_u32 [7, 7, 19]
            s_max_i32 [8, 8, 20]
            s_max_u32 [9, 9, 21]
            s_and_b32 [14, 14, 22]
            s_or_b32 [16, 16, 24]
            s_xor_b32 [18, 18, 26]
            s_nand_b32 [24, 24, 28]
            s_nor_b32 [26, 26, 30]
            s_xnor_b32 [28, 28, 32]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [WRITES_SCC] {
            s_sub_u32 [1, 1, 1]
            s_sub_i32 [3, 3, 3]
            s_andn2_b32 [20, 20, 34 s_and_not1_b32]
            s_orn2_b32 [22, 22, 36 s_or_not1_b32]
            s_lshl_b32 [30, 30, 8]
            s_lshr_b32 [32, 32, 10]
            s_ashr_i32 [34, 34, 12]
            s_bfe_u32 [39, 39, 38]
            s_bfe_i32 [40, 40, 39]
            s_absdiff_i32 [44, 44, 6]
            s_lshl1_add_u32 [46, 46, 14]
            s_lshl2_add_u32 [47, 47, 15]
            s_lshl3_add_u32 [48, 48, 16]
            s_lshl4_add_u32 [49, 49, 17]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC, READS_SCC] {
            s_addc_u32 [4, 4, 4]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [WRITES_SCC, READS_SCC] {
            s_subb_u32 [5, 5, 5]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [READS_SCC] {
            s_cselect_b32 [10, 10, 48]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [READS_SCC] {
            s_cselect_b64 [11, 11, 49]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [COMMUTES, WRITES_SCC] {
            s_and_b64 [15, 15, 23]
            s_or_b64 [17, 17, 25]
            s_xor_b64 [19, 19, 27]
            s_nand_b64 [25, 25, 29]
            s_nor_b64 [27, 27, 31]
            s_xnor_b64 [29, 29, 33]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [WRITES_SCC] {
            s_andn2_b64 [21, 21, 35 s_and_not1_b64]
            s_orn2_b64 [23, 23, 37 s_or_not1_b64]
        }
        Sop2 [B64] <- [B64, B32], rate 1, [WRITES_SCC] {
            s_lshl_b64 [31, 31, 9]
            s_lshr_b64 [33, 33, 11]
            s_ashr_i64 [35, 35, 13]
            s_bfe_u64 [41, 41, 40]
            s_bfe_i64 [42, 42, 41]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [] {
            s_bfm_b32 [36, 36, 42]
            s_pack_ll_b32_b16 [50, 50, 50]
            s_pack_lh_b32_b16 [51, 51, 51]
            s_pack_hh_b32_b16 [52, 52, 52]
            s_pack_hl_b32_b16 [_, _, 53]
        }
        Sop2 [B64] <- [B32, B32], rate 1, [] {
            s_bfm_b64 [37, 37, 43]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES] {
            s_mul_i32 [38, 38, 44]
            s_mul_hi_u32 [53, 53, 45]
            s_mul_hi_i32 [54, 54, 46]
        }
        Sopc [] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC] {
            s_cmp_eq_i32 [0, 0, 0]
            s_cmp_lg_i32 [1, 1, 1]
            s_cmp_eq_u32 [6, 6, 6]
            s_cmp_lg_u32 [7, 7, 7]
        }
        Sopc [] <- [B32, B32], rate 1, [WRITES_SCC] {
            s_cmp_gt_i32 [2, 2, 2] => s_cmp_lt_i32
            s_cmp_ge_i32 [3, 3, 3] => s_cmp_le_i32
            s_cmp_lt_i32 [4, 4, 4] => s_cmp_gt_i32
            s_cmp_le_i32 [5, 5, 5] => s_cmp_ge_i32
            s_cmp_gt_u32 [8, 8, 8] => s_cmp_lt_u32
            s_cmp_ge_u32 [9, 9, 9] => s_cmp_le_u32
            s_cmp_lt_u32 [10, 10, 10] => s_cmp_gt_u32
            s_cmp_le_u32 [11, 11, 11] => s_cmp_ge_u32
            s_bitcmp0_b32 [12, 12, 12]
            s_bitcmp1_b32 [13, 13, 13]
        }
        Sopc [] <- [B64, B32], rate 1, [WRITES_SCC] {
            s_bitcmp0_b64 [14, 14, 14]
            s_bitcmp1_b64 [15, 15, 15]
        }
        Sopc [] <- [B64, B64], rate 1, [COMMUTES, WRITES_SCC] {
            s_cmp_eq_u64 [18, 18, 16]
            s_cmp_lg_u64 [19, 19, 17]
        }
        Sopk [B32] <- [], rate 1, [SIGNED_IMMEDIATE] {
            s_movk_i32 [0, 0, 0]
        }
        Sopk [B32] <- [], rate 1, [SIGNED_IMMEDIATE, READS_SCC, READS_DST] {
            s_cmovk_i32 [2, 2, 2]
        }
        Sopk [] <- [B32], rate 1, [WRITES_SCC, SIGNED_IMMEDIATE] {
            s_cmpk_eq_i32 [3, 3, 3]
            s_cmpk_lg_i32 [4, 4, 4]
            s_cmpk_gt_i32 [5, 5, 5]
            s_cmpk_ge_i32 [6, 6, 6]
            s_cmpk_lt_i32 [7, 7, 7]
            s_cmpk_le_i32 [8, 8, 8]
        }
        Sopk [] <- [B32], rate 1, [WRITES_SCC] {
            s_cmpk_eq_u32 [9, 9, 9]
            s_cmpk_lg_u32 [10, 10, 10]
            s_cmpk_gt_u32 [11, 11, 11]
            s_cmpk_ge_u32 [12, 12, 12]
            s_cmpk_lt_u32 [13, 13, 13]
            s_cmpk_le_u32 [14, 14, 14]
        }
        Sopk [B32] <- [B32], rate 1, [WRITES_SCC, SIGNED_IMMEDIATE] {
            s_addk_i32 [15, 15, 15]
        }
        Sopk [B32] <- [B32], rate 1, [SIGNED_IMMEDIATE] {
            s_mulk_i32 [16, 16, 16]
        }
        Sopk [B32] <- [], rate 1, [] {
            s_getreg_b32 [18, 18, 17]
        }
        Sopk [] <- [B32], rate 1, [] {
            s_setreg_b32 [19, 19, 18]
            s_setreg_imm32_b32 [21, 21, 19]
            s_waitcnt_vscnt [23, 23, 24]
            s_waitcnt_vmcnt [24, 24, 25]
            s_waitcnt_expcnt [25, 25, 26]
            s_waitcnt_lgkmcnt [26, 26, 27]
        }
        Sopp [] <- [], rate 1, [] {
            s_nop [0, 0, 0]
            s_waitcnt [12, 12, 9]
            s_sethalt [13, 13, 2]
            s_sleep [14, 14, 3]
            s_setprio [15, 15, 53]
            s_trap [18, 18, 16]
            s_incperflevel [20, 20, 56]
            s_decperflevel [21, 21, 57]
            s_inst_prefetch [32, 32, 4 s_set_inst_prefetch_distance]
            s_clause [33, 33, 5]
            s_waitcnt_depctr [35, 35, 8]
            s_round_mode [36, 36, 17]
            s_denorm_mode [37, 37, 18]
            s_ttracedata_imm [40, 40, 59]
            s_delay_alu [_, _, 7]
        }
        Sopp [] <- [], rate 1, [NO_IMMEDIATE] {
            s_endpgm [1, 1, 48]
            s_barrier [10, 10, 61]
            s_icache_inv [19, 19, 60]
            s_code_end [31, 31, 31]
        }
        Sopp [] <- [], rate 1, [BRANCH] {
            s_branch [2, 2, 32]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_SCC] {
            s_cbranch_scc0 [4, 4, 33]
            s_cbranch_scc1 [5, 5, 34]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_VCC] {
            s_cbranch_vccz [6, 6, 35]
            s_cbranch_vccnz [7, 7, 36]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_EXEC] {
            s_cbranch_execz [8, 8, 37]
            s_cbranch_execnz [9, 9, 38]
        }
        Sopp [] <- [], rate 1, [READS_M0, MESSAGE] {
            s_sendmsg [16, 16, 54]
            s_sendmsghalt [17, 17, 55]
        }
        Sopp [] <- [], rate 1, [READS_M0, NO_IMMEDIATE] {
            s_ttracedata [22, 22, 58]
        }
        Smem [B32] <- [B64, B32], rate 1, [LOAD] {
            s_load_dword [0, 0, 0 s_load_b32]
        }
        Smem [B64] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx2 [1, 1, 1 s_load_b64]
        }
        Smem [B128] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx4 [2, 2, 2 s_load_b128]
        }
        Smem [B256] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx8 [3, 3, 3 s_load_b256]
        }
        Smem [B512] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx16 [4, 4, 4 s_load_b512]
        }
        Smem [B32] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dword [8, 8, 8 s_buffer_load_b32]
        }
        Smem [B64] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx2 [9, 9, 9 s_buffer_load_b64]
        }
        Smem [B128] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx4 [10, 10, 10 s_buffer_load_b128]
        }
        Smem [B256] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx8 [11, 11, 11 s_buffer_load_b256]
        }
        Smem [B512] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx16 [12, 12, 12 s_buffer_load_b512]
        }
        Smem [] <- [], rate 1, [] {
            s_gl1_inv [31, 31, 32]
            s_dcache_inv [32, 32, 33]
        }
        Smem [B64] <- [], rate 1, [] {
            s_memtime [36, 36, _]
            s_memrealtime [37, 37, _]
        }
        Smem [B32] <- [], rate 1, [] {
            s_get_waveid_in_workgroup [42, _, _]
        }
    } };
}
pub(super) use scalar_rows;
