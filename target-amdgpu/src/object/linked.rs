//! A shared object, laid out as `ld.lld -shared` lays it out.
//!
//! | segment | sections |
//! |---|---|
//! | read-only | headers, the note, the dynamic tables, then `.rodata` with the descriptors first |
//! | executable | `.text` |
//! | writable until relocated | `.data.rel.ro`, `.dynamic`, `.got` |
//! | writable | `.data`, `.bss` |
//!
//! Distances are filled in here. Absolute addresses are left to the loader, in `.rela.dyn`.

use comber_core::{Error, Linkage, Position, Result};
use object::elf::{self as format, Dyn64, ProgramHeader64};
use object::{LittleEndian as LE, U32, U64};

use super::elf::{self, DYNAMIC_ENTRY_BYTES, ElfFile, HEADER_BYTES, RELOCATION_BYTES, SYMBOL_BYTES, WORD_BYTES};
use super::elf::{Section, Symbol, reloc};
use super::hash;
use super::image::{Fixup, Image};
use crate::abi::ModulePlan;

const PAGE_BYTES: u64 = 0x1000;
/// `PT_PHDR`, `PT_DYNAMIC`, `PT_GNU_RELRO`, `PT_GNU_STACK` and `PT_NOTE`.
const UNLOADED_SEGMENTS: usize = 5;
/// How many of the dynamic entries describe `.rela.dyn`.
const RELOCATION_ENTRIES: usize = 4;
const DYNAMIC_ENTRIES: usize = 11;

pub fn write(mut image: Image<'_>, plan: &ModulePlan<'_>) -> Result<Vec<u8>> {
    check_undefined(&image, plan)?;
    for symbol in image.symbols.iter_mut().filter(|symbol| symbol.visibility == format::STV_HIDDEN) {
        symbol.binding = format::STB_LOCAL;
    }
    let got_slots = assign_got_slots(&mut image);
    let mut exported: Vec<_> =
        (0..image.symbols.len()).filter(|&index| image.symbols[index].binding != format::STB_LOCAL).collect();
    hash::sort_for_gnu_table(&mut exported, &image.symbols);
    let (dynamic_symbols, dynamic_indices) = elf::symbol_table(&image.symbols, &exported);
    let (gnu_hash, sysv_hash) = (hash::gnu_table(&dynamic_symbols), hash::sysv_table(&dynamic_symbols));

    let (mut file, segments) = lay_out(&image, &dynamic_symbols, gnu_hash.len(), sysv_hash.len());
    file.place_tables(&elf::symbol_table(&image.symbols, &elf::locals_first(&image.symbols)).0);
    for section in Section::WITH_CONTENTS {
        file.write(section, 0, &image.contents(section).bytes);
    }
    file.write_symbols(Section::DynSym, Section::DynStr, &dynamic_symbols);
    file.write(Section::GnuHash, 0, &gnu_hash);
    file.write(Section::Hash, 0, &sysv_hash);
    for fixup in image.fixups.iter().filter(|fixup| fixup.kind != reloc::ABS64) {
        fill_in_distance(&mut file, fixup, &image.symbols[fixup.symbol as usize], &got_slots);
    }
    let relative_count = write_relocations(&mut file, &image, &dynamic_indices);
    write_dynamic_entries(&mut file, relative_count);
    Ok(file.finish(plan, &segments))
}

fn is_through_got(fixup: &Fixup) -> bool {
    matches!(fixup.kind, reloc::GOTPCREL32_LO | reloc::GOTPCREL32_HI)
}

/// The loader can supply a variable that the host defines, and a null for a weak name, but no code.
fn check_undefined(image: &Image<'_>, plan: &ModulePlan<'_>) -> Result<()> {
    for fixup in &image.fixups {
        let symbol = &image.symbols[fixup.symbol as usize];
        if symbol.place.is_some() {
            continue;
        }
        let (global, is_function) = (&plan.globals[symbol.id], plan.globals.function(symbol.id).is_some());
        let is_left_to_loader =
            symbol.visibility == format::STV_DEFAULT && (is_through_got(fixup) || fixup.kind == reloc::ABS64);
        if !is_left_to_loader || is_function && global.linkage != Linkage::ExternWeak {
            let what = if is_function { "function" } else { "variable" };
            let message = format!(
                "the {what} '{}' is used but not defined\nlink its definition into the module, or emit a relocatable object",
                global.name
            );
            return Err(Error::new(first_use(plan, symbol).get().unwrap_or(global.position), message));
        }
    }
    Ok(())
}

fn first_use(plan: &ModulePlan<'_>, symbol: &Symbol<'_>) -> Position {
    let user = plan.functions.iter().find_map(|function| {
        let uses_symbol = |&row: &_| function.operands(row).any(|operand| function.global(operand) == Some(symbol.id));
        function.values().find(uses_symbol).map(|row| function.position(row))
    });
    user.unwrap_or(Position::NONE)
}

