//! Each hazard is padded where it exists, and not once it has ended.

use crate::diffs::{only_on, plainly};

#[test]
fn vmem_read_then_scalar_write() {
    only_on(
        "gfx1010",
        "gfx1030 gfx1100",
        "top:
        + s_waitcnt_depctr 0xffe3
        s_add_u32 s0, s0, 4
        global_store_dword v0, v1, s[0:1]
        s_mov_b32 s2, 0
        s_cbranch_scc0 top
        done:
        + s_waitcnt_depctr 0xffe3
        s_and_saveexec_b32 s3, s2
        global_store_dword v0, v1, s[0:1]
        v_nop
        s_mov_b32 s0, 0",
    );
}

#[test]
fn smem_read_then_vector_write() {
    only_on(
        "gfx1010",
        "gfx1030",
        "s_load_dword s4, s[0:1], 0
        v_readfirstlane_b32 s2, v0
        + s_mov_b32 null, 0
        v_cmp_eq_u32 s1, v0, v1
        s_load_dword s5, s[2:3], 0
        s_mov_b32 s6, 0
        v_readfirstlane_b32 s2, v0",
    );
}

#[test]
fn exec_read_then_vector_write_then_permlane() {
    let diff = "v_cmpx_eq_u32 v0, v1
        v_nop
        + v_mov_b32 v3, v3
        v_permlane16_b32 v2, v3, s0, s1
        v_permlane16_b32 v2, v3, s0, s1";
    only_on("gfx1010 gfx1100", "gfx1030", diff);
    only_on(
        "gfx1010",
        "gfx1030 gfx1100",
        "s_mov_b32 s0, exec_lo
        + s_waitcnt_depctr 0xfffe
        v_cmpx_eq_u32 v0, v1
        s_mov_b32 s0, exec_lo
        v_cmp_eq_u32 vcc_lo, v0, v1
        v_cmpx_eq_u32 v0, v1",
    );
}

#[test]
fn lds_branch_vmem() {
    only_on(
        "gfx1010",
        "gfx1030",
        "global_store_dword v0, v1, s[0:1]
        ds_write_b32 v0, v1
        s_cbranch_scc0 join
        then:
        ds_write_b32 v0, v1
        join:
        + s_waitcnt_vscnt null, 0
        global_store_dword v0, v1, s[0:1]",
    );
}

#[test]
fn smem_replay() {
    only_on(
        "gfx1010",
        "gfx1030",
        "s_load_dword s2, s[4:5], 0
        s_load_dword s3, s[4:5], 0
        + s_nop 0
        s_load_dwordx2 s[4:5], s[0:1], 0",
    );
}

#[test]
fn float_atomic_then_denorm_mode() {
    only_on(
        "gfx1010 gfx1030",
        "gfx1100",
        "global_atomic_fmin v0, v1, s[0:1]
        s_mov_b32 s4, 0
        + s_nop 1
        s_denorm_mode 0
        global_atomic_fmin v0, v1, s[0:1]
        v_nop
        s_denorm_mode 15",
    );
}

#[test]
fn transcendental_then_use() {
    let others = |count| "v_mov_b32 v9, 0\n".repeat(count);
    let after = |between: &str| format!("v_rcp_f32 v1, v0\n{between}\nv_mov_b32 v2, v1");
    only_on("gfx1100 gfx1100/64", "gfx1030", &after(&format!("{}next:\n+ s_waitcnt_depctr 0xfff", others(5))));
    plainly("gfx1100", &after("v_rcp_f32 v3, v0\n+ s_waitcnt_depctr 0xfff"));
    plainly("gfx1100", &after(&others(6)));
    plainly("gfx1100", &after("v_rcp_f32 v3, v0\nv_rcp_f32 v4, v0"));
    plainly("gfx1100", &after("ds_write_b32 v0, v0"));
}

#[test]
fn a_pair_counts_once_and_is_not_split() {
    let pairs = "v_dual_mov_b32 v8, 0 :: v_dual_mov_b32 v9, 0\n".repeat(5);
    plainly(
        "gfx1100",
        &format!("v_rcp_f32 v1, v0\n{pairs}+ s_waitcnt_depctr 0xfff\nv_dual_mov_b32 v2, 0 :: v_dual_mov_b32 v3, v1"),
    );
}

#[test]
fn matrix_then_matrix() {
    plainly(
        "gfx1100",
        "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
        v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
        + v_nop
        v_wmma_f32_16x16x16_f16 v[24:31], v[8:15], v[4:11], 0",
    );
}

