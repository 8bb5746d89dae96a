//! GCN and CDNA get the wait states that AMD's tables list, and no more.

use crate::diffs::{only_on, plainly};
use crate::listings::finished;
use crate::target;
use comber_target_amdgpu::isa::Op;

const CHIPS: [&str; 5] = ["gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"];
/// The chip lacks one of the two instructions.
const NONE: i32 = -1;

/// Each row is `first ; second`, and the wait states between them on each of `CHIPS`.
#[track_caller]
fn assert_states(rows: &[(&str, [i32; 5])]) {
    for (pair, expected) in rows {
        for (chip, expected) in CHIPS.into_iter().zip(*expected).filter(|row| row.1 != NONE) {
            let listing = finished(&pair.replace(';', "\n"), &target(chip), false);
            let found: i32 = listing.insts.iter().filter(|inst| inst.op == Op::s_nop).map(|nop| nop.imm + 1).sum();
            assert_eq!(found, expected, "{pair} on {chip}");
        }
    }
}

#[test]
fn after_scalar_results_of_vector_instructions() {
    assert_states(&[
        ("v_readfirstlane_b32 s1, v0 ; global_load_dword v1, v0, s[0:1]", [5; 5]),
        ("v_readfirstlane_b32 s2, v0 ; global_load_dword v1, v0, s[0:1]", [0; 5]),
        ("v_readfirstlane_b32 s1, v0 ; s_load_dword s2, s[0:1], 0", [0; 5]),
        ("v_readfirstlane_b32 s1, v0 ; v_readlane_b32 s2, v1, s1", [4; 5]),
        ("v_readfirstlane_b32 s1, v0 ; v_writelane_b32 v1, s1, 0", [0, 0, 0, 2, 2]),
        ("v_div_scale_f32 v0, vcc, v1, v1, v2 ; v_div_fmas_f32 v3, v4, v5, v6", [4; 5]),
        ("v_cmp_eq_u32 vcc, v0, v1 ; v_cndmask_b32 v0, v1, v2, vcc", [0, 0, 0, 2, 2]),
        ("v_cmp_eq_u32 vcc, v0, v1 ; v_mov_b32 v0, vcc_hi", [1, 1, 1, 2, 2]),
        ("v_cmp_eq_u32 vcc, v0, v1 ; v_mov_b32 v0, src_vccz", [5; 5]),
        ("v_cmpx_eq_u32 vcc, v0, v1 ; v_mov_b32 v2, v3 row_shr:1", [5; 5]),
        ("v_cmpx_eq_u32 vcc, v0, v1 ; global_store_dword v0, v1, s[0:1]", [5; 5]),
        ("v_cmpx_eq_u32 vcc, v0, v1 ; v_readfirstlane_b32 s0, v3", [0, 0, 0, 4, 4]),
        ("v_cmpx_eq_u32 vcc, v0, v1 ; v_mov_b32 v2, v3", [0; 5]),
    ]);
}

#[test]
fn after_vector_results() {
    assert_states(&[
        ("v_mov_b32 v1, 0 ; v_mov_b32 v2, v1 row_shr:1", [2; 5]),
        ("v_mov_b32 v2, 0 ; v_mov_b32 v2, v1 row_shr:1", [2; 5]),
        ("v_mov_b32 v3, 0 ; v_mov_b32 v2, v1 row_shr:1", [0; 5]),
        ("v_mov_b32 v1, 0 ; v_readfirstlane_b32 s0, v1", [0, 0, 0, 1, 1]),
        ("v_mov_b32 v1, 0 ; v_permlane32_swap_b32 v1, v2", [NONE, NONE, NONE, NONE, 2]),
        ("v_rcp_f32 v1, v0 ; v_mul_f32 v2, v1, v1", [0, 0, 0, 1, 1]),
        ("v_rcp_f32 v1, v0 ; v_sqrt_f32 v2, v1", [0; 5]),
        ("v_mov_b32 v1, v0 dst_sel:WORD_1 ; v_mov_b32 v2, v1", [0, 0, 0, 1, 1]),
        ("v_fma_f16 v1, v0, v0, v0 op_sel:[0,0,0,1] ; v_mov_b32 v1, 0", [0, 0, 0, 1, 1]),
        ("v_cvt_pk_fp8_f32 v1, v2, v3 ; v_cvt_pk_fp8_f32 v1, v4, v5 op_sel:[0,0,1]", [NONE, NONE, NONE, 1, 1]),
        ("v_dot4_u32_u8 v1, v2, v3, v1 ; v_dot4_u32_u8 v1, v4, v5, v1", [NONE, 0, 0, 0, 0]),
        ("v_dot4_u32_u8 v1, v2, v3, v1 ; v_dot4_u32_u8 v0, v1, v5, v0", [NONE, 0, 3, 3, 3]),
        ("v_dot4_u32_u8 v1, v2, v3, v1 ; ds_write_b32 v0, v1", [NONE, 0, 3, 3, 3]),
    ]);
}

