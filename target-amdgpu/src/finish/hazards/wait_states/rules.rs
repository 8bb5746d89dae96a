//! The wait states between two instructions, matrix products aside.
//!
//! Where AMD's manuals and LLVM differ, the larger number is taken.

use super::matrix::{self, Product};
use crate::finish::hazards::{is_lane_memory, is_vector_alu};
use crate::finish::registers::{EXEC, Scalars, Span, VCC, for_each_write, reads_any, scalars_read, scalars_written};
use crate::isa::{Encoding, MachineInst, Op, OpFlags, Operand, OperandType, Sdwa};
use crate::target::{Chip, Generation, Target, WaveSize};

pub(super) const WAVE: WaveSize = WaveSize::Wave64;

/// The most that any instruction must wait for a vector instruction's scalar result, and for its vector result.
const SCALAR_RESULT_REACH: u8 = 5;
const VECTOR_RESULT_REACH: u8 = 2;
const DOT_LATENCY: u8 = 3;
const SETREG_LATENCY: u8 = 2;
const MODE_REGISTER: i32 = 1;
/// The bit of MODE that makes a wave skip vector instructions.
const VSKIP: i32 = 28;
const MATRIX_UNIT: OpFlags = OpFlags::MFMA.union(OpFlags::AGPR_DST).union(OpFlags::AGPR_SOURCE);

/// The most wait states that an instruction can ask of an ordinary one after it, and of a sensitive one.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub ordinary: u8,
    sensitive: u8,
}

impl Reach {
    #[inline]
    pub fn any(self) -> u32 {
        self.ordinary.max(self.sensitive).into()
    }
}

pub(super) struct Rules {
    chip: &'static Chip,
    /// Dot products have a pipeline of their own.
    has_slow_dots: bool,
    /// Moves to accumulation registers go through the matrix unit.
    has_slow_moves: bool,
    /// Vector instructions overlap, and so forward fewer results.
    is_cdna3: bool,
}

/// The largest of the numbers whose condition holds.
#[inline]
pub(super) fn most<const N: usize>(rules: [(bool, u8); N]) -> u8 {
    rules.into_iter().fold(0, |most, (applies, states)| most.max(states * u8::from(applies)))
}

pub(super) fn reads(inst: &MachineInst, span: Span) -> bool {
    reads_any(inst, WAVE, |read| read.overlaps(span))
}

pub(super) fn writes(inst: &MachineInst, span: Span) -> bool {
    let mut found = false;
    for_each_write(inst, WAVE, |written| found |= written.overlaps(span));
    found
}

#[inline]
pub(super) fn has(inst: &MachineInst, flags: OpFlags) -> bool {
    inst.op.info().flags.intersects(flags)
}

impl Rules {
    pub fn new(target: &Target) -> Self {
        let generation = target.generation();
        Self {
            chip: target.chip.slowest_at_matrices(),
            has_slow_dots: generation >= Generation::Gfx90a,
            has_slow_moves: generation == Generation::Gfx9,
            is_cdna3: generation == Generation::Gfx942,
        }
    }

    /// Whether `inst` gets its vector operands other than by the usual forwarding.
    #[inline]
    pub fn is_sensitive(&self, inst: &MachineInst) -> bool {
        inst.encoding.is_dpp() | has(inst, OpFlags::CROSS_LANE | OpFlags::MFMA | OpFlags::AGPR_DST)
    }

    #[inline]
    pub fn reach(&self, inst: &MachineInst) -> Reach {
        let info = inst.op.info();
        if !is_vector_alu(inst) {
            let ordinary = most([
                (inst.dst[0] == Operand::M0, 1),
                (is_setreg(inst.op), SETREG_LATENCY),
                (is_wide_store(inst), 1 + u8::from(self.is_cdna3)),
            ]);
            return Reach { ordinary, sensitive: 0 };
        }
        let is_plain = inst.dst[0].is_per_lane() && info.dst[1] == OperandType::None && !has_slow_vector_result(inst);
        let ordinary = if is_plain { 0 } else { self.reach_of_slow_result(inst) };
        Reach { ordinary, sensitive: VECTOR_RESULT_REACH }
    }

