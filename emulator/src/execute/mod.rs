//! What each instruction does to a wave and to memory.
//!
//! An instruction is turned into an `Action` once. A step then runs the checks, the clock and that action.

mod access;
mod control;
mod cross_lane;
mod graphics;
mod matrix;
mod scalar;
mod scalar_load;
mod scalar_source;
mod vector;

pub(crate) use access::BufferResource;
pub(crate) use graphics::Pipeline;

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
    /// For a shader.
    pub pipeline: Option<Pipeline>,
    rules: Rules,
    signals: Signals,
    frames: Box<vector::Frames>,
}

impl<'buffers> Device<'buffers> {
    pub fn new(target: Target, rules: Rules, memory: GlobalMemory<'buffers>) -> Self {
        Self { target, memory, pipeline: None, rules, signals: Signals::default(), frames: Box::default() }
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

    pub fn release_barrier(&mut self, waves: &mut [Wave]) {
        self.unpublished.clear();
        self.unpublished.extend(waves.iter_mut().flat_map(|wave| wave.arrival.take()).flatten());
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
    /// From when it signals a barrier until it passes: the stores that it had in flight.
    arrival: Option<Vec<Rc<Store>>>,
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
    Graphics,
    Matrix(matrix::Product),
    Access(access::Access),
}

impl Action {
    /// `insts` is one instruction or a dual-issue pair.
    pub fn prepare(insts: &[MachineInst], target: &Target, rules: &Rules) -> Result<Self, Fault> {
        let inst = &insts[0];
        let info = inst.op.info();
        Ok(match info.format {
            format if format.is_graphics() => Self::Graphics,
            Format::Smem if info.flags.contains(OpFlags::LOAD) => Self::ScalarLoad,
            _ if vector::is_scalar_float(inst.op) => Self::Vector(vector::Bundle::prepare(insts, target.wave, rules)?),
            format if format.is_scalar_alu() => scalar::Calculation::prepare(inst)?.map_or(Self::Control, Self::Scalar),
            _ if info.flags.contains(OpFlags::MATRIX) => Self::Matrix(matrix::Product::prepare(inst, target, rules)?),
            _ if info.flags.contains(OpFlags::TO_LDS) => return Err(unsupported("loads straight into LDS")),
            _ if info.flags.contains(OpFlags::LOAD | OpFlags::CROSS_LANE) => {
                return Err(unsupported("loads that transpose"));
            }
            _ if cross_lane::handles(inst.op) => Self::CrossLane,
            format if format.is_vector_alu() => Self::Vector(vector::Bundle::prepare(insts, target.wave, rules)?),
            Format::Mimg => Self::Access(access::Access::for_image(inst)?),
            _ if info.flags.intersects(OpFlags::LOAD | OpFlags::STORE | OpFlags::ATOMIC) => {
                Self::Access(access::Access::prepare(inst, target.wave, rules)?)
            }
            _ => Self::Control,
        })
    }

    /// How much it counts toward the instruction limit, which so bounds a launch's time whatever it executes.
    pub fn effort(&self, wave: WaveSize) -> u64 {
        let per_32_lanes = match self {
            Self::Control | Self::Scalar(_) | Self::ScalarLoad => return 1,
            Self::Vector(_) | Self::CrossLane | Self::Graphics => 1,
            Self::Access(_) => 8,
            Self::Matrix(_) => 64,
        };
        per_32_lanes * u64::from(wave.mask_dwords())
    }
}

impl Wave {
    pub fn new(target: &Target, serial: u64, index: u32, registers: Registers, scratch: LocalMemory) -> Self {
        let (rules, rows) = (Rules::of(target), registers.allocation.rows());
        Self {
            index,
            registers,
            clock: Clock::new(rows, rules.needs_delay_hints),
            serial,
            scratch,
            waits: Waits::new(rules.counters, rows),
            hazards: HazardMonitor::new(rules.hazards, *target, rows),
            stores: StoreLog::default(),
            polling: access::PollDetector::default(),
            arrival: None,
        }
    }

    /// Code that a driver puts after a shader's may read any register.
    pub fn check_settled(&self) -> Result<(), Fault> {
        self.waits.check_scalars(u128::MAX, "returned")?;
        (0..self.registers.allocation.rows()).try_for_each(|row| self.waits.check_vector(row, "returned", None))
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
            Action::Control => return control::execute(self, instruction, &device.target),
            Action::Access(access) => return access.execute(self, instruction, group, device),
            Action::Scalar(calculation) => calculation.execute(&mut self.registers),
            Action::ScalarLoad => scalar_load::execute(self, instruction, &device.memory)?,
            Action::Vector(bundle) => bundle.execute(&mut self.registers, &mut device.frames),
            Action::CrossLane => cross_lane::execute(self, instruction, device.rules.permute_lanes)?,
            Action::Graphics => graphics::execute(&mut self.registers, &instruction.inst, device)?,
            Action::Matrix(product) => product.execute(&mut self.registers, &instruction.inst)?,
        }
        Ok(Flow::Continue)
    }
}

pub(crate) fn unsupported(what: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Unsupported, format!("the emulator does not support {what}"))
}
