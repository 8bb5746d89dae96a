//! Images.

macro_rules! image_rows {
    ($next:ident $($rest:tt)*) => { $next! { $($rest)*
        Mimg [ImageData] <- [Address, None, B256], rate 1, [LOAD] {
            image_load [0, 0, 0]
        }
        Mimg [ImageData] <- [Address, None, B256], rate 1, [LOAD, IMAGE_LOD] {
            image_load_mip [1, 1, 1]
        }
        Mimg [] <- [Address, ImageData, B256], rate 1, [STORE] {
            image_store [8, 8, 6]
        }
        Mimg [] <- [Address, ImageData, B256], rate 1, [STORE, IMAGE_LOD] {
            image_store_mip [9, 9, 7]
        }
        Mimg [ImageData] <- [Address, None, B256], rate 1, [] {
            image_get_resinfo [14, 14, 23]
        }
        Mimg [ImageData] <- [Address, ImageData, B256], rate 1, [ATOMIC] {
            image_atomic_swap [15, 15, 10]
            image_atomic_cmpswap [16, 16, 11]
            image_atomic_add [17, 17, 12]
            image_atomic_sub [18, 18, 13]
            image_atomic_smin [20, 20, 14]
            image_atomic_umin [21, 21, 15]
            image_atomic_smax [22, 22, 16]
            image_atomic_umax [23, 23, 17]
            image_atomic_and [24, 24, 18]
            image_atomic_or [25, 25, 19]
            image_atomic_xor [26, 26, 20]
            image_atomic_inc [27, 27, 21]
            image_atomic_dec [28, 28, 22]
        }
        Mimg [ImageData] <- [Address, ImageData, B256], rate 1, [ATOMIC, FLOAT_ATOMIC] {
            image_atomic_fcmpswap [29, 29, _]
            image_atomic_fmin [30, 30, _]
            image_atomic_fmax [31, 31, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD] {
            image_sample [32, 32, 27]
            image_sample_lz [39, 39, 31]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_LOD] {
            image_sample_cl [33, 33, 64]
            image_sample_l [36, 36, 29]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GRADIENTS] {
            image_sample_d [34, 34, 28]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_d_cl [35, 35, 65]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS] {
            image_sample_b [37, 37, 30]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_LOD] {
            image_sample_b_cl [38, 38, 66]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE] {
            image_sample_c [40, 40, 32]
            image_sample_c_lz [47, 47, 36]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_cl [41, 41, 67]
            image_sample_c_l [44, 44, 34]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GRADIENTS] {
            image_sample_c_d [42, 42, 33]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_c_d_cl [43, 43, 68]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE] {
            image_sample_c_b [45, 45, 35]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_b_cl [46, 46, 69]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET] {
            image_sample_o [48, 48, 37]
            image_sample_lz_o [55, 55, 41]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_LOD] {
            image_sample_cl_o [49, 49, 70]
            image_sample_l_o [52, 52, 39]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GRADIENTS] {
            image_sample_d_o [50, 50, 38]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_d_cl_o [51, 51, 71]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS] {
            image_sample_b_o [53, 53, 40]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_LOD] {
            image_sample_b_cl_o [54, 54, 72]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE] {
            image_sample_c_o [56, 56, 42]
            image_sample_c_lz_o [63, 63, 46]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_cl_o [57, 57, 73]
            image_sample_c_l_o [60, 60, 44]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GRADIENTS] {
            image_sample_c_d_o [58, 58, 43]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GRADIENTS, IMAGE_LOD] {
            image_sample_c_d_cl_o [59, 59, 74]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE] {
            image_sample_c_b_o [61, 61, 45]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD] {
            image_sample_c_b_cl_o [62, 62, 75]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_GATHER] {
            image_gather4 [64, 64, 47]
            image_gather4_lz [71, 71, 50]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_cl [65, 65, 96]
            image_gather4_l [68, 68, 48]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_GATHER] {
            image_gather4_b [69, 69, 49]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_b_cl [70, 70, 97]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c [72, 72, 51]
            image_gather4_c_lz [79, 79, 52]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_cl [73, 73, 98]
            image_gather4_c_l [76, 76, 99]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_b [77, 77, 100]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_b_cl [78, 78, 101]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_GATHER] {
            image_gather4_o [80, 80, 53]
            image_gather4_lz_o [87, 87, 54]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_cl_o [81, 81, _]
            image_gather4_l_o [84, 84, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_GATHER] {
            image_gather4_b_o [85, 85, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_b_cl_o [86, 86, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_o [88, 88, _]
            image_gather4_c_lz_o [95, 95, 55]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_cl_o [89, 89, _]
            image_gather4_c_l_o [92, 92, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_GATHER] {
            image_gather4_c_b_o [93, 93, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [LOAD, IMAGE_OFFSET, IMAGE_BIAS, IMAGE_COMPARE, IMAGE_LOD, IMAGE_GATHER] {
            image_gather4_c_b_cl_o [94, 94, _]
        }
        Mimg [ImageData] <- [Address, None, B256, B128], rate 1, [] {
            image_get_lod [96, 96, 56]
        }
    } };
}
pub(super) use image_rows;
