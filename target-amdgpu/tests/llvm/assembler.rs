//! LLVM's assembler turns our text into our bytes, and we read its text back.

use crate::listings::{finished, text};
use crate::samples::{plain, samples, targets};
use comber_target_amdgpu::finish::{self, AddressHalf};
use comber_target_amdgpu::isa::{self, Encoding, MachineInst, Op, OpFlags};
use comber_target_amdgpu::target::{CHIPS, Features, Target};
use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Output, Stdio};

pub fn llvm_mc(target: &Target, flags: &[&str], source: &str) -> Output {
    run("llvm-mc-22", target, flags, source)
}

fn run(tool: &str, target: &Target, flags: &[&str], source: &str) -> Output {
    let mut child = Command::new(tool)
        .arg(if tool == "llvm-mc-22" { "-triple=amdgcn-amd-amdhsa" } else { "-mtriple=amdgcn-amd-amdhsa" })
        .arg(format!("-mcpu={}", target.chip.name))
        .arg(format!("-mattr=+wavefrontsize{}", target.wave.lanes()))
        .args(flags)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("LLVM 22 is installed");
    // It reads all of its input before it writes, so the pipes cannot block each other.
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// For each sample, its text; then LLVM's own text and bytes for that, or its error.
fn assembled(samples: &[Vec<MachineInst>], target: &Target, flags: &[&str]) -> Vec<(String, Verdict)> {
    let mut source = String::new();
    for sample in samples {
        sample.iter().for_each(|inst| isa::print(inst, target, &mut source));
        source.push('\n');
    }
    let output = llvm_mc(target, &[&["-show-encoding"], flags].concat(), &source);
    let (listing, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let mut accepted = listing.lines().filter_map(|line| {
        let (text, bytes) = line.strip_suffix(']')?.split_once("; encoding: [")?;
        let bytes = bytes.split(',').map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap()).collect();
        Some((text.trim().to_owned(), bytes))
    });
    let rejected: HashMap<usize, &str> = errors
        .lines()
        .filter_map(|line| {
            Some((line.strip_prefix("<stdin>:")?.split(':').next()?.parse().ok()?, line.split_once("error: ")?.1))
        })
        .collect();
    let mut verdict = |line: usize| match rejected.get(&line) {
        Some(&error) => Err(error.to_owned()),
        None => accepted.next().ok_or_else(|| "no output".to_owned()),
    };
    source.lines().zip(1..).map(|(text, line)| (text.to_owned(), verdict(line))).collect()
}

type Verdict = Result<(String, Vec<u8>), String>;

/// Where LLVM makes other bytes of our text, or we make another instruction of its text.
fn disagreements(samples: Vec<Vec<MachineInst>>, target: &Target) -> String {
    /// Names for numbers that `parse` takes only in part, and text that does not tell all the bits.
    const SYMBOLIC: [&str; 7] = ["hwreg(", "sendmsg(", "swizzle(", "format:[", "depctr_", "/* invalid", "v_nop"];
    let (named, ordinary): (Vec<_>, _) = samples.into_iter().partition(|sample| sample[0].needs_named_halves(target));
    let mut report = String::new();
    for (samples, flags) in [(ordinary, &[][..]), (named, &["-mattr=+real-true16"])] {
        for (sample, (text, verdict)) in samples.iter().zip(assembled(&samples, target, flags)) {
            let mut ours = Vec::new();
            isa::encode(sample, target, &mut ours);
            let problem = match verdict {
                Err(error) => error,
                Ok((_, theirs)) if theirs != ours => format!("{theirs:02x?} (ours: {ours:02x?})"),
                Ok((theirs, _)) if theirs == text || SYMBOLIC.iter().any(|name| theirs.contains(name)) => continue,
                // We write a number where it has bits outside the counters.
                Ok(_) if text.starts_with("s_waitcnt 0x") => continue,
                Ok((theirs, _)) => match isa::parse_lines(&theirs, target) {
                    Ok(parsed) if parsed == *sample => continue,
                    parsed => format!("`{theirs}` parses differently: {:?}", parsed.err()),
                },
            };
            report += &format!("{} {:?}: {text} => {problem}\n", target.chip.name, target.wave);
        }
    }
    report
}

#[test]
fn every_form_of_every_row_agrees_both_ways() {
    let report: String = targets().map(|target| disagreements(samples(&target), &target)).collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn each_chip_has_exactly_the_rows_of_its_column_that_llvm_gives_it() {
    let mut report = String::new();
    for chip in CHIPS {
        let target = Target { chip, wave: chip.wave_sizes()[0], cu_mode: false };
        let column = Op::ALL.iter().filter(|op| op.opcode(chip.generation).is_some());
        let sample = |&op: &Op| vec![plain(op, MachineInst::general(op, &[], &[]).encoding, &target)];
        let (present, absent): (Vec<_>, _) = column.map(sample).partition(|sample| sample[0].op.exists_on(chip));
        report += &disagreements(present, &target);
        for (text, _) in assembled(&absent, &target, &[]).into_iter().filter(|row| row.1.is_ok()) {
            report += &format!("{} also has {text}\n", chip.name);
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

#[test]
fn matrix_products_take_as_many_passes_as_in_llvms_model() {
    /// What its latencies have beyond the passes.
    const OPERAND_CYCLES: u32 = 4;
    for target in targets().filter(|target| target.has(Features::ACCUMULATION_REGISTERS)) {
        let is_product = |op: &&Op| op.exists_on(target.chip) && op.info().flags.contains(OpFlags::MFMA);
        let (rows, mut source): (Vec<_>, _) = (Op::ALL.iter().filter(is_product).collect(), String::new());
        for &&op in &rows {
            isa::print(&plain(op, Encoding::Native, &target), &target, &mut source);
            source.push('\n');
        }
        let output = run("llvm-mca-22", &target, &["-all-views=0", "-instruction-info", "-iterations=1"], &source);
        let table = String::from_utf8(output.stdout).unwrap();
        let latencies = table.lines().filter(|line| line.contains("mfma")).map(|line| line.split_whitespace().nth(1));
        let theirs: Vec<_> =
            rows.iter().zip(latencies).map(|(op, cell)| (op, cell.unwrap().parse().unwrap())).collect();
        let ours: Vec<_> = rows.iter().map(|op| (op, op.matrix_passes(target.chip) + OPERAND_CYCLES)).collect();
        assert_eq!(ours, theirs, "{}", target.chip.name);
    }
}
