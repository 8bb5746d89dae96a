//! Pads the sequences of instructions that a chip would get wrong.
//!
//! Each hazard is a small state machine that runs forward over the blocks. A function closes what it can
//! before it calls or returns, so the next need not assume the worst.
//!
//! Needs the waits in place, as they end some hazards. Only inserts instructions.

mod exports;
mod memory;
mod scalar;
mod stale_scalars;
mod vector;
mod wait_states;

use super::edits::Edit;
use super::flow::{self, ForwardPass};
use crate::isa::{Format, MachineInst, Op, OpTraits};
use crate::listing::Listing;
use crate::target::{Hazards, Target, WaveSize};

type Padder = fn(&mut Listing, WaveSize);

/// A row whose padding is a vector instruction comes before the rows that watch vector instructions.
const PADDERS: [(Hazards, Padder); 14] = [
    (Hazards::CMPX_THEN_PERMLANE, run::<vector::CmpxThenPermlane>),
    (Hazards::MATRIX_THEN_MATRIX, run::<vector::MatrixThenMatrix>),
    (Hazards::TRANSCENDENTAL_THEN_USE, run::<vector::TranscendentalThenUse>),
    (Hazards::PARTIAL_FORWARDING, run::<vector::PartialForwarding>),
    (Hazards::MASK_READ_THEN_WRITE, run::<stale_scalars::MaskReadThenWrite>),
    (Hazards::VECTOR_READ_THEN_SGPR_WRITE, run::<stale_scalars::VectorReadThenWrite>),
    (Hazards::STALE_VCCZ, run::<stale_scalars::StaleVccz>),
    (Hazards::LDS_BRANCH_VMEM, run::<memory::LdsBranchVmem>),
    (Hazards::VMEM_READ_THEN_SCALAR_WRITE, run::<scalar::VmemReadThenScalarWrite>),
    (Hazards::SMEM_READ_THEN_VECTOR_WRITE, run::<scalar::SmemReadThenVectorWrite>),
    (Hazards::EXEC_READ_THEN_VECTOR_WRITE, run::<scalar::ExecReadThenVectorWrite>),
    (Hazards::SMEM_REPLAY, run::<memory::SmemReplay>),
    (Hazards::VMEM_REPLAY, run::<memory::VmemReplay>),
    (Hazards::FLOAT_ATOMIC_THEN_DENORM_MODE, run::<memory::FloatAtomicThenDenormMode>),
];

pub(super) fn pad(listing: &mut Listing, target: &Target) {
    let hazards = target.hazards();
    if listing.has_exports {
        exports::pad(listing, target);
    }
    for (_, padder) in PADDERS.iter().filter(|row| hazards.contains(row.0)) {
        padder(listing, target.wave);
    }
    // Last, since all other padding counts as wait states.
    if hazards.contains(Hazards::WAIT_STATES) {
        wait_states::pad(listing, target);
    }
}

/// What the instructions so far have left open. The default is nothing.
trait Hazard: Copy + Default + PartialEq {
    /// What may be open at the start of a callable function and after a call, if not nothing.
    const AFTER_OTHER_FUNCTION: Option<Self> = None;

    /// Whether a function needs a closer look because it holds `op`.
    fn involves(_op: Op) -> bool {
        true
    }

    /// If nothing is open, the traits without which an instruction opens nothing.
    fn opened_by(&self) -> Option<OpTraits> {
        None
    }

    /// The instruction that must come before `inst`, if any. Once `step` has seen it, none is needed.
    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst>;

    fn step(&mut self, inst: &MachineInst, wave: WaveSize);

    /// What is open on either of two paths.
    fn either(self, other: Self) -> Self;
}

fn run<H: Hazard>(listing: &mut Listing, wave: WaveSize) {
    if listing.insts.iter().any(|inst| H::involves(inst.op)) {
        let on_entry = H::AFTER_OTHER_FUNCTION.filter(|_| !listing.is_entry).unwrap_or_default();
        flow::run(listing, Watcher { open: on_entry, wave }, on_entry);
    }
}

struct Watcher<H> {
    open: H,
    wave: WaveSize,
}

impl<H: Hazard> ForwardPass for Watcher<H> {
    type State = H;

    fn enter(&mut self, state: &H) {
        self.open = *state;
    }

    #[inline]
    fn step(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let inst = &insts[index];
        if let Some(padding) = self.open.padding(inst, self.wave) {
            edits.push(Edit::before(insts, index, padding));
            self.open.step(&padding, self.wave);
        }
        self.open.step(inst, self.wave);
        if leaves_function(inst.op) {
            self.open = H::AFTER_OTHER_FUNCTION.unwrap_or_default();
        }
    }

    #[inline]
    fn idle_until(&self) -> Option<OpTraits> {
        self.open.opened_by().map(|traits| traits | OpTraits::CALL_OR_RETURN)
    }

    fn flow_into(&mut self, state: &mut H) -> bool {
        let either = state.either(self.open);
        std::mem::replace(state, either) != either
    }
}

/// A call or a return, after which any instruction may follow.
#[inline]
fn leaves_function(op: Op) -> bool {
    op.has_any(OpTraits::CALL_OR_RETURN)
}

#[inline]
fn is_vector_alu(inst: &MachineInst) -> bool {
    inst.op.info().format.is_vector_alu()
}

/// LDS, or any memory behind the vector caches.
#[inline]
fn is_lane_memory(inst: &MachineInst) -> bool {
    let format = inst.op.info().format;
    format.is_vector_memory() || format == Format::Ds
}
