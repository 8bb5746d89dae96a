//! Unrolls loops, fully where the trip count is known and the copies are small enough, and else in part.
//!
//! Full unrolling goes in rounds from the inside out, as each round makes the next level's size known. Copies
//! keep every exit that is not proved idle and there is no remainder loop, so lanes that ran a convergent
//! operation together still do.

use comber_core::analysis::use_counts;
use comber_core::{Block, Function, LoopHint};

use super::nest::{set_hint, terminator};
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
const PARTIAL_LIMIT: u64 = 150;
const MAX_PARTIAL_COPIES: u64 = 8;
/// The most rows that one run may add to a function.
const GROWTH_LIMIT: u64 = 200_000;

#[derive(Clone, Copy)]
struct Plan<'a> {
    shape: Shape<'a>,
    trips: Option<TripCount>,
    copies: u64,
    is_full: bool,
}

/// What is known of a loop, before any decision.
struct Candidate<'a> {
    shape: Shape<'a>,
    hint: LoopHint,
    trips: Option<TripCount>,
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
            let is_innermost =
                candidate.shape.blocks.iter().all(|&block| nest.loops.innermost(block) == Some(candidate.shape.id));
            let is_free = !plans.iter().any(|plan| nest.loops.contains(candidate.shape.id, plan.shape.header));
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
        if trips.is_none() && !matches!(hint, LoopHint::UnrollBy(_)) {
            return Self { shape, hint, trips, estimate: Estimate::default(), rows: 0 };
        }
        let rows = shape.blocks.iter().map(|&block| function.instructions(block).count() as u64).sum();
        Self { shape, hint, trips, estimate: estimate(&shape), rows }
    }

    fn full_limit(&self) -> u64 {
        match self.hint {
            LoopHint::Unroll | LoopHint::UnrollFully | LoopHint::UnrollBy(_) => HINTED_LIMIT,
            _ if self.estimate.frees_private_array => PRIVATE_ARRAY_LIMIT,
            _ if self.estimate.indexes_lds => LDS_LIMIT,
            _ => FULL_LIMIT,
        }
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
            copies,
            is_full: true,
        })
    }

    fn partial_plan(&self, is_innermost: bool, rows_left: u64) -> Option<Plan<'a>> {
        let size = |copies: u64| copies * u64::from(self.estimate.rolled);
        let copies = match self.hint {
            LoopHint::UnrollBy(by) => Some(u64::from(by)).filter(|&by| by > 1 && size(by) <= HINTED_LIMIT)?,
            LoopHint::None | LoopHint::Unroll if is_innermost => {
                let count = self.trips.filter(|trips| trips.stay.is_some())?.count;
                (2..=MAX_PARTIAL_COPIES)
                    .rev()
                    .find(|&copies| count.is_multiple_of(copies) && size(copies) <= PARTIAL_LIMIT)?
            }
            _ => return None,
        };
        let trips = self.trips.filter(|trips| trips.count.is_multiple_of(copies));
        (copies * self.rows <= rows_left).then_some(Plan { shape: self.shape, trips, copies, is_full: false })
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
        let Shape { id, preheader, header, blocks, .. } = plan.shape;
        let is_exported = |value: comber_core::Value| depths[value.index()] < nest.loops[id].depth;
        function.remove(terminator(function, preheader));
        copier.include(&[header]);
        copier.enter(preheader, preheader, header);
        let mut first_header = Block::NONE;
        for iteration in 1..=plan.copies {
            copier.include(&blocks[1..]);
            for &block in blocks {
                let is_header = if block == header {
                    !plan.is_full && iteration == 1
                } else {
                    nest.loops.headed_by(block).is_some()
                };
                let Some(copy) = copier.open(function, block, is_header) else { continue };
                if block == header && !plan.is_full {
                    first_header = first_header.get().unwrap_or(copy);
                    if iteration == plan.copies {
                        copier.close_loop(header, first_header)
                    } else {
                        copier.include(&[header])
                    }
                }
                copier.fill(function, block, copy, plan.decided_successor(block, iteration));
                copier.export(function, block, copy, is_exported);
                if block == plan.shape.latch && iteration == plan.copies && !plan.is_full {
                    set_hint(function, copy, LoopHint::NoUnroll);
                }
            }
        }
        copier.exclude(function, blocks);
    }
    copier.finish(function, context.arena);
}

impl Plan<'_> {
    fn decided_successor(&self, block: Block, iteration: u64) -> Option<Block> {
        let trips = self.trips.filter(|trips| trips.exiting == block)?;
        if iteration < self.copies { trips.stay } else { self.is_full.then_some(trips.leave) }
    }
}
