//! Puts each call through a pointer in a loop, since a wave can only jump to one place at a time.
//!
//! Each trip takes the first remaining lane's callee, and calls it with all the lanes that share it. A pointer that
//! is uniform takes one trip.

use bumpalo::Bump;
use comber_core::{Builder, Function, IntPredicate, Intrinsic, Opcode, Place, Type, Value, scan};

pub fn serialise_indirect_calls(function: &mut Function, arena: &Bump) {
    for call in scan::find(function, &[Opcode::Call], arena).values() {
        if function.callee(call).is_none() && function.block_of(call).get().is_some() {
            serialise(function, call);
        }
    }
}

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
