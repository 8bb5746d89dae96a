//! Sequences of instructions that a chip gets wrong unless something stands between them.
//!
//! Each hazard is a small state machine over the instructions that a wave executes: one kind of instruction arms
//! it, some disarm it, and one trips it. Compilers judge a function at a time, so a call or return disarms all.

use comber_target_amdgpu::check::Trace;
use comber_target_amdgpu::isa::{MachineInst, Op, OpFlags, Operand, WaitCounts};
use comber_target_amdgpu::target::Target;

use super::scalar_pairs::ScalarPairs;
use crate::bits::field;
use crate::program::{Footprint, Instruction, Unit, VgprUse, scalar_set};
use crate::{Fault, FaultKind};

bitflags::bitflags! {
    /// The faults that a chip has.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Hazards: u16 {
        const VMEM_READ_THEN_SCALAR_WRITE = 1 << 0;
        const SMEM_READ_THEN_VECTOR_WRITE = 1 << 1;
        const EXEC_READ_THEN_VECTOR_WRITE = 1 << 2;
        const CMPX_THEN_PERMLANE = 1 << 3;
        const LDS_BRANCH_VMEM = 1 << 4;
        const FLOAT_ATOMIC_THEN_DENORM_MODE = 1 << 5;
        const TRANSCENDENTAL_THEN_USE = 1 << 6;
        const PARTIAL_FORWARDING = 1 << 7;
        const MASK_READ_THEN_SCALAR_WRITE = 1 << 8;
        const MATRIX_THEN_MATRIX = 1 << 9;
        const SCALAR_PAIR_REWRITTEN = 1 << 13;
        /// GCN's, whose rules are the static checker's.
        const WAIT_STATES = 1 << 14;
        // These take one instruction, and are checked with its operands or its addresses.
        const BRANCH_OFFSET_3F = 1 << 10;
        const WIDE_MULTIPLY_OVERLAP = 1 << 11;
        const MISALIGNED_LDS = 1 << 12;
        const SHIFT_BY_LAST_REGISTER = 1 << 15;
    }
}

const EXEC: u128 = scalar_set(Operand::EXEC, 2);

// The fields of `s_waitcnt_depctr`, as start and width.
const SCALAR_WRITES: (u32, u32) = (0, 1);
const MEMORY_SOURCES: (u32, u32) = (2, 3);
const VECTOR_WRITES: (u32, u32) = (12, 4);

/// Tells whether the instruction trips the hazard, and moves its state on.
type Watcher = fn(&mut HazardMonitor, &Instruction) -> bool;

const WATCHERS: [(Hazards, Watcher, &str); 11] = [
    (
        Hazards::SCALAR_PAIR_REWRITTEN,
        |monitor, instruction| monitor.scalar_pairs.trips(instruction),
        "it reads a scalar register that was rewritten after a vector instruction read it; that needs s_wait_alu",
    ),
    (
        Hazards::VMEM_READ_THEN_SCALAR_WRITE,
        HazardMonitor::vmem_read_then_scalar_write,
        "it overwrites a scalar register that a memory instruction may still read; that needs a wait for vm_vsrc",
    ),
    (
        Hazards::SMEM_READ_THEN_VECTOR_WRITE,
        HazardMonitor::smem_read_then_vector_write,
        "it overwrites a scalar register that a scalar load may still read; that needs a scalar instruction between",
    ),
    (
        Hazards::EXEC_READ_THEN_VECTOR_WRITE,
        HazardMonitor::exec_read_then_vector_write,
        "it writes exec while a scalar instruction may still read it; that needs a wait for sa_sdst",
    ),
    (
        Hazards::CMPX_THEN_PERMLANE,
        HazardMonitor::cmpx_then_permlane,
        "it follows a v_cmpx; that needs a vector instruction other than v_nop between",
    ),
    (
        Hazards::LDS_BRANCH_VMEM,
        HazardMonitor::lds_branch_vmem,
        "a branch stands between an LDS and a vector memory instruction; that needs s_waitcnt_vscnt null, 0",
    ),
    (
        Hazards::FLOAT_ATOMIC_THEN_DENORM_MODE,
        HazardMonitor::float_atomic_then_denorm_mode,
        "it follows a float atomic by fewer than three wait states",
    ),
    (
        Hazards::TRANSCENDENTAL_THEN_USE,
        HazardMonitor::transcendental_then_use,
        "it reads the result of a recent transcendental instruction; that needs a wait for va_vdst",
    ),
    (
        Hazards::PARTIAL_FORWARDING,
        HazardMonitor::partial_forwarding,
        "it reads two recent results with a write of exec between them; that needs a wait for va_vdst",
    ),
    (
        Hazards::MASK_READ_THEN_SCALAR_WRITE,
        HazardMonitor::mask_read_then_scalar_write,
        "it reads a register that was overwritten right after its use as a lane mask; that needs a wait for sa_sdst",
    ),
    (
        Hazards::MATRIX_THEN_MATRIX,
        HazardMonitor::matrix_then_matrix,
        "a factor is the result of the matrix instruction before it; that needs a v_nop between",
    ),
];

