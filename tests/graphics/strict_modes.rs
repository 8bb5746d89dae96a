//! Code that runs in lanes that are off.

use crate::harness::*;

/// Sums `%chosen` over each quad, in `%sum`.
const QUAD_SUM: &str = "
    %beside = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %chosen, i32 177, i32 15, i32 15, i1 false)
    %pair = add i32 %chosen, %beside
    %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %pair, i32 32846)
    %all = add i32 %pair, %other
    %sum = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %all)";

pub fn quad_sum(lane: u32, on: u64, value: impl Fn(u32) -> u32) -> u32 {
    (lane & !3..=lane | 3).map(|other| if on >> other & 1 != 0 { value(other) } else { 1000 }).sum()
}

/// The lanes that skip the branch keep a value that the other lanes' work must not touch.
pub fn sum_in_branch(before: &str, inside: &str) -> String {
    format!(
        "define amdgpu_cs void @main(i32 inreg %table, ptr addrspace(1) inreg %out, i32 %lane) {{
        entry:
          %triple = mul i32 %lane, 3
          %rest = urem i32 %lane, 3
          %joins = icmp ne i32 %rest, 0
          {before}
          br i1 %joins, label %sums, label %join
        sums:
          {inside}
          {QUAD_SUM}
          br label %join
        join:
          %result = phi i32 [ %triple, %entry ], [ %sum, %sums ]
          %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
          store i32 %result, ptr addrspace(1) %own
          ret void
        }}"
    )
}

#[test]
fn whole_wave_mode_sees_the_chosen_value_in_lanes_that_are_off() {
    let choose = "%chosen = call i32 @llvm.amdgcn.set.inactive.i32(i32 %triple, i32 1000)";
    for setup in setups() {
        let (live, launch) = (setup.mask(RAGGED), setup.launch(RAGGED, &[&|lane| lane]));
        let joined = setup.filter(live, |lane| lane % 3 != 0);
        for (source, on) in [(sum_in_branch("", choose), joined), (sum_in_branch(choose, ""), live)] {
            for run in setup.run(&source, &launch, &[zeros()]) {
                run.assert_stored(
                    0,
                    live,
                    |lane| if lane % 3 == 0 { 3 * lane } else { quad_sum(lane, on, |it| 3 * it) },
                );
            }
        }
    }
}

#[test]
fn a_callee_keeps_its_callers_lanes_that_are_off() {
    let source = format!(
        "define amdgpu_gfx i32 @sum(i32 %given) noinline convergent {{
          %chosen = call i32 @llvm.amdgcn.set.inactive.i32(i32 %given, i32 1000)
          {QUAD_SUM}
          ret i32 %sum
        }}
        {}",
        sum_in_branch("", "").replace(QUAD_SUM, "%sum = call amdgpu_gfx i32 @sum(i32 %triple) convergent")
    );
    for setup in setups() {
        let (live, joined) = (setup.mask(RAGGED), setup.filter(RAGGED, |lane| lane % 3 != 0));
        for run in setup.run(&source, &setup.launch(live, &[&|lane| lane]), &[zeros()]) {
            run.assert_stored(
                0,
                live,
                |lane| if lane % 3 == 0 { 3 * lane } else { quad_sum(lane, joined, |it| 3 * it) },
            );
        }
    }
}

#[test]
fn whole_wave_mode_loads_for_lanes_that_are_off() {
    let source = "
        define amdgpu_cs void @main(i32 inreg %table, ptr addrspace(1) inreg %words) {
          %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
          %own = getelementptr i32, ptr addrspace(1) %words, i32 %low
          %word = load i32, ptr addrspace(1) %own
          store i32 0, ptr addrspace(1) %own
          %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %word, i32 177, i32 15, i32 15, i1 true)
          %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %beside)
          %far = getelementptr i32, ptr addrspace(1) %own, i32 32
          store i32 %result, ptr addrspace(1) %far
          ret void
        }";
    for setup in setups() {
        let live = RAGGED & u64::from(u32::MAX);
        for run in setup.run(source, &setup.launch(live, &[]), &[buffer(100..164)]) {
            assert_lanes(&run.words(0), live, |_| 0);
            assert_lanes(&run.words(0)[32..], live, |lane| 100 + (lane ^ 1));
        }
    }
}

#[test]
fn strict_whole_quad_mode_reaches_lanes_that_took_another_branch() {
    let source = "
        define amdgpu_ps void @main(i32 inreg %table, i32 %lane) {
        entry:
          %square = mul i32 %lane, %lane
          %is.odd = trunc i32 %lane to i1
          br i1 %is.odd, label %odd, label %join
        odd:
          %more = add i32 %square, 5
          %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %more, i32 177, i32 15, i32 15, i1 true)
          %seen = call i32 @llvm.amdgcn.strict.wqm.i32(i32 %beside)
          br label %join
        join:
          %x = phi i32 [ 1, %entry ], [ %seen, %odd ]
          call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %x, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
          ret void
        }";
    for setup in setups() {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[]) {
            run.assert_exported(0, setup.mask(RAGGED), |lane| if lane % 2 == 0 { 1 } else { (lane - 1).pow(2) + 5 });
        }
    }
}
