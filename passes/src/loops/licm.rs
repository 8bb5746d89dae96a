//! Hoists loop-invariant code into preheaders, from the innermost loop outward.
//!
//! A hoisted value that the loop still uses holds registers throughout, and registers set a kernel's occupancy.
//! So free instructions stay, and cheap ones move only while a budget lasts.

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::use_counts;
use comber_core::{CostKind, Function, Opcode, Place, Value};

use super::effects::Effects;
use super::{Nest, Shape, promote};
use crate::Context;
use crate::memory::alias::Alias;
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
    alias: Alias<'a>,
    /// Counted when the first invariant is found. Hoisting does not change them.
    use_counts: Option<&'a [u32]>,
    marks: &'a mut [Mark],
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut changed = false;
    let Some(nest) = Nest::normalise(function, context.arena, &mut changed) else { return changed };
    let marks = context.arena.alloc_slice_fill_copy(function.value_count(), Mark::default());
    let alias = Alias::new(function, context.globals, context.arena);
    let mut hoister = Hoister { nest, context, alias, use_counts: None, marks };
    let mut all_effects = Vec::new();
    for shape in nest.shapes() {
        let effects = Effects::of(function, &nest, &shape, &all_effects, context.arena);
        let invariants = hoister.find_invariants(function, &shape, &effects);
        changed |= hoister.hoist(function, &shape, &invariants);
        all_effects.push(effects);
    }
    promote::run(function, &nest, &all_effects, &mut hoister.alias, context) || changed
}

impl<'a> Hoister<'a> {
    /// The loop's own instructions that could run in its preheader, operands first.
    fn find_invariants(&mut self, function: &Function, shape: &Shape<'_>, effects: &Effects<'_>) -> BumpVec<'a, Value> {
        let nest = self.nest;
        let mut invariants = BumpVec::new_in(self.context.arena);
        for &block in shape.blocks.iter().filter(|&&block| nest.loops.innermost(block) == Some(shape.id)) {
            for inst in function.body(block) {
                let is_available = |operand: Value| {
                    self.marks[operand.index()].is_invariant || nest.is_invariant(function, shape, operand)
                };
                if function.operands(inst).all(is_available)
                    && self.gives_one_value(function, inst, effects)
                    && (can_speculate(function, self.context.globals, inst) || effects.always_runs(&nest, shape, block))
                {
                    self.marks[inst.index()].is_invariant = true;
                    invariants.push(inst);
                }
            }
        }
        invariants
    }

    /// Whether an instruction has no effect, and gives the same result whenever its operands are the same.
    fn gives_one_value(&mut self, function: &Function, inst: Value, effects: &Effects<'_>) -> bool {
        if function.has_side_effects(inst) || function.is_convergent(inst) || function.opcode(inst) == Opcode::Alloca {
            return false;
        }
        if function.opcode(inst) != Opcode::Load {
            return !function.reads_memory(inst) || effects.writers().is_some_and(<[Value]>::is_empty);
        }
        let location = self.alias.location(function, inst);
        let mut is_harmless = |&writer: &Value| !self.alias.may_write(function, writer, &location);
        location.is_immutable || effects.writers().is_some_and(|writers| writers.iter().all(&mut is_harmless))
    }

    fn hoist(&mut self, function: &mut Function, shape: &Shape<'_>, invariants: &[Value]) -> bool {
        if invariants.is_empty() {
            return false;
        }
        let use_counts = *self.use_counts.get_or_insert_with(|| use_counts(function, self.context.arena));
        let (mut registers, mut left) = (0, 0);
        let mut chosen = BumpVec::with_capacity_in(invariants.len(), self.context.arena);
        for &inst in invariants.iter().rev() {
            let Mark { hoisted_uses, .. } = std::mem::take(&mut self.marks[inst.index()]);
            let size = if hoisted_uses < use_counts[inst.index()] { function.ty(inst).dwords().max(1) } else { 0 };
            if hoisted_uses == 0 {
                // Only a product is priced where it stands: any other fused pair would leave the loop together.
                let use_counts = if function.opcode(inst) == Opcode::FMul { use_counts } else { &[] };
                let cost = self.context.costs.cost(function, inst, use_counts, CostKind::SizeAndLatency);
                let fits =
                    registers + size <= REGISTER_BUDGET || cost >= DEAR_COST * size || function.reads_memory(inst);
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
