//! Allocates vector registers in one walk over the graph that lanes follow.
//!
//! Each block starts from the register file of a predecessor. An operand that must be contiguous is put together
//! just before its instruction, moving other values aside if need be, though hints mostly put the parts there in
//! the first place. When the file is full, the value whose next use is furthest goes to memory; it is stored where
//! it was defined. Afterwards each edge gets the moves that make its two ends agree.

mod bank;
mod blocks;
mod calls;
mod edges;
mod file;
mod hints;
mod operands;
mod spill;

use comber_core::Result;

use super::convention::is_preserved_vgpr;
use super::frame::Frame;
use super::liveness::{Lifetimes, Liveness};
use super::mir::{Kind, Mir, Reg};
use super::register_set::{RegisterSet, VGPR_COUNT};
use crate::target::Features;
pub use bank::Bank;
use bank::{Insts, index_of};
use file::RegisterFile;
use hints::Hints;
use spill::Spills;
pub use spill::demote_excess_phis;

#[derive(Clone, Copy, Debug)]
pub struct VectorUsage {
    pub touched: RegisterSet,
    pub written: RegisterSet,
    pub spilled: u32,
    /// The accumulation registers that took spilled values.
    pub spill_registers: RegisterSet,
}

/// Which value each occupied register holds.
type Snapshot<'a> = &'a [(Reg, u8)];

struct Allocator<'a, 'f> {
    mir: &'f mut Mir<'a>,
    frame: &'f mut Frame,
    liveness: &'f Liveness<'a>,
    lifetimes: Lifetimes<'a>,
    hints: Hints<'a>,
    spills: Spills<'a>,
    bank: Bank,
    /// A run of several registers starts at a multiple of this.
    tuple_align: usize,
    file: RegisterFile<'a>,
    /// The registers that keep the occupancy aimed for. More are taken before anything is spilled.
    budget: RegisterSet,
    /// The budget grows into these before any others.
    preferred: RegisterSet,
    permitted: RegisterSet,
    preserved_by_calls: RegisterSet,
    /// Registers that are best left alone in this block.
    shunned: RegisterSet,
    written: RegisterSet,
    block: usize,
    /// Counts instructions over the whole function.
    clock: u32,
    /// For each register, the value that a load last left there, and when.
    loads: &'a mut [(Reg, u32)],
    entries: Vec<Snapshot<'a>>,
    exits: Vec<Snapshot<'a>>,
    /// A mark for each value, to test membership of the set at hand.
    marks: &'a mut [u32],
    mark: u32,
}

/// `permitted` is every register of the bank that may be used, and `preferred` those to take first.
pub fn allocate<'a>(
    mir: &mut Mir<'a>,
    liveness: &Liveness<'a>,
    lifetimes: Lifetimes<'a>,
    frame: &mut Frame,
    (bank, permitted, preferred): (Bank, RegisterSet, RegisterSet),
    max_waves: u32,
) -> Result<VectorUsage> {
    let needed = match preferred == permitted {
        true => lifetimes.peak(),
        false => preferred.iter().take(lifetimes.peak() as usize).last().map_or(0, |highest| highest as u32 + 1),
    };
    let budget = frame.target.vgprs_for_waves(frame.target.waves_for_vgprs(needed).min(max_waves));
    let mut allocator = Allocator {
        hints: Hints::new(mir),
        spills: Spills::default(),
        bank,
        tuple_align: if frame.target.has(Features::ALIGNED_TUPLES) { 2 } else { 1 },
        file: RegisterFile::new(mir.vector_count, mir.arena),
        budget: preferred & RegisterSet::below(budget as usize),
        preferred,
        permitted,
        preserved_by_calls: (0..if frame.has_calls && matches!(bank, Bank::Vector { .. }) { VGPR_COUNT } else { 0 })
            .filter(|&it| is_preserved_vgpr(it))
            .collect(),
        shunned: RegisterSet::EMPTY,
        written: RegisterSet::EMPTY,
        block: 0,
        clock: 0,
        loads: mir.arena.alloc_slice_fill_copy(VGPR_COUNT, (Reg::UNDEFINED, 0)),
        entries: Vec::with_capacity(mir.blocks.len()),
        exits: Vec::with_capacity(mir.blocks.len()),
        marks: mir.arena.alloc_slice_fill_copy(mir.vector_count, 0),
        mark: 0,
        mir,
        frame,
        liveness,
        lifetimes,
    };
    allocator.run()?;
    let Allocator { file, written, spills, .. } = allocator;
    Ok(VectorUsage { touched: file.touched, written, spilled: spills.count, spill_registers: spills.registers() })
}

impl Allocator<'_, '_> {
    fn run(&mut self) -> Result<()> {
        let bodies = &*self.mir.arena.alloc_slice_fill_with(self.mir.blocks.len(), |block| self.mir.take_insts(block));
        self.spills.bodies = bodies;
        for (block, &body) in bodies.iter().enumerate() {
            self.block = block;
            self.enter_block()?;
            for &id in body {
                if self.mir[id].kind == Kind::Entry || self.mir[id].is_transfer() {
                    self.allocate_fixed(id)?;
                } else {
                    self.allocate_operands(id)?;
                    self.mir.blocks[block].insts.push(id);
                }
                self.clock += 1;
            }
            self.exits.push(if body.is_empty() { self.entries[block] } else { self.file.snapshot(self.mir.arena) });
            self.clock += 1;
        }
        if self.spills.count > 0 {
            self.store_spilled_values();
        }
        self.resolve_edges();
        Ok(())
    }

    /// Starts a new set in `marks`.
    fn mark_all(&mut self, values: impl IntoIterator<Item = Reg>) {
        self.mark += 1;
        values.into_iter().for_each(|value| self.marks[value.index()] = self.mark);
    }

    fn is_marked(&self, value: Reg) -> bool {
        self.marks[value.index()] == self.mark
    }

    /// The members of a set at which a run of `length` members may start.
    #[inline]
    fn starts(&self, registers: RegisterSet, length: usize) -> RegisterSet {
        if length == 1 { registers } else { registers.runs(length).aligned(self.tuple_align) }
    }

    fn emit(&mut self, insts: Insts) {
        for machine in insts {
            let id = self.mir.create(machine, &[]);
            self.mir.blocks[self.block].insts.push(id);
        }
    }

    fn emit_move(&mut self, to: usize, from: usize) {
        self.note_write(to);
        self.emit(self.bank.copy(to, from));
    }

    fn note_write(&mut self, register: usize) {
        self.written.insert(register);
        self.file.touched.insert(register);
    }
}
