//! The properties of one case, each with a spelling by which a finding can be run again.

use std::fmt;
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;

use comber_formats::llvm_text;
use comber_passes::Pipeline;
use comber_programs::Program;
use comber_target_amdgpu::cost::AmdgpuCosts;
use comber_target_amdgpu::target::{Chip, Target, WaveSize};

use crate::case::read_verified;
use crate::words::dice;
use crate::{Case, Configuration, Finding, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Property {
    /// Printed and read back, the module means the same and prints the same.
    Print,
    /// After each of these passes, the module verifies and means the same.
    Passes(Vec<String>),
    /// Compiled by comber and emulated, the kernel gives what the interpreter gives.
    Run(Configuration),
    /// The same, compiled by LLVM.
    Llvm(Configuration),
}

impl Property {
    /// The names that [`Self::sample`] takes.
    pub const FAMILIES: [&str; 4] = ["print", "passes", "run", "llvm"];

    /// Up to `count` properties of one family, chosen by a seed.
    pub fn sample(family: &str, seed: impl Hash, count: usize) -> Vec<Self> {
        Self::sample_among(Configuration::all(), family, seed, count)
    }

    /// The same, with only these configurations to choose from.
    pub fn sample_among(
        mut configurations: Vec<Configuration>,
        family: &str,
        seed: impl Hash,
        count: usize,
    ) -> Vec<Self> {
        let mut below = dice(seed);
        if family == "passes" {
            let names: Vec<&str> = Pipeline::pass_names().filter(|&name| name != "verify").collect();
            return vec![Self::Passes((0..count).map(|_| names[below(names.len())].into()).collect())];
        }
        let chosen =
            (0..count.min(configurations.len())).map(|_| configurations.swap_remove(below(configurations.len())));
        match family {
            "run" => chosen.map(Self::Run).collect(),
            "llvm" => chosen.map(Self::Llvm).collect(),
            _ => vec![Self::Print],
        }
    }

    pub fn check(&self, case: &Case) -> Result<(), Finding> {
        let check = || match self {
            Self::Print => check_printing(case),
            Self::Passes(names) => check_passes(case, names),
            Self::Run(it) => check_compiled(case, *it, case.compile(it.options())),
            Self::Llvm(it) => check_compiled(case, *it, case.compile_with_llvm(*it)),
        };
        catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|payload| {
            let message =
                payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
            Err(Finding::new(Kind::Internal, message.unwrap_or("a panic")))
        })
    }
}

/// Panics unless `count` properties of each family, chosen by the program's text, hold of it. A fuzz target takes no
/// flags, so the variable `COMBER_FUZZ_CHIP` names the one chip to compile for, if any.
pub fn assert_families(families: &[&str], program: &Program, count: usize) {
    let case = Case::new(program.text()).unwrap_or_else(|finding| panic!("{program:?}\n{finding}"));
    let on_chip = |chip: String| Some(Configuration::on(&chip)).filter(|it| !it.is_empty()).expect("no such chip");
    let configurations = std::env::var("COMBER_FUZZ_CHIP").map_or_else(|_| Configuration::all(), on_chip);
    let sample = |family: &&str| Property::sample_among(configurations.clone(), family, program.text(), count);
    for property in families.iter().flat_map(sample) {
        property.check(&case).unwrap_or_else(|finding| panic!("{program:?}\n{property}: {finding}"));
    }
}

/// A compiler may refuse what the chip has no instruction for, and nothing else.
fn check_compiled(
    case: &Case,
    configuration: Configuration,
    compiled: Result<Vec<u8>, Finding>,
) -> Result<(), Finding> {
    let is_gcn = Chip::by_name(configuration.chip).is_some_and(|chip| chip.generation.is_gcn());
    match compiled {
        Err(finding) if finding.kind == Kind::Refused && is_gcn && case.needs_rdna() => Ok(()),
        compiled => case.check_code_object(&compiled?, configuration),
    }
}

fn check_printing(case: &Case) -> Result<(), Finding> {
    let read = |text: &str| read_verified(text).map_err(|error| Finding::new(Kind::Internal, error));
    let module = read(&llvm_text::write(&case.module))?;
    let text = llvm_text::write(&module);
    if llvm_text::write(&read(&text)?) != text {
        return Err(Finding::new(Kind::WrongResult, "the text changes each time that it is read and printed"));
    }
    case.check_module(&module)
}

fn check_passes(case: &Case, names: &[String]) -> Result<(), Finding> {
    let costs = AmdgpuCosts::new(Target {
        chip: Chip::by_name("gfx1010").expect("it is in the table"),
        wave: WaveSize::Wave32,
        cu_mode: false,
    });
    let pipeline = Pipeline { verify_each: true, ..Pipeline::new(&costs) };
    let mut module = case.module.clone();
    let mut text = llvm_text::write(&module);
    for name in names {
        let after = |finding: Finding| Finding::new(finding.kind, format_args!("after {name}: {}", finding.message));
        pipeline.run(&mut module, &[name.as_str()]).map_err(|error| after(Finding::new(Kind::Internal, error)))?;
        if std::mem::replace(&mut text, llvm_text::write(&module)) != text {
            case.check_module(&module).map_err(after)?;
        }
    }
    Ok(())
}

impl fmt::Display for Property {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Print => out.write_str("print"),
            Self::Passes(names) => write!(out, "passes={}", names.join(",")),
            Self::Run(configuration) => write!(out, "run={configuration}"),
            Self::Llvm(configuration) => write!(out, "llvm={configuration}"),
        }
    }
}

impl FromStr for Property {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(names) = text.strip_prefix("passes=") {
            return Ok(Self::Passes(names.split(',').map(String::from).collect()));
        }
        let chip = text.split(['=', ',']).nth(1).unwrap_or_default();
        let mut known =
            Configuration::on(chip).into_iter().flat_map(|it| [Self::Run(it), Self::Llvm(it)]).chain([Self::Print]);
        known
            .find(|property| property.to_string() == text)
            .ok_or_else(|| "expected print, passes=A,B or such as run=gfx1030,wave32,O2".into())
    }
}
