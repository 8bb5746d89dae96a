//! The trigonometric and hyperbolic functions that the machine lacks, to Vulkan's precision.

use std::f64::consts::{FRAC_PI_2, PI};

use comber_core::{FloatPredicate, IntPredicate, Intrinsic, Opcode, Type, Value};
use spirv::GlslStd450Op as Glsl;

use crate::spirv::emit::Emitter;

/// `atan(x) / x` on [0, 1] as a polynomial in `x * x`, highest power first, within 2e-8: Abramowitz and Stegun, 4.4.49.
const ARC_TANGENT: [f64; 9] = [
    0.002_866_225_7,
    -0.016_165_736_7,
    0.042_909_613_8,
    -0.075_289_640_0,
    0.106_562_639_3,
    -0.142_088_994_4,
    0.199_935_508_5,
    -0.333_331_452_8,
    1.0,
];

/// The reciprocal of a larger float is a denormal, which the approximate division flushes.
const GREATEST_DIVISOR: f64 = (1u128 << 126) as f64;

impl Emitter {
    /// Halves are computed as floats.
    pub fn elementary(&mut self, function: Glsl, operands: &[Value]) -> Value {
        let ty = self.ty(operands[0]);
        let x = self.resize_float(operands[0], Type::F32);
        let result = match (function, operands) {
            (Glsl::Atan2, &[_, adjacent]) => {
                let adjacent = self.resize_float(adjacent, Type::F32);
                let [y, x] = self.within_division_range([x, adjacent]);
                self.angle(y, x)
            }
            (Glsl::Tan | Glsl::Asin | Glsl::Acos | Glsl::Atan, _) => self.trigonometric(function, x),
            _ => self.hyperbolic(function, x),
        };
        self.resize_float(result, ty)
    }

    fn trigonometric(&mut self, function: Glsl, x: Value) -> Value {
        if function == Glsl::Tan {
            let [sine, cosine] = [Intrinsic::Sin, Intrinsic::Cos].map(|it| self.function_of(it, &[x]));
            return self.fdiv(sine, cosine);
        }
        let one = self.like(x, 1.0);
        if function == Glsl::Atan {
            return self.angle(x, one);
        }
        // As a product, one less the square keeps its accuracy near one.
        let (below, above) = (self.fsub(one, x), self.fadd(one, x));
        let square = self.fmul(below, above);
        let other = self.unary(Opcode::Sqrt, square);
        if function == Glsl::Asin { self.angle(x, other) } else { self.angle(other, x) }
    }

    /// A point in the same direction whose coordinates can be divided.
    fn within_division_range(&mut self, point: [Value; 2]) -> [Value; 2] {
        let [height, width] = point.map(|it| self.unary(Opcode::FAbs, it));
        let greatest = self.binary(Opcode::MaxNum, height, width);
        let (is_far, one) = (self.fcmp(FloatPredicate::OGT, greatest, GREATEST_DIVISOR), self.like(greatest, 1.0));
        let scale = self.select(is_far, 0.25, one);
        point.map(|it| self.fmul(it, scale))
    }

    /// The angle of a point, from the arc tangent within its octant.
    fn angle(&mut self, y: Value, x: Value) -> Value {
        let [height, width] = [y, x].map(|it| self.unary(Opcode::FAbs, it));
        let [least, greatest] = [Opcode::MinNum, Opcode::MaxNum].map(|it| self.binary(it, height, width));
        let (ratio, is_origin) = (self.fdiv(least, greatest), self.fcmp(FloatPredicate::OEQ, greatest, 0.0));
        let ratio = self.select(is_origin, 0.0, ratio);
        let (square, highest) = (self.fmul(ratio, ratio), self.like(x, ARC_TANGENT[0]));
        let series = ARC_TANGENT[1..].iter().fold(highest, |sum, &factor| self.multiply_add(sum, square, factor));
        let in_octant = self.fmul(series, ratio);
        let (is_steep, complement) =
            (self.fcmp(FloatPredicate::OGT, height, width), self.reversed(Opcode::FSub, FRAC_PI_2, in_octant));
        let in_quadrant = self.select(is_steep, complement, in_octant);
        let bits = self.cast(Opcode::Bitcast, x, Type::I32);
        let (is_left, supplement) =
            (self.icmp(IntPredicate::SLT, bits, 0), self.reversed(Opcode::FSub, PI, in_quadrant));
        let size = self.select(is_left, supplement, in_quadrant);
        self.binary(Opcode::CopySign, size, y)
    }

    fn hyperbolic(&mut self, function: Glsl, x: Value) -> Value {
        match function {
            Glsl::Sinh | Glsl::Cosh => {
                let negated = self.unary(Opcode::FNeg, x);
                let [rising, falling] = [x, negated].map(|it| self.function_of(Intrinsic::Exp, &[it]));
                let twice =
                    self.binary(if function == Glsl::Sinh { Opcode::FSub } else { Opcode::FAdd }, rising, falling);
                self.fmul(twice, 0.5)
            }
            // This form survives an exponential that overflows.
            Glsl::Tanh => {
                let doubled = self.fadd(x, x);
                let power = self.function_of(Intrinsic::Exp, &[doubled]);
                let sum = self.fadd(power, 1.0);
                let reciprocal = self.reversed(Opcode::FDiv, 1.0, sum);
                self.multiply_add(reciprocal, -2.0, 1.0)
            }
            Glsl::Asinh | Glsl::Acosh => {
                let square = self.multiply_add(x, x, if function == Glsl::Asinh { 1.0 } else { -1.0 });
                let (root, size) = (self.unary(Opcode::Sqrt, square), self.unary(Opcode::FAbs, x));
                let sum = self.fadd(size, root);
                let logarithm = self.function_of(Intrinsic::Log, &[sum]);
                self.binary(Opcode::CopySign, logarithm, x)
            }
            _ => {
                let (above, below) = (self.fadd(x, 1.0), self.reversed(Opcode::FSub, 1.0, x));
                let ratio = self.fdiv(above, below);
                let logarithm = self.function_of(Intrinsic::Log, &[ratio]);
                self.fmul(logarithm, 0.5)
            }
        }
    }
}
