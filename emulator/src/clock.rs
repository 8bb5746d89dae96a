//! Estimates how long one wave takes when it runs alone and in order.
//!
//! An instruction costs its issue rate, and a vector instruction first waits for its vector operands. Memory
//! latency enters through the waits. The figures are round ones, for comparing compilers.

use comber_target_amdgpu::isa::{Op, OpFlags};

use crate::bits::field;
use crate::program::{Footprint, Instruction, Unit};

/// From the end of a vector instruction's issue to when another can use its result.
const RESULT_LATENCY: u64 = 4;
/// On top of that, where the chip needs an `s_delay_alu` and none covers the operand.
const UNHINTED_PENALTY: u64 = 4;

pub(crate) struct Clock {
    now: u64,
    instructions: u64,
    needs_delay_hints: bool,
    ready: Vec<u64>,
    /// When the latest results are ready, newest first, in the order in which `s_delay_alu` numbers them from 1:
    /// four ordinary ones, then three transcendental ones.
    recent: [u64; 7],
    /// The two dependencies that `s_delay_alu` named, each with the count of the instruction that has it.
    hints: [(u64, usize); 2],
}

impl Clock {
    const FIRST_TRANSCENDENTAL: usize = 4;

    pub fn new(vector_rows: usize, needs_delay_hints: bool) -> Self {
        Self {
            now: 0,
            instructions: 0,
            needs_delay_hints,
            ready: vec![0; vector_rows],
            recent: [0; 7],
            hints: [(0, 0); 2],
        }
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    pub fn stall_until(&mut self, cycle: u64) {
        self.now = self.now.max(cycle);
    }

    #[inline]
    pub fn issue(&mut self, Instruction { inst, footprint, .. }: &Instruction) {
        let imm = inst.imm as u32;
        match inst.op {
            Op::s_clause => return,
            Op::s_delay_alu => return self.add_hints(imm),
            Op::s_nop => self.now += u64::from(field(imm, 0, 4)),
            _ => {}
        }
        self.instructions += 1;
        if footprint.unit == Unit::Vector {
            self.issue_vector(footprint);
        } else {
            self.now += footprint.issue_cycles;
        }
    }

    fn add_hints(&mut self, imm: u32) {
        let (first, skip, second) = (field(imm, 0, 4), field(imm, 4, 3), field(imm, 7, 4));
        let next = self.instructions + 1;
        self.hints = [(next, first as usize), (next + u64::from(skip), second as usize)];
    }

    #[inline]
    fn issue_vector(&mut self, footprint: &Footprint) {
        for (instruction, dependency) in self.hints {
            if instruction == self.instructions {
                self.stall_until(self.recent.get(dependency.wrapping_sub(1)).copied().unwrap_or(0));
            }
        }
        let operands = footprint.vector_reads.iter().map(|register| self.ready[register.index()]).max().unwrap_or(0);
        if operands > self.now {
            self.now = operands + if self.needs_delay_hints { UNHINTED_PENALTY } else { 0 };
        }
        self.now += footprint.issue_cycles;
        let ready = self.now + RESULT_LATENCY;
        for register in &footprint.vector_writes {
            self.ready[register.index()] = ready;
        }
        if self.needs_delay_hints {
            let (ordinary, transcendental) = self.recent.split_at_mut(Self::FIRST_TRANSCENDENTAL);
            let is_transcendental = footprint.flags.contains(OpFlags::TRANSCENDENTAL);
            let recent = if is_transcendental { transcendental } else { ordinary };
            recent.copy_within(..recent.len() - 1, 1);
            recent[0] = ready;
        }
    }
}
