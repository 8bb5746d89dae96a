//! What GCN and CDNA do otherwise than RDNA: their launch, registers, counters, wait states and arithmetic.

use comber_emulator::FaultKind::{Hazard, Malformed, MissingWait, RegisterOutOfRange, UnpublishedStore};

use super::harness::{CDNA1, CDNA2, CDNA3, CDNA4, GCN5, Kernel, OLD, assert_evaluates, assert_lanes};

const ALL: [&str; 5] = [GCN5, CDNA1, CDNA2, CDNA3, CDNA4];
const ONE: u32 = 0x3f80_0000;
const TWO: u32 = 0x4000_0000;
const THREE: u32 = 0x4040_0000;

#[test]
fn most_16_bit_results_clear_the_high_half() {
    for chip in ALL {
        assert_evaluates(
            chip,
            &[
                ("v_add_f16 v10, v2, v3", &[0x3c00, 0x4000], &[0x4200]),
                ("v_add_u16 v10, v2, v3", &[0xffff, 2], &[1]),
                ("v_lshlrev_b16_e64 v10, 4, v2", &[0x1234], &[0x2340]),
                ("v_cvt_f16_f32 v10, v2", &[ONE], &[0x3c00]),
                ("v_mad_legacy_u16 v10, v2, v2, v3", &[3, 4], &[13]),
                ("v_mad_u16 v10, v2, v2, v3", &[3, 4], &[0xaaaa_000d]),
                ("v_fma_f16 v10, v2, v2, v2 op_sel:[0,0,0,1]", &[0x4000], &[0x4600_bbbb]),
                ("v_add_i16 v10, v2, v3 clamp", &[0x7fff, 1], &[0xaaaa_7fff]),
            ],
        );
    }
}

#[test]
fn mad_mix_rounds_its_product() {
    let line = |name: &str| format!("{name} v10, v2, v2, v3");
    let inputs = [0x3f80_0800, 0xbf80_1000];
    assert_evaluates(GCN5, &[(&line("v_mad_mix_f32"), &inputs, &[0])]);
    assert_evaluates(CDNA1, &[(&line("v_fma_mix_f32"), &inputs, &[0x3380_0000])]);
    assert_evaluates(GCN5, &[("v_mad_mixhi_f16 v10, v2, v3, v3 op_sel_hi:[1,0,0]", &[0x4000, ONE], &[0x4200_bbbb])]);
}

#[test]
fn packed_floats_pick_and_negate_dwords() {
    let (inputs, six, minus_one) = (&[ONE, TWO, THREE, TWO][..], 0x40c0_0000, 0xbf80_0000);
    assert_evaluates(
        CDNA2,
        &[
            ("v_pk_mul_f32 v[10:11], v[2:3], v[4:5]", inputs, &[THREE, 0x4080_0000]),
            ("v_pk_mul_f32 v[10:11], v[2:3], s[22:23] op_sel:[1,0] op_sel_hi:[0,1]", inputs, &[six, TWO]),
            ("v_pk_add_f32 v[10:11], v[2:3], 1.0 op_sel_hi:[1,0] neg_hi:[1,0]", inputs, &[TWO, minus_one]),
            ("v_pk_fma_f32 v[10:11], v[2:3], v[4:5], v[2:3] neg_lo:[0,0,1]", inputs, &[TWO, six]),
            ("v_pk_mov_b32 v[10:11], v[2:3], v[4:5] op_sel:[1,0]", &[1, 2, 3, 4], &[2, 3]),
        ],
    );
}

