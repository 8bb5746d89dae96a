//! No register may be touched while a load has yet to write it.
//!
//! Vector loads finish in order on one counter, and LDS accesses on another, so a wait for a count of `n` covers a
//! load that `n` of its kind have followed. Scalar loads finish in any order, and only a count of zero covers them.
//! A flat load is on both counters, and on GCN keeps the order of neither.
//!
//! RDNA 4 has a counter for each kind. Before it, samples count as loads and scalar loads as LDS accesses; on GCN,
//! stores count as loads too.

use super::Finding;
use super::paths::{self, Fate, Risk};
use super::program::{Program, Step};
use super::registers::Registers;
use crate::isa::{Format, Op, OpFlags, Operand, OperandType, WaitCounts, WaitPair};
use crate::target::{Features, Generation, Target};

const RETURN_ADDRESS: Operand = Operand::sgpr(30);
/// A counter has six bits, and the wave stalls rather than let it overflow.
const MOST_IN_FLIGHT: u8 = 63;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Counter {
    Loads,
    Samples,
    Lds,
    Scalar,
}

/// Loads that take the same route write their registers in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Route {
    Plain,
    Sampler,
    Lds,
    Flat,
    /// A scalar load, a message, a flat load on GCN, or whatever the caller left in flight.
    Unordered,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Load {
    registers: Registers,
    counter: Counter,
    route: Route,
    followers: u8,
}

pub fn check(program: &Program, is_entry: bool) -> Result<(), Finding> {
    let inherited = |counter, registers| Load { registers, counter, route: Route::Unordered, followers: 0 };
    let from_caller = [
        inherited(Counter::Loads, Registers::VECTORS),
        inherited(Counter::Samples, Registers::VECTORS),
        inherited(Counter::Lds, Registers::VECTORS),
        inherited(Counter::Scalar, Registers::SCALARS - Registers::EXEC),
    ];
    paths::follow(program, if is_entry { &[] } else { &from_caller })
}

fn route(step: &Step, target: &Target) -> Option<Route> {
    match step.format() {
        Format::Mimg if step.inst.op.info().src[3] != OperandType::None => Some(Route::Sampler),
        Format::Mimg if step.inst.op == Op::image_msaa_load => Some(Route::Sampler),
        Format::Global | Format::Scratch | Format::Mubuf | Format::Mimg => Some(Route::Plain),
        Format::Flat if target.generation().is_gcn() => Some(Route::Unordered),
        Format::Flat => Some(Route::Flat),
        Format::Ds => Some(Route::Lds),
        Format::Smem => Some(Route::Unordered),
        _ => matches!(step.inst.op, Op::s_sendmsg_rtn_b32 | Op::s_sendmsg_rtn_b64).then_some(Route::Unordered),
    }
}

fn counters(step: &Step, target: &Target) -> &'static [Counter] {
    match step.format() {
        Format::Flat => &[Counter::Loads, Counter::Lds],
        Format::Ds => &[Counter::Lds],
        _ if route(step, target) == Some(Route::Sampler) && target.has(Features::SPLIT_COUNTERS) => &[Counter::Samples],
        format if format.is_vector_memory() => &[Counter::Loads],
        _ => &[Counter::Scalar],
    }
}

/// Whether the step takes a place in the counter's order. RDNA's stores are on a counter that guards no register.
fn queues_on(step: &Step, counter: Counter, target: &Target) -> bool {
    let is_counted = counter == Counter::Lds
        || !step.writes.is_empty()
        || step.has(OpFlags::TO_LDS)
        || target.generation().is_gcn()
        || step.inst.op == Op::global_inv;
    route(step, target).is_some_and(|route| route != Route::Unordered)
        && counters(step, target).contains(&counter)
        && is_counted
}

fn awaited_count(step: &Step, counter: Counter, target: &Target) -> Option<u8> {
    use Counter::*;
    let (imm, counts) = (step.inst.imm, || WaitCounts::from_imm(step.inst.imm, target.generation()));
    match (step.inst.op, counter) {
        (Op::s_waitcnt, Loads | Samples) => Some(counts().vm),
        (Op::s_waitcnt, Lds | Scalar) => Some(counts().lgkm),
        (Op::s_waitcnt_vmcnt, Loads | Samples) | (Op::s_waitcnt_lgkmcnt, Lds | Scalar) if step.reads.is_empty() => {
            imm.try_into().ok()
        }
        (Op::s_wait_loadcnt, Loads)
        | (Op::s_wait_samplecnt, Samples)
        | (Op::s_wait_dscnt, Lds)
        | (Op::s_wait_kmcnt, Scalar) => imm.try_into().ok(),
        (Op::s_wait_idle, _) => Some(0),
        (Op::s_wait_loadcnt_dscnt, Loads) => Some(WaitPair::from_imm(imm).memory),
        (Op::s_wait_loadcnt_dscnt | Op::s_wait_storecnt_dscnt, Lds) => Some(WaitPair::from_imm(imm).lds),
        _ => None,
    }
}

impl Load {
    /// Whether a later load writes its registers after this one has. RDNA 4 promises that only of LDS.
    fn is_ordered_before(self, step: &Step, target: &Target) -> bool {
        let keeps_order = match self.route {
            Route::Lds => true,
            Route::Plain | Route::Sampler => target.generation() != Generation::Gfx12,
            Route::Flat | Route::Unordered => false,
        };
        keeps_order && route(step, target) == Some(self.route)
    }
}

impl Risk for Load {
    fn arising_from(step: &Step, target: &Target, add: &mut impl FnMut(Self)) {
        let Some(route) = route(step, target).filter(|_| !step.writes.is_empty()) else { return };
        for &counter in counters(step, target) {
            add(Self { registers: step.writes, counter, route, followers: 0 });
        }
    }

    fn wear(self) -> (Self, u8) {
        (Self { followers: 0, ..self }, self.followers)
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        if step.reads.overlaps(self.registers) {
            Fate::Strikes("a register is read before its load is waited for")
        } else if step.writes.overlaps(self.registers) && !self.is_ordered_before(step, target) {
            Fate::Strikes("a register is overwritten before its load is waited for")
        } else if (step.inst.op, step.inst.src[0]) == (Op::s_setpc_b64, RETURN_ADDRESS) && step.destination.is_none() {
            Fate::Strikes("the function returns before a load is waited for")
        } else if step.inst.op == Op::s_barrier && target.generation() == Generation::Gfx9 {
            Fate::Strikes("a load is in flight at a barrier, which this chip cannot leave to handle a fault")
        } else if awaited_count(step, self.counter, target).is_some_and(|count| count <= self.followers) {
            Fate::Ends
        } else if self.route == Route::Unordered || !queues_on(step, self.counter, target) {
            Fate::Stays
        } else if self.followers + 1 < MOST_IN_FLIGHT {
            Fate::Becomes(Self { followers: self.followers + 1, ..self })
        } else {
            Fate::Ends
        }
    }
}
