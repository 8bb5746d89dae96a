//! `comber opt` and `comber llc`, called as their namesakes are.

use crate::sandbox::{COMBER, KERNEL, Sandbox};

#[test]
fn flags_take_one_dash_or_two_and_either_form_of_value() {
    let sandbox = Sandbox::new();
    let expected = sandbox.pipe("llc -mtriple=amdgcn -mcpu=gfx1010 -O1", KERNEL).text();
    assert!(expected.contains("--gfx1010") && expected.contains("\ts_endpgm\n"), "{expected}");
    assert_eq!(sandbox.ok("llc --mtriple amdgcn-unknown-amdhsa -mcpu gfx1010 --O1 k.ll -o=-"), expected);
}

#[test]
fn llc_writes_beside_its_input_for_gfx1030() {
    let sandbox = Sandbox::new();
    for file_type in ["asm", "obj", "null"] {
        assert_eq!(sandbox.ok(&format!("llc -filetype={file_type} k.ll")), "");
    }
    assert_eq!(sandbox.list(""), ["k.ll", "k.o", "k.s"]);
    assert!(String::from_utf8(sandbox.read("k.s")).unwrap().contains("--gfx1030"));
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.fails("llc -global-isel k.ll", 2, "-global-isel");
    sandbox.fails("llc -mtriple=nvptx64-nvidia-cuda k.ll", 2, "nvptx64");
    sandbox.fails("llc -filetype=elf k.ll", 2, "-filetype=elf");
    sandbox.fails("llc k.ll -mcpu", 2, "-mcpu needs a value");
    sandbox.fails("opt -passes=polly k.ll", 2, "'polly'");
    sandbox.fails("opt -polly k.ll", 2, "-polly");
}

#[test]
fn opt_runs_only_the_passes_named_in_either_spelling() {
    let sandbox = Sandbox::with("examples/collatz.ll");
    let promoted = sandbox.ok("opt -S -passes=sroa k.ll");
    assert!(!promoted.contains("alloca") && promoted.contains("call i32 @next"), "{promoted}");
    assert_eq!(sandbox.ok("opt -sroa k.ll"), promoted);
    assert!(sandbox.ok("opt k.ll").contains("alloca"));
    assert!(!sandbox.ok("opt -O2 k.ll").contains("@next"));
    assert_eq!(sandbox.pipe("run - --grid 3 --arg i32[3]", &promoted).text(), "arg 0: 0 1 7\n");
}

#[test]
fn costs_are_printed_under_both_spellings() {
    let sandbox = Sandbox::new();
    let modern = sandbox.run("opt -passes=print<cost-model> -disable-output k.ll");
    assert!(modern.stderr.contains("Found an estimated cost of 10 for instruction:   ret void\n"), "{modern:?}");
    assert_eq!(sandbox.ok("opt -cost-model -analyze k.ll"), modern.stderr);
    assert_eq!(modern.text(), "");
    assert!(
        sandbox.ok("opt -cost-model -analyze -cost-kind=code-size k.ll").contains("cost of 1 for instruction:   ret")
    );
}

#[cfg(unix)]
#[test]
fn links_named_opt_and_llc_are_those_tools() {
    let sandbox = Sandbox::new();
    for (link, tool) in [("opt", "opt"), ("llc", "llc"), ("llc-22", "llc")] {
        std::os::unix::fs::symlink(COMBER, sandbox.path(link)).unwrap();
        assert_eq!(
            sandbox.run_program(&sandbox.path(link), "-O2", KERNEL).text(),
            sandbox.ok(&format!("{tool} -O2 k.ll -o -"))
        );
        assert!(sandbox.ok(&format!("{tool} --help")).contains(&format!("Usage: comber {tool}")));
    }
}
