//! The loop for a sample that takes derivatives, and whose descriptors differ between lanes.
//!
//! A derivative needs the coordinates of the whole quad, wherever the other lanes' images are. So no lane leaves the
//! loop before the others, and each trip runs every quad that has a lane to serve.

use comber_core::{Builder, IntPredicate, Intrinsic, Opcode, Place, Type, Value};

use super::reduction::Lanes;
use crate::codegen::scalar_operands::map_dwords;
use crate::target::WaveSize;

/// `positions` are those of the descriptors. Gives the result, and leaves the builder after the loop.
pub fn serialise(builder: &mut Builder<'_>, inst: Value, positions: &[usize], wave: WaveSize) -> Value {
    let Place::End(before) = builder.place else { unreachable!("the block was split here") };
    let [header, turn, latch, after] = [(); 4].map(|()| builder.function.add_block());
    let (ty, mask_type) = (builder.function.ty(inst), Type::int(wave.lanes()));
    let (yes, nothing) = (builder.function.make_constant(Type::I1, 1), builder.function.make_poison(ty));
    builder.br(header);

    builder.place = Place::End(header);
    let (waits, so_far) = (builder.phi(Type::I1, &[yes], &[before]), builder.phi(ty, &[nothing], &[before]));
    let waiting = builder.intrinsic(Intrinsic::Ballot, mask_type, &[waits]);
    let (lane, sample, mut is_served) =
        (Lanes::of(builder, waiting).lowest(builder), builder.function.duplicate(inst), waits);
    for &position in positions {
        let descriptor = builder.function.operand(inst, position);
        let chosen = map_dwords(builder, &[descriptor], &mut |builder, dwords| {
            let chosen = builder.intrinsic(Intrinsic::ReadLane, Type::I32, &[dwords[0], lane]);
            let agrees = builder.icmp(IntPredicate::EQ, dwords[0], chosen);
            is_served = builder.binary(Opcode::And, is_served, agrees);
            chosen
        });
        builder.function.set_operand(sample, position, chosen);
    }
    let still_waits = builder.binary(Opcode::Xor, waits, is_served);
    let serves_quad = builder.intrinsic(Intrinsic::WqmVote, Type::I1, &[is_served]);
    builder.cond_br(serves_quad, turn, latch);

    builder.place = Place::End(turn);
    builder.attach(sample);
    let merged =
        map_dwords(builder, &[sample, so_far], &mut |builder, dwords| builder.select(is_served, dwords[0], dwords[1]));
    builder.br(latch);

    builder.place = Place::End(latch);
    let result = builder.phi(ty, &[merged, so_far], &[turn, header]);
    let (waiting, none) =
        (builder.intrinsic(Intrinsic::Ballot, mask_type, &[still_waits]), builder.function.make_constant(mask_type, 0));
    let is_done = builder.icmp(IntPredicate::EQ, waiting, none);
    builder.cond_br(is_done, after, header);
    builder.function.add_pair(waits, still_waits, latch);
    builder.function.add_pair(so_far, result, latch);
    builder.place = Place::End(after);
    result
}
