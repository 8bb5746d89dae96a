//! RDNA 4's hazard: once the vector ALU has read a pair of scalar registers, the hardware may miss a later write to
//! either, and whoever reads that write must wait for it. A pair stays at risk for the wave's life, across calls.

use comber_target_amdgpu::isa::{DependencyCounters, Op, Operand};

use crate::program::{Instruction, Unit, scalar_set};

const VCC: u128 = scalar_set(Operand::VCC, 2);
const GENERAL: u128 = (1 << Operand::SGPR_COUNT) - 1;
const EVEN: u128 = u128::MAX / 3;

#[derive(Default)]
pub(super) struct ScalarPairs {
    at_risk: u128,
    written_by_scalar: u128,
    written_by_vector: u128,
}

impl ScalarPairs {
    /// Tells whether the instruction reads a write that may be missed, and moves the state on.
    pub fn trips(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        let (reads, writes) = (footprint.scalar_reads & (GENERAL | VCC), footprint.scalar_writes);
        let drains = |counter: DependencyCounters| inst.op == Op::s_waitcnt_depctr && inst.imm & counter.bits() == 0;
        let is_memory = matches!(footprint.unit, Unit::ScalarMemory | Unit::VectorMemory | Unit::Flat);
        if is_memory || drains(DependencyCounters::SCALAR_RESULTS) {
            self.written_by_scalar = 0;
        }
        let counters =
            [(GENERAL, DependencyCounters::VECTOR_SCALAR_RESULTS), (VCC, DependencyCounters::VECTOR_VCC_RESULTS)];
        for (group, counter) in counters {
            // The scalar unit waits by itself for the vector ALU's results.
            if is_memory || drains(counter) || footprint.unit != Unit::Vector && (reads | writes) & group != 0 {
                self.written_by_vector &= !group;
            }
        }
        let trips = reads & (self.written_by_scalar | self.written_by_vector) != 0;
        (self.written_by_scalar, self.written_by_vector) =
            (self.written_by_scalar & !writes, self.written_by_vector & !writes);
        if footprint.unit == Unit::Vector {
            self.at_risk |= ((reads | reads >> 1) & EVEN) * 0b11;
            self.written_by_vector |= writes & self.at_risk;
        } else if !is_memory && inst.op != Op::s_swappc_b64 {
            self.written_by_scalar |= writes & self.at_risk;
        }
        trips
    }
}
