//! The passes that reason about addresses and memory, and the analyses that they share.

pub mod address_spaces;
mod addresses;
pub mod alias;
pub mod dse;
pub mod gvn;
pub mod loop_reduce;
pub mod separate_offsets;
mod variance;
pub mod vectorizer;