/// The latest vector instruction to write a register. Times count vector instructions.
#[derive(Clone, Copy, Default)]
struct VectorWrite {
    time: u64,
    halves: u8,
    /// How many transcendental instructions had run by then, if it was one itself.
    transcendental: Option<u64>,
    /// The time of the latest scalar write of `exec` before it.
    exec_time: u64,
}

#[derive(Default)]
struct Armed {
    read_by_vmem: u128,
    read_by_smem: u128,
    exec_was_read: bool,
    after_cmpx: bool,
    /// The latest LDS or vector memory instruction, and whether a branch has followed.
    latest_access: Option<(Unit, bool)>,
    float_atomic_wait_states: u32,
    read_as_mask: u128,
    overwritten_masks: u128,
    matrix_result: std::ops::Range<u16>,
}

pub(crate) struct HazardMonitor {
    hazards: Hazards,
    target: Target,
    armed: Armed,
    scalar_pairs: ScalarPairs,
    wait_states: Trace,
    /// Empty on chips with no hazard that needs it.
    writes: Vec<VectorWrite>,
    time: u64,
    transcendentals: u64,
    exec_time: u64,
    /// Every vector result up to this time is in its register.
    drained_time: u64,
}

impl HazardMonitor {
    pub fn new(hazards: Hazards, target: Target, vector_rows: usize) -> Self {
        let tracks_writes = hazards.intersects(Hazards::TRANSCENDENTAL_THEN_USE | Hazards::PARTIAL_FORWARDING);
        let writes = vec![VectorWrite::default(); if tracks_writes { vector_rows } else { 0 }];
        Self {
            hazards,
            target,
            armed: Armed::default(),
            scalar_pairs: ScalarPairs::default(),
            wait_states: Trace::default(),
            writes,
            time: 0,
            transcendentals: 0,
            exec_time: 0,
            drained_time: 0,
        }
    }

    #[inline]
    pub fn check(&mut self, instruction: &Instruction) -> Result<(), Fault> {
        if let Some(step) = &instruction.trace_step {
            return self
                .wait_states
                .follow(step, &self.target)
                .map_err(|problem| Fault::new(FaultKind::Hazard, problem));
        }
        for (hazard, trips, message) in WATCHERS {
            if self.hazards.contains(hazard) && trips(self, instruction) {
                return Err(Fault::new(FaultKind::Hazard, format!("hazard: {message}")));
            }
        }
        if !self.writes.is_empty() {
            self.record_writes(instruction);
        }
        if matches!(instruction.inst.op, Op::s_setpc_b64 | Op::s_swappc_b64) {
            self.armed = Armed::default();
            self.drained_time = self.time;
        }
        Ok(())
    }

