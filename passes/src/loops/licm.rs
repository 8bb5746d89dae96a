//! Hoists loop-invariant code into preheaders, from the innermost loop outward.
//!
//! A hoisted value that the loop still uses holds registers throughout, and registers set a kernel's occupancy.
//! So free instructions stay, and cheap ones move only while a budget lasts.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::use_counts;
use comber_core::{AccessFlags, AddressSpace, Block, CostKind, Function, Opcode, Place, Value};

use super::{Nest, Shape};
use crate::Context;
use crate::surgery::can_speculate;

const PASS: &str = "licm";
/// The registers that one loop's cheap invariants may hold.
const REGISTER_BUDGET: u32 = 48;
/// For each register that it would hold, the cost above which an instruction moves whatever the budget.
const DEAR_COST: u32 = 4;

#[derive(Clone, Copy, Default)]
struct Mark {
    is_invariant: bool,
    /// How many of its uses are by instructions that are being hoisted.
    hoisted_uses: u32,
}

struct Hoister<'a> {
    nest: Nest<'a>,
    context: &'a Context<'a>,
    use_counts: &'a [u32],
    marks: &'a mut [Mark],
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    let Some(nest) = Nest::normalise(function, context.arena, &mut changed) else { return changed };
    let marks = context.arena.alloc_slice_fill_copy(function.value_count(), Mark::default());
    let mut hoister = Hoister { nest, context, use_counts: use_counts(function, context.arena), marks };
    for shape in nest.shapes() {
        let invariants = hoister.find_invariants(function, &shape);
        changed |= hoister.hoist(function, &shape, &invariants);
    }
    changed
}

impl<'a> Hoister<'a> {
    /// The loop's own instructions that could run in its preheader, operands first.
    fn find_invariants(&mut self, function: &Function, shape: &Shape<'_>) -> BumpVec<'a, Value> {
        let nest = self.nest;
        let instructions = || shape.blocks.iter().flat_map(|&block| function.body(block));
        let has_effect = |&inst: &Value| function.has_side_effects(inst) && !function.opcode(inst).is_terminator();
        let effects = BumpVec::from_iter_in(instructions().filter(has_effect), self.context.arena);
        let may_stop = effects.iter().any(|&inst| may_not_return(function, inst));
        let exits = nest.exits(function, shape);
        let always_runs = |block: Block| {
            let mut ends = exits.iter().map(|&(from, _)| from).chain([shape.latch]);
            !may_stop && ends.all(|end| nest.dominators.dominates(block, end))
        };
        let mut invariants = BumpVec::new_in(self.context.arena);
        for &block in shape.blocks.iter().filter(|&&block| nest.loops.innermost(block) == Some(shape.id)) {
            for inst in function.body(block) {
                let is_available = |operand: Value| {
                    self.marks[operand.index()].is_invariant || nest.is_invariant(function, shape, operand)
                };
                if function.operands(inst).all(is_available)
                    && self.gives_one_value(function, inst, &effects)
                    && (can_speculate(function, self.context.globals, inst) || always_runs(block))
                {
                    self.marks[inst.index()].is_invariant = true;
                    invariants.push(inst);
                }
            }
        }
        invariants
    }

    /// Whether an instruction has no effect, and gives the same result whenever its operands are the same.
    fn gives_one_value(&self, function: &Function, inst: Value, effects: &[Value]) -> bool {
        if function.has_side_effects(inst) || function.is_convergent(inst) || function.opcode(inst) == Opcode::Alloca {
            return false;
        }
        let is_constant_load = function.matches(inst, Opcode::Load).is_some_and(|[address]| {
            function.access(inst).flags.contains(AccessFlags::INVARIANT)
                || matches!(function.ty(address).address_space(), AddressSpace::CONSTANT | AddressSpace::CONSTANT_32)
        });
        !function.reads_memory(inst) || is_constant_load || !effects.iter().any(|&other| function.writes_memory(other))
    }

    fn hoist(&mut self, function: &mut Function, shape: &Shape<'_>, invariants: &[Value]) -> bool {
        let (mut registers, mut left) = (0, 0);
        let mut chosen = BumpVec::with_capacity_in(invariants.len(), self.context.arena);
        for &inst in invariants.iter().rev() {
            let Mark { hoisted_uses, .. } = std::mem::take(&mut self.marks[inst.index()]);
            let size = if hoisted_uses < self.use_counts[inst.index()] { function.ty(inst).dwords().max(1) } else { 0 };
            if hoisted_uses == 0 {
                // Only a product is priced where it stands: any other fused pair would leave the loop together.
                let use_counts = if function.opcode(inst) == Opcode::FMul { self.use_counts } else { &[] };
                let cost = self.context.costs.cost(function, inst, use_counts, CostKind::SizeAndLatency);
                let fits = registers + size <= REGISTER_BUDGET || cost >= DEAR_COST * size;
                if cost == 0 || !fits {
                    left += u32::from(cost != 0);
                    continue;
                }
            }
            registers += size;
            for operand in function.operands(inst) {
                let mark = &mut self.marks[operand.index()];
                mark.hoisted_uses += u32::from(mark.is_invariant);
            }
            chosen.push(inst);
        }
        chosen.iter().rev().for_each(|&inst| function.move_to(inst, Place::End(shape.preheader)));
        let position = shape.position(function);
        if !chosen.is_empty() {
            self.context
                .remark(PASS, position, || format!("hoisted {} instructions into {registers} registers", chosen.len()));
        }
        if left != 0 {
            self.context.remark(PASS, position, || {
                format!("not hoisted: {left} instructions, over {REGISTER_BUDGET} registers")
            });
        }
        !chosen.is_empty()
    }
}

fn may_not_return(function: &Function, inst: Value) -> bool {
    use comber_core::Intrinsic::{DebugTrap, Endpgm, Trap};
    matches!(function.opcode(inst), Opcode::Call | Opcode::InlineAsm)
        || matches!(function.intrinsic(inst), Some(Trap | DebugTrap | Endpgm))
}
