//! Instructions whose result in one lane depends on others.

use half::f16;

use super::harness::{CHIPS, Kernel, OLD, RDNA2, RDNA3, assert_lanes};

#[test]
fn dpp_shifts_within_rows() {
    for chip in CHIPS {
        let shifted = |rest: &str| Kernel::new(chip, &format!("v_mov_b32_dpp v10, v0 {rest}"));
        assert_lanes(
            shifted("row_shr:2 row_mask:0xf bank_mask:0xf"),
            |lane| if lane % 16 < 2 { OLD } else { lane - 2 },
        );
        assert_lanes(shifted("row_shl:1 row_mask:0xf bank_mask:0xf bound_ctrl:1"), |lane| {
            if lane % 16 == 15 { 0 } else { lane + 1 }
        });
        assert_lanes(shifted("row_xmask:5 row_mask:0x2 bank_mask:0x1"), |lane| {
            if (16..20).contains(&lane) { lane ^ 5 } else { OLD }
        });
        assert_lanes(shifted("quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf").wave64(), |lane| lane ^ 1);
        assert_lanes(shifted("dpp8:[7,6,5,4,3,2,1,0]"), |lane| lane ^ 7);
    }
}

#[test]
fn an_inactive_lane_is_read_only_on_request() {
    let first_lane = |line: &str, value| {
        assert_lanes(Kernel::new(RDNA2, &format!("s_mov_b32 exec_lo, 1\n {line}")), |lane| {
            if lane == 0 { value } else { OLD }
        });
    };
    first_lane("v_mov_b32_dpp v10, v0 row_share:3 row_mask:0xf bank_mask:0xf", OLD);
    first_lane("v_mov_b32_dpp v10, v0 row_share:3 row_mask:0xf bank_mask:0xf fi:1", 3);
    first_lane("v_permlanex16_b32 v10, v0, 2, 0", OLD);
    first_lane("v_permlanex16_b32 v10, v0, 2, 0 op_sel:[1,0]", 18);
    first_lane("v_permlanex16_b32 v10, v0, 2, 0 op_sel:[0,1]", 0);
    first_lane("ds_bpermute_b32 v10, v1, v0 offset:12", 0);
}

#[test]
fn the_lds_crossbar_stays_within_each_half_of_a_wave64() {
    let kernel = |line| Kernel::new(RDNA3, line).wave64();
    assert_lanes(kernel("ds_bpermute_b32 v10, v1, v0 offset:4"), |lane| lane & 32 | ((lane + 1) % 32));
    assert_lanes(kernel("ds_permute_b32 v10, v1, v0 offset:4"), |lane| lane & 32 | ((lane + 31) % 32));
    assert_lanes(kernel("ds_swizzle_b32 v10, v0 offset:16415"), |lane| lane ^ 16);
    assert_lanes(kernel("v_permlane64_b32 v10, v0"), |lane| lane ^ 32);
}

#[test]
fn lane_masks_and_single_lanes() {
    assert_lanes(
        Kernel::new(RDNA2, "v_mbcnt_lo_u32_b32 v10, -1, 0\n v_mbcnt_hi_u32_b32 v10, -1, v10").wave64(),
        |lane| lane,
    );
    let lines = "v_cmpx_lt_u32 40, v0\n v_readfirstlane_b32 s20, v0\n v_writelane_b32 v10, s20, 3";
    assert_lanes(Kernel::new(RDNA2, lines).wave64(), |lane| if lane == 3 { 41 } else { OLD });
    // A compare clears the bits of inactive lanes.
    let lines = "s_mov_b32 exec_lo, 6\n v_cmp_eq_u32 s20, v0, v0\n s_mov_b32 exec_lo, -1\n v_mov_b32 v10, s20";
    assert_lanes(Kernel::new(RDNA2, lines), |_| 6);
}

#[test]
fn wmma_multiplies_matrices_in_both_wave_sizes() {
    let a = |row: usize, k: usize| ((3 * row + k) % 7) as f32;
    let b = |k: usize, column: usize| ((k + 5 * column) % 11) as f32 - 4.0;
    let pack = |element: &dyn Fn(usize) -> f32| -> [u32; 8] {
        let half = |k| u32::from(f16::from_f32(element(k)).to_bits());
        std::array::from_fn(|dword| half(2 * dword) | half(2 * dword + 1) << 16)
    };
    for (lanes, result) in [(32, "v[18:25]"), (64, "v[18:21]")] {
        let lines = format!(
            "v_lshlrev_b32 v1, 6, v0
            global_load_b128 v[2:5], v1, s[12:13]
            global_load_b128 v[6:9], v1, s[12:13] offset:16
            global_load_b128 v[10:13], v1, s[12:13] offset:32
            global_load_b128 v[14:17], v1, s[12:13] offset:48
            s_waitcnt vmcnt(0)
            v_wmma_f32_16x16x16_f16 {result}, v[2:9], v[10:17], 1.0
            global_store_b128 v1, v[18:21], s[12:13]
            global_store_b128 v1, v[22:25], s[12:13] offset:16"
        );
        let kernel = if lanes == 32 { Kernel::new(RDNA3, &lines) } else { Kernel::new(RDNA3, &lines).wave64() };
        let input = (0..lanes).flat_map(|lane| [pack(&|k| a(lane % 16, k)), pack(&|k| b(k, lane % 16))].concat());
        let output = kernel.run_on(&input.collect::<Vec<_>>());
        let groups = lanes / 16;
        for (row, column) in (0..256).map(|index| (index / 16, index % 16)) {
            let found = f32::from_bits(output[16 * (row % groups * 16 + column) + row / groups]);
            assert_eq!(found, 1.0 + (0..16).map(|k| a(row, k) * b(k, column)).sum::<f32>(), "{row}, {column}");
        }
    }
}