    fn vmem_read_then_scalar_write(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        let read = &mut self.armed.read_by_vmem;
        if footprint.unit.is_per_lane_memory() {
            *read |= footprint.scalar_reads | EXEC;
        } else if footprint.unit == Unit::Vector
            || drains(inst, MEMORY_SOURCES)
            || inst.op == Op::s_waitcnt && inst.imm == 0
        {
            *read = 0;
        }
        *read & footprint.scalar_writes != 0
    }

    fn smem_read_then_vector_write(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        let disarms = match inst.op {
            Op::s_waitcnt => WaitCounts::from_imm(inst.imm, self.target.generation()).lgkm == 0,
            Op::s_waitcnt_lgkmcnt => inst.imm == 0,
            op => footprint.unit == Unit::Scalar && !is_wait(op),
        };
        if disarms {
            self.armed.read_by_smem = 0;
        } else if footprint.unit == Unit::ScalarMemory {
            self.armed.read_by_smem |= footprint.scalar_reads;
        }
        footprint.unit == Unit::Vector && self.armed.read_by_smem & footprint.scalar_writes != 0
    }

    fn exec_read_then_vector_write(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        let is_vector = footprint.unit == Unit::Vector;
        let trips = self.armed.exec_was_read && is_vector && writes_exec(footprint);
        if is_vector && footprint.has_scalar_dst || drains(inst, SCALAR_WRITES) {
            self.armed.exec_was_read = false;
        } else if !is_vector && footprint.scalar_reads & EXEC != 0 {
            self.armed.exec_was_read = true;
        }
        trips
    }

    fn cmpx_then_permlane(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        let trips = self.armed.after_cmpx && inst.op.name().starts_with("v_permlane");
        if footprint.unit == Unit::Vector && inst.op != Op::v_nop {
            self.armed.after_cmpx = footprint.flags.contains(OpFlags::WRITES_EXEC);
        }
        trips
    }

    fn lds_branch_vmem(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        let latest = &mut self.armed.latest_access;
        match footprint.unit {
            unit @ (Unit::Lds | Unit::VectorMemory) => {
                return latest.replace((unit, false)).is_some_and(|(earlier, branched)| branched && earlier != unit);
            }
            Unit::Flat => *latest = None,
            _ if inst.op == Op::s_waitcnt_vscnt && inst.imm == 0 => *latest = None,
            _ if footprint.flags.contains(OpFlags::BRANCH) => *latest = latest.map(|(unit, _)| (unit, true)),
            _ => {}
        }
        false
    }

    fn float_atomic_then_denorm_mode(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        const WAIT_STATES: u32 = 3;
        let left = self.armed.float_atomic_wait_states;
        self.armed.float_atomic_wait_states = match inst.op {
            _ if footprint.flags.contains(OpFlags::FLOAT_ATOMIC) => WAIT_STATES,
            op if footprint.unit == Unit::Vector || is_wait(op) => 0,
            Op::s_nop => left.saturating_sub(field(inst.imm as u32, 0, 4) + 1),
            _ => left.saturating_sub(1),
        };
        left > 0 && inst.op == Op::s_denorm_mode
    }

    fn transcendental_then_use(&mut self, Instruction { footprint, .. }: &Instruction) -> bool {
        const MOST_BETWEEN: u64 = 5;
        const MOST_TRANSCENDENTALS_BETWEEN: u64 = 1;
        self.undrained_sources(footprint).any(|write| {
            self.time - write.time <= MOST_BETWEEN
                && write
                    .transcendental
                    .is_some_and(|count| self.transcendentals - count <= MOST_TRANSCENDENTALS_BETWEEN)
        })
    }

    /// One source is written, then `exec`, then another source, and all of that shortly before the reader.
    fn partial_forwarding(&mut self, Instruction { footprint, .. }: &Instruction) -> bool {
        const MOST_BETWEEN_WRITES: u64 = 2;
        const MOST_BEFORE_READER: u64 = 4;
        let Some(second) = self.undrained_sources(footprint).max_by_key(|write| write.time) else { return false };
        self.time - second.time <= MOST_BEFORE_READER
            && self
                .undrained_sources(footprint)
                .any(|first| first.time <= second.exec_time && second.time - first.time - 1 <= MOST_BETWEEN_WRITES)
    }

