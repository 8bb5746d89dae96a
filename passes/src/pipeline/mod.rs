//! The entry points of the optimiser: a named list of passes, the standard pipelines, and what they report.

mod registry;
mod runner;
mod schedule;
mod worker;

use std::time::{Duration, Instant};

use comber_core::{Budget, CostModel, Error, Function, Globals, Module, Position, Result};

use crate::Remark;
use registry::Pass;
use runner::Runner;
use worker::Worker;

/// How hard to optimise, as in `-O2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Only `alwaysinline` is honoured.
    O0,
    /// No loop is unrolled.
    O1,
    #[default]
    O2,
    O3,
}

/// How passes are run. The output is the same at any thread count.
#[derive(Clone, Copy)]
pub struct Pipeline<'a> {
    pub costs: &'a dyn CostModel,
    /// The most threads to start. Inside a rayon pool, any number above one means that pool's threads.
    pub threads: usize,
    /// Run the verifier after each pass that changes something.
    pub verify_each: bool,
    pub collect_remarks: bool,
    pub time_passes: bool,
    /// See [`ModuleContext::is_prelink`](crate::ModuleContext::is_prelink).
    pub is_prelink: bool,
    /// Checked after each pass.
    pub budget: Option<&'a Budget>,
    pub printer: Option<Printer<'a>>,
}

/// Prints functions into [`Report::printed`] as passes leave them.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    /// The passes to print after. [`Self::ALL`] stands for each one that changes something.
    pub after: &'a [String],
    pub print: fn(&Globals, &Function) -> String,
}

impl Printer<'_> {
    pub const ALL: &'static str = "all";

    fn wants(&self, pass: Pass, changed: bool) -> bool {
        self.after.iter().any(|name| pass.names().contains(&&**name) || changed && name == Self::ALL)
    }
}

/// What a run was asked to record.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub remarks: Vec<Remark>,
    /// Each pass that ran, with its time summed over functions and threads.
    pub timings: Vec<(&'static str, Duration)>,
    pub printed: String,
}

impl<'a> Pipeline<'a> {
    /// One thread, no checks and no records.
    pub fn new(costs: &'a dyn CostModel) -> Self {
        Self {
            costs,
            threads: 1,
            verify_each: false,
            collect_remarks: false,
            time_passes: false,
            is_prelink: false,
            budget: None,
            printer: None,
        }
    }

    /// Every name that [`Self::run`] accepts.
    pub fn pass_names() -> impl Iterator<Item = &'static str> {
        Pass::ALL.iter().flat_map(|pass| pass.names()).copied()
    }

    /// Runs the named passes in order. An unknown name is refused before anything changes.
    pub fn run(&self, module: &mut Module, names: &[&str]) -> Result<Report> {
        let find = |&name: &&str| {
            Pass::named(name).ok_or_else(|| Error::new(Position::NONE, format!("there is no pass named '{name}'")))
        };
        let passes = names.iter().map(find).collect::<Result<Vec<_>>>()?;
        self.drive(module, |runner| runner.run(&passes))
    }

    /// Turns a front end's output into canonical, optimised IR.
    pub fn optimise(&self, module: &mut Module, level: Level) -> Result<Report> {
        self.drive(module, |runner| schedule::optimise(runner, level))
    }

    /// Shapes IR, optimised or not, for the back end.
    pub fn prepare(&self, module: &mut Module, level: Level) -> Result<Report> {
        self.drive(module, |runner| schedule::prepare(runner, level))
    }

    fn drive(&self, module: &mut Module, steps: impl FnOnce(&mut Runner<'_>) -> Result<()>) -> Result<Report> {
        let mut runner = Runner::new(self, module);
        steps(&mut runner)?;
        Ok(runner.finish())
    }
}

impl Report {
    /// Adds the records of a later run.
    pub fn append(&mut self, mut later: Self) {
        self.remarks.append(&mut later.remarks);
        self.printed += &later.printed;
        for (pass, time) in later.timings {
            self.add_time(pass, time);
        }
    }

    fn add_time_since(&mut self, pass: &'static str, start: Option<Instant>) {
        if let Some(start) = start {
            self.add_time(pass, start.elapsed());
        }
    }

    fn add_time(&mut self, pass: &'static str, time: Duration) {
        match self.timings.iter_mut().find(|(name, _)| *name == pass) {
            Some((_, total)) => *total += time,
            None => self.timings.push((pass, time)),
        }
    }
}
