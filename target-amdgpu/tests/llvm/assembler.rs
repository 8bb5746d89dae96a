//! LLVM's assembler turns our text into our bytes.

use crate::listings::{finished, text};
use crate::samples::{samples, targets};
use comber_target_amdgpu::finish::{self, AddressHalf};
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

#[test]
fn whole_functions_assemble_to_our_bytes_and_relocations() {
    let nops = |count| "s_nop 0\n".repeat(count);
    let source = format!(
        "top:\nload_address -20\nload_address got\ns_load_dword s0, s[4:5], 0\ns_cbranch_vccz far\ns_cbranch_execz near
        faulty_distance:\n{}near:\nv_mul_f32 v0, s0, v2\nv_mov_b32 v1, 1000\nv_add_f32 v3, v0, v1\n{}
        far:\ns_cbranch_scc0 top\ns_branch far",
        nops(0x3f),
        nops(33_000),
    );
    let directory = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (object, code) = (directory.join("function.o"), directory.join("function.text"));
    for target in targets() {
        let listing = finished(&source, &target, true);
        for force_long_branches in [false, true] {
            let output = llvm_mc(
                &target,
                &["-filetype=obj", "-o", object.to_str().unwrap()],
                &text(&listing, &target, force_long_branches),
            );
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            let copy =
                Command::new("llvm-objcopy-22").args(["-O", "binary", "-j", ".text"]).args([&object, &code]).status();
            assert!(copy.unwrap().success());
            let ours = finish::assemble(&listing, &target, force_long_branches);
            assert!(std::fs::read(&code).unwrap() == ours.bytes, "{target:?} {force_long_branches}");

            let table = Command::new("llvm-objdump-22").arg("-r").arg(&object).output().unwrap().stdout;
            let table = String::from_utf8(table).unwrap();
            let rows = table
                .lines()
                .filter(|row| row.contains("R_AMDGPU"))
                .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "));
            assert_eq!(rows.collect::<Vec<_>>(), ours.fixups.iter().map(relocation_row).collect::<Vec<_>>());
        }
    }
}

fn relocation_row(fixup: &finish::Fixup) -> String {
    let kind = if fixup.reference.through_got { "GOTPCREL32" } else { "REL32" };
    let half = if fixup.half == AddressHalf::Low { "LO" } else { "HI" };
    let (symbol, addend) = (fixup.reference.symbol, fixup.reference.addend);
    let addend =
        if addend == 0 { String::new() } else { format!("{}{:#x}", if addend < 0 { '-' } else { '+' }, addend.abs()) };
    format!("{:016x} R_AMDGPU_{kind}_{half} symbol{symbol}{addend}", fixup.offset)
}
