//! Gives the values of regions vector registers that the rest of the function keeps clear of.
//!
//! A region writes lanes that are off, where the allocator may keep other values in any register of its own. So the
//! region's registers are settled here, in one walk over its straight code, and it is glued into one barrier that the
//! scheduler and the allocator pass over.

use comber_core::{Error, Position, Result};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Notes, Plan, Region};
use crate::abi::FunctionContext;
use crate::codegen::convention::is_preserved_vgpr;
use crate::codegen::liveness::vectors;
use crate::codegen::mir::{Constraints, Effect, FIRST_SOURCE, InstId, Kind, Mir, Reg, SLOTS, TIED_SOURCE};
use crate::codegen::register_set::RegisterSet;
use crate::codegen::select::Selected;
use crate::isa::{MachineInst, Op, Operand};
use crate::target::Features;

/// The registers of regions come after those of arguments and results.
const CALLING_REGISTERS: usize = 32;
const WORK_ITEM_ID_REGISTERS: usize = 3;

pub fn place_regions(selected: &mut Selected<'_>, plan: &Plan, context: &FunctionContext<'_>) -> Result<()> {
    if selected.notes.regions.is_empty() {
        return Ok(());
    }
    let most = context.max_vgprs as usize;
    let has_calls = selected.frame.has_calls;
    let for_calls = if context.is_entry() && !has_calls { 0 } else { CALLING_REGISTERS };
    let first = plan.filled_vectors.max(plan.vector_results).max(for_calls).max(if context.is_kernel {
        WORK_ITEM_ID_REGISTERS
    } else {
        0
    });
    let mut placer = Placer {
        mir: &mut selected.mir,
        block: 0,
        free: RegisterSet::below(most) & !RegisterSet::below(first) & !selected.clobbers.vectors,
        used: RegisterSet::EMPTY,
        tuple_align: if context.target.has(Features::ALIGNED_TUPLES) { 2 } else { 1 },
        values: HashMap::new(),
    };
    placer.place_held(&selected.notes, has_calls)?;
    for regions in selected.notes.regions.chunk_by(|first, second| first.block == second.block) {
        placer.block = regions[0].block;
        let mut rest = placer.mir.take_insts(placer.block);
        for region in regions {
            rest = placer.place_region(region, rest)?;
        }
        placer.mir.blocks[placer.block].insts.extend_from_slice(rest);
    }
    selected.notes.region_registers = placer.used;
    selected.clobbers.vectors = selected.clobbers.vectors | placer.used;
    Ok(())
}

/// A value of the region at hand.
#[derive(Clone, Copy, Default)]
struct Life {
    register: usize,
    /// The index of the last instruction that reads it, or else of its own.
    end: usize,
}

struct Placer<'a, 'm> {
    mir: &'m mut Mir<'a>,
    block: usize,
    free: RegisterSet,
    used: RegisterSet,
    tuple_align: usize,
    values: HashMap<Reg, Life>,
}

