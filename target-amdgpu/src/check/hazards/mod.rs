//! Sequences of instructions that the hardware gets wrong, after the rules of LLVM's hazard recogniser.
//!
//! The rules go by generation, and not by the chip table's `Hazards`, so that a gap in that table is found too.

mod gcn;
mod mfma;
mod rdna1;
mod rdna3;
mod rdna4;
mod replay;

pub use gcn::Recent;

use super::Finding;
use super::paths::{self, Fate, Risk};
use super::program::{Program, Step};
use crate::isa::{DependencyCounters, Op, OpFlags};
use crate::target::{Extensions, Generation, Target, WaveSize};

pub fn check(program: &Program, is_entry: bool) -> Result<(), Finding> {
    match program.target.generation() {
        Generation::Gfx9 | Generation::Gfx90a | Generation::Gfx942 => {
            paths::follow::<Recent>(program, &[])?;
            paths::follow::<replay::Run>(program, &[])
        }
        Generation::Gfx10 => {
            rdna1::check_branch_offsets(program)?;
            paths::follow::<rdna1::Hazard>(program, &[])?;
            paths::follow::<replay::Run>(program, &[])?;
            paths::follow::<ExecFromCompare>(program, &[])?;
            paths::follow::<FloatAtomic>(program, &[])
        }
        Generation::Gfx10_3 => paths::follow::<FloatAtomic>(program, &[]),
        Generation::Gfx11 => {
            if program.target.wave == WaveSize::Wave64 {
                paths::follow::<rdna3::Forwarding>(program, &[])?;
                paths::follow::<rdna3::Mask>(program, &[])?;
            }
            // RDNA 3.5, which brought scalar floats, waits for transcendentals by itself.
            if !program.target.chip.extensions.contains(Extensions::SCALAR_FLOATS) {
                paths::follow::<rdna3::Transcendental>(program, &[])?;
            }
            paths::follow::<rdna3::MatrixProduct>(program, &[])?;
            paths::follow::<ExecFromCompare>(program, &[])
        }
        Generation::Gfx12 => {
            let from_caller: Vec<_> = rdna4::ScalarPair::all_read().filter(|_| !is_entry).collect();
            paths::follow(program, &from_caller)?;
            paths::follow::<rdna3::MatrixProduct>(program, &[])?;
            paths::follow::<ExecFromCompare>(program, &[])
        }
    }
}

fn wait_states(step: &Step) -> u8 {
    if step.inst.op == Op::s_nop { 1 + (step.inst.imm & 0xf) as u8 } else { 1 }
}

/// Whether the step waits for a field of `s_waitcnt_depctr` to reach zero.
fn drains(step: &Step, counter: DependencyCounters) -> bool {
    step.inst.op == Op::s_waitcnt_depctr && step.inst.imm & counter.bits() == 0
}

/// `v_cmpx` has written `exec`, which a lane permutation does not see until another vector instruction has run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ExecFromCompare;

impl Risk for ExecFromCompare {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        if step.is_valu() && step.has(OpFlags::WRITES_EXEC) {
            add(Self);
        }
    }

    fn fate(self, step: &Step, _: &Target) -> Fate<Self> {
        match step.inst.op {
            op if op.name().starts_with("v_permlane") => Fate::Strikes("hazard: a lane permutation follows v_cmpx"),
            op if step.is_valu() && op != Op::v_nop => Fate::Ends,
            _ => Fate::Stays,
        }
    }
}

/// A float atomic has yet to read the denormal mode.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FloatAtomic {
    cycles_left: i32,
}

impl Risk for FloatAtomic {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        if step.format().is_vector_memory() && step.has(OpFlags::FLOAT_ATOMIC) {
            add(Self { cycles_left: 3 });
        }
    }

    fn fate(self, step: &Step, _: &Target) -> Fate<Self> {
        let cycles_left = self.cycles_left - i32::from(wait_states(step));
        match step.inst.op {
            Op::s_denorm_mode => Fate::Strikes("hazard: the denormal mode changes under a float atomic"),
            _ if cycles_left <= 0 || step.is_valu() || is_counter_wait(step) => Fate::Ends,
            _ => Fate::Becomes(Self { cycles_left }),
        }
    }
}

fn is_counter_wait(step: &Step) -> bool {
    use Op::*;
    matches!(step.inst.op, s_waitcnt | s_waitcnt_vscnt | s_waitcnt_vmcnt | s_waitcnt_expcnt | s_waitcnt_lgkmcnt)
}
