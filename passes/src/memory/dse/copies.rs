//! Sends reads of a private copy to the original, so that the copy can die.
//!
//! An object whose only write is a whole copy of constant memory is read from there, at any index. Otherwise,
//! within a block, a load or copy from known bytes of a copy uses its source while neither has been written.

use comber_core::analysis::{Cfg, Dominators};
use comber_core::{Access, Block, Flags, Function, Opcode, Value, scan};
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::Context;
use crate::memory::addresses::{neighbour, strip_offsets};
use crate::memory::alias::{Alias, Location, is_plain_access, names_memory};

const MAX_OPEN_COPIES: usize = 8;
const MAX_ADDRESS_STEPS: usize = 16;

#[derive(Clone, Copy)]
struct Copy {
    inst: Value,
    destination: Location,
    source: Location,
}

pub fn forward(function: &mut Function, cfg: &Cfg<'_>, alias: &mut Alias<'_>, context: &Context<'_>) -> bool {
    if !scan::contains(function, &[Opcode::MemCopy]) {
        return false;
    }
    let instructions = cfg.order().iter().flat_map(|&block| function.body(block));
    let instructions = instructions.filter(|&inst| function.opcode(inst) >= Opcode::Load);
    let instructions = bumpalo::collections::Vec::from_iter_in(instructions, context.arena);
    let constant_copies = find_constant_copies(function, &instructions, alias);
    let dominators = constant_copies.values().any(Option::is_some).then(|| Dominators::new(cfg, context.arena));
    let mut open = SmallVec::<[Copy; MAX_OPEN_COPIES]>::new();
    let mut changed = false;
    for &inst in &instructions {
        if let Some(index) = read_operand(function, inst) {
            changed |= dominators.as_ref().is_some_and(|it| read_constant(function, inst, index, &constant_copies, it))
                || read_source(function, inst, index, &open, alias);
        }
        let ends_block = function.opcode(inst).is_terminator();
        open.retain(|copy| {
            !ends_block && [copy.destination, copy.source].iter().all(|it| !alias.may_write(function, inst, it))
        });
        if open.len() < MAX_OPEN_COPIES {
            open.extend(private_copy(function, inst, alias));
        }
    }
    changed
}

/// Which operand a plain load or copy reads from.
fn read_operand(function: &Function, inst: Value) -> Option<usize> {
    match function.opcode(inst) {
        Opcode::Load => Some(0),
        Opcode::MemCopy | Opcode::MemMove => Some(1),
        _ => None,
    }
    .filter(|_| is_plain_access(function, inst))
}

fn private_copy(function: &Function, inst: Value, alias: &mut Alias<'_>) -> Option<Copy> {
    if function.opcode(inst) != Opcode::MemCopy || !is_plain_access(function, inst) {
        return None;
    }
    let (destination, source) = (alias.location(function, inst), alias.source(function, inst));
    destination.is_hidden().then_some(Copy { inst, destination, source })
}

/// For each private object that is written: a copy of constant memory, if all its writes are that same copy.
fn find_constant_copies(
    function: &Function,
    instructions: &[Value],
    alias: &mut Alias<'_>,
) -> HashMap<Value, Option<Value>> {
    let mut writes = HashMap::new();
    for &inst in instructions.iter().filter(|&&it| names_memory(function, it) && function.opcode(it) != Opcode::Load) {
        let written = alias.location(function, inst);
        if written.address.object == Value::NONE && written.may_be_private() {
            return HashMap::new();
        }
        if written.is_hidden() {
            let object = written.address.object;
            let is_whole = alias.addresses.is_fixed(written.address)
                && written.address.offset == 0
                && function.constant(function.operand(object, 0)) == Some(written.size);
            let is_everywhere =
                |copy: &Copy| function.block_of(strip_offsets(function, function.operand(copy.inst, 1))) == Block::NONE;
            let copy = private_copy(function, inst, alias)
                .filter(|copy| is_whole && copy.source.is_immutable && is_everywhere(copy));
            let copy = copy.map(|copy| copy.inst);
            let source = |copy: Option<Value>| copy.map(|copy| function.operand(copy, 1));
            let keep_if_same = |first: &mut Option<Value>| *first = first.filter(|_| source(*first) == source(copy));
            writes.entry(object).and_modify(keep_if_same).or_insert(copy);
        }
    }
    writes
}

/// The offsets that lead from a pointer's origin to it, last first, and that origin.
fn steps_to(function: &Function, mut pointer: Value) -> (SmallVec<[Value; 4]>, Value) {
    let mut steps = SmallVec::new();
    for _ in 0..MAX_ADDRESS_STEPS {
        match function.opcode(pointer) {
            Opcode::Gep => steps.push(pointer),
            Opcode::AddrSpaceCast => {}
            _ => break,
        }
        pointer = function.operand(pointer, 0);
    }
    (steps, pointer)
}

fn read_constant(
    function: &mut Function,
    reader: Value,
    index: usize,
    copies: &HashMap<Value, Option<Value>>,
    dominators: &Dominators<'_>,
) -> bool {
    let (mut steps, object) = steps_to(function, function.operand(reader, index));
    let Some(&Some(copy)) = copies.get(&object) else { return false };
    // On a path that skips the copy, its source may be no valid address.
    if !dominators.dominates(function.block_of(copy), function.block_of(reader)) {
        return false;
    }
    let source = function.operand(copy, 1);
    let (source_steps, origin) = steps_to(function, source);
    if function.ty(origin) != function.ty(source) {
        return false;
    }
    steps.extend(source_steps);
    // In a wider space, an offset that wrapped on its way would no longer come back.
    let index_type = function.ty(origin).address_space().index_type();
    let cannot_wrap = |&step: &Value| {
        function.flags(step).contains(Flags::NSW) || function.ty(function.operand(step, 1)) == index_type
    };
    if !steps.iter().all(cannot_wrap) {
        return false;
    }
    let mut builder = function.before(reader);
    let address = steps.iter().rev().fold(origin, |base, &step| {
        let (old, stride) = (builder.function.operand(step, 1), builder.function.imm(step));
        let index = match builder.function.signed_constant(old) {
            Some(constant) => builder.function.make_int(index_type, constant),
            None => builder.resize(old, index_type, true),
        };
        builder.gep(base, index, stride, Flags::empty())
    });
    let align = function.access(copy).align.min(function.imm(object));
    redirect(function, reader, index, address, align);
    true
}

fn read_source(function: &mut Function, reader: Value, index: usize, open: &[Copy], alias: &mut Alias<'_>) -> bool {
    if open.is_empty() {
        return false;
    }
    let read = if index == 0 { alias.location(function, reader) } else { alias.source(function, reader) };
    let Some(copy) = open.iter().find(|copy| copy.destination.covers(&read)) else { return false };
    let distance = copy.destination.distance_to(&read).unwrap_or(0);
    let source = function.operand(copy.inst, 1);
    let address = neighbour(&mut function.before(reader), source, distance);
    redirect(function, reader, index, address, function.access(copy.inst).at_offset(distance as u64).align);
    if function.opcode(reader) == Opcode::MemCopy && alias.location(function, reader).may_overlap(&copy.source) {
        function.rewrite(reader, Opcode::MemMove, &function.args::<3>(reader), function.imm(reader));
    }
    true
}

/// What the reader's metadata promised of the copy need not hold of the original.
fn redirect(function: &mut Function, reader: Value, index: usize, address: Value, align: u32) {
    function.set_operand(reader, index, address);
    function.set_imm(reader, Access::aligned(align.min(function.access(reader).align)).to_imm());
}
