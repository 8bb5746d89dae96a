//! Removes writes that nothing can read, after sending reads of copies to the originals.
//!
//! A write is dead if its private object is never read, or if a later write covers it, or its function returns,
//! before anything may look. Blocks are walked backward, each starting with what holds at its only successor.
//!
//! Keeps the control-flow graph.

mod copies;
mod lanes;

use comber_core::analysis::Cfg;
use comber_core::{BitSet, Block, Function, Opcode, Value};

use super::alias::{Alias, Location, is_plain_access, names_memory, touches_memory};
use crate::Context;

/// How many later accesses a write is compared with.
const MAX_EVENTS: usize = 32;

#[derive(Clone, Copy)]
enum Event {
    Write(Location),
    Load(Location),
    /// A plain load that no write has been compared with yet. Most stand before every write, and never are.
    UnplacedLoad(Value),
    MayRead(Value),
    Return,
}

/// What certainly runs after a point, the nearest last.
#[derive(Clone, Default)]
struct Future(Vec<Event>);

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let cfg = Cfg::new(function, context.arena);
    let mut alias = Alias::new(function, context.globals, context.arena);
    let mut changed = copies::forward(function, &cfg, &mut alias, context);
    let read = read_objects(function, cfg.order(), &mut alias, context);
    let mut futures = vec![Future::default(); function.block_count()];
    let (mut future, mut written_back) = (Future::default(), Vec::new());
    for &block in cfg.order().iter().rev() {
        future.0.clear();
        match *function.successors(block) {
            // The target of a back edge has not been walked, so its future is still empty.
            [only] => future.0.extend_from_slice(&futures[only.index()].0),
            _ => future.0.extend(returns(function, block).then_some(Event::Return)),
        }
        let mut cursor = function.terminator(block);
        while let Some(inst) = cursor {
            cursor = function.previous(inst);
            if touches_memory(function, inst) && future.step_back(function, inst, &mut alias, read.as_ref()) {
                function.remove(inst);
                changed = true;
            } else if lanes::is_candidate(function, inst) {
                written_back.push(inst);
            }
        }
        if cfg.predecessors(block).iter().any(|&from| function.successors(from).len() == 1) {
            futures[block.index()] = Future(future.nearest().to_vec());
        }
    }
    for store in written_back {
        changed |= lanes::narrow(function, store);
    }
    changed
}

fn returns(function: &Function, block: Block) -> bool {
    function.terminator(block).is_some_and(|it| function.opcode(it) == Opcode::Ret)
}

/// The objects that some access reads; `None` if one reads through a pointer of unknown origin into the stack.
fn read_objects<'a>(
    function: &Function,
    order: &[Block],
    alias: &mut Alias<'_>,
    context: &Context<'a>,
) -> Option<BitSet<'a>> {
    if !comber_core::scan::contains(function, &[Opcode::Alloca]) {
        return None;
    }
    let mut read = BitSet::new(function.value_count(), context.arena);
    for inst in order.iter().flat_map(|&block| function.body(block)).filter(|&inst| names_memory(function, inst)) {
        let location = match function.opcode(inst) {
            Opcode::Store | Opcode::MemSet => continue,
            Opcode::MemCopy | Opcode::MemMove => alias.source(function, inst),
            _ => alias.location(function, inst),
        };
        match location.address.object.get() {
            Some(object) => _ = read.insert(object.index()),
            None if location.may_be_private() => return None,
            None => {}
        }
    }
    Some(read)
}

impl Future {
    fn nearest(&self) -> &[Event] {
        &self.0[self.0.len().saturating_sub(MAX_EVENTS)..]
    }

    /// Moves the point to before `inst`, or says that `inst` is dead.
    fn step_back(
        &mut self,
        function: &Function,
        inst: Value,
        alias: &mut Alias<'_>,
        read: Option<&BitSet<'_>>,
    ) -> bool {
        if !is_plain_access(function, inst) {
            self.0.push(Event::MayRead(inst));
            return false;
        }
        if function.opcode(inst) == Opcode::Load {
            self.0.push(Event::UnplacedLoad(inst));
            return false;
        }
        let location = alias.location(function, inst);
        let is_never_read =
            location.is_hidden() && read.is_some_and(|read| !read.contains(location.address.object.index()));
        if is_never_read || self.is_unread(function, &location, alias) {
            return true;
        }
        self.0.push(Event::Write(location));
        self.0.extend(function.reads_memory(inst).then_some(Event::MayRead(inst)));
        false
    }

    fn is_unread(&mut self, function: &Function, written: &Location, alias: &mut Alias<'_>) -> bool {
        let verdict = self.0.iter_mut().rev().take(MAX_EVENTS).find_map(|event| match event {
            Event::Write(later) => later.covers(written).then_some(true),
            Event::Load(loaded) => loaded.may_overlap(written).then_some(false),
            Event::UnplacedLoad(load) => {
                let loaded = alias.location(function, *load);
                *event = Event::Load(loaded);
                loaded.may_overlap(written).then_some(false)
            }
            Event::MayRead(reader) => alias.may_read(function, *reader, written).then_some(false),
            Event::Return => Some(written.is_on_stack()),
        });
        verdict.unwrap_or(false)
    }
}
