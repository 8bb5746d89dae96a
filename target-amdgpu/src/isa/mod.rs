//! The instruction set: one table row per machine instruction, and the code that reads those rows.

mod check;
mod constant;
mod control;
mod decode;
mod dual;
mod encode;
mod error;
mod graphics;
mod implied;
mod info;
mod inst;
mod layout;
mod limits;
mod operand;
mod parse;
mod print;
mod shorten;
mod syntax;
mod table;
mod traits;

pub use check::check;
pub use control::{DependencyCounters, Dpp16, Mfma, Sdwa, WaitCounts, WaitPair};
pub use decode::{Decoded, decode};
pub(crate) use dual::operands_fit_one_pair;
pub use encode::{encode, encoded_size};
pub use error::IsaError;
pub use graphics::{Attribute, Export};
pub use info::{Format, OpFlags, OpInfo, OperandType};
pub use inst::{Encoding, InstFlags, MachineInst, SourceModifiers};
pub use operand::Operand;
pub use parse::{parse, parse_lines};
pub use print::print;
pub(crate) use print::print_register;
pub use shorten::shorten;
pub use table::Op;
pub(crate) use traits::OpTraits;
