//! Each hazard faults on the chips that have it, and only there; its documented padding cures it.

use comber_emulator::FaultKind::{Hazard, IllegalInstruction, RegisterOutOfRange};

use super::harness::{Kernel, RDNA1, RDNA2, RDNA3};

const WAIT_FOR_VECTOR_WRITES: &str = "s_waitcnt_depctr 0xfff";
const WAIT_FOR_SCALAR_WRITES: &str = "s_waitcnt_depctr 0xfffe";

#[test]
fn hazards_of_rdna1() {
    for (lines, remedy) in [
        ("global_load_dword v2, v1, s[12:13]\n FIX\n s_mov_b32 s12, 0", "s_waitcnt_depctr 0xffe3"),
        ("ds_write_b32 v1, v0\n s_nop 7\n FIX\n s_mov_b32 exec_lo, 1", "v_nop"),
        ("s_load_dword s20, s[12:13], 0\n FIX\n v_readfirstlane_b32 s13, v0", "s_mov_b32 null, 0"),
        ("s_mov_b32 s20, exec_lo\n FIX\n v_cmpx_eq_u32 0, v0", WAIT_FOR_SCALAR_WRITES),
        ("v_cmpx_eq_u32 0, v0\n v_nop\n FIX\n v_permlane16_b32 v2, v0, 0, 0", "v_mov_b32 v0, v0"),
        ("ds_write_b32 v1, v0\n s_branch 0\n FIX\n global_store_dword v1, v0, s[12:13]", "s_waitcnt_vscnt null, 0"),
        ("v_mov_b32 v2, 4\n FIX\n ds_read_b64 v[4:5], v2", "v_mov_b32 v2, 8"),
    ] {
        Kernel::new(RDNA1, lines).assert_needs(remedy, Hazard);
        Kernel::new(RDNA2, lines).with_fix("").run();
    }
    let branch = format!("s_branch @far\n {} FIX\n far:", "s_nop 0\n".repeat(0x3f));
    Kernel::new(RDNA1, &branch).assert_needs("s_nop 0", Hazard);
}

#[test]
fn a_float_atomic_needs_three_wait_states_before_the_denormal_mode_changes() {
    let lines = "global_atomic_fmin v1, v0, s[12:13]\n s_nop 1\n FIX\n s_denorm_mode 0";
    Kernel::new(RDNA2, lines).assert_needs("s_nop 0", Hazard);
    Kernel::new(RDNA3, lines).with_fix("").run();
}

#[test]
fn a_transcendental_result_is_not_forwarded_on_rdna3() {
    let lines = format!("v_rcp_f32 v2, v0\n {} FIX\n v_mov_b32 v3, v2", "v_mov_b32 v4, 0\n".repeat(5));
    for remedy in [WAIT_FOR_VECTOR_WRITES, "v_mov_b32 v4, 0", "ds_write_b32 v1, v0"] {
        Kernel::new(RDNA3, &lines).assert_needs(remedy, Hazard);
    }
    Kernel::new(RDNA2, &lines).with_fix("").run();
    Kernel::new(RDNA3, "v_rcp_f32 v2, v0\n v_rcp_f32 v4, v0\n FIX\n v_mov_b32 v3, v2")
        .assert_needs("v_rcp_f32 v5, v0", Hazard);
}

#[test]
fn hazards_of_rdna3_in_wave64() {
    let forwarding = "v_mov_b32 v2, 0\n s_mov_b64 exec, -1\n v_mov_b32 v3, 0\n FIX\n v_add_nc_u32 v4, v2, v3";
    Kernel::new(RDNA3, forwarding).wave64().assert_needs(WAIT_FOR_VECTOR_WRITES, Hazard);
    Kernel::new(RDNA3, forwarding).with_fix("").run();
    let mask = "v_cndmask_b32 v2, 0, 1, s[20:21]\n s_mov_b64 s[20:21], 0\n FIX\n v_mov_b32 v3, s20";
    Kernel::new(RDNA3, mask).wave64().assert_needs(WAIT_FOR_SCALAR_WRITES, Hazard);
    Kernel::new(RDNA2, mask).wave64().with_fix("").run();
}

#[test]
fn a_matrix_result_cannot_be_the_next_ones_factor() {
    let first = "v_wmma_f32_16x16x16_f16 v[16:23], v[0:7], v[8:15], v[16:23]";
    let lines = format!("{first}\n FIX\n v_wmma_f32_16x16x16_f16 v[24:31], v[0:7], v[16:23], v[24:31]");
    Kernel::new(RDNA3, &lines).assert_needs("v_nop", Hazard);
    Kernel::new(RDNA3, &format!("{first}\n {first}")).run();
}

#[test]
fn a_wide_product_must_not_overlap_its_factors_on_rdna3() {
    let line = "v_mad_u64_u32 v[2:3], null, v3, v0, 0";
    Kernel::new(RDNA3, line).assert_faults(Hazard);
    Kernel::new(RDNA2, line).run();
}

#[test]
fn registers_beyond_the_descriptors_count_fault() {
    for lines in
        ["v_mov_b32 v8, 0", "global_load_dwordx2 v[7:8], v1, s[12:13]", "s_mov_b32 m0, 6\n v_movreld_b32 v2, 0"]
    {
        Kernel { vgprs: 8, ..Kernel::new(RDNA2, lines) }.assert_faults(RegisterOutOfRange);
        Kernel { vgprs: 16, ..Kernel::new(RDNA2, lines) }.run();
    }
}

#[test]
fn operands_that_the_hardware_cannot_take_fault() {
    // s_mov_b64 s[1:2], 0
    assert!(Kernel::new(RDNA2, ".long 0xbe810480").assert_faults(IllegalInstruction).contains("not aligned"));
    // v_fma_f32 v0, s0, s1, s2
    let message = Kernel::new(RDNA2, ".long 0xd54b0000\n .long 0x00080200").assert_faults(IllegalInstruction);
    assert!(message.contains("v_fma_f32 v0, s0, s1, s2") && message.contains("scalar values"), "{message}");
    Kernel::new(RDNA2, ".long 0xffffffff").assert_faults(IllegalInstruction);
}
