//! What comber promises where LLVM does not, and what it refuses.

use comber::{Emit, Level};

use crate::descriptors::{CONTROLS, check_samples, level};
use crate::harness::*;
use crate::strict_modes::{quad_sum, sum_in_branch};

#[test]
fn a_derivative_spans_lanes_that_sample_different_images() {
    let body = format!(
        "%rest = urem i32 %lane, 3
        %is.first = icmp eq i32 %rest, 0
        %image = select i1 %is.first, <8 x i32> %first, <8 x i32> %second
        %x = call float @llvm.amdgcn.image.sample.b.2d.f32.f32.f32(i32 1, float -0.25, float %u, float %u, <8 x i32> %image, {CONTROLS})"
    );
    // Both coordinates change along x, which adds half a level. A constant bias takes most of that away again.
    check_samples(&body, |lane| level(lane) + if lane % 3 == 0 { 0.0 } else { 10.0 });
}

#[test]
fn helpers_neither_retry_an_exchange_nor_enter_a_callee_that_writes() {
    let source = "
        define internal amdgpu_gfx void @mark(ptr addrspace(1) %at) noinline {
          store i32 7, ptr addrspace(1) %at
          ret void
        }
        define amdgpu_ps void @main(i32 inreg %table, ptr addrspace(1) inreg %flags, ptr addrspace(1) inreg %marks, i32 %lane) {
          %flag = getelementptr i32, ptr addrspace(1) %flags, i32 %lane
          %old = atomicrmw nand ptr addrspace(1) %flag, i32 5 monotonic
          %mark = getelementptr i32, ptr addrspace(1) %marks, i32 %lane
          call amdgpu_gfx void @mark(ptr addrspace(1) %mark)
          %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %lane, i32 177, i32 15, i32 15, i1 true)
          %x = call i32 @llvm.amdgcn.wqm.i32(i32 %beside)
          call void @llvm.amdgcn.exp.i32(i32 0, i32 1, i32 %x, i32 poison, i32 poison, i32 poison, i1 true, i1 true)
          ret void
        }";
    for setup in setups() {
        let live = setup.mask(RAGGED);
        for run in setup.run(source, &setup.launch(live, &[&|lane| lane]), &[zeros(), zeros()]) {
            run.assert_stored(0, live, |_| u32::MAX);
            run.assert_stored(1, live, |_| 7);
            run.assert_exported(0, live, |lane| lane ^ 1);
        }
    }
}

#[test]
fn a_result_beyond_a_callees_registers_goes_through_memory() {
    let source = r#"
        define amdgpu_gfx <72 x i32> @spread(i32 %lane) noinline "amdgpu-num-vgpr"="64" {
          %result = insertelement <72 x i32> zeroinitializer, i32 %lane, i32 71
          ret <72 x i32> %result
        }
        define amdgpu_vs float @main(i32 inreg %table, i32 %lane) {
          %all = call amdgpu_gfx <72 x i32> @spread(i32 %lane)
          %last = extractelement <72 x i32> %all, i32 71
          %bits = bitcast i32 %last to float
          ret float %bits
        }"#;
    for setup in setups().flat_map(|setup| TRIPLES.map(|triple| Setup { triple, ..setup })).step_by(2) {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[]) {
            run.assert_returned(0, setup.mask(RAGGED), |lane| lane);
        }
    }
}

#[test]
fn a_buffer_is_loaded_into_lds_on_every_chip() {
    let source = "
        @staged = addrspace(3) global [65 x i32] poison
        define amdgpu_cs float @main(i32 inreg %table, ptr addrspace(1) inreg %words, i32 %lane) {
          %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %words, i16 0, i64 1024, i32 822177708)
          %offset = shl i32 %lane, 3
          call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %resource, ptr addrspace(3) @staged, i32 4, i32 %offset, i32 0, i32 4, i32 0)
          %own = getelementptr [1 x i32], ptr addrspace(3) @staged, i32 1, i32 %lane
          %word = load float, ptr addrspace(3) %own
          ret float %word
        }";
    for setup in setups() {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[buffer(0..256)]) {
            run.assert_returned(0, setup.mask(RAGGED), |lane| 2 * lane + 1);
        }
    }
}

#[test]
fn the_oldest_pal_metadata_keeps_its_registers() {
    let source = "define amdgpu_cs void @main() { ret void }
        !amdgpu.pal.metadata = !{!0}
        !0 = !{i32 11795, i32 1107296256, i32 268435483, i32 1}";
    let assembly = Setup { chip: "gfx1030", wave: 32, triple: PAL }.compile(source, Level::O2, Emit::Assembly).unwrap();
    let assembly = String::from_utf8(assembly).unwrap();
    assert!(assembly.contains("11795: 1107296256") && !assembly.contains("268435483"), "{assembly}");
}

