//! The `comber` command: a thin layer over the library, with one module for each subcommand.

mod compile;
mod failure;
mod files;
mod generate;
mod inspect;
mod library_flags;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod linux;
mod llvm_tools;
mod reduce;
mod reports;
mod run;
mod shader_flags;
mod shared_flags;
mod targets;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use failure::{Failure, Status};

/// A fast compiler from LLVM IR to AMD GPU code objects.
#[derive(Parser)]
#[command(name = "comber", version)]
enum Command {
    Compile(compile::Arguments),
    /// Run passes on LLVM IR, with the flags of LLVM's opt.
    Opt(LlvmWords),
    /// Compile optimised LLVM IR, with the flags of LLVM's llc.
    Llc(LlvmWords),
    /// Run a kernel in the emulator.
    Run(run::Arguments),
    /// Show a code object's kernels, what they need, and their instructions.
    Inspect(inspect::Arguments),
    /// List the chips that can be compiled for.
    Targets,
    /// Print a random kernel for testing a compiler.
    Generate(generate::Arguments),
    /// Shrink an input while a command still fails on it.
    Reduce(reduce::Arguments),
    /// Print a script that completes comber's flags in a shell.
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Passed on unread, as these tools have their own syntax and help.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
struct LlvmWords {
    /// Give -help for a list.
    #[arg(value_name = "FLAGS", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

impl Command {
    /// Through a link named `opt` or `llc`, with or without a version such as `-22`, comber is that tool.
    fn from_process() -> Self {
        let mut words = std::env::args_os().peekable();
        let program = words.next().unwrap_or_default();
        let name = Path::new(&program).file_stem().unwrap_or_default().to_string_lossy();
        match (name.split('-').next(), words.peek().and_then(|word| word.to_str())) {
            (Some("opt"), _) => Self::Opt(LlvmWords { words: words.collect() }),
            (Some("llc"), _) => Self::Llc(LlvmWords { words: words.collect() }),
            // These must start fast, so the other subcommands' flags are not set up for them.
            (_, Some("opt")) => Self::Opt(LlvmWords { words: words.skip(1).collect() }),
            (_, Some("llc")) => Self::Llc(LlvmWords { words: words.skip(1).collect() }),
            (_, Some("compile")) => Self::Compile(Parser::parse_from(words)),
            _ => Self::parse(),
        }
    }
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Compile(arguments) => compile::run(arguments),
        Command::Opt(LlvmWords { words }) => llvm_tools::opt::run(words),
        Command::Llc(LlvmWords { words }) => llvm_tools::llc::run(words),
        Command::Run(arguments) => run::run(arguments),
        Command::Inspect(arguments) => inspect::run(arguments),
        Command::Targets => targets::run(),
        Command::Generate(arguments) => generate::run(arguments),
        Command::Reduce(arguments) => reduce::run(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "comber", &mut script);
            files::write("-".as_ref(), &script)
        }
    }
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    linux::use_huge_pages();
    failure::quieten_panics();
    let outcome = std::panic::catch_unwind(|| run(Command::from_process()));
    match outcome.unwrap_or_else(|_| Err(Failure::new(Status::Internal, "internal error in comber"))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::from(failure.status as u8)
        }
    }
}
