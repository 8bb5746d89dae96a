//! GLSL's functions of whole vectors.

use comber_core::{Flags, FloatPredicate, Intrinsic, Opcode, Result, Type, Value};
use spirv::GlslStd450Op as Glsl;

use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::values::{Class, Scalars};

impl Emitter {
    pub fn inverse_root(&mut self, number: Value) -> Value {
        if self.ty(number) != Type::F64 && self.float_flags.contains(Flags::APPROXIMATE) {
            return self.function_of(Intrinsic::Rsq, &[number]);
        }
        let root = self.unary(Opcode::Sqrt, number);
        self.reversed(Opcode::FDiv, 1.0, root)
    }

    fn length(&mut self, vector: &[Value]) -> Value {
        if let [only] = *vector {
            return self.unary(Opcode::FAbs, only);
        }
        let square = self.dot(vector, vector);
        self.unary(Opcode::Sqrt, square)
    }

    fn scaled(&mut self, vector: &[Value], factor: Value) -> Scalars {
        vector.iter().map(|&component| self.fmul(component, factor)).collect()
    }

    fn difference(&mut self, lefts: &[Value], rights: &[Value]) -> Scalars {
        lefts.iter().zip(rights).map(|(&left, &right)| self.fsub(left, right)).collect()
    }

    fn cross(&mut self, left: &[Value], right: &[Value]) -> Scalars {
        let component = |(next, last): (usize, usize)| {
            let (forward, backward) = (self.fmul(left[next], right[last]), self.fmul(right[next], left[last]));
            self.fsub(forward, backward)
        };
        [(1, 2), (2, 0), (0, 1)].into_iter().map(component).collect()
    }

    fn reflect(&mut self, incident: &[Value], normal: &[Value]) -> Scalars {
        let cosine = self.dot(normal, incident);
        let twice = self.fadd(cosine, cosine);
        let along_normal = self.scaled(normal, twice);
        self.difference(incident, &along_normal)
    }

    fn refract(&mut self, incident: &[Value], normal: &[Value], ratio: Value) -> Scalars {
        let (cosine, ratio) = (self.dot(normal, incident), self.resize_float(ratio, self.ty(normal[0])));
        let (negated_sine_squared, ratio_squared) = (self.multiply_add(cosine, cosine, -1.0), self.fmul(ratio, ratio));
        let discriminant = self.multiply_add(ratio_squared, negated_sine_squared, 1.0);
        let root = self.unary(Opcode::Sqrt, discriminant);
        let depth = self.multiply_add(ratio, cosine, root);
        let (onward, along_normal) = (self.scaled(incident, ratio), self.scaled(normal, depth));
        let is_reflected = self.fcmp(FloatPredicate::OLT, discriminant, 0.0);
        self.difference(&onward, &along_normal).iter().map(|&it| self.select(is_reflected, 0.0, it)).collect()
    }

    fn face_forward(&mut self, normal: &[Value], incident: &[Value], reference: &[Value]) -> Scalars {
        let cosine = self.dot(reference, incident);
        let is_facing = self.fcmp(FloatPredicate::OLT, cosine, 0.0);
        let component = |&component| {
            let negated = self.unary(Opcode::FNeg, component);
            self.select(is_facing, component, negated)
        };
        normal.iter().map(component).collect()
    }
}

impl Reader<'_> {
    pub(super) fn geometric_function(&mut self, function: Glsl) -> Result<()> {
        let first = self.numbers(Class::Float)?;
        let is_unary = matches!(function, Glsl::Length | Glsl::Normalize);
        let second = if is_unary { Scalars::new() } else { self.exactly(first.len(), Class::Float)? };
        let result = match function {
            Glsl::Length => Scalars::from_slice(&[self.emit.length(&first)]),
            Glsl::Distance => {
                let difference = self.emit.difference(&first, &second);
                Scalars::from_slice(&[self.emit.length(&difference)])
            }
            Glsl::Normalize => {
                let square = self.emit.dot(&first, &first);
                let scale = self.emit.inverse_root(square);
                self.emit.scaled(&first, scale)
            }
            Glsl::Cross if first.len() != 3 => return Err(self.wrong_length(first.len(), 3)),
            Glsl::Cross => self.emit.cross(&first, &second),
            Glsl::Reflect => self.emit.reflect(&first, &second),
            Glsl::Refract => self.scalar(Class::Float).map(|ratio| self.emit.refract(&first, &second, ratio))?,
            _ => {
                self.exactly(first.len(), Class::Float).map(|third| self.emit.face_forward(&first, &second, &third))?
            }
        };
        self.define(&result)
    }
}
