//! Library calls that need no library: those on constants, and those that are one IR instruction.

use comber_core::{Flags, Function, Intrinsic, Opcode, Type, Value, fold};
use smallvec::SmallVec;

use super::Call;
use super::names::Maths;

pub fn simplify(function: &mut Function, call: Call) -> Option<Value> {
    let arguments: SmallVec<[Value; 3]> = function.operands(call.inst).skip(1).collect();
    fold_lanes(function, call, &arguments).or_else(|| as_instruction(function, call, &arguments))
}

fn as_instruction(function: &mut Function, call: Call, arguments: &[Value]) -> Option<Value> {
    let (ty, flags) = (call.callee.ty, function.flags(call.inst) & Flags::FAST_MATH);
    let may_approximate = flags.contains(Flags::APPROXIMATE) && ty.element() != Type::F64;
    let intrinsic = |intrinsic: Intrinsic| (Opcode::Intrinsic, intrinsic.to_imm(0));
    let (opcode, imm) = match call.callee.maths {
        // A call that asks not to be inlined stays a call.
        _ if function.flags(call.inst).contains(Flags::NO_INLINE) => return None,
        Maths::Fabs => (Opcode::FAbs, 0),
        Maths::Floor => (Opcode::Floor, 0),
        Maths::Ceil => (Opcode::Ceil, 0),
        Maths::Trunc => (Opcode::FTrunc, 0),
        Maths::Rint => (Opcode::RoundEven, 0),
        Maths::Round => (Opcode::Round, 0),
        Maths::Fmin => (Opcode::MinNum, 0),
        Maths::Fmax => (Opcode::MaxNum, 0),
        Maths::CopySign => (Opcode::CopySign, 0),
        Maths::Fma => (Opcode::Fma, 0),
        Maths::Mad => (Opcode::FMulAdd, 0),
        Maths::Ldexp => (Opcode::Ldexp, 0),
        // The library's own `float` root has an accuracy of its choosing, and is the cheaper for it.
        Maths::Sqrt if ty.element() != Type::F32 || may_approximate => (Opcode::Sqrt, 0),
        Maths::Exp if may_approximate => intrinsic(Intrinsic::Exp),
        Maths::Exp2 if may_approximate => intrinsic(Intrinsic::Exp2),
        Maths::Log if may_approximate => intrinsic(Intrinsic::Log),
        Maths::Log2 if may_approximate => intrinsic(Intrinsic::Log2),
        Maths::Log10 if may_approximate => intrinsic(Intrinsic::Log10),
        _ => return None,
    };
    let result = function.before(call.inst).emit(opcode, ty, arguments, imm);
    function.set_flags(result, flags);
    Some(result)
}

fn fold_lanes(function: &mut Function, call: Call, arguments: &[Value]) -> Option<Value> {
    if !arguments.iter().all(|&argument| function.opcode(argument).is_constant()) {
        return None;
    }
    let (ty, mut lanes) = (call.callee.ty, SmallVec::<[Value; 16]>::new());
    for lane in 0..ty.lanes() {
        let [x, y] =
            [arguments[0], arguments[arguments.len() - 1]].map(|argument| number_in_lane(function, argument, lane));
        let result = evaluate(call.callee.maths, x?, y?).filter(|result| result.is_finite())?;
        let result = function.make_float(ty.element(), result);
        lanes.push(number_in_lane(function, result, 0).map(|_| result)?);
    }
    Some(if ty.is_vector() { function.make_constant_list(ty, &lanes) } else { lanes[0] })
}

/// `None` also for a denormal, whose meaning depends on the float mode.
fn number_in_lane(function: &Function, constant: Value, lane: u32) -> Option<f64> {
    let is_list = function.opcode(constant) == Opcode::ConstList;
    let scalar = if is_list { function.operand(constant, lane as usize) } else { constant };
    let ty = function.ty(scalar).element();
    if ty.is_int() {
        return function.signed_constant(scalar).map(|number| number as f64);
    }
    let bits = fold::scalar(Opcode::Canonicalize, ty, ty, 0, &[function.constant(scalar)?])?;
    Some(fold::float_from_bits(ty, bits))
}

/// The host's functions are within an ulp of `f64`, which is better than the library promises for any type.
fn evaluate(maths: Maths, x: f64, y: f64) -> Option<f64> {
    Some(match maths {
        Maths::Sin => x.sin(),
        Maths::Cos => x.cos(),
        Maths::Tan => x.tan(),
        Maths::Asin => x.asin(),
        Maths::Acos => x.acos(),
        Maths::Atan => x.atan(),
        Maths::Sinh => x.sinh(),
        Maths::Cosh => x.cosh(),
        Maths::Tanh => x.tanh(),
        // Rust composes these three from logarithms, which loses digits away from their zeros.
        Maths::Asinh | Maths::Atanh if x == 0.0 => x,
        Maths::Acosh if x == 1.0 => 0.0,
        Maths::Exp => x.exp(),
        Maths::Exp2 => x.exp2(),
        Maths::Exp10 => 10f64.powf(x),
        Maths::Expm1 => x.exp_m1(),
        Maths::Log => x.ln(),
        Maths::Log2 => x.log2(),
        Maths::Log10 => x.log10(),
        Maths::Log1p => x.ln_1p(),
        Maths::Sqrt => x.sqrt(),
        Maths::Rsqrt => x.sqrt().recip(),
        Maths::Cbrt => x.cbrt(),
        Maths::Atan2 => x.atan2(y),
        Maths::Hypot => x.hypot(y),
        Maths::Pow | Maths::Pown => x.powf(y),
        Maths::Powr if x > 0.0 && x.is_finite() && y.is_finite() => x.powf(y),
        Maths::Rootn if y == 2.0 && x > 0.0 => x.sqrt(),
        Maths::Rootn if y == 3.0 => x.cbrt(),
        _ => return None,
    })
}
