//! Checks the wait states of GCN and CDNA along the one path that a wave takes, for the emulator.

use super::hazards::Recent;
use super::paths::{Fate, Risk};
use super::program::Step;
use crate::isa::{MachineInst, Op};
use crate::target::Target;

/// An instruction, with the registers that it uses worked out.
pub struct TraceStep(Step);

impl TraceStep {
    pub fn new(inst: MachineInst, target: &Target) -> Self {
        Self(Step::new(inst, None, 0, target.wave))
    }
}

/// The instructions of one wave that may still be at work.
#[derive(Default)]
pub struct Trace(Vec<Recent>);

impl Trace {
    /// Says what is wrong if `step` comes too soon.
    pub fn follow(&mut self, TraceStep(step): &TraceStep, target: &Target) -> Result<(), &'static str> {
        let mut outcome = Ok(());
        self.0.retain_mut(|recent| match recent.fate(step, target) {
            Fate::Becomes(older) => {
                *recent = older;
                true
            }
            Fate::Strikes(problem) => {
                outcome = Err(problem);
                false
            }
            _ => false,
        });
        // Compilers judge a function at a time.
        if matches!(step.inst.op, Op::s_setpc_b64 | Op::s_swappc_b64) {
            self.0.clear();
        }
        Recent::arising_from(step, target, &mut |recent| self.0.push(recent));
        outcome
    }
}
