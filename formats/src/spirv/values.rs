//! Operands and results. A value is a run of scalars in one pool, in the order of its members.

use comber_core::{Result, Type, Value};
use smallvec::SmallVec;

use super::Reader;
use super::emit::Emitter;
use super::ids::Meaning;
use super::types::TypeId;

pub type Scalars = SmallVec<[Value; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Run {
    pub ty: TypeId,
    pub start: u32,
}

/// What the scalars of an operand must be.
#[derive(Clone, Copy)]
pub enum Class {
    /// Booleans too.
    Integer,
    Float,
    /// Anything but an array or struct.
    Any,
}

/// What an instruction does to one scalar of each operand.
pub type Formula<'f, const N: usize> = &'f dyn Fn(&mut Emitter, [Value; N]) -> Value;

impl Reader<'_> {
    /// A pointer becomes its address.
    #[inline]
    pub(super) fn value_named(&mut self, id: u32) -> Result<Run> {
        match self.ids.get(id) {
            Meaning::Value(run) => Ok(run),
            Meaning::Pointer(_) | Meaning::Variable(_) if self.flow.has_started() => self.address_value(id),
            _ => Err(self.wrong_id(id, "a value")),
        }
    }

    #[inline]
    pub(super) fn value(&mut self) -> Result<Run> {
        let id = self.word()?;
        self.value_named(id)
    }

    #[inline]
    pub(super) fn scalars_of(&self, run: Run) -> &[Value] {
        &self.scalars[run.start as usize..][..self.types[run.ty].scalar_count as usize]
    }

    /// The next operand, which has at least one scalar.
    #[inline]
    pub(super) fn numbers_run(&mut self, class: Class) -> Result<Run> {
        let id = self.word()?;
        let run = self.value_named(id)?;
        let scalar = self.types[run.ty].scalar;
        match class {
            Class::Integer if !scalar.is_int() => Err(self.wrong_id(id, "an integer")),
            Class::Float if !scalar.is_float() => Err(self.wrong_id(id, "a float")),
            _ if scalar == Type::VOID => Err(self.wrong_id(id, "a scalar or vector")),
            _ => Ok(run),
        }
    }

    pub(super) fn numbers(&mut self, class: Class) -> Result<Scalars> {
        let run = self.numbers_run(class)?;
        Ok(self.scalars_of(run).into())
    }

    /// The next operand, which has just so many scalars.
    pub(super) fn exactly(&mut self, count: usize, class: Class) -> Result<Scalars> {
        let scalars = self.numbers(class)?;
        if scalars.len() == count { Ok(scalars) } else { Err(self.wrong_length(scalars.len(), count)) }
    }

    pub(super) fn scalar(&mut self, class: Class) -> Result<Value> {
        Ok(self.exactly(1, class)?[0])
    }

    /// The next operand as an `i32`.
    pub(super) fn dword(&mut self) -> Result<Value> {
        let integer = self.scalar(Class::Integer)?;
        Ok(self.emit.resize(integer, Type::I32, false))
    }

    /// The next operand, which is the id of an integer constant.
    pub(super) fn constant(&mut self) -> Result<u32> {
        let integer = self.scalar(Class::Integer)?;
        let constant = self.emit.function.constant(integer).and_then(|it| u32::try_from(it).ok());
        constant.ok_or_else(|| self.invalid("needs a constant of at most 32 bits"))
    }

    #[cold]
    pub(super) fn wrong_length(&self, given: usize, wanted: usize) -> comber_core::Error {
        self.invalid(format_args!("has {given} components where {wanted} belong"))
    }

    pub(super) fn result_length(&self) -> usize {
        self.types[self.result_type].scalar_count as usize
    }

    /// The type of the result's scalars.
    pub(super) fn result_scalar(&self, class: Class) -> Result<Type> {
        let scalar = self.types[self.result_type].scalar;
        let is_right = match class {
            Class::Integer => scalar.is_int(),
            Class::Float => scalar.is_float(),
            Class::Any => scalar != Type::VOID,
        };
        if is_right { Ok(scalar) } else { Err(self.wrong_result()) }
    }

    #[cold]
    pub(super) fn wrong_result(&self) -> comber_core::Error {
        self.invalid(format_args!("cannot give a result of the type %{}", self.types[self.result_type].id))
    }

    pub(super) fn define(&mut self, scalars: &[Value]) -> Result<()> {
        let start = self.scalars.len();
        self.scalars.extend_from_slice(scalars);
        self.define_from(start)
    }

    /// The result is what has been added to the pool from `start` on.
    #[inline]
    pub(super) fn define_from(&mut self, start: usize) -> Result<()> {
        self.spend(self.scalars.len() - start)?;
        self.define_within(start, self.scalars.len() - start)
    }

    /// The result is a part of the pool.
    #[inline]
    pub(super) fn define_within(&mut self, start: usize, length: usize) -> Result<()> {
        let scalar = self.types[self.result_type].scalar;
        let is_typed = |&value: &Value| self.emit.function.ty(value) == scalar;
        if length != self.result_length()
            || scalar != Type::VOID && !self.scalars[start..][..length].iter().all(is_typed)
        {
            return Err(self.wrong_result());
        }
        self.bind(self.result_id, Meaning::Value(Run { ty: self.result_type, start: start as u32 }))
    }

    /// Takes `N` operands and applies a formula to each lane. A scalar operand stands for all of its lanes.
    pub(super) fn lanewise<const N: usize>(&mut self, class: Class, formula: Formula<'_, N>) -> Result<()> {
        self.lanewise_over([class; N], formula)
    }

    pub(super) fn lanewise_over<const N: usize>(&mut self, classes: [Class; N], formula: Formula<'_, N>) -> Result<()> {
        let lanes = self.result_length();
        self.result_scalar(Class::Any)?;
        let mut starts_and_steps = [(0, 0); N];
        for (entry, class) in starts_and_steps.iter_mut().zip(classes) {
            let run = self.numbers_run(class)?;
            *entry = match self.types[run.ty].scalar_count as usize {
                1 => (run.start as usize, 0),
                length if length == lanes => (run.start as usize, 1),
                length => return Err(self.wrong_length(length, lanes)),
            };
        }
        let first = self.scalars.len();
        for lane in 0..lanes {
            let operands = starts_and_steps.map(|(start, step)| self.scalars[start + lane * step]);
            self.scalars.push(formula(&mut self.emit, operands));
        }
        self.define_from(first)
    }
}
