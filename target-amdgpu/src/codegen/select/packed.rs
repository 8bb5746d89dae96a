//! Instructions on two lanes at once: halves or shorts in one register, or floats in two.
//!
//! Each lane of each operand may come from either half of its source, with either sign. So a splat, a swap or a
//! negation of lanes costs nothing.

use comber_core::{Intrinsic, Opcode, Value};

use super::float::Signed;
use super::value::Val;
use super::{Selector, patterns};
use crate::isa::{InstFlags, Op};

/// An operand, with the half of it that each lane reads and whether it negates that.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub source: Val,
    pub is_high: [bool; 2],
    pub is_negated: [bool; 2],
}

impl Lanes {
    pub fn new(source: Val, is_high: [bool; 2]) -> Self {
        Self { source, is_high, is_negated: [false; 2] }
    }

    pub fn in_order(source: Val) -> Self {
        Self::new(source, [false, true])
    }

    pub fn splat(source: Val) -> Self {
        Self::new(source, [false; 2])
    }
}

impl Selector<'_, '_> {
    pub(super) fn packed(&mut self, op: Op, operands: &[Lanes]) -> Val {
        let mut sources = [Val::UNDEFINED; 3];
        for (source, lanes) in sources.iter_mut().zip(operands) {
            // In this encoding, the bit for `abs` negates the upper lane.
            *source = Val { neg: lanes.is_negated[0], abs: lanes.is_negated[1], ..lanes.source };
        }
        let result = self.vector(op, &sources[..operands.len()]);
        let reads_high = |lane: usize, index: usize| operands.get(index).map_or(lane == 1, |it| it.is_high[lane]);
        let mask = |lane| (0..sources.len()).map(|index| u8::from(reads_high(lane, index)) << index).sum();
        let modifiers = &mut self.last().machine.modifiers;
        (modifiers.op_sel, modifiers.op_sel_hi) = (mask(0), mask(1));
        result
    }

    #[inline(never)]
    pub(super) fn packed_halves(&mut self, op: Op, operands: &[Signed]) -> Val {
        let mut lanes = [Lanes::splat(Val::UNDEFINED); 3];
        for (lanes, operand) in lanes.iter_mut().zip(operands) {
            *lanes = self.half_lanes(operand.value);
            lanes.is_negated = lanes.is_negated.map(|is_negated| is_negated != operand.neg);
        }
        self.packed(op, &lanes[..operands.len()])
    }

    fn half_lanes(&self, pair: Value) -> Lanes {
        let Some((unsigned, is_negated)) = self.unsigned_lanes(pair) else { return self.dword_lanes(pair, false) };
        match unsigned.map(|half| self.half_register(half)) {
            [(low, first), (high, second)] if low == high && low.constant().is_none() => {
                Lanes { source: low, is_high: [first, second], is_negated }
            }
            _ => self.dword_lanes(pair, false),
        }
    }

    /// The scalars that a pair was built from, without any `fneg` around each, and whether there was one.
    pub(super) fn unsigned_lanes(&self, pair: Value) -> Option<([Value; 2], [bool; 2])> {
        let lanes = self.look_into(pair, Opcode::BuildVector)?;
        let unsigned = lanes.map(|lane| self.look_into(lane, Opcode::FNeg).map_or(lane, |[inner]| inner));
        Some((unsigned, [0, 1].map(|lane| unsigned[lane] != lanes[lane])))
    }

    /// An inline constant fills only the lower half, and an integer one is extended by its sign.
    fn dword_lanes(&self, pair: Value, is_integer: bool) -> Lanes {
        match self.val(pair).constant().filter(|bits| bits >> 16 == bits & 0xffff) {
            Some(bits) => Lanes::splat(if is_integer { bits as i16 as u32 } else { bits & 0xffff }.into()),
            None => Lanes::in_order(self.val(pair)),
        }
    }

    pub(super) fn short_pair_arithmetic(&mut self, inst: Value) -> Option<Val> {
        let (opcode, [left, right]) = (self.function.opcode(inst), self.function.args(inst));
        let product = [(left, right), (right, left)].into_iter().filter(|_| opcode == Opcode::Add).find_map(
            |(product, addend)| self.absorb(product, Opcode::Mul).map(|[first, second]| [first, second, addend]),
        );
        if let Some(operands) = product {
            return Some(self.packed(Op::v_pk_mad_u16, &operands.map(|operand| self.short_lanes(operand))));
        }
        let is_shift = matches!(opcode, Opcode::Shl | Opcode::LShr | Opcode::AShr);
        let operands = if is_shift { [right, left] } else { [left, right] }.map(|operand| self.short_lanes(operand));
        let result = self.packed(patterns::short_pair(opcode)?, &operands);
        let saturates = matches!(opcode, Opcode::UAddSat | Opcode::SAddSat | Opcode::USubSat | Opcode::SSubSat);
        self.last().machine.flags.set(InstFlags::CLAMP, saturates);
        Some(result)
    }

    fn short_lanes(&self, pair: Value) -> Lanes {
        self.rearranged_halves(pair).unwrap_or_else(|| self.dword_lanes(pair, true))
    }

    /// Sees through a byte permutation that only picks halves of one dword.
    fn rearranged_halves(&self, pair: Value) -> Option<Lanes> {
        let [word] = self.look_into(pair, Opcode::Bitcast)?;
        self.function.intrinsic(word).filter(|&intrinsic| intrinsic == Intrinsic::Perm)?;
        let [upper, lower, selector] = self.look_into(word, Opcode::Intrinsic)?;
        let selector = self.function.constant(selector).filter(|_| upper == lower)?;
        let [first, second] = [selector & 0xffff, selector >> 16].map(|bytes| match bytes {
            0x0100 | 0x0504 => Some(false),
            0x0302 | 0x0706 => Some(true),
            _ => None,
        });
        Some(Lanes::new(self.val(lower), [first?, second?]))
    }
}
