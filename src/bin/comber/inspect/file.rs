//! Finds the kernels and functions of a code object from any compiler, linked or not.

use object::LittleEndian;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};
use serde_json::Value;

type Header = FileHeader64<LittleEndian>;

const MACHINE_MASK: u32 = 0xff;
const NT_AMDGPU_METADATA: u32 = 32;
const MAX_NESTING: usize = 32;

pub struct CodeFile<'a> {
    /// `EF_AMDGPU_MACH`.
    pub machine: u32,
    /// The chip and its settings, if the metadata names them.
    pub target_id: Option<String>,
    /// The entries of `amdhsa.kernels`, without the dots that start their keys.
    pub kernels: Vec<Value>,
    /// By address.
    pub functions: Vec<Function<'a>>,
}

pub struct Function<'a> {
    pub name: String,
    pub address: u64,
    pub code: &'a [u8],
}

impl<'a> CodeFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let header = Header::parse(bytes).ok().filter(|header| header.e_machine(LittleEndian) == elf::EM_AMDGPU);
        let header = header.ok_or("this is no code object for an AMD GPU")?;
        let sections = header.sections(LittleEndian, bytes).map_err(malformed)?;
        let mut file = Self {
            machine: header.e_flags(LittleEndian) & MACHINE_MASK,
            target_id: None,
            kernels: Vec::new(),
            functions: functions(&sections, bytes)?,
        };
        for section in sections.iter() {
            let Some(mut notes) = section.notes(LittleEndian, bytes).map_err(malformed)? else { continue };
            while let Some(note) = notes.next().map_err(malformed)? {
                if note.name() == b"AMDGPU" && note.n_type(LittleEndian) == NT_AMDGPU_METADATA {
                    file.add_metadata(note.desc())?;
                }
            }
        }
        Ok(file)
    }

    fn add_metadata(&mut self, mut note: &[u8]) -> Result<(), String> {
        let root = to_json(&rmpv::decode::read_value_ref_with_max_depth(&mut note, MAX_NESTING).map_err(malformed)?);
        let target_id = root["amdhsa.target"].as_str().and_then(|target| target.split_once("--"));
        self.target_id = target_id.map(|(_, id)| id.to_owned());
        self.kernels
            .extend(root["amdhsa.kernels"].as_array().into_iter().flatten().filter(|it| it.is_object()).cloned());
        Ok(())
    }
}

/// A stripped file has only the symbols that the loader needs.
fn functions<'a>(sections: &SectionTable<'a, Header>, bytes: &'a [u8]) -> Result<Vec<Function<'a>>, String> {
    let mut symbols = sections.symbols(LittleEndian, bytes, elf::SHT_SYMTAB).map_err(malformed)?;
    if symbols.is_empty() {
        symbols = sections.symbols(LittleEndian, bytes, elf::SHT_DYNSYM).map_err(malformed)?;
    }
    let mut functions = Vec::new();
    for (index, symbol) in symbols.enumerate().filter(|(_, symbol)| symbol.st_type() == elf::STT_FUNC) {
        let Some(home) = symbols.symbol_section(LittleEndian, symbol, index).map_err(malformed)? else { continue };
        let (section, address) = (sections.section(home).map_err(malformed)?, symbol.st_value(LittleEndian));
        let data = section.data(LittleEndian, bytes).map_err(malformed)?;
        let start = address.wrapping_sub(section.sh_addr(LittleEndian)) as usize;
        let code = data.get(start..).and_then(|rest| rest.get(..symbol.st_size(LittleEndian) as usize));
        let name = String::from_utf8_lossy(symbols.symbol_name(LittleEndian, symbol).map_err(malformed)?).into_owned();
        functions.push(Function {
            name,
            address,
            code: code.ok_or_else(|| malformed("a function lies outside its section"))?,
        });
    }
    functions.sort_by_key(|function| function.address);
    Ok(functions)
}

/// Recurses no deeper than [`MAX_NESTING`].
fn to_json(value: &rmpv::ValueRef<'_>) -> Value {
    use rmpv::ValueRef::{Array, Boolean, Integer, Map, String};
    match value {
        Boolean(flag) => (*flag).into(),
        Integer(number) => number.as_u64().into(),
        String(text) => text.as_str().into(),
        Array(items) => items.iter().map(to_json).collect(),
        Map(entries) => {
            let entry = |(key, value): &(_, _)| {
                Some((to_json(key).as_str()?.trim_start_matches('.').to_owned(), to_json(value)))
            };
            entries.iter().filter_map(entry).collect()
        }
        _ => Value::Null,
    }
}

fn malformed(reason: impl std::fmt::Display) -> String {
    format!("malformed code object: {reason}")
}
