//! The known bits of values, worked out only for those that a pattern asks about.
//!
//! The answers are those of a walk that works out each value as it is selected. A phi is worked out at once, since
//! what it takes from back edges must still be unknown; any other value can wait, as its operands no longer change.

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use comber_core::analysis::{Bits, KnownBits};
use comber_core::{Function, Opcode, Type, Value};

pub struct LazyBits<'a, 'f> {
    function: &'f Function,
    table: RefCell<KnownBits<'a>>,
    /// The values that have been selected and not yet worked out.
    is_pending: &'a [Cell<bool>],
    stack: RefCell<Vec<Value>>,
}

impl<'a, 'f> LazyBits<'a, 'f> {
    pub fn new(function: &'f Function, arena: &'a Bump) -> Self {
        let is_pending = arena.alloc_slice_fill_copy(function.value_count(), false);
        Self {
            function,
            table: RefCell::new(KnownBits::of_leaves(function, arena)),
            is_pending: Cell::from_mut(is_pending).as_slice_of_cells(),
            stack: RefCell::default(),
        }
    }

    /// Takes in an instruction that is no phi.
    #[inline]
    pub fn add(&self, inst: Value) {
        self.is_pending[inst.index()].set(true);
    }

    pub fn add_phi(&self, phi: Value) {
        if !self.is_tracked(phi) {
            return;
        }
        for incoming in self.function.operands(phi) {
            self.settle(incoming);
            // A counter is judged by its step.
            if let Some([_, step]) = self.function.matches(incoming, Opcode::Add) {
                self.settle(step);
            }
        }
        self.table.borrow_mut().update(self.function, phi);
    }

    #[inline]
    pub fn get(&self, value: Value) -> Bits {
        self.settle(value);
        self.table.borrow().get(value)
    }

    /// Patterns ask only about integers and 32-bit addresses.
    #[inline]
    fn is_tracked(&self, value: Value) -> bool {
        let ty = self.function.ty(value);
        ty.is_int() && ty != Type::I1 || ty.is_pointer() && ty.bits() == 32
    }

    #[inline]
    fn needs_work(&self, value: Value) -> bool {
        self.is_pending[value.index()].get() && self.is_tracked(value)
    }

    /// Works out a value, after all the pending ones that it depends on.
    fn settle(&self, value: Value) {
        if !self.needs_work(value) {
            return;
        }
        let (mut table, mut stack) = (self.table.borrow_mut(), self.stack.borrow_mut());
        stack.push(value);
        while let Some(&top) = stack.last() {
            let depth = stack.len();
            if self.is_pending[top.index()].get() {
                for operand in self.function.operands(top) {
                    if self.needs_work(operand) {
                        stack.push(operand);
                    }
                }
                if stack.len() > depth {
                    continue;
                }
                table.update(self.function, top);
                self.is_pending[top.index()].set(false);
            }
            stack.pop();
        }
    }
}
