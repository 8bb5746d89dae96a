//! Flat, global, scratch and buffer memory. An atomic has a destination only with `GLC`.

macro_rules! memory_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Flat [B32] <- [Address], rate 1, [LOAD] {
            flat_load_ubyte [8, 8, 16 flat_load_u8]
            flat_load_sbyte [9, 9, 17 flat_load_i8]
            flat_load_ushort [10, 10, 18 flat_load_u16]
            flat_load_sshort [11, 11, 19 flat_load_i16]
            flat_load_dword [12, 12, 20 flat_load_b32]
        }
        Flat [B64] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx2 [13, 13, 21 flat_load_b64]
        }
        Flat [B128] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx4 [14, 14, 23 flat_load_b128]
        }
        Flat [B96] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx3 [15, 15, 22 flat_load_b96]
        }
        Flat [] <- [Address, B32], rate 1, [STORE] {
            flat_store_byte [24, 24, 24 flat_store_b8]
            flat_store_byte_d16_hi [25, 25, 36 flat_store_d16_hi_b8]
            flat_store_short [26, 26, 25 flat_store_b16]
            flat_store_short_d16_hi [27, 27, 37 flat_store_d16_hi_b16]
            flat_store_dword [28, 28, 26 flat_store_b32]
        }
        Flat [] <- [Address, B64], rate 1, [STORE] {
            flat_store_dwordx2 [29, 29, 27 flat_store_b64]
        }
        Flat [] <- [Address, B128], rate 1, [STORE] {
            flat_store_dwordx4 [30, 30, 29 flat_store_b128]
        }
        Flat [] <- [Address, B96], rate 1, [STORE] {
            flat_store_dwordx3 [31, 31, 28 flat_store_b96]
        }
        Flat [B32] <- [Address], rate 1, [LOAD, READS_DST] {
            flat_load_ubyte_d16 [32, 32, 30 flat_load_d16_u8]
            flat_load_ubyte_d16_hi [33, 33, 33 flat_load_d16_hi_u8]
            flat_load_sbyte_d16 [34, 34, 31 flat_load_d16_i8]
            flat_load_sbyte_d16_hi [35, 35, 34 flat_load_d16_hi_i8]
            flat_load_short_d16 [36, 36, 32 flat_load_d16_b16]
            flat_load_short_d16_hi [37, 37, 35 flat_load_d16_hi_b16]
        }
        Flat [B32] <- [Address, B32], rate 1, [ATOMIC] {
            flat_atomic_swap [48, 48, 51 flat_atomic_swap_b32]
            flat_atomic_add [50, 50, 53 flat_atomic_add_u32]
            flat_atomic_sub [51, 51, 54 flat_atomic_sub_u32]
            flat_atomic_smin [53, 53, 56 flat_atomic_min_i32]
            flat_atomic_umin [54, 54, 57 flat_atomic_min_u32]
            flat_atomic_smax [55, 55, 58 flat_atomic_max_i32]
            flat_atomic_umax [56, 56, 59 flat_atomic_max_u32]
            flat_atomic_and [57, 57, 60 flat_atomic_and_b32]
            flat_atomic_or [58, 58, 61 flat_atomic_or_b32]
            flat_atomic_xor [59, 59, 62 flat_atomic_xor_b32]
            flat_atomic_inc [60, 60, 63 flat_atomic_inc_u32]
            flat_atomic_dec [61, 61, 64 flat_atomic_dec_u32]
        }
        Flat [B32] <- [Address, B64], rate 1, [ATOMIC] {
            flat_atomic_cmpswap [49, 49, 52 flat_atomic_cmpswap_b32]
        }
        Flat [B32] <- [Address, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fcmpswap [62, 62, 80 flat_atomic_cmpswap_f32]
        }
        Flat [B32] <- [Address, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fmin [63, 63, 81 flat_atomic_min_f32]
            flat_atomic_fmax [64, 64, 82 flat_atomic_max_f32]
            flat_atomic_add_f32 [_, _, 86]
        }
        Flat [B64] <- [Address, B64], rate 1, [ATOMIC] {
            flat_atomic_swap_x2 [80, 80, 65 flat_atomic_swap_b64]
            flat_atomic_add_x2 [82, 82, 67 flat_atomic_add_u64]
            flat_atomic_sub_x2 [83, 83, 68 flat_atomic_sub_u64]
            flat_atomic_smin_x2 [85, 85, 69 flat_atomic_min_i64]
            flat_atomic_umin_x2 [86, 86, 70 flat_atomic_min_u64]
            flat_atomic_smax_x2 [87, 87, 71 flat_atomic_max_i64]
            flat_atomic_umax_x2 [88, 88, 72 flat_atomic_max_u64]
            flat_atomic_and_x2 [89, 89, 73 flat_atomic_and_b64]
            flat_atomic_or_x2 [90, 90, 74 flat_atomic_or_b64]
            flat_atomic_xor_x2 [91, 91, 75 flat_atomic_xor_b64]
            flat_atomic_inc_x2 [92, 92, 76 flat_atomic_inc_u64]
            flat_atomic_dec_x2 [93, 93, 77 flat_atomic_dec_u64]
        }
        Flat [B64] <- [Address, B128], rate 1, [ATOMIC] {
            flat_atomic_cmpswap_x2 [81, 81, 66 flat_atomic_cmpswap_b64]
        }
        Flat [B64] <- [Address, B128], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fcmpswap_x2 [94, 94, _]
        }
        Flat [B64] <- [Address, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fmin_x2 [95, 95, _]
            flat_atomic_fmax_x2 [96, 96, _]
        }
        Global [B32] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_ubyte [8, 8, 16 global_load_u8]
            global_load_sbyte [9, 9, 17 global_load_i8]
            global_load_ushort [10, 10, 18 global_load_u16]
            global_load_sshort [11, 11, 19 global_load_i16]
            global_load_dword [12, 12, 20 global_load_b32]
        }
        Global [B64] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx2 [13, 13, 21 global_load_b64]
        }
        Global [B128] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx4 [14, 14, 23 global_load_b128]
        }
        Global [B96] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx3 [15, 15, 22 global_load_b96]
        }
        Global [] <- [Address, B32, B64], rate 1, [STORE] {
            global_store_byte [24, 24, 24 global_store_b8]
            global_store_byte_d16_hi [25, 25, 36 global_store_d16_hi_b8]
            global_store_short [26, 26, 25 global_store_b16]
            global_store_short_d16_hi [27, 27, 37 global_store_d16_hi_b16]
            global_store_dword [28, 28, 26 global_store_b32]
        }
        Global [] <- [Address, B64, B64], rate 1, [STORE] {
            global_store_dwordx2 [29, 29, 27 global_store_b64]
        }
        Global [] <- [Address, B128, B64], rate 1, [STORE] {
            global_store_dwordx4 [30, 30, 29 global_store_b128]
        }
        Global [] <- [Address, B96, B64], rate 1, [STORE] {
            global_store_dwordx3 [31, 31, 28 global_store_b96]
        }
        Global [B32] <- [Address, None, B64], rate 1, [LOAD, READS_DST] {
            global_load_ubyte_d16 [32, 32, 30 global_load_d16_u8]
            global_load_ubyte_d16_hi [33, 33, 33 global_load_d16_hi_u8]
            global_load_sbyte_d16 [34, 34, 31 global_load_d16_i8]
            global_load_sbyte_d16_hi [35, 35, 34 global_load_d16_hi_i8]
            global_load_short_d16 [36, 36, 32 global_load_d16_b16]
            global_load_short_d16_hi [37, 37, 35 global_load_d16_hi_b16]
        }
        Global [B32] <- [Address, B32, B64], rate 1, [ATOMIC] {
            global_atomic_swap [48, 48, 51 global_atomic_swap_b32]
            global_atomic_add [50, 50, 53 global_atomic_add_u32]
            global_atomic_sub [51, 51, 54 global_atomic_sub_u32]
            global_atomic_csub [_, 52, 55 global_atomic_csub_u32]
            global_atomic_smin [53, 53, 56 global_atomic_min_i32]
            global_atomic_umin [54, 54, 57 global_atomic_min_u32]
            global_atomic_smax [55, 55, 58 global_atomic_max_i32]
            global_atomic_umax [56, 56, 59 global_atomic_max_u32]
            global_atomic_and [57, 57, 60 global_atomic_and_b32]
            global_atomic_or [58, 58, 61 global_atomic_or_b32]
            global_atomic_xor [59, 59, 62 global_atomic_xor_b32]
            global_atomic_inc [60, 60, 63 global_atomic_inc_u32]
            global_atomic_dec [61, 61, 64 global_atomic_dec_u32]
        }
        Global [B32] <- [Address, B64, B64], rate 1, [ATOMIC] {
            global_atomic_cmpswap [49, 49, 52 global_atomic_cmpswap_b32]
        }
        Global [B32] <- [Address, B64, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fcmpswap [62, 62, 80 global_atomic_cmpswap_f32]
        }
        Global [B32] <- [Address, B32, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fmin [63, 63, 81 global_atomic_min_f32]
            global_atomic_fmax [64, 64, 82 global_atomic_max_f32]
            global_atomic_add_f32 [_, _, 86]
        }
        Global [B64] <- [Address, B64, B64], rate 1, [ATOMIC] {
            global_atomic_swap_x2 [80, 80, 65 global_atomic_swap_b64]
            global_atomic_add_x2 [82, 82, 67 global_atomic_add_u64]
            global_atomic_sub_x2 [83, 83, 68 global_atomic_sub_u64]
            global_atomic_smin_x2 [85, 85, 69 global_atomic_min_i64]
            global_atomic_umin_x2 [86, 86, 70 global_atomic_min_u64]
            global_atomic_smax_x2 [87, 87, 71 global_atomic_max_i64]
            global_atomic_umax_x2 [88, 88, 72 global_atomic_max_u64]
            global_atomic_and_x2 [89, 89, 73 global_atomic_and_b64]
            global_atomic_or_x2 [90, 90, 74 global_atomic_or_b64]
            global_atomic_xor_x2 [91, 91, 75 global_atomic_xor_b64]
            global_atomic_inc_x2 [92, 92, 76 global_atomic_inc_u64]
            global_atomic_dec_x2 [93, 93, 77 global_atomic_dec_u64]
        }
        Global [B64] <- [Address, B128, B64], rate 1, [ATOMIC] {
            global_atomic_cmpswap_x2 [81, 81, 66 global_atomic_cmpswap_b64]
        }
        Global [B64] <- [Address, B128, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fcmpswap_x2 [94, 94, _]
        }
        Global [B64] <- [Address, B64, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fmin_x2 [95, 95, _]
            global_atomic_fmax_x2 [96, 96, _]
        }
        Scratch [B32] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_ubyte [8, 8, 16 scratch_load_u8]
            scratch_load_sbyte [9, 9, 17 scratch_load_i8]
            scratch_load_ushort [10, 10, 18 scratch_load_u16]
            scratch_load_sshort [11, 11, 19 scratch_load_i16]
            scratch_load_dword [12, 12, 20 scratch_load_b32]
        }
        Scratch [B64] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx2 [13, 13, 21 scratch_load_b64]
        }
        Scratch [B128] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx4 [14, 14, 23 scratch_load_b128]
        }
        Scratch [B96] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx3 [15, 15, 22 scratch_load_b96]
        }
        Scratch [] <- [Address, B32, B32], rate 1, [STORE] {
            scratch_store_byte [24, 24, 24 scratch_store_b8]
            scratch_store_byte_d16_hi [25, 25, 36 scratch_store_d16_hi_b8]
            scratch_store_short [26, 26, 25 scratch_store_b16]
            scratch_store_short_d16_hi [27, 27, 37 scratch_store_d16_hi_b16]
            scratch_store_dword [28, 28, 26 scratch_store_b32]
        }
        Scratch [] <- [Address, B64, B32], rate 1, [STORE] {
            scratch_store_dwordx2 [29, 29, 27 scratch_store_b64]
        }
        Scratch [] <- [Address, B128, B32], rate 1, [STORE] {
            scratch_store_dwordx4 [30, 30, 29 scratch_store_b128]
        }
        Scratch [] <- [Address, B96, B32], rate 1, [STORE] {
            scratch_store_dwordx3 [31, 31, 28 scratch_store_b96]
        }
        Scratch [B32] <- [Address, None, B32], rate 1, [LOAD, READS_DST] {
            scratch_load_ubyte_d16 [32, 32, 30 scratch_load_d16_u8]
            scratch_load_ubyte_d16_hi [33, 33, 33 scratch_load_d16_hi_u8]
            scratch_load_sbyte_d16 [34, 34, 31 scratch_load_d16_i8]
            scratch_load_sbyte_d16_hi [35, 35, 34 scratch_load_d16_hi_i8]
            scratch_load_short_d16 [36, 36, 32 scratch_load_d16_b16]
            scratch_load_short_d16_hi [37, 37, 35 scratch_load_d16_hi_b16]
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_x [0, 0, 0]
            buffer_load_ubyte [8, 8, 16 buffer_load_u8]
            buffer_load_sbyte [9, 9, 17 buffer_load_i8]
            buffer_load_ushort [10, 10, 18 buffer_load_u16]
            buffer_load_sshort [11, 11, 19 buffer_load_i16]
            buffer_load_dword [12, 12, 20 buffer_load_b32]
        }
        Mubuf [B64] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xy [1, 1, 1]
            buffer_load_dwordx2 [13, 13, 21 buffer_load_b64]
        }
        Mubuf [B96] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xyz [2, 2, 2]
            buffer_load_dwordx3 [15, 15, 22 buffer_load_b96]
        }
        Mubuf [B128] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xyzw [3, 3, 3]
            buffer_load_dwordx4 [14, 14, 23 buffer_load_b128]
        }
        Mubuf [] <- [Address, B32, B128, B32], rate 1, [STORE] {
            buffer_store_format_x [4, 4, 4]
            buffer_store_byte [24, 24, 24 buffer_store_b8]
            buffer_store_byte_d16_hi [25, 25, 36 buffer_store_d16_hi_b8]
            buffer_store_short [26, 26, 25 buffer_store_b16]
            buffer_store_short_d16_hi [27, 27, 37 buffer_store_d16_hi_b16]
            buffer_store_dword [28, 28, 26 buffer_store_b32]
        }
        Mubuf [] <- [Address, B64, B128, B32], rate 1, [STORE] {
            buffer_store_format_xy [5, 5, 5]
            buffer_store_dwordx2 [29, 29, 27 buffer_store_b64]
        }
        Mubuf [] <- [Address, B96, B128, B32], rate 1, [STORE] {
            buffer_store_format_xyz [6, 6, 6]
            buffer_store_dwordx3 [31, 31, 28 buffer_store_b96]
        }
        Mubuf [] <- [Address, B128, B128, B32], rate 1, [STORE] {
            buffer_store_format_xyzw [7, 7, 7]
            buffer_store_dwordx4 [30, 30, 29 buffer_store_b128]
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD, READS_DST] {
            buffer_load_ubyte_d16 [32, 32, 30 buffer_load_d16_u8]
            buffer_load_ubyte_d16_hi [33, 33, 33 buffer_load_d16_hi_u8]
            buffer_load_sbyte_d16 [34, 34, 31 buffer_load_d16_i8]
            buffer_load_sbyte_d16_hi [35, 35, 34 buffer_load_d16_hi_i8]
            buffer_load_short_d16 [36, 36, 32 buffer_load_d16_b16]
            buffer_load_short_d16_hi [37, 37, 35 buffer_load_d16_hi_b16]
        }
        Mubuf [B32] <- [Address, B32, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_swap [48, 48, 51 buffer_atomic_swap_b32]
            buffer_atomic_add [50, 50, 53 buffer_atomic_add_u32]
            buffer_atomic_sub [51, 51, 54 buffer_atomic_sub_u32]
            buffer_atomic_csub [_, 52, 55 buffer_atomic_csub_u32]
            buffer_atomic_smin [53, 53, 56 buffer_atomic_min_i32]
            buffer_atomic_umin [54, 54, 57 buffer_atomic_min_u32]
            buffer_atomic_smax [55, 55, 58 buffer_atomic_max_i32]
            buffer_atomic_umax [56, 56, 59 buffer_atomic_max_u32]
            buffer_atomic_and [57, 57, 60 buffer_atomic_and_b32]
            buffer_atomic_or [58, 58, 61 buffer_atomic_or_b32]
            buffer_atomic_xor [59, 59, 62 buffer_atomic_xor_b32]
            buffer_atomic_inc [60, 60, 63 buffer_atomic_inc_u32]
            buffer_atomic_dec [61, 61, 64 buffer_atomic_dec_u32]
        }
        Mubuf [B32] <- [Address, B64, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_cmpswap [49, 49, 52 buffer_atomic_cmpswap_b32]
        }
        Mubuf [B32] <- [Address, B64, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fcmpswap [62, 62, 80 buffer_atomic_cmpswap_f32]
        }
        Mubuf [B32] <- [Address, B32, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fmin [63, 63, 81 buffer_atomic_min_f32]
            buffer_atomic_fmax [64, 64, 82 buffer_atomic_max_f32]
            buffer_atomic_add_f32 [_, _, 86]
        }
        Mubuf [B64] <- [Address, B64, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_swap_x2 [80, 80, 65 buffer_atomic_swap_b64]
            buffer_atomic_add_x2 [82, 82, 67 buffer_atomic_add_u64]
            buffer_atomic_sub_x2 [83, 83, 68 buffer_atomic_sub_u64]
            buffer_atomic_smin_x2 [85, 85, 69 buffer_atomic_min_i64]
            buffer_atomic_umin_x2 [86, 86, 70 buffer_atomic_min_u64]
            buffer_atomic_smax_x2 [87, 87, 71 buffer_atomic_max_i64]
            buffer_atomic_umax_x2 [88, 88, 72 buffer_atomic_max_u64]
            buffer_atomic_and_x2 [89, 89, 73 buffer_atomic_and_b64]
            buffer_atomic_or_x2 [90, 90, 74 buffer_atomic_or_b64]
            buffer_atomic_xor_x2 [91, 91, 75 buffer_atomic_xor_b64]
            buffer_atomic_inc_x2 [92, 92, 76 buffer_atomic_inc_u64]
            buffer_atomic_dec_x2 [93, 93, 77 buffer_atomic_dec_u64]
        }
        Mubuf [B64] <- [Address, B128, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_cmpswap_x2 [81, 81, 66 buffer_atomic_cmpswap_b64]
        }
        Mubuf [B64] <- [Address, B128, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fcmpswap_x2 [94, 94, _]
        }
        Mubuf [B64] <- [Address, B64, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fmin_x2 [95, 95, _]
            buffer_atomic_fmax_x2 [96, 96, _]
        }
        Mubuf [] <- [], rate 1, [] {
            buffer_gl0_inv [113, 113, 43]
            buffer_gl1_inv [114, 114, 44]
        }
    } };
}
pub(super) use memory_rows;
