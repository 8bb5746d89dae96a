//! That the packed and cross-lane kernels of `tests/cases` get the instructions that they are there to test; and
//! conversions of narrow floats, against known values.

use crate::kernels::{assert_everywhere, instructions, kernel, run};
use crate::sandbox::Sandbox;

fn assert_selected(case: &str, chip: &str, wanted: &[&str]) {
    let assembly = Sandbox::with(&format!("tests/cases/{case}.ll")).ok(&format!("llc -mcpu={chip} k.ll -o -"));
    for pattern in wanted {
        let matches = |line: &str| pattern.split(' ').all(|piece| line.contains(piece));
        assert!(assembly.lines().any(matches), "no `{pattern}` for {case} on {chip}:\n{assembly}");
    }
}

#[test]
fn lanes_of_16_bits_share_an_instruction() {
    assert_selected(
        "packed/short-lanes",
        "gfx1030",
        &["v_pk_mad_u16", "v_pk_add_i16 clamp", "v_pk_sub_u16 op_sel:[0,1]"],
    );
    assert_selected("packed/half-lanes", "gfx1030", &["v_pk_fma_f16 0.5", "v_pk_mul_f16 -2.0"]);
}

#[test]
fn pairs_of_floats_share_an_instruction_on_cdna() {
    assert_selected("packed/float-lanes", "gfx942", &["v_pk_fma_f32 op_sel_hi:[1,0,1]", "v_pk_mul_f32 -2.0", "v_sub"]);
}

#[test]
fn byte_floats_go_into_and_out_of_the_bytes_that_are_named() {
    let sandbox = kernel(
        "%upper = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float 1.5, float -3.0, i32 7, i1 true)
        %bytes = call i32 @llvm.amdgcn.cvt.sr.bf8.f32(float 4.0, i32 %id, i32 %upper, i32 1)
        %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.fp8(i32 %bytes, i1 true)
        %second = call float @llvm.amdgcn.cvt.f32.bf8(i32 %bytes, i32 1)
        %third = call float @llvm.amdgcn.cvt.f32.fp8(i32 %bytes, i32 2)
        %kept = and i32 %bytes, 255
        %first = uitofp i32 %kept to float
        %wide = shufflevector <2 x float> %pair, <2 x float> poison, <5 x i32> <i32 0, i32 1, i32 0, i32 0, i32 0>
        %three = insertelement <5 x float> %wide, float %first, i32 2
        %four = insertelement <5 x float> %three, float %second, i32 3
        %all = insertelement <5 x float> %four, float %third, i32 4
        store <5 x float> %all, ptr addrspace(1) %p, align 4",
    );
    for (chip, wave) in [("gfx942", 64), ("gfx950", 64), ("gfx1200", 32)] {
        assert_eq!(run(&sandbox, chip, wave, 1, "f32[5]"), "1.5 -3 7 4 1.5", "{chip}");
    }
    sandbox.fails(
        "compile k.ll --mcpu gfx1030 -o k.hsaco",
        1,
        "llvm.amdgcn.cvt.pk.fp8.f32 is not supported on gfx1030",
    );
}

#[test]
fn two_floats_round_to_bfloat_in_one_instruction_where_there_is_one() {
    let sandbox = kernel(
        "%floats = load volatile <2 x float>, ptr addrspace(1) %p
        %rounded = fptrunc <2 x float> %floats to <2 x bfloat>
        store <2 x bfloat> %rounded, ptr addrspace(1) %p",
    );
    // Both are ties: 0x3f808000 goes down to the even 0x3f80, and 0x3f818000 up to 0x3f82.
    for chip in ["gfx942", "gfx950"] {
        assert_eq!(run(&sandbox, chip, 64, 1, "i32[]:1065385984,1065451520"), "1065500544 1065451520", "{chip}");
    }
    assert_eq!(sandbox.ok("llc -mcpu=gfx950 k.ll -o -").matches("v_cvt_pk_bf16_f32").count(), 1);
}

#[test]
fn fields_are_read_and_halves_written_in_place() {
    assert_selected("packed/fields", "gfx1030", &["v_add_nc_u32_sdwa sext src0_sel:BYTE_1", "v_cmp sdwa"]);
    let common = ["v_fma_mixlo_f16", "v_fma_mixhi_f16", "v_fma_mix_f32 1.0"];
    assert_selected("packed/halves-of-registers", "gfx1030", &common);
    assert_selected("packed/halves-of-registers", "gfx1030", &["dst_sel:WORD_1 UNUSED_PRESERVE", "short_d16_hi"]);
    assert_selected("packed/halves-of-registers", "gfx1100", &common);
    assert_selected("packed/halves-of-registers", "gfx1100", &["v_cvt_f16_f32 .h", "d16_hi_b16", "load_d16_b16"]);
}

#[test]
fn the_constants_of_a_mixed_sum_are_marked_as_halves() {
    // The addend is 1 / 2π, an inline constant that a half does not hold.
    let body = "%half = load half, ptr addrspace(1) %own
        %wide = fpext half %half to float
        %sum = fadd float %wide, 0x3FC45F3060000000
        store float %sum, ptr addrspace(1) %own";
    let [sum] = &instructions(body, &["mix"])[..] else { panic!("one instruction adds and converts") };
    assert!(sum.contains("1.0, s") && sum.ends_with("op_sel_hi:[1,1,0]"), "{sum}");
    assert_everywhere(body, "i32[4]", &["1042479491"; 4].join(" "));
}

#[test]
fn lanes_move_within_their_user_and_a_wave_shares_an_atomic() {
    let folded = ["v_subrev_f32_dpp", "v_subrev_nc_u32_dpp", "v_add_nc_u32_dpp", "v_min_i32_dpp"];
    assert_selected("lanes/moves-folded-into-their-users", "gfx1030", &folded);
    assert_selected("lanes/atomics-on-one-address", "gfx1030", &["s_bcnt1", "v_readlane_b32"]);
}
