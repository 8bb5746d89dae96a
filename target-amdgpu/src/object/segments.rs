//! Gives the sections of a linked object their addresses, and describes them to the loader as segments.

use object::elf::{self as format, ProgramHeader64};
use object::{LittleEndian as LE, U32, U64};

use super::elf::{ElfFile, HEADER_BYTES, Section, WORD_BYTES};

const PAGE_BYTES: u64 = 0x1000;
/// `PT_PHDR`, `PT_DYNAMIC`, `PT_GNU_RELRO`, `PT_GNU_STACK` and `PT_NOTE`.
const UNLOADED_SEGMENTS: usize = 5;

/// A section to be loaded, with its size and alignment.
pub type Part = Option<(Section, u64, u64)>;

/// `groups` are the read-only, executable, relocated and writable sections. An empty group gets no segment.
pub fn place(groups: [&[Part]; 4]) -> (ElfFile, Vec<ProgramHeader64<LE>>) {
    let [_, _, relocated, _] = groups;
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
