//! Which values are used at all, which lanes of each vector, and whether the high half of each `i64` is.
//!
//! One backward sweep. What flows round a loop is taken to be wanted whole.

use bumpalo::Bump;
use comber_core::analysis::Cfg;
use comber_core::{Function, Opcode, Type, Value};

const ALL: u64 = u64::MAX;
const LOW_HALF: u64 = 1;

/// Lanes from the 64th on share one bit.
fn lane_bit(lane: u64) -> u64 {
    1 << lane.min(63)
}

#[derive(Clone, Copy)]
pub struct Demand<'a> {
    masks: &'a [u64],
}

impl<'a> Demand<'a> {
    // By itself, the sweep keeps the columns in registers.
    #[inline(never)]
    pub fn new(function: &Function, cfg: &Cfg<'_>, arena: &'a Bump) -> Self {
        let masks = arena.alloc_slice_fill_copy(function.value_count(), 0);
        for &block in cfg.order() {
            for (value, from) in function.phis(block).flat_map(|phi| function.pairs(phi)) {
                if cfg.is_reachable(from) && cfg.rank(from) >= cfg.rank(block) {
                    masks[value.index()] = ALL;
                }
            }
        }
        for &block in cfg.order().iter().rev() {
            for inst in std::iter::successors(function.terminator(block), |&inst| function.previous(inst)) {
                if function.has_side_effects(inst) {
                    masks[inst.index()] = ALL;
                }
                pass_to_operands(function, inst, masks);
            }
            function.phis(block).for_each(|phi| pass_to_operands(function, phi, masks));
        }
        Self { masks }
    }

    #[inline]
    pub fn is_used(self, value: Value) -> bool {
        self.masks[value.index()] != 0
    }

    #[inline]
    pub fn wants_lane(self, vector: Value, lane: usize) -> bool {
        self.masks[vector.index()] & lane_bit(lane as u64) != 0
    }

    #[inline]
    pub fn wants_low_half_only(self, function: &Function, value: Value) -> bool {
        function.ty(value) == Type::I64 && self.masks[value.index()] == LOW_HALF
    }

    /// Whether an `i64` operation can be done on the low halves of its operands.
    #[inline]
    pub fn can_narrow(self, function: &Function, inst: Value) -> bool {
        self.wants_low_half_only(function, inst) && works_upward(function, inst)
    }
}

/// Whether the low half of the result depends on no operand's high half.
fn works_upward(function: &Function, inst: Value) -> bool {
    use Opcode::*;
    match function.opcode(inst) {
        Add | Sub | Mul | And | Or | Xor | Select => true,
        Shl => function.constant(function.operand(inst, 1)).is_some(),
        _ => false,
    }
}

/// Whether a `Trunc` or an `i64` instruction, of which `wanted` is used, reads only the low halves of its operands.
#[inline(never)]
fn reads_low_half(function: &Function, inst: Value, wanted: u64) -> bool {
    let right = || function.constant(function.operand(inst, 1));
    match function.opcode(inst) {
        Opcode::Trunc => function.ty(inst).bits() <= 32,
        Opcode::Shl if right().is_some_and(|amount| amount >= 32) => true,
        Opcode::And if right().is_some_and(|mask| mask >> 32 == 0) => true,
        _ => wanted == LOW_HALF && works_upward(function, inst),
    }
}

#[inline(always)]
fn pass_to_operands(function: &Function, inst: Value, masks: &mut [u64]) {
    let (wanted, ty, opcode) = (masks[inst.index()], function.ty(inst), function.opcode(inst));
    if wanted == 0 {
        return;
    }
    if ty.is_vector() || opcode == Opcode::ExtractElement {
        return pass_lanes(function, inst, masks);
    }
    let is_narrow = (ty == Type::I64 || opcode == Opcode::Trunc) && reads_low_half(function, inst, wanted);
    for operand in function.operands(inst) {
        masks[operand.index()] |= if is_narrow { LOW_HALF } else { ALL };
    }
}

#[inline(never)]
fn pass_lanes(function: &Function, inst: Value, masks: &mut [u64]) {
    let (wanted, opcode) = (masks[inst.index()], function.opcode(inst));
    if opcode == Opcode::Shuffle {
        let sources: [Value; 2] = function.args(inst);
        let length = function.ty(sources[0]).lanes();
        for (lane, &from) in function.shuffle_mask(inst).iter().enumerate() {
            if from != Function::POISON_LANE && wanted & lane_bit(lane as u64) != 0 {
                masks[sources[(from / length) as usize].index()] |= lane_bit((from % length).into());
            }
        }
        return;
    }
    let of_vectors = match opcode {
        Opcode::ExtractElement => function.constant(function.operand(inst, 1)).map_or(ALL, lane_bit),
        Opcode::Bitcast | Opcode::ExtractValue => ALL,
        _ if opcode.is_pure() => wanted,
        _ => ALL,
    };
    for operand in function.operands(inst) {
        masks[operand.index()] |= if function.ty(operand).is_vector() { of_vectors } else { ALL };
    }
}
