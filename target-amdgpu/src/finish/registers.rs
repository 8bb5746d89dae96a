//! The registers that an instruction reads and writes, named or not.
//!
//! SCC, and the EXEC that every vector instruction reads, are left to the passes that care.

use crate::isa::{Encoding, MachineInst, Op, OpFlags, Operand};
use crate::target::WaveSize;
use std::ops::Range;

/// An array of this length can be indexed by any operand's `slot`.
pub(super) const SLOTS: usize = 769;
/// No operand has this number. It stands for the LDS, as what a load to LDS writes.
pub(super) const LDS_SLOT: usize = 254;
/// The slot of an absent operand, after those of all registers and constants.
const NO_SLOT: u16 = SLOTS as u16 - 1;

#[inline]
pub(super) fn slot(operand: Operand) -> usize {
    operand.0.min(NO_SLOT).into()
}

/// Consecutive registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    first: u16,
    end: u16,
}

impl Span {
    /// Empty if `first` is a constant, NULL or absent.
    #[inline(always)]
    pub fn new(first: Operand, dwords: u32) -> Self {
        let is_register = first.is_per_lane() || first.is_scalar_register() && first != Operand::NULL;
        if is_register { Self { first: first.0, end: (first.0 + dwords as u16).min(NO_SLOT) } } else { Self::default() }
    }

    #[inline(always)]
    pub fn of_source(inst: &MachineInst, index: usize, wave: WaveSize) -> Self {
        Self::new(inst.src[index], inst.src_dwords(index, wave))
    }

    #[inline(always)]
    pub fn of_result(inst: &MachineInst, wave: WaveSize) -> Self {
        Self::new(inst.dst[0], inst.dst_dwords(0, wave))
    }

    /// All that an access relative to M0 might reach.
    fn whole_file(register: Operand) -> Self {
        if register.is_vgpr() {
            Self::new(Operand::vgpr(0), 256)
        } else {
            Self::new(Operand::sgpr(0), Operand::SGPR_COUNT.into())
        }
    }

    #[inline]
    pub fn numbers(self) -> Range<usize> {
        self.first.into()..self.end.into()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.first == self.end
    }

    #[inline]
    pub fn is_vector(self) -> bool {
        self.first >= Operand::FIRST_VGPR
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.first < other.end && other.first < self.end
    }

