//! Vector compares. The `cmpx` forms have `EXEC` as their destination.

macro_rules! compare_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Vopc [LaneMask] <- [F32, F32], rate 1, [] {
            v_cmp_lt_f32 [1, 1, 17] => v_cmp_gt_f32
            v_cmp_le_f32 [3, 3, 19] => v_cmp_ge_f32
            v_cmp_gt_f32 [4, 4, 20] => v_cmp_lt_f32
            v_cmp_ge_f32 [6, 6, 22] => v_cmp_le_f32
            v_cmp_nge_f32 [9, 9, 25] => v_cmp_nle_f32
            v_cmp_ngt_f32 [11, 11, 27] => v_cmp_nlt_f32
            v_cmp_nle_f32 [12, 12, 28] => v_cmp_nge_f32
            v_cmp_nlt_f32 [14, 14, 30] => v_cmp_ngt_f32
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [COMMUTES] {
            v_cmp_eq_f32 [2, 2, 18]
            v_cmp_lg_f32 [5, 5, 21]
            v_cmp_o_f32 [7, 7, 23]
            v_cmp_u_f32 [8, 8, 24]
            v_cmp_nlg_f32 [10, 10, 26]
            v_cmp_neq_f32 [13, 13, 29]
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_f32 [17, 17, 145] => v_cmpx_gt_f32
            v_cmpx_le_f32 [19, 19, 147] => v_cmpx_ge_f32
            v_cmpx_gt_f32 [20, 20, 148] => v_cmpx_lt_f32
            v_cmpx_ge_f32 [22, 22, 150] => v_cmpx_le_f32
            v_cmpx_nge_f32 [25, 25, 153] => v_cmpx_nle_f32
            v_cmpx_ngt_f32 [27, 27, 155] => v_cmpx_nlt_f32
            v_cmpx_nle_f32 [28, 28, 156] => v_cmpx_nge_f32
            v_cmpx_nlt_f32 [30, 30, 158] => v_cmpx_ngt_f32
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f32 [18, 18, 146]
            v_cmpx_lg_f32 [21, 21, 149]
            v_cmpx_o_f32 [23, 23, 151]
            v_cmpx_u_f32 [24, 24, 152]
            v_cmpx_nlg_f32 [26, 26, 154]
            v_cmpx_neq_f32 [29, 29, 157]
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [] {
            v_cmp_lt_f64 [33, 33, 33] => v_cmp_gt_f64
            v_cmp_le_f64 [35, 35, 35] => v_cmp_ge_f64
            v_cmp_gt_f64 [36, 36, 36] => v_cmp_lt_f64
            v_cmp_ge_f64 [38, 38, 38] => v_cmp_le_f64
            v_cmp_nge_f64 [41, 41, 41] => v_cmp_nle_f64
            v_cmp_ngt_f64 [43, 43, 43] => v_cmp_nlt_f64
            v_cmp_nle_f64 [44, 44, 44] => v_cmp_nge_f64
            v_cmp_nlt_f64 [46, 46, 46] => v_cmp_ngt_f64
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [COMMUTES] {
            v_cmp_eq_f64 [34, 34, 34]
            v_cmp_lg_f64 [37, 37, 37]
            v_cmp_o_f64 [39, 39, 39]
            v_cmp_u_f64 [40, 40, 40]
            v_cmp_nlg_f64 [42, 42, 42]
            v_cmp_neq_f64 [45, 45, 45]
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [WRITES_EXEC] {
            v_cmpx_lt_f64 [49, 49, 161] => v_cmpx_gt_f64
            v_cmpx_le_f64 [51, 51, 163] => v_cmpx_ge_f64
            v_cmpx_gt_f64 [52, 52, 164] => v_cmpx_lt_f64
            v_cmpx_ge_f64 [54, 54, 166] => v_cmpx_le_f64
            v_cmpx_nge_f64 [57, 57, 169] => v_cmpx_nle_f64
            v_cmpx_ngt_f64 [59, 59, 171] => v_cmpx_nlt_f64
            v_cmpx_nle_f64 [60, 60, 172] => v_cmpx_nge_f64
            v_cmpx_nlt_f64 [62, 62, 174] => v_cmpx_ngt_f64
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f64 [50, 50, 162]
            v_cmpx_lg_f64 [53, 53, 165]
            v_cmpx_o_f64 [55, 55, 167]
            v_cmpx_u_f64 [56, 56, 168]
            v_cmpx_nlg_f64 [58, 58, 170]
            v_cmpx_neq_f64 [61, 61, 173]
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [] {
            v_cmp_lt_i32 [129, 129, 65] => v_cmp_gt_i32
            v_cmp_le_i32 [131, 131, 67] => v_cmp_ge_i32
            v_cmp_gt_i32 [132, 132, 68] => v_cmp_lt_i32
            v_cmp_ge_i32 [134, 134, 70] => v_cmp_le_i32
            v_cmp_lt_u32 [193, 193, 73] => v_cmp_gt_u32
            v_cmp_le_u32 [195, 195, 75] => v_cmp_ge_u32
            v_cmp_gt_u32 [196, 196, 76] => v_cmp_lt_u32
            v_cmp_ge_u32 [198, 198, 78] => v_cmp_le_u32
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [COMMUTES] {
            v_cmp_eq_i32 [130, 130, 66]
            v_cmp_ne_i32 [133, 133, 69]
            v_cmp_eq_u32 [194, 194, 74]
            v_cmp_ne_u32 [197, 197, 77]
        }
        Vopc [LaneMask] <- [F32, B32], rate 1, [] {
            v_cmp_class_f32 [136, 136, 126]
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [] {
            v_cmp_lt_i16 [137, 137, 49] => v_cmp_gt_i16
            v_cmp_le_i16 [139, 139, 51] => v_cmp_ge_i16
            v_cmp_gt_i16 [140, 140, 52] => v_cmp_lt_i16
            v_cmp_ge_i16 [142, 142, 54] => v_cmp_le_i16
            v_cmp_lt_u16 [169, 169, 57] => v_cmp_gt_u16
            v_cmp_le_u16 [171, 171, 59] => v_cmp_ge_u16
            v_cmp_gt_u16 [172, 172, 60] => v_cmp_lt_u16
            v_cmp_ge_u16 [174, 174, 62] => v_cmp_le_u16
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [COMMUTES] {
            v_cmp_eq_i16 [138, 138, 50]
            v_cmp_ne_i16 [141, 141, 53]
            v_cmp_eq_u16 [170, 170, 58]
            v_cmp_ne_u16 [173, 173, 61]
        }
        Vopc [LaneMask] <- [F16, B16], rate 1, [] {
            v_cmp_class_f16 [143, 143, 125]
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_i32 [145, 145, 193] => v_cmpx_gt_i32
            v_cmpx_le_i32 [147, 147, 195] => v_cmpx_ge_i32
            v_cmpx_gt_i32 [148, 148, 196] => v_cmpx_lt_i32
            v_cmpx_ge_i32 [150, 150, 198] => v_cmpx_le_i32
            v_cmpx_lt_u32 [209, 209, 201] => v_cmpx_gt_u32
            v_cmpx_le_u32 [211, 211, 203] => v_cmpx_ge_u32
            v_cmpx_gt_u32 [212, 212, 204] => v_cmpx_lt_u32
            v_cmpx_ge_u32 [214, 214, 206] => v_cmpx_le_u32
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i32 [146, 146, 194]
            v_cmpx_ne_i32 [149, 149, 197]
            v_cmpx_eq_u32 [210, 210, 202]
            v_cmpx_ne_u32 [213, 213, 205]
        }
        Vopc [LaneMask] <- [F32, B32], rate 1, [WRITES_EXEC] {
            v_cmpx_class_f32 [152, 152, 254]
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_i16 [153, 153, 177] => v_cmpx_gt_i16
            v_cmpx_le_i16 [155, 155, 179] => v_cmpx_ge_i16
            v_cmpx_gt_i16 [156, 156, 180] => v_cmpx_lt_i16
            v_cmpx_ge_i16 [158, 158, 182] => v_cmpx_le_i16
            v_cmpx_lt_u16 [185, 185, 185] => v_cmpx_gt_u16
            v_cmpx_le_u16 [187, 187, 187] => v_cmpx_ge_u16
            v_cmpx_gt_u16 [188, 188, 188] => v_cmpx_lt_u16
            v_cmpx_ge_u16 [190, 190, 190] => v_cmpx_le_u16
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i16 [154, 154, 178]
            v_cmpx_ne_i16 [157, 157, 181]
            v_cmpx_eq_u16 [186, 186, 186]
            v_cmpx_ne_u16 [189, 189, 189]
        }
        Vopc [LaneMask] <- [F16, B16], rate 1, [WRITES_EXEC] {
            v_cmpx_class_f16 [159, 159, 253]
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [] {
            v_cmp_lt_i64 [161, 161, 81] => v_cmp_gt_i64
            v_cmp_le_i64 [163, 163, 83] => v_cmp_ge_i64
            v_cmp_gt_i64 [164, 164, 84] => v_cmp_lt_i64
            v_cmp_ge_i64 [166, 166, 86] => v_cmp_le_i64
            v_cmp_lt_u64 [225, 225, 89] => v_cmp_gt_u64
            v_cmp_le_u64 [227, 227, 91] => v_cmp_ge_u64
            v_cmp_gt_u64 [228, 228, 92] => v_cmp_lt_u64
            v_cmp_ge_u64 [230, 230, 94] => v_cmp_le_u64
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [COMMUTES] {
            v_cmp_eq_i64 [162, 162, 82]
            v_cmp_ne_i64 [165, 165, 85]
            v_cmp_eq_u64 [226, 226, 90]
            v_cmp_ne_u64 [229, 229, 93]
        }
        Vopc [LaneMask] <- [F64, B32], rate 16, [] {
            v_cmp_class_f64 [168, 168, 127]
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [WRITES_EXEC] {
            v_cmpx_lt_i64 [177, 177, 209] => v_cmpx_gt_i64
            v_cmpx_le_i64 [179, 179, 211] => v_cmpx_ge_i64
            v_cmpx_gt_i64 [180, 180, 212] => v_cmpx_lt_i64
            v_cmpx_ge_i64 [182, 182, 214] => v_cmpx_le_i64
            v_cmpx_lt_u64 [241, 241, 217] => v_cmpx_gt_u64
            v_cmpx_le_u64 [243, 243, 219] => v_cmpx_ge_u64
            v_cmpx_gt_u64 [244, 244, 220] => v_cmpx_lt_u64
            v_cmpx_ge_u64 [246, 246, 222] => v_cmpx_le_u64
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i64 [178, 178, 210]
            v_cmpx_ne_i64 [181, 181, 213]
            v_cmpx_eq_u64 [242, 242, 218]
            v_cmpx_ne_u64 [245, 245, 221]
        }
        Vopc [LaneMask] <- [F64, B32], rate 16, [WRITES_EXEC] {
            v_cmpx_class_f64 [184, 184, 255]
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [] {
            v_cmp_lt_f16 [201, 201, 1] => v_cmp_gt_f16
            v_cmp_le_f16 [203, 203, 3] => v_cmp_ge_f16
            v_cmp_gt_f16 [204, 204, 4] => v_cmp_lt_f16
            v_cmp_ge_f16 [206, 206, 6] => v_cmp_le_f16
            v_cmp_nge_f16 [233, 233, 9] => v_cmp_nle_f16
            v_cmp_ngt_f16 [235, 235, 11] => v_cmp_nlt_f16
            v_cmp_nle_f16 [236, 236, 12] => v_cmp_nge_f16
            v_cmp_nlt_f16 [238, 238, 14] => v_cmp_ngt_f16
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [COMMUTES] {
            v_cmp_eq_f16 [202, 202, 2]
            v_cmp_lg_f16 [205, 205, 5]
            v_cmp_o_f16 [207, 207, 7]
            v_cmp_u_f16 [232, 232, 8]
            v_cmp_nlg_f16 [234, 234, 10]
            v_cmp_neq_f16 [237, 237, 13]
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_f16 [217, 217, 129] => v_cmpx_gt_f16
            v_cmpx_le_f16 [219, 219, 131] => v_cmpx_ge_f16
            v_cmpx_gt_f16 [220, 220, 132] => v_cmpx_lt_f16
            v_cmpx_ge_f16 [222, 222, 134] => v_cmpx_le_f16
            v_cmpx_nge_f16 [249, 249, 137] => v_cmpx_nle_f16
            v_cmpx_ngt_f16 [251, 251, 139] => v_cmpx_nlt_f16
            v_cmpx_nle_f16 [252, 252, 140] => v_cmpx_nge_f16
            v_cmpx_nlt_f16 [254, 254, 142] => v_cmpx_ngt_f16
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f16 [218, 218, 130]
            v_cmpx_lg_f16 [221, 221, 133]
            v_cmpx_o_f16 [223, 223, 135]
            v_cmpx_u_f16 [248, 248, 136]
            v_cmpx_nlg_f16 [250, 250, 138]
            v_cmpx_neq_f16 [253, 253, 141]
        }
    } };
}
pub(super) use compare_rows;
