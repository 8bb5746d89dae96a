//! The hazards of RDNA 3: results that are read before the hardware has made them ready.

use super::drains;
use crate::check::paths::{Fate, Risk};
use crate::check::program::Step;
use crate::check::registers::Registers;
use crate::isa::{DependencyCounters, OpFlags, Operand};
use crate::target::Target;

/// Whether all earlier vector results are written once this step has been issued.
fn settles_vector_results(step: &Step) -> bool {
    step.is_lane_access() || drains(step, DependencyCounters::VECTOR_RESULTS)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SlowResult {
    /// The counts are of the instructions since.
    Transcendental {
        result: Registers,
        vector_count: u8,
        transcendental_count: u8,
    },
    Matrix(Registers),
}

impl Risk for SlowResult {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        if step.has(OpFlags::TRANSCENDENTAL) {
            add(Self::Transcendental { result: step.writes, vector_count: 0, transcendental_count: 0 });
        } else if step.has(OpFlags::MATRIX) {
            add(Self::Matrix(step.writes));
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        const MOST_VECTOR_BETWEEN: u8 = 5;
        const MOST_TRANSCENDENTAL_BETWEEN: u8 = 1;
        let source = |index: usize| Registers::run(step.inst.src[index], step.inst.src_dwords(index, target.wave));
        match self {
            Self::Transcendental { .. } if settles_vector_results(step) => Fate::Ends,
            _ if !step.is_valu() => Fate::Stays,
            Self::Transcendental { result, .. } if step.reads.overlaps(result) => {
                Fate::Strikes("hazard: the result of a transcendental is read too soon")
            }
            Self::Transcendental { result, vector_count, transcendental_count } => {
                let transcendental_count = transcendental_count + u8::from(step.has(OpFlags::TRANSCENDENTAL));
                if vector_count == MOST_VECTOR_BETWEEN || transcendental_count > MOST_TRANSCENDENTAL_BETWEEN {
                    return Fate::Ends;
                }
                Fate::Becomes(Self::Transcendental { result, vector_count: vector_count + 1, transcendental_count })
            }
            Self::Matrix(result) if step.has(OpFlags::MATRIX) && (source(0) | source(1)).overlaps(result) => {
                Fate::Strikes("hazard: a matrix product is a factor of the next")
            }
            Self::Matrix(_) => Fate::Ends,
        }
    }
}

/// In wave64, an instruction cannot take two fresh results if the scalar unit changed `exec` between them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Forwarding {
    /// `age` counts the vector instructions since the latest of the results.
    One {
        result: Registers,
        has_exec_changed: bool,
        age: u8,
    },
    Two {
        results: [Registers; 2],
        age: u8,
    },
}

impl Risk for Forwarding {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        if step.is_valu() && step.writes.overlaps(Registers::VECTORS) {
            add(Self::One { result: step.writes & Registers::VECTORS, has_exec_changed: false, age: 0 });
        }
    }

    fn fate(self, step: &Step, _: &Target) -> Fate<Self> {
        const MOST_BETWEEN_RESULTS: u8 = 2;
        const MOST_BEFORE_READ: u8 = 4;
        let changes_exec = step.has(OpFlags::WRITES_EXEC) || step.writes.overlaps(Registers::EXEC);
        match self {
            _ if settles_vector_results(step) => Fate::Ends,
            Self::One { result, age, .. } if !step.is_valu() && changes_exec => {
                Fate::Becomes(Self::One { result, has_exec_changed: true, age })
            }
            _ if !step.is_valu() => Fate::Stays,
            Self::One { result, .. } if step.writes.overlaps(result) => Fate::Ends,
            Self::One { result, has_exec_changed, age } => {
                let older = Self::One { result, has_exec_changed, age: age + 1 };
                let both = Self::Two { results: [result, step.writes & Registers::VECTORS], age: 0 };
                match (age < MOST_BETWEEN_RESULTS, has_exec_changed) {
                    (true, true) => Fate::Forks(older, both),
                    (true, false) => Fate::Becomes(older),
                    (false, true) => Fate::Becomes(both),
                    (false, false) => Fate::Ends,
                }
            }
            Self::Two { results, .. } if results.iter().all(|&result| step.reads.overlaps(result)) => {
                Fate::Strikes("hazard: two fresh results are read, with a change of exec between them")
            }
            Self::Two { results, age } if age < MOST_BEFORE_READ && !step.writes.overlaps(results[0] | results[1]) => {
                Fate::Becomes(Self::Two { results, age: age + 1 })
            }
            Self::Two { .. } => Fate::Ends,
        }
    }
}

/// In wave64, the hardware loses track of a write to a register that was last read as a lane mask.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mask {
    Read(Registers),
    /// `counter` has the bits of the [`DependencyCounters`] field that the write is on.
    Rewritten {
        registers: Registers,
        counter: i32,
    },
}

impl Mask {
    fn rewritten(registers: Registers, writer: &Step) -> Self {
        let counter = match writer.is_valu() {
            true if registers.overlaps(Registers::VCC) => DependencyCounters::VECTOR_VCC_RESULTS,
            true => DependencyCounters::VECTOR_SCALAR_RESULTS,
            false => DependencyCounters::SCALAR_RESULTS,
        };
        Self::Rewritten { registers, counter: counter.bits() }
    }
}

impl Risk for Mask {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        let masks = step.masks - Registers::EXEC - Registers::run(Operand::M0, 1);
        if !masks.is_empty() {
            add(Self::Read(masks));
        }
    }

    fn fate(self, step: &Step, _: &Target) -> Fate<Self> {
        let is_alu = step.is_valu() || step.format().is_scalar_alu();
        match self {
            Self::Read(registers) if !step.writes.overlaps(registers) => Fate::Stays,
            Self::Read(registers) => match (registers - step.writes, Self::rewritten(registers & step.writes, step)) {
                (rest, rewritten) if is_alu && rest.is_empty() => Fate::Becomes(rewritten),
                (rest, rewritten) if is_alu => Fate::Forks(Self::Read(rest), rewritten),
                (rest, _) if rest.is_empty() => Fate::Ends,
                (rest, _) => Fate::Becomes(Self::Read(rest)),
            },
            Self::Rewritten { counter, .. } if drains(step, DependencyCounters::from_bits_retain(counter)) => {
                Fate::Ends
            }
            Self::Rewritten { registers, .. } if is_alu && step.reads.overlaps(registers) => {
                Fate::Strikes("hazard: a lane mask is overwritten and read again without a wait")
            }
            Self::Rewritten { .. } => Fate::Stays,
        }
    }
}
