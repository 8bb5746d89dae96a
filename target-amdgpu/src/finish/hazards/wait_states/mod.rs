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
use crate::finish::registers::Scalars;
use crate::isa::{MachineInst, Op};
use crate::listing::Listing;
use crate::target::Target;
use rules::{Reach, Rules, may_await_scalars};
use smallvec::SmallVec;

const LONGEST_NOP: u32 = 8;
/// The window is pruned at this length even if nothing reads it.
const LONGEST_UNPRUNED: usize = 64;

pub(super) fn pad(listing: &mut Listing, target: &Target) {
    let pass = Window {
        rules: Rules::new(target),
        clock: 0,
        recent: Vec::with_capacity(LONGEST_UNPRUNED),
        ordinary_left: 0,
        late_scalars: 0,
        scalars_left: 0,
    };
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
    /// May hold instructions that no longer matter.
    recent: Vec<Recent>,
    /// The wait states after which no ordinary instruction need wait for any of them, but for `late_scalars`.
    ordinary_left: u32,
    /// The results of recent compares and carries, which hold up only their readers, and for how long they do.
    late_scalars: Scalars,
    scalars_left: u32,
}

impl Window {
    fn prune(&mut self) {
        let clock = self.clock;
        self.recent.retain(|recent| clock.wrapping_sub(recent.time) < recent.reach.any());
    }

    /// Puts before `insts[index]` the wait states that are missing.
    #[inline(never)]
    fn pad(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        self.prune();
        let shortfall = self.shortfall(insts, &insts[index]);
        for done in (0..shortfall).step_by(LONGEST_NOP as usize) {
            let nop = MachineInst::new(Op::s_nop, &[], &[]).with_imm((shortfall - done).min(LONGEST_NOP) as i32 - 1);
            edits.push(Edit::before(insts, index, nop));
        }
        self.pass(shortfall);
        if leaves_function(insts[index].op) {
            self.recent.clear();
        }
    }

    #[inline]
    fn pass(&mut self, wait_states: u32) {
        self.clock = self.clock.wrapping_add(wait_states);
        self.ordinary_left = self.ordinary_left.saturating_sub(wait_states);
        self.scalars_left = self.scalars_left.saturating_sub(wait_states);
    }

    /// Notes that ordinary instructions may have to wait this long for `inst`.
    fn hold_up_ordinary(&mut self, inst: &MachineInst, wait_states: u32) {
        match self.rules.only_late_results(inst) {
            Some(written) => {
                self.late_scalars = if self.scalars_left == 0 { written } else { self.late_scalars | written };
                self.scalars_left = self.scalars_left.max(wait_states);
            }
            None => self.ordinary_left = self.ordinary_left.max(wait_states),
        }
    }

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
        let left = |recent: &Recent| u32::from(recent.reach.ordinary).saturating_sub(recent.time);
        self.ordinary_left = state.iter().map(left).max().unwrap_or(0);
        self.scalars_left = 0;
    }

    #[inline]
    fn step(&mut self, insts: &[MachineInst], index: usize, edits: &mut Vec<Edit>) {
        let inst = &insts[index];
        let may_wait = self.ordinary_left != 0
            || self.rules.is_sensitive(inst)
            || leaves_function(inst.op)
            || self.scalars_left != 0 && may_await_scalars(inst, self.late_scalars);
        if may_wait || self.recent.len() == LONGEST_UNPRUNED {
            self.pad(insts, index, edits);
        }
        self.pass(if inst.op == Op::s_nop { 1 + inst.imm as u32 % LONGEST_NOP } else { 1 });
        let reach = self.rules.reach(inst);
        if reach.any() != 0 {
            self.recent.push(Recent { index: index as u32, reach, time: self.clock });
        }
        if reach.ordinary != 0 {
            self.hold_up_ordinary(inst, reach.ordinary.into());
        }
    }

    fn flow_into(&mut self, state: &mut Self::State) -> bool {
        self.prune();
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
