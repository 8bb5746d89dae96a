//! An object for a linker: every fix-up stays a relocation.

use super::elf::{self, ElfFile, RELOCATION_BYTES, Section, WORD_BYTES};
use super::image::Image;
use crate::abi::ModulePlan;

/// Each section that may hold fix-ups, and the section that lists them.
const RELOCATED: [(Section, Section); 4] = [
    (Section::Rodata, Section::RelaRodata),
    (Section::Text, Section::RelaText),
    (Section::DataRelRo, Section::RelaDataRelRo),
    (Section::Data, Section::RelaData),
];

pub fn write(image: &Image<'_>, plan: &ModulePlan<'_>) -> Vec<u8> {
    let fixups_in = |section: Section| image.fixups.iter().filter(move |fixup| fixup.section == section);
    let (symbols, indices) = elf::symbol_table(&image.symbols, &elf::locals_first(&image.symbols));
    let mut file = ElfFile::new(0);
    for section in Section::WITH_CONTENTS.into_iter().filter(|&section| image.has(section)) {
        file.place(section, image.contents(section).size, image.contents(section).align);
    }
    for (section, table) in RELOCATED {
        let (count, index) = (fixups_in(section).count() as u64, file[section].index);
        if count > 0 {
            file.place(table, count * RELOCATION_BYTES, WORD_BYTES).info = index.into();
        }
    }
    file.place(Section::GnuStack, 0, 1);
    file.place_tables(&symbols);
    for section in Section::WITH_CONTENTS {
        file.write(section, 0, &image.contents(section).bytes);
    }
    for (section, table) in RELOCATED {
        for (index, fixup) in fixups_in(section).enumerate() {
            let entry = elf::relocation(fixup.offset, indices[fixup.symbol as usize], fixup.kind, fixup.addend);
            file.write_entry(table, index, &entry);
        }
    }
    file.finish(plan, &[])
}
