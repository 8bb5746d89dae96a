//! Refuses a function that is too large or too deeply nested, before any pass spends time on it.

use bumpalo::Bump;
use comber_core::analysis::{Cfg, Dominators, Loops};
use comber_core::{Error, Function, Globals, Module, Position, Result};

const MAX_INSTRUCTIONS: usize = 2_000_000;
const MAX_BLOCKS: usize = 500_000;
const MAX_LOOP_DEPTH: usize = 256;

/// Every byte of an input must have a [`Position`].
pub fn check_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() >= Position::NONE.index() {
        return Err(Error::new(Position::NONE, "the input is larger than the limit of 4 GiB"));
    }
    Ok(())
}

pub fn check(module: &Module) -> Result<()> {
    module.functions.iter().try_for_each(|function| check_function(function, &module.globals))
}

pub fn check_function(function: &Function, globals: &Globals) -> Result<()> {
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
