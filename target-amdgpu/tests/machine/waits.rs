//! Counted waits.

use crate::diffs::{optimised, plainly};

const ALL: &str = "gfx1010 gfx1030 gfx1100";

#[test]
fn loads_that_return_in_order_get_exact_counts() {
    plainly(
        ALL,
        "global_load_dword v1, v0, s[0:1]
        global_load_dwordx2 v[2:3], v0, s[0:1]
        global_store_dword v0, v9, s[0:1]
        ds_read_b32 v4, v0
        ds_write_b32 v0, v9
        + s_waitcnt vmcnt(1)
        v_mov_b32 v5, v1
        + s_waitcnt vmcnt(0) lgkmcnt(1)
        v_add_f32 v5, v3, v4
        v_add_f32 v5, v1, v2",
    );
}

#[test]
fn a_scalar_load_in_flight_makes_only_zero_safe() {
    plainly(
        ALL,
        "ds_read_b32 v1, v0
        s_load_dword s4, s[0:1], 0
        + s_waitcnt lgkmcnt(0)
        v_mov_b32 v2, v1
        s_load_dword s5, s[0:1], 0
        s_load_dword s6, s[0:1], 4
        s_waitcnt lgkmcnt(1)
        s_nop 0
        + s_waitcnt lgkmcnt(0)
        s_mov_b32 s7, s5",
    );
}

#[test]
fn a_flat_load_counts_on_both_counters_in_any_order() {
    plainly(
        ALL,
        "flat_load_dword v2, v[0:1]
        global_load_dword v3, v[0:1], off
        + s_waitcnt vmcnt(0) lgkmcnt(0)
        v_mov_b32 v4, v2",
    );
}

#[test]
fn overwriting_a_pending_register_waits_unless_the_writes_are_ordered() {
    plainly(
        ALL,
        "global_load_dword v1, v0, s[0:1]
        global_load_dword v1, v0, s[2:3]
        + s_waitcnt vmcnt(0)
        ds_read_b32 v1, v0
        + s_waitcnt lgkmcnt(0)
        image_sample v1, v0, s[0:7], s[8:11] dmask:1 dim:1D
        + s_waitcnt vmcnt(0)
        global_load_dword v1, v0, s[0:1]
        + s_waitcnt vmcnt(0)
        global_load_short_d16_hi v1, v0, s[0:1]
        + s_waitcnt vmcnt(0)
        v_mov_b32 v1, 0",
    );
}

#[test]
fn unnamed_operands_are_waited_for() {
    plainly(
        "gfx1030",
        "s_load_dword vcc_lo, s[0:1], 0
        + s_waitcnt lgkmcnt(0)
        v_div_fmas_f32 v0, v1, v2, v3
        ds_read_b32 v9, v0
        + s_waitcnt lgkmcnt(0)
        v_movrels_b32 v1, v4
        ds_read_b32 v20, v0
        + s_waitcnt lgkmcnt(0)
        image_load v1, [v0, v20], s[0:7] dmask:1 dim:2D",
    );
}

#[test]
fn a_join_takes_the_stricter_count() {
    plainly(
        ALL,
        "global_load_dword v1, v0, s[0:1]
        global_load_dword v2, v0, s[0:1]
        s_cbranch_scc0 join
        then:
        global_load_dword v3, v0, s[0:1]
        join:
        + s_waitcnt vmcnt(1)
        v_mov_b32 v4, v1
        + s_waitcnt vmcnt(0)
        v_mov_b32 v4, v3",
    );
}

#[test]
fn a_load_is_carried_round_nested_loops() {
    plainly(
        ALL,
        "outer:
        + s_waitcnt vmcnt(1)
        v_mov_b32 v4, v1
        inner:
        s_add_i32 s4, s4, 1
        s_cbranch_scc0 inner
        latch:
        global_load_dword v1, v0, s[0:1]
        global_load_dword v2, v0, s[0:1]
        s_cbranch_scc1 outer
        exit:
        s_endpgm",
    );
}

#[test]
fn a_count_never_exceeds_the_counter() {
    let later = "global_load_dword v2, v0, s[0:1]\n".repeat(70);
    plainly(ALL, &format!("global_load_dword v1, v0, s[0:1]\n{later}next:\n+ s_waitcnt vmcnt(62)\nv_mov_b32 v3, v1"));
}

#[test]
fn the_memory_model_waits_only_for_what_is_pending() {
    plainly(
        ALL,
        "- wait_for VECTOR_LOADS VECTOR_STORES LDS SCALAR_LOADS
        ds_write_b32 v0, v1
        global_atomic_add v0, v1, s[0:1]
        global_load_dword v2, v0, s[0:1]
        + s_waitcnt vmcnt(0) lgkmcnt(0)
        - wait_for LDS
        + s_waitcnt_vscnt null, 0
        - wait_for VECTOR_LOADS VECTOR_STORES
        s_barrier
        - wait_for VECTOR_STORES LDS
        v_mov_b32 v3, v2
        s_endpgm
        unreachable:
        - wait_for LDS
        s_endpgm",
    );
}

