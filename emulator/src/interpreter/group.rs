//! Runs a work-group. Its work-items take turns alone, and meet at wave operations and barriers.
//!
//! When all of a wave's work-items wait, those that have come least far go on together. So paths reconverge as
//! early as they can, and each iteration of a loop runs with the work-items that are still in it.

use comber_core::Intrinsic;

use super::access::Item;
use super::lane::{Lane, Status};
use super::memory::Accessor;
use super::setup::{Machine, Start};
use super::wave::Wave;
use crate::Fault;

/// A work-item that spins on a flag must let the others set it.
const STEPS_IN_A_TURN: usize = 20_000;

/// The finished work-items.
pub fn run<'p>(
    machine: &mut Machine<'p>,
    start: &Start<'p>,
    group: [u32; 3],
    serial: u32,
) -> Result<Vec<Lane<'p>>, Fault> {
    machine.local = start.local.clone();
    let [width, height, depth] = machine.launch.group_extent(group);
    let start_lane = |index: u32| {
        let id = [index % width, index / width % height, index / (width * height)];
        let item = Item {
            id,
            group,
            accessor: Accessor { group: serial, item: index, phase: 0 },
            private: start.private.clone(),
        };
        Lane::new(item, machine, start.entry, start.arguments.clone())
    };
    let mut lanes = (0..width * height * depth).map(start_lane).collect::<Result<Vec<_>, _>>()?;
    let wave_size = machine.wave_size as usize;
    while lanes.iter().any(|lane| lane.status != Status::Finished) {
        let mut is_at_barrier = true;
        for wave in lanes.chunks_mut(wave_size) {
            is_at_barrier &= advance(machine, wave)?;
        }
        if is_at_barrier {
            for wave in lanes.chunks_mut(wave_size) {
                hindmost(wave).into_iter().for_each(|index| wave[index].complete(Default::default()));
            }
            lanes.iter_mut().for_each(|lane| lane.item.accessor.phase += 1);
        }
    }
    Ok(lanes)
}

/// Gives each work-item of a wave a turn. True if the wave has finished or stands at a barrier.
fn advance<'p>(machine: &mut Machine<'p>, lanes: &mut [Lane<'p>]) -> Result<bool, Fault> {
    for lane in &mut *lanes {
        for _ in 0..STEPS_IN_A_TURN {
            if lane.status != Status::Running {
                break;
            }
            lane.step(machine).map_err(|fault| lane.locate(fault, machine))?;
        }
    }
    if lanes.iter().any(|lane| lane.status == Status::Running) {
        return Ok(false);
    }
    let (active, types) = (hindmost(lanes), &machine.program.module.globals.types);
    let Some(&first) = active.first() else { return Ok(true) };
    let intrinsic = Intrinsic::from_imm(lanes[first].operation(types).imm).0;
    if matches!(intrinsic, Intrinsic::SBarrier | Intrinsic::SBarrierWait) {
        return Ok(true);
    }
    let operation_of = |index: usize| active.contains(&index).then(|| lanes[index].operation(types));
    let wave = Wave { lanes: (0..machine.wave_size as usize).map(operation_of).collect(), rules: &machine.rules };
    let results = wave.results(intrinsic);
    drop(wave);
    for (index, result) in active.into_iter().zip(results.map_err(|fault| lanes[first].locate(fault, machine))?) {
        lanes[index].complete(result);
    }
    Ok(false)
}

/// The waiting work-items that have come least far.
fn hindmost(lanes: &[Lane<'_>]) -> Vec<usize> {
    let waiting = lanes.iter().enumerate().filter(|(_, lane)| lane.status == Status::Waiting);
    let progress: Vec<_> = waiting.map(|(index, lane)| (lane.progress(), index)).collect();
    let least = progress.iter().map(|(progress, _)| progress).min();
    progress.iter().filter(|(progress, _)| Some(progress) == least).map(|&(_, index)| index).collect()
}
