//! Scalar arithmetic, program control and scalar memory.

macro_rules! scalar_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Pseudo [] <- [], rate 1, [] {
            wait_for [_, _, _, _, _, _, _]
        }
        Pseudo [B64] <- [], rate 1, [WRITES_SCC] {
            load_address [_, _, _, _, _, _, _]
        }
        Sop1 [B32] <- [B32], rate 1, [] {
            s_mov_b32 [_, _, _, 3, 3, 0, _]
            s_brev_b32 [_, _, _, 11, 11, 4, _]
            s_ff0_i32_b32 [_, _, _, 17, 17, _, _]
            s_ff1_i32_b32 [_, _, _, 19, 19, 8 s_ctz_i32_b32, _]
            s_flbit_i32_b32 [_, _, _, 21, 21, 10 s_clz_i32_u32, _]
            s_flbit_i32 [_, _, _, 23, 23, 12 s_cls_i32, _]
            s_sext_i32_i8 [_, _, _, 25, 25, 14, _]
            s_sext_i32_i16 [_, _, _, 26, 26, 15, _]
        }
        Sop1 [B64] <- [B64], rate 1, [] {
            s_mov_b64 [_, _, _, 4, 4, 1, _]
            s_brev_b64 [_, _, _, 12, 12, 5, _]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_SCC, READS_DST] {
            s_cmov_b32 [_, _, _, 5, 5, 2, _]
        }
        Sop1 [B64] <- [B64], rate 1, [READS_SCC, READS_DST] {
            s_cmov_b64 [_, _, _, 6, 6, 3, _]
        }
        Sop1 [B32] <- [B32], rate 1, [WRITES_SCC] {
            s_not_b32 [_, _, _, 7, 7, 30, _]
            s_wqm_b32 [_, _, _, 9, 9, 28, _]
            s_bcnt0_i32_b32 [_, _, _, 13, 13, 22, _]
            s_bcnt1_i32_b32 [_, _, _, 15, 15, 24, _]
            s_quadmask_b32 [_, _, _, 44, 44, 26, _]
            s_abs_i32 [_, _, _, 52, 52, 21, _]
        }
        Sop1 [B64] <- [B64], rate 1, [WRITES_SCC] {
            s_not_b64 [_, _, _, 8, 8, 31, _]
            s_wqm_b64 [_, _, _, 10, 10, 29, _]
            s_quadmask_b64 [_, _, _, 45, 45, 27, _]
        }
        Sop1 [B32] <- [B64], rate 1, [WRITES_SCC] {
            s_bcnt0_i32_b64 [_, _, _, 14, 14, 23, _]
            s_bcnt1_i32_b64 [_, _, _, 16, 16, 25, _]
        }
        Sop1 [B32] <- [B64], rate 1, [] {
            s_ff0_i32_b64 [_, _, _, 18, 18, _, _]
            s_ff1_i32_b64 [_, _, _, 20, 20, 9 s_ctz_i32_b64, _]
            s_flbit_i32_b64 [_, _, _, 22, 22, 11 s_clz_i32_u64, _]
            s_flbit_i32_i64 [_, _, _, 24, 24, 13 s_cls_i32_i64, _]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_DST] {
            s_bitset0_b32 [_, _, _, 27, 27, 16, _]
            s_bitset1_b32 [_, _, _, 29, 29, 18, _]
        }
        Sop1 [B64] <- [B32], rate 1, [READS_DST] {
            s_bitset0_b64 [_, _, _, 28, 28, 17, _]
            s_bitset1_b64 [_, _, _, 30, 30, 19, _]
        }
        Sop1 [B64] <- [], rate 1, [] {
            s_getpc_b64 [_, _, _, 31, 31, 71, _]
        }
        Sop1 [] <- [B64], rate 1, [BRANCH] {
            s_setpc_b64 [_, _, _, 32, 32, 72, _]
        }
        Sop1 [B64] <- [B64], rate 1, [BRANCH] {
            s_swappc_b64 [_, _, _, 33, 33, 73, _]
        }
        Sop1 [B64] <- [B64], rate 1, [WRITES_SCC, WRITES_EXEC, READS_EXEC] {
            s_and_saveexec_b64 [_, _, _, 36, 36, 33, _]
            s_or_saveexec_b64 [_, _, _, 37, 37, 35, _]
            s_xor_saveexec_b64 [_, _, _, 38, 38, 37, _]
            s_andn2_saveexec_b64 [_, _, _, 39, 39, 49 s_and_not1_saveexec_b64, _]
            s_orn2_saveexec_b64 [_, _, _, 40, 40, 51 s_or_not1_saveexec_b64, _]
            s_nand_saveexec_b64 [_, _, _, 41, 41, 39, _]
            s_nor_saveexec_b64 [_, _, _, 42, 42, 41, _]
            s_xnor_saveexec_b64 [_, _, _, 43, 43, 43, _]
            s_andn1_saveexec_b64 [_, _, _, 55, 55, 45 s_and_not0_saveexec_b64, _]
            s_orn1_saveexec_b64 [_, _, _, 56, 56, 47 s_or_not0_saveexec_b64, _]
            s_andn1_wrexec_b64 [_, _, _, 57, 57, 53 s_and_not0_wrexec_b64, _]
            s_andn2_wrexec_b64 [_, _, _, 58, 58, 55 s_and_not1_wrexec_b64, _]
        }
        Sop1 [B32] <- [B32], rate 1, [READS_M0] {
            s_movrels_b32 [_, _, _, 46, 46, 64, _]
            s_movreld_b32 [_, _, _, 48, 48, 66, _]
        }
        Sop1 [B64] <- [B64], rate 1, [READS_M0] {
            s_movrels_b64 [_, _, _, 47, 47, 65, _]
            s_movreld_b64 [_, _, _, 49, 49, 67, _]
        }
        Sop1 [B64] <- [B32], rate 1, [] {
            s_bitreplicate_b64_b32 [_, _, _, 59, 59, 20, _]
        }
        Sop1 [B32] <- [B32], rate 1, [WRITES_SCC, WRITES_EXEC, READS_EXEC] {
            s_and_saveexec_b32 [_, _, _, 60, 60, 32, _]
            s_or_saveexec_b32 [_, _, _, 61, 61, 34, _]
            s_xor_saveexec_b32 [_, _, _, 62, 62, 36, _]
            s_andn2_saveexec_b32 [_, _, _, 63, 63, 48 s_and_not1_saveexec_b32, _]
            s_orn2_saveexec_b32 [_, _, _, 64, 64, 50 s_or_not1_saveexec_b32, _]
            s_nand_saveexec_b32 [_, _, _, 65, 65, 38, _]
            s_nor_saveexec_b32 [_, _, _, 66, 66, 40, _]
            s_xnor_saveexec_b32 [_, _, _, 67, 67, 42, _]
            s_andn1_saveexec_b32 [_, _, _, 68, 68, 44 s_and_not0_saveexec_b32, _]
            s_orn1_saveexec_b32 [_, _, _, 69, 69, 46 s_or_not0_saveexec_b32, _]
            s_andn1_wrexec_b32 [_, _, _, 70, 70, 52 s_and_not0_wrexec_b32, _]
            s_andn2_wrexec_b32 [_, _, _, 71, 71, 54 s_and_not1_wrexec_b32, _]
        }
        Sop1 [B32] <- [], rate 1, [MESSAGE] {
            s_sendmsg_rtn_b32 [_, _, _, _, _, 76, _]
        }
        Sop1 [B64] <- [], rate 1, [MESSAGE] {
            s_sendmsg_rtn_b64 [_, _, _, _, _, 77, _]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC] {
            s_add_u32 [_, _, _, 0, 0, 0, _]
            s_add_i32 [_, _, _, 2, 2, 2, _]
            s_min_i32 [_, _, _, 6, 6, 18, _]
            s_min_u32 [_, _, _, 7, 7, 19, _]
            s_max_i32 [_, _, _, 8, 8, 20, _]
            s_max_u32 [_, _, _, 9, 9, 21, _]
            s_and_b32 [_, _, _, 14, 14, 22, _]
            s_or_b32 [_, _, _, 16, 16, 24, _]
            s_xor_b32 [_, _, _, 18, 18, 26, _]
            s_nand_b32 [_, _, _, 24, 24, 28, _]
            s_nor_b32 [_, _, _, 26, 26, 30, _]
            s_xnor_b32 [_, _, _, 28, 28, 32, _]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [WRITES_SCC] {
            s_sub_u32 [_, _, _, 1, 1, 1, _]
            s_sub_i32 [_, _, _, 3, 3, 3, _]
            s_andn2_b32 [_, _, _, 20, 20, 34 s_and_not1_b32, _]
            s_orn2_b32 [_, _, _, 22, 22, 36 s_or_not1_b32, _]
            s_lshl_b32 [_, _, _, 30, 30, 8, _]
            s_lshr_b32 [_, _, _, 32, 32, 10, _]
            s_ashr_i32 [_, _, _, 34, 34, 12, _]
            s_bfe_u32 [_, _, _, 39, 39, 38, _]
            s_bfe_i32 [_, _, _, 40, 40, 39, _]
            s_absdiff_i32 [_, _, _, 44, 44, 6, _]
            s_lshl1_add_u32 [_, _, _, 46, 46, 14, _]
            s_lshl2_add_u32 [_, _, _, 47, 47, 15, _]
            s_lshl3_add_u32 [_, _, _, 48, 48, 16, _]
            s_lshl4_add_u32 [_, _, _, 49, 49, 17, _]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC, READS_SCC] {
            s_addc_u32 [_, _, _, 4, 4, 4, _]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [WRITES_SCC, READS_SCC] {
            s_subb_u32 [_, _, _, 5, 5, 5, _]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [READS_SCC] {
            s_cselect_b32 [_, _, _, 10, 10, 48, _]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [READS_SCC] {
            s_cselect_b64 [_, _, _, 11, 11, 49, _]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [COMMUTES, WRITES_SCC] {
            s_and_b64 [_, _, _, 15, 15, 23, _]
            s_or_b64 [_, _, _, 17, 17, 25, _]
            s_xor_b64 [_, _, _, 19, 19, 27, _]
            s_nand_b64 [_, _, _, 25, 25, 29, _]
            s_nor_b64 [_, _, _, 27, 27, 31, _]
            s_xnor_b64 [_, _, _, 29, 29, 33, _]
        }
        Sop2 [B64] <- [B64, B64], rate 1, [WRITES_SCC] {
            s_andn2_b64 [_, _, _, 21, 21, 35 s_and_not1_b64, _]
            s_orn2_b64 [_, _, _, 23, 23, 37 s_or_not1_b64, _]
        }
        Sop2 [B64] <- [B64, B32], rate 1, [WRITES_SCC] {
            s_lshl_b64 [_, _, _, 31, 31, 9, _]
            s_lshr_b64 [_, _, _, 33, 33, 11, _]
            s_ashr_i64 [_, _, _, 35, 35, 13, _]
            s_bfe_u64 [_, _, _, 41, 41, 40, _]
            s_bfe_i64 [_, _, _, 42, 42, 41, _]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [] {
            s_bfm_b32 [_, _, _, 36, 36, 42, _]
            s_pack_ll_b32_b16 [_, _, _, 50, 50, 50, _]
            s_pack_lh_b32_b16 [_, _, _, 51, 51, 51, _]
            s_pack_hh_b32_b16 [_, _, _, 52, 52, 52, _]
            s_pack_hl_b32_b16 [_, _, _, _, _, 53, _]
        }
        Sop2 [B64] <- [B32, B32], rate 1, [] {
            s_bfm_b64 [_, _, _, 37, 37, 43, _]
        }
        Sop2 [B32] <- [B32, B32], rate 1, [COMMUTES] {
            s_mul_i32 [_, _, _, 38, 38, 44, _]
            s_mul_hi_u32 [_, _, _, 53, 53, 45, _]
            s_mul_hi_i32 [_, _, _, 54, 54, 46, _]
        }
        Sopc [] <- [B32, B32], rate 1, [COMMUTES, WRITES_SCC] {
            s_cmp_eq_i32 [_, _, _, 0, 0, 0, _]
            s_cmp_lg_i32 [_, _, _, 1, 1, 1, _]
            s_cmp_eq_u32 [_, _, _, 6, 6, 6, _]
            s_cmp_lg_u32 [_, _, _, 7, 7, 7, _]
        }
        Sopc [] <- [B32, B32], rate 1, [WRITES_SCC] {
            s_cmp_gt_i32 [_, _, _, 2, 2, 2, _] => s_cmp_lt_i32
            s_cmp_ge_i32 [_, _, _, 3, 3, 3, _] => s_cmp_le_i32
            s_cmp_lt_i32 [_, _, _, 4, 4, 4, _] => s_cmp_gt_i32
            s_cmp_le_i32 [_, _, _, 5, 5, 5, _] => s_cmp_ge_i32
            s_cmp_gt_u32 [_, _, _, 8, 8, 8, _] => s_cmp_lt_u32
            s_cmp_ge_u32 [_, _, _, 9, 9, 9, _] => s_cmp_le_u32
            s_cmp_lt_u32 [_, _, _, 10, 10, 10, _] => s_cmp_gt_u32
            s_cmp_le_u32 [_, _, _, 11, 11, 11, _] => s_cmp_ge_u32
            s_bitcmp0_b32 [_, _, _, 12, 12, 12, _]
            s_bitcmp1_b32 [_, _, _, 13, 13, 13, _]
        }
        Sopc [] <- [B64, B32], rate 1, [WRITES_SCC] {
            s_bitcmp0_b64 [_, _, _, 14, 14, 14, _]
            s_bitcmp1_b64 [_, _, _, 15, 15, 15, _]
        }
        Sopc [] <- [B64, B64], rate 1, [COMMUTES, WRITES_SCC] {
            s_cmp_eq_u64 [_, _, _, 18, 18, 16, _]
            s_cmp_lg_u64 [_, _, _, 19, 19, 17, _]
        }
        Sopk [B32] <- [], rate 1, [SIGNED_IMMEDIATE] {
            s_movk_i32 [_, _, _, 0, 0, 0, _]
        }
        Sopk [B32] <- [], rate 1, [SIGNED_IMMEDIATE, READS_SCC, READS_DST] {
            s_cmovk_i32 [_, _, _, 2, 2, 2, _]
        }
        Sopk [] <- [B32], rate 1, [WRITES_SCC, SIGNED_IMMEDIATE] {
            s_cmpk_eq_i32 [_, _, _, 3, 3, 3, _]
            s_cmpk_lg_i32 [_, _, _, 4, 4, 4, _]
            s_cmpk_gt_i32 [_, _, _, 5, 5, 5, _]
            s_cmpk_ge_i32 [_, _, _, 6, 6, 6, _]
            s_cmpk_lt_i32 [_, _, _, 7, 7, 7, _]
            s_cmpk_le_i32 [_, _, _, 8, 8, 8, _]
        }
        Sopk [] <- [B32], rate 1, [WRITES_SCC] {
            s_cmpk_eq_u32 [_, _, _, 9, 9, 9, _]
            s_cmpk_lg_u32 [_, _, _, 10, 10, 10, _]
            s_cmpk_gt_u32 [_, _, _, 11, 11, 11, _]
            s_cmpk_ge_u32 [_, _, _, 12, 12, 12, _]
            s_cmpk_lt_u32 [_, _, _, 13, 13, 13, _]
            s_cmpk_le_u32 [_, _, _, 14, 14, 14, _]
        }
        Sopk [B32] <- [B32], rate 1, [WRITES_SCC, SIGNED_IMMEDIATE] {
            s_addk_i32 [_, _, _, 15, 15, 15, _]
        }
        Sopk [B32] <- [B32], rate 1, [SIGNED_IMMEDIATE] {
            s_mulk_i32 [_, _, _, 16, 16, 16, _]
        }
        Sopk [B32] <- [], rate 1, [] {
            s_getreg_b32 [_, _, _, 18, 18, 17, _]
        }
        Sopk [] <- [B32], rate 1, [] {
            s_setreg_b32 [_, _, _, 19, 19, 18, _]
            s_setreg_imm32_b32 [_, _, _, 21, 21, 19, _]
            s_waitcnt_vscnt [_, _, _, 23, 23, 24, _]
            s_waitcnt_vmcnt [_, _, _, 24, 24, 25, _]
            s_waitcnt_expcnt [_, _, _, 25, 25, 26, _]
            s_waitcnt_lgkmcnt [_, _, _, 26, 26, 27, _]
        }
        Sopp [] <- [], rate 1, [] {
            s_nop [_, _, _, 0, 0, 0, _]
            s_waitcnt [_, _, _, 12, 12, 9, _]
            s_sethalt [_, _, _, 13, 13, 2, _]
            s_sleep [_, _, _, 14, 14, 3, _]
            s_setprio [_, _, _, 15, 15, 53, _]
            s_trap [_, _, _, 18, 18, 16, _]
            s_incperflevel [_, _, _, 20, 20, 56, _]
            s_decperflevel [_, _, _, 21, 21, 57, _]
            s_inst_prefetch [_, _, _, 32, 32, 4 s_set_inst_prefetch_distance, _]
            s_clause [_, _, _, 33, 33, 5, _]
            s_waitcnt_depctr [_, _, _, 35, 35, 8, _]
            s_round_mode [_, _, _, 36, 36, 17, _]
            s_denorm_mode [_, _, _, 37, 37, 18, _]
            s_ttracedata_imm [_, _, _, 40, 40, 59, _]
            s_delay_alu [_, _, _, _, _, 7, _]
        }
        Sopp [] <- [], rate 1, [NO_IMMEDIATE] {
            s_endpgm [_, _, _, 1, 1, 48, _]
            s_barrier [_, _, _, 10, 10, 61, _]
            s_icache_inv [_, _, _, 19, 19, 60, _]
            s_code_end [_, _, _, 31, 31, 31, _]
        }
        Sopp [] <- [], rate 1, [BRANCH] {
            s_branch [_, _, _, 2, 2, 32, _]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_SCC] {
            s_cbranch_scc0 [_, _, _, 4, 4, 33, _]
            s_cbranch_scc1 [_, _, _, 5, 5, 34, _]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_VCC] {
            s_cbranch_vccz [_, _, _, 6, 6, 35, _]
            s_cbranch_vccnz [_, _, _, 7, 7, 36, _]
        }
        Sopp [] <- [], rate 1, [BRANCH, READS_EXEC] {
            s_cbranch_execz [_, _, _, 8, 8, 37, _]
            s_cbranch_execnz [_, _, _, 9, 9, 38, _]
        }
        Sopp [] <- [], rate 1, [READS_M0, MESSAGE] {
            s_sendmsg [_, _, _, 16, 16, 54, _]
            s_sendmsghalt [_, _, _, 17, 17, 55, _]
        }
        Sopp [] <- [], rate 1, [READS_M0, NO_IMMEDIATE] {
            s_ttracedata [_, _, _, 22, 22, 58, _]
        }
        Smem [B32] <- [B64, B32], rate 1, [LOAD] {
            s_load_dword [_, _, _, 0, 0, 0 s_load_b32, _]
        }
        Smem [B64] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx2 [_, _, _, 1, 1, 1 s_load_b64, _]
        }
        Smem [B128] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx4 [_, _, _, 2, 2, 2 s_load_b128, _]
        }
        Smem [B256] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx8 [_, _, _, 3, 3, 3 s_load_b256, _]
        }
        Smem [B512] <- [B64, B32], rate 1, [LOAD] {
            s_load_dwordx16 [_, _, _, 4, 4, 4 s_load_b512, _]
        }
        Smem [B32] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dword [_, _, _, 8, 8, 8 s_buffer_load_b32, _]
        }
        Smem [B64] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx2 [_, _, _, 9, 9, 9 s_buffer_load_b64, _]
        }
        Smem [B128] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx4 [_, _, _, 10, 10, 10 s_buffer_load_b128, _]
        }
        Smem [B256] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx8 [_, _, _, 11, 11, 11 s_buffer_load_b256, _]
        }
        Smem [B512] <- [B128, B32], rate 1, [LOAD] {
            s_buffer_load_dwordx16 [_, _, _, 12, 12, 12 s_buffer_load_b512, _]
        }
        Smem [] <- [], rate 1, [] {
            s_gl1_inv [_, _, _, 31, 31, 32, _]
            s_dcache_inv [_, _, _, 32, 32, 33, _]
        }
        Smem [B64] <- [], rate 1, [] {
            s_memtime [_, _, _, 36, 36, _, _]
            s_memrealtime [_, _, _, 37, 37, _, _]
        }
        Smem [B32] <- [], rate 1, [] {
            s_get_waveid_in_workgroup [_, _, _, 42, _, _, _]
        }
    } };
}
pub(super) use scalar_rows;
