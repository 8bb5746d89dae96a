//! A kernel with its launch and its inputs, and what the interpreter says that it gives.

use std::cell::OnceCell;

use bumpalo::Bump;
use comber_core::{Intrinsic, Module};
use comber_emulator::{Argument, Fault, Interpreter, Launch, Outcome};
use comber_formats::ReadOptions;
use comber_target_amdgpu::target::{CHIPS, Chip};

use crate::{Finding, Kind};

const BYTES_PER_ITEM: usize = 256;
const MIN_BUFFER_BYTES: usize = 4096;
const STEP_LIMIT: u64 = 20_000_000;

/// The first kernel of a module. A line `; launch: grid=70 block=70 seed=1` may change those defaults.
///
/// A line `; targets: gfx942/64 gfx1200/32` names the only chips and wave sizes that it is for. The first is the one
/// that it is interpreted for where no chip is in question.
///
/// Each pointer gets a buffer of 256 bytes for each work-item, and at least 4096. The seed decides what the buffers
/// and the other arguments hold.
pub struct Case {
    pub(crate) text: String,
    pub(crate) module: Module,
    pub(crate) kernel: String,
    pub(crate) launch: Launch,
    pub(crate) arguments: Vec<Argument>,
    targets: Vec<(&'static Chip, u32)>,
    /// For no chip and then for each, in waves of 32 and of 64.
    expected: Vec<[OnceCell<Outcome>; 2]>,
}

pub(crate) fn read_verified(text: &str) -> comber_core::Result<Module> {
    let module = comber_formats::read(text.as_bytes(), &ReadOptions::default())?;
    module.functions.iter().try_for_each(|function| comber_core::verify(function, &module.globals, &Bump::new()))?;
    Ok(module)
}

fn bad_case(message: impl std::fmt::Display) -> Finding {
    Finding::new(Kind::BadCase, message)
}

impl Case {
    pub fn new(text: &str) -> Result<Self, Finding> {
        let module = read_verified(text).map_err(|error| {
            let rest = text.get(error.position.index()..).and_then(|rest| rest.lines().next());
            bad_case(format_args!("{error}\n{}", rest.unwrap_or_default()))
        })?;
        let kernel = module.functions.iter().find(|function| module.globals.is_kernel(function.id));
        let kernel = module.globals[kernel.ok_or_else(|| bad_case("there is no kernel"))?.id].name.to_string();
        let settings = text.lines().find_map(|line| line.strip_prefix("; launch:")).unwrap_or_default();
        let setting = |name: &str, default: u32| {
            let value = settings.split_whitespace().find_map(|word| word.strip_prefix(name));
            value.map_or(Ok(default), |value| value.parse().map_err(bad_case))
        };
        let (grid, block, seed) = (setting("grid=", 70)?, setting("block=", 70)?, setting("seed=", 1)?);
        let buffer_bytes = MIN_BUFFER_BYTES.max(BYTES_PER_ITEM * grid as usize);
        let arguments =
            Interpreter::new(&module).sample_arguments(&kernel, seed.into(), buffer_bytes).unwrap_or_default();
        let launch = Launch { instruction_limit: STEP_LIMIT, ..Launch::new([grid, 1, 1], [block, 1, 1]) };
        let (targets, expected) = (read_targets(text)?, (0..=CHIPS.len()).map(|_| Default::default()).collect());
        Ok(Self { text: text.into(), module, kernel, launch, arguments, targets, expected })
    }

