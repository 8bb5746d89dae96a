//! Folds operations on a function's constants, a vector lane by lane.

use smallvec::SmallVec;

use super::{Denormals, scalar_in_mode};
use crate::{Function, Opcode, Type, Value, low_bits};

type Lanes = SmallVec<[Value; 16]>;

/// The constant that an instruction gives, if its operands are constants that decide it.
pub fn instruction(function: &mut Function, inst: Value, denormals: Denormals) -> Option<Value> {
    let (opcode, ty) = (function.opcode(inst), function.ty(inst));
    if !opcode.is_pure() || !function.operands(inst).all(|operand| function.opcode(operand).is_constant()) {
        return None;
    }
    let operands: Lanes = function.operands(inst).collect();
    if opcode != Opcode::Shuffle {
        return operation(function, opcode, ty, &operands, function.imm(inst), denormals);
    }
    let length = function.ty(operands[0]).lanes();
    let lanes: Lanes = (0..ty.lanes() as usize)
        .map(|lane| match function.shuffle_mask(inst)[lane] {
            Function::POISON_LANE => function.make_poison(ty.element()),
            from => lane_of(function, operands[(from / length) as usize], from % length),
        })
        .collect();
    Some(function.make_constant_list(ty, &lanes))
}

/// The constant that a pure operation other than a shuffle would give, if its operands are constants that decide it.
pub fn operation(
    function: &mut Function,
    opcode: Opcode,
    ty: Type,
    operands: &[Value],
    imm: u32,
    denormals: Denormals,
) -> Option<Value> {
    if !opcode.is_pure() || !operands.iter().all(|&operand| function.opcode(operand).is_constant()) {
        return None;
    }
    let lane_at =
        |index: usize| function.constant(operands[index]).filter(|&at| at < function.ty(operands[0]).lanes().into());
    match opcode {
        Opcode::BuildVector => Some(function.make_constant_list(ty, operands)),
        Opcode::ExtractValue => Some(function.constant_member(operands[0], imm, ty)),
        Opcode::ExtractElement => lane_at(1).map(|lane| lane_of(function, operands[0], lane as u32)),
        Opcode::InsertElement => {
            let changed = lane_at(2)? as usize;
            let mut lanes: Lanes = (0..ty.lanes()).map(|lane| lane_of(function, operands[0], lane)).collect();
            lanes[changed] = operands[1];
            Some(function.make_constant_list(ty, &lanes))
        }
        Opcode::Shuffle | Opcode::InsertValue => None,
        Opcode::Select if function.constant(operands[0]).is_some() => {
            element(function, opcode, ty, operands, imm, denormals)
        }
        Opcode::Bitcast if !function.is_undefined(operands[0]) => bitcast(function, operands[0], ty),
        _ if operands.iter().all(|&operand| function.opcode(operand) != Opcode::ConstList) => {
            element(function, opcode, ty, operands, imm, denormals)
        }
        _ if ty.is_vector() => {
            let mut lanes = Lanes::new();
            for lane in 0..ty.lanes() {
                let scalars: Lanes = operands.iter().map(|&operand| lane_of(function, operand, lane)).collect();
                lanes.push(element(function, opcode, ty.element(), &scalars, imm, denormals)?);
            }
            Some(function.make_constant_list(ty, &lanes))
        }
        _ => None,
    }
}

/// A lane of a constant vector; a scalar is its own every lane.
fn lane_of(function: &mut Function, constant: Value, lane: u32) -> Value {
    let ty = function.ty(constant);
    if ty.is_vector() { function.constant_member(constant, lane, ty.element()) } else { constant }
}

/// Folds scalars, or splats as if they were scalars.
fn element(
    function: &mut Function,
    opcode: Opcode,
    ty: Type,
    operands: &[Value],
    imm: u32,
    denormals: Denormals,
) -> Option<Value> {
    match opcode {
        Opcode::Select => return function.constant(operands[0]).map(|bit| operands[if bit != 0 { 1 } else { 2 }]),
        Opcode::Freeze if function.is_undefined(operands[0]) => return Some(function.make_constant(ty, 0)),
        Opcode::Freeze => return Some(operands[0]),
        _ if operands.iter().any(|&operand| function.opcode(operand) == Opcode::Poison) => {
            return Some(function.make_poison(ty));
        }
        Opcode::Bitcast | Opcode::Trunc if function.is_undefined(operands[0]) => return Some(function.make_undef(ty)),
        _ => {}
    }
    let mut args = [0; 3];
    for (arg, &operand) in args.iter_mut().zip(operands) {
        // Each use of `undef` may be any number.
        *arg = if function.is_undefined(operand) { 0 } else { function.constant(operand)? };
    }
    if opcode == Opcode::Ldexp {
        args[1] = u64::from(i32::try_from(function.signed_constant(operands[1])?).ok()? as u32);
    }
    let source = function.ty(operands[0]).element();
    let bits = match opcode {
        Opcode::Trunc | Opcode::ZExt => args[0],
        _ => scalar_in_mode(opcode, ty.element(), source, imm, &args[..operands.len()], denormals)?,
    };
    Some(function.make_constant(ty, bits))
}

/// Regroups the bits of a constant. Undefined lanes become zeros.
fn bitcast(function: &mut Function, constant: Value, ty: Type) -> Option<Value> {
    let source = function.ty(constant);
    let (from_width, to_width) = (source.element_bits(), ty.element_bits());
    if function.constant(constant) == Some(0) {
        return Some(function.make_constant(ty, 0));
    }
    if from_width > 64 || to_width > 64 {
        return None;
    }
    let (mut lanes, mut pending, mut pending_width) = (Lanes::new(), 0u128, 0);
    for lane in 0..source.lanes() {
        let lane = lane_of(function, constant, lane);
        let bits = if function.is_undefined(lane) { 0 } else { function.constant(lane)? };
        pending |= u128::from(bits) << pending_width;
        pending_width += from_width;
        while pending_width >= to_width {
            lanes.push(function.make_constant(ty.element(), pending as u64 & low_bits(to_width)));
            pending >>= to_width;
            pending_width -= to_width;
        }
    }
    Some(if ty.is_vector() { function.make_constant_list(ty, &lanes) } else { lanes[0] })
}