    fn mask_read_then_scalar_write(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        let armed = &mut self.armed;
        let trips = matches!(footprint.unit, Unit::Scalar | Unit::Vector)
            && armed.overwritten_masks & footprint.scalar_reads != 0;
        match footprint.unit {
            Unit::Vector if footprint.scalar_reads & !EXEC != 0 || footprint.has_literal => {
                armed.read_as_mask = footprint.mask_reads & !EXEC;
            }
            Unit::Scalar => armed.overwritten_masks |= armed.read_as_mask & footprint.scalar_writes,
            _ if drains(inst, SCALAR_WRITES) => (armed.read_as_mask, armed.overwritten_masks) = (0, 0),
            _ => {}
        }
        trips
    }

    fn matrix_then_matrix(&mut self, Instruction { inst, footprint, .. }: &Instruction) -> bool {
        if footprint.unit != Unit::Vector {
            return false;
        }
        let earlier = std::mem::take(&mut self.armed.matrix_result);
        if !footprint.flags.contains(OpFlags::MATRIX) {
            return false;
        }
        let result_dwords = footprint.vector_writes.len();
        self.armed.matrix_result = inst.dst[0].0..inst.dst[0].0 + result_dwords as u16;
        let accumulator_dwords =
            if inst.src[2].is_vgpr() && !footprint.flags.contains(OpFlags::SPARSE) { result_dwords } else { 0 };
        let factors = &footprint.vector_reads[..footprint.vector_reads.len() - accumulator_dwords];
        factors.iter().any(|register| earlier.contains(&Operand::vgpr(register.index() as u16).0))
    }

    /// The writes of a vector instruction's sources that may not have reached the register file.
    fn undrained_sources<'a>(&'a self, footprint: &'a Footprint) -> impl Iterator<Item = &'a VectorWrite> {
        let sources: &[VgprUse] = if footprint.unit == Unit::Vector { &footprint.vector_reads } else { &[] };
        sources.iter().filter_map(|source| {
            let write = &self.writes[source.index()];
            (write.time > self.drained_time && write.halves & source.halves != 0).then_some(write)
        })
    }

    fn record_writes(&mut self, Instruction { inst, footprint, .. }: &Instruction) {
        if footprint.unit == Unit::Vector {
            let is_transcendental = footprint.flags.contains(OpFlags::TRANSCENDENTAL);
            self.time += 1;
            self.transcendentals += u64::from(is_transcendental);
            let transcendental = is_transcendental.then_some(self.transcendentals);
            for register in &footprint.vector_writes {
                self.writes[register.index()] =
                    VectorWrite { time: self.time, halves: register.halves, transcendental, exec_time: self.exec_time };
            }
        } else if footprint.unit.is_per_lane_memory() || drains(inst, VECTOR_WRITES) {
            self.drained_time = self.time;
        } else if writes_exec(footprint) {
            self.exec_time = self.time;
        }
    }
}

/// Whether this is an `s_waitcnt_depctr` that waits for `counter` to reach zero.
fn drains(inst: &MachineInst, (start, width): (u32, u32)) -> bool {
    inst.op == Op::s_waitcnt_depctr && field(inst.imm as u32, start, width) == 0
}

fn is_wait(op: Op) -> bool {
    matches!(
        op,
        Op::s_waitcnt | Op::s_waitcnt_vscnt | Op::s_waitcnt_vmcnt | Op::s_waitcnt_expcnt | Op::s_waitcnt_lgkmcnt
    )
}

fn writes_exec(footprint: &Footprint) -> bool {
    footprint.flags.contains(OpFlags::WRITES_EXEC) || footprint.scalar_writes & EXEC != 0
}
