//! A module's sections, symbols and fix-ups before any address is chosen.
//!
//! Symbols are numbered as they are first mentioned, as an assembler numbers them. A linker orders the global offset
//! table by those numbers, so the object and the assembly link to the same bytes.

use comber_core::{Error, GlobalId, Globals, Result};
use object::elf;
use rmp::encode::ByteBuf;

use super::data::DeviceVariable;
use super::elf::{Section, Symbol, reloc};
use super::program::{self, NO_OPERATION};
use super::{CompiledFunction, Description, Program, descriptor};
use crate::abi::Platform;
use crate::finish::{self, AddressHalf};

/// A note's owner and type.
const METADATA_NOTE: (&[u8], u32) = (b"AMDGPU\0", 32);
const ISA_NAME_NOTE: (&[u8], u32) = (b"AMD\0", 11);
const NOTE_ALIGN: usize = 4;
const NO_SYMBOL: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// Empty in `.bss`.
    pub bytes: Vec<u8>,
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Fixup {
    pub section: Section,
    pub offset: u64,
    /// An index in [`Image::symbols`].
    pub symbol: u32,
    /// An `R_AMDGPU_*` number.
    pub kind: u32,
    pub addend: i64,
}

pub struct Image<'a> {
    /// Indexed by section; only [`Section::WITH_CONTENTS`] are used.
    contents: [Contents; Section::WITH_CONTENTS.len()],
    pub symbols: Vec<Symbol<'a>>,
    pub fixups: Vec<Fixup>,
    globals: &'a Globals,
    symbol_of_global: Vec<u32>,
}

