//! Tells how a batch is going as each input ends: a line of JSON for programs, a progress bar and errors for people.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use comber_target_amdgpu::compile::Timings;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::Plan;
use super::worker::Outcome;
use crate::failure::{Failure, Status, diagnose};
use crate::{files, reports};

const BAR: &str = "{wide_bar} {pos}/{len}, {eta} left{msg}";

pub type Outcomes = Vec<(PathBuf, Result<Outcome, Failure>)>;

pub struct Tally {
    /// Hidden unless standard error is a terminal.
    bar: ProgressBar,
    inputs: usize,
    failed: usize,
    gravest: Option<Status>,
    timings: Timings,
    /// For `--stats`: its file, and the kernels with the numbers of their jobs.
    statistics: Option<(PathBuf, Vec<(usize, Value)>)>,
}

/// Lines would only scroll the bar away on a terminal, and `--stats -` has standard output to itself.
pub fn wants_lines(statistics: Option<&Path>) -> bool {
    !io::stdout().is_terminal() && !statistics.is_some_and(files::is_standard_stream)
}

pub fn json_line(plan: &Plan, input: &str, outcomes: &Outcomes) -> String {
    let describe = |(chip, (path, outcome)): (&super::Chip, &(PathBuf, Result<Outcome, Failure>))| {
        let (status, details) = match outcome {
            Ok(Outcome::Unchanged) => ("unchanged", String::new()),
            Ok(Outcome::Cached { kernels }) => ("cached", kernels_field(kernels)),
            Ok(Outcome::Compiled { kernels, .. }) => ("compiled", kernels_field(kernels)),
            Err(failure) => ("failed", format!(r#","error":{}"#, json!(failure.message))),
        };
        let (chip, path) = (json!(chip.options.chip), json!(path.to_string_lossy()));
        format!(r#"{{"chip":{chip},"path":{path},"status":"{status}"{details}}}"#)
    };
    let outputs: Vec<_> = plan.chips.iter().zip(outcomes).map(describe).collect();
    let is_ok = outcomes.iter().all(|(_, outcome)| outcome.is_ok());
    format!("{{\"input\":{},\"ok\":{is_ok},\"outputs\":[{}]}}\n", json!(input), outputs.join(","))
}

fn kernels_field(kernels: &[Value]) -> String {
    format!(r#","kernels":{}"#, serde_json::to_string(kernels).expect("a value is JSON"))
}

impl Tally {
    pub fn new(inputs: usize, statistics: Option<PathBuf>) -> Self {
        let style = ProgressStyle::with_template(BAR).expect("the template is valid");
        let (bar, statistics) =
            (ProgressBar::new(inputs as u64).with_style(style), statistics.map(|path| (path, Vec::new())));
        Self { bar, inputs, failed: 0, gravest: None, timings: Timings::default(), statistics }
    }

    pub fn add(&mut self, number: usize, input: &str, outcomes: &Outcomes) {
        let mut last_failure = None;
        for (_, outcome) in outcomes {
            match outcome {
                Ok(Outcome::Unchanged) => {}
                Ok(Outcome::Cached { kernels }) => self.add_kernels(number, input, kernels),
                Ok(Outcome::Compiled { kernels, output }) => {
                    self.add_kernels(number, input, kernels);
                    self.timings.extend(&output.timings);
                    let notes = reports::notes(input, output);
                    if !notes.is_empty() {
                        self.bar.suspend(|| diagnose(&notes));
                    }
                }
                // A fault in reading is the same for every chip.
                Err(failure) if last_failure.replace(&failure.message) == Some(&failure.message) => {}
                Err(failure) => {
                    self.gravest = self.gravest.max(Some(failure.status));
                    self.bar.suspend(|| failure.report());
                }
            }
        }
        if last_failure.is_some() {
            self.failed += 1;
            self.bar.set_message(format!(", {} failed", self.failed));
        }
        self.bar.inc(1);
    }

    fn add_kernels(&mut self, number: usize, input: &str, kernels: &[Value]) {
        if let Some((_, all)) = &mut self.statistics {
            all.extend(kernels.iter().map(|kernel| (number, reports::with_input(input, kernel))));
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.bar.finish_and_clear();
        diagnose(&reports::timing_table(self.timings.entries()));
        if let Some((path, mut kernels)) = self.statistics {
            kernels.sort_by_key(|&(number, _)| number);
            reports::write_statistics(&path, kernels.into_iter().map(|(_, kernel)| kernel).collect())?;
        }
        self.gravest.map_or(Ok(()), |status| {
            Err(Failure::new(status, format!("{} of {} inputs failed", self.failed, self.inputs)))
        })
    }
}
