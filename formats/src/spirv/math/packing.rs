//! GLSL's functions that pack small numbers into a dword, and unpack them.

use comber_core::{Opcode, Result, Type, Value};
use spirv::GlslStd450Op as Glsl;

use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::values::{Class, Scalars};

#[derive(Clone, Copy)]
enum Encoding {
    Half,
    Normalised { bits: u32, is_signed: bool },
}

impl Encoding {
    fn of(function: Glsl) -> Self {
        match function {
            Glsl::PackSnorm4x8 | Glsl::UnpackSnorm4x8 => Self::Normalised { bits: 8, is_signed: true },
            Glsl::PackUnorm4x8 | Glsl::UnpackUnorm4x8 => Self::Normalised { bits: 8, is_signed: false },
            Glsl::PackSnorm2x16 | Glsl::UnpackSnorm2x16 => Self::Normalised { bits: 16, is_signed: true },
            Glsl::PackUnorm2x16 | Glsl::UnpackUnorm2x16 => Self::Normalised { bits: 16, is_signed: false },
            _ => Self::Half,
        }
    }

    fn field(self) -> Type {
        match self {
            Self::Half => Type::F16,
            Self::Normalised { bits, .. } => Type::int(bits),
        }
    }
}

/// The integer that stands for one.
fn unit(bits: u32, is_signed: bool) -> f64 {
    f64::from((1 << (bits - u32::from(is_signed))) - 1)
}

impl Emitter {
    fn encode(&mut self, encoding: Encoding, number: Value) -> Value {
        let Encoding::Normalised { bits, is_signed } = encoding else { return self.resize_float(number, Type::F16) };
        let raised = self.binary(Opcode::MaxNum, number, if is_signed { -1.0 } else { 0.0 });
        let clamped = self.binary(Opcode::MinNum, raised, 1.0);
        let scaled = self.fmul(clamped, unit(bits, is_signed));
        let whole = self.unary(Opcode::RoundEven, scaled);
        let integer = self.cast(Opcode::FpToSi, whole, Type::I32);
        self.resize(integer, encoding.field(), false)
    }

    fn decode(&mut self, encoding: Encoding, field: Value) -> Value {
        let Encoding::Normalised { bits, is_signed } = encoding else { return self.resize_float(field, Type::F32) };
        let whole = self.cast(if is_signed { Opcode::SiToFp } else { Opcode::UiToFp }, field, Type::F32);
        let number = self.fdiv(whole, unit(bits, is_signed));
        if is_signed { self.binary(Opcode::MaxNum, number, -1.0) } else { number }
    }
}

impl Reader<'_> {
    pub(super) fn pack(&mut self, function: Glsl) -> Result<()> {
        let encoding = Encoding::of(function);
        let numbers = self.exactly((32 / encoding.field().bits()) as usize, Class::Float)?;
        let fields: Scalars = numbers.iter().map(|&number| self.emit.encode(encoding, number)).collect();
        let packed = self.emit.regroup(&fields, Type::I32);
        self.define(&packed)
    }

    pub(super) fn unpack(&mut self, function: Glsl) -> Result<()> {
        let (encoding, packed) = (Encoding::of(function), self.dword()?);
        let fields = self.emit.regroup(&[packed], encoding.field());
        let numbers: Scalars = fields.iter().map(|&field| self.emit.decode(encoding, field)).collect();
        self.define(&numbers)
    }
}
