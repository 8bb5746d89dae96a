//! A module's sections, symbols and fix-ups before any address is chosen.

use comber_core::{Error, Global, GlobalId, Result};
use object::elf;
use rmp::encode::ByteBuf;

use super::data::DeviceVariable;
use super::document::Node;
use super::elf::{Section, Symbol, reloc};
use super::program::{self, CODE_END, NO_OPERATION};
use super::{CompiledFunction, Program, descriptor};
use crate::finish::{self, AddressHalf};

const NOTE_OWNER: &[u8] = b"AMDGPU\0";
const NT_AMDGPU_METADATA: u32 = 32;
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
    symbol_of_global: Vec<u32>,
}

impl<'a> Image<'a> {
    pub fn new(program: &Program<'a>, variables: &[DeviceVariable<'_>], metadata: &Node<'_>) -> Result<Self> {
        let globals = program.plan.globals;
        let mut image = Self {
            contents: Default::default(),
            symbols: Vec::with_capacity(2 * program.functions.len() + variables.len()),
            fixups: Vec::new(),
            symbol_of_global: vec![NO_SYMBOL; globals.symbols.len()],
        };
        image.add_note(metadata);
        image.add_code(program);
        for variable in variables {
            let offset = image.append(variable.section, variable.bytes, variable.size, variable.align);
            image.add_symbol(
                variable.id,
                &globals[variable.id],
                elf::STT_OBJECT,
                Some((variable.section, offset)),
                variable.size,
            );
        }
        for (alias, target, offset) in program.aliases() {
            image.add_alias(alias, &globals[alias], target, offset)?;
        }
        for function in &program.functions {
            for fixup in &function.fixups {
                let (user, target) = ((function.body.id, fixup.offset.into()), GlobalId(fixup.reference.symbol));
                image.add_fixup(user, (target, &globals[target]), relocation_kind(fixup), fixup.reference.addend);
            }
        }
        for variable in variables {
            for address in variable.relocations {
                let target = (address.target, &globals[address.target]);
                image.add_fixup((variable.id, address.offset), target, reloc::ABS64, address.addend);
            }
        }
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

    fn add_note(&mut self, metadata: &Node<'_>) {
        const TYPICAL_BYTES: usize = 2048;
        let mut description = ByteBuf::with_capacity(TYPICAL_BYTES);
        metadata.encode(&mut description);
        let description = description.as_slice();
        let header = [NOTE_OWNER.len() as u32, description.len() as u32, NT_AMDGPU_METADATA].map(u32::to_le_bytes);
        for part in [header.as_flattened(), NOTE_OWNER, description] {
            self.append(Section::Note, part, part.len().next_multiple_of(NOTE_ALIGN) as u64, NOTE_ALIGN as u64);
        }
    }

    fn add_code(&mut self, program: &Program<'a>) {
        let (line, padding) = program.end_padding();
        let most_bytes = program.functions.iter().map(|function| function.code.len() + function.align() as usize);
        self.contents[Section::Text as usize].bytes.reserve(most_bytes.sum::<usize>() + (line + padding) as usize);
        for function in &program.functions {
            self.fill_code(NO_OPERATION, function.align(), 0);
            self.add_function(function);
        }
        if !program.functions.is_empty() {
            self.fill_code(CODE_END, line, padding);
        }
    }

    /// Repeats an instruction up to an alignment, and then for `extra` more bytes.
    fn fill_code(&mut self, word: u32, align: u64, extra: u64) {
        let text = &mut self.contents[Section::Text as usize];
        let end = text.size.next_multiple_of(align) + extra;
        (text.size..end).step_by(size_of::<u32>()).for_each(|_| text.bytes.extend(word.to_le_bytes()));
        (text.size, text.align) = (end, text.align.max(align));
    }

    fn add_function(&mut self, function: &CompiledFunction<'a>) {
        let (id, size) = (function.body.id, function.code.len() as u64);
        let offset = self.append(Section::Text, &function.code, size, function.align());
        let code =
            self.add_symbol(id, &function.context.globals[id], elf::STT_FUNC, Some((Section::Text, offset)), size);
        if !function.context.is_kernel {
            return;
        }
        let size = descriptor::SIZE as u64;
        let offset = self.append(Section::Rodata, &descriptor::encode(function), size, size);
        let place = Some((Section::Rodata, offset));
        let descriptor =
            Symbol { suffix: descriptor::SUFFIX, kind: elf::STT_OBJECT, place, size, ..self.symbols[code as usize] };
        self.symbols.push(descriptor);
        // The distance from the descriptor is fixed at link time, so no other object may replace the code.
        if descriptor.visibility == elf::STV_DEFAULT {
            self.symbols[code as usize].visibility = elf::STV_PROTECTED;
        }
        let (offset, addend) = (offset + descriptor::ENTRY_OFFSET, descriptor::ENTRY_OFFSET as i64);
        self.fixups.push(Fixup { section: Section::Rodata, offset, symbol: code, kind: reloc::REL64, addend });
    }

    fn add_symbol(
        &mut self,
        id: GlobalId,
        global: &'a Global,
        kind: u8,
        place: Option<(Section, u64)>,
        size: u64,
    ) -> u32 {
        let (binding, visibility) = (program::binding(global), program::visibility(global));
        self.symbol_of_global[id.index()] = self.symbols.len() as u32;
        self.symbols.push(Symbol { id, name: &global.name, suffix: "", kind, binding, visibility, place, size });
        self.symbol_of_global[id.index()]
    }

    fn add_alias(&mut self, id: GlobalId, alias: &'a Global, target: GlobalId, offset: i64) -> Result<()> {
        let Some(&Symbol { kind, place: Some((section, start)), size, .. }) = self.symbol(target) else {
            let message = format!("the alias '{}' names nothing that this module puts in device memory", alias.name);
            return Err(Error::new(alias.position, message));
        };
        let place = Some((section, start.wrapping_add_signed(offset)));
        self.add_symbol(id, alias, kind, place, size.saturating_sub(offset.unsigned_abs()));
        Ok(())
    }

    fn symbol(&self, id: GlobalId) -> Option<&Symbol<'a>> {
        self.symbols.get(self.symbol_of_global[id.index()] as usize)
    }

    /// `user` is a defined global and an offset in it. A target with no symbol yet is defined elsewhere.
    fn add_fixup(&mut self, user: (GlobalId, u64), (target, global): (GlobalId, &'a Global), kind: u32, addend: i64) {
        let (section, start) = self.symbol(user.0).and_then(|symbol| symbol.place).expect("the user is defined");
        let symbol = match self.symbol_of_global[target.index()] {
            NO_SYMBOL => self.add_symbol(target, global, elf::STT_NOTYPE, None, 0),
            known => known,
        };
        self.fixups.push(Fixup { section, offset: start + user.1, symbol, kind, addend });
    }
}

fn relocation_kind(fixup: &finish::Fixup) -> u32 {
    match (fixup.reference.through_got, fixup.half) {
        (false, AddressHalf::Low) => reloc::REL32_LO,
        (false, AddressHalf::High) => reloc::REL32_HI,
        (true, AddressHalf::Low) => reloc::GOTPCREL32_LO,
        (true, AddressHalf::High) => reloc::GOTPCREL32_HI,
    }
}