#[test]
fn instructions_of_cdna3_and_4() {
    assert_evaluates(
        CDNA4,
        &[
            ("v_lshl_add_u64 v[10:11], v[2:3], 4, s[20:21]", &[0xf000_0001, 0], &[0xf000_0011, 15]),
            ("v_mov_b64 v[10:11], -1", &[], &[u32::MAX; 2]),
            ("v_bitop3_b32 v10, v2, v3, v4 bitop3:0xca", &[0xff00, 0x1234, 0xabcd], &[0x12cd]),
            ("v_cvt_pk_bf16_f32 v10, v2, v3", &[0x3f80_8000, 0x3f81_8000], &[0x3f82_3f80]),
            ("v_ashr_pk_i8_i32 v10, v2, v3, 1", &[1000, -6i32 as u32], &[0xaaaa_fd7f]),
            ("v_minimum3_f32 v10, v2, v3, v2", &[ONE, 0x7f80_0001], &[0x7fc0_0001]),
        ],
    );
}

#[test]
fn the_8_bit_floats_of_cdna3_have_no_infinity_and_another_bias() {
    let cases = |expected: [&'static [u32]; 5]| {
        let lines: [(&str, &[u32]); 5] = [
            ("v_cvt_f32_fp8_sdwa v10, v2 src0_sel:BYTE_1", &[0x4000]),
            ("v_cvt_pk_f32_bf8 v[10:11], v2", &[0x7c01]),
            ("v_cvt_pk_fp8_f32 v10, v2, v3 op_sel:[0,0,1]", &[0x4380_0000, 0xb500_0000]),
            ("v_cvt_pk_bf8_f32 v10, v2, v3", &[0x3f90_0000, 0x7f80_0000]),
            ("v_cvt_sr_fp8_f32 v10, v2, v3 op_sel:[0,0,1,0]", &[0x3f80_0001, u32::MAX]),
        ];
        std::array::from_fn::<_, 5, _>(|index| (lines[index].0, lines[index].1, expected[index]))
    };
    assert_evaluates(
        CDNA3,
        &cases([&[ONE], &[0x3700_0000, 0x4700_0000], &[0x0080_bbbb], &[0xaaaa_8040], &[0xaaaa_41bb]]),
    );
    assert_evaluates(
        CDNA4,
        &cases([&[TWO], &[0x3780_0000, 0x7f80_0000], &[0x8078_bbbb], &[0xaaaa_7c3c], &[0xaaaa_39bb]]),
    );
}

#[test]
fn dpp_and_permutes_reach_across_the_wave() {
    let shifted = |control: &str| Kernel::new(GCN5, &format!("v_mov_b32_dpp v10, v0 {control} bank_mask:0xf"));
    assert_lanes(shifted("wave_shr:1 row_mask:0xf"), |lane| lane.checked_sub(1).unwrap_or(OLD));
    assert_lanes(shifted("wave_rol:1 row_mask:0xf"), |lane| (lane + 1) % 64);
    assert_lanes(shifted("row_bcast:15 row_mask:0xa"), |lane| if lane & 16 != 0 { lane / 16 * 16 - 1 } else { OLD });
    assert_lanes(shifted("row_bcast:31 row_mask:0xc"), |lane| if lane >= 32 { 31 } else { OLD });
    assert_lanes(Kernel::new(CDNA2, "ds_bpermute_b32 v10, v1, v0 offset:4"), |lane| (lane + 1) % 64);
    let swap = Kernel::new(CDNA4, "s_nop 1\n v_permlane32_swap_b32 v10, v0");
    assert_lanes(swap, |lane| lane.checked_sub(32).unwrap_or(OLD));
}

#[test]
fn a_lane_is_written_from_a_scalar_at_a_number_in_m0() {
    let kernel = Kernel::new(GCN5, "s_mov_b32 s20, 7\n s_mov_b32 m0, 40\n v_writelane_b32 v10, s20, m0");
    assert_lanes(kernel, |lane| if lane == 40 { 7 } else { OLD });
}

#[test]
fn a_compare_into_exec_writes_its_mask_too() {
    let kernel = Kernel::new(GCN5, "v_cmpx_gt_u32_e64 s[20:21], 3, v0\n v_mov_b32 v10, s20");
    assert_lanes(kernel, |lane| if lane < 3 { 7 } else { OLD });
}

