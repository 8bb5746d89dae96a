//! Takes a function from virtual vector registers to physical ones: schedules it, then allocates its accumulation
//! registers, if it needs them, and its vector registers.

use comber_core::Result;

use super::accumulators::{self, Hidden};
use super::check::{self, Snapshot};
use super::convention::unpreserved_vgprs;
use super::frame::Frame;
use super::liveness::{Lifetimes, Liveness};
use super::mir::Mir;
use super::register_set::RegisterSet;
use super::schedule::schedule;
use super::vector_alloc::{self, Bank};
use crate::abi::FunctionContext;
use crate::target::Features;

/// Registers that phis leave for the instructions after them.
const ROOM_BESIDE_PHIS: usize = 4;
/// The sums of the largest matrix instruction.
const WIDEST_SUMS: u32 = 32;
/// The first vector register that holds no argument. A function need not preserve it.
const FIRST_STAGING_REGISTER: u32 = 32;
const STAGING_REGISTERS: u32 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct LaneUsage {
    pub touched: RegisterSet,
    pub written: RegisterSet,
    pub accumulators: RegisterSet,
    pub spilled: u32,
}

/// `permitted` is every vector register that may be used.
pub fn allocate<'a>(
    mir: &mut Mir<'a>,
    frame: &mut Frame,
    mut permitted: RegisterSet,
    context: &FunctionContext<'_>,
    stage_done: &mut dyn FnMut(&'static str) -> Result<()>,
) -> Result<LaneUsage> {
    // From CDNA 2 on, a callee must preserve most accumulation registers, and its callers do not know that it has any.
    let is_alone = context.is_kernel && !frame.has_calls;
    let is_unified = context.target.has(Features::UNIFIED_REGISTER_FILE);
    let accumulators = RegisterSet::below(if is_alone || !is_unified { context.max_agprs as usize } else { 0 });
    let hidden = (accumulators != RegisterSet::EMPTY && needs_accumulators(mir, context, permitted.len()))
        .then(|| accumulators::separate(mir, accumulators.len(), &context.target));

    vector_alloc::demote_excess_phis(mir, frame, permitted.len().saturating_sub(ROOM_BESIDE_PHIS));
    let mut liveness = Liveness::new(mir);
    // Saving a register takes scratch memory, which is worth some waves to do without, but only altogether.
    let avoids_saves = !context.is_entry() && !frame.needs_scratch();
    let narrowed = avoids_saves.then(|| without_saved_registers(mir, &liveness, permitted, context)).flatten();
    let mut lifetimes = schedule(mir, &liveness, narrowed.as_ref().unwrap_or(context));
    stage_done("schedule")?;
    let mut usage = LaneUsage::default();
    if let Some(hidden) = hidden {
        usage = allocate_accumulators(mir, hidden, frame, accumulators, context)?;
        permitted = permitted & !usage.touched;
        liveness = Liveness::new(mir);
        lifetimes = Lifetimes::new(mir, &liveness);
    }

    let spare = if is_alone { accumulators & !usage.accumulators } else { RegisterSet::EMPTY };
    let before = context.verify.then(|| Snapshot::new(mir, frame));
    let unsaved = avoids_saves.then(|| permitted & unpreserved_vgprs());
    let preferred = unsaved.filter(|it| it.len() >= lifetimes.peak() as usize + ROOM_BESIDE_PHIS).unwrap_or(permitted);
    let bank = (Bank::Vector { spare }, permitted, preferred);
    let vectors = vector_alloc::allocate(mir, &liveness, lifetimes, frame, bank, context.max_waves)?;
    let registers = check::Bank::Vector { vectors: permitted, accumulators: spare };
    before.map_or(Ok(()), |before| before.check(mir, frame, registers))?;
    stage_done("allocate vectors")?;
    Ok(LaneUsage {
        touched: usage.touched | vectors.touched,
        written: usage.written | vectors.written,
        accumulators: usage.accumulators | vectors.spill_registers,
        spilled: usage.spilled + vectors.spilled,
    })
}

/// The context in which to schedule a callable function, if it can do without the registers that it would
/// have to save. Those lie between the others, so fewer registers than usual fit each occupancy.
fn without_saved_registers<'c>(
    mir: &Mir<'_>,
    liveness: &Liveness<'_>,
    permitted: RegisterSet,
    context: &FunctionContext<'c>,
) -> Option<FunctionContext<'c>> {
    let (unsaved, target) = (permitted & unpreserved_vgprs(), &context.target);
    let highest = unsaved.iter().nth(Lifetimes::new(mir, liveness).peak() as usize + ROOM_BESIDE_PHIS - 1)?;
    let end = target.vgprs_for_waves(target.waves_for_vgprs(highest as u32 + 1).min(context.max_waves));
    Some(FunctionContext { max_vgprs: (unsaved & RegisterSet::below(end as usize)).len() as u32, ..context.clone() })
}

fn needs_accumulators(mir: &Mir<'_>, context: &FunctionContext<'_>, vector_registers: usize) -> bool {
    if !context.target.has(Features::UNIFIED_REGISTER_FILE) {
        return accumulators::has_matrix_instruction(mir);
    }
    let may_run_out = mir.vector_count + ROOM_BESIDE_PHIS > vector_registers;
    if context.max_agprs < WIDEST_SUMS || !may_run_out || !accumulators::has_matrix_instruction(mir) {
        return false;
    }
    Lifetimes::new(mir, &Liveness::new(mir)).peak() as usize + ROOM_BESIDE_PHIS > vector_registers
}

fn allocate_accumulators<'a>(
    mir: &mut Mir<'a>,
    mut hidden: Hidden<'a>,
    frame: &mut Frame,
    permitted: RegisterSet,
    context: &FunctionContext<'_>,
) -> Result<LaneUsage> {
    hidden.exchange(mir);
    let staging = FIRST_STAGING_REGISTER.min(context.max_vgprs - STAGING_REGISTERS);
    let vectors: RegisterSet = (staging as usize..(staging + STAGING_REGISTERS) as usize).collect();
    let (liveness, inst_count) = (Liveness::new(mir), mir.insts.len());
    let lifetimes = Lifetimes::new(mir, &liveness);
    let before = context.verify.then(|| Snapshot::new(mir, frame));
    let bank = (Bank::Accumulator { staging: staging as u16 }, permitted, permitted);
    let usage = vector_alloc::allocate(mir, &liveness, lifetimes, frame, bank, context.max_waves)?;
    let registers = check::Bank::Vector { vectors, accumulators: permitted };
    before.map_or(Ok(()), |before| before.check(mir, frame, registers))?;
    hidden.exchange(mir);
    hidden.discard(mir);
    // Each instruction that the allocator adds goes through the staging registers.
    let staged = if mir.insts.len() > inst_count { vectors } else { RegisterSet::EMPTY };
    Ok(LaneUsage { touched: staged, written: staged, accumulators: usage.touched, spilled: usage.spilled })
}
