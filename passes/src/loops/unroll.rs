//! Unrolls loops, fully where the trip count is known and the copies are small enough, and else in part.
//!
//! Full unrolling goes in rounds from the inside out, as each round makes the next level's size known. Copies
//! keep every exit that is not proved idle, and a loop with a convergent operation gets no remainder, so lanes
//! that ran it together still do.

use comber_core::analysis::use_counts;
use comber_core::{Block, Function, LoopHint, Value};

use super::nest::{set_hint, terminator};
use super::remainder::{Countdown, Group};
use super::trip_count::{TripCount, trip_count};
use super::unrolled_size::{Change, Estimate, Estimator};
use super::{Nest, Shape};
use crate::Context;
use crate::surgery::Copier;

const PASS: &str = "loop-unroll";
const MAX_ROUNDS: usize = 8;
/// Limits on the size of all the copies together.
const FULL_LIMIT: u64 = 300;
const LDS_LIMIT: u64 = 1000;
const PRIVATE_ARRAY_LIMIT: u64 = 2700;
const HINTED_LIMIT: u64 = 16 * 1024;
/// For each branch that a counter steers, as the copies may lose it or share its condition.
const STEERED_BRANCH_BONUS: u64 = 200;
/// The limit grows with the share of the body that folds away, up to this factor.
const MAX_FOLDING_BOOST: u64 = 4;
const PARTIAL_LIMIT: u64 = 150;
const RUN_TIME_COPIES: u64 = 4;
const MAX_PARTIAL_COPIES: u64 = 8;
/// The most rows that one run may add to a function.
const GROWTH_LIMIT: u64 = 200_000;

#[derive(Clone, Copy)]
struct Plan<'a> {
    shape: Shape<'a>,
    trips: Option<TripCount>,
    countdown: Option<Countdown>,
    copies: u64,
    is_full: bool,
}

/// What is known of a loop, before any decision.
struct Candidate<'a> {
    shape: Shape<'a>,
    hint: LoopHint,
    trips: Option<TripCount>,
    countdown: Option<Countdown>,
    estimate: Estimate,
    rows: u64,
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let (mut changed, mut rows_left) = (false, GROWTH_LIMIT);
    for _ in 0..MAX_ROUNDS {
        let Some(nest) = Nest::normalise(function, context.arena, &mut changed) else { break };
        let plans = choose(function, &nest, &mut rows_left, context);
        if !plans.is_empty() {
            apply(function, &nest, &plans, context);
            changed = true;
        }
        if !plans.iter().any(|plan| plan.is_full) {
            break;
        }
    }
    changed
}

/// Disjoint loops to unroll fully, or if there is none, those to unroll in part.
fn choose<'a>(function: &Function, nest: &Nest<'a>, rows_left: &mut u64, context: &Context<'_>) -> Vec<Plan<'a>> {
    let mut estimator = None;
    let mut is_busy = vec![false; nest.loops.ids().len()];
    let (mut plans, mut declined) = (Vec::new(), Vec::new());
    for shape in nest.shapes() {
        if !is_busy[shape.id.index()] {
            let candidate = Candidate::new(function, nest, shape, |shape| {
                let arena = context.arena;
                let changes = || arena.alloc_slice_fill_copy(function.value_count(), Change::Varies);
                let new = || Estimator {
                    function,
                    nest,
                    context,
                    use_counts: use_counts(function, arena),
                    changes: changes(),
                };
                estimator.get_or_insert_with(new).estimate(shape)
            });
            match candidate.full_plan(*rows_left) {
                Some(plan) => plans.push(candidate.accept(function, plan, rows_left, context)),
                None => declined.push(candidate),
            }
            is_busy[shape.id.index()] = plans.last().is_some_and(|plan| plan.shape.id == shape.id);
        }
        if let Some(parent) = nest.loops[shape.id].parent {
            is_busy[parent.index()] |= is_busy[shape.id.index()];
        }
    }
    if plans.is_empty() {
        for candidate in declined {
            let is_innermost = nest.is_innermost(&candidate.shape);
            let is_free =
                is_innermost || !plans.iter().any(|plan| nest.loops.contains(candidate.shape.id, plan.shape.header));
            match candidate.partial_plan(is_innermost, *rows_left).filter(|_| is_free) {
                Some(plan) => plans.push(candidate.accept(function, plan, rows_left, context)),
                None => context.remark(PASS, candidate.shape.position(function), || candidate.excuse()),
            }
        }
    }
    plans
}

