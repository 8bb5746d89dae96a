//! The two kinds of register that lanes have, and how a dword gets from one place to another in each.

use smallvec::{SmallVec, smallvec};

use crate::codegen::frame::Frame;
use crate::codegen::register_set::{RegisterSet, VGPR_COUNT};
use crate::isa::{MachineInst, Op, Operand};

pub type Insts = SmallVec<[MachineInst; 2]>;

/// The registers that one run of the allocator gives out.
#[derive(Clone, Copy, Debug)]
pub enum Bank {
    /// The `spare` accumulation registers take spilled values before memory does.
    Vector { spare: RegisterSet },
    /// CDNA 1 can neither copy nor store these directly, so all goes through two vector registers from `staging` on.
    Accumulator { staging: u16 },
}

/// Where a spilled value is.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    Frame(u32),
    Accumulator(u16),
}

impl Bank {
    #[inline]
    pub fn operand(self, register: usize) -> Operand {
        match self {
            Self::Vector { .. } => Operand::vgpr(register as u16),
            Self::Accumulator { .. } => Operand::agpr(register as u16),
        }
    }

    pub fn copy(self, to: usize, from: usize) -> Insts {
        let (to, from) = (self.operand(to), self.operand(from));
        match self.staging() {
            None => smallvec![MachineInst::new(Op::v_mov_b32, &[to], &[from])],
            Some(staging) => smallvec![read_accumulator(staging, from), write_accumulator(to, staging)],
        }
    }

    pub fn swap(self, registers: [usize; 2]) -> Insts {
        let [first, second] = registers.map(|register| self.operand(register));
        match self.staging() {
            None => smallvec![MachineInst::new(Op::v_swap_b32, &[first], &[second])],
            Some(staging) => smallvec![
                read_accumulator(staging, first),
                read_accumulator(staging.offset(1), second),
                write_accumulator(second, staging),
                write_accumulator(first, staging.offset(1)),
            ],
        }
    }

    pub fn new_slot(&mut self, frame: &mut Frame) -> Slot {
        if let Self::Vector { spare } = self
            && let Some(register) = spare.first()
        {
            spare.remove(register);
            return Slot::Accumulator(register as u16);
        }
        Slot::Frame(frame.allocate(4, 4))
    }

    pub fn store(self, register: usize, slot: Slot, frame: &Frame) -> Insts {
        let register = self.operand(register);
        match (slot, self.staging()) {
            (Slot::Accumulator(slot), _) => smallvec![write_accumulator(Operand::agpr(slot), register)],
            (Slot::Frame(offset), None) => frame.store(register, offset),
            (Slot::Frame(offset), Some(staging)) => {
                std::iter::once(read_accumulator(staging, register)).chain(frame.store(staging, offset)).collect()
            }
        }
    }

    pub fn reload(self, register: usize, slot: Slot, frame: &Frame) -> Insts {
        let register = self.operand(register);
        match (slot, self.staging()) {
            (Slot::Accumulator(slot), _) => smallvec![read_accumulator(register, Operand::agpr(slot))],
            (Slot::Frame(offset), None) => frame.load(register, offset),
            (Slot::Frame(offset), Some(staging)) => {
                frame.load(staging, offset).into_iter().chain([write_accumulator(register, staging)]).collect()
            }
        }
    }

    fn staging(self) -> Option<Operand> {
        match self {
            Self::Vector { .. } => None,
            Self::Accumulator { staging } => Some(Operand::vgpr(staging)),
        }
    }
}

/// A register's number in its bank.
#[inline]
pub fn index_of(register: Operand) -> usize {
    usize::from(register.0 - Operand::FIRST_VGPR) % VGPR_COUNT
}

fn read_accumulator(to: Operand, from: Operand) -> MachineInst {
    MachineInst::new(Op::v_accvgpr_read_b32, &[to], &[from])
}

fn write_accumulator(to: Operand, from: Operand) -> MachineInst {
    MachineInst::new(Op::v_accvgpr_write_b32, &[to], &[from])
}
