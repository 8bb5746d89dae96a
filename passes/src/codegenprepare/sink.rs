//! Moves a product or a comparison into the block of its only user, where selection can see the two together.
//!
//! A product goes where it becomes part of an FMA. A comparison goes where it feeds a branch or a select, so that
//! no lane mask is held in between, unless that would hold its operands in registers instead. Neither changes loop.

use comber_core::{Block, Opcode, Value, scan};
use smallvec::SmallVec;

use super::{NAME, Shaper};

const COMPARISONS: [Opcode; 2] = [Opcode::ICmp, Opcode::FCmp];

pub fn run(shaper: &mut Shaper<'_>) {
    let users = [Opcode::FAdd, Opcode::FSub, Opcode::Select, Opcode::CondBr];
    for user in scan::find(shaper.function, &users, shaper.context.arena).iter().map(Value::new) {
        if shaper.function.block_of(user) == Block::NONE {
            continue;
        }
        match shaper.function.opcode(user) {
            Opcode::FAdd | Opcode::FSub => sink_product(shaper, user),
            _ => sink_comparison(shaper, user),
        }
    }
}

fn sink_product(shaper: &mut Shaper<'_>, addition: Value) {
    let function = &*shaper.function;
    if !function
        .args::<2>(addition)
        .into_iter()
        .any(|term| wraps_from_elsewhere(shaper, term, &[Opcode::FMul], addition))
    {
        return;
    }
    let products = function.operands(addition).filter_map(|term| Some((term, shaper.fusable_product(term)?)));
    let is_here = |(_, product): (Value, Value)| function.block_of(product) == function.block_of(addition);
    if products.clone().any(is_here) {
        return;
    }
    let found = products
        .into_iter()
        .find(|&(_, product)| shaper.may_fuse(addition) && is_in_same_loop(shaper, product, addition));
    if let Some((term, product)) = found {
        shaper
            .context
            .remark(NAME, function.position(product), || "product moved to its addition: one FMA for two".into());
        bring_before(shaper, term, addition);
    }
}

fn sink_comparison(shaper: &mut Shaper<'_>, user: Value) {
    let function = &*shaper.function;
    let condition = function.operand(user, 0);
    if !wraps_from_elsewhere(shaper, condition, &COMPARISONS, user) {
        return;
    }
    let compare = shaper.unwrapped(condition);
    let is_held_anyway = |operand: Value| !function.opcode(operand).is_instruction() || !shaper.has_one_use(operand);
    if COMPARISONS.contains(&function.opcode(compare))
        && shaper.has_one_use(compare)
        && function.operands(compare).all(is_held_anyway)
        && is_in_same_loop(shaper, compare, user)
    {
        shaper
            .context
            .remark(NAME, function.position(compare), || "comparison moved to its user: one lane mask less".into());
        bring_before(shaper, condition, user);
    }
}

/// Whether `value` is or wraps an instruction with one of the opcodes, from another block than that of `user`.
#[inline]
fn wraps_from_elsewhere(shaper: &Shaper<'_>, value: Value, opcodes: &[Opcode], user: Value) -> bool {
    let (function, inner) = (&*shaper.function, shaper.innermost(value));
    opcodes.contains(&function.opcode(inner)) && function.block_of(inner) != function.block_of(user)
}

fn is_in_same_loop(shaper: &Shaper<'_>, first: Value, second: Value) -> bool {
    let loops = &shaper.graph().loops;
    loops.innermost(shaper.function.block_of(first)) == loops.innermost(shaper.function.block_of(second))
}

/// Moves `value` and all that it wraps.
fn bring_before(shaper: &mut Shaper<'_>, value: Value, mut user: Value) {
    for inst in shaper.unwrapping(value).collect::<SmallVec<[Value; 4]>>() {
        shaper.function.move_to(inst, shaper.function.place_before(user));
        user = inst;
    }
    shaper.has_changed = true;
}