    #[inline(never)]
    fn reach_of_slow_result(&self, inst: &MachineInst) -> u8 {
        let info = inst.op.info();
        let ordinary = most([
            (!inst.dst[0].is_per_lane() | (info.dst[1] != OperandType::None), SCALAR_RESULT_REACH),
            (self.has_slow_dots & has(inst, OpFlags::DOT), DOT_LATENCY),
            (self.is_cdna3 && (has(inst, OpFlags::TRANSCENDENTAL) | writes_part_of_register(inst)), 1),
        ]);
        ordinary.max(if has(inst, MATRIX_UNIT) { matrix::reach(inst, self.chip) } else { 0 })
    }

    /// The scalar results of `inst`, if an ordinary instruction waits for it only where [`may_await_scalars`] says so.
    #[inline(never)]
    pub fn only_late_results(&self, inst: &MachineInst) -> Option<Scalars> {
        let is_plain = is_vector_alu(inst) && !has_slow_vector_result(inst);
        is_plain.then(|| scalars_written(inst, WAVE)).filter(|written| written & EXEC == 0)
    }

    pub fn between(&self, first: &MachineInst, second: &MachineInst) -> u32 {
        let states = if let Some(product) = Product::of(first, self.chip) {
            product.before(second)
        } else if is_vector_alu(first) {
            let (mut states, mut scalars) = (matrix::after_move(first, second, self.chip), 0);
            for_each_write(first, WAVE, |written| match written.is_vector() {
                true => states = states.max(self.after_vector_result(first, written, second)),
                false => scalars |= written.scalars(),
            });
            states.max(self.after_scalar_result(scalars, second))
        } else {
            self.after_other(first, second)
        };
        states.into()
    }

    /// After a vector instruction that wrote these scalar registers.
    fn after_scalar_result(&self, written: Scalars, second: &MachineInst) -> u8 {
        let info = second.op.info();
        if written == 0 || !is_vector_alu(second) && !info.format.is_vector_memory() {
            return 0;
        }
        let (is_read, is_exec) = (scalars_read(second, WAVE) & written != 0, written & EXEC != 0);
        if info.format.is_vector_memory() {
            return most([(is_read | is_exec, 5)]);
        }
        let reads_condition = reads_condition(second);
        if !is_read && !is_exec && !reads_condition {
            return 0;
        }
        let is_source = |index: usize, of: Scalars| Span::of_source(second, index, WAVE).scalars() & written & of != 0;
        let has_lane_select = matches!(second.op, Op::v_readlane_b32 | Op::v_writelane_b32);
        most([
            (reads_condition && written & (VCC | EXEC) != 0, 5),
            (is_exec && second.encoding.is_dpp(), 5),
            (is_exec && has(second, OpFlags::MFMA), 4),
            (is_exec && second.op == Op::v_accvgpr_write_b32 && self.has_slow_moves, 4),
            (is_exec && self.is_cdna3 && has(second, OpFlags::CROSS_LANE), 4),
            (has_lane_select && is_source(1, Scalars::MAX), 4),
            (written & VCC != 0 && has(second, OpFlags::READS_VCC), 4),
            (is_read && self.is_cdna3, 2),
            // The check for dependencies misses VCC as a number, though not as a mask.
            ((0..3).any(|index| info.src[index] != OperandType::LaneMask && is_source(index, VCC)), 1),
        ])
    }

