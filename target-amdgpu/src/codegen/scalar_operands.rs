//! Makes uniform the operands of which a wave can have only one: where a call goes, and how far the stack grows.
//!
//! Each gets a loop that starts from the first lane's value, and so takes one trip if that is every lane's.

use bumpalo::Bump;
use comber_core::{Builder, Function, IntPredicate, Intrinsic, Opcode, Place, Type, Value, scan};

use crate::target::WaveSize;

type Values = smallvec::SmallVec<[Value; 8]>;

pub fn make_uniform(function: &mut Function, wave: WaveSize, arena: &Bump) {
    for inst in scan::find(function, &[Opcode::Call, Opcode::Alloca], arena).values() {
        if function.opcode(function.operand(inst, 0)).is_constant() || function.block_of(inst).get().is_none() {
            continue;
        }
        match function.opcode(inst) {
            Opcode::Call => serialise(function, inst, &[0]),
            _ => bound_size(function, inst, wave),
        }
    }
}

/// Raises an alloca's size in small steps until it is enough for every lane.
fn bound_size(function: &mut Function, alloca: Value, wave: WaveSize) {
    const STEP_SHIFT: i64 = 3;
    const LEAST_STEP: i64 = 16;
    let (before, [size]) = (function.block_of(alloca), function.args(alloca));
    let (after, header) = (function.split_block_at(alloca), function.add_block());
    let mut builder = Builder { place: Place::End(before), position: function.position(alloca), function };
    let first = builder.intrinsic(Intrinsic::ReadFirstLane, Type::I32, &[size]);
    builder.br(header);

    builder.place = Place::End(header);
    let bound = builder.phi(Type::I32, &[first], &[before]);
    let step = builder.binary_with(Opcode::LShr, bound, STEP_SHIFT);
    let step = builder.binary_with(Opcode::Or, step, LEAST_STEP);
    let raised = builder.binary(Opcode::UAddSat, bound, step);
    let (needs_more, mask_type) = (builder.icmp(IntPredicate::UGT, size, bound), Type::int(wave.lanes()));
    let (lanes, none) =
        (builder.intrinsic(Intrinsic::Ballot, mask_type, &[needs_more]), builder.function.make_constant(mask_type, 0));
    let is_enough = builder.icmp(IntPredicate::EQ, lanes, none);
    builder.cond_br(is_enough, after, header);
    function.add_pair(bound, raised, header);
    function.set_operand(alloca, 0, bound);
}

/// Runs `inst` with the first remaining lane's values of the operands at `positions`, for all the lanes that share
/// them, until none remains.
pub fn serialise(function: &mut Function, inst: Value, positions: &[usize]) {
    let (before, ty) = (function.block_of(inst), function.ty(inst));
    let after = function.split_block_at(inst);
    let [header, turn, latch] = [(); 3].map(|()| function.add_block());
    function.at(Place::End(before)).br(header);

    let uniform = function.duplicate(inst);
    let mut builder = Builder { place: Place::End(header), position: function.position(inst), function };
    let mut is_served = None;
    for &position in positions {
        let operand = builder.function.operand(inst, position);
        let first_lanes = map_dwords(&mut builder, &[operand], &mut |builder, dwords| {
            let first = builder.intrinsic(Intrinsic::ReadFirstLane, Type::I32, dwords);
            let agrees = builder.icmp(IntPredicate::EQ, dwords[0], first);
            is_served = Some(is_served.map_or(agrees, |so_far| builder.binary(Opcode::And, so_far, agrees)));
            first
        });
        builder.function.set_operand(uniform, position, first_lanes);
    }
    let is_served = is_served.expect("there is an operand to agree on");
    builder.cond_br(is_served, turn, latch);

    builder.place = Place::End(turn);
    builder.attach(uniform);
    builder.br(latch);

    builder.place = Place::End(latch);
    builder.cond_br(is_served, after, header);
    if ty == Type::VOID {
        return function.remove(inst);
    }
    let unserved = builder.function.make_poison(ty);
    let result = builder.phi(ty, &[uniform, unserved], &[turn, header]);
    function.replace(inst, result);
}

/// A value like `values`, each of whose dwords is made from the same dword of each of them.
pub fn map_dwords(
    builder: &mut Builder<'_>,
    values: &[Value],
    make: &mut dyn FnMut(&mut Builder<'_>, &[Value]) -> Value,
) -> Value {
    let ty = builder.function.ty(values[0]);
    let words = if ty.dwords() == 1 { Type::I32 } else { Type::I32.vector(ty.dwords()) };
    // Selection takes a bitcast between any two types of one size, pointers included.
    let cast = |builder: &mut Builder<'_>, value, to| {
        if ty == words { value } else { builder.cast(Opcode::Bitcast, value, to) }
    };
    let values: Values = values.iter().map(|&value| cast(builder, value, words)).collect();
    if words == Type::I32 {
        let made = make(builder, &values);
        return cast(builder, made, ty);
    }
    let made: Values = (0..ty.dwords())
        .map(|index| {
            let dwords: Values = values.iter().map(|&value| builder.extract_element(value, index)).collect();
            make(builder, &dwords)
        })
        .collect();
    let whole = builder.build_vector(&made);
    cast(builder, whole, ty)
}
