//! Images.

macro_rules! image_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Mimg [ImageData] <- [Address, None, B256], rate 1, [LOAD] {
            image_load [_, _, _, 0, 0, 0, _]
        }
        Mimg [ImageData] <- [Address, None, B256], rate 1, [LOAD, IMAGE_LOD] {
            image_load_mip [_, _, _, 1, 1, 1, _]
        }
        Mimg [] <- [Address, ImageData, B256], rate 1, [STORE] {
            image_store [_, _, _, 8, 8, 6, _]
        }
        Mimg [] <- [Address, ImageData, B256], rate 1, [STORE, IMAGE_LOD] {
            image_store_mip [_, _, _, 9, 9, 7, _]
        }
        Mimg [ImageData] <- [Address, None, B256], rate 1, [] {
            image_get_resinfo [_, _, _, 14, 14, 23, _]
        }
        Mimg [ImageData] <- [Address, ImageData, B256], rate 1, [ATOMIC] {
            image_atomic_swap [_, _, _, 15, 15, 10, _]
            image_atomic_cmpswap [_, _, _, 16, 16, 11, _]
            image_atomic_add [_, _, _, 17, 17, 12, _]
            image_atomic_sub [_, _, _, 18, 18, 13, _]
            image_atomic_smin [_, _, _, 20, 20, 14, _]
            image_atomic_umin [_, _, _, 21, 21, 15, _]
            image_atomic_smax [_, _, _, 22, 22, 16, _]
            image_atomic_umax [_, _, _, 23, 23, 17, _]
            image_atomic_and [_, _, _, 24, 24, 18, _]
            image_atomic_or [_, _, _, 25, 25, 19, _]
            image_atomic_xor [_, _, _, 26, 26, 20, _]
            image_atomic_inc [_, _, _, 27, 27, 21, _]
            image_atomic_dec [_, _, _, 28, 28, 22, _]
        }
        Mimg [ImageData] <- [Address, ImageData, B256], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            image_atomic_fcmpswap [_, _, _, 29, 29, _, _]
            image_atomic_fmin [_, _, _, 30, 30, _, _]
            image_atomic_fmax [_, _, _, 31, 31, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD] {
            image_sample [_, _, _, 32, 32, 27, _]
            image_sample_lz [_, _, _, 39, 39, 31, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_LOD] {
            image_sample_cl [_, _, _, 33, 33, 64, _]
            image_sample_l [_, _, _, 36, 36, 29, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GRADIENTS] {
            image_sample_d [_, _, _, 34, 34, 28, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_d_cl [_, _, _, 35, 35, 65, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS] {
            image_sample_b [_, _, _, 37, 37, 30, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_LOD] {
            image_sample_b_cl [_, _, _, 38, 38, 66, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE] {
            image_sample_c [_, _, _, 40, 40, 32, _]
            image_sample_c_lz [_, _, _, 47, 47, 36, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_cl [_, _, _, 41, 41, 67, _]
            image_sample_c_l [_, _, _, 44, 44, 34, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GRADIENTS] {
            image_sample_c_d [_, _, _, 42, 42, 33, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_c_d_cl [_, _, _, 43, 43, 68, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE] {
            image_sample_c_b [_, _, _, 45, 45, 35, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_b_cl [_, _, _, 46, 46, 69, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET] {
            image_sample_o [_, _, _, 48, 48, 37, _]
            image_sample_lz_o [_, _, _, 55, 55, 41, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_LOD] {
            image_sample_cl_o [_, _, _, 49, 49, 70, _]
            image_sample_l_o [_, _, _, 52, 52, 39, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GRADIENTS] {
            image_sample_d_o [_, _, _, 50, 50, 38, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_d_cl_o [_, _, _, 51, 51, 71, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS] {
            image_sample_b_o [_, _, _, 53, 53, 40, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_LOD] {
            image_sample_b_cl_o [_, _, _, 54, 54, 72, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE] {
            image_sample_c_o [_, _, _, 56, 56, 42, _]
            image_sample_c_lz_o [_, _, _, 63, 63, 46, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_cl_o [_, _, _, 57, 57, 73, _]
            image_sample_c_l_o [_, _, _, 60, 60, 44, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GRADIENTS] {
            image_sample_c_d_o [_, _, _, 58, 58, 43, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_c_d_cl_o [_, _, _, 59, 59, 74, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE] {
            image_sample_c_b_o [_, _, _, 61, 61, 45, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_b_cl_o [_, _, _, 62, 62, 75, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GATHER] {
            image_gather4 [_, _, _, 64, 64, 47, _]
            image_gather4_lz [_, _, _, 71, 71, 50, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_cl [_, _, _, 65, 65, 96, _]
            image_gather4_l [_, _, _, 68, 68, 48, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_GATHER] {
            image_gather4_b [_, _, _, 69, 69, 49, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_b_cl [_, _, _, 70, 70, 97, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c [_, _, _, 72, 72, 51, _]
            image_gather4_c_lz [_, _, _, 79, 79, 52, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_cl [_, _, _, 73, 73, 98, _]
            image_gather4_c_l [_, _, _, 76, 76, 99, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_b [_, _, _, 77, 77, 100, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_b_cl [_, _, _, 78, 78, 101, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GATHER] {
            image_gather4_o [_, _, _, 80, 80, 53, _]
            image_gather4_lz_o [_, _, _, 87, 87, 54, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_cl_o [_, _, _, 81, 81, _, _]
            image_gather4_l_o [_, _, _, 84, 84, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_GATHER] {
            image_gather4_b_o [_, _, _, 85, 85, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_b_cl_o [_, _, _, 86, 86, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_o [_, _, _, 88, 88, _, _]
            image_gather4_c_lz_o [_, _, _, 95, 95, 55, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_cl_o [_, _, _, 89, 89, _, _]
            image_gather4_c_l_o [_, _, _, 92, 92, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_b_o [_, _, _, 93, 93, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_b_cl_o [_, _, _, 94, 94, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [] {
            image_get_lod [_, _, _, 96, 96, 56, _]
        }
    } };
}
pub(super) use image_rows;
