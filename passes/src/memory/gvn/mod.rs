//! Global value numbering: reuses what a dominating instruction has computed, loaded, stored or branched on.
//!
//! One walk in dominator preorder. Tables are never unwound: an entry counts only while its block dominates the
//! current one, and once it does not, it never will again.
//!
//! Keeps the control-flow graph.

mod conditions;
mod expressions;
mod loads;

use comber_core::analysis::{Cfg, Dominators};
use comber_core::{Block, Flags, Function, Opcode, Value};

use crate::Context;
use conditions::Conditions;
use expressions::{Expressions, is_numbered};
use loads::Memory;

struct Numbering<'a> {
    expressions: Expressions<'a>,
    conditions: Conditions<'a>,
    memory: Memory<'a>,
    changed: bool,
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let cfg = Cfg::new(function, context.arena);
    let dominators = Dominators::new(&cfg, context.arena);
    let mut numbering = Numbering {
        expressions: Expressions::new(function, dominators, context.arena),
        conditions: Conditions::new(function, dominators, context.arena),
        memory: Memory::new(function, cfg, dominators, context),
        changed: false,
    };
    for &block in dominators.preorder() {
        if let [only] = *cfg.predecessors(block) {
            numbering.conditions.learn_from_edge(function, only, block);
        }
        numbering.memory.enter(block);
        for first in [function.first_phi(block), function.first_in_body(block)] {
            let mut cursor = first;
            while let Some(inst) = cursor {
                cursor = function.next(inst);
                numbering.visit(function, inst, block);
            }
        }
    }
    numbering.changed
}

impl Numbering<'_> {
    #[inline]
    fn visit(&mut self, function: &mut Function, inst: Value, block: Block) {
        if function.opcode(inst) != Opcode::Phi {
            self.changed |= self.conditions.substitute(function, inst, block);
        }
        if !is_numbered(function, inst) {
            self.changed |= self.memory.visit(function, inst, block);
        } else if let Some(answer) = self.opposite_of_known_compare(function, inst, block) {
            function.replace(inst, answer);
            self.changed = true;
        } else if let Some(leader) = self.expressions.find_or_insert(function, inst, block) {
            let kept = function.flags(leader) & function.flags(inst);
            let lost = function.flags(leader) - kept;
            if function.ty(leader).is_int() && lost.intersects(Flags::POISON) {
                self.memory.forget_addresses();
            }
            function.set_flags(leader, kept);
            replace_by_equal(function, inst, leader);
            self.changed = true;
        }
    }

    fn opposite_of_known_compare(&self, function: &mut Function, inst: Value, block: Block) -> Option<Value> {
        if !self.conditions.has_facts() {
            return None;
        }
        let opposite = self.expressions.find_opposite(function, inst, block)?;
        let answer = function.constant(self.conditions.value_in(opposite, block)?)?;
        Some(function.make_constant(function.ty(inst), answer ^ 1))
    }
}

/// A range that only `leader` promised would make poison of what `inst` gave.
fn replace_by_equal(function: &mut Function, inst: Value, leader: Value) {
    if function.opcode(leader) >= Opcode::Load && function.ranges.get(&leader) != function.ranges.get(&inst) {
        function.ranges.remove(&leader);
    }
    function.replace(inst, leader);
}
