//! The extended instruction sets: GLSL.std.450, and AMD's minima, maxima and medians of three.

use std::f64::consts::PI;

use comber_core::{FloatPredicate, Intrinsic, Opcode, Result, Type, Value};
use spirv::{GlslStd450Op as Glsl, SpvAmdShaderTrinaryMinmaxOp as Trinary};

use super::class_of;
use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::values::Class::{Float, Integer};
use crate::spirv::values::Scalars;

/// A minimum and its maximum.
type Order = (Opcode, Opcode);

const FLOAT_ORDER: Order = (Opcode::MinNum, Opcode::MaxNum);
const UNSIGNED_ORDER: Order = (Opcode::UMin, Opcode::UMax);
const SIGNED_ORDER: Order = (Opcode::SMin, Opcode::SMax);

impl Emitter {
    fn clamp(&mut self, (min, max): Order, [number, low, high]: [Value; 3]) -> Value {
        let [least, greatest] = [low, high].map(|bound| self.function.float_constant(bound));
        if self.ty(number) == Type::F32 && least.zip(greatest).is_some_and(|(least, greatest)| least <= greatest) {
            return self.function_of(Intrinsic::Fmed3, &[number, low, high]);
        }
        let raised = self.binary(max, number, low);
        self.binary(min, raised, high)
    }

    fn float_sign(&mut self, number: Value) -> Value {
        let is_positive = self.fcmp(FloatPredicate::OGT, number, 0.0);
        let is_negative = self.fcmp(FloatPredicate::OLT, number, 0.0);
        let at_most_one = self.select(is_positive, 1.0, number);
        self.select(is_negative, -1.0, at_most_one)
    }

    fn mix(&mut self, [start, end, share]: [Value; 3]) -> Value {
        let rest = self.reversed(Opcode::FSub, 1.0, share);
        self.dot(&[start, end], &[rest, share])
    }

    fn step(&mut self, [edge, number]: [Value; 2]) -> Value {
        let (is_before, one) = (self.fcmp(FloatPredicate::OLT, number, edge), self.like(number, 1.0));
        self.select(is_before, 0.0, one)
    }

    fn smooth_step(&mut self, [start, end, number]: [Value; 3]) -> Value {
        let (gone, whole) = (self.fsub(number, start), self.fsub(end, start));
        let operands = [self.fdiv(gone, whole), self.like(number, 0.0), self.like(number, 1.0)];
        let share = self.clamp(FLOAT_ORDER, operands);
        let (square, factor) = (self.fmul(share, share), self.multiply_add(share, -2.0, 3.0));
        self.fmul(square, factor)
    }

    /// The fraction and the whole part, both with the number's sign.
    fn modf(&mut self, number: Value) -> (Value, Value) {
        let whole = self.unary(Opcode::FTrunc, number);
        let (difference, is_infinite) = (self.fsub(number, whole), self.is_infinite(number));
        let fraction = self.select(is_infinite, 0.0, difference);
        (self.binary(Opcode::CopySign, fraction, number), whole)
    }

    fn frexp(&mut self, number: Value, exponent_type: Type) -> (Value, Value) {
        let exponent = self.intrinsic(Intrinsic::FrexpExp, Type::I32, &[number]);
        (self.function_of(Intrinsic::FrexpMant, &[number]), self.resize(exponent, exponent_type, true))
    }
}

