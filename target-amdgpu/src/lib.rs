//! The AMD GPU back end of comber.

pub mod abi;
pub mod check;
pub mod codegen;
pub mod compile;
pub mod cost;
pub mod finish;
pub mod isa;
pub mod legalize;
pub mod listing;
pub mod object;
pub mod target;
