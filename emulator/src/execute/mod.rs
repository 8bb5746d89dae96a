//! What each instruction does to a wave and to memory.
//!
//! An instruction is turned into an `Action` once. A step then runs the checks, the clock and that action.

mod access;
mod control;
mod cross_lane;
mod matrix;
mod scalar;
mod scalar_load;
mod scalar_source;
mod vector;

pub(crate) use access::BufferResource;

use std::rc::Rc;

use comber_target_amdgpu::isa::{Format, MachineInst, OpFlags};
use comber_target_amdgpu::target::{Target, WaveSize};

use crate::check::{HazardMonitor, Signals, Store, StoreLog, Waits};
use crate::clock::Clock;
use crate::memory::{GlobalMemory, LocalMemory};
use crate::program::Instruction;
use crate::registers::Registers;
use crate::rules::Rules;
use crate::{Fault, FaultKind};

/// What all waves of a launch share.
pub(crate) struct Device<'buffers> {
    pub target: Target,
    pub memory: GlobalMemory<'buffers>,
    rules: Rules,
    signals: Signals,
    frames: Box<vector::Frames>,
}

impl<'buffers> Device<'buffers> {
    pub fn new(target: Target, memory: GlobalMemory<'buffers>) -> Self {
        Self { target, memory, rules: Rules::of(&target), signals: Signals::default(), frames: Box::default() }
    }
}

/// What the waves of one work-group share.
pub(crate) struct GroupState {
    serial: u64,
    lds: LocalMemory,
    /// The stores that were in flight at the latest barrier.
    unpublished: Vec<Rc<Store>>,
}

impl GroupState {
    pub fn new(serial: u64, lds: LocalMemory) -> Self {
        Self { serial, lds, unpublished: Vec::new() }
    }

    pub fn release_barrier(&mut self, waves: &[Wave], cu_mode: bool) {
        self.unpublished.clear();
        self.unpublished.extend(waves.iter().flat_map(|wave| wave.stores.in_flight(cu_mode)));
    }
}

pub(crate) struct Wave {
    /// Its place in its work-group.
    pub index: u32,
    pub registers: Registers,
    pub clock: Clock,
    /// Its place in the launch.
    serial: u64,
    scratch: LocalMemory,
    waits: Waits,
    hazards: HazardMonitor,
    stores: StoreLog,
    polling: access::PollDetector,
}

/// What a wave does after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    /// It is waiting for another wave, which should get a turn.
    Yield,
    Barrier,
    End,
}

/// An instruction's semantics, with everything that does not depend on the wave worked out.
pub(crate) enum Action {
    Control,
    Scalar(scalar::Calculation),
    ScalarLoad,
    Vector(vector::Bundle),
    CrossLane,
    Matrix,
    Access(access::Access),
}

impl Action {
    /// `insts` is one instruction or a dual-issue pair.
    pub fn prepare(insts: &[MachineInst], target: &Target) -> Result<Self, Fault> {
        let inst = &insts[0];
        let info = inst.op.info();
        Ok(match info.format {
            Format::Smem if info.flags.contains(OpFlags::LOAD) => Self::ScalarLoad,
            format if format.is_scalar_alu() => scalar::Calculation::prepare(inst)?.map_or(Self::Control, Self::Scalar),
            _ if info.flags.contains(OpFlags::MATRIX) => Self::Matrix,
            _ if cross_lane::handles(inst.op) => Self::CrossLane,
            format if format.is_vector_alu() => Self::Vector(vector::Bundle::prepare(insts, target.wave)?),
            Format::Mimg => return Err(unsupported("images")),
            _ if info.flags.intersects(OpFlags::LOAD | OpFlags::STORE | OpFlags::ATOMIC) => {
                Self::Access(access::Access::prepare(inst, target.wave)?)
            }
            _ => Self::Control,
        })
    }

    /// How much it counts toward the instruction limit, which so bounds a launch's time whatever it executes.
    pub fn effort(&self, wave: WaveSize) -> u64 {
        let per_32_lanes = match self {
            Self::Control | Self::Scalar(_) | Self::ScalarLoad => return 1,
            Self::Vector(_) | Self::CrossLane => 1,
            Self::Access(_) => 8,
            Self::Matrix => 64,
        };
        per_32_lanes * u64::from(wave.mask_dwords())
    }
}

impl Wave {
    pub fn new(target: &Target, serial: u64, index: u32, registers: Registers, scratch: LocalMemory) -> Self {
        let (rules, vgpr_count) = (Rules::of(target), registers.vgpr_count());
        Self {
            index,
            registers,
            clock: Clock::new(vgpr_count, rules.needs_delay_hints),
            serial,
            scratch,
            waits: Waits::new(vgpr_count),
            hazards: HazardMonitor::new(rules.hazards, target.generation(), vgpr_count),
            stores: StoreLog::default(),
            polling: access::PollDetector::default(),
        }
    }

    #[inline]
    pub fn step(
        &mut self,
        instruction: &Instruction,
        group: &mut GroupState,
        device: &mut Device,
    ) -> Result<Flow, Fault> {
        self.waits.check(&instruction.footprint)?;
        self.hazards.check(instruction)?;
        self.clock.issue(instruction);
        self.registers.pc += instruction.bytes;
        match &instruction.action {
            Action::Control => return control::execute(self, instruction, device.target.generation()),
            Action::Access(access) => return access.execute(self, instruction, group, device),
            Action::Scalar(calculation) => calculation.execute(&mut self.registers),
            Action::ScalarLoad => scalar_load::execute(self, instruction, &device.memory)?,
            Action::Vector(bundle) => bundle.execute(&mut self.registers, &mut device.frames),
            Action::CrossLane => cross_lane::execute(self, instruction)?,
            Action::Matrix => matrix::execute(&mut self.registers, &instruction.inst)?,
        }
        Ok(Flow::Continue)
    }
}

fn unsupported(what: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Unsupported, format!("the emulator does not support {what}"))
}
