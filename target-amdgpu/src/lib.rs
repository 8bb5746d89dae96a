//! The AMD GPU back end of comber.

pub mod abi;
mod atomics;
pub mod check;
pub mod codegen;
pub mod compile;
pub mod cost;
pub mod finish;
pub mod isa;
pub mod legalize;
pub mod listing;
mod matrix_rows;
pub mod object;
pub mod target;
