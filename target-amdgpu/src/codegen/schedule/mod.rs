//! Reorders each block's instructions toward an occupancy target.
//!
//! First, blocks whose register pressure costs waves are reordered to need fewer registers. Then loads are issued as
//! early as the registers of that occupancy allow. Glued instructions move as one.

mod hoist;
mod relieve;

use super::liveness::{Lifetimes, Liveness};
use super::mir::{Effect, Mir};
use crate::abi::FunctionContext;

/// Registers left over for the gaps between wide operands.
const SLACK: u32 = 3;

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
    lifetimes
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