#[test]
fn after_scalar_and_memory_instructions() {
    assert_states(&[
        ("s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0 ; s_getreg_b32 s1, hwreg(HW_REG_MODE)", [2; 5]),
        ("s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0 ; s_getreg_b32 s1, hwreg(HW_REG_STATUS)", [0; 5]),
        ("s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0 ; v_mov_b32 v0, 0", [0; 5]),
        ("s_setreg_b32 hwreg(HW_REG_MODE), s0 ; v_mov_b32 v0, 0", [2; 5]),
        ("s_mov_b32 m0, 0 ; s_sendmsg 1", [1; 5]),
        ("s_mov_b32 m0, 0 ; global_load_lds_dword v0, s[0:1]", [1; 5]),
        ("global_store_dwordx3 v0, v[2:4], s[0:1] ; v_mov_b32 v4, 0", [1, 1, 1, 2, 2]),
        ("global_store_dwordx3 v0, v[2:4], s[0:1] ; ds_read_b32 v4, v0", [1; 5]),
        ("global_store_dwordx2 v0, v[2:3], s[0:1] ; v_mov_b32 v3, 0", [0; 5]),
        // Runs that a page fault would replay.
        ("global_load_dword v1, v0, s[0:1] ; global_load_dword v2, v0, s[0:1]", [0; 5]),
        ("global_load_dword v1, v0, s[0:1] ; global_load_dword v0, v2, s[0:1]", [1; 5]),
        ("global_load_dword v1, v0, s[0:1] ; global_store_dword v0, v2, s[0:1]", [1; 5]),
        ("s_load_dword s2, s[0:1], 0 ; s_load_dword s0, s[4:5], 0", [1; 5]),
    ]);
}

#[test]
fn around_matrix_products() {
    let half = "v_mfma_f32_32x32x8_f16 a[0:15], v[0:1], v[2:3], a[16:31]";
    let small = "v_mfma_f32_4x4x4_16b_f16 a[0:3], v[0:1], v[2:3], a[0:3]";
    let single = "v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, a[0:3]";
    let double = "v_mfma_f64_16x16x4_f64 v[8:15], v[0:1], v[2:3], v[8:15]";
    let rows = [
        ("v_mov_b32 v3, 0", half, [NONE, 2, 2, 2, 2]),
        ("v_cmpx_eq_u32 vcc, v0, v1", half, [NONE, 4, 4, 4, 4]),
        ("v_accvgpr_write_b32 a20, 0", half, [NONE, 2, 2, 2, 2]),
        ("v_accvgpr_write_b32 a0, 0", "v_accvgpr_read_b32 v0, a0", [NONE, 3, 0, 0, 0]),
        ("v_accvgpr_read_b32 v1, a0", "ds_write_b32 v0, v1", [NONE, 2, 0, 0, 0]),
        (half, "v_accvgpr_read_b32 v0, a15", [NONE, 18, 19, 11, 12]),
        (half, "v_accvgpr_write_b32 a15, 0", [NONE, 15, 19, 11, 12]),
        (half, "v_accvgpr_write_b32 a16, 0", [NONE, 13, 19, 7, 7]),
        ("v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, a[4:7]", "v_accvgpr_write_b32 a4, 0", [NONE, 5, 11, 0, 0]),
        ("v_mfma_f32_4x4x4_16b_f16 a[0:3], v[0:1], v[2:3], a[4:7]", "v_accvgpr_write_b32 a4, 0", [NONE, 0, 1, 1, 1]),
        (half, "v_mov_b32 v0, 0", [NONE, 0, 0, 0, 0]),
        (half, "ds_write_b32 v0, a3", [NONE, NONE, 19, 11, 12]),
        (half, "v_mfma_f32_32x32x8_f16 a[32:47], v[0:1], v[2:3], a[0:15]", [NONE, 0, 0, 0, 0]),
        (half, "v_mfma_f32_32x32x8_f16 a[32:47], a[0:1], v[2:3], a[32:47]", [NONE, 4, 19, 11, 12]),
        (half, small, [NONE, 2, 16, 9, 10]),
        (half, "v_smfmac_f32_16x16x32_f16 a[0:3], v[0:1], v[2:5], v6", [NONE, NONE, NONE, 9, 10]),
        (small, small, [NONE, 0, 0, 2, 2]),
        (small, "v_accvgpr_read_b32 v0, a0", [NONE, 4, 5, 5, 5]),
        (single, "v_accvgpr_read_b32 v0, a0", [NONE, 10, 11, 10, 10]),
        (single, small, [NONE, 2, 8, 8, 8]),
        (double, double, [NONE, NONE, 0, 0, 0]),
        (double, "v_mov_b32 v0, v8", [NONE, NONE, 11, 11, 19]),
        (double, "ds_write_b32 v0, v8", [NONE, NONE, 18, 18, 19]),
        (double, "v_mfma_f64_4x4x4_4b_f64 v[8:9], v[0:1], v[2:3], v[8:9]", [NONE, NONE, 9, 9, 17]),
        (double, "v_fma_f64 v[0:1], v[2:3], v[2:3], v[4:5]", [NONE, NONE, 2, 2, 2]),
    ];
    for (first, second, states) in rows {
        assert_states(&[(&format!("{first} ; {second}"), states)]);
    }
}

