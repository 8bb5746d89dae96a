//! The shortest encoding that is legal.

use crate::samples::{samples, targets};
use crate::target;
use comber_target_amdgpu::isa;

/// Each line is `general => short`, or one instruction that must stay as it is.
#[track_caller]
fn assert_shortens(chip: &str, cases: &str) {
    let target = target(chip);
    for case in cases.lines() {
        let (general, short) = case.split_once("=>").unwrap_or((case, case));
        let mut inst = isa::parse(general, &target).unwrap();
        isa::shorten(&mut inst, &target);
        assert_eq!(inst, isa::parse(short, &target).unwrap(), "{case}");
    }
}

#[test]
fn vector_instructions() {
    assert_shortens(
        "gfx1030",
        "v_add_f32_e64 v0, v1, s2 => v_add_f32_e32 v0, s2, v1
        v_sub_nc_u32_e64 v0, v1, 3 => v_subrev_nc_u32_e32 v0, 3, v1
        v_cmp_lt_i32_e64 vcc_lo, v1, 100 => v_cmp_gt_i32_e32 vcc_lo, 100, v1
        v_cmpx_nge_f32_e64 v1, s0 => v_cmpx_nle_f32_e32 s0, v1
        v_add_f32_e64 v0, -v1, v2 => v_subrev_f32_e32 v0, v1, v2
        v_sub_f32_e64 v0, v1, -v2 => v_add_f32_e32 v0, v1, v2
        v_add_f32_e64 v0, -v1, -v2
        v_add_f32_e64 v0, v1, v2 clamp
        v_cmp_lt_i32_e64 s0, v1, v2
        v_lshlrev_b32_e64 v0, v1, 2
        v_cndmask_b32_e64 v0, v1, 0, vcc_lo
        v_add_co_ci_u32_e64 v0, null, v1, v2, vcc_lo",
    );
}

#[test]
fn multiply_adds() {
    assert_shortens(
        "gfx1030",
        "v_fma_f32 v0, v1, s2, v0 => v_fmac_f32_e32 v0, s2, v1
        v_fma_f32 v0, v1, s2, 3.0 => v_fmaak_f32 v0, s2, v1, 3.0
        v_fma_f32 v0, 3.0, v1, v2 => v_fmamk_f32 v0, v1, 3.0, v2
        v_fma_f16 v0, v1, 3.0, v2 => v_fmamk_f16 v0, v1, 3.0, v2
        v_dot2_f32_f16 v0, v1, v2, v0 => v_dot2c_f32_f16 v0, v1, v2
        v_dot2_f32_f16 v0, v1, v2, v0 neg_lo:[1,0,0]
        v_fma_f32 v0, 3.0, v1, s2
        v_fma_f32 v0, -v1, v2, v0
        v_fma_f16 v0, v1, v2, v0 op_sel:[0,0,1,1]",
    );
    assert_shortens("gfx1010", "v_mad_f32 v0, v1, v2, v0 => v_mac_f32_e32 v0, v1, v2");
}

#[test]
fn short_16_bit_forms_reach_only_the_low_registers_on_rdna3() {
    assert_shortens("gfx1030", "v_add_f16_e64 v128, v1, v2 => v_add_f16_e32 v128, v1, v2");
    assert_shortens(
        "gfx1100",
        "v_add_f16_e64 v128.l, v1.l, v2.l
        v_add_f16_e64 v127.h, v1.h, s2 => v_add_f16_e32 v127.h, s2, v1.h
        v_cvt_f32_f16_e64 v200, v1.h => v_cvt_f32_f16_e32 v200, v1.h
        v_cvt_f32_f16_e64 v0, s1 op_sel:[1,0]
        v_fma_f16 v0.h, v1.l, v2.l, v0.h => v_fmac_f16_e32 v0.h, v1.l, v2.l
        v_fma_f16 v0.h, v1.l, v2.l, v0.l",
    );
}

#[test]
fn scalar_instructions() {
    assert_shortens(
        "gfx1030",
        "s_mov_b32 s0, -1000 => s_movk_i32 s0, -1000
        s_mov_b32 s0, 0x8000
        s_add_i32 s0, 1000, s0 => s_addk_i32 s0, 1000
        s_add_i32 s0, s1, 1000
        s_add_u32 s0, s0, 1000
        s_mul_i32 s0, s0, -1000 => s_mulk_i32 s0, -1000
        s_cmp_lt_u32 0x8000, s0 => s_cmpk_gt_u32 s0, 0x8000
        s_cmp_eq_u32 s0, -1000 => s_cmpk_eq_i32 s0, -1000
        s_cmp_lt_u32 s0, -1000
        s_cmp_lt_i32 s0, 0x8000",
    );
}

#[test]
fn every_legal_instruction_stays_legal_and_never_grows() {
    for target in targets() {
        for mut sample in samples(&target).into_iter().filter(|sample| sample.len() == 1) {
            let size = isa::encoded_size(&sample, 0, &target);
            isa::shorten(&mut sample[0], &target);
            assert_eq!(isa::check(&sample, &target), Ok(()));
            assert!(isa::encoded_size(&sample, 0, &target) <= size);
        }
    }
}
