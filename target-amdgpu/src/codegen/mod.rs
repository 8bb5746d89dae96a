//! From legal IR to a listing of physical instructions.

use bumpalo::Bump;
use comber_core::{Error, Position, Result};

use crate::abi::FunctionContext;
use crate::legalize::LegalFunction;
use crate::listing::Listing;

/// One function's code, before waits and hazards, and what it needs by itself: its callees are not counted.
#[derive(Clone, Debug, Default)]
pub struct FunctionCode {
    pub listing: Listing,
    /// One more than the highest general scalar register used.
    pub sgprs: u32,
    pub vgprs: u32,
    pub uses_vcc: bool,
    /// Private memory per lane.
    pub frame_bytes: u32,
    pub has_dynamic_alloca: bool,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
}

/// `stage_done` is called with the name of each stage as it ends, for timing.
pub fn generate(
    _function: LegalFunction,
    _context: &FunctionContext<'_>,
    _arena: &Bump,
    _stage_done: &mut dyn FnMut(&'static str),
) -> Result<FunctionCode> {
    Err(Error::new(Position::NONE, "code generation is not available"))
}
