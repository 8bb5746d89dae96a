//! `comber compile`: the optimiser and the back end, on one module or a batch.

mod arguments;
mod batch;

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use comber::{Compiler, Output};

use crate::failure::Failure;
use crate::{files, reports};
pub use arguments::{Arguments, level};

struct Job {
    input: PathBuf,
    output: PathBuf,
}

impl Job {
    fn run(&self, compiler: &mut Compiler) -> Result<Output, Failure> {
        let source = files::read(&self.input)?;
        let mut output = compiler.compile(&files::input_name(&self.input), &source)?;
        files::write(&self.output, &std::mem::take(&mut output.bytes))?;
        Ok(output)
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    if let Some(library) = arguments.link.first() {
        return Err(Failure::wrong_call(format!(
            "--link is not supported; link {} with llvm-link first",
            library.display()
        )));
    }
    // The process is about to end, which frees the compiler's memory faster than dropping it would.
    let mut compiler = ManuallyDrop::new(Compiler::new(arguments.options())?);
    let (jobs, outcomes) = match (&arguments.inputs[..], &arguments.output, &arguments.out_dir) {
        (_, _, Some(folder)) => {
            let jobs = batch::find_jobs(&arguments, folder)?;
            let outcomes = batch::run(&jobs, &arguments.options())?;
            (jobs, outcomes)
        }
        ([input], Some(output), None) => {
            files::check_distinct(input, output)?;
            let job = Job { input: input.clone(), output: output.clone() };
            let report = job.run(&mut compiler)?;
            (vec![job], vec![Ok(report)])
        }
        _ => return Err(Failure::wrong_call("-o takes one input; for several, give --out-dir")),
    };
    let mut compiled = Vec::new();
    let mut gravest = None;
    for (job, outcome) in jobs.iter().zip(&outcomes) {
        match outcome {
            Ok(report) => compiled.push((files::input_name(&job.input), report)),
            Err(failure) => {
                failure.report();
                gravest = gravest.max(Some(failure.status));
            }
        }
    }
    reports::print_remarks_and_timings(&compiled);
    if let Some(path) = &arguments.stats {
        files::write(path, reports::statistics_json(&compiled).as_bytes())?;
    }
    let failed = jobs.len() - compiled.len();
    gravest.map_or(Ok(()), |status| Err(Failure::new(status, format!("{failed} of {} inputs failed", jobs.len()))))
}