    fn after_vector_result(&self, first: &MachineInst, result: Span, second: &MachineInst) -> u8 {
        let (is_read, is_written) = (reads(second, result), writes(second, result));
        if !is_read && !is_written {
            return 0;
        }
        let is_slow_dot = self.has_slow_dots && has(first, OpFlags::DOT);
        if !is_vector_alu(second) {
            return most([(is_slow_dot && is_lane_memory(second), DOT_LATENCY)]);
        }
        // The same dot product can take a result as its sum at once.
        let is_factor = (0..2).any(|index| Span::of_source(second, index, WAVE).overlaps(result));
        let is_transcendental = |inst| has(inst, OpFlags::TRANSCENDENTAL);
        most([
            (is_slow_dot && (first.op != second.op || is_factor), DOT_LATENCY),
            // Lanes without a source keep the old value, so the result counts as read.
            (second.encoding.is_dpp(), 2),
            (is_read && has(second, OpFlags::MFMA), 2),
            (is_read && second.op == Op::v_accvgpr_write_b32 && self.has_slow_moves, 2),
            (is_read && matches!(second.op, Op::v_permlane16_swap_b32 | Op::v_permlane32_swap_b32), 2),
            (is_read && self.is_cdna3 && has(second, OpFlags::SCALAR_DST), 1),
            (is_read && self.is_cdna3 && is_transcendental(first) && !is_transcendental(second), 1),
            (self.is_cdna3 && writes_part_of_register(first), 1),
        ])
    }

    /// After a scalar or a memory instruction.
    fn after_other(&self, first: &MachineInst, second: &MachineInst) -> u8 {
        const REGISTER: i32 = 63;
        if is_setreg(first.op) {
            let (offset, last) = (first.imm >> 6 & 31, first.imm >> 11 & 31);
            let sets_vskip = first.imm & REGISTER == MODE_REGISTER && (offset..=offset + last).contains(&VSKIP);
            let names_register = is_setreg(second.op) || second.op == Op::s_getreg_b32;
            return most([
                (names_register && (first.imm ^ second.imm) & REGISTER == 0, SETREG_LATENCY),
                (sets_vskip && (is_vector_alu(second) || is_lane_memory(second)), SETREG_LATENCY),
            ]);
        }
        let overwrites_data = is_wide_store(first) && writes(second, Span::of_source(first, 1, WAVE));
        let writes_m0 = scalars_written(first, WAVE) >> Operand::M0.0 & 1 != 0;
        most([
            (overwrites_data, 1 + u8::from(self.is_cdna3 && is_vector_alu(second))),
            (writes_m0 && has(second, OpFlags::READS_M0), 1),
        ])
    }
}

/// Whether an ordinary instruction may have to wait for those whose only late results are `written`.
#[inline]
pub(super) fn may_await_scalars(inst: &MachineInst, written: Scalars) -> bool {
    (is_vector_alu(inst) || inst.op.info().format.is_vector_memory())
        && (scalars_read(inst, WAVE) & written != 0 || reads_condition(inst))
}

#[inline]
fn reads_condition(inst: &MachineInst) -> bool {
    inst.src.iter().any(|source| matches!(*source, Operand::VCCZ | Operand::EXECZ))
}

#[inline]
fn has_slow_vector_result(inst: &MachineInst) -> bool {
    has(inst, MATRIX_UNIT | OpFlags::DOT | OpFlags::TRANSCENDENTAL) || writes_part_of_register(inst)
}

#[inline]
fn is_setreg(op: Op) -> bool {
    matches!(op, Op::s_setreg_b32 | Op::s_setreg_imm32_b32)
}

/// Reads its data beyond the first two dwords late.
#[inline]
fn is_wide_store(inst: &MachineInst) -> bool {
    inst.op.info().format.is_vector_memory() && inst.src_dwords(1, WAVE) > 2
}

/// Moves its result to a place within the register, or merges it with what is there.
#[inline]
fn writes_part_of_register(inst: &MachineInst) -> bool {
    const HIGH_HALF_OF_RESULT: u8 = 1 << 3;
    inst.encoding == Encoding::Sdwa && Sdwa::from_imm(inst.imm).dst_sel != Sdwa::DWORD
        || inst.modifiers.op_sel & HIGH_HALF_OF_RESULT != 0
        || has(inst, OpFlags::READS_DST) && !has(inst, OpFlags::CROSS_LANE | OpFlags::WRITES_SRC | OpFlags::MFMA)
}
