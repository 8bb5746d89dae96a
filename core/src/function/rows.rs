//! The columns of a function, which share one length and one capacity.
//!
//! With a length each, every column would cost its own bounds check on a read and its own test for room on a push.
//! Here one check covers all that is read of a row, and one test all that is written.

use std::fmt;

use super::Slots;
use super::layout::Link;
use crate::{Flags, Opcode, Position, Type};

/// Enough for most lists of parameters, which are pushed before any room is reserved.
const LEAST_CAPACITY: usize = 16;

macro_rules! columns {
    ($($cell:ident: $ty:ty => $column:ident $column_mut:ident,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) struct Row {
            $(pub $cell: $ty,)*
        }

        /// Each vector has room for `capacity` cells, of which the first `len` are written. Its own length lags.
        #[derive(Default)]
        pub(super) struct Rows {
            len: u32,
            capacity: u32,
            $($column: Vec<$ty>,)*
        }

        impl Rows {
            $(
                #[inline(always)]
                pub fn $column(&self) -> &[$ty] {
                    // SAFETY: the first `len` cells are written.
                    unsafe { std::slice::from_raw_parts(self.$column.as_ptr(), self.len()) }
                }

                #[inline(always)]
                pub fn $column_mut(&mut self) -> &mut [$ty] {
                    // SAFETY: the first `len` cells are written.
                    unsafe { std::slice::from_raw_parts_mut(self.$column.as_mut_ptr(), self.len()) }
                }
            )*

            #[inline(always)]
            pub fn get(&self, index: usize) -> Row {
                Row { $($cell: self.$column()[index],)* }
            }

            #[inline(always)]
            pub fn push(&mut self, row: Row) {
                self.reserve(1);
                let index = self.len();
                // SAFETY: after `reserve`, `index` is below the capacity.
                unsafe { $(self.$column.as_mut_ptr().add(index).write(row.$cell);)* }
                self.len += 1;
            }

            #[cold]
            fn grow(&mut self, additional: usize) {
                let len = self.len();
                let wanted = len.saturating_add(additional).max(2 * self.capacity as usize).max(LEAST_CAPACITY);
                let capacity = u32::try_from(wanted).unwrap_or(u32::MAX);
                assert!(capacity > self.len, "a function has too many rows");
                // SAFETY: the first `len` cells are written. Each vector must know of them to move them.
                unsafe { $(self.$column.set_len(len);)* }
                $(self.$column.reserve_exact(capacity as usize - len);)*
                self.capacity = capacity;
            }
        }

        impl Clone for Rows {
            fn clone(&self) -> Self {
                Self { len: self.len, capacity: self.len, $($column: self.$column().to_vec(),)* }
            }
        }
    };
}

columns! {
    opcode: Opcode => opcodes opcodes_mut,
    flags: Flags => flags flags_mut,
    ty: Type => types types_mut,
    slots: Slots => slots slots_mut,
    imm: u32 => imms imms_mut,
    link: Link => links links_mut,
    position: Position => positions positions_mut,
}

impl Rows {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub fn reserve(&mut self, additional: usize) {
        if additional > (self.capacity - self.len) as usize {
            self.grow(additional);
        }
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries((0..self.len()).map(|index| self.get(index))).finish()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Function, GlobalId, Opcode, Type, Value};

    #[test]
    fn rows_survive_growth_and_cloning() {
        let add_rows = |function: &mut Function| {
            for _ in 0..100 {
                let row = function.value_count() as u32;
                function.create(Opcode::Freeze, Type::int(row), &[Value(row - 1)], row);
            }
        };
        let mut original = Function::new(GlobalId(0), [Type::I32]);
        add_rows(&mut original);
        let mut copy = original.clone();
        add_rows(&mut copy);
        assert_eq!((original.value_count(), copy.value_count()), (101, 201));
        for value in copy.values().skip(1) {
            let cells = (copy.ty(value), copy.operand(value, 0), copy.imm(value));
            assert_eq!(cells, (Type::int(value.0), Value(value.0 - 1), value.0));
        }
    }
}
