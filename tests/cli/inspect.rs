//! `comber inspect`, and the other ways to see what happened.

use serde_json::Value;

use crate::sandbox::{CHIPS, KERNEL, Sandbox};

fn first_kernel(sandbox: &Sandbox) -> Value {
    serde_json::from_str::<Value>(&sandbox.ok("inspect k.hsaco --json")).unwrap()["kernels"][0].clone()
}

#[test]
fn the_file_shows_what_the_compiler_reported_and_printed() {
    let sandbox = Sandbox::with("examples/matmul.ll");
    for flags in CHIPS.iter().flat_map(|chip| ["", "--wave 64 --emit obj"].map(|rest| format!("--mcpu {chip} {rest}")))
    {
        let reported = [sandbox.figure(&flags, "vgprs")[0], sandbox.figure(&flags, "occupancy")[0]];
        let kernel = first_kernel(&sandbox);
        assert_eq!(
            [&kernel["vgpr_count"], &kernel["occupancy"]["waves"]],
            [reported[0], reported[1]].map(Value::from).each_ref()
        );

        let (listing, assembly) =
            (sandbox.ok("inspect k.hsaco -d"), sandbox.ok(&format!("compile k.ll {flags} --emit asm -o -")));
        let code = listing.split_once("\nmatmul:\n").unwrap().1;
        let mut printed = assembly.lines().map(str::trim);
        for (_, instruction) in code.lines().map(|line| line.split_once(":  ").unwrap()) {
            match instruction.split_once("; to ") {
                Some((_, target)) => assert!(code.contains(&format!(" {target}:  ")), "{instruction}"),
                None => assert!(printed.any(|line| line == instruction), "{flags}: {instruction}"),
            }
        }
        assert!(code.contains("; to ") && code.ends_with("s_endpgm\n"), "{code}");
    }
}

#[test]
fn it_names_what_limits_occupancy() {
    let sandbox = Sandbox::new();
    let with_lds = "@all = addrspace(3) global [65536 x i8] poison
        define amdgpu_kernel void @k() \"amdgpu-flat-work-group-size\"=\"1,256\" {
          store volatile i8 0, ptr addrspace(3) @all
          ret void
        }";
    let with_registers = KERNEL.replace("  ret", "  call void asm sideeffect \"\", \"~{v120}\"()\n  ret");
    for (source, line) in [
        (KERNEL, "16 of 16 waves a SIMD, limited by the chip"),
        (with_lds, "4 of 16 waves a SIMD, limited by LDS"),
        (&with_registers, "8 of 16 waves a SIMD, limited by vector registers"),
    ] {
        sandbox.write("k.ll", source);
        sandbox.ok("compile k.ll --mcpu gfx1030 -o k.hsaco");
        let summary = sandbox.ok("inspect k.hsaco");
        assert!(summary.starts_with("target gfx1030\n") && summary.contains(line), "{summary}");
    }
}

#[test]
fn what_is_no_code_object_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.fails("inspect k.ll", 1, "no code object for an AMD GPU");
    sandbox.ok("compile k.ll --mcpu gfx1030 -o k.hsaco");
    sandbox.fails("inspect k.hsaco --kernel eight", 2, "no kernel named 'eight'");
    std::fs::write(sandbox.path("cut"), &sandbox.read("k.hsaco")[..200]).unwrap();
    sandbox.fails("inspect cut", 1, "malformed code object");
}

#[test]
fn passes_are_watched_on_standard_error_and_the_graph_is_an_output() {
    let sandbox = Sandbox::with("examples/collatz.ll");
    for words in ["compile k.ll --mcpu gfx1030 --print-after sroa -o out", "opt k.ll -sroa -print-after=sroa -o out"] {
        let outcome = sandbox.run(words);
        assert!(
            outcome.stderr.starts_with("; after sroa\ndefine") && outcome.stderr.contains(" = phi "),
            "{outcome:?}"
        );
    }
    sandbox.fails("compile k.ll --mcpu gfx1030 --print-after polly -o out", 2, "no pass named 'polly'");
    assert!(sandbox.ok("compile k.ll --mcpu gfx1030 --emit dot -o -").starts_with("digraph"));
}

#[cfg(unix)]
#[test]
fn bash_completes_a_flag() {
    let sandbox = Sandbox::new();
    let ask = "COMP_WORDS=(comber compile --out-d); COMP_CWORD=2; _comber comber --out-d compile; echo ${COMPREPLY[@]}";
    let script = sandbox.ok("completions bash") + ask;
    assert_eq!(sandbox.run_program("bash".as_ref(), "-s", &script).text(), "--out-dir\n");
}
