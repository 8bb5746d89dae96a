//! The wait and hazard checkers accept LLVM's code, and notice when its waits are taken out.
//!
//! `COMBER_CODE_OBJECTS` may name a folder with more of LLVM's code objects to check.

use std::path::{Path, PathBuf};
use std::process::Command;

use comber_target_amdgpu::check::check_code;
use comber_target_amdgpu::isa::{self, MachineInst, Op};
use comber_target_amdgpu::target::{CHIPS, Chip, Target, WaveSize};
use object::read::elf::{ElfFile64, FileHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SymbolKind};

/// The byte and the bit of a kernel descriptor that select wave32.
const WAVE32_FLAG: (usize, u8) = (57, 1 << 2);

const SAMPLED_CHIPS: [&str; 10] =
    ["gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1200"];

struct Function {
    name: String,
    code: Vec<u8>,
    target: Target,
    is_kernel: bool,
}

/// Empty if the object has no kernel to tell the wave size.
fn functions(bytes: &[u8]) -> Vec<Function> {
    let file = ElfFile64::<LittleEndian>::parse(bytes).unwrap();
    let machine = file.elf_header().e_flags(LittleEndian) as u8;
    let chip = CHIPS.iter().find(|chip| chip.elf_machine == machine).unwrap();
    let contents = |name: &str| {
        let symbol = file.symbol_by_name(name)?;
        file.section_by_index(symbol.section_index()?).ok()?.data_range(symbol.address(), symbol.size()).ok()?
    };
    let descriptor = |name: &str| contents(&format!("{name}.kd"));
    let defined = file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.is_definition());
    let names: Vec<_> = defined.map(|symbol| symbol.name().unwrap()).collect();
    let Some(flags) = names.iter().find_map(|name| Some(descriptor(name)?[WAVE32_FLAG.0])) else { return Vec::new() };
    let wave = if flags & WAVE32_FLAG.1 != 0 { WaveSize::Wave32 } else { WaveSize::Wave64 };
    let function = |name: &str| Function {
        name: format!("{} {wave:?} {name}", chip.name),
        code: contents(name).unwrap().to_vec(),
        target: Target { chip, wave, cu_mode: false },
        is_kernel: descriptor(name).is_some(),
    };
    names.into_iter().map(function).collect()
}

fn with_wave_sizes(chip: &str) -> impl Iterator<Item = (&str, u32)> {
    Chip::by_name(chip).unwrap().wave_sizes().iter().map(move |wave| (chip, wave.lanes()))
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

fn llc(source: &Path, chip: &str, lanes: u32) -> Vec<u8> {
    let output = Command::new("llc-22")
        .args(["-mtriple=amdgcn-amd-amdhsa", "-filetype=obj", "-o", "-"])
        .args([format!("-mcpu={chip}"), format!("-mattr=+wavefrontsize{lanes}")])
        .arg(source)
        .output()
        .expect("llc-22 is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn without_waits(Function { code, target, .. }: &Function) -> Vec<u8> {
    let mut changed = Vec::new();
    while changed.len() < code.len() {
        let rest = &code[changed.len()..];
        match isa::decode(rest, target).unwrap() {
            wait if wait.inst.op == Op::s_waitcnt || wait.inst.op.name().starts_with("s_wait_") => {
                isa::encode(&[MachineInst::new(Op::s_nop, &[], &[])], target, &mut changed)
            }
            other => changed.extend_from_slice(&rest[..other.size]),
        }
    }
    changed
}

#[test]
fn llvms_code_passes_until_its_waits_are_removed() {
    let (mut report, mut count) = (String::new(), 0);
    let mut check = |path: &Path, function: &Function| {
        count += 1;
        if let Err(error) = check_code(&function.code, &function.target, function.is_kernel) {
            report += &format!("{} {}: {error}\n", path.display(), function.name);
        }
    };
    for source in files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples"), "ll") {
        for (chip, lanes) in SAMPLED_CHIPS.into_iter().flat_map(with_wave_sizes) {
            for function in functions(&llc(&source, chip, lanes)) {
                check(&source, &function);
                let outcome = check_code(&without_waits(&function), &function.target, function.is_kernel);
                assert!(outcome.is_err(), "{} passes without waits", function.name);
            }
        }
    }
    for path in std::env::var_os("COMBER_CODE_OBJECTS").into_iter().flat_map(|folder| files(folder.as_ref(), "hsaco")) {
        functions(&std::fs::read(&path).unwrap()).iter().for_each(|function| check(&path, function));
    }
    println!("checked {count} functions");
    assert!(count > 0 && report.is_empty(), "{report}");
}