/// Gives the offset of each symbol's slot, and adds the fix-up that fills it.
fn assign_got_slots(image: &mut Image<'_>) -> Vec<Option<u64>> {
    let (mut slots, mut size) = (vec![None; image.symbols.len()], 0);
    for index in 0..image.fixups.len() {
        let fixup = image.fixups[index];
        if is_through_got(&fixup) && slots[fixup.symbol as usize].is_none() {
            slots[fixup.symbol as usize] = Some(size);
            image.fixups.push(Fixup { section: Section::Got, offset: size, kind: reloc::ABS64, addend: 0, ..fixup });
            size += WORD_BYTES;
        }
    }
    slots
}

/// A section to be loaded, with its size and alignment.
type Part = Option<(Section, u64, u64)>;

fn lay_out(
    image: &Image<'_>,
    dynamic_symbols: &[Symbol<'_>],
    gnu_hash_bytes: usize,
    sysv_hash_bytes: usize,
) -> (ElfFile, Vec<ProgramHeader64<LE>>) {
    let own = |section: Section| {
        image.has(section).then(|| (section, image.contents(section).size, image.contents(section).align))
    };
    let table = |section: Section, bytes: u64, align: u64| (bytes > 0).then_some((section, bytes, align));
    let relocations = image.fixups.iter().filter(|fixup| fixup.kind == reloc::ABS64).count() as u64;
    let slots = image.fixups.iter().filter(|fixup| fixup.section == Section::Got).count() as u64;
    let entries = DYNAMIC_ENTRIES - if relocations == 0 { RELOCATION_ENTRIES } else { 0 };
    let (symbol_bytes, string_bytes) = elf::symbol_table_bytes(dynamic_symbols);
    let read_only = [
        own(Section::Note),
        table(Section::DynSym, symbol_bytes, WORD_BYTES),
        table(Section::GnuHash, gnu_hash_bytes as u64, WORD_BYTES),
        table(Section::Hash, sysv_hash_bytes as u64, 4),
        table(Section::DynStr, string_bytes, 1),
        table(Section::RelaDyn, relocations * RELOCATION_BYTES, WORD_BYTES),
        own(Section::Rodata),
    ];
    let relocated = [
        own(Section::DataRelRo),
        table(Section::Dynamic, entries as u64 * DYNAMIC_ENTRY_BYTES, WORD_BYTES),
        table(Section::Got, slots * WORD_BYTES, WORD_BYTES),
        Some((Section::RelroPadding, 0, 1)),
    ];
    let groups: [&[Part]; 4] =
        [&read_only, &[own(Section::Text)], &relocated, &[own(Section::Data), own(Section::Bss)]];
    let groups = groups.into_iter().filter(|parts| parts.iter().any(Option::is_some));

    let mut file = ElfFile::new(groups.clone().count() + UNLOADED_SEGMENTS);
    let header_table =
        Extent { offset: HEADER_BYTES, address: HEADER_BYTES, ..Extent::default() }.up_to(file.end, file.end);
    let mut segments = vec![header_table.segment(format::PT_PHDR, format::PF_R, WORD_BYTES)];
    let (mut previous, mut relro) = (None, Extent::default());
    for parts in groups {
        let (extent, flags, align) = place_segment(&mut file, parts, previous);
        segments.push(extent.segment(format::PT_LOAD, flags, align));
        relro = if parts == relocated { extent } else { relro };
        previous = Some(extent);
    }
    segments.extend([
        Extent::of(&file, Section::Dynamic).segment(format::PT_DYNAMIC, format::PF_R | format::PF_W, WORD_BYTES),
        relro.segment(format::PT_GNU_RELRO, format::PF_R, 1),
        Extent::default().segment(format::PT_GNU_STACK, format::PF_R | format::PF_W, 0),
        Extent::of(&file, Section::Note).segment(format::PT_NOTE, format::PF_R, file[Section::Note].align),
    ]);
    (file, segments)
}

/// Gives the segment's extent, permissions and alignment. The first takes in the headers. Each other starts on a page
/// of its own, at the distance into the page that it has in the file, so the file needs no padding.
fn place_segment(file: &mut ElfFile, parts: &[Part], previous: Option<Extent>) -> (Extent, u32, u64) {
    let parts = || parts.iter().flatten().copied();
    let align = parts().map(|(_, _, align)| align).fold(PAGE_BYTES, u64::max);
    let page = previous.map_or(0, |previous| (previous.address + previous.memory_bytes).next_multiple_of(PAGE_BYTES));
    let first_align = parts().next().map_or(1, |(_, _, align)| align);
    let mut address = (page + file.end % PAGE_BYTES).next_multiple_of(first_align);
    file.end += address.wrapping_sub(file.end) % align;
    let mut start = previous.is_none().then(Extent::default);
    let mut flags = format::PF_R;
    for (section, size, align) in parts() {
        address = address.next_multiple_of(align);
        let size = if section == Section::RelroPadding { address.next_multiple_of(PAGE_BYTES) - address } else { size };
        let place = file.place(section, size, align);
        // The only symbol of `.dynsym` that is local is the null one.
        (place.address, place.info) = (address, (section == Section::DynSym).into());
        start.get_or_insert(Extent { offset: place.offset, address, ..Extent::default() });
        address += size;
        flags |= if section == Section::Text { format::PF_X } else { 0 }
            | if section.is_writable() { format::PF_W } else { 0 };
    }
    (start.unwrap_or_default().up_to(file.end, address), flags, align)
}

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    offset: u64,
    address: u64,
    file_bytes: u64,
    memory_bytes: u64,
}

