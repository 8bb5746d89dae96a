//! `comber opt`: any list of passes, from IR to IR.

use std::ffi::OsString;
use std::path::Path;

use comber::{Compiler, CostKind, Emit, Options, Pipeline};

use super::Invocation;
use super::flags::{Flag, Words};
use crate::failure::{Failure, diagnose};
use crate::files;

const HELP: &str = "Run passes on LLVM IR, as opt does.

Usage: comber opt [FLAGS] [IN]

Reads standard input if IN is absent, and writes standard output if -o is. The output is always text.

  -passes=A,B                    The passes to run; each may also be a flag, such as -instcombine
  -passes='print<cost-model>'    Print each instruction's cost to standard error
  -cost-model -analyze           Print it to standard output, in place of the IR
  -cost-kind=KIND                throughput, latency, code-size or size-latency
  -amdgpu-prelink                The device library is yet to be linked, so calls to it may be added
  -disable-output                Write no IR
  -S                             Has no effect
";

const COST_KINDS: &[(&str, CostKind)] = &[
    ("throughput", CostKind::Throughput),
    ("latency", CostKind::Latency),
    ("code-size", CostKind::CodeSize),
    ("size-latency", CostKind::SizeAndLatency),
];

#[derive(Default)]
struct OwnFlags {
    passes: Vec<String>,
    cost_kind: CostKind,
    prelink: bool,
    analyze: bool,
    disable_output: bool,
}

impl OwnFlags {
    fn read(&mut self, flag: &Flag, words: &mut Words) -> Result<(), Failure> {
        match &*flag.name {
            "passes" | "p" => self.passes.push(words.value(flag)?),
            "cost-model" => self.passes.push("print<cost-model>".into()),
            "cost-kind" => self.cost_kind = words.choice(flag, COST_KINDS)?,
            "amdgpu-prelink" => self.prelink = flag.is_on()?,
            "analyze" => self.analyze = flag.is_on()?,
            "disable-output" => self.disable_output = flag.is_on()?,
            "S" => {}
            name if !flag.has_value() && is_pass(name) => self.passes.push(name.into()),
            _ => return Err(flag.unsupported()),
        }
        Ok(())
    }
}

fn is_pass(name: &str) -> bool {
    let mut options = Options::default();
    options.pipeline = Pipeline::Passes(name.into());
    Compiler::new(options).is_ok()
}

pub fn run(words: Vec<OsString>) -> Result<(), Failure> {
    let mut own = OwnFlags::default();
    let Some(mut invocation) = Invocation::parse(words, HELP, |flag, words| own.read(flag, words))? else {
        return Ok(());
    };
    if let Some(level) = invocation.level {
        own.passes.insert(0, format!("default<{level:?}>"));
    }
    invocation.options.pipeline = Pipeline::Passes(own.passes.join(","));
    invocation.options.emit = Emit::Ir;
    invocation.options.cost_kind = own.cost_kind;
    invocation.options.prelink = own.prelink;
    let path = invocation.output.take();
    let path = path.as_deref().unwrap_or(Path::new("-"));
    let (ir, printed) = invocation.compile()?;
    if own.analyze {
        return files::write(path, printed.as_bytes());
    }
    diagnose(&printed);
    if own.disable_output { Ok(()) } else { files::write(path, &ir) }
}
