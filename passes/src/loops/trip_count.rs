//! Finds the iteration in which a loop is sure to leave: by formula for a counter, or else by running its test.

use comber_core::{Block, Flags, Function, IntPredicate, Opcode, Value, fold, low_bits, sign_extend};
use smallvec::SmallVec;

use super::counter::{Counter, Sum};
use super::nest::terminator;
use super::{Nest, Shape};

const MAX_RUN_ITERATIONS: u64 = 128;
const MAX_RUN_VALUES: usize = 24;
const MAX_TESTS: usize = 8;

#[derive(Clone, Copy)]
pub struct TripCount {
    /// How often the header runs, unless the loop leaves earlier by another test.
    pub count: u64,
    pub exiting: Block,
    /// Where `exiting` goes in every iteration before the last, if no other test shares its branch.
    pub stay: Option<Block>,
    pub leave: Block,
}

/// A condition that ends the loop when it has the value `leaves_on`, and is evaluated in every iteration.
#[derive(Clone, Copy)]
pub struct Test {
    pub condition: Value,
    pub leaves_on: bool,
    pub exiting: Block,
}

pub fn trip_count(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>) -> Option<TripCount> {
    let counted = tests(function, nest, shape).into_iter().filter_map(|test| {
        let count = by_formula(function, shape, test).or_else(|| by_running(function, shape, test))?;
        let branch = terminator(function, test.exiting);
        let targets = function.block_operands(branch);
        let leaving = usize::from(nest.loops.contains(shape.id, targets[0]));
        let stay = (function.operand(branch, 0) == test.condition).then_some(targets[1 - leaving]);
        Some(TripCount { count, exiting: test.exiting, stay, leave: targets[leaving] })
    });
    counted.min_by_key(|trips| trips.count)
}

pub fn tests(function: &Function, nest: &Nest<'_>, shape: &Shape<'_>) -> SmallVec<[Test; 4]> {
    let mut tests = SmallVec::<[Test; 4]>::new();
    for (exiting, outside) in nest.exits(function, shape) {
        if let Some([condition]) = function.matches(terminator(function, exiting), Opcode::CondBr)
            && nest.loops.innermost(exiting) == Some(shape.id)
            && nest.dominators.dominates(exiting, shape.latch)
        {
            tests.push(Test { condition, leaves_on: function.successors(exiting)[0] == outside, exiting });
        }
    }
    for index in 0..MAX_TESTS {
        let Some(&test) = tests.get(index) else { break };
        tests.extend(parts(function, test).into_iter().flatten().map(|condition| Test { condition, ..test }));
    }
    tests
}

/// The two conditions of an "and" or "or", if either alone makes the loop leave.
fn parts(function: &Function, test: Test) -> Option<[Value; 2]> {
    if let Some([first, if_true, if_false]) = function.matches(test.condition, Opcode::Select) {
        let (short_circuit, second) = if test.leaves_on { (if_true, if_false) } else { (if_false, if_true) };
        return (function.constant(short_circuit) == Some(test.leaves_on.into())).then_some([first, second]);
    }
    function.matches(test.condition, if test.leaves_on { Opcode::Or } else { Opcode::And })
}

/// The loop goes on while `counter predicate bound`.
pub fn counted_test(function: &Function, shape: &Shape<'_>, test: Test) -> Option<(Counter, IntPredicate, Value)> {
    let [left, right] = function.matches(test.condition, Opcode::ICmp)?;
    let predicate = function.int_predicate(test.condition);
    let predicate = if test.leaves_on { predicate.inverse() } else { predicate };
    let forward = Counter::of(function, shape, left).map(|counter| (counter, predicate, right));
    forward.or_else(|| Counter::of(function, shape, right).map(|counter| (counter, predicate.swapped(), left)))
}

