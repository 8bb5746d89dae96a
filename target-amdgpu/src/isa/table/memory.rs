//! Flat, global, scratch and buffer memory. An atomic has a destination only with `GLC`.

macro_rules! memory_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Flat [B32] <- [Address], rate 1, [LOAD] {
            flat_load_ubyte [_, _, _, 8, 8, 16 flat_load_u8, _]
            flat_load_sbyte [_, _, _, 9, 9, 17 flat_load_i8, _]
            flat_load_ushort [_, _, _, 10, 10, 18 flat_load_u16, _]
            flat_load_sshort [_, _, _, 11, 11, 19 flat_load_i16, _]
            flat_load_dword [_, _, _, 12, 12, 20 flat_load_b32, _]
        }
        Flat [B64] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx2 [_, _, _, 13, 13, 21 flat_load_b64, _]
        }
        Flat [B128] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx4 [_, _, _, 14, 14, 23 flat_load_b128, _]
        }
        Flat [B96] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx3 [_, _, _, 15, 15, 22 flat_load_b96, _]
        }
        Flat [] <- [Address, B32], rate 1, [STORE] {
            flat_store_byte [_, _, _, 24, 24, 24 flat_store_b8, _]
            flat_store_byte_d16_hi [_, _, _, 25, 25, 36 flat_store_d16_hi_b8, _]
            flat_store_short [_, _, _, 26, 26, 25 flat_store_b16, _]
            flat_store_short_d16_hi [_, _, _, 27, 27, 37 flat_store_d16_hi_b16, _]
            flat_store_dword [_, _, _, 28, 28, 26 flat_store_b32, _]
        }
        Flat [] <- [Address, B64], rate 1, [STORE] {
            flat_store_dwordx2 [_, _, _, 29, 29, 27 flat_store_b64, _]
        }
        Flat [] <- [Address, B128], rate 1, [STORE] {
            flat_store_dwordx4 [_, _, _, 30, 30, 29 flat_store_b128, _]
        }
        Flat [] <- [Address, B96], rate 1, [STORE] {
            flat_store_dwordx3 [_, _, _, 31, 31, 28 flat_store_b96, _]
        }
        Flat [B32] <- [Address], rate 1, [LOAD, READS_DST] {
            flat_load_ubyte_d16 [_, _, _, 32, 32, 30 flat_load_d16_u8, _]
            flat_load_ubyte_d16_hi [_, _, _, 33, 33, 33 flat_load_d16_hi_u8, _]
            flat_load_sbyte_d16 [_, _, _, 34, 34, 31 flat_load_d16_i8, _]
            flat_load_sbyte_d16_hi [_, _, _, 35, 35, 34 flat_load_d16_hi_i8, _]
            flat_load_short_d16 [_, _, _, 36, 36, 32 flat_load_d16_b16, _]
            flat_load_short_d16_hi [_, _, _, 37, 37, 35 flat_load_d16_hi_b16, _]
        }
        Flat [B32] <- [Address, B32], rate 1, [ATOMIC] {
            flat_atomic_swap [_, _, _, 48, 48, 51 flat_atomic_swap_b32, _]
            flat_atomic_add [_, _, _, 50, 50, 53 flat_atomic_add_u32, _]
            flat_atomic_sub [_, _, _, 51, 51, 54 flat_atomic_sub_u32, _]
            flat_atomic_smin [_, _, _, 53, 53, 56 flat_atomic_min_i32, _]
            flat_atomic_umin [_, _, _, 54, 54, 57 flat_atomic_min_u32, _]
            flat_atomic_smax [_, _, _, 55, 55, 58 flat_atomic_max_i32, _]
            flat_atomic_umax [_, _, _, 56, 56, 59 flat_atomic_max_u32, _]
            flat_atomic_and [_, _, _, 57, 57, 60 flat_atomic_and_b32, _]
            flat_atomic_or [_, _, _, 58, 58, 61 flat_atomic_or_b32, _]
            flat_atomic_xor [_, _, _, 59, 59, 62 flat_atomic_xor_b32, _]
            flat_atomic_inc [_, _, _, 60, 60, 63 flat_atomic_inc_u32, _]
            flat_atomic_dec [_, _, _, 61, 61, 64 flat_atomic_dec_u32, _]
        }
        Flat [B32] <- [Address, B64], rate 1, [ATOMIC] {
            flat_atomic_cmpswap [_, _, _, 49, 49, 52 flat_atomic_cmpswap_b32, _]
        }
        Flat [B32] <- [Address, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fcmpswap [_, _, _, 62, 62, 80 flat_atomic_cmpswap_f32, _]
        }
        Flat [B32] <- [Address, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fmin [_, _, _, 63, 63, 81 flat_atomic_min_f32, _]
            flat_atomic_fmax [_, _, _, 64, 64, 82 flat_atomic_max_f32, _]
            flat_atomic_add_f32 [_, _, _, _, _, 86, _]
        }
        Flat [B64] <- [Address, B64], rate 1, [ATOMIC] {
            flat_atomic_swap_x2 [_, _, _, 80, 80, 65 flat_atomic_swap_b64, _]
            flat_atomic_add_x2 [_, _, _, 82, 82, 67 flat_atomic_add_u64, _]
            flat_atomic_sub_x2 [_, _, _, 83, 83, 68 flat_atomic_sub_u64, _]
            flat_atomic_smin_x2 [_, _, _, 85, 85, 69 flat_atomic_min_i64, _]
            flat_atomic_umin_x2 [_, _, _, 86, 86, 70 flat_atomic_min_u64, _]
            flat_atomic_smax_x2 [_, _, _, 87, 87, 71 flat_atomic_max_i64, _]
            flat_atomic_umax_x2 [_, _, _, 88, 88, 72 flat_atomic_max_u64, _]
            flat_atomic_and_x2 [_, _, _, 89, 89, 73 flat_atomic_and_b64, _]
            flat_atomic_or_x2 [_, _, _, 90, 90, 74 flat_atomic_or_b64, _]
            flat_atomic_xor_x2 [_, _, _, 91, 91, 75 flat_atomic_xor_b64, _]
            flat_atomic_inc_x2 [_, _, _, 92, 92, 76 flat_atomic_inc_u64, _]
            flat_atomic_dec_x2 [_, _, _, 93, 93, 77 flat_atomic_dec_u64, _]
        }
        Flat [B64] <- [Address, B128], rate 1, [ATOMIC] {
            flat_atomic_cmpswap_x2 [_, _, _, 81, 81, 66 flat_atomic_cmpswap_b64, _]
        }
        Flat [B64] <- [Address, B128], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fcmpswap_x2 [_, _, _, 94, 94, _, _]
        }
        Flat [B64] <- [Address, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fmin_x2 [_, _, _, 95, 95, _, _]
            flat_atomic_fmax_x2 [_, _, _, 96, 96, _, _]
        }
        Global [B32] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_ubyte [_, _, _, 8, 8, 16 global_load_u8, _]
            global_load_sbyte [_, _, _, 9, 9, 17 global_load_i8, _]
            global_load_ushort [_, _, _, 10, 10, 18 global_load_u16, _]
            global_load_sshort [_, _, _, 11, 11, 19 global_load_i16, _]
            global_load_dword [_, _, _, 12, 12, 20 global_load_b32, _]
        }
        Global [B64] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx2 [_, _, _, 13, 13, 21 global_load_b64, _]
        }
        Global [B128] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx4 [_, _, _, 14, 14, 23 global_load_b128, _]
        }
        Global [B96] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx3 [_, _, _, 15, 15, 22 global_load_b96, _]
        }
        Global [] <- [Address, B32, B64], rate 1, [STORE] {
            global_store_byte [_, _, _, 24, 24, 24 global_store_b8, _]
            global_store_byte_d16_hi [_, _, _, 25, 25, 36 global_store_d16_hi_b8, _]
            global_store_short [_, _, _, 26, 26, 25 global_store_b16, _]
            global_store_short_d16_hi [_, _, _, 27, 27, 37 global_store_d16_hi_b16, _]
            global_store_dword [_, _, _, 28, 28, 26 global_store_b32, _]
        }
        Global [] <- [Address, B64, B64], rate 1, [STORE] {
            global_store_dwordx2 [_, _, _, 29, 29, 27 global_store_b64, _]
        }
        Global [] <- [Address, B128, B64], rate 1, [STORE] {
            global_store_dwordx4 [_, _, _, 30, 30, 29 global_store_b128, _]
        }
        Global [] <- [Address, B96, B64], rate 1, [STORE] {
            global_store_dwordx3 [_, _, _, 31, 31, 28 global_store_b96, _]
        }
        Global [B32] <- [Address, None, B64], rate 1, [LOAD, READS_DST] {
            global_load_ubyte_d16 [_, _, _, 32, 32, 30 global_load_d16_u8, _]
            global_load_ubyte_d16_hi [_, _, _, 33, 33, 33 global_load_d16_hi_u8, _]
            global_load_sbyte_d16 [_, _, _, 34, 34, 31 global_load_d16_i8, _]
            global_load_sbyte_d16_hi [_, _, _, 35, 35, 34 global_load_d16_hi_i8, _]
            global_load_short_d16 [_, _, _, 36, 36, 32 global_load_d16_b16, _]
            global_load_short_d16_hi [_, _, _, 37, 37, 35 global_load_d16_hi_b16, _]
        }
        Global [B32] <- [Address, B32, B64], rate 1, [ATOMIC] {
            global_atomic_swap [_, _, _, 48, 48, 51 global_atomic_swap_b32, _]
            global_atomic_add [_, _, _, 50, 50, 53 global_atomic_add_u32, _]
            global_atomic_sub [_, _, _, 51, 51, 54 global_atomic_sub_u32, _]
            global_atomic_csub [_, _, _, _, 52, 55 global_atomic_csub_u32, _]
            global_atomic_smin [_, _, _, 53, 53, 56 global_atomic_min_i32, _]
            global_atomic_umin [_, _, _, 54, 54, 57 global_atomic_min_u32, _]
            global_atomic_smax [_, _, _, 55, 55, 58 global_atomic_max_i32, _]
            global_atomic_umax [_, _, _, 56, 56, 59 global_atomic_max_u32, _]
            global_atomic_and [_, _, _, 57, 57, 60 global_atomic_and_b32, _]
            global_atomic_or [_, _, _, 58, 58, 61 global_atomic_or_b32, _]
            global_atomic_xor [_, _, _, 59, 59, 62 global_atomic_xor_b32, _]
            global_atomic_inc [_, _, _, 60, 60, 63 global_atomic_inc_u32, _]
            global_atomic_dec [_, _, _, 61, 61, 64 global_atomic_dec_u32, _]
        }
        Global [B32] <- [Address, B64, B64], rate 1, [ATOMIC] {
            global_atomic_cmpswap [_, _, _, 49, 49, 52 global_atomic_cmpswap_b32, _]
        }
        Global [B32] <- [Address, B64, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fcmpswap [_, _, _, 62, 62, 80 global_atomic_cmpswap_f32, _]
        }
        Global [B32] <- [Address, B32, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fmin [_, _, _, 63, 63, 81 global_atomic_min_f32, _]
            global_atomic_fmax [_, _, _, 64, 64, 82 global_atomic_max_f32, _]
            global_atomic_add_f32 [_, _, _, _, _, 86, _]
        }
        Global [B64] <- [Address, B64, B64], rate 1, [ATOMIC] {
            global_atomic_swap_x2 [_, _, _, 80, 80, 65 global_atomic_swap_b64, _]
            global_atomic_add_x2 [_, _, _, 82, 82, 67 global_atomic_add_u64, _]
            global_atomic_sub_x2 [_, _, _, 83, 83, 68 global_atomic_sub_u64, _]
            global_atomic_smin_x2 [_, _, _, 85, 85, 69 global_atomic_min_i64, _]
            global_atomic_umin_x2 [_, _, _, 86, 86, 70 global_atomic_min_u64, _]
            global_atomic_smax_x2 [_, _, _, 87, 87, 71 global_atomic_max_i64, _]
            global_atomic_umax_x2 [_, _, _, 88, 88, 72 global_atomic_max_u64, _]
            global_atomic_and_x2 [_, _, _, 89, 89, 73 global_atomic_and_b64, _]
            global_atomic_or_x2 [_, _, _, 90, 90, 74 global_atomic_or_b64, _]
            global_atomic_xor_x2 [_, _, _, 91, 91, 75 global_atomic_xor_b64, _]
            global_atomic_inc_x2 [_, _, _, 92, 92, 76 global_atomic_inc_u64, _]
            global_atomic_dec_x2 [_, _, _, 93, 93, 77 global_atomic_dec_u64, _]
        }
        Global [B64] <- [Address, B128, B64], rate 1, [ATOMIC] {
            global_atomic_cmpswap_x2 [_, _, _, 81, 81, 66 global_atomic_cmpswap_b64, _]
        }
        Global [B64] <- [Address, B128, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fcmpswap_x2 [_, _, _, 94, 94, _, _]
        }
        Global [B64] <- [Address, B64, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fmin_x2 [_, _, _, 95, 95, _, _]
            global_atomic_fmax_x2 [_, _, _, 96, 96, _, _]
        }
        Scratch [B32] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_ubyte [_, _, _, 8, 8, 16 scratch_load_u8, _]
            scratch_load_sbyte [_, _, _, 9, 9, 17 scratch_load_i8, _]
            scratch_load_ushort [_, _, _, 10, 10, 18 scratch_load_u16, _]
            scratch_load_sshort [_, _, _, 11, 11, 19 scratch_load_i16, _]
            scratch_load_dword [_, _, _, 12, 12, 20 scratch_load_b32, _]
        }
        Scratch [B64] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx2 [_, _, _, 13, 13, 21 scratch_load_b64, _]
        }
        Scratch [B128] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx4 [_, _, _, 14, 14, 23 scratch_load_b128, _]
        }
        Scratch [B96] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx3 [_, _, _, 15, 15, 22 scratch_load_b96, _]
        }
        Scratch [] <- [Address, B32, B32], rate 1, [STORE] {
            scratch_store_byte [_, _, _, 24, 24, 24 scratch_store_b8, _]
            scratch_store_byte_d16_hi [_, _, _, 25, 25, 36 scratch_store_d16_hi_b8, _]
            scratch_store_short [_, _, _, 26, 26, 25 scratch_store_b16, _]
            scratch_store_short_d16_hi [_, _, _, 27, 27, 37 scratch_store_d16_hi_b16, _]
            scratch_store_dword [_, _, _, 28, 28, 26 scratch_store_b32, _]
        }
        Scratch [] <- [Address, B64, B32], rate 1, [STORE] {
            scratch_store_dwordx2 [_, _, _, 29, 29, 27 scratch_store_b64, _]
        }
        Scratch [] <- [Address, B128, B32], rate 1, [STORE] {
            scratch_store_dwordx4 [_, _, _, 30, 30, 29 scratch_store_b128, _]
        }
        Scratch [] <- [Address, B96, B32], rate 1, [STORE] {
            scratch_store_dwordx3 [_, _, _, 31, 31, 28 scratch_store_b96, _]
        }
        Scratch [B32] <- [Address, None, B32], rate 1, [LOAD, READS_DST] {
            scratch_load_ubyte_d16 [_, _, _, 32, 32, 30 scratch_load_d16_u8, _]
            scratch_load_ubyte_d16_hi [_, _, _, 33, 33, 33 scratch_load_d16_hi_u8, _]
            scratch_load_sbyte_d16 [_, _, _, 34, 34, 31 scratch_load_d16_i8, _]
            scratch_load_sbyte_d16_hi [_, _, _, 35, 35, 34 scratch_load_d16_hi_i8, _]
            scratch_load_short_d16 [_, _, _, 36, 36, 32 scratch_load_d16_b16, _]
            scratch_load_short_d16_hi [_, _, _, 37, 37, 35 scratch_load_d16_hi_b16, _]
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_x [_, _, _, 0, 0, 0, _]
            buffer_load_ubyte [_, _, _, 8, 8, 16 buffer_load_u8, _]
            buffer_load_sbyte [_, _, _, 9, 9, 17 buffer_load_i8, _]
            buffer_load_ushort [_, _, _, 10, 10, 18 buffer_load_u16, _]
            buffer_load_sshort [_, _, _, 11, 11, 19 buffer_load_i16, _]
            buffer_load_dword [_, _, _, 12, 12, 20 buffer_load_b32, _]
        }
        Mubuf [B64] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xy [_, _, _, 1, 1, 1, _]
            buffer_load_dwordx2 [_, _, _, 13, 13, 21 buffer_load_b64, _]
        }
        Mubuf [B96] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xyz [_, _, _, 2, 2, 2, _]
            buffer_load_dwordx3 [_, _, _, 15, 15, 22 buffer_load_b96, _]
        }
        Mubuf [B128] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xyzw [_, _, _, 3, 3, 3, _]
            buffer_load_dwordx4 [_, _, _, 14, 14, 23 buffer_load_b128, _]
        }
        Mubuf [] <- [Address, B32, B128, B32], rate 1, [STORE] {
            buffer_store_format_x [_, _, _, 4, 4, 4, _]
            buffer_store_byte [_, _, _, 24, 24, 24 buffer_store_b8, _]
            buffer_store_byte_d16_hi [_, _, _, 25, 25, 36 buffer_store_d16_hi_b8, _]
            buffer_store_short [_, _, _, 26, 26, 25 buffer_store_b16, _]
            buffer_store_short_d16_hi [_, _, _, 27, 27, 37 buffer_store_d16_hi_b16, _]
            buffer_store_dword [_, _, _, 28, 28, 26 buffer_store_b32, _]
        }
        Mubuf [] <- [Address, B64, B128, B32], rate 1, [STORE] {
            buffer_store_format_xy [_, _, _, 5, 5, 5, _]
            buffer_store_dwordx2 [_, _, _, 29, 29, 27 buffer_store_b64, _]
        }
        Mubuf [] <- [Address, B96, B128, B32], rate 1, [STORE] {
            buffer_store_format_xyz [_, _, _, 6, 6, 6, _]
            buffer_store_dwordx3 [_, _, _, 31, 31, 28 buffer_store_b96, _]
        }
        Mubuf [] <- [Address, B128, B128, B32], rate 1, [STORE] {
            buffer_store_format_xyzw [_, _, _, 7, 7, 7, _]
            buffer_store_dwordx4 [_, _, _, 30, 30, 29 buffer_store_b128, _]
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD, READS_DST] {
            buffer_load_ubyte_d16 [_, _, _, 32, 32, 30 buffer_load_d16_u8, _]
            buffer_load_ubyte_d16_hi [_, _, _, 33, 33, 33 buffer_load_d16_hi_u8, _]
            buffer_load_sbyte_d16 [_, _, _, 34, 34, 31 buffer_load_d16_i8, _]
            buffer_load_sbyte_d16_hi [_, _, _, 35, 35, 34 buffer_load_d16_hi_i8, _]
            buffer_load_short_d16 [_, _, _, 36, 36, 32 buffer_load_d16_b16, _]
            buffer_load_short_d16_hi [_, _, _, 37, 37, 35 buffer_load_d16_hi_b16, _]
        }
        Mubuf [B32] <- [Address, B32, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_swap [_, _, _, 48, 48, 51 buffer_atomic_swap_b32, _]
            buffer_atomic_add [_, _, _, 50, 50, 53 buffer_atomic_add_u32, _]
            buffer_atomic_sub [_, _, _, 51, 51, 54 buffer_atomic_sub_u32, _]
            buffer_atomic_csub [_, _, _, _, 52, 55 buffer_atomic_csub_u32, _]
            buffer_atomic_smin [_, _, _, 53, 53, 56 buffer_atomic_min_i32, _]
            buffer_atomic_umin [_, _, _, 54, 54, 57 buffer_atomic_min_u32, _]
            buffer_atomic_smax [_, _, _, 55, 55, 58 buffer_atomic_max_i32, _]
            buffer_atomic_umax [_, _, _, 56, 56, 59 buffer_atomic_max_u32, _]
            buffer_atomic_and [_, _, _, 57, 57, 60 buffer_atomic_and_b32, _]
            buffer_atomic_or [_, _, _, 58, 58, 61 buffer_atomic_or_b32, _]
            buffer_atomic_xor [_, _, _, 59, 59, 62 buffer_atomic_xor_b32, _]
            buffer_atomic_inc [_, _, _, 60, 60, 63 buffer_atomic_inc_u32, _]
            buffer_atomic_dec [_, _, _, 61, 61, 64 buffer_atomic_dec_u32, _]
        }
        Mubuf [B32] <- [Address, B64, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_cmpswap [_, _, _, 49, 49, 52 buffer_atomic_cmpswap_b32, _]
        }
        Mubuf [B32] <- [Address, B64, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fcmpswap [_, _, _, 62, 62, 80 buffer_atomic_cmpswap_f32, _]
        }
        Mubuf [B32] <- [Address, B32, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fmin [_, _, _, 63, 63, 81 buffer_atomic_min_f32, _]
            buffer_atomic_fmax [_, _, _, 64, 64, 82 buffer_atomic_max_f32, _]
            buffer_atomic_add_f32 [_, _, _, _, _, 86, _]
        }
        Mubuf [B64] <- [Address, B64, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_swap_x2 [_, _, _, 80, 80, 65 buffer_atomic_swap_b64, _]
            buffer_atomic_add_x2 [_, _, _, 82, 82, 67 buffer_atomic_add_u64, _]
            buffer_atomic_sub_x2 [_, _, _, 83, 83, 68 buffer_atomic_sub_u64, _]
            buffer_atomic_smin_x2 [_, _, _, 85, 85, 69 buffer_atomic_min_i64, _]
            buffer_atomic_umin_x2 [_, _, _, 86, 86, 70 buffer_atomic_min_u64, _]
            buffer_atomic_smax_x2 [_, _, _, 87, 87, 71 buffer_atomic_max_i64, _]
            buffer_atomic_umax_x2 [_, _, _, 88, 88, 72 buffer_atomic_max_u64, _]
            buffer_atomic_and_x2 [_, _, _, 89, 89, 73 buffer_atomic_and_b64, _]
            buffer_atomic_or_x2 [_, _, _, 90, 90, 74 buffer_atomic_or_b64, _]
            buffer_atomic_xor_x2 [_, _, _, 91, 91, 75 buffer_atomic_xor_b64, _]
            buffer_atomic_inc_x2 [_, _, _, 92, 92, 76 buffer_atomic_inc_u64, _]
            buffer_atomic_dec_x2 [_, _, _, 93, 93, 77 buffer_atomic_dec_u64, _]
        }
        Mubuf [B64] <- [Address, B128, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_cmpswap_x2 [_, _, _, 81, 81, 66 buffer_atomic_cmpswap_b64, _]
        }
        Mubuf [B64] <- [Address, B128, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fcmpswap_x2 [_, _, _, 94, 94, _, _]
        }
        Mubuf [B64] <- [Address, B64, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fmin_x2 [_, _, _, 95, 95, _, _]
            buffer_atomic_fmax_x2 [_, _, _, 96, 96, _, _]
        }
        Mubuf [] <- [], rate 1, [] {
            buffer_gl0_inv [_, _, _, 113, 113, 43, _]
            buffer_gl1_inv [_, _, _, 114, 114, 44, _]
        }
    } };
}
pub(super) use memory_rows;
