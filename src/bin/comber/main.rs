//! The `comber` command: a thin layer over the library, with one module for each subcommand.

mod compile;
mod failure;
mod files;
mod run;

use std::process::ExitCode;

use clap::Parser;

use failure::{Failure, Status};

/// A fast compiler from LLVM IR to AMD GPU code objects.
#[derive(Parser)]
#[command(name = "comber", version)]
enum Command {
    /// Optimise LLVM IR and compile it to a code object.
    Compile(compile::Arguments),
    /// Run a kernel in the emulator.
    Run(run::Args),
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Compile(arguments) => compile::run(arguments),
        Command::Run(arguments) => run::main(arguments),
    }
}

fn main() -> ExitCode {
    failure::quieten_panics();
    let outcome = std::panic::catch_unwind(|| run(Command::parse()));
    match outcome.unwrap_or_else(|_| Err(Failure::new(Status::Internal, "internal error in comber"))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.report();
            ExitCode::from(failure.status as u8)
        }
    }
}
