//! Integer arithmetic, scalar and vector, and what the encodings do to operands and results.

use super::harness::{CHIPS, RDNA2, RDNA3, UNTOUCHED, assert_evaluates};

#[test]
fn scalar_arithmetic_sets_its_result_and_scc() {
    let cases: &[(&str, &[u32], [u32; 2])] = &[
        ("s_add_u32 s30, s20, s21", &[u32::MAX, 2], [1, 1]),
        ("s_add_i32 s30, s20, s21", &[u32::MAX, 2], [1, 0]),
        ("s_add_i32 s30, s20, s21", &[0x7fff_ffff, 1], [0x8000_0000, 1]),
        ("s_sub_u32 s30, s20, s21\n s_subb_u32 s30, s21, s20", &[1, 2], [0, 0]),
        ("s_lshl2_add_u32 s30, s20, s21", &[0x4000_0001, 3], [7, 1]),
        ("s_min_i32 s30, s20, s21", &[u32::MAX, 2], [u32::MAX, 1]),
        ("s_min_u32 s30, s20, s21", &[u32::MAX, 2], [2, 0]),
        ("s_bfe_i32 s30, s20, s21", &[0x0000_0b00, 0x0004_0008], [-5i32 as u32, 1]),
        ("s_bfe_u32 s30, s20, s21", &[u32::MAX, 8], [0, 0]),
        ("s_ashr_i64 s[30:31], s[20:21], 36", &[0, 0x8000_0000], [0xf800_0000, 1]),
        ("s_cmp_eq_u32 0, 0\n s_flbit_i32 s30, s20", &[0xffff_0000], [16, 1]),
        ("s_cmp_eq_u32 0, 1\n s_ff1_i32_b64 s30, s[20:21]", &[0, 4], [34, 0]),
        ("s_cmp_eq_u32 0, 1\n s_mul_hi_i32 s30, s20, s21", &[u32::MAX, 2], [u32::MAX, 0]),
        ("s_movk_i32 s30, 0xffff\n s_cmpk_lt_u32 s20, 0xffff", &[0x1_0000], [u32::MAX, 0]),
        ("s_mov_b32 s30, s20\n s_addk_i32 s30, 0xfffe", &[5], [3, 0]),
        ("s_andn1_saveexec_b32 s30, s20\n s_mov_b32 exec_lo, 1", &[1], [1, 0]),
        ("s_mov_b32 m0, 2\n s_cmp_eq_u32 0, 1\n s_movrels_b32 s30, s20", &[7, 8, 9], [9, 0]),
    ];
    for (lines, inputs, expected) in cases {
        let lines = format!("{lines}\n s_cselect_b32 s31, 1, 0\n v_mov_b32 v10, s30\n v_mov_b32 v11, s31");
        CHIPS.iter().for_each(|chip| assert_evaluates(chip, &[(&lines, inputs, expected)]));
    }
}

#[test]
fn vector_integer_arithmetic() {
    for chip in CHIPS {
        assert_evaluates(
            chip,
            &[
                (
                    "v_add_co_u32 v10, vcc_lo, v2, v4\n v_add_co_ci_u32 v11, vcc_lo, v3, v5, vcc_lo",
                    &[u32::MAX, 1, 2, 3],
                    &[1, 5],
                ),
                (
                    "v_sub_co_u32 v10, s30, v2, v4\n v_subrev_co_ci_u32 v11, null, v5, v3, s30",
                    &[1, 9, 2, 3],
                    &[u32::MAX, 5],
                ),
                (
                    "v_sub_nc_u32 v10, v2, v3 clamp\n v_add_nc_i32 v11, v3, v3 clamp",
                    &[1, 0x7000_0000],
                    &[0, 0x7fff_ffff],
                ),
                ("v_mad_u64_u32 v[10:11], null, v2, v3, v[4:5]", &[u32::MAX, u32::MAX, 5, 0], &[6, 0xffff_fffe]),
                ("v_mad_i64_i32 v[10:11], null, v2, v3, -1", &[u32::MAX, 3], &[-4i32 as u32, u32::MAX]),
                (
                    "v_mul_i32_i24 v10, v2, v3\n v_mul_hi_u32_u24 v11, v2, v2",
                    &[0x01ff_ffff, 3],
                    &[-3i32 as u32, 0xffff],
                ),
                ("v_bfe_i32 v10, v2, 4, 4\n v_bfe_u32 v11, v2, 4, 32", &[0xf0], &[u32::MAX, 0]),
                ("v_perm_b32 v10, v2, v3, v4", &[0x8877_6655, 0x4433_2211, 0x0b0c_0401], &[0xff00_5522]),
                ("v_alignbit_b32 v10, v2, v3, 40\n v_ffbh_i32 v11, -1", &[0x12, 0x3400], &[0x1200_0034, u32::MAX]),
                ("v_med3_i32 v10, v2, v3, v4\n v_med3_u32 v11, v2, v3, v4", &[u32::MAX, 7, 3], &[3, 7]),
                ("v_msad_u8 v10, v2, v3, 1\n v_lerp_u8 v11, v2, v3, 1", &[0x0a0a, 0x0003], &[8, 0x0507]),
                ("v_swap_b32 v10, v2\n v_mov_b32 v11, v2", &[7], &[7, UNTOUCHED]),
                ("s_mov_b32 m0, 1\n v_movrels_b32 v10, v2\n v_movreld_b32 v10, v2", &[7, 8], &[8, 7]),
            ],
        );
    }
}