    /// The least span that covers both.
    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { first: self.first.min(other.first), end: self.end.max(other.end) },
        }
    }

    #[inline]
    pub fn scalars(self) -> Scalars {
        if self.is_vector() { 0 } else { ((1 << (self.end - self.first)) - 1) << self.first }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct RegisterSet([u64; SLOTS / 64]);

impl RegisterSet {
    #[inline]
    pub fn insert(&mut self, register: usize) {
        self.0[register / 64] |= 1 << (register % 64);
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    /// In ascending order.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = u16> {
        let mut word = 0;
        std::iter::from_fn(move || {
            word += self.0[word..].iter().position(|&bits| bits != 0)?;
            let bit = self.0[word].trailing_zeros();
            self.0[word] &= self.0[word] - 1;
            Some((64 * word) as u16 + bit as u16)
        })
    }
}

/// A set of scalar registers, a bit each.
pub(super) type Scalars = u128;

const UNNAMED_ACCESSES: OpFlags = OpFlags::READS_DST
    .union(OpFlags::WRITES_SRC)
    .union(OpFlags::READS_VCC)
    .union(OpFlags::READS_M0)
    .union(OpFlags::READS_EXEC)
    .union(OpFlags::WRITES_EXEC);

/// For each instruction, a bit per wave size: it has a result, and reaches only the single registers that it names.
static IS_NARROW: [u8; Op::COUNT] = {
    let mut table = [0; Op::COUNT];
    let mut cell = 0;
    while cell < 2 * Op::COUNT {
        let (info, wave) = (Op::ALL[cell / 2].info(), [WaveSize::Wave32, WaveSize::Wave64][cell % 2]);
        let widest =
            info.dst[1].dwords(wave) | info.src[0].dwords(wave) | info.src[1].dwords(wave) | info.src[2].dwords(wave);
        let is_plain = !info.format.is_vector_memory() && !info.flags.intersects(UNNAMED_ACCESSES);
        table[cell / 2] |= ((is_plain && widest <= 1 && info.dst[0].dwords(wave) == 1) as u8) << wave as u8;
        cell += 1;
    }
    table
};

#[inline(always)]
fn is_narrow(inst: &MachineInst, wave: WaveSize) -> bool {
    IS_NARROW[inst.op as usize] >> wave as u8 & 1 != 0
}

/// Visits the slot of each register read, and perhaps slots that nothing writes.
///
/// Most instructions are narrow, and for those this takes no branch.
#[inline(always)]
pub(super) fn for_each_slot_read(inst: &MachineInst, wave: WaveSize, mut visit: impl FnMut(usize)) {
    if is_narrow(inst, wave) {
        inst.src[..3].iter().for_each(|&source| visit(slot(source)));
    } else {
        for_each_read(inst, wave, |span| span.numbers().for_each(&mut visit));
    }
}

/// Visits the slot of each register written, NULL perhaps included.
#[inline(always)]
pub(super) fn for_each_slot_written(inst: &MachineInst, wave: WaveSize, mut visit: impl FnMut(usize)) {
    if is_narrow(inst, wave) && inst.dst[1] == Operand::NONE {
        visit(slot(inst.dst[0]));
    } else {
        for_each_write(inst, wave, |span| span.numbers().for_each(&mut visit));
    }
}

/// Visits each register at least once. Some spans may be empty.
#[inline]
pub(super) fn for_each_read(inst: &MachineInst, wave: WaveSize, visit: impl FnMut(Span)) {
    for_each_read_where(inst, wave, |source| source != Operand::NONE, visit);
}

/// May leave out the sources that are not `wanted`.
#[inline(always)]
fn for_each_read_where(
    inst: &MachineInst,
    wave: WaveSize,
    wanted: impl Fn(Operand) -> bool,
    mut visit: impl FnMut(Span),
) {
    if inst.op.info().flags.intersects(UNNAMED_ACCESSES) || inst.encoding == Encoding::Nsa {
        return unusual_reads(inst, wave, &mut visit);
    }
    for index in 0..inst.src.len() {
        if wanted(inst.src[index]) {
            visit(Span::of_source(inst, index, wave));
        }
    }
}

#[cold]
fn unusual_reads(inst: &MachineInst, wave: WaveSize, visit: &mut dyn FnMut(Span)) {
    let is_scattered = inst.encoding == Encoding::Nsa;
    (usize::from(is_scattered)..inst.src.len()).for_each(|index| visit(Span::of_source(inst, index, wave)));
    if is_scattered {
        (0..inst.src_dwords(0, wave)).for_each(|index| visit(Span::new(inst.address_register(index), 1)));
    }
    let unnamed = [
        (OpFlags::READS_DST, Span::of_result(inst, wave)),
        (OpFlags::READS_VCC, Span::new(Operand::VCC, wave.mask_dwords())),
        (OpFlags::READS_EXEC, Span::new(Operand::EXEC, wave.mask_dwords())),
        (OpFlags::READS_M0, Span::new(Operand::M0, 1)),
    ];
    unnamed.into_iter().filter(|row| inst.op.info().flags.contains(row.0)).for_each(|row| visit(row.1));
    if matches!(inst.op, Op::v_movrels_b32 | Op::v_movrelsd_b32 | Op::s_movrels_b32 | Op::s_movrels_b64) {
        visit(Span::whole_file(inst.src[0]));
    }
}

/// Visits each register that `inst` may write. Some spans may be empty.
#[inline]
pub(super) fn for_each_write(inst: &MachineInst, wave: WaveSize, mut visit: impl FnMut(Span)) {
    visit(Span::of_result(inst, wave));
    if inst.dst[1] != Operand::NONE || inst.op.info().flags.intersects(UNNAMED_ACCESSES) {
        further_writes(inst, wave, &mut visit);
    }
}

#[inline(never)]
fn further_writes(inst: &MachineInst, wave: WaveSize, visit: &mut dyn FnMut(Span)) {
    let flags = inst.op.info().flags;
    visit(Span::new(inst.dst[1], inst.dst_dwords(1, wave)));
    if flags.contains(OpFlags::WRITES_SRC) {
        visit(Span::of_source(inst, 0, wave));
    }
    if flags.contains(OpFlags::WRITES_EXEC) {
        visit(Span::new(Operand::EXEC, wave.mask_dwords()));
    }
    if matches!(inst.op, Op::v_movreld_b32 | Op::v_movrelsd_b32 | Op::s_movreld_b32 | Op::s_movreld_b64) {
        visit(Span::whole_file(inst.dst[0]));
    }
}

#[inline]
pub(super) fn reads_any(inst: &MachineInst, wave: WaveSize, test: impl Fn(Span) -> bool) -> bool {
    let mut found = false;
    for_each_read(inst, wave, |span| found |= test(span));
    found
}

#[inline]
pub(super) fn scalars_read(inst: &MachineInst, wave: WaveSize) -> Scalars {
    let mut scalars = 0;
    for_each_read_where(inst, wave, Operand::is_scalar_register, |span| scalars |= span.scalars());
    scalars
}

#[inline]
pub(super) fn scalars_written(inst: &MachineInst, wave: WaveSize) -> Scalars {
    let mut scalars = 0;
    for_each_write(inst, wave, |span| scalars |= span.scalars());
    scalars
}

pub(super) const EXEC: Scalars = 0b11 << Operand::EXEC.0;
pub(super) const VCC: Scalars = 0b11 << Operand::VCC.0;

#[inline]
pub(super) fn writes_exec(inst: &MachineInst) -> bool {
    let is_exec = |register: Operand| matches!(register, Operand::EXEC | Operand::EXEC_HI);
    is_exec(inst.dst[0]) | is_exec(inst.dst[1]) | inst.op.info().flags.contains(OpFlags::WRITES_EXEC)
}
