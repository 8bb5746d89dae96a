//! The kernels in `examples/` compute what they say, on every chip, wave size and level.

use crate::kernels::check;
use crate::sandbox::Sandbox;

#[test]
fn saxpy_leaves_elements_beyond_n_alone() {
    let launch = "--grid 4 --block 2 --arg f32:2 --arg f32[]:1,2,3,4 --arg f32[]:10,20,30,40 --arg i32:3";
    check("examples/saxpy.ll", launch, "arg 2: 12 24 36 40");
}

#[test]
fn collatz_counts_each_lanes_own_steps() {
    check("examples/collatz.ll", "--grid 9 --arg i32[9]", "arg 0: 0 1 7 2 5 8 16 3 19");
}

#[test]
fn sum_adds_across_waves_and_work_groups() {
    check("examples/sum.ll", "--grid 192 --block 64 --arg i32[192]:1,2,3 --arg i32[]:1000", "arg 1: 1384");
}

#[test]
fn matmul_matches_a_plain_product() {
    const N: usize = 16;
    let (a, b) = (|index: usize| index % 5, |index: usize| index % 7);
    let element = |index: usize| (0..N).map(|k| a(index / N * N + k) * b(k * N + index % N)).sum::<usize>().to_string();
    let expected: Vec<_> = (0..N * N).map(element).collect();
    let launch =
        "--grid 16,16 --block 8,8 --arg f32[256]:0,1,2,3,4 --arg f32[256]:0,1,2,3,4,5,6 --arg f32[256] --arg i32:16";
    check("examples/matmul.ll", launch, &format!("arg 2: {}", expected.join(" ")));
}

#[test]
fn blur_takes_its_group_size_and_radius_from_the_command() {
    let sandbox = Sandbox::with("examples/blur.spv");
    let launch = "--grid 64 --arg f32[]:0,0,0,15,0,0 --arg f32[6] --arg hex:06/u8:0,0,0";
    let printed = sandbox.ok(&format!("run k.ll --spec 0=32 --spec RADIUS=0x2 {launch}"));
    assert_eq!(printed.lines().last(), Some("arg 1: 0 3 3 3 3 3"));
    let statistics = sandbox.ok("compile k.ll --mcpu gfx1030 --spec 0=32 -o k.hsaco --stats -");
    let statistics: serde_json::Value = serde_json::from_str(&statistics).unwrap();
    let reflection = &statistics["kernels"][0]["reflection"];
    assert_eq!(reflection["workgroup_size"], serde_json::json!([32, 1, 1]));
    assert_eq!(reflection["arguments"][2]["members"][0]["name"], "count");
}

#[test]
fn run_passes_images_samplers_and_unbound_buffers() {
    let sandbox = Sandbox::with("tests/library/shaders/sources/passing.spv");
    let images = "--arg image:r32f:2d:2x1:f32[]:2,4 --arg sampler:linear:repeat --arg image:r8:1d:2:u8[2]";
    let printed = sandbox
        .ok(&format!("run k.ll --grid 1 {images} --arg addr:1/f32:0.5 --arg unbound:u8[1] --arg unbound:f32[1]"));
    assert_eq!(printed, "arg 0: 2 4\narg 2: 0 255\narg 4: 0\narg 5: 3\n");
}