impl<'a> Placer<'a, '_> {
    /// A held dword has its register for the whole function, across any calls and clear of their results.
    fn place_held(&mut self, notes: &Notes, has_calls: bool) -> Result<()> {
        let calls = self.mir.insts.iter().filter(|inst| inst.kind == Kind::Call);
        let results = calls.map(|call| call.slot(1).len()).max().unwrap_or(0);
        let lasting = self.free.iter().filter(|&it| !has_calls || it >= results && is_preserved_vgpr(it));
        let registers: Vec<usize> = lasting.take(notes.held_dwords).collect();
        for &(id, dword) in &notes.held_moves {
            let register = Operand::vgpr(*registers.get(dword).ok_or_else(shortage)? as u16);
            let slot = if self.mir.defs(id).is_empty() { 0 } else { FIRST_SOURCE };
            *self.mir[id].operand(slot) = register;
        }
        self.used = registers.into_iter().collect();
        self.free = self.free & !self.used;
        Ok(())
    }

    /// Puts `insts` back into the block up to the end of the region, and gives the rest.
    fn place_region(&mut self, region: &Region, insts: &'a [InstId]) -> Result<&'a [InstId]> {
        let position = |id: Option<InstId>| insts.iter().position(|&it| Some(it) == id);
        let (start, end) =
            position(region.start).zip(position(region.end)).ok_or_else(|| Error::internal("a region is torn"))?;
        let is_input = |&id: &InstId| {
            vectors(self.mir.defs(id)).any(|reg| reg.index() >= region.first_vector) && self.mir[id].is_pinned()
        };
        let first = insts[..start].iter().position(is_input).unwrap_or(start);
        let mut last = end;
        self.values.clear();
        for (index, &id) in insts.iter().enumerate().skip(first) {
            // The copies out follow at once.
            if index > end && !vectors(self.mir.uses(id)).any(|reg| self.values.contains_key(&reg)) {
                break;
            }
            last = index;
            for reg in vectors(self.mir.uses(id)) {
                match self.values.get_mut(&reg) {
                    Some(life) => life.end = index,
                    None if index > start => return Err(Error::internal("a region reads a register from outside")),
                    None => {}
                }
            }
            let own = vectors(self.mir.defs(id)).filter(|_| index <= end);
            self.values.extend(own.map(|reg| (reg, Life { register: 0, end: index })));
        }
        self.mir.blocks[self.block].insts.extend_from_slice(&insts[..first]);
        for (index, &id) in insts.iter().enumerate().take(last + 1).skip(first) {
            self.place(id, index)?;
            self.push(id);
        }
        self.mir[insts[last]].constraints -= Constraints::GLUED;
        Ok(&insts[last + 1..])
    }

    fn push(&mut self, id: InstId) {
        let inst = &mut self.mir[id];
        (inst.effect, inst.constraints) = (Effect::Barrier, inst.constraints | Constraints::GLUED);
        self.mir.blocks[self.block].insts.push(id);
    }

    /// The region's values in a slot, which is left without them.
    fn take_slot(&mut self, id: InstId, slot: usize) -> SmallVec<[Reg; 4]> {
        let regs: SmallVec<_> =
            self.mir.slot(id, slot).iter().copied().filter(|reg| self.values.contains_key(reg)).collect();
        if !regs.is_empty() {
            self.mir.clear_slot(id, slot);
        }
        regs
    }

    /// A result shares a register only with the source that it is tied to.
    fn place(&mut self, id: InstId, index: usize) -> Result<()> {
        let (tied, is_early) =
            (self.mir[id].tied_slot(), self.mir[id].constraints.contains(Constraints::EARLY_CLOBBER));
        let (mut released, mut result) = (RegisterSet::EMPTY, None);
        for slot in FIRST_SOURCE..SLOTS {
            let lives: SmallVec<[Life; 4]> = self.take_slot(id, slot).iter().map(|reg| self.values[reg]).collect();
            let Some(&Life { register: mut start, .. }) = lives.first() else { continue };
            released = released | lives.iter().filter(|life| life.end == index).map(|life| life.register).collect();
            let is_run = (start..).zip(&lives).all(|(register, life)| life.register == register)
                && (lives.len() == 1 || start.is_multiple_of(self.tuple_align));
            let is_still_needed = tied == Some(slot) && (is_early || lives.iter().any(|life| life.end > index));
            if !is_run || is_still_needed {
                start = self.copy_to_run(&lives)?;
                released = released | (start..start + lives.len()).collect();
            }
            if tied == Some(slot) {
                result = Some(start);
                self.mir[id].constraints -= Constraints::TIED;
            }
            if tied != Some(slot) || slot != TIED_SOURCE {
                *self.mir[id].operand(slot) = Operand::vgpr(start as u16);
            }
        }
        let results = self.take_slot(id, 0);
        if !results.is_empty() {
            let start = result.map_or_else(|| self.take_run(results.len()), Ok)?;
            self.mir[id].machine.dst[0] = Operand::vgpr(start as u16);
            for (register, reg) in (start..).zip(results) {
                let life = self.values.entry(reg).or_default();
                life.register = register;
                if life.end == index { released.insert(register) } else { released.remove(register) }
            }
        }
        self.free = self.free | released;
        Ok(())
    }

    fn copy_to_run(&mut self, lives: &[Life]) -> Result<usize> {
        let start = self.take_run(lives.len())?;
        for (to, life) in (start..).zip(lives) {
            let [to, from] = [to, life.register].map(|register| Operand::vgpr(register as u16));
            let id = self.mir.create(MachineInst::new(Op::v_mov_b32, &[to], &[from]), &[]);
            self.push(id);
        }
        Ok(start)
    }

    fn take_run(&mut self, length: usize) -> Result<usize> {
        let start = self.free.runs(length).aligned(if length > 1 { self.tuple_align } else { 1 }).first();
        let start = start.ok_or_else(shortage)?;
        let run: RegisterSet = (start..start + length).collect();
        (self.free, self.used) = (self.free & !run, self.used | run);
        Ok(start)
    }
}

fn shortage() -> Error {
    Error::new(Position::NONE, "whole-wave or whole-quad code needs more vector registers than are allowed")
}
