//! Machine IR: machine instructions whose register operands are still virtual.
//!
//! Every virtual register is one dword. A wider operand is a run of them, which the allocators make contiguous, so
//! liveness, phis and spills never deal with parts of a register. Vector registers are in SSA form on the graph that
//! lanes follow. Scalar registers belong to the wave, which visits blocks in layout order, and may be written again.

use std::ops::Range;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use crate::isa::{Format, MachineInst, Op, OpFlags, Operand};
use crate::listing::SymbolReference;

/// A virtual register. Each bank is numbered from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(u32);

impl Reg {
    /// What a phi takes on an edge where its value does not matter.
    pub const UNDEFINED: Self = Self(u32::MAX);
    const SCALAR: u32 = 1 << 31;

    pub const fn vector(index: usize) -> Self {
        Self(index as u32)
    }

    pub const fn scalar(index: usize) -> Self {
        Self(index as u32 | Self::SCALAR)
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 & Self::SCALAR == 0
    }

    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & !Self::SCALAR) as usize
    }

    /// An index into one table for both banks, whose registers take turns in it.
    #[inline]
    pub const fn interleaved_index(self) -> usize {
        self.0.rotate_left(1) as usize
    }

    /// An index into a table for the vector registers, whose `last` entry takes all the others.
    #[inline]
    pub fn vector_index_or(self, last: usize) -> usize {
        (self.0 as usize).min(last)
    }

    /// The register that was created `count` after this one.
    pub const fn offset(self, count: usize) -> Self {
        Self(self.0 + count as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Machine,
    /// Defines registers without writing them.
    Undefined,
    /// Defines vector registers that arrive where `machine.dst` says.
    Entry,
    /// `s_swappc_b64`. Vector arguments are in `src[1]` and `src[2]`, and results in `dst[1]`, where `machine` says.
    Call,
    /// Leaves the function, with the vector results in `src[1]` where `machine` says.
    Return,
    /// The inline assembly `Mir::assembly[imm]`.
    Assembly,
}

/// What an instruction does to memory or to the wave, which limits how it may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// Reads memory of these kinds; of none, if nothing writes what it reads.
    Load(Memory),
    Store(Memory),
    /// Keeps its order with every load, store and barrier.
    Barrier,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Memory: u8 {
        const GLOBAL = 1 << 0;
        const LDS = 1 << 1;
        const PRIVATE = 1 << 2;
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Constraints: u8 {
        /// Passes something implicit, such as SCC, to the next instruction, so the two stay together.
        const GLUED = 1 << 0;
        /// `dst[0]` is the register of a source; see [`Inst::tied_slot`].
        const TIED = 1 << 1;
        /// The results share no register with the sources.
        const EARLY_CLOBBER = 1 << 2;
        /// Reads or writes a register that is written more than once, so it keeps its order among its like.
        const PINNED = 1 << 3;
    }
}

/// Operand slots: the two of `MachineInst::dst`, then the four of `MachineInst::src`.
pub const SLOTS: usize = 6;
pub const FIRST_SOURCE: usize = 2;
pub const TIED_SOURCE: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    /// Constants and fixed registers are here from the start; the allocators fill in the rest.
    pub machine: MachineInst,
    pub kind: Kind,
    pub effect: Effect,
    pub constraints: Constraints,
    first_reg: u32,
    /// Where each slot's run of virtual registers ends, counted from `first_reg`.
    ends: [u8; SLOTS],
}

impl Inst {
    /// The indices of a slot's virtual registers in [`Mir::regs`].
    #[inline]
    pub fn slot(&self, slot: usize) -> Range<usize> {
        self.slots(slot..slot + 1)
    }

    #[inline]
    fn slots(&self, slots: Range<usize>) -> Range<usize> {
        let start = if slots.start == 0 { 0 } else { self.ends[slots.start - 1] };
        self.first_reg as usize + start as usize..self.first_reg as usize + self.ends[slots.end - 1] as usize
    }

