//! Spares a later run the instructions that the last one left as they still are.
//!
//! Rules are tried on an instruction that is new, has new operands, or waited for a value to lose its other users,
//! and on the users of those. The known bits of the rest are worked out only when one of them needs it. Until then
//! they are unknown, so a skip can cost a fold but is never wrong.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use comber_core::analysis::{Cfg, KnownBits};
use comber_core::{Function, Opcode, Value};

#[derive(Clone, Copy)]
enum Step {
    Open(Value),
    Update(Value),
}

pub struct Revisit<'a> {
    /// Whether the walk has passed a row without working out its bits.
    is_skipped: &'a mut [bool],
    stack: BumpVec<'a, Step>,
}

impl<'a> Revisit<'a> {
    /// `None` for a first run.
    pub fn new(function: &Function, arena: &'a Bump) -> Option<Self> {
        function.tracks_changes().then(|| Self {
            is_skipped: arena.alloc_slice_fill_copy(function.value_count(), false),
            stack: BumpVec::new_in(arena),
        })
    }

    /// Whether to pass over an instruction, whose operands must have been resolved.
    #[inline]
    pub fn skips(&mut self, function: &Function, inst: Value) -> bool {
        let is_as_before = |operand: Value| function.is_unchanged(operand) || function.opcode(operand).is_constant();
        let skips = function.is_unchanged(inst) && function.operands(inst).all(is_as_before);
        if skips {
            self.is_skipped[inst.index()] = true;
        }
        skips
    }

    /// Works out the bits of the skipped values that `inst` depends on, operands first.
    pub fn catch_up(&mut self, function: &Function, cfg: &Cfg<'_>, known: &mut KnownBits<'_>, inst: Value) {
        self.push_operands(function, cfg, inst);
        while let Some(step) = self.stack.pop() {
            match step {
                Step::Update(value) => known.update(function, value),
                Step::Open(value) if std::mem::take(&mut self.is_skipped[value.index()]) => {
                    self.stack.push(Step::Update(value));
                    // What is loaded has nothing to do with the bits of its address.
                    if !function.opcode(value).is_memory_access() {
                        self.push_operands(function, cfg, value);
                    }
                }
                Step::Open(_) => {}
            }
        }
    }

    /// Leaves out what comes round a loop, as the walk does. Few rules ask about floats.
    #[inline(always)]
    fn push_operands(&mut self, function: &Function, cfg: &Cfg<'_>, user: Value) {
        let rank = |value: Value| function.block_of(value).get().map(|block| cfg.rank(block));
        for operand in function.operands(user) {
            if self.is_skipped.get(operand.index()) == Some(&true)
                && !function.ty(operand).is_float()
                && (function.opcode(user) != Opcode::Phi || rank(operand) < rank(user))
            {
                self.stack.push(Step::Open(operand));
            }
        }
    }
}
