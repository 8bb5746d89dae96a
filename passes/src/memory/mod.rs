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

/// Takes a word into a hash, whose high bits are the best.
#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    (hash.rotate_left(26) ^ word).wrapping_mul(MULTIPLIER)
}
