//! Views of the same bytes as different types, and as lanes of any width.

use comber_core::fold::{self, Denormals};
use comber_core::{Builder, Opcode, Type, Value};

pub fn gcd(mut first: u32, mut second: u32) -> u32 {
    while second != 0 {
        (first, second) = (second, first % second);
    }
    first
}

pub fn int_of_bytes(bytes: u32) -> Type {
    Type::int(8 * bytes)
}

/// The smallest part of a type that is whole bytes and can be poison on its own.
pub fn granule(ty: Type) -> Type {
    if ty.element_bits().is_multiple_of(8) { ty.element() } else { int_of_bytes(ty.bytes()) }
}

/// The lane of `bytes` bytes that is most like the elements of `ty`.
pub fn lane_type(ty: Type, bytes: u32) -> Type {
    if granule(ty).bytes() == bytes { granule(ty) } else { int_of_bytes(bytes) }
}

/// `bytes` bytes of lanes; a scalar if one is enough.
pub fn lanes_of(lane: Type, bytes: u32) -> Type {
    if bytes == lane.bytes() { lane } else { lane.vector(bytes / lane.bytes()) }
}

fn cast(builder: &mut Builder<'_>, opcode: Opcode, value: Value, ty: Type) -> Value {
    if builder.function.ty(value) == ty {
        return value;
    }
    fold::operation(builder.function, opcode, ty, &[value], 0, Denormals::UNKNOWN)
        .unwrap_or_else(|| builder.cast(opcode, value, ty))
}

/// What a load of `ty` gives after a store of `value`, which has as many bytes.
pub fn reinterpret(builder: &mut Builder<'_>, mut value: Value, ty: Type) -> Value {
    let from = builder.function.ty(value);
    if from == ty {
        return value;
    }
    let without_pointers = |ty: Type| if ty.is_pointer() { ty.with_element(Type::int(ty.element_bits())) } else { ty };
    value = cast(builder, Opcode::PtrToInt, value, without_pointers(from));
    if from.bits() != ty.bits() {
        value = cast(builder, Opcode::Bitcast, value, Type::int(from.bits()));
        value = builder.resize(value, Type::int(ty.bits()), false);
    }
    value = cast(builder, Opcode::Bitcast, value, without_pointers(ty));
    cast(builder, Opcode::IntToPtr, value, ty)
}

/// The same bytes as lanes of `lane_bytes` each.
pub fn as_lanes(builder: &mut Builder<'_>, value: Value, lane_bytes: u32) -> Value {
    let ty = builder.function.ty(value);
    reinterpret(builder, value, lanes_of(lane_type(ty, lane_bytes), ty.bytes()))
}

/// A lane of what [`as_lanes`] gave.
pub fn lane(builder: &mut Builder<'_>, lanes: Value, index: u32) -> Value {
    let ty = builder.function.ty(lanes);
    match builder.function.opcode(lanes) {
        _ if !ty.is_vector() => lanes,
        Opcode::BuildVector => builder.function.operand(lanes, index as usize),
        opcode if opcode.is_constant() => builder.function.constant_member(lanes, index, ty.element()),
        _ => builder.extract_element(lanes, index),
    }
}

/// The value of `ty` whose bytes are those of `lanes`, which have one size.
pub fn join(builder: &mut Builder<'_>, lanes: &mut [Value], ty: Type) -> Value {
    if let [only] = *lanes {
        return reinterpret(builder, only, ty);
    }
    let lane = lane_type(ty, builder.function.ty(lanes[0]).bytes());
    lanes.iter_mut().for_each(|value| *value = reinterpret(builder, *value, lane));
    let vector = builder.build_vector(lanes);
    reinterpret(builder, vector, ty)
}

/// The value of `ty` that has `byte` in every byte.
pub fn repeat_byte(builder: &mut Builder<'_>, byte: Value, ty: Type) -> Value {
    let bytes = match builder.function.constant(byte) {
        Some(0) if !ty.is_pointer() => return builder.function.make_constant(ty, 0),
        Some(bits) => builder.function.make_constant(lanes_of(Type::I8, ty.bytes()), bits),
        None if ty.bytes() == 1 => byte,
        None => builder.build_vector(&vec![byte; ty.bytes() as usize]),
    };
    reinterpret(builder, bytes, ty)
}
