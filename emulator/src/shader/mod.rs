//! Runs one wave of a graphics shader, started as PAL or Mesa would start it.
//!
//! `link` places the object's sections, `settings` reads what it asks of the driver, and `wave` runs it. The caller
//! stands in for the rest of the pipeline: it gives the registers and the primitives, and gets the exports.

mod link;
mod settings;
mod wave;

use comber_target_amdgpu::target::Chip;
use object::read::elf::FileHeader;
use object::{LittleEndian, elf};

use crate::loader::{Header, chip_of, malformed};
use crate::{Argument, Fault, Launch};

/// For each attribute and each of its channels: the bits of its value at the first vertex, and of the differences from
/// that to the second and to the third.
pub(crate) type Primitive = Vec<[[u32; 3]; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Driver {
    Pal,
    Mesa,
    /// Under a bare triple.
    Other,
}

/// An object file of shaders.
#[derive(Debug)]
pub struct ShaderObject {
    file: Vec<u8>,
    chip: &'static Chip,
    driver: Driver,
}

/// How a shader's wave starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShaderLaunch {
    /// 32 or 64.
    pub wave_size: u32,
    /// A bit for each lane that is on. In a pixel shader the others of a quad are its helpers.
    pub lanes: u64,
    /// The first vector registers, each as the values of its first lanes.
    pub vectors: Vec<Vec<u32>>,
    /// The primitives that a pixel shader interpolates. Each has, for each attribute and channel, the bits of the value
    /// at its first vertex and of the differences from that to the other two.
    pub primitives: Vec<Vec<[[u32; 3]; 4]>>,
    /// The values of the symbols that the object leaves undefined.
    pub symbols: Vec<(String, u32)>,
    pub instruction_limit: u64,
}

impl ShaderLaunch {
    /// With all lanes on.
    pub fn new(wave_size: u32) -> Self {
        let (vectors, primitives, symbols) = Default::default();
        Self {
            wave_size,
            lanes: u64::MAX,
            vectors,
            primitives,
            symbols,
            instruction_limit: Launch::DEFAULT_INSTRUCTION_LIMIT,
        }
    }
}

/// What a shader gave to the next stage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderOutcome {
    pub exports: Vec<Exported>,
    /// `None` if the shader ended the wave, and did not run on into its driver's code.
    pub returned: Option<Returned>,
}

/// One export.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    pub target: u8,
    pub row: Option<u32>,
    pub is_done: bool,
    /// Whether `lanes` also says which pixels survive.
    pub has_valid_mask: bool,
    pub lanes: u64,
    /// Each source that is enabled, by lane. A compressed export has two.
    pub sources: [Option<Vec<u32>>; 4],
}

/// The registers at the end of a shader that returns values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Returned {
    pub lanes: u64,
    pub scalars: Vec<u32>,
    /// By register, then by lane.
    pub vectors: Vec<Vec<u32>>,
}

impl ShaderObject {
    /// Takes a relocatable object for the triple `amdgcn-amd-amdpal`, `amdgcn-mesa-mesa3d` or `amdgcn`.
    pub fn load(file: &[u8]) -> Result<Self, Fault> {
        const ELFOSABI_AMDGPU_PAL: u8 = 65;
        const ELFOSABI_AMDGPU_MESA3D: u8 = 66;
        let header = Header::parse(file).map_err(malformed)?;
        let is_relocatable =
            (header.e_machine(LittleEndian), header.e_type(LittleEndian)) == (elf::EM_AMDGPU, elf::ET_REL);
        let driver = match header.e_ident().os_abi {
            ELFOSABI_AMDGPU_PAL if is_relocatable => Driver::Pal,
            ELFOSABI_AMDGPU_MESA3D if is_relocatable => Driver::Mesa,
            elf::ELFOSABI_NONE if is_relocatable => Driver::Other,
            _ => return Err(malformed("it is not a relocatable ELF file for an AMD graphics driver")),
        };
        Ok(Self { file: file.to_vec(), chip: chip_of(header)?, driver })
    }

    /// Runs one wave. `arguments` are all the `inreg` ones, but for PAL's first: the emulator gives that, the low half
    /// of the address of the driver's table. Buffers and images hold what the shader wrote, even after a fault.
    pub fn run(&self, shader: &str, launch: &ShaderLaunch, arguments: &mut [Argument]) -> Result<ShaderOutcome, Fault> {
        wave::run(self, shader, launch, arguments).map_err(|fault| fault.at(format_args!("shader `{shader}`")))
    }
}
