//! The rules for exports and parameter loads, which share a counter.
//!
//! Exports to different kinds of target finish in any order, so only a count of zero settles one. Parameter loads
//! keep their order while no export is among them.

use super::Finding;
use super::paths::{self, Fate, Risk};
use super::program::{Program, Step};
use super::registers::Registers;
use crate::isa::{DependencyCounters, Format, Op, OpFlags, WaitCounts};
use crate::target::{Generation, Target};

/// The count that waits for nothing.
const LARGEST_COUNT: u8 = 7;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pending {
    /// An export has yet to read these.
    Export(Registers),
    Load {
        result: Registers,
        followers: u8,
    },
}

/// A memory access has yet to read these, and a parameter load does not wait for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Unread(Registers);

pub fn check(program: &Program) -> Result<(), Finding> {
    let has = |op: Op| program.steps.iter().any(|step| step.inst.op == op);
    if has(Op::lds_param_load) {
        paths::follow::<Unread>(program, &[])?;
    }
    if has(Op::exp) || has(Op::lds_param_load) { paths::follow::<Pending>(program, &[]) } else { Ok(()) }
}

fn awaited_count(step: &Step, target: &Target) -> u8 {
    match step.inst.op {
        Op::s_waitcnt => WaitCounts::from_imm(step.inst.imm, target.generation()).exp,
        Op::s_wait_expcnt | Op::s_waitcnt_expcnt => step.inst.imm.min(LARGEST_COUNT.into()) as u8,
        _ if step.format() == Format::QuadInterp => step.inst.literal as u8,
        _ => LARGEST_COUNT,
    }
}

impl Risk for Pending {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        match step.inst.op {
            Op::exp => add(Self::Export(step.reads | Registers::EXEC)),
            Op::lds_param_load => add(Self::Load { result: step.writes, followers: 0 }),
            _ => {}
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        let count = awaited_count(step, target);
        match self {
            _ if count == 0 => Fate::Ends,
            Self::Export(sources) if step.writes.overlaps(sources) || step.has(OpFlags::WRITES_EXEC) => {
                Fate::Strikes("a register is overwritten before an export has read it")
            }
            Self::Export(_) => Fate::Stays,
            Self::Load { followers, .. } if count <= followers && count < LARGEST_COUNT => Fate::Ends,
            Self::Load { result, .. } if (step.reads | step.writes).overlaps(result) => {
                Fate::Strikes("a register is touched before its parameter load is waited for")
            }
            Self::Load { result, followers } => match step.inst.op {
                Op::lds_param_load => {
                    Fate::Becomes(Self::Load { result, followers: (followers + 1).min(LARGEST_COUNT) })
                }
                Op::exp => Fate::Becomes(Self::Load { result, followers: 0 }),
                _ => Fate::Stays,
            },
        }
    }
}

impl Risk for Unread {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        if step.is_lane_access() {
            add(Self(step.reads));
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        const SKIPS_WAIT_FOR_MEMORY: u32 = 1 << 4;
        let waits_itself = target.generation() >= Generation::Gfx12 && step.inst.literal & SKIPS_WAIT_FOR_MEMORY == 0;
        match step.inst.op {
            Op::lds_param_load if waits_itself => Fate::Ends,
            Op::lds_param_load if step.writes.overlaps(self.0) => {
                Fate::Strikes("hazard: a parameter load overwrites the source of a memory access")
            }
            _ if step.is_valu() || DependencyCounters::MEMORY_SOURCES.are_drained_by(&step.inst) => Fate::Ends,
            _ => Fate::Stays,
        }
    }
}
