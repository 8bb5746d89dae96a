//! The kinds of memory access, as the hardware's counters see them.

use crate::isa::{Format, MachineInst, Op, OpFlags, OperandType};
use crate::listing::Pending;

bitflags::bitflags! {
    /// Kinds of access that may be in flight.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct InFlight: u16 {
        const PLAIN_LOADS = 1 << 0;
        const SAMPLES = 1 << 1;
        const FLAT_LOADS = 1 << 2;
        const LOADS_TO_LDS = 1 << 3;
        const PLAIN_STORES = 1 << 4;
        const FLAT_STORES = 1 << 5;
        const LDS = 1 << 6;
        const FLAT_LDS = 1 << 7;
        const SCALAR = 1 << 8;

        const UNSAMPLED_LOADS = Self::PLAIN_LOADS.bits() | Self::FLAT_LOADS.bits() | Self::LOADS_TO_LDS.bits();
        const LOADS = Self::UNSAMPLED_LOADS.bits() | Self::SAMPLES.bits();
        const STORES = Self::PLAIN_STORES.bits() | Self::FLAT_STORES.bits();
        const ANY_LDS = Self::LDS.bits() | Self::FLAT_LDS.bits();
        /// With one of these in flight on a counter, any count but zero is meaningless.
        const OUT_OF_ORDER =
            Self::FLAT_LOADS.bits() | Self::FLAT_STORES.bits() | Self::FLAT_LDS.bits() | Self::SCALAR.bits();
    }
}

impl InFlight {
    #[inline]
    pub fn started_by(inst: &MachineInst) -> Self {
        const ACCESSES: OpFlags = OpFlags::LOAD.union(OpFlags::STORE).union(OpFlags::ATOMIC);
        let info = inst.op.info();
        match info.format {
            Format::Smem => Self::SCALAR,
            Format::Ds if inst.op != Op::ds_nop => Self::LDS,
            Format::Flat => Self::FLAT_LDS | if inst.returns_data() { Self::FLAT_LOADS } else { Self::FLAT_STORES },
            Format::Mimg if info.src[3] != OperandType::None || inst.op == Op::image_msaa_load => Self::SAMPLES,
            format if format.is_vector_memory() && inst.returns_data() => Self::PLAIN_LOADS,
            _ if info.flags.contains(OpFlags::TO_LDS) => Self::LOADS_TO_LDS,
            _ if info.flags.intersects(ACCESSES) => Self::PLAIN_STORES,
            _ if info.flags.contains(OpFlags::MESSAGE) => Self::SCALAR,
            _ => Self::empty(),
        }
    }

    /// The kinds that the memory model's request is about.
    pub fn meant_by(pending: Pending) -> Self {
        let meanings = [
            (Pending::VECTOR_LOADS, Self::LOADS),
            (Pending::VECTOR_STORES, Self::STORES),
            (Pending::LDS, Self::ANY_LDS | Self::LOADS_TO_LDS),
            (Pending::SCALAR_LOADS, Self::SCALAR),
        ];
        meanings.into_iter().filter(|row| pending.contains(row.0)).map(|row| row.1).collect()
    }
}
