//! Unrolls a counted loop whose trip count is known only at run time. The original loop runs what is left over.
//!
//! A new counter holds the distance to the bound. While that is long enough for a whole group of copies, none
//! but the last of their tests can fail, so they are left out. No division is needed.

use comber_core::{Block, Builder, Function, IntPredicate, Opcode, Place, Value};

use super::counter::Counter;
use super::nest::{set_hint, terminator};
use super::trip_count::{counted_test, tests};
use super::{Nest, Shape};
use crate::surgery::Copier;

/// Keeps a group's whole stride far from wrapping in 32 bits.
const MAX_STEP: i128 = 1 << 20;

/// The loop goes on while `counter predicate bound`, tested in its latch and nowhere else.
#[derive(Clone, Copy)]
pub struct Countdown {
    counter: Counter,
    predicate: IntPredicate,
    bound: Value,
}

impl Countdown {
    /// `None` also for a loop that talks to other lanes, as a remainder would part them.
    pub fn of(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>) -> Option<Self> {
        let test = *tests(function, nest, shape).first().filter(|test| test.exiting == shape.latch)?;
        let (counter, predicate, bound) = counted_test(function, shape, test)?;
        let approaches = predicate == IntPredicate::NE
            || !predicate.is_equality() && predicate.holds_if_less() == (counter.step > 0);
        let is_plain = |inst: Value| !function.is_convergent(inst) && function.opcode(inst) != Opcode::Call;
        let is_suitable = approaches
            && counter.step.abs() <= MAX_STEP
            && matches!(function.ty(bound).bits(), 32 | 64)
            && function.ty(bound).is_int()
            && nest.is_invariant(function, shape, bound)
            && nest.exits(function, shape).len() == 1
            && shape.blocks.iter().flat_map(|&block| function.body(block)).all(is_plain);
        is_suitable.then_some(Self { counter, predicate, bound })
    }

    /// How far the first tested value is from the first that fails, or less.
    fn distance(self, builder: &mut Builder<'_>) -> Value {
        let (ty, Counter { first, step }) = (builder.function.ty(self.bound), self.counter);
        let offset = builder.function.make_int(ty, first.offset as i64);
        let start = first.base.map_or(offset, |base| builder.binary(Opcode::Add, base, offset));
        let (low, high) = if step > 0 { (start, self.bound) } else { (self.bound, start) };
        let gap = builder.binary(Opcode::Sub, high, low);
        let gap = builder.binary_with(Opcode::Add, gap, self.predicate.holds_if_equal().into());
        let (goes_on, zero) = (builder.icmp(self.predicate, start, self.bound), builder.function.make_int(ty, 0));
        builder.select(goes_on, gap, zero)
    }

    /// Whether `distance` outlasts so many steps.
    fn outlasts(self, builder: &mut Builder<'_>, distance: Value, steps: u64) -> Value {
        let needed = builder.function.make_int(builder.function.ty(distance), self.stride(steps));
        builder.icmp(IntPredicate::UGT, distance, needed)
    }

    fn stride(self, steps: u64) -> i64 {
        self.counter.step.abs() as i64 * steps as i64
    }

    /// Branches from the preheader to the original loop, or to the block that is given back. Also gives the distance.
    pub fn guard(self, function: &mut Function, shape: &Shape<'_>, copies: u64) -> (Block, Value) {
        let entry = function.add_block();
        let mut builder = function.at(Place::End(shape.preheader));
        let distance = self.distance(&mut builder);
        let is_long = self.outlasts(&mut builder, distance, copies - 2);
        builder.cond_br(is_long, entry, shape.header);
        (entry, distance)
    }

    /// Makes `latch`, which jumps to the group's header, do so only while a whole group is left. Otherwise the
    /// loop's own test chooses between the exit and the original loop.
    pub fn close(self, function: &mut Function, copier: &mut Copier<'_>, shape: &Shape<'_>, group: Group) {
        let Group { entry, latch, distance, copies } = group;
        let (header, rest) = (function.successors(latch)[0], function.add_block());
        let ty = function.ty(distance);
        let left = function.at(Place::Start(header)).phi(ty, &[distance], &[entry]);
        let mut builder = function.at(Place::End(latch));
        let next = builder.binary_with(Opcode::Add, left, -self.stride(copies));
        let has_group = self.outlasts(&mut builder, left, 2 * copies - 2);
        builder.cond_br(has_group, header, rest);
        function.add_pair(left, next, latch);
        copier.release(shape.header);
        copier.copy_terminator(function, shape.latch, terminator(function, shape.latch), rest, None);
        set_hint(function, shape.latch, comber_core::LoopHint::NoUnroll);
    }
}

/// The copies that run with one test.
pub struct Group {
    pub entry: Block,
    pub latch: Block,
    pub distance: Value,
    pub copies: u64,
}
