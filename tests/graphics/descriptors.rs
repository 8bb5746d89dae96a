//! Buffers and images, through descriptors that may differ between lanes.

use comber::emulator::{Argument, Edge, Filter, Image, ImageShape, Sampler};

use crate::harness::*;

/// The chips on which the emulator has images.
pub fn with_images() -> impl Iterator<Item = Setup> {
    setups().filter(|setup| setup.chip.starts_with("gfx10") || setup.chip.starts_with("gfx11"))
}

/// Sixteen texels square, each of which is `base` plus its level.
fn pyramid(base: f32) -> Argument {
    let texels = (0..5).flat_map(|level| vec![base + level as f32; 256 >> (2 * level)]);
    let mut image = Image::new("r32f", ImageShape::D2, [16, 16, 1], 5).unwrap();
    image.set_texels(&texels.flat_map(f32::to_le_bytes).collect::<Vec<_>>()).unwrap();
    Argument::Image(image)
}

/// The level that each quad's coordinates call for.
pub fn level(lane: u32) -> f32 {
    (lane / 4 % 4) as f32
}

/// `body` makes `%x` from the images `%first` and `%second`, `%sampler`, and the coordinates `%u` and `%v`.
pub fn check_samples(body: &str, expected: impl Fn(u32) -> f32) {
    let source = format!(
        "define amdgpu_ps void @main(i32 inreg %table, ptr addrspace(4) inreg %first.at, ptr addrspace(4) inreg %second.at,
            ptr addrspace(4) inreg %sampler.at, float %across, float %down, i32 %lane) \"InitialPSInputAddr\"=\"7\" {{
          %first = load <8 x i32>, ptr addrspace(4) %first.at
          %second = load <8 x i32>, ptr addrspace(4) %second.at
          %sampler = load <4 x i32>, ptr addrspace(4) %sampler.at
          %u = fmul float %across, 0.0625
          %v = fmul float %down, 0.03125
          {body}
          %bits = bitcast float %x to i32
          call void @llvm.amdgcn.exp.i32(i32 0, i32 3, i32 %bits, i32 %lane, i32 poison, i32 poison, i1 true, i1 true)
          ret void
        }}"
    );
    let step = |lane: u32, axis: u32| ((lane >> axis & 1) as f32 * level(lane).exp2()).to_bits();
    let arguments =
        [pyramid(0.0), pyramid(10.0), Argument::Buffer(Sampler::new(Filter::Nearest, Edge::Repeat).descriptor())];
    for setup in with_images() {
        let launch = setup.launch(RAGGED, &[&|lane| step(lane, 0), &|lane| step(lane, 1), &|lane| lane]);
        for run in setup.run(&source, &launch, &arguments) {
            run.assert_exported(0, setup.mask(RAGGED), |lane| expected(lane).to_bits());
        }
    }
}

pub const CONTROLS: &str = "<4 x i32> %sampler, i1 false, i32 0, i32 0";

#[test]
fn a_sample_takes_its_level_from_the_quad() {
    let call = |name: &str, address: &str| {
        format!("%x = call float @llvm.amdgcn.image.{name}(i32 1, {address}, <8 x i32> %first, {CONTROLS})")
    };
    check_samples(&call("sample.2d.f32.f32", "float %u, float %v"), level);
    check_samples(&call("sample.b.2d.f32.f32.f32", "float 1.0, float %u, float %v"), |lane| level(lane) + 1.0);
    check_samples(&call("sample.cl.2d.f32.f32", "float %u, float %v, float 2.0"), |lane| level(lane).max(2.0));
    check_samples(&call("getlod.2d.f32.f32", "float %u, float %v"), level);
}

#[test]
fn helpers_sample_for_a_sample_that_depends_on_them() {
    let body = format!(
        "%level = call float @llvm.amdgcn.image.sample.l.2d.f32.f32(i32 1, float %u, float %v, float 2.0, <8 x i32> %first, {CONTROLS})
        %wider = fmul float %u, %level
        %x = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %wider, float %v, <8 x i32> %second, {CONTROLS})"
    );
    check_samples(&body, |lane| level(lane) + 11.0);
}

#[test]
fn each_lane_samples_its_own_image() {
    let body = format!(
        "%rest = urem i32 %lane, 3
        %is.first = icmp eq i32 %rest, 0
        %image = select i1 %is.first, <8 x i32> %first, <8 x i32> %second
        %x = call float @llvm.amdgcn.image.sample.l.2d.f32.f32(i32 1, float %u, float %v, float 1.0, <8 x i32> %image, {CONTROLS})"
    );
    check_samples(&body, |lane| if lane % 3 == 0 { 1.0 } else { 11.0 });
}

#[test]
fn a_status_follows_the_data() {
    let body = "%both = call { float, i32 } @llvm.amdgcn.image.load.2d.sl_f32i32s.i32(i32 1, i32 0, i32 0, <8 x i32> %second, i32 1, i32 0)
        %texel = extractvalue { float, i32 } %both, 0
        %status = extractvalue { float, i32 } %both, 1
        %faults = uitofp i32 %status to float
        %x = fadd float %texel, %faults";
    check_samples(body, |_| 10.0);
}

#[test]
fn each_lane_reads_and_writes_its_own_buffer() {
    for setup in setups() {
        // Two 16-bit unsigned channels.
        let format = match setup.chip {
            "gfx900" => 5 | 4 << 4,
            _ => 27,
        };
        let source = format!(
            "define amdgpu_cs float @main(i32 inreg %table, ptr addrspace(1) inreg %even, ptr addrspace(1) inreg %odd, i32 %lane) {{
              %is.odd = trunc i32 %lane to i1
              %base = select i1 %is.odd, ptr addrspace(1) %odd, ptr addrspace(1) %even
              %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %base, i16 0, i64 256, i32 822177708)
              %offset = shl i32 %lane, 2
              %pair = call <2 x i32> @llvm.amdgcn.raw.ptr.tbuffer.load.v2i32(ptr addrspace(8) %resource, i32 %offset, i32 0, i32 {format}, i32 0)
              %high = extractelement <2 x i32> %pair, i32 1
              call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %lane, ptr addrspace(8) %resource, i32 %offset, i32 0, i32 0)
              %bits = bitcast i32 %high to float
              ret float %bits
            }}"
        );
        let arguments = [100, 200].map(|base| buffer((0..64).map(|index| (base + index) << 16)));
        for run in setup.run(&source, &setup.launch(RAGGED, &[&|lane| lane]), &arguments) {
            run.assert_returned(0, setup.mask(RAGGED), |lane| 100 + 100 * (lane % 2) + lane);
            for parity in 0..2 {
                let written = setup.filter(RAGGED, |lane| lane % 2 == parity);
                let before = |lane| (100 + 100 * parity + lane) << 16;
                assert_lanes(&run.words(parity as usize), u64::MAX, |lane| {
                    if written >> lane & 1 != 0 { lane } else { before(lane) }
                });
            }
        }
    }
}
