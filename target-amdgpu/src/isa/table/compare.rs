//! Vector compares. The `cmpx` forms have `EXEC` as their destination.

macro_rules! compare_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Vopc [LaneMask] <- [F32, F32], rate 1, [] {
            v_cmp_lt_f32 [65, 65, 65, 1, 1, 17, 17] => v_cmp_gt_f32
            v_cmp_le_f32 [67, 67, 67, 3, 3, 19, 19] => v_cmp_ge_f32
            v_cmp_gt_f32 [68, 68, 68, 4, 4, 20, 20] => v_cmp_lt_f32
            v_cmp_ge_f32 [70, 70, 70, 6, 6, 22, 22] => v_cmp_le_f32
            v_cmp_nge_f32 [73, 73, 73, 9, 9, 25, 25] => v_cmp_nle_f32
            v_cmp_ngt_f32 [75, 75, 75, 11, 11, 27, 27] => v_cmp_nlt_f32
            v_cmp_nle_f32 [76, 76, 76, 12, 12, 28, 28] => v_cmp_nge_f32
            v_cmp_nlt_f32 [78, 78, 78, 14, 14, 30, 30] => v_cmp_ngt_f32
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [COMMUTES] {
            v_cmp_eq_f32 [66, 66, 66, 2, 2, 18, 18]
            v_cmp_lg_f32 [69, 69, 69, 5, 5, 21, 21]
            v_cmp_o_f32 [71, 71, 71, 7, 7, 23, 23]
            v_cmp_u_f32 [72, 72, 72, 8, 8, 24, 24]
            v_cmp_nlg_f32 [74, 74, 74, 10, 10, 26, 26]
            v_cmp_neq_f32 [77, 77, 77, 13, 13, 29, 29]
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_f32 [81, 81, 81, 17, 17, 145, 145] => v_cmpx_gt_f32
            v_cmpx_le_f32 [83, 83, 83, 19, 19, 147, 147] => v_cmpx_ge_f32
            v_cmpx_gt_f32 [84, 84, 84, 20, 20, 148, 148] => v_cmpx_lt_f32
            v_cmpx_ge_f32 [86, 86, 86, 22, 22, 150, 150] => v_cmpx_le_f32
            v_cmpx_nge_f32 [89, 89, 89, 25, 25, 153, 153] => v_cmpx_nle_f32
            v_cmpx_ngt_f32 [91, 91, 91, 27, 27, 155, 155] => v_cmpx_nlt_f32
            v_cmpx_nle_f32 [92, 92, 92, 28, 28, 156, 156] => v_cmpx_nge_f32
            v_cmpx_nlt_f32 [94, 94, 94, 30, 30, 158, 158] => v_cmpx_ngt_f32
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f32 [82, 82, 82, 18, 18, 146, 146]
            v_cmpx_lg_f32 [85, 85, 85, 21, 21, 149, 149]
            v_cmpx_o_f32 [87, 87, 87, 23, 23, 151, 151]
            v_cmpx_u_f32 [88, 88, 88, 24, 24, 152, 152]
            v_cmpx_nlg_f32 [90, 90, 90, 26, 26, 154, 154]
            v_cmpx_neq_f32 [93, 93, 93, 29, 29, 157, 157]
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [] {
            v_cmp_lt_f64 [97, 97, 97, 33, 33, 33, 33] => v_cmp_gt_f64
            v_cmp_le_f64 [99, 99, 99, 35, 35, 35, 35] => v_cmp_ge_f64
            v_cmp_gt_f64 [100, 100, 100, 36, 36, 36, 36] => v_cmp_lt_f64
            v_cmp_ge_f64 [102, 102, 102, 38, 38, 38, 38] => v_cmp_le_f64
            v_cmp_nge_f64 [105, 105, 105, 41, 41, 41, 41] => v_cmp_nle_f64
            v_cmp_ngt_f64 [107, 107, 107, 43, 43, 43, 43] => v_cmp_nlt_f64
            v_cmp_nle_f64 [108, 108, 108, 44, 44, 44, 44] => v_cmp_nge_f64
            v_cmp_nlt_f64 [110, 110, 110, 46, 46, 46, 46] => v_cmp_ngt_f64
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [COMMUTES] {
            v_cmp_eq_f64 [98, 98, 98, 34, 34, 34, 34]
            v_cmp_lg_f64 [101, 101, 101, 37, 37, 37, 37]
            v_cmp_o_f64 [103, 103, 103, 39, 39, 39, 39]
            v_cmp_u_f64 [104, 104, 104, 40, 40, 40, 40]
            v_cmp_nlg_f64 [106, 106, 106, 42, 42, 42, 42]
            v_cmp_neq_f64 [109, 109, 109, 45, 45, 45, 45]
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [WRITES_EXEC] {
            v_cmpx_lt_f64 [113, 113, 113, 49, 49, 161, 161] => v_cmpx_gt_f64
            v_cmpx_le_f64 [115, 115, 115, 51, 51, 163, 163] => v_cmpx_ge_f64
            v_cmpx_gt_f64 [116, 116, 116, 52, 52, 164, 164] => v_cmpx_lt_f64
            v_cmpx_ge_f64 [118, 118, 118, 54, 54, 166, 166] => v_cmpx_le_f64
            v_cmpx_nge_f64 [121, 121, 121, 57, 57, 169, 169] => v_cmpx_nle_f64
            v_cmpx_ngt_f64 [123, 123, 123, 59, 59, 171, 171] => v_cmpx_nlt_f64
            v_cmpx_nle_f64 [124, 124, 124, 60, 60, 172, 172] => v_cmpx_nge_f64
            v_cmpx_nlt_f64 [126, 126, 126, 62, 62, 174, 174] => v_cmpx_ngt_f64
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f64 [114, 114, 114, 50, 50, 162, 162]
            v_cmpx_lg_f64 [117, 117, 117, 53, 53, 165, 165]
            v_cmpx_o_f64 [119, 119, 119, 55, 55, 167, 167]
            v_cmpx_u_f64 [120, 120, 120, 56, 56, 168, 168]
            v_cmpx_nlg_f64 [122, 122, 122, 58, 58, 170, 170]
            v_cmpx_neq_f64 [125, 125, 125, 61, 61, 173, 173]
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [] {
            v_cmp_lt_i32 [193, 193, 193, 129, 129, 65, 65] => v_cmp_gt_i32
            v_cmp_le_i32 [195, 195, 195, 131, 131, 67, 67] => v_cmp_ge_i32
            v_cmp_gt_i32 [196, 196, 196, 132, 132, 68, 68] => v_cmp_lt_i32
            v_cmp_ge_i32 [198, 198, 198, 134, 134, 70, 70] => v_cmp_le_i32
            v_cmp_lt_u32 [201, 201, 201, 193, 193, 73, 73] => v_cmp_gt_u32
            v_cmp_le_u32 [203, 203, 203, 195, 195, 75, 75] => v_cmp_ge_u32
            v_cmp_gt_u32 [204, 204, 204, 196, 196, 76, 76] => v_cmp_lt_u32
            v_cmp_ge_u32 [206, 206, 206, 198, 198, 78, 78] => v_cmp_le_u32
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [COMMUTES] {
            v_cmp_eq_i32 [194, 194, 194, 130, 130, 66, 66]
            v_cmp_ne_i32 [197, 197, 197, 133, 133, 69, 69]
            v_cmp_eq_u32 [202, 202, 202, 194, 194, 74, 74]
            v_cmp_ne_u32 [205, 205, 205, 197, 197, 77, 77]
        }
        Vopc [LaneMask] <- [F32, B32], rate 1, [NO_CLAMP] {
            v_cmp_class_f32 [16, 16, 16, 136, 136, 126, 126]
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [] {
            v_cmp_lt_i16 [161, 161, 161, 137, 137, 49, 49] => v_cmp_gt_i16
            v_cmp_le_i16 [163, 163, 163, 139, 139, 51, 51] => v_cmp_ge_i16
            v_cmp_gt_i16 [164, 164, 164, 140, 140, 52, 52] => v_cmp_lt_i16
            v_cmp_ge_i16 [166, 166, 166, 142, 142, 54, 54] => v_cmp_le_i16
            v_cmp_lt_u16 [169, 169, 169, 169, 169, 57, 57] => v_cmp_gt_u16
            v_cmp_le_u16 [171, 171, 171, 171, 171, 59, 59] => v_cmp_ge_u16
            v_cmp_gt_u16 [172, 172, 172, 172, 172, 60, 60] => v_cmp_lt_u16
            v_cmp_ge_u16 [174, 174, 174, 174, 174, 62, 62] => v_cmp_le_u16
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [COMMUTES] {
            v_cmp_eq_i16 [162, 162, 162, 138, 138, 50, 50]
            v_cmp_ne_i16 [165, 165, 165, 141, 141, 53, 53]
            v_cmp_eq_u16 [170, 170, 170, 170, 170, 58, 58]
            v_cmp_ne_u16 [173, 173, 173, 173, 173, 61, 61]
        }
        Vopc [LaneMask] <- [F16, B16], rate 1, [NO_CLAMP] {
            v_cmp_class_f16 [20, 20, 20, 143, 143, 125, 125]
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_i32 [209, 209, 209, 145, 145, 193, 193] => v_cmpx_gt_i32
            v_cmpx_le_i32 [211, 211, 211, 147, 147, 195, 195] => v_cmpx_ge_i32
            v_cmpx_gt_i32 [212, 212, 212, 148, 148, 196, 196] => v_cmpx_lt_i32
            v_cmpx_ge_i32 [214, 214, 214, 150, 150, 198, 198] => v_cmpx_le_i32
            v_cmpx_lt_u32 [217, 217, 217, 209, 209, 201, 201] => v_cmpx_gt_u32
            v_cmpx_le_u32 [219, 219, 219, 211, 211, 203, 203] => v_cmpx_ge_u32
            v_cmpx_gt_u32 [220, 220, 220, 212, 212, 204, 204] => v_cmpx_lt_u32
            v_cmpx_ge_u32 [222, 222, 222, 214, 214, 206, 206] => v_cmpx_le_u32
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i32 [210, 210, 210, 146, 146, 194, 194]
            v_cmpx_ne_i32 [213, 213, 213, 149, 149, 197, 197]
            v_cmpx_eq_u32 [218, 218, 218, 210, 210, 202, 202]
            v_cmpx_ne_u32 [221, 221, 221, 213, 213, 205, 205]
        }
        Vopc [LaneMask] <- [F32, B32], rate 1, [WRITES_EXEC, NO_CLAMP] {
            v_cmpx_class_f32 [17, 17, 17, 152, 152, 254, 254]
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_i16 [177, 177, 177, 153, 153, 177, 177] => v_cmpx_gt_i16
            v_cmpx_le_i16 [179, 179, 179, 155, 155, 179, 179] => v_cmpx_ge_i16
            v_cmpx_gt_i16 [180, 180, 180, 156, 156, 180, 180] => v_cmpx_lt_i16
            v_cmpx_ge_i16 [182, 182, 182, 158, 158, 182, 182] => v_cmpx_le_i16
            v_cmpx_lt_u16 [185, 185, 185, 185, 185, 185, 185] => v_cmpx_gt_u16
            v_cmpx_le_u16 [187, 187, 187, 187, 187, 187, 187] => v_cmpx_ge_u16
            v_cmpx_gt_u16 [188, 188, 188, 188, 188, 188, 188] => v_cmpx_lt_u16
            v_cmpx_ge_u16 [190, 190, 190, 190, 190, 190, 190] => v_cmpx_le_u16
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i16 [178, 178, 178, 154, 154, 178, 178]
            v_cmpx_ne_i16 [181, 181, 181, 157, 157, 181, 181]
            v_cmpx_eq_u16 [186, 186, 186, 186, 186, 186, 186]
            v_cmpx_ne_u16 [189, 189, 189, 189, 189, 189, 189]
        }
        Vopc [LaneMask] <- [F16, B16], rate 1, [WRITES_EXEC, NO_CLAMP] {
            v_cmpx_class_f16 [21, 21, 21, 159, 159, 253, 253]
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [] {
            v_cmp_lt_i64 [225, 225, 225, 161, 161, 81, 81] => v_cmp_gt_i64
            v_cmp_le_i64 [227, 227, 227, 163, 163, 83, 83] => v_cmp_ge_i64
            v_cmp_gt_i64 [228, 228, 228, 164, 164, 84, 84] => v_cmp_lt_i64
            v_cmp_ge_i64 [230, 230, 230, 166, 166, 86, 86] => v_cmp_le_i64
            v_cmp_lt_u64 [233, 233, 233, 225, 225, 89, 89] => v_cmp_gt_u64
            v_cmp_le_u64 [235, 235, 235, 227, 227, 91, 91] => v_cmp_ge_u64
            v_cmp_gt_u64 [236, 236, 236, 228, 228, 92, 92] => v_cmp_lt_u64
            v_cmp_ge_u64 [238, 238, 238, 230, 230, 94, 94] => v_cmp_le_u64
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [COMMUTES] {
            v_cmp_eq_i64 [226, 226, 226, 162, 162, 82, 82]
            v_cmp_ne_i64 [229, 229, 229, 165, 165, 85, 85]
            v_cmp_eq_u64 [234, 234, 234, 226, 226, 90, 90]
            v_cmp_ne_u64 [237, 237, 237, 229, 229, 93, 93]
        }
        Vopc [LaneMask] <- [F64, B32], rate 16, [NO_CLAMP] {
            v_cmp_class_f64 [18, 18, 18, 168, 168, 127, 127]
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [WRITES_EXEC] {
            v_cmpx_lt_i64 [241, 241, 241, 177, 177, 209, 209] => v_cmpx_gt_i64
            v_cmpx_le_i64 [243, 243, 243, 179, 179, 211, 211] => v_cmpx_ge_i64
            v_cmpx_gt_i64 [244, 244, 244, 180, 180, 212, 212] => v_cmpx_lt_i64
            v_cmpx_ge_i64 [246, 246, 246, 182, 182, 214, 214] => v_cmpx_le_i64
            v_cmpx_lt_u64 [249, 249, 249, 241, 241, 217, 217] => v_cmpx_gt_u64
            v_cmpx_le_u64 [251, 251, 251, 243, 243, 219, 219] => v_cmpx_ge_u64
            v_cmpx_gt_u64 [252, 252, 252, 244, 244, 220, 220] => v_cmpx_lt_u64
            v_cmpx_ge_u64 [254, 254, 254, 246, 246, 222, 222] => v_cmpx_le_u64
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i64 [242, 242, 242, 178, 178, 210, 210]
            v_cmpx_ne_i64 [245, 245, 245, 181, 181, 213, 213]
            v_cmpx_eq_u64 [250, 250, 250, 242, 242, 218, 218]
            v_cmpx_ne_u64 [253, 253, 253, 245, 245, 221, 221]
        }
        Vopc [LaneMask] <- [F64, B32], rate 16, [WRITES_EXEC, NO_CLAMP] {
            v_cmpx_class_f64 [19, 19, 19, 184, 184, 255, 255]
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [] {
            v_cmp_lt_f16 [33, 33, 33, 201, 201, 1, 1] => v_cmp_gt_f16
            v_cmp_le_f16 [35, 35, 35, 203, 203, 3, 3] => v_cmp_ge_f16
            v_cmp_gt_f16 [36, 36, 36, 204, 204, 4, 4] => v_cmp_lt_f16
            v_cmp_ge_f16 [38, 38, 38, 206, 206, 6, 6] => v_cmp_le_f16
            v_cmp_nge_f16 [41, 41, 41, 233, 233, 9, 9] => v_cmp_nle_f16
            v_cmp_ngt_f16 [43, 43, 43, 235, 235, 11, 11] => v_cmp_nlt_f16
            v_cmp_nle_f16 [44, 44, 44, 236, 236, 12, 12] => v_cmp_nge_f16
            v_cmp_nlt_f16 [46, 46, 46, 238, 238, 14, 14] => v_cmp_ngt_f16
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [COMMUTES] {
            v_cmp_eq_f16 [34, 34, 34, 202, 202, 2, 2]
            v_cmp_lg_f16 [37, 37, 37, 205, 205, 5, 5]
            v_cmp_o_f16 [39, 39, 39, 207, 207, 7, 7]
            v_cmp_u_f16 [40, 40, 40, 232, 232, 8, 8]
            v_cmp_nlg_f16 [42, 42, 42, 234, 234, 10, 10]
            v_cmp_neq_f16 [45, 45, 45, 237, 237, 13, 13]
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_f16 [49, 49, 49, 217, 217, 129, 129] => v_cmpx_gt_f16
            v_cmpx_le_f16 [51, 51, 51, 219, 219, 131, 131] => v_cmpx_ge_f16
            v_cmpx_gt_f16 [52, 52, 52, 220, 220, 132, 132] => v_cmpx_lt_f16
            v_cmpx_ge_f16 [54, 54, 54, 222, 222, 134, 134] => v_cmpx_le_f16
            v_cmpx_nge_f16 [57, 57, 57, 249, 249, 137, 137] => v_cmpx_nle_f16
            v_cmpx_ngt_f16 [59, 59, 59, 251, 251, 139, 139] => v_cmpx_nlt_f16
            v_cmpx_nle_f16 [60, 60, 60, 252, 252, 140, 140] => v_cmpx_nge_f16
            v_cmpx_nlt_f16 [62, 62, 62, 254, 254, 142, 142] => v_cmpx_ngt_f16
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f16 [50, 50, 50, 218, 218, 130, 130]
            v_cmpx_lg_f16 [53, 53, 53, 221, 221, 133, 133]
            v_cmpx_o_f16 [55, 55, 55, 223, 223, 135, 135]
            v_cmpx_u_f16 [56, 56, 56, 248, 248, 136, 136]
            v_cmpx_nlg_f16 [58, 58, 58, 250, 250, 138, 138]
            v_cmpx_neq_f16 [61, 61, 61, 253, 253, 141, 141]
        }
    } };
}
pub(super) use compare_rows;
