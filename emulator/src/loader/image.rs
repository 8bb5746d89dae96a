//! The memory image of a code object: its segments, relocated.

use std::ops::Range;

use object::read::elf::{FileHeader, ProgramHeader, Rela, SectionHeader, Sym, SymbolTable};
use object::{LittleEndian, elf};

use super::{Header, malformed};
use crate::Fault;
use crate::memory::IMAGE_BASE;

const MAX_IMAGE_BYTES: u64 = 1 << 30;

const R_AMDGPU_NONE: u32 = 0;
const R_AMDGPU_ABS32_LO: u32 = 1;
const R_AMDGPU_ABS32_HI: u32 = 2;
const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;

/// All loaded segments, indexed by their addresses in the file.
#[derive(Debug)]
pub(crate) struct Image {
    pub bytes: Vec<u8>,
    pub writable: Vec<Range<usize>>,
    pub executable: Vec<Range<usize>>,
}

impl Image {
    pub(super) fn load(header: &Header, file: &[u8]) -> Result<Self, Fault> {
        let mut image = Self { bytes: Vec::new(), writable: Vec::new(), executable: Vec::new() };
        for segment in header.program_headers(LittleEndian, file).map_err(malformed)? {
            if segment.p_type(LittleEndian) == elf::PT_LOAD {
                image.add_segment(segment, file)?;
            }
        }
        let sections = header.sections(LittleEndian, file).map_err(malformed)?;
        let symbols = sections.symbols(LittleEndian, file, elf::SHT_DYNSYM).map_err(malformed)?;
        for section in sections.iter().filter(|section| section.sh_flags(LittleEndian) & u64::from(elf::SHF_ALLOC) != 0)
        {
            let Some((relocations, _)) = section.rela(LittleEndian, file).map_err(malformed)? else { continue };
            relocations.iter().try_for_each(|relocation| image.relocate(relocation, &symbols))?;
        }
        Ok(image)
    }

    fn add_segment(&mut self, segment: &elf::ProgramHeader64<LittleEndian>, file: &[u8]) -> Result<(), Fault> {
        let contents = segment.data(LittleEndian, file).map_err(|()| malformed("a segment lies outside the file"))?;
        let range = image_range(segment.p_vaddr(LittleEndian), segment.p_memsz(LittleEndian))
            .filter(|range| range.len() >= contents.len())
            .ok_or_else(|| malformed("a segment has an impossible size"))?;
        self.bytes.resize(self.bytes.len().max(range.end), 0);
        self.bytes[range.start..][..contents.len()].copy_from_slice(contents);
        let permissions = segment.p_flags(LittleEndian);
        if permissions & elf::PF_W != 0 {
            self.writable.push(range.clone());
        }
        if permissions & elf::PF_X != 0 {
            self.executable.push(range);
        }
        Ok(())
    }

    fn relocate(&mut self, relocation: &elf::Rela64<LittleEndian>, symbols: &SymbolTable<Header>) -> Result<(), Fault> {
        let mut value = IMAGE_BASE.wrapping_add_signed(relocation.r_addend(LittleEndian));
        if let Some(index) = relocation.symbol(LittleEndian, false) {
            let symbol = symbols.symbol(index).map_err(malformed)?;
            if symbol.is_undefined(LittleEndian) {
                let name = symbols.symbol_name(LittleEndian, symbol).map_err(malformed)?;
                return Err(malformed(format_args!("undefined symbol `{}`", String::from_utf8_lossy(name))));
            }
            value = value.wrapping_add(symbol.st_value(LittleEndian));
        }
        let bytes = value.to_le_bytes();
        let patch = match relocation.r_type(LittleEndian, false) {
            R_AMDGPU_NONE => &[],
            R_AMDGPU_ABS32_LO => &bytes[..4],
            R_AMDGPU_ABS32_HI => &bytes[4..],
            R_AMDGPU_ABS64 | R_AMDGPU_RELATIVE64 => &bytes[..],
            kind => return Err(malformed(format_args!("dynamic relocation of type {kind}"))),
        };
        image_range(relocation.r_offset(LittleEndian), patch.len() as u64)
            .and_then(|range| self.bytes.get_mut(range))
            .ok_or_else(|| malformed("a relocation lies outside the segments"))?
            .copy_from_slice(patch);
        Ok(())
    }
}

pub(super) fn image_range(start: u64, size: u64) -> Option<Range<usize>> {
    let end = start.checked_add(size).filter(|&end| end <= MAX_IMAGE_BYTES)?;
    Some(start as usize..end as usize)
}
