//! Images.

macro_rules! image_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Mimg [ImageData] <- [Address, None, B256], rate 1, [LOAD] {
            image_load [0, 0, _, 0, 0, 0, 0]
            image_msaa_load [_, _, _, _, 128, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256], rate 1, [LOAD, IMAGE_LOD] {
            image_load_mip [1, 1, _, 1, 1, 1, 1]
        }
        Mimg [] <- [Address, ImageData, B256], rate 1, [STORE] {
            image_store [8, 8, _, 8, 8, 6, 6]
        }
        Mimg [] <- [Address, ImageData, B256], rate 1, [STORE, IMAGE_LOD] {
            image_store_mip [9, 9, _, 9, 9, 7, 7]
        }
        Mimg [ImageData] <- [Address, None, B256], rate 1, [] {
            image_get_resinfo [14, 14, _, 14, 14, 23, 23]
        }
        Mimg [ImageData] <- [Address, ImageData, B256], rate 1, [ATOMIC] {
            image_atomic_swap [16, 16, _, 15, 15, 10, 10]
            image_atomic_cmpswap [17, 17, _, 16, 16, 11, 11]
            image_atomic_add [18, 18, _, 17, 17, 12, 12 image_atomic_add_uint]
            image_atomic_sub [19, 19, _, 18, 18, 13, 13 image_atomic_sub_uint]
            image_atomic_smin [20, 20, _, 20, 20, 14, 14 image_atomic_min_int]
            image_atomic_umin [21, 21, _, 21, 21, 15, 15 image_atomic_min_uint]
            image_atomic_smax [22, 22, _, 22, 22, 16, 16 image_atomic_max_int]
            image_atomic_umax [23, 23, _, 23, 23, 17, 17 image_atomic_max_uint]
            image_atomic_and [24, 24, _, 24, 24, 18, 18]
            image_atomic_or [25, 25, _, 25, 25, 19, 19]
            image_atomic_xor [26, 26, _, 26, 26, 20, 20]
            image_atomic_inc [27, 27, _, 27, 27, 21, 21 image_atomic_inc_uint]
            image_atomic_dec [28, 28, _, 28, 28, 22, 22 image_atomic_dec_uint]
        }
        Mimg [ImageData] <- [Address, ImageData, B256], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            image_atomic_fcmpswap [_, _, _, 29, 29, _, _]
            image_atomic_fmin [_, _, _, 30, 30, _, 132 image_atomic_min_flt]
            image_atomic_fmax [_, _, _, 31, 31, _, 133 image_atomic_max_flt]
            image_atomic_add_flt [_, _, _, _, _, _, 131]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD] {
            image_sample [32, 32, _, 32, 32, 27, 27]
            image_sample_lz [39, _, _, 39, 39, 31, 31]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_LOD] {
            image_sample_cl [33, _, _, 33, 33, 64, 64]
            image_sample_l [36, _, _, 36, 36, 29, 29]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GRADIENTS] {
            image_sample_d [34, _, _, 34, 34, 28, 28]
            image_sample_cd [104, _, _, 104, 104, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_d_cl [35, _, _, 35, 35, 65, 65]
            image_sample_cd_cl [105, _, _, 105, 105, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS] {
            image_sample_b [37, _, _, 37, 37, 30, 30]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_LOD] {
            image_sample_b_cl [38, _, _, 38, 38, 66, 66]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE] {
            image_sample_c [40, _, _, 40, 40, 32, 32]
            image_sample_c_lz [47, _, _, 47, 47, 36, 36]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_cl [41, _, _, 41, 41, 67, 67]
            image_sample_c_l [44, _, _, 44, 44, 34, 34]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GRADIENTS] {
            image_sample_c_d [42, _, _, 42, 42, 33, 33]
            image_sample_c_cd [106, _, _, 106, 106, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_c_d_cl [43, _, _, 43, 43, 68, 68]
            image_sample_c_cd_cl [107, _, _, 107, 107, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE] {
            image_sample_c_b [45, _, _, 45, 45, 35, 35]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_b_cl [46, _, _, 46, 46, 69, 69]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET] {
            image_sample_o [48, _, _, 48, 48, 37, 37]
            image_sample_lz_o [55, _, _, 55, 55, 41, 41]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_LOD] {
            image_sample_cl_o [49, _, _, 49, 49, 70, 70]
            image_sample_l_o [52, _, _, 52, 52, 39, 39]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GRADIENTS] {
            image_sample_d_o [50, _, _, 50, 50, 38, 38]
            image_sample_cd_o [108, _, _, 108, 108, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_d_cl_o [51, _, _, 51, 51, 71, 71]
            image_sample_cd_cl_o [109, _, _, 109, 109, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS] {
            image_sample_b_o [53, _, _, 53, 53, 40, 40]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_LOD] {
            image_sample_b_cl_o [54, _, _, 54, 54, 72, 72]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE] {
            image_sample_c_o [56, _, _, 56, 56, 42, 42]
            image_sample_c_lz_o [63, _, _, 63, 63, 46, 46]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_cl_o [57, _, _, 57, 57, 73, 73]
            image_sample_c_l_o [60, _, _, 60, 60, 44, 44]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GRADIENTS] {
            image_sample_c_d_o [58, _, _, 58, 58, 43, 43]
            image_sample_c_cd_o [110, _, _, 110, 110, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_c_d_cl_o [59, _, _, 59, 59, 74, 74]
            image_sample_c_cd_cl_o [111, _, _, 111, 111, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE] {
            image_sample_c_b_o [61, _, _, 61, 61, 45, 45]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_b_cl_o [62, _, _, 62, 62, 75, 75]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GATHER] {
            image_gather4 [64, _, _, 64, 64, 47, 47]
            image_gather4_lz [71, _, _, 71, 71, 50, 50]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_cl [65, _, _, 65, 65, 96, 96]
            image_gather4_l [68, _, _, 68, 68, 48, 48]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_GATHER] {
            image_gather4_b [69, _, _, 69, 69, 49, 49]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_b_cl [70, _, _, 70, 70, 97, 97]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c [72, _, _, 72, 72, 51, 51]
            image_gather4_c_lz [79, _, _, 79, 79, 52, 52]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_cl [73, _, _, 73, 73, 98, 98]
            image_gather4_c_l [76, _, _, 76, 76, 99, 99]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_b [77, _, _, 77, 77, 100, 100]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_b_cl [78, _, _, 78, 78, 101, 101]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GATHER] {
            image_gather4_o [80, _, _, 80, 80, 53, 53]
            image_gather4_lz_o [87, _, _, 87, 87, 54, 54]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_cl_o [81, _, _, 81, 81, _, _]
            image_gather4_l_o [84, _, _, 84, 84, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_GATHER] {
            image_gather4_b_o [85, _, _, 85, 85, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_b_cl_o [86, _, _, 86, 86, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_o [88, _, _, 88, 88, _, _]
            image_gather4_c_lz_o [95, _, _, 95, 95, 55, 55]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_cl_o [89, _, _, 89, 89, _, _]
            image_gather4_c_l_o [92, _, _, 92, 92, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_b_o [93, _, _, 93, 93, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_b_cl_o [94, _, _, 94, 94, _, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [] {
            image_get_lod [96, _, _, 96, 96, 56, 56]
        }
    } };
}
pub(super) use image_rows;
