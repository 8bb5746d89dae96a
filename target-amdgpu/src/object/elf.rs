//! The parts of an ELF file that linked and relocatable objects share.
//!
//! A writer first places every section, which needs only its size, and then fills each in where it lies.

use comber_core::GlobalId;
use object::elf::{self, FileHeader64, ProgramHeader64, Rela64, SectionHeader64, Sym64};
use object::{I64, LittleEndian as LE, Pod, U16, U32, U64, bytes_of, bytes_of_slice};

use crate::abi::{ModulePlan, Platform, TargetId};
use crate::target::Features;

/// The `R_AMDGPU_*` relocation types.
pub mod reloc {
    pub const ABS32_LO: u32 = 1;
    pub const ABS64: u32 = 3;
    pub const REL64: u32 = 5;
    pub const GOTPCREL32_LO: u32 = 8;
    pub const GOTPCREL32_HI: u32 = 9;
    pub const REL32_LO: u32 = 10;
    pub const REL32_HI: u32 = 11;
    pub const RELATIVE64: u32 = 13;
}

const ELFOSABI_AMDGPU_HSA: u8 = 64;
const ELFOSABI_AMDGPU_PAL: u8 = 65;
const ELFOSABI_AMDGPU_MESA3D: u8 = 66;
/// Where the header's flags have `xnack` and `sramecc`, two bits each, and the version of a generic target.
const XNACK_SHIFT: u32 = 8;
const SRAMECC_SHIFT: u32 = 10;
const GENERIC_VERSION_1: u32 = 1 << 24;

pub const HEADER_BYTES: u64 = size_of::<FileHeader64<LE>>() as u64;
pub const SYMBOL_BYTES: u64 = size_of::<Sym64<LE>>() as u64;
pub const RELOCATION_BYTES: u64 = size_of::<Rela64<LE>>() as u64;
pub const SHORT_RELOCATION_BYTES: u64 = size_of::<elf::Rel64<LE>>() as u64;
pub const DYNAMIC_ENTRY_BYTES: u64 = size_of::<elf::Dyn64<LE>>() as u64;
pub const WORD_BYTES: u64 = 8;

const ALLOCATED: u32 = elf::SHF_ALLOC;
const WRITABLE: u32 = elf::SHF_ALLOC | elf::SHF_WRITE;

