//! Derivatives, and the lanes that end early. `%lane` is each lane's number.

use crate::harness::*;

fn assert_exports_the_square_beside(source: &str) {
    for setup in setups() {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[]) {
            run.assert_exported(0, setup.mask(RAGGED), |lane| (lane ^ 1).pow(2));
        }
    }
}

#[test]
fn helpers_compute_derivatives_and_nothing_else() {
    let source = "
        define amdgpu_ps void @main(i32 inreg %table, ptr addrspace(1) inreg %marks, ptr addrspace(1) inreg %count, i32 %lane) {
          %square = mul i32 %lane, %lane
          %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %marks, i16 0, i64 256, i32 822177708)
          %mark = shl i32 %lane, 2
          call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 7, ptr addrspace(8) %resource, i32 %mark, i32 0, i32 0)
          %old = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
          %first = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %square, i32 0, i32 15, i32 15, i1 true)
          %right = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %square, i32 85, i32 15, i32 15, i1 true)
          %below = call i32 @llvm.amdgcn.ds.swizzle(i32 %square, i32 32938)
          %dx = sub i32 %right, %first
          %dy = sub i32 %below, %first
          %x = call i32 @llvm.amdgcn.wqm.i32(i32 %dx)
          %y = call i32 @llvm.amdgcn.wqm.i32(i32 %dy)
          call void @llvm.amdgcn.exp.i32(i32 0, i32 3, i32 %x, i32 %y, i32 poison, i32 poison, i1 true, i1 true)
          ret void
        }";
    for setup in setups() {
        let live = setup.mask(RAGGED);
        for run in setup.run(source, &setup.launch(live, &[&|lane| lane]), &[zeros(), buffer([0])]) {
            run.assert_exported(0, live, |lane| 2 * (lane & !3) + 1);
            run.assert_exported(1, live, |lane| 4 * (lane & !3) + 4);
            run.assert_stored(0, live, |_| 7);
            assert_eq!(run.words(1), [live.count_ones()]);
        }
    }
}

/// Lane `n` takes `n % 4 + 1` trips, and an odd lane is killed on the trip numbered `%fatal`.
const KILL_IN_LOOP: &str = "
    define amdgpu_ps void @main(i32 inreg %table, ptr addrspace(1) inreg %trips, i32 inreg %fatal, i32 %lane) {
    entry:
      %last = and i32 %lane, 3
      %is.odd = trunc i32 %lane to i1
      %own = getelementptr i32, ptr addrspace(1) %trips, i32 %lane
      br label %loop
    loop:
      %trip = phi i32 [ 0, %entry ], [ %next, %latch ]
      br i1 %is.odd, label %odd, label %latch
    odd:
      %survives = icmp ne i32 %trip, %fatal
      call void @llvm.amdgcn.kill(i1 %survives)
      br label %latch
    latch:
      %next = add i32 %trip, 1
      store volatile i32 %next, ptr addrspace(1) %own
      %is.last = icmp eq i32 %trip, %last
      br i1 %is.last, label %exit, label %loop
    exit:
      call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %next, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
      ret void
    }";

#[test]
fn a_killed_lane_does_nothing_more() {
    for setup in setups() {
        let (live, is_killed) = (setup.mask(RAGGED), |lane| lane % 4 == 3);
        for run in setup.run(KILL_IN_LOOP, &setup.launch(live, &[&|lane| lane]), &[zeros(), value(2)]) {
            run.assert_exported(0, setup.filter(live, |lane| !is_killed(lane)), |lane| lane % 4 + 1);
            run.assert_stored(0, live, |lane| if is_killed(lane) { 2 } else { lane % 4 + 1 });
        }
    }
}

#[test]
fn a_wave_with_no_pixel_left_says_so() {
    for setup in setups() {
        for run in setup.run(KILL_IN_LOOP, &setup.launch(0xaaaa, &[&|lane| lane]), &[zeros(), value(1)]) {
            let target = if setup.is_rdna3_or_later() { 0 } else { 9 };
            assert_eq!((run.export().target, run.export().lanes), (target, 0));
            run.assert_stored(0, 0xaaaa, |_| 1);
        }
    }
}

