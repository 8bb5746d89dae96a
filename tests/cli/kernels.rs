//! Builds small kernels, and compiles and runs them through the command, for tests against known values.

use crate::sandbox::{CHIPS, Sandbox};

/// A sandbox whose `k.ll` is a kernel on one buffer `%p`, with `%id` and `%own`, the address of its lane's dword.
/// What follows a line of dashes in the body goes after the kernel.
pub fn kernel(body: &str) -> Sandbox {
    let (body, rest) = body.split_once("---\n").unwrap_or((body, ""));
    let sandbox = Sandbox::new();
    let head = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %own = getelementptr i32, ptr addrspace(1) %p, i32 %id";
    sandbox.write("k.ll", &format!("{head}\n{body}\nret void\n}}\n{rest}"));
    sandbox
}

pub fn run(sandbox: &Sandbox, chip: &str, wave: u32, lanes: u32, buffer: &str) -> String {
    sandbox.ok(&format!("compile k.ll --mcpu {chip} --wave {wave} --verify -o k.hsaco"));
    let printed = sandbox.ok(&format!("run k.hsaco --grid {lanes} --block {lanes} --arg {buffer}"));
    printed.trim_start_matches("arg 0: ").trim_end().into()
}

pub fn assert_everywhere(body: &str, buffer: &str, expected: &str) {
    let sandbox = kernel(body);
    for (chip, wave) in CHIPS.into_iter().flat_map(|chip| [(chip, 32), (chip, 64)]) {
        assert_eq!(run(&sandbox, chip, wave, 4, buffer), expected, "{chip}, wave{wave}");
    }
}

/// The instructions of the kernel whose mnemonics contain one of `wanted`.
pub fn instructions(body: &str, wanted: &[&str]) -> Vec<String> {
    let assembly = kernel(body).ok("llc -mcpu=gfx1030 k.ll -o -");
    let is_wanted = |line: &&str| line.split(' ').next().is_some_and(|op| wanted.iter().any(|it| op.contains(it)));
    assembly.lines().map(str::trim).filter(is_wanted).map(String::from).collect()
}

/// `expected` is the last line that the run prints.
#[track_caller]
pub fn check(project_file: &str, launch: &str, expected: &str) {
    let sandbox = Sandbox::with(project_file);
    for chip in CHIPS {
        for flags in ["-O0", "-O2", "-O2 --wave 64", "-O1 --force-slow-paths"] {
            sandbox.ok(&format!("compile k.ll --mcpu {chip} {flags} --verify -o k.hsaco"));
            let printed = sandbox.ok(&format!("run k.hsaco {launch}"));
            assert_eq!(printed.lines().last(), Some(expected), "{chip} {flags}");
        }
    }
}
