//! Keeps a memory cell that a loop updates in a register: one load before the loop, and a store on each exit.
//!
//! The loop must be sure to store to the cell, so that no path gains a store, and nothing else in it may see the
//! cell's bytes. An enclosing loop waits for the next run.

use comber_core::analysis::Cfg;
use comber_core::{Block, Flags, Function, Opcode, Place, Type, Value};

use super::effects::Effects;
use super::{Nest, Shape};
use crate::Context;
use crate::memory::alias::{Alias, is_plain_access};
use crate::surgery::{SsaBuilder, constant_offset};

const MAX_CELLS_PER_LOOP: usize = 16;

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    base: Value,
    offset: i64,
    ty: Type,
}

struct Promotion {
    cell: Cell,
    /// A store that is sure to run, so its alignment holds.
    model: Value,
    accesses: Vec<Value>,
}

impl Cell {
    fn of(function: &Function, inst: Value) -> Option<Self> {
        let moved = match function.opcode(inst) {
            Opcode::Load => inst,
            Opcode::Store => function.operand(inst, 1),
            _ => return None,
        };
        let (base, offset) = constant_offset(function, function.operand(inst, 0));
        is_plain_access(function, inst).then_some(Self { base, offset, ty: function.ty(moved) })
    }
}

pub fn run(
    function: &mut Function,
    nest: &Nest<'_>,
    effects: &[Effects<'_>],
    alias: &mut Alias<'_>,
    context: &Context<'_>,
) -> bool {
    let mut is_busy = vec![false; effects.len()];
    let mut plans = Vec::new();
    for shape in nest.shapes() {
        let index = shape.id.index();
        let promotions =
            if is_busy[index] { Vec::new() } else { choose(function, nest, &shape, &effects[index], alias) };
        if let Some(parent) = nest.loops[shape.id].parent {
            is_busy[parent.index()] |= is_busy[index] || !promotions.is_empty();
        }
        if !promotions.is_empty() {
            context.remark("licm", shape.position(function), || {
                format!("kept {} memory cells in registers", promotions.len())
            });
            plans.push((shape, promotions));
        }
    }
    if plans.is_empty() {
        return false;
    }
    let mut ssa = SsaBuilder::new(context.arena);
    for (shape, promotions) in &plans {
        let mut edges = effects[shape.id.index()].exits.clone();
        edges.sort_unstable();
        edges.dedup();
        let exits: Vec<Block> = edges.iter().map(|&(from, to)| function.split_predecessors(to, &[from])).collect();
        promotions.iter().for_each(|promotion| promote(function, &mut ssa, promotion, shape.preheader, &exits));
    }
    ssa.finish(function, &Cfg::new(function, context.arena), context.arena);
    true
}

fn choose(
    function: &Function,
    nest: &Nest<'_>,
    shape: &Shape<'_>,
    effects: &Effects<'_>,
    alias: &mut Alias<'_>,
) -> Vec<Promotion> {
    let mut promotions: Vec<Promotion> = Vec::new();
    for &model in effects.writers().unwrap_or_default() {
        let Some(cell) = Cell::of(function, model) else { continue };
        if promotions.len() == MAX_CELLS_PER_LOOP
            || !nest.is_invariant(function, shape, cell.base)
            || cell.ty.is_aggregate()
            || !effects.always_runs(nest, shape, function.block_of(model))
            || promotions.iter().any(|promotion| promotion.cell == cell)
        {
            continue;
        }
        let location = alias.location(function, model);
        let touching =
            effects.accesses.iter().copied().filter(|&inst| nest.loops.contains(shape.id, function.block_of(inst)));
        let is_of_cell = |&inst: &Value| Cell::of(function, inst) == Some(cell);
        let interferes = |inst: Value| {
            (alias.may_read(function, inst, &location) || alias.may_write(function, inst, &location))
                && !is_of_cell(&inst)
        };
        if !touching.clone().any(interferes) {
            promotions.push(Promotion { cell, model, accesses: touching.filter(is_of_cell).collect() });
        }
    }
    promotions
}

fn promote(
    function: &mut Function,
    ssa: &mut SsaBuilder<'_>,
    promotion: &Promotion,
    preheader: Block,
    exits: &[Block],
) {
    let (Cell { base, offset, ty }, access) = (promotion.cell, function.access(promotion.model));
    let variable = ssa.add_variable(ty);
    let mut builder = function.at(Place::End(preheader));
    let address = builder.offset(base, offset, Flags::empty());
    ssa.write(variable, preheader, builder.load(ty, address, access));
    for &inst in &promotion.accesses {
        let block = function.block_of(inst);
        if let Some([_, value]) = function.matches(inst, Opcode::Store) {
            ssa.write(variable, block, value);
            function.remove(inst);
        } else {
            let value = ssa.read(function, variable, block);
            function.replace(inst, value);
        }
    }
    for &exit in exits {
        let value = ssa.read(function, variable, exit);
        function.at(Place::End(exit)).store(address, value, access);
    }
}
