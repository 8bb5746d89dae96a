//! Each generation's counters of accesses in flight, and the instructions that wait for them.

use super::in_flight::InFlight;
use crate::isa::{MachineInst, Op, Operand, WaitCounts, WaitPair};
use crate::target::{Features, Generation, Target};
use smallvec::{SmallVec, smallvec};

/// A count that waits for nothing.
pub(super) const NO_WAIT: u8 = WaitCounts::NO_WAIT.vm;

/// For each counter, how many accesses may stay in flight.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Wait<const N: usize> {
    pub counts: [u8; N],
    /// Here only a function's entry and inline assembly wait for exports; the rest is left to `hazards`.
    pub exports: u8,
}

impl<const N: usize> Wait<N> {
    pub const FOR_EVERYTHING: Self = Self { counts: [0; N], exports: 0 };

    pub fn new(counts: [u8; N]) -> Self {
        Self { counts, exports: WaitCounts::NO_WAIT.exp }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            counts: std::array::from_fn(|counter| self.counts[counter].min(other.counts[counter])),
            exports: self.exports.min(other.exports),
        }
    }
}

/// The `N` counters that registers can depend on. The first counts vector memory loads.
pub(super) trait Counters<const N: usize> {
    /// Vector memory loads of one kind write their registers in the order of issue.
    const WRITES_IN_ORDER: bool;

    fn counted_by(&self) -> [InFlight; N];

    /// By counter, the largest count that waits for anything.
    fn weakest(&self) -> [u8; N];

    fn spell(&self, wait: Wait<N>) -> SmallVec<[MachineInst; 5]>;

    /// What `inst` waits for, if it is a wait on these counters.
    fn read(&self, inst: &MachineInst) -> Option<Wait<N>>;

    /// The wait for all stores, if they have a counter of their own.
    fn wait_for_stores(&self) -> Option<MachineInst>;
}

/// `vmcnt` and `lgkmcnt`, which `s_waitcnt` waits for together.
pub(super) struct Combined {
    generation: Generation,
    has_store_counter: bool,
}

impl Combined {
    pub fn new(target: &Target) -> Self {
        Self { generation: target.generation(), has_store_counter: target.has(Features::STORE_COUNTER) }
    }
}

impl Counters<2> for Combined {
    const WRITES_IN_ORDER: bool = true;

    #[inline]
    fn counted_by(&self) -> [InFlight; 2] {
        let stores = if self.has_store_counter { InFlight::empty() } else { InFlight::STORES };
        [InFlight::LOADS | stores, InFlight::ANY_LDS | InFlight::SCALAR]
    }

    fn weakest(&self) -> [u8; 2] {
        let largest = WaitCounts::largest(self.generation);
        [largest.vm - 1, largest.lgkm - 1]
    }

    fn spell(&self, Wait { counts: [vm, lgkm], exports: exp }: Wait<2>) -> SmallVec<[MachineInst; 5]> {
        smallvec![with_count(Op::s_waitcnt, WaitCounts { vm, exp, lgkm }.to_imm(self.generation))]
    }

    fn read(&self, inst: &MachineInst) -> Option<Wait<2>> {
        let WaitCounts { vm, exp, lgkm } = WaitCounts::from_imm(inst.imm, self.generation);
        (inst.op == Op::s_waitcnt).then_some(Wait { counts: [vm, lgkm], exports: exp })
    }

    fn wait_for_stores(&self) -> Option<MachineInst> {
        self.has_store_counter.then(|| MachineInst::new(Op::s_waitcnt_vscnt, &[], &[Operand::NULL]))
    }
}

/// RDNA 4's counters, each with an instruction of its own.
pub(super) struct Split;

impl Split {
    const WAITS: [Op; 4] = [Op::s_wait_loadcnt, Op::s_wait_dscnt, Op::s_wait_samplecnt, Op::s_wait_kmcnt];
    const LARGEST: [u8; 4] = [63, 63, 63, 31];
}

impl Counters<4> for Split {
    const WRITES_IN_ORDER: bool = false;

    #[inline]
    fn counted_by(&self) -> [InFlight; 4] {
        [InFlight::UNSAMPLED_LOADS, InFlight::ANY_LDS, InFlight::SAMPLES, InFlight::SCALAR]
    }

    fn weakest(&self) -> [u8; 4] {
        Self::LARGEST.map(|largest| largest - 1)
    }

    fn spell(&self, Wait { mut counts, exports }: Wait<4>) -> SmallVec<[MachineInst; 5]> {
        let mut insts = SmallVec::new();
        let [memory, lds, ..] = counts;
        if memory != NO_WAIT && lds != NO_WAIT {
            insts.push(with_count(Op::s_wait_loadcnt_dscnt, WaitPair { memory, lds }.to_imm()));
            counts[..2].fill(NO_WAIT);
        }
        let singles = Self::WAITS.into_iter().zip(counts).filter(|&(_, count)| count != NO_WAIT);
        insts.extend(singles.map(|(op, count)| with_count(op, count.into())));
        if exports == 0 {
            // A caller from another compiler may trace rays as well.
            insts.extend([Op::s_wait_expcnt, Op::s_wait_bvhcnt].map(|op| with_count(op, 0)));
        }
        insts
    }

    fn read(&self, inst: &MachineInst) -> Option<Wait<4>> {
        let mut counts = [NO_WAIT; 4];
        if inst.op == Op::s_wait_loadcnt_dscnt {
            let WaitPair { memory, lds } = WaitPair::from_imm(inst.imm);
            counts[..2].copy_from_slice(&[memory, lds]);
        } else {
            let counter = Self::WAITS.iter().position(|&op| op == inst.op)?;
            counts[counter] = u8::try_from(inst.imm).ok().filter(|&count| count < Self::LARGEST[counter])?;
        }
        Some(Wait::new(counts))
    }

    fn wait_for_stores(&self) -> Option<MachineInst> {
        Some(with_count(Op::s_wait_storecnt, 0))
    }
}

fn with_count(op: Op, imm: i32) -> MachineInst {
    MachineInst::new(op, &[], &[]).with_imm(imm)
}
