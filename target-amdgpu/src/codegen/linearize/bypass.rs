//! Sends the edges of divergent branches past empty blocks, each of which would cost a mask and a skip.

use crate::codegen::mir::{Condition, Exit, Mir};

pub fn bypass_empty_blocks(mir: &mut Mir<'_>) {
    let predecessors = mir.predecessors();
    let mut destinations: Vec<u32> = (0..mir.blocks.len() as u32).collect();
    for position in (1..mir.blocks.len()).rev() {
        let block = &mir.blocks[position];
        let Exit::Jump(target) = block.exit else { continue };
        let from = predecessors.of(position);
        let is_preheader = mir.loop_headed_by(target as usize).is_some() && target as usize > position;
        // A loop keeps one latch, last among its blocks.
        let is_needed_latch = target as usize <= position && *from != [position as u32 - 1];
        // After a uniform branch the block is free, and spares the branch from passing lanes that wait.
        let is_uniform = |&from: &u32| matches!(mir.blocks[from as usize].exit, Exit::Branch(Condition::Scc(_), _));
        let is_header = mir.loop_headed_by(position).is_some();
        if block.insts.is_empty() && !(is_preheader || is_header || is_needed_latch || from.iter().any(is_uniform)) {
            let onward = destinations[target as usize];
            let would_add_latch = onward <= position as u32 && target as usize > position;
            destinations[position] = if would_add_latch { position as u32 } else { onward };
        }
    }
    for position in 0..mir.blocks.len() {
        let home = mir.blocks[position].home;
        if destinations[home as usize] != home {
            mir.blocks[position].home = mir.blocks[home as usize].home;
        }
        let onward = |target: u32| destinations[target as usize];
        let exit = &mut mir.blocks[position].exit;
        *exit = match *exit {
            _ if destinations[position] != position as u32 => Exit::None,
            Exit::Branch(_, [first, second]) if onward(first) == onward(second) => Exit::Jump(onward(first)),
            Exit::Branch(condition, targets) => Exit::Branch(condition, targets.map(onward)),
            Exit::Jump(target) => Exit::Jump(onward(target)),
            Exit::None => Exit::None,
        };
    }
}
