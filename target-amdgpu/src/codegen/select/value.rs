//! What an IR value has become: dwords, each in a register or known outright.

use comber_core::{Opcode, Type, Value};

use super::Selector;
use crate::codegen::mir::Reg;
use crate::isa::Operand;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Reg(Reg),
    Constant(u32),
    /// A physical scalar register, such as `exec` or the stack pointer.
    Fixed(Operand),
    Undefined,
}

impl Part {
    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self, Self::Reg(reg) if reg.is_vector())
    }

    #[inline]
    pub fn constant(self) -> Option<u32> {
        match self {
            Self::Constant(bits) => Some(bits),
            Self::Undefined => Some(0),
            _ => None,
        }
    }
}

/// An operand of one or two dwords, with the source modifiers that it is to be read with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Val {
    pub parts: [Part; 2],
    pub neg: bool,
    pub abs: bool,
}

impl Val {
    pub const EXEC: Self = Self::of(Part::Fixed(Operand::EXEC), Part::Fixed(Operand::EXEC_HI));
    pub const ALL_LANES: Self = Self::wide_constant(u64::MAX);
    pub const UNDEFINED: Self = Self::of(Part::Undefined, Part::Undefined);

    pub const fn of(low: Part, high: Part) -> Self {
        Self { parts: [low, high], neg: false, abs: false }
    }

    pub const fn pair(low: Self, high: Self) -> Self {
        Self::of(low.parts[0], high.parts[0])
    }

    pub const fn wide_constant(bits: u64) -> Self {
        Self::of(Part::Constant(bits as u32), Part::Constant((bits >> 32) as u32))
    }

    /// New registers, of which the second may be none of this value's.
    pub fn registers(first: Reg, dwords: usize) -> Self {
        Self::of(Part::Reg(first), if dwords > 1 { Part::Reg(first.offset(1)) } else { Part::Undefined })
    }

    pub fn low(self) -> Self {
        self.parts[0].into()
    }

    pub fn high(self) -> Self {
        self.parts[1].into()
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self.parts[0].is_vector() || self.parts[1].is_vector()
    }

    /// The first dword, if it is known.
    #[inline]
    pub fn constant(self) -> Option<u32> {
        self.parts[0].constant()
    }

    pub fn constant_64(self) -> Option<u64> {
        Some(u64::from(self.parts[1].constant()?) << 32 | u64::from(self.constant()?))
    }

    pub fn negated(self) -> Self {
        Self { neg: !self.neg, ..self }
    }
}

impl From<Part> for Val {
    fn from(part: Part) -> Self {
        Self::of(part, Part::Undefined)
    }
}

impl From<u32> for Val {
    fn from(bits: u32) -> Self {
        Part::Constant(bits).into()
    }
}

impl From<&[Part]> for Val {
    #[inline]
    fn from(parts: &[Part]) -> Self {
        Self::of(parts[0], parts.get(1).copied().unwrap_or(Part::Undefined))
    }
}

impl Selector<'_, '_> {
    /// Constants come first in a compacted function, and the members of a list before the list.
    pub(super) fn define_constants(&mut self) {
        let function = self.function;
        for value in function.values().take_while(|&value| !function.opcode(value).is_instruction()) {
            let ty = function.ty(value);
            let part = |index: usize| match function.opcode(value) {
                Opcode::Const if ty == Type::I1 => Part::Constant((function.constant_words(value)[0]).wrapping_neg()),
                Opcode::Const | Opcode::ConstList => self.constant_dword(value, index),
                _ => Part::Undefined,
            };
            if function.opcode(value).is_constant() {
                self.values[value.index()] = self.mir.arena.alloc_slice_fill_with(self.dwords(ty), part);
            }
        }
    }

    fn constant_dword(&self, constant: Value, index: usize) -> Part {
        let function = self.function;
        let bits = function.ty(constant).element_bits() as usize;
        let element = |lane: usize| match function.constant(constant) {
            None => function.operands(constant).nth(lane).and_then(|element| function.constant(element)),
            splat => splat,
        };
        let dword = match bits {
            64 => element(index / 2).map(|element| element >> (32 * (index % 2))),
            16 if function.ty(constant).is_vector() => {
                Some(element(2 * index).unwrap_or(0) | element(2 * index + 1).unwrap_or(0) << 16)
            }
            _ => element(index),
        };
        dword.map_or(Part::Undefined, |dword| Part::Constant(dword as u32))
    }
}