#[test]
fn a_demoted_lane_goes_on_as_a_helper() {
    let source = "
        define amdgpu_ps void @main(i32 inreg %table, ptr addrspace(1) inreg %marks, i32 %lane) {
        entry:
          %rest = urem i32 %lane, 3
          %goes = icmp eq i32 %rest, 0
          br i1 %goes, label %demote, label %join
        demote:
          call void @llvm.amdgcn.wqm.demote(i1 false)
          br label %join
        join:
          %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %marks, i16 0, i64 256, i32 822177708)
          %mark = shl i32 %lane, 2
          call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 7, ptr addrspace(8) %resource, i32 %mark, i32 0, i32 0)
          %is.live = call i1 @llvm.amdgcn.live.mask()
          %told = select i1 %is.live, i32 %lane, i32 1000
          %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %told, i32 177, i32 15, i32 15, i1 true)
          %x = call i32 @llvm.amdgcn.wqm.i32(i32 %beside)
          call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %x, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
          ret void
        }";
    for setup in setups() {
        let live = setup.filter(RAGGED, |lane| lane % 3 != 0);
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[zeros()]) {
            run.assert_exported(0, live, |lane| if live >> (lane ^ 1) & 1 != 0 { lane ^ 1 } else { 1000 });
            run.assert_stored(0, live, |_| 7);
        }
    }
}

#[test]
fn a_shader_returns_with_only_its_live_lanes_on() {
    let source = "
        define amdgpu_ps { i32, float } @main(i32 inreg %table, i32 inreg %given, i32 %lane) {
          %is.live = call i1 @llvm.amdgcn.ps.live()
          %told = select i1 %is.live, i32 %lane, i32 1000
          %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %told, i32 177, i32 15, i32 15, i1 true)
          %x = call i32 @llvm.amdgcn.wqm.i32(i32 %beside)
          %survives = icmp ugt i32 %lane, 4
          call void @llvm.amdgcn.kill(i1 %survives)
          %more = add i32 %given, 1
          %bits = bitcast i32 %x to float
          %half = insertvalue { i32, float } poison, i32 %more, 0
          %both = insertvalue { i32, float } %half, float %bits, 1
          ret { i32, float } %both
        }";
    for setup in setups() {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[value(41)]) {
            let live = setup.filter(RAGGED, |lane| lane > 4);
            run.assert_returned(0, live, |lane| if RAGGED >> (lane ^ 1) & 1 != 0 { lane ^ 1 } else { 1000 });
            assert_eq!(run.outcome.returned.unwrap().scalars[0], 42);
        }
    }
}

#[test]
fn helpers_make_a_call_whose_result_they_pass_on() {
    let source = "
        define weak hidden amdgpu_gfx i32 @square(i32 %given) noinline {
          %square = mul i32 %given, %given
          ret i32 %square
        }
        define amdgpu_ps void @main(i32 inreg %table, i32 %lane) {
          %square = call amdgpu_gfx i32 @square(i32 %lane)
          %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %square, i32 177, i32 15, i32 15, i1 true)
          %x = call i32 @llvm.amdgcn.wqm.i32(i32 %beside)
          call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %x, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
          ret void
        }";
    assert_exports_the_square_beside(source);
}

#[test]
fn helpers_make_a_call_that_fills_their_private_memory() {
    let source = "
        define weak hidden amdgpu_gfx void @square(i32 %given, ptr addrspace(5) %result) noinline {
          %square = mul i32 %given, %given
          store i32 %square, ptr addrspace(5) %result
          ret void
        }
        define amdgpu_ps void @main(i32 inreg %table, i32 %lane) {
          %result = alloca i32, addrspace(5)
          call amdgpu_gfx void @square(i32 %lane, ptr addrspace(5) %result)
          %square = load i32, ptr addrspace(5) %result
          %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %square, i32 177, i32 15, i32 15, i1 true)
          %x = call i32 @llvm.amdgcn.wqm.i32(i32 %beside)
          call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %x, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
          ret void
        }";
    assert_exports_the_square_beside(source);
}

#[test]
fn a_load_in_a_loop_stays_behind_the_kill_that_guards_it() {
    let source = "
        define amdgpu_ps void @main(i32 inreg %table, ptr addrspace(4) inreg %steps, i32 inreg %limit, i32 %lane) {
        entry:
          %far = shl i32 %lane, 24
          %own = getelementptr i8, ptr addrspace(4) %steps, i32 %far
          %is.inside = icmp eq i32 %lane, 0
          br label %loop
        loop:
          %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
          call void @llvm.amdgcn.kill(i1 %is.inside)
          %step = load i32, ptr addrspace(4) %own
          %next = add i32 %sum, %step
          %goes.on = icmp ult i32 %next, %limit
          br i1 %goes.on, label %loop, label %exit
        exit:
          call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %next, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
          ret void
        }";
    for setup in setups() {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[buffer([3]), value(10)]) {
            run.assert_exported(0, 1, |_| 12);
        }
    }
}
