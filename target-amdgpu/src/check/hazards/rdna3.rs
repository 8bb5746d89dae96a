//! The hazards of RDNA 3: results that are read before the hardware has made them ready.

use super::drains;
use crate::check::paths::{Fate, Risk};
use crate::check::program::Step;
use crate::check::registers::Registers;
use crate::isa::{DependencyCounters, OpFlags};
use crate::target::Target;

/// Whether all earlier vector results are written once this step has been issued.
fn settles_vector_results(step: &Step) -> bool {
    step.is_lane_access() || drains(step, DependencyCounters::VECTOR_RESULTS)
}

fn source(step: &Step, index: usize, target: &Target) -> Registers {
    Registers::run(step.inst.src[index], step.inst.src_dwords(index, target.wave))
}

/// Whether a step reads both results, other than as the halves of one operand.
fn reads_apart(step: &Step, results: [Registers; 2], target: &Target) -> bool {
    let has_both = |registers: Registers| results.iter().all(|&result| registers.overlaps(result));
    has_both(step.reads) && !(0..step.inst.src.len()).any(|index| has_both(source(step, index, target)))
}

/// The result of a transcendental, with counts of the instructions since.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Transcendental {
    result: Registers,
    /// For a 16-bit result, whether it is the high half of its register.
    half: Option<bool>,
    vector_count: u8,
    transcendental_count: u8,
}

impl Transcendental {
    fn is_read_by(self, step: &Step, target: &Target) -> bool {
        let (info, op_sel) = (step.inst.op.info(), step.inst.modifiers.op_sel);
        let is_other_half = |index: usize| info.src[index].is_16_bit() && self.half == Some(op_sel >> index & 1 == 0);
        let mut sources =
            (0..info.src.len()).filter(|&index| source(step, index, target).overlaps(self.result)).peekable();
        step.reads.overlaps(self.result) && !(sources.peek().is_some() && sources.all(is_other_half))
    }
}

impl Risk for Transcendental {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        const HIGH_RESULT: u8 = 1 << 3;
        if step.has(OpFlags::TRANSCENDENTAL) {
            let half = step.inst.op.info().dst[0].is_16_bit().then_some(step.inst.modifiers.op_sel & HIGH_RESULT != 0);
            add(Self { result: step.writes, half, vector_count: 0, transcendental_count: 0 });
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        const MOST_VECTOR_BETWEEN: u8 = 5;
        const MOST_TRANSCENDENTAL_BETWEEN: u8 = 1;
        let vector_count = self.vector_count + 1;
        let transcendental_count = self.transcendental_count + u8::from(step.has(OpFlags::TRANSCENDENTAL));
        if settles_vector_results(step) {
            Fate::Ends
        } else if !step.is_valu() {
            Fate::Stays
        } else if self.is_read_by(step, target) {
            Fate::Strikes("hazard: the result of a transcendental is read too soon")
        } else if vector_count > MOST_VECTOR_BETWEEN || transcendental_count > MOST_TRANSCENDENTAL_BETWEEN {
            Fate::Ends
        } else {
            Fate::Becomes(Self { vector_count, transcendental_count, ..self })
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MatrixProduct(Registers);

impl Risk for MatrixProduct {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        if step.has(OpFlags::MATRIX) {
            add(Self(step.writes));
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        let mut inputs = 0..if step.has(OpFlags::SPARSE) { 3 } else { 2 };
        if step.has(OpFlags::MATRIX) && inputs.any(|index| source(step, index, target).overlaps(self.0)) {
            Fate::Strikes("hazard: a matrix product is a factor of the next")
        } else if step.is_valu() {
            Fate::Ends
        } else {
            Fate::Stays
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

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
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
            Self::Two { results, .. } if reads_apart(step, results, target) => {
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
        let masks = step.masks - Registers::EXEC - Registers::M0;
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
