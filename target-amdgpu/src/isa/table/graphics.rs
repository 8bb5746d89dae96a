//! Interpolation and exports.

macro_rules! graphics_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Interp [F32] <- [F32], rate 1, [READS_M0, NO_VOP3] {
            v_interp_p1_f32 [0, _, _, 0, 0, _, _]
        }
        Interp [F32] <- [F32], rate 1, [READS_M0, READS_DST, NO_VOP3] {
            v_interp_p2_f32 [1, _, _, 1, 1, _, _]
        }
        Interp [F32] <- [], rate 1, [READS_M0, NO_VOP3] {
            v_interp_mov_f32 [2, _, _, 2, 2, _, _]
        }
        // The top two bits of these opcodes are in the format's prefix.
        LongInterp [F32] <- [F32], rate 1, [READS_M0, NO_VOP3] {
            v_interp_p1ll_f16 [116, _, _, 66, 66, _, _]
        }
        LongInterp [F16] <- [F32, F32], rate 1, [READS_M0, NO_VOP3, NO_HALVES] {
            v_interp_p2_f16 [118 v_interp_p2_legacy_f16, _, _, 90, 90, _, _]
        }
        ParamLoad [B32] <- [], rate 1, [READS_M0] {
            lds_param_load [_, _, _, _, _, 0, 0 ds_param_load]
        }
        // Where these have halves, `op_sel` picks them.
        QuadInterp [B32] <- [B32, B32, B32], rate 1, [CROSS_LANE, NO_VOP3] {
            v_interp_p10_f32 [_, _, _, _, _, 0, 0]
            v_interp_quad_p2_f32 [_, _, _, _, _, 1 v_interp_p2_f32, 1]
            v_interp_p10_f16_f32 [_, _, _, _, _, 2, 2]
            v_interp_p2_f16_f32 [_, _, _, _, _, 3, 3]
            v_interp_p10_rtz_f16_f32 [_, _, _, _, _, 4, 4]
            v_interp_p2_rtz_f16_f32 [_, _, _, _, _, 5, 5]
        }
        Export [] <- [B32, B32, B32, B32], rate 1, [] {
            exp [0, _, _, 0, 0, 0, 0 export]
        }
    } };
}
pub(super) use graphics_rows;
