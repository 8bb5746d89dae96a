//! Simplifies instructions in one forward walk, with small rules keyed by opcode.
//!
//! An instruction is visited after its operands, so a rule sees them in their final form, with their known bits
//! and use counts. What a rule emits is simplified on the spot, and what it leaves unused is removed, so nothing
//! iterates to a fixed point. `rules.rs` is the index of the rules; each family has a file. A later run
//! on the same function looks only around what has changed since.
//!
//! Keeps the control-flow graph, but for branches on constants and the blocks that those cut off.

mod aggregate;
mod arithmetic;
mod bitwise;
mod bytes;
mod cast;
mod combiner;
mod compare;
mod conditions;
mod control;
mod demanded;
mod float;
mod freeze;
mod intrinsic;
mod launch;
mod memory;
mod over_phi;
mod phi;
mod revisit;
mod rules;
mod select;
mod shift;
mod vector;

pub use memory::constant_load;

use comber_core::{Block, Function, Value};

use crate::Context;
use combiner::{Combiner, Node};

const NAME: &str = "instcombine";

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let mut combiner = Combiner::new(function, context);
    let cfg = combiner.cfg;
    let mut reach = control::Reach::new(&mut combiner);
    for &block in cfg.order() {
        if reach.enter(&mut combiner, block) {
            walk(&mut combiner, block, Function::first_phi);
            walk(&mut combiner, block, Function::first_in_body);
            reach.leave(&combiner, block);
        }
    }
    // What flows around a loop is only known now.
    for &block in cfg.order() {
        if combiner.first_phi(block).is_some() && combiner.is_entered_from_below(block) {
            phi::drop_trivial_phis(&mut combiner, block);
        }
    }
    combiner.finish()
}

fn walk(combiner: &mut Combiner<'_>, block: Block, first: fn(&Function, Block) -> Option<Value>) {
    let mut cursor = first(combiner, block);
    while let Some(inst) = cursor {
        if combiner.opcode(inst).is_instruction() {
            combiner.visit(inst);
        }
        cursor = combiner.next(inst);
    }
}
