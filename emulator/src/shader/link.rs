//! Places a relocatable object's sections in one image and applies its relocations, as a graphics driver does.

use std::ops::Range;

use object::read::elf::{FileHeader, Rel, SectionHeader, Sym};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, elf};

use crate::loader::{Header, Image, malformed};
use crate::memory::IMAGE_BASE;
use crate::{Fault, FaultKind};

/// Where the driver's table lies in the image. From here on, addresses share their high half, as PAL needs.
pub const TABLE: usize = (IMAGE_BASE.next_multiple_of(1 << 32) - IMAGE_BASE) as usize;
const SECTION_ALIGN: usize = 256;
const MAX_IMAGE_BYTES: u64 = 1 << 30;

const ABS32_LO: u32 = 1;
const ABS32_HI: u32 = 2;
const ABS64: u32 = 3;
const REL64: u32 = 5;
const ABS32: u32 = 6;
const REL32_LO: u32 = 10;
const REL32_HI: u32 = 11;

/// Gives the image, and where in it the function `entry` lies. `undefined` gives the values of other symbols.
pub fn link(
    file: &[u8],
    entry: &str,
    undefined: impl Fn(&[u8]) -> Option<u32>,
) -> Result<(Image, Range<usize>), Fault> {
    let sections = Header::parse(file).and_then(|header| header.sections(LE, file)).map_err(malformed)?;
    let mut image = Image { bytes: vec![0; TABLE + SECTION_ALIGN], writable: Vec::new(), executable: Vec::new() };
    let places = sections.iter().map(|section| place(&mut image, section, file)).collect::<Result<Vec<_>, _>>()?;
    let place_of = |section: SectionIndex| places.get(section.0).copied().flatten();
    let symbols = sections.symbols(LE, file, elf::SHT_SYMTAB).map_err(malformed)?;
    let offset_of = |symbol: &elf::Sym64<LE>| {
        place_of(SectionIndex(symbol.st_shndx(LE).into()))?.checked_add(symbol.st_value(LE) as usize)
    };
    for table in sections.iter() {
        let Some((relocations, _)) = table.rel(LE, file).map_err(malformed)? else { continue };
        let Some(start) = place_of(table.info_link(LE)) else { continue };
        for relocation in relocations {
            let symbol = symbols.symbol(SymbolIndex(relocation.r_sym(LE) as usize)).map_err(malformed)?;
            let name = symbols.symbol_name(LE, symbol).map_err(malformed)?;
            let value = offset_of(symbol)
                .map(|offset| IMAGE_BASE.wrapping_add(offset as u64))
                .or(undefined(name).map(u64::from));
            let value = value.ok_or_else(|| {
                Fault::new(
                    FaultKind::BadLaunch,
                    format!("the symbol `{}` needs a value", String::from_utf8_lossy(name)),
                )
            })?;
            relocate(&mut image, start.saturating_add(relocation.r_offset(LE) as usize), relocation.r_type(LE), value)?;
        }
    }
    let symbol = symbols.iter().find(|symbol| symbols.symbol_name(LE, symbol) == Ok(entry.as_bytes()));
    let code = symbol
        .and_then(|symbol| offset_of(symbol).map(|start| start..start.saturating_add(symbol.st_size(LE) as usize)));
    Ok((image, code.ok_or_else(|| Fault::new(FaultKind::BadLaunch, "the object does not define it"))?))
}

/// Where the section starts, if it is loaded at all.
fn place(image: &mut Image, section: &elf::SectionHeader64<LE>, file: &[u8]) -> Result<Option<usize>, Fault> {
    let has = |flag: u32| section.sh_flags(LE) & u64::from(flag) != 0;
    if !has(elf::SHF_ALLOC) {
        return Ok(None);
    }
    let start = image.bytes.len().next_multiple_of(SECTION_ALIGN);
    let end = section.sh_size(LE).checked_add(start as u64).filter(|&end| end <= MAX_IMAGE_BYTES);
    let range = start..end.ok_or_else(|| malformed("a section has an impossible size"))? as usize;
    image.bytes.resize(start, 0);
    image.bytes.extend(section.data(LE, file).map_err(malformed)?);
    image.bytes.resize(range.end, 0);
    image.writable.extend(has(elf::SHF_WRITE).then(|| range.clone()));
    image.executable.extend(has(elf::SHF_EXECINSTR).then_some(range));
    Ok(Some(start))
}

/// The addend is in the bytes that change.
fn relocate(image: &mut Image, offset: usize, kind: u32, symbol: u64) -> Result<(), Fault> {
    let width = if matches!(kind, ABS64 | REL64) { 8 } else { 4 };
    let bytes = image.bytes.get_mut(offset..offset.saturating_add(width));
    let bytes = bytes.ok_or_else(|| malformed("a relocation lies outside the sections"))?;
    let addend = bytes.iter().rfold(i64::from(bytes[width - 1] as i8), |sum, &byte| sum << 8 | i64::from(byte));
    let absolute = symbol.wrapping_add_signed(addend);
    let relative = absolute.wrapping_sub(IMAGE_BASE + offset as u64);
    let value = match kind {
        ABS32_LO | ABS32 | ABS64 => absolute,
        ABS32_HI => absolute >> 32,
        REL32_LO | REL64 => relative,
        REL32_HI => relative >> 32,
        _ => return Err(malformed(format_args!("relocation of type {kind}"))),
    };
    bytes.copy_from_slice(&value.to_le_bytes()[..width]);
    Ok(())
}