impl<'a> Candidate<'a> {
    fn new(
        function: &Function,
        nest: &Nest<'_>,
        shape: Shape<'a>,
        estimate: impl FnOnce(&Shape<'_>) -> Estimate,
    ) -> Self {
        let hint = shape.hint(function);
        let trips = (hint != LoopHint::NoUnroll).then(|| trip_count(function, nest, &shape)).flatten();
        let may_count_down = trips.is_none() && matches!(hint, LoopHint::None | LoopHint::Unroll);
        let countdown =
            (may_count_down && nest.is_innermost(&shape)).then(|| Countdown::of(function, nest, &shape)).flatten();
        if trips.is_none() && countdown.is_none() && !matches!(hint, LoopHint::UnrollBy(_)) {
            return Self { shape, hint, trips, countdown, estimate: Estimate::default(), rows: 0 };
        }
        let rows = shape.blocks.iter().map(|&block| function.instructions(block).count() as u64).sum();
        Self { shape, hint, trips, countdown, estimate: estimate(&shape), rows }
    }

    fn full_limit(&self) -> u64 {
        let Estimate { rolled, unrolled, control, steered_branches, .. } = self.estimate;
        let base = match self.hint {
            LoopHint::Unroll | LoopHint::UnrollFully | LoopHint::UnrollBy(_) => return HINTED_LIMIT,
            _ if self.estimate.frees_private_array => PRIVATE_ARRAY_LIMIT,
            _ if self.estimate.indexes_lds => LDS_LIMIT,
            _ => FULL_LIMIT,
        };
        let limit = base + STEERED_BRANCH_BONUS * u64::from(steered_branches);
        let boost = u64::from(rolled.saturating_sub(control) / unrolled.max(1)).clamp(1, MAX_FOLDING_BOOST);
        (limit * boost).min(PRIVATE_ARRAY_LIMIT)
    }

    /// A copy that folds to nothing still takes time to make.
    fn full_size(&self, count: u64) -> u64 {
        count.saturating_mul(self.estimate.unrolled.max(1).into())
    }

    fn full_plan(&self, rows_left: u64) -> Option<Plan<'a>> {
        let copies = self.trips?.count;
        let is_wanted = !matches!(self.hint, LoopHint::UnrollBy(by) if u64::from(by) < copies);
        let fits = self.full_size(copies) <= self.full_limit() && copies.saturating_mul(self.rows) <= rows_left;
        (copies == 1 || is_wanted && fits).then_some(Plan {
            shape: self.shape,
            trips: self.trips,
            countdown: None,
            copies,
            is_full: true,
        })
    }

