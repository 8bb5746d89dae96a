//! The families of matrix intrinsics. The members of one have the same arguments, and are its variants.

use crate::Intrinsic;

#[rustfmt::skip]
const MFMA: &[&str] = &[
    "f32.16x16x16bf16.1k", "f32.16x16x16f16", "f32.16x16x1f32", "f32.16x16x2bf16", "f32.16x16x32.bf16",
    "f32.16x16x32.bf8.bf8", "f32.16x16x32.bf8.fp8", "f32.16x16x32.f16", "f32.16x16x32.fp8.bf8", "f32.16x16x32.fp8.fp8",
    "f32.16x16x4bf16.1k", "f32.16x16x4f16", "f32.16x16x4f32", "f32.16x16x8.xf32", "f32.16x16x8bf16",
    "f32.32x32x16.bf16", "f32.32x32x16.bf8.bf8", "f32.32x32x16.bf8.fp8", "f32.32x32x16.f16", "f32.32x32x16.fp8.bf8",
    "f32.32x32x16.fp8.fp8", "f32.32x32x1f32", "f32.32x32x2bf16", "f32.32x32x2f32", "f32.32x32x4.xf32",
    "f32.32x32x4bf16", "f32.32x32x4bf16.1k", "f32.32x32x4f16", "f32.32x32x8bf16.1k", "f32.32x32x8f16", "f32.4x4x1f32",
    "f32.4x4x2bf16", "f32.4x4x4bf16.1k", "f32.4x4x4f16", "f64.16x16x4f64", "f64.4x4x4f64", "i32.16x16x16i8",
    "i32.16x16x32.i8", "i32.16x16x4i8", "i32.16x16x64.i8", "i32.32x32x16.i8", "i32.32x32x32.i8", "i32.32x32x4i8",
    "i32.32x32x8i8", "i32.4x4x4i8",
];

#[rustfmt::skip]
const SMFMAC: &[&str] = &[
    "f32.16x16x128.bf8.bf8", "f32.16x16x128.bf8.fp8", "f32.16x16x128.fp8.bf8", "f32.16x16x128.fp8.fp8",
    "f32.16x16x32.bf16", "f32.16x16x32.f16", "f32.16x16x64.bf16", "f32.16x16x64.bf8.bf8", "f32.16x16x64.bf8.fp8",
    "f32.16x16x64.f16", "f32.16x16x64.fp8.bf8", "f32.16x16x64.fp8.fp8", "f32.32x32x16.bf16", "f32.32x32x16.f16",
    "f32.32x32x32.bf16", "f32.32x32x32.bf8.bf8", "f32.32x32x32.bf8.fp8", "f32.32x32x32.f16", "f32.32x32x32.fp8.bf8",
    "f32.32x32x32.fp8.fp8", "f32.32x32x64.bf8.bf8", "f32.32x32x64.bf8.fp8", "f32.32x32x64.fp8.bf8",
    "f32.32x32x64.fp8.fp8", "i32.16x16x128.i8", "i32.16x16x64.i8", "i32.32x32x32.i8", "i32.32x32x64.i8",
];

#[rustfmt::skip]
const SWMMAC: &[&str] = &[
    "bf16.16x16x32.bf16", "f16.16x16x32.f16", "f32.16x16x32.bf16", "f32.16x16x32.bf8.bf8", "f32.16x16x32.bf8.fp8",
    "f32.16x16x32.f16", "f32.16x16x32.fp8.bf8", "f32.16x16x32.fp8.fp8",
];

#[rustfmt::skip]
const SWMMAC_INTEGER: &[&str] = &[
    "16x16x32.iu4", "16x16x32.iu8", "16x16x64.iu4",
];

#[rustfmt::skip]
const WMMA_FP8: &[&str] = &[
    "fp8.fp8", "fp8.bf8", "bf8.fp8", "bf8.bf8",
];

impl Intrinsic {
    /// What follows a family's name in that of each variant. Empty for any other intrinsic.
    pub const fn matrix_shapes(self) -> &'static [&'static str] {
        match self {
            Self::Mfma => MFMA,
            Self::Smfmac => SMFMAC,
            Self::Swmmac => SWMMAC,
            Self::SwmmacI32 => SWMMAC_INTEGER,
            Self::WmmaF32Fp8 => WMMA_FP8,
            _ => &[],
        }
    }

    /// The family and the variant that a name after `llvm.` stands for.
    pub fn matrix_member(name: &str) -> Option<(Self, u16)> {
        [Self::Mfma, Self::Smfmac, Self::Swmmac, Self::SwmmacI32, Self::WmmaF32Fp8].into_iter().find_map(|family| {
            let shape = name.strip_prefix(family.name())?.strip_prefix('.')?;
            Some((family, family.matrix_shapes().iter().position(|&known| known == shape)? as u16))
        })
    }
}
