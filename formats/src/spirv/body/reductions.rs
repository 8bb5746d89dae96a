//! Reductions and scans over the active lanes of a wave.
//!
//! Lanes that are off pass nothing on, so the logarithmic method serves only when all are active. Otherwise a loop
//! visits the active lanes one by one.

use comber_core::{IntPredicate, Opcode, Type, Value, low_bits};

use super::lanes::quad_permutation;
use crate::spirv::emit::Emitter;
use crate::spirv::values::Scalars;

const ROW: u32 = 16;
// DPP controls.
const ROW_SHIFT_RIGHT: u32 = 0x110;
const ROW_MIRROR: u32 = 0x140;
const ROW_HALF_MIRROR: u32 = 0x141;

/// Whose values a lane combines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Span {
    /// All in its aligned group of this many lanes.
    Cluster(u32),
    UpToItself,
    BelowItself,
}

impl Emitter {
    pub fn reduce(&mut self, opcode: Opcode, span: Span, values: &[Value]) -> Scalars {
        if span == Span::Cluster(1) {
            return values.into();
        }
        let active = self.active_lanes();
        if self.invocations() < self.wave_size {
            return self.reduce_lane_by_lane(opcode, span, values, active);
        }
        let is_full = self.icmp(IntPredicate::EQ, active, -1);
        let [full, partial, join] = [(); 3].map(|()| self.function.add_block());
        self.builder().cond_br(is_full, full, partial);
        self.block = partial;
        let slow = self.reduce_lane_by_lane(opcode, span, values, active);
        let partial = self.continue_at(join);
        self.block = full;
        let fast = values.iter().map(|&value| match span {
            Span::Cluster(size) => self.reduce_full_wave(opcode, size, value),
            _ => self.scan_full_wave(opcode, span, value),
        });
        let fast: Scalars = fast.collect();
        self.continue_at(join);
        fast.into_iter().zip(slow).map(|(fast, slow)| self.phi(&[fast, slow], &[full, partial])).collect()
    }

    fn identity(&mut self, opcode: Opcode, ty: Type) -> Value {
        match opcode {
            Opcode::FMul => self.constant(ty, 1.0),
            Opcode::MinNum => self.constant(ty, f64::INFINITY),
            Opcode::MaxNum => self.constant(ty, f64::NEG_INFINITY),
            Opcode::Mul => self.constant(ty, 1),
            Opcode::And | Opcode::UMin => self.constant(ty, -1),
            Opcode::SMin => self.function.make_constant(ty, low_bits(ty.bits() - 1)),
            Opcode::SMax => self.function.make_constant(ty, !low_bits(ty.bits() - 1)),
            _ => self.constant(ty, 0),
        }
    }

    fn read_fixed_lane(&mut self, value: Value, lane: u32) -> Value {
        let lane = self.dword(lane);
        self.read_lane(value, lane)
    }

    fn reduce_full_wave(&mut self, opcode: Opcode, size: u32, mut value: Value) -> Value {
        let controls =
            [quad_permutation(|lane| lane ^ 1), quad_permutation(|lane| lane ^ 2), ROW_HALF_MIRROR, ROW_MIRROR];
        for control in controls.into_iter().take(size.ilog2() as usize) {
            let other = self.permute_in_row(value, control);
            value = self.apply(opcode, &[other, value]);
        }
        if size <= ROW {
            return value;
        }
        let distance = self.dword(ROW);
        let other = self.shuffle_xor(value, distance);
        value = self.apply(opcode, &[other, value]);
        if size < self.wave_size {
            return value;
        }
        let low = self.read_fixed_lane(value, 0);
        if size == 2 * ROW {
            return low;
        }
        let high = self.read_fixed_lane(value, 2 * ROW);
        self.apply(opcode, &[low, high])
    }

    /// Scans each row, then brings in the totals of the rows before it.
    fn scan_full_wave(&mut self, opcode: Opcode, span: Span, mut value: Value) -> Value {
        let (identity, lane) = (self.identity(opcode, self.ty(value)), self.lane());
        for step in 0..ROW.ilog2() {
            let earlier = self.move_in_row(value, ROW_SHIFT_RIGHT + (1 << step), identity);
            value = self.apply(opcode, &[earlier, value]);
        }
        let (mut total, mut before) = (None, identity);
        for first in (ROW..self.wave_size).step_by(ROW as usize) {
            let row = self.read_fixed_lane(value, first - 1);
            let sum = total.map_or(row, |total| self.apply(opcode, &[total, row]));
            let is_later = self.icmp(IntPredicate::UGE, lane, first);
            (total, before) = (Some(sum), self.select(is_later, sum, before));
        }
        if span == Span::BelowItself {
            value = self.move_in_row(value, ROW_SHIFT_RIGHT + 1, identity);
        }
        self.apply(opcode, &[before, value])
    }

    fn reduce_lane_by_lane(&mut self, opcode: Opcode, span: Span, values: &[Value], active: Value) -> Scalars {
        let (own, identity) = (self.lane(), self.identity(opcode, self.ty(values[0])));
        let [body, exit] = [(); 2].map(|()| self.function.add_block());
        let before = self.continue_at(body);
        let waiting = self.phi(&[active], &[before]);
        let lane = self.first_lane(waiting);
        let counts = match span {
            Span::Cluster(size) if size == self.wave_size => self.constant(Type::I1, 1),
            Span::Cluster(size) => {
                let difference = self.xor(lane, own);
                self.icmp(IntPredicate::ULT, difference, size)
            }
            Span::UpToItself => self.icmp(IntPredicate::ULE, lane, own),
            Span::BelowItself => self.icmp(IntPredicate::ULT, lane, own),
        };
        let totals = values.iter().map(|&value| {
            let (earlier, next) = (self.phi(&[identity], &[before]), self.read_lane(value, lane));
            let combined = self.apply(opcode, &[earlier, next]);
            let total = self.select(counts, combined, earlier);
            self.function.add_pair(earlier, total, body);
            total
        });
        let totals = totals.collect();
        let lower = self.add(waiting, -1);
        let rest = self.and(waiting, lower);
        self.function.add_pair(waiting, rest, body);
        let goes_on = self.icmp(IntPredicate::NE, rest, 0);
        self.builder().cond_br(goes_on, body, exit);
        self.block = exit;
        totals
    }
}
