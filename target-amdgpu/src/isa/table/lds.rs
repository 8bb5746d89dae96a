//! Local data share.
//!
//! `ds_cmpst_*` takes the expected value first; `ds_cmpstore_*` takes the new value first.

macro_rules! lds_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Ds [] <- [B32, B32], rate 1, [ATOMIC] {
            ds_add_u32 [0, 0, 0, 0, 0, 0, 0]
            ds_sub_u32 [1, 1, 1, 1, 1, 1, 1]
            ds_rsub_u32 [2, 2, 2, 2, 2, 2, 2]
            ds_inc_u32 [3, 3, 3, 3, 3, 3, 3]
            ds_dec_u32 [4, 4, 4, 4, 4, 4, 4]
            ds_min_i32 [5, 5, 5, 5, 5, 5, 5]
            ds_max_i32 [6, 6, 6, 6, 6, 6, 6]
            ds_min_u32 [7, 7, 7, 7, 7, 7, 7]
            ds_max_u32 [8, 8, 8, 8, 8, 8, 8]
            ds_and_b32 [9, 9, 9, 9, 9, 9, 9]
            ds_or_b32 [10, 10, 10, 10, 10, 10, 10]
            ds_xor_b32 [11, 11, 11, 11, 11, 11, 11]
            ds_min_f32 [18, 18, 18, 18, 18, 18, 18 ds_min_num_f32]
            ds_max_f32 [19, 19, 19, 19, 19, 19, 19 ds_max_num_f32]
            ds_add_f32 [21, 21, 21, 21, 21, 21, 21]
            ds_pk_add_f16 [_, _, 23, _, _, _, 154]
            ds_pk_add_bf16 [_, _, 24, _, _, _, 155]
            ds_cond_sub_u32 [_, _, _, _, _, _, 152]
            ds_sub_clamp_u32 [_, _, _, _, _, _, 153]
        }
        Ds [] <- [B32, B32, B32], rate 1, [ATOMIC] {
            ds_mskor_b32 [12, 12, 12, 12, 12, 12, 12]
            ds_cmpst_b32 [16, 16, 16, 16, 16, _, _]
            ds_cmpst_f32 [17, 17, 17, 17, 17, _, _]
            ds_cmpstore_b32 [_, _, _, _, _, 16, 16]
            ds_cmpstore_f32 [_, _, _, _, _, 17, _]
        }
        Ds [] <- [B32, B32], rate 1, [STORE] {
            ds_write_b32 [13, 13, 13, 13, 13, 13 ds_store_b32, 13]
            ds_write_b8 [30, 30, 30, 30, 30, 30 ds_store_b8, 30]
            ds_write_b16 [31, 31, 31, 31, 31, 31 ds_store_b16, 31]
            ds_write_b8_d16_hi [84, 84, 84, 160, 160, 160 ds_store_b8_d16_hi, 160]
            ds_write_b16_d16_hi [85, 85, 85, 161, 161, 161 ds_store_b16_d16_hi, 161]
        }
        Ds [] <- [B32, B32, B32], rate 1, [STORE, TWO_OFFSETS] {
            ds_write2_b32 [14, 14, 14, 14, 14, 14 ds_store_2addr_b32, 14]
            ds_write2st64_b32 [15, 15, 15, 15, 15, 15 ds_store_2addr_stride64_b32, 15]
        }
        Ds [B32] <- [B32, B32], rate 1, [ATOMIC] {
            ds_add_rtn_u32 [32, 32, 32, 32, 32, 32, 32]
            ds_sub_rtn_u32 [33, 33, 33, 33, 33, 33, 33]
            ds_rsub_rtn_u32 [34, 34, 34, 34, 34, 34, 34]
            ds_inc_rtn_u32 [35, 35, 35, 35, 35, 35, 35]
            ds_dec_rtn_u32 [36, 36, 36, 36, 36, 36, 36]
            ds_min_rtn_i32 [37, 37, 37, 37, 37, 37, 37]
            ds_max_rtn_i32 [38, 38, 38, 38, 38, 38, 38]
            ds_min_rtn_u32 [39, 39, 39, 39, 39, 39, 39]
            ds_max_rtn_u32 [40, 40, 40, 40, 40, 40, 40]
            ds_and_rtn_b32 [41, 41, 41, 41, 41, 41, 41]
            ds_or_rtn_b32 [42, 42, 42, 42, 42, 42, 42]
            ds_xor_rtn_b32 [43, 43, 43, 43, 43, 43, 43]
            ds_wrxchg_rtn_b32 [45, 45, 45, 45, 45, 45 ds_storexchg_rtn_b32, 45]
            ds_min_rtn_f32 [50, 50, 50, 50, 50, 50, 50 ds_min_num_rtn_f32]
            ds_max_rtn_f32 [51, 51, 51, 51, 51, 51, 51 ds_max_num_rtn_f32]
            ds_add_rtn_f32 [53, 53, 53, 85, 85, 121, 121]
            ds_pk_add_rtn_f16 [_, _, 183, _, _, _, 170]
            ds_pk_add_rtn_bf16 [_, _, 184, _, _, _, 171]
            ds_cond_sub_rtn_u32 [_, _, _, _, _, _, 168]
            ds_sub_clamp_rtn_u32 [_, _, _, _, _, _, 169]
        }
        Ds [B32] <- [B32, B32, B32], rate 1, [ATOMIC] {
            ds_mskor_rtn_b32 [44, 44, 44, 44, 44, 44, 44]
            ds_cmpst_rtn_b32 [48, 48, 48, 48, 48, _, _]
            ds_cmpst_rtn_f32 [49, 49, 49, 49, 49, _, _]
            ds_cmpstore_rtn_b32 [_, _, _, _, _, 48, 48]
            ds_cmpstore_rtn_f32 [_, _, _, _, _, 49, _]
        }
        Ds [B64] <- [B32, B32, B32], rate 1, [ATOMIC, TWO_OFFSETS] {
            ds_wrxchg2_rtn_b32 [46, 46, 46, 46, 46, 46 ds_storexchg_2addr_rtn_b32, 46]
            ds_wrxchg2st64_rtn_b32 [47, 47, 47, 47, 47, 47 ds_storexchg_2addr_stride64_rtn_b32, 47]
        }
        Ds [B32] <- [B32], rate 1, [CROSS_LANE] {
            ds_swizzle_b32 [61, 61, 61, 53, 53, 53, 53]
        }
        Ds [B32] <- [B32], rate 1, [LOAD] {
            ds_read_b32 [54, 54, 54, 54, 54, 54 ds_load_b32, 54]
            ds_read_i8 [57, 57, 57, 57, 57, 57 ds_load_i8, 57]
            ds_read_u8 [58, 58, 58, 58, 58, 58 ds_load_u8, 58]
            ds_read_i16 [59, 59, 59, 59, 59, 59 ds_load_i16, 59]
            ds_read_u16 [60, 60, 60, 60, 60, 60 ds_load_u16, 60]
        }
        Ds [B64] <- [B32], rate 1, [LOAD, TWO_OFFSETS] {
            ds_read2_b32 [55, 55, 55, 55, 55, 55 ds_load_2addr_b32, 55]
            ds_read2st64_b32 [56, 56, 56, 56, 56, 56 ds_load_2addr_stride64_b32, 56]
        }
        Ds [B32] <- [], rate 1, [ATOMIC, READS_M0] {
            ds_consume [189, 189, 189, 61, 61, 61, 61]
            ds_append [190, 190, 190, 62, 62, 62, 62]
        }
        Ds [] <- [B32, B64], rate 1, [ATOMIC] {
            ds_add_u64 [64, 64, 64, 64, 64, 64, 64]
            ds_sub_u64 [65, 65, 65, 65, 65, 65, 65]
            ds_rsub_u64 [66, 66, 66, 66, 66, 66, 66]
            ds_inc_u64 [67, 67, 67, 67, 67, 67, 67]
            ds_dec_u64 [68, 68, 68, 68, 68, 68, 68]
            ds_min_i64 [69, 69, 69, 69, 69, 69, 69]
            ds_max_i64 [70, 70, 70, 70, 70, 70, 70]
            ds_min_u64 [71, 71, 71, 71, 71, 71, 71]
            ds_max_u64 [72, 72, 72, 72, 72, 72, 72]
            ds_and_b64 [73, 73, 73, 73, 73, 73, 73]
            ds_or_b64 [74, 74, 74, 74, 74, 74, 74]
            ds_xor_b64 [75, 75, 75, 75, 75, 75, 75]
            ds_min_f64 [82, 82, 82, 82, 82, 82, 82 ds_min_num_f64]
            ds_max_f64 [83, 83, 83, 83, 83, 83, 83 ds_max_num_f64]
            ds_add_f64 [_, 92, 92, _, _, _, _]
        }
        Ds [] <- [B32, B64, B64], rate 1, [ATOMIC] {
            ds_mskor_b64 [76, 76, 76, 76, 76, 76, 76]
            ds_cmpst_b64 [80, 80, 80, 80, 80, _, _]
            ds_cmpst_f64 [81, 81, 81, 81, 81, _, _]
            ds_cmpstore_b64 [_, _, _, _, _, 80, 80]
            ds_cmpstore_f64 [_, _, _, _, _, 81, _]
        }
        Ds [] <- [B32, B64], rate 1, [STORE] {
            ds_write_b64 [77, 77, 77, 77, 77, 77 ds_store_b64, 77]
        }
        Ds [] <- [B32, B64, B64], rate 1, [STORE, TWO_OFFSETS] {
            ds_write2_b64 [78, 78, 78, 78, 78, 78 ds_store_2addr_b64, 78]
            ds_write2st64_b64 [79, 79, 79, 79, 79, 79 ds_store_2addr_stride64_b64, 79]
        }
        Ds [B64] <- [B32, B64], rate 1, [ATOMIC] {
            ds_add_rtn_u64 [96, 96, 96, 96, 96, 96, 96]
            ds_sub_rtn_u64 [97, 97, 97, 97, 97, 97, 97]
            ds_rsub_rtn_u64 [98, 98, 98, 98, 98, 98, 98]
            ds_inc_rtn_u64 [99, 99, 99, 99, 99, 99, 99]
            ds_dec_rtn_u64 [100, 100, 100, 100, 100, 100, 100]
            ds_min_rtn_i64 [101, 101, 101, 101, 101, 101, 101]
            ds_max_rtn_i64 [102, 102, 102, 102, 102, 102, 102]
            ds_min_rtn_u64 [103, 103, 103, 103, 103, 103, 103]
            ds_max_rtn_u64 [104, 104, 104, 104, 104, 104, 104]
            ds_and_rtn_b64 [105, 105, 105, 105, 105, 105, 105]
            ds_or_rtn_b64 [106, 106, 106, 106, 106, 106, 106]
            ds_xor_rtn_b64 [107, 107, 107, 107, 107, 107, 107]
            ds_wrxchg_rtn_b64 [109, 109, 109, 109, 109, 109 ds_storexchg_rtn_b64, 109]
            ds_min_rtn_f64 [114, 114, 114, 114, 114, 114, 114 ds_min_num_rtn_f64]
            ds_max_rtn_f64 [115, 115, 115, 115, 115, 115, 115 ds_max_num_rtn_f64]
            ds_add_rtn_f64 [_, 124, 124, _, _, _, _]
        }
        Ds [B64] <- [B32, B64, B64], rate 1, [ATOMIC] {
            ds_mskor_rtn_b64 [108, 108, 108, 108, 108, 108, 108]
            ds_cmpst_rtn_b64 [112, 112, 112, 112, 112, _, _]
            ds_cmpst_rtn_f64 [113, 113, 113, 113, 113, _, _]
            ds_cmpstore_rtn_b64 [_, _, _, _, _, 112, 112]
            ds_cmpstore_rtn_f64 [_, _, _, _, _, 113, _]
        }
        Ds [B128] <- [B32, B64, B64], rate 1, [ATOMIC, TWO_OFFSETS] {
            ds_wrxchg2_rtn_b64 [110, 110, 110, 110, 110, 110 ds_storexchg_2addr_rtn_b64, 110]
            ds_wrxchg2st64_rtn_b64 [111, 111, 111, 111, 111, 111 ds_storexchg_2addr_stride64_rtn_b64, 111]
        }
        Ds [B64] <- [B32], rate 1, [LOAD] {
            ds_read_b64 [118, 118, 118, 118, 118, 118 ds_load_b64, 118]
        }
        Ds [B128] <- [B32], rate 1, [LOAD, TWO_OFFSETS] {
            ds_read2_b64 [119, 119, 119, 119, 119, 119 ds_load_2addr_b64, 119]
            ds_read2st64_b64 [120, 120, 120, 120, 120, 120 ds_load_2addr_stride64_b64, 120]
        }
        Ds [B32] <- [B32], rate 1, [LOAD, READS_DST] {
            ds_read_u8_d16 [86, 86, 86, 162, 162, 162 ds_load_u8_d16, 162]
            ds_read_u8_d16_hi [87, 87, 87, 163, 163, 163 ds_load_u8_d16_hi, 163]
            ds_read_i8_d16 [88, 88, 88, 164, 164, 164 ds_load_i8_d16, 164]
            ds_read_i8_d16_hi [89, 89, 89, 165, 165, 165 ds_load_i8_d16_hi, 165]
            ds_read_u16_d16 [90, 90, 90, 166, 166, 166 ds_load_u16_d16, 166]
            ds_read_u16_d16_hi [91, 91, 91, 167, 167, 167 ds_load_u16_d16_hi, 167]
        }
        Ds [] <- [None, B32], rate 1, [STORE, READS_M0] {
            ds_write_addtid_b32 [29, 29, 29, 176, 176, 176 ds_store_addtid_b32, 176]
        }
        Ds [B32] <- [], rate 1, [LOAD, READS_M0] {
            ds_read_addtid_b32 [182, 182, 182, 177, 177, 177 ds_load_addtid_b32, 177]
        }
        Ds [B32] <- [B32, B32], rate 1, [CROSS_LANE] {
            ds_permute_b32 [62, 62, 62, 178, 178, 178, 178]
            ds_bpermute_b32 [63, 63, 63, 179, 179, 179, 179]
            ds_bpermute_fi_b32 [_, _, _, _, _, _, 205]
        }
        Ds [] <- [B32, B96], rate 1, [STORE] {
            ds_write_b96 [222, 222, 222, 222, 222, 222 ds_store_b96, 222]
        }
        Ds [] <- [B32, B128], rate 1, [STORE] {
            ds_write_b128 [223, 223, 223, 223, 223, 223 ds_store_b128, 223]
        }
        Ds [B96] <- [B32], rate 1, [LOAD] {
            ds_read_b96 [254, 254, 254, 254, 254, 254 ds_load_b96, 254]
        }
        Ds [B128] <- [B32], rate 1, [LOAD] {
            ds_read_b128 [255, 255, 255, 255, 255, 255 ds_load_b128, 255]
        }
        Ds [B64] <- [B32], rate 1, [LOAD, CROSS_LANE] {
            ds_read_b64_tr_b4 [_, _, 224, _, _, _, _] + CDNA4
            ds_read_b64_tr_b8 [_, _, 226, _, _, _, _] + CDNA4
            ds_read_b64_tr_b16 [_, _, 227, _, _, _, _] + CDNA4
        }
        Ds [] <- [], rate 1, [NO_IMMEDIATE] {
            ds_nop [20, 20, 20, 20, 20, 20, 20]
        }
    } };
}
pub(super) use lds_rows;