    fn partial_plan(&self, is_innermost: bool, rows_left: u64) -> Option<Plan<'a>> {
        let size = |copies: u64| copies * u64::from(self.estimate.rolled);
        let copies = match self.hint {
            LoopHint::UnrollBy(by) => Some(u64::from(by)).filter(|&by| by > 1 && size(by) <= HINTED_LIMIT)?,
            _ if self.countdown.is_some() => {
                // The gain is in loads that overlap or merge.
                let pays = self.estimate.has_loads && size(RUN_TIME_COPIES) <= PARTIAL_LIMIT;
                Some(RUN_TIME_COPIES).filter(|_| pays)?
            }
            LoopHint::None | LoopHint::Unroll if is_innermost => {
                let count = self.trips.filter(|trips| trips.stay.is_some())?.count;
                (2..=MAX_PARTIAL_COPIES)
                    .rev()
                    .find(|&copies| count.is_multiple_of(copies) && size(copies) <= PARTIAL_LIMIT)?
            }
            _ => return None,
        };
        let trips = self.trips.filter(|trips| trips.count.is_multiple_of(copies));
        (copies * self.rows <= rows_left).then_some(Plan {
            shape: self.shape,
            trips,
            countdown: self.countdown,
            copies,
            is_full: false,
        })
    }

    fn accept(&self, function: &Function, plan: Plan<'a>, rows_left: &mut u64, context: &Context<'_>) -> Plan<'a> {
        *rows_left = rows_left.saturating_sub(plan.copies * self.rows);
        context.remark(PASS, self.shape.position(function), || {
            if plan.is_full {
                format!(
                    "fully unrolled {} times: size {} within {}",
                    plan.copies,
                    self.full_size(plan.copies),
                    self.full_limit()
                )
            } else {
                format!("unrolled by {}: size {}", plan.copies, plan.copies * u64::from(self.estimate.rolled))
            }
        });
        plan
    }

    fn excuse(&self) -> String {
        match self.trips.map(|trips| self.full_size(trips.count)) {
            _ if self.hint == LoopHint::NoUnroll => "not unrolled: its hint forbids it".into(),
            None => "not unrolled: its trip count is not known".into(),
            Some(size) if size > self.full_limit() => format!("not unrolled: size {size} over {}", self.full_limit()),
            Some(_) => "not unrolled: the function has grown too much".into(),
        }
    }
}

fn apply(function: &mut Function, nest: &Nest<'_>, plans: &[Plan<'_>], context: &Context<'_>) {
    let depths = nest.enclosing_depths(function, context.arena);
    let mut copier = Copier::within(function, context.arena);
    for plan in plans {
        let (shape, copies) = (&plan.shape, plan.copies);
        let guard = plan.countdown.map(|countdown| countdown.guard(function, shape, copies));
        if guard.is_none() {
            function.remove(terminator(function, shape.preheader));
        }
        copier.include(&[shape.header]);
        copier.enter(shape.preheader, guard.map_or(shape.preheader, |(entry, _)| entry), shape.header);
        let is_exported = |value: Value| depths[value.index()] < nest.loops[shape.id].depth;
        if let Some(latch) = plan.copy_iterations(function, nest, &mut copier, &is_exported).filter(|_| !plan.is_full) {
            if let Some((countdown, (entry, distance))) = plan.countdown.zip(guard) {
                countdown.close(function, &mut copier, shape, Group { entry, latch, distance, copies });
            }
            set_hint(function, latch, LoopHint::NoUnroll);
        }
        copier.exclude(function, shape.blocks);
    }
    copier.finish(function, context.arena);
}

impl Plan<'_> {
    /// Gives the last iteration's copy of the latch, if that is reached.
    fn copy_iterations(
        &self,
        function: &mut Function,
        nest: &Nest<'_>,
        copier: &mut Copier<'_>,
        is_exported: &dyn Fn(Value) -> bool,
    ) -> Option<Block> {
        let Shape { header, latch, blocks, .. } = self.shape;
        let (mut first_header, mut last_latch) = (None, None);
        for iteration in 1..=self.copies {
            copier.include(&blocks[1..]);
            let is_last = iteration == self.copies;
            for &block in blocks {
                let heads_copies = block == header && !self.is_full;
                let is_inner_header = block != header && nest.loops.headed_by(block).is_some();
                let Some(copy) = copier.open(function, block, is_inner_header || heads_copies && iteration == 1) else {
                    continue;
                };
                if heads_copies {
                    let first = *first_header.get_or_insert(copy);
                    if is_last { copier.close_loop(header, first) } else { copier.include(&[header]) }
                }
                copier.fill(function, block, copy, self.decided_successor(block, is_last));
                copier.export(function, block, copy, is_exported);
                last_latch = last_latch.or((block == latch && is_last).then_some(copy));
            }
        }
        last_latch
    }

    fn decided_successor(&self, block: Block, is_last: bool) -> Option<Block> {
        if self.countdown.is_some() {
            return (block == self.shape.latch).then_some(self.shape.header);
        }
        let trips = self.trips.filter(|trips| trips.exiting == block)?;
        if is_last { self.is_full.then_some(trips.leave) } else { trips.stay }
    }
}
