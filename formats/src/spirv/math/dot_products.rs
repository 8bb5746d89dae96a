//! Integer dot products, with or without a saturating sum.

use comber_core::{Intrinsic, Opcode, Result, Type, Value};
use spirv::Op;

use crate::spirv::Reader;
use crate::spirv::values::{Class, Scalars};

impl Reader<'_> {
    pub(super) fn integer_dot_product(&mut self) -> Result<()> {
        let ty = self.result_scalar(Class::Integer)?;
        let factors = [self.numbers(Class::Integer)?, self.numbers(Class::Integer)?];
        let addend = if self.op >= Op::SDotAccSat { Some(self.scalar(Class::Integer)?) } else { None };
        let are_signed = match self.op {
            Op::SDot | Op::SDotAccSat => [true, true],
            Op::UDot | Op::UDotAccSat => [false, false],
            _ => [true, false],
        };
        let shapes = factors.each_ref().map(|factor| (self.emit.ty(factor[0]), factor.len()));
        if shapes[0] != shapes[1] {
            return Err(self.invalid("has factors of different types"));
        }
        let is_of_bytes = matches!(shapes[0], (Type::I32, 1) | (Type::I8, 4));
        let product =
            if is_of_bytes && ty == Type::I32 && are_signed[0] == are_signed[1] && self.options.has_dot_products {
                let [left, right] = factors.map(|factor| self.emit.regroup(&factor, Type::I32)[0]);
                let arguments = [left, right, self.emit.dword(0), self.emit.constant(Type::I1, 0)];
                self.emit.intrinsic(if are_signed[0] { Intrinsic::Sdot4 } else { Intrinsic::Udot4 }, ty, &arguments)
            } else {
                let factors =
                    factors.map(|factor| if is_of_bytes { self.emit.regroup(&factor, Type::I8) } else { factor });
                self.sum_of_products(ty, factors, are_signed)
            };
        let saturating = if are_signed[0] { Opcode::SAddSat } else { Opcode::UAddSat };
        let result = addend.map_or(product, |addend| self.emit.binary(saturating, product, addend));
        self.define(&[result])
    }

    fn sum_of_products(&mut self, ty: Type, [lefts, rights]: [Scalars; 2], are_signed: [bool; 2]) -> Value {
        let zero = self.emit.constant(ty, 0);
        lefts.into_iter().zip(rights).fold(zero, |sum, (left, right)| {
            let (left, right) = (self.emit.resize(left, ty, are_signed[0]), self.emit.resize(right, ty, are_signed[1]));
            let product = self.emit.mul(left, right);
            self.emit.add(sum, product)
        })
    }
}