    /// The slots that hold any register, each with its indices in [`Mir::regs`].
    #[inline]
    pub fn filled_slots(&self) -> SlotRuns {
        self.slots_where(u8::MAX)
    }

    /// The slots that hold more than one register.
    #[inline]
    pub fn wide_slots(&self) -> SlotRuns {
        self.slots_where(!1)
    }

    /// The slots whose width has one of these bits. All the widths are found at once, as the bytes of one word.
    #[inline]
    fn slots_where(&self, width_bits: u8) -> SlotRuns {
        let word = |bytes: [u8; SLOTS]| u64::from_le_bytes(std::array::from_fn(|at| *bytes.get(at).unwrap_or(&0)));
        let ends = word(self.ends);
        SlotRuns { first_reg: self.first_reg, ends, left: ends.wrapping_sub(ends << 8) & word([width_bits; SLOTS]) }
    }

    /// The results, then the sources.
    #[inline]
    pub fn operands(&self) -> Range<usize> {
        self.slots(0..SLOTS)
    }

    #[inline]
    pub fn defs(&self) -> Range<usize> {
        self.slots(0..FIRST_SOURCE)
    }

    #[inline]
    pub fn uses(&self) -> Range<usize> {
        self.slots(FIRST_SOURCE..SLOTS)
    }

    #[inline]
    pub fn operand(&mut self, slot: usize) -> &mut Operand {
        if slot < FIRST_SOURCE { &mut self.machine.dst[slot] } else { &mut self.machine.src[slot - FIRST_SOURCE] }
    }

    /// The source that the result overwrites: a matrix product's sums, a buffer atomic's data, or else an old
    /// value that is in `src[3]` for the allocator alone.
    #[inline]
    pub fn tied_slot(&self) -> Option<usize> {
        self.constraints.contains(Constraints::TIED).then(|| match self.machine.op.info() {
            info if matches!(info.format, Format::Mubuf | Format::Mimg) => FIRST_SOURCE + 1,
            info if info.flags.contains(OpFlags::MATRIX) && self.slot(TIED_SOURCE).is_empty() => FIRST_SOURCE + 2,
            _ => TIED_SOURCE,
        })
    }

    pub fn is_pinned(&self) -> bool {
        self.constraints.contains(Constraints::PINNED)
    }

    pub fn is_glued(&self) -> bool {
        self.constraints.contains(Constraints::GLUED)
    }

    /// Whether it passes vector values in fixed registers.
    pub fn is_transfer(&self) -> bool {
        matches!(self.kind, Kind::Call | Kind::Return)
    }

    pub fn is_scalar_copy(&self) -> bool {
        self.machine.op == Op::s_mov_b32 && self.kind == Kind::Machine
    }
}

/// Some of an instruction's slots, in order.
#[derive(Clone, Copy)]
pub struct SlotRuns {
    first_reg: u32,
    /// A byte for each slot: where its run ends, and zero or else that it is yet to come.
    ends: u64,
    left: u64,
}

impl SlotRuns {
    #[inline]
    pub fn sources(self) -> Self {
        Self { left: self.left & u64::MAX << (8 * FIRST_SOURCE), ..self }
    }
}

impl Iterator for SlotRuns {
    type Item = (usize, Range<usize>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let shift = std::num::NonZero::new(self.left)?.trailing_zeros() & !7;
        self.left &= !(0xff << shift);
        let at = |ends: u64| self.first_reg as usize + usize::from((ends >> shift) as u8);
        Some((shift as usize / 8, at(self.ends << 8)..at(self.ends)))
    }
}

/// A lane mask: one scalar register in wave32, and two in wave64.
pub type Mask = [Reg; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// All lanes go one way, as the SCC of this instruction says. It is in no block until the branch is emitted.
    Scc(InstId),
    Lanes(Mask),
}

