//! The machine instruction of each matrix intrinsic. A family's list is in the order of its shapes.

use comber_core::Intrinsic;

use crate::isa::Op::{self, *};

#[rustfmt::skip]
const MFMA: &[Op] = &[
    v_mfma_f32_16x16x16_bf16, v_mfma_f32_16x16x16_f16, v_mfma_f32_16x16x1_4b_f32, v_mfma_f32_16x16x2bf16,
    v_mfma_f32_16x16x32_bf16, v_mfma_f32_16x16x32_bf8_bf8, v_mfma_f32_16x16x32_bf8_fp8, v_mfma_f32_16x16x32_f16,
    v_mfma_f32_16x16x32_fp8_bf8, v_mfma_f32_16x16x32_fp8_fp8, v_mfma_f32_16x16x4_4b_bf16, v_mfma_f32_16x16x4_4b_f16,
    v_mfma_f32_16x16x4_f32, v_mfma_f32_16x16x8_xf32, v_mfma_f32_16x16x8bf16, v_mfma_f32_32x32x16_bf16,
    v_mfma_f32_32x32x16_bf8_bf8, v_mfma_f32_32x32x16_bf8_fp8, v_mfma_f32_32x32x16_f16, v_mfma_f32_32x32x16_fp8_bf8,
    v_mfma_f32_32x32x16_fp8_fp8, v_mfma_f32_32x32x1_2b_f32, v_mfma_f32_32x32x2bf16, v_mfma_f32_32x32x2_f32,
    v_mfma_f32_32x32x4_xf32, v_mfma_f32_32x32x4bf16, v_mfma_f32_32x32x4_2b_bf16, v_mfma_f32_32x32x4_2b_f16,
    v_mfma_f32_32x32x8_bf16, v_mfma_f32_32x32x8_f16, v_mfma_f32_4x4x1_16b_f32, v_mfma_f32_4x4x2bf16,
    v_mfma_f32_4x4x4_16b_bf16, v_mfma_f32_4x4x4_16b_f16, v_mfma_f64_16x16x4_f64, v_mfma_f64_4x4x4_4b_f64,
    v_mfma_i32_16x16x16i8, v_mfma_i32_16x16x32_i8, v_mfma_i32_16x16x4_4b_i8, v_mfma_i32_16x16x64_i8,
    v_mfma_i32_32x32x16_i8, v_mfma_i32_32x32x32_i8, v_mfma_i32_32x32x4_2b_i8, v_mfma_i32_32x32x8i8,
    v_mfma_i32_4x4x4_16b_i8,
];

#[rustfmt::skip]
const SMFMAC: &[Op] = &[
    v_smfmac_f32_16x16x128_bf8_bf8, v_smfmac_f32_16x16x128_bf8_fp8, v_smfmac_f32_16x16x128_fp8_bf8,
    v_smfmac_f32_16x16x128_fp8_fp8, v_smfmac_f32_16x16x32_bf16, v_smfmac_f32_16x16x32_f16, v_smfmac_f32_16x16x64_bf16,
    v_smfmac_f32_16x16x64_bf8_bf8, v_smfmac_f32_16x16x64_bf8_fp8, v_smfmac_f32_16x16x64_f16,
    v_smfmac_f32_16x16x64_fp8_bf8, v_smfmac_f32_16x16x64_fp8_fp8, v_smfmac_f32_32x32x16_bf16, v_smfmac_f32_32x32x16_f16,
    v_smfmac_f32_32x32x32_bf16, v_smfmac_f32_32x32x32_bf8_bf8, v_smfmac_f32_32x32x32_bf8_fp8, v_smfmac_f32_32x32x32_f16,
    v_smfmac_f32_32x32x32_fp8_bf8, v_smfmac_f32_32x32x32_fp8_fp8, v_smfmac_f32_32x32x64_bf8_bf8,
    v_smfmac_f32_32x32x64_bf8_fp8, v_smfmac_f32_32x32x64_fp8_bf8, v_smfmac_f32_32x32x64_fp8_fp8,
    v_smfmac_i32_16x16x128_i8, v_smfmac_i32_16x16x64_i8, v_smfmac_i32_32x32x32_i8, v_smfmac_i32_32x32x64_i8,
];

