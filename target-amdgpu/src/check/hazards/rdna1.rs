//! The hazards of RDNA 1 alone: mostly writes that overtake an earlier read by another unit.

use super::{drains, is_counter_wait};
use crate::check::Finding;
use crate::check::paths::{Fate, Risk};
use crate::check::program::{Program, Step};
use crate::check::registers::Registers;
use crate::isa::{DependencyCounters, Format, Op, OperandType, WaitCounts};
use crate::target::Target;

const FAULTY_BRANCH_OFFSET: i32 = 0x3f;

pub fn check_branch_offsets(program: &Program) -> Result<(), Finding> {
    let is_faulty = |step: &Step| step.inst.op.is_relative_branch() && step.inst.imm == FAULTY_BRANCH_OFFSET;
    match program.steps.iter().position(is_faulty) {
        Some(step) => Err(Finding { step, cause: None, problem: "hazard: a branch by 0x3f dwords" }),
        None => Ok(()),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hazard {
    /// Scalar registers that LDS or vector memory has yet to read.
    ReadByLaneAccess(Registers),
    /// Scalar registers that a scalar load has yet to read.
    ReadByScalarLoad(Registers),
    /// A unit other than the vector ALU has yet to read `exec`.
    ExecRead,
    /// The latest access to either LDS or vector memory.
    Access { is_lds: bool, has_branched: bool },
}

/// Whether an access is to LDS or to vector memory. A flat one counts as neither.
fn is_lds(step: &Step) -> Option<bool> {
    (step.is_lane_access() && step.format() != Format::Flat).then_some(step.format() == Format::Ds)
}

impl Risk for Hazard {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        if step.is_lane_access() {
            add(Self::ReadByLaneAccess(step.reads & Registers::SCALARS));
        }
        if step.format() == Format::Smem && !step.writes.is_empty() {
            add(Self::ReadByScalarLoad(step.reads));
        }
        if !step.is_valu() && step.reads.overlaps(Registers::EXEC) {
            add(Self::ExecRead);
        }
        if let Some(is_lds) = is_lds(step) {
            add(Self::Access { is_lds, has_branched: false });
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        match self {
            Self::ReadByLaneAccess(registers) => read_by_lane_access(registers, step, target),
            Self::ReadByScalarLoad(registers) => read_by_scalar_load(registers, step, target),
            Self::ExecRead => exec_read(step),
            Self::Access { is_lds, has_branched } => access(is_lds, has_branched, step),
        }
    }
}

fn waited_counts(step: &Step, target: &Target) -> Option<WaitCounts> {
    (step.inst.op == Op::s_waitcnt).then(|| WaitCounts::from_imm(step.inst.imm, target.generation()))
}

fn read_by_lane_access(registers: Registers, step: &Step, target: &Target) -> Fate<Hazard> {
    let waits_for_all = waited_counts(step, target) == Some(WaitCounts { vm: 0, exp: 0, lgkm: 0 });
    if step.is_valu() || waits_for_all || drains(step, DependencyCounters::MEMORY_SOURCES) {
        Fate::Ends
    } else if step.writes.overlaps(registers) {
        Fate::Strikes("hazard: a scalar instruction overwrites what a memory access has yet to read")
    } else {
        Fate::Stays
    }
}

fn read_by_scalar_load(registers: Registers, step: &Step, target: &Target) -> Fate<Hazard> {
    let has_finished = waited_counts(step, target).is_some_and(|counts| counts.lgkm == 0)
        || (step.inst.op, step.inst.imm) == (Op::s_waitcnt_lgkmcnt, 0) && step.reads.is_empty();
    let is_arithmetic = step.format().is_scalar_alu() && step.format() != Format::Sopp && !is_counter_wait(step);
    if has_finished || is_arithmetic {
        Fate::Ends
    } else if step.is_valu() && step.writes.overlaps(registers) {
        Fate::Strikes("hazard: a vector instruction overwrites what a scalar load has yet to read")
    } else {
        Fate::Stays
    }
}

fn exec_read(step: &Step) -> Fate<Hazard> {
    let writes_mask = step.is_valu() && step.inst.op.info().dst.contains(&OperandType::LaneMask);
    if step.is_valu() && step.writes.overlaps(Registers::EXEC) {
        Fate::Strikes("hazard: a vector instruction overwrites exec, which another unit has yet to read")
    } else if writes_mask || drains(step, DependencyCounters::SCALAR_RESULTS) {
        Fate::Ends
    } else {
        Fate::Stays
    }
}

fn access(was_lds: bool, has_branched: bool, step: &Step) -> Fate<Hazard> {
    match is_lds(step) {
        Some(is_lds) if has_branched && is_lds != was_lds => {
            Fate::Strikes("hazard: a branch lies between an LDS access and a vector memory access")
        }
        Some(_) => Fate::Ends,
        None if (step.inst.op, step.inst.imm) == (Op::s_waitcnt_vscnt, 0) && step.reads.is_empty() => Fate::Ends,
        None if step.destination.is_some() => Fate::Becomes(Hazard::Access { is_lds: was_lds, has_branched: true }),
        None => Fate::Stays,
    }
}
