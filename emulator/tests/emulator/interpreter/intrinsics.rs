//! The interpreter's `amdgcn` intrinsics, against values worked out from AMD's manuals.

use comber_emulator::{Argument, Fault, FaultKind, Interpreter, Launch, Outcome};
use comber_formats::ReadOptions;
use comber_target_amdgpu::target::Chip;

const INPUT: [u32; 64] = {
    let (mut dwords, mut index) = ([0; 64], 0);
    while index < dwords.len() {
        (dwords[index], index) = (100 + index as u32, index + 1);
    }
    dwords
};

fn buffer(dwords: impl Iterator<Item = u32>) -> Argument {
    Argument::Buffer(dwords.flat_map(u32::to_le_bytes).collect())
}

/// Runs instructions, separated by semicolons, in one wave. They see `%lane` and `%input`, and leave `%result`.
fn run(chip: &str, lanes: u32, ty: &str, instructions: &str) -> Result<Outcome, Fault> {
    let text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %input, ptr addrspace(1) %output) {{
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          {}
          %slot = getelementptr i32, ptr addrspace(1) %output, i32 %lane
          store {ty} %result, ptr addrspace(1) %slot, align 4
          ret void
        }}",
        instructions.replace(';', "\n").replace('@', "@llvm.amdgcn.")
    );
    let module = comber_formats::read(text.as_bytes(), &ReadOptions::default())
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut interpreter = Interpreter::new(&module);
    interpreter.chip = Chip::by_name(chip);
    interpreter.wave_size = interpreter.chip.unwrap().wave_sizes()[0].lanes();
    let arguments = [buffer(INPUT.into_iter()), buffer((0..lanes).map(|_| 0))];
    interpreter.launch("k", &Launch::new([lanes, 1, 1], [lanes, 1, 1]), &arguments)
}

/// Every bit must be specified. `input` is what the first dwords of the input become.
#[track_caller]
fn assert_gives(chip: &str, ty: &str, instructions: &str, input: &[u32], results: &[u32]) {
    let outcome = run(chip, results.len() as u32, ty, instructions).unwrap();
    let expected = [buffer(input.iter().chain(&INPUT[input.len()..]).copied()), buffer(results.iter().copied())];
    assert_eq!((outcome.check_buffers(&expected), outcome.specified_share()), (Ok(()), 1.0), "{chip}: {instructions}");
}

#[test]
fn dot_products_and_8_bit_floats() {
    let halves = "<2 x half> <half 2.0, half 3.0>";
    let rows = [
        ("gfx1030", "float", format!("fdot2({halves}, {halves}, float 1.0, i1 false)"), 0x4160_0000),
        ("gfx1030", "float", format!("fdot2({halves}, {halves}, float 1.0, i1 true)"), 0x3f80_0000),
        ("gfx1100", "i32", "sudot4(i1 true, i32 255, i1 false, i32 255, i32 5, i1 false)".into(), -250i32 as u32),
        ("gfx1200", "float", "dot4.f32.fp8.bf8(i32 16440, i32 15424, float 1.0)".into(), 0x40a0_0000),
        ("gfx942", "float", "cvt.f32.fp8(i32 16384, i32 1)".into(), 0x3f80_0000),
        ("gfx1200", "float", "cvt.f32.fp8(i32 16384, i32 1)".into(), 0x4000_0000),
        ("gfx1200", "float", "cvt.f32.bf8(i32 252, i32 0)".into(), 0xff80_0000),
        ("gfx942", "i32", "cvt.pk.fp8.f32(float 256.0, float -0.0, i32 -1, i1 true)".into(), 0x0080_ffff),
        ("gfx1200", "i32", "cvt.pk.fp8.f32(float 256.0, float -0.0, i32 -1, i1 true)".into(), 0x8078_ffff),
        ("gfx1200", "i32", "cvt.pk.bf8.f32(float 1.125, float 1.375, i32 0, i1 false)".into(), 0x3e3c),
        ("gfx1200", "i32", "cvt.sr.fp8.f32(float 1.0625, i32 -2147483648, i32 0, i32 1)".into(), 0x3900),
        ("gfx1200", "i32", "cvt.sr.fp8.f32(float 1.0625, i32 2147483647, i32 0, i32 1)".into(), 0x3800),
    ];
    for (chip, ty, call, expected) in rows {
        assert_gives(chip, ty, &format!("%result = call {ty} @{call}"), &[], &[expected]);
    }
}