#[test]
fn a_16_bit_result_keeps_the_other_half() {
    for chip in CHIPS {
        assert_evaluates(
            chip,
            &[
                ("v_add_nc_u16 v10, v2, v3", &[0x0001_ffff, 0x0002_0003], &[0xaaaa_0002]),
                ("v_add_nc_u16 v10, v2, v3 op_sel:[1,0,1]", &[0x0001_ffff, 0x0002_0003], &[0x0004_bbbb]),
                (
                    "v_cvt_f16_f32 v10, 1.0\n v_fma_mixhi_f16 v11, v2, v2, 0",
                    &[2f32.to_bits()],
                    &[0xaaaa_3c00, 0x4400_bbbb],
                ),
            ],
        );
    }
    assert_evaluates(
        RDNA3,
        &[("v_mov_b16 v10.h, v2.l\n v_swap_b16 v11.l, v2.h", &[0x1111_2222], &[0x2222_bbbb, 0xaaaa_1111])],
    );
}

#[test]
fn sdwa_selects_and_places_fields() {
    let lines = |unused: &str| {
        format!(
            "v_add_nc_u32_sdwa v10, sext(v2), v3 dst_sel:BYTE_1 dst_unused:{unused} src0_sel:BYTE_2 src1_sel:WORD_1"
        )
    };
    let inputs = [0x00fb_0000, 0x0002_0000];
    assert_evaluates(
        RDNA2,
        &[
            (&lines("UNUSED_PAD"), &inputs, &[0x0000_fd00]),
            (&lines("UNUSED_SEXT"), &inputs, &[0xffff_fd00]),
            (&lines("UNUSED_PRESERVE"), &inputs, &[0xaaaa_fdbb]),
        ],
    );
}

#[test]
fn packed_instructions_pick_halves_for_each_result() {
    for chip in CHIPS {
        assert_evaluates(
            chip,
            &[
                ("v_pk_add_u16 v10, v2, v3 op_sel:[1,0] op_sel_hi:[0,1]", &[0x0001_0002, 0x0010_0020], &[0x0012_0021]),
                ("v_pk_sub_i16 v10, v2, v3 clamp", &[0x8000_7fff, 0x0001_ffff], &[0x8000_7fff]),
                // An inline constant fills only the low half.
                (
                    "v_pk_add_f16 v10, v2, 1.0\n v_pk_add_f16 v11, v2, 1.0 op_sel_hi:[1,0] neg_hi:[0,1]",
                    &[0x4000_4000],
                    &[0x4000_4200, 0x3c00_4200],
                ),
                // The high result reads the low half from before the low result replaced it.
                (
                    "v_mov_b32 v10, v2\n v_pk_add_u16 v10, v10, 0 op_sel:[1,0] op_sel_hi:[0,0]",
                    &[0x0001_0002],
                    &[0x0002_0001],
                ),
                (
                    "v_fma_mix_f32 v10, v2, -v3, v2 op_sel:[1,0,0] op_sel_hi:[1,0,1]",
                    &[0x4000_3c00, 3f32.to_bits()],
                    &[(-5f32).to_bits()],
                ),
            ],
        );
    }
}

#[test]
fn dot_products() {
    assert_evaluates(
        RDNA2,
        &[
            ("v_dot4_i32_i8 v10, v2, v3, 1\n v_dot4_u32_u8 v11, v2, v3, 1", &[0x02ff, 0x0403], &[6, 774]),
            ("v_dot2_f32_f16 v10, v2, v3, 1.0", &[0x4000_3c00, 0x4200_4400], &[11f32.to_bits()]),
        ],
    );
    assert_evaluates(RDNA3, &[("v_dot4_i32_iu8 v10, v2, v2, 0 neg_lo:[1,0,0]", &[0xff], &[-255i32 as u32])]);
}

#[test]
fn both_halves_of_a_dual_issue_pair_read_before_either_writes() {
    assert_evaluates(
        RDNA3,
        &[("v_mov_b32 v11, 5\n v_dual_mov_b32 v10, v11 :: v_dual_mov_b32 v11, v10", &[], &[5, UNTOUCHED])],
    );
}

#[test]
fn a_call_returns_to_its_caller() {
    let lines = "
        s_getpc_b64 s[30:31]
        s_add_u32 s30, s30, 20
        s_addc_u32 s31, s31, 0
        s_swappc_b64 s[30:31], s[30:31]
        v_mov_b32 v11, 2
        s_branch @done
        v_mov_b32 v10, 1
        s_setpc_b64 s[30:31]
        done:";
    assert_evaluates(RDNA2, &[(lines, &[], &[1, 2])]);
}
