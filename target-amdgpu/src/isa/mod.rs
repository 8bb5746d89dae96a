//! The instruction set: one table row per machine instruction, and the code that reads those rows.

mod inst;
mod operand;
mod table;

pub use inst::{Encoding, InstFlags, MachineInst, SourceModifiers};
pub use operand::Operand;
pub use table::Op;