#[test]
fn a_buffer_drops_what_is_out_of_bounds() {
    let resource = |stride: u32, records: u32, flags: u32| {
        format!(
            "%offset = mul i32 %lane, 4; %buffer = call ptr addrspace(8) @make.buffer.rsrc.p8.p1(ptr addrspace(1) %input, i16 {stride}, i64 {records}, i32 {flags});"
        )
    };
    let place = "ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0";
    let load = format!("%result = call i32 @raw.ptr.buffer.load.i32({place})");
    for (chip, flags) in [("gfx942", 0x2_7000), ("gfx1100", 0x3102_7000)] {
        let raw = resource(0, 8, flags);
        assert_gives(chip, "i32", &format!("{raw} {load}"), &[], &[100, 101, 0]);
        let store = format!("call void @raw.ptr.buffer.store.v2i32(<2 x i32> <i32 7, i32 8>, {place})");
        assert_gives(chip, "i32", &format!("{raw} {store}; %result = add i32 0, 0"), &[7, 7], &[0; 3]);
        let add = format!("%result = call i32 @raw.ptr.buffer.atomic.add.i32(i32 5, {place})");
        assert_gives(chip, "i32", &format!("{raw} {add}"), &[105, 106], &[100, 101, 0]);
        let swap = format!("%result = call i32 @raw.ptr.buffer.atomic.cmpswap.i32(i32 5, i32 101, {place})");
        assert_gives(chip, "i32", &format!("{raw} {swap}"), &[100, 5], &[100, 101, 0]);
        let indexed =
            "%result = call i32 @struct.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %lane, i32 4, i32 0, i32 0)";
        assert_gives(chip, "i32", &format!("{} {indexed}", resource(8, 2, 0x2_7000)), &[], &[101, 103, 0]);
    }
    // RDNA reads CDNA's flags as a check against the stride.
    assert_gives("gfx1100", "i32", &format!("{} {load}", resource(0, 8, 0x2_7000)), &[], &[0; 3]);
}

#[test]
fn gcn_moves_values_across_the_whole_wave() {
    let lanes = |source: fn(u32) -> u32| (0..64).map(source).collect::<Vec<_>>();
    let dpp = |control: u32| {
        format!("%result = call i32 @update.dpp.i32(i32 99, i32 %lane, i32 {control}, i32 15, i32 15, i1 false)")
    };
    assert_gives("gfx900", "i32", &dpp(0x138), &[], &lanes(|lane| lane.checked_sub(1).unwrap_or(99)));
    assert_gives("gfx900", "i32", &dpp(0x143), &[], &lanes(|lane| if lane < 32 { 99 } else { 31 }));
    assert_gives("gfx900", "i32", "%result = call i32 @ds.bpermute(i32 160, i32 %lane)", &[], &[40; 64]);
    assert_gives("gfx1030", "i32", "%result = call i32 @ds.bpermute(i32 160, i32 %lane)", &[], &[8; 32]);
}

#[test]
fn a_matrix_product_gathers_its_row_and_column() {
    // A[i][k] is 16k + i, and B[k][j] is one; so D[i][j] is 96 + 4i, and a lane's second element has row 4(lane / 16) + 1.
    let product = "%a = uitofp i32 %lane to float
        %d = call <4 x float> @mfma.f32.16x16x4f32(float %a, float 1.0, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
        %second = extractelement <4 x float> %d, i32 1; %result = fptoui float %second to i32";
    assert_gives("gfx942", "i32", product, &[], &(0..64).map(|lane| 100 + 16 * (lane / 16)).collect::<Vec<_>>());
    assert_eq!(run("gfx942", 63, "i32", product).unwrap_err().kind(), FaultKind::UndefinedBehaviour);
}
