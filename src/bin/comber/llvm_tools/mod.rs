//! `comber opt` and `comber llc`, which stand in for LLVM's tools of those names. This file has the flags they share.

mod flags;
pub mod llc;
pub mod opt;

use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use comber::{Compiler, Denormals, Level, Options};

use crate::failure::{Failure, diagnose};
use crate::shared_flags::{DEFAULT_CHIP, level};
use crate::{files, reports};
use flags::{Flag, Word, Words};

const DENORMAL_MODES: &[(&str, Denormals)] =
    &[("ieee", Denormals::Keep), ("preserve-sign", Denormals::Flush), ("positive-zero", Denormals::Flush)];
const SHARED_HELP: &str = "  -o FILE                        The output file, or - for standard output
  -O0 -O1 -O2 -O3                How hard to optimise
  -mtriple=TRIPLE -march=amdgcn  Any amdgcn triple
  -mcpu=NAME                     The chip [default: the input's target-cpu, else gfx1030]
  -mattr=LIST                    Target features, such as +wavefrontsize64
  -amdhsa-code-object-version=N  5 or 6
  -denormal-fp-math=MODE         ieee or preserve-sign; also -denormal-fp-math-f32
  -verify-each                   Run every checker; also -verify-machineinstrs
  -time-passes -remarks          Print each pass's time, and its decisions
  -print-after=PASS              Print each function after a pass; also -print-after-all
";

/// What both tools are told.
struct Invocation {
    input: Option<PathBuf>,
    output: Option<PathBuf>,
    level: Option<Level>,
    options: Options,
}

impl Invocation {
    /// `own_flag` sees each flag that the tools do not share. Gives `None` once help or the version is printed.
    fn parse(
        words: Vec<OsString>,
        help: &str,
        mut own_flag: impl FnMut(&Flag, &mut Words) -> Result<(), Failure>,
    ) -> Result<Option<Self>, Failure> {
        let mut invocation = Self { input: None, output: None, level: None, options: Options::default() };
        invocation.options.fallback_chip = Some(DEFAULT_CHIP.into());
        invocation.options.threads = usize::MAX;
        let print = |text: String| files::write(Path::new("-"), text.as_bytes()).map(|()| None);
        let mut words = Words::new(words);
        while let Some(word) = words.next() {
            match word {
                Word::File(path) if invocation.input.is_none() => invocation.input = Some(path),
                Word::File(path) => return Err(Failure::wrong_call(format!("{} is a second input", path.display()))),
                Word::Flag(flag) if matches!(&*flag.name, "h" | "help") => {
                    return print(format!("{help}{SHARED_HELP}"));
                }
                Word::Flag(flag) if flag.name == "version" => {
                    return print(format!("comber {}\n", env!("CARGO_PKG_VERSION")));
                }
                Word::Flag(flag) if invocation.shared_flag(&flag, &mut words)? => {}
                Word::Flag(flag) => own_flag(&flag, &mut words)?,
            }
        }
        Ok(Some(invocation))
    }

    /// Whether the flag was one of these.
    fn shared_flag(&mut self, flag: &Flag, words: &mut Words) -> Result<bool, Failure> {
        let options = &mut self.options;
        match &*flag.name {
            "o" => self.output = Some(words.path(flag)?),
            "O" => self.level = Some(level(&words.value(flag)?).map_err(Failure::wrong_call)?),
            name if name.starts_with('O') => self.level = Some(level(&name[1..]).map_err(Failure::wrong_call)?),
            "march" => check_architecture(flag, &words.value(flag)?)?,
            "mtriple" => {
                let triple = words.value(flag)?;
                check_architecture(flag, &triple)?;
                options.triple = Some(triple).filter(|triple| triple.starts_with("amdgcn"));
            }
            "mcpu" => options.chip = Some(words.value(flag)?).filter(|name| !name.is_empty()),
            "mattr" => options.features += &format!(",{}", words.value(flag)?),
            "amdhsa-code-object-version" => {
                options.code_object_version = Some(words.choice(flag, &[("5", 5), ("6", 6)])?)
            }
            "denormal-fp-math-f32" => options.denormals_f32 = Some(words.choice(flag, DENORMAL_MODES)?),
            "denormal-fp-math" => {
                options.denormals_f16_f64 = Some(words.choice(flag, DENORMAL_MODES)?);
                options.denormals_f32 = options.denormals_f32.or(options.denormals_f16_f64);
            }
            "verify" | "verify-each" | "verify-machineinstrs" => options.verify = flag.is_on()?,
            "time-passes" => options.time_stages = flag.is_on()?,
            "remarks" => options.remarks = flag.is_on()?,
            "print-after" => options.print_after.extend(words.value(flag)?.split(',').map(String::from)),
            "print-after-all" => options.print_after.extend(flag.is_on()?.then(|| "all".into())),
            "force-slow-paths" => options.force_slow_paths = flag.is_on()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Gives the output, and what passes printed.
    fn compile(self) -> Result<(Vec<u8>, String), Failure> {
        // The process is about to end, which frees memory faster than dropping it would.
        let mut compiler = ManuallyDrop::new(Compiler::new(self.options)?);
        let input = self.input.unwrap_or("-".into());
        let (name, source) = (files::input_name(&input), ManuallyDrop::new(files::read(&input)?));
        let mut output = compiler.compile(&name, &source)?;
        let printed = std::mem::take(&mut output.printed);
        diagnose(&(reports::notes(&name, &output) + &reports::timing_table(&output.timings)));
        Ok((output.bytes, printed))
    }
}

fn check_architecture(flag: &Flag, triple: &str) -> Result<(), Failure> {
    match triple.split('-').next() {
        Some("amdgcn" | "") => Ok(()),
        _ => Err(Failure::wrong_call(format!("-{}={triple} is not supported; comber compiles for amdgcn", flag.name))),
    }
}
