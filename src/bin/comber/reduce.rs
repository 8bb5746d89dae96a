//! `comber reduce`: shrinks an input while a command still fails on it.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use crate::failure::Failure;
use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// The module on which the command fails.
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write the smallest module found.
    #[arg(short, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// Count only failures whose output holds this text.
    #[arg(long = "match", value_name = "TEXT")]
    message: Option<String>,
    /// Gets each candidate on standard input, and must end with the same status as on IN.
    #[arg(value_name = "COMMAND", last = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (source, name) = (files::read(&arguments.input)?, files::input_name(&arguments.input));
    files::check_distinct(&arguments.input, &arguments.output)?;
    let program = arguments.command[0].to_string_lossy();
    let mentions = |output: &Output| {
        let says = |text: &String| {
            [&output.stdout, &output.stderr].iter().any(|it| String::from_utf8_lossy(it).contains(text))
        };
        arguments.message.as_ref().is_none_or(says)
    };
    let first = feed(&arguments.command, &source)
        .map_err(|error| Failure::wrong_call(format!("cannot run {program}: {error}")))?;
    if first.status.success() || !mentions(&first) {
        return Err(Failure::refused(format!("{program} does not fail that way on {name}")));
    }
    let mut still_fails = |text: &str| {
        feed(&arguments.command, text.as_bytes()).is_ok_and(|output| output.status == first.status && mentions(&output))
    };
    let reduced = comber_programs::reduce(&source, &mut still_fails)
        .map_err(|error| Failure::refused(format!("{name}: {error}")))?;
    let reduced =
        reduced.ok_or_else(|| Failure::refused(format!("the failure goes when {name} is read and printed")))?;
    files::write(&arguments.output, reduced.as_bytes())
}

fn feed(command: &[OsString], input: &[u8]) -> std::io::Result<Output> {
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut pipe = child.stdin.take().expect("standard input is a pipe");
    std::thread::scope(|scope| {
        // A command may fail before it has read everything.
        scope.spawn(move || pipe.write_all(input).ok());
        child.wait_with_output()
    })
}
