//! The wait states after an MFMA instruction, which grow with its passes, and after CDNA 1's accumulator moves.

use super::rules::{WAVE, has, most, reads, writes};
use crate::finish::hazards::{is_lane_memory, is_vector_alu};
use crate::finish::registers::Span;
use crate::isa::{MachineInst, Op, OpFlags, OperandType};
use crate::target::{Chip, Extensions, Generation};

/// The unit that multiplies: AMD's XDL, SGEMM and DGEMM. Before CDNA 3 the first two are one.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Narrow,
    Single,
    Double,
}

/// An MFMA instruction on a chip.
pub(super) struct Product<'a> {
    inst: &'a MachineInst,
    chip: &'static Chip,
    unit: Unit,
    passes: u8,
}

/// The most that any instruction must wait for an MFMA instruction or an accumulator move.
pub(super) fn reach(inst: &MachineInst, chip: &'static Chip) -> u8 {
    match Product::of(inst, chip) {
        Some(product) => product.latency_to_memory(),
        None => most([(chip.generation == Generation::Gfx9, 3)]),
    }
}

/// On CDNA 1 the moves go through the matrix unit, and have latencies of their own.
pub(super) fn after_move(first: &MachineInst, second: &MachineInst, chip: &Chip) -> u8 {
    if chip.generation != Generation::Gfx9 || !has(first, OpFlags::AGPR_DST | OpFlags::AGPR_SOURCE) {
        return 0;
    }
    let result = Span::of_result(first, WAVE);
    let is_source = |index| Span::of_source(second, index, WAVE).overlaps(result);
    most([
        (first.op == Op::v_accvgpr_write_b32 && (is_source(0) || is_source(1)), 3),
        (first.op == Op::v_accvgpr_write_b32 && is_source(2), 1),
        (is_lane_memory(second) && reads(second, result), 2),
        // A move does not count as a wait state between another vector result and its store.
        (is_lane_memory(second), 1),
    ])
}

impl<'a> Product<'a> {
    pub fn of(inst: &'a MachineInst, chip: &'static Chip) -> Option<Self> {
        let unit = match inst.op.info().src[0] {
            _ if !has(inst, OpFlags::MFMA) => return None,
            OperandType::F64 => Unit::Double,
            OperandType::F32 if chip.generation == Generation::Gfx942 => Unit::Single,
            _ => Unit::Narrow,
        };
        Some(Self { inst, chip, unit, passes: inst.op.matrix_passes(chip) as u8 })
    }

    fn sums(&self) -> Span {
        let is_sparse = has(self.inst, OpFlags::SPARSE);
        if is_sparse { Span::of_result(self.inst, WAVE) } else { Span::of_source(self.inst, 2, WAVE) }
    }

    fn is_on_cdna4(&self) -> bool {
        self.chip.extensions.contains(Extensions::CDNA4)
    }

    /// Until the result is in its registers.
    fn latency(&self) -> u8 {
        self.passes
            + match self.unit {
                _ if self.chip.generation == Generation::Gfx9 => 2,
                Unit::Narrow => 3 + u8::from(self.is_on_cdna4() && self.passes > 2),
                Unit::Single => 2,
                Unit::Double => 2 + u8::from(self.passes > 4),
            }
    }

    fn latency_to_memory(&self) -> u8 {
        match self.unit {
            Unit::Double => self.latency().max(if self.passes > 4 { 18 } else { 9 }),
            _ => self.latency(),
        }
    }

    /// The wait states between this and `second`.
    pub fn before(&self, second: &MachineInst) -> u8 {
        if let Some(next) = Product::of(second, self.chip) {
            return self.before_product(&next);
        }
        let (result, is_memory) = (Span::of_result(self.inst, WAVE), is_lane_memory(second));
        if !is_memory && !is_vector_alu(second) {
            return 0;
        }
        let (is_cdna1, is_double) = (self.chip.generation == Generation::Gfx9, self.unit == Unit::Double);
        let until_sums_are_read = match self.chip.generation {
            Generation::Gfx9 => self.passes.saturating_sub(3),
            // CDNA 2's manual asks for four more than LLVM leaves.
            Generation::Gfx90a if self.passes > 2 => self.latency(),
            _ => self.passes - 1,
        };
        most([
            (reads(second, result), if is_memory { self.latency_to_memory() } else { self.latency() }),
            (writes(second, result), if is_cdna1 { self.passes - 1 } else { self.latency() }),
            (self.unit == Unit::Narrow && writes(second, self.sums()), until_sums_are_read),
            (is_double && matches!(second.op, Op::v_fma_f64 | Op::v_fmac_f64), 2),
            // CDNA 2 wrongly counts this as two wait states between another vector result and its store.
            (is_double && is_memory && self.chip.generation == Generation::Gfx90a, 1),
        ])
    }

    fn before_product(&self, next: &Product) -> u8 {
        let result = Span::of_result(self.inst, WAVE);
        let factors = if has(next.inst, OpFlags::SPARSE) { 0..3 } else { 0..2 };
        let is_factor = factors.into_iter().any(|index| Span::of_source(next.inst, index, WAVE).overlaps(result));
        let is_chained = next.sums() == result && next.inst.op == self.inst.op;
        most([
            (is_factor, if self.chip.generation == Generation::Gfx9 { 4 } else { self.latency() }),
            (is_chained, self.to_own_sums()),
            (!is_chained && next.sums().overlaps(result), self.to_sums_of(next)),
        ])
    }

    /// The same instruction can take the result as its sums at once, unless it is very short.
    fn to_own_sums(&self) -> u8 {
        most([
            (self.unit == Unit::Double && self.passes == 4, 4),
            (self.chip.generation == Generation::Gfx942 && self.passes == 2, 2),
        ])
    }

    fn to_sums_of(&self, next: &Product) -> u8 {
        match (self.chip.generation, self.unit, next.unit) {
            (Generation::Gfx9, ..) => 2,
            (_, Unit::Double, Unit::Narrow) => 0,
            (_, Unit::Double, _) => self.passes + u8::from(self.passes > 4),
            (Generation::Gfx90a, _, unit) => self.passes + u8::from(unit == Unit::Double),
            (_, Unit::Single, _) => self.passes,
            (_, Unit::Narrow, _) => self.passes + 1 + u8::from(self.is_on_cdna4()),
        }
    }
}
