//! LLVM's assembler turns our text into our bytes.

use crate::samples::{samples, targets};
use comber_target_amdgpu::isa;
use comber_target_amdgpu::target::Target;
use std::io::Write;
use std::process::{Command, Output, Stdio};

pub fn llvm_mc(target: &Target, flags: &[&str], source: &str) -> Output {
    let mut child = Command::new("llvm-mc-22")
        .arg("-triple=amdgcn-amd-amdhsa")
        .arg(format!("-mcpu={}", target.chip.name))
        .arg(format!("-mattr=+wavefrontsize{}", target.wave.lanes()))
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("llvm-mc-22 is installed");
    // It reads all of its input before it writes, so the pipes cannot block each other.
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn every_row_assembles_to_our_bytes() {
    let mut report = String::new();
    for target in targets() {
        let (mut source, mut expected) = (String::new(), Vec::new());
        for sample in samples(&target) {
            sample.iter().for_each(|inst| isa::print(inst, &target, &mut source));
            source.push('\n');
            let mut bytes = Vec::new();
            isa::encode(&sample, &target, &mut bytes);
            expected.push(bytes.iter().map(|byte| format!("{byte:#04x}")).collect::<Vec<_>>().join(","));
        }
        let output = llvm_mc(&target, &["-show-encoding"], &source);
        let (listing, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        let mut encodings = listing.lines().filter_map(|line| line.split_once("; encoding: [")?.1.strip_suffix(']'));
        let rejected: std::collections::HashMap<usize, &str> = errors
            .lines()
            .filter_map(|line| {
                Some((line.strip_prefix("<stdin>:")?.split(':').next()?.parse().ok()?, line.split_once("error: ")?.1))
            })
            .collect();
        for (index, (text, ours)) in source.lines().zip(&expected).enumerate() {
            let theirs = rejected.get(&(index + 1)).copied().or_else(|| encodings.next()).unwrap_or("nothing");
            if theirs != ours {
                report += &format!("{} {:?}: {text} => {theirs} (ours: {ours})\n", target.chip.name, target.wave);
            }
        }
    }
    assert!(report.is_empty(), "{report}");
}
