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
use object::{LittleEndian as LE, U64};

use super::elf::{self, DYNAMIC_ENTRY_BYTES, ElfFile, RELOCATION_BYTES, SYMBOL_BYTES, WORD_BYTES};
use super::elf::{Section, Symbol, reloc};
use super::image::{Fixup, Image};
use super::{hash, segments};
use crate::abi::ModulePlan;

pub fn write(mut image: Image<'_>, plan: &ModulePlan<'_>) -> Result<Vec<u8>> {
    check_undefined(&image, plan)?;
    for symbol in image.symbols.iter_mut().filter(|symbol| symbol.visibility == format::STV_HIDDEN) {
        symbol.binding = format::STB_LOCAL;
    }
    let got_slots = assign_got_slots(&mut image);
    let load_time = LoadTimeFixups::of(&image);
    let mut exported: Vec<_> =
        (0..image.symbols.len()).filter(|&index| image.symbols[index].binding != format::STB_LOCAL).collect();
    hash::sort_for_gnu_table(&mut exported, &image.symbols);
    let (dynamic_symbols, dynamic_indices) = elf::symbol_table(&image.symbols, &exported);
    let (gnu_hash, sysv_hash) = (hash::gnu_table(&dynamic_symbols), hash::sysv_table(&dynamic_symbols));

    let (mut file, segments) = lay_out(&image, &load_time, &dynamic_symbols, gnu_hash.len(), sysv_hash.len());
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
    write_relocations(&mut file, &image, &load_time, &dynamic_indices);
    for (index, entry) in dynamic_entries(&file, &load_time).enumerate() {
        file.write_entry(Section::Dynamic, index, &entry);
    }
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
    let mut users: Vec<_> =
        image.fixups.iter().filter(|fixup| is_through_got(fixup)).map(|fixup| fixup.symbol).collect();
    users.sort_unstable();
    users.dedup();
    let mut slots = vec![None; image.symbols.len()];
    for (symbol, offset) in users.into_iter().zip((0..).step_by(WORD_BYTES as usize)) {
        slots[symbol as usize] = Some(offset);
        image.fixups.push(Fixup { section: Section::Got, offset, symbol, kind: reloc::ABS64, addend: 0 });
    }
    slots
}

/// The addresses that the loader fills in.
struct LoadTimeFixups {
    /// Those of symbols that nothing can replace, which need only the load address.
    relative: Vec<Fixup>,
    by_name: Vec<Fixup>,
}

impl LoadTimeFixups {
    fn of(image: &Image<'_>) -> Self {
        let is_fixed_here = |fixup: &Fixup| {
            let symbol = &image.symbols[fixup.symbol as usize];
            symbol.binding == format::STB_LOCAL || symbol.visibility != format::STV_DEFAULT
        };
        let absolute = image.fixups.iter().copied().filter(|fixup| fixup.kind == reloc::ABS64);
        let (relative, by_name) = absolute.partition(is_fixed_here);
        Self { relative, by_name }
    }

    fn count(&self) -> u64 {
        (self.relative.len() + self.by_name.len()) as u64
    }
}

fn lay_out(
    image: &Image<'_>,
    load_time: &LoadTimeFixups,
    dynamic_symbols: &[Symbol<'_>],
    gnu_hash_bytes: usize,
    sysv_hash_bytes: usize,
) -> (ElfFile, Vec<ProgramHeader64<LE>>) {
    let own = |section: Section| {
        image.has(section).then(|| (section, image.contents(section).size, image.contents(section).align))
    };
    let table = |section: Section, bytes: u64, align: u64| (bytes > 0).then_some((section, bytes, align));
    let slots = image.fixups.iter().filter(|fixup| fixup.section == Section::Got).count() as u64;
    let entries = dynamic_entries(&ElfFile::new(0), load_time).count();
    let (symbol_bytes, string_bytes) = elf::symbol_table_bytes(dynamic_symbols);
    let read_only = [
        own(Section::Note),
        table(Section::DynSym, symbol_bytes, WORD_BYTES),
        table(Section::GnuHash, gnu_hash_bytes as u64, WORD_BYTES),
        table(Section::Hash, sysv_hash_bytes as u64, 4),
        table(Section::DynStr, string_bytes, 1),
        table(Section::RelaDyn, load_time.count() * RELOCATION_BYTES, WORD_BYTES),
        own(Section::Rodata),
    ];
    let relocated = [
        own(Section::DataRelRo),
        table(Section::Dynamic, entries as u64 * DYNAMIC_ENTRY_BYTES, WORD_BYTES),
        table(Section::Got, slots * WORD_BYTES, WORD_BYTES),
        Some((Section::RelroPadding, 0, 1)),
    ];
    segments::place([&read_only, &[own(Section::Text)], &relocated, &[own(Section::Data), own(Section::Bss)]])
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

fn write_relocations(file: &mut ElfFile, image: &Image<'_>, fixups: &LoadTimeFixups, dynamic_indices: &[u32]) {
    for (index, fixup) in fixups.relative.iter().chain(&fixups.by_name).enumerate() {
        let (address, symbol) = (file[fixup.section].address + fixup.offset, fixup.symbol as usize);
        let entry = if index < fixups.relative.len() {
            let target = file.address_of(&image.symbols[symbol]).wrapping_add_signed(fixup.addend);
            elf::relocation(address, 0, reloc::RELATIVE64, target as i64)
        } else {
            elf::relocation(address, dynamic_indices[symbol], reloc::ABS64, fixup.addend)
        };
        file.write_entry(Section::RelaDyn, index, &entry);
    }
}

/// Which entries there are does not depend on where the sections lie.
fn dynamic_entries(file: &ElfFile, fixups: &LoadTimeFixups) -> impl Iterator<Item = Dyn64<LE>> + use<> {
    let has_relocations = fixups.count() > 0;
    let entries = [
        (format::DT_RELA, file[Section::RelaDyn].address, has_relocations),
        (format::DT_RELASZ, file[Section::RelaDyn].size, has_relocations),
        (format::DT_RELAENT, RELOCATION_BYTES, has_relocations),
        (format::DT_RELACOUNT, fixups.relative.len() as u64, !fixups.relative.is_empty()),
        (format::DT_SYMTAB, file[Section::DynSym].address, true),
        (format::DT_SYMENT, SYMBOL_BYTES, true),
        (format::DT_STRTAB, file[Section::DynStr].address, true),
        (format::DT_STRSZ, file[Section::DynStr].size, true),
        (format::DT_GNU_HASH, file[Section::GnuHash].address, true),
        (format::DT_HASH, file[Section::Hash].address, true),
        (format::DT_NULL, 0, true),
    ];
    let present = entries.into_iter().filter(|&(_, _, is_present)| is_present);
    present.map(|(tag, value, _)| Dyn64 { d_tag: U64::new(LE, tag.into()), d_val: U64::new(LE, value) })
}