fn by_formula(function: &Function, shape: &Shape<'_>, test: Test) -> Option<u64> {
    let (Counter { first, step }, predicate, bound) = counted_test(function, shape, test)?;
    let (bits, bound) = (function.ty(bound).bits(), Sum::of(function, bound));
    if first.base != bound.base || bits > 64 || step != i128::from(sign_extend(step as u64, bits)) {
        return None;
    }
    if predicate == IntPredicate::NE {
        let distance = ((bound.offset - first.offset) * step.signum()).rem_euclid(1 << bits);
        return u64::try_from(distance / step.abs() + 1).ok().filter(|_| distance % step == 0);
    }
    let no_wrap = if predicate.is_signed() { Flags::NSW } else { Flags::NUW };
    if predicate.is_equality() || first.base.is_some() && !(first.flags & bound.flags).contains(no_wrap) {
        return None;
    }
    // Without a base, the numbers are what the compare sees. With one, nothing wraps, so it cancels.
    let as_compared = |number: i128| match (first.base, predicate.is_signed()) {
        (Some(_), _) => number,
        (None, true) => sign_extend(number as u64, bits).into(),
        (None, false) => (number as u64 & low_bits(bits)).into(),
    };
    let direction = if predicate.holds_if_less() { 1 } else { -1 };
    let start = as_compared(first.offset);
    let distance = (as_compared(bound.offset) - start) * direction + i128::from(predicate.holds_if_equal());
    let steps = (distance.max(0) as u128).div_ceil(step.unsigned_abs()) as i128;
    let last = start + steps * step;
    u64::try_from(steps + 1).ok().filter(|_| (steps == 0 || step.signum() == direction) && as_compared(last) == last)
}

/// The values that a test depends on, operands first, with their bits in the current iteration.
struct Slice<'a> {
    function: &'a Function,
    shape: &'a Shape<'a>,
    values: SmallVec<[(Value, u64); MAX_RUN_VALUES]>,
    /// For each header phi, its index and that of its next value.
    carried: SmallVec<[(usize, usize); 4]>,
}

fn by_running(function: &Function, shape: &Shape<'_>, test: Test) -> Option<u64> {
    let mut slice = Slice { function, shape, values: SmallVec::new(), carried: SmallVec::new() };
    let condition = slice.include(test.condition, 0)?;
    let mut index = 0;
    while let Some(&(value, _)) = slice.values.get(index) {
        if function.opcode(value) == Opcode::Phi {
            let next = slice.include(function.incoming(value, shape.latch)?, 0)?;
            slice.carried.push((index, next));
        }
        index += 1;
    }
    for count in 1..=MAX_RUN_ITERATIONS {
        slice.evaluate()?;
        if (slice.values[condition].1 != 0) == test.leaves_on {
            return Some(count);
        }
        slice.advance();
    }
    None
}

impl Slice<'_> {
    fn find(&self, value: Value) -> Option<usize> {
        self.values.iter().position(|&(known, _)| known == value)
    }

    fn include(&mut self, value: Value, depth: usize) -> Option<usize> {
        let function = self.function;
        if let Some(index) = self.find(value) {
            return Some(index);
        }
        let bits = match function.opcode(value) {
            _ if self.values.len().max(depth) >= MAX_RUN_VALUES => return None,
            Opcode::Phi if function.block_of(value) == self.shape.header => {
                function.constant(function.incoming(value, self.shape.preheader)?)?
            }
            opcode if opcode.is_pure() && opcode != Opcode::Freeze => {
                function.operands(value).try_for_each(|operand| self.include(operand, depth + 1).map(drop))?;
                0
            }
            _ => function.constant(value)?,
        };
        self.values.push((value, bits));
        Some(self.values.len() - 1)
    }

    fn evaluate(&mut self) -> Option<()> {
        let function = self.function;
        for index in 0..self.values.len() {
            let value = self.values[index].0;
            if function.opcode(value).is_pure() {
                let arguments = function.operands(value).map(|operand| Some(self.values[self.find(operand)?].1));
                let arguments: SmallVec<[u64; 3]> = arguments.collect::<Option<_>>()?;
                let operand_type = function.ty(function.operand(value, 0));
                self.values[index].1 = fold::scalar(
                    function.opcode(value),
                    function.ty(value),
                    operand_type,
                    function.imm(value),
                    &arguments,
                )?;
            }
        }
        Some(())
    }

    fn advance(&mut self) {
        let next: SmallVec<[u64; 4]> = self.carried.iter().map(|&(_, next)| self.values[next].1).collect();
        self.carried.iter().zip(next).for_each(|(&(phi, _), bits)| self.values[phi].1 = bits);
    }
}
