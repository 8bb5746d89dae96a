//! Floating point: modes, modifiers, special values, and the sequences that division is built from.

use super::harness::{CHIPS, Kernel, RDNA1, RDNA2, assert_evaluates, evaluation};

const ONE: u32 = 1f32.to_bits();
const QUIET_NAN: u32 = 0x7fc0_0000;
const SIGNALLING_NAN: u32 = 0x7f80_0001;
const NEGATIVE_ZERO: u32 = 1 << 31;

fn pair(value: f64) -> [u32; 2] {
    [value.to_bits() as u32, (value.to_bits() >> 32) as u32]
}

#[test]
fn the_denormal_mode_is_kept_apart_for_single_precision() {
    let doubled = "v_add_f32 v10, v2, v2\n v_add_f16 v11, v2, v2";
    for chip in CHIPS {
        assert_evaluates(
            chip,
            &[
                (doubled, &[1], &[2, 0xaaaa_0002]),
                (&format!("s_denorm_mode 12\n {doubled}"), &[1], &[0, 0xaaaa_0002]),
                (&format!("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 6, 2), 0\n {doubled}"), &[1], &[2, 0xaaaa_0000]),
                (
                    "s_denorm_mode 1\n v_mul_f32 v10, 0.5, v2\n v_mul_f32 v11, 4.0, v3",
                    &[0x8080_0000, 0x0040_0000],
                    &[NEGATIVE_ZERO, 0x0100_0000],
                ),
                ("s_round_mode 6\n s_getreg_b32 s30, hwreg(HW_REG_MODE, 0, 8)\n v_mov_b32 v10, s30", &[], &[0xf6]),
            ],
        );
    }
}

#[test]
fn some_instructions_flush_whatever_the_mode() {
    assert_evaluates(
        RDNA1,
        &[
            ("v_sqrt_f32 v10, v2\n v_exp_f32 v11, v3", &[1, (-140f32).to_bits()], &[0, 0]),
            ("v_mad_f32 v10, v2, 1.0, 0\n v_fma_f32 v11, v2, 1.0, 0", &[1], &[0, 1]),
            ("s_denorm_mode 0\n v_cmp_class_f32 vcc_lo, v2, v3\n v_mov_b32 v10, vcc_lo", &[1, 0x80], &[1]),
        ],
    );
}

#[test]
fn rounding_modes() {
    let tiny = 1e-30f32.to_bits();
    // To nearest, up, down and toward zero.
    let cases: [(&str, &[u32], [u32; 4]); 6] = [
        ("v_add_f32 v10, 1.0, v2", &[tiny], [ONE, ONE + 1, ONE, ONE]),
        ("v_sub_f32 v10, 1.0, v2", &[tiny], [ONE, ONE, ONE - 1, ONE - 1]),
        ("v_sub_f32 v10, v2, v2", &[ONE], [0, 0, NEGATIVE_ZERO, 0]),
        ("v_mul_f32 v10, -4.0, v2", &[f32::MAX.to_bits()], [0xff80_0000, 0xff7f_ffff, 0xff80_0000, 0xff7f_ffff]),
        ("v_cvt_f32_u32 v10, v2", &[0x0100_0003], [0x4b80_0002, 0x4b80_0002, 0x4b80_0001, 0x4b80_0001]),
        ("v_fma_f64 v[10:11], v[2:3], v[2:3], 1.0", &pair(1e-200), [0, 1, 0, 0]),
    ];
    for (lines, inputs, results) in cases {
        for (mode, result) in results.into_iter().enumerate() {
            assert_evaluates(RDNA2, &[(&format!("s_round_mode {}\n {lines}", 5 * mode), inputs, &[result])]);
        }
    }
}

