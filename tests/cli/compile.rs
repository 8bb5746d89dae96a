//! `comber compile` on one module: streams, files, statuses and reports.

use std::fmt::Write;

use crate::sandbox::{KERNEL, Sandbox};

#[test]
fn a_dash_means_the_standard_streams() {
    let sandbox = Sandbox::new();
    sandbox.ok("compile k.ll --mcpu gfx1100 -o k.hsaco");
    assert_eq!(sandbox.pipe("compile - --mcpu gfx1100 -o -", KERNEL).stdout, sandbox.read("k.hsaco"));
    assert_eq!(sandbox.ok("run k.hsaco --grid 1 --arg i32[1]"), "arg 0: 7\n");
}

#[test]
fn an_error_shows_its_place_and_leaves_the_old_output() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", &KERNEL.replace("store", "stow"));
    sandbox.write("out", "old");
    let outcome = sandbox.run("compile k.ll --mcpu gfx1030 -o out");
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.starts_with("error: k.ll:2:3: "), "{}", outcome.stderr);
    assert!(outcome.stderr.contains("\n2 |   stow i32 7, ptr addrspace(1) %out\n  |   ^"), "{}", outcome.stderr);
    assert_eq!((sandbox.read("out"), sandbox.list("")), (b"old".to_vec(), vec!["k.ll".into(), "out".into()]));
}

#[test]
fn an_old_output_is_replaced_and_nothing_else_is_left() {
    let sandbox = Sandbox::new();
    sandbox.write("out", "old");
    sandbox.ok("compile k.ll --mcpu gfx1030 -o out");
    assert_eq!(sandbox.ok("run out --grid 1 --arg i32[1]"), "arg 0: 7\n");
    assert_eq!(sandbox.list(""), ["k.ll", "out"]);
}

#[test]
fn a_wrong_call_exits_with_two() {
    let sandbox = Sandbox::new();
    for (words, message) in [
        ("k.ll -o out", "no chip is named"),
        ("k.ll --mcpu gfx42 -o out", "'gfx42' is not supported; the nearest name is 'gfx942'"),
        ("k.ll --mcpu gfx1030:xnack+ -o out", "gfx1030 has no setting 'xnack+'"),
        ("k.ll --mcpu gfx1030 --wave 16 -o out", "32 or 64"),
        ("k.ll --mcpu gfx1030 --code-object-version 4 -o out", "5 or 6"),
        ("k.ll --mcpu gfx1030 -Os -o out", "-Os is not supported"),
        ("k.ll --mcpu gfx1030 --unsafe-math -o out", "--link <LIB>"),
        ("k.ll k.ll --mcpu gfx1030 -o out", "--out-dir"),
        ("k.ll --mcpu gfx1030 -o ./k.ll", "would overwrite the input"),
        ("k.ll --mcpu gfx1030", "--output"),
    ] {
        sandbox.fails(&format!("compile {words}"), 2, message);
    }
    assert_eq!(sandbox.list(""), ["k.ll"]);
}

#[test]
fn files_that_cannot_be_used_are_named() {
    let sandbox = Sandbox::new();
    sandbox.fails("compile absent.ll --mcpu gfx1030 -o out", 1, "cannot read absent.ll");
    sandbox.fails("compile k.ll --mcpu gfx1030 -o absent/out", 1, "cannot write absent/out");
}

#[cfg(unix)]
#[test]
fn devices_and_links_are_written_through_not_replaced() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("real", sandbox.path("link")).unwrap();
    sandbox.ok("compile k.ll --mcpu gfx1030 -o link");
    assert!(sandbox.path("link").is_symlink());
    assert_eq!(sandbox.run("compile k.ll --mcpu gfx1030 -o /dev/stdout").stdout, sandbox.read("real"));
    sandbox.ok("compile k.ll --mcpu gfx1030 -o /dev/null");
    assert!(!std::path::Path::new("/dev/null").is_file());
}

