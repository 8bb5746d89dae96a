//! `comber compile --out-dir`.

use crate::sandbox::{KERNEL, Sandbox};

fn with_folder() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, number) in [("in/a.ll", "1"), ("in/b.ll", "2"), ("in/deep/c.ll", "3")] {
        sandbox.write(name, &KERNEL.replace('7', number));
    }
    sandbox.write("in/notes.txt", "not a kernel");
    sandbox
}

#[test]
fn a_folders_shape_is_kept_and_a_reused_compiler_gives_a_fresh_ones_bytes() {
    let sandbox = with_folder();
    sandbox.ok("compile in k.ll --mcpu gfx1030 -j 1 --out-dir out");
    assert_eq!(sandbox.list("out"), ["a.hsaco", "b.hsaco", "deep", "k.hsaco"]);
    assert_eq!(sandbox.ok("run out/deep/c.hsaco --grid 1 --arg i32[1]"), "arg 0: 3\n");
    assert_eq!(sandbox.run("compile k.ll --mcpu gfx1030 -o -").stdout, sandbox.read("out/k.hsaco"));
}

#[test]
fn shards_divide_the_batch() {
    let sandbox = with_folder();
    sandbox.ok("compile in --mcpu gfx1030 --emit asm --shard 0/2 --out-dir first");
    sandbox.ok("compile in --mcpu gfx1030 --emit asm --shard 1/2 --out-dir second");
    assert_eq!([sandbox.list("first"), sandbox.list("second")], [vec!["a.s", "deep"], vec!["b.s"]]);
    sandbox.fails("compile in --mcpu gfx1030 --shard 2/2 --out-dir third", 2, "K must be");
}

#[test]
fn one_bad_input_does_not_stop_the_rest() {
    let sandbox = with_folder();
    sandbox.write("in/a.ll", "define nonsense");
    let outcome = sandbox.run("compile in --mcpu gfx1030 -j 2 --out-dir out --stats stats.json");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("a.ll:1:") && outcome.stderr.ends_with("1 of 3 inputs failed\n"), "{outcome:?}");
    assert_eq!(sandbox.list("out"), ["b.hsaco", "deep"]);
    let statistics: serde_json::Value = serde_json::from_slice(&sandbox.read("stats.json")).unwrap();
    assert_eq!(statistics["kernels"].as_array().unwrap().len(), 2);
}

#[test]
fn no_output_replaces_another_or_an_input() {
    let sandbox = with_folder();
    sandbox.write("other/a.ll", KERNEL);
    sandbox.fails("compile in other --mcpu gfx1030 --out-dir out", 2, "would both become");
    sandbox.fails("compile in --mcpu gfx1030 --emit ir --out-dir in", 2, "would overwrite the input");
}
