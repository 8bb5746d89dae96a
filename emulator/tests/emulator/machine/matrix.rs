//! Where matrix instructions take their elements from and put them, by the tables of AMD's matrix calculator.

use super::harness::{CDNA2, CDNA3, Kernel, RDNA4};

/// A register, a lane, and what it holds there.
type Place = (usize, usize, u32);

const FIRST_RESULT: usize = 16;
const RESULTS: usize = 32;

/// Runs `line` on zeros but for `inputs`, and gives what is not zero in `v[16:47]`.
fn results(kernel: Kernel, inputs: &[Place]) -> Vec<Place> {
    let cleared = (2..FIRST_RESULT + RESULTS).map(|register| format!("v_mov_b32 v{register}, 0\n"));
    let set = inputs.iter().enumerate().map(|(index, (register, lane, value))| {
        let scalar = 20 + 2 * index;
        format!("s_mov_b32 s{scalar}, {value:#x}\n v_writelane_b32 v{register}, s{scalar}, {lane}\n")
    });
    let stores = (0..RESULTS)
        .map(|index| format!("global_store_dword v1, v{}, s[12:13] offset:{}\n", FIRST_RESULT + index, 4 * index));
    let (setup, stores): (String, String) = (cleared.chain(set).collect(), stores.collect());
    let lines = format!("{setup} v_lshlrev_b32 v1, 7, v0\n s_nop 1\n {}\n s_nop 15\n s_nop 3\n {stores}", kernel.lines);
    let buffer = Kernel { lines, ..kernel }.run_on(&[0; 64 * RESULTS]).into_iter().enumerate();
    buffer
        .filter(|&(_, value)| value != 0)
        .map(|(at, value)| (FIRST_RESULT + at % RESULTS, at / RESULTS, value))
        .collect()
}

const TWO: u32 = 0x4000_0000;
const THREE: u32 = 0x4040_0000;
const SIX: u32 = 0x40c0_0000;

#[test]
fn mfma_deals_out_rows_in_bands_of_four() {
    let cases: [(&str, [Place; 2], Place); 6] = [
        // A[13][5] and B[5][7] give D[13][7].
        ("f32_32x32x8_f16 v[16:31], v[2:3], v[4:5], 0", [(2, 45, 0x4000_0000), (4, 39, 0x4200_0000)], (21, 39, SIX)),
        ("f32_16x16x16_f16 v[16:19], v[2:3], v[4:5], 0", [(2, 29, 0x4000_0000), (4, 23, 0x4200_0000)], (17, 55, SIX)),
        ("i32_16x16x32_i8 v[16:19], v[2:3], v[4:5], 0", [(3, 13, 0xfe00), (5, 7, 0x0300)], (17, 55, -6i32 as u32)),
        // The same elements of the second of two blocks, and A[1][0] and B[0][3] of the tenth of sixteen.
        ("f32_32x32x1_2b_f32 v[16:47], v2, v4, 0", [(2, 45, TWO), (4, 39, THREE)], (37, 39, SIX)),
        ("f32_4x4x1_16b_f32 v[16:19], v2, v4, 0", [(2, 37, TWO), (4, 39, THREE)], (17, 39, SIX)),
        // Doubles have bands of one.
        ("f64_16x16x4_f64 v[16:23], v[2:3], v[4:5], 0", [(3, 29, TWO), (5, 23, 0x4008_0000)], (23, 23, 0x4018_0000)),
    ];
    for (line, inputs, result) in cases {
        assert_eq!(results(Kernel::new(CDNA3, &format!("v_mfma_{line}")), &inputs), [result], "{line}");
    }
}

#[test]
fn mfma_shares_factors_between_blocks() {
    let shared = |control| Kernel::new(CDNA2, &format!("v_mfma_f32_32x32x1f32 v[16:47], v2, v4, 0 {control}"));
    assert_eq!(results(shared("cbsz:1 abid:1"), &[(2, 45, TWO), (4, 7, THREE)]), [(21, 39, SIX)]);
    assert_eq!(results(shared("blgp:1"), &[(2, 45, TWO), (4, 7, THREE)]), [(37, 39, SIX)]);
}

#[test]
fn rdna4_holds_each_element_once() {
    // A[13][5] and B[5][7] give D[13][7].
    let inputs = [(2, 29, 0x4000_0000), (6, 23, 0x4200_0000)];
    let run = |line: &str| results(Kernel::new(RDNA4, line), &inputs);
    assert_eq!(run("v_wmma_f32_16x16x16_f16 v[16:23], v[2:5], v[6:9], 0"), [(21, 23, SIX)]);
    assert_eq!(run("v_wmma_f16_16x16x16_f16 v[16:19], v[2:5], v[6:9], 0"), [(18, 23, 0x4600_0000)]);
    let wide = Kernel::new(RDNA4, "v_wmma_f32_16x16x16_f16 v[16:19], v[2:3], v[6:7], 0").wave64();
    assert_eq!(results(wide, &inputs), [(17, 55, SIX)]);
}

#[test]
fn a_sparse_factor_is_placed_by_its_indices() {
    let kernel =
        |set| Kernel::new(CDNA3, &format!("v_smfmac_f32_16x16x32_f16 v[16:19], v[2:3], v[4:7], v8 abid:{set}"));
    // The second element of A[13] is its fourth by the second set of indices, and meets B[3][7].
    let inputs = [(2, 13, 0x4000_0000), (5, 7, 0x4200_0000), (8, 13, 0x0c04), (17, 55, TWO)];
    assert_eq!(results(kernel(1), &inputs), [(17, 55, 0x4100_0000)]);
    assert_eq!(results(kernel(0), &inputs), [(17, 55, TWO)]);
}
