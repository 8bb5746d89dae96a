//! The instruction count and the cycle estimate.

use comber_emulator::Statistics;

use super::harness::{Kernel, RDNA2, RDNA3};

/// The instructions and cycles that the lines add to an empty kernel.
fn cost(kernel: Kernel) -> (u64, u64) {
    let measure = |kernel: &Kernel| -> Statistics { kernel.try_run(&[0; 64]).unwrap().1 };
    let (with, without) = (measure(&kernel), measure(&Kernel { lines: String::new(), ..kernel }));
    (with.instructions - without.instructions, with.cycles - without.cycles)
}

#[test]
fn instructions_cost_their_rate_and_are_summed_over_waves() {
    let kernel = Kernel::new(RDNA2, "s_mov_b32 s20, 0\n v_mov_b32 v2, 0\n v_mul_lo_u32 v3, v0, v0\n s_clause 1");
    assert_eq!(cost(kernel.clone()), (3, 6));
    assert_eq!(cost(kernel.clone().wave64()), (3, 11));
    assert_eq!(cost(kernel.items(64, 32)), (6, 12));
}

#[test]
fn a_dependent_vector_instruction_waits_and_longer_without_a_hint() {
    let kernel = |chip| Kernel::new(chip, "v_mov_b32 v2, 0\n FIX\n v_mov_b32 v3, v2");
    assert_eq!(cost(kernel(RDNA2).with_fix("")), (2, 6));
    assert_eq!(cost(kernel(RDNA2).with_fix("v_mov_b32 v4, 0")), (3, 6));
    assert_eq!(cost(kernel(RDNA3).with_fix("s_delay_alu instid0(VALU_DEP_1)")), (2, 6));
    assert_eq!(cost(kernel(RDNA3).with_fix("")), (2, 10));
}

#[test]
fn a_wait_lasts_until_its_loads_are_back() {
    let cycles = |lines| cost(Kernel::new(RDNA2, lines)).1;
    assert_eq!(cycles("s_load_dword s20, s[12:13], 0\n s_waitcnt lgkmcnt(0)"), 31);
    assert_eq!(cycles("ds_read_b32 v2, v1\n s_waitcnt lgkmcnt(0)"), 61);
    assert_eq!(
        cycles("global_load_dword v2, v1, s[12:13]\n global_load_dword v3, v1, s[12:13]\n s_waitcnt vmcnt(0)"),
        302
    );
    assert_eq!(cycles("global_load_dword v2, v1, s[12:13]\n s_nop 15\n s_waitcnt vmcnt(0)"), 301);
}
