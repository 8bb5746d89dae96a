//! Addressing, bounds and atomics in each kind of memory.

use comber_emulator::FaultKind;

use super::harness::{CHIPS, GCN5, Kernel, RDNA1, RDNA2, RDNA3, RDNA4, assert_evaluates, evaluation};

const SET_FLAT_SCRATCH: &str = "
    s_add_u32 s8, s8, s11
    s_addc_u32 s9, s9, 0
    s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s8
    s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s9";

#[test]
fn narrow_loads_extend_or_keep_the_other_half() {
    let after_store = |loads: &str| format!("ds_write_b32 v1, v2\n {loads}\n s_waitcnt lgkmcnt(0)");
    for chip in CHIPS {
        assert_evaluates(
            chip,
            &[
                (
                    &after_store("ds_read_i8 v10, v1 offset:1\n ds_read_u16 v11, v1"),
                    &[0x1234_8056],
                    &[0xffff_ff80, 0x8056],
                ),
                (
                    &after_store("ds_read_i8_d16 v10, v1 offset:1\n ds_read_u16_d16_hi v11, v1"),
                    &[0x1234_8056],
                    &[0xaaaa_ff80, 0x8056_bbbb],
                ),
                (&after_store("ds_write_b8_d16_hi v1, v2\n ds_read_b32 v10, v1"), &[0x1234_8056], &[0x1234_8034]),
            ],
        );
    }
}

#[test]
fn a_two_address_load_may_overwrite_its_address() {
    let lines = "ds_write2st64_b32 v1, v2, v3 offset0:1 offset1:0\n v_mov_b32 v10, 0\n ds_read2_b32 v[10:11], v10 offset1:64\n s_waitcnt lgkmcnt(0)";
    assert_evaluates(RDNA2, &[(lines, &[7, 8], &[8, 7])]);
}

#[test]
fn atomics_return_the_old_value() {
    let lds = |atomic: &str| format!("ds_write_b32 v1, v2\n {atomic}\n ds_read_b32 v11, v1\n s_waitcnt lgkmcnt(0)");
    let global = |atomic: &str| {
        format!(
            "global_store_dword v1, v2, s[12:13]\n global_atomic_{atomic}, s[12:13] glc\n global_load_dword v11, v1, s[12:13]\n s_waitcnt vmcnt(0)"
        )
    };
    assert_evaluates(
        RDNA2,
        &[
            (&lds("ds_cmpst_rtn_b32 v10, v1, v2, v3"), &[5, 6], &[5, 6]),
            (&lds("ds_inc_rtn_u32 v10, v1, v2"), &[5], &[5, 0]),
            (&lds("ds_min_rtn_i32 v10, v1, v3"), &[5, u32::MAX], &[5, u32::MAX]),
            (&global("cmpswap v10, v1, v[3:4]"), &[5, 6, 5], &[5, 6]),
            (&global("cmpswap v10, v1, v[3:4]"), &[5, 6, 4], &[5, 5]),
            (&global("dec v10, v1, v3"), &[0, 9], &[0, 9]),
            (
                &global("fmax v10, v1, v3"),
                &[(-2f32).to_bits(), (-1f32).to_bits()],
                &[(-2f32).to_bits(), (-1f32).to_bits()],
            ),
        ],
    );
    assert_evaluates(RDNA3, &[(&lds("ds_cmpstore_rtn_b32 v10, v1, v3, v2"), &[5, 6], &[5, 6])]);
    let every_lane_adds = Kernel::new(RDNA2, "v_mov_b32 v2, 0\n global_atomic_add v2, v0, s[12:13]").items(128, 64);
    assert_eq!(every_lane_adds.run()[0], 2 * (0..64).sum::<u32>());
}

#[test]
fn the_scratch_resource_flat_scratch_and_the_aperture_reach_the_same_bytes() {
    let lines = format!(
        "{SET_FLAT_SCRATCH}
        s_add_u32 s0, s0, s11
        s_addc_u32 s1, s1, 0
        v_add_nc_u32 v2, 100, v0
        buffer_store_dwordx2 v[1:2], off, s[0:3], 0 offset:8
        s_mov_b64 s[20:21], src_private_base
        v_mov_b32 v4, 12
        v_mov_b32 v5, s21
        flat_load_dword v6, v[4:5]
        scratch_load_dword v7, v4, off offset:-4
        s_waitcnt vmcnt(0) lgkmcnt(0)
        v_lshl_or_b32 v6, v7, 16, v6
        global_store_dword v1, v6, s[12:13]"
    );
    let expected: Vec<u32> = (0..128).map(|item| (4 * item) << 16 | (100 + item)).collect();
    assert_eq!(Kernel::new(RDNA2, &lines).items(128, 128).run()[..128], expected);
    assert_eq!(Kernel::new(RDNA2, &lines).wave64().items(128, 128).run()[..128], expected);
}

#[test]
fn scratch_needs_setting_up_unless_it_is_architected() {
    let store = "FIX\n v_mov_b32 v2, 0\n scratch_store_dword v2, v0, off";
    Kernel::new(RDNA2, store).assert_needs(SET_FLAT_SCRATCH, FaultKind::BadAccess);
    Kernel::new(RDNA3, store).with_fix("").run();
    let store = Kernel::new(RDNA2, "FIX\n buffer_store_dword v0, off, s[0:3], 0");
    store.assert_needs("s_add_u32 s0, s0, s11\n s_addc_u32 s1, s1, 0", FaultKind::BadAccess);
}

#[test]
fn a_dynamic_stack_extends_scratch() {
    let kernel = Kernel::new(RDNA3, "scratch_store_b32 off, v0, off offset:32");
    kernel.assert_faults(FaultKind::BadAccess);
    Kernel { dynamic_stack: true, ..kernel }.run();
}

