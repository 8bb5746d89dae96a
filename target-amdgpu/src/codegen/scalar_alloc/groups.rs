//! Groups the scalar registers that must be contiguous. An operand that fits no group gets copies that do.

use smallvec::SmallVec;

use super::sites::{Site, Sites};
use crate::codegen::mir::{FIRST_SOURCE, InstId, Mir, Reg, SLOTS};

/// A register's group is `members[start..start + length]`, in which it comes at `place`.
#[derive(Clone, Copy, Debug, Default)]
struct Membership {
    start: u32,
    length: u8,
    place: u8,
}

pub struct Groups {
    memberships: Vec<Membership>,
    members: Vec<Reg>,
}

/// The alignment that the hardware asks of a run of scalar registers.
pub fn alignment(length: usize) -> usize {
    length.next_power_of_two().min(4)
}

impl Groups {
    /// The group that `reg` is in, which is just `reg` if it is part of no wide operand.
    pub fn of<'g>(&'g self, reg: &'g Reg) -> &'g [Reg] {
        match self.memberships.get(reg.index()).filter(|it| it.length > 0) {
            Some(it) => &self.members[it.start as usize..][..it.length.into()],
            None => std::slice::from_ref(reg),
        }
    }

    /// Makes these registers contiguous and aligned, unless earlier groups rule that out.
    fn require(&mut self, regs: &[Reg]) -> bool {
        let first = self.memberships[regs[0].index()];
        if first.length > 0 {
            let place = usize::from(first.place);
            return place % alignment(regs.len()) == 0 && self.of(&regs[0])[place..].starts_with(regs);
        }
        let is_free =
            |(place, reg): (usize, &Reg)| self.memberships[reg.index()].length == 0 && !regs[..place].contains(reg);
        if !regs.iter().enumerate().all(is_free) {
            return false;
        }
        for (place, reg) in (0..).zip(regs) {
            self.memberships[reg.index()] =
                Membership { start: self.members.len() as u32, length: regs.len() as u8, place };
        }
        self.members.extend_from_slice(regs);
        true
    }
}

pub fn group_wide_operands<'a>(mir: &mut Mir<'a>, sites: &mut Sites<'a>) -> Groups {
    let mut groups = Groups {
        memberships: vec![Membership::default(); mir.scalar_count],
        members: Vec::with_capacity(mir.scalar_count),
    };
    for block in 0..mir.blocks.len() {
        let mut misfits = Vec::new();
        for &Site { id, index } in sites.of(block) {
            for (slot, range) in mir[id].wide_slots() {
                if !mir.regs[range.start].is_vector() && !groups.require(&mir.regs[range]) {
                    misfits.push((index as usize, slot));
                }
            }
        }
        if !misfits.is_empty() {
            copy_misfits(mir, block, &misfits, &mut groups);
            sites.refresh(mir, block);
        }
    }
    groups
}

#[cold]
fn copy_misfits(mir: &mut Mir<'_>, block: usize, mut misfits: &[(usize, usize)], groups: &mut Groups) {
    let mut after: Vec<InstId> = Vec::new();
    for (index, &id) in mir.take_insts(block).iter().enumerate() {
        let (own, rest) = misfits.split_at(misfits.partition_point(|misfit| misfit.0 == index));
        misfits = rest;
        // Sources that were one operand stay one, as the constant bus has no room for another.
        let twin = |slot: usize| (FIRST_SOURCE..slot).find(|&earlier| mir.slot(id, earlier) == mir.slot(id, slot));
        let own: SmallVec<[_; SLOTS]> = own.iter().map(|&(_, slot)| (slot, twin(slot))).collect();
        for (slot, twin) in own {
            if let Some(twin) = twin {
                let (from, to) = (mir[id].slot(twin), mir[id].slot(slot));
                mir.regs.copy_within(from, to.start);
                continue;
            }
            for at in mir[id].slot(slot) {
                let fresh = mir.new_scalars(1);
                let original = std::mem::replace(&mut mir.regs[at], fresh);
                if slot < FIRST_SOURCE {
                    after.push(mir.create_copy(original, fresh));
                } else {
                    let copy = mir.create_copy(fresh, original);
                    mir.blocks[block].insts.push(copy);
                }
            }
            groups.memberships.resize(mir.scalar_count, Membership::default());
            groups.require(mir.slot(id, slot));
        }
        mir.blocks[block].insts.push(id);
        mir.blocks[block].insts.extend(after.drain(..));
    }
}
