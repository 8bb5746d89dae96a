//! Every expansion of the legaliser, compiled and run in the emulator on edge values.

mod accuracy;
mod bench;
mod calls;
mod floats;
mod integers;
mod memory;
mod refusals;
mod vectors;
