//! Lets an instruction do, through its modifiers, the work of a neighbour that only moves bits or lanes.
//!
//! - `fields`: a source reads a byte or half of a register.
//! - `lanes`: a source reads another lane.
//! - `halves`: a result is narrowed, or written to one half of a register.
//!
//! Runs after selection, so it serves every pattern alike. Each rewrite keeps all values as they were, and leaves what
//! it has made idle to the removal of dead code.

mod fields;
mod halves;
mod lanes;

use super::mir::{Constraints, FIRST_SOURCE, InstId, Kind, Mir, Reg, SLOTS, TIED_SOURCE};
use crate::isa::{MachineInst, Operand};
use crate::target::Target;

/// What is known of one vector register.
#[derive(Clone, Copy, Default)]
struct Life {
    /// Its instruction and the block of that; none for a phi.
    definition: Option<(InstId, u32)>,
    /// Whether selection made it by taking a byte or a half out of another register.
    is_field: bool,
    uses: u32,
    /// How many of the uses could read the field that it holds from where that came from.
    field_uses: u32,
}

struct Absorber<'a, 'm> {
    mir: &'m mut Mir<'a>,
    target: &'m Target,
    lives: &'a mut [Life],
    block: usize,
}

/// Says whether it changed anything.
pub fn absorb_moves(mir: &mut Mir<'_>, target: &Target) -> bool {
    let has_work = |block: &super::mir::Block<'_>| {
        let is_candidate =
            |inst: &MachineInst| fields::is_extraction(inst) || lanes::is_move(inst) || halves::is_narrowing(inst);
        block.insts.iter().any(|&id| is_candidate(&mir[id].machine))
    };
    let blocks: smallvec::SmallVec<[usize; 16]> =
        (0..mir.blocks.len()).filter(|&it| has_work(&mir.blocks[it])).collect();
    if blocks.is_empty() {
        return false;
    }
    let mut absorber = Absorber { lives: lives(mir), mir, target, block: 0 };
    let mut changed = false;
    for block in blocks {
        absorber.block = block;
        absorber.count_field_uses();
        for position in 0..absorber.mir.blocks[block].insts.len() {
            changed |= absorber.absorb_into(position);
        }
    }
    changed
}

fn lives<'a>(mir: &Mir<'a>) -> &'a mut [Life] {
    let lives: &mut [Life] = mir.arena.alloc_slice_fill_default(mir.vector_count);
    for (position, block) in mir.blocks.iter().enumerate() {
        for &id in &block.insts {
            let inst = &mir[id];
            for def in mir.regs[inst.defs()].iter().filter(|def| def.is_vector()) {
                let life = &mut lives[def.index()];
                (life.definition, life.is_field) = (Some((id, position as u32)), fields::is_extraction(&inst.machine));
            }
            count_uses(lives, &mir.regs[inst.uses()]);
        }
        count_uses(lives, &block.phi_sources);
    }
    lives
}

#[inline]
fn count_uses(lives: &mut [Life], uses: &[Reg]) {
    uses.iter().filter(|reg| reg.is_vector()).for_each(|reg| lives[reg.index()].uses += 1);
}

impl Absorber<'_, '_> {
    fn absorb_into(&mut self, position: usize) -> bool {
        let id = self.mir.blocks[self.block].insts[position];
        if !self.is_plain_arithmetic(id) {
            return false;
        }
        let Some(better) = self.read_across_lanes(id).or_else(|| self.narrow_result(id)) else {
            return self.read_fields(id);
        };
        self.mir.blocks[self.block].insts[position] = better;
        for index in self.mir[better].defs() {
            self.lives[self.mir.regs[index].index()].definition = Some((better, self.block as u32));
        }
        true
    }

    /// On the vector unit, with nothing that ties it to a register or to its neighbours.
    fn is_plain_arithmetic(&self, id: InstId) -> bool {
        let inst = &self.mir[id];
        inst.machine.op.info().format.is_vector_alu() && inst.kind == Kind::Machine && inst.constraints.is_empty()
    }

    /// The source, if it is one vector register.
    fn source(&self, id: InstId, index: usize) -> Option<Reg> {
        match *self.mir.slot(id, FIRST_SOURCE + index) {
            [reg] if reg.is_vector() => Some(reg),
            _ => None,
        }
    }

    /// The instruction in this block that defines a register. The same lanes are on at both places.
    fn nearby_definition(&self, reg: Reg) -> Option<InstId> {
        self.lives[reg.index()].definition.filter(|&(_, block)| block as usize == self.block).map(|(id, _)| id)
    }

    /// That instruction, if its result has no other use.
    fn private_definition(&self, reg: Reg) -> Option<InstId> {
        self.nearby_definition(reg).filter(|_| self.lives[reg.index()].uses == 1)
    }

    /// A new instruction with the registers of `like`, after `edit` has changed them.
    fn variant(&mut self, like: InstId, machine: MachineInst, edit: impl FnOnce(&mut Slots)) -> InstId {
        let mut slots: Slots = std::array::from_fn(|slot| self.mir.slot(like, slot).into());
        edit(&mut slots);
        let id = self.mir.create(machine, &slots.each_ref().map(|slot| &slot[..]));
        self.mir[id].effect = self.mir[like].effect;
        self.mir[id].constraints.set(Constraints::TIED, !slots[TIED_SOURCE].is_empty());
        id
    }
}

type Slots = [smallvec::SmallVec<[Reg; 2]>; SLOTS];

/// An integer source that the instruction itself holds.
fn constant(inst: &MachineInst, index: usize) -> Option<u32> {
    match inst.src[index] {
        Operand::LITERAL => Some(inst.literal),
        operand => operand.inline_integer().map(|value| value as u32),
    }
}
