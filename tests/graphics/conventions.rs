//! Arguments, results, calls and scratch.

use crate::harness::*;

fn with_every_driver() -> impl Iterator<Item = Setup> {
    setups().flat_map(|setup| TRIPLES.map(|triple| Setup { triple, ..setup }))
}

#[test]
fn arguments_and_results_are_in_registers() {
    let source = "
        define amdgpu_vs { i32, float, i64, <2 x float>, i32 } @main(i32 inreg %table, i32 inreg %a, i32 %unused,
            i64 inreg %b, float %x, ptr addrspace(4) inreg %constants, float %y) {
          %loaded = load i32, ptr addrspace(4) %constants
          %sum = fadd float %x, %y
          %low = insertelement <2 x float> poison, float %y, i32 0
          %swapped = insertelement <2 x float> %low, float %x, i32 1
          %r0 = insertvalue { i32, float, i64, <2 x float>, i32 } poison, i32 %loaded, 0
          %r1 = insertvalue { i32, float, i64, <2 x float>, i32 } %r0, float %sum, 1
          %r2 = insertvalue { i32, float, i64, <2 x float>, i32 } %r1, i64 %b, 2
          %r3 = insertvalue { i32, float, i64, <2 x float>, i32 } %r2, <2 x float> %swapped, 3
          %r4 = insertvalue { i32, float, i64, <2 x float>, i32 } %r3, i32 %a, 4
          ret { i32, float, i64, <2 x float>, i32 } %r4
        }";
    let (x, y) = (|lane| (lane as f32).to_bits(), |_| 0.5f32.to_bits());
    for setup in with_every_driver() {
        for run in
            setup.run(source, &setup.launch(RAGGED, &[&|_| 0, &x, &y]), &[value(1), value(2), value(3), buffer([4])])
        {
            let live = setup.mask(RAGGED);
            run.assert_returned(0, live, |lane| (lane as f32 + 0.5).to_bits());
            run.assert_returned(1, live, y);
            run.assert_returned(2, live, x);
            assert_eq!(run.outcome.returned.unwrap().scalars[..4], [4, 2, 3, 1]);
        }
    }
}

#[test]
fn a_pixel_shader_has_registers_only_for_the_inputs_that_it_asks_for() {
    // The second input is unused but asked for. With none that is a weight, the first has its registers too.
    for (attribute, skipped) in [("", 2), ("\"InitialPSInputAddr\"=\"6\"", 4)] {
        let source = format!(
            "define amdgpu_ps float @main(i32 inreg %table, <2 x float> %sample, <2 x float> %centre, <2 x float> %centroid,
                <3 x float> %pull, <2 x float> %a, <2 x float> %b, <2 x float> %c, float %stipple, float %x) {attribute} {{
              ret float %x
            }}"
        );
        for setup in with_every_driver() {
            let mut launch = setup.launch(RAGGED, &[&|lane| lane]);
            launch.vectors.splice(..0, vec![Vec::new(); skipped]);
            setup.run(&source, &launch, &[]).for_each(|run| run.assert_returned(0, setup.mask(RAGGED), |lane| lane));
        }
    }
}

#[test]
fn each_driver_gives_scratch_in_its_own_way() {
    for stage in ["cs", "ps"] {
        let source = format!(
            "define amdgpu_{stage} float @main(i32 inreg %table, i32 inreg %a, i32 inreg %b, i32 %lane) {{
              %array = alloca [70 x i32], addrspace(5)
              %own = getelementptr i32, ptr addrspace(5) %array, i32 %lane
              %next = getelementptr i32, ptr addrspace(5) %own, i32 1
              %sum = add i32 %a, %lane
              store volatile i32 %sum, ptr addrspace(5) %own
              store volatile i32 %b, ptr addrspace(5) %next
              %first = load volatile i32, ptr addrspace(5) %own
              %second = load volatile i32, ptr addrspace(5) %next
              %product = mul i32 %first, %second
              %bits = bitcast i32 %product to float
              ret float %bits
            }}"
        );
        for setup in with_every_driver() {
            for run in setup.run(&source, &setup.launch(RAGGED, &[&|lane| lane]), &[value(10), value(3)]) {
                run.assert_returned(0, setup.mask(RAGGED), |lane| 3 * (10 + lane));
            }
        }
    }
}

