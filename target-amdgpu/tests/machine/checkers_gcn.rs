//! The checkers on GCN, CDNA and RDNA 4: each rule needs exactly its number of wait states, or its wait.

use crate::checkers::{check, needs_each};

const GCN: &str = "gfx900 gfx908 gfx90a gfx942 gfx950";
const DPP: &str = "v_mov_b32_dpp v3, v2 row_shr:1 row_mask:0xf bank_mask:0xf";

/// `second` may follow `first` after `count` wait states and no sooner.
fn needs_wait_states(chips: &str, first: &str, second: &str, count: usize) {
    needs_each(chips, "hazard", &format!("{first}\n{}+ s_nop 0\n{second}", "s_nop 0\n".repeat(count - 1)));
}

#[test]
fn wait_states_of_every_gcn() {
    for (first, second, count) in [
        ("v_readfirstlane_b32 s0, v0", "global_store_dword v0, v0, s[0:1]", 5),
        ("v_readfirstlane_b32 s0, v0", "v_readlane_b32 s1, v1, s0", 4),
        ("v_cmp_eq_u32 vcc, 0, v0", "v_div_fmas_f32 v0, v1, v2, v3", 4),
        ("v_mov_b32 v2, 0", DPP, 2),
        ("v_cmpx_eq_u32 vcc, 0, v0", DPP, 5),
        ("s_setreg_b32 hwreg(HW_REG_MODE), s0", "s_getreg_b32 s1, hwreg(HW_REG_MODE)", 2),
        ("s_mov_b32 m0, 1", "s_movrels_b32 s0, s1", 1),
    ] {
        needs_wait_states(GCN, first, second, count);
    }
    let store = "global_store_dwordx4 v0, v[4:7], s[0:1]";
    needs_wait_states("gfx900 gfx90a", store, "v_mov_b32 v7, 0", 1);
    needs_wait_states("gfx942", store, "v_mov_b32 v7, 0", 2);
}

#[test]
fn wait_states_that_cdna3_added() {
    for (first, second, count) in [
        ("v_rcp_f32 v1, v0", "v_mov_b32 v2, v1", 1),
        ("v_fma_f16 v1, v0, v0, v0 op_sel:[0,0,0,1]", "v_mov_b32 v2, v1", 1),
        ("v_cmp_eq_u32 vcc, 0, v0", "v_cndmask_b32 v0, v1, v2, vcc", 2),
        ("v_mov_b32 v1, 0", "v_readfirstlane_b32 s0, v1", 1),
        ("v_cmpx_eq_u32 vcc, 0, v0", "v_readfirstlane_b32 s0, v1", 4),
    ] {
        needs_wait_states("gfx942 gfx950", first, second, count);
        assert_eq!(check("gfx90a", &format!("{first}\n{second}"), false), Ok(()));
    }
}

#[test]
fn wait_states_around_matrix_products() {
    let halves = "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[4:7]";
    let floats = "v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, a[0:15]";
    let doubles = "v_mfma_f64_16x16x4_f64 a[0:7], v[0:1], v[2:3], a[0:7]";
    let (read, store) = ("v_accvgpr_read_b32 v9, a1", "ds_write_b32 v9, a1");
    let overlapping = "v_mfma_f32_16x16x16_f16 a[8:11], v[0:1], v[2:3], a[2:5]";
    // On CDNA 1 to 4; zero where the sequence does not exist or is safe.
    for (first, second, counts) in [
        (halves, read, [10, 11, 7, 8]),
        (floats, read, [18, 19, 18, 18]),
        (doubles, read, [0, 11, 11, 19]),
        (doubles, store, [0, 18, 18, 18]),
        (halves, "v_accvgpr_write_b32 a1, 0", [7, 11, 7, 8]),
        (halves, "v_accvgpr_write_b32 a5, 0", [5, 7, 3, 3]),
        (halves, "v_mfma_f32_4x4x4_16b_f16 a[0:3], v[0:1], v[2:3], a[0:3]", [0, 0, 5, 6]),
        (halves, overlapping, [2, 8, 5, 6]),
        (halves, "v_mfma_f32_4x4x1_16b_f32 a[8:11], a0, v1, a[8:11]", [4, 11, 7, 8]),
        ("v_mov_b32 v1, 0", halves, [2; 4]),
        ("v_accvgpr_write_b32 a4, v0", halves, [1, 2, 2, 2]),
        ("v_dot2_f32_f16 v1, v0, v0, v1", "v_mov_b32 v2, v1", [0, 3, 3, 3]),
    ] {
        for (chip, count) in GCN.split(' ').skip(1).zip(counts).filter(|&(_, count)| count > 0) {
            needs_wait_states(chip, first, second, count);
        }
    }
    for chip in GCN.split(' ').skip(1) {
        assert_eq!(check(chip, &[floats; 2].join("\n"), false), Ok(()), "{chip}");
    }
}

