//! Chips, drivers and launches. A source's shader is `@main`, and its first argument `i32 inreg %table`.

use comber::emulator::{Argument, Exported, ShaderLaunch, ShaderObject, ShaderOutcome};
use comber::{Compiler, Emit, Level, Options};

pub const PAL: &str = "amdgcn-amd-amdpal";
pub const TRIPLES: [&str; 3] = [PAL, "amdgcn-mesa-mesa3d", "amdgcn--"];
/// Pixels that fill some quads, some in part, and some not at all.
pub const RAGGED: u64 = 0x1e07_f280_4f06_81d3;

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub chip: &'static str,
    pub wave: u32,
    pub triple: &'static str,
}

pub fn setups() -> impl Iterator<Item = Setup> {
    let chips = [
        ("gfx900", 64),
        ("gfx1010", 32),
        ("gfx1030", 32),
        ("gfx1030", 64),
        ("gfx1100", 32),
        ("gfx1100", 64),
        ("gfx1150", 32),
        ("gfx1200", 32),
    ];
    chips.into_iter().map(|(chip, wave)| Setup { chip, wave, triple: PAL })
}

pub struct Run {
    pub outcome: ShaderOutcome,
    pub arguments: Vec<Argument>,
}

impl Setup {
    pub fn is_rdna3_or_later(self) -> bool {
        self.chip.starts_with("gfx11") || self.chip.starts_with("gfx12")
    }

    /// Those of `lanes` that the wave has.
    pub fn mask(self, lanes: u64) -> u64 {
        lanes & u64::MAX >> (64 - self.wave)
    }

    /// The lanes of `lanes` that pass a test.
    pub fn filter(self, lanes: u64, test: impl Fn(u32) -> bool) -> u64 {
        each(self.mask(lanes)).filter(|&lane| test(lane)).map(|lane| 1 << lane).sum()
    }

    /// With one vector register for each of `inputs`.
    pub fn launch(self, lanes: u64, inputs: &[&dyn Fn(u32) -> u32]) -> ShaderLaunch {
        let mut launch = ShaderLaunch::new(self.wave);
        launch.vectors = inputs.iter().map(|input| (0..self.wave).map(input).collect()).collect();
        (launch.lanes, launch.instruction_limit) = (lanes, 1_000_000);
        launch
    }

    pub fn compile(self, source: &str, level: Level, emit: Emit) -> Result<Vec<u8>, String> {
        let mut options = Options::default();
        (options.chip, options.wave_size, options.triple) =
            (Some(self.chip.into()), Some(self.wave), Some(self.triple.into()));
        (options.level, options.emit, options.verify) = (level, emit, true);
        let output = Compiler::new(options).unwrap().compile("shader.ll", source.as_bytes());
        output.map(|output| output.bytes).map_err(|error| format!("{self:?}: {error}"))
    }

    pub fn run(self, source: &str, launch: &ShaderLaunch, arguments: &[Argument]) -> impl Iterator<Item = Run> {
        let source = if self.triple == PAL { source.into() } else { source.replace("i32 inreg %table, ", "") };
        crate::objects(&source, self).into_iter().enumerate().map(move |(index, object)| {
            println!("{self:?}, object {index}");
            let mut arguments = arguments.to_vec();
            let outcome = ShaderObject::load(&object).unwrap().run("main", launch, &mut arguments).unwrap();
            Run { outcome, arguments }
        })
    }
}

impl Run {
    pub fn words(&self, argument: usize) -> Vec<u32> {
        let Argument::Buffer(bytes) = &self.arguments[argument] else { panic!("a buffer stays one") };
        bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    /// The one export, which must end the shader's colours.
    pub fn export(&self) -> &Exported {
        let [export] = &self.outcome.exports[..] else { panic!("{} exports", self.outcome.exports.len()) };
        assert!(export.is_done && export.has_valid_mask);
        export
    }

    #[track_caller]
    pub fn assert_exported(&self, source: usize, lanes: u64, expected: impl Fn(u32) -> u32) {
        assert_eq!(self.export().lanes, lanes, "{:#x} is not {lanes:#x}", self.export().lanes);
        assert_lanes(self.export().sources[source].as_ref().unwrap(), lanes, expected);
    }

    /// Of a buffer of zeros in which each lane has a word.
    #[track_caller]
    pub fn assert_stored(&self, argument: usize, lanes: u64, expected: impl Fn(u32) -> u32) {
        assert_lanes(&self.words(argument), u64::MAX, |lane| if lanes >> lane & 1 != 0 { expected(lane) } else { 0 });
    }

    #[track_caller]
    pub fn assert_returned(&self, register: usize, lanes: u64, expected: impl Fn(u32) -> u32) {
        let returned = self.outcome.returned.as_ref().unwrap();
        assert_eq!(returned.lanes, lanes);
        assert_lanes(&returned.vectors[register], lanes, expected);
    }
}

pub fn each(lanes: u64) -> impl Iterator<Item = u32> {
    (0..64).filter(move |lane| lanes >> lane & 1 != 0)
}

#[track_caller]
pub fn assert_lanes(values: &[u32], lanes: u64, expected: impl Fn(u32) -> u32) {
    let found: Vec<_> = each(lanes).map(|lane| (lane, values[lane as usize])).collect();
    assert_eq!(found, each(lanes).map(|lane| (lane, expected(lane))).collect::<Vec<_>>());
}

fn bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn buffer(words: impl IntoIterator<Item = u32>) -> Argument {
    Argument::Buffer(bytes(words))
}

pub fn zeros() -> Argument {
    buffer([0; 64])
}

pub fn value(word: u32) -> Argument {
    Argument::Value(bytes([word]))
}
