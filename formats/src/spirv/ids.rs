//! What each id stands for.
//!
//! Ids may be sparse, so the table that they index holds only row numbers and starts as untouched zero pages. The
//! ids of a function are defined anew each time that a call to it is expanded.

use comber_core::Result;

use super::Reader;
use super::types::TypeId;
use super::values::Run;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InstructionSet {
    Glsl,
    TrinaryMinMax,
    NonSemantic,
    /// With the word offset of its import.
    Other(u32),
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Unknown,
    Type(TypeId),
    Value(Run),
    /// An index into the reader's pointers.
    Pointer(u32),
    /// A module's variable that has not been used yet, as an index into the reader's variables.
    Variable(u32),
    /// The word offset of its `OpFunction`.
    Function(u32),
    /// An index into the labels of the control flow.
    Label(u32),
    InstructionSet(InstructionSet),
}

pub struct Ids {
    rows: Vec<u32>,
    meanings: Vec<Meaning>,
}

impl Ids {
    pub fn new(bound: usize) -> Self {
        Self { rows: vec![0; bound], meanings: vec![Meaning::Unknown] }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Meaning {
        self.rows.get(id as usize).map_or(Meaning::Unknown, |&row| self.meanings[row as usize])
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn bind(&mut self, id: u32, meaning: Meaning) -> Result<()> {
        match self.ids.rows.get_mut(id as usize) {
            None => return Err(self.invalid(format_args!("names %{id}, which is beyond the module's id bound"))),
            Some(row @ 0) => {
                *row = self.ids.meanings.len() as u32;
                self.ids.meanings.push(meaning);
            }
            Some(row) => self.ids.meanings[*row as usize] = meaning,
        }
        Ok(())
    }

    #[cold]
    pub(super) fn wrong_id(&self, id: u32, wanted: &str) -> comber_core::Error {
        match self.ids.get(id) {
            Meaning::Unknown => self.invalid(format_args!("uses %{id}, which is not defined")),
            _ => self.invalid(format_args!("needs {wanted}, which %{id} is not")),
        }
    }

    #[inline]
    pub(super) fn type_named(&self, id: u32) -> Result<TypeId> {
        match self.ids.get(id) {
            Meaning::Type(ty) => Ok(ty),
            _ => Err(self.wrong_id(id, "a type")),
        }
    }

    #[inline]
    pub(super) fn type_operand(&mut self) -> Result<TypeId> {
        let id = self.word()?;
        self.type_named(id)
    }

    /// Takes the two operands that open an instruction with a result.
    #[inline]
    pub(super) fn take_result(&mut self) -> Result<()> {
        (self.result_type, self.result_id) = (self.type_operand()?, self.word()?);
        Ok(())
    }
}
