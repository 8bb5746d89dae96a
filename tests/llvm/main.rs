//! The tests of graphics again, with LLVM 22 as the judge.
//!
//! For each shader, `llvm-mc` must make our object from our assembly, and `llc` must ask the same of the driver.
//! The test then runs `llc`'s code, which shows that the emulator and the expected values are not ours alone.

#[path = "../graphics/conventions.rs"]
mod conventions;
#[path = "../graphics/descriptors.rs"]
mod descriptors;
#[path = "../graphics/harness.rs"]
mod harness;
#[path = "../graphics/helper_lanes.rs"]
mod helper_lanes;
#[path = "../graphics/interpolation.rs"]
mod interpolation;
mod settings;
#[path = "../graphics/strict_modes.rs"]
mod strict_modes;

use std::io::Write;
use std::process::{Command, Stdio};

use comber::{Emit, Level};
use harness::Setup;
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian, elf};

fn tool(name: &str, setup: Setup, input: &[u8]) -> Vec<u8> {
    let mut child = Command::new(name)
        .arg(format!("-{}triple={}", if name == "llc-22" { "m" } else { "" }, setup.triple))
        .args([&format!("-mcpu={}", setup.chip), &format!("-mattr=+wavefrontsize{}", setup.wave), "-filetype=obj"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("LLVM 22 is installed");
    // It reads all of its input before it writes, so the pipes cannot block each other.
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{name} failed for {setup:?}");
    output.stdout
}

/// Empty if there is none.
fn section<'a>(object: &'a [u8], name: &str) -> &'a [u8] {
    let sections = elf::FileHeader64::parse(object).unwrap().sections(LittleEndian, object).unwrap();
    sections
        .section_by_name(LittleEndian, name.as_bytes())
        .map_or(&[], |(_, it)| it.data(LittleEndian, object).unwrap())
}

fn objects(source: &str, setup: Setup) -> Vec<Vec<u8>> {
    let [ours, assembly] =
        [Emit::CodeObject, Emit::Assembly].map(|emit| setup.compile(source, Level::O2, emit).unwrap());
    let (assembled, theirs) = (tool("llvm-mc-22", setup, &assembly), tool("llc-22", setup, source.as_bytes()));
    for name in [".text", ".AMDGPU.config"] {
        assert!(section(&ours, name) == section(&assembled, name), "{name} differs for {setup:?}");
    }
    assert_eq!(settings::of(&ours), settings::of(&assembled), "{setup:?}");
    assert_eq!(settings::without_sizes(&ours), settings::without_sizes(&theirs), "{setup:?}");
    vec![theirs, assembled]
}
