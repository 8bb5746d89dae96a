//! Local data share.
//!
//! `ds_cmpst_*` takes the expected value first; `ds_cmpstore_*` takes the new value first.

macro_rules! lds_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Ds [] <- [B32, B32], rate 1, [ATOMIC] {
            ds_add_u32 [_, _, _, 0, 0, 0, _]
            ds_sub_u32 [_, _, _, 1, 1, 1, _]
            ds_rsub_u32 [_, _, _, 2, 2, 2, _]
            ds_inc_u32 [_, _, _, 3, 3, 3, _]
            ds_dec_u32 [_, _, _, 4, 4, 4, _]
            ds_min_i32 [_, _, _, 5, 5, 5, _]
            ds_max_i32 [_, _, _, 6, 6, 6, _]
            ds_min_u32 [_, _, _, 7, 7, 7, _]
            ds_max_u32 [_, _, _, 8, 8, 8, _]
            ds_and_b32 [_, _, _, 9, 9, 9, _]
            ds_or_b32 [_, _, _, 10, 10, 10, _]
            ds_xor_b32 [_, _, _, 11, 11, 11, _]
            ds_min_f32 [_, _, _, 18, 18, 18, _]
            ds_max_f32 [_, _, _, 19, 19, 19, _]
            ds_add_f32 [_, _, _, 21, 21, 21, _]
        }
        Ds [] <- [B32, B32, B32], rate 1, [ATOMIC] {
            ds_mskor_b32 [_, _, _, 12, 12, 12, _]
            ds_cmpst_b32 [_, _, _, 16, 16, _, _]
            ds_cmpst_f32 [_, _, _, 17, 17, _, _]
            ds_cmpstore_b32 [_, _, _, _, _, 16, _]
            ds_cmpstore_f32 [_, _, _, _, _, 17, _]
        }
        Ds [] <- [B32, B32], rate 1, [STORE] {
            ds_write_b32 [_, _, _, 13, 13, 13 ds_store_b32, _]
            ds_write_b8 [_, _, _, 30, 30, 30 ds_store_b8, _]
            ds_write_b16 [_, _, _, 31, 31, 31 ds_store_b16, _]
            ds_write_b8_d16_hi [_, _, _, 160, 160, 160 ds_store_b8_d16_hi, _]
            ds_write_b16_d16_hi [_, _, _, 161, 161, 161 ds_store_b16_d16_hi, _]
        }
        Ds [] <- [B32, B32, B32], rate 1, [STORE, TWO_OFFSETS] {
            ds_write2_b32 [_, _, _, 14, 14, 14 ds_store_2addr_b32, _]
            ds_write2st64_b32 [_, _, _, 15, 15, 15 ds_store_2addr_stride64_b32, _]
        }
        Ds [B32] <- [B32, B32], rate 1, [ATOMIC] {
            ds_add_rtn_u32 [_, _, _, 32, 32, 32, _]
            ds_sub_rtn_u32 [_, _, _, 33, 33, 33, _]
            ds_rsub_rtn_u32 [_, _, _, 34, 34, 34, _]
            ds_inc_rtn_u32 [_, _, _, 35, 35, 35, _]
            ds_dec_rtn_u32 [_, _, _, 36, 36, 36, _]
            ds_min_rtn_i32 [_, _, _, 37, 37, 37, _]
            ds_max_rtn_i32 [_, _, _, 38, 38, 38, _]
            ds_min_rtn_u32 [_, _, _, 39, 39, 39, _]
            ds_max_rtn_u32 [_, _, _, 40, 40, 40, _]
            ds_and_rtn_b32 [_, _, _, 41, 41, 41, _]
            ds_or_rtn_b32 [_, _, _, 42, 42, 42, _]
            ds_xor_rtn_b32 [_, _, _, 43, 43, 43, _]
            ds_wrxchg_rtn_b32 [_, _, _, 45, 45, 45 ds_storexchg_rtn_b32, _]
            ds_min_rtn_f32 [_, _, _, 50, 50, 50, _]
            ds_max_rtn_f32 [_, _, _, 51, 51, 51, _]
            ds_add_rtn_f32 [_, _, _, 85, 85, 121, _]
        }
        Ds [B32] <- [B32, B32, B32], rate 1, [ATOMIC] {
            ds_mskor_rtn_b32 [_, _, _, 44, 44, 44, _]
            ds_cmpst_rtn_b32 [_, _, _, 48, 48, _, _]
            ds_cmpst_rtn_f32 [_, _, _, 49, 49, _, _]
            ds_cmpstore_rtn_b32 [_, _, _, _, _, 48, _]
            ds_cmpstore_rtn_f32 [_, _, _, _, _, 49, _]
        }
        Ds [B64] <- [B32, B32, B32], rate 1, [ATOMIC, TWO_OFFSETS] {
            ds_wrxchg2_rtn_b32 [_, _, _, 46, 46, 46 ds_storexchg_2addr_rtn_b32, _]
            ds_wrxchg2st64_rtn_b32 [_, _, _, 47, 47, 47 ds_storexchg_2addr_stride64_rtn_b32, _]
        }
        Ds [B32] <- [B32], rate 1, [CROSS_LANE] {
            ds_swizzle_b32 [_, _, _, 53, 53, 53, _]
        }
        Ds [B32] <- [B32], rate 1, [LOAD] {
            ds_read_b32 [_, _, _, 54, 54, 54 ds_load_b32, _]
            ds_read_i8 [_, _, _, 57, 57, 57 ds_load_i8, _]
            ds_read_u8 [_, _, _, 58, 58, 58 ds_load_u8, _]
            ds_read_i16 [_, _, _, 59, 59, 59 ds_load_i16, _]
            ds_read_u16 [_, _, _, 60, 60, 60 ds_load_u16, _]
        }
        Ds [B64] <- [B32], rate 1, [LOAD, TWO_OFFSETS] {
            ds_read2_b32 [_, _, _, 55, 55, 55 ds_load_2addr_b32, _]
            ds_read2st64_b32 [_, _, _, 56, 56, 56 ds_load_2addr_stride64_b32, _]
        }
        Ds [B32] <- [], rate 1, [ATOMIC, READS_M0] {
            ds_consume [_, _, _, 61, 61, 61, _]
            ds_append [_, _, _, 62, 62, 62, _]
        }
        Ds [] <- [B32, B64], rate 1, [ATOMIC] {
            ds_add_u64 [_, _, _, 64, 64, 64, _]
            ds_sub_u64 [_, _, _, 65, 65, 65, _]
            ds_rsub_u64 [_, _, _, 66, 66, 66, _]
            ds_inc_u64 [_, _, _, 67, 67, 67, _]
            ds_dec_u64 [_, _, _, 68, 68, 68, _]
            ds_min_i64 [_, _, _, 69, 69, 69, _]
            ds_max_i64 [_, _, _, 70, 70, 70, _]
            ds_min_u64 [_, _, _, 71, 71, 71, _]
            ds_max_u64 [_, _, _, 72, 72, 72, _]
            ds_and_b64 [_, _, _, 73, 73, 73, _]
            ds_or_b64 [_, _, _, 74, 74, 74, _]
            ds_xor_b64 [_, _, _, 75, 75, 75, _]
            ds_min_f64 [_, _, _, 82, 82, 82, _]
            ds_max_f64 [_, _, _, 83, 83, 83, _]
        }
        Ds [] <- [B32, B64, B64], rate 1, [ATOMIC] {
            ds_mskor_b64 [_, _, _, 76, 76, 76, _]
            ds_cmpst_b64 [_, _, _, 80, 80, _, _]
            ds_cmpst_f64 [_, _, _, 81, 81, _, _]
            ds_cmpstore_b64 [_, _, _, _, _, 80, _]
            ds_cmpstore_f64 [_, _, _, _, _, 81, _]
        }
        Ds [] <- [B32, B64], rate 1, [STORE] {
            ds_write_b64 [_, _, _, 77, 77, 77 ds_store_b64, _]
        }
        Ds [] <- [B32, B64, B64], rate 1, [STORE, TWO_OFFSETS] {
            ds_write2_b64 [_, _, _, 78, 78, 78 ds_store_2addr_b64, _]
            ds_write2st64_b64 [_, _, _, 79, 79, 79 ds_store_2addr_stride64_b64, _]
        }
        Ds [B64] <- [B32, B64], rate 1, [ATOMIC] {
            ds_add_rtn_u64 [_, _, _, 96, 96, 96, _]
            ds_sub_rtn_u64 [_, _, _, 97, 97, 97, _]
            ds_rsub_rtn_u64 [_, _, _, 98, 98, 98, _]
            ds_inc_rtn_u64 [_, _, _, 99, 99, 99, _]
            ds_dec_rtn_u64 [_, _, _, 100, 100, 100, _]
            ds_min_rtn_i64 [_, _, _, 101, 101, 101, _]
            ds_max_rtn_i64 [_, _, _, 102, 102, 102, _]
            ds_min_rtn_u64 [_, _, _, 103, 103, 103, _]
            ds_max_rtn_u64 [_, _, _, 104, 104, 104, _]
            ds_and_rtn_b64 [_, _, _, 105, 105, 105, _]
            ds_or_rtn_b64 [_, _, _, 106, 106, 106, _]
            ds_xor_rtn_b64 [_, _, _, 107, 107, 107, _]
            ds_wrxchg_rtn_b64 [_, _, _, 109, 109, 109 ds_storexchg_rtn_b64, _]
            ds_min_rtn_f64 [_, _, _, 114, 114, 114, _]
            ds_max_rtn_f64 [_, _, _, 115, 115, 115, _]
        }
        Ds [B64] <- [B32, B64, B64], rate 1, [ATOMIC] {
            ds_mskor_rtn_b64 [_, _, _, 108, 108, 108, _]
            ds_cmpst_rtn_b64 [_, _, _, 112, 112, _, _]
            ds_cmpst_rtn_f64 [_, _, _, 113, 113, _, _]
            ds_cmpstore_rtn_b64 [_, _, _, _, _, 112, _]
            ds_cmpstore_rtn_f64 [_, _, _, _, _, 113, _]
        }
        Ds [B128] <- [B32, B64, B64], rate 1, [ATOMIC, TWO_OFFSETS] {
            ds_wrxchg2_rtn_b64 [_, _, _, 110, 110, 110 ds_storexchg_2addr_rtn_b64, _]
            ds_wrxchg2st64_rtn_b64 [_, _, _, 111, 111, 111 ds_storexchg_2addr_stride64_rtn_b64, _]
        }
        Ds [B64] <- [B32], rate 1, [LOAD] {
            ds_read_b64 [_, _, _, 118, 118, 118 ds_load_b64, _]
        }
        Ds [B128] <- [B32], rate 1, [LOAD, TWO_OFFSETS] {
            ds_read2_b64 [_, _, _, 119, 119, 119 ds_load_2addr_b64, _]
            ds_read2st64_b64 [_, _, _, 120, 120, 120 ds_load_2addr_stride64_b64, _]
        }
        Ds [B32] <- [B32], rate 1, [LOAD, READS_DST] {
            ds_read_u8_d16 [_, _, _, 162, 162, 162 ds_load_u8_d16, _]
            ds_read_u8_d16_hi [_, _, _, 163, 163, 163 ds_load_u8_d16_hi, _]
            ds_read_i8_d16 [_, _, _, 164, 164, 164 ds_load_i8_d16, _]
            ds_read_i8_d16_hi [_, _, _, 165, 165, 165 ds_load_i8_d16_hi, _]
            ds_read_u16_d16 [_, _, _, 166, 166, 166 ds_load_u16_d16, _]
            ds_read_u16_d16_hi [_, _, _, 167, 167, 167 ds_load_u16_d16_hi, _]
        }
        Ds [] <- [None, B32], rate 1, [STORE, READS_M0] {
            ds_write_addtid_b32 [_, _, _, 176, 176, 176 ds_store_addtid_b32, _]
        }
        Ds [B32] <- [], rate 1, [LOAD, READS_M0] {
            ds_read_addtid_b32 [_, _, _, 177, 177, 177 ds_load_addtid_b32, _]
        }
        Ds [B32] <- [B32, B32], rate 1, [CROSS_LANE] {
            ds_permute_b32 [_, _, _, 178, 178, 178, _]
            ds_bpermute_b32 [_, _, _, 179, 179, 179, _]
        }
        Ds [] <- [B32, B96], rate 1, [STORE] {
            ds_write_b96 [_, _, _, 222, 222, 222 ds_store_b96, _]
        }
        Ds [] <- [B32, B128], rate 1, [STORE] {
            ds_write_b128 [_, _, _, 223, 223, 223 ds_store_b128, _]
        }
        Ds [B96] <- [B32], rate 1, [LOAD] {
            ds_read_b96 [_, _, _, 254, 254, 254 ds_load_b96, _]
        }
        Ds [B128] <- [B32], rate 1, [LOAD] {
            ds_read_b128 [_, _, _, 255, 255, 255 ds_load_b128, _]
        }
    } };
}
pub(super) use lds_rows;