#[test]
fn an_index_moves_the_operands_that_it_is_turned_on_for() {
    let indexed = |mode, line| format!("s_set_gpr_idx_on s20, gpr_idx({mode})\n {line}\n s_set_gpr_idx_off");
    assert_evaluates(GCN5, &[(&indexed("SRC0", "v_mov_b32 v10, v2"), &[2, 5, 6], &[6])]);
    assert_evaluates(CDNA3, &[(&indexed("DST", "v_mov_b32 v10, v3"), &[1, 5], &[0xaaaa_bbbb, 5])]);
    Kernel::new(GCN5, &format!("s_mov_b32 s20, 40\n {}", indexed("DST", "v_mov_b32 v10, 0")))
        .assert_faults(RegisterOutOfRange);
}

#[test]
fn accumulation_registers_are_counted_apart() {
    for chip in [CDNA1, CDNA2] {
        let lines = "v_accvgpr_write_b32 a7, v0\n s_nop 2\n v_accvgpr_read_b32 v10, a7\n s_nop 1";
        assert_lanes(Kernel { agprs: 8, ..Kernel::new(chip, lines) }, |lane| lane);
    }
    let kernel = |line| Kernel { vgprs: 12, agprs: 4, ..Kernel::new(CDNA2, line) };
    kernel("global_load_dwordx4 a[0:3], v1, s[12:13]").run();
    assert!(kernel("v_accvgpr_write_b32 a4, 0").assert_faults(RegisterOutOfRange).contains("a4 is beyond the 4"));
    kernel("v_mov_b32 v12, 0").assert_faults(RegisterOutOfRange);
    kernel("global_load_dword a0, v1, s[12:13]\n FIX\n v_accvgpr_read_b32 v2, a0")
        .assert_needs("s_waitcnt 0", MissingWait);
    Kernel { vgprs: 16, ..Kernel::new(CDNA2, "v_lshlrev_b64 v[2:3], v15, v[2:3]") }.assert_faults(Hazard);
}

#[test]
fn special_registers_take_the_last_of_a_waves_scalars() {
    let kernel = |lines| Kernel { sgprs: 32, ..Kernel::new(GCN5, lines) };
    kernel("s_mov_b32 s31, 0").run();
    kernel("s_mov_b32 s29, 0\n s_mov_b64 vcc, 0").run();
    for lines in ["s_mov_b32 s32, 0", "s_mov_b32 s30, 0\n s_mov_b64 vcc, 0", "s_mov_b32 flat_scratch_lo, s26"] {
        kernel(lines).assert_faults(RegisterOutOfRange);
    }
}

#[test]
fn scratch_starts_at_flat_scratch_until_cdna3() {
    let access = "s_mov_b32 s20, 8\n scratch_store_dword off, v0, s20\n scratch_load_dword v10, off, s20\n s_waitcnt 0";
    let set_up = "s_add_u32 flat_scratch_lo, s8, s11\n s_addc_u32 flat_scratch_hi, s9, 0";
    assert_lanes(Kernel::new(GCN5, &format!("{set_up}\n {access}")), |lane| lane);
    assert!(Kernel::new(GCN5, access).try_run(&[]).is_err());
    assert_lanes(Kernel::new(CDNA3, access), |lane| lane);
}

#[test]
fn arguments_can_be_preloaded() {
    // The arguments follow the ten user SGPRs.
    let lines = "global_store_dword v1, v0, s[10:11]";
    assert_eq!(Kernel { preloaded: 2, ..Kernel::new(CDNA3, lines) }.run()[..3], [0, 1, 2]);
    Kernel { preloaded: 2, ..Kernel::new(GCN5, lines) }.assert_faults(Malformed);
}