#[cfg(unix)]
#[test]
fn no_source_is_overwritten_under_another_name_or_flag() {
    let sandbox = Sandbox::new();
    sandbox.write("library.ll", "");
    std::os::unix::fs::symlink("k.ll", sandbox.path("link")).unwrap();
    for words in ["k.ll -o link", "link -o k.ll", "k.ll -o out --stats k.ll", "k.ll --link library.ll -o library.ll"] {
        sandbox.fails(&format!("compile {words} --mcpu gfx1030"), 2, "would overwrite the input");
    }
    assert_eq!(sandbox.read("k.ll"), KERNEL.as_bytes());
}

#[test]
fn options_override_the_inputs_attributes() {
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", &KERNEL.replace(" {", r#" "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" {"#));
    assert!(sandbox.ok("compile k.ll --emit asm -o -").contains("--gfx1100"));
    assert!(sandbox.ok("compile k.ll --emit asm --mcpu gfx1010 -o -").contains("--gfx1010"));
    for (flags, lanes) in [("", 64), ("--wave 32", 32), ("--mattr -wavefrontsize64,+wavefrontsize32", 32)] {
        assert_eq!(sandbox.figure(flags, "wave_size"), [lanes], "{flags}");
    }
}

#[test]
fn emitted_ir_is_optimised_and_still_runs() {
    let sandbox = Sandbox::with("examples/collatz.ll");
    sandbox.ok("compile k.ll --mcpu gfx1030 --emit ir -o out.ll");
    assert!(!String::from_utf8(sandbox.read("out.ll")).unwrap().contains("alloca"));
    assert_eq!(sandbox.ok("run out.ll --grid 3 --arg i32[3]"), "arg 0: 0 1 7\n");
}

#[test]
fn times_and_remarks_go_to_standard_error() {
    let outcome = Sandbox::with("examples/matmul.ll").run("compile k.ll --mcpu gfx1030 --time-passes --remarks -o out");
    for wanted in ["%  read\n", "%  legalize\n", "100.0%  total\n", "remark: k.ll:"] {
        assert!(outcome.stderr.contains(wanted), "{wanted}: {}", outcome.stderr);
    }
    assert_eq!(outcome.text(), "");
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let mut source = String::new();
    for kernel in 0..8 {
        writeln!(source, "define amdgpu_kernel void @k{kernel}(ptr addrspace(1) %out, i32 %v0) {{").unwrap();
        for step in 0..300 + 20 * kernel {
            let operation = ["xor", "mul", "add"][step % 3];
            writeln!(source, "  %v{} = {operation} i32 %v{step}, %v{}", step + 1, step / 2).unwrap();
        }
        writeln!(source, "  store i32 %v{}, ptr addrspace(1) %out\n  ret void\n}}", 300 + 20 * kernel).unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("k.ll", &source);
    let outputs = [1, 2, 7].map(|threads| {
        sandbox.ok(&format!("compile k.ll --mcpu gfx1100 -j {threads} -o out"));
        sandbox.read("out")
    });
    assert!(outputs[0] == outputs[1] && outputs[0] == outputs[2]);
}

#[test]
fn a_report_never_overwrites_an_input_or_the_output() {
    let sandbox = Sandbox::new();
    let files = [("k.ll", KERNEL), ("folder/k.ll", KERNEL), ("library.ll", "; empty"), ("buffer", "data")];
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    for words in [
        "run k.ll --grid 1 --arg i32[1] --stats ./k.ll",
        "run k.ll --grid 1 --arg i32[1] --link library.ll --stats library.ll",
        "run k.ll --grid 1 --arg buf:buffer --stats buffer",
        "compile folder --mcpu gfx1030 --out-dir out --stats folder/k.ll",
        "generate --artifact buffer -o buffer",
    ] {
        sandbox.fails(words, 2, "would overwrite the input");
    }
    sandbox.fails("compile k.ll --mcpu gfx1030 -o k.o --stats ./k.o", 2, "would overwrite the output");
    files.iter().for_each(|(name, text)| assert_eq!(sandbox.read(name), text.as_bytes(), "{name}"));
}
