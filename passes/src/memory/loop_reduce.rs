//! Gives an address that moves steadily round a loop a pointer of its own, where that saves enough.
//!
//! A running pointer costs an addition on each trip and holds its registers for the whole loop. So it replaces an
//! address only if that frees clearly more than one addition, and only if every trip accesses it, which also
//! proves that the flags on its arithmetic held on all the trips before.
//!
//! Keeps the control-flow graph.

use std::cell::OnceCell;

use comber_core::analysis::{Cfg, Dominators, LoopId, Loops, use_counts};
use comber_core::{BitSet, Block, Builder, CostKind, Flags, Function, Opcode, Place, Type, Value};
use smallvec::SmallVec;

use super::addresses::{Widening, strip_offsets};
use super::alias::names_memory;
use super::variance::varying_address_parts;
use crate::Context;

const MAX_POINTERS_PER_LOOP: usize = 6;
/// How many operations of one address are looked into.
const MAX_OPERATIONS: u32 = 16;
/// The least saving on each trip, in full-rate instructions.
const MIN_SAVING: u32 = 2;

/// What a value grows by on each trip: `scale`, times a value that the loop does not change if there is one.
#[derive(Clone, Copy, PartialEq)]
struct Step {
    scale: i64,
    factor: Option<(Value, Widening)>,
}

impl Step {
    const ZERO: Self = Self { scale: 0, factor: None };

    fn times(self, constant: i64) -> Self {
        Self { scale: self.scale.wrapping_mul(constant), ..self }
    }

    fn plus(self, other: Self) -> Option<Self> {
        match (self.scale, other.scale) {
            (0, _) => Some(other),
            (_, 0) => Some(self),
            _ => (self.factor == other.factor).then(|| Self { scale: self.scale.wrapping_add(other.scale), ..self }),
        }
    }

    /// This step times a value that the loop does not change.
    fn times_value(self, function: &Function, value: Value, widening: Widening) -> Option<Self> {
        match widening.constant(function, value) {
            Some(constant) => Some(self.times(constant)),
            None => self.factor.is_none().then_some(Self { factor: Some((value, widening)), ..self }),
        }
    }
}

struct Reducer<'a, 'c> {
    context: &'c Context<'a>,
    loops: Loops<'a>,
    id: LoopId,
    entry: Block,
    latch: Block,
    cfg: &'c Cfg<'a>,
    /// Counted when a saving is first priced, which is before any edit.
    uses: &'c OnceCell<&'a [u32]>,
    varying: &'c BitSet<'a>,
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let cfg = Cfg::new(function, context.arena);
    let closes_loop = |&block: &Block| function.successors(block).iter().any(|&to| cfg.rank(to) <= cfg.rank(block));
    if !cfg.order().iter().any(closes_loop) {
        return false;
    }
    let dominators = Dominators::new(&cfg, context.arena);
    let loops = Loops::new(&cfg, &dominators, context.arena);
    let (uses, varying) = (OnceCell::new(), varying_address_parts(function, &cfg, context));
    let mut changed = false;
    // An outer loop's pointers would stay live through its inner loops, for a small share of the work.
    let mut has_inner = BitSet::new(loops.ids().len(), context.arena);
    loops.ids().filter_map(|id| loops[id].parent).for_each(|parent| _ = has_inner.insert(parent.index()));
    for id in loops.ids().filter(|id| !has_inner.contains(id.index())) {
        let header = loops[id].header;
        let [entry, latch] = *cfg.predecessors(header) else { continue };
        if loops.contains(id, entry) || function.phis(header).any(|phi| function.operand_count(phi) != 2) {
            continue;
        }
        let reducer = Reducer { context, loops, id, entry, latch, cfg: &cfg, uses: &uses, varying: &varying };
        let always_run = loops.blocks(id).iter().filter(|&&block| dominators.dominates(block, latch));
        let accesses = always_run.flat_map(|&block| function.body(block));
        let accesses: Vec<_> =
            accesses.filter(|&it| names_memory(function, it) && function.opcode(it) < Opcode::MemCopy).collect();
        let reduced = accesses.into_iter().filter_map(|access| reducer.reduce(function, access));
        changed |= reduced.take(MAX_POINTERS_PER_LOOP).count() > 0;
    }
    changed
}

