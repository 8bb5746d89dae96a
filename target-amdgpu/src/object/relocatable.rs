//! An object for a linker: every fix-up stays a relocation.
//!
//! Graphics drivers read only the short kind, whose addend is in the bytes that it changes.

use super::elf::{self, ElfFile, RELOCATION_BYTES, SHORT_RELOCATION_BYTES, Section, WORD_BYTES, reloc};
use super::image::Image;
use crate::abi::{ModulePlan, Platform};

/// Each section that may hold fix-ups, and the sections that list them as long or as short relocations.
const RELOCATED: [(Section, [Section; 2]); 4] = [
    (Section::Rodata, [Section::RelaRodata, Section::RelRodata]),
    (Section::Text, [Section::RelaText, Section::RelText]),
    (Section::DataRelRo, [Section::RelaDataRelRo, Section::RelDataRelRo]),
    (Section::Data, [Section::RelaData, Section::RelData]),
];

pub fn write(image: &Image<'_>, plan: &ModulePlan<'_>) -> Vec<u8> {
    let fixups_in = |section: Section| image.fixups.iter().filter(move |fixup| fixup.section == section);
    let (symbols, indices) = elf::symbol_table(&image.symbols, &elf::locals_first(&image.symbols));
    let is_short = plan.platform != Platform::Hsa;
    let relocated = RELOCATED.map(|(section, tables)| (section, tables[usize::from(is_short)]));
    let entry_bytes = if is_short { SHORT_RELOCATION_BYTES } else { RELOCATION_BYTES };
    let mut file = ElfFile::new(0);
    for section in Section::WITH_CONTENTS.into_iter().filter(|&section| image.has(section)) {
        file.place(section, image.contents(section).size, image.contents(section).align);
    }
    for (section, table) in relocated {
        let (count, index) = (fixups_in(section).count() as u64, file[section].index);
        if count > 0 {
            file.place(table, count * entry_bytes, WORD_BYTES).info = index.into();
        }
    }
    file.place(Section::GnuStack, 0, 1);
    file.place_tables(&symbols);
    for section in Section::WITH_CONTENTS {
        file.write(section, 0, &image.contents(section).bytes);
    }
    for (section, table) in relocated {
        for (index, fixup) in fixups_in(section).enumerate() {
            let entry = elf::relocation(fixup.offset, indices[fixup.symbol as usize], fixup.kind, fixup.addend);
            file.write(table, index as u64 * entry_bytes, &object::bytes_of(&entry)[..entry_bytes as usize]);
            if is_short {
                let width = if matches!(fixup.kind, reloc::ABS64 | reloc::REL64) { 8 } else { 4 };
                file.write(section, fixup.offset, &fixup.addend.to_le_bytes()[..width]);
            }
        }
    }
    file.finish(plan, &[])
}