impl Extent {
    fn of(file: &ElfFile, section: Section) -> Self {
        let place = file[section];
        Self { offset: place.offset, address: place.address, file_bytes: place.size, memory_bytes: place.size }
    }

    fn up_to(self, offset: u64, address: u64) -> Self {
        Self { file_bytes: offset.saturating_sub(self.offset), memory_bytes: address - self.address, ..self }
    }

    fn segment(self, kind: u32, flags: u32, align: u64) -> ProgramHeader64<LE> {
        ProgramHeader64 {
            p_type: U32::new(LE, kind),
            p_flags: U32::new(LE, flags),
            p_offset: U64::new(LE, self.offset),
            p_vaddr: U64::new(LE, self.address),
            p_paddr: U64::new(LE, self.address),
            p_filesz: U64::new(LE, self.file_bytes),
            p_memsz: U64::new(LE, self.memory_bytes),
            p_align: U64::new(LE, align),
        }
    }
}

fn fill_in_distance(file: &mut ElfFile, fixup: &Fixup, symbol: &Symbol<'_>, got_slots: &[Option<u64>]) {
    let slot = got_slots[fixup.symbol as usize].filter(|_| is_through_got(fixup));
    let target = slot.map_or(file.address_of(symbol), |slot| file[Section::Got].address + slot);
    let distance = target.wrapping_add_signed(fixup.addend).wrapping_sub(file[fixup.section].address + fixup.offset);
    let bytes = distance.to_le_bytes();
    let part = match fixup.kind {
        reloc::REL32_LO | reloc::GOTPCREL32_LO => &bytes[..4],
        reloc::REL32_HI | reloc::GOTPCREL32_HI => &bytes[4..],
        _ => &bytes,
    };
    file.write(fixup.section, fixup.offset, part);
}

/// Those that need no symbol come first; gives their number.
fn write_relocations(file: &mut ElfFile, image: &Image<'_>, dynamic_indices: &[u32]) -> u64 {
    let is_fixed_here = |fixup: &&Fixup| {
        let symbol = &image.symbols[fixup.symbol as usize];
        symbol.binding == format::STB_LOCAL || symbol.visibility != format::STV_DEFAULT
    };
    let absolute = image.fixups.iter().filter(|fixup| fixup.kind == reloc::ABS64);
    let (relative, by_name): (Vec<&Fixup>, Vec<&Fixup>) = absolute.partition(is_fixed_here);
    for (index, fixup) in relative.iter().chain(&by_name).enumerate() {
        let (address, symbol) = (file[fixup.section].address + fixup.offset, fixup.symbol as usize);
        let entry = if index < relative.len() {
            let target = file.address_of(&image.symbols[symbol]).wrapping_add_signed(fixup.addend);
            elf::relocation(address, 0, reloc::RELATIVE64, target as i64)
        } else {
            elf::relocation(address, dynamic_indices[symbol], reloc::ABS64, fixup.addend)
        };
        file.write_entry(Section::RelaDyn, index, &entry);
    }
    relative.len() as u64
}

fn write_dynamic_entries(file: &mut ElfFile, relative_count: u64) {
    let entries: [(u32, u64); DYNAMIC_ENTRIES] = [
        (format::DT_RELA, file[Section::RelaDyn].address),
        (format::DT_RELASZ, file[Section::RelaDyn].size),
        (format::DT_RELAENT, RELOCATION_BYTES),
        (format::DT_RELACOUNT, relative_count),
        (format::DT_SYMTAB, file[Section::DynSym].address),
        (format::DT_SYMENT, SYMBOL_BYTES),
        (format::DT_STRTAB, file[Section::DynStr].address),
        (format::DT_STRSZ, file[Section::DynStr].size),
        (format::DT_GNU_HASH, file[Section::GnuHash].address),
        (format::DT_HASH, file[Section::Hash].address),
        (format::DT_NULL, 0),
    ];
    let skipped = if file[Section::RelaDyn].size == 0 { RELOCATION_ENTRIES } else { 0 };
    for (index, &(tag, value)) in entries[skipped..].iter().enumerate() {
        file.write_entry(
            Section::Dynamic,
            index,
            &Dyn64 { d_tag: U64::new(LE, tag.into()), d_val: U64::new(LE, value) },
        );
    }
}
