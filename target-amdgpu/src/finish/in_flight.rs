//! The kinds of memory access, as the hardware's counters `vmcnt` and `lgkmcnt` see them.

use crate::isa::{Format, MachineInst, OpFlags, OperandType};

bitflags::bitflags! {
    /// Kinds of access that may be in flight.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct InFlight: u8 {
        const PLAIN_LOADS = 1 << 0;
        const SAMPLES = 1 << 1;
        const FLAT_LOADS = 1 << 2;
        const LDS = 1 << 3;
        const FLAT_LDS = 1 << 4;
        const SCALAR = 1 << 5;
        const STORES = 1 << 6;
    }
}

impl InFlight {
    /// By counter.
    pub const COUNTED_BY: [Self; 2] = [
        Self::PLAIN_LOADS.union(Self::SAMPLES).union(Self::FLAT_LOADS),
        Self::LDS.union(Self::FLAT_LDS).union(Self::SCALAR),
    ];
    /// By counter: the kinds that, in flight, make any count but zero meaningless.
    pub const OUT_OF_ORDER: [Self; 2] = [Self::FLAT_LOADS, Self::FLAT_LDS.union(Self::SCALAR)];

    #[inline]
    pub fn started_by(inst: &MachineInst) -> Self {
        const ACCESSES: OpFlags = OpFlags::LOAD.union(OpFlags::STORE).union(OpFlags::ATOMIC);
        let info = inst.op.info();
        match info.format {
            Format::Smem => Self::SCALAR,
            Format::Ds => Self::LDS,
            Format::Flat => Self::FLAT_LDS | if inst.returns_data() { Self::FLAT_LOADS } else { Self::STORES },
            Format::Mimg if info.src[3] != OperandType::None => Self::SAMPLES,
            format if format.is_vector_memory() && inst.returns_data() => Self::PLAIN_LOADS,
            _ if info.flags.intersects(ACCESSES) => Self::STORES,
            _ if info.flags.contains(OpFlags::MESSAGE) => Self::SCALAR,
            _ => Self::empty(),
        }
    }
}