#[test]
fn the_shortest_path_counts_and_a_function_closes_what_it_opened() {
    plainly(
        "gfx900 gfx942",
        "top:
        + s_nop 2
        global_store_dword v0, v1, s[0:1]
        s_cbranch_scc0 join
        long:
        v_readfirstlane_b32 s0, v0
        s_nop 1
        s_cbranch_scc0 top
        join:
        v_readfirstlane_b32 s1, v0
        s_mov_b32 s2, 0
        s_cbranch_scc0 top
        done:
        + s_nop 0
        s_swappc_b64 s[30:31], s[4:5]
        global_store_dword v0, v1, s[0:1]",
    );
}

#[test]
fn vccz_is_refreshed_after_a_write_to_half_of_vcc() {
    let diff = "top:\ns_mov_b32 vcc_lo, 0\n+ s_mov_b64 vcc, vcc\ns_cbranch_vccz top
        next:\ns_mov_b64 vcc, 0\ns_cbranch_vccz top";
    only_on("gfx900 gfx942", "gfx1030/64", diff);
}

#[test]
fn a_wide_shift_takes_no_amount_from_the_last_register() {
    let diff = "- v_lshlrev_b64 v[0:1], v7, v[4:5]
        + v_swap_b32 v3, v7
        + v_lshlrev_b64 v[0:1], v3, v[4:5]
        + v_swap_b32 v3, v7
        - v_lshrrev_b64 v[6:7], v7, v[0:1]
        + v_swap_b32 v2, v6
        + v_swap_b32 v3, v7
        + v_lshrrev_b64 v[2:3], v3, v[0:1]
        + v_swap_b32 v2, v6
        + v_swap_b32 v3, v7";
    plainly("gfx90a", diff);
    plainly("gfx900 gfx942", "v_lshlrev_b64 v[0:1], v7, v[4:5]");
    plainly("gfx90a", "v_lshlrev_b64 v[8:9], v7, v[4:5]");
}

#[test]
fn generic_code_waits_for_the_slowest_chip_of_its_family() {
    let rows = [
        ("v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[2:3], 0 ; v_mov_b32 v0, v4", 8),
        ("v_mfma_f64_16x16x4_f64 v[4:11], v[0:1], v[2:3], 0 ; v_mov_b32 v0, v4", 19),
    ];
    for (pair, expected) in rows {
        let listing = finished(&pair.replace(';', "\n"), &target("gfx9-4-generic"), false);
        let found: i32 = listing.insts.iter().filter(|inst| inst.op == Op::s_nop).map(|nop| nop.imm + 1).sum();
        assert_eq!(found, expected, "{pair}");
    }
}