    /// The chips and wave sizes that the case is limited to; none if it is for all.
    pub fn targets(&self) -> &[(&'static Chip, u32)] {
        &self.targets
    }

    /// Makes a run of more than this many steps count as endless.
    pub fn limit_steps(&mut self, steps: u64) {
        self.launch.instruction_limit = steps;
    }

    /// The interpreter's result for the module as it was given. A case with targets keeps to its first.
    pub fn expected(&self, wave_size: u32) -> Result<&Outcome, Finding> {
        let (chip, wave_size) = self.home(wave_size);
        self.expected_on(chip, wave_size)
    }

    pub(crate) fn expected_on(&self, chip: Option<&'static Chip>, wave_size: u32) -> Result<&Outcome, Finding> {
        let chip = chip.filter(|_| self.calls(sees_chip));
        let row = CHIPS.iter().position(|known| Some(known) == chip).map_or(0, |index| index + 1);
        let cell = &self.expected[row][usize::from(wave_size == 64 && self.calls(sees_wave_size))];
        if let Some(outcome) = cell.get() {
            return Ok(outcome);
        }
        let outcome = self.interpret(&self.module, (chip, wave_size), &self.launch).map_err(bad_case)?;
        if !outcome.is_determinate() {
            return Err(bad_case("an unspecified value decides a branch or an address"));
        }
        Ok(cell.get_or_init(|| outcome))
    }

    pub fn check_race_free(&self) -> Result<(), Finding> {
        let mut interpreter = Interpreter::new(&self.module);
        (interpreter.chip, interpreter.wave_size) = self.home(32);
        interpreter.detects_races = true;
        interpreter.launch(&self.kernel, &self.launch, &self.arguments).map(drop).map_err(bad_case)
    }

    /// The launch for code that was made from the module, which may take more steps.
    pub(crate) fn generous_launch(&self) -> Result<Launch, Finding> {
        const SPARE_STEPS: u64 = 2_000_000;
        Ok(Launch { instruction_limit: 20 * self.expected(32)?.steps() + SPARE_STEPS, ..self.launch })
    }

    /// Checks a transformed module against the original.
    pub(crate) fn check_module(&self, module: &Module) -> Result<(), Finding> {
        let outcome = self
            .interpret(module, self.home(32), &self.generous_launch()?)
            .map_err(|fault| Finding::new(Kind::Fault, fault))?;
        let Err(difference) = self.expected(32)?.check_refined_by(&outcome) else { return Ok(()) };
        // A pass may have chosen unspecified bits that make a result poison.
        let mut interpreter = Interpreter::new(&self.module);
        ((interpreter.chip, interpreter.wave_size), interpreter.assumes_worst) = (self.home(32), true);
        let worst = interpreter.launch(&self.kernel, &self.launch, &self.arguments);
        if worst.is_ok_and(|worst| worst.check_refined_by(&outcome).is_ok()) {
            return Ok(());
        }
        Err(Finding::new(Kind::WrongResult, difference))
    }

    fn home(&self, wave_size: u32) -> (Option<&'static Chip>, u32) {
        self.targets.first().map_or((None, wave_size), |&(chip, wave_size)| (Some(chip), wave_size))
    }

    fn interpret(
        &self,
        module: &Module,
        target: (Option<&'static Chip>, u32),
        launch: &Launch,
    ) -> Result<Outcome, Fault> {
        let mut interpreter = Interpreter::new(module);
        (interpreter.chip, interpreter.wave_size) = target;
        interpreter.launch(&self.kernel, launch, &self.arguments)
    }

    /// Whether the module moves data between lanes in a way that only RDNA can.
    pub(crate) fn needs_rdna(&self) -> bool {
        /// The DPP controls `row_share` and `row_xmask`.
        const ROW_BROADCASTS: std::ops::Range<u64> = 0x150..0x170;
        self.module.functions.iter().any(|function| {
            function.values().any(|row| match function.intrinsic(row) {
                Some(Intrinsic::Permlane16 | Intrinsic::Permlanex16 | Intrinsic::MovDpp8) => true,
                Some(Intrinsic::UpdateDpp) => {
                    function.constant(function.operand(row, 2)).is_some_and(|control| ROW_BROADCASTS.contains(&control))
                }
                _ => false,
            })
        })
    }

    fn calls(&self, wanted: fn(Intrinsic) -> bool) -> bool {
        self.module
            .functions
            .iter()
            .any(|function| function.values().any(|row| function.intrinsic(row).is_some_and(wanted)))
    }
}

fn sees_wave_size(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    intrinsic.is_convergent() && intrinsic != SBarrier || matches!(intrinsic, MbcntLo | MbcntHi | WavefrontSize)
}

/// Permutes, buffers, and whatever may read or write 8-bit floats.
fn sees_chip(intrinsic: Intrinsic) -> bool {
    ["permute", "buffer", "fp8", "bf8", "mma", "mfma"].iter().any(|word| intrinsic.name().contains(word))
}

fn read_targets(text: &str) -> Result<Vec<(&'static Chip, u32)>, Finding> {
    let words = text.lines().find_map(|line| line.strip_prefix("; targets:")).unwrap_or_default().split_whitespace();
    let read =
        |word: &str| word.split_once('/').and_then(|(chip, lanes)| Some((Chip::by_name(chip)?, lanes.parse().ok()?)));
    words.map(|word| read(word).ok_or_else(|| bad_case(format_args!("`{word}` is no target like gfx942/64")))).collect()
}
