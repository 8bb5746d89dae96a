//! Constants. Specialisation happens here, so the rest of the reader sees only ordinary ones.

use comber_core::{Function, Result, Type, Value, fold, low_bits};
use spirv::{Decoration, Op};

use super::WHOLE;
use crate::spirv::values::Class;
use crate::spirv::{Reader, SpecConstant, SpecValue};

pub fn declares_constant(op: Op) -> bool {
    (Op::ConstantTrue..=Op::SpecConstantOp).contains(&op)
        || matches!(op, Op::Undef | Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT)
}

/// The bits that a value has in a type, if it fits.
fn bits_in(ty: Type, value: SpecValue) -> Option<u64> {
    match value {
        SpecValue::Bits { bits, bytes } if ty == Type::I1 => matches!(bytes, 1 | 4).then_some((bits != 0).into()),
        SpecValue::Bits { bits, bytes } => (bytes == ty.bytes()).then_some(bits & low_bits(ty.bits())),
        SpecValue::Float(number) => ty.is_float().then(|| fold::float_to_bits(ty, number)),
        SpecValue::Integer(number) if ty.is_float() => Some(fold::float_to_bits(ty, number as f64)),
        SpecValue::Integer(number) => {
            let (least, greatest) = (-(1i128 << (ty.bits() - 1)), (1i128 << ty.bits()) - 1);
            (least..=greatest).contains(&number).then(|| number as u64 & low_bits(ty.bits()))
        }
    }
}

impl Reader<'_> {
    pub(super) fn declare_constant(&mut self) -> Result<()> {
        use Op::*;
        self.take_result()?;
        match self.op {
            ConstantTrue | SpecConstantTrue => self.define_number(Type::I1, 1),
            ConstantFalse | SpecConstantFalse => self.define_number(Type::I1, 0),
            Constant | SpecConstant => {
                let ty = self.result_scalar(Class::Any)?;
                let bits = self.literal(ty.bits())?;
                if ty.is_pointer() { Err(self.wrong_result()) } else { self.define_number(ty, bits) }
            }
            ConstantComposite | SpecConstantComposite => self.construct(),
            ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT => self.replicate(),
            ConstantNull => self.define_filled(|function, ty| function.make_constant(ty, 0)),
            Undef => self.define_filled(comber_core::Function::make_undef),
            SpecConstantOp => self.evaluate_constant(),
            _ => Err(self.unsupported_instruction()),
        }
    }

    fn define_number(&mut self, ty: Type, mut bits: u64) -> Result<()> {
        let is_special = self.op >= Op::SpecConstantTrue;
        if is_special && let Some(id) = self.survey.decoration(self.result_id, WHOLE, Decoration::SpecId) {
            let name = self.survey.name(self.result_id, WHOLE);
            self.spend(name.len())?;
            let is_meant = |key: &str| key.parse().map_or(key == name, |number: u32| number == id);
            if let Some(&(_, value)) = self.options.specialisation.iter().rfind(|(key, _)| is_meant(key)) {
                let misfit = || match value {
                    SpecValue::Bits { bytes, .. } => {
                        self.invalid(format_args!("{id} is of type {ty}, and cannot be {bytes} bytes"))
                    }
                    _ => self.invalid(format_args!("{id} is of type {ty}, and its given value does not fit")),
                };
                bits = bits_in(ty, value).ok_or_else(misfit)?;
            }
            self.reflection.spec_constants.push(SpecConstant { id, name, bits: bits & low_bits(ty.bits()) });
        }
        let constant = self.emit.function.make_constant(ty, bits);
        self.define(&[constant])
    }

    /// Defines a result whose every scalar `make` gives from its type.
    pub fn define_filled(&mut self, make: fn(&mut Function, Type) -> Value) -> Result<()> {
        let start = self.scalars.len();
        for piece in self.pieces_of(self.result_type, Default::default())? {
            let scalar = make(&mut self.emit.function, piece.ty.element());
            self.scalars.extend(std::iter::repeat_n(scalar, piece.ty.lanes() as usize));
        }
        self.define_from(start)
    }

    /// Translates the operation, which folds unless its result is undefined.
    fn evaluate_constant(&mut self) -> Result<()> {
        use Op::*;
        self.op = self.enumerant("opcode", Op::from_u32)?;
        let start = self.scalars.len();
        self.pure_instruction()?;
        for index in start..self.scalars.len() {
            let scalar = self.scalars[index];
            match self.op {
                _ if self.emit.function.opcode(scalar).is_constant() => {}
                UDiv | SDiv | UMod | SRem | SMod => self.scalars[index] = self.emit.like(scalar, 0),
                op => return Err(self.unsupported(format_args!("a specialisation constant made by this Op{op:?}"))),
            }
        }
        Ok(())
    }
}
