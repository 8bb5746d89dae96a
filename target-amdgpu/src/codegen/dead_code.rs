//! Removes the instructions whose results nothing uses: mostly those that selection folded into all their users.
//!
//! One backward sweep. What crosses a back edge is taken as used, since the IR had no dead cycles.

use super::mir::{Condition, Effect, Exit, InstId, Kind, Mir, Reg};
use crate::isa::Operand;
use crate::target::Target;

struct Used<'a>([&'a mut [bool]; 2]);

impl Used<'_> {
    fn of(&mut self, reg: Reg) -> &mut bool {
        &mut self.0[usize::from(reg.is_vector())][reg.index()]
    }

    fn mark(&mut self, regs: &[Reg]) {
        regs.iter().filter(|&&reg| reg != Reg::UNDEFINED).for_each(|&reg| *self.of(reg) = true);
    }
}

pub fn remove_dead_code(mir: &mut Mir<'_>, target: &Target) {
    let has_null_register = !target.generation().is_gcn();
    let mut used =
        Used([mir.scalar_count, mir.vector_count].map(|count| mir.arena.alloc_slice_fill_copy(count, false)));
    mir.carriers.iter().filter(|carrier| carrier.is_direct).for_each(|carrier| used.mark(&[carrier.reg]));
    for position in (0..mir.blocks.len()).rev() {
        mark_exit(mir, position, &mut used);
        let mut insts = std::mem::replace(&mut mir.blocks[position].insts, bumpalo::vec![in mir.arena]);
        let (mut first_kept, mut is_next_kept) = (insts.len(), false);
        for index in (0..insts.len()).rev() {
            let id = insts[index];
            is_next_kept = mir[id].is_glued() && is_next_kept || is_needed(mir, id, &mut used);
            if is_next_kept {
                used.mark(mir.uses(id));
                if has_null_register {
                    discard_unused_carry(mir, id, &mut used);
                }
                first_kept -= 1;
                insts[first_kept] = id;
            }
        }
        insts.drain(..first_kept);
        mir.blocks[position].insts = insts;
    }
    remove_dead_phis(mir, &mut used);
}

fn mark_exit(mir: &Mir<'_>, position: usize, used: &mut Used<'_>) {
    let block = &mir.blocks[position];
    match block.exit {
        Exit::None => {}
        Exit::Branch(Condition::Scc(test), _) => used.mark(mir.uses(test)),
        Exit::Branch(Condition::Lanes(mask), _) => used.mark(&mask),
        Exit::Jump(target) => {
            for (&phi, &source) in mir.blocks[target as usize].phis.iter().zip(&block.phi_sources) {
                if target as usize <= position || *used.of(phi) {
                    used.mark(&[phi, source]);
                }
            }
        }
    }
}

fn is_needed(mir: &Mir<'_>, id: InstId, used: &mut Used<'_>) -> bool {
    matches!(mir[id].effect, Effect::Store(_) | Effect::Barrier) || mir.defs(id).iter().any(|&reg| *used.of(reg))
}

fn discard_unused_carry(mir: &mut Mir<'_>, id: InstId, used: &mut Used<'_>) {
    let carry = mir.slot(id, 1);
    if mir[id].kind == Kind::Machine && !carry.is_empty() && !carry.iter().any(|&reg| *used.of(reg)) {
        mir.clear_slot(id, 1);
        mir[id].machine.dst[1] = Operand::NULL;
    }
}

fn remove_dead_phis(mir: &mut Mir<'_>, used: &mut Used<'_>) {
    for position in 0..mir.blocks.len() {
        if let Exit::Jump(target) = mir.blocks[position].exit {
            let mut sources = std::mem::replace(&mut mir.blocks[position].phi_sources, bumpalo::vec![in mir.arena]);
            let mut phis = mir.blocks[target as usize].phis.iter();
            sources.retain(|_| phis.next().is_some_and(|&phi| *used.of(phi)));
            mir.blocks[position].phi_sources = sources;
        }
    }
    mir.blocks.iter_mut().for_each(|block| block.phis.retain(|&phi| *used.of(phi)));
}
