//! The instruction set: one table row per machine instruction, and the code that reads those rows.

mod check;
mod constant;
mod control;
mod decode;
mod dual;
mod encode;
mod error;
mod info;
mod inst;
mod layout;
mod operand;
mod print;
mod syntax;
mod table;

pub use check::check;
pub use control::{Dpp16, Sdwa, WaitCounts};
pub use decode::{Decoded, decode};
pub use encode::{encode, encoded_size};
pub use error::IsaError;
pub use info::{Format, OpFlags, OpInfo, OperandType};
pub use inst::{Encoding, InstFlags, MachineInst, SourceModifiers};
pub use operand::Operand;
pub use print::print;
pub use table::Op;
