//! The wait and hazard checkers accept right code, and refuse it once any one line marked `+` is taken out.

use comber_target_amdgpu::check::check_code;
use comber_target_amdgpu::finish::assemble;

use crate::listings::{finished, listing};
use crate::target;

pub fn check(chip: &str, source: &str, long_branches: bool) -> Result<(), String> {
    let target = target(chip);
    let listing = listing(source, &target);
    let code = assemble(&listing, &target, long_branches).bytes;
    check_code(&code, &target, listing.is_entry).map_err(|error| error.to_string())
}

/// Also shows that `finish` makes good what was taken out.
pub fn needs_each(chips: &str, problem: &str, source: &str) {
    let lines: Vec<_> = source.lines().map(str::trim).collect();
    let without = |omitted: usize| {
        let kept = lines.iter().enumerate().filter(|&(index, _)| index != omitted);
        kept.map(|(_, line)| line.trim_start_matches("+ ")).collect::<Vec<_>>().join("\n")
    };
    let marked: Vec<_> = (0..lines.len()).filter(|&index| lines[index].starts_with('+')).collect();
    assert!(!marked.is_empty());
    for chip in chips.split(' ') {
        assert_eq!(check(chip, &without(usize::MAX), false), Ok(()), "{chip}");
        for &index in &marked {
            let finding = check(chip, &without(index), false).expect_err(&without(index));
            assert!(finding.contains(problem), "{chip} without line {index}: {finding}");
            let (target, repaired) = (target(chip), finished(&without(index), &target(chip), true));
            for long_branches in [false, true] {
                let code = assemble(&repaired, &target, long_branches).bytes;
                assert_eq!(check_code(&code, &target, repaired.is_entry), Ok(()), "{chip} without line {index}");
            }
        }
    }
}

#[test]
fn a_finding_names_both_instructions() {
    assert_eq!(
        check("gfx1030", "ds_read_b32 v1, v0\nv_mov_b32 v2, v1", false).unwrap_err(),
        "a register is read before its load is waited for: `v_mov_b32_e32 v2, v1` at byte 0x8, \
         after `ds_read_b32 v1, v0` at byte 0x0"
    );
}

#[test]
fn waits_count_the_loads_on_the_shortest_path() {
    needs_each(
        "gfx1030 gfx1100",
        "is read before",
        "global_load_dword v1, v0, s[0:1]
        global_load_dword v2, v0, s[0:1]
        s_cbranch_execz join
        arm:
        global_load_dword v3, v0, s[0:1]
        join:
        global_store_dword v0, v0, s[0:1]
        s_waitcnt vmcnt(2)
        + s_waitcnt vmcnt(1)
        v_mov_b32 v4, v1
        + s_waitcnt vmcnt(0)
        v_mov_b32 v4, v2",
    );
}

#[test]
fn scalar_and_flat_loads_need_more() {
    needs_each(
        "gfx1010 gfx1030 gfx1100",
        "before its load is waited for",
        "s_load_dword s4, s[0:1], 0
        s_load_dword s5, s[0:1], 4
        s_waitcnt lgkmcnt(1)
        + s_waitcnt lgkmcnt(0)
        s_mov_b32 s4, 0
        flat_load_dword v2, v[0:1]
        + s_waitcnt lgkmcnt(0)
        + s_waitcnt vmcnt(0)
        v_mov_b32 v3, v2
        global_load_dword v2, v0, s[0:1]
        global_load_dword v2, v0, s[0:1]
        + s_waitcnt vmcnt(0)
        ds_read_b32 v2, v0",
    );
}

#[test]
fn a_function_waits_on_entry_and_before_it_returns() {
    let source = "function:\n+ s_waitcnt 0\nds_read_b32 v0, v0\n+ s_waitcnt lgkmcnt(0)\ns_setpc_b64 s[30:31]";
    needs_each("gfx1010 gfx1030 gfx1100", "waited for", source);
}

#[test]
fn a_load_is_followed_round_a_loop_and_through_a_long_branch() {
    let source = "top:\n+ s_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1\nds_read_b32 v1, v0\ns_cbranch_scc0 top";
    needs_each("gfx1010 gfx1100", "is read before", source);
    for chip in ["gfx1010", "gfx1100/64"] {
        assert_eq!(check(chip, &source.replace("+ ", ""), true), Ok(()));
        assert!(
            check(chip, &source.replace("+ s_waitcnt lgkmcnt(0)", ""), true).unwrap_err().contains("is read before")
        );
    }
}

#[test]
fn writes_that_overtake_reads_on_rdna1() {
    needs_each(
        "gfx1010",
        "has yet to read",
        "top:
        + s_waitcnt_depctr 0xffe3
        s_add_u32 s0, s0, 4
        global_store_dword v0, v1, s[0:1]
        s_cbranch_scc0 top
        done:
        s_load_dword s4, s[2:3], 0
        s_nop 0
        + s_mov_b32 null, 0
        v_readfirstlane_b32 s2, v0
        + s_waitcnt_depctr 0xfffe
        v_cmpx_eq_u32 v0, v1",
    );
}

