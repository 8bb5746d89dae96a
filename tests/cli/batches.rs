//! `comber compile --out-dir`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::sandbox::{COMBER, KERNEL, Sandbox};

const LEDGER: &str = ".comber-ledger";

/// The lines of JSON, by input.
fn results(stdout: &[u8]) -> Vec<Value> {
    let mut lines: Vec<Value> = stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    lines.sort_by_key(|line| line["input"].to_string());
    lines
}

/// What became of each input's first output.
#[track_caller]
fn statuses(sandbox: &Sandbox, words: &str) -> Vec<Value> {
    results(sandbox.ok(words).as_bytes()).iter().map(|line| line["outputs"][0]["status"].clone()).collect()
}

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
    assert_eq!(sandbox.list("out"), [LEDGER, "a.hsaco", "b.hsaco", "deep", "k.hsaco"]);
    assert_eq!(sandbox.ok("run out/deep/c.hsaco --grid 1 --arg i32[1]"), "arg 0: 3\n");
    assert_eq!(sandbox.run("compile k.ll --mcpu gfx1030 -o -").stdout, sandbox.read("out/k.hsaco"));
}

#[test]
fn shards_divide_the_batch() {
    let sandbox = with_folder();
    sandbox.ok("compile in --mcpu gfx1030 --emit asm --shard 0/2 --out-dir first");
    sandbox.ok("compile in --mcpu gfx1030 --emit asm --shard 1/2 --out-dir second");
    assert_eq!([sandbox.list("first"), sandbox.list("second")], [vec![LEDGER, "a.s", "deep"], vec![LEDGER, "b.s"]]);
    sandbox.fails("compile in --mcpu gfx1030 --shard 2/2 --out-dir third", 2, "K must be");
}

