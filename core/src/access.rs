//! How a memory instruction accesses memory, packed into its `imm`.

macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            /// Every variant in order, with its LLVM spelling.
            pub const ALL: &[(Self, &str)] = &[$((Self::$variant, $text),)*];

            pub const fn name(self) -> &'static str {
                Self::ALL[self as usize].1
            }
        }
    };
}

keywords!(Ordering {
    NotAtomic "",
    Unordered "unordered",
    Monotonic "monotonic",
    Acquire "acquire",
    Release "release",
    AcquireRelease "acq_rel",
    SequentiallyConsistent "seq_cst",
});

keywords!(
    /// Who must see an atomic operation, narrowest first.
    Scope {
        SingleThread "singlethread",
        Wavefront "wavefront",
        Workgroup "workgroup",
        Agent "agent",
        System "",
    }
);

keywords!(AtomicOp {
    Exchange "xchg",
    Add "add",
    Sub "sub",
    And "and",
    Nand "nand",
    Or "or",
    Xor "xor",
    Max "max",
    Min "min",
    UMax "umax",
    UMin "umin",
    FAdd "fadd",
    FSub "fsub",
    FMax "fmax",
    FMin "fmin",
    FMaximum "fmaximum",
    FMinimum "fminimum",
    IncrementWrap "uinc_wrap",
    DecrementWrap "udec_wrap",
    SubIfAbove "usub_cond",
    SubSaturating "usub_sat",
});

impl Ordering {
    pub const fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease | Self::SequentiallyConsistent)
    }

    pub const fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcquireRelease | Self::SequentiallyConsistent)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct AccessFlags: u16 {
        const VOLATILE = 1 << 0;
        const NONTEMPORAL = 1 << 1;
        /// `!invariant.load`.
        const INVARIANT = 1 << 2;
        /// `!amdgpu.noclobber`: nothing in this launch has written the bytes yet.
        const NO_CLOBBER = 1 << 3;
        /// A `-one-as` scope: only the address space that is accessed is ordered.
        const ONE_ADDRESS_SPACE = 1 << 4;
        /// `!amdgpu.no.fine.grained.memory`.
        const NO_FINE_GRAINED = 1 << 5;
        /// `!amdgpu.no.remote.memory`.
        const NO_REMOTE = 1 << 6;
        /// `!amdgpu.ignore.denormal.mode`.
        const IGNORE_DENORMAL_MODE = 1 << 7;
        /// `!noalias.addrspace` rules out private memory.
        const NOT_PRIVATE = 1 << 8;
        /// A fence that `!mmra` limits to LDS.
        const LOCAL_ONLY = 1 << 9;
        /// A fence that `!mmra` limits to global memory.
        const GLOBAL_ONLY = 1 << 10;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// In bytes; a power of two.
    pub align: u32,
    /// For a compare-exchange, the join of its two orderings.
    pub ordering: Ordering,
    pub scope: Scope,
    /// Meaningful on `AtomicRmw` alone.
    pub op: AtomicOp,
    pub flags: AccessFlags,
}

const ORDERING_SHIFT: u32 = 5;
const SCOPE_SHIFT: u32 = 8;
const OP_SHIFT: u32 = 11;
const FLAGS_SHIFT: u32 = 16;

impl Access {
    /// A plain access.
    pub const fn aligned(align: u32) -> Self {
        Self {
            align,
            ordering: Ordering::NotAtomic,
            scope: Scope::System,
            op: AtomicOp::Exchange,
            flags: AccessFlags::empty(),
        }
    }

    /// The same access, `offset` bytes further on.
    pub fn at_offset(self, offset: u64) -> Self {
        Self { align: 1 << self.align.trailing_zeros().min(offset.trailing_zeros()), ..self }
    }

    /// Neither atomic nor volatile, so it may be merged, split, moved or dropped.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.ordering == Ordering::NotAtomic && !self.flags.contains(AccessFlags::VOLATILE)
    }

    #[inline]
    pub const fn to_imm(self) -> u32 {
        self.align.trailing_zeros()
            | (self.ordering as u32) << ORDERING_SHIFT
            | (self.scope as u32) << SCOPE_SHIFT
            | (self.op as u32) << OP_SHIFT
            | (self.flags.bits() as u32) << FLAGS_SHIFT
    }

    #[inline]
    pub fn from_imm(imm: u32) -> Self {
        let field = |from: u32, to: u32| (imm >> from & ((1 << (to - from)) - 1)) as usize;
        Self {
            align: 1 << field(0, ORDERING_SHIFT),
            ordering: Ordering::ALL[field(ORDERING_SHIFT, SCOPE_SHIFT)].0,
            scope: Scope::ALL[field(SCOPE_SHIFT, OP_SHIFT)].0,
            op: AtomicOp::ALL[field(OP_SHIFT, FLAGS_SHIFT)].0,
            flags: AccessFlags::from_bits_retain((imm >> FLAGS_SHIFT) as u16),
        }
    }
}
