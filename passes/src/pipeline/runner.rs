//! Runs passes over a module, handing each function's whole run of passes to one worker.

use std::cell::{OnceCell, RefCell};
use std::time::Instant;

use bumpalo::Bump;
use comber_core::{Function, GlobalId, Module, Opcode, Result, scan};
use rayon::prelude::*;

use super::registry::{Body, Pass};
use super::worker::Worker;
use super::{Pipeline, Report};
use crate::ModuleContext;
use crate::globals::Reach;
use crate::inline::{CallGraph, Callee, Inliner};

/// Below this many rows beside the largest function, starting threads costs more than it saves.
const ROWS_WORTH_A_THREAD: usize = 2000;

type Job<'a> = dyn Fn(&mut Worker<'_>) -> Result<()> + Sync + 'a;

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
                Body::WholeModule(run) => self.run_on_module(group[0], run)?,
                Body::BottomUp(_) => self.run_bottom_up(group[0], &[])?,
                Body::PerFunction(..) | Body::Verifier => self.run_on_all(&|worker| worker.run(group).map(drop))?,
            }
        }
        Ok(())
    }

    /// Runs `job` on functions from the roots down. A function that it leaves uncalled is never touched.
    pub fn run_top_down(&mut self, job: &Job<'_>) -> Result<()> {
        let mut reach = Reach::from_roots(&self.module.globals);
        let (order, mut bodies) = self.take_bodies();
        while let Some(wave) = reach.next_functions(&self.module.globals) {
            let mut batch: Vec<Function> = wave.iter().filter_map(|id| bodies[id.index()].take()).collect();
            self.for_each(&mut batch, job)?;
            for function in batch {
                reach.follow(&function, &self.arena);
                let id = function.id;
                bodies[id.index()] = Some(function);
            }
        }
        self.module.functions = order.iter().filter_map(|id| bodies[id.index()].take()).collect();
        Ok(())
    }

    /// Runs an inlining pass. A function that may be copied more than once gets `tidy` before its callers see it.
    pub fn run_bottom_up(&mut self, pass: Pass, tidy: &[Pass]) -> Result<()> {
        let Body::BottomUp(policy) = pass.body() else { return self.run(&[pass]) };
        if !self.module.functions.iter().any(|function| scan::contains(function, &[Opcode::Call])) {
            return Ok(());
        }
        let graph = CallGraph::new(self.module, &self.arena);
        let (order, mut bodies) = self.take_bodies();
        let mut callees: Vec<Option<Callee>> = bodies.iter().map(|_| None).collect();
        for level in &graph.levels {
            let mut batch: Vec<Function> = level.iter().filter_map(|id| bodies[id.index()].take()).collect();
            let inliner = Inliner { policy, graph: &graph, callees: &callees };
            batch.iter().try_for_each(|function| inliner.check_growth(function, &self.module.globals))?;
            self.for_each(&mut batch, &|worker| {
                worker.apply(pass, &|function, context| inliner.run(function, context))?;
                worker.run(if graph.is_shared(worker.id()) { tidy } else { &[] }).map(drop)
            })?;
            for function in batch {
                let id = function.id;
                callees[id.index()] = Some(Callee::new(function));
            }
        }
        let body = |id: &GlobalId| bodies[id.index()].take().or_else(|| Some(callees[id.index()].take()?.body));
        self.module.functions = order.iter().filter_map(body).collect();
        Ok(())
    }

    /// The functions' order, and their bodies indexed by global.
    fn take_bodies(&mut self) -> (Vec<GlobalId>, Vec<Option<Function>>) {
        let order = self.module.functions.iter().map(|function| function.id).collect();
        let mut bodies: Vec<_> = self.module.globals.ids().map(|_| None).collect();
        for function in self.module.functions.drain(..) {
            let id = function.id;
            bodies[id.index()] = Some(function);
        }
        (order, bodies)
    }

    fn run_on_module(&mut self, pass: Pass, run: fn(&mut Module, &ModuleContext<'_>) -> bool) -> Result<()> {
        let Pipeline { costs, is_prelink, collect_remarks, time_passes, verify_each, .. } = *self.settings;
        let start = time_passes.then(Instant::now);
        let remarks = RefCell::default();
        self.arena.reset();
        let context =
            ModuleContext { costs, arena: &self.arena, remarks: collect_remarks.then_some(&remarks), is_prelink };
        let changed = run(self.module, &context);
        self.report.remarks.append(&mut remarks.into_inner());
        self.report.add_time_since(pass.name(), start);
        if self.settings.printer.is_some() {
            self.run_on_all(&|worker| {
                worker.print_after(pass, changed);
                Ok(())
            })?;
        }
        if changed && verify_each { self.run_on_all(&|worker| worker.check_after(pass)) } else { Ok(()) }
    }

    pub fn run_on_all(&mut self, job: &Job<'_>) -> Result<()> {
        let mut functions = std::mem::take(&mut self.module.functions);
        let outcome = self.for_each(&mut functions, job);
        self.module.functions = functions;
        outcome
    }

    /// Runs `job` on each function, and keeps the reports and the first error in the functions' order.
    fn for_each(&mut self, functions: &mut [Function], job: &Job<'_>) -> Result<()> {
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
