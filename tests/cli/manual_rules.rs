//! Rules of AMD's manuals whose breach the emulator would not show, so the listing is read as well as run.

use crate::kernels::{kernel, run};
use crate::sandbox::Sandbox;

fn instructions(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let text = sandbox.ok(&format!("compile k.ll {flags} --emit asm -o -"));
    text.lines().map(|line| line.trim().to_owned()).collect()
}

fn positions(lines: &[String], mnemonic: &str) -> Vec<usize> {
    (0..lines.len()).filter(|&at| lines[at].starts_with(mnemonic)).collect()
}

#[test]
fn in_wave64_a_mask_does_not_overwrite_the_scalar_that_its_second_pass_reads() {
    let sandbox = kernel(
        "%bounds = load <2 x i32>, ptr addrspace(1) %p
        %low = extractelement <2 x i32> %bounds, i32 0
        %high = extractelement <2 x i32> %bounds, i32 1
        %is_above = icmp ugt i32 %id, %low
        %is_below = icmp ult i32 %id, %high
        %is_between = and i1 %is_above, %is_below
        %result = zext i1 %is_between to i32
        store i32 %result, ptr addrspace(1) %own",
    );
    for chip in ["gfx1030", "gfx1200"] {
        assert_eq!(run(&sandbox, chip, 64, 4, "i32[]:0,3,9,9"), "0 1 1 0");
        let lines = instructions(&sandbox, &format!("--mcpu {chip} --wave 64"));
        let into_pairs = positions(&lines, "v_cmp_").into_iter().filter_map(|at| lines[at].split_once(" s["));
        let operands: Vec<_> = into_pairs.map(|(_, operands)| operands.split_once(']').unwrap()).collect();
        assert!(!operands.is_empty(), "{lines:?}");
        for (pair, sources) in operands {
            let is_read = |half| sources.split(", ").any(|source| source == format!("s{half}"));
            assert!(!pair.split(':').any(is_read), "{chip}: s[{pair}]{sources}");
        }
    }
}

#[test]
fn a_volatile_buffer_store_completes_before_the_next_starts() {
    let sandbox = kernel(
        "%first = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc.p7.p1(ptr addrspace(1) %p, i16 0, i64 12, i32 822177708)
        %second = getelementptr i32, ptr addrspace(7) %first, i32 2
        store volatile i32 5, ptr addrspace(7) %first
        store volatile i32 6, ptr addrspace(7) %second",
    );
    assert_eq!(run(&sandbox, "gfx1100", 32, 1, "i32[3]"), "5 0 6");
    for (chip, wait) in
        [("gfx942", "s_waitcnt vmcnt(0)"), ("gfx1100", "s_waitcnt_vscnt"), ("gfx1200", "s_wait_storecnt")]
    {
        let lines = instructions(&sandbox, &format!("--mcpu {chip}"));
        let [first, second] = positions(&lines, "buffer_store")[..] else { panic!("{lines:?}") };
        assert!(!positions(&lines[first..second], wait).is_empty(), "{lines:?}");
    }
}

#[test]
fn on_rdna4_an_unaligned_scratch_offset_has_a_base_register() {
    let sandbox = kernel(
        "%cells = alloca [8 x i32], align 16, addrspace(5)
        %second = getelementptr inbounds i32, ptr addrspace(5) %cells, i32 1
        store volatile <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(5) %second, align 4
        %chosen = getelementptr inbounds i32, ptr addrspace(5) %second, i32 %id
        %value = load volatile i32, ptr addrspace(5) %chosen
        store i32 %value, ptr addrspace(1) %own",
    );
    assert_eq!(run(&sandbox, "gfx1200", 32, 4, "i32[4]"), "1 2 3 4");
    let lines = instructions(&sandbox, "--mcpu gfx1200");
    assert!(lines[positions(&lines, "scratch_store_b128")[0]].contains("], s"), "{lines:?}");
}

#[test]
fn on_rdna4_the_status_is_not_read_right_after_a_change_of_priority() {
    let sandbox = kernel(
        "call void @llvm.amdgcn.s.setprio(i16 2)
        %status = call i32 @llvm.amdgcn.s.getreg(i32 63492)
        store i32 %status, ptr addrspace(1) %own",
    );
    let lines = instructions(&sandbox, "--mcpu gfx1200");
    assert!(positions(&lines, "s_getreg")[0] > positions(&lines, "s_setprio")[0] + 1, "{lines:?}");
}

#[test]
fn rdna4_reads_both_halves_of_its_cycle_counter() {
    let sandbox = kernel("%now = call i64 @llvm.readcyclecounter()\nstore i64 %now, ptr addrspace(1) %p");
    let lines = instructions(&sandbox, "--mcpu gfx1200");
    assert_eq!(positions(&lines, "s_getreg").len(), 3, "{lines:?}");
    assert!(run(&sandbox, "gfx1200", 32, 1, "i32[]:0,7").ends_with(" 0"));
}
