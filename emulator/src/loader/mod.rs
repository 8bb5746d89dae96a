//! Loads a linked code object the way the ROCm loader does.
//!
//! The segments are copied into one image, the dynamic relocations are applied to it, and a kernel is found
//! through the metadata note and the symbol hash table. The image outlives a launch, so device globals do too.

mod descriptor;
mod image;
mod metadata;
mod symbols;

pub(crate) use descriptor::{Descriptor, UserSgprs};
pub(crate) use image::Image;
pub(crate) use metadata::{KernelMetadata, Parameter};

use comber_target_amdgpu::target::{CHIPS, Chip, Target};
use object::LittleEndian;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader};

use crate::rules::Rules;
use crate::runtime::{self, Statistics};
use crate::{Argument, Fault, FaultKind, Launch};

pub(crate) type Header = FileHeader64<LittleEndian>;

const MACHINE_MASK: u32 = 0xff;
/// The bit of the header's flags that is set if the code may run with SRAM error correction.
const MAY_HAVE_SRAMECC: u32 = 0x400;
const ELFOSABI_AMDGPU_HSA: u8 = 64;
pub(crate) const NT_AMDGPU_METADATA: u32 = 32;

/// A code object that is loaded and ready to launch.
#[derive(Debug)]
pub struct CodeObject {
    file: Vec<u8>,
    chip: &'static Chip,
    image: Image,
    kernels: Vec<KernelMetadata>,
}

impl CodeObject {
    /// Loads the bytes of a `.hsaco` file.
    pub fn load(file: &[u8]) -> Result<Self, Fault> {
        let header = parse_header(file)?;
        let chip = chip_of(header)?;
        Ok(Self { file: file.to_vec(), chip, image: Image::load(header, file)?, kernels: read_notes(header, file)? })
    }

    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.kernels.iter().map(|kernel| kernel.name.as_str())
    }

    /// The bytes of a device global that the host can look up, to read or to set between launches.
    pub fn global(&mut self, name: &str) -> Option<&mut [u8]> {
        let range = symbols::find(parse_header(&self.file).ok()?, &self.file, name).ok()??;
        self.image.bytes.get_mut(range)
    }

    /// Runs a kernel to its end. Buffers in `arguments` hold what it wrote, even after a fault.
    pub fn run(&mut self, kernel: &str, launch: &Launch, arguments: &mut [Argument]) -> Result<Statistics, Fault> {
        let Some(metadata) = self.kernels.iter().find(|candidate| candidate.name == kernel) else {
            let names = self.kernel_names().collect::<Vec<_>>().join(", ");
            return Err(Fault::new(FaultKind::BadLaunch, format!("no kernel is named `{kernel}`; there are: {names}")));
        };
        let header = parse_header(&self.file)?;
        let symbol = symbols::find(header, &self.file, &metadata.symbol)?
            .ok_or_else(|| malformed(format_args!("the hash table has no symbol `{}`", metadata.symbol)))?;
        let descriptor = Descriptor::read(&self.image.bytes, symbol.start, self.chip)?;
        let target = Target { chip: self.chip, wave: descriptor.wave, cu_mode: descriptor.cu_mode };
        let loads_clear_other_half = header.e_flags(LittleEndian) & MAY_HAVE_SRAMECC != 0;
        let rules = Rules { loads_clear_other_half, ..Rules::of(&target) };
        runtime::run(target, rules, &mut self.image, metadata, &descriptor, launch, arguments)
    }
}

pub(crate) fn malformed(reason: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Malformed, format!("malformed code object: {reason}"))
}

pub(crate) fn chip_of(header: &Header) -> Result<&'static Chip, Fault> {
    let machine = header.e_flags(LittleEndian) & MACHINE_MASK;
    CHIPS.iter().find(|chip| u32::from(chip.elf_machine) == machine).ok_or_else(|| {
        Fault::new(FaultKind::Unsupported, format!("the emulator has no chip with EF_AMDGPU_MACH {machine:#x}"))
    })
}

fn parse_header(file: &[u8]) -> Result<&Header, Fault> {
    let header = Header::parse(file).map_err(malformed)?;
    if !header.is_little_endian()
        || header.e_machine(LittleEndian) != elf::EM_AMDGPU
        || header.e_ident().os_abi != ELFOSABI_AMDGPU_HSA
    {
        return Err(malformed("it is not an ELF file for AMD HSA"));
    }
    if header.e_type(LittleEndian) != elf::ET_DYN {
        return Err(malformed("it is not linked"));
    }
    Ok(header)
}

fn read_notes(header: &Header, file: &[u8]) -> Result<Vec<KernelMetadata>, Fault> {
    let mut kernels = Vec::new();
    for segment in header.program_headers(LittleEndian, file).map_err(malformed)? {
        let Some(mut notes) = segment.notes(LittleEndian, file).map_err(malformed)? else { continue };
        while let Some(note) = notes.next().map_err(malformed)? {
            if note.name() == b"AMDGPU" && note.n_type(LittleEndian) == NT_AMDGPU_METADATA {
                kernels.extend(metadata::parse(note.desc())?);
            }
        }
    }
    Ok(kernels)
}
