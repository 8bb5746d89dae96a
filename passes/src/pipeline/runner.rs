//! Runs passes over a module, handing each function's whole run of passes to one worker.

use std::cell::{OnceCell, RefCell};
use std::time::Instant;

use bumpalo::Bump;
use comber_core::{Function, Module, Result};
use rayon::prelude::*;

use super::registry::{Body, Pass};
use super::worker::Worker;
use super::{Pipeline, Report};
use crate::ModuleContext;

/// Below this many rows beside the largest function, starting threads costs more than it saves.
const ROWS_WORTH_A_THREAD: usize = 2000;

pub struct Runner<'a> {
    settings: &'a Pipeline<'a>,
    module: &'a mut Module,
    arena: Bump,
    report: Report,
    pool: OnceCell<Option<rayon::ThreadPool>>,
}

impl<'a> Runner<'a> {
    pub fn new(settings: &'a Pipeline<'a>, module: &'a mut Module) -> Self {
        Self { settings, module, arena: Bump::new(), report: Report::default(), pool: OnceCell::new() }
    }

    pub fn finish(self) -> Report {
        self.report
    }

    pub fn run(&mut self, passes: &[Pass]) -> Result<()> {
        let is_local = |pass: &Pass| matches!(pass.body(), Body::PerFunction(..) | Body::Verifier);
        for group in passes.chunk_by(|first, second| is_local(first) && is_local(second)) {
            match group[0].body() {
                Body::WholeModule(run) => self.run_on_module(group[0], run),
                _ => {
                    let mut functions = std::mem::take(&mut self.module.functions);
                    let outcome = self.for_each(&mut functions, &|worker| worker.run(group));
                    self.module.functions = functions;
                    outcome?;
                }
            }
        }
        Ok(())
    }

    fn run_on_module(&mut self, pass: Pass, run: fn(&mut Module, &ModuleContext<'_>) -> bool) {
        let Pipeline { costs, is_prelink, collect_remarks, time_passes, .. } = *self.settings;
        let start = time_passes.then(Instant::now);
        let remarks = RefCell::default();
        self.arena.reset();
        let context =
            ModuleContext { costs, arena: &self.arena, remarks: collect_remarks.then_some(&remarks), is_prelink };
        run(self.module, &context);
        self.report.remarks.append(&mut remarks.into_inner());
        if let Some(start) = start {
            self.report.add_time(pass.name(), start.elapsed());
        }
    }

    /// Runs `job` on each function, and keeps the reports and the first error in the functions' order.
    fn for_each(
        &mut self,
        functions: &mut [Function],
        job: &(dyn Fn(&mut Worker<'_>) -> Result<()> + Sync),
    ) -> Result<()> {
        let (settings, globals) = (self.settings, &self.module.globals);
        let work = |arena: &mut Bump, function: &mut Function| {
            let mut worker = Worker::new(settings, globals, function, arena);
            job(&mut worker).map(|()| worker.finish())
        };
        let sizes = functions.iter().map(Function::value_count);
        let spare_rows = sizes.clone().sum::<usize>() - sizes.max().unwrap_or(0);
        let is_parallel = settings.threads > 1 && spare_rows >= ROWS_WORTH_A_THREAD;
        let mut in_parallel = || functions.par_iter_mut().map_init(Bump::new, work).collect::<Vec<_>>();
        let start_pool = || rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build().ok();
        let reports = if is_parallel && rayon::current_thread_index().is_some() {
            in_parallel()
        } else if is_parallel && let Some(pool) = self.pool.get_or_init(start_pool) {
            pool.install(in_parallel)
        } else {
            functions.iter_mut().map(|function| work(&mut self.arena, function)).collect()
        };
        reports.into_iter().try_for_each(|report| report.map(|report| self.report.append(report)))
    }
}
