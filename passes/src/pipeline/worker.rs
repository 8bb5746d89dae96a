//! Runs passes on one function, and skips those that can have no work.

use std::cell::RefCell;
use std::time::Instant;

use bumpalo::Bump;
use comber_core::{Error, Function, FunctionFlags, GlobalId, Globals, Opcode, Result, scan, verify};

use super::registry::{Body, Pass};
use super::{Pipeline, Report};
use crate::Context;

const DEAD_ROWS_PER_LIVE_ROW: usize = 2;

pub struct Worker<'a> {
    settings: &'a Pipeline<'a>,
    globals: &'a Globals,
    function: &'a mut Function,
    arena: &'a mut Bump,
    report: Report,
    /// A bit for each pass that has found nothing to do since the function last changed.
    settled: u64,
}

impl<'a> Worker<'a> {
    pub fn new(
        settings: &'a Pipeline<'a>,
        globals: &'a Globals,
        function: &'a mut Function,
        arena: &'a mut Bump,
    ) -> Self {
        // What a pass found under other globals or costs may no longer hold.
        function.stop_tracking_changes();
        Self { settings, globals, function, arena, report: Report::default(), settled: 0 }
    }

    pub fn finish(self) -> Report {
        self.report
    }

    pub fn id(&self) -> GlobalId {
        self.function.id
    }

    pub fn is_kernel_without_calls(&self) -> bool {
        self.globals.is_kernel(self.id()) && !scan::contains(self.function, &[Opcode::Call])
    }

    /// Says whether any of the passes changed the function.
    pub fn run(&mut self, passes: &[Pass]) -> Result<bool> {
        let is_exempt = self.globals.declaration_of(self.function).attributes.flags.contains(FunctionFlags::OPT_NONE);
        let mut changed = false;
        for &pass in passes {
            match pass.body() {
                Body::PerFunction(..) if is_exempt => {}
                Body::PerFunction(_, needs) if !needs.is_empty() && !scan::contains(self.function, needs) => {
                    self.print_after(pass, false);
                }
                Body::PerFunction(run, _) => changed |= self.apply(pass, &run)?,
                _ => verify(self.function, self.globals, self.arena)?,
            }
        }
        Ok(changed)
    }

    /// Rewrites the tables if so many rows are dead that the passes to come would lose more by skipping them.
    pub fn compact_if_sparse(&mut self) {
        let dead_rows = scan::find(self.function, &[Opcode::Removed, Opcode::Forward], self.arena).count();
        if dead_rows > DEAD_ROWS_PER_LIVE_ROW * (self.function.value_count() - dead_rows) {
            let start = self.settings.time_passes.then(Instant::now);
            let old_bytes = self.function.table_bytes();
            self.function.compact(self.arena);
            self.settings.budget.inspect(|budget| budget.resize_tables(old_bytes, self.function.table_bytes()));
            self.report.add_time_since("compact", start);
        }
    }

    /// Blames a pass for anything that the verifier finds.
    pub fn check_after(&self, pass: Pass) -> Result<()> {
        verify(self.function, self.globals, self.arena).map_err(|error| {
            let message = format!("after {}, in `{}`: {error}", pass.name(), self.globals[self.id()].name);
            Error { position: error.position, ..Error::internal(message) }
        })
    }

    pub fn print_after(&mut self, pass: Pass, changed: bool) {
        if let Some(printer) = self.settings.printer.filter(|printer| printer.wants(pass, changed)) {
            let text = (printer.print)(self.globals, self.function);
            self.report.printed += &format!("; after {}\n{}\n", pass.name(), text.trim_start());
        }
    }

    pub fn apply(&mut self, pass: Pass, run: &dyn Fn(&mut Function, &Context<'_>) -> bool) -> Result<bool> {
        let bit = 1 << pass as u32;
        if self.settled & bit != 0 {
            self.print_after(pass, false);
            return Ok(false);
        }
        let start = self.settings.time_passes.then(Instant::now);
        let remarks = RefCell::default();
        self.arena.reset();
        let context = Context {
            globals: self.globals,
            costs: self.settings.costs,
            arena: self.arena,
            remarks: self.settings.collect_remarks.then_some(&remarks),
        };
        let old_bytes = self.function.table_bytes();
        let changed = run(self.function, &context);
        if let Some(budget) = self.settings.budget {
            budget.resize_tables(old_bytes, self.function.table_bytes());
            budget.check(self.arena)?;
        }
        self.report.remarks.append(&mut remarks.into_inner());
        self.report.add_time_since(pass.name(), start);
        self.settled = if changed { 0 } else { self.settled | bit };
        self.print_after(pass, changed);
        if changed && self.settings.verify_each {
            self.check_after(pass)?;
        }
        Ok(changed)
    }
}
