//! `comber generate`: a random kernel, from a seed or from what a fuzzer saved.

use std::path::PathBuf;

use comber_programs::Program;

use crate::failure::Failure;
use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// The same seed gives the same program.
    #[arg(long, value_name = "N", required_unless_present = "artifact", conflicts_with = "artifact")]
    seed: Option<u64>,
    /// Make the program that a fuzzer's input stands for.
    #[arg(long, value_name = "FILE")]
    artifact: Option<PathBuf>,
    /// Where to write the program.
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let program = match &arguments.artifact {
        Some(artifact) => {
            files::check_distinct(artifact, &arguments.output)?;
            Program::from_bytes(&files::read(artifact)?)
        }
        None => Program::from_seed(arguments.seed.unwrap_or_default()),
    };
    files::write(&arguments.output, program.text().as_bytes())
}
