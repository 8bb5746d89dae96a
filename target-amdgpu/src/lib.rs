//! The AMD GPU back end of comber.

pub mod isa;
pub mod listing;
pub mod target;
