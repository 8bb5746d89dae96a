//! Decides which wave runs next.
//!
//! A wave runs until it ends, reaches a barrier or seems to be waiting for another, and work-groups run one after
//! another. So the order of memory accesses hardly depends on how the kernel was compiled. Only when every
//! resident work-group is waiting does another one start beside them.

use super::Statistics;
use super::dispatch::Dispatch;
use crate::execute::{Device, Flow, GroupState, Wave};
use crate::program::Program;
use crate::{Fault, FaultKind};

/// The longest turn, for a wait that looks like work.
const TURN_INSTRUCTIONS: u32 = 200_000;
const MAX_RESIDENT_GROUPS: usize = 64;

struct Group {
    id: [u32; 3],
    state: GroupState,
    running: Vec<Wave>,
    at_barrier: Vec<Wave>,
}

struct Scheduler<'a, 'buffers> {
    kernel: &'a str,
    program: &'a mut Program,
    device: &'a mut Device<'buffers>,
    instruction_limit: u64,
    /// What has counted toward the limit so far.
    effort: u64,
    statistics: Statistics,
}

pub(super) fn run(
    kernel: &str,
    dispatch: &Dispatch,
    program: &mut Program,
    device: &mut Device,
) -> Result<Statistics, Fault> {
    let instruction_limit = dispatch.launch.instruction_limit;
    let mut scheduler =
        Scheduler { kernel, program, device, instruction_limit, effort: 0, statistics: Statistics::default() };
    let mut unstarted = dispatch.launch.groups();
    let mut resident: Vec<Group> = Vec::new();
    let mut waves_started = 0;
    let mut progressed = false;
    loop {
        if (resident.is_empty() || !progressed && resident.len() < MAX_RESIDENT_GROUPS)
            && let Some(id) = unstarted.next()
        {
            let running = dispatch.waves(id, waves_started);
            let state = GroupState::new(waves_started, dispatch.lds());
            waves_started += running.len() as u64;
            resident.push(Group { id, state, running, at_barrier: Vec::new() });
        }
        if resident.is_empty() {
            return Ok(scheduler.statistics);
        }
        progressed = false;
        for group in &mut resident {
            progressed |= scheduler.run_round(group)?;
        }
        resident.retain(|group| !group.running.is_empty());
    }
}

impl Scheduler<'_, '_> {
    /// Gives each running wave a turn, and tells whether all of them reached a barrier or their end.
    fn run_round(&mut self, group: &mut Group) -> Result<bool, Fault> {
        for mut wave in std::mem::take(&mut group.running) {
            match self.run_turn(&mut wave, group)? {
                Flow::Continue | Flow::Yield => group.running.push(wave),
                Flow::Barrier => group.at_barrier.push(wave),
                Flow::End => {
                    self.statistics.instructions += wave.clock.instructions();
                    self.statistics.cycles += wave.clock.now();
                }
            }
        }
        if !group.running.is_empty() {
            return Ok(false);
        }
        group.at_barrier.sort_by_key(|wave| wave.index);
        group.state.release_barrier(&mut group.at_barrier);
        group.running = std::mem::take(&mut group.at_barrier);
        Ok(true)
    }

    fn run_turn(&mut self, wave: &mut Wave, group: &mut Group) -> Result<Flow, Fault> {
        for _ in 0..TURN_INSTRUCTIONS {
            let pc = wave.registers.pc;
            match self.step(wave, &mut group.state) {
                Ok(Flow::Continue) => {}
                Ok(flow) => return Ok(flow),
                Err(fault) => return Err(self.locate(fault, group.id, wave.index, pc)),
            }
        }
        Ok(Flow::Yield)
    }

    #[inline]
    fn step(&mut self, wave: &mut Wave, group: &mut GroupState) -> Result<Flow, Fault> {
        if self.effort >= self.instruction_limit {
            let message =
                format!("the launch is still running at its limit of {} instructions", self.instruction_limit);
            return Err(Fault::new(FaultKind::InstructionLimit, message));
        }
        let instruction = self.program.current(&wave.registers, self.device.memory.image())?;
        self.effort += instruction.action.effort(wave.registers.size);
        wave.step(instruction, group, self.device)
    }

    #[cold]
    fn locate(&self, fault: Fault, [x, y, z]: [u32; 3], wave: u32, pc: u64) -> Fault {
        let (kernel, place) = (self.kernel, self.program.describe(pc, self.device.memory.image()));
        fault.at(format_args!("kernel `{kernel}`, work-group {x},{y},{z}, wave {wave}, {place}"))
    }
}