#[test]
fn one_bad_input_does_not_stop_the_rest() {
    let sandbox = with_folder();
    sandbox.write("in/a.ll", "define nonsense");
    let outcome = sandbox.run("compile in --mcpu gfx1030 -j 2 --out-dir out --stats stats.json");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("a.ll:1:") && outcome.stderr.ends_with("1 of 3 inputs failed\n"), "{outcome:?}");
    assert_eq!(sandbox.list("out"), [LEDGER, "b.hsaco", "deep"]);
    let lines = results(&outcome.stdout);
    assert_eq!(Vec::from_iter(lines.iter().map(|line| line["ok"].clone())), [false, true, true]);
    assert!(lines[0]["outputs"][0]["error"].as_str().unwrap().starts_with("in/a.ll:1:"), "{lines:?}");
    assert_eq!(lines[2]["outputs"][0]["path"], "out/deep/c.hsaco");
    assert_eq!(lines[2]["outputs"][0]["kernels"][0]["name"], "seven");
    let statistics: Value = serde_json::from_slice(&sandbox.read("stats.json")).unwrap();
    assert_eq!(statistics["kernels"].as_array().unwrap().len(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_listed_fails_alone_and_a_device_is_no_input() {
    let sandbox = with_folder();
    std::os::unix::fs::symlink("/dev/null", sandbox.path("in/device.ll")).unwrap();
    // Permissions do not stop root, but a path that is too long does.
    let half = vec!["x".repeat(250); 9].join("/");
    sandbox.write(&format!("in/{half}/notes.txt"), "");
    sandbox.write(&format!("rest/{half}/notes.txt"), "");
    std::fs::rename(sandbox.path("rest"), sandbox.path(&format!("in/{half}/rest"))).unwrap();
    let outcome = sandbox.run("compile in --mcpu gfx1030 --out-dir out");
    assert!(
        outcome.stderr.contains("cannot read in/x") && outcome.stderr.ends_with("1 of 4 inputs failed\n"),
        "{outcome:?}"
    );
    assert_eq!(sandbox.list("out"), [LEDGER, "a.hsaco", "b.hsaco", "deep"]);
}

#[test]
fn no_output_replaces_another_or_an_input() {
    let sandbox = with_folder();
    sandbox.write("other/a.ll", KERNEL);
    sandbox.fails("compile in other --mcpu gfx1030 --out-dir out", 2, "would both become");
    sandbox.fails("compile in --mcpu gfx1030 --emit ir --out-dir in", 2, "would overwrite the input");
}

#[test]
fn a_list_on_standard_input_keeps_its_paths_inside_the_folder() {
    let sandbox = with_folder();
    let outcome =
        sandbox.pipe("compile - --mcpu gfx1030 --out-dir out", "./in/a.ll\r\n\nin/../k.ll\0absent.ll\nin/deep/c.ll");
    assert!(outcome.stderr.contains("cannot read absent.ll") && outcome.stderr.ends_with("1 of 4 inputs failed\n"));
    assert_eq!(sandbox.list("out/in"), ["a.hsaco", "deep", "k.hsaco"]);
    assert_eq!(sandbox.ok("run out/in/deep/c.hsaco --grid 1 --arg i32[1]"), "arg 0: 3\n");
}

#[test]
fn each_chip_gets_a_folder_with_the_bytes_that_it_would_get_alone() {
    let sandbox = with_folder();
    sandbox.write("in/b.ll", "define nonsense");
    let outcome = sandbox.run("compile in --mcpu gfx1100,gfx1010 --mcpu gfx1030 --mcpu gfx1100 --out-dir out");
    assert_eq!(outcome.stderr.matches("error: in/b.ll").count(), 1, "{outcome:?}");
    assert_eq!(results(&outcome.stdout)[0]["outputs"].as_array().unwrap().len(), 3);
    for chip in ["gfx1010", "gfx1030", "gfx1100"] {
        let alone = sandbox.run(&format!("compile in/a.ll --mcpu {chip} -o -")).stdout;
        assert_eq!(sandbox.read(&format!("out/{chip}/a.hsaco")), alone);
    }
    sandbox.fails("compile k.ll --mcpu gfx1030,gfx1100 -o k.hsaco", 2, "-o takes one chip");
}

#[test]
fn only_what_is_out_of_date_is_compiled_again() {
    let sandbox = with_folder();
    let words = "compile in --mcpu gfx1030 --out-dir out";
    assert_eq!(statuses(&sandbox, words), ["compiled"; 3]);
    sandbox.write("in/a.ll", &KERNEL.replace('7', "9"));
    sandbox.write("out/deep/c.hsaco", "damaged");
    assert_eq!(statuses(&sandbox, &format!("{words} -j 1")), ["compiled", "unchanged", "compiled"]);
    assert_eq!(sandbox.ok("run out/a.hsaco --grid 1 --arg i32[1]"), "arg 0: 9\n");
    assert_eq!(statuses(&sandbox, &format!("{words} --wave 64")), ["compiled"; 3]);

    sandbox.write(&format!("out/{LEDGER}"), "comber ledger, format 2");
    assert_eq!(statuses(&sandbox, &format!("{words} --wave 64")), ["compiled"; 3]);
    assert_eq!(sandbox.read(&format!("out/{LEDGER}")), b"comber ledger, format 2");
}

#[test]
fn a_killed_run_leaves_whole_files_and_the_next_does_the_rest() {
    // Their lines are more than a pipe holds, so the run cannot end before it is killed.
    const INPUTS: usize = 60;
    let (sandbox, source) = (Sandbox::new(), KERNEL.replace("seven", &"long".repeat(1000)));
    (0..INPUTS).for_each(|index| sandbox.write(&format!("in/{index}.ll"), &source));
    let words = "compile in --mcpu gfx1030 -j 2 --out-dir out";
    let mut child = Command::new(COMBER)
        .args(words.split(' '))
        .current_dir(sandbox.path(""))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.by_ref().take(5).count(), 5);
    child.kill().unwrap();
    child.wait().unwrap();

    let (whole, written) =
        (sandbox.run("compile in/0.ll --mcpu gfx1030 -o -").stdout, sandbox.list("out").split_off(1));
    assert!((5..INPUTS).contains(&written.len()), "{written:?}");
    assert!(written.iter().all(|name| name.ends_with(".hsaco") && sandbox.read(&format!("out/{name}")) == whole));
    let kept = statuses(&sandbox, words).iter().filter(|status| **status == "unchanged").count();
    assert!(kept == written.len(), "{kept} of {written:?}");
    assert_eq!(sandbox.list("out").len(), 1 + INPUTS);
}

#[test]
fn the_cache_is_keyed_by_content_and_options_and_survives_damage() {
    let sandbox = with_folder();
    let words = |flags: &str| format!("compile in --cache cache {flags}");
    sandbox.ok("compile in/b.ll --mcpu gfx1030 --cache cache -o b.hsaco");
    let folder = format!("cache/{}", sandbox.list("cache")[0]);
    let entry = format!("{folder}/{}", sandbox.list(&folder)[0]);
    assert!(sandbox.read(&entry).starts_with(b"comber cache, format 1\n"));
    assert_eq!(statuses(&sandbox, &words("--mcpu gfx1030 --out-dir one")), ["compiled", "cached", "compiled"]);
    assert_eq!(sandbox.read("one/b.hsaco"), sandbox.read("b.hsaco"));
    assert_eq!(statuses(&sandbox, &words("--mcpu gfx1100 --out-dir two")), ["compiled"; 3]);

    let mut damaged = sandbox.read(&entry);
    *damaged.last_mut().unwrap() ^= 1;
    std::fs::write(sandbox.path(&entry), damaged).unwrap();
    assert_eq!(statuses(&sandbox, &words("--mcpu gfx1030 --out-dir three")), ["cached", "compiled", "cached"]);
    let statistics = |flags| sandbox.ok(&format!("compile in/b.ll --mcpu gfx1030 -o b.hsaco --stats - {flags}"));
    assert_eq!(statistics("--cache cache"), statistics(""));
}

#[test]
fn a_cache_that_cannot_be_written_gets_one_warning_and_fails_nothing() {
    let sandbox = with_folder();
    // Files stand where folders belong, as permissions would not stop root.
    (0..=u8::MAX).for_each(|prefix| sandbox.write(&format!("blocked/{prefix:02x}"), ""));
    let expected = sandbox.run("compile in/b.ll --mcpu gfx1030 -o -").stdout;
    for (words, output) in [
        ("in/b.ll --cache blocked -o one.hsaco", "one.hsaco"),
        ("in/b.ll --cache k.ll/cache -o two.hsaco", "two.hsaco"),
        ("in -j 2 --cache blocked --out-dir three", "three/b.hsaco"),
        ("in -j 2 --cache k.ll/cache --out-dir four", "four/b.hsaco"),
    ] {
        let outcome = sandbox.run(&format!("compile {words} --mcpu gfx1030"));
        let warnings = outcome.stderr.matches("warning: a result is not cached: cannot ").count();
        assert_eq!((outcome.status, warnings), (0, 1), "{words}: {outcome:?}");
        assert_eq!(sandbox.read(output), expected, "{words}");
    }
}

#[test]
fn an_input_beyond_a_limit_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.fails(
        "compile k.ll --mcpu gfx1030 --time-limit 0 -o out",
        1,
        "k.ll: compiling takes longer than the limit",
    );
    sandbox.fails(
        "compile k.ll --mcpu gfx1030 --memory-limit 0 -o out",
        1,
        "k.ll: compiling needs more than the limit",
    );
    sandbox.ok("compile k.ll --mcpu gfx1030 --time-limit 60 --memory-limit 1 -o out");
}
