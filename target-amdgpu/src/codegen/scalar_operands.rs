//! Makes uniform the operands of which a wave can have only one: where a call goes, and how far the stack grows.
//!
//! Each gets a loop that starts from the first lane's value, and so takes one trip if that is every lane's.

use bumpalo::Bump;
use comber_core::{Builder, Function, IntPredicate, Intrinsic, Opcode, Place, Type, Value, scan};

use crate::target::WaveSize;

pub fn make_uniform(function: &mut Function, wave: WaveSize, arena: &Bump) {
    for inst in scan::find(function, &[Opcode::Call, Opcode::Alloca], arena).values() {
        if function.opcode(function.operand(inst, 0)).is_constant() || function.block_of(inst).get().is_none() {
            continue;
        }
        match function.opcode(inst) {
            Opcode::Call => serialise(function, inst),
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

/// Calls the first remaining lane's callee with all the lanes that share it, until none remains.
fn serialise(function: &mut Function, call: Value) {
    let (before, ty, [pointer]) = (function.block_of(call), function.ty(call), function.args(call));
    let after = function.split_block_at(call);
    let [header, turn, latch] = [(); 3].map(|()| function.add_block());
    function.at(Place::End(before)).br(header);

    let mut builder = Builder { place: Place::End(header), position: function.position(call), function };
    let callee = first_lanes_pointer(&mut builder, pointer);
    let is_served = builder.icmp(IntPredicate::EQ, pointer, callee);
    builder.cond_br(is_served, turn, latch);

    builder.place = Place::End(turn);
    let uniform_call = builder.function.duplicate(call);
    builder.function.set_operand(uniform_call, 0, callee);
    builder.attach(uniform_call);
    builder.br(latch);

    builder.place = Place::End(latch);
    builder.cond_br(is_served, after, header);
    if ty == Type::VOID {
        return function.remove(call);
    }
    let unserved = builder.function.make_poison(ty);
    let result = builder.phi(ty, &[uniform_call, unserved], &[turn, header]);
    function.replace(call, result);
}

fn first_lanes_pointer(builder: &mut Builder<'_>, pointer: Value) -> Value {
    let address = builder.cast(Opcode::PtrToInt, pointer, Type::I64);
    let words = builder.cast(Opcode::Bitcast, address, Type::I32.vector(2));
    let words = [0, 1].map(|index| {
        let word = builder.extract_element(words, index);
        builder.intrinsic(Intrinsic::ReadFirstLane, Type::I32, &[word])
    });
    let words = builder.build_vector(&words);
    let address = builder.cast(Opcode::Bitcast, words, Type::I64);
    builder.cast(Opcode::IntToPtr, address, builder.function.ty(pointer))
}
