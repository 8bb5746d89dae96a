//! What RDNA 4 does otherwise than RDNA 3: its launch, counters, barriers, hazard and arithmetic.

use comber_emulator::FaultKind::{Hazard, MissingWait, UnpublishedStore};
use comber_emulator::Launch;

use super::harness::{Kernel, RDNA3, RDNA3_5, RDNA4, assert_evaluates, assert_lanes};

const ONE: u32 = 0x3f80_0000;
const TWO: u32 = 0x4000_0000;
const SIGNALLING: u32 = 0x7f80_0001;

#[test]
fn the_work_groups_id_arrives_in_trap_registers() {
    let lines = "s_lshr_b32 s20, ttmp7, 14\n s_lshl1_add_u32 s20, ttmp7, s20\n s_add_co_u32 s20, s20, ttmp9
        s_and_b32 s20, s20, 7\n s_lshl_b32 s21, s20, 2\n v_mov_b32 v2, s21\n v_mov_b32 v3, ttmp7
        global_store_b32 v2, v3, s[12:13]";
    let kernel = Kernel { launch: Launch::new([2; 3], [1; 3]), ..Kernel::new(RDNA4, lines) };
    assert_eq!(kernel.run()[..8], [0, 0, 1, 1, 0x1_0000, 0x1_0000, 0x1_0001, 0x1_0001]);
    let wave_ids = Kernel::new(RDNA4, "v_bfe_u32 v2, ttmp8, 25, 5\n global_store_b32 v1, v2, s[12:13]").items(64, 64);
    assert_eq!(wave_ids.run()[31..33], [0, 1]);
}

#[test]
fn each_kind_of_load_has_its_own_counter() {
    let waits = ["s_wait_loadcnt 0", "s_wait_dscnt 0", "s_wait_kmcnt 0"];
    let loads = [
        ("global_load_b32 v2, v1, s[12:13]", "v2"),
        ("ds_load_b32 v2, v1", "v2"),
        ("s_load_b32 s2, s[12:13], 0", "s2"),
    ];
    for ((load, result), wait) in loads.into_iter().zip(waits) {
        let others = waits.join("\n").replace(wait, "");
        let kernel = Kernel::new(RDNA4, &format!("{load}\n {others}\n FIX\n v_mov_b32 v3, {result}"));
        kernel.assert_needs(wait, MissingWait);
        assert!(kernel.with_fix("").assert_faults(MissingWait).ends_with(wait));
    }
    let twice = "global_load_dword v2, v1, s[12:13]\n FIX\n global_load_dword v2, v1, s[12:13]";
    Kernel::new(RDNA4, twice).assert_needs("s_wait_loadcnt_dscnt 0x3f", MissingWait);
    Kernel::new(RDNA3, twice).with_fix("").run();
}

#[test]
fn a_store_must_be_finished_when_the_barrier_is_signalled() {
    let exchange = |middle: &str| {
        let lines = format!(
            "ds_store_b32 v1, v0\n {middle}\n v_xor_b32 v2, 128, v1\n ds_load_b32 v3, v2\n s_wait_dscnt 0
            global_store_b32 v1, v3, s[12:13]"
        );
        Kernel::new(RDNA4, &lines).items(64, 64)
    };
    assert_eq!(exchange("s_wait_dscnt 0\n s_barrier_signal -1\n s_barrier_wait -1").run()[31..33], [63, 0]);
    exchange("s_barrier_signal -1\n s_wait_dscnt 0\n s_barrier_wait -1").assert_faults(UnpublishedStore);
    exchange("s_wait_dscnt 0\n s_barrier_wait -1").assert_faults(Hazard);
}

#[test]
fn a_scalar_that_a_vector_instruction_read_needs_a_wait_once_it_is_rewritten() {
    for (write, remedy) in
        [("s_mov_b32 s21, 0", "s_wait_alu 0xfffe"), ("v_readfirstlane_b32 s21, v0", "s_wait_alu 0xf1ff")]
    {
        let rest = format!("{write}\n FIX\n v_mov_b32 v3, s21");
        Kernel::new(RDNA4, &format!("v_mov_b32 v2, s20\n {rest}")).assert_needs(remedy, Hazard);
        Kernel::new(RDNA4, &format!("v_mov_b32 v2, s22\n {rest}")).with_fix("").run();
    }
}

