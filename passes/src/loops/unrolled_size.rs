//! Estimates what one iteration of a loop costs once it is fully unrolled, and what unrolling would unlock.
//!
//! Whatever depends only on counters with constant starts folds away in each copy. Invariants are shared.

use comber_core::{AddressSpace, CostKind, Function, Opcode, Type, Value};

use super::{Nest, Shape};
use crate::Context;
use crate::surgery::underlying_object;

/// A private array larger than this could not live in registers.
const MAX_FREED_ARRAY_BYTES: u64 = 960;

/// How a value changes between iterations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// A constant in each copy.
    Folds,
    Invariant,
    /// Made of the two above.
    Steps,
    Varies,
}

#[derive(Clone, Copy, Default)]
pub struct Estimate {
    /// The size of the body as it stands.
    pub rolled: u32,
    pub unrolled: u32,
    /// The part of `rolled` that steps and tests the counter, which partial unrolling saves too.
    pub control: u32,
    /// A counter indexes a private array, which constant indices would move to registers.
    pub frees_private_array: bool,
    /// A counter indexes LDS, whose neighbouring accesses would merge.
    pub indexes_lds: bool,
    /// Branches inside the loop whose conditions depend on counters and invariants alone.
    pub steered_branches: u32,
    pub has_loads: bool,
}

pub struct Estimator<'a> {
    pub function: &'a Function,
    pub nest: &'a Nest<'a>,
    pub context: &'a Context<'a>,
    pub use_counts: &'a [u32],
    /// Scratch space, indexed by value.
    pub changes: &'a mut [Change],
}

impl Estimator<'_> {
    pub fn estimate(&mut self, shape: &Shape<'_>) -> Estimate {
        let function = self.function;
        let starts_constant =
            |phi| function.incoming(phi, shape.preheader).is_some_and(|it| function.opcode(it) == Opcode::Const);
        for phi in function.phis(shape.header) {
            self.changes[phi.index()] = if starts_constant(phi) { Change::Folds } else { Change::Steps };
        }
        // The first walk shows which phis really are counters.
        self.classify(shape);
        let mut was_wrong = false;
        for phi in function.phis(shape.header) {
            let next = function.incoming(phi, shape.latch).map_or(Change::Varies, |next| self.change(shape, next));
            let guess = self.changes[phi.index()];
            self.changes[phi.index()] = guess.join(next);
            was_wrong |= guess.join(next) != guess;
        }
        if was_wrong {
            self.classify(shape);
        }
        let cost_of = |opcode| self.context.costs.operation_cost(opcode, Type::I32, CostKind::CodeSize);
        let control = [Opcode::Add, Opcode::ICmp, Opcode::CondBr].map(cost_of).iter().sum();
        let mut estimate = Estimate { control, ..Estimate::default() };
        for inst in shape.blocks.iter().flat_map(|&block| function.instructions(block)) {
            let cost = self.context.costs.cost(function, inst, self.use_counts, CostKind::CodeSize);
            estimate.rolled = estimate.rolled.saturating_add(cost);
            let is_inner_branch = function.opcode(inst) == Opcode::CondBr && function.block_of(inst) != shape.latch;
            estimate.steered_branches += u32::from(is_inner_branch && self.changes[inst.index()] == Change::Steps);
            estimate.has_loads |= function.opcode(inst) == Opcode::Load;
            if !self.vanishes(shape, inst, &mut estimate) {
                estimate.unrolled = estimate.unrolled.saturating_add(cost);
            }
        }
        estimate
    }

    fn change(&self, shape: &Shape<'_>, value: Value) -> Change {
        match self.function.opcode(value) {
            opcode if opcode.is_constant() => Change::Folds,
            _ if self.nest.is_invariant(self.function, shape, value) => Change::Invariant,
            _ => self.changes[value.index()],
        }
    }

    fn classify(&mut self, shape: &Shape<'_>) {
        let function = self.function;
        for &block in shape.blocks {
            function
                .phis(block)
                .filter(|_| block != shape.header)
                .for_each(|phi| self.changes[phi.index()] = Change::Varies);
            for inst in function.body(block) {
                self.changes[inst.index()] = match function.opcode(inst) {
                    opcode if opcode.is_pure() || opcode.is_terminator() => {
                        self.joined_operands(shape, inst).unwrap_or(Change::Folds)
                    }
                    Opcode::Load
                        if self.joined_operands(shape, inst) == Some(Change::Folds)
                            && self.reads_constant_table(inst) =>
                    {
                        Change::Folds
                    }
                    _ => Change::Varies,
                };
            }
        }
    }

    /// How the operands that are not constants change together, if there are any.
    #[inline(always)]
    fn joined_operands(&self, shape: &Shape<'_>, inst: Value) -> Option<Change> {
        let mut joined: Option<Change> = None;
        for operand in self.function.operands(inst).filter(|&operand| !self.function.opcode(operand).is_constant()) {
            match self.change(shape, operand) {
                Change::Varies => return Some(Change::Varies),
                change => joined = Some(joined.map_or(change, |joined| joined.join(change))),
            }
        }
        joined
    }

    fn reads_constant_table(&self, load: Value) -> bool {
        let object = underlying_object(self.function, self.function.operand(load, 0));
        self.function.global(object).and_then(|id| self.context.globals.variable(id)).is_some_and(|it| it.is_constant)
    }

    /// Whether an instruction leaves nothing in the copies. Notes the accesses that a counter indexes.
    fn vanishes(&self, shape: &Shape<'_>, inst: Value, estimate: &mut Estimate) -> bool {
        let function = self.function;
        let opcode = function.opcode(inst);
        let change = self.changes[inst.index()];
        match opcode {
            Opcode::Load | Opcode::Store | Opcode::MemCopy | Opcode::MemSet => {}
            Opcode::Gep if self.change(shape, function.operand(inst, 1)) == Change::Folds => return true,
            _ => return change == Change::Folds || change == Change::Invariant && !opcode.is_terminator(),
        }
        let mut is_freed = false;
        let addresses = function.operands(inst).take(if opcode == Opcode::MemCopy { 2 } else { 1 });
        for address in addresses.filter(|&it| {
            function.opcode(it).is_instruction() && matches!(self.change(shape, it), Change::Folds | Change::Steps)
        }) {
            let size = function
                .matches(underlying_object(function, address), Opcode::Alloca)
                .and_then(|[size]| function.constant(size));
            is_freed |= size.is_some_and(|size| size <= MAX_FREED_ARRAY_BYTES);
            estimate.indexes_lds |= function.ty(address).address_space() == AddressSpace::LOCAL;
        }
        estimate.frees_private_array |= is_freed;
        is_freed || change == Change::Folds
    }
}

impl Change {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Varies, _) | (_, Self::Varies) => Self::Varies,
            _ if self == other => self,
            _ => Self::Steps,
        }
    }
}
