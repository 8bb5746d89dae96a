//! Allocates scalar registers by linear scan over the wave's program.
//!
//! The wave runs blocks in layout order, so the span from a register's first definition to its last use, widened
//! over loops, covers every path however often it is written. Copies are coalesced first. Then the parts of wide
//! operands are grouped and the groups placed; what does not fit lives in lanes of vector registers, and the
//! placing is done again. Each step walks only the `sites` of scalar registers.

mod assign;
mod coalesce;
mod groups;
mod sites;
mod spans;
mod spill;

use super::mir::Mir;
use crate::isa::Operand;
use crate::target::WaveSize;
use sites::Sites;
pub use spill::SpillLanes;

#[derive(Clone, Copy, Debug)]
pub struct ScalarUsage {
    /// One bit for each register that was given out, VCC included.
    pub assigned: u128,
    pub spilled: u32,
}

/// Why allocation gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    ScalarRegisters,
    SpillLanes,
}

pub fn allocate(
    mir: &mut Mir<'_>,
    permitted: u128,
    wave: WaveSize,
    lanes: &mut SpillLanes,
) -> Result<ScalarUsage, Shortage> {
    let mut sites = Sites::new(mir);
    coalesce::coalesce_copies(mir, &mut sites);
    let (mut spilled, first_temporary) = (0, mir.scalar_count);
    loop {
        let groups = groups::group_wide_operands(mir, &mut sites);
        let spans = spans::Spans::new(mir, &sites);
        match assign::assign(mir, &groups, &spans, permitted, wave, first_temporary)? {
            assign::Outcome::Placed(registers, assigned) => {
                rewrite(mir, &sites, &registers);
                return Ok(ScalarUsage { assigned, spilled });
            }
            assign::Outcome::Spill(victims) => {
                spilled += victims.len() as u32;
                spill::spill(mir, victims, &spans, lanes)?;
                sites = Sites::new(mir);
            }
        }
    }
}

/// Writes the physical registers into the instructions.
fn rewrite(mir: &mut Mir<'_>, sites: &Sites<'_>, registers: &[u8]) {
    for site in (0..mir.blocks.len()).flat_map(|block| sites.of(block)) {
        let inst = &mut mir.insts[site.id.0 as usize];
        for (slot, range) in inst.filled_slots() {
            let first = mir.regs[range.start];
            if !first.is_vector() {
                *inst.operand(slot) = Operand::sgpr(registers[first.index()].into());
            }
        }
    }
}
