//! Refuses a function that is too large or too deeply nested, before any pass spends time on it.

use bumpalo::Bump;

use crate::analysis::{Cfg, Dominators, Loops};
use crate::{Error, Function, Globals, Result};

const MAX_INSTRUCTIONS: usize = 2_000_000;
const MAX_BLOCKS: usize = 500_000;
const MAX_LOOP_DEPTH: usize = 256;

pub fn check_limits(function: &Function, globals: &Globals) -> Result<()> {
    let Some((amount, what, limit)) = excess(function) else { return Ok(()) };
    let global = &globals[function.id];
    Err(Error::new(global.position, format!("'{}' has {amount} {what}; the limit is {limit}", global.name)))
}

/// Each count is taken only if a cheaper one leaves it in doubt.
fn excess(function: &Function) -> Option<(usize, &'static str, usize)> {
    type Count = fn(&Function) -> usize;
    let measures: [(usize, Count, _, _); 3] = [
        (function.block_count(), Function::block_count, "blocks", MAX_BLOCKS),
        (function.value_count(), instruction_count, "instructions", MAX_INSTRUCTIONS),
        (function.block_count(), loop_depth, "loops inside one another", MAX_LOOP_DEPTH),
    ];
    let in_doubt = measures.into_iter().filter(|&(bound, _, _, limit)| bound > limit);
    in_doubt
        .map(|(_, measure, what, limit)| (measure(function), what, limit))
        .find(|&(amount, _, limit)| amount > limit)
}

fn instruction_count(function: &Function) -> usize {
    function.opcodes().iter().filter(|opcode| opcode.is_instruction()).count()
}

fn loop_depth(function: &Function) -> usize {
    let arena = Bump::new();
    let cfg = Cfg::new(function, &arena);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg, &arena), &arena);
    loops.ids().map(|id| loops[id].depth as usize).max().unwrap_or(0)
}
