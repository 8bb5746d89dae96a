//! Removes writes that nothing can read, after sending reads of copies to the originals.
//!
//! A write is dead if its private object is never read, or if a later write covers it, or its function returns,
//! before anything may look. Blocks are walked backward, each starting with what holds at its only successor.
//!
//! Keeps the control-flow graph.

mod copies;

use comber_core::analysis::Cfg;
use comber_core::{BitSet, Block, Function, Opcode, Value};
use smallvec::SmallVec;

use super::alias::{Alias, Location, is_plain_access, names_memory, touches_memory};
use crate::Context;

/// How many later accesses are remembered.
const MAX_REMEMBERED: usize = 24;

/// What is known of the code after a point.
#[derive(Clone, Default)]
struct Future {
    /// Bytes that are written before they can be read.
    overwritten: SmallVec<[Location; 4]>,
    /// All that may read before the function returns, if it certainly returns and they are few.
    last_readers: Option<SmallVec<[Value; 8]>>,
}

pub fn run(function: &mut Function, context: &Context<'_>) -> bool {
    let cfg = Cfg::new(function, context.arena);
    let mut alias = Alias::new(function, context.globals, context.arena);
    let mut changed = copies::forward(function, cfg.order(), &mut alias, context);
    let read = read_objects(function, cfg.order(), &mut alias, context);
    let mut futures: Vec<Option<Box<Future>>> = vec![None; function.block_count()];
    for &block in cfg.order().iter().rev() {
        // A block that is later in the order has been walked, and one that is not ends a loop.
        let mut future = match *function.successors(block) {
            [only] => futures[only.index()].as_deref().cloned().unwrap_or_default(),
            [] => {
                Future { last_readers: Some(SmallVec::new()).filter(|_| returns(function, block)), ..Future::default() }
            }
            _ => Future::default(),
        };
        let mut cursor = function.terminator(block);
        while let Some(inst) = cursor {
            cursor = function.previous(inst);
            if touches_memory(function, inst) && future.step_back(function, inst, &mut alias, read.as_ref()) {
                function.remove(inst);
                changed = true;
            }
        }
        if cfg.predecessors(block).iter().any(|&from| function.successors(from).len() == 1) {
            futures[block.index()] = Some(Box::new(future));
        }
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
    /// Moves the point to before `inst`, or says that `inst` is dead.
    fn step_back(
        &mut self,
        function: &Function,
        inst: Value,
        alias: &mut Alias<'_>,
        read: Option<&BitSet<'_>>,
    ) -> bool {
        let opcode = function.opcode(inst);
        let is_plain = is_plain_access(function, inst);
        if is_plain && opcode != Opcode::Load {
            let written = alias.location(function, inst);
            let is_never_read =
                written.is_hidden() && read.is_some_and(|read| !read.contains(written.address.object.index()));
            if is_never_read || self.is_unread(function, &written, alias) {
                return true;
            }
            if self.overwritten.len() == MAX_REMEMBERED {
                self.overwritten.remove(0);
            }
            self.overwritten.push(written);
        }
        if !(is_plain && matches!(opcode, Opcode::Store | Opcode::MemSet)) {
            self.overwritten.retain(|later| !alias.may_read(function, inst, later));
            self.last_readers.take_if(|readers| readers.len() == MAX_REMEMBERED);
            self.last_readers.iter_mut().for_each(|readers| readers.push(inst));
        }
        false
    }

    fn is_unread(&self, function: &Function, written: &Location, alias: &mut Alias<'_>) -> bool {
        let last_readers = self.last_readers.as_ref().filter(|_| written.is_on_stack());
        self.overwritten.iter().any(|later| later.covers(written))
            || last_readers
                .is_some_and(|readers| !readers.iter().any(|&reader| alias.may_read(function, reader, written)))
    }
}
