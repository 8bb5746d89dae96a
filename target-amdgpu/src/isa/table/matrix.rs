//! Matrix instructions, and moves to and from accumulation registers.
//!
//! An MFMA row's rate is its passes on CDNA 3; see `Op::matrix_passes`. RDNA 4 spreads a tile over the wave
//! where RDNA 3 repeats it, so the WMMA rows that both have exist twice.

macro_rules! matrix_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Vop1 [B32] <- [B32], rate 1, [AGPR_SOURCE, AGPR_DST, NO_VOP3] {
            v_accvgpr_mov_b32 [_, 82, 82, _, _, _, _]
        }
        Vop3p [Accumulator] <- [B256, B256, Accumulator], rate 32, [MATRIX] {
            v_wmma_f32_16x16x16_f16 [_, _, _, _, _, 64, _]
            v_wmma_f32_16x16x16_bf16 [_, _, _, _, _, 65, _]
            v_wmma_f16_16x16x16_f16 [_, _, _, _, _, 66, _]
            v_wmma_bf16_16x16x16_bf16 [_, _, _, _, _, 67, _]
        }
        Vop3p [Accumulator] <- [B128, B128, Accumulator], rate 32, [MATRIX, SATURATES] {
            v_wmma_i32_16x16x16_iu8 [_, _, _, _, _, 68, _]
        }
        Vop3p [Accumulator] <- [B64, B64, Accumulator], rate 16, [MATRIX, SATURATES] {
            v_wmma_i32_16x16x16_iu4 [_, _, _, _, _, 69, _]
        }
        Vop3p [B32] <- [B32], rate 1, [AGPR_SOURCE, NO_DPP] {
            v_accvgpr_read_b32 [88, 88, 88, _, _, _, _] + MFMA
        }
        Vop3p [B32] <- [B32], rate 1, [AGPR_DST, NO_DPP] {
            v_accvgpr_write_b32 [89, 89, 89, _, _, _, _] + MFMA
        }
        Vop3p [B128] <- [B64, B64, B128], rate 4, [MATRIX, MFMA] {
            v_mfma_f32_16x16x8_xf32 [_, _, 62, _, _, _, _] + XF32
            v_mfma_i32_16x16x32_i8 [_, _, 87, _, _, _, _]
            v_mfma_f32_16x16x32_bf8_bf8 [_, _, 112, _, _, _, _] + FP8
            v_mfma_f32_16x16x32_bf8_fp8 [_, _, 113, _, _, _, _] + FP8
            v_mfma_f32_16x16x32_fp8_bf8 [_, _, 114, _, _, _, _] + FP8
            v_mfma_f32_16x16x32_fp8_fp8 [_, _, 115, _, _, _, _] + FP8
        }
        Vop3p [B512] <- [B64, B64, B512], rate 8, [MATRIX, MFMA] {
            v_mfma_f32_32x32x4_xf32 [_, _, 63, _, _, _, _] + XF32
            v_mfma_f32_16x16x4_4b_f16 [73 v_mfma_f32_16x16x4f16, 73, 73 v_mfma_f32_16x16x4_4b_f16, _, _, _, _] + MFMA
            v_mfma_i32_32x32x16_i8 [_, _, 86, _, _, _, _]
            v_mfma_f32_16x16x4_4b_bf16 [_, 100 v_mfma_f32_16x16x4bf16_1k, 94 v_mfma_f32_16x16x4_4b_bf16, _, _, _, _]
            v_mfma_f32_32x32x16_bf8_bf8 [_, _, 116, _, _, _, _] + FP8
            v_mfma_f32_32x32x16_bf8_fp8 [_, _, 117, _, _, _, _] + FP8
            v_mfma_f32_32x32x16_fp8_bf8 [_, _, 118, _, _, _, _] + FP8
            v_mfma_f32_32x32x16_fp8_fp8 [_, _, 119, _, _, _, _] + FP8
        }
        Vop3p [B1024] <- [F32, F32, B1024], rate 16, [MATRIX, MFMA] {
            v_mfma_f32_32x32x1_2b_f32 [64 v_mfma_f32_32x32x1f32, 64, 64 v_mfma_f32_32x32x1_2b_f32, _, _, _, _] + MFMA
        }
        Vop3p [B512] <- [F32, F32, B512], rate 8, [MATRIX, MFMA] {
            v_mfma_f32_16x16x1_4b_f32 [65 v_mfma_f32_16x16x1f32, 65, 65 v_mfma_f32_16x16x1_4b_f32, _, _, _, _] + MFMA
        }
        Vop3p [B128] <- [F32, F32, B128], rate 2, [MATRIX, MFMA] {
            v_mfma_f32_4x4x1_16b_f32 [66 v_mfma_f32_4x4x1f32, 66, 66 v_mfma_f32_4x4x1_16b_f32, _, _, _, _] + MFMA
        }
        Vop3p [B512] <- [F32, F32, B512], rate 16, [MATRIX, MFMA] {
            v_mfma_f32_32x32x2_f32 [68 v_mfma_f32_32x32x2f32, 68, 68 v_mfma_f32_32x32x2_f32, _, _, _, _] + MFMA
        }
        Vop3p [B128] <- [F32, F32, B128], rate 8, [MATRIX, MFMA] {
            v_mfma_f32_16x16x4_f32 [69 v_mfma_f32_16x16x4f32, 69, 69 v_mfma_f32_16x16x4_f32, _, _, _, _] + MFMA
        }
        Vop3p [B1024] <- [B64, B64, B1024], rate 16, [MATRIX, MFMA] {
            v_mfma_f32_32x32x4_2b_f16 [72 v_mfma_f32_32x32x4f16, 72, 72 v_mfma_f32_32x32x4_2b_f16, _, _, _, _] + MFMA
            v_mfma_f32_32x32x4_2b_bf16 [_, 99 v_mfma_f32_32x32x4bf16_1k, 93 v_mfma_f32_32x32x4_2b_bf16, _, _, _, _]
        }
        Vop3p [B128] <- [B64, B64, B128], rate 2, [MATRIX, MFMA] {
            v_mfma_f32_4x4x4_16b_f16 [74 v_mfma_f32_4x4x4f16, 74, 74 v_mfma_f32_4x4x4_16b_f16, _, _, _, _] + MFMA
            v_mfma_f32_4x4x4_16b_bf16 [_, 101 v_mfma_f32_4x4x4bf16_1k, 95 v_mfma_f32_4x4x4_16b_bf16, _, _, _, _]
        }
        Vop3p [B512] <- [B64, B64, B512], rate 8, [MATRIX, MFMA, SLOWER_BEFORE_CDNA3] {
            v_mfma_f32_32x32x8_f16 [76 v_mfma_f32_32x32x8f16, 76, 76 v_mfma_f32_32x32x8_f16, _, _, _, _] + MFMA
            v_mfma_f32_32x32x8_bf16 [_, 102 v_mfma_f32_32x32x8bf16_1k, 96 v_mfma_f32_32x32x8_bf16, _, _, _, _]
        }
        Vop3p [B128] <- [B64, B64, B128], rate 4, [MATRIX, MFMA, SLOWER_BEFORE_CDNA3] {
            v_mfma_f32_16x16x16_f16 [77 v_mfma_f32_16x16x16f16, 77, 77 v_mfma_f32_16x16x16_f16, _, _, _, _] + MFMA
            v_mfma_f32_16x16x16_bf16 [_, 103 v_mfma_f32_16x16x16bf16_1k, 97 v_mfma_f32_16x16x16_bf16, _, _, _, _]
        }
        Vop3p [B1024] <- [B32, B32, B1024], rate 16, [MATRIX, MFMA] {
            v_mfma_i32_32x32x4_2b_i8 [80 v_mfma_i32_32x32x4i8, 80, 80 v_mfma_i32_32x32x4_2b_i8, _, _, _, _] + MFMA
            v_mfma_f32_32x32x2bf16 [104, 104, _, _, _, _, _] + MFMA
        }
        Vop3p [B512] <- [B32, B32, B512], rate 8, [MATRIX, MFMA] {
            v_mfma_i32_16x16x4_4b_i8 [81 v_mfma_i32_16x16x4i8, 81, 81 v_mfma_i32_16x16x4_4b_i8, _, _, _, _] + MFMA
            v_mfma_f32_16x16x2bf16 [105, 105, _, _, _, _, _] + MFMA
        }
        Vop3p [B128] <- [B32, B32, B128], rate 2, [MATRIX, MFMA] {
            v_mfma_i32_4x4x4_16b_i8 [82 v_mfma_i32_4x4x4i8, 82, 82 v_mfma_i32_4x4x4_16b_i8, _, _, _, _] + MFMA
            v_mfma_f32_4x4x2bf16 [107, 107, _, _, _, _, _] + MFMA
        }
        Vop3p [B128] <- [B64, B128, B32], rate 4, [MATRIX, MFMA, SPARSE, READS_DST] {
            v_smfmac_f32_16x16x32_f16 [_, _, 98, _, _, _, _]
            v_smfmac_f32_16x16x32_bf16 [_, _, 102, _, _, _, _]
            v_smfmac_i32_16x16x64_i8 [_, _, 106, _, _, _, _]
            v_smfmac_f32_16x16x64_bf8_bf8 [_, _, 120, _, _, _, _] + FP8
            v_smfmac_f32_16x16x64_bf8_fp8 [_, _, 121, _, _, _, _] + FP8
            v_smfmac_f32_16x16x64_fp8_bf8 [_, _, 122, _, _, _, _] + FP8
            v_smfmac_f32_16x16x64_fp8_fp8 [_, _, 123, _, _, _, _] + FP8
        }
        Vop3p [B512] <- [B64, B128, B32], rate 8, [MATRIX, MFMA, SPARSE, READS_DST] {
            v_smfmac_f32_32x32x16_f16 [_, _, 100, _, _, _, _]
            v_smfmac_f32_32x32x16_bf16 [_, _, 104, _, _, _, _]
            v_smfmac_i32_32x32x32_i8 [_, _, 108, _, _, _, _]
            v_smfmac_f32_32x32x32_bf8_bf8 [_, _, 124, _, _, _, _] + FP8
            v_smfmac_f32_32x32x32_bf8_fp8 [_, _, 125, _, _, _, _] + FP8
            v_smfmac_f32_32x32x32_fp8_bf8 [_, _, 126, _, _, _, _] + FP8
            v_smfmac_f32_32x32x32_fp8_fp8 [_, _, 127, _, _, _, _] + FP8
        }
        Vop3p [B256] <- [F64, F64, B256], rate 8, [MATRIX, MFMA] {
            v_mfma_f64_16x16x4_f64 [_, 110 v_mfma_f64_16x16x4f64, 110 v_mfma_f64_16x16x4_f64, _, _, _, _]
        }
        Vop3p [F64] <- [F64, F64, F64], rate 4, [MATRIX, MFMA] {
            v_mfma_f64_4x4x4_4b_f64 [_, 111 v_mfma_f64_4x4x4f64, 111 v_mfma_f64_4x4x4_4b_f64, _, _, _, _]
        }
        Vop3p [B128] <- [B128, B128, B128], rate 4, [MATRIX, MFMA] {
            v_mfma_f32_16x16x32_bf16 [_, _, 53, _, _, _, _] + CDNA4
            v_mfma_i32_16x16x64_i8 [_, _, 54, _, _, _, _] + CDNA4
            v_mfma_f32_16x16x32_f16 [_, _, 84, _, _, _, _] + CDNA4
        }
        Vop3p [B512] <- [B128, B128, B512], rate 8, [MATRIX, MFMA] {
            v_mfma_f32_32x32x16_bf16 [_, _, 55, _, _, _, _] + CDNA4
            v_mfma_i32_32x32x32_i8 [_, _, 56, _, _, _, _] + CDNA4
            v_mfma_f32_32x32x16_f16 [_, _, 85, _, _, _, _] + CDNA4
        }
        Vop3p [B128] <- [B128, B256, B32], rate 4, [MATRIX, MFMA, SPARSE, READS_DST] {
            v_smfmac_f32_16x16x64_bf16 [_, _, 57, _, _, _, _] + CDNA4
            v_smfmac_i32_16x16x128_i8 [_, _, 58, _, _, _, _] + CDNA4
            v_smfmac_f32_16x16x128_bf8_bf8 [_, _, 59, _, _, _, _] + CDNA4
            v_smfmac_f32_16x16x128_bf8_fp8 [_, _, 60, _, _, _, _] + CDNA4
            v_smfmac_f32_16x16x128_fp8_bf8 [_, _, 61, _, _, _, _] + CDNA4
            v_smfmac_f32_16x16x128_fp8_fp8 [_, _, 67, _, _, _, _] + CDNA4
            v_smfmac_f32_16x16x64_f16 [_, _, 90, _, _, _, _] + CDNA4
        }
        Vop3p [B512] <- [B128, B256, B32], rate 8, [MATRIX, MFMA, SPARSE, READS_DST] {
            v_smfmac_f32_32x32x32_bf16 [_, _, 70, _, _, _, _] + CDNA4
            v_smfmac_i32_32x32x64_i8 [_, _, 71, _, _, _, _] + CDNA4
            v_smfmac_f32_32x32x64_bf8_bf8 [_, _, 75, _, _, _, _] + CDNA4
            v_smfmac_f32_32x32x64_bf8_fp8 [_, _, 78, _, _, _, _] + CDNA4
            v_smfmac_f32_32x32x64_fp8_bf8 [_, _, 79, _, _, _, _] + CDNA4
            v_smfmac_f32_32x32x64_fp8_fp8 [_, _, 83, _, _, _, _] + CDNA4
            v_smfmac_f32_32x32x32_f16 [_, _, 91, _, _, _, _] + CDNA4
        }
        Vop3p [B512] <- [B32, B32, B512], rate 16, [MATRIX, MFMA] {
            v_mfma_i32_32x32x8i8 [84, 84, _, _, _, _, _] + MFMA
            v_mfma_f32_32x32x4bf16 [108, 108, _, _, _, _, _] + MFMA
        }
        Vop3p [B128] <- [B32, B32, B128], rate 8, [MATRIX, MFMA] {
            v_mfma_i32_16x16x16i8 [85, 85, _, _, _, _, _] + MFMA
            v_mfma_f32_16x16x8bf16 [109, 109, _, _, _, _, _] + MFMA
        }
        Vop3p [Accumulator] <- [HalfTile, HalfTile, Accumulator], rate 16, [MATRIX] {
            v_wmma_f32_16x16x16_f16_gfx12 [_, _, _, _, _, _, 64 v_wmma_f32_16x16x16_f16]
            v_wmma_f32_16x16x16_bf16_gfx12 [_, _, _, _, _, _, 65 v_wmma_f32_16x16x16_bf16]
        }
        Vop3p [HalfTile] <- [HalfTile, HalfTile, HalfTile], rate 16, [MATRIX] {
            v_wmma_f16_16x16x16_f16_gfx12 [_, _, _, _, _, _, 66 v_wmma_f16_16x16x16_f16]
            v_wmma_bf16_16x16x16_bf16_gfx12 [_, _, _, _, _, _, 67 v_wmma_bf16_16x16x16_bf16]
        }
        Vop3p [Accumulator] <- [QuarterTile, QuarterTile, Accumulator], rate 8, [MATRIX, SATURATES] {
            v_wmma_i32_16x16x16_iu8_gfx12 [_, _, _, _, _, _, 68 v_wmma_i32_16x16x16_iu8]
            v_wmma_i32_16x16x32_iu4 [_, _, _, _, _, _, 74]
        }
        Vop3p [Accumulator] <- [B32, B32, Accumulator], rate 8, [MATRIX, SATURATES] {
            v_wmma_i32_16x16x16_iu4_gfx12 [_, _, _, _, _, _, 69 v_wmma_i32_16x16x16_iu4]
        }
        Vop3p [Accumulator] <- [QuarterTile, QuarterTile, Accumulator], rate 8, [MATRIX, FROM_FP8] {
            v_wmma_f32_16x16x16_fp8_fp8 [_, _, _, _, _, _, 70]
            v_wmma_f32_16x16x16_fp8_bf8 [_, _, _, _, _, _, 71]
            v_wmma_f32_16x16x16_bf8_fp8 [_, _, _, _, _, _, 72]
            v_wmma_f32_16x16x16_bf8_bf8 [_, _, _, _, _, _, 73]
        }
        Vop3p [Accumulator] <- [HalfTile, Accumulator, B32], rate 16, [MATRIX, SPARSE, READS_DST] {
            v_swmmac_f32_16x16x32_f16 [_, _, _, _, _, _, 80]
            v_swmmac_f32_16x16x32_bf16 [_, _, _, _, _, _, 81]
        }
        Vop3p [HalfTile] <- [HalfTile, Accumulator, B32], rate 16, [MATRIX, SPARSE, READS_DST] {
            v_swmmac_f16_16x16x32_f16 [_, _, _, _, _, _, 82]
            v_swmmac_bf16_16x16x32_bf16 [_, _, _, _, _, _, 83]
        }
        Vop3p [Accumulator] <- [QuarterTile, HalfTile, B32], rate 8, [MATRIX, SPARSE, READS_DST, SATURATES] {
            v_swmmac_i32_16x16x32_iu8 [_, _, _, _, _, _, 84]
            v_swmmac_i32_16x16x64_iu4 [_, _, _, _, _, _, 86]
        }
        Vop3p [Accumulator] <- [B32, QuarterTile, B32], rate 8, [MATRIX, SPARSE, READS_DST, SATURATES] {
            v_swmmac_i32_16x16x32_iu4 [_, _, _, _, _, _, 85]
        }
        Vop3p [Accumulator] <- [QuarterTile, HalfTile, B32], rate 8, [MATRIX, SPARSE, READS_DST, FROM_FP8] {
            v_swmmac_f32_16x16x32_fp8_fp8 [_, _, _, _, _, _, 87]
            v_swmmac_f32_16x16x32_fp8_bf8 [_, _, _, _, _, _, 88]
            v_swmmac_f32_16x16x32_bf8_fp8 [_, _, _, _, _, _, 89]
            v_swmmac_f32_16x16x32_bf8_bf8 [_, _, _, _, _, _, 90]
        }
    } };
}
pub(super) use matrix_rows;
