//! A register must not be touched before its load is waited for.

use comber_emulator::FaultKind::MissingWait;

use super::harness::{CHIPS, Kernel, RDNA2};

#[test]
fn each_kind_of_load_needs_its_own_counter() {
    for (load, reader, wait, other) in [
        ("global_load_dword v2, v1, s[12:13]", "v_mov_b32 v3, v2", "vmcnt(0)", "lgkmcnt(0)"),
        ("global_load_dwordx2 v[2:3], v1, s[12:13]", "v_mov_b32 v3, 0", "vmcnt(0)", "lgkmcnt(0)"),
        ("global_atomic_add v2, v1, v0, s[12:13] glc", "ds_read_b32 v2, v1", "vmcnt(0)", "lgkmcnt(0)"),
        ("ds_read_b32 v2, v1", "global_store_dword v1, v2, s[12:13]", "lgkmcnt(0)", "vmcnt(0)"),
        ("ds_bpermute_b32 v2, v1, v0", "v_readlane_b32 s20, v2, 0", "lgkmcnt(0)", "vmcnt(0)"),
        ("s_load_dwordx2 s[20:21], s[12:13], 0", "v_mov_b32 v2, s21", "lgkmcnt(0)", "vmcnt(0)"),
        ("s_load_dword vcc_lo, s[12:13], 0", "s_cbranch_vccz 0", "lgkmcnt(0)", "vmcnt(0)"),
        ("s_load_dword s20, s[12:13], 0", "s_load_dword s20, s[12:13], 4", "lgkmcnt(0)", "vmcnt(0)"),
        ("global_load_dword v5, v1, s[12:13]\n s_mov_b32 m0, 3", "v_movrels_b32 v9, v2", "vmcnt(0)", "lgkmcnt(0)"),
    ] {
        for chip in CHIPS {
            let kernel = Kernel::new(chip, &format!("{load}\n s_waitcnt {other}\n FIX\n {reader}"));
            kernel.assert_needs(&format!("s_waitcnt {wait}"), MissingWait);
        }
    }
}

#[test]
fn vector_loads_return_in_order_and_stores_do_not_count() {
    let lines = "
        global_load_dword v2, v1, s[12:13]
        global_load_dword v3, v1, s[12:13]
        global_store_dword v1, v0, s[12:13]
        s_waitcnt vmcnt(2)
        FIX
        v_mov_b32 v4, v2";
    Kernel::new(RDNA2, lines).assert_needs("s_waitcnt vmcnt(1)", MissingWait);
    Kernel::new(RDNA2, "global_load_dword v2, v1, s[12:13]\n global_load_dword v2, v1, s[12:13]").run();
}

#[test]
fn only_a_count_of_zero_settles_a_scalar_load() {
    let lines = "s_load_dword s20, s[12:13], 0\n s_load_dword s21, s[12:13], 4\n s_waitcnt lgkmcnt(1)\n FIX\n s_mov_b32 s22, s20";
    Kernel::new(RDNA2, lines).assert_needs("s_waitcnt lgkmcnt(0)", MissingWait);
    // The scalar load may be the one that has come back.
    let lines = "ds_read_b32 v2, v1\n s_load_dword s20, s[12:13], 0\n s_waitcnt lgkmcnt(1)\n FIX\n v_mov_b32 v3, v2";
    Kernel::new(RDNA2, lines).assert_needs("ds_read_b32 v4, v1\n s_waitcnt lgkmcnt(1)", MissingWait);
}

#[test]
fn a_flat_load_from_lds_needs_the_lds_counter() {
    let lines = "
        s_mov_b64 s[20:21], src_shared_base
        v_mov_b32 v2, s21
        flat_load_dword v3, v[1:2]
        s_waitcnt vmcnt(0)
        FIX
        v_mov_b32 v4, v3";
    Kernel::new(RDNA2, lines).assert_needs("s_waitcnt lgkmcnt(0)", MissingWait);
}

#[test]
fn a_fault_names_the_kernel_the_wave_the_address_and_the_instruction() {
    let message = Kernel::new(RDNA2, "ds_read_b32 v2, v1\n v_not_b32 v3, v2").assert_faults(MissingWait);
    assert_eq!(
        message,
        "kernel `k`, work-group 0,0,0, wave 0, at 0x1018 `v_not_b32_e32 v3, v2`: \
         v2 is read before its load was waited for; that needs s_waitcnt lgkmcnt(0)"
    );
}
