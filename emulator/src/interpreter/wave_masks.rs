//! The intrinsics that combine a value from every active lane, and those that regroup the bits of a lane mask.

use comber_core::{AtomicOp, Flags, Intrinsic, Opcode};

use super::datum::Scalar;
use super::evaluate::Operation;
use super::integer;
use crate::Fault;

const QUAD: u32 = 4;

/// Takes the lanes from the lowest up, which is one of the orders that a float reduction allows.
pub fn reduce<'a, 'b: 'a>(op: AtomicOp, mut lanes: impl Iterator<Item = &'a Operation<'b>>) -> Result<Scalar, Fault> {
    let opcode = match op {
        AtomicOp::Sub => Opcode::Sub,
        AtomicOp::And => Opcode::And,
        AtomicOp::Or => Opcode::Or,
        AtomicOp::Xor => Opcode::Xor,
        AtomicOp::Max => Opcode::SMax,
        AtomicOp::Min => Opcode::SMin,
        AtomicOp::UMax => Opcode::UMax,
        AtomicOp::UMin => Opcode::UMin,
        AtomicOp::FAdd => Opcode::FAdd,
        AtomicOp::FSub => Opcode::FSub,
        AtomicOp::FMax => Opcode::MaxNum,
        AtomicOp::FMin => Opcode::MinNum,
        _ => Opcode::Add,
    };
    // A difference starts from zero.
    let first = if matches!(opcode, Opcode::Sub | Opcode::FSub) { None } else { lanes.next() };
    lanes.try_fold(first.map(|first| first.scalar(0).clone()).unwrap_or_default(), |total, lane| {
        let operands = [&total, lane.scalar(0)];
        match lane.ty.is_float() {
            true => Ok(lane.arithmetic(lane.ty).evaluate(opcode, &operands)),
            false => integer::arithmetic(opcode, Flags::empty(), lane.ty.bits(), &operands),
        }
    })
}

pub fn regroup_mask(intrinsic: Intrinsic, mask: &Scalar, width: u32) -> Scalar {
    let bits = mask.low_word();
    let has_any = |quad: u32| bits.checked_shr(QUAD * quad).is_some_and(|rest| rest & 0xf != 0);
    let is_set = |bit: &u32| match intrinsic {
        Intrinsic::SWqm => has_any(bit / QUAD),
        Intrinsic::SQuadmask => has_any(*bit),
        _ => bits >> (bit / 2) & 1 != 0,
    };
    Scalar::new((0..width).filter(is_set).map(|bit| 1 << bit).sum::<u64>()).depending_on([mask], width)
}
