//! The hazard of RDNA 4: once the vector ALU has read a pair of scalar registers, the hardware may miss a later
//! write to either. Whoever reads that write must wait for it with `s_wait_alu`.

use super::drains;
use crate::check::paths::{Fate, Risk};
use crate::check::program::Step;
use crate::check::registers::Registers;
use crate::isa::{DependencyCounters, Format, Op, Operand};
use crate::target::Target;

/// The general scalar registers and `vcc`.
const PAIRS: u16 = Operand::VCC.0 / 2 + 1;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ScalarPair {
    Read(Registers),
    Rewritten { registers: Registers, by_vector: bool },
}

impl ScalarPair {
    /// What a function must assume of its caller and of its callees.
    pub fn all_read() -> impl Iterator<Item = Self> {
        pairs().map(Self::Read)
    }
}

fn pairs() -> impl Iterator<Item = Registers> {
    (0..PAIRS).map(|pair| Registers::run(Operand(2 * pair), 2))
}

/// Scalar, buffer and image accesses wait for all scalar results; flat, global and scratch ones do not. A scalar
/// instruction waits for the vector ALU's if it uses any.
fn settles(step: &Step, registers: Registers, by_vector: bool) -> bool {
    let (counter, group) = match registers.overlaps(Registers::VCC) {
        true => (DependencyCounters::VECTOR_VCC_RESULTS, Registers::VCC),
        false => {
            (DependencyCounters::VECTOR_SCALAR_RESULTS, Registers::run(Operand::sgpr(0), Operand::SGPR_COUNT.into()))
        }
    };
    matches!(step.format(), Format::Smem | Format::Mubuf | Format::Mimg)
        || drains(step, if by_vector { counter } else { DependencyCounters::SCALAR_RESULTS })
        || by_vector && step.format().is_scalar_alu() && (step.reads | step.writes).overlaps(group)
}

impl Risk for ScalarPair {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        if step.inst.op == Op::s_swappc_b64 {
            Self::all_read().for_each(add);
        } else if step.is_valu() && step.reads.overlaps(Registers::SCALARS) {
            for pair in pairs().filter(|&pair| step.reads.overlaps(pair)) {
                add(Self::Read(pair));
                if step.writes.overlaps(pair) {
                    add(Self::Rewritten { registers: pair & step.writes, by_vector: true });
                }
            }
        }
    }

    fn fate(self, step: &Step, _: &Target) -> Fate<Self> {
        let is_alu = step.is_valu() || step.format().is_scalar_alu();
        match self {
            Self::Read(pair) if is_alu && step.writes.overlaps(pair) => {
                Fate::Forks(self, Self::Rewritten { registers: pair & step.writes, by_vector: step.is_valu() })
            }
            Self::Read(_) => Fate::Stays,
            Self::Rewritten { registers, by_vector } if settles(step, registers, by_vector) => Fate::Ends,
            Self::Rewritten { registers, .. } if is_alu && step.reads.overlaps(registers) => Fate::Strikes(
                "hazard: a scalar register that a vector instruction read is rewritten and read with no wait",
            ),
            Self::Rewritten { registers, .. } if (registers - step.writes).is_empty() => Fate::Ends,
            Self::Rewritten { .. } => Fate::Stays,
        }
    }
}
