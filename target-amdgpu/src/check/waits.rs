//! No register may be touched while a load has yet to write it.
//!
//! Vector loads finish in order on `vmcnt`, and LDS accesses on `lgkmcnt`, so a wait for a count of `n` covers a load
//! that `n` of its kind have followed. Scalar loads finish in any order, and only a count of zero covers them.
//! A flat load is on both counters.

use super::Finding;
use super::paths::{self, Fate, Risk};
use super::program::{Program, Step};
use super::registers::Registers;
use crate::isa::{Format, Op, Operand, OperandType, WaitCounts};
use crate::target::Target;

const RETURN_ADDRESS: Operand = Operand::sgpr(30);
/// A counter has six bits, and the wave stalls rather than let it overflow.
const MOST_IN_FLIGHT: u8 = 63;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Counter {
    Vm,
    Lgkm,
}

/// Loads that take the same route write their registers in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Route {
    Plain,
    Sampler,
    Lds,
    Flat,
    /// A scalar load, a message, or whatever the caller left in flight.
    Unordered,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Load {
    registers: Registers,
    counter: Counter,
    route: Route,
    followers: u8,
}

pub fn check(program: &Program, is_kernel: bool) -> Result<(), Finding> {
    let inherited = |counter, registers| Load { registers, counter, route: Route::Unordered, followers: 0 };
    let from_caller = [
        inherited(Counter::Vm, Registers::VECTORS),
        inherited(Counter::Lgkm, (Registers::VECTORS | Registers::SCALARS) - Registers::EXEC),
    ];
    paths::follow(program, if is_kernel { &[] } else { &from_caller })
}

fn route(step: &Step) -> Option<Route> {
    match step.format() {
        Format::Mimg if step.inst.op.info().src[3] != OperandType::None => Some(Route::Sampler),
        Format::Global | Format::Scratch | Format::Mubuf | Format::Mimg => Some(Route::Plain),
        Format::Flat => Some(Route::Flat),
        Format::Ds => Some(Route::Lds),
        Format::Smem => Some(Route::Unordered),
        _ => matches!(step.inst.op, Op::s_sendmsg_rtn_b32 | Op::s_sendmsg_rtn_b64).then_some(Route::Unordered),
    }
}

/// Whether the step takes a place in the counter's order. A vector store is on `vscnt`, which guards no register.
fn queues_on(step: &Step, counter: Counter) -> bool {
    match counter {
        Counter::Vm => step.format().is_vector_memory() && !step.writes.is_empty(),
        Counter::Lgkm => matches!(step.format(), Format::Ds | Format::Flat),
    }
}

fn awaited_count(step: &Step, counter: Counter, target: &Target) -> Option<u8> {
    let counts = || WaitCounts::from_imm(step.inst.imm, target.generation());
    match (step.inst.op, counter) {
        (Op::s_waitcnt, Counter::Vm) => Some(counts().vm),
        (Op::s_waitcnt, Counter::Lgkm) => Some(counts().lgkm),
        (Op::s_waitcnt_vmcnt, Counter::Vm) | (Op::s_waitcnt_lgkmcnt, Counter::Lgkm) if step.reads.is_empty() => {
            step.inst.imm.try_into().ok()
        }
        _ => None,
    }
}

impl Risk for Load {
    fn arising_from(step: &Step, _: &Target, add: &mut impl FnMut(Self)) {
        let Some(route) = route(step).filter(|_| !step.writes.is_empty()) else { return };
        for counter in [Counter::Vm, Counter::Lgkm] {
            if queues_on(step, counter) || (route, counter) == (Route::Unordered, Counter::Lgkm) {
                add(Self { registers: step.writes, counter, route, followers: 0 });
            }
        }
    }

    fn fate(self, step: &Step, target: &Target) -> Fate<Self> {
        let keeps_order = || route(step) == Some(self.route) && !matches!(self.route, Route::Flat | Route::Unordered);
        if step.reads.overlaps(self.registers) {
            Fate::Strikes("a register is read before its load is waited for")
        } else if step.writes.overlaps(self.registers) && !keeps_order() {
            Fate::Strikes("a register is overwritten before its load is waited for")
        } else if (step.inst.op, step.inst.src[0]) == (Op::s_setpc_b64, RETURN_ADDRESS) && step.destination.is_none() {
            Fate::Strikes("the function returns before a load is waited for")
        } else if awaited_count(step, self.counter, target).is_some_and(|count| count <= self.followers) {
            Fate::Ends
        } else if self.route == Route::Unordered || !queues_on(step, self.counter) {
            Fate::Stays
        } else if self.followers + 1 < MOST_IN_FLIGHT {
            Fate::Becomes(Self { followers: self.followers + 1, ..self })
        } else {
            Fate::Ends
        }
    }
}
