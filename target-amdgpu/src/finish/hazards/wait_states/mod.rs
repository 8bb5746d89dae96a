//! Pads the dependencies that GCN and CDNA leave to the program.
//!
//! Each is a pair of instructions and a number of wait states that must lie between them; an instruction is one,
//! and `s_nop` several. The pass keeps a window of the instructions that can still matter, and asks the rules
//! about each of them and the next instruction. Where paths join, the windows are united.

mod matrix;
mod rules;

use super::leaves_function;
use crate::finish::edits::Edit;
use crate::finish::flow::{self, ForwardPass};
use crate::isa::{MachineInst, Op};
use crate::listing::Listing;
use crate::target::Target;
use rules::{Reach, Rules};
use smallvec::SmallVec;

const LONGEST_NOP: u32 = 8;

pub(super) fn pad(listing: &mut Listing, target: &Target) {
    let pass = Window { rules: Rules::new(target), clock: 0, recent: Vec::new() };
    flow::run(listing, pass, SmallVec::new());
}

#[derive(Clone, Copy)]
struct Recent {
    index: u32,
    reach: Reach,
    /// The clock just after it; in a block's state, the wait states that have passed since.
    time: u32,
}

struct Window {
    rules: Rules,
    clock: u32,
    recent: Vec<Recent>,
}

impl Window {
    /// The wait states that are missing before `inst`.
    #[inline]
    fn shortfall(&self, insts: &[MachineInst], inst: &MachineInst) -> u32 {
        let is_sensitive = self.rules.is_sensitive(inst);
        let missing = |recent: &Recent| {
            let (reach, passed) = (recent.reach, self.clock.wrapping_sub(recent.time));
            let needed = match inst.op {
                // Anything may follow the jump, or for a call, the jump and the callee's first wait.
                op if leaves_function(op) => reach.any().saturating_sub(1 + u32::from(op == Op::s_swappc_b64)),
                _ if passed >= if is_sensitive { reach.any() } else { reach.ordinary.into() } => 0,
                _ => self.rules.between(&insts[recent.index as usize], inst),
            };
            needed.saturating_sub(passed)
        };
        self.recent.iter().map(missing).max().unwrap_or(0)
    }
}

impl ForwardPass for Window {
    type State = SmallVec<[Recent; 4]>;

    fn enter(&mut self, state: &Self::State) {
        self.recent.clear();
        self.recent.extend(state.iter().map(|&recent| Recent { time: self.clock.wrapping_sub(recent.time), ..recent }));
    }

    #[inline]
    fn step(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let inst = &insts[index];
        let shortfall = self.shortfall(insts, inst);
        for done in (0..shortfall).step_by(LONGEST_NOP as usize) {
            let nop = MachineInst::new(Op::s_nop, &[], &[]).with_imm((shortfall - done).min(LONGEST_NOP) as i32 - 1);
            edits.push(Edit::before(insts, index, nop));
        }
        let repeats = if inst.op == Op::s_nop { inst.imm as u32 % LONGEST_NOP } else { 0 };
        self.clock = self.clock.wrapping_add(shortfall + 1 + repeats);
        let (clock, leaves) = (self.clock, leaves_function(inst.op));
        self.recent.retain(|recent| !leaves && clock.wrapping_sub(recent.time) < recent.reach.any());
        let reach = self.rules.reach(inst);
        if reach.any() != 0 {
            self.recent.push(Recent { index: index as u32, reach, time: clock });
        }
    }

    fn flow_into(&mut self, state: &mut Self::State) -> bool {
        let mut has_changed = false;
        for &recent in &self.recent {
            let passed = self.clock.wrapping_sub(recent.time);
            match state.iter_mut().find(|known| known.index == recent.index) {
                Some(known) if known.time <= passed => continue,
                Some(known) => known.time = passed,
                None => state.push(Recent { time: passed, ..recent }),
            }
            has_changed = true;
        }
        has_changed
    }
}