/// Use counts without the arithmetic that earlier passes left dead.
fn live_use_counts<'a>(function: &Function, cfg: &Cfg<'_>, context: &Context<'a>) -> &'a [u32] {
    let uses = use_counts(function, context.arena);
    for &block in cfg.order().iter().rev() {
        for inst in std::iter::successors(function.terminator(block), |&inst| function.previous(inst)) {
            if uses[inst.index()] == 0 && function.opcode(inst).is_pure() {
                function.operands(inst).for_each(|operand| uses[operand.index()] -= 1);
            }
        }
    }
    uses
}

impl Reducer<'_, '_> {
    fn changes(&self, function: &Function, value: Value) -> bool {
        self.loops.contains(self.id, function.block_of(value))
    }

    fn reduce(&self, function: &mut Function, access: Value) -> Option<()> {
        let mut address = strip_offsets(function, function.operand(access, 0));
        let [base, index] = function.matches(address, Opcode::Gep)?;
        // A lane's fixed offset from a scalar base is free; only the base need move.
        if !self.changes(function, index)
            && !self.varying.contains(base.index())
            && self.varying.contains(index.index())
        {
            address = base;
        }
        let ty = function.ty(address);
        if function.opcode(address) != Opcode::Gep || !self.changes(function, address) || ty.bits() > 64 {
            return None;
        }
        let step =
            self.step(function, address, Widening::None, &mut { MAX_OPERATIONS }).filter(|step| step.scale != 0)?;
        let saving = self.freed_cost(function, address).saturating_sub(self.cost(Opcode::Gep, ty));
        if saving < MIN_SAVING {
            return None;
        }
        self.context
            .remark("loop-reduce", function.position(access), || format!("running pointer saves {saving} a trip"));
        let mut builder = function.at(Place::End(self.entry));
        let start = self.first_value(&mut builder, address);
        let stride = step.emit(&mut builder, ty.address_space().index_type());
        let pointer = function.at(Place::Start(self.loops[self.id].header)).phi(ty, &[start], &[self.entry]);
        let next = function.at(Place::End(self.latch)).gep(pointer, stride, 1, Flags::empty());
        function.add_pair(pointer, next, self.latch);
        function.replace(address, pointer);
        Some(())
    }

    /// Recurses no deeper than the budget.
    fn step(&self, function: &Function, value: Value, widening: Widening, budget: &mut u32) -> Option<Step> {
        if !self.changes(function, value) {
            return Some(Step::ZERO);
        }
        *budget = budget.checked_sub(1)?;
        let opcode = function.opcode(value);
        if opcode == Opcode::Phi {
            return self.counter_step(function, value, widening);
        }
        let inner = if opcode == Opcode::Gep { Widening::None } else { widening.through(function, value)? };
        let steps: Option<SmallVec<[Step; 2]>> =
            function.operands(value).map(|it| self.step(function, it, inner, budget)).collect();
        let fixed = |index| Some(function.operand(value, index)).filter(|&it| !self.changes(function, it));
        match (opcode, &steps?[..]) {
            (_, &[only]) => Some(only),
            (Opcode::Gep, &[base, index]) => base.plus(index.times(function.imm(value).into())),
            (Opcode::Add | Opcode::Or, &[left, right]) => left.plus(right),
            (Opcode::Sub, &[left, right]) => left.plus(right.times(-1)),
            (Opcode::Shl, &[left, _]) => Some(left.times(inner.factor(function, value)?)),
            (_, &[left, right]) => match fixed(1) {
                Some(factor) => left.times_value(function, factor, inner),
                None => right.times_value(function, fixed(0)?, inner),
            },
            _ => None,
        }
    }