impl Reader<'_> {
    pub fn glsl_instruction(&mut self) -> Result<()> {
        use Glsl::*;
        match self.enumerant("GLSL.std.450 instruction", Glsl::from_u32)? {
            Round | RoundEven => self.each_lane::<1>(Opcode::RoundEven),
            Trunc => self.each_lane::<1>(Opcode::FTrunc),
            FAbs => self.each_lane::<1>(Opcode::FAbs),
            SAbs => self.each_lane::<1>(Opcode::Abs),
            Floor => self.each_lane::<1>(Opcode::Floor),
            Ceil => self.each_lane::<1>(Opcode::Ceil),
            Sqrt => self.each_lane::<1>(Opcode::Sqrt),
            FMin | NMin => self.each_lane::<2>(Opcode::MinNum),
            FMax | NMax => self.each_lane::<2>(Opcode::MaxNum),
            UMin => self.each_lane::<2>(Opcode::UMin),
            UMax => self.each_lane::<2>(Opcode::UMax),
            SMin => self.each_lane::<2>(Opcode::SMin),
            SMax => self.each_lane::<2>(Opcode::SMax),
            Fma => self.each_lane::<3>(Opcode::Fma),
            FClamp | NClamp => self.clamp(FLOAT_ORDER),
            UClamp => self.clamp(UNSIGNED_ORDER),
            SClamp => self.clamp(SIGNED_ORDER),
            FSign => self.lanewise(Float, &|emit, [number]| emit.float_sign(number)),
            SSign => self.lanewise(Integer, &|emit, [number]| {
                let operands = [number, emit.like(number, -1), emit.like(number, 1)];
                emit.clamp(SIGNED_ORDER, operands)
            }),
            Fract => self.lanewise(Float, &|emit, [number]| emit.function_of(Intrinsic::Fract, &[number])),
            Radians => self.lanewise(Float, &|emit, [angle]| emit.fmul(angle, PI / 180.0)),
            Degrees => self.lanewise(Float, &|emit, [angle]| emit.fmul(angle, 180.0 / PI)),
            InverseSqrt => self.lanewise(Float, &|emit, [number]| emit.inverse_root(number)),
            FMix => self.lanewise(Float, &Emitter::mix),
            Step => self.lanewise(Float, &Emitter::step),
            SmoothStep => self.lanewise(Float, &Emitter::smooth_step),
            Ldexp => self.lanewise_over([Float, Integer], &|emit, [number, exponent]| {
                let exponent = emit.resize(exponent, Type::I32, true);
                emit.apply(Opcode::Ldexp, &[number, exponent])
            }),
            FindILsb => self.find_bit(Emitter::lowest_bit),
            FindUMsb => self.find_bit(Emitter::highest_bit),
            FindSMsb => self.find_bit(Emitter::highest_signed_bit),
            Determinant => self.determinant(),
            MatrixInverse => self.inverse(),
            PackDouble2x32 | UnpackDouble2x32 => self.bitcast(),
            function @ (Modf | ModfStruct | Frexp | FrexpStruct) => self.split_number(function),
            function if (Sin..=Log2).contains(&function) => self.transcendental(function),
            function if (PackSnorm4x8..=PackHalf2x16).contains(&function) => self.pack(function),
            function if (UnpackSnorm2x16..=UnpackUnorm4x8).contains(&function) => self.unpack(function),
            function if (Length..=Refract).contains(&function) => self.geometric_function(function),
            function => Err(self.unsupported(format_args!("GLSL.std.450's {function:?}"))),
        }
    }

    fn clamp(&mut self, order: Order) -> Result<()> {
        self.lanewise(class_of(order.0), &|emit, operands| emit.clamp(order, operands))
    }

    fn find_bit(&mut self, find: fn(&mut Emitter, Value) -> Value) -> Result<()> {
        let ty = self.result_scalar(Integer)?;
        self.lanewise(Integer, &|emit, [bits]| {
            let position = find(emit, bits);
            emit.resize(position, ty, true)
        })
    }

    fn transcendental(&mut self, function: Glsl) -> Result<()> {
        let ty = self.result_scalar(Float)?;
        let intrinsic = match function {
            _ if ty == Type::F64 => return Err(self.invalid(format_args!("applies {function:?} to doubles"))),
            Glsl::Sin => Intrinsic::Sin,
            Glsl::Cos => Intrinsic::Cos,
            Glsl::Exp => Intrinsic::Exp,
            Glsl::Log => Intrinsic::Log,
            Glsl::Exp2 => Intrinsic::Exp2,
            Glsl::Log2 => Intrinsic::Log2,
            Glsl::Pow => {
                return self.lanewise::<2>(Float, &|emit, operands| {
                    let operands = operands.map(|operand| emit.resize_float(operand, Type::F32));
                    let power = emit.function_of(Intrinsic::Pow, &operands);
                    emit.resize_float(power, ty)
                });
            }
            Glsl::Atan2 => return self.lanewise::<2>(Float, &|emit, operands| emit.elementary(function, &operands)),
            _ => return self.lanewise::<1>(Float, &|emit, operands| emit.elementary(function, &operands)),
        };
        self.lanewise::<1>(Float, &|emit, operands| emit.function_of(intrinsic, &operands))
    }

    /// The second part goes through a pointer, or is the second member of the result.
    fn split_number(&mut self, function: Glsl) -> Result<()> {
        let numbers = self.numbers(Float)?;
        let pointer = if matches!(function, Glsl::Modf | Glsl::Frexp) { Some(self.pointer()?) } else { None };
        let second = pointer.map(|it| it.pointee).or_else(|| Some(self.types.part(self.result_type, 1)?.0));
        let second = second.map_or(Type::VOID, |ty| self.types[ty].scalar);
        let parts = match function {
            Glsl::Modf | Glsl::ModfStruct => numbers.iter().map(|&number| self.emit.modf(number)).unzip(),
            _ if second.is_int() => numbers.iter().map(|&number| self.emit.frexp(number, second)).unzip(),
            _ => return Err(self.wrong_result()),
        };
        let (mut firsts, seconds): (Scalars, Scalars) = parts;
        match pointer {
            Some(pointer) => self.store_through(&pointer, &seconds)?,
            None => firsts.extend(seconds),
        }
        self.define(&firsts)
    }

    pub fn trinary_instruction(&mut self) -> Result<()> {
        use Trinary::*;
        let function = self.enumerant("instruction", Trinary::from_u32)?;
        let (min, max) = match function {
            FMin3AMD | FMax3AMD | FMid3AMD => FLOAT_ORDER,
            UMin3AMD | UMax3AMD | UMid3AMD => UNSIGNED_ORDER,
            SMin3AMD | SMax3AMD | SMid3AMD => SIGNED_ORDER,
        };
        self.lanewise(class_of(min), &|emit, [first, second, third]| {
            let [least, greatest] = [min, max].map(|opcode| emit.binary(opcode, first, second));
            match function {
                FMin3AMD | UMin3AMD | SMin3AMD => emit.binary(min, least, third),
                FMax3AMD | UMax3AMD | SMax3AMD => emit.binary(max, greatest, third),
                FMid3AMD | UMid3AMD | SMid3AMD => emit.clamp((min, max), [third, least, greatest]),
            }
        })
    }
}