#[test]
fn special_values() {
    assert_evaluates(
        RDNA2,
        &[
            ("v_min_f32 v10, v2, v3\n v_max_f32 v11, v2, v3", &[0, NEGATIVE_ZERO], &[NEGATIVE_ZERO, 0]),
            ("v_min_f32 v10, 1.0, v2\n v_min_f32 v11, 1.0, v3", &[QUIET_NAN, SIGNALLING_NAN], &[ONE, 0x7fc0_0001]),
            ("v_med3_f32 v10, v2, 1.0, 2.0\n v_mul_legacy_f32 v11, 0, v2", &[QUIET_NAN], &[ONE, 0]),
            (
                "v_fract_f32 v10, v2\n v_frexp_exp_i32_f32 v11, v3",
                &[(-1e-30f32).to_bits(), 1],
                &[ONE - 1, -148i32 as u32],
            ),
            ("v_cvt_i32_f32 v10, v2\n v_cvt_u32_f32 v11, v3", &[QUIET_NAN, 1e20f32.to_bits()], &[0, u32::MAX]),
            ("v_ldexp_f32 v10, v2, v3", &[1.5f32.to_bits(), -149i32 as u32], &[2]),
            ("v_sin_f32 v10, v2\n v_cos_f32 v11, 0.5", &[100.25f32.to_bits()], &[ONE, (-1f32).to_bits()]),
            (
                "v_cvt_pkrtz_f16_f32 v10, v2, v3\n v_cvt_f16_f32 v11, v2",
                &[65520f32.to_bits(), ONE - 1],
                &[0x3bff_7bff, 0xaaaa_7c00],
            ),
            (
                "v_cmp_nlt_f32 s30, v2, 1.0\n v_cmp_ge_f32 s31, v2, 1.0\n v_mov_b32 v10, s30\n v_mov_b32 v11, s31",
                &[QUIET_NAN],
                &[1, 0],
            ),
            ("v_add_f64 v[10:11], 0x40080000, -|v[2:3]|", &pair(-1.0), &pair(2.0)),
            ("v_trig_preop_f64 v[10:11], 1.0, 0", &[], &[0x6dc9_c882, 0x3fe4_5f30]),
        ],
    );
}

#[test]
fn conversion_to_half_rounds_every_tie_to_even() {
    // Each finite half, the tie above it, and the floats on both sides of that tie.
    let value = |bits: u16| half::f16::from_bits(bits).to_f32();
    let tie = |bits: u16| ((value(bits) + value(bits + 1).min(65536.0)) / 2.0).to_bits();
    let input: Vec<u32> =
        (0..0x7c00).flat_map(|bits| [value(bits).to_bits(), tie(bits) - 1, tie(bits), tie(bits) + 1]).collect();
    let lines = "
        v_lshl_add_u32 v1, s10, 7, v1
        global_load_dword v2, v1, s[12:13]
        v_mov_b32 v3, 0
        s_waitcnt vmcnt(0)
        v_cvt_f16_f32 v3, v2
        global_store_dword v1, v3, s[12:13]";
    let output = Kernel::new(RDNA2, lines).items(input.len() as u32, 32).run_on(&input);
    for (bits, found) in (0..).zip(output.chunks(4)) {
        assert_eq!(found, [bits, bits, bits + bits % 2, bits + 1]);
    }
}

#[test]
fn the_output_modifier_needs_flushing_and_no_ieee_mode() {
    let doubled = |ieee: bool, denormal_mode: u32| {
        let lines = evaluation(&format!("s_denorm_mode {denormal_mode}\n v_add_f32 v10, v2, v2 mul:2"), &[ONE]);
        f32::from_bits(Kernel { ieee, ..Kernel::new(RDNA2, &lines).items(1, 1) }.run()[0])
    };
    assert_eq!([doubled(false, 0), doubled(true, 0), doubled(false, 15)], [4.0, 2.0, 2.0]);
}

#[test]
fn clamp_limits_to_the_unit_interval() {
    let lines = "v_mul_f32 v10, v2, 4.0 clamp\n v_mul_f32 v11, v2, -4.0 clamp";
    assert_evaluates(RDNA2, &[(lines, &[ONE], &[ONE, 0]), (lines, &[QUIET_NAN], &[0, 0])]);
}