    fn counter_step(&self, function: &Function, phi: Value, widening: Widening) -> Option<Step> {
        let next =
            function.incoming(phi, self.latch).filter(|_| function.block_of(phi) == self.loops[self.id].header)?;
        let [left, right] = function.matches(next, Opcode::Add)?;
        let amount = if left == phi { right } else { Some(left).filter(|_| right == phi)? };
        let widening = widening.through(function, next).filter(|_| !self.changes(function, amount))?;
        Step { scale: 1, factor: None }.times_value(function, amount, widening)
    }

    fn cost(&self, opcode: Opcode, ty: Type) -> u32 {
        self.context.costs.operation_cost(opcode, ty, CostKind::Throughput)
    }

    /// The cost of `value` and of the operations in the loop that only it uses.
    fn freed_cost(&self, function: &Function, value: Value) -> u32 {
        let uses = *self.uses.get_or_init(|| live_use_counts(function, self.cfg, self.context));
        let is_freed = |&operand: &Value| {
            uses.get(operand.index()) == Some(&1)
                && self.changes(function, operand)
                && function.opcode(operand) != Opcode::Phi
        };
        let (opcode, ty) = (function.opcode(value), function.ty(value));
        let own = match function.matches(value, Opcode::Gep) {
            Some([_, index]) if function.constant(index).is_some() => 0,
            // Other addresses from the same index share its shift, and a 32-bit one fuses with the addition.
            Some([_, index]) if function.imm(value) != 1 && ty.bits() == 64 && is_freed(&index) => {
                self.cost(opcode, ty) + 1
            }
            Some(_) => self.cost(opcode, ty),
            None => self.context.costs.cost(function, value, uses, CostKind::Throughput),
        };
        own + function.operands(value).filter(is_freed).map(|operand| self.freed_cost(function, operand)).sum::<u32>()
    }

    /// Emits what `value`, which has a step, is on the first trip.
    fn first_value(&self, builder: &mut Builder<'_>, value: Value) -> Value {
        use Opcode::*;
        if !self.changes(builder.function, value) {
            return value;
        }
        let (opcode, ty) = (builder.function.opcode(value), builder.function.ty(value));
        if let Some(initial) = builder.function.incoming(value, self.entry) {
            return initial;
        }
        let operands: SmallVec<[Value; 2]> = builder.function.operands(value).collect();
        let operands: SmallVec<[Value; 2]> =
            operands.into_iter().map(|operand| self.first_value(builder, operand)).collect();
        let is_zero = |index: usize| operands.get(index).is_some_and(|&it| builder.function.constant(it) == Some(0));
        match opcode {
            Add | Or | Sub | Gep if is_zero(1) => operands[0],
            Add | Or if is_zero(0) => operands[1],
            Mul | Shl | ZExt | SExt if is_zero(0) || opcode == Mul && is_zero(1) => {
                builder.function.make_constant(ty, 0)
            }
            _ => {
                let copy = builder.emit(opcode, ty, &operands, builder.function.imm(value));
                builder.function.set_flags(copy, builder.function.flags(value));
                copy
            }
        }
    }
}

impl Step {
    fn emit(self, builder: &mut Builder<'_>, ty: Type) -> Value {
        let Some((factor, widening)) = self.factor else { return builder.function.make_int(ty, self.scale) };
        let wide = builder.resize(factor, ty, widening == Widening::Sign);
        match self.scale {
            1 => wide,
            2.. if self.scale.count_ones() == 1 && self.scale.ilog2() < ty.bits() => {
                builder.binary_with(Opcode::Shl, wide, self.scale.ilog2().into())
            }
            _ => builder.binary_with(Opcode::Mul, wide, self.scale),
        }
    }
}
