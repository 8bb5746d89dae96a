//! Checks that an allocator has kept the meaning of a function.
//!
//! The program before allocation and the program after it run side by side, the first on virtual registers and the
//! second on physical ones, spill slots and lanes. Wherever an instruction reads an operand, the two must agree.
//! `pairing` writes both down as copies and claims, and `proof` follows each claim back along every path.
//! Nothing here uses the allocators' liveness, or anything else that they worked out.

mod constraints;
mod inserted;
mod pairing;
mod proof;
#[cfg(test)]
mod tests;

use comber_core::{Error, Result};

use super::frame::Frame;
use super::mir::{Inst, InstId, Mir, Reg};
use super::register_set::RegisterSet;
use crate::isa::Operand;
use pairing::Pairing;

/// The bank that an allocator dealt with, and the registers that it was free to use.
#[derive(Clone, Copy)]
pub enum Bank {
    /// Checked on the graph that lanes follow.
    Vector { vectors: RegisterSet, accumulators: RegisterSet },
    /// Checked on the wave's program, whose blocks end in branch instructions.
    Scalar(u128),
}

impl Bank {
    fn holds(self, reg: Reg) -> bool {
        reg.is_vector() == matches!(self, Self::Vector { .. })
    }

    fn permits(self, register: Operand) -> bool {
        match self {
            Self::Vector { vectors, .. } if register.is_vgpr() => {
                vectors.contains(usize::from(register.0 - Operand::FIRST_VGPR))
            }
            Self::Vector { accumulators, .. } => {
                register.is_agpr() && accumulators.contains(usize::from(register.0 - Operand::FIRST_AGPR))
            }
            Self::Scalar(permitted) => register.is_scalar_register() && permitted >> register.0 & 1 != 0,
        }
    }
}

/// A function as it was before an allocator ran.
pub struct Snapshot {
    insts: Vec<Inst>,
    regs: Vec<Reg>,
    bodies: Vec<Vec<InstId>>,
    frame_bytes: u32,
}

impl Snapshot {
    pub fn new(mir: &Mir<'_>, frame: &Frame) -> Self {
        let bodies = mir.blocks.iter().map(|block| block.insts.to_vec()).collect();
        Self { insts: mir.insts.clone(), regs: mir.regs.clone(), bodies, frame_bytes: frame.bytes }
    }

    /// `mir` is the function after allocation. A finding is an internal error.
    pub fn check(&self, mir: &Mir<'_>, frame: &Frame, bank: Bank) -> Result<()> {
        let describe = |site: Site| format!("{} in block {}", describe(mir, site.inst), site.block);
        let outcome = Pairing::run(self, mir, frame, bank).and_then(|proof| proof.conclude());
        outcome.map_err(|Finding { site, problem, culprit }| {
            let bank = if matches!(bank, Bank::Vector { .. }) { "vector" } else { "scalar" };
            let culprit = culprit.map(|culprit| format!("; see {}", describe(culprit))).unwrap_or_default();
            Error::internal(format!("{bank} allocation: {} {problem}{culprit}", describe(site)))
        })
    }
}

fn describe(mir: &Mir<'_>, id: InstId) -> String {
    format!("{} (instruction {})", mir[id].machine.op.name(), id.0)
}

#[derive(Clone, Copy)]
struct Site {
    block: usize,
    inst: InstId,
}

struct Finding {
    site: Site,
    problem: String,
    /// The instruction at which the two programs part.
    culprit: Option<Site>,
}

impl Site {
    fn finding(self, problem: impl Into<String>) -> Finding {
        Finding { site: self, problem: problem.into(), culprit: None }
    }
}
