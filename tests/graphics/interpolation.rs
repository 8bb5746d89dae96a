//! Attributes in, and exports out.

use comber::emulator::ShaderLaunch;

use crate::harness::*;

/// M0, with a second primitive from the third quad on.
const TWO_PRIMITIVES: u32 = 1 << 17;

/// For channel 2 of attribute 1: the value at the first vertex, and the two differences.
fn parameters(lane: u32) -> [f32; 3] {
    if lane < 8 { [1.0, 2.0, 4.0] } else { [16.0, -1.0, 8.0] }
}

fn weights(lane: u32) -> [f32; 2] {
    [lane as f32 / 4.0, (lane % 5) as f32]
}

fn interpolated(lane: u32) -> u32 {
    let ([p0, p10, p20], [i, j]) = (parameters(lane), weights(lane));
    (p0 + p10 * i + p20 * j).to_bits()
}

fn launch(setup: Setup, encode: fn(f32) -> u32) -> ShaderLaunch {
    let mut launch = setup.launch(RAGGED, &[&|lane| weights(lane)[0].to_bits(), &|lane| weights(lane)[1].to_bits()]);
    let attributes = |lane| vec![[[0; 3]; 4], [[0; 3], [0; 3], parameters(lane).map(encode), [0; 3]]];
    launch.primitives = vec![attributes(0), attributes(8)];
    launch
}

/// Interpolates into `%x` where `%j` is not `%skipped`, and otherwise gives -1.
fn shader(before: &str, inside: &str) -> String {
    format!(
        "define amdgpu_ps void @main(i32 inreg %table, i32 inreg %m0, float inreg %skipped, <2 x float> %weights) {{
        entry:
          %i = extractelement <2 x float> %weights, i32 0
          %j = extractelement <2 x float> %weights, i32 1
          {before}
          %skips = fcmp oeq float %j, %skipped
          br i1 %skips, label %join, label %reads
        reads:
          {inside}
          br label %join
        join:
          %result = phi float [ -1.0, %entry ], [ %x, %reads ]
          call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %result, float poison, float poison, float poison, i1 true, i1 true)
          ret void
        }}"
    )
}

fn check(setup: Setup, encode: fn(f32) -> u32, load: &str, steps: &str) {
    let both = format!("{load}\n{steps}");
    for source in [shader(&both, ""), shader(load, steps), shader("", &both)] {
        for run in setup.run(&source, &launch(setup, encode), &[value(TWO_PRIMITIVES), value(2f32.to_bits())]) {
            run.assert_exported(0, setup.mask(RAGGED), |lane| {
                if lane % 5 == 2 { (-1f32).to_bits() } else { interpolated(lane) }
            });
        }
    }
}

const LOAD: &str = "%p = call float @llvm.amdgcn.lds.param.load(i32 2, i32 1, i32 %m0)";

#[test]
fn floats_are_interpolated_in_and_out_of_branches() {
    let from_lds = "%step = call float @llvm.amdgcn.interp.p1(float %i, i32 2, i32 1, i32 %m0)
        %x = call float @llvm.amdgcn.interp.p2(float %step, float %j, i32 2, i32 1, i32 %m0)";
    let from_quad = "%step = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
        %x = call float @llvm.amdgcn.interp.inreg.p2(float %p, float %j, float %step)";
    for setup in setups() {
        let (load, steps) = if setup.is_rdna3_or_later() { (LOAD, from_quad) } else { ("", from_lds) };
        check(setup, f32::to_bits, load, steps);
    }
}

#[test]
fn high_halves_are_interpolated() {
    let from_lds = "%step = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 2, i32 1, i1 true, i32 %m0)
        %half = call half @llvm.amdgcn.interp.p2.f16(float %step, float %j, i32 2, i32 1, i1 true, i32 %m0)
        %x = fpext half %half to float";
    let from_quad = "%step = call float @llvm.amdgcn.interp.p10.rtz.f16(float %p, float %i, float %p, i1 true)
        %half = call half @llvm.amdgcn.interp.inreg.p2.f16(float %p, float %j, float %step, i1 true)
        %x = fpext half %half to float";
    for setup in setups() {
        let (load, steps) = if setup.is_rdna3_or_later() { (LOAD, from_quad) } else { ("", from_lds) };
        check(setup, |float| u32::from(half::f16::from_f32(float).to_bits()) << 16, load, steps);
    }
}