/// Where lanes go after a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The function's last block, or one that no edge leads to any more.
    None,
    Jump(u32),
    /// To the first target if the condition holds, else to the second.
    Branch(Condition, [u32; 2]),
}

impl Exit {
    pub fn targets(&self) -> &[u32] {
        match self {
            Self::None => &[],
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
        }
    }
}

/// A block, named by its position in the layout. No edge goes from a branch to a join until registers are allocated.
#[derive(Debug)]
pub struct Block<'a> {
    /// Vector registers defined on entry, from each predecessor's `phi_sources`.
    pub phis: BumpVec<'a, Reg>,
    pub insts: BumpVec<'a, InstId>,
    pub phi_sources: BumpVec<'a, Reg>,
    pub exit: Exit,
    /// See [`Layout`](super::layout::Layout).
    pub home: u32,
    /// The innermost loop around the block.
    pub in_loop: Option<u32>,
}

/// A loop is the blocks from `header` up to `end`. Its preheader is the block before.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub header: u32,
    pub end: u32,
    pub depth: u32,
    pub parent: Option<u32>,
}

/// A scalar register through which a phi gets its value. What it holds in the home of its block does not matter.
#[derive(Clone, Copy, Debug)]
pub struct Carrier {
    pub reg: Reg,
    /// The phi's block.
    pub block: u32,
    /// The wave goes straight from a predecessor to the block, so the register is free everywhere else.
    pub is_direct: bool,
}

pub struct Mir<'a> {
    pub arena: &'a Bump,
    pub blocks: Vec<Block<'a>>,
    pub loops: Vec<Loop>,
    pub insts: Vec<Inst>,
    /// The operands of all instructions.
    pub regs: Vec<Reg>,
    pub vector_count: usize,
    pub scalar_count: usize,
    pub carriers: Vec<Carrier>,
    pub references: Vec<SymbolReference>,
    pub assembly: Vec<super::assembly::Statement>,
    /// The scalar registers that every call keeps, and those that some call or its arguments overwrite.
    pub preserved_by_calls: u128,
    pub overwritten_by_calls: u128,
}

impl<'a> Mir<'a> {
    pub fn new(expected_insts: usize, arena: &'a Bump) -> Self {
        Self {
            arena,
            blocks: Vec::new(),
            loops: Vec::new(),
            insts: Vec::with_capacity(expected_insts),
            regs: Vec::with_capacity(4 * expected_insts),
            vector_count: 0,
            scalar_count: 0,
            carriers: Vec::new(),
            references: Vec::new(),
            assembly: Vec::new(),
            preserved_by_calls: super::convention::SGPRS_PRESERVED_BY_CALLS,
            overwritten_by_calls: 0,
        }
    }

    /// The first of `count` new vector registers.
    #[inline]
    pub fn new_vectors(&mut self, count: usize) -> Reg {
        self.vector_count += count;
        Reg::vector(self.vector_count - count)
    }

    /// The first of `count` new scalar registers.
    #[inline]
    pub fn new_scalars(&mut self, count: usize) -> Reg {
        self.scalar_count += count;
        Reg::scalar(self.scalar_count - count)
    }

    /// A new instruction, in no block yet, with these virtual registers in its first slots.
    #[inline]
    pub fn create(&mut self, machine: MachineInst, slots: &[&[Reg]]) -> InstId {
        let first_reg = self.regs.len();
        let ends = std::array::from_fn(|slot| {
            for &reg in slots.get(slot).copied().unwrap_or_default() {
                self.regs.push(reg);
            }
            (self.regs.len() - first_reg) as u8
        });
        self.add(machine, first_reg, ends)
    }

