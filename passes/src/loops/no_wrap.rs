//! Marks a counter's increment as not wrapping where the loop's own test shows it.
//!
//! Addresses that extend the counter can then be split into a base and an offset.

use comber_core::{Flags, Function, Opcode, Value, low_bits};

use super::trip_count::{counted_test, tests, trip_count};
use super::{Nest, Shape};

pub fn mark_increments(function: &mut Function, nest: &Nest<'_>, shape: &Shape<'_>) -> bool {
    let mut changed = false;
    function.edit_phis(shape.header, |function, phi| {
        let Some(next) = function.incoming(phi, shape.latch) else { return };
        let step = function.matches(next, Opcode::Add).filter(|&[base, _]| base == phi);
        let Some(step) = step.and_then(|[_, step]| function.signed_constant(step)) else { return };
        let known = function.flags(next);
        if !known.contains(Flags::NSW) {
            let proved = by_trip_count(function, nest, shape, phi, step).unwrap_or(Flags::empty())
                | by_guard(function, nest, shape, phi, next, step);
            function.set_flags(next, known | proved);
            changed |= !known.contains(proved);
        }
    });
    changed
}

fn by_trip_count(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>, phi: Value, step: i64) -> Option<Flags> {
    let start = function.incoming(phi, shape.preheader)?;
    let (signed, unsigned) = (function.signed_constant(start)?, function.constant(start)?);
    let travel = i128::from(step).checked_mul(trip_count(function, nest, shape)?.count.into())?;
    let largest = i128::from(low_bits(function.ty(phi).element_bits()));
    let mut flags = Flags::empty();
    flags.set(Flags::NSW, (-largest / 2 - 1..=largest / 2).contains(&travel.saturating_add(signed.into())));
    flags.set(Flags::NUW, step > 0 && travel.saturating_add(unsigned.into()) <= largest);
    Some(flags)
}

/// A counter that the header has found to be below something has room for one more.
fn by_guard(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>, phi: Value, next: Value, step: i64) -> Flags {
    let is_guard = |test: &super::trip_count::Test| {
        test.exiting == shape.header && function.block_of(next) != shape.header && step.unsigned_abs() == 1
    };
    let proofs = tests(function, nest, shape).into_iter().filter(is_guard).filter_map(|test| {
        let (_, predicate, bound) = counted_test(function, shape, test)?;
        let is_on_phi = bound != phi && function.operands(test.condition).any(|operand| operand == phi);
        let has_room =
            !predicate.is_equality() && !predicate.holds_if_equal() && predicate.holds_if_less() == (step > 0);
        let flag = if predicate.is_signed() { Some(Flags::NSW) } else { (step > 0).then_some(Flags::NUW) };
        flag.filter(|_| is_on_phi && has_room)
    });
    proofs.collect()
}
