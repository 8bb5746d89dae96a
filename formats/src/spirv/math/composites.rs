//! Building composites and taking them apart, which only moves scalars about in the pool.

use std::ops::Range;

use comber_core::{IntPredicate, Result};
use spirv::Op;

use crate::spirv::Reader;
use crate::spirv::values::{Class, Run, Scalars};

const UNDEFINED_COMPONENT: u32 = u32::MAX;

impl Reader<'_> {
    pub(super) fn composite_instruction(&mut self) -> Result<()> {
        match self.op {
            Op::CompositeConstruct => self.construct(),
            Op::CompositeConstructReplicateEXT => self.replicate(),
            Op::CompositeExtract | Op::CopyLogical => {
                let whole = self.value()?;
                let part = self.part_named(whole)?;
                self.define_within(whole.start as usize + part.start, part.len())
            }
            Op::CompositeInsert => self.insert(),
            Op::VectorShuffle => self.shuffle(),
            Op::VectorExtractDynamic => self.extract_dynamic(),
            Op::VectorInsertDynamic => self.insert_dynamic(),
            _ => self.select(),
        }
    }

    fn append(&mut self, run: Run) -> Result<()> {
        let (start, length) = (run.start as usize, self.scalars_of(run).len());
        self.spend(length / 2)?;
        self.scalars.extend_from_within(start..start + length);
        Ok(())
    }

    pub fn construct(&mut self) -> Result<()> {
        // Taking an operand may itself add to the pool.
        let mut parts = smallvec::SmallVec::<[Run; 8]>::new();
        while !self.operands.is_empty() {
            parts.push(self.value()?);
        }
        let start = self.scalars.len();
        parts.into_iter().try_for_each(|part| self.append(part))?;
        self.define_from(start)
    }

    pub fn replicate(&mut self) -> Result<()> {
        let part = self.value()?;
        let (start, count) = (self.scalars.len(), self.result_length().checked_div(self.scalars_of(part).len()));
        self.spend(self.result_length())?;
        (0..count.unwrap_or(0)).try_for_each(|_| self.append(part))?;
        self.define_from(start)
    }

    /// The scalars of a composite that the remaining literals lead to.
    fn part_named(&mut self, whole: Run) -> Result<Range<usize>> {
        let (mut ty, mut first) = (whole.ty, 0);
        while let Some(index) = self.optional_word() {
            let part = self.types.part(ty, index).ok_or_else(|| self.invalid("has an index that names no part"))?;
            (ty, first) = (part.0, first + part.1 as usize);
        }
        Ok(first..first + self.types[ty].scalar_count as usize)
    }

    fn insert(&mut self) -> Result<()> {
        let (object, whole) = (self.value()?, self.value()?);
        let (part, length, start) = (self.part_named(whole)?, self.scalars_of(object).len(), self.scalars.len());
        if part.len() != length {
            return Err(self.wrong_length(length, part.len()));
        }
        self.append(whole)?;
        self.scalars.copy_within(object.start as usize..object.start as usize + length, start + part.start);
        self.define_from(start)
    }

    fn shuffle(&mut self) -> Result<()> {
        let (first, second) = (self.numbers(Class::Any)?, self.numbers(Class::Any)?);
        let start = self.scalars.len();
        while let Some(component) = self.optional_word() {
            let scalar = match first.iter().chain(&second).nth(component as usize) {
                Some(&scalar) => scalar,
                None if component == UNDEFINED_COMPONENT => self.emit.function.make_undef(self.emit.ty(first[0])),
                None => return Err(self.invalid("has an index that names no component")),
            };
            self.scalars.push(scalar);
        }
        self.define_from(start)
    }

    fn extract_dynamic(&mut self) -> Result<()> {
        let (vector, index) = (self.numbers(Class::Any)?, self.dword()?);
        let chosen = (1..).zip(&vector[1..]).fold(vector[0], |earlier, (lane, &scalar): (u32, _)| {
            let is_it = self.emit.icmp(IntPredicate::EQ, index, lane);
            self.emit.select(is_it, scalar, earlier)
        });
        self.define(&[chosen])
    }

    fn insert_dynamic(&mut self) -> Result<()> {
        let (vector, component, index) = (self.numbers(Class::Any)?, self.scalar(Class::Any)?, self.dword()?);
        let changed = (0u32..).zip(vector).map(|(lane, earlier)| {
            let is_it = self.emit.icmp(IntPredicate::EQ, index, lane);
            self.emit.select(is_it, component, earlier)
        });
        let changed: Scalars = changed.collect();
        self.define(&changed)
    }

    fn select(&mut self) -> Result<()> {
        let (conditions, if_true, if_false) = (self.numbers(Class::Integer)?, self.value()?, self.value()?);
        let (length, start) = (self.result_length(), self.scalars.len());
        let fits = |run: Run| self.scalars_of(run).len() == length;
        if !fits(if_true) || !fits(if_false) || conditions.len() != 1 && conditions.len() != length {
            return Err(self.wrong_result());
        }
        self.spend(length)?;
        for (index, &condition) in conditions.iter().cycle().take(length).enumerate() {
            let [if_true, if_false] = [if_true, if_false].map(|run| self.scalars[run.start as usize + index]);
            self.scalars.push(self.emit.select(condition, if_true, if_false));
        }
        self.define_from(start)
    }
}
