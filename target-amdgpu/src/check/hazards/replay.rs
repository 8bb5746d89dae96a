//! After a page fault, a whole run of loads is repeated. So none may overwrite what one of them reads.

use crate::check::paths::{Fate, Risk};
use crate::check::program::Step;
use crate::check::registers::Registers;
use crate::isa::Format;
use crate::target::Target;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Run {
    is_scalar: bool,
    reads: Registers,
    writes: Registers,
}

/// Whether the step is scalar, if it can be part of a run. RDNA repeats vector memory instructions one by one.
fn is_scalar(step: &Step, target: &Target) -> Option<bool> {
    let is_scalar = step.format() == Format::Smem;
    (is_scalar || step.format().is_vector_memory() && target.generation().is_gcn()).then_some(is_scalar)
}

impl Risk for Run {
    fn arising_from(step: &Step, target: &Target, add: &mut impl FnMut(Self)) {
        if let Some(is_scalar) = is_scalar(step, target).filter(|_| !step.writes.is_empty()) {
            add(Self { is_scalar, reads: step.reads, writes: step.writes });
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        let (reads, writes) = (self.reads | step.reads, self.writes | step.writes);
        if is_scalar(step, target) != Some(self.is_scalar) {
            Fate::Ends
        } else if reads.overlaps(writes) {
            Fate::Strikes("hazard: a run of loads overwrites one of its addresses")
        } else {
            Fate::Becomes(Self { reads, writes, ..self })
        }
    }
}
