//! What stands outside functions: annotations, types, constants, variables, and the kernel's interface.

mod constants;
mod interface;
mod modes;
mod survey;
mod type_declarations;

pub use interface::{Interface, Resource};
pub use modes::FloatControls;
pub use survey::{EntryPoint, Survey, WHOLE};

use comber_core::Result;
use spirv::{Op, StorageClass};

use super::Reader;
use super::ids::Meaning;
use super::types::TypeId;
use super::values::Run;

#[derive(Clone, Copy)]
pub struct Variable {
    pub id: u32,
    /// The word offset of its declaration.
    pub offset: usize,
    pub class: StorageClass,
    pub pointer_type: TypeId,
    pub ty: TypeId,
    pub initializer: Option<Run>,
    pub resource: Option<Resource>,
}

impl Reader<'_> {
    pub fn read_declarations(&mut self) -> Result<()> {
        let std::ops::Range { mut start, end } = self.survey.declarations;
        while start < end {
            start = self.fetch(start)?;
            match self.op {
                Op::Nop | Op::Line | Op::NoLine | Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {}
                Op::Variable => {
                    let variable = self.variable()?;
                    self.bind(variable.id, Meaning::Variable(self.variables.len() as u32))?;
                    self.variables.push(variable);
                }
                op if constants::declares_constant(op) => self.declare_constant()?,
                _ => self.declare_type()?,
            }
        }
        Ok(())
    }

    /// Reads an `OpVariable`.
    pub fn variable(&mut self) -> Result<Variable> {
        self.take_result()?;
        let (pointer_type, class) = (self.result_type, self.enumerant("storage class", StorageClass::from_u32)?);
        let initializer = if self.operands.is_empty() { None } else { Some(self.value()?) };
        let (ty, offset) = (self.pointee_of(pointer_type)?, self.emit.position.index() / 4);
        Ok(Variable { id: self.result_id, offset, class, pointer_type, ty, initializer, resource: None })
    }
}