#[test]
fn partial_forwarding() {
    let with = |between: usize, after: usize, wait: &str| {
        let others = |count| "v_mov_b32 v9, 0\n".repeat(count);
        let (between, after) = (others(between), others(after));
        format!("v_mov_b32 v0, 0\n{between}s_mov_b64 exec, -1\nv_mov_b32 v1, 0\n{after}{wait}\nv_add_f32 v2, v0, v1")
    };
    only_on("gfx1100/64", "gfx1100 gfx1030/64", &with(2, 4, "+ s_waitcnt_depctr 0xfff"));
    plainly("gfx1100/64", &with(0, 0, "+ s_waitcnt_depctr 0xfff"));
    plainly(
        "gfx1100/64",
        &with(0, 0, "+ s_waitcnt_depctr 0xfff").replace("v_add_f32 v2, v0, v1", "v_trunc_f64 v[2:3], v[0:1]"),
    );
    plainly("gfx1100/64", &with(3, 0, ""));
    plainly("gfx1100/64", &with(0, 5, ""));
    plainly("gfx1100/64", "v_mov_b32 v0, 0\nv_mov_b32 v1, 0\ns_mov_b64 exec, -1\nv_nop\nv_add_f32 v2, v0, v1");
}

#[test]
fn mask_read_then_write() {
    only_on(
        "gfx1100/64",
        "gfx1030/64",
        "v_cndmask_b32 v0, v1, v2, s[2:3]
        s_mov_b64 s[2:3], 0
        s_mov_b64 s[4:5], 0
        s_mov_b32 s6, s4
        + s_waitcnt_depctr 0xfffe
        s_mov_b32 s6, s3
        s_mov_b64 s[2:3], 0
        s_mov_b32 s6, s3
        v_cndmask_b32 v0, v1, v2, vcc
        v_cmp_eq_u32 vcc, v1, v2
        + s_waitcnt_depctr 0xfffd
        v_cndmask_b32 v0, v1, v2, vcc",
    );
}

#[test]
fn no_hazard_is_left_open_for_another_function() {
    let returning = |body: &str| format!("{body}\ns_setpc_b64 s[30:31]");
    plainly("gfx1100", &returning("v_sqrt_f32 v0, v0\n+ s_waitcnt_depctr 0xfff"));
    plainly("gfx1100", &returning("v_cmpx_eq_u32 v0, v1\n+ v_cmp_eq_u32 null, 0, 0"));
    plainly("gfx1030", &returning("global_atomic_fmin v0, v1, s[0:1]\n+ s_nop 2"));
    plainly(
        "gfx1010",
        &returning(
            "global_store_dword v0, v1, s[0:1]
        + s_waitcnt_vscnt null, 0
        + s_waitcnt_depctr 0xffe3
        + s_waitcnt_depctr 0xfffe",
        ),
    );
    plainly(
        "gfx1100/64",
        "s_swappc_b64 s[30:31], s[4:5]\ns_mov_b32 s0, 0\n+ s_waitcnt_depctr 0xfffe\ns_mov_b32 s1, s0",
    );
}

#[test]
fn vector_read_then_scalar_register_write() {
    only_on(
        "gfx1200",
        "gfx1150",
        "s_mov_b32 s1, 0
        v_mov_b32 v0, s1
        s_mov_b32 s0, 1
        s_mov_b32 s2, 1
        s_mov_b32 s3, s2
        + s_waitcnt_depctr 0xfffe
        s_mov_b32 s3, s0
        v_readfirstlane_b32 s1, v0
        + s_waitcnt_depctr 0xf1ff
        v_mov_b32 v0, s1
        v_cndmask_b32 v0, v1, v2, vcc_lo
        v_cmp_eq_u32 vcc_lo, v0, v1
        + s_waitcnt_depctr 0xfffd
        v_cndmask_b32 v0, v1, v2, vcc_lo
        v_readfirstlane_b32 s1, v0
        s_mov_b32 s0, s1
        s_dcache_inv
        v_mov_b32 v0, s0
        s_mov_b32 s0, 0
        + s_waitcnt_depctr 0xfffe
        s_swappc_b64 s[30:31], s[4:5]
        s_mov_b32 s40, 0
        + s_waitcnt_depctr 0xfffe
        v_mov_b32 v0, s40",
    );
}

#[test]
fn a_sparse_product_takes_no_indices_from_the_one_before() {
    plainly(
        "gfx1200",
        "v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
        + v_nop
        v_swmmac_f32_16x16x32_f16 v[16:23], v[8:11], v[24:31], v3",
    );
}
