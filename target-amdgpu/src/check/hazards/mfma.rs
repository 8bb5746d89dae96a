//! The wait states around CDNA's matrix and dot product instructions, which run beside the vector ALU.
//!
//! A matrix instruction takes a number of passes. It reads its accumulator during all of them and writes its result
//! after the last, so most waits are that number and a few more.

use super::gcn::{Recent, source};
use crate::check::program::Step;
use crate::check::registers::Registers;
use crate::isa::{MachineInst, Op, OpFlags};
use crate::target::{Extensions, Features, Generation, Target, WaveSize};

pub const LONGEST_WAIT: u8 = 20;

const READ_AS_FACTOR: &str = "hazard: a matrix product becomes a factor too soon";
const READ_AS_ACCUMULATOR: &str = "hazard: a matrix product is accumulated to too soon";
const READ: &str = "hazard: a matrix product is read too soon";
const OVERWRITTEN: &str = "hazard: a matrix product is overwritten before it is written";
const ACCUMULATOR_OVERWRITTEN: &str = "hazard: an accumulator is overwritten before a matrix instruction has read it";

/// The hardware that a matrix instruction runs on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pipe {
    Matrix,
    /// On CDNA 3, products of floats run on the vector ALU's multipliers.
    Single,
    Double,
}

fn pipe(inst: &MachineInst, target: &Target) -> Pipe {
    let name = inst.op.name();
    match target.generation() {
        _ if name.ends_with("f64") => Pipe::Double,
        Generation::Gfx942 if name.ends_with("_f32") => Pipe::Single,
        _ => Pipe::Matrix,
    }
}

fn passes(inst: &MachineInst, target: &Target) -> u8 {
    let has_side = |side: &str| inst.op.name().contains(side);
    let (full, block_dwords) = match pipe(inst, target) {
        Pipe::Double if has_side("_4x4") => return 4,
        Pipe::Double => return 8,
        _ if has_side("_4x4") => return 2,
        _ if has_side("_16x16") => (8, 4),
        _ => (16, 16),
    };
    // CDNA 3 doubled the rate of those that work on one block of narrow elements.
    let is_one_block = inst.dst_dwords(0, WaveSize::Wave64) == block_dwords;
    let is_doubled = target.generation() == Generation::Gfx942 && pipe(inst, target) == Pipe::Matrix && is_one_block;
    if is_doubled { full / 2 } else { full }
}

/// What an instruction of each kind must wait after a matrix instruction.
struct Latencies {
    vector_read: u8,
    memory_read: u8,
    overwrite: u8,
    /// As part of another accumulator, and as exactly the same one.
    overlapping_accumulator: u8,
    same_accumulator: u8,
    accumulator_overwrite: u8,
}

impl Latencies {
    /// `next_pipe` matters only for the accumulators.
    fn of(inst: &MachineInst, next_pipe: Pipe, target: &Target) -> Self {
        let (own_pipe, passes) = (pipe(inst, target), passes(inst, target));
        let is_cdna3 = target.generation() == Generation::Gfx942;
        let is_cdna4 = target.chip.slowest_at_matrices().extensions.contains(Extensions::CDNA4);
        let (result, overlapping) = match own_pipe {
            Pipe::Double if passes == 4 => (6, 4),
            Pipe::Double if is_cdna4 => (19, 17),
            Pipe::Double => (11, 9),
            Pipe::Single => (passes + 2, passes),
            Pipe::Matrix if is_cdna3 => {
                let is_slower = |also: bool| u8::from(is_cdna4 && (passes > 2 || also));
                (passes + 3 + is_slower(false), passes + 1 + is_slower(next_pipe == Pipe::Matrix))
            }
            Pipe::Matrix => (passes + 3, passes + u8::from(next_pipe == Pipe::Double)),
        };
        let is_double = own_pipe == Pipe::Double;
        Self {
            vector_read: result,
            memory_read: if is_double { passes / 4 * 9 } else { result },
            overwrite: if is_double { result.min(11) } else { result },
            overlapping_accumulator: if next_pipe == Pipe::Matrix && own_pipe != Pipe::Matrix {
                0
            } else {
                overlapping
            },
            same_accumulator: match passes {
                4 if is_double && next_pipe == Pipe::Double => 4,
                2 if is_cdna3 => 2,
                _ => 0,
            },
            accumulator_overwrite: if own_pipe == Pipe::Matrix { passes - 1 } else { 0 },
        }
    }
}

/// A sparse product has indices where the others have their accumulator, and accumulates in its result.
fn accumulator(inst: &MachineInst) -> Registers {
    if inst.op.info().flags.contains(OpFlags::SPARSE) {
        Registers::written_by(inst, WaveSize::Wave64)
    } else {
        source(inst, 2)
    }
}

fn factors(step: &Step) -> Registers {
    source(&step.inst, 0) | source(&step.inst, 1) | (source(&step.inst, 2) - accumulator(&step.inst))
}

