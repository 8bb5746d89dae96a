//! Runs small assembly programs in the machine-code emulator.

mod alu;
mod coverage;
mod elf;
mod float;
mod gcn;
mod harness;
mod hazards;
mod lanes;
mod launch;
mod matrix;
mod memory;
mod rdna4;
mod synchronisation;
mod timing;
mod waits;
