//! Hazards between vector instructions that follow each other closely.
//!
//! Where paths join, two sets of registers become the one span that covers both. That may pad a little more,
//! and keeps each state small.

use super::{Hazard, is_lane_memory, is_vector_alu, leaves_function};
use crate::finish::registers::{Span, for_each_read, for_each_write, reads_any, writes_exec};
use crate::isa::{DependencyCounters, Encoding, MachineInst, Op, OpFlags, OpTraits, Operand};
use crate::target::WaveSize;
use smallvec::SmallVec;

fn hulls<const N: usize>(one: [Span; N], other: [Span; N]) -> [Span; N] {
    std::array::from_fn(|index| one[index].hull(other[index]))
}

/// Memory instructions wait for all earlier vector results.
#[inline]
fn settles_vector_results(inst: &MachineInst) -> bool {
    is_lane_memory(inst) || DependencyCounters::VECTOR_RESULTS.are_drained_by(inst)
}

/// A permute straight after `v_cmpx_*` sees the old EXEC. `v_nop` does not separate them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct CmpxThenPermlane {
    follows_cmpx: bool,
}

impl CmpxThenPermlane {
    fn is_permlane(op: Op) -> bool {
        matches!(
            op,
            Op::v_permlane16_b32
                | Op::v_permlanex16_b32
                | Op::v_permlane64_b32
                | Op::v_permlane16_var_b32
                | Op::v_permlanex16_var_b32
        )
    }
}

impl Hazard for CmpxThenPermlane {
    fn involves(op: Op) -> bool {
        Self::is_permlane(op) || leaves_function(op)
    }

    fn padding(&self, inst: &MachineInst, _: WaveSize) -> Option<MachineInst> {
        let register = match inst.op {
            _ if !self.follows_cmpx => return None,
            op if Self::is_permlane(op) => inst.src[0],
            // A load into any vector register may be in flight here, so this touches none.
            op if leaves_function(op) => {
                let compare = MachineInst::new(Op::v_cmp_eq_u32, &[Operand::NULL], &[Operand::ZERO, Operand::ZERO]);
                return Some(MachineInst { encoding: Encoding::Vop3, ..compare });
            }
            _ => return None,
        };
        Some(MachineInst::new(Op::v_mov_b32, &[register], &[register]))
    }

    fn step(&mut self, inst: &MachineInst, _: WaveSize) {
        if is_vector_alu(inst) && inst.op != Op::v_nop {
            self.follows_cmpx = writes_exec(inst);
        }
    }

    fn either(self, other: Self) -> Self {
        Self { follows_cmpx: self.follows_cmpx || other.follows_cmpx }
    }
}

/// A matrix multiplication cannot take a factor or indices from the vector instruction just before it, if that is one too.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct MatrixThenMatrix {
    result: Span,
}

impl Hazard for MatrixThenMatrix {
    fn involves(op: Op) -> bool {
        op.info().flags.contains(OpFlags::MATRIX)
    }

    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        let is_factor = |index| Span::of_source(inst, index, wave).overlaps(self.result);
        let factors = if inst.op.info().flags.contains(OpFlags::SPARSE) { 3 } else { 2 };
        let is_hit = !self.result.is_empty()
            && (leaves_function(inst.op) || Self::involves(inst.op) && (0..factors).any(is_factor));
        is_hit.then(|| MachineInst::new(Op::v_nop, &[], &[]))
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        if is_vector_alu(inst) {
            self.result = if Self::involves(inst.op) { Span::of_result(inst, wave) } else { Span::default() };
        }
    }

    fn either(self, other: Self) -> Self {
        Self { result: self.result.hull(other.result) }
    }
}

/// A transcendental's result is not safe to use until six vector instructions, or two transcendentals, follow.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct TranscendentalThenUse {
    is_open: bool,
    /// Results by the transcendentals, then the vector instructions, that have followed.
    results: [[Span; 6]; 2],
}

impl Hazard for TranscendentalThenUse {
    fn involves(op: Op) -> bool {
        op.has_any(OpTraits::TRANSCENDENTAL)
    }

