//! The rules that hardware does not enforce, but that a program must keep to give the right result.
//!
//! These watch what a wave really executes, and share nothing with the compiler's passes that insert waits and
//! padding. So they judge those passes, and LLVM's, alike.

mod hazards;
mod operands;
mod scalar_pairs;
mod visibility;
mod waits;

pub(crate) use hazards::{HazardMonitor, Hazards};
pub(crate) use operands::OperandChecker;
pub(crate) use visibility::{ByteRanges, Signals, Store, StoreLog, refuse_reading};
pub(crate) use waits::{Counter, Waits};
