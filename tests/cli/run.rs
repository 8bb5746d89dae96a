//! `comber run`: the forms of its arguments, what it writes, and its exit statuses.

use crate::sandbox::{KERNEL, Sandbox};

const SAXPY: &str = "examples/saxpy.ll";

#[test]
fn typed_buffers_are_read_and_printed_in_their_type() {
    let sandbox = Sandbox::new();
    for (spec, printed) in [
        ("i32[3]", "7 0 0"),
        ("i8[]:1,1,1,1,-128,0xff", "7 0 0 0 -128 -1"),
        ("u16[5]:65535,2", "7 0 65535 2 65535"),
        ("u64[]:0,18446744073709551615", "7 18446744073709551615"),
        ("f32[]:0,1.5,-0,1e30,inf", "1e-44 1.5 -0 1e30 inf"),
        ("bf16[]:0,0,100,0x3f80", "6.42848e-40 0 100 1"),
    ] {
        assert_eq!(sandbox.ok(&format!("run k.ll --grid 1 --arg {spec}")), format!("arg 0: {printed}\n"));
    }
}

#[test]
fn a_file_named_twice_is_one_buffer_and_is_written_back() {
    let sandbox = Sandbox::with(SAXPY);
    std::fs::write(sandbox.path("x"), [1f32, 2.0].map(f32::to_le_bytes).concat()).unwrap();
    let printed = sandbox.ok("run k.ll --grid 2 --arg hex:00000040 --arg buf:x --arg buf:./x --arg i32:2");
    assert_eq!(printed, "");
    assert_eq!(sandbox.read("x"), [3f32, 6.0].map(f32::to_le_bytes).concat());
}

#[test]
fn statistics_are_summed_over_waves() {
    let sandbox = Sandbox::new();
    let figures = |grid: u32| {
        let json = sandbox.pipe(&format!("run - --grid {grid} --arg buf:out --stats -"), KERNEL).text();
        let statistics: serde_json::Value = serde_json::from_str(&json).unwrap();
        ["instructions", "cycles"].map(|key| statistics[key].as_u64().unwrap())
    };
    sandbox.write("out", "....");
    let one_wave = figures(32);
    assert!(0 < one_wave[0] && one_wave[0] < one_wave[1]);
    assert_eq!(figures(96), one_wave.map(|figure| 3 * figure));
}

#[test]
fn a_fault_exits_with_1_and_writes_nothing() {
    let sandbox = Sandbox::with(SAXPY);
    sandbox.write("y", "....");
    let launch = "run k.ll --grid 2 --block 1 --arg f32:2 --arg f32[]:1,1 --arg buf:y --arg i32:2 --stats stats";
    sandbox.fails(launch, 1, "outside the buffer of argument 2");
    sandbox.fails(&format!("{launch} --instruction-limit 2"), 1, "--instruction-limit");
    assert_eq!((sandbox.read("y"), sandbox.path("stats").exists()), (b"....".to_vec(), false));
}

#[test]
fn a_launch_that_does_not_fit_exits_with_2() {
    let sandbox = Sandbox::new();
    sandbox.fails("run k.ll --grid 1", 2, "takes 1 arguments, not 0");
    sandbox.fails("run k.ll --grid 1 --arg i32:1", 2, "argument 0");
    sandbox.fails("run k.ll --grid 0 --arg null", 2, "at least 1");
    sandbox.fails("run k.ll --grid 1 --kernel eight --arg null", 2, "seven");
    sandbox.write("two.ll", &(KERNEL.replace("seven", "other") + KERNEL));
    sandbox.fails("run two.ll --grid 1 --arg null", 2, "--kernel");
}

#[test]
fn a_malformed_argument_exits_with_2() {
    let sandbox = Sandbox::new();
    for spec in
        ["i8:128", "u8:-1", "f32:x", "f33:1", "f32[]", "f32[1]:1,2", "f32[99999999999]", "hex:123", "lds:x", "5"]
    {
        sandbox.fails(&format!("run k.ll --grid 1 --arg {spec}"), 2, spec);
    }
    sandbox.fails("run k.ll --grid 1,1,1,1", 2, "one to three");
}
