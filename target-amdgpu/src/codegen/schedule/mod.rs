//! Reorders each block's instructions toward an occupancy target.
//!
//! First, blocks whose register pressure costs waves are reordered to need fewer registers. Then loads are issued as
//! early as the registers of that occupancy allow, and independent arithmetic is interleaved in those that are left.
//! Glued instructions move as one.

mod hoist;
mod interleave;
mod relieve;
mod timeline;

use super::liveness::{Lifetimes, Liveness};
use super::mir::{Effect, Inst, Mir};
use crate::abi::FunctionContext;
use crate::isa::Format;
use interleave::Interleaver;

/// Registers left over for the gaps between wide operands.
const SLACK: u32 = 3;
/// The most registers that interleaving adds to a kernel's peak, and to a function's, whose callers pay for them too.
const INTERLEAVING_REGISTERS: [u32; 2] = [16, 4];

/// Gives the lifetimes in the new order.
pub fn schedule<'a>(mir: &mut Mir<'a>, liveness: &Liveness<'a>, context: &FunctionContext<'_>) -> Lifetimes<'a> {
    let target = &context.target;
    let budget = |waves: u32| target.vgprs_for_waves(waves).min(context.max_vgprs).saturating_sub(SLACK);
    let mut lifetimes = Lifetimes::new(mir, liveness);
    if !context.optimise {
        return lifetimes;
    }
    if relieve::relieve_pressure(mir, liveness, &lifetimes, budget(context.max_waves)) {
        lifetimes = Lifetimes::new(mir, liveness);
    }
    let waves = target.waves_for_vgprs(lifetimes.peak()).min(context.max_waves);
    hoist::hoist_loads(mir, liveness, &mut lifetimes, budget(waves));
    let limit = budget(waves).min(lifetimes.peak() + INTERLEAVING_REGISTERS[usize::from(!context.is_entry())]);
    Interleaver::new(mir, &mut lifetimes, target.wave).run(mir, liveness, limit, context.max_vgprs);
    debug_assert!(
        lifetimes.dies == Lifetimes::new(mir, liveness).dies,
        "a last use was not moved with its instruction"
    );
    lifetimes
}

/// Where a load's data comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Scalar,
    Lds,
    Vector,
}

impl Unit {
    #[inline]
    fn of(inst: &Inst) -> Option<Self> {
        let Effect::Load(_) = inst.effect else { return None };
        match inst.machine.op.info().format {
            Format::Smem => Some(Self::Scalar),
            Format::Ds => Some(Self::Lds),
            format => format.is_vector_memory().then_some(Self::Vector),
        }
    }
}

/// Whether two instructions must keep their order for the sake of memory or the wave's state.
fn conflict(first: Effect, second: Effect) -> bool {
    match (first, second) {
        (Effect::Barrier, _) | (_, Effect::Barrier) => true,
        (Effect::None, _) | (_, Effect::None) | (Effect::Load(_), Effect::Load(_)) => false,
        (Effect::Load(first) | Effect::Store(first), Effect::Load(second) | Effect::Store(second)) => {
            first.intersects(second)
        }
    }
}