#[test]
fn memory_hazards_on_rdna1() {
    let across_branch = "ds_write_b32 v0, v1\ns_cbranch_scc0 join\narm:\nglobal_store_dword v0, v1, s[0:1]
        join:\n+ s_waitcnt_vscnt null, 0\nglobal_store_dword v0, v1, s[0:1]";
    needs_each(
        "gfx1010",
        "a branch lies between",
        &across_branch.replace("arm:\n", "arm:\n+ s_waitcnt_vscnt null, 0\n"),
    );
    needs_each("gfx1010", "its addresses", "s_load_dword s4, s[0:1], 0\n+ s_nop 0\ns_load_dword s0, s[2:3], 0");
    let atomic = "global_atomic_fmax v0, v1, s[0:1]\ns_nop 1\n+ s_nop 0\ns_denorm_mode 0";
    needs_each("gfx1010 gfx1030", "float atomic", atomic);
}

#[test]
fn branch_offsets() {
    let code = |offset: u8| {
        [[offset, 0, 0x82, 0xbf]].into_iter().chain([[0, 0, 0x80, 0xbf]; 70]).flatten().collect::<Vec<_>>()
    };
    let finding = |chip, offset| check_code(&code(offset), &target(chip), true).err().map(|error| error.to_string());
    assert!(finding("gfx1010", 0x3f).unwrap().contains("a branch by 0x3f"));
    assert!(finding("gfx1010", 0x7f).unwrap().contains("leads to no instruction"));
    assert_eq!([finding("gfx1010", 0x40), finding("gfx1030", 0x3f)], [None, None]);
}

#[test]
fn a_permutation_after_a_compare() {
    let source = "v_cmpx_eq_u32 v0, v1\nv_nop\n+ v_mov_b32 v3, v3\nv_permlane16_b32 v2, v3, s0, s1";
    needs_each("gfx1010 gfx1100", "follows v_cmpx", source);
}

#[test]
fn slow_results_on_rdna3() {
    let five = "v_mov_b32 v9, v8\n".repeat(5);
    needs_each(
        "gfx1100 gfx1100/64",
        "too soon",
        &format!(
            "v_rcp_f32 v1, v0\n{five}s_cbranch_scc0 join\narm:\nv_nop\njoin:\n+ s_waitcnt_depctr 0xfff\nv_mov_b32 v2, v1
            v_rcp_f32 v1, v0\n{five}+ v_mov_b32 v9, v8\nv_mov_b32 v2, v1
            v_rcp_f32 v1, v0\nv_rcp_f32 v3, v0\n+ v_rcp_f32 v4, v0\nv_mov_b32 v2, v1"
        ),
    );
    let halves = "v_exp_f16 v1.l, v1.l\nv_exp_f16 v1.h, v1.h\n+ s_waitcnt_depctr 0xfff\nv_add_f16 v2.l, v1.h, v3.l";
    needs_each("gfx1100", "too soon", halves);
    let products = "v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[8:15], v[0:7]\n+ v_nop
        v_wmma_f32_16x16x16_f16 v[16:23], v[8:15], v[0:7], v[16:23]";
    needs_each("gfx1100", "matrix product", products);
}

#[test]
fn wave64_hazards_on_rdna3() {
    let filler = |count| "v_mov_b32 v9, v8\n".repeat(count);
    let (two, four) = (filler(2), filler(4));
    needs_each(
        "gfx1100/64",
        "two fresh results",
        &format!(
            "v_mov_b32 v0, 0\n{two}s_mov_b64 exec, -1\nv_mov_b32 v1, 0\n{four}+ v_mov_b32 v9, v8\nv_add_f32 v2, v0, v1
            v_mov_b32 v0, 0\n{two}+ v_mov_b32 v9, v8\ns_and_saveexec_b64 s[0:1], s[2:3]\nv_mov_b32 v1, 0\nv_add_f32 v2, v0, v1"
        ),
    );
    let halves = "v_mov_b32 v0, 0\ns_mov_b64 exec, -1\nv_mov_b32 v1, 0\nv_lshlrev_b64 v[2:3], 2, v[0:1]";
    assert_eq!(check("gfx1100/64", halves, false), Ok(()));
    needs_each(
        "gfx1100/64",
        "a lane mask",
        "v_cndmask_b32 v0, v1, v2, s[2:3]
        s_cbranch_scc0 next
        next:
        s_mov_b32 s3, 0
        + s_waitcnt_depctr 0xfffe
        s_mov_b32 s4, s3
        v_cndmask_b32 v0, v1, v2, vcc
        v_cmp_eq_u32 vcc, v0, v1
        + s_waitcnt_depctr 0xfffd
        s_mov_b32 s4, vcc_lo",
    );
}