macro_rules! sections {
    ($($variant:ident $name:literal $kind:ident $flags:expr, $entry_bytes:expr, $link:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Section {
            $($variant,)*
        }

        impl Section {
            const COUNT: usize = [$($name,)*].len();

            /// The name, type, flags, entry size and linked section.
            const fn header(self) -> (&'static str, u32, u32, u64, Option<Self>) {
                use Section::*;
                match self {
                    $($variant => ($name, elf::$kind, $flags, $entry_bytes, $link),)*
                }
            }
        }
    };
}

sections! {
    Note ".note" SHT_NOTE ALLOCATED, 0, None;
    Rodata ".rodata" SHT_PROGBITS ALLOCATED, 0, None;
    Text ".text" SHT_PROGBITS ALLOCATED | elf::SHF_EXECINSTR, 0, None;
    DataRelRo ".data.rel.ro" SHT_PROGBITS WRITABLE, 0, None;
    Data ".data" SHT_PROGBITS WRITABLE, 0, None;
    Bss ".bss" SHT_NOBITS WRITABLE, 0, None;
    Config ".AMDGPU.config" SHT_PROGBITS 0, 0, None;
    DynSym ".dynsym" SHT_DYNSYM ALLOCATED, SYMBOL_BYTES, Some(DynStr);
    GnuHash ".gnu.hash" SHT_GNU_HASH ALLOCATED, 0, Some(DynSym);
    Hash ".hash" SHT_HASH ALLOCATED, 4, Some(DynSym);
    DynStr ".dynstr" SHT_STRTAB ALLOCATED, 0, None;
    RelaDyn ".rela.dyn" SHT_RELA ALLOCATED, RELOCATION_BYTES, Some(DynSym);
    Dynamic ".dynamic" SHT_DYNAMIC WRITABLE, DYNAMIC_ENTRY_BYTES, Some(DynStr);
    Got ".got" SHT_PROGBITS WRITABLE, 0, None;
    RelroPadding ".relro_padding" SHT_NOBITS WRITABLE, 0, None;
    RelaRodata ".rela.rodata" SHT_RELA elf::SHF_INFO_LINK, RELOCATION_BYTES, Some(SymTab);
    RelaText ".rela.text" SHT_RELA elf::SHF_INFO_LINK, RELOCATION_BYTES, Some(SymTab);
    RelaDataRelRo ".rela.data.rel.ro" SHT_RELA elf::SHF_INFO_LINK, RELOCATION_BYTES, Some(SymTab);
    RelaData ".rela.data" SHT_RELA elf::SHF_INFO_LINK, RELOCATION_BYTES, Some(SymTab);
    RelRodata ".rel.rodata" SHT_REL elf::SHF_INFO_LINK, SHORT_RELOCATION_BYTES, Some(SymTab);
    RelText ".rel.text" SHT_REL elf::SHF_INFO_LINK, SHORT_RELOCATION_BYTES, Some(SymTab);
    RelDataRelRo ".rel.data.rel.ro" SHT_REL elf::SHF_INFO_LINK, SHORT_RELOCATION_BYTES, Some(SymTab);
    RelData ".rel.data" SHT_REL elf::SHF_INFO_LINK, SHORT_RELOCATION_BYTES, Some(SymTab);
    GnuStack ".note.GNU-stack" SHT_PROGBITS 0, 0, None;
    SymTab ".symtab" SHT_SYMTAB 0, SYMBOL_BYTES, Some(StrTab);
    StrTab ".strtab" SHT_STRTAB 0, 0, None;
    ShStrTab ".shstrtab" SHT_STRTAB 0, 0, None;
}

impl Section {
    /// The sections that hold the module itself.
    pub const WITH_CONTENTS: [Self; 7] =
        [Self::Note, Self::Rodata, Self::Text, Self::DataRelRo, Self::Data, Self::Bss, Self::Config];

    pub const fn name(self) -> &'static str {
        self.header().0
    }

    pub const fn is_in_file(self) -> bool {
        self.header().1 != elf::SHT_NOBITS
    }

    pub const fn is_writable(self) -> bool {
        self.header().2 & elf::SHF_WRITE != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Symbol<'a> {
    pub id: GlobalId,
    pub name: &'a str,
    /// The end of the name.
    pub suffix: &'static str,
    pub kind: u8,
    pub binding: u8,
    pub visibility: u8,
    /// `None` if it is defined elsewhere.
    pub place: Option<(Section, u64)>,
    pub size: u64,
}

impl Symbol<'_> {
    pub fn name_bytes(&self) -> impl Iterator<Item = u8> {
        self.name.bytes().chain(self.suffix.bytes())
    }
}

