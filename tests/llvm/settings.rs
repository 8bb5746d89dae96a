//! What an object asks of its driver.

use std::collections::BTreeMap;

use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian as LE, elf};
use rmpv::Value;

use crate::harness::{PAL, Setup, TRIPLES, setups};

const METADATA_NOTE: u32 = 32;
/// Each stage's `RSRC1`, whose lowest ten bits count registers.
const FIRST_REGISTERS: [u64; 7] = [0x2d4a, 0x2d0a, 0x2cca, 0x2c8a, 0x2c4a, 0x2c0a, 0x2e12];
/// The counts of spills, and the two sizes of scratch.
const SIZE_REGISTERS: [u64; 4] = [1, 2, 0xa1ba, 0x2e18];
const SIZE_KEYS: [&str; 5] =
    [".sgpr_count", ".vgpr_count", ".scratch_memory_size", ".stack_frame_size_in_bytes", ".backend_stack_size"];

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Register(u64),
    Path(String),
}

type Settings = BTreeMap<Key, String>;

fn add(path: String, node: &Value, settings: &mut Settings) {
    match node {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| add(format!("{path}[{index}]"), item, settings))
        }
        Value::Map(entries) => entries.iter().for_each(|(key, value)| match key.as_u64() {
            Some(register) => drop(settings.insert(Key::Register(register), value.to_string())),
            None => add(format!("{path}{}", key.as_str().unwrap()), value, settings),
        }),
        _ => drop(settings.insert(Key::Path(path), node.to_string())),
    }
}

/// Leaves out what depends on how the code was compiled.
pub fn without_sizes(object: &[u8]) -> Settings {
    let mut settings = of(object);
    for (key, value) in &mut settings {
        match key {
            Key::Register(it) if SIZE_REGISTERS.contains(it) => *value = (value != "0").to_string(),
            Key::Register(it) if FIRST_REGISTERS.contains(it) => {
                *value = (value.parse::<u64>().unwrap() >> 10).to_string()
            }
            Key::Path(path) if SIZE_KEYS.iter().any(|key| path.ends_with(key)) => value.clear(),
            _ => {}
        }
    }
    settings
}

pub fn of(object: &[u8]) -> Settings {
    let (header, mut settings) = (elf::FileHeader64::<LE>::parse(object).unwrap(), Settings::new());
    let ident = header.e_ident();
    settings
        .insert(Key::Path("header".into()), format!("{:x?}", (ident.os_abi, ident.abi_version, header.e_flags(LE))));
    for section in header.sections(LE, object).unwrap().iter() {
        for note in section.notes(LE, object).unwrap().into_iter().flatten().map(Result::unwrap) {
            if note.n_type(LE) == METADATA_NOTE {
                add(String::new(), &rmpv::decode::read_value(&mut note.desc()).unwrap(), &mut settings);
            }
        }
    }
    for pair in crate::section(object, ".AMDGPU.config").as_chunks::<8>().0 {
        let (register, value) = (u64::from_le_bytes(*pair) % (1 << 32) / 4, u64::from_le_bytes(*pair) >> 32);
        settings.insert(Key::Register(register), value.to_string());
    }
    settings
}

/// Has LDS, and modes other than the usual.
fn shader(stage: &str) -> String {
    format!(
        r#"@shared = internal addrspace(3) global [700 x float] poison
        define amdgpu_{stage} void @main(i32 inreg %table, i32 inreg %index, <2 x float> %unused, float %x) "denormal-fp-math-f32"="preserve-sign" {{
          %at = getelementptr float, ptr addrspace(3) @shared, i32 %index
          store volatile float %x, ptr addrspace(3) %at
          ret void
        }}"#
    )
}

#[test]
fn every_stage_has_llvms_settings() {
    for setup in setups().step_by(2).flat_map(|setup| TRIPLES.map(|triple| Setup { triple, ..setup })) {
        for stage in ["ls", "hs", "es", "gs", "vs", "ps", "cs"] {
            crate::objects(&shader(stage), setup);
        }
    }
}

#[test]
fn the_third_version_of_pal_has_llvms_named_settings() {
    let metadata = r#"!amdgpu.pal.metadata.msgpack = !{!0}
        !0 = !{!"\82\B0amdpal.pipelines\91\81\A4.api\A6Vulkan\AEamdpal.version\92\03\00"}"#;
    for setup in setups() {
        for stage in ["gs", "ps", "cs"] {
            crate::objects(&format!("{}\n{metadata}", shader(stage)), Setup { triple: PAL, ..setup });
        }
    }
}
