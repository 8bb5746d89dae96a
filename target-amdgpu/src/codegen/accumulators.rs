//! Keeps the sums of matrix instructions in accumulation registers: always on CDNA 1, which can have them nowhere
//! else, and on later chips when the vector registers run out.
//!
//! The results of matrix instructions, and the phis joined to them, become *accumulators*, with a copy wherever a
//! value passes between them and ordinary code. The vector allocator then serves each kind in turn. The kind that it
//! is not serving wears the numbers of scalar registers, which it ignores and which the scheduler does not count.

use std::ops::Range;

use bumpalo::collections::Vec as BumpVec;

use super::dead_code::remove_dead_code;
use super::mir::{Constraints, Exit, InstId, Mir, Reg, SLOTS};
use crate::isa::{MachineInst, Op, OpFlags, Operand};
use crate::target::Target;

/// The kind of value that is out of the allocator's sight.
pub struct Hidden<'a> {
    /// The scalar numbers that stand in for vector ones.
    disguises: Range<usize>,
    /// Each block's phis and phi sources.
    phis: Vec<[BumpVec<'a, Reg>; 2]>,
}

pub fn has_matrix_instruction(mir: &Mir<'_>) -> bool {
    mir.blocks.iter().flat_map(|block| &block.insts).any(|&id| is_matrix(mir, id))
}

fn is_matrix(mir: &Mir<'_>, id: InstId) -> bool {
    mir[id].machine.op.info().flags.contains(OpFlags::MATRIX)
}

/// Sets the accumulators apart and hides them. No block gets more than `most_phis` of them as phis.
pub fn separate<'a>(mir: &mut Mir<'a>, most_phis: usize, target: &Target) -> Hidden<'a> {
    let mut copier = Copier {
        is_accumulator: find_accumulators(mir, most_phis),
        constants: vec![Operand::NONE; mir.vector_count],
        copies: vec![None; mir.vector_count],
    };
    (0..mir.blocks.len()).for_each(|block| copier.convert_block(mir, block));
    remove_dead_code(mir, target);
    hide(mir, &copier.is_accumulator)
}

fn find_accumulators(mir: &Mir<'_>, most_phis: usize) -> Vec<bool> {
    let mut is_accumulator = vec![false; mir.vector_count];
    let (mut pending, mut links) = (Vec::new(), Vec::new());
    for block in &mir.blocks {
        for &id in block.insts.iter().filter(|&&id| is_matrix(mir, id)) {
            mir.defs(id).iter().for_each(|result| is_accumulator[result.index()] = true);
            pending.extend(mir.defs(id).iter().chain(mir[id].tied_slot().map_or(&[][..], |slot| mir.slot(id, slot))));
        }
        let Exit::Jump(target) = block.exit else { continue };
        for (&phi, &source) in mir.blocks[target as usize].phis.iter().zip(&block.phi_sources) {
            if source.is_vector() {
                links.extend([(phi.index() as u32, source), (source.index() as u32, phi)]);
            }
        }
    }
    let links = comber_core::analysis::Groups::new(mir.vector_count, &links, mir.arena);
    let mut is_joined = vec![false; mir.vector_count];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_joined[Reg::index(value)], true) {
            pending.extend_from_slice(links.of(value.index()));
        }
    }
    for block in &mir.blocks {
        let joined = block.phis.iter().filter(|phi| is_joined[phi.index()]);
        joined.take(most_phis).for_each(|phi| is_accumulator[phi.index()] = true);
    }
    is_accumulator
}

/// Gives each use a value of the kind that it needs.
struct Copier {
    is_accumulator: Vec<bool>,
    /// The inline constant that each ordinary value is, if any.
    constants: Vec<Operand>,
    /// For each accumulator, the block that last read it out, and into what.
    copies: Vec<Option<(usize, Reg)>>,
}