    /// As [`Self::create`], for slots that hold at most two registers: the first `widths` of each of `pairs`.
    #[inline(always)]
    pub fn create_narrow(&mut self, machine: MachineInst, pairs: &[[Reg; 2]; SLOTS], widths: &[u8; SLOTS]) -> InstId {
        let first_reg = self.regs.len();
        self.regs.extend_from_slice(pairs.as_flattened());
        // Each slot writes its whole pair over what the one before did not need, so nothing branches on a width.
        let (room, mut ends, mut end) = (&mut self.regs[first_reg..][..2 * SLOTS], [0; SLOTS], 0);
        for (slot, pair) in pairs.iter().enumerate() {
            room[end..end + 2].copy_from_slice(pair);
            end += usize::from(widths[slot]);
            ends[slot] = end as u8;
        }
        self.regs.truncate(first_reg + end);
        self.add(machine, first_reg, ends)
    }

    #[inline(always)]
    fn add(&mut self, machine: MachineInst, first_reg: usize, ends: [u8; SLOTS]) -> InstId {
        let (kind, effect, constraints) = (Kind::Machine, Effect::None, Constraints::empty());
        self.insts.push(Inst { machine, kind, effect, constraints, first_reg: first_reg as u32, ends });
        InstId(self.insts.len() as u32 - 1)
    }

    /// A scalar copy between virtual registers.
    pub fn create_copy(&mut self, to: Reg, from: Reg) -> InstId {
        self.create(MachineInst::new(Op::s_mov_b32, &[], &[]), &[&[to], &[], &[from]])
    }

    /// Empties a slot of its virtual registers.
    pub fn clear_slot(&mut self, id: InstId, slot: usize) {
        let (first, cleared) = (self[id].first_reg as usize, self[id].slot(slot));
        self.regs.copy_within(first..cleared.start, first + cleared.len());
        self[id].first_reg += cleared.len() as u32;
        self[id].ends[slot..].iter_mut().for_each(|end| *end -= cleared.len() as u8);
    }

    /// Appends what the next instruction of a block needs, without parting that from one that is glued to it.
    pub fn push_prerequisite(&mut self, block: usize, id: InstId) {
        let is_glued = self.blocks[block].insts.last().is_some_and(|&last| self[last].is_glued());
        self[id].constraints.set(Constraints::GLUED, is_glued);
        self.blocks[block].insts.push(id);
    }

    #[inline]
    pub fn defs(&self, id: InstId) -> &[Reg] {
        &self.regs[self[id].defs()]
    }

    #[inline]
    pub fn uses(&self, id: InstId) -> &[Reg] {
        &self.regs[self[id].uses()]
    }

    #[inline]
    pub fn slot(&self, id: InstId, slot: usize) -> &[Reg] {
        &self.regs[self[id].slot(slot)]
    }

    /// Takes a block's instructions out, so that a pass can stream them back in.
    pub fn take_insts(&mut self, block: usize) -> &'a [InstId] {
        let room = BumpVec::with_capacity_in(self.blocks[block].insts.len() + 4, self.arena);
        std::mem::replace(&mut self.blocks[block].insts, room).into_bump_slice()
    }

    /// The loops around a block, from the inside out.
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = u32> {
        std::iter::successors(self.blocks[block].in_loop, |&id| self.loops[id as usize].parent)
    }

    /// The loop that a block is the header of.
    pub fn loop_headed_by(&self, block: usize) -> Option<Loop> {
        self.blocks[block].in_loop.map(|id| self.loops[id as usize]).filter(|it| it.header as usize == block)
    }

    pub fn predecessors(&self) -> comber_core::analysis::Groups<'a, u32> {
        let mut edges = BumpVec::with_capacity_in(2 * self.blocks.len(), self.arena);
        for (position, block) in self.blocks.iter().enumerate() {
            edges.extend(block.exit.targets().iter().map(|&target| (target, position as u32)));
        }
        comber_core::analysis::Groups::new(self.blocks.len(), &edges, self.arena)
    }
}

impl std::ops::Index<InstId> for Mir<'_> {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id.0 as usize]
    }
}

impl std::ops::IndexMut<InstId> for Mir<'_> {
    #[inline]
    fn index_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.insts[id.0 as usize]
    }
}
