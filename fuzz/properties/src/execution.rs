//! Compiles a case, runs it in the emulator, and compares the buffers with the interpreter's.

use std::fmt;

use comber::{Compiler, ErrorKind, Level, Options, Pipeline};
use comber_emulator::CodeObject;
use comber_target_amdgpu::target::Chip;

use crate::{Case, Finding, Kind};

/// One way to compile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Configuration {
    pub chip: &'static str,
    pub wave_size: u32,
    pub level: Level,
    /// Only the late passes run, so the back end meets the input's own shapes.
    skips_optimiser: bool,
    forces_slow_paths: bool,
}

impl Configuration {
    /// One chip of each kind that gets code of its own.
    pub const CHIPS: [&str; 10] =
        ["gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1200"];

    pub fn all() -> Vec<Self> {
        Self::CHIPS.into_iter().flat_map(Self::on).collect()
    }

    /// Every wave size and level of a chip, with and without the slow paths. None for an unknown chip.
    pub fn on(chip: &str) -> Vec<Self> {
        const LEVELS: [(Level, bool); 5] =
            [(Level::O0, false), (Level::O2, true), (Level::O2, false), (Level::O1, false), (Level::O3, false)];
        let Some(chip) = Chip::by_name(chip) else { return Vec::new() };
        let mut all = Vec::new();
        for (level, skips_optimiser) in LEVELS {
            for forces_slow_paths in [false, true] {
                let with = |wave_size| Self { chip: chip.name, wave_size, level, skips_optimiser, forces_slow_paths };
                all.extend(chip.wave_sizes().iter().map(|wave| with(wave.lanes())));
            }
        }
        all
    }

    pub fn options(self) -> Options {
        let mut options = Options::default();
        options.chip = Some(self.chip.into());
        options.wave_size = Some(self.wave_size);
        options.level = self.level;
        options.pipeline = if self.skips_optimiser { Pipeline::Late } else { Pipeline::Full };
        options.force_slow_paths = self.forces_slow_paths;
        options.verify = true;
        options.threads = 1;
        options
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (late, slow) =
            (if self.skips_optimiser { ",late" } else { "" }, if self.forces_slow_paths { ",slow" } else { "" });
        write!(out, "{},wave{},{:?}{late}{slow}", self.chip, self.wave_size, self.level)
    }
}

impl Case {
    pub fn compile(&self, options: Options) -> Result<Vec<u8>, Finding> {
        let output = Compiler::new(options).and_then(|mut compiler| compiler.compile("case.ll", self.text.as_bytes()));
        output.map(|output| output.bytes).map_err(|error| {
            Finding::new(if error.kind() == ErrorKind::Input { Kind::Refused } else { Kind::Internal }, error)
        })
    }

    pub(crate) fn check_code_object(&self, file: &[u8], configuration: Configuration) -> Result<(), Finding> {
        let (launch, mut arguments) = (self.generous_launch()?, self.arguments.clone());
        let run = CodeObject::load(file).and_then(|mut object| object.run(&self.kernel, &launch, &mut arguments));
        let expected = self.expected_on(Chip::by_name(configuration.chip), configuration.wave_size)?;
        run.map_err(|fault| Finding::new(Kind::Fault, fault))?;
        expected.check_buffers(&arguments).map_err(|difference| Finding::new(Kind::WrongResult, difference))
    }
}