#[rustfmt::skip]
const SWMMAC: &[Op] = &[
    v_swmmac_bf16_16x16x32_bf16, v_swmmac_f16_16x16x32_f16, v_swmmac_f32_16x16x32_bf16, v_swmmac_f32_16x16x32_bf8_bf8,
    v_swmmac_f32_16x16x32_bf8_fp8, v_swmmac_f32_16x16x32_f16, v_swmmac_f32_16x16x32_fp8_bf8,
    v_swmmac_f32_16x16x32_fp8_fp8,
];

#[rustfmt::skip]
const SWMMAC_INTEGER: &[Op] = &[
    v_swmmac_i32_16x16x32_iu4, v_swmmac_i32_16x16x32_iu8, v_swmmac_i32_16x16x64_iu4,
];

#[rustfmt::skip]
const WMMA_FP8: &[Op] = &[
    v_wmma_f32_16x16x16_fp8_fp8, v_wmma_f32_16x16x16_fp8_bf8, v_wmma_f32_16x16x16_bf8_fp8, v_wmma_f32_16x16x16_bf8_bf8,
];

/// The instructions of which a chip has at most one. Empty if the intrinsic is no matrix product.
pub fn candidates(intrinsic: Intrinsic, variant: u16) -> &'static [Op] {
    let member = |family: &'static [Op]| std::slice::from_ref(&family[usize::from(variant)]);
    match intrinsic {
        Intrinsic::WmmaF32F16 => &[v_wmma_f32_16x16x16_f16, v_wmma_f32_16x16x16_f16_gfx12],
        Intrinsic::WmmaF32Bf16 => &[v_wmma_f32_16x16x16_bf16, v_wmma_f32_16x16x16_bf16_gfx12],
        Intrinsic::WmmaF16F16 => &[v_wmma_f16_16x16x16_f16, v_wmma_f16_16x16x16_f16_gfx12],
        Intrinsic::WmmaBf16Bf16 => &[v_wmma_bf16_16x16x16_bf16, v_wmma_bf16_16x16x16_bf16_gfx12],
        Intrinsic::WmmaI32Iu8 => &[v_wmma_i32_16x16x16_iu8, v_wmma_i32_16x16x16_iu8_gfx12],
        Intrinsic::WmmaI32Iu4 => &[v_wmma_i32_16x16x16_iu4, v_wmma_i32_16x16x16_iu4_gfx12],
        Intrinsic::WmmaI32Iu4Long => &[v_wmma_i32_16x16x32_iu4],
        Intrinsic::WmmaF16F16Tied => &[v_wmma_f16_16x16x16_f16],
        Intrinsic::WmmaBf16Bf16Tied => &[v_wmma_bf16_16x16x16_bf16],
        Intrinsic::Mfma => member(MFMA),
        Intrinsic::Smfmac => member(SMFMAC),
        Intrinsic::Swmmac => member(SWMMAC),
        Intrinsic::SwmmacI32 => member(SWMMAC_INTEGER),
        Intrinsic::WmmaF32Fp8 => member(WMMA_FP8),
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::CHIPS;

    #[test]
    fn each_shape_has_the_instruction_that_some_chip_spells_alike() {
        let letters = |name: &str| name.replace(['.', '_'], "");
        for &family in Intrinsic::ALL {
            for (variant, shape) in (0..).zip(family.matrix_shapes()) {
                let wanted = letters(&format!("{}{shape}", family.name().replace("amdgcn", "v")));
                let op = candidates(family, variant)[0];
                assert!(CHIPS.iter().any(|chip| letters(op.mnemonic(chip.generation)) == wanted), "{op:?}: {shape}");
            }
        }
    }
}
