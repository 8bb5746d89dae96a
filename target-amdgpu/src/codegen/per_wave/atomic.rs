//! One atomic for a wave whose lanes all update the same address.
//!
//! The first lane applies the total of the operands. Each lane then works out what it would have seen had the lanes
//! taken their turns from the lowest up.

use comber_core::{
    AccessFlags, AddressSpace, AtomicOp, Builder, Function, IntPredicate, Intrinsic, Opcode, Place, Type, Value,
};

use super::reduction::{Lanes, Reduction, current_block};
use crate::codegen::layout::Layout;
use crate::codegen::scalar_operands::map_dwords;

/// How many blocks back, and how deep into a condition, the test that picks one lane is looked for.
const SEARCH_DEPTH: usize = 4;

pub fn is_worth_combining(function: &Function, atomic: Value, reduction: Reduction, layout: &Layout<'_>) -> bool {
    use AtomicOp::*;
    let pays = match function.ty(function.operand(atomic, 0)).address_space() {
        AddressSpace::GLOBAL => true,
        // LDS settles its conflicts faster than a loop over the lanes could.
        AddressSpace::LOCAL => reduction.is_uniform,
        _ => false,
    };
    pays && matches!(reduction.op, Add | Sub | And | Or | Xor | Max | Min | UMax | UMin)
        && !function.access(atomic).flags.contains(AccessFlags::VOLATILE)
        && !is_for_one_lane(function, atomic, layout)
}

/// Whether the atomic is under a test such as `if (local_id == 0)`, which includes those that are made here.
fn is_for_one_lane(function: &Function, atomic: Value, layout: &Layout<'_>) -> bool {
    let mut block = function.block_of(atomic);
    for _ in 0..SEARCH_DEPTH {
        let &[from] = layout.cfg.predecessors(block) else { return false };
        let condition = function.terminator(from).and_then(|branch| function.matches(branch, Opcode::CondBr));
        let holds = function.successors(from)[0] == block;
        if condition.is_some_and(|[condition]| picks_one_lane(function, condition, holds, SEARCH_DEPTH)) {
            return true;
        }
        block = from;
    }
    false
}

fn picks_one_lane(function: &Function, condition: Value, holds: bool, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    let mut operands = function.operands(condition);
    match (function.opcode(condition), holds) {
        (Opcode::And, true) | (Opcode::Or, false) => operands.any(|it| picks_one_lane(function, it, holds, depth)),
        (Opcode::ICmp, _) => {
            function.int_predicate(condition) == if holds { IntPredicate::EQ } else { IntPredicate::NE }
                && operands.any(|it| counts_lanes(function, it, depth))
        }
        _ => false,
    }
}

fn counts_lanes(function: &Function, value: Value, depth: usize) -> bool {
    match function.opcode(value) {
        Opcode::Or | Opcode::Add | Opcode::ZExt if depth > 0 => {
            function.operands(value).any(|it| counts_lanes(function, it, depth - 1))
        }
        _ => {
            matches!(function.intrinsic(value), Some(Intrinsic::WorkitemIdX | Intrinsic::MbcntLo | Intrinsic::MbcntHi))
        }
    }
}

/// Gives the old value that each lane sees.
pub fn once_per_wave(builder: &mut Builder<'_>, atomic: Value, reduction: Reduction, is_used: bool) -> Value {
    let (ty, operand) = (builder.function.ty(atomic), builder.function.operand(atomic, 1));
    let lanes = Lanes::active(builder, reduction.wave);
    let rank = lanes.rank(builder);
    let (total, prefix) = reduction.total_and_prefix(builder, operand, lanes, is_used.then_some(rank));
    let (before, [turn, after]) = (current_block(builder), [(); 2].map(|()| builder.function.add_block()));
    let (zero, unseen) = (builder.function.make_constant(Type::I32, 0), builder.function.make_poison(ty));
    let is_first = builder.icmp(IntPredicate::EQ, rank, zero);
    builder.cond_br(is_first, turn, after);

    builder.place = Place::End(turn);
    let combined = builder.function.duplicate(atomic);
    builder.function.set_operand(combined, 1, total);
    builder.attach(combined);
    builder.br(after);

    builder.place = Place::End(after);
    let Some(prefix) = prefix else { return unseen };
    let seen = builder.phi(ty, &[combined, unseen], &[turn, before]);
    let first = map_dwords(builder, &[seen], &mut |builder, dwords| {
        builder.intrinsic(Intrinsic::ReadFirstLane, Type::I32, dwords)
    });
    reduction.combine(builder, first, prefix)
}