pub fn after_product(product: &Recent, next: &Step, target: &Target) -> Option<&'static str> {
    if !target.has(Features::UNIFIED_REGISTER_FILE) {
        return after_product_on_cdna1(product, next, target);
    }
    let result = product.writes;
    let is_double_fma = matches!(next.inst.op.name(), "v_fma_f64" | "v_fmac_f64");
    if !(next.reads | next.writes).overlaps(result | accumulator(&product.inst)) && !is_double_fma {
        return None;
    }
    let latencies = Latencies::of(&product.inst, pipe(&next.inst, target), target);
    if next.has(OpFlags::MATRIX) {
        let accumulator = accumulator(&next.inst);
        // CDNA 3 forwards an accumulator only along a chain of one instruction.
        let is_chain = next.inst.op == product.inst.op || target.generation() != Generation::Gfx942;
        let is_forwarded = is_chain && result == accumulator;
        return product.broken(&[
            (result.overlaps(factors(next)), latencies.vector_read, READ_AS_FACTOR),
            (is_forwarded, latencies.same_accumulator, READ_AS_ACCUMULATOR),
            (!is_forwarded && result.overlaps(accumulator), latencies.overlapping_accumulator, READ_AS_ACCUMULATOR),
        ]);
    }
    product.broken(&[
        (result.overlaps(next.reads), if next.is_valu() { latencies.vector_read } else { latencies.memory_read }, READ),
        (result.overlaps(next.writes), latencies.overwrite, OVERWRITTEN),
        (source(&product.inst, 2).overlaps(next.writes), latencies.accumulator_overwrite, ACCUMULATOR_OVERWRITTEN),
        (
            is_double_fma && pipe(&product.inst, target) == Pipe::Double,
            2,
            "hazard: a double FMA is within 2 wait states of a matrix product of doubles",
        ),
    ])
}

/// On CDNA 1 a product lies in accumulation registers, which only matrix instructions and two moves can reach.
fn after_product_on_cdna1(product: &Recent, next: &Step, target: &Target) -> Option<&'static str> {
    let (result, passes, is_product) = (product.writes, passes(&product.inst, target), next.has(OpFlags::MATRIX));
    let accumulator = source(&next.inst, 2);
    product.broken(&[
        (is_product && result.overlaps(factors(next)), 4, READ_AS_FACTOR),
        (is_product && result != accumulator && result.overlaps(accumulator), 2, READ_AS_ACCUMULATOR),
        (!is_product && result.overlaps(next.reads), passes + 2, READ),
        (!is_product && result.overlaps(next.writes), passes - 1, OVERWRITTEN),
        (
            !is_product && source(&product.inst, 2).overlaps(next.writes),
            passes.saturating_sub(3),
            ACCUMULATOR_OVERWRITTEN,
        ),
    ])
}

/// Memory waits by itself for a vector result, unless one of these comes between.
pub fn hides_earlier_result(step: &Step, target: &Target) -> bool {
    match target.generation() {
        Generation::Gfx9 => matches!(step.inst.op, Op::v_accvgpr_read_b32 | Op::v_accvgpr_write_b32),
        Generation::Gfx90a => step.has(OpFlags::MATRIX) && pipe(&step.inst, target) == Pipe::Double,
        _ => false,
    }
}

/// `earlier` is any vector instruction but a matrix product.
pub fn after_vector(earlier: &Recent, next: &Step, target: &Target) -> Option<&'static str> {
    const OPERAND: &str = "hazard: the matrix unit reads a register too soon after a vector write";
    const EXEC: &str = "hazard: the matrix unit is used within 4 wait states of a vector write of exec";
    const DOT: &str = "hazard: a dot product is used within 3 wait states, other than to accumulate";
    const UNSEEN: &str = "hazard: memory reads a register within 2 wait states of a write that it does not see";
    if !target.has(Features::ACCUMULATION_REGISTERS) {
        return None;
    }
    let (result, is_product) = (earlier.writes & Registers::VECTORS, next.has(OpFlags::MATRIX));
    let (is_read, writes_exec) = (result.overlaps(next.reads), earlier.writes.overlaps(Registers::EXEC));
    let is_stored = is_read && next.is_lane_access();
    if !target.has(Features::UNIFIED_REGISTER_FILE) {
        let uses_unit = is_product || next.inst.op == Op::v_accvgpr_write_b32;
        let is_accumulator = is_product && !result.overlaps(factors(next));
        return earlier.broken(&[
            (uses_unit && writes_exec, 4, EXEC),
            (is_read && earlier.inst.op == Op::v_accvgpr_write_b32, if is_accumulator { 1 } else { 3 }, OPERAND),
            (is_read && uses_unit && earlier.inst.op != Op::v_accvgpr_write_b32, 2, OPERAND),
            (is_stored && (earlier.is_hidden || earlier.inst.op == Op::v_accvgpr_read_b32), 2, UNSEEN),
        ]);
    }
    let is_dot = earlier.inst.op.name().starts_with("v_dot");
    let uses_dot = if next.inst.op == earlier.inst.op {
        result.overlaps(source(&next.inst, 0) | source(&next.inst, 1))
    } else {
        is_read || result.overlaps(next.writes)
    };
    earlier.broken(&[
        (is_product && writes_exec, 4, EXEC),
        (is_product && is_read && !is_dot, 2, OPERAND),
        (is_stored && earlier.is_hidden, 2, UNSEEN),
        (!is_product && is_dot && uses_dot, 3, DOT),
    ])
}