#[test]
fn a_flat_address_reaches_lds_through_its_aperture() {
    let lines = "s_mov_b64 s[30:31], src_shared_base\n v_mov_b32 v3, 8\n v_mov_b32 v4, s31\n flat_store_dword v[3:4], v2\n ds_read_b32 v10, v3\n s_waitcnt lgkmcnt(0)";
    CHIPS.iter().for_each(|chip| assert_evaluates(chip, &[(lines, &[7], &[7])]));
}

#[test]
fn a_buffer_resource_checks_each_dword() {
    let lines = "
        s_mov_b32 s14, 12
        s_mov_b32 s15, 0x31016000
        buffer_load_dwordx2 v[2:3], v1, s[12:15], 0 offen
        s_waitcnt vmcnt(0)
        v_add3_u32 v2, v2, v3, 1000
        buffer_store_dword v2, v1, s[12:15], 0 offen";
    for chip in CHIPS {
        assert_eq!(Kernel::new(chip, lines).run_on(&[1, 2, 4, 8]), [1003, 1006, 1004, 8]);
    }
}

#[test]
fn an_access_outside_its_memory_faults() {
    for line in [
        "global_load_dword v2, v1, s[12:13] offset:900",
        "global_store_byte v1, v0, s[12:13] offset:-1",
        "s_load_dword s20, s[12:13], 1024",
        "ds_write_b32 v1, v0 offset:900",
        "ds_read_b32 v2, v1 offset:900",
        "v_mov_b32 v2, 0\n v_mov_b32 v3, 0\n flat_load_dword v2, v[2:3]",
        "global_store_dword v1, v0, s[6:7]",
        "global_atomic_add v1, v0, s[12:13] offset:2",
        "s_load_dword s20, s[12:13], 2",
        "s_setpc_b64 s[12:13]",
    ] {
        Kernel::new(RDNA2, line).assert_faults(FaultKind::BadAccess);
    }
}

#[test]
fn a_load_may_be_widened_only_to_its_alignment() {
    let load = |offset: u32| Kernel::new(RDNA2, &format!("s_load_dwordx4 s[20:23], s[12:13], {offset}"));
    load(0).run_on(&[0; 3]);
    assert_eq!(load(4).try_run(&[0; 3]).unwrap_err().kind(), FaultKind::BadAccess);
}

#[test]
fn address_arithmetic_must_carry() {
    let lines = "s_add_u32 s12, s12, 256\n FIX\n global_store_dword v1, v0, s[12:13]";
    Kernel::new(RDNA1, lines).assert_needs("s_addc_u32 s13, s13, 0", FaultKind::BadAccess);
}

#[test]
fn a_scalar_load_must_not_read_what_a_vector_store_wrote() {
    let load = |offset: u32| {
        let lines = format!(
            "global_store_byte v1, v0, s[12:13] offset:7\n s_waitcnt_vscnt null, 0\n s_load_dword s20, s[12:13], {offset}"
        );
        Kernel::new(RDNA2, &lines).items(1, 1)
    };
    load(4).assert_faults(FaultKind::StaleScalarLoad);
    load(0).run();
}

#[test]
fn registers_and_lds_start_as_noise() {
    let found = Kernel::new(RDNA2, &evaluation("v_mov_b32 v10, s50\n ds_read_b32 v11, v1\n s_waitcnt lgkmcnt(0)", &[]))
        .items(1, 1)
        .run();
    assert!(found[0] != 0 && found[1] != 0);
    let found = Kernel::new(RDNA2, "global_store_dword v1, v20, s[12:13]").run();
    assert!(found[..32].windows(2).all(|lanes| lanes[0] != lanes[1]));
}

#[test]
fn a_buffer_format_converts_each_lanes_element() {
    // Four channels of 8-bit `unorm`, and two of 16-bit `sint`, as each generation numbers them.
    for (chip, unorm, sint) in [(GCN5, 10 << 3, 5 | 5 << 4), (RDNA2, 56, 28), (RDNA4, 42, 28)] {
        let run = |access: &str, input: &[u32]| {
            // The channels are selected as red, blue, zero and one; the buffer ends after one element.
            let flags = 4 | 6 << 3 | 1 << 9 | unorm << 12 | 3 << 28;
            let resource = format!(
                "s_mov_b64 s[20:21], s[12:13]\n s_mov_b32 s22, 4\n s_mov_b32 s23, {flags:#x}\n s_mov_b32 s24, 0"
            );
            let store = "s_waitcnt 0\n v_lshlrev_b32 v1, 4, v0\n global_store_dwordx4 v1, v[4:7], s[12:13] offset:8";
            Kernel::new(chip, &format!("{resource}\n {access}\n {store}"))
                .items(2, 2)
                .run_on(&[input, &[0; 8]].concat())
        };
        let (one, place) = (1f32.to_bits(), "v[4:7], v1, s[20:23], s24");
        let loaded = run(&format!("buffer_load_format_xyzw {place} offen"), &[0x00ff_0033, 9]);
        assert_eq!(loaded[2..], [0.2f32.to_bits(), one, 0, one, 0, 0, 0, one], "{chip}");
        let typed = run(&format!("tbuffer_load_format_xyzw {place} format:{sint} offen"), &[0xfffe_0003, 9]);
        assert_eq!(typed[2..6], [3, -2i32 as u32, 0, 1], "{chip}");
        let store = format!(
            "v_mov_b32 v4, 1.0\n v_mov_b32 v5, 0\n v_mov_b32 v6, 4.0\n v_mov_b32 v7, -1.0
            buffer_store_format_xyzw {place} offen"
        );
        assert_eq!(run(&store, &[9, 9])[..2], [0x00ff_00ff, 9], "{chip}");
    }
}