#[test]
fn stores_count_among_loads_and_flat_accesses_keep_no_order() {
    let load = "global_load_dword v2, v1, s[12:13]";
    let read = "s_waitcnt vmcnt(1)\n v_mov_b32 v3, v2";
    Kernel::new(GCN5, &format!("{load}\n FIX\n {read}"))
        .assert_needs("global_store_dword v1, v0, s[12:13]", MissingWait);
    let to_lds =
        "s_mov_b64 s[20:21], src_shared_base\n v_mov_b32 v4, 0\n v_mov_b32 v5, s21\n flat_load_dword v6, v[4:5]";
    Kernel::new(GCN5, &format!("{load}\n {to_lds}\n {read}")).assert_faults(MissingWait);
    let exchange = "ds_write_b32 v1, v0\n FIX\n s_barrier\n v_xor_b32 v2, 256, v1\n ds_read_b32 v3, v2";
    Kernel::new(CDNA2, exchange).items(128, 128).assert_needs("s_waitcnt lgkmcnt(0)", UnpublishedStore);
}

#[test]
fn wait_states_are_counted_along_the_path_taken() {
    let lines = "v_mov_b32 v2, 0\n s_branch 0\n FIX\n v_mov_b32_dpp v3, v2 row_shr:1 row_mask:0xf bank_mask:0xf";
    for chip in ALL {
        Kernel::new(chip, lines).assert_needs("s_nop 0", Hazard);
    }
    let carry = "v_add_co_u32 v2, vcc, v0, v0\n FIX\n v_addc_co_u32 v3, vcc, v0, v0, vcc";
    Kernel::new(CDNA3, carry).assert_needs("s_nop 1", Hazard);
    Kernel::new(CDNA2, carry).with_fix("").run();
}

#[test]
fn error_correction_makes_a_16_bit_load_clear_the_other_half() {
    let lines = "v_mov_b32 v2, 7\n global_load_short_d16_hi v2, v1, s[12:13]\n s_waitcnt 0\n global_store_dword v1, v2, s[12:13]";
    let first = |sramecc| Kernel { sramecc, ..Kernel::new(CDNA2, lines) }.items(1, 1).run_on(&[5])[0];
    assert_eq!([first(false), first(true)], [0x5_0007, 0x5_0000]);
}

#[test]
fn a_buffer_is_checked_by_offset_unless_it_is_indexed() {
    let load = |stride: u32, mode: &str, address: &str| {
        let resource = format!(
            "s_or_b32 s21, s13, {:#x}\n s_mov_b32 s20, s12\n s_mov_b32 s22, 8\n s_mov_b32 s23, 0x27000",
            stride << 16
        );
        let lines = format!(
            "{resource}\n buffer_load_dword v2, {address}, s[20:23], 0 {mode}\n s_waitcnt 0\n global_store_dword v1, v2, s[12:13]"
        );
        Kernel::new(CDNA3, &lines).run_on(&[1; 64]).iter().sum::<u32>()
    };
    assert_eq!([load(0, "offen", "v1"), load(4, "offen", "v1"), load(4, "idxen", "v0")], [2, 2, 8]);
}

#[test]
fn float_atomics_add_doubles_and_pairs() {
    let after = |line: &str, data: [u32; 2], old: [u32; 2]| {
        let lines =
            format!("v_mov_b32 v2, {:#x}\n v_mov_b32 v3, {:#x}\n v_mov_b32 v4, 0\n {line}, s[12:13]", data[0], data[1]);
        Kernel::new(CDNA3, &lines).items(2, 2).run_on(&old)
    };
    assert_eq!(after("global_atomic_add_f64 v4, v[2:3]", [0, 0x3ff0_0000], [0, 0x3ff0_0000]), [0, 0x4008_0000]);
    assert_eq!(after("global_atomic_pk_add_f16 v4, v2", [0x3c00_4000, 0], [0x3c00_0000, 9]), [0x4200_4400, 9]);
    assert_eq!(after("global_atomic_pk_add_bf16 v4, v2", [0x3f80_4000, 0], [0x3f80_0000, 9]), [0x4040_4080, 9]);
}
