//! Each generation's caches, as the bits and instructions that keep them coherent. The facts are those of the memory
//! model in LLVM's user guide for AMD GPUs.

use comber_core::Scope;

use crate::isa::{InstFlags, Op};
use crate::target::{Generation, Target};

/// How far apart two parties to an atomic operation may be: the columns of [`Caches`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Wave,
    ComputeUnit,
    /// The two compute units of an RDNA work-group processor.
    Processor,
    Agent,
    System,
}

impl Reach {
    const COUNT: usize = Self::System as usize + 1;

    pub fn of(scope: Scope, target: &Target) -> Self {
        match scope {
            Scope::SingleThread | Scope::Wavefront => Self::Wave,
            Scope::Workgroup if target.cu_mode => Self::ComputeUnit,
            Scope::Workgroup => Self::Processor,
            Scope::Agent => Self::Agent,
            Scope::System => Self::System,
        }
    }
}

/// Instructions that act on whole caches.
type Maintenance = &'static [(Op, InstFlags)];

pub struct Caches {
    pub atomic_load: [InstFlags; Reach::COUNT],
    pub atomic_store: [InstFlags; Reach::COUNT],
    /// For a read-modify-write, beside the bit that asks for the old value.
    pub atomic_update: [InstFlags; Reach::COUNT],
    /// This and the next are for a load, then a store.
    pub volatile: [InstFlags; 2],
    pub nontemporal: [InstFlags; 2],
    /// What each bit of the policy argument of a buffer or image intrinsic stands for.
    pub policy_bits: &'static [InstFlags],
    /// What a release does before it waits.
    pub write_back: [Maintenance; Reach::COUNT],
    /// What an acquire does after it waits.
    pub invalidate: [Maintenance; Reach::COUNT],
    /// The least reach at which one wave's vector accesses can be seen out of order by another.
    pub unordered_from: Reach,
    /// A volatile store may overtake earlier accesses unless they are waited for.
    pub waits_before_volatile_store: bool,
}

const NONE: InstFlags = InstFlags::empty();
const GLC: InstFlags = InstFlags::GLC;
const SLC: InstFlags = InstFlags::SLC;
const DLC: InstFlags = InstFlags::DLC;

/// A compute unit has one L1 cache, which takes accesses in order and writes through to a coherent L2.
const GCN5: Caches = Caches {
    atomic_load: [NONE, NONE, NONE, GLC, GLC],
    atomic_store: [NONE; Reach::COUNT],
    atomic_update: [NONE; Reach::COUNT],
    volatile: [GLC, NONE],
    nontemporal: [GLC.union(SLC); 2],
    policy_bits: &[GLC, SLC],
    write_back: [&[]; Reach::COUNT],
    invalidate: [&[], &[], &[], &[(Op::buffer_wbinvl1_vol, NONE)], &[(Op::buffer_wbinvl1_vol, NONE)]],
    unordered_from: Reach::Agent,
    waits_before_volatile_store: false,
};

/// L2 also holds the memory of other devices.
const CDNA2: Caches = Caches {
    write_back: [&[], &[], &[], &[], &[(Op::buffer_wbl2, NONE)]],
    invalidate: [
        &[],
        &[],
        &[],
        &[(Op::buffer_wbinvl1_vol, NONE)],
        &[(Op::buffer_invl2, NONE), (Op::buffer_wbinvl1_vol, NONE)],
    ],
    ..GCN5
};

/// An agent has several L2 caches, and two bits give each access its scope.
const CDNA3: Caches = {
    const GROUP: InstFlags = InstFlags::SC0;
    const AGENT: InstFlags = InstFlags::SC1;
    const SYSTEM: InstFlags = GROUP.union(AGENT);
    Caches {
        atomic_load: [NONE, GROUP, GROUP, AGENT, SYSTEM],
        atomic_store: [NONE, GROUP, GROUP, AGENT, SYSTEM],
        atomic_update: [NONE, NONE, NONE, NONE, InstFlags::SC1],
        volatile: [SYSTEM; 2],
        nontemporal: [InstFlags::NT; 2],
        policy_bits: &[InstFlags::SC0, InstFlags::NT, NONE, NONE, InstFlags::SC1],
        write_back: [&[], &[], &[], &[(Op::buffer_wbl2, AGENT)], &[(Op::buffer_wbl2, SYSTEM)]],
        invalidate: [&[], &[], &[], &[(Op::buffer_inv, AGENT)], &[(Op::buffer_inv, SYSTEM)]],
        ..GCN5
    }
};

/// Each compute unit has an L0 cache, which `glc` passes, and several share an L1, which `dlc` passes.
const RDNA1: Caches = {
    const BOTH: Maintenance = &[(Op::buffer_gl1_inv, NONE), (Op::buffer_gl0_inv, NONE)];
    Caches {
        atomic_load: [NONE, NONE, GLC, GLC.union(DLC), GLC.union(DLC)],
        volatile: [GLC.union(DLC), NONE],
        nontemporal: [SLC, GLC.union(SLC)],
        policy_bits: &[GLC, SLC, DLC],
        invalidate: [&[], &[], &[(Op::buffer_gl0_inv, NONE)], BOTH, BOTH],
        unordered_from: Reach::ComputeUnit,
        ..GCN5
    }
};

/// `glc` passes L1 too, and `dlc` keeps data out of the last-level cache.
const RDNA3: Caches = Caches {
    atomic_load: [NONE, NONE, GLC, GLC, GLC],
    volatile: [GLC.union(DLC), DLC],
    nontemporal: [SLC.union(DLC), GLC.union(SLC).union(DLC)],
    ..RDNA1
};

/// Every access names its scope.
const RDNA4: Caches = {
    const ENGINE: InstFlags = InstFlags::SCOPE_SE;
    const DEVICE: InstFlags = InstFlags::SCOPE_DEV;
    const SYSTEM: InstFlags = InstFlags::SCOPE_SYS;
    const SCOPES: [InstFlags; Reach::COUNT] = [NONE, NONE, ENGINE, DEVICE, SYSTEM];
    Caches {
        atomic_load: SCOPES,
        atomic_store: SCOPES,
        atomic_update: SCOPES,
        volatile: [SYSTEM; 2],
        nontemporal: [InstFlags::from_temporal_hint(1); 2],
        policy_bits: &[GLC, SLC, DLC, ENGINE, DEVICE],
        write_back: [&[], &[], &[], &[], &[(Op::global_wb, SYSTEM)]],
        invalidate: [&[], &[], &[(Op::global_inv, ENGINE)], &[(Op::global_inv, DEVICE)], &[(Op::global_inv, SYSTEM)]],
        unordered_from: Reach::ComputeUnit,
        waits_before_volatile_store: true,
    }
};

impl Caches {
    pub const fn of(generation: Generation) -> &'static Self {
        match generation {
            Generation::Gfx9 => &GCN5,
            Generation::Gfx90a => &CDNA2,
            Generation::Gfx942 => &CDNA3,
            Generation::Gfx10 | Generation::Gfx10_3 => &RDNA1,
            Generation::Gfx11 => &RDNA3,
            Generation::Gfx12 => &RDNA4,
        }
    }
}
