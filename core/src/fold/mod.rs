//! Constant folding: of raw bits with [`scalar`], and of a function's constants with [`operation`].
//!
//! A fold is declined wherever its result is not one definite value: division by zero, an oversized shift, an
//! out-of-range conversion, or a denormal that the float mode might flush. Flags are ignored, which is sound
//! because any value refines the poison that a broken promise gives.

mod constants;
mod float;
mod integer;

pub use constants::{instruction, operation};
pub use float::{Denormals, float_from_bits, float_to_bits};

use crate::{Opcode, Type, low_bits};

/// The zero-extended bits that a pure opcode gives on scalars of at most 64 bits, in any float mode.
///
/// `operand` is the type of the first operand. The exponent of an `Ldexp` is read as an `i32`.
#[inline]
pub fn scalar(opcode: Opcode, result: Type, operand: Type, imm: u32, args: &[u64]) -> Option<u64> {
    scalar_in_mode(opcode, result, operand, imm, args, Denormals::UNKNOWN)
}

/// As [`scalar`], and also folds the denormals that the mode is known to keep.
pub fn scalar_in_mode(
    opcode: Opcode,
    result: Type,
    operand: Type,
    imm: u32,
    args: &[u64],
    denormals: Denormals,
) -> Option<u64> {
    let fits = |ty: Type| !ty.is_vector() && (1..=64).contains(&ty.bits());
    if !fits(result) || !fits(operand) {
        return None;
    }
    let bits = match opcode {
        Opcode::Select => args[if args[0] != 0 { 1 } else { 2 }],
        Opcode::Freeze | Opcode::Bitcast => args[0],
        Opcode::UiToFp | Opcode::SiToFp => float::from_integer(args[0], operand, opcode == Opcode::SiToFp, result),
        _ if operand.is_float() => float::evaluate(opcode, result, operand, imm, args, denormals)?,
        _ => integer::evaluate(opcode, operand.bits(), imm, args)?,
    };
    Some(bits & low_bits(result.bits()))
}

#[cfg(test)]
mod tests;
