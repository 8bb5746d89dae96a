//! Flat, global, scratch and buffer memory. An atomic has a destination only with `GLC`.

macro_rules! memory_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Flat [B32] <- [Address], rate 1, [LOAD] {
            flat_load_ubyte [16, 16, 16, 8, 8, 16 flat_load_u8, 16]
            flat_load_sbyte [17, 17, 17, 9, 9, 17 flat_load_i8, 17]
            flat_load_ushort [18, 18, 18, 10, 10, 18 flat_load_u16, 18]
            flat_load_sshort [19, 19, 19, 11, 11, 19 flat_load_i16, 19]
            flat_load_dword [20, 20, 20, 12, 12, 20 flat_load_b32, 20]
        }
        Flat [B64] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx2 [21, 21, 21, 13, 13, 21 flat_load_b64, 21]
        }
        Flat [B128] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx4 [23, 23, 23, 14, 14, 23 flat_load_b128, 23]
        }
        Flat [B96] <- [Address], rate 1, [LOAD] {
            flat_load_dwordx3 [22, 22, 22, 15, 15, 22 flat_load_b96, 22]
        }
        Flat [] <- [Address, B32], rate 1, [STORE] {
            flat_store_byte [24, 24, 24, 24, 24, 24 flat_store_b8, 24]
            flat_store_byte_d16_hi [25, 25, 25, 25, 25, 36 flat_store_d16_hi_b8, 36]
            flat_store_short [26, 26, 26, 26, 26, 25 flat_store_b16, 25]
            flat_store_short_d16_hi [27, 27, 27, 27, 27, 37 flat_store_d16_hi_b16, 37]
            flat_store_dword [28, 28, 28, 28, 28, 26 flat_store_b32, 26]
        }
        Flat [] <- [Address, B64], rate 1, [STORE] {
            flat_store_dwordx2 [29, 29, 29, 29, 29, 27 flat_store_b64, 27]
        }
        Flat [] <- [Address, B128], rate 1, [STORE] {
            flat_store_dwordx4 [31, 31, 31, 30, 30, 29 flat_store_b128, 29]
        }
        Flat [] <- [Address, B96], rate 1, [STORE] {
            flat_store_dwordx3 [30, 30, 30, 31, 31, 28 flat_store_b96, 28]
        }
        Flat [B32] <- [Address], rate 1, [LOAD, READS_DST] {
            flat_load_ubyte_d16 [32, 32, 32, 32, 32, 30 flat_load_d16_u8, 30]
            flat_load_ubyte_d16_hi [33, 33, 33, 33, 33, 33 flat_load_d16_hi_u8, 33]
            flat_load_sbyte_d16 [34, 34, 34, 34, 34, 31 flat_load_d16_i8, 31]
            flat_load_sbyte_d16_hi [35, 35, 35, 35, 35, 34 flat_load_d16_hi_i8, 34]
            flat_load_short_d16 [36, 36, 36, 36, 36, 32 flat_load_d16_b16, 32]
            flat_load_short_d16_hi [37, 37, 37, 37, 37, 35 flat_load_d16_hi_b16, 35]
        }
        Flat [B32] <- [Address, B32], rate 1, [ATOMIC] {
            flat_atomic_swap [64, 64, 64, 48, 48, 51 flat_atomic_swap_b32, 51]
            flat_atomic_add [66, 66, 66, 50, 50, 53 flat_atomic_add_u32, 53]
            flat_atomic_sub [67, 67, 67, 51, 51, 54 flat_atomic_sub_u32, 54]
            flat_atomic_smin [68, 68, 68, 53, 53, 56 flat_atomic_min_i32, 56]
            flat_atomic_umin [69, 69, 69, 54, 54, 57 flat_atomic_min_u32, 57]
            flat_atomic_smax [70, 70, 70, 55, 55, 58 flat_atomic_max_i32, 58]
            flat_atomic_umax [71, 71, 71, 56, 56, 59 flat_atomic_max_u32, 59]
            flat_atomic_and [72, 72, 72, 57, 57, 60 flat_atomic_and_b32, 60]
            flat_atomic_or [73, 73, 73, 58, 58, 61 flat_atomic_or_b32, 61]
            flat_atomic_xor [74, 74, 74, 59, 59, 62 flat_atomic_xor_b32, 62]
            flat_atomic_inc [75, 75, 75, 60, 60, 63 flat_atomic_inc_u32, 63]
            flat_atomic_dec [76, 76, 76, 61, 61, 64 flat_atomic_dec_u32, 64]
            flat_atomic_sub_clamp_u32 [_, _, _, _, _, _, 55]
            flat_atomic_cond_sub_u32 [_, _, _, _, _, _, 80]
        }
        Flat [B32] <- [Address, B64], rate 1, [ATOMIC] {
            flat_atomic_cmpswap [65, 65, 65, 49, 49, 52 flat_atomic_cmpswap_b32, 52]
        }
        Flat [B32] <- [Address, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fcmpswap [_, _, _, 62, 62, 80 flat_atomic_cmpswap_f32, _]
        }
        Flat [B32] <- [Address, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fmin [_, _, _, 63, 63, 81 flat_atomic_min_f32, 81 flat_atomic_min_num_f32]
            flat_atomic_fmax [_, _, _, 64, 64, 82 flat_atomic_max_f32, 82 flat_atomic_max_num_f32]
            flat_atomic_add_f32 [_, _, 77, _, _, 86, 86]
            flat_atomic_pk_add_f16 [_, _, 78, _, _, _, 89]
            flat_atomic_pk_add_bf16 [_, _, 82, _, _, _, 90]
        }
        Flat [B64] <- [Address, B64], rate 1, [ATOMIC] {
            flat_atomic_swap_x2 [96, 96, 96, 80, 80, 65 flat_atomic_swap_b64, 65]
            flat_atomic_add_x2 [98, 98, 98, 82, 82, 67 flat_atomic_add_u64, 67]
            flat_atomic_sub_x2 [99, 99, 99, 83, 83, 68 flat_atomic_sub_u64, 68]
            flat_atomic_smin_x2 [100, 100, 100, 85, 85, 69 flat_atomic_min_i64, 69]
            flat_atomic_umin_x2 [101, 101, 101, 86, 86, 70 flat_atomic_min_u64, 70]
            flat_atomic_smax_x2 [102, 102, 102, 87, 87, 71 flat_atomic_max_i64, 71]
            flat_atomic_umax_x2 [103, 103, 103, 88, 88, 72 flat_atomic_max_u64, 72]
            flat_atomic_and_x2 [104, 104, 104, 89, 89, 73 flat_atomic_and_b64, 73]
            flat_atomic_or_x2 [105, 105, 105, 90, 90, 74 flat_atomic_or_b64, 74]
            flat_atomic_xor_x2 [106, 106, 106, 91, 91, 75 flat_atomic_xor_b64, 75]
            flat_atomic_inc_x2 [107, 107, 107, 92, 92, 76 flat_atomic_inc_u64, 76]
            flat_atomic_dec_x2 [108, 108, 108, 93, 93, 77 flat_atomic_dec_u64, 77]
        }
        Flat [B64] <- [Address, B128], rate 1, [ATOMIC] {
            flat_atomic_cmpswap_x2 [97, 97, 97, 81, 81, 66 flat_atomic_cmpswap_b64, 66]
        }
        Flat [B64] <- [Address, B128], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fcmpswap_x2 [_, _, _, 94, 94, _, _]
        }
        Flat [B64] <- [Address, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            flat_atomic_fmin_x2 [_, 80 flat_atomic_min_f64, 80, 95, 95, _, _]
            flat_atomic_fmax_x2 [_, 81 flat_atomic_max_f64, 81, 96, 96, _, _]
            flat_atomic_add_f64 [_, 79, 79, _, _, _, _]
        }
        Global [B32] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_ubyte [16, 16, 16, 8, 8, 16 global_load_u8, 16]
            global_load_sbyte [17, 17, 17, 9, 9, 17 global_load_i8, 17]
            global_load_ushort [18, 18, 18, 10, 10, 18 global_load_u16, 18]
            global_load_sshort [19, 19, 19, 11, 11, 19 global_load_i16, 19]
            global_load_dword [20, 20, 20, 12, 12, 20 global_load_b32, 20]
        }
        Global [B64] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx2 [21, 21, 21, 13, 13, 21 global_load_b64, 21]
        }
        Global [B128] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx4 [23, 23, 23, 14, 14, 23 global_load_b128, 23]
        }
        Global [B96] <- [Address, None, B64], rate 1, [LOAD] {
            global_load_dwordx3 [22, 22, 22, 15, 15, 22 global_load_b96, 22]
        }
        Global [] <- [Address, B32, B64], rate 1, [STORE] {
            global_store_byte [24, 24, 24, 24, 24, 24 global_store_b8, 24]
            global_store_byte_d16_hi [25, 25, 25, 25, 25, 36 global_store_d16_hi_b8, 36]
            global_store_short [26, 26, 26, 26, 26, 25 global_store_b16, 25]
            global_store_short_d16_hi [27, 27, 27, 27, 27, 37 global_store_d16_hi_b16, 37]
            global_store_dword [28, 28, 28, 28, 28, 26 global_store_b32, 26]
        }
        Global [] <- [Address, B64, B64], rate 1, [STORE] {
            global_store_dwordx2 [29, 29, 29, 29, 29, 27 global_store_b64, 27]
        }
        Global [] <- [Address, B128, B64], rate 1, [STORE] {
            global_store_dwordx4 [31, 31, 31, 30, 30, 29 global_store_b128, 29]
        }
        Global [] <- [Address, B96, B64], rate 1, [STORE] {
            global_store_dwordx3 [30, 30, 30, 31, 31, 28 global_store_b96, 28]
        }
        Global [B32] <- [Address, None, B64], rate 1, [LOAD, READS_DST] {
            global_load_ubyte_d16 [32, 32, 32, 32, 32, 30 global_load_d16_u8, 30]
            global_load_ubyte_d16_hi [33, 33, 33, 33, 33, 33 global_load_d16_hi_u8, 33]
            global_load_sbyte_d16 [34, 34, 34, 34, 34, 31 global_load_d16_i8, 31]
            global_load_sbyte_d16_hi [35, 35, 35, 35, 35, 34 global_load_d16_hi_i8, 34]
            global_load_short_d16 [36, 36, 36, 36, 36, 32 global_load_d16_b16, 32]
            global_load_short_d16_hi [37, 37, 37, 37, 37, 35 global_load_d16_hi_b16, 35]
        }
        Global [B32] <- [Address, B32, B64], rate 1, [ATOMIC] {
            global_atomic_swap [64, 64, 64, 48, 48, 51 global_atomic_swap_b32, 51]
            global_atomic_add [66, 66, 66, 50, 50, 53 global_atomic_add_u32, 53]
            global_atomic_sub [67, 67, 67, 51, 51, 54 global_atomic_sub_u32, 54]
            global_atomic_csub [_, _, _, _, 52, 55 global_atomic_csub_u32, 55 global_atomic_sub_clamp_u32]
            global_atomic_smin [68, 68, 68, 53, 53, 56 global_atomic_min_i32, 56]
            global_atomic_umin [69, 69, 69, 54, 54, 57 global_atomic_min_u32, 57]
            global_atomic_smax [70, 70, 70, 55, 55, 58 global_atomic_max_i32, 58]
            global_atomic_umax [71, 71, 71, 56, 56, 59 global_atomic_max_u32, 59]
            global_atomic_and [72, 72, 72, 57, 57, 60 global_atomic_and_b32, 60]
            global_atomic_or [73, 73, 73, 58, 58, 61 global_atomic_or_b32, 61]
            global_atomic_xor [74, 74, 74, 59, 59, 62 global_atomic_xor_b32, 62]
            global_atomic_inc [75, 75, 75, 60, 60, 63 global_atomic_inc_u32, 63]
            global_atomic_dec [76, 76, 76, 61, 61, 64 global_atomic_dec_u32, 64]
            global_atomic_cond_sub_u32 [_, _, _, _, _, _, 80]
        }
        Global [B32] <- [Address, B64, B64], rate 1, [ATOMIC] {
            global_atomic_cmpswap [65, 65, 65, 49, 49, 52 global_atomic_cmpswap_b32, 52]
        }
        Global [B32] <- [Address, B64, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fcmpswap [_, _, _, 62, 62, 80 global_atomic_cmpswap_f32, _]
        }
        Global [B32] <- [Address, B32, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fmin [_, _, _, 63, 63, 81 global_atomic_min_f32, 81 global_atomic_min_num_f32]
            global_atomic_fmax [_, _, _, 64, 64, 82 global_atomic_max_f32, 82 global_atomic_max_num_f32]
            global_atomic_add_f32 [77, 77, 77, _, _, 86, 86] + FLOAT_ATOMIC_ADD
            global_atomic_pk_add_f16 [78, 78, 78, _, _, _, 89] + FLOAT_ATOMIC_ADD
            global_atomic_pk_add_bf16 [_, _, 82, _, _, _, 90]
        }
        Global [B64] <- [Address, B64, B64], rate 1, [ATOMIC] {
            global_atomic_swap_x2 [96, 96, 96, 80, 80, 65 global_atomic_swap_b64, 65]
            global_atomic_add_x2 [98, 98, 98, 82, 82, 67 global_atomic_add_u64, 67]
            global_atomic_sub_x2 [99, 99, 99, 83, 83, 68 global_atomic_sub_u64, 68]
            global_atomic_smin_x2 [100, 100, 100, 85, 85, 69 global_atomic_min_i64, 69]
            global_atomic_umin_x2 [101, 101, 101, 86, 86, 70 global_atomic_min_u64, 70]
            global_atomic_smax_x2 [102, 102, 102, 87, 87, 71 global_atomic_max_i64, 71]
            global_atomic_umax_x2 [103, 103, 103, 88, 88, 72 global_atomic_max_u64, 72]
            global_atomic_and_x2 [104, 104, 104, 89, 89, 73 global_atomic_and_b64, 73]
            global_atomic_or_x2 [105, 105, 105, 90, 90, 74 global_atomic_or_b64, 74]
            global_atomic_xor_x2 [106, 106, 106, 91, 91, 75 global_atomic_xor_b64, 75]
            global_atomic_inc_x2 [107, 107, 107, 92, 92, 76 global_atomic_inc_u64, 76]
            global_atomic_dec_x2 [108, 108, 108, 93, 93, 77 global_atomic_dec_u64, 77]
        }
        Global [B64] <- [Address, B128, B64], rate 1, [ATOMIC] {
            global_atomic_cmpswap_x2 [97, 97, 97, 81, 81, 66 global_atomic_cmpswap_b64, 66]
        }
        Global [B64] <- [Address, B128, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fcmpswap_x2 [_, _, _, 94, 94, _, _]
        }
        Global [B64] <- [Address, B64, B64], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            global_atomic_fmin_x2 [_, 80 global_atomic_min_f64, 80, 95, 95, _, _]
            global_atomic_fmax_x2 [_, 81 global_atomic_max_f64, 81, 96, 96, _, _]
            global_atomic_add_f64 [_, 79, 79, _, _, _, _]
        }
        Global [] <- [Address, None, B64], rate 1, [LOAD, TO_LDS, READS_M0] {
            global_load_lds_ubyte [(lds 16), (lds 16), 38, (lds 8), (lds 8), _, _]
            global_load_lds_sbyte [(lds 17), (lds 17), 39, (lds 9), (lds 9), _, _]
            global_load_lds_ushort [(lds 18), (lds 18), 40, (lds 10), (lds 10), _, _]
            global_load_lds_sshort [(lds 19), (lds 19), 41, (lds 11), (lds 11), _, _]
            global_load_lds_dword [(lds 20), (lds 20), 42, (lds 12), (lds 12), _, _]
            global_load_lds_dwordx3 [_, _, 126, _, _, _, _] + CDNA4
            global_load_lds_dwordx4 [_, _, 125, _, _, _, _] + CDNA4
        }
        Global [HalfTile] <- [Address, None, B64], rate 1, [LOAD, CROSS_LANE] {
            global_load_tr_b128 [_, _, _, _, _, _, 87]
        }
        Global [QuarterTile] <- [Address, None, B64], rate 1, [LOAD, CROSS_LANE] {
            global_load_tr_b64 [_, _, _, _, _, _, 88]
        }
        Global [] <- [], rate 1, [NO_IMMEDIATE] {
            global_inv [_, _, _, _, _, _, 43]
            global_wb [_, _, _, _, _, _, 44]
            global_wbinv [_, _, _, _, _, _, 79]
        }
        Scratch [B32] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_ubyte [16, 16, 16, 8, 8, 16 scratch_load_u8, 16]
            scratch_load_sbyte [17, 17, 17, 9, 9, 17 scratch_load_i8, 17]
            scratch_load_ushort [18, 18, 18, 10, 10, 18 scratch_load_u16, 18]
            scratch_load_sshort [19, 19, 19, 11, 11, 19 scratch_load_i16, 19]
            scratch_load_dword [20, 20, 20, 12, 12, 20 scratch_load_b32, 20]
        }
        Scratch [B64] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx2 [21, 21, 21, 13, 13, 21 scratch_load_b64, 21]
        }
        Scratch [B128] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx4 [23, 23, 23, 14, 14, 23 scratch_load_b128, 23]
        }
        Scratch [B96] <- [Address, None, B32], rate 1, [LOAD] {
            scratch_load_dwordx3 [22, 22, 22, 15, 15, 22 scratch_load_b96, 22]
        }
        Scratch [] <- [Address, B32, B32], rate 1, [STORE] {
            scratch_store_byte [24, 24, 24, 24, 24, 24 scratch_store_b8, 24]
            scratch_store_byte_d16_hi [25, 25, 25, 25, 25, 36 scratch_store_d16_hi_b8, 36]
            scratch_store_short [26, 26, 26, 26, 26, 25 scratch_store_b16, 25]
            scratch_store_short_d16_hi [27, 27, 27, 27, 27, 37 scratch_store_d16_hi_b16, 37]
            scratch_store_dword [28, 28, 28, 28, 28, 26 scratch_store_b32, 26]
        }
        Scratch [] <- [Address, B64, B32], rate 1, [STORE] {
            scratch_store_dwordx2 [29, 29, 29, 29, 29, 27 scratch_store_b64, 27]
        }
        Scratch [] <- [Address, B128, B32], rate 1, [STORE] {
            scratch_store_dwordx4 [31, 31, 31, 30, 30, 29 scratch_store_b128, 29]
        }
        Scratch [] <- [Address, B96, B32], rate 1, [STORE] {
            scratch_store_dwordx3 [30, 30, 30, 31, 31, 28 scratch_store_b96, 28]
        }
        Scratch [B32] <- [Address, None, B32], rate 1, [LOAD, READS_DST] {
            scratch_load_ubyte_d16 [32, 32, 32, 32, 32, 30 scratch_load_d16_u8, 30]
            scratch_load_ubyte_d16_hi [33, 33, 33, 33, 33, 33 scratch_load_d16_hi_u8, 33]
            scratch_load_sbyte_d16 [34, 34, 34, 34, 34, 31 scratch_load_d16_i8, 31]
            scratch_load_sbyte_d16_hi [35, 35, 35, 35, 35, 34 scratch_load_d16_hi_i8, 34]
            scratch_load_short_d16 [36, 36, 36, 36, 36, 32 scratch_load_d16_b16, 32]
            scratch_load_short_d16_hi [37, 37, 37, 37, 37, 35 scratch_load_d16_hi_b16, 35]
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_x [0, 0, 0, 0, 0, 0, 0]
            buffer_load_ubyte [16, 16, 16, 8, 8, 16 buffer_load_u8, 16]
            buffer_load_sbyte [17, 17, 17, 9, 9, 17 buffer_load_i8, 17]
            buffer_load_ushort [18, 18, 18, 10, 10, 18 buffer_load_u16, 18]
            buffer_load_sshort [19, 19, 19, 11, 11, 19 buffer_load_i16, 19]
            buffer_load_dword [20, 20, 20, 12, 12, 20 buffer_load_b32, 20]
        }
        Mubuf [B64] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xy [1, 1, 1, 1, 1, 1, 1]
            buffer_load_dwordx2 [21, 21, 21, 13, 13, 21 buffer_load_b64, 21]
        }
        Mubuf [B96] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xyz [2, 2, 2, 2, 2, 2, 2]
            buffer_load_dwordx3 [22, 22, 22, 15, 15, 22 buffer_load_b96, 22]
        }
        Mubuf [B128] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_xyzw [3, 3, 3, 3, 3, 3, 3]
            buffer_load_dwordx4 [23, 23, 23, 14, 14, 23 buffer_load_b128, 23]
        }
        Mubuf [] <- [Address, B32, B128, B32], rate 1, [STORE] {
            buffer_store_format_x [4, 4, 4, 4, 4, 4, 4]
            buffer_store_byte [24, 24, 24, 24, 24, 24 buffer_store_b8, 24]
            buffer_store_byte_d16_hi [25, 25, 25, 25, 25, 36 buffer_store_d16_hi_b8, 36]
            buffer_store_short [26, 26, 26, 26, 26, 25 buffer_store_b16, 25]
            buffer_store_short_d16_hi [27, 27, 27, 27, 27, 37 buffer_store_d16_hi_b16, 37]
            buffer_store_dword [28, 28, 28, 28, 28, 26 buffer_store_b32, 26]
        }
        Mubuf [] <- [Address, B64, B128, B32], rate 1, [STORE] {
            buffer_store_format_xy [5, 5, 5, 5, 5, 5, 5]
            buffer_store_dwordx2 [29, 29, 29, 29, 29, 27 buffer_store_b64, 27]
        }
        Mubuf [] <- [Address, B96, B128, B32], rate 1, [STORE] {
            buffer_store_format_xyz [6, 6, 6, 6, 6, 6, 6]
            buffer_store_dwordx3 [30, 30, 30, 31, 31, 28 buffer_store_b96, 28]
        }
        Mubuf [] <- [Address, B128, B128, B32], rate 1, [STORE] {
            buffer_store_format_xyzw [7, 7, 7, 7, 7, 7, 7]
            buffer_store_dwordx4 [31, 31, 31, 30, 30, 29 buffer_store_b128, 29]
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD, READS_DST] {
            buffer_load_ubyte_d16 [32, 32, 32, 32, 32, 30 buffer_load_d16_u8, 30]
            buffer_load_ubyte_d16_hi [33, 33, 33, 33, 33, 33 buffer_load_d16_hi_u8, 33]
            buffer_load_sbyte_d16 [34, 34, 34, 34, 34, 31 buffer_load_d16_i8, 31]
            buffer_load_sbyte_d16_hi [35, 35, 35, 35, 35, 34 buffer_load_d16_hi_i8, 34]
            buffer_load_short_d16 [36, 36, 36, 36, 36, 32 buffer_load_d16_b16, 32]
            buffer_load_short_d16_hi [37, 37, 37, 37, 37, 35 buffer_load_d16_hi_b16, 35]
        }
        Mubuf [B32] <- [Address, B32, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_swap [64, 64, 64, 48, 48, 51 buffer_atomic_swap_b32, 51]
            buffer_atomic_add [66, 66, 66, 50, 50, 53 buffer_atomic_add_u32, 53]
            buffer_atomic_sub [67, 67, 67, 51, 51, 54 buffer_atomic_sub_u32, 54]
            buffer_atomic_csub [_, _, _, _, 52, 55 buffer_atomic_csub_u32, 55 buffer_atomic_sub_clamp_u32]
            buffer_atomic_smin [68, 68, 68, 53, 53, 56 buffer_atomic_min_i32, 56]
            buffer_atomic_umin [69, 69, 69, 54, 54, 57 buffer_atomic_min_u32, 57]
            buffer_atomic_smax [70, 70, 70, 55, 55, 58 buffer_atomic_max_i32, 58]
            buffer_atomic_umax [71, 71, 71, 56, 56, 59 buffer_atomic_max_u32, 59]
            buffer_atomic_and [72, 72, 72, 57, 57, 60 buffer_atomic_and_b32, 60]
            buffer_atomic_or [73, 73, 73, 58, 58, 61 buffer_atomic_or_b32, 61]
            buffer_atomic_xor [74, 74, 74, 59, 59, 62 buffer_atomic_xor_b32, 62]
            buffer_atomic_inc [75, 75, 75, 60, 60, 63 buffer_atomic_inc_u32, 63]
            buffer_atomic_dec [76, 76, 76, 61, 61, 64 buffer_atomic_dec_u32, 64]
            buffer_atomic_cond_sub_u32 [_, _, _, _, _, _, 80]
        }
        Mubuf [B32] <- [Address, B64, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_cmpswap [65, 65, 65, 49, 49, 52 buffer_atomic_cmpswap_b32, 52]
        }
        Mubuf [B32] <- [Address, B64, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fcmpswap [_, _, _, 62, 62, 80 buffer_atomic_cmpswap_f32, _]
        }
        Mubuf [B32] <- [Address, B32, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fmin [_, _, _, 63, 63, 81 buffer_atomic_min_f32, 81 buffer_atomic_min_num_f32]
            buffer_atomic_fmax [_, _, _, 64, 64, 82 buffer_atomic_max_f32, 82 buffer_atomic_max_num_f32]
            buffer_atomic_add_f32 [77, 77, 77, _, _, 86, 86] + FLOAT_ATOMIC_ADD
            buffer_atomic_pk_add_f16 [78, 78, 78, _, _, _, 89] + FLOAT_ATOMIC_ADD
            buffer_atomic_pk_add_bf16 [_, _, 82, _, _, _, 90] + FOURTH_GENERATION
        }
        Mubuf [B64] <- [Address, B64, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_swap_x2 [96, 96, 96, 80, 80, 65 buffer_atomic_swap_b64, 65]
            buffer_atomic_add_x2 [98, 98, 98, 82, 82, 67 buffer_atomic_add_u64, 67]
            buffer_atomic_sub_x2 [99, 99, 99, 83, 83, 68 buffer_atomic_sub_u64, 68]
            buffer_atomic_smin_x2 [100, 100, 100, 85, 85, 69 buffer_atomic_min_i64, 69]
            buffer_atomic_umin_x2 [101, 101, 101, 86, 86, 70 buffer_atomic_min_u64, 70]
            buffer_atomic_smax_x2 [102, 102, 102, 87, 87, 71 buffer_atomic_max_i64, 71]
            buffer_atomic_umax_x2 [103, 103, 103, 88, 88, 72 buffer_atomic_max_u64, 72]
            buffer_atomic_and_x2 [104, 104, 104, 89, 89, 73 buffer_atomic_and_b64, 73]
            buffer_atomic_or_x2 [105, 105, 105, 90, 90, 74 buffer_atomic_or_b64, 74]
            buffer_atomic_xor_x2 [106, 106, 106, 91, 91, 75 buffer_atomic_xor_b64, 75]
            buffer_atomic_inc_x2 [107, 107, 107, 92, 92, 76 buffer_atomic_inc_u64, 76]
            buffer_atomic_dec_x2 [108, 108, 108, 93, 93, 77 buffer_atomic_dec_u64, 77]
        }
        Mubuf [B64] <- [Address, B128, B128, B32], rate 1, [ATOMIC] {
            buffer_atomic_cmpswap_x2 [97, 97, 97, 81, 81, 66 buffer_atomic_cmpswap_b64, 66]
        }
        Mubuf [B64] <- [Address, B128, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fcmpswap_x2 [_, _, _, 94, 94, _, _]
        }
        Mubuf [B64] <- [Address, B64, B128, B32], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            buffer_atomic_fmin_x2 [_, 80 buffer_atomic_min_f64, 80, 95, 95, _, _]
            buffer_atomic_fmax_x2 [_, 81 buffer_atomic_max_f64, 81, 96, 96, _, _]
            buffer_atomic_add_f64 [_, 79, 79, _, _, _, _]
        }
        Mubuf [] <- [], rate 1, [] {
            buffer_gl0_inv [_, _, _, 113, 113, 43, _]
            buffer_gl1_inv [_, _, _, 114, 114, 44, _]
            buffer_wbinvl1 [62, 62, _, _, _, _, _]
            buffer_wbinvl1_vol [63, 63, _, _, _, _, _]
            buffer_wbl2 [_, 40, 40, _, _, _, _]
            buffer_invl2 [_, 41, _, _, _, _, _]
            buffer_inv [_, _, 41, _, _, _, _]
        }
        Mubuf [] <- [Address, None, B128, B32], rate 1, [LOAD, TO_LDS, READS_M0] {
            buffer_load_lds_ubyte [(lds 16), (lds 16), (lds 16), (lds 8), (lds 8), _, _]
            buffer_load_lds_sbyte [(lds 17), (lds 17), (lds 17), (lds 9), (lds 9), _, _]
            buffer_load_lds_ushort [(lds 18), (lds 18), (lds 18), (lds 10), (lds 10), _, _]
            buffer_load_lds_sshort [(lds 19), (lds 19), (lds 19), (lds 11), (lds 11), _, _]
            buffer_load_lds_dword [(lds 20), (lds 20), (lds 20), (lds 12), (lds 12), _, _]
            buffer_load_lds_dwordx3 [_, _, (lds 22), _, _, _, _] + CDNA4
            buffer_load_lds_dwordx4 [_, _, (lds 23), _, _, _, _] + CDNA4
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD, TYPED] {
            tbuffer_load_format_x [(typed 0), (typed 0), (typed 0), (typed 0), (typed 0), (typed 0), 128]
        }
        Mubuf [] <- [Address, B32, B128, B32], rate 1, [STORE, TYPED] {
            tbuffer_store_format_x [(typed 4), (typed 4), (typed 4), (typed 4), (typed 4), (typed 4), 132]
        }
        Mubuf [B64] <- [Address, None, B128, B32], rate 1, [LOAD, TYPED] {
            tbuffer_load_format_xy [(typed 1), (typed 1), (typed 1), (typed 1), (typed 1), (typed 1), 129]
        }
        Mubuf [] <- [Address, B64, B128, B32], rate 1, [STORE, TYPED] {
            tbuffer_store_format_xy [(typed 5), (typed 5), (typed 5), (typed 5), (typed 5), (typed 5), 133]
        }
        Mubuf [B96] <- [Address, None, B128, B32], rate 1, [LOAD, TYPED] {
            tbuffer_load_format_xyz [(typed 2), (typed 2), (typed 2), (typed 2), (typed 2), (typed 2), 130]
        }
        Mubuf [] <- [Address, B96, B128, B32], rate 1, [STORE, TYPED] {
            tbuffer_store_format_xyz [(typed 6), (typed 6), (typed 6), (typed 6), (typed 6), (typed 6), 134]
        }
        Mubuf [B128] <- [Address, None, B128, B32], rate 1, [LOAD, TYPED] {
            tbuffer_load_format_xyzw [(typed 3), (typed 3), (typed 3), (typed 3), (typed 3), (typed 3), 131]
        }
        Mubuf [] <- [Address, B128, B128, B32], rate 1, [STORE, TYPED] {
            tbuffer_store_format_xyzw [(typed 7), (typed 7), (typed 7), (typed 7), (typed 7), (typed 7), 135]
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_d16_x [8, 8, 8, 128, 128, 8 buffer_load_d16_format_x, 8]
            buffer_load_format_d16_xy [9, 9, 9, 129, 129, 9 buffer_load_d16_format_xy, 9]
        }
        Mubuf [B64] <- [Address, None, B128, B32], rate 1, [LOAD] {
            buffer_load_format_d16_xyz [10, 10, 10, 130, 130, 10 buffer_load_d16_format_xyz, 10]
            buffer_load_format_d16_xyzw [11, 11, 11, 131, 131, 11 buffer_load_d16_format_xyzw, 11]
        }
        Mubuf [B32] <- [Address, None, B128, B32], rate 1, [LOAD, TYPED] {
            tbuffer_load_format_d16_x [(typed 8), (typed 8), (typed 8), (typed 8), (typed 8), (typed 8) tbuffer_load_d16_format_x, 136]
            tbuffer_load_format_d16_xy [(typed 9), (typed 9), (typed 9), (typed 9), (typed 9), (typed 9) tbuffer_load_d16_format_xy, 137]
        }
        Mubuf [B64] <- [Address, None, B128, B32], rate 1, [LOAD, TYPED] {
            tbuffer_load_format_d16_xyz [(typed 10), (typed 10), (typed 10), (typed 10), (typed 10), (typed 10) tbuffer_load_d16_format_xyz, 138]
            tbuffer_load_format_d16_xyzw [(typed 11), (typed 11), (typed 11), (typed 11), (typed 11), (typed 11) tbuffer_load_d16_format_xyzw, 139]
        }
        Mubuf [] <- [Address, B32, B128, B32], rate 1, [STORE] {
            buffer_store_format_d16_x [12, 12, 12, 132, 132, 12 buffer_store_d16_format_x, 12]
            buffer_store_format_d16_xy [13, 13, 13, 133, 133, 13 buffer_store_d16_format_xy, 13]
        }
        Mubuf [] <- [Address, B64, B128, B32], rate 1, [STORE] {
            buffer_store_format_d16_xyz [14, 14, 14, 134, 134, 14 buffer_store_d16_format_xyz, 14]
            buffer_store_format_d16_xyzw [15, 15, 15, 135, 135, 15 buffer_store_d16_format_xyzw, 15]
        }
        Mubuf [] <- [Address, B32, B128, B32], rate 1, [STORE, TYPED] {
            tbuffer_store_format_d16_x [(typed 12), (typed 12), (typed 12), (typed 12), (typed 12), (typed 12) tbuffer_store_d16_format_x, 140]
            tbuffer_store_format_d16_xy [(typed 13), (typed 13), (typed 13), (typed 13), (typed 13), (typed 13) tbuffer_store_d16_format_xy, 141]
        }
        Mubuf [] <- [Address, B64, B128, B32], rate 1, [STORE, TYPED] {
            tbuffer_store_format_d16_xyz [(typed 14), (typed 14), (typed 14), (typed 14), (typed 14), (typed 14) tbuffer_store_d16_format_xyz, 142]
            tbuffer_store_format_d16_xyzw [(typed 15), (typed 15), (typed 15), (typed 15), (typed 15), (typed 15) tbuffer_store_d16_format_xyzw, 143]
        }
    } };
}
pub(super) use memory_rows;
