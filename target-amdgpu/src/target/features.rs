//! The ways in which chips differ beyond their generation's encodings: behaviour, optional instructions, hazards.

bitflags::bitflags! {
    /// How a chip behaves, and the faults it has.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Features: u64 {
        /// The hardware sets up the scratch base, and private memory uses `scratch_*` instructions.
        const ARCHITECTED_SCRATCH = 1 << 0;
        /// The three work-item ids arrive in `v0`, ten bits each.
        const PACKED_WORK_ITEM_IDS = 1 << 1;
        /// Flat instructions ignore their offset when the address is global.
        const FLAT_OFFSET_BUG = 1 << 2;
        /// A scratch instruction may have neither a vector nor a scalar address.
        const SCRATCH_WITHOUT_ADDRESS = 1 << 3;
        /// The hardware changes waves over a vector result only when `s_delay_alu` tells it to.
        const DELAY_HINTS = 1 << 4;
        /// Runs waves of 32 lanes as well as 64, and pairs its compute units into work-group processors.
        const WAVE32 = 1 << 5;
        /// A range of vector or accumulation registers starts at an even one.
        const ALIGNED_TUPLES = 1 << 6;
        /// Has `a0` to `a255`, which matrix instructions accumulate in.
        const ACCUMULATION_REGISTERS = 1 << 7;
        /// Vector and accumulation registers share one file; memory and matrix instructions can use either kind.
        const UNIFIED_REGISTER_FILE = 1 << 8;
        /// `s_barrier_signal` and `s_barrier_wait` stand in for `s_barrier`.
        const SPLIT_BARRIERS = 1 << 9;
        /// Each kind of memory access has a counter and an `s_wait_*` of its own.
        const SPLIT_COUNTERS = 1 << 10;
        /// Vector stores count in a counter apart from loads.
        const STORE_COUNTER = 1 << 11;
        /// The work-group ids arrive in `ttmp9` (x) and the halves of `ttmp7` (y and z).
        const ARCHITECTED_WORK_GROUP_IDS = 1 << 12;
        /// In work-group processor mode, an LDS access wider than a dword must be aligned to its size.
        const MISALIGNED_LDS_BUG = 1 << 13;
        /// Memory accesses may be in flight at a barrier.
        const BACK_OFF_BARRIER = 1 << 14;
        /// Registers have error correction, under which a 16-bit load clears the other half; the target ID says so.
        const SRAMECC = 1 << 15;
        /// A memory access may be replayed after a page fault, and the target ID says whether code allows for that.
        const XNACK = 1 << 16;
        /// In wave32, the hardware fills a kernel's scalar inputs correctly only if there are at least 16.
        const SIXTEEN_INPUTS_BUG = 1 << 17;
        /// The result of `v_mad_u64_u32` and `v_mad_i64_i32` may not overlap a source.
        const WIDE_MULTIPLY_OVERLAP_BUG = 1 << 18;
        /// Stands for a family of chips. Needs code object version 6.
        const GENERIC = 1 << 19;
        /// The hardware can load kernel arguments into scalar registers.
        const KERNARG_PRELOAD = 1 << 20;
        /// A float atomic on global memory cannot return the old value.
        const FLOAT_ATOMICS_RETURN_NOTHING = 1 << 21;
        /// A float atomic add on global memory keeps denormals.
        const FLOAT_ATOMIC_DENORMALS = 1 << 22;
        /// Atomics at agent scope work on fine-grained memory of another device.
        const REMOTE_ATOMICS = 1 << 23;
        /// Doubles issue at half the rate of floats, or better.
        const FAST_DOUBLES = 1 << 24;
        /// The second source of a 64-bit DPP instruction may be a scalar register or a constant.
        const DPP_SCALAR_SOURCE = 1 << 25;
        /// The accumulator of a matrix instruction may not be a constant.
        const MATRIX_CONSTANT_BUG = 1 << 26;
        /// Kernels run with privilege, under which `s_trap` does nothing.
        const IGNORED_TRAP_BUG = 1 << 27;
        /// A sample that needs no filtering may overtake earlier ones.
        const FAST_POINT_SAMPLES = 1 << 40;
        /// `s_getpc_b64` leaves the top 16 bits clear, in place of extending the sign.
        const UNSIGNED_PC = 1 << 41;
        /// A wave that exports must run at a raised priority, and lower that for a moment after its exports.
        const EXPORT_PRIORITY = 1 << 42;
    }
}

bitflags::bitflags! {
    /// Groups of instructions that only some chips of a generation have. Ask `Op::exists_on` about any one.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Extensions: u16 {
        /// `v_mad_mix_*`
        const MAD_MIX = 1 << 0;
        /// `v_fma_mix_*`, `v_fmac_f32` and `v_xnor_b32`.
        const FUSED = 1 << 1;
        const DOT = 1 << 2;
        /// The dot products with a 32-bit encoding.
        const SHORT_DOT = 1 << 3;
        const MFMA = 1 << 4;
        const FLOAT_ATOMIC_ADD = 1 << 5;
        const FP8 = 1 << 6;
        const XF32 = 1 << 7;
        const CDNA4 = 1 << 8;
        const SCALAR_FLOATS = 1 << 9;
        /// What CDNA 4 and RDNA 4 both brought.
        const FOURTH_GENERATION = 1 << 10;
        const BF16_DOT = 1 << 11;
    }
}

bitflags::bitflags! {
    /// Sequences of instructions that a chip gets wrong. `finish` pads each; `docs/isa.md` has the rules.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Hazards: u32 {
        const VMEM_READ_THEN_SCALAR_WRITE = 1 << 0;
        const SMEM_READ_THEN_VECTOR_WRITE = 1 << 1;
        const EXEC_READ_THEN_VECTOR_WRITE = 1 << 2;
        const CMPX_THEN_PERMLANE = 1 << 3;
        const LDS_BRANCH_VMEM = 1 << 4;
        const SMEM_REPLAY = 1 << 5;
        const BRANCH_OFFSET_3F = 1 << 6;
        const FLOAT_ATOMIC_THEN_DENORM_MODE = 1 << 7;
        const TRANSCENDENTAL_THEN_USE = 1 << 8;
        const MATRIX_THEN_MATRIX = 1 << 9;
        const PARTIAL_FORWARDING = 1 << 10;
        const MASK_READ_THEN_WRITE = 1 << 11;
        /// The dependencies that GCN and CDNA leave to the program, each a number of instructions to let pass.
        const WAIT_STATES = 1 << 12;
        const VMEM_REPLAY = 1 << 13;
        const VECTOR_READ_THEN_SGPR_WRITE = 1 << 14;
        const STALE_VCCZ = 1 << 15;
        const SHIFT_BY_LAST_REGISTER = 1 << 16;
    }
}

impl Hazards {
    pub(super) const ONLY_IN_WAVE64: Self = Self::PARTIAL_FORWARDING.union(Self::MASK_READ_THEN_WRITE);
}
