//! What an object asks of its driver for one shader: from PAL's metadata, or from the registers in `.AMDGPU.config`.

use comber_target_amdgpu::target::{Generation, Target};
use object::LittleEndian as LE;
use object::read::elf::{FileHeader, SectionHeader};
use rmpv::Value;

use super::Driver;
use crate::Fault;
use crate::bits::field;
use crate::execute::unsupported;
use crate::loader::{Header, NT_AMDGPU_METADATA, malformed};

/// Each stage's name, and the number of its register `RSRC1`, which `RSRC2` follows.
const STAGES: [(&str, u32); 7] = [
    (".ls", 0x2d4a),
    (".hs", 0x2d0a),
    (".es", 0x2cca),
    (".gs", 0x2c8a),
    (".vs", 0x2c4a),
    (".ps", 0x2c0a),
    (".cs", 0x2e12),
];
const SCRATCH_SIZES: [u32; 2] = [0xa1ba, 0x2e18];
/// `RSRC1` with all denormals kept and NaN clamped to zero, for an object that leaves the modes to its driver.
const USUAL_MODES: u32 = 0xf0 << 12 | 1 << 21;
const LDS_STEP: u32 = 512;

pub struct Settings {
    /// As in [`STAGES`].
    pub stage: &'static str,
    pub vectors: u32,
    pub scalars: u32,
    /// In the places that they have in `RSRC1`.
    pub modes: u32,
    /// For each lane.
    pub scratch_bytes: u32,
    pub lds_bytes: u32,
}

impl Settings {
    pub fn read(file: &[u8], driver: Driver, shader: &str, target: &Target) -> Result<Self, Fault> {
        let sections = Header::parse(file).and_then(|header| header.sections(LE, file)).map_err(malformed)?;
        if driver != Driver::Pal {
            let (_, config) =
                sections.section_by_name(LE, b".AMDGPU.config").ok_or_else(|| malformed("it has no .AMDGPU.config"))?;
            return Self::from_config(config.data(LE, file).map_err(malformed)?, target);
        }
        let mut notes =
            sections.iter().filter_map(|section| section.notes(LE, file).ok()?).flatten().map_while(Result::ok);
        let note =
            notes.find(|note| note.n_type(LE) == NT_AMDGPU_METADATA).ok_or_else(|| malformed("it has no metadata"))?;
        let metadata = rmpv::decode::read_value(&mut note.desc()).map_err(malformed)?;
        Self::from_pipeline(&metadata["amdpal.pipelines"][0], shader, target)
    }

    fn from_registers(stage: &'static str, [first, second]: [u32; 2], target: &Target) -> Self {
        let pixel_lds_step = if target.generation() >= Generation::Gfx11 { 2 * LDS_STEP } else { LDS_STEP };
        Self {
            stage,
            vectors: (field(first, 0, 6) + 1) * 8 / target.wave.mask_dwords(),
            scalars: (field(first, 6, 4) / 2 + 1) * 16,
            modes: first,
            scratch_bytes: 0,
            lds_bytes: match stage {
                ".cs" => field(second, 15, 9) * LDS_STEP,
                ".ps" => field(second, 8, 8) * pixel_lds_step,
                _ => 0,
            },
        }
    }

    /// Pairs of a register's address and its value. Nothing ties them to a symbol, so an object has one shader.
    fn from_config(bytes: &[u8], target: &Target) -> Result<Self, Fault> {
        let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let pairs = words.as_chunks::<2>().0;
        let register = |number: u32| pairs.iter().find(|pair| pair[0] == 4 * number).map_or(0, |pair| pair[1]);
        let stages: Vec<_> =
            pairs.iter().filter_map(|pair| STAGES.into_iter().find(|stage| 4 * stage.1 == pair[0])).collect();
        // LLVM lists a function that shaders call as if it were a compute shader.
        let (stage, first) = match (&stages[..], stages.iter().find(|stage| stage.0 != ".cs")) {
            (&[only], _) | (_, Some(&only)) if stages.iter().filter(|stage| stage.0 == only.0).count() == 1 => only,
            _ => return Err(unsupported("an .AMDGPU.config with no shader, or with several")),
        };
        let mut settings = Self::from_registers(stage, [register(first), register(first + 1)], target);
        let step = if target.generation() >= Generation::Gfx11 { 256 } else { 1024 };
        settings.scratch_bytes =
            field(register(SCRATCH_SIZES[usize::from(stage == ".cs")]), 12, 18) * step / target.wave.lanes();
        settings.modes = if stage == ".cs" { settings.modes } else { USUAL_MODES };
        Ok(settings)
    }

    fn from_pipeline(pipeline: &Value, shader: &str, target: &Target) -> Result<Self, Fault> {
        let described = |stage: &str| &pipeline[".hardware_stages"][stage];
        let stage = STAGES.into_iter().find(|stage| described(stage.0)[".entry_point_symbol"].as_str() == Some(shader));
        let (stage, first) = stage.ok_or_else(|| malformed("no stage of its pipeline starts there"))?;
        let registers = pipeline[".registers"].as_map().map_or(&[][..], Vec::as_slice);
        let register = |number: u32| registers.iter().find(|entry| entry.0.as_u64() == Some(number.into()))?.1.as_u64();
        let number = |key: &str| described(stage)[key].as_u64().unwrap_or(0).min(u16::MAX.into()) as u32;
        let scratch_bytes = described(stage)[".scratch_memory_size"].as_u64().unwrap_or(0).min(u32::MAX.into()) as u32;
        if let Some(first_value) = register(first) {
            let second = register(first + 1).unwrap_or(0) as u32;
            let scratch_bytes = scratch_bytes * field(second, 0, 1);
            return Ok(Self { scratch_bytes, ..Self::from_registers(stage, [first_value as u32, second], target) });
        }
        let (vectors, scalars) =
            (number(".vgpr_count").next_multiple_of(4), number(".sgpr_count").next_multiple_of(16));
        Ok(Self { stage, vectors, scalars, modes: USUAL_MODES, scratch_bytes, lds_bytes: number(".lds_size") })
    }
}