#[test]
fn graphics_functions_take_and_keep_scalar_registers() {
    let source = "
        define amdgpu_gfx <40 x i32> @spread(i32 inreg %step, <34 x i32> %given, i1 %negates) noinline {
          %last = extractelement <34 x i32> %given, i32 33
          %scaled = mul i32 %last, %step
          %negated = sub i32 0, %scaled
          %chosen = select i1 %negates, i32 %negated, i32 %scaled
          %result = insertelement <40 x i32> splat (i32 9), i32 %chosen, i32 39
          ret <40 x i32> %result
        }
        define amdgpu_gfx i32 @twice(i32 inreg %step, i32 %lane) noinline {
          %given = insertelement <34 x i32> zeroinitializer, i32 %lane, i32 33
          %is.odd = trunc i32 %lane to i1
          %next = add i32 %step, 1
          %all = call amdgpu_gfx <40 x i32> @spread(i32 inreg %next, <34 x i32> %given, i1 %is.odd)
          %nine = extractelement <40 x i32> %all, i32 35
          %last = extractelement <40 x i32> %all, i32 39
          %sum = add i32 %nine, %last
          %result = add i32 %sum, %step
          ret i32 %result
        }
        define amdgpu_vs { i32, float } @main(i32 inreg %table, i32 inreg %step, i32 %lane) {
          %called = call amdgpu_gfx i32 @twice(i32 inreg %step, i32 %lane)
          %sum = add i32 %called, %lane
          %bits = bitcast i32 %sum to float
          %half = insertvalue { i32, float } poison, i32 %step, 0
          %both = insertvalue { i32, float } %half, float %bits, 1
          ret { i32, float } %both
        }";
    for setup in setups() {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[value(4)]) {
            let scaled = |lane: u32| if lane % 2 == 1 { (5 * lane).wrapping_neg() } else { 5 * lane };
            run.assert_returned(0, setup.mask(RAGGED), |lane| scaled(lane).wrapping_add(13 + lane));
            assert_eq!(run.outcome.returned.unwrap().scalars[0], 4);
        }
    }
}

#[test]
fn a_shader_may_choose_its_lanes() {
    for setup in setups() {
        let counted = "init.exec.from.input(i32 %counts, i32 8)";
        for (call, count, lanes) in
            [("init.exec(i64 1234)", 0, 1234), (counted, 5, 31), (counted, setup.wave, u64::MAX)]
        {
            let source = format!(
                "define amdgpu_gs float @main(i32 inreg %table, i32 inreg %counts) {{
                  call void @llvm.amdgcn.{call}
                  ret float 1.0
                }}"
            );
            for run in setup.run(&source, &setup.launch(1, &[]), &[value(count << 8 | 0x8077)]) {
                run.assert_returned(0, setup.mask(lanes), |_| 1f32.to_bits());
            }
        }
    }
}

#[test]
fn the_driver_gives_a_constant_by_its_name() {
    let source = r#"
        define amdgpu_cs i32 @main(i32 inreg %table, i32 inreg %given) {
          %offset = call i32 @llvm.amdgcn.reloc.constant(metadata !0)
          %sum = add i32 %offset, %given
          ret i32 %sum
        }
        !0 = !{!"offset", i32 4}"#;
    for setup in setups() {
        let mut launch = setup.launch(1, &[]);
        launch.symbols.push(("offset".into(), 0x1234_0000));
        for run in setup.run(source, &launch, &[value(5)]) {
            assert_eq!(run.outcome.returned.unwrap().scalars[0], 0x1234_0005);
        }
    }
}

#[test]
fn a_trap_ends_the_wave() {
    let source = "
        define amdgpu_cs void @main(i32 inreg %table, ptr addrspace(1) inreg %marks, i32 %lane) {
          %mark = getelementptr i32, ptr addrspace(1) %marks, i32 %lane
          call void @llvm.debugtrap()
          store volatile i32 1, ptr addrspace(1) %mark
          call void @llvm.trap()
          store volatile i32 2, ptr addrspace(1) %mark
          ret void
        }";
    for setup in setups() {
        for run in setup.run(source, &setup.launch(RAGGED, &[&|lane| lane]), &[zeros()]) {
            run.assert_stored(0, setup.mask(RAGGED), |_| 1);
        }
    }
}
