//! The instructions that concern the scalar allocator, so that its walks pass the vector code by.

use crate::codegen::mir::{Inst, InstId, Kind, Mir, Reg};
use crate::isa::OpFlags;

#[derive(Clone, Copy)]
pub struct Site {
    pub id: InstId,
    /// Its place among all the instructions of its block.
    pub index: u32,
}

/// The instructions that have a virtual scalar register, may name a physical one, or branch.
pub struct Sites<'a> {
    by_block: &'a mut [&'a mut [Site]],
}

impl<'a> Sites<'a> {
    pub fn new(mir: &Mir<'a>) -> Self {
        let mut sites = Self { by_block: mir.arena.alloc_slice_fill_default(mir.blocks.len()) };
        (0..mir.blocks.len()).for_each(|block| sites.refresh(mir, block));
        sites
    }

    #[inline]
    pub fn of(&self, block: usize) -> &[Site] {
        self.by_block[block]
    }

    /// Must follow any insertion into a block.
    #[inline(never)]
    pub fn refresh(&mut self, mir: &Mir<'a>, block: usize) {
        let insts = &mir.blocks[block].insts;
        let (sites, mut count) = (mir.arena.alloc_slice_fill_copy(insts.len(), Site { id: InstId(0), index: 0 }), 0);
        for (index, &id) in (0..).zip(insts.iter()) {
            sites[count] = Site { id, index };
            count += usize::from(is_site(mir, &mir[id]));
        }
        self.by_block[block] = &mut sites[..count];
    }

    /// Takes some sites out of their block. The test is given an instruction and [`Mir::regs`].
    pub fn remove(&mut self, mir: &mut Mir<'_>, block: usize, is_removed: impl Fn(&Inst, &[Reg]) -> bool) {
        let (sites, insts) = (std::mem::take(&mut self.by_block[block]), &mut mir.blocks[block].insts);
        // The instructions before `settled` are where they will stay.
        let (mut removed, mut settled) = (0, 0);
        for at in 0..sites.len() {
            let Site { id, index } = sites[at];
            if is_removed(&mir.insts[id.0 as usize], &mir.regs) {
                insts.copy_within(settled + removed..index as usize, settled);
                settled = index as usize - removed;
                removed += 1;
            } else {
                sites[at - removed] = Site { id, index: index - removed as u32 };
            }
        }
        insts.copy_within(settled + removed.., settled);
        insts.truncate(insts.len() - removed);
        let kept = sites.len() - removed;
        self.by_block[block] = &mut sites[..kept];
    }
}

#[inline]
fn is_site(mir: &Mir<'_>, inst: &Inst) -> bool {
    mir.regs[inst.operands()].iter().any(|reg| !reg.is_vector())
        || inst.machine.op.info().flags.intersects(OpFlags::READS_VCC | OpFlags::BRANCH)
        || inst.is_scalar_copy()
        || inst.kind == Kind::Call
}
