//! Runs small assembly programs in the machine-code emulator.

mod alu;
mod coverage;
mod elf;
mod float;
mod harness;
mod hazards;
mod lanes;
mod launch;
mod memory;
mod synchronisation;
mod timing;
mod waits;