impl Copier {
    fn convert_block(&mut self, mir: &mut Mir<'_>, block: usize) {
        for &id in mir.take_insts(block) {
            let inst = mir[id];
            let sums = inst.tied_slot().filter(|_| is_matrix(mir, id)).map_or(0..0, |slot| inst.slot(slot));
            for at in inst.uses() {
                mir.regs[at] = self.convert(mir, block, mir.regs[at], sums.contains(&at));
            }
            let MachineInst { op, src: [source, ..], .. } = inst.machine;
            if op == Op::v_mov_b32 && source.is_inline_constant() && inst.machine.is_plain_move() {
                self.constants[mir.defs(id)[0].index()] = source;
            }
            mir.blocks[block].insts.push(id);
        }
        let Exit::Jump(target) = mir.blocks[block].exit else { return };
        for index in 0..mir.blocks[block].phi_sources.len() {
            let wants_accumulator = self.is_accumulator[mir.blocks[target as usize].phis[index].index()];
            let source = self.convert(mir, block, mir.blocks[block].phi_sources[index], wants_accumulator);
            mir.blocks[block].phi_sources[index] = source;
        }
    }

    fn convert(&mut self, mir: &mut Mir<'_>, block: usize, value: Reg, wants_accumulator: bool) -> Reg {
        if !value.is_vector() || self.is_accumulator[value.index()] == wants_accumulator {
            return value;
        }
        if let Some((_, copy)) = self.copies[value.index()].filter(|&(read_in, _)| read_in == block) {
            return copy;
        }
        let (copy, constant) = (mir.new_vectors(1), self.constants[value.index()]);
        let op = if wants_accumulator { Op::v_accvgpr_write_b32 } else { Op::v_accvgpr_read_b32 };
        let source: &[Reg] = if constant == Operand::NONE { &[value] } else { &[] };
        let id = mir.create(MachineInst::new(op, &[], &[constant]), &[&[copy], &[], source]);
        mir.push_prerequisite(block, id);
        self.is_accumulator.push(wants_accumulator);
        // A matrix instruction overwrites its sums, so only copies for ordinary code are shared.
        self.copies[value.index()] = (!wants_accumulator).then_some((block, copy));
        copy
    }
}

fn hide<'a>(mir: &mut Mir<'a>, is_accumulator: &[bool]) -> Hidden<'a> {
    let first = mir.new_scalars(mir.vector_count);
    for reg in mir.regs.iter_mut().filter(|reg| reg.is_vector() && is_accumulator[reg.index()]) {
        *reg = first.offset(reg.index());
    }
    let mut phis: Vec<[BumpVec<'a, Reg>; 2]> =
        mir.blocks.iter().map(|_| [(); 2].map(|()| BumpVec::new_in(mir.arena))).collect();
    for (block, [_, hidden_sources]) in phis.iter_mut().enumerate() {
        let Exit::Jump(target) = mir.blocks[block].exit else { continue };
        let sources = std::mem::replace(&mut mir.blocks[block].phi_sources, BumpVec::new_in(mir.arena));
        for (index, source) in sources.into_iter().enumerate() {
            let is_hidden = is_accumulator[mir.blocks[target as usize].phis[index].index()];
            (if is_hidden { &mut *hidden_sources } else { &mut mir.blocks[block].phi_sources }).push(source);
        }
    }
    for (block, [hidden_phis, _]) in mir.blocks.iter_mut().zip(&mut phis) {
        hidden_phis.extend(block.phis.iter().filter(|phi| is_accumulator[phi.index()]));
        block.phis.retain(|phi| !is_accumulator[phi.index()]);
    }
    Hidden { disguises: first.index()..first.index() + mir.vector_count, phis }
}

impl<'a> Hidden<'a> {
    fn is_disguised(&self, reg: Reg) -> bool {
        !reg.is_vector() && self.disguises.contains(&reg.index())
    }

    /// Hides the kind that is in sight, and shows the other.
    pub fn exchange(&mut self, mir: &mut Mir<'a>) {
        for reg in &mut mir.regs {
            if reg.is_vector() {
                *reg = Reg::scalar(self.disguises.start + reg.index());
            } else if self.is_disguised(*reg) {
                *reg = Reg::vector(reg.index() - self.disguises.start);
            }
        }
        for (block, [phis, sources]) in mir.blocks.iter_mut().zip(&mut self.phis) {
            std::mem::swap(&mut block.phis, phis);
            std::mem::swap(&mut block.phi_sources, sources);
        }
    }

    /// Forgets the hidden values, once the instructions name their physical registers.
    pub fn discard(self, mir: &mut Mir<'a>) {
        for id in (0..mir.insts.len() as u32).map(InstId) {
            for slot in 0..SLOTS {
                if mir.slot(id, slot).first().is_some_and(|&first| self.is_disguised(first)) {
                    mir.clear_slot(id, slot);
                    mir[id].constraints -= Constraints::TIED;
                }
            }
        }
    }
}