    fn opened_by(&self) -> Option<OpTraits> {
        (!self.is_open).then_some(OpTraits::TRANSCENDENTAL)
    }

    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        let is_result = |span: Span| self.results.as_flattened().iter().any(|result| result.overlaps(span));
        let is_hit =
            self.is_open && (leaves_function(inst.op) || is_vector_alu(inst) && reads_any(inst, wave, is_result));
        is_hit.then(|| DependencyCounters::VECTOR_RESULTS.wait())
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        let is_transcendental = Self::involves(inst.op);
        if !self.is_open && !is_transcendental {
            return;
        }
        if settles_vector_results(inst) {
            *self = Self::default();
        } else if is_vector_alu(inst) && inst.encoding != Encoding::DualX {
            for row in &mut self.results {
                row.copy_within(..5, 1);
                row[0] = Span::default();
            }
            if is_transcendental {
                self.results = [Default::default(), self.results[0]];
                self.results[0][0] = Span::of_result(inst, wave);
            }
            self.is_open = self.results.as_flattened().iter().any(|result| !result.is_empty());
        }
    }

    fn either(self, other: Self) -> Self {
        Self {
            is_open: self.is_open || other.is_open,
            results: [0, 1].map(|row| hulls(self.results[row], other.results[row])),
        }
    }
}

/// In wave64, an instruction must not read two fresh results with a scalar write to EXEC between them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct PartialForwarding {
    /// Results by the vector instructions that have followed.
    results: [Span; 8],
    /// Bit `n` says that `n` vector instructions have followed a write to EXEC.
    exec_writes: u8,
}

impl PartialForwarding {
    /// The most vector instructions after the later result, and between the two results.
    const MOST_AFTER: usize = 4;
    const MOST_BETWEEN: usize = 2;

    /// The ages, a bit each, of the results that `source` may be.
    fn ages(&self, source: Span) -> u32 {
        self.results.iter().enumerate().fold(0, |ages, (age, result)| ages | u32::from(result.overlaps(source)) << age)
    }

    fn straddles_exec_write(&self, later_ages: u32, earlier_ages: u32) -> bool {
        (0..=Self::MOST_AFTER).filter(|later| later_ages >> later & 1 != 0).any(|later| {
            let exec_writes = u32::from(self.exec_writes) >> (later + 1);
            let at_or_before_write = exec_writes | exec_writes.wrapping_neg();
            earlier_ages >> (later + 1) & at_or_before_write & ((2 << Self::MOST_BETWEEN) - 1) != 0
        })
    }

    fn is_hit_by(&self, inst: &MachineInst, wave: WaveSize) -> bool {
        let mut sources = SmallVec::<[Span; 4]>::new();
        for_each_read(inst, wave, |span| sources.extend(span.is_vector().then_some(span)));
        // The two results may also be the halves of one wide operand.
        let are_two = |earlier: Span, later: Span| earlier != later || later.numbers().len() > 1;
        let straddles = |&later: &Span| {
            sources.iter().any(|&earlier| {
                are_two(earlier, later) && self.straddles_exec_write(self.ages(later), self.ages(earlier))
            })
        };
        sources.iter().any(straddles)
    }
}

impl Hazard for PartialForwarding {
    fn padding(&self, inst: &MachineInst, wave: WaveSize) -> Option<MachineInst> {
        let is_hit = match leaves_function(inst.op) {
            true => self.results.iter().any(|result| !result.is_empty()),
            false => self.exec_writes > 1 && is_vector_alu(inst) && self.is_hit_by(inst, wave),
        };
        is_hit.then(|| DependencyCounters::VECTOR_RESULTS.wait())
    }

    fn step(&mut self, inst: &MachineInst, wave: WaveSize) {
        if is_vector_alu(inst) {
            let mut result = Span::default();
            for_each_write(inst, wave, |span| result = if span.is_vector() { result.hull(span) } else { result });
            self.results.copy_within(..7, 1);
            self.results[0] = result;
            self.exec_writes <<= 1;
        } else if settles_vector_results(inst) {
            *self = Self::default();
        } else {
            self.exec_writes |= u8::from(writes_exec(inst));
        }
    }

    fn either(self, other: Self) -> Self {
        Self { results: hulls(self.results, other.results), exec_writes: self.exec_writes | other.exec_writes }
    }
}