#[test]
fn only_rdna3_must_wait_for_a_transcendental() {
    for chip in [RDNA3_5, RDNA4] {
        assert_evaluates(chip, &[("v_rcp_f32 v3, v2\n v_mov_b32 v10, v3", &[TWO], &[0x3f00_0000])]);
    }
}

#[test]
fn scalar_floats_compute_with_no_lane_active() {
    let scalar = |line: &str| format!("s_mov_b32 exec_lo, 0\n {line}\n s_mov_b32 exec_lo, 1\n v_mov_b32 v10, s30");
    let cases: [(&str, &[u32], u32); 7] = [
        ("s_add_f32 s30, s20, s21", &[ONE, TWO], 0x4040_0000),
        ("s_mov_b32 s30, 1.0\n s_fmac_f32 s30, s20, s20", &[TWO], 0x40a0_0000),
        ("s_fmamk_f32 s30, s20, 0x40400000, s21", &[TWO, ONE], 0x40e0_0000),
        ("s_mul_f16 s30, s20, s20", &[0x1234_4000], 0x4400),
        ("s_cvt_hi_f32_f16 s30, s20", &[0x4000_1234], TWO),
        ("s_cvt_i32_f32 s30, s20", &[0xc020_0000], -2i32 as u32),
        ("s_cmp_nlt_f32 s20, s21\n s_cselect_b32 s30, 5, 6", &[SIGNALLING, ONE], 5),
    ];
    for (chip, (line, inputs, expected)) in [RDNA3_5, RDNA4].into_iter().flat_map(|chip| cases.map(|case| (chip, case)))
    {
        assert_evaluates(chip, &[(&scalar(line), inputs, &[expected])]);
    }
    assert_evaluates(RDNA4, &[(&scalar("v_s_sqrt_f32 s30, s20"), &[0x4080_0000], &[TWO])]);
}

#[test]
fn arithmetic_that_is_new() {
    assert_evaluates(
        RDNA4,
        &[
            ("v_max_num_f32 v10, v2, v3", &[SIGNALLING, ONE], &[ONE]),
            ("v_max_num_f32 v10, v2, v2", &[SIGNALLING], &[0x7fc0_0001]),
            ("v_maximum_f32 v10, v3, v2", &[SIGNALLING, ONE], &[0x7fc0_0001]),
            ("s_mul_u64 s[30:31], s[20:21], s[20:21]\n v_mov_b32 v10, s30\n v_mov_b32 v11, s31", &[3, 1], &[9, 6]),
            ("s_sub_nc_u64 s[30:31], s[20:21], 1\n v_mov_b32 v10, s30\n v_mov_b32 v11, s31", &[0, 1], &[u32::MAX, 0]),
            ("v_cvt_f32_fp8_e64 v10, v2 byte_sel:1", &[0x4000], &[TWO]),
            ("v_dot4_f32_fp8_bf8 v10, v2, v3, 1.0", &[0x4038, 0x3c40], &[0x40a0_0000]),
        ],
    );
    let lines = "s_load_i8 s20, s[12:13], 1\n s_load_u16 s21, s[12:13], 2\n s_wait_kmcnt 0\n v_mov_b32 v2, s20\n v_mov_b32 v3, s21
        global_store_b64 v1, v[2:3], s[12:13]";
    assert_eq!(Kernel::new(RDNA4, lines).items(1, 1).run_on(&[0x8765_fe00, 0]), [-2i32 as u32, 0x8765]);
}

#[test]
fn permutes_take_their_lanes_from_a_register_and_cross_a_wave64() {
    assert_lanes(Kernel::new(RDNA4, "v_xor_b32 v2, 3, v0\n v_permlanex16_var_b32 v10, v0, v2"), |lane| lane ^ 19);
    assert_lanes(Kernel::new(RDNA4, "ds_bpermute_b32 v10, v1, v0 offset:4").wave64(), |lane| (lane + 1) % 64);
}