#[test]
fn what_a_chip_or_comber_lacks_is_refused_by_name() {
    let export = |target| {
        format!(
            "call void @llvm.amdgcn.exp.f32(i32 {target}, i32 1, float %x, float %x, float %x, float %x, i1 true, i1 true)"
        )
    };
    let uses = |call: &str| format!("%y = call float @llvm.amdgcn.{call}\nstore float %y, ptr addrspace(1) null");
    let through_call = "%chosen = call float @llvm.amdgcn.set.inactive.f32(float %x, float 0.0)
        %z = call amdgpu_gfx float @elsewhere(float %chosen)";
    let through_loop = "%lanes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
        %wide = uitofp i64 %lanes to double
        %rest = frem double %wide, 1000.0
        %z = fptrunc double %rest to float";
    for (chip, triple, body, message) in [
        ("gfx1030", PAL, export(10), "an export to target 10 is not supported on gfx1030"),
        ("gfx1100", PAL, export(32), "an export to target 32 is not supported on gfx1100"),
        ("gfx942", PAL, export(0), "llvm.amdgcn.exp is not supported on gfx942"),
        ("gfx1030", PAL, uses("interp.p1(float %x, i32 4, i32 1, i32 0)"), "channel 4 of attribute 1 is not supported"),
        (
            "gfx1100",
            PAL,
            uses("interp.p1(float %x, i32 0, i32 0, i32 0)"),
            "llvm.amdgcn.interp.p1 is not supported on gfx1100",
        ),
        (
            "gfx1030",
            PAL,
            uses("lds.param.load(i32 0, i32 0, i32 0)"),
            "llvm.amdgcn.lds.param.load is not supported on gfx1030",
        ),
        (
            "gfx1030",
            PAL,
            format!("{through_call}\n{}", uses("strict.wwm.f32(float %z)")),
            "through a phi, a call or an atomic",
        ),
        ("gfx1030", PAL, format!("{through_loop}\n{}", uses("strict.wwm.f32(float %z)")), "needs a loop"),
        ("gfx1030", "amdgcn-amd-amdhsa", String::new(), "is a shader, which needs the triple amdgcn-amd-amdpal"),
    ] {
        let source = format!(
            "declare amdgpu_gfx float @elsewhere(float)\ndefine amdgpu_ps void @main(float %x) {{\n{body}\nret void\n}}"
        );
        let error = Setup { chip, wave: 64, triple }.compile(&source, Level::O0, Emit::CodeObject).unwrap_err();
        assert!(error.contains(message) && error.contains("shader.ll:"), "{error}");
    }
}

#[test]
fn a_value_for_whole_wave_mode_outlives_a_call_with_many_results() {
    let source = "
        define weak hidden amdgpu_gfx <48 x i32> @ones() noinline {
          ret <48 x i32> splat (i32 1)
        }
        define amdgpu_cs float @main(i32 inreg %table, i32 %lane) {
        entry:
          %chosen = call i32 @llvm.amdgcn.set.inactive.i32(i32 %lane, i32 1000)
          %ones = call amdgpu_gfx <48 x i32> @ones()
          %one = extractelement <48 x i32> %ones, i32 40
          %is.one = icmp eq i32 %one, 1
          br i1 %is.one, label %reads, label %exit
        reads:
          %beside = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %chosen, i32 177, i32 15, i32 15, i1 true)
          %seen = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %beside)
          %bits = bitcast i32 %seen to float
          ret float %bits
        exit:
          ret float 0.0
        }";
    for setup in setups() {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[]) {
            run.assert_returned(
                0,
                setup.mask(RAGGED),
                |lane| if RAGGED >> (lane ^ 1) & 1 != 0 { lane ^ 1 } else { 1000 },
            );
        }
    }
}

#[test]
fn a_shader_and_its_callees_lack_what_a_launch_sets_up() {
    let escapes = "%own = alloca i32, addrspace(5)
        %flat = addrspacecast ptr addrspace(5) %own to ptr
        store ptr %flat, ptr addrspace(1) %at";
    let packet = "%packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
        store ptr addrspace(4) %packet, ptr addrspace(1) %at";
    for (body, message) in [(escapes, "a flat pointer to private memory"), (packet, "llvm.amdgcn.dispatch.ptr")] {
        let source = format!(
            "define amdgpu_gfx void @callee(ptr addrspace(1) %at) noinline {{\n{body}\nret void\n}}
            define amdgpu_cs void @main(ptr addrspace(1) %at) {{
              call amdgpu_gfx void @callee(ptr addrspace(1) %at)
              ret void
            }}"
        );
        let setup = Setup { chip: "gfx1030", wave: 32, triple: PAL };
        let error = setup.compile(&source, Level::O2, Emit::CodeObject).unwrap_err();
        assert!(error.contains(message) && error.contains("shader.ll:"), "{error}");
    }
}

/// LLVM's own division has a phi, which it leaves undefined in those lanes.
#[test]
fn whole_wave_mode_divides_64_bits_in_lanes_that_are_off() {
    let divide = "
        %given = call i32 @llvm.amdgcn.set.inactive.i32(i32 %triple, i32 1000)
        %wide = zext i32 %given to i64
        %next = add i64 %wide, 1
        %divisor = mul i64 %next, 100000000
        %product = mul i64 %divisor, %wide
        %dividend = add i64 %product, 7
        %quotient = udiv i64 %dividend, %divisor
        %chosen = trunc i64 %quotient to i32";
    for setup in setups() {
        let (live, joined) = (setup.mask(RAGGED), setup.filter(RAGGED, |lane| lane % 3 != 0));
        for run in setup.run(&sum_in_branch("", divide), &setup.launch(live, &[&|lane| lane]), &[zeros()]) {
            run.assert_stored(
                0,
                live,
                |lane| if lane % 3 == 0 { 3 * lane } else { quad_sum(lane, joined, |it| 3 * it) },
            );
        }
    }
}
