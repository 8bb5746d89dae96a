//! Vector compares. The `cmpx` forms have `EXEC` as their destination.

macro_rules! compare_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Vopc [LaneMask] <- [F32, F32], rate 1, [] {
            v_cmp_lt_f32 [_, _, _, 1, 1, 17, _] => v_cmp_gt_f32
            v_cmp_le_f32 [_, _, _, 3, 3, 19, _] => v_cmp_ge_f32
            v_cmp_gt_f32 [_, _, _, 4, 4, 20, _] => v_cmp_lt_f32
            v_cmp_ge_f32 [_, _, _, 6, 6, 22, _] => v_cmp_le_f32
            v_cmp_nge_f32 [_, _, _, 9, 9, 25, _] => v_cmp_nle_f32
            v_cmp_ngt_f32 [_, _, _, 11, 11, 27, _] => v_cmp_nlt_f32
            v_cmp_nle_f32 [_, _, _, 12, 12, 28, _] => v_cmp_nge_f32
            v_cmp_nlt_f32 [_, _, _, 14, 14, 30, _] => v_cmp_ngt_f32
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [COMMUTES] {
            v_cmp_eq_f32 [_, _, _, 2, 2, 18, _]
            v_cmp_lg_f32 [_, _, _, 5, 5, 21, _]
            v_cmp_o_f32 [_, _, _, 7, 7, 23, _]
            v_cmp_u_f32 [_, _, _, 8, 8, 24, _]
            v_cmp_nlg_f32 [_, _, _, 10, 10, 26, _]
            v_cmp_neq_f32 [_, _, _, 13, 13, 29, _]
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_f32 [_, _, _, 17, 17, 145, _] => v_cmpx_gt_f32
            v_cmpx_le_f32 [_, _, _, 19, 19, 147, _] => v_cmpx_ge_f32
            v_cmpx_gt_f32 [_, _, _, 20, 20, 148, _] => v_cmpx_lt_f32
            v_cmpx_ge_f32 [_, _, _, 22, 22, 150, _] => v_cmpx_le_f32
            v_cmpx_nge_f32 [_, _, _, 25, 25, 153, _] => v_cmpx_nle_f32
            v_cmpx_ngt_f32 [_, _, _, 27, 27, 155, _] => v_cmpx_nlt_f32
            v_cmpx_nle_f32 [_, _, _, 28, 28, 156, _] => v_cmpx_nge_f32
            v_cmpx_nlt_f32 [_, _, _, 30, 30, 158, _] => v_cmpx_ngt_f32
        }
        Vopc [LaneMask] <- [F32, F32], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f32 [_, _, _, 18, 18, 146, _]
            v_cmpx_lg_f32 [_, _, _, 21, 21, 149, _]
            v_cmpx_o_f32 [_, _, _, 23, 23, 151, _]
            v_cmpx_u_f32 [_, _, _, 24, 24, 152, _]
            v_cmpx_nlg_f32 [_, _, _, 26, 26, 154, _]
            v_cmpx_neq_f32 [_, _, _, 29, 29, 157, _]
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [] {
            v_cmp_lt_f64 [_, _, _, 33, 33, 33, _] => v_cmp_gt_f64
            v_cmp_le_f64 [_, _, _, 35, 35, 35, _] => v_cmp_ge_f64
            v_cmp_gt_f64 [_, _, _, 36, 36, 36, _] => v_cmp_lt_f64
            v_cmp_ge_f64 [_, _, _, 38, 38, 38, _] => v_cmp_le_f64
            v_cmp_nge_f64 [_, _, _, 41, 41, 41, _] => v_cmp_nle_f64
            v_cmp_ngt_f64 [_, _, _, 43, 43, 43, _] => v_cmp_nlt_f64
            v_cmp_nle_f64 [_, _, _, 44, 44, 44, _] => v_cmp_nge_f64
            v_cmp_nlt_f64 [_, _, _, 46, 46, 46, _] => v_cmp_ngt_f64
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [COMMUTES] {
            v_cmp_eq_f64 [_, _, _, 34, 34, 34, _]
            v_cmp_lg_f64 [_, _, _, 37, 37, 37, _]
            v_cmp_o_f64 [_, _, _, 39, 39, 39, _]
            v_cmp_u_f64 [_, _, _, 40, 40, 40, _]
            v_cmp_nlg_f64 [_, _, _, 42, 42, 42, _]
            v_cmp_neq_f64 [_, _, _, 45, 45, 45, _]
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [WRITES_EXEC] {
            v_cmpx_lt_f64 [_, _, _, 49, 49, 161, _] => v_cmpx_gt_f64
            v_cmpx_le_f64 [_, _, _, 51, 51, 163, _] => v_cmpx_ge_f64
            v_cmpx_gt_f64 [_, _, _, 52, 52, 164, _] => v_cmpx_lt_f64
            v_cmpx_ge_f64 [_, _, _, 54, 54, 166, _] => v_cmpx_le_f64
            v_cmpx_nge_f64 [_, _, _, 57, 57, 169, _] => v_cmpx_nle_f64
            v_cmpx_ngt_f64 [_, _, _, 59, 59, 171, _] => v_cmpx_nlt_f64
            v_cmpx_nle_f64 [_, _, _, 60, 60, 172, _] => v_cmpx_nge_f64
            v_cmpx_nlt_f64 [_, _, _, 62, 62, 174, _] => v_cmpx_ngt_f64
        }
        Vopc [LaneMask] <- [F64, F64], rate 16, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f64 [_, _, _, 50, 50, 162, _]
            v_cmpx_lg_f64 [_, _, _, 53, 53, 165, _]
            v_cmpx_o_f64 [_, _, _, 55, 55, 167, _]
            v_cmpx_u_f64 [_, _, _, 56, 56, 168, _]
            v_cmpx_nlg_f64 [_, _, _, 58, 58, 170, _]
            v_cmpx_neq_f64 [_, _, _, 61, 61, 173, _]
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [] {
            v_cmp_lt_i32 [_, _, _, 129, 129, 65, _] => v_cmp_gt_i32
            v_cmp_le_i32 [_, _, _, 131, 131, 67, _] => v_cmp_ge_i32
            v_cmp_gt_i32 [_, _, _, 132, 132, 68, _] => v_cmp_lt_i32
            v_cmp_ge_i32 [_, _, _, 134, 134, 70, _] => v_cmp_le_i32
            v_cmp_lt_u32 [_, _, _, 193, 193, 73, _] => v_cmp_gt_u32
            v_cmp_le_u32 [_, _, _, 195, 195, 75, _] => v_cmp_ge_u32
            v_cmp_gt_u32 [_, _, _, 196, 196, 76, _] => v_cmp_lt_u32
            v_cmp_ge_u32 [_, _, _, 198, 198, 78, _] => v_cmp_le_u32
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [COMMUTES] {
            v_cmp_eq_i32 [_, _, _, 130, 130, 66, _]
            v_cmp_ne_i32 [_, _, _, 133, 133, 69, _]
            v_cmp_eq_u32 [_, _, _, 194, 194, 74, _]
            v_cmp_ne_u32 [_, _, _, 197, 197, 77, _]
        }
        Vopc [LaneMask] <- [F32, B32], rate 1, [] {
            v_cmp_class_f32 [_, _, _, 136, 136, 126, _]
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [] {
            v_cmp_lt_i16 [_, _, _, 137, 137, 49, _] => v_cmp_gt_i16
            v_cmp_le_i16 [_, _, _, 139, 139, 51, _] => v_cmp_ge_i16
            v_cmp_gt_i16 [_, _, _, 140, 140, 52, _] => v_cmp_lt_i16
            v_cmp_ge_i16 [_, _, _, 142, 142, 54, _] => v_cmp_le_i16
            v_cmp_lt_u16 [_, _, _, 169, 169, 57, _] => v_cmp_gt_u16
            v_cmp_le_u16 [_, _, _, 171, 171, 59, _] => v_cmp_ge_u16
            v_cmp_gt_u16 [_, _, _, 172, 172, 60, _] => v_cmp_lt_u16
            v_cmp_ge_u16 [_, _, _, 174, 174, 62, _] => v_cmp_le_u16
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [COMMUTES] {
            v_cmp_eq_i16 [_, _, _, 138, 138, 50, _]
            v_cmp_ne_i16 [_, _, _, 141, 141, 53, _]
            v_cmp_eq_u16 [_, _, _, 170, 170, 58, _]
            v_cmp_ne_u16 [_, _, _, 173, 173, 61, _]
        }
        Vopc [LaneMask] <- [F16, B16], rate 1, [] {
            v_cmp_class_f16 [_, _, _, 143, 143, 125, _]
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_i32 [_, _, _, 145, 145, 193, _] => v_cmpx_gt_i32
            v_cmpx_le_i32 [_, _, _, 147, 147, 195, _] => v_cmpx_ge_i32
            v_cmpx_gt_i32 [_, _, _, 148, 148, 196, _] => v_cmpx_lt_i32
            v_cmpx_ge_i32 [_, _, _, 150, 150, 198, _] => v_cmpx_le_i32
            v_cmpx_lt_u32 [_, _, _, 209, 209, 201, _] => v_cmpx_gt_u32
            v_cmpx_le_u32 [_, _, _, 211, 211, 203, _] => v_cmpx_ge_u32
            v_cmpx_gt_u32 [_, _, _, 212, 212, 204, _] => v_cmpx_lt_u32
            v_cmpx_ge_u32 [_, _, _, 214, 214, 206, _] => v_cmpx_le_u32
        }
        Vopc [LaneMask] <- [B32, B32], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i32 [_, _, _, 146, 146, 194, _]
            v_cmpx_ne_i32 [_, _, _, 149, 149, 197, _]
            v_cmpx_eq_u32 [_, _, _, 210, 210, 202, _]
            v_cmpx_ne_u32 [_, _, _, 213, 213, 205, _]
        }
        Vopc [LaneMask] <- [F32, B32], rate 1, [WRITES_EXEC] {
            v_cmpx_class_f32 [_, _, _, 152, 152, 254, _]
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_i16 [_, _, _, 153, 153, 177, _] => v_cmpx_gt_i16
            v_cmpx_le_i16 [_, _, _, 155, 155, 179, _] => v_cmpx_ge_i16
            v_cmpx_gt_i16 [_, _, _, 156, 156, 180, _] => v_cmpx_lt_i16
            v_cmpx_ge_i16 [_, _, _, 158, 158, 182, _] => v_cmpx_le_i16
            v_cmpx_lt_u16 [_, _, _, 185, 185, 185, _] => v_cmpx_gt_u16
            v_cmpx_le_u16 [_, _, _, 187, 187, 187, _] => v_cmpx_ge_u16
            v_cmpx_gt_u16 [_, _, _, 188, 188, 188, _] => v_cmpx_lt_u16
            v_cmpx_ge_u16 [_, _, _, 190, 190, 190, _] => v_cmpx_le_u16
        }
        Vopc [LaneMask] <- [B16, B16], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i16 [_, _, _, 154, 154, 178, _]
            v_cmpx_ne_i16 [_, _, _, 157, 157, 181, _]
            v_cmpx_eq_u16 [_, _, _, 186, 186, 186, _]
            v_cmpx_ne_u16 [_, _, _, 189, 189, 189, _]
        }
        Vopc [LaneMask] <- [F16, B16], rate 1, [WRITES_EXEC] {
            v_cmpx_class_f16 [_, _, _, 159, 159, 253, _]
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [] {
            v_cmp_lt_i64 [_, _, _, 161, 161, 81, _] => v_cmp_gt_i64
            v_cmp_le_i64 [_, _, _, 163, 163, 83, _] => v_cmp_ge_i64
            v_cmp_gt_i64 [_, _, _, 164, 164, 84, _] => v_cmp_lt_i64
            v_cmp_ge_i64 [_, _, _, 166, 166, 86, _] => v_cmp_le_i64
            v_cmp_lt_u64 [_, _, _, 225, 225, 89, _] => v_cmp_gt_u64
            v_cmp_le_u64 [_, _, _, 227, 227, 91, _] => v_cmp_ge_u64
            v_cmp_gt_u64 [_, _, _, 228, 228, 92, _] => v_cmp_lt_u64
            v_cmp_ge_u64 [_, _, _, 230, 230, 94, _] => v_cmp_le_u64
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [COMMUTES] {
            v_cmp_eq_i64 [_, _, _, 162, 162, 82, _]
            v_cmp_ne_i64 [_, _, _, 165, 165, 85, _]
            v_cmp_eq_u64 [_, _, _, 226, 226, 90, _]
            v_cmp_ne_u64 [_, _, _, 229, 229, 93, _]
        }
        Vopc [LaneMask] <- [F64, B32], rate 16, [] {
            v_cmp_class_f64 [_, _, _, 168, 168, 127, _]
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [WRITES_EXEC] {
            v_cmpx_lt_i64 [_, _, _, 177, 177, 209, _] => v_cmpx_gt_i64
            v_cmpx_le_i64 [_, _, _, 179, 179, 211, _] => v_cmpx_ge_i64
            v_cmpx_gt_i64 [_, _, _, 180, 180, 212, _] => v_cmpx_lt_i64
            v_cmpx_ge_i64 [_, _, _, 182, 182, 214, _] => v_cmpx_le_i64
            v_cmpx_lt_u64 [_, _, _, 241, 241, 217, _] => v_cmpx_gt_u64
            v_cmpx_le_u64 [_, _, _, 243, 243, 219, _] => v_cmpx_ge_u64
            v_cmpx_gt_u64 [_, _, _, 244, 244, 220, _] => v_cmpx_lt_u64
            v_cmpx_ge_u64 [_, _, _, 246, 246, 222, _] => v_cmpx_le_u64
        }
        Vopc [LaneMask] <- [B64, B64], rate 2, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_i64 [_, _, _, 178, 178, 210, _]
            v_cmpx_ne_i64 [_, _, _, 181, 181, 213, _]
            v_cmpx_eq_u64 [_, _, _, 242, 242, 218, _]
            v_cmpx_ne_u64 [_, _, _, 245, 245, 221, _]
        }
        Vopc [LaneMask] <- [F64, B32], rate 16, [WRITES_EXEC] {
            v_cmpx_class_f64 [_, _, _, 184, 184, 255, _]
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [] {
            v_cmp_lt_f16 [_, _, _, 201, 201, 1, _] => v_cmp_gt_f16
            v_cmp_le_f16 [_, _, _, 203, 203, 3, _] => v_cmp_ge_f16
            v_cmp_gt_f16 [_, _, _, 204, 204, 4, _] => v_cmp_lt_f16
            v_cmp_ge_f16 [_, _, _, 206, 206, 6, _] => v_cmp_le_f16
            v_cmp_nge_f16 [_, _, _, 233, 233, 9, _] => v_cmp_nle_f16
            v_cmp_ngt_f16 [_, _, _, 235, 235, 11, _] => v_cmp_nlt_f16
            v_cmp_nle_f16 [_, _, _, 236, 236, 12, _] => v_cmp_nge_f16
            v_cmp_nlt_f16 [_, _, _, 238, 238, 14, _] => v_cmp_ngt_f16
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [COMMUTES] {
            v_cmp_eq_f16 [_, _, _, 202, 202, 2, _]
            v_cmp_lg_f16 [_, _, _, 205, 205, 5, _]
            v_cmp_o_f16 [_, _, _, 207, 207, 7, _]
            v_cmp_u_f16 [_, _, _, 232, 232, 8, _]
            v_cmp_nlg_f16 [_, _, _, 234, 234, 10, _]
            v_cmp_neq_f16 [_, _, _, 237, 237, 13, _]
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [WRITES_EXEC] {
            v_cmpx_lt_f16 [_, _, _, 217, 217, 129, _] => v_cmpx_gt_f16
            v_cmpx_le_f16 [_, _, _, 219, 219, 131, _] => v_cmpx_ge_f16
            v_cmpx_gt_f16 [_, _, _, 220, 220, 132, _] => v_cmpx_lt_f16
            v_cmpx_ge_f16 [_, _, _, 222, 222, 134, _] => v_cmpx_le_f16
            v_cmpx_nge_f16 [_, _, _, 249, 249, 137, _] => v_cmpx_nle_f16
            v_cmpx_ngt_f16 [_, _, _, 251, 251, 139, _] => v_cmpx_nlt_f16
            v_cmpx_nle_f16 [_, _, _, 252, 252, 140, _] => v_cmpx_nge_f16
            v_cmpx_nlt_f16 [_, _, _, 254, 254, 142, _] => v_cmpx_ngt_f16
        }
        Vopc [LaneMask] <- [F16, F16], rate 1, [COMMUTES, WRITES_EXEC] {
            v_cmpx_eq_f16 [_, _, _, 218, 218, 130, _]
            v_cmpx_lg_f16 [_, _, _, 221, 221, 133, _]
            v_cmpx_o_f16 [_, _, _, 223, 223, 135, _]
            v_cmpx_u_f16 [_, _, _, 248, 248, 136, _]
            v_cmpx_nlg_f16 [_, _, _, 250, 250, 138, _]
            v_cmpx_neq_f16 [_, _, _, 253, 253, 141, _]
        }
    } };
}
pub(super) use compare_rows;
