//! `pow`, `powr`, `pown` and `rootn` with simple exponents.
//!
//! Each expansion gives the library's answer for every special input, or rests on the flags that rule that input
//! out: `powr` is NaN below zero, and a half power differs from a square root at minus zero and minus infinity.

use comber_core::{Builder, Flags, FloatPredicate, Function, Opcode, Value};

use super::Call;
use super::names::Maths;

/// Each multiplication adds half an ulp for every later one, so longer chains need leave to approximate.
const MAX_ACCURATE_EXPONENT: f64 = 2.0;
const MAX_EXPONENT: f64 = 12.0;

pub fn simplify(function: &mut Function, call: Call) -> Option<Value> {
    if !matches!(call.callee.maths, Maths::Pow | Maths::Powr | Maths::Pown | Maths::Rootn) {
        return None;
    }
    let ([_, base, exponent], flags) = (function.args(call.inst), function.flags(call.inst) & Flags::FAST_MATH);
    let number = function.float_constant(exponent).or(function.signed_constant(exponent).map(|it| it as f64))?;
    let exponent = match call.callee.maths {
        Maths::Rootn if matches!(number.abs(), 1.0 | 2.0) => number.recip(),
        Maths::Rootn => return None,
        Maths::Powr if !flags.contains(Flags::NO_NANS | Flags::NO_SIGNED_ZEROS) => return None,
        _ => number,
    };
    let size = exponent.abs();
    let limit = match flags.contains(Flags::APPROXIMATE) {
        true => MAX_EXPONENT,
        // A square may overflow where its reciprocal does not.
        false if exponent < 0.0 => 1.0,
        false => MAX_ACCURATE_EXPONENT,
    };
    if size != 0.5 && (size.fract() != 0.0 || size > limit) {
        return None;
    }
    let (ty, one) = (call.callee.ty, function.make_float(call.callee.ty, 1.0));
    let builder = &mut function.before(call.inst);
    // The steps may pass through infinities that the call would not, and must not fuse with what follows.
    let step_flags = flags - Flags::NO_INFS - Flags::NO_NANS - Flags::CONTRACT;
    let power = match size {
        0.0 => return Some(one),
        0.5 => {
            let mut root = builder.arithmetic(Opcode::Sqrt, &[base], step_flags);
            if !flags.contains(Flags::NO_SIGNED_ZEROS) {
                root = builder.unary(Opcode::FAbs, root);
            }
            if call.callee.maths == Maths::Pow && !flags.contains(Flags::NO_INFS) {
                let [least, greatest] =
                    [f64::NEG_INFINITY, f64::INFINITY].map(|it| builder.function.make_float(ty, it));
                let is_least = builder.fcmp(FloatPredicate::OEQ, base, least);
                root = builder.select(is_least, greatest, root);
            }
            root
        }
        _ => by_squaring(builder, base, size as u32, step_flags),
    };
    Some(if exponent < 0.0 { builder.arithmetic(Opcode::FDiv, &[one, power], step_flags) } else { power })
}

fn by_squaring(builder: &mut Builder<'_>, base: Value, exponent: u32, flags: Flags) -> Value {
    (0..exponent.ilog2()).rev().fold(base, |power, bit| {
        let square = builder.arithmetic(Opcode::FMul, &[power, power], flags);
        if exponent >> bit & 1 == 0 { square } else { builder.arithmetic(Opcode::FMul, &[square, base], flags) }
    })
}
