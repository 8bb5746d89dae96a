//! The instruction set: one table row per machine instruction, and the code that reads those rows.

mod constant;
mod control;
mod info;
mod inst;
mod operand;
mod table;

pub use control::{Dpp16, Sdwa, WaitCounts};
pub use info::{Format, OpFlags, OpInfo, OperandType};
pub use inst::{Encoding, InstFlags, MachineInst, SourceModifiers};
pub use operand::Operand;
pub use table::Op;