#[test]
fn the_matrix_unit_hides_a_result_from_memory() {
    let between =
        [("gfx908", "v_accvgpr_write_b32 a0, 0"), ("gfx90a", "v_mfma_f64_4x4x4_4b_f64 a[0:1], v[2:3], v[2:3], 0")];
    for (chip, line) in between {
        needs_wait_states(chip, &format!("v_mov_b32 v1, 0\n{line}"), "global_store_dword v0, v1, s[0:1]", 1);
    }
}

#[test]
fn wait_states_are_counted_on_the_shortest_path() {
    needs_each(
        "gfx900",
        "DPP",
        &format!("v_mov_b32 v2, 0\ns_cbranch_scc0 join\narm:\ns_nop 7\njoin:\n+ s_nop 0\n{DPP}"),
    );
}

#[test]
fn a_run_of_loads_keeps_its_addresses() {
    needs_each(GCN, "run of loads", "global_load_dword v2, v0, s[0:1]\n+ s_nop 0\nglobal_load_dword v0, v1, s[0:1]");
}

#[test]
fn on_gcn_a_store_counts_and_a_flat_access_does_not() {
    let load = "global_load_dword v2, v0, s[0:1]\ns_nop 0";
    let read = "s_waitcnt vmcnt(1)\nv_mov_b32 v3, v2";
    needs_each(GCN, "is read before", &format!("{load}\n+ global_store_dword v0, v0, s[0:1]\n{read}"));
    needs_each(GCN, "is read before", &format!("{load}\nflat_store_dword v[0:1], v0\n+ s_waitcnt vmcnt(0)\n{read}"));
    needs_each("gfx900", "barrier", &format!("{load}\n+ s_waitcnt vmcnt(0)\ns_barrier"));
}

#[test]
fn rdna4_has_a_counter_for_each_kind() {
    needs_each(
        "gfx1200",
        "before its load",
        "global_load_b32 v1, v0, s[0:1]
        ds_load_b32 v2, v0
        s_load_b32 s2, s[0:1], 0
        + s_wait_kmcnt 0
        v_mov_b32 v3, s2
        + s_wait_dscnt 0
        v_mov_b32 v3, v2
        + s_wait_loadcnt 0
        global_load_b32 v1, v0, s[0:1]",
    );
}

#[test]
fn on_rdna4_a_buffer_access_settles_a_rewritten_scalar_and_a_global_one_does_not() {
    let source = "v_mov_b32 v1, s4
        s_mov_b32 s4, 0
        global_store_b32 v0, v1, s[0:1]
        + s_wait_alu 0xfffe
        s_mov_b32 s6, s4
        s_mov_b32 s4, 1
        + buffer_store_b32 v1, off, s[0:3], null
        s_mov_b32 s6, s4";
    needs_each("gfx1200", "is rewritten", source);
}

#[test]
fn rdna4_waits_for_a_rewritten_scalar() {
    needs_each(
        "gfx1200",
        "is rewritten",
        "v_cndmask_b32 v1, s0, v0, vcc_lo
        s_mov_b32 s1, 0
        + s_wait_alu 0xfffe
        s_add_co_u32 s2, s1, 1
        v_cmp_eq_u32 vcc_lo, s2, v0
        + s_wait_alu 0xfffd
        v_cndmask_b32 v1, 0, v0, vcc_lo
        v_readfirstlane_b32 s3, v0
        + s_wait_alu 0xf1ff
        v_mov_b32 v1, s3",
    );
}