/// Divides pairs of `bytes`-wide floats with the sequence that compilers emit, and gives the quotients' bits.
fn divide(operands: &[u64], bytes: usize) -> Vec<u64> {
    let (ty, suffix) = if bytes == 4 { ("f32", "dword") } else { ("f64", "dwordx2") };
    let [n, d, scaled_n, scaled_d, r, e, q] = [2, 4, 6, 8, 10, 12, 14]
        .map(|first| if bytes == 4 { format!("v{first}") } else { format!("v[{first}:{}]", first + 1) });
    let lines = format!(
        "v_lshl_add_u32 v1, s10, 5, v0
        v_lshlrev_b32 v1, 4, v1
        global_load_{suffix} {n}, v1, s[12:13]
        global_load_{suffix} {d}, v1, s[12:13] offset:8
        s_waitcnt vmcnt(0)
        v_div_scale_{ty} {scaled_d}, null, {d}, {d}, {n}
        v_div_scale_{ty} {scaled_n}, vcc_lo, {n}, {d}, {n}
        v_rcp_{ty} {r}, {scaled_d}
        v_fma_{ty} {e}, -{scaled_d}, {r}, 1.0
        v_fma_{ty} {r}, {e}, {r}, {r}
        v_mul_{ty} {q}, {scaled_n}, {r}
        v_fma_{ty} {e}, -{scaled_d}, {q}, {scaled_n}
        v_fma_{ty} {q}, {e}, {r}, {q}
        v_fma_{ty} {e}, -{scaled_d}, {q}, {scaled_n}
        v_div_fmas_{ty} {q}, {e}, {r}, {q}
        v_div_fixup_{ty} {q}, {q}, {d}, {n}
        global_store_{suffix} v1, {q}, s[12:13]"
    );
    let input: Vec<u32> = operands.iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]).collect();
    let output = Kernel::new(RDNA2, &lines).items(operands.len() as u32 / 2, 32).run_on(&input);
    output.chunks(4).map(|words| u64::from(words[0]) | u64::from(words[1]) << 32).collect()
}

/// Every pair of some edge values, then pairs of arbitrary bit patterns, which cover all exponents.
fn operands(edges: &[u64], bits: u32) -> Vec<u64> {
    let next =
        |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    let arbitrary = std::iter::successors(Some(1), next).map(|state| state >> (64 - bits)).take(40_000);
    edges.iter().flat_map(|&n| edges.iter().flat_map(move |&d| [n, d])).chain(arbitrary).collect()
}

#[test]
fn the_single_precision_division_sequence_is_correctly_rounded() {
    let edges = [0.0, -0.0, 1.0, 3.0, 1e-45, 1e-39, f32::MIN_POSITIVE, 1e38, f32::MAX, f32::INFINITY, f32::NAN];
    let operands = operands(&edges.map(|edge| edge.to_bits().into()), 32);
    for (pair, found) in operands.chunks(2).zip(divide(&operands, 4)) {
        let [n, d, found] = [pair[0], pair[1], found].map(|bits| f32::from_bits(bits as u32));
        assert!(
            found.to_bits() == (n / d).to_bits() || found.is_nan() && (n / d).is_nan(),
            "{n:e} / {d:e} gave {found:e}"
        );
    }
}

#[test]
fn the_double_precision_division_sequence_is_correctly_rounded() {
    let edges = [0.0, -0.0, 1.0, 3.0, 5e-324, 1e-310, f64::MIN_POSITIVE, 1e308, f64::MAX, f64::INFINITY, f64::NAN];
    let operands = operands(&edges.map(f64::to_bits), 64);
    for (pair, found) in operands.chunks(2).zip(divide(&operands, 8)) {
        let [n, d, found] = [pair[0], pair[1], found].map(f64::from_bits);
        assert!(
            found.to_bits() == (n / d).to_bits() || found.is_nan() && (n / d).is_nan(),
            "{n:e} / {d:e} gave {found:e}"
        );
    }
}