/// The sizes of a symbol table and of its strings, each with its leading null entry.
pub fn symbol_table_bytes(symbols: &[Symbol<'_>]) -> (u64, u64) {
    let strings: usize = symbols.iter().map(|symbol| symbol.name.len() + symbol.suffix.len() + 1).sum();
    ((symbols.len() as u64 + 1) * SYMBOL_BYTES, strings as u64 + 1)
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// In the section table; zero for a section that the file does not have.
    pub index: u16,
    pub offset: u64,
    pub address: u64,
    pub size: u64,
    pub align: u64,
    /// The header's `sh_info`.
    pub info: u32,
}

pub struct ElfFile {
    places: [Place; Section::COUNT],
    order: Vec<Section>,
    /// Where the next section may start.
    pub end: u64,
    bytes: Vec<u8>,
}

impl ElfFile {
    pub fn new(segment_count: usize) -> Self {
        let end = HEADER_BYTES + (segment_count * size_of::<ProgramHeader64<LE>>()) as u64;
        Self {
            places: [Place::default(); Section::COUNT],
            order: Vec::with_capacity(Section::COUNT),
            end,
            bytes: Vec::new(),
        }
    }

    /// Puts a section after those placed so far.
    pub fn place(&mut self, section: Section, size: u64, align: u64) -> &mut Place {
        let offset = self.end.next_multiple_of(align);
        self.end = if section.is_in_file() { offset + size } else { self.end };
        self.order.push(section);
        self.places[section as usize] =
            Place { index: self.order.len() as u16, offset, size, align, ..Place::default() };
        &mut self.places[section as usize]
    }

    /// Ends the layout with the tables that nothing loads, and makes room for the whole file. Locals come first.
    pub fn place_tables(&mut self, symbols: &[Symbol<'_>]) {
        let (table_bytes, string_bytes) = symbol_table_bytes(symbols);
        let locals = symbols.partition_point(|symbol| symbol.binding == elf::STB_LOCAL);
        self.place(Section::SymTab, table_bytes, WORD_BYTES).info = locals as u32 + 1;
        self.place(Section::StrTab, string_bytes, 1);
        let name_bytes: usize =
            self.order.iter().chain([&Section::ShStrTab]).map(|section| section.name().len() + 1).sum();
        self.place(Section::ShStrTab, name_bytes as u64 + 1, 1);
        self.end = self.end.next_multiple_of(WORD_BYTES);
        self.bytes = vec![0; self.end as usize + (self.order.len() + 1) * size_of::<SectionHeader64<LE>>()];
        self.write_symbols(Section::SymTab, Section::StrTab, symbols);
    }

    pub fn address_of(&self, symbol: &Symbol<'_>) -> u64 {
        symbol.place.map_or(0, |(section, offset)| self[section].address.wrapping_add(offset))
    }

    pub fn write(&mut self, section: Section, offset: u64, bytes: &[u8]) {
        if !bytes.is_empty() {
            let start = (self[section].offset + offset) as usize;
            self.bytes[start..][..bytes.len()].copy_from_slice(bytes);
        }
    }

    pub fn write_entry<T: Pod>(&mut self, section: Section, index: usize, entry: &T) {
        self.write(section, (index * size_of::<T>()) as u64, bytes_of(entry));
    }

    pub fn write_symbols(&mut self, table: Section, strings: Section, symbols: &[Symbol<'_>]) {
        let mut name_offset = 1;
        for (index, symbol) in symbols.iter().enumerate() {
            let entry = Sym64 {
                st_name: U32::new(LE, name_offset as u32),
                st_info: symbol.binding << 4 | symbol.kind,
                st_other: symbol.visibility,
                st_shndx: U16::new(LE, symbol.place.map_or(elf::SHN_UNDEF, |(section, _)| self[section].index)),
                st_value: U64::new(LE, self.address_of(symbol)),
                st_size: U64::new(LE, symbol.size),
            };
            self.write_entry(table, index + 1, &entry);
            for part in [symbol.name, symbol.suffix, "\0"] {
                self.write(strings, name_offset, part.as_bytes());
                name_offset += part.len() as u64;
            }
        }
    }

    pub fn finish(mut self, plan: &ModulePlan<'_>, segments: &[ProgramHeader64<LE>]) -> Vec<u8> {
        let mut name_offset = 1;
        for index in 0..self.order.len() {
            let section = self.order[index];
            let header = self.section_header(section, name_offset);
            self.bytes[self.end as usize + (index + 1) * size_of_val(&header)..][..size_of_val(&header)]
                .copy_from_slice(bytes_of(&header));
            self.write(Section::ShStrTab, name_offset.into(), section.name().as_bytes());
            name_offset += section.name().len() as u32 + 1;
        }
        let header = self.file_header(plan, segments.len());
        self.bytes[..HEADER_BYTES as usize].copy_from_slice(bytes_of(&header));
        self.bytes[HEADER_BYTES as usize..][..size_of_val(segments)].copy_from_slice(bytes_of_slice(segments));
        self.bytes
    }

    fn section_header(&self, section: Section, name_offset: u32) -> SectionHeader64<LE> {
        let ((_, kind, flags, entry_bytes, link), place) = (section.header(), self[section]);
        SectionHeader64 {
            sh_name: U32::new(LE, name_offset),
            sh_type: U32::new(LE, kind),
            sh_flags: U64::new(LE, flags.into()),
            sh_addr: U64::new(LE, place.address),
            sh_offset: U64::new(LE, place.offset),
            sh_size: U64::new(LE, place.size),
            sh_link: U32::new(LE, link.map_or(0, |link| self[link].index.into())),
            sh_info: U32::new(LE, place.info),
            sh_addralign: U64::new(LE, place.align),
            sh_entsize: U64::new(LE, entry_bytes),
        }
    }

    fn file_header(&self, plan: &ModulePlan<'_>, segment_count: usize) -> FileHeader64<LE> {
        let is_linked = segment_count > 0;
        let (os_abi, abi_version, flags) = match plan.platform {
            // ABI version 0 is code object version 2.
            Platform::Hsa => (ELFOSABI_AMDGPU_HSA, plan.code_object_version as u8 - 2, header_flags(plan.target_id)),
            Platform::Pal => (ELFOSABI_AMDGPU_PAL, 0, graphics_header_flags(plan.target_id)),
            Platform::Mesa => (ELFOSABI_AMDGPU_MESA3D, 0, graphics_header_flags(plan.target_id)),
            Platform::Bare => (elf::ELFOSABI_NONE, 0, graphics_header_flags(plan.target_id)),
        };
        FileHeader64 {
            e_ident: elf::Ident {
                magic: elf::ELFMAG,
                class: elf::ELFCLASS64,
                data: elf::ELFDATA2LSB,
                version: elf::EV_CURRENT,
                os_abi,
                abi_version,
                padding: [0; 7],
            },
            e_type: U16::new(LE, if is_linked { elf::ET_DYN } else { elf::ET_REL }),
            e_machine: U16::new(LE, elf::EM_AMDGPU),
            e_version: U32::new(LE, elf::EV_CURRENT.into()),
            e_entry: U64::new(LE, 0),
            e_phoff: U64::new(LE, if is_linked { HEADER_BYTES } else { 0 }),
            e_shoff: U64::new(LE, self.end),
            e_flags: U32::new(LE, flags),
            e_ehsize: U16::new(LE, HEADER_BYTES as u16),
            e_phentsize: U16::new(LE, if is_linked { size_of::<ProgramHeader64<LE>>() as u16 } else { 0 }),
            e_phnum: U16::new(LE, segment_count as u16),
            e_shentsize: U16::new(LE, size_of::<SectionHeader64<LE>>() as u16),
            e_shnum: U16::new(LE, self.order.len() as u16 + 1),
            e_shstrndx: U16::new(LE, self[Section::ShStrTab].index),
        }
    }
}

fn header_flags(TargetId { chip, sramecc, xnack }: TargetId) -> u32 {
    let setting = |feature: Features, value: Option<bool>| match value {
        _ if !chip.features.contains(feature) => 0,
        None => 1,
        Some(false) => 2,
        Some(true) => 3,
    };
    u32::from(chip.elf_machine)
        | setting(Features::XNACK, xnack) << XNACK_SHIFT
        | setting(Features::SRAMECC, sramecc) << SRAMECC_SHIFT
        | if chip.features.contains(Features::GENERIC) { GENERIC_VERSION_1 } else { 0 }
}

/// Outside HSA each setting has one bit, which says that it may be on.
fn graphics_header_flags(TargetId { chip, sramecc, xnack }: TargetId) -> u32 {
    let may_be_on =
        |feature: Features, value: Option<bool>| u32::from(chip.features.contains(feature) && value != Some(false));
    u32::from(chip.elf_machine)
        | (may_be_on(Features::XNACK, xnack) | may_be_on(Features::SRAMECC, sramecc) << 1) << XNACK_SHIFT
}

impl std::ops::Index<Section> for ElfFile {
    type Output = Place;

    fn index(&self, section: Section) -> &Place {
        &self.places[section as usize]
    }
}

pub fn relocation(offset: u64, symbol: u32, kind: u32, addend: i64) -> Rela64<LE> {
    Rela64 {
        r_offset: U64::new(LE, offset),
        r_info: Rela64::r_info(LE, false, symbol, kind),
        r_addend: I64::new(LE, addend),
    }
}

/// The symbols that `order` lists, and for each of all the symbols its index in their table, or zero.
pub fn symbol_table<'a>(symbols: &[Symbol<'a>], order: &[usize]) -> (Vec<Symbol<'a>>, Vec<u32>) {
    let mut indices = vec![0; symbols.len()];
    order.iter().zip(1..).for_each(|(&symbol, index)| indices[symbol] = index);
    (order.iter().map(|&symbol| symbols[symbol]).collect(), indices)
}

/// Every symbol, with the local ones first as ELF requires.
pub fn locals_first(symbols: &[Symbol<'_>]) -> Vec<usize> {
    let with = |is_local: bool| {
        (0..symbols.len()).filter(move |&index| (symbols[index].binding == elf::STB_LOCAL) == is_local)
    };
    with(true).chain(with(false)).collect()
}