#[test]
fn halves_from_lds_are_rounded_toward_zero() {
    // The first primitive gives 1.0008. Adding 0.0008 to what is left of that rounds up again.
    let steps =
        "%step = call float @llvm.amdgcn.interp.p1.f16(float 0x3F3A36E2E0000000, i32 2, i32 1, i1 false, i32 %m0)
        %half = call half @llvm.amdgcn.interp.p2.f16(float %step, float 0.0, i32 2, i32 1, i1 false, i32 %m0)
        %sum = fadd half %half, 0xH128E
        %x = fpext half %sum to float";
    for setup in setups().filter(|setup| !setup.is_rdna3_or_later()) {
        let launch = launch(setup, |float| half::f16::from_f32(float).to_bits().into());
        let arguments = [value(TWO_PRIMITIVES), value(9f32.to_bits())];
        for run in setup.run(&shader("", steps), &launch, &arguments) {
            run.assert_exported(0, setup.mask(RAGGED), |lane| {
                if lane < 8 { 1.0 + 1f32 / 1024.0 } else { 16.0 - 1f32 / 128.0 }.to_bits()
            });
        }
    }
}

#[test]
fn a_flat_attribute_is_the_first_vertex() {
    let from_quad = format!(
        "{LOAD}
        %bits = bitcast float %p to i32
        %first = call i32 @llvm.amdgcn.mov.dpp.i32(i32 %bits, i32 0, i32 15, i32 15, i1 true)
        %marked = call i32 @llvm.amdgcn.strict.wqm.i32(i32 %first)
        %x = bitcast i32 %marked to float"
    );
    for setup in setups() {
        let from_lds = "%x = call float @llvm.amdgcn.interp.mov(i32 2, i32 2, i32 1, i32 %m0)";
        let source = shader("", if setup.is_rdna3_or_later() { &from_quad } else { from_lds });
        for run in setup.run(&source, &launch(setup, f32::to_bits), &[value(TWO_PRIMITIVES), value(0)]) {
            run.assert_exported(0, setup.mask(RAGGED), |lane| {
                if lane % 5 == 0 { -1.0 } else { parameters(lane)[0] }.to_bits()
            });
        }
    }
}

#[test]
fn exports_keep_their_order_and_their_channels() {
    let compressed = "%pair = bitcast i32 %double to <2 x i16>
        call void @llvm.amdgcn.exp.compr.v2i16(i32 13, i32 12, <2 x i16> poison, <2 x i16> %pair, i1 true, i1 false)";
    let of_row = "call void @llvm.amdgcn.exp.row.i32(i32 13, i32 2, i32 poison, i32 %double, i32 poison, i32 poison, i1 true, i32 %row)";
    for setup in setups() {
        let last = if setup.is_rdna3_or_later() { of_row } else { compressed };
        let source = format!(
            "define amdgpu_vs void @main(i32 inreg %table, i32 inreg %row, i32 %lane) {{
              call void @llvm.amdgcn.exp.i32(i32 12, i32 13, i32 %lane, i32 1, i32 77, i32 %row, i1 false, i1 false)
              %double = shl i32 %lane, 1
              {last}
              ret void
            }}"
        );
        for run in setup.run(&source, &setup.launch(RAGGED, &[&|lane| lane]), &[value(3)]) {
            let ([first, second], live) = (&run.outcome.exports[..], setup.mask(RAGGED)) else {
                panic!("there are two")
            };
            assert_eq!(
                [first, second].map(|it| (it.target, it.is_done, it.lanes)),
                [(12, false, live), (13, true, live)]
            );
            assert_eq!((&first.sources[1], &second.sources[0]), (&None, &None));
            assert_eq!(second.row, setup.is_rdna3_or_later().then_some(3));
            let [x, z, w] = [0, 2, 3].map(|channel| first.sources[channel].as_ref().unwrap());
            assert_lanes(x, live, |lane| lane);
            assert_lanes(z, live, |_| 77);
            assert_lanes(w, live, |_| 3);
            assert_lanes(second.sources[1].as_ref().unwrap(), live, |lane| 2 * lane);
        }
    }
}