impl<'a> Image<'a> {
    pub fn new(program: &Program<'a>, variables: &[DeviceVariable<'_>], description: &Description<'_>) -> Result<Self> {
        let globals = program.plan.globals;
        let mut image = Self {
            contents: Default::default(),
            symbols: Vec::with_capacity(2 * program.functions.len() + variables.len()),
            fixups: Vec::new(),
            globals,
            symbol_of_global: vec![NO_SYMBOL; globals.symbols.len()],
        };
        image.describe(program, description);
        image.add_code(program);
        variables.iter().for_each(|variable| image.add_variable(variable));
        program.aliases().try_for_each(|(alias, target, offset)| image.add_alias(alias, target, offset))?;
        Ok(image)
    }

    pub fn contents(&self, section: Section) -> &Contents {
        &self.contents[section as usize]
    }

    /// Whether anything, even an empty variable, was put in the section.
    pub fn has(&self, section: Section) -> bool {
        self.contents(section).align != 0
    }

    /// Adds `bytes` and then zeros up to `size`, and gives their offset.
    fn append(&mut self, section: Section, bytes: &[u8], size: u64, align: u64) -> u64 {
        let contents = &mut self.contents[section as usize];
        let offset = contents.size.next_multiple_of(align);
        (contents.size, contents.align) = (offset + size, contents.align.max(align));
        if section != Section::Bss {
            contents.bytes.resize(offset as usize, 0);
            contents.bytes.extend_from_slice(bytes);
            contents.bytes.resize(contents.size as usize, 0);
        }
        offset
    }

    fn describe(&mut self, program: &Program<'_>, description: &Description<'_>) {
        const TYPICAL_BYTES: usize = 2048;
        if program.plan.platform != Platform::Hsa {
            self.add_note(ISA_NAME_NOTE, program.target_name().as_bytes());
        }
        match description {
            Description::Metadata(metadata) => {
                let mut bytes = ByteBuf::with_capacity(TYPICAL_BYTES);
                metadata.encode(&mut bytes);
                self.add_note(METADATA_NOTE, bytes.as_slice());
            }
            Description::Registers(words) => {
                let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
                self.append(Section::Config, &bytes, bytes.len() as u64, 1);
            }
        }
    }

    fn add_note(&mut self, (owner, kind): (&[u8], u32), description: &[u8]) {
        let header = [owner.len() as u32, description.len() as u32, kind].map(u32::to_le_bytes);
        for part in [header.as_flattened(), owner, description] {
            self.append(Section::Note, part, part.len().next_multiple_of(NOTE_ALIGN) as u64, NOTE_ALIGN as u64);
        }
    }

    fn add_code(&mut self, program: &Program<'a>) {
        let padding = program.end_padding();
        let most_padding = padding.map_or(0, |padding| padding.line + padding.bytes);
        let most_bytes = program.functions.iter().map(|function| function.code.len() + function.align() as usize);
        self.contents[Section::Text as usize].bytes.reserve(most_bytes.sum::<usize>() + most_padding as usize);
        for function in &program.functions {
            self.fill_code(NO_OPERATION, function.align(), 0);
            self.add_function(function);
        }
        if let Some(padding) = padding {
            self.fill_code(padding.word, padding.line, padding.bytes);
        }
    }

    /// Repeats an instruction up to an alignment, and then for `extra` more bytes.
    fn fill_code(&mut self, word: u32, align: u64, extra: u64) {
        let text = &mut self.contents[Section::Text as usize];
        let end = text.size.next_multiple_of(align) + extra;
        (text.size..end).step_by(size_of::<u32>()).for_each(|_| text.bytes.extend(word.to_le_bytes()));
        (text.size, text.align) = (end, text.align.max(align));
    }

    fn add_function(&mut self, function: &CompiledFunction<'_>) {
        let size = function.code.len() as u64;
        let start = self.append(Section::Text, &function.code, size, function.align());
        let code = self.define(function.body.id, elf::STT_FUNC, (Section::Text, start), size);
        for fixup in &function.fixups {
            let (offset, symbol) = (start + u64::from(fixup.offset), self.mention(GlobalId(fixup.reference.symbol)));
            let (kind, addend) = (relocation_kind(fixup), fixup.reference.addend);
            self.fixups.push(Fixup { section: Section::Text, offset, symbol, kind, addend });
        }
        if function.context.is_kernel {
            self.add_descriptor(function, code);
        }
    }

    fn add_descriptor(&mut self, kernel: &CompiledFunction<'_>, code: u32) {
        let size = descriptor::SIZE as u64;
        let start = self.append(Section::Rodata, &descriptor::encode(kernel), size, size);
        let (symbol, place) = (self.symbols[code as usize], Some((Section::Rodata, start)));
        self.symbols.push(Symbol { suffix: descriptor::SUFFIX, kind: elf::STT_OBJECT, place, size, ..symbol });
        // The distance from the descriptor is fixed at link time, so no other object may replace the code.
        if symbol.visibility == elf::STV_DEFAULT {
            self.symbols[code as usize].visibility = elf::STV_PROTECTED;
        }
        let (offset, addend) = (start + descriptor::ENTRY_OFFSET, descriptor::ENTRY_OFFSET as i64);
        self.fixups.push(Fixup { section: Section::Rodata, offset, symbol: code, kind: reloc::REL64, addend });
    }

    fn add_variable(&mut self, variable: &DeviceVariable<'_>) {
        let section = variable.section;
        let start = self.append(section, variable.bytes, variable.size, variable.align);
        self.define(variable.id, elf::STT_OBJECT, (section, start), variable.size);
        for address in variable.relocations {
            let (offset, symbol) = (start + address.offset, self.mention(address.target));
            self.fixups.push(Fixup { section, offset, symbol, kind: reloc::ABS64, addend: address.addend });
        }
    }

    fn add_alias(&mut self, id: GlobalId, target: GlobalId, offset: i64) -> Result<()> {
        let target = self.mention(target);
        let Symbol { kind, place: Some((section, start)), size, .. } = self.symbols[target as usize] else {
            let alias = &self.globals[id];
            let message = format!("the alias '{}' names nothing that this module puts in device memory", alias.name);
            return Err(Error::new(alias.position, message));
        };
        self.define(id, kind, (section, start.wrapping_add_signed(offset)), size.saturating_sub(offset.unsigned_abs()));
        Ok(())
    }

    /// The index of the global's symbol, which is undefined until [`Self::define`] says otherwise.
    fn mention(&mut self, id: GlobalId) -> u32 {
        if self.symbol_of_global[id.index()] == NO_SYMBOL {
            let global = &self.globals[id];
            let (binding, visibility) = (program::binding(global), program::visibility(global));
            self.symbol_of_global[id.index()] = self.symbols.len() as u32;
            let (name, kind) = (&global.name, elf::STT_NOTYPE);
            self.symbols.push(Symbol { id, name, suffix: "", kind, binding, visibility, place: None, size: 0 });
        }
        self.symbol_of_global[id.index()]
    }

    fn define(&mut self, id: GlobalId, kind: u8, place: (Section, u64), size: u64) -> u32 {
        let index = self.mention(id);
        let symbol = &mut self.symbols[index as usize];
        (symbol.kind, symbol.place, symbol.size) = (kind, Some(place), size);
        index
    }
}

fn relocation_kind(fixup: &finish::Fixup) -> u32 {
    match (fixup.reference.through_got, fixup.half) {
        (_, AddressHalf::Absolute) => reloc::ABS32_LO,
        (false, AddressHalf::Low) => reloc::REL32_LO,
        (false, AddressHalf::High) => reloc::REL32_HI,
        (true, AddressHalf::Low) => reloc::GOTPCREL32_LO,
        (true, AddressHalf::High) => reloc::GOTPCREL32_HI,
    }
}
