//! The instruction set and the passes that finish a listing.

mod round_trip;
mod samples;
