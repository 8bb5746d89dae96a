//! Undoes the canonical forms that hide a pattern from selection, which sees one block at a time.
//!
//! `fma.rs` moves an addition back above the phi that parts it from its products. `sink.rs` then brings a product
//! or a comparison into the block that uses it.
//!
//! Needs use counts. Keeps the control-flow graph.

mod fma;
mod sink;

use std::cell::OnceCell;

use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Cfg, Dominators, Loops, use_counts};
use comber_core::{Flags, Function, Opcode, Value, scan};

use crate::Context;

const NAME: &str = "codegenprepare";
const MAX_WRAPPERS: usize = 3;

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    if function.block_count() == 1 {
        return false;
    }
    let mut shaper = Shaper { function, context, uses: OnceCell::new(), graph: OnceCell::new(), has_changed: false };
    let mut additions = scan::find(shaper.function, &[Opcode::FAdd, Opcode::FSub], context.arena);
    additions.intersect(&scan::find_flags(shaper.function, Flags::CONTRACT, context.arena));
    for addition in additions.iter().map(Value::new) {
        fma::split_over_phi(&mut shaper, addition);
    }
    sink::run(&mut shaper);
    shaper.has_changed
}

struct Graph<'a> {
    cfg: Cfg<'a>,
    dominators: Dominators<'a>,
    loops: Loops<'a>,
}

struct Shaper<'a> {
    function: &'a mut Function,
    context: &'a Context<'a>,
    /// Counted at the first question, which comes before any edit.
    uses: OnceCell<BumpVec<'a, u32>>,
    graph: OnceCell<Graph<'a>>,
    has_changed: bool,
}

impl<'a> Shaper<'a> {
    /// Most functions have nothing to move, and never pay for this.
    fn graph(&self) -> &Graph<'a> {
        self.graph.get_or_init(|| {
            let cfg = Cfg::new(self.function, self.context.arena);
            let dominators = Dominators::new(&cfg, self.context.arena);
            Graph { cfg, dominators, loops: Loops::new(&cfg, &dominators, self.context.arena) }
        })
    }

    fn uses(&self) -> &[u32] {
        self.uses.get_or_init(|| {
            let mut uses = BumpVec::new_in(self.context.arena);
            uses.extend_from_slice_copy(use_counts(self.function, self.context.arena));
            uses
        })
    }

    /// The function, and the counts to keep in step with its edits.
    fn uses_mut(&mut self) -> (&Function, &mut BumpVec<'a, u32>) {
        (self.function, self.uses.get_mut().expect("only a value with one use is edited"))
    }

    fn has_one_use(&self, value: Value) -> bool {
        self.uses().get(value.index()) == Some(&1)
    }

    /// Counts the uses that a new instruction makes.
    fn count_uses(&mut self, inst: Value) {
        let (function, uses) = self.uses_mut();
        uses.resize(function.value_count(), 0);
        function.operands(inst).for_each(|operand| uses[operand.index()] += 1);
        self.has_changed = true;
    }

    /// Takes back the uses that an instruction makes, as it is about to go.
    fn discount_uses(&mut self, inst: Value) {
        let (function, uses) = self.uses_mut();
        function.operands(inst).for_each(|operand| uses[operand.index()] -= 1);
    }

    fn is_wrapper(&self, value: Value) -> bool {
        matches!(self.function.opcode(value), Opcode::FNeg | Opcode::Freeze)
    }

    /// What `value` would wrap if no wrapper had another use. This rules most values out with no uses counted.
    #[inline]
    fn innermost(&self, mut value: Value) -> Value {
        for _ in 0..MAX_WRAPPERS {
            if !self.is_wrapper(value) {
                break;
            }
            value = self.function.operand(value, 0);
        }
        value
    }

    /// Selection sees through a negation or a freeze that has one use.
    fn wrapped(&self, value: Value) -> Option<Value> {
        (self.is_wrapper(value) && self.has_one_use(value)).then(|| self.function.operand(value, 0))
    }

    /// `value`, then whatever it wraps.
    fn unwrapping(&self, value: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(value), |&value| self.wrapped(value)).take(MAX_WRAPPERS + 1)
    }

    fn unwrapped(&self, value: Value) -> Value {
        self.unwrapping(value).last().unwrap_or(value)
    }

    /// The product that would fuse with an addition of `value` in its own block.
    fn fusable_product(&self, value: Value) -> Option<Value> {
        Some(self.unwrapped(value))
            .filter(|&it| self.function.opcode(it) == Opcode::FMul && self.may_fuse(it) && self.has_one_use(it))
    }

    fn may_fuse(&self, inst: Value) -> bool {
        self.function.flags(inst).contains(Flags::CONTRACT) && self.context.costs.has_fast_fma(self.function.ty(inst))
    }
}
