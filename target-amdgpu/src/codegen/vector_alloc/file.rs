//! The vector register file as the walk stands: which value is where.

use bumpalo::Bump;

use super::Snapshot;
use crate::codegen::mir::Reg;
use crate::codegen::register_set::{RegisterSet, VGPR_COUNT};

const NOWHERE: u16 = u16::MAX;

pub struct RegisterFile<'a> {
    holders: [Reg; VGPR_COUNT],
    locations: &'a mut [u16],
    pub occupied: RegisterSet,
    /// Read or written by the instruction at hand, so nothing may be moved into them or out of them.
    pub locked: RegisterSet,
    /// Free, but wanted by a value that is yet to be defined.
    pub promised: RegisterSet,
    pub touched: RegisterSet,
}

impl<'a> RegisterFile<'a> {
    pub fn new(value_count: usize, arena: &'a Bump) -> Self {
        Self {
            holders: [Reg::UNDEFINED; VGPR_COUNT],
            locations: arena.alloc_slice_fill_copy(value_count, NOWHERE),
            occupied: RegisterSet::EMPTY,
            locked: RegisterSet::EMPTY,
            promised: RegisterSet::EMPTY,
            touched: RegisterSet::EMPTY,
        }
    }

    /// `None` for a value that is only in memory.
    #[inline]
    pub fn location(&self, value: Reg) -> Option<usize> {
        Some(self.locations[value.index()]).filter(|&it| it != NOWHERE).map(usize::from)
    }

    #[inline]
    pub fn holder(&self, register: usize) -> Option<Reg> {
        self.occupied.contains(register).then(|| self.holders[register])
    }

    #[inline]
    pub fn assign(&mut self, value: Reg, register: usize) {
        debug_assert!(!self.occupied.contains(register) && self.location(value).is_none());
        self.holders[register] = value;
        self.locations[value.index()] = register as u16;
        self.occupied.insert(register);
        self.touched.insert(register);
        self.promised.remove(register);
    }

    /// Frees the register of a value, if it has one.
    #[inline]
    pub fn release(&mut self, value: Reg) -> Option<usize> {
        let register = self.location(value)?;
        self.locations[value.index()] = NOWHERE;
        self.occupied.remove(register);
        Some(register)
    }

    pub fn snapshot(&self, arena: &'a Bump) -> Snapshot<'a> {
        let snapshot = arena.alloc_slice_fill_copy(self.occupied.len(), (Reg::UNDEFINED, 0));
        for (entry, register) in snapshot.iter_mut().zip(self.occupied.iter()) {
            *entry = (self.holders[register], register as u8);
        }
        snapshot
    }

    /// Goes back to a snapshot, whose registers have been touched already.
    pub fn restore(&mut self, snapshot: Snapshot<'_>) {
        for register in std::mem::take(&mut self.occupied).iter() {
            self.locations[self.holders[register].index()] = NOWHERE;
        }
        for &(value, register) in snapshot {
            self.holders[usize::from(register)] = value;
            self.locations[value.index()] = register.into();
            self.occupied.insert(register.into());
        }
    }
}
