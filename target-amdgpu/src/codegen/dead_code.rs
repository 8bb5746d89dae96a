//! Removes the instructions whose results nothing uses: mostly those that selection folded into all their users.
//!
//! One backward sweep. What crosses a back edge is taken as used, since the IR had no dead cycles.

use super::mir::{Condition, Effect, Exit, InstId, Kind, Mir, Reg};
use crate::isa::Operand;
use crate::target::Target;

/// By [`Reg::interleaved_index`].
struct Used<'a>(&'a mut [bool]);

impl Used<'_> {
    #[inline]
    fn contains(&self, reg: Reg) -> bool {
        self.0[reg.interleaved_index()]
    }

    #[inline]
    fn contains_any(&self, regs: &[Reg]) -> bool {
        regs.iter().any(|&reg| self.contains(reg))
    }

    /// [`Reg::UNDEFINED`] lies beyond the table.
    #[inline]
    fn mark(&mut self, regs: &[Reg]) {
        for reg in regs {
            if let Some(is_used) = self.0.get_mut(reg.interleaved_index()) {
                *is_used = true;
            }
        }
    }
}

pub fn remove_dead_code(mir: &mut Mir<'_>, target: &Target) {
    let has_null_register = !target.generation().is_gcn();
    let mut used = Used(mir.arena.alloc_slice_fill_copy(2 * mir.scalar_count.max(mir.vector_count), false));
    mir.carriers.iter().filter(|carrier| carrier.is_direct).for_each(|carrier| used.mark(&[carrier.reg]));
    for position in (0..mir.blocks.len()).rev() {
        mark_exit(mir, position, &mut used);
        let mut insts = std::mem::replace(&mut mir.blocks[position].insts, bumpalo::vec![in mir.arena]);
        let first_kept = sweep(mir, &mut insts, &mut used, has_null_register);
        if first_kept > 0 {
            insts.drain(..first_kept);
        }
        mir.blocks[position].insts = insts;
    }
    remove_dead_phis(mir, &used);
}

/// Gathers the needed instructions at the end of `insts`, and says where they start.
fn sweep(mir: &mut Mir<'_>, insts: &mut [InstId], used: &mut Used<'_>, has_null_register: bool) -> usize {
    let (mut first_kept, mut is_next_kept) = (insts.len(), false);
    for index in (0..insts.len()).rev() {
        let id = insts[index];
        let (inst, regs) = (&mir[id], &mir.regs[..]);
        let (defs, uses) = (inst.defs(), inst.uses());
        is_next_kept = used.contains_any(&regs[defs])
            || matches!(inst.effect, Effect::Store(_) | Effect::Barrier)
            || inst.is_glued() && is_next_kept;
        if !is_next_kept {
            continue;
        }
        let has_carry = !inst.slot(1).is_empty();
        used.mark(&regs[uses]);
        if has_carry && has_null_register {
            discard_unused_carry(mir, id, used);
        }
        first_kept -= 1;
        insts[first_kept] = id;
    }
    first_kept
}

fn mark_exit(mir: &Mir<'_>, position: usize, used: &mut Used<'_>) {
    let block = &mir.blocks[position];
    match block.exit {
        Exit::None => {}
        Exit::Branch(Condition::Scc(test), _) => used.mark(mir.uses(test)),
        Exit::Branch(Condition::Lanes(mask), _) => used.mark(&mask),
        Exit::Jump(target) => {
            for (&phi, &source) in mir.blocks[target as usize].phis.iter().zip(&block.phi_sources) {
                if target as usize <= position || used.contains(phi) {
                    used.mark(&[phi, source]);
                }
            }
        }
    }
}

#[inline(never)]
fn discard_unused_carry(mir: &mut Mir<'_>, id: InstId, used: &Used<'_>) {
    if mir[id].kind == Kind::Machine && !used.contains_any(mir.slot(id, 1)) {
        mir.clear_slot(id, 1);
        mir[id].machine.dst[1] = Operand::NULL;
    }
}

fn remove_dead_phis(mir: &mut Mir<'_>, used: &Used<'_>) {
    for position in 0..mir.blocks.len() {
        if let Exit::Jump(target) = mir.blocks[position].exit {
            let mut sources = std::mem::replace(&mut mir.blocks[position].phi_sources, bumpalo::vec![in mir.arena]);
            let mut phis = mir.blocks[target as usize].phis.iter();
            sources.retain(|_| phis.next().is_some_and(|&phi| used.contains(phi)));
            mir.blocks[position].phi_sources = sources;
        }
    }
    mir.blocks.iter_mut().for_each(|block| block.phis.retain(|&phi| used.contains(phi)));
}
