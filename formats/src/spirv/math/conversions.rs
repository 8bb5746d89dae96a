//! Conversions between numbers, and between their bits.

use comber_core::{FloatPredicate, Opcode, Result, Type, Value};
use spirv::{Decoration, FPRoundingMode, Op};

use crate::spirv::Reader;
use crate::spirv::emit::Emitter;
use crate::spirv::module::WHOLE;
use crate::spirv::values::Class::{self, Float, Integer};

const LEAST_NORMAL_HALF: f64 = 1.0 / (1 << 14) as f64;

impl Emitter {
    /// Rounds to the nearest, then steps to the neighbour if that went the wrong way.
    fn narrow_float(&mut self, number: Value, ty: Type, mode: FPRoundingMode) -> Value {
        let nearest = self.resize_float(number, ty);
        if mode == FPRoundingMode::RTE || ty.bits() >= self.ty(number).bits() {
            return nearest;
        }
        let widened = self.resize_float(nearest, self.ty(number));
        let [rounded_size, size] = [widened, number].map(|it| self.unary(Opcode::FAbs, it));
        let grew = self.fcmp(FloatPredicate::OGT, rounded_size, size);
        let is_wrong = match mode {
            FPRoundingMode::RTP => self.fcmp(FloatPredicate::OLT, widened, number),
            FPRoundingMode::RTN => self.fcmp(FloatPredicate::OGT, widened, number),
            _ => grew,
        };
        let bits = self.cast(Opcode::Bitcast, nearest, Type::int(ty.bits()));
        let one = self.like(bits, 1);
        let step = self.select(grew, -1, one);
        let neighbour = self.add(bits, step);
        let neighbour = self.cast(Opcode::Bitcast, neighbour, ty);
        self.select(is_wrong, neighbour, nearest)
    }

    /// What a half would make a denormal becomes a zero.
    fn quantize(&mut self, number: Value) -> Value {
        let half = self.resize_float(number, Type::F16);
        let (rounded, size) = (self.resize_float(half, self.ty(number)), self.unary(Opcode::FAbs, number));
        let (is_tiny, zero) =
            (self.fcmp(FloatPredicate::OLT, size, LEAST_NORMAL_HALF), self.reversed(Opcode::CopySign, 0.0, number));
        self.select(is_tiny, zero, rounded)
    }
}

impl Reader<'_> {
    pub(super) fn conversion(&mut self) -> Result<()> {
        let op = self.op;
        let ty = self.result_scalar(match op {
            Op::ConvertSToF | Op::ConvertUToF | Op::FConvert | Op::QuantizeToF16 => Float,
            Op::Bitcast | Op::ConvertUToPtr => Class::Any,
            _ => Integer,
        })?;
        let cast =
            |reader: &mut Self, class, opcode| reader.lanewise(class, &|emit, [value]| emit.cast(opcode, value, ty));
        match op {
            Op::ConvertFToU => cast(self, Float, Opcode::FpToUi),
            Op::ConvertFToS => cast(self, Float, Opcode::FpToSi),
            Op::ConvertSToF => cast(self, Integer, Opcode::SiToFp),
            Op::ConvertUToF => cast(self, Integer, Opcode::UiToFp),
            Op::UConvert | Op::SConvert => {
                self.lanewise(Integer, &|emit, [number]| emit.resize(number, ty, op == Op::SConvert))
            }
            Op::FConvert => {
                let mode = self.survey.decoration(self.result_id, WHOLE, Decoration::FPRoundingMode);
                let mode = mode.and_then(FPRoundingMode::from_u32).unwrap_or(FPRoundingMode::RTE);
                self.lanewise(Float, &|emit, [number]| emit.narrow_float(number, ty, mode))
            }
            Op::QuantizeToF16 => self.lanewise(Float, &|emit, [number]| emit.quantize(number)),
            Op::ConvertPtrToU => cast(self, Class::Any, Opcode::PtrToInt),
            Op::ConvertUToPtr => cast(self, Integer, Opcode::IntToPtr),
            Op::Bitcast => self.bitcast(),
            _ => Err(self.unsupported_instruction()),
        }
    }

    pub(super) fn bitcast(&mut self) -> Result<()> {
        let (ty, scalars) = (self.result_scalar(Class::Any)?, self.numbers(Class::Any)?);
        let source = self.emit.ty(scalars[0]);
        if source.bits() as usize * scalars.len() != ty.bits() as usize * self.result_length() {
            return Err(self.wrong_result());
        }
        let regrouped = if source == ty { scalars } else { self.emit.regroup(&scalars, ty) };
        self.define(&regrouped)
    }
}
