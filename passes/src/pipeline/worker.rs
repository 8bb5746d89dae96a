//! Runs passes on one function, and skips those that can have no work.

use std::cell::RefCell;
use std::time::Instant;

use bumpalo::Bump;
use comber_core::{Function, Globals, Result};

use super::registry::{Body, Pass};
use super::{Pipeline, Report};
use crate::Context;

pub struct Worker<'a> {
    settings: &'a Pipeline<'a>,
    globals: &'a Globals,
    function: &'a mut Function,
    arena: &'a mut Bump,
    report: Report,
}

impl<'a> Worker<'a> {
    pub fn new(
        settings: &'a Pipeline<'a>,
        globals: &'a Globals,
        function: &'a mut Function,
        arena: &'a mut Bump,
    ) -> Self {
        Self { settings, globals, function, arena, report: Report::default() }
    }

    pub fn finish(self) -> Report {
        self.report
    }

    pub fn run(&mut self, passes: &[Pass]) -> Result<()> {
        for &pass in passes {
            if let Body::PerFunction(run, needs) = pass.body()
                && (needs.is_empty() || self.function.opcodes().iter().any(|opcode| needs.contains(opcode)))
            {
                self.apply(pass, &run)?;
            }
        }
        Ok(())
    }

    fn apply(&mut self, pass: Pass, run: &dyn Fn(&mut Function, &Context<'_>) -> bool) -> Result<bool> {
        let start = self.settings.time_passes.then(Instant::now);
        let remarks = RefCell::default();
        self.arena.reset();
        let context = Context {
            globals: self.globals,
            costs: self.settings.costs,
            arena: self.arena,
            remarks: self.settings.collect_remarks.then_some(&remarks),
        };
        let changed = run(self.function, &context);
        self.report.remarks.append(&mut remarks.into_inner());
        if let Some(start) = start {
            self.report.add_time(pass.name(), start.elapsed());
        }
        Ok(changed)
    }
}