#[test]
fn an_explicit_wait_stays_and_serves_the_next_instruction() {
    plainly(
        ALL,
        "s_waitcnt vmcnt(5)
        ds_read_b32 v1, v0
        - s_waitcnt expcnt(0)
        + s_waitcnt expcnt(0) lgkmcnt(0)
        v_mov_b32 v2, v1",
    );
}

#[test]
fn functions_wait_on_entry_and_before_they_return() {
    plainly(
        "gfx1030 gfx1100",
        "function:
        + s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
        + s_waitcnt_vscnt null, 0
        - wait_for VECTOR_STORES
        global_load_dword v1, v0, s[0:1]
        s_load_dwordx2 s[4:5], s[0:1], 0
        + s_waitcnt lgkmcnt(0)
        s_swappc_b64 s[30:31], s[4:5]
        ds_read_b32 v0, v1
        + s_waitcnt lgkmcnt(0)
        s_setpc_b64 s[30:31]",
    );
}

#[test]
fn nearby_consumers_share_a_wait_but_hold_back_no_load() {
    optimised(
        "gfx1030",
        "+ s_clause 2
        global_load_dword v1, v0, s[0:1]
        global_load_dword v2, v0, s[0:1]
        global_load_dword v3, v0, s[0:1]
        + s_waitcnt vmcnt(1)
        ds_write_b32 v0, v1
        v_mov_b32 v4, v2
        ds_read_b32 v5, v0
        + s_waitcnt vmcnt(0) lgkmcnt(0)
        v_mov_b32 v4, v3
        v_mov_b32 v4, v5",
    );
}

#[test]
fn gcn_counts_stores_with_loads() {
    plainly(
        "gfx900 gfx942",
        "global_load_dword v1, v0, s[0:1]
        v_nop
        global_store_dword v0, v2, s[0:1]
        + s_waitcnt vmcnt(1)
        v_mov_b32 v3, v1
        - wait_for VECTOR_LOADS VECTOR_STORES
        + s_waitcnt vmcnt(0)
        global_load_dword v1, v0, s[0:1]
        v_nop
        flat_store_dword v[4:5], v2
        + s_waitcnt vmcnt(0)
        v_mov_b32 v3, v1",
    );
}

#[test]
fn counts_fit_the_width_of_their_counter() {
    let stores = "ds_write_b32 v0, v2\n".repeat(20);
    for (chips, count) in [("gfx900 gfx942", 14), ("gfx1030", 20)] {
        plainly(chips, &format!("ds_read_b32 v1, v0\n{stores}+ s_waitcnt lgkmcnt({count})\nv_mov_b32 v3, v1"));
    }
}

#[test]
fn lds_waits_for_loads_into_it_and_registers_of_either_file_for_theirs() {
    plainly(
        "gfx90a gfx942",
        "global_load_lds_dword v0, s[0:1]
        global_load_dword a1, v0, s[0:1]
        v_mov_b32 v1, 0
        + s_waitcnt vmcnt(1)
        ds_read_b32 v2, v0
        + s_waitcnt vmcnt(0)
        v_accvgpr_read_b32 v1, a1",
    );
}

#[test]
fn only_older_chips_drain_at_a_barrier() {
    let diff = "ds_write_b32 v0, v1\n+ s_waitcnt lgkmcnt(0)\ns_barrier";
    crate::diffs::only_on("gfx900 gfx908", "gfx90a gfx942 gfx1030", diff);
}

#[test]
fn a_write_back_completes_as_a_store_does() {
    let diff = |back, wait| format!("{back}\n- wait_for VECTOR_STORES\n+ {wait}\n- wait_for VECTOR_STORES\ns_endpgm");
    plainly("gfx942", &diff("buffer_wbl2 sc1", "s_waitcnt vmcnt(0)"));
    plainly("gfx1200", &diff("global_wb scope:SCOPE_SYS", "s_wait_storecnt 0"));
}

#[test]
fn rdna4_waits_on_each_counter_apart() {
    let loads = "s_load_b32 s4, s[0:1], 0
        image_sample v3, [v8, v9], s[8:15], s[16:19] dmask:1 dim:2D
        global_load_b32 v1, v0, s[0:1]
        ds_load_b32 v2, v0
        ds_load_b32 v4, v0";
    plainly(
        "gfx1200",
        &format!(
            "{loads}
            + s_wait_loadcnt_dscnt 0x1
            v_add_f32 v5, v1, v2
            + s_wait_samplecnt 0
            + s_wait_kmcnt 0
            v_add_f32 v5, s4, v3
            global_load_b32 v1, v0, s[0:1]
            + s_wait_loadcnt 0
            global_load_b32 v1, v0, s[0:1]
            global_store_b32 v0, v5, s[0:1]
            + s_wait_loadcnt 0
            + s_wait_storecnt 0
            global_store_b32 v0, v5, s[0:1] scope:SCOPE_SYS"
        ),
    );
    optimised(
        "gfx1200/64",
        &format!("{loads}\n+ s_wait_loadcnt_dscnt 0\n+ s_wait_kmcnt 0\nv_not_b32 v5, v1\nv_add_f32 v6, s4, v4"),
    );
}
