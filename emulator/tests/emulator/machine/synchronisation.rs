//! Barriers, releases and spin-waits between waves.

use comber_emulator::FaultKind::{InstructionLimit, UnpublishedStore};

use super::harness::{CHIPS, Kernel, RDNA2};

/// Two waves store their ids, and read each other's after a barrier.
fn exchange(chip: &str, store: &str, load: &str) -> Kernel {
    let lines = format!(
        "{store}\n FIX\n s_barrier\n v_xor_b32 v2, 128, v1\n {load}\n s_waitcnt 0\n global_store_dword v1, v3, s[12:13] offset:256"
    );
    Kernel::new(chip, &lines).items(64, 64)
}

#[test]
fn a_store_must_be_waited_for_before_the_barrier() {
    for chip in CHIPS {
        let lds = exchange(chip, "ds_write_b32 v1, v0", "ds_read_b32 v3, v2");
        let global = exchange(chip, "global_store_dword v1, v0, s[12:13]", "global_load_dword v3, v2, s[12:13]");
        for (kernel, wait) in [(lds, "s_waitcnt lgkmcnt(0)"), (global, "s_waitcnt_vscnt null, 0")] {
            kernel.with_fix("s_waitcnt vmcnt(0)").assert_faults(UnpublishedStore);
            assert_eq!(kernel.with_fix(wait).run()[64..128], (0..64).map(|item| item ^ 32).collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_store_in_flight_is_harmless_unless_another_wave_needs_it() {
    exchange(RDNA2, "ds_write_b32 v1, v0", "ds_read_b32 v3, v1").with_fix("").run();
    let mut one_cache = exchange(RDNA2, "global_store_dword v1, v0, s[12:13]", "global_load_dword v3, v2, s[12:13]");
    one_cache.target.cu_mode = true;
    one_cache.with_fix("").run();
}

/// The first work-group spins on a flag that the second sets after it has stored some data.
const HAND_OVER: &str = "
    v_mov_b32 v2, 7
    s_cmp_eq_u32 s10, 0
    s_cbranch_scc1 @spin
    global_store_dword v1, v2, s[12:13] offset:64
    FIX
    global_store_dword v1, v2, s[12:13]
    s_endpgm
    spin:
    global_load_dword v2, v1, s[12:13] glc
    s_waitcnt vmcnt(0)
    v_cmp_eq_u32 vcc_lo, 0, v2
    s_cbranch_vccnz @spin
    buffer_gl0_inv
    global_load_dword v3, v1, s[12:13] offset:64
    s_waitcnt vmcnt(0)
    global_store_dword v1, v3, s[12:13] offset:4";

#[test]
fn a_store_must_be_waited_for_before_the_release() {
    let kernel = Kernel::new(RDNA2, HAND_OVER).items(2, 1);
    kernel.with_fix("").assert_faults(UnpublishedStore);
    assert_eq!(kernel.with_fix("s_waitcnt_vscnt null, 0").run()[1], 7);
}

#[test]
fn waves_take_turns_in_any_order_they_ask_for() {
    // Each of eight waves waits until the counter in LDS reaches seven minus its own number.
    let lines = "
        v_lshrrev_b32 v2, 5, v0
        v_sub_nc_u32 v2, 7, v2
        v_mov_b32 v3, 0
        ds_write_b32 v3, v3
        s_waitcnt lgkmcnt(0)
        s_barrier
        spin:
        ds_read_b32 v4, v3
        s_waitcnt lgkmcnt(0)
        v_cmp_ne_u32 vcc_lo, v2, v4
        s_cbranch_vccnz @spin
        v_add_nc_u32 v4, 1, v4
        ds_write_b32 v3, v4
        global_store_dword v1, v4, s[12:13]";
    assert_eq!(Kernel::new(RDNA2, lines).items(256, 256).run(), (0..256).map(|item| 8 - item / 32).collect::<Vec<_>>());
}

#[test]
fn a_wave_that_has_ended_does_not_hold_up_a_barrier() {
    let lines = "v_cmpx_gt_u32 32, v0\n s_cbranch_execz @end\n s_barrier\n global_store_dword v1, v0, s[12:13]\n end:";
    assert_eq!(Kernel::new(RDNA2, lines).items(64, 64).run()[31..33], [31, 0]);
}

#[test]
fn a_runaway_kernel_stops_at_the_limit() {
    Kernel::new(RDNA2, "forever:\n s_branch @forever").items(64, 32).assert_faults(InstructionLimit);
}
