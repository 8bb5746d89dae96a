//! `comber compile`: the optimiser and the back end.

use std::path::PathBuf;

use comber::{Compiler, Options};

use crate::failure::Failure;
use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    input: PathBuf,
    #[arg(short)]
    output: PathBuf,
    #[arg(long)]
    mcpu: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if arguments.input == arguments.output && !files::is_standard_stream(&arguments.input) {
        return Err(Failure::wrong_call("the output would overwrite the input"));
    }
    let mut options = Options::default();
    options.chip = arguments.mcpu;
    let source = files::read(&arguments.input)?;
    files::write(&arguments.output, &Compiler::new(options)?.compile(&files::input_name(&arguments.input), &source)?)
}
