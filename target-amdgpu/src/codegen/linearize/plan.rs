//! Decides, for each edge, whether the wave takes its lanes along or leaves them to wait.
//!
//! The wave visits blocks in layout order and may not pass one at which lanes wait. So an edge is *carried* only
//! if it jumps over no such block; otherwise its lanes are *parked* in a mask that its target picks up.

use crate::codegen::frontier::Frontier;
use crate::codegen::mir::{Condition, Exit, Mir};

#[derive(Clone, Copy, Debug, Default)]
pub struct BlockPlan {
    /// For each of the block's targets, whether the lanes bound for it are parked.
    pub parks: [bool; 2],
    /// The nearest later block at which lanes may wait, as this block starts and as it ends.
    pub awaited_on_entry: u32,
    pub awaited_on_exit: u32,
    /// Lanes may have been parked for this block.
    pub is_awaited: bool,
    /// Lanes may arrive in `exec`.
    pub has_carried_edge: bool,
    /// The wave may arrive with no lane for the block.
    pub may_be_empty: bool,
    /// All the lanes that left the block's home get here, so the home's mask is this block's.
    pub is_reunion: bool,
}

pub fn plan(mir: &Mir<'_>) -> Vec<BlockPlan> {
    let mut parked_exits = vec![Vec::new(); mir.loops.len()];
    loop {
        let known: usize = parked_exits.iter().map(Vec::len).sum();
        let mut plans = follow_wave(mir, &mut parked_exits);
        if parked_exits.iter().map(Vec::len).sum::<usize>() == known {
            find_reunions(mir, &mut plans);
            return plans;
        }
    }
}

/// One pass in layout order. Lanes parked on leaving a loop wait during its later trips too, so `parked_exits`
/// lists their targets for each outermost loop that is left, and the pass is repeated while that list grows.
fn follow_wave(mir: &Mir<'_>, parked_exits: &mut [Vec<u32>]) -> Vec<BlockPlan> {
    let mut plans = vec![BlockPlan::default(); mir.blocks.len()];
    let mut frontier = Frontier::default();
    for (position, block) in (0..).zip(&mir.blocks) {
        let plan = &mut plans[position as usize];
        plan.is_awaited = frontier.arrive(position);
        plan.may_be_empty |= plan.is_awaited;
        plan.awaited_on_entry = frontier.nearest();
        if let Some(id) = block.in_loop.filter(|&id| mir.loops[id as usize].header == position) {
            parked_exits[id as usize].iter().for_each(|&target| frontier.add(target));
        }

        let targets = block.exit.targets();
        let nearest = frontier.nearest();
        // A uniform branch that would pass waiting lanes has to work by masks as well.
        let splits = match block.exit {
            Exit::Branch(Condition::Lanes(_), _) => true,
            Exit::Branch(Condition::Scc(_), _) => targets.iter().any(|&target| target > nearest),
            _ => false,
        };
        for (side, &target) in targets.iter().enumerate() {
            let parks = target > nearest || splits && targets.iter().any(|&other| other < target);
            plans[position as usize].parks[side] = parks;
            if parks {
                frontier.add(target);
                let left = mir.loops_around(position as usize).take_while(|&id| mir.loops[id as usize].end <= target);
                if let Some(outermost) = left.last() {
                    parked_exits[outermost as usize].push(target);
                }
            } else if target > position {
                plans[target as usize].has_carried_edge = true;
                plans[target as usize].may_be_empty |= splits;
            }
        }
        plans[position as usize].awaited_on_exit = frontier.nearest();
    }
    for targets in parked_exits {
        targets.sort_unstable();
        targets.dedup();
    }
    plans
}

/// A block is a reunion if no edge between its home and itself jumps past it.
fn find_reunions(mir: &Mir<'_>, plans: &mut [BlockPlan]) {
    let own_reach = |position: usize| mir.blocks[position].exit.targets().iter().copied().max().unwrap_or(0);
    let mut subtree_reach: Vec<u32> = (0..plans.len()).map(own_reach).collect();
    let mut reach_so_far = subtree_reach.clone();
    for position in (1..plans.len()).rev() {
        let home = mir.blocks[position].home as usize;
        subtree_reach[home] = subtree_reach[home].max(subtree_reach[position]);
    }
    for (position, plan) in plans.iter_mut().enumerate().skip(1) {
        let home = mir.blocks[position].home as usize;
        plan.is_reunion = plan.is_awaited && reach_so_far[home] <= position as u32;
        plan.may_be_empty &= !plan.is_reunion;
        reach_so_far[home] = reach_so_far[home].max(subtree_reach[position]);
    }
}
